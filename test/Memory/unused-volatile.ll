; A volatile load of narrow lanes is legal even if nothing uses it.
; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: mvt legalize --target lanes.td load.ll -S -o out.ll
; RUN: mvt check --target lanes.td out.ll
; RUN: FileCheck %s < out.ll
; CHECK-COUNT-2: load volatile <vscale x 4 x i8>

;--- lanes.td
include "mvtkit/Target.td"
def Lanes : Target<"lanes"> { let Registers = [RegisterFile<"R", [i32, nxv4i32]>]; }
;--- load.ll
define void @f(ptr %p) {
  load volatile <vscale x 8 x i8>, ptr %p
  ret void
}
