//===- Pipeline.cpp - The IR legalizer in a backend's pipeline ------------===//

#include "mvtkit/CodeGen/Pipeline.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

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
