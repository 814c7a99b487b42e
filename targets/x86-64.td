// x86-64 with SSE2: LLVM's own tables, with corrections.
include "imported/x86-64.td"

def X86_64 : DerivedTarget<"x86-64", LlvmX8664Table> {
  let Description = "x86-64 with SSE2";
  let Rules = [
    // Nothing selects it.
    Expand<[canonicalize], [v8f16]>,
  ];
}
