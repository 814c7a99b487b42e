; Each memory is reached by its own widths.
; RUN: mvt legalize --target shader32 %s -S -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: mvt check --target shader32 %t.ll
; RUN: not mvt check --target shader32 %s 2>&1 | FileCheck %s --check-prefix=LACKS
; RUN: lli %t.ll
; RUN: for table in word256 carry8; do mvt legalize --target $table %s | lli || exit 1; done
; LACKS: store i8 %byte, ptr addrspace(3)

@local = addrspace(3) global [2 x i32] [i32 u0x11111111, i32 u0x22222222]
@device = addrspace(1) global i128 u0xFFFFFFFFFFFFFFFFFFFFFFFF, align 16

; CHECK-LABEL: @poke(
; CHECK-NOT:   store i8
; CHECK:       cmpxchg {{.*}}ptr addrspace(3) {{.*}}, i32
define void @poke(ptr addrspace(3) %p, i8 %byte) {
  store i8 %byte, ptr addrspace(3) %p
  ret void
}

; CHECK-LABEL: @bump(
; CHECK:       load i128, ptr addrspace(1)
; CHECK:       add i32
; CHECK:       store i128 {{.*}} ptr addrspace(1)
define void @bump(ptr addrspace(1) %p) {
  %old = load i128, ptr addrspace(1) %p, align 16
  %new = add i128 %old, 1
  store i128 %new, ptr addrspace(1) %p, align 16
  ret void
}

; A pointer of two registers becomes an integer without memory.
; CHECK-LABEL: @low_bits(
; CHECK-NOT:   alloca
; CHECK:       ptrtoint ptr addrspace(1) %{{.*}} to i64
define i32 @low_bits(ptr addrspace(1) %p) {
  %number = ptrtoint ptr addrspace(1) %p to i64
  %low = and i64 %number, 15
  %r = trunc i64 %low to i32
  ret i32 %r
}

define i32 @main() {
  %at = getelementptr i8, ptr addrspace(3) @local, i32 5
  call void @poke(ptr addrspace(3) %at, i8 u0x7F)
  call void @bump(ptr addrspace(1) @device)
  %words = load i64, ptr addrspace(3) @local, align 4
  %number = load i128, ptr addrspace(1) @device
  %poked = icmp eq i64 %words, u0x22227F2211111111
  %bumped = icmp eq i128 %number, u0x1000000000000000000000000
  %both = and i1 %poked, %bumped
  %low = call i32 @low_bits(ptr addrspace(1) @device)
  %status = select i1 %both, i32 %low, i32 1
  ret i32 %status
}
