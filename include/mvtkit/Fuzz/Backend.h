//===- Backend.h - Cases on a real backend --------------------------------===//

#ifndef MVTKIT_FUZZ_BACKEND_H
#define MVTKIT_FUZZ_BACKEND_H

#include "mvtkit/Fuzz/CheckedProgram.h"
#include "mvtkit/Fuzz/Toolchain.h"

namespace mvtkit::fuzz {

/// A backend with the legalizer in its pipeline. Threads may share it.
struct Backend {
  const Target &T;
  Toolchain Tools;
  llvm::Triple Triple;
  CheckOptions Machine;
  /// It has no legalizer after all, and so is given legal IR.
  bool LegalizeFirst = false;

  /// Compiles \p Program, which may be changed, and runs its `main`.
  Verdict tryProgram(llvm::Module &Program) const;

  /// Compares each of \p Cases, which have one context, with the evaluator.
  /// They are compiled together. It ends at the first failure, and can be
  /// called again for those that have no verdict yet.
  void tryCases(llvm::ArrayRef<Case> Cases,
                llvm::MutableArrayRef<std::optional<Verdict>> Verdicts) const;

  /// The options of `mvt fuzz` that name this backend.
  std::vector<std::string> getFlags() const;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_BACKEND_H
