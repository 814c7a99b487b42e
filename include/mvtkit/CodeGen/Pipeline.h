//===- Pipeline.h - The IR legalizer in a backend's pipeline --------------===//
//
// Each function is legalized for the features of its subtarget.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_CODEGEN_PIPELINE_H
#define MVTKIT_CODEGEN_PIPELINE_H

#include "mvtkit/Legalize/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Pass.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mvtkit {

/// Whether a backend lowers calls by a CallingConvention, or in its own way.
enum class Calls : uint8_t { Default, Own };

/// A pipeline in which the table holds. The legalizer runs before any of LLVM's
/// passes, and again after the last that makes new operations. Then each
/// operation that IR lacks is handed to the selector as its own node.
class TablePassConfig : public llvm::TargetPassConfig {
public:
  /// \p T must outlive the passes.
  TablePassConfig(llvm::TargetMachine &TM, llvm::PassManagerBase &PM,
                  const Table &T, Calls Lowered, LegalizeOptions Options = {});
  ~TablePassConfig() override;

protected:
  /// An override adds its own passes first, and then calls this.
  bool addPreISel() override;

private:
  const Table &T;
  LegalizeOptions Options;
};

/// For TargetPassConfig::addPass(), in a pipeline of another kind. \p T and \p
/// TM must outlive the pass.
llvm::ModulePass *createLegalizePass(const Table &T,
                                     const llvm::TargetMachine &TM,
                                     LegalizeOptions Options = {});

/// For CodeGenPassBuilder::addModulePass(), or any ModulePassManager.
LegalizePass makeLegalizePass(const Table &T, const llvm::TargetMachine &TM,
                              LegalizeOptions Options = {});

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_PIPELINE_H
