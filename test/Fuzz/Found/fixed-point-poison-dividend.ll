; A poison dividend must not reach an sdiv by -1.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr i8, ptr %0, i32 120
  %3 = load <6 x i1>, ptr %2, align 8
  %4 = call <6 x i1> @llvm.sdiv.fix.sat.v6i1(<6 x i1> poison, <6 x i1> %3, i32 0)
  %5 = getelementptr i8, ptr %0, i32 144
  store <6 x i1> %4, ptr %5, align 16
  ret void
}

declare <6 x i1> @llvm.sdiv.fix.sat.v6i1(<6 x i1>, <6 x i1>, i32 immarg) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 1, !"EF8AEC7BFFFFFFFFFFFFFFFF7D3C3134F49BA04810000000000000002E010F2E028B19F487B500000138ED51B01F7D4D13C8DB7E8A66762647466D7438BBFF1A46E77FFFFFE2FF698000000000000000B63602F0EA6228793B7F014E017FFF808000000000000000FFFFFFFFFFFFFFBD614F1C29AB833D013FA402C21C254CCB2FBA4ADCD5FA6B038E9EDF6DE9C16D43A5F803FE239BB708FCA61FC3E9E6C126"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": false,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i24"]}]}
