//===- Patterns.h - The operations that IR lacks, as plain IR -------------===//
//
// Each is one fixed pattern of ordinary instructions, so that legalized code
// still runs anywhere. The steps for a result that nothing uses may be missing.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TARGET_PATTERNS_H
#define MVTKIT_TARGET_PATTERNS_H

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Intrinsics.h"
#include <set>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace mvtkit {

/// Where the steps of a pattern go.
struct PatternSink {
  llvm::function_ref<llvm::Value *(llvm::Instruction *)> Insert;
  llvm::function_ref<llvm::Value *(llvm::Intrinsic::ID, llvm::Type *Result,
                                   llvm::ArrayRef<llvm::Value *>)>
      Call;
};

/// Builds \p O on \p Type, the one that rules name, and returns its results.
llvm::SmallVector<llvm::Value *, 2>
buildPattern(Op O, llvm::Type *Type, llvm::ArrayRef<llvm::Value *> Operands,
             PatternSink To);

/// Whether the pattern of \p O uses its operand \p I more than once.
bool usesTwice(Op O, unsigned I);

/// The instructions that compute one result of a pattern.
struct Occurrence {
  OpUse Use;
  /// Which result that is.
  unsigned Result;
  llvm::SmallVector<llvm::Value *, 3> Operands;
  llvm::SmallVector<const llvm::Instruction *, 8> Steps;
};

/// The pattern that \p I is a result of, among those that are Legal or Custom.
std::optional<Occurrence> matchPattern(const llvm::Instruction &I,
                                       const Target &T);

/// Whether \p I is such a result, or serves only such results as a step.
bool isInPattern(const llvm::Instruction &I, const Target &T);

/// Counts each pattern as one operation.
class PatternCounter {
public:
  explicit PatternCounter(const Target &T) : T(T) {}

  /// Whether \p I, which is shown after its users, is an operation that has not
  /// been counted. \p Pattern is the pattern that it is a result of, if any.
  bool counts(const llvm::Instruction &I, std::optional<OpUse> &Pattern);

private:
  const Target &T;
  llvm::SmallPtrSet<const llvm::Instruction *, 16> Steps;
  /// The instruction of each, and its operands.
  std::set<std::pair<Op, llvm::SmallVector<llvm::Value *, 3>>> Counted;
};

} // namespace mvtkit

#endif // MVTKIT_TARGET_PATTERNS_H
