; A fault of LLVM's: an offset overflows, and a store that is not dead is
; deleted. When this test fails, LLVM has mended it.
; RUN: opt -passes=dse -S %s | FileCheck %s
; CHECK-NOT: store i16
; CHECK: store i8
define void @f(ptr %p) {
  %first = getelementptr i8, ptr %p, i64 9223372036854775807
  %third = getelementptr i8, ptr %p, i64 -9223372036854775807
  store i16 1, ptr %first
  store i8 2, ptr %third
  ret void
}
