// SPIR-V for OpenCL: LLVM's own tables, with corrections.
include "imported/spirv.td"

// i128 needs an extension.
defvar CoreInts = !listremove(Ints, [i128]);

def SPIRV : DerivedTarget<"spirv", LlvmSpirvTable> {
  let Description = "SPIR-V for OpenCL";
  let Registers = [
    RegisterFile<"Scalar", !listconcat(CoreInts, Floats)>,
    RegisterFile<"Vector", !listconcat(IntVectors, FloatVectors)>,
  ];
  let AtomicWidths = [32, 64];
  let MaxReturnRegisters = 1;
  let Rules = [
    // The backend does not recognize the double-width form.
    Expand<[umul_lohi, smul_lohi], !listconcat(CoreInts, IntVectors)>,
  ];
}
