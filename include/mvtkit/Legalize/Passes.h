//===- Passes.h - The legalizer and the checker as passes -----------------===//
//
// Errors go to the diagnostic handler of the module's context. LLVM's default
// handler exits the process on an error; install your own to go on.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LEGALIZE_PASSES_H
#define MVTKIT_LEGALIZE_PASSES_H

#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class ModulePass;
} // namespace llvm

namespace mvtkit {

/// Runs legalize(). After an error every function's body is `unreachable`, so
/// that the rest of a pipeline can run out on valid IR.
class LegalizePass : public llvm::PassInfoMixin<LegalizePass> {
public:
  explicit LegalizePass(Target T, LegalizeOptions Options = {})
      : T(std::move(T)), Options(std::move(Options)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  /// Also runs on `optnone` functions and under `-opt-bisect-limit`.
  static bool isRequired() { return true; }

private:
  Target T;
  LegalizeOptions Options;
};

/// Runs check(), and reports what it finds as one error.
class CheckPass : public llvm::PassInfoMixin<CheckPass> {
public:
  explicit CheckPass(Target T, LegalizeOptions Options = {})
      : T(std::move(T)), Options(std::move(Options)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  Target T;
  LegalizeOptions Options;
};

/// LegalizePass for the legacy pass manager, which runs a backend's passes.
llvm::ModulePass *createLegalizePass(Target T, LegalizeOptions Options = {});

} // namespace mvtkit

#endif // MVTKIT_LEGALIZE_PASSES_H
