; Each computing instruction, with an illegal type in each position that can
; hold one. opcodes.test makes sure that none is missing.
; RUN: %{compare} %s > /dev/null
; RUN: %{compare} --opt %s > /dev/null

declare void @show(i128)

define void @see(i72 %x) {
  %wide = zext i72 %x to i128
  call void @show(i128 %wide)
  ret void
}

define void @integers(i72 %a, i72 %b) noinline {
  %amount = and i72 %b, 63
  %add = add i72 %a, %b
  call void @see(i72 %add)
  %mul = mul i72 %a, %b
  call void @see(i72 %mul)
  %sub = sub i72 %a, %b
  call void @see(i72 %sub)
  %udiv = udiv i72 %a, %b
  call void @see(i72 %udiv)
  %xor = xor i72 %a, %b
  call void @see(i72 %xor)
  %shl = shl i72 %a, %amount
  call void @see(i72 %shl)
  %sdiv = sdiv i72 %a, %b
  call void @see(i72 %sdiv)
  %or = or i72 %a, %b
  call void @see(i72 %or)
  %ashr = ashr i72 %a, %amount
  call void @see(i72 %ashr)
  %urem = urem i72 %a, %b
  call void @see(i72 %urem)
  %lshr = lshr i72 %a, %amount
  call void @see(i72 %lshr)
  %srem = srem i72 %a, %b
  call void @see(i72 %srem)
  %and = and i72 %a, %b
  call void @see(i72 %and)
  %less = icmp slt i72 %a, %b
  %chosen = select i1 %less, i72 %a, i72 %b
  %frozen = freeze i72 %chosen
  %short = trunc i72 %frozen to i13
  %long = sext i13 %short to i72
  call void @see(i72 %long)
  ret void
}

define void @floats(i72 %a, i72 %b) noinline {
  %x = sitofp i72 %a to fp128
  %y = uitofp i72 %b to fp128
  %sum = fadd fp128 %x, %y
  %product = fmul fp128 %sum, %y
  %difference = fsub fp128 %x, %product
  %quotient = fdiv fp128 %difference, %x
  %negated = fneg fp128 %quotient
  %signed = fptosi fp128 %quotient to i72
  call void @see(i72 %signed)
  %unsigned = fptoui fp128 %negated to i72
  call void @see(i72 %unsigned)
  %ratio = fdiv fp128 %y, %x
  %small = fptrunc fp128 %ratio to half
  %rest = frem half 1.0, %small
  %back = fpext half %rest to fp128
  %above = fcmp ogt fp128 %back, %ratio
  %bits = bitcast half %rest to i16
  %bits.wide = zext i16 %bits to i72
  %shown = select i1 %above, i72 0, i72 %bits.wide
  call void @see(i72 %shown)
  ret void
}

define void @vectors(i72 %a, i5 %lane) noinline {
  %v = bitcast i72 %a to <6 x i12>
  %e = extractelement <6 x i12> %v, i5 %lane
  %w = insertelement <6 x i12> splat (i12 1), i12 %e, i5 %lane
  %mixed = shufflevector <6 x i12> %v, <6 x i12> %w, <6 x i32> <i32 9, i32 0, i32 7, i32 5, i32 5, i32 10>
  %bits = bitcast <6 x i12> %mixed to i72
  call void @see(i72 %bits)
  ret void
}

define void @pointers(i72 %a, i5 %count) noinline {
  %array = alloca { i72, i13 }, i5 %count
  %index = sub i5 %count, 1
  %place = getelementptr { i72, i13 }, ptr %array, i5 %index
  %record = insertvalue { i72, i13 } zeroinitializer, i72 %a, 0
  store { i72, i13 } %record, ptr %place
  %number = ptrtoint ptr %place to i72
  %again = inttoptr i72 %number to ptr
  %read = load { i72, i13 }, ptr %again
  %field = extractvalue { i72, i13 } %read, 0
  call void @see(i72 %field)
  %cell = getelementptr i8, ptr %place, i5 2
  %shifted = lshr i72 %a, 16
  %bytes = trunc i72 %shifted to i16
  %flipped = xor i16 %bytes, -1
  %pair = cmpxchg ptr %cell, i16 %bytes, i16 %flipped monotonic monotonic
  fence seq_cst
  %old = atomicrmw nand ptr %cell, i16 77 monotonic
  store i16 %old, ptr %place
  %after = load i72, ptr %place
  call void @see(i72 %after)

  %all = getelementptr i8, ptr null, <3 x i5> <i5 1, i5 2, i5 -3>
  %moved = getelementptr i8, <3 x ptr> %all, i5 %count
  %last = extractelement <3 x ptr> %moved, i5 1
  %address = ptrtoaddr ptr %last to i64
  %address.wide = zext i64 %address to i72
  call void @see(i72 %address.wide)
  ret void
}

define i32 @main() {
  call void @integers(i72 u0xf123456789abcdef01, i72 u0x4fedcba98765)
  call void @floats(i72 u0x00003456789abcdef1, i72 u0x4fedcba98765)
  call void @vectors(i72 u0xf123456789abcdef01, i5 3)
  call void @pointers(i72 u0xf123456789abcdef01, i5 7)
  ret i32 0
}
