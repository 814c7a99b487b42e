; A deferred compare has a poison lane, which must not spoil the others in its byte.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 32
  %3 = load <vscale x 4 x i16>, ptr %2, align 4
  %C = icmp samesign ult <vscale x 4 x i16> %3, zeroinitializer
  %4 = sext <vscale x 4 x i1> %C to <vscale x 4 x i8>
  %5 = getelementptr inbounds i8, ptr %0, i32 136
  store <vscale x 4 x i8> %4, ptr %5, align 8
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 4, !"9C90961FA1DC6890D42EBCA2670C2AE2417FE0004E0034003400AF149C43538580009CC6C0490001000034000040FFFF00000040FFD7FFFE144A0040F21080001997824BCADB453CE05142B88CC3FC6500010400249E7FFEFFFEE0CB9874E9CA69CA004069CAE9CAFFFFFFFFE8118A08E353D7A343CA2E52817001D403258B4636157F4FA85780D0437B9F8BBFBBEB738FE32E86CE8F1D3BBD0FE6C390ACE27A"}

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
  "assumed_vscale": 1,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i32",
        "nxv3i16"
      ]
    }
  ],
  "rules": [
    {
      "action": "Defer",
      "ops": [
        "icmp"
      ],
      "types": [
        "i256",
        "v16i64",
        "v8f32",
        "nxv16i32",
        "p0"
      ],
      "up_to": true,
      "calls": false
    }
  ]
}
