// A machine that reaches memory only in aligned 32-bit words.
include "mvtkit/Target.td"

def Words : Target<"words"> {
  let Registers = [RegisterFile<"GPR", [i32]>];
  let AccessWidths = [32];
  let HasUnalignedAccess = false;
  let HasRuntimeLibrary = false;
}
