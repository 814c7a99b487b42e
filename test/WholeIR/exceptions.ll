; invoke, landingpad and resume, with illegal values on each edge.
; RUN: %{compare} %s | FileCheck %s
; RUN: %{compare} --opt %s > /dev/null
; CHECK:      00000000000000090000000000000003
; CHECK-NEXT: 00000000000000030000000000000002
; CHECK-NEXT: 00000000000000000000000000000001

@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare void @show(i128)

define {i128, i7} @triple_if_odd(i128 %x) noinline {
  %odd = trunc i128 %x to i1
  br i1 %odd, label %return, label %throw
throw:
  %object = call ptr @__cxa_allocate_exception(ptr inttoptr (i32 4 to ptr))
  call void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null)
  unreachable
return:
  %y = mul i128 %x, 3
  %r = insertvalue {i128, i7} {i128 poison, i7 5}, i128 %y, 0
  ret {i128, i7} %r
}

; The normal edge is critical, and the result goes straight into a phi.
define i128 @clean_up(i128 %x, i1 %skip) noinline personality ptr @__gxx_personality_v0 {
entry:
  br i1 %skip, label %join, label %try
try:
  %r = invoke {i128, i7} @triple_if_odd(i128 %x) to label %join unwind label %pad
join:
  %pair = phi {i128, i7} [zeroinitializer, %entry], [%r, %try]
  %y = extractvalue {i128, i7} %pair, 0
  ret i128 %y
pad:
  %seen = phi i128 [%x, %try]
  %exception = landingpad {ptr, i32} cleanup
  call void @show(i128 %seen)
  resume {ptr, i32} %exception
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %x = phi i128 [55340232221128654849, %entry], [%next, %loop.again]
  %y = invoke i128 @clean_up(i128 %x, i1 false) to label %returned unwind label %pad
returned:
  %next = add i128 %x, 1
  invoke void @show(i128 %y) to label %loop.again unwind label %pad
loop.again:
  br label %loop
pad:
  %where = phi i128 [1, %loop], [%next, %returned]
  %exception = landingpad {ptr, i32} catch ptr @_ZTIi
  %object = extractvalue {ptr, i32} %exception, 0
  call ptr @__cxa_begin_catch(ptr %object)
  call void @__cxa_end_catch()
  call void @show(i128 %where)
  ret i32 0
}
