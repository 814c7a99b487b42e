; A phi of huge integers takes over the slot of its input only if nothing else
; still needs that.
; RUN: mvt legalize --target tiny32 %s -o - | mvt eval --target tiny32 -
; RUN: %{run} host:tiny32 armv6:tiny32 powerpc:tiny32 %s

@start = global i3008 1000
@yes = global i1 true

; The input is used again after the loop, and goes to two phis.
define i32 @lives_on() {
entry:
  %x = load i3008, ptr @start
  %first = trunc i3008 %x to i3000
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %a = phi i3000 [%first, %entry], [%sum, %loop]
  %b = phi i3000 [%first, %entry], [%sum, %loop]
  %other = phi i9000 [7, %entry], [%wide, %loop]
  %sum = add i3000 %a, %b
  %wide = zext i3000 %a to i9000
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %before = trunc i9000 %other to i3000
  %grown = sub i3000 %sum, %first
  %all = add i3000 %grown, %before
  %r = trunc i3000 %all to i32
  ret i32 %r
}

; The struct holds the value of a phi whose slot then serves another.
define i32 @in_a_struct() {
entry:
  %yes = load volatile i1, ptr @yes
  br i1 %yes, label %first, label %join
first:
  br label %join
join:
  %a = phi i3000 [1, %entry], [20, %first]
  %pair = insertvalue {i3000, i8} poison, i3000 %a, 0
  br i1 %yes, label %second, label %done
second:
  br label %done
done:
  %b = phi i3000 [2, %join], [300, %second]
  %field = extractvalue {i3000, i8} %pair, 0
  %sum = add i3000 %field, %b
  %r = trunc i3000 %sum to i32
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @lives_on()
  %b = call i32 @in_a_struct()
  %sum = add i32 %a, %b
  %wrong = icmp ne i32 %sum, 19320
  %status = zext i1 %wrong to i32
  ret i32 %status
}
