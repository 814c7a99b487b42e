; What two operations have in common is emitted once.
; RUN: mvt fuzz --target simd128 --replay %s
; RUN: mvt fuzz --target dsp24 --replay %s
; RUN: %{run} host host:tiny32 host:dsp24 host:simd128 %s
; RUN: %{run} --opt host:dsp24 %s
; RUN: mvt legalize --target dsp24 %s -S -o - | FileCheck %s

; CHECK-LABEL: @quotient_first(
; CHECK:     call {{.*}} @mvt.udiv
; CHECK-NOT: @mvt.urem
; CHECK:     ret
define internal i64 @quotient_first(i64 %x, i64 %y) {
  %q = udiv i64 %x, %y
  %r = urem i64 %x, %y
  %both = xor i64 %q, %r
  ret i64 %both
}

; The quotient is not exact, and that is no reason to spoil the remainder.
; CHECK-LABEL: @remainder_first(
; CHECK:     call {{.*}} @mvt.sdiv
; CHECK-NOT: @mvt.s{{div|rem}}
; CHECK:     ret
define internal i64 @remainder_first(i64 %x, i64 %y, ptr %p) {
  %r = srem i64 %x, %y
  %q = sdiv exact i64 %x, %y
  store i64 %q, ptr %p
  ret i64 %r
}

; These are no pairs: the signs, the operands or the blocks differ.
define internal i64 @no_pair(i64 %x, i64 %y, i1 %c) {
entry:
  %a = sdiv i64 %x, %y
  %b = urem i64 %x, %y
  %d = srem i64 %y, %x
  %ab = add i64 %a, %b
  %abd = add i64 %ab, %d
  br i1 %c, label %then, label %join
then:
  %e = udiv i64 %y, %x
  br label %join
join:
  %f = phi i64 [ %e, %then ], [ 0, %entry ]
  %g = urem i64 %y, %x
  %fg = add i64 %f, %g
  %r = add i64 %abd, %fg
  ret i64 %r
}

; CHECK-LABEL: @address(
; CHECK-COUNT-1: getelementptr
; CHECK-NOT: getelementptr
; CHECK: ret
define internal void @address(ptr %p) {
  %x = load i112, ptr %p
  %y = xor i112 %x, -1
  store i112 %y, ptr %p
  ret void
}

; Neither arm may use what the other computes.
define internal i64 @arms(i64 %x, i64 %y, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i64 %x, %y
  ret i64 %a
right:
  %b = add i64 %x, %y
  ret i64 %b
}

define i32 @main() {
  %p = alloca i128
  %a = call i64 @quotient_first(i64 1000000000007, i64 1000)
  %b = call i64 @remainder_first(i64 -1000000000007, i64 1000, ptr %p)
  %c = call i64 @no_pair(i64 -7, i64 2, i1 false)
  %d = call i64 @arms(i64 4294967295, i64 1, i1 false)
  store i112 5, ptr %p
  call void @address(ptr %p)
  %e = load i112, ptr %p
  ; Whatever undef is, a remainder is less than its divisor.
  %f = call i64 @remainder_first(i64 undef, i64 1000, ptr %p)
  %f.size = call i64 @llvm.abs(i64 %f, i1 false)
  %a.wrong = icmp ne i64 %a, 1000000007
  %b.wrong = icmp ne i64 %b, -7
  %c.wrong = icmp ne i64 %c, 2
  %d.wrong = icmp ne i64 %d, 4294967296
  %e.wrong = icmp ne i112 %e, -6
  %f.wrong = icmp uge i64 %f.size, 1000
  %ab = or i1 %a.wrong, %b.wrong
  %cd = or i1 %c.wrong, %d.wrong
  %ef = or i1 %e.wrong, %f.wrong
  %abcd = or i1 %ab, %cd
  %wrong = or i1 %abcd, %ef
  %r = zext i1 %wrong to i32
  ret i32 %r
}
