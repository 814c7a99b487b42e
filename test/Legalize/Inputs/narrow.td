// Limbs so narrow that the rare corrections of long division are common.
include "mvtkit/Target.td"

def Narrow : Target<"narrow"> {
  let Registers = [RegisterFile<"GPR", [i8]>];
  let HasRuntimeLibrary = false;
}
