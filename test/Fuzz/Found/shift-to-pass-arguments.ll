; A shift cannot be in a helper whose arguments take that shift to store.
;   store i16 0, ptr %76, align 16
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

; Function Attrs: optsize
define void @test(ptr %0) #0 {
  %2 = getelementptr inbounds i8, ptr %0, i32 16
  store i16 0, ptr %2, align 16
  ret void
}

attributes #0 = { optsize }

!mvt.inputs = !{!0}

!0 = !{i32 4, !"7C984184B62F49380002E9EE2C0601AE31405B180001D58DBB565FC06E854CB5"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": true,
  "has_c_library": false,
  "split_signatures": false,
  "max_argument_registers": 3,
  "max_return_registers": 0,
  "max_inline_lanes": 0,
  "address_spaces": [
    {
      "number": 0,
      "loads": [
        8,
        32
      ],
      "stores": [
        56
      ],
      "atomics": [
        8
      ]
    }
  ],
  "has_atomic_load_store": true,
  "has_unaligned_access": true,
  "has_unaligned_atomics": false,
  "has_fence": true,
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
        "i12"
      ]
    },
    {
      "name": "P",
      "types": [
        "i33"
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
        "icmp_ne"
      ],
      "types": [
        "i12"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "fshr"
      ],
      "types": [
        "i33"
      ],
      "constant": [
        1
      ]
    }
  ]
}
