//===- Expand.cpp - Build integer intrinsics from simpler operations ------===//
//
// The formulas know nothing of registers: they hold for any width, and the
// builder brings each step down to the table.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The largest value where \p Sign is not negative, otherwise the smallest.
static Val signedLimit(Val Sign) {
  return signFill(Sign) ^ APInt::getSignedMaxValue(Sign.bits());
}

Val lowering::negateBySign(Val X, Val Sign) {
  // On several limbs, the select becomes a branch around a chain of borrows.
  if (X.shape().K == Shape::Limbs && X.shape().numLimbs() > 1 &&
      !X.shape().isVector()) {
    Val Negative = slt(Sign, 0);
    return select(Negative, -X, X);
  }
  Val Fill = signFill(Sign);
  return (X ^ Fill) - Fill;
}

static Val withOverflow(Op O, Val A, Val B) {
  const Shape &S = A.shape();
  return S.B.op(O, {A, B}, S.B.structOf({&S, &S.condition()}));
}

/// The wrapped result, and whether it overflowed.
static Halves expandOverflow(Op O, Val A, Val B, bool Signed) {
  if (O == Op::smul_with_overflow || O == Op::umul_with_overflow)
    return multiplyChecked(A, B, Signed);
  bool Adds = O == Op::sadd_with_overflow || O == Op::uadd_with_overflow;
  Val R = Adds ? A + B : A - B;
  if (!Signed)
    return {R, Adds ? ult(R, A) : ult(A, B)};
  if (A.isLeaf() && A.builder().has(Op::xor_, A.shape().condition())) {
    // The result lies on the side of A that the sign of B says.
    Val Below = Adds ? slt(R, A) : slt(A, R);
    return {R, Below ^ slt(B, 0)};
  }
  Val Changed = R ^ A;
  return {R, slt(Changed & ((Adds ? R : A) ^ B), 0)};
}

static Val expandFunnelShift(bool Left, Val High, Val Low, Val Amount) {
  const Shape &S = High.shape();
  Builder &B = S.B;
  if (std::optional<APInt> C = Amount.constant()) {
    unsigned N = C->urem(S.Bits);
    if (Op Other = Left ? Op::fshr : Op::fshl; N && B.has(Other, S))
      return B.op(Other, {High, Low, B.constant(S, S.Bits - N)});
    return funnel(Left, High, Low, B.constant(S, N));
  }
  const Shape &Counter = S.numLimbs() > 1 ? countShape(S) : S;
  auto Reduce = [&](Val V) {
    return isPowerOf2_32(S.Bits)
               ? resize(V, Counter) & int64_t(S.Bits - 1)
               : resize(binary(Op::urem, V, int64_t(S.Bits)), Counter);
  };
  if (S.numLimbs() > 1 && S.numLimbs() * S.limb().Bits == S.Bits)
    return funnelLimbs(Left, High, Low, Reduce(Amount));
  if (S.numLimbs() == 1 && isPowerOf2_32(S.Bits) &&
      LimbArray(High)[0].value() == LimbArray(Low)[0].value()) {
    // In a rotation by zero, both sides may stay where they are.
    Val Upper = High << Reduce(Left ? Amount : -Amount);
    return Upper | Low >> Reduce(Left ? -Amount : Amount);
  }
  return funnel(Left, High, Low, Reduce(Amount));
}

static Val multiplyFixed(Val A, Val B, unsigned Scale, bool Signed,
                         bool Saturate) {
  const Shape &S = A.shape();
  if (!Scale && !Saturate)
    return A * B;
  auto [Low, High] = multiplyWide(A, B, Signed);
  Val Upper = High << (S.Bits - Scale);
  Val R = Upper | Low >> Scale;
  if (!Saturate)
    return R;
  if (!Signed)
    return select(eq(High >> Scale, 0), R, -1);
  Val Fits = eq(ashr(High, Scale), signFill(R));
  return select(Fits, R, signedLimit(High));
}

static Val divideFixed(Val A, Val B, unsigned Scale, bool Signed,
                       bool Saturate) {
  const Shape &S = A.shape();
  // One more bit keeps the smallest value divided by -1 from overflowing.
  const Shape &Wide = S.withBits(S.Bits + Scale + Signed);
  Extension Kind = Signed ? Extension::Sign : Extension::Zero;
  // Poison divided by -1 is undefined, which a saturating division is not.
  if (Signed && Saturate)
    A = freeze(A);
  Val X = resize(A, Wide, Kind) << Scale, Y = resize(B, Wide, Kind);
  Val Q = binary(Signed ? Op::sdiv : Op::udiv, X, Y);
  if (Signed) {
    Val Inexact = ne(Q * Y, X);
    Q = Q - zext(Inexact & slt(A ^ B, 0), Wide);
  }
  if (Saturate) {
    APInt Most = APInt::getLowBitsSet(Wide.Bits, S.Bits - Signed);
    Q = Signed ? binary(Op::smax, binary(Op::smin, Q, Most), ~Most)
               : binary(Op::umin, Q, Most);
  }
  return resize(Q, S);
}

static Val multiplyCarryless(Val A, Val B) {
  const Shape &S = A.shape();
  Val Sum = S.B.constant(S, 0);
  S.B.forEach(B.activeBits(), S.numLimbs() == 1, {&A, &B, &Sum}, [&](Index) {
    Sum = Sum ^ select(resize(B, S.condition()), A, 0);
    A = A << 1u;
    B = B >> 1u;
  });
  return Sum;
}

Val lowering::expand(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const Shape &S = Args[0].shape();
  Builder &Build = S.B;
  bool Signed = getInfo(O).Extension == Extension::Sign;
  switch (O) {
  case Op::ctpop:
  case Op::ctlz:
  case Op::cttz:
  case Op::bswap:
  case Op::bitreverse:
    if (const Shape *Wide =
            S.isLeaf() ? findWiderRegister(O, S, S.Bits + 1) : nullptr;
        Wide && (O != Op::bswap || Wide->Bits % 16 == 0))
      return promote(O, Args, Result, *Wide);
    if (S.isVector() && !Build.can(Op::lshr, S.limb()) &&
        !Build.can(Op::ashr, S.limb()))
      return byLanes(O, Args, Result);
    return expandBits(O, Args[0]);
  default:
    break;
  }

  Val A = pin(Args[0]), B = pin(Args[1]);
  auto Scale = [&] { return unsigned(Args[2].constant()->getZExtValue()); };
  switch (O) {
  case Op::abs:
    if (Build.has(Op::smax, S))
      return binary(Op::smax, A, -A);
    return negateBySign(A, A);
  case Op::smin:
    return select(slt(A, B), A, B);
  case Op::smax:
    return select(slt(B, A), A, B);
  case Op::umin:
    return select(ult(A, B), A, B);
  case Op::umax:
    return select(ult(B, A), A, B);
  case Op::scmp:
  case Op::ucmp: {
    Op Less = Signed ? Op::icmp_slt : Op::icmp_ult;
    const Shape &Small = Result.isVector() ? Result : Result.limb();
    Val Above = zext(compare(Less, B, A), Small);
    return sext(Above - zext(compare(Less, A, B), Small), Result);
  }
  case Op::sadd_with_overflow:
  case Op::uadd_with_overflow:
  case Op::ssub_with_overflow:
  case Op::usub_with_overflow:
  case Op::smul_with_overflow:
  case Op::umul_with_overflow: {
    auto [R, Overflowed] = expandOverflow(O, A, B, Signed);
    return Build.compose(Result, {R, Overflowed});
  }
  case Op::uadd_sat: {
    if (Build.has(Op::umin, S))
      return binary(Op::umin, A, ~B) + B;
    Val Sum = withOverflow(Op::uadd_with_overflow, A, B);
    return select(Sum[1], Build.constant(S, -1), Sum[0]);
  }
  case Op::usub_sat: {
    if (Build.has(Op::umax, S))
      return binary(Op::umax, A, B) - B;
    Val Difference = withOverflow(Op::usub_with_overflow, A, B);
    return select(Difference[1], Build.constant(S, 0), Difference[0]);
  }
  case Op::sadd_sat:
  case Op::ssub_sat: {
    Val R = withOverflow(O == Op::sadd_sat ? Op::sadd_with_overflow
                                           : Op::ssub_with_overflow,
                         A, B);
    // An overflow leaves the wrong sign.
    return select(R[1], signFill(R[0]) ^ APInt::getSignMask(S.Bits), R[0]);
  }
  case Op::sshl_sat:
  case Op::ushl_sat: {
    Val R = A << B;
    Val Fits = eq(Signed ? ashr(R, B) : R >> B, A);
    return select(Fits, R, Signed ? signedLimit(A) : Build.constant(S, -1));
  }
  case Op::fshl:
  case Op::fshr:
    return expandFunnelShift(O == Op::fshl, A, B, pin(Args[2]));
  case Op::smul_fix:
  case Op::umul_fix:
    return multiplyFixed(A, B, Scale(), Signed, /*Saturate=*/false);
  case Op::smul_fix_sat:
  case Op::umul_fix_sat:
    return multiplyFixed(A, B, Scale(), Signed, /*Saturate=*/true);
  case Op::sdiv_fix:
  case Op::udiv_fix:
    return divideFixed(A, B, Scale(), Signed, /*Saturate=*/false);
  case Op::sdiv_fix_sat:
  case Op::udiv_fix_sat:
    return divideFixed(A, B, Scale(), Signed, /*Saturate=*/true);
  case Op::clmul:
    return multiplyCarryless(A, B);
  default:
    return Build.fail(Result, "'" + getInfo(O).Name + "' has no expansion on " +
                                  S.Type.getName() + "; make it legal");
  }
}
