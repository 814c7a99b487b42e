// eBPF: LLVM's own tables, with corrections.
include "imported/bpf.td"

def BPF : DerivedTarget<"bpf", LlvmBpfTable> {
  let Description = "eBPF";
  // The kernel links nothing into a program.
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let MaxArgumentRegisters = 5;
  let MaxReturnRegisters = 1;
  let AtomicWidths = [32, 64];
  let Rules = [
    // Their custom lowering is an error message.
    Expand<[sdiv, srem], [i32, i64]>,
  ];
}
