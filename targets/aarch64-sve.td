// AArch64 with SVE: LLVM's own tables, with corrections.
include "imported/aarch64-sve.td"

def AArch64SVE : DerivedTarget<"aarch64-sve", LlvmAarch64SveTable> {
  let Description = "AArch64 with SVE";
  let Rules = [
    // The double-width form has lanes of i128, on which the backend aborts.
    Expand<[umul_lohi, smul_lohi], [nxv2i64]>,
    // Only a whole predicate register can be loaded or stored.
    Expand<[load, store], [nxv1i1, nxv2i1, nxv4i1, nxv8i1]>,
  ];
}
