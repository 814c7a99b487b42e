//===- Dispatch.cpp - Choose how an operation is lowered ------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Deeper than any chain of expansions that ends.
constexpr unsigned MaxDepth = 150;

Val Builder::op(Op O, ArrayRef<Val> Args, const Shape &Result) {
  // An i1 has only one divisor, and it is no safe padding, being -1.
  if (Result.isCondition() && Instruction::isIntDivRem(getInfo(O).Opcode))
    return O == Op::udiv || O == Op::sdiv ? Args[0] : constant(Result, 0);
  if (all_of(Args, [](Val V) { return V.isLeaf(); }) && Result.isLeaf())
    if (Val Folded = fold(O, Args, Result))
      return Folded;
  if (isNative(O, Args, Result))
    return emit(O, Args, Result);
  if (Failed)
    return poison(Result);
  if (Depth == MaxDepth)
    return fail(Result, "the table's rules leave no way to compute '" +
                            getInfo(O).Name +
                            "'; make more simple operations legal");
  SaveAndRestore Deeper(Depth, Depth + 1);
  return lower(O, Args, Result);
}

/// Whether the vector division \p O is best done a whole slice at a time.
static bool dividesSlices(Op O, Val Divisor) {
  if (Divisor.constant())
    return true;
  if (Divisor.shape().K == Shape::Memory)
    return true;
  const Shape &Slice = *slicesOf(Divisor.shape())[0].S;
  Op Quotient = getInfo(O).Extension == Extension::Sign ? Op::sdiv : Op::udiv;
  return Slice.numLimbs() == 1 &&
         (Slice.B.can(O, Slice.limb()) || Slice.B.can(Quotient, Slice.limb()));
}

/// Lowers a select that is not native, between whole slices or scalars, or on
/// one condition between values of any type.
static Val lowerSelect(Val C, Val A, Val B) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  if (std::optional<APInt> Known = C.constant())
    return Known->isOne() ? A : B;
  if (S.K == Shape::Memory) {
    Val Chosen = select(freeze(C), slotOf(A), slotOf(B));
    return copySlot(Build.leaf(S, Chosen.value()));
  }
  if (S.isLeaf())
    return expandBase(Op::select, {C, A, B}, S);
  if (S.Members.size() != 1)
    C = pin(C);
  SmallVector<Val, 8> Members;
  for (auto [IfTrue, IfFalse] : zip(A.members(), B.members()))
    Members.push_back(select(C, IfTrue, IfFalse));
  return Build.compose(S, Members);
}

static bool isFloat(const Shape &S) {
  return (S.K == Shape::Aggregate ? S.member(0) : S).Type.isFloatingPoint();
}

Val Builder::lower(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const OpInfo &Info = getInfo(O);
  switch (O) {
  case Op::freeze:
    return freeze(Args[0]);
  case Op::bitcast:
    return bitcast(Args[0], Result);
  case Op::zext:
    return zext(Args[0], Result);
  case Op::sext:
    return sext(Args[0], Result);
  case Op::trunc:
    return resize(Args[0], Result);
  case Op::vscale:
    return vscale(Result);
  case Op::select:
    if (!Args[0].shape().isVector() || !needsSlicing(Args, Result))
      return lowerSelect(Args[0], Args[1], Args[2]);
    break;
  case Op::umul_lohi:
  case Op::smul_lohi: {
    Halves Product = multiplyWide(Args[0], Args[1], O == Op::smul_lohi);
    return compose(Result, {Product.Low, Product.High});
  }
  default:
    if (Info.Kind == OpKind::Reduction)
      return reduce(O, Args, Result);
    if (Info.Kind == OpKind::Vector)
      return vectorOp(O, Args, Result);
  }
  if (!Args[0].shape().isVector())
    return lowerLaneWise(O, Args, Result);
  return inProportion(O, Args, Result,
                      [&] { return lowerLaneWise(O, Args, Result); });
}

Val Builder::lowerLaneWise(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const OpInfo &Info = getInfo(O);
  bool Float = O != Op::select && (isFloat(Result) || isFloat(Args[0].shape()));
  bool Divides = Info.Padding == Neutral::One && !Float;
  // With two results, calls would keep more values alive than they save.
  if (Result.isVector() && callsForEachLane(O, Args[0].shape()))
    return callForEachLane(O, Args, Result);
  if (Divides && Result.isVector() && !dividesSlices(O, Args[1]))
    return byLanes(O, Args, Result);
  if (needsSlicing(Args, Result)) {
    auto Slice = [&](ArrayRef<Val> Part, const Shape &S) {
      return op(O, Part, S);
    };
    auto Uneven = [&](ArrayRef<Val> Part, const Shape &S) {
      if (O == Op::scmp || O == Op::ucmp)
        return expand(O, Part, S);
      return Float ? floatOp(O, Part, S) : byLanes(O, Part, S);
    };
    // A fixed-point result that does not fit is undefined behaviour.
    bool Fixed = is_contained(
        {Op::smul_fix, Op::umul_fix, Op::sdiv_fix, Op::udiv_fix}, O);
    Neutral Safe[] = {Fixed ? Neutral::Zero : Neutral::None, Neutral::One};
    return bySlices(Args, Result, Slice, Uneven,
                    ArrayRef(Safe).take_front(Divides || Fixed ? 2 : 0));
  }
  if (O == Op::ptrtoint || O == Op::ptrtoaddr || O == Op::inttoptr)
    return castPointer(O, Args[0], Result);
  if (Float)
    return floatOp(O, Args, Result);
  return integerOp(O, Args, Result);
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
