; A shift that stays whole gets an amount that folds to zero.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

; Function Attrs: vscale_range(2,2)
define void @test(ptr %0) #0 {
  %2 = call i17 @llvm.udiv.fix.i17(i17 0, i17 25620, i32 13)
  %B1 = shl i17 %2, %2
  %3 = getelementptr inbounds i8, ptr %0, i32 24
  store i17 %B1, ptr %3, align 4
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare i17 @llvm.udiv.fix.i17(i17, i17, i32 immarg) #1

attributes #0 = { vscale_range(2,2) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 2, !"7E4DDE1DEB8CD257DA6B79BE958914DBE839CB0B31B8E8DD2AFCF72AF0C145F996F33E5E49802702212E5F7AB542043F"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": false,
  "has_c_library": false,
  "split_signatures": false,
  "max_argument_registers": 0,
  "max_return_registers": 0,
  "max_inline_lanes": 0,
  "has_atomic_load_store": true,
  "has_unaligned_access": true,
  "has_unaligned_atomics": false,
  "has_fence": true,
  "has_by_val": true,
  "has_struct_ret": true,
  "has_var_args": true,
  "has_dynamic_alloca": true,
  "declares_memory_types": false,
  "stack_alignment": 0,
  "int_bits": 0,
  "compare_bits": 0,
  "max_inline_stores": 0,
  "assumed_vscale": 1,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i22"
      ]
    }
  ],
  "rules": [
    {
      "action": "Custom",
      "ops": [
        "shl"
      ],
      "types": [
        "i17"
      ]
    }
  ]
}
