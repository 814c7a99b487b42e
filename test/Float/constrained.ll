; A constrained operation is kept, where there is an environment.

; RUN: split-file %s %t
; RUN: mvt legalize --target %t/strict.td %t/kept.ll -S -o %t/out.ll
; RUN: mvt check --target %t/strict.td %t/out.ll
; RUN: FileCheck %s < %t/out.ll
; RUN: %{run} host host:%t/strict.td %t/kept.ll

; CHECK-LABEL:   @whole(
; CHECK-COUNT-2: @llvm.experimental.constrained.fadd.v4f32({{.*}}"round.dynamic"{{.*}}"fpexcept.strict")
; A padding lane could raise an exception.
; CHECK-LABEL:   @padded(
; CHECK-COUNT-3: @llvm.experimental.constrained.fdiv.f32(
; CHECK-LABEL:   @integral(
; CHECK:         call float @rintf(

; With no float and no library there is none.
; RUN: mvt legalize --target tiny32 %t/kept.ll -S | FileCheck %s --check-prefix=SOFT
; SOFT-LABEL: @whole(
; SOFT: call {{.*}} @mvt.fadd.f32

; One that asks for the default environment needs nothing of the table.
; RUN: %{run} host:{tiny32,simd128} %t/default.ll

;--- strict.td
include "mvtkit/Target.td"
def Strict : Target<"strict"> {
  let Registers = [RegisterFile<"R", [i32, i64, f32, v4i32, v4f32]>];
  let Rules = [Legal<[constrained_fadd, constrained_fdiv], [f32, v4f32]>];
}

;--- kept.ll
define <8 x float> @whole(<8 x float> %a, <8 x float> %b) strictfp noinline {
  %r = call <8 x float> @llvm.experimental.constrained.fadd(<8 x float> %a, <8 x float> %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret <8 x float> %r
}

define <3 x float> @padded(<3 x float> %a, <3 x float> %b) strictfp noinline {
  %r = call <3 x float> @llvm.experimental.constrained.fdiv(<3 x float> %a, <3 x float> %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret <3 x float> %r
}

define float @integral(float %a) strictfp noinline {
  %r = call float @llvm.experimental.constrained.rint(float %a, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

declare i32 @fetestexcept(i32)

define i32 @main() strictfp {
  call <3 x float> @padded(<3 x float> splat (float 6.0), <3 x float> splat (float 2.0)) strictfp
  %raised = call i32 @fetestexcept(i32 -1) strictfp
  ; Upwards, 1 + 2^-40 is above one, and so its integral value is two.
  call void @llvm.set.rounding(i32 2) strictfp
  %sums = call <8 x float> @whole(<8 x float> splat (float 1.0), <8 x float> splat (float 0x3D70000000000000)) strictfp
  %sum = extractelement <8 x float> %sums, i32 5
  %two = call float @integral(float %sum) strictfp
  %bits = bitcast float %two to i32
  %wrong = icmp ne i32 %bits, u0x40000000
  %status = select i1 %wrong, i32 1, i32 %raised
  ret i32 %status
}

;--- default.ll
define i32 @sum(half %a, half %b) strictfp noinline {
  %sum = call half @llvm.experimental.constrained.fadd(half %a, half %b, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  %n = call i32 @llvm.experimental.constrained.fptosi.i32(half %sum, metadata !"fpexcept.ignore") strictfp
  ret i32 %n
}

define i32 @main() strictfp {
  %n = call i32 @sum(half 2048.0, half 3.0) strictfp
  %status = sub i32 %n, 2052
  ret i32 %status
}
