// NVIDIA PTX, 64-bit: LLVM's own tables, with corrections.
include "imported/nvptx.td"

def NVPTX : DerivedTarget<"nvptx", LlvmNvptxTable> {
  let Description = "NVIDIA PTX, 64-bit";
}
