//===- Command.h - What the subcommands of mvt share ----------------------===//
//
// A subcommand is one file with a static Command and its options:
//
//   static Expected<int> run();
//   static Command Check("check", "List what is illegal in a module", run);
//   static TargetOptions Table(Check);
//   static cl::opt<std::string> Input(cl::Positional, cl::sub(Check));
//
// Tool.h has writeOutput(), through which every file is written.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TOOLS_MVT_COMMAND_H
#define MVTKIT_TOOLS_MVT_COMMAND_H

#include "Tool.h"
#include "mvtkit/Target/Target.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"

namespace llvm {
class RecordKeeper;
} // namespace llvm

namespace mvtkit {

class Command : public llvm::cl::SubCommand {
public:
  /// Returns the exit status. An error is printed, and means status 1.
  using Action = llvm::Expected<int> (*)();

  Command(llvm::StringRef Name, llvm::StringRef Description, Action Run);

  const Action Run;
};

/// `--json`.
struct JSONOption : llvm::cl::opt<bool> {
  explicit JSONOption(Command &C);
};

/// Prints \p Value and a newline to standard output.
void printJSON(const llvm::json::Value &Value);

/// Parses a .td file, and protects it and what it includes from being written.
llvm::Error parseTable(llvm::StringRef Path,
                       llvm::ArrayRef<std::string> IncludeDirs,
                       llvm::RecordKeeper &Records);

/// Loads a built-in table by name, or a .td or JSON file.
llvm::Expected<Target> loadTarget(llvm::StringRef Name,
                                  llvm::StringRef Features,
                                  llvm::ArrayRef<std::string> IncludeDirs = {});

/// Makes LLVM's backends known to its registry.
void registerBackends();

/// Reads a type by its name or as IR writes it.
llvm::Expected<VT> parseTypeArgument(llvm::StringRef Text);

/// `--target`, `--features` and `-I`.
struct TargetOptions {
  explicit TargetOptions(Command &C);
  llvm::Expected<Target> load() const;

  llvm::cl::opt<std::string> Name;
  llvm::cl::opt<std::string> Features;
  llvm::cl::list<std::string> IncludeDirs;
};

} // namespace mvtkit

#endif // MVTKIT_TOOLS_MVT_COMMAND_H
