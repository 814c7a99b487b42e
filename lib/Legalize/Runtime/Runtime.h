//===- Runtime.h - What the code of one run shares ------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_RUNTIME_RUNTIME_H
#define MVTKIT_LIB_LEGALIZE_RUNTIME_RUNTIME_H

#include "Legality/SignaturePolicy.h"
#include "Legalize/Core/Host.h"
#include "Legalize/Runtime/Bitcode.h"
#include "Legalize/Runtime/Routines.h"
#include "Legalize/Runtime/Signature.h"
#include "Legalize/Select/Selector.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/MapVector.h"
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

/// Owns the builders, and the helpers, routines and data that their code uses.
class Runtime : public Host {
public:
  Runtime(llvm::Module &M, const Target &T, const LegalizeOptions &Options,
          const Catalogue &Records, const BitcodeLibraries &Bitcode)
      : Host(M, T, Options), T(T), Bitcode(Bitcode), Policy(T, M, On, Options),
        Choices(Records, Options) {}

  static Runtime &of(const Builder &B) {
    return static_cast<Runtime &>(B.Owner);
  }

  const Target &T;
  const BitcodeLibraries &Bitcode;
  SignaturePolicy Policy;

  Val expand(const Request &R) final { return Choices.expand(R); }
  Access constantData(Builder &B, llvm::Constant *C) final;
  Val callHelper(const llvm::Twine &Name, llvm::ArrayRef<Val> Args,
                 const Shape &Result,
                 std::function<Val(llvm::ArrayRef<Val>)> Body) final;

  /// The builder with the module's own features.
  Builder &signatureBuilder() { return builder(""); }
  const Signature &signature(llvm::FunctionType *Type, bool Keep);
  Routines &routines();

protected:
  ~Runtime() = default;

  /// Gives \p J's function its legal signature and queues its body. Returns the
  /// function that takes its place.
  virtual llvm::Function *enqueue(Job J) = 0;
  Builder &builder(llvm::StringRef Features);
  Builder &builder(const Target &Own);

  using HelperKey =
      std::tuple<Builder *, llvm::AttributeSet, llvm::CachedHashString>;
  llvm::MapVector<HelperKey, llvm::Function *> Helpers;
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> Data;
  /// The one vscale of a table without scalable registers.
  unsigned VScale = 0;

private:
  llvm::AttributeSet inheritedAttributes(const llvm::Function &Caller);
  llvm::Function *createHelper(Builder &B, const llvm::Twine &Name,
                               llvm::FunctionType *Type,
                               llvm::AttributeSet Attrs);

  Selector Choices;
  llvm::StringMap<Target> Targets;
  std::map<const Target *, Builder> Builders;
  std::map<std::pair<llvm::FunctionType *, bool>, Signature> Signatures;
  llvm::DenseMap<llvm::AttributeSet, llvm::AttributeSet> Inherited;
  llvm::DenseMap<std::pair<Builder *, llvm::AttributeSet>, std::string> Origins;
  std::unique_ptr<Routines> Library;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_RUNTIME_RUNTIME_H
