; With no unaligned access, a 32-byte register needs a slot aligned to 32.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr i8, ptr %0, i32 16
  %3 = load <9 x i16>, ptr %2, align 16
  %4 = sext <9 x i16> %3 to <9 x i32>
  %5 = getelementptr i8, ptr %0, i32 72
  store <9 x i32> %4, ptr %5, align 8
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 2, !"EA7C31D50761DB0C4AE2AA6156D5FFE61CAF0080A2E64907FF7FFAFF5907010001802E371CE3198A9CBBCBA8052480CD1CADFFFF59050100FF7F790500800082FEFFF5161B772BD3AB0A7655B9E1F40580880A7D7C09F8F5C36987D34200278116F179E5A6807D522EBF03E2E7BADF778419A5EB3DBF5E8D61398A29DB2DA9C6B68E83BF37AC694C4BE61795137E19B87648255DE17AC51FFF9942C6D483E1E809D1A2EEA18B06CCE1BF21006E8EC7F4"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": true,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "has_unaligned_access": false,
 "assumed_vscale": 2,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i16", "v16i16", "v4i64"]}],
 "rules": [{"action": "Expand", "ops": ["bitcast"], "types": ["v16i16"]}]}
