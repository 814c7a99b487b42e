; Float lanes in memory are written as integers, whose cells are wider.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 2
  %3 = load <vscale x 9 x float>, ptr %2, align 1
  %4 = getelementptr inbounds i8, ptr %0, i32 76
  %5 = load i16, ptr %4, align 2
  %6 = sub i16 %5, -17545
  %7 = add i16 %6, -17545
  %E = extractelement <vscale x 9 x float> %3, i16 %7
  %8 = getelementptr inbounds i8, ptr %0, i32 124
  store float %E, ptr %8, align 2
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 2, !"A7EE41000F56C380000041000F56006B050A006B050ADE800000C3800000C1FFF0C9DE8000003FD7F6EFC1FFF0C8C9FFF0C8DE800000DE800001C9FFF0C8C38000007F800000000002009B340011F2C11EFF22A18FE066D700993D710000000000000000000000000000000345EBE58F124AA19C92DE4F0477C0C3749726C40D4B967E40A9AF0DD8AE95321BD71B0991F013690A6F837E2E397124B43BA8FAD16EDAF4EA8267F7769B5E68952BD32544"}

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
  "has_by_val": true,
  "has_struct_ret": true,
  "has_var_args": true,
  "has_dynamic_alloca": true,
  "declares_memory_types": false,
  "stack_alignment": 0,
  "int_bits": 0,
  "compare_bits": 0,
  "max_inline_stores": 0,
  "assumed_vscale": 4,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i64",
        "f32",
        "nxv2i40"
      ]
    },
    {
      "name": "P",
      "types": [
        "i32"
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
        "extractelement"
      ],
      "types": [
        "nxv2i40"
      ]
    }
  ]
}
