; Soft float has a short way for moderate numbers, unless size matters.
; against-apfloat.test checks the results of both.

; RUN: mvt legalize --target %{root}/benchmarks/Tables/rv32im.td %s -S -o - \
; RUN:   | FileCheck %s --check-prefix=FAST
; RUN: sed 's/nounwind/optsize/' %s \
; RUN:   | mvt legalize --target %{root}/benchmarks/Tables/rv32im.td - -S -o - \
; RUN:   | FileCheck %s --check-prefix=SMALL

; FAST-LABEL:    define {{.*}} @mvt.fmul.f32
; FAST:          br i1 {{.*}} !prof
; FAST-COUNT-2:  mul i64
; FAST-LABEL:    define {{.*}} @mvt.fdiv.f32

; SMALL-LABEL:   define {{.*}} @mvt.fmul.f32
; SMALL:         mul i64
; SMALL-NOT:     mul i64
; SMALL:         call {{.*}} @mvt.pack.f32
; SMALL-LABEL:   define {{.*}} @mvt.fdiv.f32
; SMALL:         udiv
; SMALL-NOT:     udiv
; SMALL:         call {{.*}} @mvt.pack.f32
; SMALL-LABEL:   define {{.*}} @mvt.pack.f32
define float @scale(float %x, float %y, float %z) nounwind {
  %product = fmul float %x, %y
  %quotient = fdiv float %product, %z
  ret float %quotient
}
