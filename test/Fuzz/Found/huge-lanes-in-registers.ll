; Lanes too wide for scalar registers may still lie in vector ones, with padding.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr i8, ptr %0, i32 16
  %3 = load <3 x i257>, ptr %2, align 16
  %C = icmp eq <3 x i257> %3, %3
  %4 = getelementptr i8, ptr %0, i32 148
  store <3 x i1> %C, ptr %4, align 1
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 1, !"E6B096769A871384222778008F1971B907FFFFFFFFFFFFFFFFFFFFFFFFC000000000000000000000000000000000000003FFFFFFFFFFFFFFFFFFFFFFFFE000000000000000000000000000000000000001FFFFFFFFFFFFFFFFFFFFFFFFF0000000000000000000000000000000000000004FFDB59A754A722A89F2B057BDEE9740CE92083B9C16FA15A75B2639DECF7B1080006FB14E13342A64DEEB2ACE2612EDB41C309543071A3E5885A937665B590A3DBC3820236213215EE7214C2A50D7"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": false,
 "has_c_library": false,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i8", "v2i64"]}]}
