; A slot may hold poison, but not after a freeze.
; RUN: mvt legalize --target tiny32 %s -o - | mvt eval --target tiny32 -

define i32 @main() {
  %wide = zext i32 poison to i4096
  %frozen = freeze i4096 %wide
  %low = trunc i4096 %frozen to i32
  %array = insertvalue [100 x i32] zeroinitializer, i32 poison, 7
  %fields = freeze [100 x i32] %array
  %field = extractvalue [100 x i32] %fields, 7
  %both = or i32 %low, %field
  %status = and i32 %both, 0
  ret i32 %status
}
