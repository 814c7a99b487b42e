; Each input gives a different half result if it is first rounded to float.
; main returns 0 on success, otherwise the number of the last failing check.

; RUN: %{run} $(basename -s .td %{root}/targets/*.td | sed s/^/host:/) %s
; RUN: %{run} --opt rv32i:tiny32 aarch64_be:{tiny32,dsp24} %s

define i16 @fused(half %a, half %b, half %c) noinline {
  %f = call half @llvm.fma.f16(half %a, half %b, half %c)
  %r = bitcast half %f to i16
  ret i16 %r
}

define i16 @narrow(double %x) noinline {
  %f = fptrunc double %x to half
  %r = bitcast half %f to i16
  ret i16 %r
}

define i32 @main() {
  %t1 = call i16 @fused(half 0xH5520, half 0xH4D10, half 0xH0002)
  %ok1 = icmp eq i16 %t1, 26237
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t2 = call i16 @fused(half 0xH53F6, half 0xH4E00, half 0xH0003)
  %ok2 = icmp eq i16 %t2, 26105
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t3 = call i16 @fused(half 0xH555C, half 0xH5180, half 0xH0003)
  %ok3 = icmp eq i16 %t3, 27487
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t4 = call i16 @narrow(double 0x4000020000000800)
  %ok4 = icmp eq i16 %t4, 16385
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t5 = call i16 @narrow(double 0x400005FFFFFFF800)
  %ok5 = icmp eq i16 %t5, 16385
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  ret i32 %rc5
}
