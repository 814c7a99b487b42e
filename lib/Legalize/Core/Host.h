//===- Host.h - What a builder asks of the run that it is part of ---------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_HOST_H
#define MVTKIT_LIB_LEGALIZE_CORE_HOST_H

#include "Legality/Platform.h"
#include "Legalize/Core/Memory.h"

namespace mvtkit::lowering {

class Host {
public:
  Host(llvm::Module &M, const Target &T, const LegalizeOptions &Options)
      : M(M), On(T, M), Options(Options) {}
  Host(const Host &) = delete;

  llvm::Module &M;
  const Platform On;
  const LegalizeOptions &Options;

  /// Builds an operation that the table lacks.
  virtual Val expand(const Request &R) = 0;
  /// See Builder::callHelper().
  virtual Val callHelper(const llvm::Twine &Name, llvm::ArrayRef<Val> Args,
                         const Shape &Result,
                         std::function<Val(llvm::ArrayRef<Val>)> Body) = 0;
  /// A private constant global that holds \p C.
  virtual Access constantData(Builder &B, llvm::Constant *C) = 0;
  /// Records the first error.
  virtual void fail(const llvm::Twine &Why, Finding::Kind Code) = 0;

  /// Some code now holds for one vscale only.
  virtual void noteAssumedVScale() = 0;
  /// Some store now reads the bytes around it, or those that it writes.
  void noteReadsWhatItWrites() { ReadsWhatItWrites = true; }
  /// Some load is now a cmpxchg.
  void noteWritesWhatItReads() { WritesWhatItReads = true; }
  /// Some access now covers the whole word around it.
  void noteWordAccess(llvm::Align Word) { Widest = std::max(Widest, Word); }

protected:
  ~Host() = default;

  bool ReadsWhatItWrites = false, WritesWhatItReads = false;
  llvm::Align Widest;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_HOST_H
