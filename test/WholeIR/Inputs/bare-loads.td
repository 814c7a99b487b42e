// A core whose only atomic instructions are loads and stores.
include "mvtkit/Target.td"

def BareLoads : Target<"bare-loads"> {
  let Registers = [RegisterFile<"GPR", [i32, i64]>];
  let Rules = [LibCall<[atomicrmw, cmpxchg], [i32, i64]>];
}
