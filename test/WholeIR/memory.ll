; Neighbouring bytes, unaligned values, initializers and huge aggregates. On the
; table of words, the optimizer must not be left with promises that are false.
; RUN: %{compare} %s > /dev/null
; RUN: %{compare} --opt %s > /dev/null
; RUN: %{run} --opt aarch64_be aarch64_be:{dsp24,%S/Inputs/words.td} %S/Inputs/show.ll %s > /dev/null
; RUN: mvt legalize --target %S/Inputs/words.td -S %s | FileCheck %s --implicit-check-not='{{(load|store) i(8|16)}}'

declare void @show(i128)

; CHECK: @first = global <{ i8, [3 x i8] }> <{ i8 1, [3 x i8] zeroinitializer }>, align 4
@first = global i8 1
@second = global i8 2
@record = global <{ i8, i72, <3 x i12>, ptr, half }> <{ i8 -1, i72 u0x0123456789abcdef01,
  <3 x i12> <i12 1, i12 -2, i12 3>, ptr getelementptr (i8, ptr @second, i64 0), half 1.5 }>, align 1
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @record, i64 9) to i64),
  i64 ptrtoint (ptr @record to i64)) to i32)
@table = global [1000 x { i24, i64 }] zeroinitializer

; CHECK: define void @set(ptr %p, ptr %q) [[SET:#[0-9]+]]
; CHECK: alloca [4 x i8], align 4
; CHECK: attributes [[SET]] = { memory(argmem: readwrite) }
define void @set(ptr noalias writeonly initializes((0, 1)) %p, ptr noalias writeonly %q) memory(argmem: write) {
  store i8 7, ptr %p
  store i8 9, ptr %q
  ret void
}

define void @show_byte(ptr %p) {
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i128
  call void @show(i128 %wide)
  ret void
}

define i32 @main() {
  %a = alloca i8
  %b = alloca i8, i16 3
  call void @set(ptr %a, ptr %b)
  call void @show_byte(ptr %a)
  call void @show_byte(ptr %b)
  call void @set(ptr @first, ptr @second)
  call void @show_byte(ptr @first)
  call void @show_byte(ptr @second)

  %word = alloca i32
  store i32 -1, ptr %word
  %next = getelementptr i8, ptr %word, i8 1
  call void @set(ptr %word, ptr %next)
  %merged = load i32, ptr %word
  %merged.wide = zext i32 %merged to i128
  call void @show(i128 %merged.wide)

  %whole = load <{ i8, i72, <3 x i12>, ptr, half }>, ptr @record, align 1
  %number = extractvalue <{ i8, i72, <3 x i12>, ptr, half }> %whole, 1
  %number.wide = sext i72 %number to i128
  call void @show(i128 %number.wide)
  %pointer = extractvalue <{ i8, i72, <3 x i12>, ptr, half }> %whole, 3
  call void @show_byte(ptr %pointer)
  %offset = load i32, ptr @distance
  %place = getelementptr i8, ptr @record, i32 %offset
  store i56 -2, ptr %place, align 1
  %around = load i128, ptr @record, align 1
  call void @show(i128 %around)

  %rows = load [100 x { i24, i64 }], ptr @table
  %changed = insertvalue [100 x { i24, i64 }] %rows, i64 -3, 99, 1
  %flag = icmp eq i32 %offset, 9
  %chosen = select i1 %flag, [100 x { i24, i64 }] %changed, [100 x { i24, i64 }] %rows
  store [100 x { i24, i64 }] %chosen, ptr @table
  %last = load i64, ptr getelementptr ({ i24, i64 }, ptr @table, i32 99, i32 1)
  %last.wide = sext i64 %last to i128
  call void @show(i128 %last.wide)
  ret i32 0
}
