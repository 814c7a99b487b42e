// SPIR-V for OpenCL: LLVM's own tables, with corrections.
include "imported/spirv.td"

// i128 needs an extension.
defvar CoreInts = !listremove(Ints, [i128]);
defvar Masks = [v2i1, v3i1, v4i1, v8i1, v16i1];

def SPIRV : DerivedTarget<"spirv", LlvmSpirvTable> {
  let Description = "SPIR-V for OpenCL";
  let Registers = [
    RegisterFile<"Scalar", !listconcat(CoreInts, Floats)>,
    RegisterFile<"Vector", !listconcat(IntVectors, FloatVectors, Masks)>,
  ];
  // SPIR-V has no vectors of pointers.
  let Preferences = !foreach(Space, !range(10),
      Prefer<Scalarize, !foreach(N, [2, 3, 4, 8, 16], Vec<N, Ptr<Space>>)>);
  let AtomicWidths = [32, 64];
  let MaxReturnRegisters = 1;
  let Rules = [
    // The backend does not recognize the double-width form.
    Expand<[umul_lohi, smul_lohi], !listconcat(CoreInts, IntVectors)>,
    // A vector of booleans has only logic, and no bits.
    Expand<[add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, icmp, load,
            store, bitcast, fptoui, fptosi, uitofp, sitofp, ptrtoint, inttoptr],
           Masks>,
    // These need an extension, or do not exist.
    Expand<[atomicrmw_nand, atomicrmw_uinc_wrap, atomicrmw_udec_wrap,
            atomicrmw_usub_cond, atomicrmw_usub_sat], CoreInts>,
    Expand<[atomicrmw], Floats>,
    // It needs an extension.
    Expand<[bitreverse], !listconcat(CoreInts, IntVectors)>,
    // SPIR-V wants a vector of exponents, and IR has one for all lanes.
    Expand<[powi], FloatVectors>,
  ];
}
