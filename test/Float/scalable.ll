; Scalable vectors of formats and operations that the registers lack.
; main returns 0 on success, otherwise the number of the last failing check.

; QEMU 7.2 aborts on RISC-V's vector conversions to integers, so rvv is left out.
; RUN: %{run} sve:aarch64-sve host:{tiny32,simd128} %s

; Each lane computes (3i + 1) / 2 in its format, and rounds that up.
define internal i1 @halves(<vscale x 3 x i32> %i, <vscale x 3 x i32> %expected) noinline {
  %x = uitofp <vscale x 3 x i32> %i to <vscale x 3 x half>
  %y = call <vscale x 3 x half> @llvm.fma(<vscale x 3 x half> %x, <vscale x 3 x half> splat (half 1.5), <vscale x 3 x half> splat (half 0.5))
  %up = call <vscale x 3 x half> @llvm.ceil(<vscale x 3 x half> %y)
  %n = call <vscale x 3 x i32> @llvm.fptosi.sat.nxv3i32(<vscale x 3 x half> %up)
  %same = icmp eq <vscale x 3 x i32> %n, %expected
  %all = call i1 @llvm.vector.reduce.and(<vscale x 3 x i1> %same)
  ret i1 %all
}

define internal i1 @brains(<vscale x 3 x i32> %i, <vscale x 3 x i32> %expected) noinline {
  %x = sitofp <vscale x 3 x i32> %i to <vscale x 3 x bfloat>
  %thrice = fmul <vscale x 3 x bfloat> %x, splat (bfloat 3.0)
  %sum = fadd <vscale x 3 x bfloat> %thrice, splat (bfloat 1.0)
  %y = call <vscale x 3 x bfloat> @llvm.ldexp(<vscale x 3 x bfloat> %sum, <vscale x 3 x i32> splat (i32 -1))
  %up = call <vscale x 3 x bfloat> @llvm.round(<vscale x 3 x bfloat> %y)
  %wide = fpext <vscale x 3 x bfloat> %up to <vscale x 3 x double>
  %n = fptoui <vscale x 3 x double> %wide to <vscale x 3 x i32>
  %same = icmp eq <vscale x 3 x i32> %n, %expected
  %all = call i1 @llvm.vector.reduce.and(<vscale x 3 x i1> %same)
  ret i1 %all
}

define internal i1 @extendeds(<vscale x 3 x i32> %i, <vscale x 3 x i32> %expected) noinline {
  %d = sitofp <vscale x 3 x i32> %i to <vscale x 3 x double>
  %x = fpext <vscale x 3 x double> %d to <vscale x 3 x x86_fp80>
  %y = call <vscale x 3 x x86_fp80> @llvm.fmuladd(<vscale x 3 x x86_fp80> %x, <vscale x 3 x x86_fp80> splat (x86_fp80 0xK3FFFC000000000000000), <vscale x 3 x x86_fp80> splat (x86_fp80 0xK3FFF8000000000000000))
  %narrow = fptrunc <vscale x 3 x x86_fp80> %y to <vscale x 3 x float>
  %n = fptosi <vscale x 3 x float> %narrow to <vscale x 3 x i32>
  %same = icmp eq <vscale x 3 x i32> %n, %expected
  %all = call i1 @llvm.vector.reduce.and(<vscale x 3 x i1> %same)
  ret i1 %all
}

define i32 @main() {
  %i = call <vscale x 3 x i32> @llvm.stepvector.nxv3i32()
  %thrice = mul <vscale x 3 x i32> %i, splat (i32 3)
  %sum = add <vscale x 3 x i32> %thrice, splat (i32 2)
  %expected = lshr <vscale x 3 x i32> %sum, splat (i32 1)
  %ok1 = call i1 @halves(<vscale x 3 x i32> %i, <vscale x 3 x i32> %expected)
  %rc1 = select i1 %ok1, i32 0, i32 1
  %ok2 = call i1 @brains(<vscale x 3 x i32> %i, <vscale x 3 x i32> %expected)
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %ok3 = call i1 @extendeds(<vscale x 3 x i32> %i, <vscale x 3 x i32> %expected)
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  ret i32 %rc3
}
