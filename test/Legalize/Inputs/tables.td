// Tables for the integer tests; -D picks one.
include "mvtkit/Target.td"

#ifdef RULES
def Rules : Target<"rules"> {
  let Registers = [RegisterFile<"GPR", [i16, i32]>];
  let Rules = [
    Legal<[umul_lohi, smul_lohi, ctpop], [i32]>,
    Promote<[ctpop, add], [i16], i32>,
    LibCall<[udiv], [i32]>,
    Custom<[sdiv], [i32]>
  ];
  let SplitSignatures = true;
}
#endif

#ifdef SPARSE
// No more than the operations that every table must have.
def Sparse : Target<"sparse"> {
  let Registers = [RegisterFile<"GPR", [i32]>];
  let Rules = [
    Expand<[add, or, xor, shl, ashr, mul, udiv, sdiv, urem, srem, select, sext,
            switch, icmp], [i32]>,
    Legal<[icmp_slt], [i32]>
  ];
  let HasRuntimeLibrary = false;
}
#endif
