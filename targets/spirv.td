// SPIR-V for OpenCL, as `mvt import` writes it.
include "imported/spirv.td"

def SPIRV : DerivedTarget<"spirv", LlvmSpirvTable> {
  let Description = "SPIR-V for OpenCL";
}
