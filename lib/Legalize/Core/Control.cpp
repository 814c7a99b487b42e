//===- Control.cpp - Branches, loops, phis and stack slots ----------------===//
//
// The first branch cuts the block at the insertion point. The builder then
// appends to blocks of its own, until rejoin() leads on to the rest.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Memory.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

void Builder::moveTo(BasicBlock::iterator To) {
  rejoin();
  if (To->getParent() != Block)
    Epoch = ++LastEpoch;
  Block = To->getParent();
  Position = To;
}

void Builder::appendTo(BasicBlock *Unfinished) {
  Epoch = ++LastEpoch;
  Block = Unfinished;
  if (Pricing)
    Pricing->Frequencies[Block] = Frequency;
  Position = Block->end();
}

BasicBlock *Builder::newBlock() {
  return BasicBlock::Create(M.getContext(), "", F,
                            Rest ? Rest : Block->getNextNode());
}

void Builder::open() {
  if (Position == Block->end())
    return;
  if (Block->isEntryBlock()) {
    // An alloca is static only while it is in the entry block, and two
    // intrinsics are valid only there.
    auto IsStatic = [](Instruction &I) {
      if (auto *Call = dyn_cast<CallInst>(&I))
        return is_contained(
            {Intrinsic::localescape, Intrinsic::experimental_convergence_entry},
            Call->getIntrinsicID());
      return isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca();
    };
    while (IsStatic(*Position))
      ++Position;
    for (Instruction &I :
         make_early_inc_range(make_range(Position, Block->end())))
      if (IsStatic(I))
        I.moveBefore(Position);
  }
  // Cutting costs the length of the part that moves. A rest has only our own
  // branch leading to it, so there the short part in front can move.
  BasicBlock *Front = Block;
  if (Block == LastRest) {
    Rest = Block;
    Front = Block->splitBasicBlockBefore(Position);
  } else {
    Rest = Block->splitBasicBlock(Position);
  }
  Front->getTerminator()->eraseFromParent();
  Block = Front;
  Position = Block->end();
}

void Builder::rejoin() {
  if (!Rest)
    return;
  insert(BranchInst::Create(Rest));
  Block = LastRest = std::exchange(Rest, nullptr);
  Position = Block->begin();
}

void Builder::branch(Val Condition, BasicBlock *True, BasicBlock *False) {
  insert(BranchInst::Create(True, False, freeze(Condition).value()));
}

Val Builder::phi(const Shape &S, unsigned NumIncoming) {
  return unflatten(S, [&](const Shape &Part) {
    Type *IR = Part.isLeaf() ? Part.IR : slotPointer().IR;
    return leaf(Part, insert(PHINode::Create(IR, NumIncoming)));
  });
}

static void forEachLeaf(Val V, function_ref<void(Val)> Visit) {
  if (V->V)
    Visit(V);
  for (Val Member : V.members())
    forEachLeaf(Member, Visit);
}

void Builder::addIncoming(Val Phi, ArrayRef<Val> Leaves, BasicBlock *From) {
  forEachLeaf(Phi, [&](Val Part) {
    cast<PHINode>(Part.value())
        ->addIncoming(Leaves.consume_front().value(), From);
  });
}

static Val copySlots(Val V) {
  if (V.shape().K == Shape::Memory)
    return copySlot(V);
  SmallVector<Val, 8> Members(map_range(V.members(), copySlots));
  return V.isLeaf() ? V : V.builder().compose(V.shape(), Members);
}

int Builder::sizeClass(TypeSize Bytes) {
  int Class = Log2_64_Ceil(Bytes.getKnownMinValue());
  return Bytes.isScalable() ? -Class : Class;
}

TypeSize Builder::sizeOf(const AllocaInst &Slot) {
  return Slot.getDataLayout().getTypeStoreSize(Slot.getAllocatedType());
}

void Builder::enlarge(AllocaInst &Slot, Type *Ty, Align Alignment) {
  if (TypeSize::isKnownLT(sizeOf(Slot),
                          Slot.getDataLayout().getTypeStoreSize(Ty)))
    Slot.setAllocatedType(Ty);
  Slot.setAlignment(std::max(Slot.getAlign(), Alignment));
}

void Builder::detachPhis(MutableArrayRef<Val> Phis) {
  auto Large =
      make_filter_range(Phis, [](Val V) { return V.shape().hasSlots(); });
  if (Large.empty())
    return;
  // A phi of pointers picks the slot. It is written again on the next trip, so
  // copy it. But any slot of a value may be one that some phi picks, so the
  // copies go by way of slots that serve nothing else.
  size_t Before = Slots.Unsettled.size();
  std::swap(Slots.Free, Slots.Staging);
  for (Val &Phi : Large)
    Phi = copySlots(Phi);
  std::swap(Slots.Free, Slots.Staging);
  while (Slots.Unsettled.size() != Before) {
    AllocaInst *Slot = Slots.Unsettled.pop_back_val();
    Slots.References.erase(Slot);
    Slots.Staging[sizeClass(sizeOf(*Slot))].push_back(Slot);
  }
  for (Val &Phi : Large)
    Phi = copySlots(Phi);
}

namespace {

/// The values of some variables at the end of a block.
struct Snapshot {
  SmallVector<SmallVector<Val, 4>, 4> Leaves;
  BasicBlock *Block;

  /// Pins the values, so that their phis need no freeze.
  Snapshot(Builder &B, Builder::State Variables) {
    for (Val *V : Variables)
      B.flatten(pin(*V), Leaves.emplace_back());
    Block = B.block();
  }
  void addTo(Builder &B, ArrayRef<Val> Phis) const {
    for (auto [Phi, Incoming] : zip(Phis, Leaves))
      B.addIncoming(Phi, Incoming, Block);
  }
};

} // namespace

/// Gives each variable a phi in the builder's block, and returns the phis.
static SmallVector<Val, 4> merge(Builder &B, Builder::State Variables) {
  SmallVector<Val, 4> Phis;
  for (Val *V : Variables) {
    Phis.push_back(B.phi(V->shape(), 2));
    forEachLeaf(Phis.back(), [](Val Part) { Part->Pinned = true; });
  }
  SmallVector<Val, 4> Detached(Phis);
  B.detachPhis(Detached);
  for (auto [V, Phi] : zip(Variables, Detached))
    *V = Phi;
  return Phis;
}

void Builder::when(Val Condition, State Variables, function_ref<void()> Then,
                   function_ref<void()> Else) {
  if (std::optional<APInt> Known = Condition.constant()) {
    if (function_ref<void()> Taken = Known->isOne() ? Then : Else)
      Taken();
    return;
  }
  open();
  SmallVector<Val, 4> Before(map_range(Variables, [](Val *V) { return *V; }));
  SmallVector<Snapshot, 2> Ends;
  if (!Else)
    Ends.emplace_back(*this, Variables);
  BasicBlock *Arms[] = {newBlock(), Else ? newBlock() : nullptr};
  BasicBlock *Join = BasicBlock::Create(M.getContext());
  branch(Condition, Arms[0], Else ? Arms[1] : Join);
  for (unsigned I = 0; I != 2 && Arms[I]; ++I) {
    for (auto [V, Initial] : zip(Variables, Before))
      *V = Initial;
    SaveAndRestore Rarer(Frequency, Frequency / 2);
    appendTo(Arms[I]);
    (I ? Else : Then)();
    Ends.emplace_back(*this, Variables);
    insert(BranchInst::Create(Join));
  }
  Join->insertInto(F, Rest ? Rest : Block->getNextNode());
  appendTo(Join);
  SmallVector<Val, 4> Phis = merge(*this, Variables);
  for (const Snapshot &End : Ends)
    End.addTo(*this, Phis);
}

void Builder::rarely(Val Condition, State Variables,
                     function_ref<void()> Then) {
  when(Condition, Variables, [&] {
    SaveAndRestore Rarer(Frequency, Frequency / 32);
    appendTo(Block);
    Then();
  });
}

void Builder::repeat(State Variables, function_ref<Val()> Body, double Trips) {
  open();
  Snapshot Entry(*this, Variables);
  BasicBlock *Header = newBlock();
  insert(BranchInst::Create(Header));
  double Outside = std::exchange(Frequency, Frequency * Trips);
  appendTo(Header);
  SmallVector<Val, 4> Phis = merge(*this, Variables);
  Entry.addTo(*this, Phis);
  Val Again = Body();
  Snapshot(*this, Variables).addTo(*this, Phis);
  BasicBlock *Exit = newBlock();
  branch(Again, Header, Exit);
  Frequency = Outside;
  appendTo(Exit);
}

void Builder::forEach(Index Count, bool Unroll, State Variables,
                      function_ref<void(Index)> Body, double Trips) {
  if (Count.isConstant() && (Unroll || Count.Offset <= 1)) {
    for (int64_t I = 0; I < Count.Offset; ++I)
      Body(I);
    return;
  }
  Val Limit = Count.value(*this), I = constant(index(), 0);
  SmallVector<Val *, 4> All(Variables);
  All.push_back(&I);
  auto Trip = [&] {
    unsigned Bits =
        Count.isConstant() ? bit_width(uint64_t(Count.Offset - 1)) : I.bits();
    Body(assume(I, {Bits, I.bits()}));
    I = I + 1;
    // A needless freeze would hide the trip count from the backend.
    Val Again = ne(I, Limit);
    Again->Frozen |= Limit->Frozen;
    return Again;
  };
  repeat(All, Trip, Count.isConstant() ? Count.Offset : Trips);
}

Val Builder::slot(TypeSize Bytes, Align Alignment) {
  Type *Byte = Type::getInt8Ty(M.getContext());
  uint64_t Size = std::max<uint64_t>(Bytes.getKnownMinValue(), 1);
  if (!isUIntN(index().Bits - 1, Size) && index().Bits < 24)
    return fail(slotPointer(),
                "a value needs a stack slot of " + Twine(Size) +
                    " bytes, which pointers cannot span; work on it in pieces");
  // Backends want scalable slots to be whole registers.
  Type *IR =
      Bytes.isScalable()
          ? ScalableVectorType::get(Byte, PowerOf2Ceil(alignTo(Size, 16)))
          : static_cast<Type *>(ArrayType::get(Byte, Size));
  AllocaInst *Slot;
  if (auto &Free = Slots.Free[sizeClass(DL.getTypeStoreSize(IR))];
      !Free.empty()) {
    Slot = Free.pop_back_val();
    enlarge(*Slot, IR, Alignment);
  } else {
    BasicBlock &Entry = F->getEntryBlock();
    Slot = new AllocaInst(IR, DL.getAllocaAddrSpace(), nullptr, Alignment);
    Slot->insertInto(&Entry, Entry.begin());
    Slot->setDebugLoc(Location);
    Created.push_back(Slot);
  }
  Slots.Unsettled.push_back(Slot);
  Slots.Taken.try_emplace(Slot, Created.size());
  Slots.References[Slot] = 0;
  return leaf(slotPointer(), Slot);
}

void Builder::releaseSlot(Val Slot) {
  if (auto *Alloca = cast<AllocaInst>(Slot.value());
      Slots.References.erase(Alloca))
    Slots.Free[sizeClass(sizeOf(*Alloca))].push_back(Alloca);
}

void Builder::referToSlots(Val V, int Delta) {
  if (Slots.References.empty() || !V.shape().hasSlots())
    return;
  forEachLeaf(V, [&](Val Part) {
    auto It = Slots.References.find(Part.value());
    if (It != Slots.References.end() && !(It->second += Delta))
      Slots.Unsettled.push_back(cast<AllocaInst>(Part.value()));
  });
}

bool Builder::ownsSlot(Val V) const {
  auto It = Slots.References.find(V.value());
  return It != Slots.References.end() && It->second <= 1;
}

void Builder::settleSlots(bool Free) {
  for (AllocaInst *Slot : Slots.Unsettled) {
    auto It = Slots.References.find(Slot);
    if (It == Slots.References.end() || (Free && It->second))
      continue;
    Slots.References.erase(It);
    if (Free)
      Slots.Free[sizeClass(sizeOf(*Slot))].push_back(Slot);
  }
  Slots.Unsettled.clear();
  Slots.Taken.clear();
}
