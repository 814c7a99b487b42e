// SPIR-V for OpenCL: LLVM's own tables, with corrections.
include "imported/spirv.td"

def SPIRV : DerivedTarget<"spirv", LlvmSpirvTable> {
  let Description = "SPIR-V for OpenCL";
}
