; A legal instruction must stay so when its operand folds to a constant.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

; Function Attrs: vscale_range(4,4)
define void @test(ptr %0) #0 {
  %B = mul i48 0, 0
  %B1 = mul i48 %B, %B
  %2 = getelementptr inbounds i8, ptr %0, i32 48
  store i48 %B1, ptr %2, align 16
  ret void
}

attributes #0 = { vscale_range(4,4) }

!mvt.inputs = !{!0}

!0 = !{i32 4, !"B4CFE40BC917FAA380000000000068F044987A6E0C012239697FFFBC8000A77D71636E48BAEDD78241E426B234CF9CC9C89517E7E53EF50236B9405AC8118088"}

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
        "i48"
      ]
    }
  ],
  "rules": [
    {
      "action": "Expand",
      "ops": [
        "mul"
      ],
      "types": [
        "i48"
      ],
      "constant": [
        0
      ]
    }
  ]
}
