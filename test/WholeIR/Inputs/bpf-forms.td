// BPF's registers and signatures, with the call forms that it lacks.
include "mvtkit/targets/bpf.td"

def WithForms : DerivedTarget<"bpf-forms", BPF> {
  let HasVarArgs = true;
  let HasDynamicAlloca = true;
}
