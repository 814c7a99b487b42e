; RUN: %{run} {host,aarch64_be}:{tiny32,dsp24,simd128} %s
; RUN: %{run} --opt host:{tiny32,dsp24,simd128} %s
; RUN: %{run} rv32i:tiny32 sve:aarch64-sve rvv:riscv64-v %s

; Division wider than any register, for targets with no runtime library to call.
; main returns 0 on success, otherwise the number of the last failing check.

define i128 @sdiv128(i128 %a, i128 %b) noinline {
  %r = sdiv i128 %a, %b
  ret i128 %r
}

define i128 @srem128(i128 %a, i128 %b) noinline {
  %r = srem i128 %a, %b
  ret i128 %r
}

define i256 @udiv256(i256 %a, i256 %b) noinline {
  %r = udiv i256 %a, %b
  ret i256 %r
}

define i256 @urem256(i256 %a, i256 %b) noinline {
  %r = urem i256 %a, %b
  ret i256 %r
}

define i32 @main() {
  %t1 = call i128 @sdiv128(i128 -49269609804781974438694403402127765867, i128 1341068619663964900807)
  %ok1 = icmp eq i128 %t1, -36739066951792213
  %rc1 = select i1 %ok1, i32 0, i32 1
  %t2 = call i128 @sdiv128(i128 -170141183460469231731687303715884105728, i128 -3)
  %ok2 = icmp eq i128 %t2, 56713727820156410577229101238628035242
  %rc2 = select i1 %ok2, i32 %rc1, i32 2
  %t3 = call i128 @sdiv128(i128 12345, i128 1267650600228229401496703205377)
  %ok3 = icmp eq i128 %t3, 0
  %rc3 = select i1 %ok3, i32 %rc2, i32 3
  %t4 = call i128 @srem128(i128 -49269609804781974438694403402127765867, i128 1341068619663964900807)
  %ok4 = icmp eq i128 %t4, -831442107846707749976
  %rc4 = select i1 %ok4, i32 %rc3, i32 4
  %t5 = call i128 @srem128(i128 -170141183460469231731687303715884105728, i128 -3)
  %ok5 = icmp eq i128 %t5, -2
  %rc5 = select i1 %ok5, i32 %rc4, i32 5
  %t6 = call i128 @srem128(i128 12345, i128 1267650600228229401496703205377)
  %ok6 = icmp eq i128 %t6, 12345
  %rc6 = select i1 %ok6, i32 %rc5, i32 6
  %t7 = call i256 @udiv256(i256 -49269609804781974438694403402127765867, i256 1341068619663964900807)
  %ok7 = icmp eq i256 %t7, 86343150185954335775110632762584242612540368472091728050
  %rc7 = select i1 %ok7, i32 %rc6, i32 7
  %t8 = call i256 @udiv256(i256 -57896044618658097711785492504343953926634992332820282019728792003956564819968, i256 -3)
  %ok8 = icmp eq i256 %t8, 0
  %rc8 = select i1 %ok8, i32 %rc7, i32 8
  %t9 = call i256 @udiv256(i256 12345, i256 1267650600228229401496703205377)
  %ok9 = icmp eq i256 %t9, 0
  %rc9 = select i1 %ok9, i32 %rc8, i32 9
  %t10 = call i256 @urem256(i256 -49269609804781974438694403402127765867, i256 1341068619663964900807)
  %ok10 = icmp eq i256 %t10, 826212291987532337719
  %rc10 = select i1 %ok10, i32 %rc9, i32 10
  %t11 = call i256 @urem256(i256 -57896044618658097711785492504343953926634992332820282019728792003956564819968, i256 -3)
  %ok11 = icmp eq i256 %t11, -57896044618658097711785492504343953926634992332820282019728792003956564819968
  %rc11 = select i1 %ok11, i32 %rc10, i32 11
  %t12 = call i256 @urem256(i256 12345, i256 1267650600228229401496703205377)
  %ok12 = icmp eq i256 %t12, 12345
  %rc12 = select i1 %ok12, i32 %rc11, i32 12
  ret i32 %rc12
}
