// 32-bit PowerPC with no runtime library.
include "imported/powerpc.td"

def PowerPC : DerivedTarget<"powerpc", LlvmPowerpcTable> {
  let HasRuntimeLibrary = false;
}
