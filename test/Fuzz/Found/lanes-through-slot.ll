; SROA spreads poison from the lanes of a slot that are not yet written.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 16
  %3 = load <2 x i16>, ptr %2, align 16
  %4 = trunc <2 x i16> %3 to <2 x i10>
  %5 = sext <2 x i10> %4 to <2 x i16>
  %6 = zext <2 x i16> %5 to <2 x i32>
  %7 = getelementptr inbounds i8, ptr %0, i32 212
  store <2 x i32> %6, ptr %7, align 4
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 1, !"B3B2B0E868C99E70E4EFDA858BD8CA43284C0100AA26EC11B67AA19D133CD3DDEDE37DDA130000006968D3BE6F39C53BFFFFFFFFFFFFFFFFECE37DDA1300000069B58CC37D13FEA3577F94AE50888FCE00008053BF395DD2C901000000000000D5910F000000000000000080FFFFFFFF52391FAEEEC6A49AF0FA897FBBA7984601000000000000000000000000000080000000000000000000000000000000008B8D24F81D37D296FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF7248CDC652A41B545CAAB5855EB8C5357C81921AD375F9AA628BE4E0C5397EDE7B8C799ACCD69CE744D4122C92433F9565302ED617701002EC995FF81EF00AC8"}

;--- table.json
{"format": "mvtkit-table",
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
 "registers": [{"name": "R", "types": ["i24", "v4i16", "v2i32"]}],
 "rules": [{"action": "Expand", "ops": ["extractelement", "insertelement", "shufflevector", "ashr", "and", "or"], "types": ["v4i16"]}]}
