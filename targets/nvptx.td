// NVIDIA PTX, 64-bit, as `mvt import` writes it.
include "imported/nvptx.td"

def NVPTX : DerivedTarget<"nvptx", LlvmNvptxTable> {
  let Description = "NVIDIA PTX, 64-bit";
}
