; Names and metadata stay where they still hold, and go where they do not.
; RUN: mvt legalize --target tiny32 -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='!range' --implicit-check-not='!callback' < %t.ll

; A module that is legal comes out as it went in.
; RUN: llvm-as < %t.ll | llvm-dis > %t.before
; RUN: mvt legalize --target tiny32 - < %t.ll | llvm-dis | diff %t.before -

target datalayout = "e-p:32:32-i64:64"

declare !callback !{!{i64 1, i64 0, i1 false}} void @later(i64, ptr)

; CHECK-LABEL: @f({{.*}} !prof
define void @f(ptr %p, i64 %x, i1 %c) !prof !{!"function_entry_count", i64 5} {
entry:
  br label %loop
; CHECK: br label %loop, !llvm.loop
loop:
; CHECK: %old.0 = load i32, ptr %p, align 8, !tbaa [[TBAA:![0-9]+]], !alias.scope [[SCOPE:![0-9]+]], !llvm.access.group
; CHECK: %old.1 = load i32, ptr %{{.*}}, align 4, !tbaa [[TBAA]], !alias.scope [[SCOPE]], !llvm.access.group
  %old = load i64, ptr %p, !tbaa !0, !alias.scope !3, !range !{i64 1, i64 0}, !llvm.access.group !8
; CHECK: %new.0 = select {{.*}} !prof [[ODDS:![0-9]+]]
; CHECK: %new.1 = select {{.*}} !prof [[ODDS]]
  %new = select i1 %c, i64 %old, i64 %x, !prof !6
; CHECK-COUNT-2: store i32 %new.{{.*}} !noalias [[SCOPE]], !nontemporal
  store i64 %new, ptr %p, !noalias !3, !nontemporal !{i32 1}
  %more = icmp ult i64 %new, 77
; CHECK-NOT: !llvm.loop
; CHECK: br i1 {{.*}}, label %exit, !prof [[ODDS]]{{$}}
  br i1 %more, label %loop, label %exit, !prof !6, !llvm.loop !7
exit:
; CHECK: br i1 {{.*}} !prof [[ODDS]]
  switch i64 %x, label %return [i64 4294967296, label %entry.done], !prof !{!"branch_weights", i32 1, i32 99}
entry.done:
  ret void
return:
  ret void
}

; CHECK: [[ODDS]] = !{!"branch_weights", i32 99, i32 1}
!0 = !{!1, !1, i64 0}
!1 = !{!"long long", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
!6 = !{!"branch_weights", i32 99, i32 1}
!7 = distinct !{!7, !{!"llvm.loop.parallel_accesses", !8}}
!8 = distinct !{}
