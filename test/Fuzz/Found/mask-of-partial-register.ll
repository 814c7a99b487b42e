; A partial vector register may have no mask of its own.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

; Function Attrs: minsize vscale_range(2,2)
define void @test(ptr %0) #0 {
  %2 = call <2 x i64> @llvm.lrint.v2i64.v2bf16(<2 x bfloat> <bfloat 0xRBFD5, bfloat 0xR7A00>)
  %3 = getelementptr inbounds i8, ptr %0, i32 64
  store <2 x i64> %2, ptr %3, align 16
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x i64> @llvm.lrint.v2i64.v2bf16(<2 x bfloat>) #1

attributes #0 = { minsize vscale_range(2,2) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 2, !"E0C958B0B8D6BE29038521D7DA3A1D7CFAED97A979CCF968944A9BFA4D30871AA34D4B4B8E68F13EDEA6633FFEACF5ECA797366B987637A6F66D43FC3CB6427BA0DCBC8489FA3B3843935C796B87F7634ABD45E7008FEC9980C454A92164D062"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": true,
  "has_c_library": true,
  "split_signatures": false,
  "max_argument_registers": 0,
  "max_return_registers": 0,
  "max_inline_lanes": 0,
  "has_atomic_load_store": true,
  "has_unaligned_access": true,
  "has_unaligned_atomics": false,
  "has_fence": true,
  "stack_alignment": 0,
  "int_bits": 0,
  "compare_bits": 0,
  "max_inline_stores": 0,
  "assumed_vscale": 2,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i16",
        "v4i65"
      ]
    },
    {
      "name": "P",
      "types": [
        "v2i16"
      ],
      "only": [
        "select"
      ]
    }
  ],
  "rules": [
    {
      "action": "Expand",
      "ops": [
        "store"
      ],
      "types": [
        "v2i16"
      ]
    }
  ]
}
