//===- Induction.cpp - Loop steps that a backend would multiply -----------===//
//
// Loop strength reduction runs in every optimizing backend, and assumes that
// any target can multiply and divide. For `for (i = 0; i < n; i += step)` it
// may compute the trip count n / step, or i as count * step, and so call a
// runtime library that is not there. It cannot see through a freeze on the back
// edge, which costs no machine instruction.
//
//===----------------------------------------------------------------------===//

#include "Legality/Legality.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace mvtkit;

namespace {
/// What a phi gains on one trip around a loop.
struct Step {
  uint64_t Constant = 0;
  bool Varies = false;
};
} // namespace

/// Whether \p Term, which \p Sum adds, is a new value on each trip that scalar
/// evolution has no formula for.
static bool isOpaque(const Value *Term, const Instruction &Sum) {
  auto *I = dyn_cast<Instruction>(Term);
  return I && I->getParent() == Sum.getParent() &&
         isa<LoadInst, CallBase, FreezeInst, ExtractValueInst>(I);
}

/// Follows additions from \p Next back to \p Phi.
static std::optional<Step> findStep(const PHINode &Phi, const Value *Next,
                                    unsigned Depth = 6) {
  if (Next == &Phi)
    return Step();
  auto *Sum = dyn_cast<Instruction>(Next);
  if (!Sum || !Depth)
    return std::nullopt;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(Sum)) {
    std::optional<Step> S = findStep(Phi, GEP->getPointerOperand(), Depth - 1);
    const DataLayout &DL = Phi.getDataLayout();
    APInt Offset(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    if (S && GEP->accumulateConstantOffset(DL, Offset))
      S->Constant += Offset.sextOrTrunc(64).getZExtValue();
    else if (S)
      S->Varies = true;
    return S;
  }
  bool Adds = Sum->getOpcode() == Instruction::Add;
  if (!Adds && Sum->getOpcode() != Instruction::Sub)
    return std::nullopt;
  for (unsigned I = 0; I <= Adds; ++I) {
    const Value *Term = Sum->getOperand(1 - I);
    std::optional<Step> S = findStep(Phi, Sum->getOperand(I), Depth - 1);
    if (!S || isOpaque(Term, *Sum))
      continue;
    if (auto *C = dyn_cast<ConstantInt>(Term))
      S->Constant += (Adds ? C->getValue() : -C->getValue())
                         .sextOrTrunc(64)
                         .getZExtValue();
    else
      S->Varies = true;
    return S;
  }
  return std::nullopt;
}

static bool isCompared(const Value *V) {
  return any_of(V->users(), IsaPred<ICmpInst>);
}

SmallVector<std::pair<const PHINode *, const Instruction *>, 0>
Legality::findExposedSteps(const Function &Fn) const {
  auto Can = [&](Op O) { return T.getAction(O, Word) <= Action::Promote; };
  bool Multiplies = Can(Op::mul);
  if (T.hasRuntimeLibrary() || (Multiplies && Can(Op::udiv)) || Fn.hasOptNone())
    return {};
  SmallVector<std::pair<const PHINode *, const Instruction *>, 0> Exposed;
  for (const BasicBlock &BB : Fn)
    for (const PHINode &Phi : BB.phis()) {
      if (!Phi.getType()->isIntOrPtrTy())
        continue;
      for (const Value *Next : Phi.incoming_values()) {
        std::optional<Step> S = findStep(Phi, Next);
        if (!S)
          continue;
        bool Shifts =
            !S->Varies && popcount(std::min(S->Constant, -S->Constant)) <= 1;
        if ((S->Varies && !Multiplies) ||
            (!Shifts && (isCompared(&Phi) || isCompared(Next))))
          Exposed.emplace_back(&Phi, cast<Instruction>(Next));
      }
    }
  return Exposed;
}
