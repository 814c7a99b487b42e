; A poison lane that the backend stores must not spoil the byte that we load.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 48
  %3 = load <7 x i1>, ptr %2, align 16
  %4 = select <7 x i1> %3, <7 x float> zeroinitializer, <7 x float> poison
  %C = fcmp ueq <7 x float> %4, <float 0x4054080660000000, float 0x7FF0000000000000, float undef, float 0x7FF0000000000000, float 0.000000e+00, float 3.750000e-01, float 0x3800000000000000>
  %5 = getelementptr inbounds i8, ptr %0, i32 56
  %6 = load i32, ptr %5, align 8
  %7 = alloca <7 x i1>, i32 %6, align 1
  store <7 x i1> %C, ptr %7, align 1
  %8 = load <7 x i1>, ptr %7, align 1
  %9 = getelementptr inbounds i8, ptr %0, i32 112
  store <7 x i1> %8, ptr %9, align 16
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 2, !"2B83512A00000000C5BB84B9C5BB84B9000046974000A6C90040010041800000565FB47E1516307000B22B0F1EC1127E37EB697554271AC60000000293F7B2305F64E9E9BEFBCB8D41E4ADBEF7923A84A0996E25AD59A858AE55D91F0916680CF607B4E3894A72B3104EF27416DB4F0C1382A2B229D9362E01824B4CF8E26E2568580A295C7D1C65B26F097DF4EF6B63DB3AE154C13A7F756933F0CDC625DAF3"}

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
  "assumed_vscale": 2,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i27"
      ]
    }
  ],
  "rules": [
    {
      "action": "Defer",
      "ops": [
        "store"
      ],
      "types": [
        "i54",
        "f64",
        "f16",
        "v16i1",
        "v8f32",
        "p0"
      ],
      "up_to": true,
      "calls": false
    }
  ]
}
