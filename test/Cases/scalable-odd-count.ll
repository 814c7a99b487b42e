; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; Scalable vectors with a minimum of three lanes and of one lane. The results hold for every vscale.
; main returns 0 on success, otherwise the number of the last failing check.

define i32 @ramp3(i32 %step, i32 %lane) noinline {
  %i = call <vscale x 3 x i32> @llvm.stepvector.nxv3i32()
  %s.0 = insertelement <vscale x 3 x i32> poison, i32 %step, i32 0
  %s = shufflevector <vscale x 3 x i32> %s.0, <vscale x 3 x i32> poison, <vscale x 3 x i32> zeroinitializer
  %v = mul <vscale x 3 x i32> %i, %s
  %r = extractelement <vscale x 3 x i32> %v, i32 %lane
  ret i32 %r
}

define i8 @zip1(i8 %even, i8 %odd, i32 %lane) noinline {
  %e.0 = insertelement <vscale x 1 x i8> poison, i8 %even, i32 0
  %e = shufflevector <vscale x 1 x i8> %e.0, <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer
  %o.0 = insertelement <vscale x 1 x i8> poison, i8 %odd, i32 0
  %o = shufflevector <vscale x 1 x i8> %o.0, <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer
  %v = call <vscale x 2 x i8> @llvm.vector.interleave2.nxv2i8(<vscale x 1 x i8> %e, <vscale x 1 x i8> %o)
  %r = extractelement <vscale x 2 x i8> %v, i32 %lane
  ret i8 %r
}

define i32 @main() {
  %t1 = call i32 @ramp3(i32 -1234, i32 0)
  %ok1 = icmp eq i32 %t1, 0
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t2 = call i32 @ramp3(i32 -1234, i32 1)
  %ok2 = icmp eq i32 %t2, -1234
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t3 = call i32 @ramp3(i32 -1234, i32 2)
  %ok3 = icmp eq i32 %t3, -2468
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t4 = call i8 @zip1(i8 41, i8 -87, i32 0)
  %ok4 = icmp eq i8 %t4, 41
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t5 = call i8 @zip1(i8 41, i8 -87, i32 1)
  %ok5 = icmp eq i8 %t5, -87
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  ret i32 %rc5
}
