//===- Pipeline.h - The IR legalizer in a backend's pipeline --------------===//
//
// Add the pass at the end of addIRPasses(). It legalizes each function for the
// features of its subtarget.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_CODEGEN_PIPELINE_H
#define MVTKIT_CODEGEN_PIPELINE_H

#include "mvtkit/Legalize/Passes.h"
#include "llvm/Pass.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mvtkit {

/// For TargetPassConfig::addPass(). \p T and \p TM must outlive the pass.
llvm::ModulePass *createLegalizePass(const Table &T,
                                     const llvm::TargetMachine &TM,
                                     LegalizeOptions Options = {});

/// For CodeGenPassBuilder::addModulePass(), or any ModulePassManager.
LegalizePass makeLegalizePass(const Table &T, const llvm::TargetMachine &TM,
                              LegalizeOptions Options = {});

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_PIPELINE_H
