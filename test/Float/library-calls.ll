; Only routines that the platform has are called, as its ABI wants.

; RUN: split-file %s %t
; RUN: opt -mtriple=riscv32-unknown-elf %t/ops.ll | mvt legalize --target %t/soft.td - -S -o - \
; RUN:   | FileCheck %s --check-prefixes=STANDARD,RV32
; RUN: opt -mtriple=riscv64-linux-gnu %t/ops.ll | mvt legalize --target %t/soft.td - -S -o - \
; RUN:   | FileCheck %s --check-prefixes=STANDARD,RV64
; RUN: opt -mtriple=armv7-linux-gnueabihf %t/ops.ll | mvt legalize --target %t/soft.td - -S -o - \
; RUN:   | FileCheck %s --check-prefix=ARM
; RUN: opt -mtriple=x86_64-linux-gnu %t/ops.ll | mvt legalize --target %t/soft.td - -S -o - \
; RUN:   | FileCheck %s --check-prefix=X86
; RUN: mvt legalize --target tiny32 %t/ops.ll -S -o - \
; RUN:   | FileCheck %s --check-prefix=BARE --implicit-check-not='declare {{.*}}@__' \
; RUN:     --implicit-check-not=@fmod

; STANDARD: call double @__adddf3(double
; STANDARD: [[ORDER:%.*]] = call i32 @__gesf2(float
; STANDARD: icmp sge i32 [[ORDER]], 0
; RV32:     call float @__floatunsisf(i32 %
; RV64:     call float @__floatunsisf(i32 signext %
; RV32-NOT: @__fixdfti
; RV64:     call i128 @__fixdfti(double
; STANDARD: call fp128 @__multf3(fp128
; STANDARD: call double @fmod(double
; STANDARD: call float @sinf(float

; ARM:     call arm_aapcscc double @__aeabi_dadd(double
; ARM:     [[YES:%.*]] = call arm_aapcscc i32 @__aeabi_fcmpge(float
; ARM:     icmp ne i32 [[YES]], 0
; ARM:     call arm_aapcscc float @__aeabi_ui2f(i32
; ARM-NOT: {{@__fixdfti|@__multf3}}
; ARM:     call double @fmod(double

; libgcc has no soft float or double here.
; X86-NOT: {{@__adddf3|@__gesf2|@__floatunsisf}}
; X86:     call i128 @__fixdfti(double
; X86:     call fp128 @__multf3(fp128

; BARE: call float @sinf(float

; A module that is the runtime library does not call itself.
; RUN: mvt legalize --target %t/soft.td %t/runtime.ll -S -o - \
; RUN:   | FileCheck %s --check-prefix=RUNTIME --implicit-check-not='call {{.*}}@__adddf3' \
; RUN:     --implicit-check-not='call {{.*}}@floor('
; RUNTIME: define double @__adddf3(

; RUN: not mvt legalize --target simd128 %t/sine.ll -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ITSELF
; ITSELF: error: in function 'sinf': 'llvm.sin' on f32 needs the very function that it is in
; RUN: not mvt legalize --target %t/bare.td %t/ops.ll -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=NO-LIBC
; NO-LIBC: error: in function 'sine': 'llvm.sin' on f32 needs an instruction or a C library

;--- soft.td
include "mvtkit/Target.td"
def Soft : Target<"soft"> { let Registers = [RegisterFile<"GPR", [i32]>]; }

;--- bare.td
include "mvtkit/Target.td"
def Bare : Target<"bare"> {
  let Registers = [RegisterFile<"GPR", [i32]>];
  let HasCLibrary = false;
}

;--- ops.ll
define double @sum(double %a, double %b) {
  %r = fadd double %a, %b
  ret double %r
}
define i1 @below(float %a, float %b) {
  %r = fcmp ult float %a, %b
  ret i1 %r
}
define float @from_unsigned(i32 %n) {
  %r = uitofp i32 %n to float
  ret float %r
}
define i128 @to_wide(double %a) {
  %r = fptosi double %a to i128
  ret i128 %r
}
define fp128 @product(fp128 %a, fp128 %b) {
  %r = fmul fp128 %a, %b
  ret fp128 %r
}
define double @rest(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}
define half @sine(half %a) {
  %r = call half @llvm.sin(half %a)
  ret half %r
}

;--- runtime.ll
define double @__adddf3(double %a, double %b) {
  %r = fadd double %a, %b
  ret double %r
}
define double @floor(double %a) {
  %r = call double @llvm.floor(double %a)
  ret double %r
}

;--- sine.ll
define float @sinf(float %a) {
  %r = call float @llvm.sin(float %a)
  ret float %r
}
