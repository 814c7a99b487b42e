// NVIDIA PTX, 64-bit: LLVM's own tables, with corrections.
include "imported/nvptx.td"

def NVPTX : DerivedTarget<"nvptx", LlvmNvptxTable> {
  let Description = "NVIDIA PTX, 64-bit";
  // Before sm_70, a load or a store can be no more than relaxed.
  let HasAtomicLoadStore = false;
  let Rules = [
    // These instructions are approximate, and selected only with `afn`.
    Expand<[sin, cos, tanh], Floats>,
    // Nothing selects these.
    Expand<[pow, lround, llround, lrint, llrint], !listconcat(Floats, [v2f16, v2bf16])>,
    Expand<[canonicalize], [bf16, v2f16, v2bf16]>,
  ];
}
