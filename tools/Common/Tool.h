//===- Tool.h - What mvt and mvt-tblgen share -----------------------------===//

#ifndef MVTKIT_UTILS_TOOL_TOOL_H
#define MVTKIT_UTILS_TOOL_TOOL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <csignal>
#include <string>
#include <vector>

namespace mvtkit {

/// Reads the command line, and exits if it is wrong or asks for help. LLVM's
/// own options are left out of the help.
void startTool(int Argc, char **Argv, llvm::StringRef Overview);

void printVersion(llvm::raw_ostream &OS);

/// Flushes standard output. Returns \p Status, or 1 if that fails.
int finishTool(int Status);

/// Prints each error in \p E to standard error, and returns 1. A message that
/// has no "location: error: " of its own gets the tool's name.
int reportError(llvm::Error E);

/// An error that has been printed already.
llvm::Error alreadyReported();

/// TableGen's parser recurses without a limit. While one of these lives,
/// running out of stack is an error in the file at \p Path, and not a crash.
class ParserGuard {
public:
  explicit ParserGuard(llvm::StringRef Path);
  ~ParserGuard();

private:
  struct sigaction Earlier;
};

/// Where the tools find mvtkit/*.td and the built-in tables' sources.
std::vector<std::string> getStandardIncludeDirs();

/// Makes writeOutput() refuse the file at \p Path, under any of its names.
void protectInput(llvm::StringRef Path);

/// Writes the file at \p Path, or standard output for "-". An earlier file is
/// replaced only once the whole of the new one is written.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace mvtkit

#endif // MVTKIT_UTILS_TOOL_TOOL_H
