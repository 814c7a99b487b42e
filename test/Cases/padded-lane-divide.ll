; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; Widening a division adds lanes; their divisor must never be zero, undef or poison.
; main returns 0 on success, otherwise the number of the last failing check.

define <3 x i32> @quotient(<3 x i32> %a, <3 x i32> %b) noinline {
  %r = sdiv <3 x i32> %a, %b
  ret <3 x i32> %r
}

define <5 x i16> @remainder5(<5 x i16> %a, <5 x i16> %b) noinline {
  %r = urem <5 x i16> %a, %b
  ret <5 x i16> %r
}

define i32 @main() {
  %t1 = call <3 x i32> @quotient(<3 x i32> <i32 -2147483648, i32 1000001, i32 -77>, <3 x i32> <i32 3, i32 -1, i32 10>)
  %t2 = extractelement <3 x i32> %t1, i32 0
  %ok1 = icmp eq i32 %t2, -715827882
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t3 = extractelement <3 x i32> %t1, i32 1
  %ok2 = icmp eq i32 %t3, -1000001
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t4 = extractelement <3 x i32> %t1, i32 2
  %ok3 = icmp eq i32 %t4, -7
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t5 = call <5 x i16> @remainder5(<5 x i16> <i16 -1, i16 -25536, i16 7, i16 0, i16 -32768>, <5 x i16> <i16 256, i16 -32536, i16 9, i16 1, i16 -1>)
  %t6 = extractelement <5 x i16> %t5, i32 0
  %ok4 = icmp eq i16 %t6, 255
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t7 = extractelement <5 x i16> %t5, i32 1
  %ok5 = icmp eq i16 %t7, 7000
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t8 = extractelement <5 x i16> %t5, i32 2
  %ok6 = icmp eq i16 %t8, 7
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t9 = extractelement <5 x i16> %t5, i32 3
  %ok7 = icmp eq i16 %t9, 0
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t10 = extractelement <5 x i16> %t5, i32 4
  %ok8 = icmp eq i16 %t10, -32768
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  ret i32 %rc8
}
