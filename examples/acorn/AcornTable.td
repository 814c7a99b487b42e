//===- AcornTable.td - Acorn's types and operations, for mvt-tblgen -------===//

include "mvtkit/Target.td"

// Follows the subtarget feature of the same name in Acorn.td.
def Mul : Feature<"mul", "Multiply and divide instructions">;

def Acorn : Target<"acorn"> {
  let DataLayout = "e-m:e-p:32:32-i64:64-n32-S128";
  let Registers = [RegisterFile<"GPR", [i32]>];
  let Rules = [
    Expand<[icmp_ugt, icmp_uge, icmp_ule, icmp_sgt, icmp_sge, icmp_sle], [i32]>,
    Expand<[mul, udiv, sdiv, urem, srem], [i32], unless = [Mul]>,
    Custom<[umul_lohi, smul_lohi], [i32], when = [Mul]>
  ];
  let HasRuntimeLibrary = false;
  let HasUnalignedAccess = false;
  let AtomicWidths = [];
  let SplitSignatures = true;
}
