//===- Passes.cpp - The legalizer and the checker as passes ---------------===//

#include "mvtkit/Legalize/Passes.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

using namespace llvm;
using namespace mvtkit;

/// Drops the word that the diagnostic handler puts in front of \p Text.
static void report(Module &M, StringRef Text) {
  auto [Location, Message] = Text.rtrim().split(" error: ");
  M.getContext().emitError(Location + " " + Message);
}

static bool legalizeOrReport(Module &M, const Target &T,
                             const LegalizeOptions &Options) {
  Expected<bool> Changed = legalize(M, T, Options);
  if (Changed)
    return *Changed;
  for (Function &F : M) {
    // A helper may still be waiting for its body.
    if (F.isDeclaration() && F.hasValidDeclarationLinkage())
      continue;
    F.dropAllReferences();
    new UnreachableInst(M.getContext(),
                        BasicBlock::Create(M.getContext(), "", &F));
  }
  report(M, toString(Changed.takeError()));
  return true;
}

PreservedAnalyses LegalizePass::run(Module &M, ModuleAnalysisManager &) {
  return legalizeOrReport(M, T, Options) ? PreservedAnalyses::none()
                                         : PreservedAnalyses::all();
}

PreservedAnalyses CheckPass::run(Module &M, ModuleAnalysisManager &) {
  // One diagnostic, because a host may stop at the first.
  std::string Text;
  raw_string_ostream OS(Text);
  for (const Finding &F : check(M, T, Options)) {
    F.print(OS);
    OS << '\n';
  }
  if (!Text.empty())
    report(M, Text);
  return PreservedAnalyses::all();
}

namespace {
class LegacyLegalizePass : public ModulePass {
public:
  LegacyLegalizePass(Target T, LegalizeOptions Options)
      : ModulePass(ID), T(std::move(T)), Options(std::move(Options)) {}

  StringRef getPassName() const override { return "MVTKit legalizer"; }
  bool runOnModule(Module &M) override {
    return legalizeOrReport(M, T, Options);
  }

private:
  static inline char ID;
  Target T;
  LegalizeOptions Options;
};
} // namespace

ModulePass *mvtkit::createLegalizePass(Target T, LegalizeOptions Options) {
  return new LegacyLegalizePass(std::move(T), std::move(Options));
}
