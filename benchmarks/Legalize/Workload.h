//===- Workload.h - Modules to be timed -----------------------------------===//

#ifndef MVTKIT_BENCHMARKS_LEGALIZE_WORKLOAD_H
#define MVTKIT_BENCHMARKS_LEGALIZE_WORKLOAD_H

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace mvtkit::benchmarks {

/// Functions that load values of \p Type, combine them by a random mix of
/// common operations, and store the results.
std::unique_ptr<llvm::Module> generateModule(VT Type, llvm::LLVMContext &C);

/// Reads the module at \p Path, and makes it one that \p Machine can compile.
/// Of a large library, an even sample of the functions is kept.
llvm::Expected<std::unique_ptr<llvm::Module>>
readModule(llvm::StringRef Path, const llvm::TargetMachine &Machine,
           llvm::LLVMContext &C);

} // namespace mvtkit::benchmarks

#endif // MVTKIT_BENCHMARKS_LEGALIZE_WORKLOAD_H
