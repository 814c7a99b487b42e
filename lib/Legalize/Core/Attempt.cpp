//===- Attempt.cpp - Take back an expansion that grows too long -----------===//
//
// How long an expansion gets shows only as it is built, since each of its steps
// may be expanded in turn.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Builder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Beyond this many instructions, a loop's overhead no longer matters.
constexpr size_t MaxAttemptedInstructions = 2048;

/// Beyond this, the rest of one instruction's code is chosen for size.
constexpr size_t MaxStepInstructions = 4096;

bool Builder::attempt(uint64_t MaxLanes, function_ref<void()> Build) {
  assert(!isAttempting() && "attempts do not nest");
  size_t First = Created.size();
  Allowance = {First + MaxAttemptedInstructions, int64_t(MaxLanes)};
  Build();
  bool Keep = !overspends() || Failed;
  Allowance.reset();
  if (!Keep)
    rollBack(First);
  return Keep;
}

void Builder::measureStep() {
  if (!isPricing())
    IsCrowded = Created.size() > StepStart + MaxStepInstructions;
}

bool Builder::overspends(unsigned Lanes) {
  return Allowance && ((Allowance->Lanes -= Lanes) < 0 ||
                       Created.size() > Allowance->Instructions);
}

void Builder::rollBack(size_t First) {
  // New slots stay, since the pools know of them.
  auto Recent = make_range(Created.begin() + First, Created.end());
  std::vector<Instruction *> Code;
  copy_if(Recent, std::back_inserter(Code), std::not_fn(IsaPred<AllocaInst>));
  Created.erase(remove_if(Recent, std::not_fn(IsaPred<AllocaInst>)),
                Created.end());
  for (size_t &Position : make_second_range(Slots.Taken))
    Position = std::min(Position, First);
  // The first branch ends the block where the attempt began, and each new block
  // is the target of some branch.
  SmallSetVector<BasicBlock *, 8> NewBlocks;
  for (Instruction *I : Code) {
    if (I->isTerminator()) {
      if (NewBlocks.empty())
        appendTo(I->getParent());
      NewBlocks.insert_range(successors(I));
    }
    I->dropAllReferences();
  }
  for (Instruction *I : Code)
    I->eraseFromParent();
  for (BasicBlock *BB : NewBlocks)
    BB->eraseFromParent();
  // Older handles may remember what was derived from them.
  Epoch = ++LastEpoch;
}
