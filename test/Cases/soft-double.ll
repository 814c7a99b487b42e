; Double arithmetic for a target with no floating point: conversion, division, subnormals and ties.
; main returns 0 on success, otherwise the number of the last failing check.

; RUN: %{run} $(basename -s .td %{root}/targets/*.td | sed s/^/host:/) %s
; RUN: %{run} --opt rv32i:tiny32 aarch64_be:{tiny32,dsp24} %s

define i64 @ratio(i64 %n, i64 %d) noinline {
  %a = uitofp i64 %n to double
  %b = uitofp i64 %d to double
  %q = fdiv double %a, %b
  %r = bitcast double %q to i64
  ret i64 %r
}

define i64 @scale_add(double %a, double %b, double %c) noinline {
  %p = fmul double %a, %b
  %s = fadd double %p, %c
  %r = bitcast double %s to i64
  ret i64 %r
}

define i32 @main() {
  %t1 = call i64 @ratio(i64 987654321987654321, i64 1000003)
  %ok1 = icmp eq i64 %t1, 4786410044573299320
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t2 = call i64 @ratio(i64 -9223372036854774783, i64 1)
  %ok2 = icmp eq i64 %t2, 4890909195324358657
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t3 = call i64 @ratio(i64 9007199254740993, i64 3)
  %ok3 = icmp eq i64 %t3, 4838367199671702869
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t4 = call i64 @scale_add(double 0x3FB999999999999A, double 0x4024000000000000, double 0xBFF0000000000000)
  %ok4 = icmp eq i64 %t4, 0
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t5 = call i64 @scale_add(double 0x0000000000000003, double 0x3FE0000000000000, double 0x0000000000000000)
  %ok5 = icmp eq i64 %t5, 2
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t6 = call i64 @scale_add(double 0x3FF0000000000000, double 0x3FF0000000000000, double 0x3CA0000000000000)
  %ok6 = icmp eq i64 %t6, 4607182418800017408
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t7 = call i64 @scale_add(double 0x7FE1CCF385EBC8A0, double 0x4024000000000000, double 0xBFF0000000000000)
  %ok7 = icmp eq i64 %t7, 9218868437227405312
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t8 = call i64 @scale_add(double 0x8000000000000000, double 0x4008000000000000, double 0x8000000000000000)
  %ok8 = icmp eq i64 %t8, -9223372036854775808
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  ret i32 %rc8
}
