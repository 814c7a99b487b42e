; Each operation that IR lacks arrives as its own instruction, at any level.
; RUN: birch-llc -O0 %s -o - | FileCheck %s
; RUN: birch-llc -O2 %s -o - | FileCheck %s

; CHECK-LABEL: sum:
; CHECK-COUNT-3: addc.w
; CHECK-NOT: addc.w
define i72 @sum(i72 %a, i72 %b) {
  %r = add i72 %a, %b
  ret i72 %r
}

; CHECK-LABEL: product:
; CHECK: mulhu.w
define i48 @product(i48 %a, i48 %b) {
  %r = mul i48 %a, %b
  ret i48 %r
}

; CHECK-LABEL: rotation:
; CHECK: rotl.w
define i24 @rotation(i24 %a, i24 %n) {
  %r = call i24 @llvm.fshl.i24(i24 %a, i24 %a, i24 %n)
  ret i24 %r
}

; An imported pattern serves a vector that has no MVT.
; CHECK-LABEL: lanes:
; CHECK-COUNT-2: mul.v
define void @lanes(ptr %p, <8 x i24> %a) {
  %r = mul <8 x i24> %a, %a
  store <8 x i24> %r, ptr %p
  ret void
}
