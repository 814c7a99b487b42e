//===- Toolchain.h - A user's compiler and emulator -----------------------===//

#ifndef MVTKIT_FUZZ_TOOLCHAIN_H
#define MVTKIT_FUZZ_TOOLCHAIN_H

#include "llvm/Support/Error.h"
#include <set>

namespace llvm {
class Module;
} // namespace llvm

namespace mvtkit::fuzz {

/// What a compiler made of a module.
struct Compiled {
  /// The instructions in assembly, or the bytes of code in an object.
  uint64_t Size = 0;
  /// The library routines that it names.
  std::set<std::string> Routines;
};

/// Runs shell commands in child processes. Threads may share it.
struct Toolchain {
  /// Called as `Compile IN.bc -o OUT` and `Run OUT`. Without the second,
  /// nothing is run.
  std::string Compile, Run;
  /// The limit on each call of either.
  unsigned Seconds = 20;

  /// Compiles \p M and, with \p AndRun, runs it, which must give status 0. An
  /// error is one line that says what went wrong.
  llvm::Expected<Compiled> build(const llvm::Module &M, bool AndRun) const;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_TOOLCHAIN_H
