; The expansions that only the bpf table asks for compute the right values.
; RUN: %{run} host host:bpf %s
; RUN: mvt legalize --target bpf %s -S -o - | FileCheck %s

; MaxInlineLanes
; CHECK-LABEL: define i1 @lanes(
; CHECK-COUNT-5: call {{.*}} @mvt.sdiv.lane.i16
; CHECK-COUNT-5: call {{.*}} @mvt.ctlz.lane.i16
; CHECK-COUNT-5: call {{.*}} @mvt.smul_fix.lane.i16.4
; CHECK-COUNT-5: call {{.*}} @mvt.smul_fix.lane.i16.1
@a = global <5 x i16> <i16 -100, i16 100, i16 7, i16 0, i16 -32768>
@b = global <5 x i16> <i16 7, i16 -7, i16 1, i16 3, i16 2>
define i1 @lanes() {
  %a = load <5 x i16>, ptr @a
  %b = load <5 x i16>, ptr @b
  %q = sdiv <5 x i16> %a, %b ; -14, -14, 7, 0, -16384
  %z = call <5 x i16> @llvm.ctlz(<5 x i16> %q, i1 false) ; 0, 0, 13, 16, 0
  %f = call <5 x i16> @llvm.smul.fix(<5 x i16> %z, <5 x i16> splat (i16 32), i32 4)
  %g = call <5 x i16> @llvm.smul.fix(<5 x i16> %f, <5 x i16> %b, i32 1)
  %sum = add <5 x i16> %q, %g
  %same = icmp eq <5 x i16> %sum, <i16 -14, i16 -14, i16 20, i16 48, i16 -16384>
  %all = call i1 @llvm.vector.reduce.and(<5 x i1> %same)
  ret i1 %all
}

; A lane's load may wait for its call, but not past a store.
@c = global <2 x i32> <i32 -8, i32 9>
define i1 @order() {
  %old = load <2 x i32>, ptr @c
  store <2 x i32> <i32 2, i32 3>, ptr @c
  %new = load <2 x i32>, ptr @c
  %q = sdiv <2 x i32> %old, %new
  %same = icmp eq <2 x i32> %q, <i32 -4, i32 3>
  %all = call i1 @llvm.vector.reduce.and(<2 x i1> %same)
  ret i1 %all
}

; HasAtomicLoadStore
; CHECK-LABEL: define i1 @atomics(
; CHECK-NOT: atomic i32
; CHECK: atomicrmw xchg
; CHECK-NOT: atomic i32
; CHECK: cmpxchg
@word = global i32 1
define i1 @atomics() {
  store atomic i32 42, ptr @word release, align 4
  %seen = load atomic i32, ptr @word acquire, align 4
  %same = icmp eq i32 %seen, 42
  ret i1 %same
}

define i32 @main() {
  %lanes = call i1 @lanes()
  %atomics = call i1 @atomics()
  %both = and i1 %lanes, %atomics
  %order = call i1 @order()
  %all = and i1 %both, %order
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}

; Signatures fit five registers and one.
; RUN: mvt legalize --target bpf %s -o - | llc -mtriple=bpfel -o /dev/null
define i128 @wide(i128 %a, i128 %b, i128 %c) {
  %r = xor i128 %a, %c
  ret i128 %r
}
