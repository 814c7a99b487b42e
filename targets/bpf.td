// eBPF: LLVM's own tables, with corrections.
include "imported/bpf.td"

def BPF : DerivedTarget<"bpf", LlvmBpfTable> {
  let Description = "eBPF";
  // The kernel links nothing into a program.
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  // The backend refuses any signature that does not fit these.
  let SplitSignatures = true;
  let Triples = ["bpf*"];
  let MaxArgumentRegisters = 5;
  let MaxReturnRegisters = 1;
  // The stack has 512 bytes, and LLVM interleaves the lanes of inline code.
  let MaxInlineLanes = 1;
  let AtomicWidths = [32, 64];
  let HasAtomicLoadStore = false;
  let HasFence = false;
  let Rules = [
    // Their custom lowering is an error message.
    Expand<[sdiv, srem], [i32, i64]>,
    // Nothing selects the other kinds.
    Expand<[atomicrmw], [i32, i64]>,
    Legal<[atomicrmw_xchg, atomicrmw_add, atomicrmw_sub, atomicrmw_and,
           atomicrmw_or, atomicrmw_xor], [i32, i64]>,
    // LLVM's own expansion keeps fewer values alive.
    Legal<[usub_with_overflow], [i32]>,
  ];
}
