//===- SoftConvert.cpp - Soft conversions, scaling and compares -----------===//

#include "Legalize/Rules/Float/SoftFloat.h"
#include <algorithm>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val SoftFloat::fromFloat(const SoftFormat &Source, Val X) {
  const Format &From = Source.F;
  const int Dropped = Source.P - P, Rebias = F.Bias - From.Bias;
  Val Sign = sign(bitsFrom(X, From.packedBits() - F.packedBits(), Word));

  // A number that is normal in both formats moves with its field, which then
  // only needs the other bias.
  Val Unusual =
      Source.fieldOutside(X, std::max(1, 1 - Rebias),
                          std::min(From.maxField(), F.maxField() - Rebias));
  giveIf(Unusual, Odds::Rare, [&] {
    giveIf(Source.isZero(X), Sign);
    Parts A = Source.unpack(X);
    giveIf(eq(A.Exponent, From.maxField()), Odds::Rare, [&] {
      Val Payload = Source.fraction(X), Infinity = Sign | word(F.infinity());
      giveIf(eq(Payload, 0), Infinity);
      Val NaN = Infinity | word(F.quietBit());
      return NaN | bitsFrom(Payload, Dropped, Word);
    });
    // Where every subnormal of the source rounds to zero, so does the normal
    // number that its parts describe.
    if (From.Bias <= F.Bias + P + 1)
      Source.normalize(A);
    const Shape &Wider = Power.Bits > Source.Power.Bits ? Power : Source.Power;
    Val Exponent = sext(A.Exponent, Wider) + Rebias;
    Inexact Value = split(A.Significand, Dropped);
    return Rebias >= Source.P ? roundNormal(Sign, Exponent, Value)
                              : round(Sign, Exponent, Value);
  });
  Val Head = Sign + (B.constant(Word, Rebias) << (P - 1));
  return nearest(Head, split(Source.magnitude(X), Dropped));
}

Val SoftFloat::fromInteger(Val N, bool Signed) {
  int Bits = N.bits();
  giveIf(eq(N, 0), 0);
  Val Sign = B.constant(Word, 0);
  if (Signed) {
    Sign = sign(bitsFrom(N, Bits - F.packedBits(), Word));
    detour(isNegative(N), Odds::Even, &N, [&] { N = -N; });
  }
  // However wide the integer, only this much of it can be finite.
  if (Bits > F.Bias + 1) {
    giveIf(ne(N >> (F.Bias + 1), 0), Odds::Rare,
           [&] { return Sign | word(F.infinity()); });
    Bits = std::min<int>(Bits, wholeRegisters(B, F.Bias + 1).Bits);
  }
  const Shape &Wide =
      wholeRegisters(B, std::max(Power.Bits, Log2_32(Bits) + 2));
  Val Exponent = B.constant(Wide, F.Bias + Bits - 1);
  Inexact Value = splitNormalized(resize(N, B.integer(Bits)), Exponent);
  return roundNormal(Sign, Exponent, Value);
}

/// Truncates \p X, if its magnitude is at least 1 and below 2^Bits.
Val SoftFloat::integerPart(Val X, int Bits, function_ref<Val()> Otherwise) {
  // No finite number needs more than Bias + 1 bits and a sign.
  const Shape &To = Result.shape();
  const Shape &S = wholeRegisters(B, std::min<int>(To.Bits, F.Bias + 2));
  Bits = std::min(Bits, F.Bias + 1);
  Val Count = B.constant(Power, F.Bias + S.Bits - 1) - field(X);
  giveIf(uge(Count - (S.Bits - Bits), Bits), Odds::Even, Otherwise);
  Val Integer = leftAligned(X, S) >> Count;
  detour(isNegative(top(X)), Odds::Even, &Integer, [&] { Integer = -Integer; });
  return sext(Integer, To);
}

Val SoftFloat::toInteger(Val X) {
  const Shape &To = Result.shape();
  return integerPart(X, To.Bits, [&] { return B.constant(To, 0); });
}

Val SoftFloat::toIntegerSaturating(Val X, bool Signed) {
  const Shape &To = Result.shape();
  Val Negative = isNegative(top(X));
  if (!Signed)
    giveIf(Negative, 0);
  return integerPart(X, To.Bits - Signed, [&] {
    giveIf(ult(field(X), F.Bias), 0);
    giveIf(ugt(magnitude(X), word(F.infinity())), 0);
    return Signed ? sext(Negative, To) ^ APInt::getSignedMaxValue(To.Bits)
                  : B.constant(To, -1);
  });
}

Val SoftFloat::ldexp(Val X, Val N) {
  Parts A = unpack(X);
  giveUnlessFinite(A, [&] { return X; });
  normalizeOrGive(A, [&] { return X; });
  // A step of this size overflows or underflows any number.
  int Limit = F.maxField() + P + 1;
  N = sext(N, N.bits() > Power.Bits ? N.shape() : Power);
  N = resize(binary(Op::smax, binary(Op::smin, N, Limit), -Limit), Power);
  Val Exponent = A.Exponent + N;
  return round(sign(X), Exponent, split(A.Significand, 0));
}

Val SoftFloat::frexp(Val X) {
  const Shape &Pair = Result.shape();
  Val Zero = B.constant(Pair.member(1), 0);
  Parts A = unpack(X);
  giveIf(eq(A.Exponent, F.maxField()), Odds::Rare, [&] {
    Val Quieted = X | word(F.quietBit());
    return B.compose(Pair, {select(eq(fraction(X), 0), X, Quieted), Zero});
  });
  normalizeOrGive(A, [&] { return B.compose(Pair, {X, Zero}); });
  Val Head = sign(X) | word(F.withField(F.Bias - 1));
  return B.compose(Pair, {Head | fraction(A.Significand),
                          sext(A.Exponent - (F.Bias - 1), Zero.shape())});
}

Val SoftFloat::compare(Op Predicate, Val X, Val Y) {
  assert(is_contained({Op::fcmp_oeq, Op::fcmp_one, Op::fcmp_ole, Op::fcmp_olt},
                      Predicate) &&
         "the caller swaps and inverts");
  Op Order = Predicate == Op::fcmp_oeq   ? Op::icmp_eq
             : Predicate == Op::fcmp_one ? Op::icmp_ne
             : Predicate == Op::fcmp_ole ? Op::icmp_ule
                                         : Op::icmp_ult;
  // Mostly the tops show which magnitude is greater, and that it is finite.
  // Its sign then decides: 3 < 5 and -3 < 5, as 5 is positive.
  Val TopX = top(X) << 1, TopY = top(Y) << 1;
  APInt Infinite = APInt::getHighBitsSet(Power.Bits, F.ExponentBits);
  if (Order == Op::icmp_eq) {
    giveIf(ne(TopX, TopY), 0, Odds::Usual);
  } else if (Order != Op::icmp_ne && !Small) {
    Label Undecided(B);
    giveIf(ult(TopX, TopY), Odds::Even, [&] {
      Undecided.jumpIf(uge(TopY, Infinite), Odds::Rare);
      return lowering::compare(Op::icmp_sgt, top(Y), -1);
    });
    Undecided.jumpIf(eq(TopX, TopY), Odds::Rare);
    giveIf(ult(TopX, Infinite), Odds::Usual,
           [&] { return isNegative(top(X)); });
    Undecided.place();
  }

  for (Val N : {X, Y})
    detour(eq(field(N), F.maxField()), Odds::Rare, {},
           [&] { giveIf(ne(fraction(N), 0), 0); });
  // The bits of positive numbers are in their order. Those of a negative one
  // are greater than those of any number above it, but for -0 and +0.
  Val Either = X | Y;
  giveIf(isNegative(top(Either)), Odds::Even, [&] {
    giveIf(isZero(Either), Order == Op::icmp_eq || Order == Op::icmp_ule);
    return lowering::compare(Order, Y, X);
  });
  return lowering::compare(Order, X, Y);
}
