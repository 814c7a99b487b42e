; Padding lanes must not overflow in a fixed-point operation.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = call <2 x i64> @llvm.udiv.fix.v2i64(<2 x i64> <i64 -70438960459, i64 -137438953472>, <2 x i64> <i64 -9223372036854775806, i64 9223372036854775806>, i32 25)
  %3 = call i64 @llvm.vector.reduce.xor.v2i64(<2 x i64> %2)
  %4 = sext i64 %3 to i128
  %5 = getelementptr i8, ptr %0, i32 32
  store i128 %4, ptr %5, align 16
  ret void
}

declare <2 x i64> @llvm.vector.extract.v2i64.v2i64(<2 x i64>, i64 immarg) #0

declare <2 x i64> @llvm.udiv.fix.v2i64(<2 x i64>, <2 x i64>, i32 immarg) #1

declare i64 @llvm.vector.reduce.xor.v2i64(<2 x i64>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 1, !"5B3D2421439F4D84271E6421EFCC27A9908E997CB3B9BAACC2CDCDE94F3CAF0445234A0D1BE84AE9E3619A49EEB5385E38B728E946D50217B88465EB12E2AC6A"}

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
 "registers": [{"name": "R", "types": ["i64", "v4i64"]}],
 "rules": [{"action": "Legal", "ops": ["udiv_fix"], "types": ["v4i64"]}]}
