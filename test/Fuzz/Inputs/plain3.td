// One 3-bit register, with every instruction and no intrinsic.
include "mvtkit/Target.td"

def Plain3 : Target<"plain3"> {
  let Registers = [RegisterFile<"GPR", [i3]>];
  let HasRuntimeLibrary = false;
}
