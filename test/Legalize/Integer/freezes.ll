; A freeze stays only where undef, or the poison that it is to stop, can reach.
; RUN: mvt fuzz --target tiny32 --replay %s
; RUN: mvt fuzz --target dsp24 --replay %s
; RUN: %{run} --opt host:tiny32 host:dsp24 %s
; RUN: mvt legalize --target tiny32 %s -S -o - | FileCheck %s

; CHECK-LABEL: @defined_loop(
; CHECK-NOT: freeze
; CHECK: ret
define internal i32 @defined_loop(i32 noundef %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = lshr i32 %x, 1
  %n = call i32 @llvm.ctpop(i32 %x)
  %done = icmp ult i32 %n, 3
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %n
}

; Undef comes in on the second trip.
; CHECK-LABEL: @undefined_loop(
; CHECK: freeze i32 %x
define internal i32 @undefined_loop(i32 %later) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %later, %loop ]
  %done = phi i1 [ false, %entry ], [ true, %loop ]
  %n = call i32 @llvm.ctpop(i32 %x)
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %n
}

; The count needs no pin, but the program's freeze is the same instruction.
; CHECK-LABEL: @pinned_then_frozen(
; CHECK: freeze i32 %limb
define internal i32 @pinned_then_frozen(i32 noundef %amount, ptr %p) {
  %limb = shl i32 1, %amount
  %n = call i32 @llvm.ctpop(i32 %limb)
  store i32 %n, ptr %p
  %wide = zext i32 %limb to i64
  %frozen = freeze i64 %wide
  %r = trunc i64 %frozen to i32
  ret i32 %r
}

; And the other way round.
; CHECK-LABEL: @frozen_then_pinned(
; CHECK: freeze i32 %limb
define internal i32 @frozen_then_pinned(i32 noundef %x, ptr %p) {
  %limb = add nuw i32 %x, 1
  %wide = zext i32 %limb to i64
  %frozen = freeze i64 %wide
  %n = call i32 @llvm.ctpop(i32 %limb)
  store i32 %n, ptr %p
  %r = trunc i64 %frozen to i32
  ret i32 %r
}

; An argument is pinned once, and not again in what is made of it.
; CHECK-LABEL: @arguments(
; CHECK-COUNT-2: freeze
; CHECK-NEXT: add
; CHECK-NOT: freeze
; CHECK: ret
define internal i32 @arguments(i64 %x) {
  %a = add i64 %x, 7
  %b = sub i64 %a, %x
  %c = call i64 @llvm.ctpop(i64 %b)
  %r = trunc i64 %c to i32
  ret i32 %r
}

define i32 @main() {
  %p = alloca i32
  %a = call i32 @defined_loop(i32 255)
  %b = call i32 @undefined_loop(i32 undef)
  %c = call i32 @pinned_then_frozen(i32 40, ptr %p)
  %d = call i32 @frozen_then_pinned(i32 -1, ptr %p)
  %e = call i32 @arguments(i64 undef)
  %a.wrong = icmp ne i32 %a, 2
  %b.wrong = icmp ugt i32 %b, 32
  %c.wrong = icmp ne i32 %c, %c
  %d.wrong = icmp ne i32 %d, %d
  %e.wrong = icmp ugt i32 %e, 64
  %ab = or i1 %a.wrong, %b.wrong
  %cd = or i1 %c.wrong, %d.wrong
  %abcd = or i1 %ab, %cd
  %wrong = or i1 %abcd, %e.wrong
  %r = zext i1 %wrong to i32
  ret i32 %r
}
