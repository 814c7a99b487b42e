; A legal gather is no use where the table keeps pointers out of vectors.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-linux-gnu"

define void @test(ptr %0) #0 {
  %2 = getelementptr inbounds i8, ptr %0, i32 4
  %3 = getelementptr [8 x i8], ptr %2, <2 x i16> zeroinitializer
  %4 = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %3, <2 x i1> <i1 false, i1 true>, <2 x i32> zeroinitializer)
  %5 = getelementptr inbounds i8, ptr %0, i32 132
  store <2 x i32> %4, ptr %5, align 1
  ret void
}

declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, <2 x i1>, <2 x i32>) #1

attributes #0 = { vscale_range(1,1) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(read) }

!mvt.inputs = !{!0}

!0 = !{i32 1, !"D7EE0CEE000080002E62CEADFFFFFFFF780E705002000080A05FEEF101000080590F82F1FFFFFFFF6CB6706C00000000FF90FB12A5D71A064C943DA6EB4D685906000600C7445E3EE9C8343E4694F7F543EE236543EE236587993B7EF78AA51142EE2365000000807BB200000080D2F60DBF55A2C31F27307575EA71CDC9A4EC02ABA044A0D5BE09B6DE0282753AC7E1F47CC0935DD46751ACD90CF9194FDB5D"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": true,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "max_inline_lanes": 0,
 "has_atomic_load_store": true,
 "has_unaligned_access": true,
 "assumed_vscale": 1,
 "default_preference": "Scalarize",
 "registers": [{"name": "R", "types": ["i22", "v2i32"]}],
 "rules": [{"action": "Legal", "ops": ["masked_gather"], "types": ["v2i32"]}]}
