//===- Carries.cpp - Sums with carries, and the table's chains of them ----===//

#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The instructions that one limb of a sum takes where carries are compares.
constexpr unsigned StepsWithoutCarry = 6;

static Op carryOf(Op O) {
  return O == Op::add ? Op::uadd_carry : Op::usub_carry;
}
static Op checkOf(Op O) {
  return O == Op::add ? Op::uadd_with_overflow : Op::usub_with_overflow;
}
static Op opposite(Op O) { return O == Op::add ? Op::sub : Op::add; }

/// Whether \p Limb has a carry operation for \p O, add or sub, worth its price.
static bool hasCarry(Op O, const Shape &Limb) {
  const Target &T = Limb.B.T;
  return Limb.B.has(carryOf(O), Limb) &&
         T.getCost(carryOf(O), Limb.Type) <=
             StepsWithoutCarry * T.getCost(O, Limb.Type);
}

bool lowering::chainsCarries(const Shape &S) {
  return hasCarry(Op::add, S.limb()) || hasCarry(Op::sub, S.limb());
}

static const Shape &withCondition(const Shape &S) {
  return S.B.structOf({&S, &S.condition()});
}

/// The form from which backends make use of a carry flag.
static Halves withOverflow(Op O, Val A, Val B) {
  const Shape &S = A.shape();
  Val Pair = S.B.op(checkOf(O), {pin(A), pin(B)}, withCondition(S));
  Pair[0]->Pinned = Pair[1]->Pinned = true;
  return {Pair[0], zext(Pair[1], S)};
}

static bool reportsCarry(Op O, const Shape &S) {
  return S.B.has(checkOf(O), S) && (!S.isVector() || hasCarry(O, S));
}

Halves lowering::addWithCarry(Val A, Val B) {
  const Shape &S = A.shape();
  if (A.isZero() || B.isZero() ||
      std::max(A.activeBits(), B.activeBits()) < S.Bits)
    return {A + B, S.B.constant(S, 0)};
  if (reportsCarry(Op::add, S))
    return withOverflow(Op::add, A, B);
  if (B->Pinned && !A->Pinned)
    std::swap(A, B);
  A = pin(A);
  Val Sum = pin(A + B);
  return {Sum, zext(ult(Sum, A), S)};
}

static Halves subtractWithBorrow(Val A, Val B) {
  if (B.isZero())
    return {A, B};
  if (reportsCarry(Op::sub, A.shape()))
    return withOverflow(Op::sub, A, B);
  A = pin(A);
  B = pin(B);
  return {A - B, zext(ult(A, B), A.shape())};
}

/// The condition that the 0 or 1 in \p Carry was made from, or null.
static Val findCondition(Val Carry) {
  const Shape &Condition = Carry.shape().condition();
  auto *Cast = dyn_cast<ZExtInst>(Carry.value());
  if (!Cast || Cast->getSrcTy() != Condition.IR)
    return {};
  Val V = Carry.builder().leaf(Condition, Cast->getOperand(0));
  V->Pinned = Carry->Pinned;
  return V;
}

/// Backends find a chain of carries only where it is merged as conditions.
static Val eitherCarry(Val A, Val B) {
  Val X = findCondition(A), Y = findCondition(B);
  if (!X || !Y || !isa<ExtractValueInst>(X.value()) ||
      !X.builder().has(Op::or_, X.shape()))
    return A | B;
  return zext(X | Y, A.shape());
}

/// One limb of \p O by its carry operation. \p Carry is a condition, before and
/// after.
static Val stepWithCarry(Op O, Val A, Val B, Val &Carry) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  bool Fits = O == Op::add && std::max(A.activeBits(), B.activeBits()) < S.Bits;
  if (Carry.isZero() && (Fits || B.isZero() || (O == Op::add && A.isZero())))
    return binary(O, A, B);
  if (Fits && A.isZero() && B.isZero())
    return zext(std::exchange(Carry, Build.constant(S.condition(), 0)), S);
  Val Pair = Carry.isZero()
                 ? Build.emit(checkOf(O), {A, B}, withCondition(S))
                 : Build.emit(carryOf(O), {A, B, Carry}, withCondition(S));
  Carry = Fits ? Build.constant(S.condition(), 0) : Pair[1];
  return Pair[0];
}

Val lowering::addLimbs(Op O, Val A, Val B, Val &Carry) {
  if (hasCarry(O, A.shape())) {
    Val Condition = findCondition(Carry);
    if (!Condition)
      Condition = ne(Carry, 0);
    Val Sum = stepWithCarry(O, A, B, Condition);
    Carry = zext(Condition, A.shape());
    return Sum;
  }
  auto Step = O == Op::add ? addWithCarry : subtractWithBorrow;
  Halves First = Step(A, B);
  Halves Second = Step(First.Low, Carry);
  Carry = eitherCarry(First.High, Second.High);
  return Second.Low;
}

Val lowering::addCarry(Val A, Val Carry) {
  if (Val Condition = findCondition(Carry);
      Condition && hasCarry(Op::add, A.shape()))
    return stepWithCarry(Op::add, A, A.builder().constant(A.shape(), 0),
                         Condition);
  return A + Carry;
}

namespace {
struct Chain {
  Val Sum;
  /// The condition that the top limb carries or borrows.
  Val Carry;
};
} // namespace

/// X - Y is X + ~Y + 1, where a carry is the lack of a borrow; and so the other
/// way. That serves a table that has only the opposite operation.
static Chain buildChain(Op O, Val X, Val Y) {
  const Shape &S = X.shape(), &Limb = S.limb();
  bool Flipped = !hasCarry(O, Limb);
  Val Carry = S.B.constant(Limb.condition(), Flipped);
  SmallVector<Val, 8> Limbs;
  for (auto [A, B] : zip(X.members(), Y.members()))
    if (Flipped && Carry->Splat && !Carry.isZero() && B.isZero())
      Limbs.push_back(A);
    else
      Limbs.push_back(
          stepWithCarry(Flipped ? opposite(O) : O, A, Flipped ? ~B : B, Carry));
  return {S.B.compose(S, Limbs), Flipped ? ~Carry : Carry};
}

static Val compareByBorrow(const Request &R) {
  CmpInst::Predicate P = predicateOf(R);
  bool Swaps = ICmpInst::isGT(P) || ICmpInst::isLE(P);
  APInt Flip(R.type().Bits, 0);
  Flip.setBitVal(R.type().Bits - 1, R.isSigned());
  Val X = R[Swaps] ^ Flip;
  Val Below = buildChain(Op::sub, X, R[!Swaps] ^ Flip).Carry;
  return CmpInst::isStrictPredicate(P) ? Below : ~Below;
}

static bool isChained(const Request &R) {
  return R.type().K == Shape::Limbs && chainsCarries(R.type());
}

void lowering::addCarryChains(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Limbs).first().when(isChained);
  };
  Add("a carry operation for each limb", {Op::add, Op::sub}).is([](auto &R) {
    return buildChain(R.O, R[0], R[1]).Sum;
  });
  Add("a carry operation for each limb",
      {Op::uadd_with_overflow, Op::usub_with_overflow})
      .is([](auto &R) {
        Chain Both = buildChain(
            R.O == Op::uadd_with_overflow ? Op::add : Op::sub, R[0], R[1]);
        return R.builder().compose(R.Result, {Both.Sum, Both.Carry});
      });
  Add("the borrow of a difference", OpList(getVariants(Op::icmp)))
      .when([](auto &R) {
        return isChained(R) && ICmpInst::isRelational(predicateOf(R)) &&
               dependsOnLowLimb(predicateOf(R), R[1]);
      })
      .is(compareByBorrow);
}
