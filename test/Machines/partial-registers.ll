; A sum stays in the accumulator around a loop; what that lacks is done elsewhere.
; RUN: mvt legalize --target mac24 %s -S -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: mvt check --target mac24 %t.ll
; RUN: not mvt check --target mac24 %s 2>&1 | FileCheck %s --check-prefix=LACKS
; RUN: lli %t.ll
; LACKS: xor i56

; CHECK-LABEL: @dot(
; CHECK:       phi i56
; CHECK-NOT:   {{trunc|lshr|shl}}
; CHECK:       mul {{.*}}i56
; CHECK-NEXT:  add {{.*}}i56
; CHECK-NOT:   {{trunc|lshr|shl}}
; CHECK:       br i1
define i56 @dot(i24 %count) {
entry:
  br label %loop
loop:
  %i = phi i24 [ %count, %entry ], [ %less, %loop ]
  %sum = phi i56 [ 0, %entry ], [ %next, %loop ]
  %less = add i24 %i, -1
  %other = sub i24 -8000000, %i
  %x = sext i24 %i to i56
  %y = sext i24 %other to i56
  %product = mul i56 %x, %y
  %next = add i56 %sum, %product
  %done = icmp eq i24 %less, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i56 %next
}

; CHECK-LABEL:   @mix(
; CHECK-COUNT-3: xor i24
define i56 @mix(i56 %a, i56 %b) {
  %r = xor i56 %a, %b
  ret i56 %r
}

; A narrower type is not moved there and back for logic.
; CHECK-LABEL: @narrow(
; CHECK-NOT:   i56
; CHECK:       ret void
define void @narrow(ptr %p, ptr %q) {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %r = and i48 %a, %b
  store i48 %r, ptr %p
  ret void
}

define i32 @main() {
  %sum = call i56 @dot(i24 1000)
  %rest = call i56 @mix(i56 %sum, i56 -4004333833500)
  %wrong = icmp ne i56 %rest, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
