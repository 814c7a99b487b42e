// WebAssembly, 32-bit, as `mvt import` writes it.
include "imported/wasm32.td"

def Wasm32 : DerivedTarget<"wasm32", LlvmWasm32Table> {
  let Description = "WebAssembly, 32-bit";
}
