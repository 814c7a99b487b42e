; Poison in a lane of a mask stays out of the other lanes that share its byte.
; RUN: mvt fuzz --target riscv64-v --replay %s

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 1
  %3 = load <vscale x 4 x i32>, ptr %2, align 1
  %4 = getelementptr inbounds i8, ptr %0, i32 136
  %5 = load <vscale x 4 x i1>, ptr %4, align 8
  %6 = select <vscale x 4 x i1> %5, <vscale x 4 x i32> %3, <vscale x 4 x i32> poison
  %C = icmp ule <vscale x 4 x i32> %6, splat (i32 24523275)
  %7 = bitcast <vscale x 4 x i1> %C to <vscale x 1 x i4>
  %8 = getelementptr inbounds i8, ptr %0, i32 160
  store <vscale x 1 x i4> %7, ptr %8, align 16
  ret void
}

!mvt.inputs = !{!0}

!0 = !{i32 8, !"220B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B3276410B327641E8023F8B1D2B6E56BF16578EA1D7EEFFB808A8CB2211754943B299078DED727ECF484A57CA7CA9AF24A1DA300C8570BD3AC0725FCEDBCA5CE64E65DE50D687"}

