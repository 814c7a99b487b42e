; A loop reads a slot that was first taken by code that was given up.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 16
  %3 = load <vscale x 3 x i70>, ptr %2, align 16
  %B = mul <vscale x 3 x i70> %3, %3
  %4 = zext <vscale x 3 x i70> %B to <vscale x 3 x i128>
  %5 = getelementptr inbounds i8, ptr %0, i32 368
  store <vscale x 3 x i128> %4, ptr %5, align 16
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 4, !"12CCB2396C7AF941D13800046ECE2B2907FFFD20FF7F620002000000000000000002E1AFE559BCA9391EBFFFFFFFFFFFFFFFFE8000000000000000029FFFF7FFFFFFE7FFF00000000000000000010001800007DDBCF504000600001F76F3D69FFFF7FFFFFFE7FFF0000001FFFFFFFFFFCEFFFE3B64FFFE8000AF84C901512B56084C37AD72FEB9CE1C0000000000000000802000200000007FFF8D7B26ABD74CF29B2D7FFFFFFFFFFFFFFFFC0000007FFFFFFFFFE0000001FFFFFFFFFFA58B20A752579D1143000000000EB907D2E3FFFFFFFFF00000002E3DBBA896ED987BF21FFFFFFFFFFFFFFFFF3377EA3FA82BF4000000058AA909B500000001882F40F57D4A9CCE7D6CEF6C04E8377C2DF9D779D68895839C6D01B1F71DF8670ED586056E03C9DAEE1476692FB5F8955BBB449A398B519D8D11A51AB2A4A31FF058CCA8DFB540E819FE30177ED23ABAFCA58E09449CB0C0649F7CD83F7D0F768AF143F46671F055D93644EF0EB9D6EAC7A5448677589D5F01B405A8D68443EE4C87647D09B3296988E7809C382AF48834C516BDD42E17A2229F5483782D6826DB0C41609C656AB99E0535212DBAEB71C3AAB94EF6388B0BEB064473015454C1AFC1CBFF7503B36AED1E1934B1B2403C6E5F0753E710402C1D9BCDE67300ED77B2E4B2B39A5C2C5A2B8980C54A897128E9044607CB7191F2F6D4A9D82709B8BF794A1692A9A0EC30F6FDACEE9626699004E10553179983ED8D00FEE906419246DA826F973C7A5DE56CD05287EFE07EDC218E7CABBC251B9385955D97739FAAECEB6FBD2CC751D7C70BE002D2EA6BC78723A1377A1624486677B8140B8D70BF838B467752436F4EB51E43254C8745997FEE82CB94"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": false,
  "has_c_library": false,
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
        "i16",
        "v6i70"
      ]
    }
  ],
  "rewrites": [
    {
      "match": "(mul $a, $b)",
      "result": "(trunc (i150 (smul_wide $a, $b)))",
      "types": [
        "v6i70"
      ]
    }
  ]
}
