; A cmpxchg that the table lacks is found even where nothing takes its result apart.
; RUN: not mvt check --target %{root}/examples/acorn/AcornTable.td %s 2>&1 | FileCheck %s
; RUN: not mvt legalize --target %{root}/examples/acorn/AcornTable.td %s -S 2>&1 | FileCheck %s
; CHECK: error: in function 'f':
; CHECK-NEXT: cmpxchg
define void @f(ptr %p, i32 %old, i32 %new) {
  %r = cmpxchg ptr %p, i32 %old, i32 %new seq_cst seq_cst, align 4
  ret void
}
