; An index in a register wider than a pointer is sign-extended, so nuw must go.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-i64:64-i128:128-n32:64-S128"
target triple = "aarch64_be-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr i8, ptr %0, i32 48
  %3 = load i65, ptr %2, align 16
  %4 = getelementptr nuw i8, ptr null, i65 %3
  %5 = getelementptr i8, ptr %0, i32 208
  store ptr %4, ptr %5, align 16
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 1, !"773C3B11A3D66D0F9851A37954DBFE710800EE04ABB24FB3C847D186255DED95000000000000003F1003625AF5DF0D0500ECD9CD08AE6BE758E2827A27CDE586D9ADEEDE21D730556A49E758253D00CA27A75C46BCD562D27116F994D260382059B860765B925DBF15FFF429317376E5F736828991135ED6ADF2898F841714129B96D7BF3A03C2E333D11D768DCCE77D1AA3E4AB6E79A392037886D0F8DBF58D2F565DE504E0EABDA877532E51CCD899A13B65290C7D3A969F15A9F37D04A7335FA9E96949280D658466BD6F6E5D433449E9E0E7D14E23BA777205A0171BD8638A0B147992FE821E82168352DFB328A081E43EE207EF8D741FDB109A0439A38C"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": false,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i70"]}]}
