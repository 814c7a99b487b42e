; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; Unaligned 7-byte and 3-byte updates must leave the bytes around them alone.
; main probes the byte order, so the file is valid for little- and big-endian layouts.
; main returns 0 on success, otherwise the number of the last failing check.

@buf = global [13 x i8] [i8 -95, i8 -2, i8 -1, i8 -1, i8 -1, i8 21, i8 38, i8 -9, i8 -78, i8 -3, i8 -1, i8 -128, i8 -61], align 1

define void @add56(ptr %p, i56 %d) noinline {
  %x = load i56, ptr %p, align 1
  %y = add i56 %x, %d
  store i56 %y, ptr %p, align 1
  ret void
}

define void @mul24(ptr %p, i24 %d) noinline {
  %x = load i24, ptr %p, align 1
  %y = mul i24 %x, %d
  store i24 %y, ptr %p, align 1
  ret void
}

@order = global i16 1

define i32 @main() {
  %t1 = load volatile i8, ptr @order
  %little = icmp eq i8 %t1, 1
  call void @add56(ptr getelementptr inbounds (i8, ptr @buf, i32 1), i56 13792273858822151)
  call void @mul24(ptr getelementptr inbounds (i8, ptr @buf, i32 9), i24 4661)
  %t2 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 0)
  %ok1 = icmp eq i8 %t2, -95
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t3 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 1)
  %t4 = select i1 %little, i8 5, i8 47
  %ok2 = icmp eq i8 %t3, %t4
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t5 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 2)
  %t6 = select i1 %little, i8 0, i8 -1
  %ok3 = icmp eq i8 %t5, %t6
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t7 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 3)
  %t8 = select i1 %little, i8 0, i8 -1
  %ok4 = icmp eq i8 %t7, %t8
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t9 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 4)
  %t10 = select i1 %little, i8 0, i8 -1
  %ok5 = icmp eq i8 %t9, %t10
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t11 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 5)
  %t12 = select i1 %little, i8 22, i8 21
  %ok6 = icmp eq i8 %t11, %t12
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t13 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 6)
  %ok7 = icmp eq i8 %t13, 38
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t14 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 7)
  %t15 = select i1 %little, i8 40, i8 -2
  %ok8 = icmp eq i8 %t14, %t15
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  %t16 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 8)
  %ok9 = icmp eq i8 %t16, -78
  %rc9 = select i1 %ok9, i32 %rc8, i32 9
  %t17 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 9)
  %t18 = select i1 %little, i8 97, i8 -116
  %ok10 = icmp eq i8 %t17, %t18
  %rc10 = select i1 %ok10, i32 %rc9, i32 10
  %t19 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 10)
  %t20 = select i1 %little, i8 -55, i8 -27
  %ok11 = icmp eq i8 %t19, %t20
  %rc11 = select i1 %ok11, i32 %rc10, i32 11
  %t21 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 11)
  %t22 = select i1 %little, i8 -76, i8 -128
  %ok12 = icmp eq i8 %t21, %t22
  %rc12 = select i1 %ok12, i32 %rc11, i32 12
  %t23 = load volatile i8, ptr getelementptr inbounds (i8, ptr @buf, i32 12)
  %ok13 = icmp eq i8 %t23, -61
  %rc13 = select i1 %ok13, i32 %rc12, i32 13
  ret i32 %rc13
}
