// An ABI with three argument registers and one for the result. Its only atomic
// update is cmpxchg.
include "mvtkit/Target.td"

def Cramped : Target<"cramped"> {
  let Registers = [RegisterFile<"GPR", [i32]>];
  let Rules = [Expand<[atomicrmw], [i32]>];
  let HasRuntimeLibrary = false;
  let SplitSignatures = true;
  let MaxArgumentRegisters = 3;
  let MaxReturnRegisters = 1;
}
