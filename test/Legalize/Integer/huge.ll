; Huge values live in stack slots: code does not grow with their width and
; phis may swap them.
; RUN: sed s/WIDE/i4096/g %s | %{run} host:tiny32 host:simd128 -
; RUN: sed s/WIDE/i4096/g %s | mvt legalize --target tiny32 - -S -o - | wc -l > %t.small
; RUN: sed s/WIDE/i1048576/g %s | mvt legalize --target tiny32 - -S -o - | wc -l > %t.large
; RUN: diff %t.small %t.large

; RUN: sed s/WIDE/i1048577/g %s | not mvt legalize --target tiny32 - -o %t.bc 2>&1 | FileCheck %s
; CHECK: error: in function 'main': a value of type 'i1048577' is over the limit of 1048576 bits

; The top 32 bits of the 3000th Fibonacci number, which has 2082.
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %a = phi WIDE [ 0, %entry], [%b, %loop]
  %b = phi WIDE [ 1, %entry], [%sum, %loop]
  %sum = add WIDE %a, %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 3000
  br i1 %more, label %loop, label %done
done:
  %top = lshr WIDE %a, 2050
  %r = trunc WIDE %top to i32
  %wrong = icmp ne i32 %r, 3176469111
  %code = zext i1 %wrong to i32
  ret i32 %code
}
