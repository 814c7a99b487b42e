// Written by `mvt import`.
include "mvtkit/Target.td"

def LlvmBpfTable : Target<"llvm-bpf"> {
  let Description = "LLVM's bpfel";
  let DataLayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
  let HasUnalignedAccess = false;
  let MaxInlineStores = 128;
  let AtomicWidths = [8, 16, 32, 64];
  let Registers = [
    RegisterFile<"GPR32", [i32]>,
    RegisterFile<"GPR", [i64]>,
  ];
  let Rules = [
    Legal<[bswap], [i64]>,
    Custom<[sdiv, srem], [i32, i64]>,
    Promote<[bswap], [i32], i64>,
  ];
}
