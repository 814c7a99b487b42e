//===- Bootstrap.cpp - The generator that builds MVTKit itself ------------===//
//
// Emitters register themselves, so this only hands over to TableGen.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TableGen/Main.h"

int main(int Argc, char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  llvm::cl::ParseCommandLineOptions(Argc, Argv);
  return llvm::TableGenMain(Argv[0], llvm::MultiFileTableGenMainFn());
}
