//===- Module.h - The state of one run over a module ----------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_MODULE_H
#define MVTKIT_LIB_LEGALIZE_MODULE_H

#include "Legality/SignaturePolicy.h"
#include "Legalize/Rules/Memory/Memory.h"
#include "Legalize/Runtime/Routines.h"
#include "Legalize/Runtime/Signature.h"
#include "Legalize/Select/Selector.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include <deque>
#include <map>

namespace mvtkit::lowering {

/// A function whose body is yet to be legalized, or built.
struct Job {
  llvm::Function *Fn;
  Builder *B;
  /// Where the signature changed: the emptied function whose arguments the body
  /// still uses.
  llvm::Function *Former = nullptr;
  /// For a helper, what builds its body.
  std::function<Val(llvm::ArrayRef<Val>)> Body;
};

class ModuleLegalizer {
public:
  ModuleLegalizer(llvm::Module &M, const Target &T,
                  const LegalizeOptions &Options);

  llvm::Expected<bool> run();

  llvm::Module &M;
  const Target &T;
  const LegalizeOptions &Options;
  const Platform On;
  SignaturePolicy Policy;
  /// The instruction at hand, for errors.
  const llvm::Instruction *Current = nullptr;

  Val expand(const Request &R) { return Choices.expand(R); }
  Selector Choices;

  /// The builder with the module's own features.
  Builder &signatureBuilder(const Builder &) { return builder(""); }
  const Signature &signature(Builder &B, llvm::FunctionType *Type, bool Keep);
  /// Reports, and returns false, if a value of \p Type is over the size limit.
  bool admits(Builder &B, llvm::Type *Type);
  /// Likewise if a parameter that only a register can carry gets none.
  bool admits(const Signature &Sig, llvm::AttributeList Attrs);

  /// The helper with this name for the function that \p B is in. The first
  /// time, \p Body is queued to build it.
  llvm::Function *helper(Builder &B, const llvm::Twine &Name,
                         llvm::FunctionType *Type,
                         std::function<Val(llvm::ArrayRef<Val>)> Body);
  Routines &routines();
  /// Gives \p Fn its legal signature and queues its body. Returns the function
  /// that takes its place.
  llvm::Function *enqueue(Job J);

  /// A private constant global that holds \p C.
  Access constantData(Builder &B, llvm::Constant *C);
  /// Some store now reads the bytes around it, or those that it writes.
  void noteReadsWhatItWrites() { ReadsWhatItWrites = true; }

  /// Some load is now a cmpxchg.
  void noteWritesWhatItReads() { WritesWhatItReads = true; }
  /// Some access now covers the whole word around it.
  void noteWordAccess(llvm::Align Word) { Widest = std::max(Widest, Word); }

  /// Some code now holds for one vscale only.
  void noteAssumedVScale();

  /// Records the first error.
  void fail(const llvm::Twine &Why);
  bool failed() const { return Error.has_value(); }

private:
  Builder &builder(llvm::StringRef Features);
  void chooseVScale();
  void recordVScale();
  llvm::AttributeSet inheritedAttributes(const llvm::Function &Caller);
  llvm::Function *createHelper(Builder &B, const llvm::Twine &Name,
                               llvm::FunctionType *Type,
                               llvm::AttributeSet Attrs);
  bool lowerCustom(const Job &J);
  void removeUnused();

  llvm::StringMap<Target> Targets;
  std::map<const Target *, Builder> Builders;
  std::map<std::tuple<Builder *, llvm::FunctionType *, bool>, Signature>
      Signatures;
  using HelperKey =
      std::tuple<Builder *, llvm::AttributeSet, llvm::CachedHashString>;
  llvm::MapVector<HelperKey, llvm::Function *> Helpers;
  llvm::DenseMap<llvm::AttributeSet, llvm::AttributeSet> Inherited;
  llvm::DenseMap<std::pair<Builder *, llvm::AttributeSet>, std::string> Origins;
  std::unique_ptr<Routines> Library;
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> Data;
  llvm::DenseMap<llvm::Type *, uint64_t> Sizes;
  llvm::SmallVector<std::pair<llvm::Function *, const Signature *>, 0>
      Rewritten;
  std::deque<Job> Jobs;
  llvm::Function *CurrentFunction = nullptr;
  std::optional<Finding> Error;
  bool ReadsWhatItWrites = false, WritesWhatItReads = false;
  llvm::Align Widest;
  /// The one vscale of a table without scalable registers, and the function
  /// whose vscale_range excludes it, if any does.
  unsigned VScale = 0;
  std::string OutOfRange;
  bool AssumesVScale = false;
};

/// Legalizes or builds the body of one function. Returns whether it changed.
bool runJob(ModuleLegalizer &Owner, const Job &J);

/// Where the module has debug information, gives a finished helper its own.
void describeHelper(llvm::Function &Helper);

/// Tells debuggers and loaders that each function with a rewritten signature,
/// given with it, no longer has the type of its source.
void describeSignatures(
    llvm::ArrayRef<std::pair<llvm::Function *, const Signature *>> Rewritten,
    const Platform &On);

/// Removes the promises that memory is only written, that accesses through two
/// pointers never meet and, with \p LoadsWrite, that memory is only read.
void relaxMemoryAttributes(llvm::Module &M, bool LoadsWrite);
/// Aligns and pads variables, so that a word that holds a part of one holds
/// nothing else.
void padVariables(llvm::Module &M, llvm::Align Word);
bool canPad(const llvm::GlobalVariable &Global);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_MODULE_H
