; A value in a stack slot is used again after a longjmp, when its last use seems
; long past.
; RUN: %{compare-kept} %s | FileCheck %s
; CHECK-COUNT-2: 00000000000000000000000000000007

declare void @show(i128)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)

@buffer = global [64 x i64] zeroinitializer
@first = global [100 x i8] zeroinitializer
@second = global [100 x i8] zeroinitializer

define void @jump_once(i32 %again) {
  %done = icmp ne i32 %again, 0
  br i1 %done, label %exit, label %jump
jump:
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
exit:
  ret void
}

define i32 @main() {
  store i8 7, ptr @first
  %early = load [100 x i8], ptr @first
  %again = call i32 @_setjmp(ptr @buffer) returns_twice
  %byte = extractvalue [100 x i8] %early, 0
  %wide = zext i8 %byte to i128
  call void @show(i128 %wide)
  %late = load volatile [100 x i8], ptr @second
  store volatile [100 x i8] %late, ptr @second
  call void @jump_once(i32 %again)
  ret i32 0
}
