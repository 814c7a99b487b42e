; Integers in memory need a slot or a copy only where the result depends on it.
; RUN: mvt legalize --target tiny32 %s -S -o - | FileCheck %s
; RUN: mvt fuzz --target tiny32 --replay %s
; RUN: sed s/e-p:/E-p:/ %s > %t.ll && mvt fuzz --target tiny32 --replay %t.ll

target datalayout = "e-p:32:32"

@a = global i3008 -77, align 8
@b = global [2 x i3008] [i3008 -12345678901234567890, i3008 5], align 8

; CHECK-LABEL: @increment(
; CHECK-NOT: alloca
; CHECK: ret void
define void @increment() {
  %x = load i3008, ptr @a
  %y = trunc i3008 %x to i3000
  %s = add i3000 %y, 100
  %z = zext i3000 %s to i3008
  store i3008 %z, ptr @a
  ret void
}

; Limbs that move up are stored from the top, which a sum does not allow.
; CHECK-LABEL: @shift_up(
; CHECK-NOT: alloca
; CHECK-LABEL: @shift_and_add(
; CHECK: alloca
define void @shift_up() {
  %x = load i3008, ptr @b
  %s = shl i3008 %x, 70
  store i3008 %s, ptr @b
  ret void
}
define void @shift_and_add() {
  %x = load i3008, ptr @b
  %s = shl i3008 %x, 70
  %t = add i3008 %s, %x
  store i3008 %t, ptr @b
  ret void
}

; The difference is read again from where it was stored.
; CHECK-LABEL: @used_after(
; CHECK-NOT: alloca
define i1 @used_after(i32 %term) {
  %x = load i3008, ptr @b
  %wide = sext i32 %term to i3008
  %difference = sub i3008 %x, %wide
  store i3008 %difference, ptr @b
  %large = icmp ugt i3008 %difference, 1000
  ret i1 %large
}

; CHECK-LABEL: @may_overlap(
; CHECK: select i1 %{{.*}}, ptr %{{.*}}, ptr %to
define void @may_overlap(ptr %to, ptr %from) {
  %x = load i3008, ptr %from, align 4
  %n = sub i3008 3, %x
  store i3008 %n, ptr %to, align 4
  ret void
}

; The load is copied before the store between.
; CHECK-LABEL: @stored_between(
; CHECK: alloca
define i1 @stored_between(ptr %p) {
  %x = load i3008, ptr @a
  store i32 -1, ptr %p
  %y = load i3008, ptr @a
  %same = icmp eq i3008 %x, %y
  ret i1 %same
}

; Three buffers go round, and nothing is copied between them.
; CHECK-LABEL: @fibonacci(
; CHECK: {{^}}loop:
; CHECK-COUNT-3: phi ptr
define i32 @fibonacci() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = phi i3000 [poison, %entry], [%y, %loop]
  %y = phi i3000 [1, %entry], [%sum, %loop]
  %first = icmp eq i32 %i, 0
  %term = select i1 %first, i3000 0, i3000 %x
  %sum = add i3000 %term, %y
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 100
  br i1 %more, label %loop, label %done
done:
  %top = lshr i3000 %sum, 40
  %r = trunc i3000 %top to i32
  ret i32 %r
}

define i32 @main() {
  %near = getelementptr i8, ptr @b, i32 8
  call void @increment()
  call void @shift_up()
  call void @shift_and_add()
  call i1 @used_after(i32 -2147483648)
  call void @may_overlap(ptr @b, ptr %near)
  call void @may_overlap(ptr %near, ptr @b)
  call void @may_overlap(ptr @b, ptr @b)
  %same = call i1 @stored_between(ptr @a)
  %fib = call i32 @fibonacci()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %hash = phi i32 [%fib, %0], [%new, %loop]
  %at = getelementptr i32, ptr @b, i32 %i
  %word = load i32, ptr %at
  %spread = mul i32 %hash, 31
  %new = add i32 %spread, %word
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 96
  br i1 %more, label %loop, label %done
done:
  %r = select i1 %same, i32 0, i32 %new
  ret i32 %r
}
