// AArch64 with SVE: LLVM's own tables, with corrections.
include "imported/aarch64-sve.td"

def AArch64SVE : DerivedTarget<"aarch64-sve", LlvmAarch64SveTable> {
  let Description = "AArch64 with SVE";
  // Hardly anything can be selected on nxv1i1.
  let Registers = !listconcat(
      !filter(File, LlvmAarch64SveTable.Registers, !ne(File.Name, "PPR")),
      [RegisterFile<"PPR", !listremove(ScalableMasks, [nxv1i1])>]);
  let Rules = [
    // The double-width form has lanes of i128, on which the backend aborts.
    Expand<[umul_lohi, smul_lohi], [nxv2i64]>,
    // Only a whole predicate register can be loaded or stored.
    Expand<[load, store], [nxv2i1, nxv4i1, nxv8i1]>,
    // Its own loop for these ends in a compare that nothing selects.
    Expand<[atomicrmw_fmaximum, atomicrmw_fminimum], [f128]>,
    // It has neither an instruction nor a routine for these.
    Expand<[constrained_fpext], [f64, f128], from = [bf16]>,
    Expand<[fpext], [f128], from = [bf16]>,
    // It cannot select the rounding that these end in.
    Expand<[constrained_sitofp, constrained_uitofp], [v4bf16, v8bf16]>,
    // Nothing selects these.
    Expand<[canonicalize], !listconcat(ScalableFloats, ScalableBFloats)>,
    Expand<[frem, sin, cos, pow], ScalableBFloats>,
    // It needs SVE2.
    Expand<[fptrunc, constrained_fptrunc], [nxv2bf16], from = [nxv2f64]>,
  ];
}
