; Each kind of rule has its effect. widths.test runs code for this table.
; RUN: mvt-tblgen -gen-json -DRULES %S/../Inputs/tables.td -o %t.json
; RUN: mvt legalize --target %t.json %s -S -o - | FileCheck %s

target datalayout = "e-p:32:32"

; CHECK-LABEL: define i16 @promote(
; CHECK: call i32 @llvm.ctpop.i32
; CHECK: add i32
define i16 @promote(i16 %x) {
  %ones = call i16 @llvm.ctpop(i16 %x)
  %sum = add nsw i16 %ones, %x
  ret i16 %sum
}

; CHECK-LABEL: define i32 @library_and_custom(
; CHECK: call i32 @__udivsi3(i32 %x, i32 %y)
; CHECK: sdiv i32
define i32 @library_and_custom(i32 %x, i32 %y) {
  %q = udiv i32 %x, %y
  %r = sdiv i32 %q, %y
  ret i32 %r
}

; Every 32-bit runtime has the 64-bit routines, and none the 128-bit ones.
; CHECK-LABEL: define void @routines(
; CHECK: call i64 @__moddi3(i64
; CHECK: call {{.*}} @mvt.srem.i128(
define void @routines(ptr %p, i64 %x, i64 %y, i128 %z, i128 %w) {
  %r = srem i64 %x, %y
  store volatile i64 %r, ptr %p
  %s = srem i128 %z, %w
  store volatile i128 %s, ptr %p
  ret void
}

; The routine that a module defines does not call itself.
; CHECK-LABEL: define i64 @__udivdi3(
; CHECK: call {{.*}} @mvt.udiv.i64(
define i64 @__udivdi3(i64 %x, i64 %y) {
  %q = udiv i64 %x, %y
  ret i64 %q
}

; Limbs that only extend cost nothing: this is one multiply for both halves.
; CHECK-LABEL: define { i32, i32 } @both_halves(
; CHECK:     [[X:%.*]] = sext i32 %x to i64
; CHECK:     [[Y:%.*]] = sext i32 %y to i64
; CHECK:     mul i64 [[X]], [[Y]]
; CHECK-NOT: mul
; CHECK:     ret
define i64 @both_halves(i32 noundef %x, i32 noundef %y) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %p = mul i64 %a, %b
  ret i64 %p
}

; Division by a constant needs no loop and no call.
; CHECK-LABEL: @by_constants(
; CHECK-NOT: {{ br |call|div|rem}}
; CHECK:     ret {
define i256 @by_constants(i256 %x) {
  %q = udiv i256 %x, 10
  %r = srem i256 %q, 1000000000000000000000007
  ret i256 %r
}
