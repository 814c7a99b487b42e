; Fast-math flags go to the operation that stands for the original, and to no
; step that they would break.

; RUN: mvt legalize --target simd128 %s -S -o - | FileCheck %s

; CHECK-LABEL: @promoted(
; CHECK-NOT:   fast
; CHECK:       fmul fast float
; CHECK-NOT:   fast
define half @promoted(half %a, half %b) {
  %r = fmul fast half %a, %b
  ret half %r
}

; CHECK-LABEL:   @split(
; CHECK-COUNT-2: fdiv nnan arcp <4 x float>
define <8 x float> @split(<8 x float> %a, <8 x float> %b) {
  %r = fdiv nnan arcp <8 x float> %a, %b
  ret <8 x float> %r
}

; Reassociation would cancel the sum that rounds.
; CHECK-LABEL: @rounded(
; CHECK-NOT:   {{fast|reassoc}}
; CHECK:       ret
define float @rounded(float %a) {
  %r = call fast float @llvm.roundeven(float %a)
  ret float %r
}

; CHECK-LABEL: @least(
; CHECK-NOT:   fcmp
; CHECK:       fcmp nnan nsz olt float
; CHECK-NEXT:  select
; CHECK-NEXT:  ret
define float @least(float %a, float %b) {
  %r = call nnan nsz float @llvm.minimum(float %a, float %b)
  ret float %r
}

; CHECK-LABEL: @fenced(
; CHECK:       store volatile
; CHECK:       load volatile
define float @fenced(float %a) {
  %r = call float @llvm.arithmetic.fence(float %a)
  ret float %r
}

; CHECK-LABEL: @moved(
; CHECK-NOT:   ninf
; CHECK:       ret
define <4 x float> @moved(<4 x float> %a, <4 x i1> %mask, <4 x float> %rest) {
  %r = call ninf <4 x float> @llvm.experimental.vector.compress(<4 x float> %a, <4 x i1> %mask, <4 x float> %rest)
  ret <4 x float> %r
}

; CHECK-LABEL: @merged(
; CHECK-NOT:   nnan
; CHECK:       ret
define <4 x float> @merged(<4 x i1> %mask, <4 x float> %a, <4 x float> %b, i32 %n) {
  %r = call nnan <4 x float> @llvm.vp.merge(<4 x i1> %mask, <4 x float> %a, <4 x float> %b, i32 %n)
  ret <4 x float> %r
}
