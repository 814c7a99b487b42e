; mvt eval exits as main does, and reports what has no answer.
; RUN: split-file %s %t
; RUN: mvt eval --vscale 2 %t/six.ll; test $? = 6
; RUN: not mvt eval %t/divide.ll 2>&1 | FileCheck %s --check-prefix=DIVIDE
; RUN: not mvt eval %t/extern.ll 2>&1 | FileCheck %s --check-prefix=EXTERN
; RUN: not mvt eval %t/poison.ll 2>&1 | FileCheck %s --check-prefix=POISON
; RUN: not mvt eval %t/empty.ll 2>&1 | FileCheck %s --check-prefix=EMPTY
; RUN: not mvt eval %t/broken.ll 2>&1 | FileCheck %s --check-prefix=BROKEN

;--- six.ll
@table = constant [2 x ptr] [ptr null, ptr @factorial]

define i32 @factorial(i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
done:
  ret i32 1
}

define i32 @main(i32 %argc, ptr %argv) {
  %f = load ptr, ptr getelementptr (ptr, ptr @table, i32 1)
  %vscale = call i32 @llvm.vscale.i32()
  %n = add i32 %vscale, %argc
  %m = add i32 %n, 1
  %r = call i32 %f(i32 %m)
  ret i32 %r
}

;--- divide.ll
; DIVIDE: error: {{.*}}undefined behaviour: division by zero, in function 'main' at %r = udiv
define i32 @main() {
  %r = udiv i32 1, 0
  ret i32 %r
}

;--- extern.ll
; EXTERN: error: {{.*}}cannot evaluate: 'rand' has no body
declare i32 @rand()
define i32 @main() {
  %r = call i32 @rand()
  ret i32 %r
}

;--- poison.ll
; POISON: error: {{.*}}'main' returns poison
define i32 @main() {
  ret i32 poison
}

;--- empty.ll
; EMPTY: error: {{.*}}there is no function

;--- broken.ll
; BROKEN: broken.ll:{{[0-9]+}}:{{[0-9]+}}: error:
define i32 @main( {
