; Lanes stay in vector registers. against-apfloat.test runs these forms.

; RUN: mvt legalize --target simd128 %s -S -o - \
; RUN:   | FileCheck %s --implicit-check-not=extractelement --implicit-check-not='call {{.*}}@{{[^l]}}'

; CHECK-LABEL:   @halves(
; CHECK-COUNT-2: fmul <4 x float>
define void @halves(ptr %p, ptr %q) {
  %a = load <8 x half>, ptr %p
  %b = load <8 x half>, ptr %q
  %product = fmul <8 x half> %a, %b
  %fused = call <8 x half> @llvm.fma(<8 x half> %a, <8 x half> %b, <8 x half> %product)
  %most = call <8 x half> @llvm.maximum(<8 x half> %fused, <8 x half> %a)
  %whole = call <8 x half> @llvm.floor(<8 x half> %most)
  store <8 x half> %whole, ptr %p
  ret void
}

; CHECK-LABEL:   @brains(
; CHECK-COUNT-2: fdiv <4 x float>
define void @brains(ptr %p, ptr %q) {
  %n = load <8 x i16>, ptr %p
  %a = sitofp <8 x i16> %n to <8 x bfloat>
  %b = load <8 x bfloat>, ptr %q
  %r = fdiv <8 x bfloat> %a, %b
  store <8 x bfloat> %r, ptr %p
  ret void
}

; CHECK-LABEL: @singles(
; CHECK:       fptosi <4 x float>
define <4 x i32> @singles(<4 x float> %a, <4 x i32> %n) {
  %scaled = call <4 x float> @llvm.ldexp(<4 x float> %a, <4 x i32> %n)
  %whole = call <4 x float> @llvm.round(<4 x float> %scaled)
  %least = call <4 x float> @llvm.minnum(<4 x float> %whole, <4 x float> %a)
  %split = call { <4 x float>, <4 x i32> } @llvm.frexp.v4f32.v4i32(<4 x float> %least)
  %fraction = extractvalue { <4 x float>, <4 x i32> } %split, 0
  %r = call <4 x i32> @llvm.fptosi.sat.v4i32(<4 x float> %fraction)
  ret <4 x i32> %r
}
