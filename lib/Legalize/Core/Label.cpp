//===- Label.cpp - Forward jumps ------------------------------------------===//

#include "Legalize/Core/Label.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

void Label::noteArrival() {
  SmallVector<Val, 8> Leaves;
  for (Val *V : Variables)
    B.flatten(*V, Leaves);
  Arrivals.emplace_back(B.block(), std::move(Leaves));
  if (!Block)
    Block = BasicBlock::Create(B.M.getContext());
}

void Label::jumpIf(Val Condition, Odds Chance, function_ref<void()> OnTheWay) {
  assert(!B.block()->getTerminator() && "control flow must be open");
  if (Condition.isZero())
    return;
  if (!OnTheWay)
    noteArrival();
  BasicBlock *Next = B.newBlock(), *Taken = OnTheWay ? B.newBlock() : Block;
  auto *Branch = B.insert(BranchInst::Create(Taken, Next, Condition.value()));
  if (MDBuilder Weights(B.M.getContext()); Chance != Odds::Even)
    Branch->setMetadata(LLVMContext::MD_prof,
                        Chance == Odds::Rare
                            ? Weights.createUnlikelyBranchWeights()
                            : Weights.createLikelyBranchWeights());
  if (OnTheWay) {
    SmallVector<Val, 4> Before(make_pointee_range(Variables));
    B.appendTo(Taken);
    OnTheWay();
    noteArrival();
    B.insert(BranchInst::Create(Block));
    for (auto [V, Initial] : zip_equal(Variables, Before))
      *V = Initial;
  }
  B.appendTo(Next);
}

void Label::place() {
  if (!Block)
    return;
  noteArrival();
  B.insert(BranchInst::Create(Block));
  Block->insertInto(&B.function(), B.block()->getNextNode());
  B.appendTo(std::exchange(Block, nullptr));

  // A leaf needs a phi only where it differs, and keeps what is known on every
  // way. Nothing loops back over a label's slots.
  unsigned Position = 0;
  auto Merge = [&](const Shape &S) {
    unsigned I = Position++;
    Val First = Arrivals[0].second[I];
    if (S.isLeaf() && all_of(Arrivals, [&](const auto &Arrival) {
          return Arrival.second[I].value() == First.value();
        }))
      return First;
    Val Phi = B.phi(S, Arrivals.size());
    Facts Known;
    Phi->Pinned = true;
    for (const auto &[From, Leaves] : Arrivals) {
      Val Leaf = Leaves[I];
      B.addIncoming(Phi, Leaf, From);
      Phi->Pinned &= Leaf->Pinned;
      Known.Active = std::max(Known.Active, Leaf->Known.Active);
      Known.Significant = std::max(Known.Significant, Leaf->Known.Significant);
    }
    if (S.isLeaf())
      Phi->Known = Known;
    return Phi;
  };
  for (Val *V : Variables)
    *V = B.unflatten(V->shape(), Merge);
}

void lowering::detour(Val Condition, Odds Chance, Builder::State Variables,
                      function_ref<void()> Then) {
  Label Join(Condition.builder(), Variables);
  Join.jumpIf(Condition, Chance, Then);
  Join.place();
}
