; A stack has more bytes than an 8-bit register can count.
; RUN: mvt legalize --target carry8 %s -o %t.bc
; RUN: mvt check --target carry8 %t.bc
; RUN: mvt eval --target carry8 %t.bc
; RUN: lli %t.bc

define i32 @last(i8 %rows, i16 %bytes) {
  %table = alloca [100 x i8], i8 %rows
  %buffer = alloca i8, i16 %bytes
  %cell = getelementptr i8, ptr %table, i16 499
  %end = getelementptr i8, ptr %buffer, i16 299
  store i8 7, ptr %cell
  store i8 7, ptr %end
  %a = load i8, ptr %cell
  %b = load i8, ptr %end
  %difference = sub i8 %a, %b
  %r = zext i8 %difference to i32
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @last(i8 5, i16 300)
  ret i32 %r
}
