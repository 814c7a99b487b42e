; Arguments and results beyond the table's registers, also in musttail calls,
; which hand on the memory that they were given.
; RUN: %{run} host:%S/Inputs/cramped.td %s
; RUN: %{run} --opt host:%S/Inputs/cramped.td %s
; RUN: mvt legalize --target %S/Inputs/cramped.td -S %s | FileCheck %s

; CHECK: define void @swap(ptr %{{[^,]*}}, i32 %n, ptr %{{[^,]*}}) [[SWAP:#[0-9]+]]
; CHECK: musttail call void @swap(
; CHECK: attributes [[SWAP]] = { noinline }
define i128 @swap(i32 %n, i4096 %a, i4096 %b, i128 %sum) noinline speculatable memory(none) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %more
more:
  %m = sub i32 %n, 1
  %top = lshr i4096 %a, 4000
  %part = trunc i4096 %top to i128
  %next = add i128 %sum, %part
  %r = musttail call i128 @swap(i32 %m, i4096 %b, i4096 %a, i128 %next)
  ret i128 %r
exit:
  ret i128 %sum
}

define i32 @main() {
  %sum = call i128 @swap(i32 100001, i4096 -1, i4096 5, i128 50001)
  ; 50001 times 2 to the 96
  %wrong = icmp ne i128 %sum, u0xc351000000000000000000000000
  %status = zext i1 %wrong to i32
  ret i32 %status
}
