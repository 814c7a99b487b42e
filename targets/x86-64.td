// x86-64 with SSE2: LLVM's own tables, with corrections.
include "imported/x86-64.td"

def X86_64 : DerivedTarget<"x86-64", LlvmX8664Table> {
  let Description = "x86-64 with SSE2";
  let Rules = [
    // The backend folds a load into cvtps2dq even where it is not aligned.
    Expand<[lrint], [v4i32], from = [v4f32]>,
    // Nothing selects it.
    Expand<[canonicalize], [v8f16]>,
  ];
}
