//===- Machine.h - Options that say where generated cases will run --------===//

#ifndef MVTKIT_TOOLS_MVT_MACHINE_H
#define MVTKIT_TOOLS_MVT_MACHINE_H

#include "Command.h"
#include "mvtkit/Fuzz/CheckedProgram.h"
#include "mvtkit/Fuzz/Toolchain.h"

namespace mvtkit {

struct MachineOptions {
  explicit MachineOptions(Command &C);
  llvm::Triple getTriple() const;
  /// The layout is that of \p T, if there is a table and it has one.
  llvm::Expected<fuzz::CheckOptions> get(const Target *T) const;

  llvm::cl::opt<std::string> TripleName, Layout;
  llvm::cl::opt<unsigned> VScale, AddressSpace;
  llvm::cl::opt<bool> AnyNaN;
};

/// `--llc`, `--run` and `--timeout`.
struct ToolchainOptions {
  explicit ToolchainOptions(Command &C);
  llvm::Expected<fuzz::Toolchain> get() const;

  llvm::cl::opt<std::string> Compile, Run;
  llvm::cl::opt<unsigned> Seconds;
};

/// Reads a type that a case can be made for.
llvm::Expected<VT> parseCaseType(llvm::StringRef Name);

} // namespace mvtkit

#endif // MVTKIT_TOOLS_MVT_MACHINE_H
