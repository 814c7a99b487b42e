//===- Pipeline.cpp - The IR legalizer in a backend's pipeline ------------===//

#include "mvtkit/CodeGen/Pipeline.h"
#include "CodeGen/OperationCalls.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

static LegalizeOptions followSubtargets(const Table &T, const TargetMachine &TM,
                                        LegalizeOptions Options) {
  Options.FunctionFeatures = true;
  // Whatever the module's triple, this backend is what compiles it.
  Options.SplitSignatures = !Options.KeepSignatures;
  Options.GetFeatures = [&T, &TM](const Function &F) {
    return getFeatureList(T, *TM.getSubtargetImpl(F));
  };
  return Options;
}

ModulePass *mvtkit::createLegalizePass(const Table &T, const TargetMachine &TM,
                                       LegalizeOptions Options) {
  return createLegalizePass(resolveFeatures(T, *TM.getMCSubtargetInfo()),
                            followSubtargets(T, TM, std::move(Options)));
}

LegalizePass mvtkit::makeLegalizePass(const Table &T, const TargetMachine &TM,
                                      LegalizeOptions Options) {
  return LegalizePass(resolveFeatures(T, *TM.getMCSubtargetInfo()),
                      followSubtargets(T, TM, std::move(Options)));
}

namespace {
/// It declares functions, and so is a module pass.
class PatternPass : public ModulePass {
public:
  PatternPass(const Table &T, const TargetMachine &TM)
      : ModulePass(ID), T(T), TM(TM) {}

  StringRef getPassName() const override { return "MVTKit patterns"; }
  bool runOnModule(Module &M) override {
    std::map<const TargetSubtargetInfo *, mvtkit::Target> Tables;
    bool Changed = false;
    for (Function &F : M) {
      if (F.isDeclaration())
        continue;
      const TargetSubtargetInfo *STI = TM.getSubtargetImpl(F);
      auto It = Tables.find(STI);
      if (It == Tables.end())
        It = Tables.try_emplace(STI, resolveFeatures(T, *STI)).first;
      Changed |= replacePatterns(F, It->second, !TM.Options.EnableGlobalISel);
    }
    return Changed;
  }

private:
  static inline char ID;
  const Table &T;
  const TargetMachine &TM;
};
} // namespace

/// The pipeline that this thread has begun, and whose first pass is still due.
static thread_local TablePassConfig *Begun;

TablePassConfig::TablePassConfig(TargetMachine &TM, PassManagerBase &PM,
                                 const Table &T, Calls Lowered,
                                 LegalizeOptions Given)
    : TargetPassConfig(TM, PM), T(T), Options(std::move(Given)) {
  Options.PlainCalls = Lowered == Calls::Default;
  // LLVM lowers intrinsics before it calls addIRPasses(). This alone comes
  // earlier, and unlike a constructor it is not part of `llc -run-pass`.
  static const RegisterTargetPassConfigCallback First(
      [](TargetMachine &TM, PassManagerBase &, TargetPassConfig *Config) {
        if (TablePassConfig *Own = std::exchange(Begun, nullptr); Own == Config)
          Own->addPass(createLegalizePass(Own->T, TM, Own->Options));
      });
  Begun = this;
}

TablePassConfig::~TablePassConfig() {
  if (Begun == this)
    Begun = nullptr;
}

bool TablePassConfig::addPreISel() {
  addPass(createLegalizePass(T, *TM, Options));
  addPass(new PatternPass(T, *TM));
  return false;
}
