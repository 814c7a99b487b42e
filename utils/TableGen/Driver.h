//===- Driver.h - What mvt-tblgen offers to its emitters ------------------===//
//
// An emitter is one file, which registers itself with a static
// llvm::TableGen::Emitter::Opt. What it prints reaches the output only if it
// reports no error.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_UTILS_TABLEGEN_DRIVER_H
#define MVTKIT_UTILS_TABLEGEN_DRIVER_H

#include "mvtkit/Target/Target.h"

namespace llvm {
class RecordKeeper;
} // namespace llvm

namespace mvtkit {

/// Prints \p E and exits with status 1, if it is an error.
void exitOnError(llvm::Error E);

template <class T> T exitOnError(llvm::Expected<T> Value) {
  exitOnError(Value.takeError());
  return std::move(*Value);
}

/// The file's table, with `--features` applied. Exits if it has a mistake.
Target getTarget(const llvm::RecordKeeper &Records);

/// Writes \p T as C++, under an identifier like \p Name.
void emitTable(const Table &T, std::string Name, llvm::raw_ostream &OS);

/// Returns the path of `-o` to an emitter that writes there itself, as one that
/// fills a folder must. The driver then writes nothing.
llvm::StringRef claimOutputPath();

/// The folders that `-I` names.
llvm::ArrayRef<std::string> getIncludeFolders();

} // namespace mvtkit

#endif // MVTKIT_UTILS_TABLEGEN_DRIVER_H
