; The C library keeps its signatures, also for fp128.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:64:64:64:32"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 16
  %3 = load i6, ptr %2, align 16
  %B = sdiv i6 2, %3
  %4 = sitofp i6 -1 to fp128
  %5 = call float @llvm.fptrunc.round.f32.f128(fp128 %4, metadata !"round.downward")
  %6 = getelementptr inbounds i8, ptr %0, i32 32
  store i6 %B, ptr %6, align 16
  %7 = getelementptr inbounds i8, ptr %0, i32 64
  store float %5, ptr %7, align 16
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fptrunc.round.f32.f128(fp128, metadata) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 8, !"81AEB1219FF2BFEB1CBDFE635B8F18023F8C1BAAC814CE4C018062E9A754D9EDD0828EE380D1FA7EAB919DA62770A188959CF9094D14560A98AEC65DE2953C32FF4117337ACAD297D7069E36AA4EA7D66CC09548DCED29FB40ED0CA61030199A"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": true,
  "has_c_library": true,
  "split_signatures": true,
  "max_argument_registers": 0,
  "max_return_registers": 0,
  "max_inline_lanes": 0,
  "data_layout": "e-p:64:64:64:32",
  "has_atomic_load_store": true,
  "has_unaligned_access": true,
  "has_unaligned_atomics": false,
  "has_fence": true,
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
        "i8",
        "nxv2i20"
      ]
    }
  ],
  "rules": [
    {
      "action": "LibCall",
      "ops": [
        "fabs"
      ],
      "types": [
        "f128"
      ]
    }
  ]
}
