// RISC-V 64 with the V extension: LLVM's own tables, with corrections.
include "imported/riscv64-v.td"

def RISCV64V : DerivedTarget<"riscv64-v", LlvmRiscv64VTable> {
  let Description = "RISC-V 64 with the V extension";
  let Rules = [
    // The double-width form has lanes of i128, on which the backend aborts.
    Expand<[umul_lohi, smul_lohi], [nxv1i64, nxv2i64, nxv4i64, nxv8i64]>,
    // The backend never finishes these.
    Expand<[fptosi_sat, fptoui_sat], !listconcat(Masks, ScalableMasks)>,
    // Nothing selects it.
    Expand<[canonicalize], ScalableFloats>,
    // After a clamp, it becomes a saturating one that nothing selects.
    Expand<[trunc], ScalableMasks, from = ScalableInts>,
  ];
}
