//===- AutoTarget.h - The tables for a module and its functions -----------===//
//
// Both functions ask the backends that are registered with LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_CODEGEN_AUTOTARGET_H
#define MVTKIT_CODEGEN_AUTOTARGET_H

#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"

namespace mvtkit {

/// The name that stands for importForModule() on a command line.
constexpr llvm::StringLiteral AutoTargetName = "auto";

/// Returns the table for the triple of \p M, and sets \p Options to give each
/// function that of its own processor and features. \p Features are the
/// backend's, as for llc's -mattr, and the table's own `defer`.
llvm::Expected<Target> importForModule(const llvm::Module &M,
                                       llvm::StringRef Features,
                                       LegalizeOptions &Options);

/// If \p T is the built-in table of the backend that \p M is for, sets
/// \p Options likewise for the functions that name a processor or features.
llvm::Error followProcessors(const llvm::Module &M, const Target &T,
                             LegalizeOptions &Options);

/// Whether \p T is a built-in table for one of LLVM's backends. For any other,
/// followProcessors() needs no backend to be registered.
bool isImported(const Target &T);

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_AUTOTARGET_H
