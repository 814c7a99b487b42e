//===- Switch.cpp - Switches on illegal types -----------------------------===//

#include "Legalize/Driver/Walk.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

namespace {
struct Case {
  const APInt *Value;
  BasicBlock *To;
  uint64_t Weight;
};
} // namespace

/// Switches on one register, if that tells the cases apart.
static bool narrowSwitch(SwitchInst &Switch, Val Condition) {
  const Shape &S = Condition.shape();
  Builder &B = S.B;
  const Shape &Register = (S.isCondition() ? S.withBits(2) : S).limb();
  unsigned Width = Register.Bits;
  auto AllFit = [&](bool Signed) {
    return all_of(Switch.cases(), [&](auto &C) {
      const APInt &Value = C.getCaseValue()->getValue();
      return Signed ? Value.isSignedIntN(Width) : Value.isIntN(Width);
    });
  };
  bool Signed = !AllFit(false);
  if (!B.has(Op::switch_, Register) || (Signed && !AllFit(true)))
    return false;

  Val Low = zext(Condition, Register);
  if (S.Bits > Width) {
    // Any value that is no case will do for those that do not fit.
    SmallDenseSet<APInt, 8> Taken;
    for (auto &C : Switch.cases())
      Taken.insert(C.getCaseValue()->getValue().trunc(Width));
    if (Width < 32 && Taken.size() >> Width)
      return false;
    APInt Other = APInt::getZero(Width);
    while (Taken.contains(Other))
      ++Other;
    Val Fits = eq(Signed ? sext(Low, S) : zext(Low, S), Condition);
    Low = select(Fits, Low, Other);
  }
  Switch.setCondition(Low.value());
  for (auto &C : Switch.cases())
    C.setValue(ConstantInt::get(
        Switch.getContext(), C.getCaseValue()->getValue().zextOrTrunc(Width)));
  return true;
}

static uint64_t totalWeight(ArrayRef<Case> Cases) {
  uint64_t Sum = 0;
  for (const Case &C : Cases)
    Sum += C.Weight;
  return Sum;
}

/// Searches the sorted \p Cases by halves. Each half gets half of the default's
/// weight.
static void search(Val Condition, ArrayRef<Case> Cases, Case Default,
                   bool Weighted) {
  Builder &B = Condition.builder();
  auto Branch = [&](Val Taken, BasicBlock *True, BasicBlock *False,
                    uint64_t TrueWeight, uint64_t FalseWeight) {
    auto *Br = B.insert(BranchInst::Create(True, False, Taken.value()));
    if (Weighted)
      setFittedBranchWeights(*Br, {TrueWeight, FalseWeight}, false);
  };
  if (Cases.empty()) {
    B.insert(BranchInst::Create(Default.To));
  } else if (Cases.size() == 1) {
    Branch(eq(Condition, *Cases[0].Value), Cases[0].To, Default.To,
           Cases[0].Weight, Default.Weight);
  } else {
    ArrayRef<Case> Low = Cases.take_front(Cases.size() / 2);
    ArrayRef<Case> High = Cases.drop_front(Low.size());
    Val Below = ult(Condition, *High[0].Value);
    BasicBlock *Upper = B.newBlock(), *Lower = B.newBlock();
    Default.Weight /= 2;
    Branch(Below, Lower, Upper, totalWeight(Low) + Default.Weight,
           totalWeight(High) + Default.Weight);
    B.appendTo(Lower);
    search(Condition, Low, Default, Weighted);
    B.appendTo(Upper);
    search(Condition, High, Default, Weighted);
  }
}

void Walk::lowerSwitch(SwitchInst &Switch) {
  Val Condition = get(Switch.getCondition());
  if ((Stays = narrowSwitch(Switch, Condition)))
    return;
  B.rejoin();
  BasicBlock *From = Switch.getParent();
  DenseMap<BasicBlock *, BasicBlock *> Routes;
  auto RouteTo = [&](BasicBlock *To) {
    BasicBlock *&Route = Routes[To];
    return Route ? Route : Route = routeTo(Switch, To);
  };
  SmallVector<uint32_t> Weights;
  bool Weighted = extractBranchWeights(Switch, Weights);
  Weights.resize(Switch.getNumSuccessors());
  Case Default{nullptr, RouteTo(Switch.getDefaultDest()), Weights[0]};
  SmallVector<Case> Cases;
  for (auto &C : Switch.cases())
    Cases.push_back({&C.getCaseValue()->getValue(),
                     RouteTo(C.getCaseSuccessor()),
                     Weights[C.getSuccessorIndex()]});
  llvm::sort(Cases, [](const Case &L, const Case &R) {
    return L.Value->ult(*R.Value);
  });
  detach(Switch);
  B.appendTo(From);
  search(Condition, Cases, Default, Weighted);
}
