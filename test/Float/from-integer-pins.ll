; A conversion pins its integer only where it uses it twice.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/signed.td --replay %t/case.ll
; RUN: %{run} --opt host:%t/signed.td %t/case.ll
; RUN: mvt legalize --target %t/signed.td %t/case.ll -S | FileCheck %s

; CHECK-LABEL: @byte(
; CHECK-NOT: freeze
; CHECK: sitofp
; CHECK-LABEL: @word(
; CHECK-NEXT: freeze i32 %x

;--- signed.td
include "mvtkit/Target.td"

def Signed : Target<"signed"> {
  let Registers = [RegisterFile<"GPR", [i32]>, RegisterFile<"FPR", [f32]>];
  let Rules = [Expand<[uitofp], [i32]>];
}

;--- case.ll
define internal float @byte(ptr %p) {
  %x = load i8, ptr %p
  %r = uitofp i8 %x to float
  ret float %r
}

define internal float @word(i32 %x) {
  %r = uitofp i32 %x to float
  ret float %r
}

define i32 @main() {
  %p = alloca i8
  store i8 200, ptr %p
  %a = call float @byte(ptr %p)
  %b = call float @word(i32 undef)
  %c = call float @word(i32 poison)
  %a.wrong = fcmp une float %a, 200.0
  %b.wrong = fcmp ult float %b, 0.0
  %wrong = or i1 %a.wrong, %b.wrong
  %r = zext i1 %wrong to i32
  ret i32 %r
}
