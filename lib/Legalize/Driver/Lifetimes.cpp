//===- Lifetimes.cpp - When a value's stack slots are free again ----------===//
//
// With dominators first, a value is live nowhere before its definition. After
// its last use it is live only where a backward edge leads to a block between
// the two:
//
//   0: %a = ...
//   1: %b = add %a, 1      %a lives to the end of block 3,
//   2: store %b            and %b only to this store.
//   3: br %1, %4
//
// That holds for irreducible loops too, since a definition dominates its uses.
// A phi uses its input at the end of the predecessor. Buffers moves it there,
// or Builder::detachPhis() sees to it that it is read before any slot of a
// value is written.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Driver/Lifetimes.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include <set>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Types that may be over the size limit are not given a shape here.
static bool hasSlots(Builder &B, Type *Ty) {
  if (Ty->isAggregateType())
    return B.Rules.livesInMemory(Ty) ||
           any_of(Ty->subtypes(),
                  [&](Type *Field) { return hasSlots(B, Field); });
  return Ty->getPrimitiveSizeInBits().getKnownMinValue() <= MaxValueBits &&
         B.shape(Ty).hasSlots();
}

using BlockNumbers = DenseMap<BasicBlock *, size_t>;

static BlockNumbers numberBlocks(ArrayRef<BasicBlock *> Blocks) {
  BlockNumbers Number;
  for (auto [Position, BB] : enumerate(Blocks))
    Number[BB] = Position;
  return Number;
}

/// Reorders \p Blocks so that forward edges stay forward, and the block with
/// the shortest way ahead of it comes first. A loop's body or an early return
/// then lies near the values that it uses, not at the end of the function.
static void putShortWaysFirst(MutableArrayRef<BasicBlock *> Blocks) {
  BlockNumbers Number = numberBlocks(Blocks);
  std::vector<size_t> Ahead(Blocks.size()), Waiting(Blocks.size());
  for (size_t From = Blocks.size(); From--;)
    for (BasicBlock *Next : successors(Blocks[From]))
      if (size_t To = Number[Next]; To > From) {
        Ahead[From] = std::max(Ahead[From], Ahead[To] + 1);
        ++Waiting[To];
      }
  std::vector<BasicBlock *> Before(Blocks.begin(), Blocks.end());
  std::set<std::pair<size_t, size_t>> Ready{{Ahead[0], 0}};
  for (BasicBlock *&BB : Blocks) {
    size_t From = Ready.extract(Ready.begin()).value().second;
    BB = Before[From];
    for (BasicBlock *Next : successors(BB))
      if (size_t To = Number[Next]; To > From && !--Waiting[To])
        Ready.insert({Ahead[To], To});
  }
}

void Lifetimes::plan(MutableArrayRef<BasicBlock *> Blocks,
                     std::vector<Instruction *> &Visited,
                     function_ref<bool(Value *)> IsDeferred) {
  // After a longjmp a value is used again, so its slot is never free.
  if (none_of(Visited,
              [&](Instruction *I) { return hasSlots(B, I->getType()); }) ||
      Blocks[0]->getParent()->callsFunctionThatReturnsTwice())
    return;
  putShortWaysFirst(Blocks);
  BlockNumbers Number = numberBlocks(Blocks);
  DenseSet<Instruction *> Wanted(from_range, Visited);
  std::vector<size_t> BlockEnd;
  Visited.clear();
  for (BasicBlock *BB : Blocks) {
    for (Instruction &I : *BB)
      if (Wanted.contains(&I))
        Visited.push_back(&I);
    BlockEnd.push_back(Visited.size());
  }

  for (auto [Position, I] : enumerate(Visited))
    if (hasSlots(B, I->getType())) {
      Spans[I].Begin = Position;
      Spans[I].End = Position + 1;
      Pending.push_back(I);
    }
  for (auto [Position, I] : enumerate(Visited))
    for (Use &U : I->operands())
      if (auto It = Spans.find(U); It != Spans.end()) {
        auto *Phi = dyn_cast<PHINode>(I);
        size_t Block = Number[Phi ? Phi->getIncomingBlock(U) : I->getParent()];
        Span &S = It->second;
        S.End = std::max(S.End, Phi ? BlockEnd[Block] : Position + 1);
        S.LastBlock = std::max(S.LastBlock, Block);
      }
  for (Value *V : reverse(Pending))
    if (IsDeferred(V))
      for (Value *Operand : cast<Instruction>(V)->operands())
        if (auto It = Spans.find(Operand); It != Spans.end()) {
          Span &S = It->second;
          S.End = std::max(S.End, Spans.at(V).End);
          S.LastBlock = std::max(S.LastBlock, Spans.at(V).LastBlock);
        }

  // The loops that begin after the block at hand, last first. Those that
  // overlap count as one.
  struct Loop {
    size_t First, Last;
  };
  SmallVector<Loop> Loops;
  ArrayRef<Value *> Earlier = Pending;
  for (size_t Block = Blocks.size(); Block--;) {
    while (!Earlier.empty() &&
           cast<Instruction>(Earlier.back())->getParent() == Blocks[Block]) {
      Span &S = Spans[Earlier.consume_back()];
      const Loop *Around =
          partition_point(Loops, [&](Loop L) { return L.First > S.LastBlock; });
      S.UsedInLoop = Around != Loops.end() && Around->Last >= S.LastBlock;
      if (S.UsedInLoop)
        S.End = BlockEnd[Around->Last];
    }
    for (BasicBlock *From : predecessors(Blocks[Block]))
      if (size_t Last = Number[From]; Last >= Block) {
        while (!Loops.empty() && Loops.back().First <= Last)
          Last = std::max(Last, Loops.pop_back_val().Last);
        Loops.push_back({Block, Last});
      }
  }
  sort(Pending, [&](Value *L, Value *R) {
    return std::pair(Spans[L].End, Spans[L].Begin) >
           std::pair(Spans[R].End, Spans[R].Begin);
  });
}

void Lifetimes::begin(Instruction &I, Val Result) {
  if (!Result || !Result.shape().hasSlots())
    return;
  B.referToSlots(Result, 1);
  if (auto It = Spans.find(&I); It != Spans.end())
    It->second.Result = Result;
}

void Lifetimes::advance(size_t Done) {
  for (; !Pending.empty() && Spans[Pending.back()].End <= Done;
       Pending.pop_back())
    if (Val Result = Spans[Pending.back()].Result)
      B.referToSlots(Result, -1);
  B.settleSlots();
}

bool Lifetimes::endsAtItsOnlyUse(Value *V) const {
  auto It = Spans.find(V);
  return It != Spans.end() && V->hasOneUse() && !It->second.UsedInLoop;
}

bool Lifetimes::endsBefore(Instruction &Old, Instruction &New) const {
  return Spans.at(&Old).End <= Spans.at(&New).Begin;
}

bool Lifetimes::isLiveInto(Instruction &I, PHINode &Phi) const {
  if (isa<PHINode>(I) && I.getParent() == Phi.getParent())
    return false;
  return Spans.at(&I).Begin < Spans.at(&Phi).Begin && !endsBefore(I, Phi);
}
