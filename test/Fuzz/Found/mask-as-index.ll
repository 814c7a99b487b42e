; A mask that indexes a vector of pointers is scaled in the register that it is
; extended to, which here has no multiply.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 116
  %3 = load <8 x i11>, ptr %2, align 4
  %4 = getelementptr inbounds i8, ptr %0, i32 128
  %5 = load <8 x i1>, ptr %4, align 16
  %6 = getelementptr [2 x <{ i32, <6 x i64> }>], <8 x ptr> zeroinitializer, <8 x i11> %3, <8 x i1> %5, i32 1
  %7 = getelementptr inbounds i8, ptr %0, i32 160
  store <8 x ptr> %6, ptr %7, align 16
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 1, !"89F2AAAA24B3C35AC794261EF86E12E200000000000000000000DA9E734B44FC2AF5ECBBB4340EFBB75F0810199448A300000000000000800000000000000080000000000000008048715EACFFFFFFFF48715EACFFFFFFFFAEDE517E38CED8FC000000000000008049715EACFFFFFFFFE0C560D78900003B70004000F81F08B1F9264F399F2D4DF76FD84F39F54486BB0FABC5DB615D6ABF44BD16D3682DB228D0A42D7E7AAAC50D2521AE9AA0D5FC4E62E63C29E53BD9FE334137DCEE2EDA04770974565C0DA13E750B96EA8DE8A9DE55825F15473007D1094703AF337BF0662F0930FCE568CAC8A604E6ED441A676F"}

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
  "assumed_vscale": 1,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i32",
        "v8i32",
        "v8i1"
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
        "v8i32"
      ]
    }
  ]
}
