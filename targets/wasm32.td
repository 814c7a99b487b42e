// WebAssembly, 32-bit: LLVM's own tables, with corrections.
include "imported/wasm32.td"

def Wasm32 : DerivedTarget<"wasm32", LlvmWasm32Table> {
  let Description = "WebAssembly, 32-bit";
  // Without threads the backend makes any atomic a plain access, and the
  // libraries have no __atomic routines. With them, it calls those itself.
  let AtomicWidths = [8, 16, 32, 64, 128, 256, 512, 1024];
  let HasUnalignedAtomics = true;
}
