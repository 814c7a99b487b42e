// eBPF: LLVM's own tables, with corrections.
include "imported/bpf.td"

def BPF : DerivedTarget<"bpf", LlvmBpfTable> {
  let Description = "eBPF";
}
