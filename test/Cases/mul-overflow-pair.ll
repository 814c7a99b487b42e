; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; Checked 64-bit multiplies need the high half of the product and return a two-field aggregate.
; main returns 0 on success, otherwise the number of the last failing check.

define { i64, i1 } @checked_u(i64 %a, i64 %b) noinline {
  %r = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %a, i64 %b)
  ret { i64, i1 } %r
}

define { i64, i1 } @checked_s(i64 %a, i64 %b) noinline {
  %r = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %a, i64 %b)
  ret { i64, i1 } %r
}

define i32 @main() {
  %t1 = call { i64, i1 } @checked_u(i64 4294967295, i64 4294967297)
  %t2 = extractvalue { i64, i1 } %t1, 0
  %ok1 = icmp eq i64 %t2, -1
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t3 = extractvalue { i64, i1 } %t1, 1
  %ok2 = icmp eq i1 %t3, false
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t4 = call { i64, i1 } @checked_s(i64 4294967295, i64 4294967297)
  %t5 = extractvalue { i64, i1 } %t4, 0
  %ok3 = icmp eq i64 %t5, -1
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t6 = extractvalue { i64, i1 } %t4, 1
  %ok4 = icmp eq i1 %t6, true
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t7 = call { i64, i1 } @checked_u(i64 4294967296, i64 4294967296)
  %t8 = extractvalue { i64, i1 } %t7, 0
  %ok5 = icmp eq i64 %t8, 0
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t9 = extractvalue { i64, i1 } %t7, 1
  %ok6 = icmp eq i1 %t9, true
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t10 = call { i64, i1 } @checked_s(i64 4294967296, i64 4294967296)
  %t11 = extractvalue { i64, i1 } %t10, 0
  %ok7 = icmp eq i64 %t11, 0
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t12 = extractvalue { i64, i1 } %t10, 1
  %ok8 = icmp eq i1 %t12, true
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  %t13 = call { i64, i1 } @checked_u(i64 -9223372036854775808, i64 -1)
  %t14 = extractvalue { i64, i1 } %t13, 0
  %ok9 = icmp eq i64 %t14, -9223372036854775808
  %rc9 = select i1 %ok9, i32 %rc8, i32 9
  %t15 = extractvalue { i64, i1 } %t13, 1
  %ok10 = icmp eq i1 %t15, true
  %rc10 = select i1 %ok10, i32 %rc9, i32 10
  %t16 = call { i64, i1 } @checked_s(i64 -9223372036854775808, i64 -1)
  %t17 = extractvalue { i64, i1 } %t16, 0
  %ok11 = icmp eq i64 %t17, -9223372036854775808
  %rc11 = select i1 %ok11, i32 %rc10, i32 11
  %t18 = extractvalue { i64, i1 } %t16, 1
  %ok12 = icmp eq i1 %t18, true
  %rc12 = select i1 %ok12, i32 %rc11, i32 12
  %t19 = call { i64, i1 } @checked_u(i64 -2147483648, i64 4294967296)
  %t20 = extractvalue { i64, i1 } %t19, 0
  %ok13 = icmp eq i64 %t20, -9223372036854775808
  %rc13 = select i1 %ok13, i32 %rc12, i32 13
  %t21 = extractvalue { i64, i1 } %t19, 1
  %ok14 = icmp eq i1 %t21, true
  %rc14 = select i1 %ok14, i32 %rc13, i32 14
  %t22 = call { i64, i1 } @checked_s(i64 -2147483648, i64 4294967296)
  %t23 = extractvalue { i64, i1 } %t22, 0
  %ok15 = icmp eq i64 %t23, -9223372036854775808
  %rc15 = select i1 %ok15, i32 %rc14, i32 15
  %t24 = extractvalue { i64, i1 } %t22, 1
  %ok16 = icmp eq i1 %t24, false
  %rc16 = select i1 %ok16, i32 %rc15, i32 16
  %t25 = call { i64, i1 } @checked_u(i64 8589934589, i64 2147483649)
  %t26 = extractvalue { i64, i1 } %t25, 0
  %ok17 = icmp eq i64 %t26, 2147483645
  %rc17 = select i1 %ok17, i32 %rc16, i32 17
  %t27 = extractvalue { i64, i1 } %t25, 1
  %ok18 = icmp eq i1 %t27, true
  %rc18 = select i1 %ok18, i32 %rc17, i32 18
  %t28 = call { i64, i1 } @checked_s(i64 8589934589, i64 2147483649)
  %t29 = extractvalue { i64, i1 } %t28, 0
  %ok19 = icmp eq i64 %t29, 2147483645
  %rc19 = select i1 %ok19, i32 %rc18, i32 19
  %t30 = extractvalue { i64, i1 } %t28, 1
  %ok20 = icmp eq i1 %t30, true
  %rc20 = select i1 %ok20, i32 %rc19, i32 20
  ret i32 %rc20
}
