; A partial vector register has wider lanes than the limbs that it is extended to.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 4
  %3 = load i32, ptr %2, align 4
  %4 = insertelement <7 x i32> poison, i32 %3, i32 0
  %5 = zext <7 x i32> %4 to <7 x i64>
  %6 = getelementptr inbounds i8, ptr %0, i32 16
  store <7 x i64> %5, ptr %6, align 16
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 2, !"1659D3B89F96FED0CC4F71C510DBB41B4921C5C53A3E127E9859FFC6ADAB90BBEB3805A7C4CFCDF8A520E4FD32162D82AB4F2C08DDA29502E3CA7FD79F593B454C9E01646B617F611A737AACE376FF992BDA634FC201F60A3F487F6C1A542DEDC631CDFE9BB5A37127FDE098969EF9B9C2244A9E6625A63D49D0EC9D0A3494936681ABC54212DEC3FD076E705B51E197"}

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
  "assumed_vscale": 2,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i32",
        "v4i26"
      ]
    },
    {
      "name": "P",
      "types": [
        "v4i32"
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
        "v4i32"
      ]
    }
  ]
}
