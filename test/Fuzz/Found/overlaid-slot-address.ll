; A slot that moves takes along every address that was derived from it.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: vscale_range(2,2)
define void @test(ptr %0) #0 {
  %2 = getelementptr inbounds i8, ptr %0, i32 112
  %3 = load <vscale x 3 x i26>, ptr %2, align 16
  %4 = sub <vscale x 3 x i26> %3, splat (i26 15210008)
  %5 = getelementptr inbounds i8, ptr %0, i32 136
  %6 = load <vscale x 3 x i26>, ptr %5, align 4
  %7 = call { <vscale x 3 x i26>, <vscale x 3 x i1> } @llvm.usub.with.overflow.nxv3i26(<vscale x 3 x i26> %4, <vscale x 3 x i26> %6)
  %8 = extractvalue { <vscale x 3 x i26>, <vscale x 3 x i1> } %7, 0
  %9 = getelementptr inbounds i8, ptr %0, i32 225
  store <vscale x 3 x i26> %8, ptr %9, align 1
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { <vscale x 3 x i26>, <vscale x 3 x i1> } @llvm.usub.with.overflow.nxv3i26(<vscale x 3 x i26>, <vscale x 3 x i26>) #1

attributes #0 = { vscale_range(2,2) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 2, !"6F65DC8FE63D11A6F987AE576F8DC8851BD31444000000A0FFFFFF7F13E7AF000000001400000006000000005E3C7E9D5D3D1E1BD68DE8DA3B450638F9786C3800000000799DD2392A1A23AC13D1C2CFE51064C4A2E7CA7F39041961D2F1FF5F0E41461407000044F8786501CC31831F00000000000000000060F2A6C1E0D5BCFDFFFF070F77A1BBFEFFFF01FEFD015ECD9B00F0FF02FEFFFBFFFF0F7E01DE87C28506ED7AE3BC36382CBB68A395C94921572E3B59C8703E3828BA87FB60EF4B95F25D6F10109E4733C23C1B5F358560E771DAA23C630A20DF3FC9A5AFEBAAB7174AB1DED1BA376DCF5E95CD660D5F88057512AA49E7A4CBE5F7509323E3170F"}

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
  "access_widths": [
    64
  ],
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
        "i64",
        "v4i32"
      ]
    }
  ],
  "rules": [
    {
      "action": "Expand",
      "ops": [
        "extractelement",
        "insertelement",
        "add",
        "sub"
      ],
      "types": [
        "v4i32"
      ]
    }
  ]
}
