; Values arrive extended where that is free, and flags say when they stay so.
; RUN: %{run} host host:{tiny32,dsp24} %s
; RUN: %{run} --opt host:tiny32 %s
; RUN: mvt legalize --target tiny32 %s -S -o - | FileCheck %s

@bytes = global [4 x i8] [i8 3, i8 -7, i8 100, i8 -128]

; CHECK-LABEL: @smallest(
; CHECK-NOT: {{and|shl|ashr}} i32
; CHECK: ret i32
define i32 @smallest() noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %least = phi i8 [-56, %entry], [%new, %loop]
  %at = getelementptr i8, ptr @bytes, i32 %i
  %byte = load i8, ptr %at, !noundef !{}
  %new = call i8 @llvm.umin(i8 %least, i8 %byte)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %r = zext i8 %new to i32
  ret i32 %r
}

; CHECK-LABEL: @no_wrap(
; CHECK-NOT: {{shl|ashr}} i32
; CHECK: ret i32
define i32 @no_wrap(ptr %p) noinline {
  %x = load i8, ptr %p
  %wide = sext i8 %x to i32
  %half = trunc i32 %wide to i16
  %sum = add nsw i16 %half, 32000
  %r = sext i16 %sum to i32
  ret i32 %r
}

; Two edges from one block bring one extension of a value that has garbage.
define i32 @repeated(i32 %k) noinline {
entry:
  %low = trunc i32 %k to i8
  switch i32 %k, label %join [ i32 384, label %join
                               i32 1, label %other ]
other:
  br label %join
join:
  %v = phi i8 [%low, %entry], [%low, %entry], [-1, %other]
  %r = sext i8 %v to i32
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @smallest()
  %b = call i32 @no_wrap(ptr getelementptr (i8, ptr @bytes, i32 1))
  %c = call i32 @repeated(i32 384)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %wrong = icmp ne i32 %abc, 31868
  %r = zext i1 %wrong to i32
  ret i32 %r
}
