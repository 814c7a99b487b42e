//===- Base.cpp - Build the simplest operations from one another ----------===//
//
// Each formula first checks that the table has what it uses, so none can lead
// back to itself. Validation guarantees one that applies on every scalar
// register; a vector register falls back on its lanes.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "mvtkit/Target/IROperation.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Val expandArithmetic(Op O, Val A, Val B) {
  const Shape &S = A.shape();
  auto Can = [&](Op Other) { return S.B.can(Other, S); };
  if (O == Op::add)
    return Can(Op::sub) ? A - -B : Val();
  if (O == Op::sub) {
    if (!Can(Op::add))
      return {};
    if (B->Splat)
      return A + -*B->Splat;
    return Can(Op::xor_) ? A + ~B + 1 : Val();
  }
  if (O == Op::xor_ && B->Splat && B->Splat->isAllOnes() && Can(Op::sub))
    return B - A;
  if (!Can(Op::and_) && !Can(Op::or_))
    return {};
  A = pin(A);
  B = pin(B);
  if (O == Op::xor_) {
    if (!Can(Op::sub))
      return {};
    Val Either = A | B;
    return Either - (A & B);
  }
  // a | b and a & b add up to a + b, and differ by a ^ b.
  Val Other = O == Op::and_ ? A | B : A & B;
  if (Can(Op::xor_))
    return Other ^ A ^ B;
  return Can(Op::sub) ? A - Other + B : Val();
}

/// A scalar that is doubled more often than this is doubled in a helper.
constexpr unsigned MaxInlineDoublings = 4;

static Val shiftByDoubling(Val A, unsigned Amount) {
  for (A = pin(A); Amount; --Amount)
    A = A + A;
  return A;
}

static Val expandShift(Op O, Val A, Val Amount) {
  const Shape &S = A.shape();
  Builder &B = S.B;
  APInt Sign = APInt::getSignMask(S.Bits);
  if (O == Op::ashr) {
    if (!B.can(Op::lshr, S))
      return {};
    Amount = pin(Amount);
    Val Biased = (A ^ Sign) >> Amount;
    return Biased - (B.constant(S, Sign) >> Amount);
  }
  if (O == Op::lshr) {
    if (!B.can(Op::ashr, S))
      return {};
    Amount = pin(Amount);
    Val Copies = ashr(B.constant(S, Sign), Amount);
    Val Kept = ~(Copies + Copies);
    return ashr(A, Amount) & Kept;
  }
  if (S.isVector() && !B.can(Op::add, S))
    return {};
  if (Amount->Splat) {
    unsigned N = Amount->Splat->getLimitedValue(S.Bits - 1);
    if (N > 1 && B.has(Op::mul, S))
      return A * APInt::getOneBitSet(S.Bits, N);
    if (S.isVector() || N <= MaxInlineDoublings)
      return shiftByDoubling(A, N);
    return B.callHelper(
        "shl." + S.Type.getName() + ".by." + Twine(N), A, S,
        [N](ArrayRef<Val> X) { return shiftByDoubling(X[0], N); });
  }
  Amount = pin(Amount);
  A = pin(A);
  for (unsigned Step = 1; Step < S.Bits; Step *= 2) {
    Val Taken = ne(Amount & int64_t(Step), 0);
    A = select(Taken, A << Step, A);
  }
  return A;
}

/// Inverts a condition. Where it has no xor, \p P does it on the 0 or 1 in an
/// \p S.
static Val invert(Val Holds, CmpInst::Predicate P, const Shape &S) {
  if (S.B.has(Op::xor_, Holds.shape()))
    return ~Holds;
  Val Bit = zext(Holds, S);
  Val Bound = S.B.constant(S, !CmpInst::isTrueWhenEqual(P));
  return ICmpInst::isGT(P) || ICmpInst::isGE(P) ? compare(getOp(P), Bound, Bit)
                                                : compare(getOp(P), Bit, Bound);
}

/// Compares by swapping the operands, inverting the result, or both.
static Val compareAlike(CmpInst::Predicate P, Val A, Val B) {
  const Shape &S = A.shape();
  for (bool Invert : {false, true})
    for (bool Swap : {false, true}) {
      CmpInst::Predicate Q = Invert ? CmpInst::getInversePredicate(P) : P;
      Q = Swap ? CmpInst::getSwappedPredicate(Q) : Q;
      Op O = getOp(Q);
      if (!S.B.can(O, S) ||
          (Invert && S.isVector() && !S.B.has(Op::xor_, S.condition())))
        continue;
      Val Holds = Swap ? compare(O, B, A) : compare(O, A, B);
      return Invert ? invert(Holds, Q, S) : Holds;
    }
  return {};
}

static Val expandCompare(CmpInst::Predicate P, Val A, Val B) {
  if (Val V = compareAlike(P, A, B))
    return V;
  const Shape &S = A.shape();
  if (ICmpInst::isEquality(P)) {
    Val Difference = A ^ B;
    return P == CmpInst::ICMP_EQ ? ult(Difference, 1) : ugt(Difference, 0);
  }
  APInt Sign = APInt::getSignMask(S.Bits);
  A = A ^ Sign;
  return compareAlike(ICmpInst::getFlippedSignednessPredicate(P), A, B ^ Sign);
}

static Val expandSelect(Val C, Val A, Val B) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  if (S.Type.isInteger() && Build.action(Op::select, S) == Action::Promote)
    if (const Shape &To =
            Build.shape(Build.T.getPromotedType(Op::select, S.Type));
        To.Type.isInteger() && To == S.withBits(To.Bits))
      return resize(select(C, resize(A, To), resize(B, To)), S);

  if (const Shape *Bits = S.Bits ? &S.withBits(S.Bits) : nullptr;
      Bits && Bits->isLeaf() && C.shape() == S.condition() &&
      (S.isCondition() || Build.isNative(Op::sext, C, *Bits) ||
       Build.isNative(Op::zext, C, *Bits))) {
    // The arm that is not chosen may be poison.
    Val X = bitcast(freeze(A), *Bits), Y = bitcast(freeze(B), *Bits);
    Val Differing = X ^ Y;
    return bitcast(Y ^ (Differing & sext(pin(C), *Bits)), S);
  }
  if (C.shape().isVector())
    return byLanes(Op::select, {C, A, B}, S);
  Build.when(C, &B, [&] { B = A; });
  return B;
}

Val lowering::expandBase(Op O, ArrayRef<Val> Args, const Shape &Result) {
  Val V;
  switch (O) {
  case Op::select:
    return expandSelect(Args[0], Args[1], Args[2]);
  case Op::add:
  case Op::sub:
  case Op::and_:
  case Op::or_:
  case Op::xor_:
    V = expandArithmetic(O, Args[0], Args[1]);
    break;
  case Op::shl:
  case Op::lshr:
  case Op::ashr:
    V = expandShift(O, Args[0], Args[1]);
    break;
  default:
    if (getInfo(O).Kind != OpKind::Compare)
      return {};
    V = expandCompare(CmpInst::Predicate(getInfo(O).Predicate), Args[0],
                      Args[1]);
  }
  if (V)
    return V;
  if (Result.isVector())
    return byLanes(O, Args, Result);
  return Result.B.fail(Result, "'" + getInfo(O).Name + "' cannot be built on " +
                                   Args[0].shape().Type.getName() +
                                   " from what the table has; make it legal");
}
