; Vector work stays in vector registers. fixed.test runs these operations.
; RUN: mvt legalize --target simd128 %s -S -o - | FileCheck %s --implicit-check-not=insertelement

; Seven lanes are two operations, and their tail one overlapping access.
; CHECK-LABEL: @tail(
; CHECK:         load <4 x i32>
; CHECK-NEXT:    [[TAIL:%.*]] = getelementptr inbounds i8, ptr %p, i64 12
; CHECK-NEXT:    load <4 x i32>, ptr [[TAIL]]
; CHECK-COUNT-2: mul <4 x i32>
; CHECK-NOT:     {{mul|extractelement}}
; CHECK:         store <4 x i32>
; CHECK:         store <4 x i32> %{{.*}}, ptr [[TAIL]]
; CHECK-NEXT:    ret void
define void @tail(ptr %p) {
  %v = load <7 x i32>, ptr %p
  %w = mul <7 x i32> %v, %v
  store <7 x i32> %w, ptr %p
  ret void
}

; A mask goes from the compare to the select without being joined and cut again.
; CHECK-LABEL: @minimum(
; CHECK-NOT:     <8 x i1>
; CHECK-COUNT-2: select <4 x i1>
define void @minimum(ptr %p, ptr %q) {
  %a = load <8 x i32>, ptr %p
  %b = load <8 x i32>, ptr %q
  %less = icmp slt <8 x i32> %a, %b
  %min = select <8 x i1> %less, <8 x i32> %a, <8 x i32> %b
  store <8 x i32> %min, ptr %p
  ret void
}

; What the table lacks is built from vector operations that it has.
; CHECK-LABEL: @expanded(
; CHECK-NOT: extractelement
; CHECK:     @llvm.ctpop.v16i8
; CHECK-NOT: extractelement
; CHECK:     ret <4 x i32>
define <4 x i32> @expanded(<4 x i32> %v) {
  %ones = call <4 x i32> @llvm.ctpop(<4 x i32> %v)
  %sum = call <4 x i32> @llvm.sadd.sat(<4 x i32> %v, <4 x i32> %ones)
  %tenth = udiv <4 x i32> %sum, splat (i32 10)
  ret <4 x i32> %tenth
}

; CHECK-LABEL: @widen(
; CHECK-NOT:     extractelement
; CHECK-COUNT-2: store <4 x i32>
define void @widen(<8 x i16> %v, ptr %p) {
  %w = sext <8 x i16> %v to <8 x i32>
  store <8 x i32> %w, ptr %p
  ret void
}

; Padding lanes are not divided.
; CHECK-LABEL: @divide(
; CHECK-COUNT-2: sdiv i32
; CHECK-NOT:     sdiv
; CHECK-COUNT-2: insertelement
define void @divide(ptr %p, ptr %q) {
  %a = load <2 x i32>, ptr %p
  %b = load <2 x i32>, ptr %q
  %c = sdiv <2 x i32> %a, %b
  store <2 x i32> %c, ptr %p
  ret void
}
