//===- Operators.cpp - Operations on handles ------------------------------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Core/Request.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Question::Question(Op O, ArrayRef<Val> Args, const Shape &Result)
    : OpUse{O, Result.Type} {
  const OpInfo &Info = getInfo(O);
  if (Info.TwoTypes)
    From = Args[0].shape().Type;
  else if (Info.KeyOperand >= 0)
    Type = Args[Info.KeyOperand].shape().Type;
  else if (Result.K == Shape::Aggregate && O != Op::select)
    Type = Result.member(0).Type;
  if (!Args.empty() &&
      (Result.B.T.dependsOnConstant(O) || Result.B.T.goesBeyondRegisters(O)) &&
      (Last = Args.back().constant()))
    Constant = &*Last;
  Flags = Result.B.FMF;
}

bool Builder::has(Op O, const Shape &S, uint64_t Constant) const {
  if (!T.dependsOnConstant(O))
    return has(O, S);
  APInt Number(64, Constant);
  return S.isLeaf() && Rules.allows({O, S.Type, {}, &Number});
}

Val Builder::op(Op O, ArrayRef<Val> Args, const Shape &Result) {
  assert(all_of(Args, [&](Val V) { return &V.builder() == this; }) &&
         "a handle belongs to one builder");
  Val V = compute(O, Args, Result);
  assert(V && V.shape() == Result && "a result has the type asked for");
  unsigned Used = getInfo(O).LaneWise ? usedLanes(Args) : 0;
  return Used ? withUsedLanes(V, Used) : V;
}

Val Builder::compute(Op O, ArrayRef<Val> Args, const Shape &Result) {
  // An i1 has only one divisor, and it is no safe padding, being -1.
  if (Result.isCondition() && Instruction::isIntDivRem(getInfo(O).Opcode))
    return O == Op::udiv || O == Op::sdiv ? Args[0] : constant(Result, 0);
  if (all_of(Args, [](Val V) { return V.isLeaf(); }) && Result.isLeaf())
    if (Val Folded = fold(O, Args, Result))
      return Folded;
  // A dear instruction has to compete with its expansions.
  if (isNative(O, Args, Result) &&
      (getInfo(O).Kind != OpKind::Integer || !T.hasCosts(O) ||
       T.getCost(Question(O, Args, Result)) <= 1))
    return emit(O, Args, Result);
  if (Failed || overspends())
    return poison(Result);
  return Owner.expand({O, Args, Result, FMF});
}

Val Builder::callHelper(const Twine &Name, ArrayRef<Val> Args,
                        const Shape &Result,
                        std::function<Val(ArrayRef<Val>)> Body) {
  return Owner.callHelper(Name, Args, Result, std::move(Body));
}

const Formula *Request::findRewrite() const {
  Builder &B = builder();
  const Formula *F =
      B.T.getRewrites().empty() ? nullptr : B.T.findRewrite(question());
  // Our own expansion of one of its steps may lead back to it. And rules count
  // on numbers being folded.
  if (!F || is_contained(B.Rewriting, F) ||
      all_of(Args, [](Val V) { return V.constant().has_value(); }) ||
      (O == Op::select && Args[0].shape() != Result.condition()))
    return nullptr;
  for (const Formula::Step &S : F->Steps) {
    if (S.Is != Formula::Step::Operation)
      continue;
    APInt Storage;
    const OpInfo &Info = getInfo(S.O);
    // From a helper, that would be a call without end.
    if (B.InHelper && !B.Rules.allows(F->getUse(S, Storage)))
      return nullptr;
    if ((Info.divides() || Info.TrapsOnOverflow) && usedLanes(Args))
      return nullptr;
  }
  return F;
}

Val Request::step(Op Step, ArrayRef<Val> Operands, const Shape &To) const {
  SaveAndRestore WithFlags(builder().FMF, Flags);
  return builder().op(Step, Operands, To);
}

static bool isCut(const Shape &S) {
  const Shape &Held = S.held();
  return S.isVector() && (Held.K == Shape::Sliced || Held.K == Shape::Memory);
}

bool lowering::needsSlicing(ArrayRef<Val> Args, const Shape &Result) {
  if (Result.K == Shape::Aggregate
          ? any_of(Result.Members, [](Shape::Member M) { return isCut(*M.S); })
          : isCut(Result))
    return true;
  return any_of(Args, [](Val V) { return isCut(V.shape()); });
}

Val lowering::binary(Op O, Val A, Operand B) {
  return A.builder().op(O, {A, B.as(A.shape())});
}

Val lowering::operator-(Val A) {
  return A.builder().constant(A.shape(), 0) - A;
}

Val lowering::shift(Op O, Val A, Val Amount) {
  // Scalars of many limbs need only the low limb of the amount.
  const Shape &S = A.shape();
  if (S.isVector() || S.numLimbs() == 1)
    Amount = zext(Amount, S);
  return S.B.op(O, {A, Amount});
}

Val lowering::shift(Op O, Val A, unsigned Amount) {
  const Shape &S = A.shape();
  if (Amount >= S.Bits && O != Op::ashr)
    return S.B.constant(S, 0);
  Amount = std::min(Amount, S.Bits - 1);
  return Amount ? binary(O, A, int64_t(Amount)) : A;
}

Val lowering::compare(Op Predicate, Val A, Operand B) {
  return A.builder().op(Predicate, {A, B.as(A.shape())}, A.shape().condition());
}

Val lowering::select(Val Condition, Val IfTrue, Operand IfFalse) {
  return IfTrue.builder().op(Op::select,
                             {Condition, IfTrue, IfFalse.as(IfTrue.shape())},
                             IfTrue.shape());
}
