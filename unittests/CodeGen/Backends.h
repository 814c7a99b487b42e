//===- Backends.h - Live backends for the tests ---------------------------===//

#ifndef MVTKIT_UNITTESTS_CODEGEN_BACKENDS_H
#define MVTKIT_UNITTESTS_CODEGEN_BACKENDS_H

#include "mvtkit/CodeGen/Import.h"
#include "llvm/Support/TargetSelect.h"

namespace mvtkit {

inline void registerBackends() {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
}

inline std::unique_ptr<LiveBackend> getBackend(llvm::StringRef Triple,
                                               llvm::StringRef Features = "",
                                               llvm::StringRef CPU = "") {
  registerBackends();
  return llvm::ExitOnError()(LiveBackend::create(Triple, CPU, Features));
}

} // namespace mvtkit

#endif // MVTKIT_UNITTESTS_CODEGEN_BACKENDS_H
