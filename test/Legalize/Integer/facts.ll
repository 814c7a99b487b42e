; Known bits save masks and limbs. Those that come from a flag or a range are
; false where the value is poison, and so must reach no other value.
; RUN: mvt fuzz --target tiny32 --replay %s
; RUN: mvt fuzz --target dsp24 --replay %s
; RUN: %{run} host:tiny32 host:dsp24 %s
; RUN: %{run} --opt host:tiny32 %s
; RUN: mvt legalize --target tiny32 %s -S -o - | FileCheck %s

; CHECK-LABEL: @narrow_already(
; CHECK-NOT: 255
; CHECK: ret
define internal i32 @narrow_already(i32 %x, i32 %y) {
  %high = lshr i32 %x, 26
  %twice = add i32 %high, %high
  %a = trunc i32 %twice to i8
  %b = trunc nuw i32 %y to i8
  %less = icmp ult i8 %a, %b
  %r = zext i1 %less to i32
  ret i32 %r
}

; CHECK-LABEL: @narrow_phi(
; CHECK:     phi i32
; CHECK-NOT: phi
; CHECK:     ret
define internal i64 @narrow_phi(i1 %c, i64 range(i64 0, 1000) %x, ptr %p) {
entry:
  br i1 %c, label %load, label %join
load:
  %y = load i64, ptr %p, !range !{i64 0, i64 4096}
  br label %join
join:
  %v = phi i64 [ %x, %entry ], [ %y, %load ]
  ret i64 %v
}

; The first input of the phi is narrow, and the one that comes later is not.
define internal i64 @growing_phi(i32 %n) {
entry:
  br label %loop
loop:
  %v = phi i64 [ 1, %entry ], [ %next, %loop ]
  %low = trunc i64 %v to i32
  %more = or i32 %low, 256
  %wide = zext i32 %more to i64
  %next = shl i64 %wide, 8
  %done = icmp ugt i64 %next, 4294967295
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; %same is replaced by %x, which is no byte.
define internal i32 @flag_on_another_use(i32 %x) {
  %byte = trunc nuw i32 %x to i8
  %same = zext i8 %byte to i32
  %low = trunc i32 %x to i8
  %r = zext i8 %low to i32
  ret i32 %r
}

; One add serves both sums, and only one of them promises not to wrap.
; CHECK-LABEL: @flag_on_a_twin(
; CHECK:     add i32
; CHECK-NOT: add i32
; CHECK:     ret
define internal i32 @flag_on_a_twin(i8 zeroext %x, i8 zeroext %y) {
  %promised = add nuw i8 %x, %y
  %unused = zext i8 %promised to i32
  %wrapped = add i8 %x, %y
  %r = zext i8 %wrapped to i32
  ret i32 %r
}

; Likewise where both sums are replaced by that add.
define internal i32 @flag_on_a_legal_twin(i8 zeroext %x, i8 zeroext %y) {
  %a = zext i8 %x to i64
  %b = zext i8 %y to i64
  %whole = add i64 %a, %b
  %sum = trunc i64 %whole to i32
  %promised = add nuw i8 %x, %y
  %unused = zext i8 %promised to i32
  %low = trunc i32 %sum to i8
  %r = zext i8 %low to i32
  ret i32 %r
}

; A freeze forgets the flag, though the operand needs no freezing.
define internal i32 @flag_then_freeze(i32 noundef %x) {
  %byte = trunc nuw i32 %x to i8
  %frozen = freeze i8 %byte
  %wide = zext i8 %frozen to i32
  %r = lshr i32 %wide, 8
  ret i32 %r
}

; And what LLVM finds out from a range.
define internal i32 @range_then_freeze(ptr %p) {
  %small = load i32, ptr %p, !range !{i32 0, i32 4}
  %byte = trunc i32 %small to i8
  %frozen = freeze i8 %byte
  %wide = zext i8 %frozen to i32
  %r = lshr i32 %wide, 8
  ret i32 %r
}

; Spare bits are garbage, however few bits the value has.
define internal i32 @spare_bits(i1 %c, i32 %x) {
entry:
  %masked = and i32 %x, -253
  %a = trunc i32 %masked to i8
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %v = phi i8 [ %a, %entry ], [ 1, %other ]
  br label %exit
exit:
  %r = zext i8 %v to i32
  ret i32 %r
}

define internal i64 @small(i64 %x) {
  %r = and i64 %x, 7
  ret i64 %r
}

; CHECK-LABEL: @tail_call(
; CHECK-NEXT: tail call
; CHECK-NOT:  i32 0, 1
; CHECK:      ret
define internal i64 @tail_call(i64 %x) {
  %r = tail call range(i64 0, 8) i64 @small(i64 %x)
  ret i64 %r
}

define internal i32 @zero(i64 %x) {
  ret i32 0
}

define internal i32 @forced_tail_call(i64 %x) {
  %r = musttail call range(i32 0, 1) i32 @zero(i64 %x)
  ret i32 %r
}

@wrong = internal global i32 0

define internal void @expect(i32 %is, i32 %wanted) {
  %differs = icmp ne i32 %is, %wanted
  %bit = zext i1 %differs to i32
  %before = load i32, ptr @wrong
  %after = or i32 %before, %bit
  store i32 %after, ptr @wrong
  ret void
}

define i32 @main() {
  %p = alloca i64
  store i64 4000, ptr %p
  %a = call i32 @narrow_already(i32 -1, i32 127)
  call void @expect(i32 %a, i32 1)
  %b = call i64 @narrow_phi(i1 true, i64 poison, ptr %p)
  %b.low = trunc i64 %b to i32
  call void @expect(i32 %b.low, i32 4000)
  %c = call i64 @growing_phi(i32 0)
  %c.high = lshr i64 %c, 32
  %c.top = trunc i64 %c.high to i32
  call void @expect(i32 %c.top, i32 1)
  %d = call i32 @flag_on_another_use(i32 4660)
  call void @expect(i32 %d, i32 52)
  %e = call i32 @flag_on_a_twin(i8 zeroext 200, i8 zeroext 100)
  call void @expect(i32 %e, i32 44)
  %f = call i32 @flag_on_a_legal_twin(i8 zeroext 200, i8 zeroext 100)
  call void @expect(i32 %f, i32 44)
  %g = call i32 @flag_then_freeze(i32 4660)
  call void @expect(i32 %g, i32 0)
  store i32 4660, ptr %p
  %h = call i32 @range_then_freeze(ptr %p)
  call void @expect(i32 %h, i32 0)
  %i = call i32 @spare_bits(i1 false, i32 -1)
  call void @expect(i32 %i, i32 3)
  %j = call i64 @tail_call(i64 -3)
  %j.low = trunc i64 %j to i32
  call void @expect(i32 %j.low, i32 5)
  %k = call i32 @forced_tail_call(i64 1)
  call void @expect(i32 %k, i32 0)
  %r = load i32, ptr @wrong
  ret i32 %r
}
