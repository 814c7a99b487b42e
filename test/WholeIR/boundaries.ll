; What the legalizer cannot see into keeps its types, with glue around it.
; RUN: mvt legalize --target tiny32 -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: mvt check --target tiny32 %t.ll
; RUN: mvt legalize --target dsp24 %s | mvt check --target dsp24 -
; RUN: mvt legalize --target simd128 %s | mvt check --target simd128 -

declare i65 @llvm.not.known(<3 x i7>)
declare i64 @g(i64)

; CHECK-LABEL: @f(
; CHECK: call i64 @llvm.x86.bmi.pdep.64(i64 %{{.*}}, i64 255)
; CHECK: call i65 @llvm.not.known(<3 x i7> %
; CHECK: call { i64, i16 } asm "mix", "=r,=r,r"(i65 %
; CHECK: call { i32, i32 } @g(i32 %{{.*}}, i32 %{{.*}}) [ "deopt"(i16 %{{.*}}, i128 7) ]
; CHECK: call target("spirv.Event") @wait(target("spirv.Event") %event, i32 %{{.*}}, i32 %{{.*}})
define i64 @f(i64 %x, <3 x i7> %v, target("spirv.Event") %event) {
  %y = add i64 %x, 1
  %spread = call i64 @llvm.x86.bmi.pdep.64(i64 %y, i64 255)
  %w = add <3 x i7> %v, %v
  %unknown = call i65 @llvm.not.known(<3 x i7> %w)
  %flipped = xor i65 %unknown, -1
  %pair = call { i64, i16 } asm "mix", "=r,=r,r"(i65 %flipped)
  %small = extractvalue { i64, i16 } %pair, 1
  %more = add i16 %small, 1
  %r = call i64 @g(i64 %spread) [ "deopt"(i16 %more, i128 7) ]
  %done = call target("spirv.Event") @wait(target("spirv.Event") %event, i64 %r)
  ret i64 %r
}
declare target("spirv.Event") @wait(target("spirv.Event"), i64)

; Only the backend knows what a cast between address spaces does.
; CHECK-LABEL: @cast(
; CHECK-COUNT-3: addrspacecast ptr addrspace(3) %{{.*}} to ptr
define <3 x ptr> @cast(<3 x ptr addrspace(3)> %p) {
  %q = addrspacecast <3 x ptr addrspace(3)> %p to <3 x ptr>
  ret <3 x ptr> %q
}
