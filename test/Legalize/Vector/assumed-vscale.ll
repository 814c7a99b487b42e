; Without scalable registers, vscale is the table's, brought within the ranges of
; all functions.
; RUN: mvt legalize --target simd128 %s -S -o - | FileCheck %s --implicit-check-not='vscale x'
; RUN: %{run} host:simd128 host:tiny32 %s

; CHECK-LABEL: @assumed(
; CHECK: ret i32 4
define i32 @assumed() noinline {
  %n = call i32 @llvm.vscale.i32()
  ret i32 %n
}

; CHECK-LABEL: @pinned(
; CHECK: alloca [128 x i8], i32 2
define i32 @pinned() noinline vscale_range(4, 4) {
  %slot = alloca <vscale x 8 x i24>, i32 2, align 32
  %steps = call <vscale x 8 x i24> @llvm.stepvector()
  %second = getelementptr <vscale x 8 x i24>, ptr %slot, i32 1
  store <vscale x 8 x i24> %steps, ptr %second
  ; Each vector takes 32 * 4 bytes, so this is its last lane.
  %lane = getelementptr i8, ptr %slot, i32 221
  %last = load i24, ptr %lane, align 1
  %r = zext i24 %last to i32
  ret i32 %r
}

define i32 @main() {
  %four = call i32 @assumed()
  %last = call i32 @pinned()
  %sum = add i32 %four, %last
  %wrong = sub i32 %sum, 35
  ret i32 %wrong
}
