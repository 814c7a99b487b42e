; A table with only the required operations gets all others built from them.
; RUN: mvt-tblgen -gen-json -DSPARSE %S/../Inputs/tables.td -o %t.json
; RUN: %{run} host host:%t.json %s
; RUN: mvt legalize --target %t.json %s -S -o - | FileCheck %s
; CHECK-NOT: {{= (add|or|xor|shl|ashr|mul|srem) i32|select i1 .*, i32|switch|icmp (eq|ne|u)}}

define internal i40 @mix(i40 %x, i40 %y) noinline {
  %sum = add i40 %x, %y
  %low = and i40 %y, 31
  %up = shl i40 %sum, %low
  %down = ashr i40 %x, %low
  %either = or i40 %up, %down
  %product = mul i40 %either, %y
  %rest = srem i40 %product, 1000003
  %below = icmp ult i40 %x, %y
  %chosen = select i1 %below, i40 %up, i40 %rest
  %r = xor i40 %chosen, %down
  ret i40 %r
}

define i32 @main() {
  %r = call i40 @mix(i40 -123456789012, i40 98765432103)
  %wide = sext i40 %r to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %wide)
  switch i40 %r, label %done [ i40 0, label %wrong
                               i40 -1, label %wrong ]
wrong:
  ret i32 1
done:
  ret i32 0
}

@format = constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)
