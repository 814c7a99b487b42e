; Intrinsics that are arithmetic by another name leave no illegal type behind, and
; a compare of pointer lanes is no more legal for being predicated.
; RUN: mvt legalize --target tiny32 %s -S | not grep -E 'call.*llvm\.(load|loop|start|test)'
; RUN: mvt legalize --target simd128 %s -S | not grep 'call.*llvm.vp'
; RUN: mvt legalize --target tiny32 %s | lli
; RUN: mvt legalize --target simd128 %s | lli

@table = global [3 x i32] [i32 0, i32 -4, i32 77]
@count = global i40 4294967296

define i32 @main() {
  %base = getelementptr i32, ptr @table, i32 3
  %at = call ptr @llvm.load.relative.i40(ptr %base, i40 -8)
  %found = load i32, ptr %at
  %a = icmp eq i32 %found, 77

  %n = load i40, ptr @count
  %start = call i40 @llvm.start.loop.iterations(i40 %n)
  %test = call {i40, i1} @llvm.test.start.loop.iterations(i40 %start)
  %b = extractvalue {i40, i1} %test, 1
  %trips = extractvalue {i40, i1} %test, 0
  %left = call i40 @llvm.loop.decrement.reg(i40 %trips, i40 1)
  %c = icmp eq i40 %left, 4294967295

  %places = insertelement <2 x ptr> zeroinitializer, ptr %at, i32 1
  %set = call <2 x i1> @llvm.vp.icmp(<2 x ptr> %places, <2 x ptr> zeroinitializer,
                                     metadata !"ne", <2 x i1> splat (i1 true), i32 2)
  %d = extractelement <2 x i1> %set, i32 1

  %ab = and i1 %a, %b
  %cd = and i1 %c, %d
  %all = and i1 %ab, %cd
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
