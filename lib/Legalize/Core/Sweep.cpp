//===- Sweep.cpp - Tidy the new instructions of a function ----------------===//
//
// A rule makes every limb, and pins whatever its handle cannot vouch for, such
// as a phi whose inputs are still to come. Only the finished function shows
// which of those are needed.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Builder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The operands that are looked at before a freeze is taken to be needed.
constexpr unsigned MaxOperandsSearched = 64;
/// The carries in a function that a backend is quick enough to look at.
constexpr unsigned MaxVisibleCarries = 64;

/// Whether \p V is neither undef nor poison, whatever its operands are.
static bool isDefinedAtSource(const Value *V) {
  if (auto *Arg = dyn_cast<Argument>(V))
    return Arg->hasAttribute(Attribute::NoUndef);
  if (auto *Call = dyn_cast<CallBase>(V))
    return Call->hasRetAttr(Attribute::NoUndef);
  if (auto *Load = dyn_cast<LoadInst>(V))
    return Load->hasMetadata(LLVMContext::MD_noundef);
  return isa<FreezeInst, AllocaInst, ConstantInt>(V) ||
         (isa<Constant>(V) && isGuaranteedNotToBeUndefOrPoison(V));
}

/// Whether \p Root is never undef nor, unless \p MayBePoison, poison. Unlike
/// LLVM's analysis, this follows loops: where nothing brings undef into a
/// cycle, none is in it. So the freeze here is needless, and can go even though
/// the search ends at it:
///
///   %i = phi [0, %entry], [%next, %loop]
///   %pinned = freeze %i
///   %next = add %pinned, 1
static bool isDefined(Value *Root, bool MayBePoison) {
  SmallVector<Value *, 16> Work{Root};
  SmallPtrSet<Value *, 16> Seen;
  for (unsigned Searched = 0; !Work.empty();) {
    Value *V = Work.pop_back_val();
    if (isDefinedAtSource(V) || (MayBePoison && isa<PoisonValue>(V)))
      continue;
    auto *I = dyn_cast<Instruction>(V);
    if (!I || (!(MayBePoison && isa<BinaryOperator>(I)) &&
               canCreateUndefOrPoison(cast<Operator>(I), !MayBePoison)))
      return false;
    if (!Seen.insert(I).second)
      continue;
    if ((Searched += I->getNumOperands()) > MaxOperandsSearched)
      return false;
    append_range(Work, I->operand_values());
  }
  return true;
}

/// Deletes those of \p Freezes whose operands are defined.
static void deleteNeedless(SmallVectorImpl<Instruction *> &Freezes,
                           bool OnlyPins) {
  // Decide on all before any goes, since each keeps the next search short.
  erase_if(Freezes, [&](Instruction *Freeze) {
    return !isDefined(Freeze->getOperand(0), OnlyPins);
  });
  for (Instruction *Freeze : Freezes) {
    Value *V = Freeze->getOperand(0);
    if (isa<Instruction>(V) && !V->hasName())
      V->takeName(Freeze);
    Freeze->replaceAllUsesWith(V);
    Freeze->eraseFromParent();
  }
}

/// In any backend, CodeGenPrepare turns `a + b < a` into uadd.with.overflow,
/// and each time starts on the function anew. A table that gets such compares
/// has no use for that, so where they are many, freezes hide the sums.
static void hideCarries(SmallVectorImpl<Instruction *> &Compares) {
  erase_if(Compares, [](Instruction *I) {
    Value *Term = I->getOperand(1);
    return !isa<Instruction>(I->getOperand(0)) ||
           !match(I, m_SpecificICmp(CmpInst::ICMP_ULT,
                                    m_c_Add(m_Specific(Term), m_Value()),
                                    m_Value()));
  });
  if (Compares.size() <= MaxVisibleCarries)
    return;
  for (Instruction *I : Compares) {
    auto *Hidden = new FreezeInst(I->getOperand(0), "", I->getIterator());
    Hidden->setDebugLoc(I->getDebugLoc());
    I->setOperand(0, Hidden);
  }
}

void Builder::sweep() {
  SmallVector<Instruction *> Pinning, Freezing, Compares;
  // Only hide() freezes a number.
  const APInt *Hidden;
  // Users were created after their operands, so one sweep backwards suffices.
  // Phis are the exception: a dead one can leave dead code later in the list.
  for (bool Again = true; Again;) {
    Again = false;
    Pinning.clear();
    Freezing.clear();
    Compares.clear();
    for (Instruction *&I : reverse(Created)) {
      if (!I)
        continue;
      if (I->use_empty() && !I->isTerminator() && !I->mayHaveSideEffects() &&
          !Retained.contains(I)) {
        Again |= isa<PHINode>(I);
        std::exchange(I, nullptr)->eraseFromParent();
      } else if (isa<FreezeInst>(I) &&
                 !match(I->getOperand(0), m_APInt(Hidden))) {
        (Pins.contains(I) ? Pinning : Freezing).push_back(I);
      } else if (isa<ICmpInst>(I)) {
        Compares.push_back(I);
      }
    }
  }
  // Pins go first, for one that stays does stop poison.
  deleteNeedless(Pinning, /*OnlyPins=*/true);
  deleteNeedless(Freezing, /*OnlyPins=*/false);
  hideCarries(Compares);
}
