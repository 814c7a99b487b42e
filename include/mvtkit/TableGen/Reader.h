//===- Reader.h - From a .td file to a table ------------------------------===//
//
// LLVM's TableGen parser keeps global state and exits on some errors. So this
// layer is for programs with one thread, and not for plugins or libraries: give
// those a built-in, generated or JSON table.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TABLEGEN_READER_H
#define MVTKIT_TABLEGEN_READER_H

#include "mvtkit/Target/Table.h"
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Record;
class RecordKeeper;
} // namespace llvm

namespace mvtkit {

struct ParseOptions {
  /// Where to look for included files, after the folder of the file itself.
  /// One of them must hold mvtkit/Target.td.
  std::vector<std::string> IncludeDirs;
  /// Names that `#ifdef` finds defined.
  std::vector<std::string> Macros;
};

/// Parses the file at \p Path, or standard input for "-". Prints what is wrong
/// with it and returns false if anything is. The source text stays in
/// `llvm::SrcMgr` until the next call.
bool parseRecords(llvm::StringRef Path, const ParseOptions &Options,
                  llvm::RecordKeeper &Records);

/// The paths of the files that the last parseRecords() read.
std::vector<std::string> getParsedFiles();

/// The `Target` record that no other derives from.
llvm::Expected<const llvm::Record *>
findTargetRecord(const llvm::RecordKeeper &Records);

/// Builds and verifies the table of the file that was parsed last.
llvm::Expected<std::shared_ptr<const Table>>
readTable(const llvm::RecordKeeper &Records);

/// Reads a `Target` record that is only a part of a table, and so is not
/// verified.
llvm::Expected<std::shared_ptr<const Table>>
readPartialTable(const llvm::Record &Def);

} // namespace mvtkit

#endif // MVTKIT_TABLEGEN_READER_H
