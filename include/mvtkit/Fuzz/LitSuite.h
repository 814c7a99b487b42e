//===- LitSuite.h - A ready lit suite for a table -------------------------===//

#ifndef MVTKIT_FUZZ_LITSUITE_H
#define MVTKIT_FUZZ_LITSUITE_H

#include "mvtkit/Target/Target.h"
#include <map>

namespace mvtkit::fuzz {

struct LitSuiteOptions {
  /// The table's file, and the flags with which `mvt` is to read it.
  std::string TablePath;
  std::vector<std::string> TableFlags;
  /// Where to look first for `mvt`, FileCheck and the commands below.
  std::vector<std::string> ToolFolders;
  /// A shell command that compiles `IN.bc -o OUT`. May be empty.
  std::string Compile;
  /// A shell command that runs `OUT` and exits as its `main` does.
  std::string Run;
  /// For a table that has none.
  std::string DataLayout;
  /// That of the machine which runs the programs, if it has scalable registers.
  unsigned VScale = 1;
  /// The backend has no legalizer of its own.
  bool LegalizeFirst = false;
  /// The limit on each call of either command.
  unsigned Seconds = 120;
};

/// Whether \p Text is a test or the `lit.cfg.py` of a generated suite.
bool isGeneratedSuiteFile(llvm::StringRef Text);

/// Returns the text of each file of the suite, by its relative path.
llvm::Expected<std::map<std::string, std::string>>
generateLitSuite(const Target &T, const LitSuiteOptions &Options);

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_LITSUITE_H
