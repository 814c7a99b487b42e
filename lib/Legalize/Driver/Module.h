//===- Module.h - The state of one run over a module ----------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_MODULE_H
#define MVTKIT_LIB_LEGALIZE_MODULE_H

#include "Legalize/Runtime/Runtime.h"
#include "llvm/IR/ValueMap.h"
#include <deque>

namespace mvtkit::lowering {

struct OfferedConfig : llvm::ValueMapConfig<llvm::Instruction *> {
  enum { FollowRAUW = false };
};
/// The Custom instructions that are not to be offered to a callback again.
using OfferedSet = llvm::ValueMap<llvm::Instruction *, bool, OfferedConfig>;

class ModuleLegalizer final : public Runtime {
public:
  ModuleLegalizer(llvm::Module &M, const Target &T,
                  const LegalizeOptions &Options,
                  const BitcodeLibraries &Bitcode);

  llvm::Expected<bool> run();
  /// In place of run(), on a legal module: offers its Custom instructions to
  /// the callbacks, and returns whether they replaced any. With \p IsLast, they
  /// must not.
  llvm::Expected<bool> offerCustom(OfferedSet &Offered, bool IsLast);

  /// The instruction at hand, for errors.
  const llvm::Instruction *Current = nullptr;

  /// Reports, and returns false, if a value of \p Type is over the size limit.
  bool admits(Builder &B, llvm::Type *Type);
  /// Likewise if a parameter that only a register can carry gets none.
  bool admits(const Signature &Sig, llvm::AttributeList Attrs);

  void noteAssumedVScale() override;
  void fail(const llvm::Twine &Why, Finding::Kind Code) override;
  void fail(const llvm::Twine &Why) { fail(Why, Finding::Refused); }
  bool failed() const { return Error.has_value(); }

private:
  llvm::Function *enqueue(Job J) override;
  Builder &builderFor(const llvm::Function &Fn);
  /// Returns whether the module changed.
  bool lowerCallForms();
  void chooseVScale();
  void recordVScale();
  bool offerCustom(llvm::Function &Fn, OfferedSet &Offered, bool IsLast);
  /// Returns the whole of what LowerCustomParts builds for \p I, or null.
  llvm::Value *askForParts(llvm::Instruction &I, Builder &B);
  void removeUnused();

  llvm::DenseMap<llvm::Type *, uint64_t> Sizes;
  llvm::SmallVector<std::pair<llvm::Function *, const Signature *>, 0>
      Rewritten;
  std::deque<Job> Jobs;
  llvm::Function *CurrentFunction = nullptr;
  std::optional<Finding> Error;
  /// The function whose vscale_range excludes VScale, if any does.
  std::string OutOfRange;
  bool AssumesVScale = false;
};

/// Legalizes or builds the body of one function. Returns whether it changed.
bool runJob(ModuleLegalizer &Owner, const Job &J);

/// If \p Call is inline assembly with no text, and with operands that are not
/// simply registers, passes those through memory. Returns whether it did.
bool lowerBarrier(llvm::CallInst &Call, const Legality &Rules);

/// The array of as many bytes as \p Type takes in memory.
llvm::Type *getBytesOf(llvm::Type *Type, const llvm::DataLayout &DL);

/// Gives each global a type that the backend can declare. Returns whether any
/// needed one.
llvm::Expected<bool> redeclareVariables(llvm::Module &M, const Legality &Rules);

/// Where the module has debug information, gives a finished helper its own.
void describeHelper(llvm::Function &Helper);

/// Tells debuggers and loaders that each function with a rewritten signature,
/// given with it, no longer has the type of its source.
void describeSignatures(
    llvm::ArrayRef<std::pair<llvm::Function *, const Signature *>> Rewritten,
    const Platform &On);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_MODULE_H
