; A shift amount turns out to be a constant of more than 64 bits.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-linux-gnu"

; Function Attrs: vscale_range(4,4)
define void @test(ptr %0) #0 {
  %2 = call i109 @llvm.smul.fix.i109(i109 -2, i109 49698488041155282851305093, i32 72)
  %B = shl i109 %2, %2
  %3 = getelementptr inbounds i8, ptr %0, i32 128
  store i109 %B, ptr %3, align 16
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i109 @llvm.smul.fix.i109(i109, i109, i32 immarg) #1

attributes #0 = { vscale_range(4,4) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 4, !"3C6C05463CE7CB9CB5161988C0BB7E4954F9B3C88B4DA803862A7F1679B10975C050E5CF222F36A10E18AAFC59E4C526D40143953F8BBCD8843A60A8F26791179B50070C55FE2CF26213EA80A1CA9F455E6C421D3054F9B3C88B4DA80306442CB543D16C894B08D1CB43BFDC92170A3244BABA72320EF690B920EE3BD31AF38692326D9CCCE823DB7B977B0D424B0630246D74D030D8D7DF02ABEA28E71B69A0"}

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
        "i69"
      ]
    }
  ],
  "rules": [
    {
      "action": "Custom",
      "ops": [
        "fshr"
      ],
      "types": [
        "i69"
      ]
    }
  ]
}
