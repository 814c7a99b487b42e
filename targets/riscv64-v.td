// RISC-V 64 with the V extension, as `mvt import` writes it.
include "imported/riscv64-v.td"

def RISCV64V : DerivedTarget<"riscv64-v", LlvmRiscv64VTable> {
  let Description = "RISC-V 64 with the V extension";
}
