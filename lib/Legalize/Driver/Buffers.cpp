//===- Buffers.cpp - Phis of huge integers without copies -----------------===//

#include "Legalize/Driver/Buffers.h"
#include "Legalize/Core/Stream.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

bool lowering::isHuge(Builder &B, Type *Ty) {
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= MaxValueBits &&
         B.shape(Ty).K == Shape::Memory;
}

static uint64_t bytesFor(const Shape &S) {
  return S.numLimbs() * Cells(S.limb(), Val()).stride();
}

unsigned Buffers::sizeClass(Type *Ty) const {
  return isHuge(B, Ty) ? Log2_64_Ceil(bytesFor(B.shape(Ty))) : 0;
}

/// Makes the other users of what \p Wide extends read it from \p Wide, so that
/// one buffer serves all.
static void computeExtended(CastInst &Wide) {
  auto *Narrow = dyn_cast<BinaryOperator>(Wide.getOperand(0));
  if (!Narrow || Narrow->hasOneUse() || Narrow->getParent() != Wide.getParent())
    return;
  Wide.moveAfter(Narrow);
  Wide.dropPoisonGeneratingFlags();
  auto *Back = new TruncInst(&Wide, Narrow->getType(), "",
                             std::next(Wide.getIterator()));
  Back->setDebugLoc(Narrow->getDebugLoc());
  Narrow->replaceUsesWithIf(Back, [&](Use &U) { return U.getUser() != &Wide; });
}

void Buffers::prepare(Function &F,
                      function_ref<void(Instruction &, BasicBlock *)> Isolate) {
  SmallSetVector<BasicBlock *, 8> Joins;
  for (BasicBlock &BB : F)
    if (any_of(BB.phis(),
               [&](PHINode &Phi) { return isHuge(B, Phi.getType()); }) &&
        all_of(predecessors(&BB), [](BasicBlock *From) {
          return isa<BranchInst, SwitchInst>(From->getTerminator());
        }))
      Joins.insert(&BB);
  // After a longjmp, a variable would have an earlier value.
  if (Joins.empty() || F.callsFunctionThatReturnsTwice())
    return;
  for (BasicBlock *BB : Joins) {
    for (PHINode &Phi : BB->phis()) {
      // The builder refuses a slot that pointers cannot span.
      if (unsigned Class = sizeClass(Phi.getType());
          !Class || Class + 1 >= B.index().Bits)
        continue;
      Phis.insert(&Phi);
      for (Value *In : Phi.incoming_values())
        if (isa<ZExtInst, SExtInst>(In) &&
            isHuge(B, cast<CastInst>(In)->getSrcTy()))
          computeExtended(cast<CastInst>(*In));
    }
    for (BasicBlock *From :
         SmallSetVector<BasicBlock *, 4>(from_range, predecessors(BB)))
      if (Instruction *End = From->getTerminator();
          !isa<BranchInst>(End) || End->getNumSuccessors() > 1)
        Isolate(*End, BB);
  }
}

Val Buffers::pointerIn(AllocaInst *Variable) {
  return B.leaf(B.insert(new LoadInst(Variable->getAllocatedType(), Variable,
                                      "", false, Variable->getAlign())));
}

Val Buffers::take(Instruction &I) {
  const Shape &S = B.shape(I.getType());
  Type *Bytes = ArrayType::get(Type::getInt8Ty(I.getContext()), bytesFor(S));
  SmallVector<Buffer> &Class = Classes[sizeClass(S.IR)];
  Buffer *Free = find_if(
      Class, [&](Buffer &Old) { return Live.endsBefore(*Old.Owner, I); });
  if (Free == Class.end()) {
    unsigned Space = B.DL.getAllocaAddrSpace();
    BasicBlock::iterator Top = B.function().getEntryBlock().begin();
    auto *Slot = new AllocaInst(
        Bytes, Space, nullptr, Cells(S.limb(), Val()).at(0).Alignment, "", Top);
    auto *Variable = new AllocaInst(Slot->getType(), Space, "", Top);
    new StoreInst(Slot, Variable, Top);
    Free = &Class.emplace_back(Buffer{Variable, Slot, &I});
  }
  Free->Owner = &I;
  // The first slot of a class keeps the size that all get in the end.
  if (AllocaInst *First = Class[0].Slot;
      First->getAllocatedType()->getArrayNumElements() < bytesFor(S))
    First->setAllocatedType(Bytes);
  if (auto *Phi = dyn_cast<PHINode>(&I); Phi && !Phi->use_empty())
    Homes[Phi] = Free->Variable;
  Value *Pointer = pointerIn(Free->Variable).value();
  Tenants[Pointer] = {Free->Variable, &I};
  return B.leaf(S, Pointer);
}

Val Buffers::withoutBuffers(Val V) {
  if (Tenants.empty() || !V || !V.shape().hasSlots())
    return V;
  if (V.shape().K == Shape::Memory)
    return Tenants.contains(V.value()) ? copySlot(V) : V;
  SmallVector<Val, 8> Members;
  for (Val Member : V.members())
    Members.push_back(withoutBuffers(Member));
  return B.compose(V.shape(), Members);
}

void Buffers::moveInputs(ArrayRef<Input> Inputs,
                         function_ref<Val(Value *)> Get) {
  SmallSetVector<AllocaInst *, 8> Changing, Given;
  MapVector<AllocaInst *, Val> After;
  SmallVector<std::pair<PHINode *, Val>> Copies;
  for (auto [Phi, In] : Inputs) {
    Changing.insert(Homes[Phi]);
    Val V = Get(In);
    auto It = Tenants.find(V.value());
    if (It == Tenants.end() || Live.isLiveInto(*It->second.Owner, *Phi) ||
        !Given.insert(It->second.Variable)) {
      Copies.emplace_back(Phi, V);
      continue;
    }
    Changing.insert(It->second.Variable);
    After[Homes[Phi]] = slotOf(V);
  }
  // The slots that were not given to a phi hold nothing that is still needed.
  SmallVector<Val> Spare;
  for (AllocaInst *Variable : reverse(Changing))
    if (!Given.contains(Variable))
      Spare.push_back(pointerIn(Variable));
  for (AllocaInst *Variable : Changing)
    if (!After.contains(Variable))
      After[Variable] = Spare.pop_back_val();
  assert(Spare.empty() && "the variables trade slots");
  for (auto [Phi, V] : Copies)
    if (!isa<UndefValue>(V.value()))
      Stream::of(V).fill(B.leaf(V.shape(), After[Homes[Phi]].value()));
  for (auto [Variable, Slot] : After)
    B.insert(
        new StoreInst(Slot.value(), Variable, false, Variable->getAlign()));
}

void Buffers::connect(function_ref<Val(Value *)> Get) {
  MapVector<std::pair<Instruction *, unsigned>, SmallVector<Input, 2>> Edges;
  for (PHINode *Phi : Homes.keys())
    for (auto [From, In] : zip(Phi->blocks(), Phi->incoming_values()))
      Edges[{From->getTerminator(), sizeClass(Phi->getType())}].emplace_back(
          Phi, In);
  for (auto &[Edge, Inputs] : Edges) {
    Instruction *End = Edge.first;
    assert(End->getNumSuccessors() == 1 && "the edge has a block of its own");
    B.moveTo(End->getIterator());
    B.Location = Inputs[0].first->getDebugLoc();
    moveInputs(Inputs, Get);
    B.rejoin();
  }
}

void Buffers::finish() {
  SmallVector<AllocaInst *> Variables;
  for (ArrayRef<Buffer> Class : Classes.values())
    for (const Buffer &Each : Class) {
      Each.Slot->setAllocatedType(Class[0].Slot->getAllocatedType());
      Variables.push_back(Each.Variable);
    }
  if (Variables.empty())
    return;
  DominatorTree Dominators(B.function());
  PromoteMemToReg(Variables, Dominators);
}
