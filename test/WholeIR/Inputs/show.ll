@format = private constant [16 x i8] c"%016llx%016llx\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i128 %x) {
  %shifted = lshr i128 %x, 64
  %high = trunc i128 %shifted to i64
  %low = trunc i128 %x to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %high, i64 %low)
  ret void
}
