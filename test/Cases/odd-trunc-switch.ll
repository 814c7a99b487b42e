; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; A truncation to an odd width must drop the upper bits before a switch, compare or extension sees them.
; main returns 0 on success, otherwise the number of the last failing check.

define i32 @route(i32 %x) noinline {
  %k = trunc i32 %x to i5
  switch i5 %k, label %other [ i5 0, label %zero
                               i5 9, label %nine
                               i5 -16, label %least
                               i5 -1, label %ones ]
zero:
  ret i32 100
nine:
  ret i32 200
least:
  ret i32 300
ones:
  ret i32 400
other:
  %s = sext i5 %k to i32
  ret i32 %s
}

define i1 @less11(i32 %x, i32 %y) noinline {
  %a = trunc i32 %x to i11
  %b = trunc i32 %y to i11
  %c = icmp slt i11 %a, %b
  ret i1 %c
}

define i32 @main() {
  %t1 = call i32 @route(i32 32)
  %ok1 = icmp eq i32 %t1, 100
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t2 = call i32 @route(i32 2147483625)
  %ok2 = icmp eq i32 %t2, 200
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t3 = call i32 @route(i32 80)
  %ok3 = icmp eq i32 %t3, 300
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t4 = call i32 @route(i32 255)
  %ok4 = icmp eq i32 %t4, 400
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t5 = call i32 @route(i32 19)
  %ok5 = icmp eq i32 %t5, -13
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t6 = call i32 @route(i32 -27)
  %ok6 = icmp eq i32 %t6, 5
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t7 = call i1 @less11(i32 1024, i32 1023)
  %ok7 = icmp eq i1 %t7, true
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t8 = call i1 @less11(i32 30725, i32 9)
  %ok8 = icmp eq i1 %t8, true
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  %t9 = call i1 @less11(i32 1023, i32 66560)
  %ok9 = icmp eq i1 %t9, false
  %rc9 = select i1 %ok9, i32 %rc8, i32 9
  ret i32 %rc9
}
