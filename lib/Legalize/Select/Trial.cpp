//===- Trial.cpp - What some code would cost ------------------------------===//

#include "Legalize/Select/Trial.h"
#include "Legalize/Core/Host.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A call and a return, and the registers that are saved around them.
constexpr Cost CallOverhead{4, 1};
/// A limb that moves to or from a partial register, which is often a pair of
/// the others.
constexpr Cost Move{0.5, 0.5};

/// What a branch or a call adds to its price.
static Cost penalty(const Builder &B) {
  return B.Owner.Options.StraightLine ? Cost{1e6, 1e3} : Cost{};
}

static Cost priceOf(const Instruction &I, Builder &B) {
  Op O = getOp(I);
  switch (O) {
  case Op::phi:
  case Op::freeze:
  case Op::extractvalue:
  case Op::insertvalue:
  case Op::call:
    return {};
  case Op::br:
    return cast<BranchInst>(I).isConditional()
               ? Cost{1 + penalty(B).Time, 1 + penalty(B).Size}
               : Cost{};
  case Op::getelementptr:
    return isa<Constant>(I.getOperand(1)) ? Cost{} : Cost{1, 1};
  case Op::none:
    return {1, 1};
  default:
    break;
  }
  OpUse Use = getUse(I, O);
  if (B.Rules.isPartialInteger(Use.Type) ||
      B.Rules.isPartialInteger(Use.From)) {
    if (B.Rules.movesLimbs(I))
      return isa<CastInst>(I) ? Move : Cost{};
  } else if (!B.Rules.allows(getKeyType(I, O))
                 ? !B.Rules.keepsWhole(I)
                 : (O == Op::trunc &&
                    (!Use.Type.isVector() ||
                     !B.Rules.allows(I.getOperand(0)->getType()))) ||
                       (O == Op::bitcast && Use.Type.isVector())) {
    return {};
  }
  // A lane takes a step more to cross to or from the scalar registers.
  double Crossing = O == Op::extractelement || O == Op::insertelement;
  return {Crossing + B.T.getCost(Use), 1};
}

/// A trial may note things on the handles, which must not outlast it.
static Val copyHandles(Val V) {
  Builder &B = V.builder();
  if (V->V)
    return B.copy(V);
  SmallVector<Val, 8> Members(map_range(V.members(), copyHandles));
  Val Copy = B.compose(V.shape(), Members);
  Copy->Glued = V->Glued;
  return withUsedLanes(Copy, usedLanes(V));
}

Trial::Trial(Builder &B, ArrayRef<Val> Args, Code Build, size_t Limit) {
  size_t First = B.Created.size();
  Builder::Tally Tally;
  SaveAndRestore Pricing(B.Pricing, &Tally);
  SaveAndRestore Allowance(
      B.Allowance, std::optional(Builder::Limits{First + Limit, INT64_MAX}));
  SaveAndRestore Slots(B.Slots, Builder::SlotState());
  SaveAndRestore Rest(B.Rest, static_cast<BasicBlock *>(nullptr));
  SaveAndRestore Frequency(B.Frequency, 1.0);
  SaveAndRestore Block(B.Block);
  SaveAndRestore Position(B.Position);
  SaveAndRestore Epoch(B.Epoch);
  SaveAndRestore HasFailed(B.Failed);

  BasicBlock *Start = BasicBlock::Create(B.M.getContext(), "", B.F);
  B.appendTo(Start);
  Val Result = Build(SmallVector<Val, 3>(map_range(Args, copyHandles)));
  Outcome = B.overspends() ? TooLong : B.Failed || !Result ? Failed : Priced;
  SmallVector<Val, 8> Leaves;
  SmallPtrSet<Value *, 8> Results;
  if (Outcome == Priced)
    B.flatten(Result, Leaves);
  for (Val Leaf : Leaves)
    Results.insert(Leaf.value());

  // Users come after their operands, so dead code is seen to be on the way.
  Price = Tally.Calls;
  auto Blocks = make_range(Start->getIterator(), B.F->end());
  PatternCounter Patterns(B.T);
  for (BasicBlock &BB : reverse(Blocks))
    for (Instruction &I : reverse(BB))
      if (I.use_empty() && !Results.contains(&I) && !I.isTerminator() &&
          !I.mayHaveSideEffects()) {
        I.dropAllReferences();
      } else if (Outcome == Priced) {
        std::optional<OpUse> Pattern;
        if (Patterns.counts(I, Pattern))
          Price.add(Pattern ? Cost{double(B.T.getCost(*Pattern)), 1}
                            : priceOf(I, B),
                    Tally.Frequencies.lookup(&BB));
      }

  for (BasicBlock &BB : Blocks)
    BB.dropAllReferences();
  for (Instruction *I : drop_begin(B.Created, First))
    if (isa<AllocaInst>(I))
      I->eraseFromParent();
  B.Created.resize(First);
  B.F->erase(Blocks.begin(), Blocks.end());
}

Val Trial::unknown(const Shape &S) {
  Builder &B = S.B;
  assert(B.isPricing() && "only a trial can do with dummies");
  return B.unflatten(S, [&](const Shape &Part) {
    Type *IR = Part.isLeaf() ? Part.IR : B.slotPointer().IR;
    return B.leaf(Part, B.insert(new FreezeInst(PoisonValue::get(IR))));
  });
}

Val Trial::call(ArrayRef<Val> Args, const Shape &Result, Cost Callee) {
  Builder &B = Result.B;
  SmallVector<Val, 8> Leaves;
  for (Val V : Args)
    B.flatten(V, Leaves);
  // The dummy keeps its arguments alive.
  LLVMContext &Context = B.M.getContext();
  B.insert(CallInst::Create(
      FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/true),
      PoisonValue::get(PointerType::getUnqual(Context)),
      SmallVector<Value *, 8>(
          map_range(Leaves, [](Val V) { return V.value(); }))));
  // Each argument is moved to its register.
  double Moves = Leaves.size();
  for (Cost Part : {Callee, CallOverhead, Cost{Moves, Moves}, penalty(B)})
    B.Pricing->Calls.add(Part, B.Frequency);
  return unknown(Result);
}
