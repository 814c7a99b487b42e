//===- SoftFloat.cpp - Unpacking, rounding and conversions ----------------===//

#include "Legalize/Rules/Float/SoftFloat.h"
#include <algorithm>

using namespace llvm;
using namespace mvtkit;

SoftFloat::SoftFloat(Routine &R, const Format &F, const IntegerUnit &Unit)
    : R(R), F(F), Unit(Unit), P(F.Precision),
      WordBits(Unit.fit(F.packedBits())), SignificandBits(Unit.fit(P + 2)),
      RestBits(std::clamp(Unit.Widths.back(), Unit.fit(8), SignificandBits)),
      ExponentBits(std::max(Unit.fit(F.ExponentBits + 3), RestBits)) {}

Expr SoftFloat::field(const Expr &Packed) {
  return Packed.bits(F.fractionBits(), ExponentBits) & F.maxField();
}

Expr SoftFloat::fraction(const Expr &Packed) {
  return Packed.resize(SignificandBits) & F.fractionMask();
}

SoftFloat::Operand SoftFloat::unpack(const Expr &Stored) {
  Expr Packed = load(Stored);
  return {Packed, field(Packed), fraction(Packed) | F.leadingOne()};
}

/// Keeps zeros, subnormals, infinities and NaNs off the main path.
void SoftFloat::unlessAllNormal(ArrayRef<Operand *> Operands,
                                Routine::Body Then) {
  Label Special(R), Ready(R);
  for (Operand *X : Operands)
    R.jumpIf(X->Exponent - 1 >= F.maxField() - 1, Special, Routine::Rare);
  R.jump(Ready);
  R.place(Special);
  Then();
  R.place(Ready);
}

void SoftFloat::propagateNaN(Outcome &Out, ArrayRef<Operand *> Operands) {
  for (Operand *X : Operands)
    R.when(
        magnitude(*X) > F.infinity(),
        [&] { Out.give(X->Packed | F.quietBit()); }, Routine::Rare);
}

/// Gives a subnormal its leading one and an exponent below 1. \p X is not zero.
void SoftFloat::normalize(Operand &X) {
  R.when(X.Exponent == 0, [&] {
    X.Significand ^= F.leadingOne();
    X.Exponent = 1;
    if (Unit.CountZeros) {
      Expr Count =
          X.Significand.ctlz().resize(ExponentBits) - (SignificandBits - P);
      X.Significand <<= Count;
      X.Exponent -= Count;
      return;
    }
    R.repeat([&] {
      X.Significand <<= 1;
      X.Exponent -= 1;
      return !X.Significand.test(P - 1);
    });
  });
}

/// Divides \p Value by 2^LowBits, which may be less than one.
SoftFloat::Inexact SoftFloat::split(const Expr &Value, int LowBits) {
  if (LowBits <= 0)
    return {Value.resize(SignificandBits) << -LowBits, R.constant(RestBits, 0)};
  Expr High = LowBits < int(Value.width())
                  ? Value.bits(LowBits, SignificandBits)
                  : R.constant(SignificandBits, 0);
  int Excess = LowBits - RestBits;
  if (Excess <= 0)
    return {High, Value.resize(RestBits) << -Excess};
  return {High, Value.bits(Excess, RestBits) | (Value.resize(Excess) != 0)};
}

/// Takes a full significand from the top of \p Value, which is not zero.
/// \p Exponent goes from that of Value's top bit to that of its leading one.
SoftFloat::Inexact SoftFloat::splitNormalized(const Expr &Value,
                                              Var &Exponent) {
  Expr Count = Value.ctlz().resize(Exponent.width());
  Exponent -= Count;
  return split(Value << Count, int(Value.width()) - P);
}

/// \p Count is less than the width of a significand.
SoftFloat::Inexact SoftFloat::shiftRight(const Expr &Significand,
                                         const Expr &Count) {
  // Shifting twice keeps each amount in range when Count is zero.
  Expr Lost = Significand << 1 << (Count.like(SignificandBits - 1) - Count);
  return {Significand >> Count, split(Lost, SignificandBits).Rest};
}

void SoftFloat::shiftLeftOnce(Inexact &X) {
  X.Significand = X.Significand << 1 | X.Rest >> (RestBits - 1);
  X.Rest <<= 1;
}

/// Rounds \p X and packs it under \p Head, which is the sign and an exponent
/// field that is one too low. The leading one makes up for that, and a carry
/// out of the fraction goes on into the field, at most up to infinity.
Expr SoftFloat::nearest(const Expr &Head, const Inexact &X) {
  Expr Truncated = Head + X.Significand;
  if (auto *Known = dyn_cast<Constant>(X.Rest.value());
      Known && Known->isNullValue())
    return Truncated;
  Expr Odd = X.Significand.resize(RestBits) & 1;
  return Truncated + ((X.Rest | Odd) > APInt::getSignMask(RestBits));
}

/// \p Exponent is the field of a normal number.
Expr SoftFloat::roundNormal(const Expr &Sign, const Expr &Exponent,
                            const Inexact &X) {
  return nearest(Sign | (Exponent - 1).resize(WordBits) << F.fractionBits(), X);
}

/// \p Exponent is biased, signed, and may be out of range on either side.
Expr SoftFloat::round(const Expr &Sign, const Expr &Exponent, Inexact X) {
  Outcome Out(R, WordBits);
  R.when(
      Exponent - 1 >= F.maxField() - 1,
      [&] {
        Out.giveIf(Exponent.sgt(0), Sign | F.infinity());
        Out.giveIf(Exponent.slt(1 - P), Sign);
        Inexact Tiny = shiftRight(X.Significand, Exponent.like(1) - Exponent);
        Tiny.Rest |= X.Rest != 0;
        Out.give(nearest(Sign, Tiny));
      },
      Routine::Rare);
  return Out.finish(roundNormal(Sign, Exponent, X));
}

Expr SoftFloat::fromFloat(const Format &Source, const Expr &X) {
  SoftFloat From(R, Source, Unit);
  Outcome Out(R, WordBits);
  Operand A = From.unpack(X);
  Expr Sign = (A.Packed >> (Source.packedBits() - 1)).resize(WordBits)
              << (F.packedBits() - 1);
  int Dropped = Source.Precision - P;
  From.unlessAllNormal(&A, [&] {
    R.when(A.Exponent != 0, [&] {
      Expr Payload = From.fraction(A.Packed);
      Out.giveIf(Payload == 0, Sign | F.infinity());
      Out.give(Sign | F.quietNaN() | split(Payload, Dropped).Significand);
    });
    if (Source.Bias > F.Bias + P)
      return Out.give(Sign);
    Out.giveIf(From.isZero(A), Sign);
    From.normalize(A);
  });
  Expr Exponent =
      A.Exponent.resizeSigned(std::max(ExponentBits, From.ExponentBits)) +
      (F.Bias - Source.Bias);
  Inexact Value = split(A.Significand, Dropped);
  bool AlwaysNormal = F.Bias >= Source.Bias + Source.Precision;
  return F.encode(Out.finish(AlwaysNormal ? roundNormal(Sign, Exponent, Value)
                                          : round(Sign, Exponent, Value)));
}

Expr SoftFloat::fromInteger(const Expr &N, bool Signed) {
  int Bits = N.width();
  Outcome Out(R, WordBits);
  Out.giveIf(N == 0, 0);
  Var Magnitude = N, Sign = R.constant(WordBits, 0);
  if (Signed)
    R.when(N.isNegative(), [&] {
      Magnitude = -N;
      Sign = F.sign();
    });
  // However wide the integer, only this much of it can be finite.
  if (Bits > F.Bias + 1) {
    Out.giveIf((Magnitude >> (F.Bias + 1)) != 0, Sign | F.infinity(),
               Routine::Rare);
    Bits = std::min(Bits, Unit.fit(F.Bias + 1));
  }
  Var Exponent = R.constant(std::max(ExponentBits, Unit.fit(Log2_32(Bits) + 2)),
                            F.Bias + Bits - 1);
  Inexact Value = splitNormalized(Magnitude.resize(Bits), Exponent);
  return F.encode(Out.finish(roundNormal(Sign, Exponent, Value)));
}

/// \p X is finite, and its leading one is worth 2^Power, with Power in
/// [0, Bits).
Expr SoftFloat::integerPart(const Operand &X, const Expr &Power, int Bits) {
  int Needed = std::min(Bits, Unit.fit(F.Bias + 2));
  Var Magnitude = R.constant(Needed, 0);
  if (Needed <= P) {
    Magnitude = X.Significand.bits(P - Needed, Needed) >>
                (Power.like(Needed - 1) - Power);
  } else {
    R.ifElse(
        Power < P,
        [&] { Magnitude = X.Significand >> (Power.like(P - 1) - Power); },
        [&] { Magnitude = X.Significand.resize(Needed) << (Power - (P - 1)); });
  }
  R.when(X.Packed.test(F.packedBits() - 1), [&] { Magnitude = -Magnitude; });
  return Magnitude.resizeSigned(Bits);
}

Expr SoftFloat::toInteger(const Expr &X, int Bits) {
  Outcome Out(R, Bits);
  Operand A = unpack(X);
  Expr Power = A.Exponent - F.Bias;
  Out.giveIf(Power >= std::min(Bits, F.Bias + 1), 0);
  return Out.finish(integerPart(A, Power, Bits));
}

Expr SoftFloat::toIntegerSaturating(const Expr &X, int Bits, bool Signed) {
  Outcome Out(R, Bits);
  Operand A = unpack(X);
  Expr Power = A.Exponent - F.Bias;
  Expr Negative = A.Packed.test(F.packedBits() - 1);
  if (!Signed)
    Out.giveIf(Negative, 0);
  R.when(Power >= std::min(Bits - Signed, F.Bias + 1), [&] {
    Out.giveIf(Power.isNegative(), 0);
    Out.giveIf(magnitude(A) > F.infinity(), 0);
    if (!Signed)
      return Out.give(-1);
    Out.give(Negative.resizeSigned(Bits) ^ APInt::getSignedMaxValue(Bits));
  });
  return Out.finish(integerPart(A, Power, Bits));
}

Expr SoftFloat::ldexp(const Expr &X, const Expr &N) {
  Outcome Out(R, WordBits);
  Operand A = unpack(X);
  unlessAllNormal(&A, [&] {
    propagateNaN(Out, &A);
    Out.giveIf(isZero(A) | isInfinite(A), A.Packed);
    normalize(A);
  });
  // A step of this size overflows or underflows any number.
  int Limit = F.maxField() + P + 1;
  Expr Step = N.resizeSigned(std::max<int>(N.width(), ExponentBits))
                  .intrinsic(Intrinsic::smin, {Limit})
                  .intrinsic(Intrinsic::smax, {-Limit});
  return F.encode(Out.finish(
      round(A.Packed & F.sign(), A.Exponent + Step, split(A.Significand, 0))));
}

std::pair<Expr, Expr> SoftFloat::frexp(const Expr &X) {
  Var Power = R.constant(ExponentBits, 0);
  Outcome Out(R, WordBits);
  Operand A = unpack(X);
  unlessAllNormal(&A, [&] {
    propagateNaN(Out, &A);
    Out.giveIf(isZero(A) | isInfinite(A), A.Packed);
    normalize(A);
  });
  Power = A.Exponent - (F.Bias - 1);
  Expr Fraction = Out.finish((A.Packed & F.sign()) | F.withField(F.Bias - 1) |
                             fraction(A.Significand));
  return {F.encode(Fraction), Power};
}
