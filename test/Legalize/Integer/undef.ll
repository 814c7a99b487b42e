; An expansion that uses undef twice gives it one value first, so what holds for
; every value still holds after inlining and optimizing.
; RUN: %{run} --opt host:tiny32 host:dsp24 %s
; RUN: mvt legalize --target tiny32 %s -S -o - | FileCheck %s

; CHECK-LABEL: @count(
; CHECK-NEXT: freeze i32 %x
define internal i32 @count(i32 %x) {
  %n = call i32 @llvm.ctpop(i32 %x)
  ret i32 %n
}

; CHECK-LABEL: @count_defined(
; CHECK-NOT: freeze
; CHECK: ret
define i32 @count_defined(i32 noundef %x) {
  %n = call i32 @llvm.ctpop(i32 %x)
  ret i32 %n
}

; Freezing poison gives any bits, so the extension must clean them again.
; CHECK-LABEL: @refrozen(
; CHECK:      [[BYTE:%.*]] = freeze i32
; CHECK-NEXT: and i32 [[BYTE]], 255
define internal i32 @refrozen(ptr %p) {
  %byte = load i8, ptr %p
  %frozen = freeze i8 %byte
  %wide = zext i8 %frozen to i32
  ret i32 %wide
}

define i32 @main() {
  %slot = alloca i8
  store i8 poison, ptr %slot
  %n = call i32 @count(i32 undef)
  %byte = call i32 @refrozen(ptr %slot)
  %many = icmp ugt i32 %n, 32
  %large = icmp ugt i32 %byte, 255
  %wrong = or i1 %many, %large
  %r = zext i1 %wrong to i32
  ret i32 %r
}
