// x86-64 with SSE2, as `mvt import` writes it.
include "imported/x86-64.td"

def X86_64 : DerivedTarget<"x86-64", LlvmX8664Table> {
  let Description = "x86-64 with SSE2";
}
