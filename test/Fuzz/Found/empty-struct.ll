; A structure with no fields can be loaded.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = load {}, ptr null, align 4
  %3 = insertvalue { i65, {} } zeroinitializer, {} %2, 1
  %4 = getelementptr i8, ptr %0, i32 37
  store { i65, {} } %3, ptr %4, align 1
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 1, !"68FB88E2DB999E47A1007B6C0913517DFEFFFFFF90BAAF5D00D90E14E6D4A1783C8794BC5517CAEA31F6DBA291C6F569F261AD6D06F69E403EC324D639973626"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": true,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i32"]}]}
