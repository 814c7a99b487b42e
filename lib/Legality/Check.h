//===- Check.h - The exceptions to the legal form -------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CHECK_H
#define MVTKIT_LIB_LEGALIZE_CHECK_H

#include "Legality/Legality.h"
#include "Legality/SignaturePolicy.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Value.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace mvtkit {

/// Judges instructions in their context: an illegal type is allowed beside a
/// load or store, within a pattern, and as glue.
class Checker {
public:
  /// \p Signatures answers for the whole module, \p Rules for one function.
  Checker(Legality &Rules, Legality &Signatures, SignaturePolicy &Policy)
      : Rules(Rules), Signatures(Signatures), Policy(Policy) {}

  /// Whether \p I calls with a signature that must be rewritten.
  bool hasIllegalSignature(const llvm::Instruction &I);
  /// Whether \p I, which has the fault \p F by itself, is legal where it
  /// stands.
  bool excuses(const llvm::Instruction &I, Fault F);
  /// Whether IR or an ABI dictates the types that \p I takes and gives.
  bool isBoundary(const llvm::Instruction &I);

private:
  bool isLegal(const llvm::Value *V) { return Rules.allows(V->getType()); }
  bool isNarrowAccess(const llvm::Instruction &I);
  bool isForeign(const llvm::Value *V);
  bool isLimbOf(const llvm::Value *Part, const llvm::Value &Whole);
  bool isUnpacking(const llvm::Instruction &I);
  bool isPacking(const llvm::Instruction &I);
  bool feedsBoundary(const llvm::Instruction &I);

  Legality &Rules, &Signatures;
  SignaturePolicy &Policy;
  llvm::SmallPtrSet<const llvm::Value *, 8> Visiting;
};

/// Describes a fault of \p I, or with null \p I of the signature of \p F.
Finding makeFinding(const llvm::Function &F, const llvm::Instruction *I,
                    const llvm::Twine &Message);

/// The table's data layout where \p M has none, and otherwise its own.
llvm::Expected<llvm::DataLayout> getEffectiveDataLayout(const llvm::Module &M,
                                                        const Target &T);

/// The features that \p F adds to the target's.
std::string getFeatures(const llvm::Function &F,
                        const LegalizeOptions &Options);

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALIZE_CHECK_H
