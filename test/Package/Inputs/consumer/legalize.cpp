#include "mvtkit/Legalize/Legalize.h"
#include "Mine.inc"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

int main() {
  llvm::ExitOnError Check;
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Problem;
  auto M = llvm::parseIRFile("-", Problem, Context);
  Check(mvtkit::legalize(*M,
                         Check(mvtkit::Target::create(mvtkit::tables::Mine))));
  llvm::outs() << *M;
}
