; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; Vectors of i1 and i4 are bit-packed in memory; changing one lane must not touch the others.
; main probes the byte order, so the file is valid for little- and big-endian layouts.
; main returns 0 on success, otherwise the number of the last failing check.

@bits = global [5 x i8] [i8 90, i8 18, i8 -128, i8 -60, i8 -91], align 1
@nibbles = global [5 x i8] [i8 90, i8 31, i8 -125, i8 124, i8 -91], align 1

define void @set_bit(ptr %p, i32 %lane, i1 %x) noinline {
  %v = load <24 x i1>, ptr %p, align 1
  %w = insertelement <24 x i1> %v, i1 %x, i32 %lane
  store <24 x i1> %w, ptr %p, align 1
  ret void
}

define void @add_nibbles(ptr %p, <6 x i4> %d) noinline {
  %v = load <6 x i4>, ptr %p, align 1
  %w = add <6 x i4> %v, %d
  store <6 x i4> %w, ptr %p, align 1
  ret void
}

@order = global i16 1

define i32 @main() {
  %t1 = load volatile i8, ptr @order
  %little = icmp eq i8 %t1, 1
  call void @set_bit(ptr getelementptr inbounds (i8, ptr @bits, i32 1), i32 2, i1 true)
  call void @set_bit(ptr getelementptr inbounds (i8, ptr @bits, i32 1), i32 13, i1 true)
  call void @set_bit(ptr getelementptr inbounds (i8, ptr @bits, i32 1), i32 17, i1 false)
  call void @set_bit(ptr getelementptr inbounds (i8, ptr @bits, i32 1), i32 22, i1 false)
  call void @add_nibbles(ptr getelementptr inbounds (i8, ptr @nibbles, i32 1), <6 x i4> <i4 1, i4 2, i4 3, i4 -4, i4 5, i4 7>)
  %t2 = load volatile i8, ptr getelementptr inbounds (i8, ptr @bits, i32 0)
  %ok1 = icmp eq i8 %t2, 90
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t3 = load volatile i8, ptr getelementptr inbounds (i8, ptr @bits, i32 1)
  %t4 = select i1 %little, i8 22, i8 50
  %ok2 = icmp eq i8 %t3, %t4
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t5 = load volatile i8, ptr getelementptr inbounds (i8, ptr @bits, i32 2)
  %t6 = select i1 %little, i8 -96, i8 -124
  %ok3 = icmp eq i8 %t5, %t6
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t7 = load volatile i8, ptr getelementptr inbounds (i8, ptr @bits, i32 3)
  %ok4 = icmp eq i8 %t7, -124
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t8 = load volatile i8, ptr getelementptr inbounds (i8, ptr @bits, i32 4)
  %ok5 = icmp eq i8 %t8, -91
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t9 = load volatile i8, ptr getelementptr inbounds (i8, ptr @nibbles, i32 0)
  %ok6 = icmp eq i8 %t9, 90
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t10 = load volatile i8, ptr getelementptr inbounds (i8, ptr @nibbles, i32 1)
  %t11 = select i1 %little, i8 48, i8 33
  %ok7 = icmp eq i8 %t10, %t11
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t12 = load volatile i8, ptr getelementptr inbounds (i8, ptr @nibbles, i32 2)
  %t13 = select i1 %little, i8 70, i8 -65
  %ok8 = icmp eq i8 %t12, %t13
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  %t14 = load volatile i8, ptr getelementptr inbounds (i8, ptr @nibbles, i32 3)
  %t15 = select i1 %little, i8 -31, i8 -61
  %ok9 = icmp eq i8 %t14, %t15
  %rc9 = select i1 %ok9, i32 %rc8, i32 9
  %t16 = load volatile i8, ptr getelementptr inbounds (i8, ptr @nibbles, i32 4)
  %ok10 = icmp eq i8 %t16, -91
  %rc10 = select i1 %ok10, i32 %rc9, i32 10
  ret i32 %rc10
}
