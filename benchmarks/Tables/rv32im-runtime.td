// RV32IM as LLVM's backend sees it: with a runtime library to call.
include "rv32im.td"

def RV32IMRuntime : DerivedTarget<"rv32im-runtime", RV32IM> {
  let HasRuntimeLibrary = true;
}
