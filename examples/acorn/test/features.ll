; Each function follows its own subtarget. integers.c runs both forms.
; RUN: acorn-llc %s -o - | FileCheck %s --check-prefixes=CHECK,SOFT
; RUN: acorn-llc -mcpu=oak %s -o - | FileCheck %s --check-prefixes=CHECK,HARD

; CHECK-LABEL: {{^}}plain:
; SOFT-NOT: {{mul[[:space:]]+x}}
; HARD: mul x10, x10, x11
; CHECK: .size plain
define i32 @plain(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}

; The Custom rule on umul_lohi reaches LowerOperation().
; CHECK-LABEL: {{^}}wide:
; CHECK: mulhu
define i64 @wide(i64 %a, i64 %b) "target-features"="+mul" {
  %r = mul i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: {{^}}without:
; CHECK-NOT: divu
; CHECK: .size without
define i32 @without(i32 %a, i32 %b) "target-features"="-mul" {
  %r = udiv i32 %a, %b
  ret i32 %r
}
