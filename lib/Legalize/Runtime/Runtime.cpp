//===- Runtime.cpp - What the code of one run shares ----------------------===//

#include "Legalize/Runtime/Runtime.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Routines &Runtime::routines() {
  if (!Library)
    Library = std::make_unique<Routines>(
        M.getTargetTriple(), M.getDataLayout().getPointerSizeInBits(), On);
  return *Library;
}

Builder &Runtime::builder(StringRef Features) {
  const Target *Chosen = &T;
  if (!Features.empty()) {
    auto It = Targets.find(Features);
    if (It == Targets.end())
      It = Targets.try_emplace(Features, T.withFeatures(Features)).first;
    if (It->second.getFeatures() != T.getFeatures())
      Chosen = &It->second;
  }
  return builder(*Chosen);
}

Builder &Runtime::builder(const Target &Own) {
  return Builders.try_emplace(&Own, *this, Own, VScale).first->second;
}

const Signature &Runtime::signature(FunctionType *Type, bool Keep) {
  Builder &Parts = signatureBuilder();
  Keep = Keep || Parts.Rules.allowsSignature(Type);
  return Signatures.try_emplace({Type, Keep}, Parts, Type, Keep).first->second;
}

Access Runtime::constantData(Builder &B, Constant *C) {
  if (B.isPricing())
    return {Trial::unknown(B.slotPointer()), Align(16)};
  GlobalVariable *&Global = Data[C];
  if (!Global) {
    Global = new GlobalVariable(M, C->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, C, "mvt.data");
    Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    Global->setAlignment(std::max(B.DL.getABITypeAlign(C->getType()),
                                  std::min(Align(16), On.StackAlignment)));
  }
  return {B.leaf(Global), Global->getAlign().valueOrOne()};
}
