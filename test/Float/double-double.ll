; ppc_fp128 moves, is taken apart where that is exact, and computes in a library.

; RUN: split-file %s %t
; RUN: %{run} host:{tiny32,simd128} aarch64_be:tiny32 %t/pairs.ll
; RUN: mvt legalize --target simd128 %t/arithmetic.ll -S -o - | FileCheck %s
; CHECK: call ppc_fp128 @__floatditf(i64
; CHECK: call ppc_fp128 @__gcc_qmul(ppc_fp128
; CHECK: call ppc_fp128 @sqrtl(ppc_fp128
; RUN: not mvt legalize --target tiny32 %t/arithmetic.ll -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BARE
; BARE: error: in function 'root': 'sitofp' on ppcf128 needs a runtime library

;--- pairs.ll
; 3 - 2^-80, and 1 + 2^-24 + 2^-80.
@below_three = global ppc_fp128 0xM4008000000000000BAF0000000000000
@above_tie = global ppc_fp128 0xM3FF00000100000003AF0000000000000

define i32 @main() {
  %a = load volatile ppc_fp128, ptr @below_three
  %b = load volatile ppc_fp128, ptr @above_tie
  %less = fcmp olt ppc_fp128 %a, 0xM40080000000000000000000000000000
  %s1 = select i1 %less, i32 0, i32 1
  %whole = fptosi ppc_fp128 %a to i32
  %two = icmp eq i32 %whole, 2
  %s2 = select i1 %two, i32 %s1, i32 2
  %narrow = fptrunc ppc_fp128 %b to float
  %up = fcmp ogt float %narrow, 1.0
  %s3 = select i1 %up, i32 %s2, i32 3
  %negated = fneg ppc_fp128 %a
  %mirrored = fcmp oeq ppc_fp128 %negated, 0xMC0080000000000003AF0000000000000
  %s4 = select i1 %mirrored, i32 %s3, i32 4
  %size = call ppc_fp128 @llvm.fabs(ppc_fp128 %negated)
  %three = sitofp i32 3 to ppc_fp128
  %least = call ppc_fp128 @llvm.minimum(ppc_fp128 %three, ppc_fp128 %size)
  %same = fcmp oeq ppc_fp128 %least, %a
  %s5 = select i1 %same, i32 %s4, i32 5
  ret i32 %s5
}

;--- arithmetic.ll
target triple = "powerpc64le-linux-gnu"

define ppc_fp128 @root(ppc_fp128 %a, i64 %n) {
  %b = sitofp i64 %n to ppc_fp128
  %product = fmul ppc_fp128 %a, %b
  %r = call ppc_fp128 @llvm.sqrt(ppc_fp128 %product)
  ret ppc_fp128 %r
}
