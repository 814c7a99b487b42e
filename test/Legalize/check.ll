; The checker tells the exceptions of the legal form from what only looks like them.
; RUN: mvt check --target tiny32 --keep-signatures %s 2>&1 | FileCheck %s --implicit-check-not="function 'good"; test ${PIPESTATUS[0]} = 1

define i64 @good_glue(i64 %x) {
  %high = lshr i64 %x, 32
  %part = trunc i64 %high to i32
  %wide = zext i32 %part to i64
  ret i64 %wide
}

define i32 @good_narrow(ptr %p, i32 %x) {
  %byte = trunc i32 %x to i8
  store i8 %byte, ptr %p
  %half = load i16, ptr %p
  %word = sext i16 %half to i32
  ret i32 %word
}

; CHECK: function 'logic_on_arguments': type 'i64' is not legal
define i64 @logic_on_arguments(i64 %x, i64 %y) {
  %either = or disjoint i64 %x, %y
  ret i64 %either
}

; CHECK: function 'shift_to_result': type 'i64' is not legal
define i64 @shift_to_result(i64 %x) {
  %down = lshr i64 %x, 5
  ret i64 %down
}

; CHECK: function 'shift_within_limb': type 'i64' is not legal
define i64 @shift_within_limb(i32 %x) {
  %wide = zext i32 %x to i64
  %up = shl i64 %wide, 5
  ret i64 %up
}

; CHECK: function 'spilled_argument': type 'i64' is not legal
define void @spilled_argument(i64 %x) {
  %slot = alloca i64
  store i64 %x, ptr %slot
  ret void
}

; CHECK: function 'copied_byte': type 'i8' is not legal
define void @copied_byte(ptr %p, ptr %q) {
  %byte = load i8, ptr %p
  store i8 %byte, ptr %q
  ret void
}

; CHECK: function 'three_bytes': type 'i24' is not legal
define i32 @three_bytes(ptr %p) {
  %odd = load i24, ptr %p
  %word = zext i24 %odd to i32
  ret i32 %word
}

; CHECK: function 'both_halves': type 'i64' is not legal
define i32 @both_halves(i32 %x) {
  %wide = zext i32 %x to i64
  %square = mul i64 %wide, %wide
  %high = lshr i64 %square, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

; CHECK: function 'operations': 'mul' is not legal on 'i32'
; CHECK: function 'operations': 'ctpop' is not legal on 'i32'
; CHECK: function 'operations': 'add' is not legal on 'i1'
; CHECK: function 'operations': the element size needs a multiply
; CHECK: function 'operations': a constant expression is not legal
define i32 @operations(ptr %p, i32 %x, i1 %c) {
  %square = mul i32 %x, %x
  %ones = call i32 @llvm.ctpop(i32 %x)
  %sum = add i1 %c, %c
  %element = getelementptr [3 x i32], ptr %p, i32 %x
  ret i32 trunc (i64 sub (i64 ptrtoint (ptr @local to i64), i64 ptrtoint (ptr @operations to i64)) to i32)
}

; CHECK: function 'hidden': its signature is not legal
define internal void @hidden(i64 %x) {
  ret void
}

@local = global i8 0
