; A constant dividend would overflow in the padding, where the divisor is one.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 48
  %3 = load <5 x i8>, ptr %2, align 16
  %4 = call <5 x i8> @llvm.udiv.fix.v5i8(<5 x i8> splat (i8 -2), <5 x i8> %3, i32 4)
  %5 = getelementptr inbounds i8, ptr %0, i32 80
  store <5 x i8> %4, ptr %5, align 16
  ret void
}

declare <5 x i8> @llvm.udiv.fix.v5i8(<5 x i8>, <5 x i8>, i32 immarg) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 1, !"58D958890941CDB9F44D074D468666FA00B7C490FF9B48B4C62F8D2FE20E995D2020202020A066975AC9D0405DA1B02F2010FE8020384E67BB833C0355C61584AC27E1402351A93F53EC898447C0700F77EB690E05CC86898907FCF2358C5843"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": false,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "max_inline_lanes": 0,
 "has_atomic_load_store": true,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Widen",
 "registers": [{"name": "R", "types": ["i30", "v4i8"]}],
 "rules": [{"action": "Custom", "ops": ["udiv_fix"], "types": ["v4i8"]}]}
