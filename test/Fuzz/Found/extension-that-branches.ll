; The extension of a phi's input may need a loop.
;   %25 = phi i16 [ 0, %23 ], [ %21, %1 ], [ %21, %22 ]
; label %1
; label %22
; Instruction does not dominate all uses!
;   %21 = trunc i32 %20 to i16
;   %25 = phi i16 [ 0, %23 ], [ %21, %1 ], [ %21, %22 ]
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 2
  %3 = load i9, ptr %2, align 2
  switch i15 0, label %5 [
    i15 3, label %4
    i15 2, label %5
    i15 4, label %4
  ]

4:                                                ; preds = %1, %1
  br label %5

5:                                                ; preds = %4, %1, %1
  %6 = phi i9 [ 0, %4 ], [ %3, %1 ], [ %3, %1 ]
  %7 = sext i9 %6 to i16
  %8 = getelementptr inbounds i8, ptr %0, i32 104
  store i16 %7, ptr %8, align 8
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 4, !"D2167F013F0708B6008FD7FECF1465F001169BB5A027A6B5F69A681FCDD758F802008A2B9901340C005BE10C66F0EB582B00608BEF6775A3000000000002000000000000000000009804000000000000949061F4B0613D2BD5B6831A00000000F80000DF45EBB9E56A159FFB084C16755179C7E6F4A8642A929F81E00172903D"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": true,
  "has_c_library": false,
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
  "assumed_vscale": 4,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i32",
        "i16"
      ]
    }
  ],
  "rules": [
    {
      "action": "Promote",
      "ops": [
        "ashr"
      ],
      "types": [
        "i16"
      ],
      "to": "i32"
    },
    {
      "action": "Expand",
      "ops": [
        "lshr",
        "ashr"
      ],
      "types": [
        "i32"
      ]
    }
  ]
}
