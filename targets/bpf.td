// eBPF, as `mvt import` writes it.
include "imported/bpf.td"

def BPF : DerivedTarget<"bpf", LlvmBpfTable> {
  let Description = "eBPF";
}
