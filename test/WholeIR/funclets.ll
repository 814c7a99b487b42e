; Windows exception handling. No machine here runs it, so WinEHPrepare, which
; deletes calls that lack their funclet's bundle, is the judge.
; RUN: mvt legalize --target tiny32 %s -o %t.bc
; RUN: mvt check --target tiny32 %t.bc
; RUN: opt -passes=win-eh-prepare -S %t.bc | FileCheck %s
; RUN: llc %t.bc -o /dev/null
; RUN: mvt legalize --target dsp24 %s | mvt check --target dsp24 -
; RUN: mvt legalize --target simd128 %s | opt -passes=win-eh-prepare -S | FileCheck %s

target triple = "x86_64-pc-windows-msvc"

declare i32 @__CxxFrameHandler3(...)
declare i128 @step(i128)
declare void @use(i128)

; CHECK-LABEL: define {{.*}} @f(
; CHECK:     [[CATCH:%[a-z]+]] = catchpad
; CHECK-NOT: unreachable
; CHECK:     call {{.*}}div{{.*}} [ "funclet"(token [[CATCH]]) ]
; CHECK-NOT: unreachable
; CHECK:     catchret
; CHECK:     [[CLEANUP:%[a-z]+]] = cleanuppad
; CHECK-NOT: unreachable
; CHECK:     call {{.*}}{{div|rem|mod}}{{.*}} [ "funclet"(token [[CLEANUP]]) ]
; CHECK-NOT: unreachable
; CHECK:     cleanupret
define i128 @f(i128 %x, ptr %p) personality ptr @__CxxFrameHandler3 {
entry:
  %a = invoke i128 @step(i128 %x) to label %again unwind label %dispatch
again:
  %b = invoke i128 @step(i128 %a) to label %exit unwind label %dispatch
dispatch:
  %last = phi i128 [%x, %entry], [%a, %again]
  %switch = catchswitch within none [label %handler] unwind label %finally
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  br label %body
body:
  %q = sdiv i128 %last, %x
  catchret from %catch to label %exit
finally:
  %passed = phi i128 [%last, %dispatch]
  %cleanup = cleanuppad within none [i128 %x]
  %m = urem i128 %passed, %x
  call void @use(i128 %m) [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind to caller
exit:
  %r = phi i128 [%b, %again], [%q, %body]
  ret i128 %r
}
