; What the table cannot do is an error, not a crash.
; RUN: not acorn-llc %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: error: {{.*}}in function 'count'

define i32 @count(ptr %p) {
  %r = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %r
}
