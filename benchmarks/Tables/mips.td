// Big-endian MIPS32r2 with no runtime library.
include "imported/mips.td"

def MIPS : DerivedTarget<"mips", LlvmMipsTable> {
  let HasRuntimeLibrary = false;
}
