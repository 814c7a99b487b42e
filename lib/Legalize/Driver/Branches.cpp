//===- Branches.cpp - Branch on a wide compare, limb by limb --------------===//
//
// For `br (icmp slt i64 %a, %b)`, the highest limbs that differ decide:
//
//   br (a.1 != b.1), Upper, Lower
//   Upper: br (a.1 slt b.1), True, False
//   Lower: br (a.0 ult b.0), True, False
//
// That runs two compares, where a value would take three and a select.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Driver/Walk.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/Analysis/CFG.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

BasicBlock *Walk::routeTo(Instruction &Terminator, BasicBlock *To) {
  // Loop metadata belongs on the branch to the header, so that needs a block.
  MDNode *Loop = Terminator.getMetadata(LLVMContext::MD_loop);
  if (Loop && !Headers) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
    FindFunctionBackedges(F, Edges);
    Headers.emplace(from_range, make_second_range(Edges));
  }
  if (Loop && !Headers->contains(To))
    Loop = nullptr;
  if (!Loop && !isa<PHINode>(To->front()))
    return To;
  BasicBlock *Detour = addDetour(Terminator, To);
  Detour->getTerminator()->setMetadata(LLVMContext::MD_loop, Loop);
  return Detour;
}

/// Returns the branch that is all that uses \p Compare, or null.
static BranchInst *getOnlyBranch(ICmpInst &Compare) {
  auto *Branch =
      Compare.hasOneUse() ? dyn_cast<BranchInst>(Compare.user_back()) : nullptr;
  return Branch && Branch->getParent() == Compare.getParent() &&
                 Branch->getSuccessor(0) != Branch->getSuccessor(1) &&
                 !Branch->hasMetadata(LLVMContext::MD_unpredictable)
             ? Branch
             : nullptr;
}

bool Walk::lowerBranchOn(ICmpInst &Compare) {
  const Shape &S = B.shape(Compare.getOperand(0)->getType());
  // Carries, and registers for conditions, combine limbs sooner than branches
  // do.
  if (Compare.isEquality() || S.K != Shape::Limbs || S.isVector() ||
      S.numLimbs() == 1 || S.condition().Register >= 0 || F.hasOptSize() ||
      chainsCarries(S) || findPartial(getOp(Compare), S))
    return false;
  BranchInst *Old = getOnlyBranch(Compare);
  if (!Old)
    return false;
  CmpInst::Predicate P = Compare.getPredicate();
  Val X = get(Compare.getOperand(0)), Y = get(Compare.getOperand(1));
  unsigned Width = S.limb().Bits;
  if (X.constant() || !dependsOnLowLimb(P, Y) ||
      std::max(X.significantBits(), Y.significantBits()) <= Width ||
      std::max(X.activeBits(), Y.activeBits()) <= Width)
    return false;

  // A branch on poison was undefined already, so it is enough to pin.
  const Shape &Full = S.withBits(S.numLimbs() * Width);
  Extension Kind = getInfo(getOp(P)).Extension;
  X = pin(resize(X, Full, Kind));
  Y = pin(resize(Y, Full, Kind));
  B.rejoin();
  BasicBlock *From = Old->getParent();
  BasicBlock *To[] = {routeTo(*Old, Old->getSuccessor(0)),
                      routeTo(*Old, Old->getSuccessor(1))};
  detach(*Old);
  Replaced.push_back(Old);
  B.appendTo(From);
  auto Decide = [&](unsigned I) {
    B.insert(BranchInst::Create(To[0], To[1],
                                compare(getOp(P), X[I], Y[I]).value()))
        ->copyMetadata(*Old, LLVMContext::MD_prof);
  };
  for (unsigned I = S.numLimbs() - 1; I; --I) {
    Val Differ = ne(X[I], Y[I]);
    if (!Differ.isZero()) {
      // All other unsigned numbers are above zero.
      bool IsAbove = ICmpInst::isUnsigned(P) && Y[I].isZero();
      BasicBlock *Lower = B.newBlock();
      BasicBlock *Upper =
          IsAbove ? To[ICmpInst::isLT(P) || ICmpInst::isLE(P)] : B.newBlock();
      B.insert(BranchInst::Create(Upper, Lower, Differ.value()));
      if (!IsAbove) {
        B.appendTo(Upper);
        Decide(I);
      }
      B.appendTo(Lower);
    }
    P = ICmpInst::getUnsignedPredicate(P);
  }
  Decide(0);
  // The walk goes back into the block, where nothing from its end is known.
  B.appendTo(B.block());
  return true;
}
