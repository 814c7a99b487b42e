//===- Overlay.cpp - Let the temporaries of one step share their slots ----===//
//
// A rule cannot tell when it has used a handle for the last time, so each value
// that it makes in memory gets a slot. The finished code shows it: a step's
// instructions were created in the order in which they run, but for loops.
//
//   %t1 = neg %a          %t1 is dead when %t3 is first written,
//   %t2 = udiv %t1, %b    so %t3 can be %t1.
//   %t3 = neg %t2
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Builder.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

namespace {

/// Positions among the instructions of a step.
struct Stretch {
  size_t First = SIZE_MAX, Last = 0;

  bool meets(Stretch S) const { return First <= S.Last && S.First <= Last; }
};

struct Temporary : Stretch {
  /// Its place in the order in which the slots were taken, and the position of
  /// the next instruction then.
  size_t Number = 0, Taken = 0;
  /// Its address is seen where it cannot be followed.
  bool Escapes = false;
};

using Temporaries = SmallMapVector<Value *, Temporary, 8>;

} // namespace

static bool passesAddressOn(const Value *V) {
  return isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst,
             AddrSpaceCastInst>(V);
}

/// Notes that the instruction at \p Position uses whatever \p Operand may point
/// into.
static void noteUse(const Use &Operand, size_t Position, Temporaries &All,
                    const DenseMap<const Value *, size_t> &Positions) {
  const User *By = Operand.getUser();
  bool Accesses =
      isa<LoadInst, CallBase, AtomicRMWInst, AtomicCmpXchgInst>(By) ||
      (isa<StoreInst>(By) && Operand.getOperandNo() == 1);
  bool Escapes = !Accesses && !passesAddressOn(By);
  SmallVector<Value *, 4> Work{Operand};
  SmallPtrSet<Value *, 4> Seen;
  while (!Work.empty()) {
    Value *V = Work.pop_back_val();
    if (auto *It = All.find(V); It != All.end()) {
      Temporary &Slot = It->second;
      Slot.First = std::min(Slot.First, Position);
      Slot.Last = std::max(Slot.Last, Position);
      Slot.Escapes |= Escapes;
    } else if (passesAddressOn(V) && Positions.contains(V) &&
               Seen.insert(V).second) {
      for (Value *Source : cast<User>(V)->operands())
        if (Source->getType()->isPtrOrPtrVectorTy())
          Work.push_back(Source);
    }
  }
}

static void measure(ArrayRef<Instruction *> Step, Temporaries &All) {
  DenseMap<const Value *, size_t> Positions;
  SmallVector<Stretch> Loops;
  for (auto [Position, I] : enumerate(Step)) {
    Positions[I] = Position;
    if (isa<AllocaInst>(I))
      continue;
    Positions.try_emplace(I->getParent(), Position);
    if (I->isTerminator())
      for (BasicBlock *Next : successors(I))
        if (auto It = Positions.find(Next); It != Positions.end())
          Loops.push_back({It->second, Position});
  }
  for (auto [Position, I] : enumerate(Step))
    for (const Use &Operand : I->operands())
      if (Operand->getType()->isPtrOrPtrVectorTy()) {
        noteUse(Operand, Position, All, Positions);
        if (auto *Phi = dyn_cast<PHINode>(I))
          noteUse(
              Operand,
              Positions.lookup_or(
                  Phi->getIncomingBlock(Operand)->getTerminator(), Step.size()),
              All, Positions);
      }
  // A slot from before a loop may hold a value from one trip to the next.
  for (Temporary &Slot : make_second_range(All))
    for (Stretch Loop : Loops)
      if (Slot.meets(Loop) && (std::min(Slot.Taken, Slot.First) <= Loop.First ||
                               Slot.Last > Loop.Last)) {
        Slot.First = std::min(Slot.First, Loop.First);
        Slot.Last = std::max(Slot.Last, Loop.Last);
      }
}

void Builder::overlaySlots() {
  if (Slots.Unsettled.size() < 2 || Failed)
    return;
  Temporaries All;
  for (auto [Number, Slot] : enumerate(Slots.Unsettled))
    if (!Slots.References.lookup(Slot)) {
      All[Slot].Number = Number;
      All[Slot].Taken =
          std::max(Slots.Taken.lookup(Slot), StepStart) - StepStart;
    }
  ArrayRef<Instruction *> Step = ArrayRef(Created).drop_front(StepStart);
  measure(Step, All);
  struct Host {
    AllocaInst *Slot;
    SmallVector<Stretch, 2> Busy;
  };
  SmallVector<Host> Offered;
  for (ArrayRef<AllocaInst *> Class : make_second_range(Slots.Free))
    for (AllocaInst *Slot : Class.take_back(All.size()))
      if (!All.contains(Slot) && !Slots.References.contains(Slot) &&
          !Slot->use_empty())
        Offered.push_back({Slot, {}});
  auto ClassOf = [](Value *V) {
    return sizeClass(sizeOf(*cast<AllocaInst>(V)));
  };
  auto Order = All.takeVector();
  erase_if(Order, [](const auto &Slot) {
    return Slot.second.Escapes || Slot.second.First == SIZE_MAX;
  });
  // The large ones first, so that the small can fill their gaps.
  sort(Order, [&](const auto &L, const auto &R) {
    return std::tuple(ClassOf(R.first), L.second.First, L.second.Number) <
           std::tuple(ClassOf(L.first), R.second.First, R.second.Number);
  });

  SmallDenseMap<Value *, AllocaInst *> Hosts;
  for (auto &Each : Order) {
    auto *Slot = cast<AllocaInst>(Each.first);
    int Own = ClassOf(Slot);
    auto *Found = find_if(Offered, [&](const Host &H) {
      int Class = ClassOf(H.Slot);
      return (Own < 0 ? Class == Own : Class >= Own) &&
             none_of(reverse(H.Busy),
                     [&](Stretch Busy) { return Busy.meets(Each.second); });
    });
    if (Found == Offered.end()) {
      Offered.push_back({Slot, {Each.second}});
      continue;
    }
    Found->Busy.push_back(Each.second);
    enlarge(*Found->Slot, Slot->getAllocatedType(), Slot->getAlign());
    Hosts[Slot] = Found->Slot;
  }
  for (Instruction *I : Step)
    for (Use &Operand : I->operands())
      if (AllocaInst *Other = Hosts.lookup(Operand))
        Operand = Other;
  // A slot that nothing uses now is not offered to later steps.
  for (Value *Slot : make_first_range(Hosts))
    if (Slot->use_empty())
      Slots.References.erase(Slot);
}
