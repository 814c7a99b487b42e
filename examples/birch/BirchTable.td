//===- BirchTable.td - Birch's types and operations, for mvt-tblgen -------===//

include "mvtkit/Target.td"

defvar Lanes = Vec<4, i24>;

def Birch : Target<"birch"> {
  // A pointer has 24 bits, and takes four bytes in memory.
  let DataLayout = "e-m:e-p:24:32-i24:32-i64:64-n24-S128";
  let Registers = [
    RegisterFile<"GPR", [i24]>,
    RegisterFile<"FPR", [f32]>,
    RegisterFile<"VR", [Lanes]>
  ];
  let Rules = [
    Legal<[uadd_carry, usub_carry, umul_high, rotl], [i24]>,
    Legal<[splat], [Lanes]>,
    Expand<[udiv, sdiv, urem, srem, shufflevector, icmp], [i24, Lanes]>,
    Legal<[icmp_eq, icmp_ne, icmp_slt, icmp_ult], [i24]>,
    Legal<[icmp_eq, icmp_slt, icmp_ult], [Lanes]>,
    Expand<[fcmp, uitofp, fptoui], [f32]>,
    Legal<[fcmp_oeq, fcmp_olt, fcmp_ole, fabs, sqrt, fma], [f32]>
  ];
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let AccessWidths = [8, 16, 24, 32];
  let AtomicWidths = [];
  let SplitSignatures = true;
}
