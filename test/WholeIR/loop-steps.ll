; Steps are hidden from the backend only where it could want a multiply or a
; division that nothing provides. Programs/stb.test runs such loops.
; RUN: mvt legalize --target tiny32 -S %s | FileCheck %s
; RUN: mvt legalize --target simd128 -S %s | not grep freeze

; CHECK-LABEL: @f(
; CHECK: %count = phi i32 [ 0, %entry ], [ %count.next, %loop ]
; CHECK: %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
; CHECK: %row = phi ptr [ %p, %entry ], [ [[ROW:%[0-9]+]], %loop ]
; CHECK: %third = phi i32 [ 0, %entry ], [ [[THIRD:%[0-9]+]], %loop ]
; CHECK: [[ROW]] = freeze ptr %row.next
; CHECK: [[THIRD]] = freeze i32 %third.next
define internal i32 @f(ptr %p, i32 %stride, i128 %illegal) {
entry:
  br label %loop
loop:
  %count = phi i32 [0, %entry], [%count.next, %loop]
  %sum = phi i32 [0, %entry], [%sum.next, %loop]
  %row = phi ptr [%p, %entry], [%row.next, %loop]
  %third = phi i32 [0, %entry], [%third.next, %loop]
  %x = load i32, ptr %row
  %count.next = sub i32 %count, 4
  %sum.next = add i32 %x, %sum
  %row.next = getelementptr i8, ptr %row, i32 %stride
  %third.next = add i32 %third, 3
  %more = icmp slt i32 %third.next, %count.next
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}
