; An unused volatile load keeps the extension that makes it legal.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: vscale_range(4,4)
define void @test(ptr %0) #0 {
  %2 = getelementptr inbounds i8, ptr %0, i32 198
  %3 = load <6 x i1>, ptr %2, align 2
  %4 = call <6 x i64> @llvm.vp.fshl.v6i64(<6 x i64> zeroinitializer, <6 x i64> zeroinitializer, <6 x i64> zeroinitializer, <6 x i1> %3, i32 0)
  %5 = zext <6 x i64> %4 to <6 x i128>
  %6 = getelementptr inbounds i8, ptr %0, i32 344
  store <6 x i128> %5, ptr %6, align 8
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <6 x i64> @llvm.vp.fshl.v6i64(<6 x i64>, <6 x i64>, <6 x i64>, <6 x i1>, i32) #1

attributes #0 = { vscale_range(4,4) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 4, !"E7406D120000000000000000144253680218BA89FFFFFFFFFFFFFF0000000000000000FD0000000000000080ECD1CB7216198F67C5068AB13AF6E135F113EB76C11001F50000000000C0FFFF06825CAA58066E0206825CAA58066E02B012171A17A674FFEDD1CB7216198F670AF37631B0BC6F1DB6F1F414C511918E11FB4A6933E676D9FFFFFFFFFF7FFFFF4991263119E63C3900000000000000800000000000C092324991263119E63C398AA40EA03012FFFF923DC9E267D1E3B1715703C463903617CE10077006000000E9ECE3CD0000807F000080FF000060400000604000006040FFFF7F40868204FE3E7197DB776C1DA2B371E130975961F43B86AF8A42DCCA407FDAA072A877DE64FEB021070CCB02D41E76BA026D8B7526C95A8514D64466F8727B5E700CA53442B8F72566CE83327B5E917C564AC3643B9A8ECE1851BEC4AEA29F28E64DE349CB638950589587513AB61E9DCCADB6C1122E54B61A842804BCE53B560C81705BCFA44844BFD3E884A484A98DD453C2045EE3DFFF750FEADA843E181FC6AEAD22994242D27B291670960BE5EF234A63281B6FADA6D6A2A7A59FCA221A046EA05A6C95F8150CD66F349FC744EF6AD4708CACED050C1E43830EEE05E35454D51FB81E9FBB0266B5AB08D78CDEC5B13D2023D70140648F61505658C57499D057381344F53F325212092E56F2364E6395B8C418AF392AD8E2165858780C07DEC46F3A4E63F2C6A19D4722B6BE6E662571FB6BC22D331641601AAC06289F8A43658238465CA8D359"}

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
  "access_widths": [
    32,
    64,
    80,
    128
  ],
  "has_atomic_load_store": true,
  "has_unaligned_access": true,
  "has_unaligned_atomics": false,
  "has_fence": true,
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
        "i57",
        "i47"
      ]
    }
  ],
  "rules": [
    {
      "action": "Expand",
      "ops": [
        "load"
      ],
      "types": [
        "i47"
      ]
    }
  ]
}
