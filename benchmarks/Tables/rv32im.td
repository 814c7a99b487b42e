// RV32IM with no runtime library.
include "mvtkit/Target.td"

def RV32IM : Target<"rv32im"> {
  let Registers = [RegisterFile<"GPR", [i32]>];
  let Rules = [Legal<[umul_lohi, smul_lohi, sumul_high], [i32]>];
  let HasRuntimeLibrary = false;
  let SplitSignatures = true;
}
