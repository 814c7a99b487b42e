//===- LaneCalls.cpp - One call for each lane, to save stack --------------===//
//
// A backend schedules inline code across lanes, and spills what each has under
// way. It keeps calls in order, so only one lane is under way at a time.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

bool lowering::callsForEachLane(Op O, const Shape &S) {
  unsigned Limit = S.B.T.getMaxInlineLanes();
  return Limit && S.isVector() && S.Lanes > Limit && unrolls(S) &&
         getInfo(O).Kind == OpKind::Integer && !S.isCondition() &&
         !slicesOf(S)[0].S->isVector() && S.element().numLimbs() == 1 &&
         !S.B.can(O, S.element().limb());
}

/// Of the last \p Window instructions, the loads that nothing uses yet and that
/// could as well be made now.
static SmallPtrSet<Value *, 32> findIdleLoads(Builder &B, size_t Window) {
  SmallPtrSet<Value *, 32> Loads;
  for (Instruction &I : reverse(B.before())) {
    if (!Window-- || I.mayHaveSideEffects())
      break;
    if (isa<LoadInst>(I) && I.use_empty())
      Loads.insert(&I);
  }
  return Loads;
}

Val lowering::callForEachLane(Op O, ArrayRef<Val> Args, const Shape &Result) {
  Builder &B = Result.B;
  const Shape &First = Args[0].shape();
  std::string Name =
      (getInfo(O).Name + ".lane." + First.element().Type.getName()).str();
  // The operands that are not vectors are literals, and come last.
  size_t NumVectors =
      count_if(Args, [](Val V) { return V.shape().isVector(); });
  SmallVector<Constant *, 1> Literals;
  for (Val V : Args.drop_front(NumVectors)) {
    Literals.push_back(cast<Constant>(V.value()));
    Name += "." + utostr(cast<ConstantInt>(V.value())->getZExtValue());
  }
  Name += "." + Result.element().Type.getName();

  // Each lane of each operand has a load and an address.
  auto Idle = findIdleLoads(B, 2 * NumVectors * First.Lanes);
  return byLanes(Args, Result, [&](ArrayRef<Val> Lane, const Shape &S) {
    SmallVector<Val, 3> Passed(Lane.take_front(NumVectors));
    for (Val &V : Passed)
      if (V.isLeaf() && !V->Pinned && Idle.contains(V.value()))
        V = B.leaf(V.shape(), B.insert(cast<LoadInst>(V.value())->clone()));
    return B.callHelper(Name, Passed, S,
                        [O, Literals, &S](ArrayRef<Val> Params) {
                          SmallVector<Val, 3> All(Params);
                          for (Constant *C : Literals)
                            All.push_back(S.B.immediate(C));
                          return S.B.op(O, All, S);
                        });
  });
}
