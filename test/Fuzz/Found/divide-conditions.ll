; The padding of a divisor is one, which in an i1 is -1.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @test(ptr %0) #0 {
  %2 = getelementptr inbounds i8, ptr %0, i32 40
  %3 = load <7 x i1>, ptr %2, align 4
  %4 = getelementptr inbounds i8, ptr %0, i32 48
  %5 = load <7 x i1>, ptr %4, align 16
  %B = srem <7 x i1> %3, %5
  %6 = getelementptr inbounds i8, ptr %0, i32 62
  store <7 x i1> %B, ptr %6, align 2
  ret void
}

attributes #0 = { vscale_range(1,1) }

!mvt.inputs = !{!0}

!0 = !{i32 1, !"D086724D9E46E0929808378B3672D61399E80A0AD2B60E5C37E0D4C1E0F534F9866B8B0674890ED4008EB3887FF8B1B87F51D94D14533BD66E1978998A10CA42B81375E8CC29DA88C2AD8F8FE9DDD6DB"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": true,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i47", "v8i1"]}]}
