; Faults of LLVM's optimizer that legal code has met. Where this test fails, LLVM has mended one.
; RUN: opt -passes=dse,instcombine -S %s | FileCheck %s

; An offset overflows, and a store that is not dead is deleted.
; CHECK-LABEL: @deleted_store(
; CHECK-NOT: store i16
; CHECK: store i8
define void @deleted_store(ptr %p) {
  %first = getelementptr i8, ptr %p, i64 9223372036854775807
  %third = getelementptr i8, ptr %p, i64 -9223372036854775807
  store i16 1, ptr %first
  store i8 2, ptr %third
  ret void
}

; The lane that is shifted by 0 should be 0, and becomes poison.
; CHECK-LABEL: @funnel_by_zero(
; CHECK: lshr <2 x i64> %x, <i64 23, i64 64>
define <2 x i64> @funnel_by_zero(<2 x i64> %x) {
  %r = call <2 x i64> @llvm.fshl(<2 x i64> zeroinitializer, <2 x i64> %x, <2 x i64> <i64 41, i64 0>)
  ret <2 x i64> %r
}
