//===- PassParameterFuzzer.cpp - Any parameters make a pass ---------------===//
//
// Wrong parameters make one that reports them, so that the host can go on.
//
//===----------------------------------------------------------------------===//

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include <cstdlib>

using namespace llvm;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  // Stay out of other folders, and of LLVM's own pipeline syntax.
  StringRef Parameters(Data, Size);
  if (Parameters.find_first_of("/,()") != StringRef::npos)
    return -1;
  PassBuilder Builder;
  llvmGetPassPluginInfo().RegisterPassBuilderCallbacks(Builder);
  ModulePassManager Passes;
  if (errorToBool(Builder.parsePassPipeline(
          Passes, ("mvt-legalize<" + Parameters + ">").str())) ||
      Passes.isEmpty())
    abort();
  return 0;
}
