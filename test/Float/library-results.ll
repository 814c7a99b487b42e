; Calls to the host's libraries give what the operations give.

; RUN: %{run} host host:{simd128,%S/Inputs/library.td} --keep-signatures %s | FileCheck %s
; CHECK:      1.0737 0.0000 0.4794 0.8776
; CHECK-NEXT: 3.1623 0.4795 2.7183 1.4142
; CHECK-NEXT: 0.6250 3.0000 0.2500 -7.0000
; CHECK-NEXT: 20.0000 3.0000 0.0080 1.5000

@format = constant [21 x i8] c"%.4f %.4f %.4f %.4f\0A\00"
declare i32 @printf(ptr, ...)

define void @print(double %a, double %b, double %c, double %d) {
  call i32 (ptr, ...) @printf(ptr @format, double %a, double %b, double %c, double %d)
  ret void
}

define void @run(double %half, float %five, <2 x double> %pair, fp128 %one) noinline {
  %logs = call <2 x double> @llvm.log10(<2 x double> %pair)
  %log0 = extractelement <2 x double> %logs, i32 0
  %log1 = extractelement <2 x double> %logs, i32 1
  %both = call { double, double } @llvm.sincos(double %half)
  %sin = extractvalue { double, double } %both, 0
  %cos = extractvalue { double, double } %both, 1
  call void @print(double %log0, double %log1, double %sin, double %cos)

  %ten = call double @llvm.exp10(double %half)
  %h = fptrunc double %half to half
  %hsin = call half @llvm.sin(half %h)
  %hsin.d = fpext half %hsin to double
  %e = call fp128 @llvm.exp(fp128 %one)
  %e.d = fptrunc fp128 %e to double
  %x = fpext double %half to x86_fp80
  %root = call x86_fp80 @llvm.pow(x86_fp80 0xK40008000000000000000, x86_fp80 %x)
  %root.d = fptrunc x86_fp80 %root to double
  call void @print(double %ten, double %hsin.d, double %e.d, double %root.d)

  %split = call { float, i32 } @llvm.frexp.f32.i32(float %five)
  %fraction = extractvalue { float, i32 } %split, 0
  %fraction.d = fpext float %fraction to double
  %power = extractvalue { float, i32 } %split, 1
  %power.d = sitofp i32 %power to double
  %mixed = fmul double %half, -14.5
  %parts = call { double, double } @llvm.modf(double %mixed)
  %part = extractvalue { double, double } %parts, 0
  %part.abs = call double @llvm.fabs(double %part)
  %whole = extractvalue { double, double } %parts, 1
  call void @print(double %fraction.d, double %power.d, double %part.abs, double %whole)

  %scaled = call float @llvm.ldexp(float %five, i8 2)
  %scaled.d = fpext float %scaled to double
  %tie = fmul double %half, 5.0
  %away = call i32 @llvm.lround.i32.f64(double %tie)
  %away.d = uitofp i32 %away to double
  %cube = call float @llvm.powi(float %five, i32 -3)
  %cube.d = fpext float %cube to double
  %rest = frem double 9.0, %tie
  call void @print(double %scaled.d, double %away.d, double %cube.d, double %rest)
  ret void
}

define i32 @main() {
  call void @run(double 0.5, float 5.0, <2 x double> <double 11.85, double 1.0>,
                 fp128 0xL00000000000000003FFF000000000000)
  ret i32 0
}
