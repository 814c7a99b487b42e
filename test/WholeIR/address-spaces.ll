; Each address space has its own pointer and index size. On x86-64, 270 and 271
; have 32-bit pointers that extend by sign and by zero.
; RUN: %{compare} %s | FileCheck %s
; CHECK:      000000000000000000000000fffffff4
; CHECK-NEXT: 0000000000000000fffffffffffffff4
; CHECK-NEXT: 00000000000000000000000000000024

declare void @show(i128)

define ptr addrspace(270) @advance(i128 %address, i72 %count) noinline {
  %p = inttoptr i128 %address to ptr addrspace(270)
  %q = getelementptr [3 x i32], ptr addrspace(270) %p, i72 %count
  ret ptr addrspace(270) %q
}

define i32 @main() {
  %p = call ptr addrspace(270) @advance(i128 u0x70000000c, i72 u0x5fffffffe)
  %narrow = ptrtoint ptr addrspace(270) %p to i128
  call void @show(i128 %narrow)
  %cast = addrspacecast ptr addrspace(270) %p to ptr
  %wide = ptrtoint ptr %cast to i128
  call void @show(i128 %wide)

  %slot = alloca [2 x ptr addrspace(271)]
  %pair = inttoptr <2 x i8> <i8 12, i8 24> to <2 x ptr addrspace(271)>
  %moved = getelementptr i48, <2 x ptr addrspace(271)> %pair, <2 x i16> <i16 3, i16 -3>
  store <2 x ptr addrspace(271)> %moved, ptr %slot, align 4
  %both = load i64, ptr %slot, align 4
  %both.wide = zext i64 %both to i128
  call void @show(i128 %both.wide)
  ret i32 0
}
