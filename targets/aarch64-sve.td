// AArch64 with SVE, as `mvt import` writes it.
include "imported/aarch64-sve.td"

def AArch64SVE : DerivedTarget<"aarch64-sve", LlvmAarch64SveTable> {
  let Description = "AArch64 with SVE";
}
