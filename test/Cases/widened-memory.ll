; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; A 28-byte vector access must stay 28 bytes long, however well aligned it is.
; main sees an over-wide store; an over-wide load shows only to a bounds checker or in the output IR.
; main returns 0 on success, otherwise the number of the last failing check.

@source = global [7 x i32] [i32 11, i32 -22, i32 33, i32 -44, i32 55, i32 -66, i32 77], align 32
@result = global [8 x i32] [i32 424242, i32 424242, i32 424242, i32 424242, i32 424242, i32 424242, i32 424242, i32 424242], align 32

define void @triple(ptr %to, ptr %from) noinline {
  %v = load <7 x i32>, ptr %from, align 32
  %w = mul <7 x i32> %v, splat (i32 3)
  store <7 x i32> %w, ptr %to, align 32
  ret void
}

define i32 @main() {
  call void @triple(ptr @result, ptr @source)
  %t1 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 0)
  %ok1 = icmp eq i32 %t1, 33
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t2 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 1)
  %ok2 = icmp eq i32 %t2, -66
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t3 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 2)
  %ok3 = icmp eq i32 %t3, 99
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t4 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 3)
  %ok4 = icmp eq i32 %t4, -132
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t5 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 4)
  %ok5 = icmp eq i32 %t5, 165
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t6 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 5)
  %ok6 = icmp eq i32 %t6, -198
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t7 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 6)
  %ok7 = icmp eq i32 %t7, 231
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t8 = load volatile i32, ptr getelementptr inbounds (i32, ptr @result, i32 7)
  %ok8 = icmp eq i32 %t8, 424242
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  ret i32 %rc8
}
