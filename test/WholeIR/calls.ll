; Every way to call, with illegal types.
; RUN: %{compare} %s > /dev/null
; RUN: %{compare} --opt %s > /dev/null
; RUN: %{compare-kept} %s > /dev/null

declare void @show(i128)
%Big = type { i64, [3 x i24], i128 }

define internal i128 @mix(i8 signext %a, i128 %b, i16 zeroext %c, <3 x i20> %d) noinline memory(none) nounwind willreturn speculatable {
  %a.wide = sext i8 %a to i128
  %c.wide = zext i16 %c to i128
  %d.bits = bitcast <3 x i20> %d to i60
  %d.wide = zext i60 %d.bits to i128
  %ab = mul i128 %a.wide, %b
  %abc = add i128 %ab, %c.wide
  %r = xor i128 %abc, %d.wide
  ret i128 %r
}

@pointer = global ptr @mix
@alias = alias i128 (i8, i128, i16, <3 x i20>), ptr @mix
@chosen = ifunc i128 (i8, i128, i16, <3 x i20>), ptr @resolve
define internal ptr @resolve() {
  ret ptr @mix
}

; Flags that held for the narrow types do not hold for their registers.
define internal noundef range(i8 -3, 1) i8 @same(i8 returned noundef range(i8 -3, 1) %x) noinline {
  ret i8 %x
}

define internal void @in_memory(ptr sret(%Big) %out, i72 %by, ptr byval(%Big) %in) noinline {
  %place = getelementptr %Big, ptr %in, i8 0, i32 2
  %old = load i128, ptr %place
  %wide = zext i72 %by to i128
  %new = add i128 %old, %wide
  store i128 %new, ptr %place
  %all = load %Big, ptr %in
  store %Big %all, ptr %out
  ret void
}

; Deep enough to overflow the stack unless the calls stay jumps.
define i64 @even(i32 %n, i64 %sum, i40 %count) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %more
more:
  %m = sub i32 %n, 1
  %next = add i64 %sum, 4294967295
  %grown = add i40 %count, 3
  %r = musttail call i64 @odd(i32 %m, i64 %next, i40 %grown)
  ret i64 %r
exit:
  %low = zext i40 %count to i64
  %all = add i64 %sum, %low
  ret i64 %all
}
define internal i64 @odd(i32 %n, i64 %sum, i40 %count) noinline {
  %r = musttail call i64 @even(i32 %n, i64 %sum, i40 %count)
  ret i64 %r
}

; A tail call may not be given a stack slot of its caller.
define internal i128 @forward(i128 %x) noinline {
  %r = tail call i128 @mix(i8 3, i128 %x, i16 4, <3 x i20> <i20 1, i20 2, i20 3>)
  ret i128 %r
}

define i128 @variadic(i40 %first, ...) noinline {
  %list = alloca [4 x ptr]
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i64
  %b = va_arg ptr %list, i32
  %c = va_arg ptr %list, double
  call void @llvm.va_end(ptr %list)
  %c.bits = bitcast double %c to i64
  %ac = xor i64 %a, %c.bits
  %r = call fastcc i128 @join(i64 %ac, i32 %b, i40 %first)
  ret i128 %r
}
define internal fastcc i128 @join(i64 %a, i32 %b, i40 %c) noinline {
  %c.low = trunc i40 %c to i32
  %bc.0 = insertelement <2 x i32> poison, i32 %b, i8 0
  %bc = insertelement <2 x i32> %bc.0, i32 %c.low, i8 1
  %high = bitcast <2 x i32> %bc to i64
  %all.0 = insertelement <2 x i64> poison, i64 %a, i8 0
  %all = insertelement <2 x i64> %all.0, i64 %high, i8 1
  %r = bitcast <2 x i64> %all to i128
  ret i128 %r
}

define internal [200 x i24] @huge([200 x i24] %in, i4096 %n) noinline {
  %high = lshr i4096 %n, 4072
  %part = trunc i4096 %high to i24
  %r = insertvalue [200 x i24] %in, i24 %part, 199
  ret [200 x i24] %r
}

define i32 @main() {
  %direct = call i128 @mix(i8 signext -3, i128 u0x123456789abcdef0123, i16 zeroext -2, <3 x i20> <i20 -1, i20 5, i20 9>)
  call void @show(i128 %direct)
  %f = load volatile ptr, ptr @pointer
  %indirect = call i128 %f(i8 signext -5, i128 %direct, i16 zeroext -7, <3 x i20> zeroinitializer)
  call void @show(i128 %indirect)
  %aliased = call i128 @alias(i8 signext 5, i128 %indirect, i16 zeroext 1, <3 x i20> splat (i20 3))
  call void @show(i128 %aliased)
  %resolved = call i128 @chosen(i8 signext 7, i128 %aliased, i16 zeroext 1, <3 x i20> splat (i20 3))
  call void @show(i128 %resolved)

  %garbage = trunc i128 %direct to i8
  %small = or i8 %garbage, -2
  %same = call noundef range(i8 -3, 1) i8 @same(i8 %small), !range !{i8 -2, i8 0}
  %same.wide = sext i8 %same to i128
  call void @show(i128 %same.wide)

  %in = alloca %Big
  %out = alloca %Big
  store %Big { i64 1, [3 x i24] [i24 2, i24 3, i24 4], i128 -5 }, ptr %in
  call void @in_memory(ptr sret(%Big) %out, i72 -1, ptr byval(%Big) %in)
  %in.after = load %Big, ptr %in
  %in.field = extractvalue %Big %in.after, 2
  call void @show(i128 %in.field)
  %out.after = load %Big, ptr %out
  %out.field = extractvalue %Big %out.after, 2
  call void @show(i128 %out.field)

  %deep.low = call i64 @even(i32 1000000, i64 0, i40 0)
  %deep = zext i64 %deep.low to i128
  call void @show(i128 %deep)
  %forwarded = call i128 @forward(i128 %deep)
  call void @show(i128 %forwarded)

  %low = trunc i128 %direct to i64
  %listed = call i128 (i40, ...) @variadic(i40 -9, i64 %low, i32 77, double 1.5)
  call void @show(i128 %listed)

  %copied = call i64 asm "", "=r,0"(i64 %low)
  %expected = call i64 @llvm.expect.i64(i64 %copied, i64 5)
  %positive = icmp ne i64 %expected, 0
  call void @llvm.assume(i1 %positive)
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %in, i64 8), "align"(ptr %in, i64 4, i64 0) ]
  %size = call i64 @llvm.objectsize.i64.p0(ptr %in, i1 false, i1 false, i1 false)
  %both = call fastcc i128 @join(i64 %expected, i32 0, i40 0)
  call void @show(i128 %both)

  %array = call [200 x i24] @huge([200 x i24] zeroinitializer, i4096 -1)
  %last = extractvalue [200 x i24] %array, 199
  %last.wide = zext i24 %last to i128
  call void @show(i128 %last.wide)
  ret i32 0
}
