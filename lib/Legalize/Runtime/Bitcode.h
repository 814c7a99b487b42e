//===- Bitcode.h - Routines from libraries of IR --------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_RUNTIME_BITCODE_H
#define MVTKIT_LIB_LEGALIZE_RUNTIME_BITCODE_H

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

namespace mvtkit::lowering {

/// The libraries of one run over a module. What is linked stays external until
/// finish(), so that each routine is seen to be the one that calls mean.
class BitcodeLibraries {
public:
  explicit BitcodeLibraries(llvm::Module &M) : M(M) {}
  llvm::Error open(llvm::ArrayRef<std::string> Paths, const Target &T);

  bool defines(llvm::StringRef Name) const { return Defined.contains(Name); }
  /// Links what the module lacks, and returns whether there was any.
  llvm::Expected<bool> link();
  /// Makes that internal, and returns whether there is any.
  llvm::Expected<bool> finish();

private:
  llvm::Expected<std::unique_ptr<llvm::Module>> read(llvm::StringRef Path);

  llvm::Module &M;
  llvm::ArrayRef<std::string> Paths;
  /// For each symbol, the first library that has it.
  llvm::StringMap<unsigned> Defined;
  /// What the program declares for reasons of its own, and what was linked.
  llvm::StringSet<> Foreign, Linked;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_RUNTIME_BITCODE_H
