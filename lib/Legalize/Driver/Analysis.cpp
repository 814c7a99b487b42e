//===- Analysis.cpp - Known bits from LLVM --------------------------------===//
//
// A handle knows what the builder made it from. It cannot see into a legal
// instruction, ahead to the inputs of a phi, or a range that the program
// declares, so LLVM is asked about those. All is asked before anything is
// rewritten, since it would trust a phi that has only some of its inputs yet.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Driver/Walk.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Limits that keep each question cheap: on the width of the value, on the
/// levels of operands, and on the inputs of a phi among them, all of which LLVM
/// reads each time.
constexpr unsigned MaxBits = 256, MaxLevels = 3, MaxPhiInputs = 64;

void Walk::analyze() {
  bool HasLargePhi = any_of(F, [](BasicBlock &BB) {
    auto *Phi = dyn_cast<PHINode>(&BB.front());
    return Phi && Phi->getNumIncomingValues() > MaxPhiInputs;
  });
  unsigned Depth = MaxAnalysisRecursionDepth - (HasLargePhi ? 1 : MaxLevels);
  auto Ask = [&](Value *V) {
    unsigned Bits =
        V->getType()->isIntegerTy() ? V->getType()->getIntegerBitWidth() : 0;
    if (Bits < 2 || Bits > MaxBits || Analyzed.contains(V))
      return;
    KnownBits Known =
        computeKnownBits(V, B.DL, nullptr, nullptr, nullptr, true, Depth);
    Facts Found{Known.countMaxActiveBits(), Known.countMaxSignificantBits()};
    // ComputeMaxSignificantBits() would ignore the depth.
    if (Found.Significant == Bits && !isa<PHINode>(V))
      Found.Significant -=
          ComputeNumSignBits(V, B.DL, nullptr, nullptr, nullptr, true, Depth) -
          1;
    Analyzed[V] = Found;
  };

  for (Argument &Arg : (J.Former ? *J.Former : F).args())
    if (Arg.hasAttribute(Attribute::Range))
      Ask(&Arg);
  for (Instruction *I : Illegal) {
    // A tail call's result must be returned as it is.
    if (isa<CallBase>(I)
            ? none_of(I->users(), IsaPred<ReturnInst>)
            : isa<PHINode>(I) || I->hasMetadata(LLVMContext::MD_range))
      Ask(I);
    if (!isa<CastInst, BinaryOperator, IntrinsicInst, SwitchInst,
             GetElementPtrInst>(I))
      continue;
    for (Value *V : I->operands())
      if (isa<Instruction>(V) && B.Rules.allows(V->getType()))
        Ask(V);
  }
}

Val Walk::withAnalysis(Value &Old, Val V) const {
  auto It = Analyzed.find(&Old);
  if (It == Analyzed.end())
    return V;
  Val Known = assume(V, It->second);
  return V->Glued && B.Rules.isPartialInteger(typeOf(V->Glued))
             ? withWhole(Known, V->Glued)
             : Known;
}
