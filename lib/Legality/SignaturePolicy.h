//===- SignaturePolicy.h - Which signatures are ours to change ------------===//
//
// An ABI is changed only where both ends of every call are legalized: in a
// local function whose calls are all in sight, and on the table's own
// architecture.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALITY_SIGNATUREPOLICY_H
#define MVTKIT_LIB_LEGALITY_SIGNATUREPOLICY_H

#include "Legality/Platform.h"
#include "mvtkit/Legalize/Legalize.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class CallBase;
class FunctionType;
} // namespace llvm

namespace mvtkit {

/// Decides which signatures stay as they are, with glue around them.
class SignaturePolicy {
public:
  SignaturePolicy(const Target &T, const llvm::Module &M, const Platform &On,
                  const LegalizeOptions &Options);
  /// Whether signatures that other modules can see are rewritten, and with them
  /// all indirect calls.
  bool splitsAll() const { return Split; }
  /// Whether those of the C and runtime libraries are too.
  bool splitsLibraries() const { return Split && !UsesHostLibraries; }
  bool keeps(const llvm::Function &F);
  bool keeps(const llvm::CallBase &Call);
  /// Settles it for a function whose calls do not agree with it yet.
  void setRewritten(const llvm::Function &F) { Kept[&F] = false; }

private:
  const Target &T;
  bool Split;
  /// A module without a triple may well be run on this machine as it is.
  bool UsesHostLibraries;
  llvm::DenseMap<const llvm::Function *, bool> Kept;
};

/// Whether each use of \p Fn is a call that can change along with its type.
/// Both ends of a musttail call must change together, so neither can.
bool isOnlyCalled(const llvm::Function &Fn);

/// What \p Call calls and with which type, looking through a statepoint.
std::pair<llvm::Value *, llvm::FunctionType *>
getCalled(const llvm::CallBase &Call);

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALITY_SIGNATUREPOLICY_H
