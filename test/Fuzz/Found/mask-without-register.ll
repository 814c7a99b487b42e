; A partial register has a masked store, and no register holds its mask.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 16
  call void @llvm.masked.store.v4f16.p0(<4 x half> zeroinitializer, ptr align 8 %2, <4 x i1> zeroinitializer)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.masked.store.v4f16.p0(<4 x half>, ptr captures(none), <4 x i1>) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!mvt.inputs = !{!0}

!0 = !{i32 2, !"5A86C9874F00FF03FC3A7C4A7B6FD7BB6A01004A00007D4AF6058A243E084889D2E7D606000086A40000008097563A3F7BCD238CEF98070B547A66F50A365B4F"}

;--- table.json
{
  "format": "mvtkit-table",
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
        "i16",
        "nxv8f32"
      ]
    },
    {
      "name": "Q",
      "types": [
        "v4i16"
      ],
      "only": [
        "masked_store"
      ]
    }
  ],
  "rules": [
    {
      "action": "Expand",
      "ops": [
        "load"
      ],
      "types": [
        "v4i16"
      ]
    }
  ]
}
