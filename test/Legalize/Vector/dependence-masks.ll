; A lane is safe if it starts before the distance between the pointers, also
; where that is no whole number of lanes.
; RUN: %{run} host:tiny32 host:simd128 host:dsp24 %s

@buffer = global [128 x i8] zeroinitializer

; Compares both masks with their definitions, for one distance and size.
define internal i1 @differs(i32 %distance, i32 %size, <5 x i1> %war, <5 x i1> %raw) {
  %d.0 = insertelement <5 x i32> poison, i32 %distance, i32 0
  %d = shufflevector <5 x i32> %d.0, <5 x i32> poison, <5 x i32> zeroinitializer
  %s.0 = insertelement <5 x i32> poison, i32 %size, i32 0
  %s = shufflevector <5 x i32> %s.0, <5 x i32> poison, <5 x i32> zeroinitializer
  %start = mul <5 x i32> %s, <i32 0, i32 1, i32 2, i32 3, i32 4>
  %behind = icmp sle <5 x i32> %d, zeroinitializer
  %before = icmp slt <5 x i32> %start, %d
  %war.right = or <5 x i1> %behind, %before
  %apart = call <5 x i32> @llvm.abs(<5 x i32> %d, i1 false)
  %same = icmp eq <5 x i32> %d, zeroinitializer
  %within = icmp slt <5 x i32> %start, %apart
  %raw.right = or <5 x i1> %same, %within
  %war.wrong = xor <5 x i1> %war, %war.right
  %raw.wrong = xor <5 x i1> %raw, %raw.right
  %wrong = or <5 x i1> %war.wrong, %raw.wrong
  %any = call i1 @llvm.vector.reduce.or(<5 x i1> %wrong)
  ret i1 %any
}

define i32 @main() {
  %a = getelementptr i8, ptr @buffer, i32 64
  br label %loop
loop:
  %distance = phi i32 [ -30, %0 ], [ %next, %right ]
  %b = getelementptr i8, ptr %a, i32 %distance
  %war.4 = call <5 x i1> @llvm.loop.dependence.war.mask(ptr %a, ptr %b, i64 4)
  %raw.4 = call <5 x i1> @llvm.loop.dependence.raw.mask(ptr %a, ptr %b, i64 4)
  %wrong.4 = call i1 @differs(i32 %distance, i32 4, <5 x i1> %war.4, <5 x i1> %raw.4)
  %war.3 = call <5 x i1> @llvm.loop.dependence.war.mask(ptr %a, ptr %b, i64 3)
  %raw.3 = call <5 x i1> @llvm.loop.dependence.raw.mask(ptr %a, ptr %b, i64 3)
  %wrong.3 = call i1 @differs(i32 %distance, i32 3, <5 x i1> %war.3, <5 x i1> %raw.3)
  %war.0 = call <5 x i1> @llvm.loop.dependence.war.mask(ptr %a, ptr %b, i64 0)
  %raw.0 = call <5 x i1> @llvm.loop.dependence.raw.mask(ptr %a, ptr %b, i64 0)
  %wrong.0 = call i1 @differs(i32 %distance, i32 0, <5 x i1> %war.0, <5 x i1> %raw.0)
  %some = or i1 %wrong.4, %wrong.3
  %wrong = or i1 %some, %wrong.0
  br i1 %wrong, label %exit, label %right
right:
  %next = add i32 %distance, 1
  %done = icmp eq i32 %distance, 30
  br i1 %done, label %exit, label %loop
exit:
  %status = zext i1 %wrong to i32
  ret i32 %status
}
