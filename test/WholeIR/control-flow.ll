; Illegal values across every kind of edge.
; RUN: %{compare} %s > /dev/null
; RUN: %{compare} --opt %s > /dev/null

declare void @show(i128)

; Repeated predecessors, and cases that differ only in a high part.
define i100 @pick(i100 %x) noinline {
entry:
  switch i100 %x, label %other [
    i100 0, label %join
    i100 4294967296, label %join
    i100 4294967297, label %near
    i100 -1, label %near
    i100 18446744073709551616, label %join
    i100 633825300114114700748351602688, label %entry.again
  ]
entry.again:
  switch i100 %x, label %near []
near:
  %twice = shl i100 %x, 1
  br label %join
other:
  br label %join
join:
  %r = phi i100 [%x, %entry], [%x, %entry], [%x, %entry], [%twice, %near], [-7, %other]
  ret i100 %r
}

; A loop with two entries, whose phis swap.
define i70 @irreducible(i70 %seed, i1 %start) noinline {
entry:
  br i1 %start, label %left, label %right
left:
  %a = phi i70 [%seed, %entry], [%d, %right]
  %b = phi i70 [1, %entry], [%grown, %right]
  %done = icmp slt i70 %a, 0
  br i1 %done, label %exit, label %right
right:
  %c = phi i70 [%seed, %entry], [%a, %left]
  %d = phi i70 [2, %entry], [%b, %left]
  %grown = mul i70 %c, 77
  br label %left
exit:
  ret i70 %a
}

define i48 @dead_code(i48 %x) noinline {
entry:
  br label %exit
dead:
  %self = add i48 %self, 1
  %v = insertelement <3 x i48> %v, i48 %self, i32 1
  %e = extractelement <3 x i48> %v, i48 %x
  br i1 poison, label %dead, label %exit
exit:
  %r = phi i48 [%x, %entry], [%e, %dead]
  ret i48 %r
}

@targets = constant [2 x ptr] [ptr blockaddress(@computed, %first), ptr blockaddress(@computed, %second)]

; The signature changes, and the addresses of the blocks follow.
define internal i96 @computed(i96 %x, i8 %which) noinline {
entry:
  %slot = getelementptr ptr, ptr @targets, i8 %which
  %target = load ptr, ptr %slot
  indirectbr ptr %target, [label %first, label %second]
first:
  %y = udiv i96 %x, 12345678901
  br label %second
second:
  %r = phi i96 [%x, %entry], [%y, %first]
  ret i96 %r
}

; A callbr's results reach both kinds of successor.
define i64 @assembly_goto(i64 %x) noinline {
entry:
  %y = callbr i64 asm "", "=r,0,!i"(i64 %x) to label %join [label %indirect]
indirect:
  %z = add i64 %y, 1
  br label %join
join:
  %r = phi i64 [%y, %entry], [%z, %indirect]
  ret i64 %r
}

@keys = constant [8 x i100] [i100 0, i100 1, i100 4294967296, i100 4294967297, i100 -1,
  i100 18446744073709551616, i100 18446744073709551617, i100 633825300114114700748351602688]

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i4 [0, %entry], [%next, %loop]
  %place = getelementptr i100, ptr @keys, i4 %i
  %key = load i100, ptr %place
  %picked = call i100 @pick(i100 %key)
  %picked.wide = sext i100 %picked to i128
  call void @show(i128 %picked.wide)
  %odd = trunc i4 %i to i1
  %seed = zext i4 %i to i70
  %grown = call i70 @irreducible(i70 %seed, i1 %odd)
  %grown.wide = sext i70 %grown to i128
  call void @show(i128 %grown.wide)
  %which = zext i1 %odd to i8
  %short = trunc i100 %key to i96
  %computed = call i96 @computed(i96 %short, i8 %which)
  %computed.wide = zext i96 %computed to i128
  call void @show(i128 %computed.wide)
  %next = add i4 %i, 1
  %more = icmp sgt i4 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  %live = call i48 @dead_code(i48 -5)
  %live.wide = sext i48 %live to i64
  %same = call i64 @assembly_goto(i64 %live.wide)
  %same.wide = zext i64 %same to i128
  call void @show(i128 %same.wide)
  ret i32 0
}
