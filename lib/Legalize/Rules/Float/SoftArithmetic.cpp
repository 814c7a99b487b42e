//===- SoftArithmetic.cpp - Add, multiply, divide and their kin -----------===//

#include "Legalize/Rules/Float/SoftFloat.h"
#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace mvtkit;

static void swapVars(Var &A, Var &B) {
  Expr Old = A;
  A = B;
  B = Old;
}

/// Runs \p Step \p Count times, in a loop unless that is only a few.
static void times(Routine &R, int Count, int CounterBits, Routine::Body Step) {
  if (Count <= 3) {
    while (Count--)
      Step();
    return;
  }
  Var Left = R.constant(CounterBits, Count);
  R.repeat([&] {
    Step();
    Left -= 1;
    return Left != 0;
  });
}

static Expr multiplyHigh(const Expr &A, const Expr &B) {
  return (A.resize(2 * A.width()) * B).bits(A.width(), A.width());
}

Expr SoftFloat::add(const Expr &X, const Expr &Y) {
  Outcome Out(R, WordBits);
  // A has the greater exponent, and lends it and its sign to the result.
  Var A = load(X), B = load(Y), FieldA = field(A), FieldB = field(B);
  Expr Opposite = (A ^ B).test(F.packedBits() - 1);
  R.when(FieldA < FieldB, [&] {
    swapVars(A, B);
    swapVars(FieldA, FieldB);
  });
  R.when(
      FieldA == F.maxField(),
      [&] {
        Out.giveIf(fraction(A) != 0, A | F.quietBit());
        Out.giveIf(FieldB != F.maxField(), A);
        Out.giveIf(fraction(B) != 0, B | F.quietBit());
        Out.give(Opposite.select(F.quietNaN(), A));
      },
      Routine::Rare);
  // Less than a quarter of a unit changes nothing.
  Var Distance = FieldA - FieldB;
  Out.giveIf(Distance > P + 1, A, Routine::Rare);

  Var Head = (A & ~F.fractionMask()) - F.leadingOne();
  Var Large = fraction(A) | F.leadingOne(),
      Small = fraction(B) | F.leadingOne();
  // A subnormal has the scale of field 1, and no leading one.
  R.when(
      FieldB == 0,
      [&] {
        Small ^= F.leadingOne();
        R.ifElse(
            FieldA != 0, [&] { Distance -= 1; },
            [&] {
              Large ^= F.leadingOne();
              Head = A & F.sign();
              FieldA = 1;
            });
      },
      Routine::Rare);

  Inexact Sum = {Small, R.constant(RestBits, 0)};
  if (SignificandBits > RestBits && isPowerOf2_32(RestBits)) {
    // Most distances are within one register, and the mask says so.
    R.ifElse(
        Distance >= RestBits, [&] { Sum = shiftRight(Small, Distance); },
        [&] {
          Expr Count = Distance & (RestBits - 1);
          Sum.Significand = Small >> Count;
          Sum.Rest = Small.resize(RestBits) << 1 << (Count ^ (RestBits - 1));
        },
        Routine::Rare);
  } else {
    Sum = shiftRight(Small, Distance);
  }

  auto Add = [&] {
    Sum.Significand += Large;
    R.when(Sum.Significand.test(P), [&] {
      Out.giveIf(FieldA == F.maxField() - 1, (Head & F.sign()) | F.infinity(),
                 Routine::Rare);
      Inexact Halved = split(Sum.Significand, 1);
      Halved.Rest |= Sum.Rest != 0;
      Sum = Halved;
      Head += F.leadingOne();
    });
  };
  auto Subtract = [&] {
    Sum.Significand = Large - Sum.Significand - (Sum.Rest != 0);
    Sum.Rest = -Sum.Rest;
    R.when(Sum.Significand.ashr(P - 1).resize(RestBits).sle(0), [&] {
      R.when(Sum.Significand.isNegative(), [&] {
        Sum.Significand = -Sum.Significand;
        Head ^= F.sign();
      });
      R.when(
          FieldA == 1,
          [&] {
            Out.give((Sum.Significand == 0).select(0, Head + Sum.Significand));
          },
          Routine::Rare);
      shiftLeftOnce(Sum);
      Head -= F.leadingOne();
      // More cancels only at a distance of 0 or 1, and then nothing was lost.
      R.when(!Sum.Significand.test(P - 1), [&] {
        Out.giveIf(Sum.Significand == 0, 0);
        Var Room = FieldA - 2;
        if (Unit.CountZeros) {
          Expr Count = (Sum.Significand.ctlz().resize(ExponentBits) -
                        (SignificandBits - P))
                           .intrinsic(Intrinsic::umin, {Room});
          Sum.Significand <<= Count;
          Room -= Count;
        } else {
          Label Done(R);
          R.repeat([&] {
            R.jumpIf(Room == 0, Done, Routine::Rare);
            Sum.Significand <<= 1;
            Room -= 1;
            return !Sum.Significand.test(P - 1);
          });
          R.place(Done);
        }
        Out.give(((Head & F.sign()) | Room.resize(WordBits) << (P - 1)) +
                 Sum.Significand);
      });
    });
  };
  R.ifElse(Opposite, Subtract, Add);
  return F.encode(Out.finish(nearest(Head, Sum)));
}

/// Gives A * B / 2^P, which is a significand or one bit short of it.
SoftFloat::Inexact SoftFloat::product(const Expr &A, const Expr &B) {
  if (2 * P <= Unit.Multiply)
    return split(A.resize(Unit.fit(2 * P)) * B, P);
  if (Unit.Multiply)
    return split(A.resize(2 * SignificandBits) * (B << (SignificandBits - P)),
                 SignificandBits);

  // Shift and add, a digit of B at a time, and keep only the top of the sum.
  // B's leading one ends the loop, so its trailing zeros can be skipped.
  const int Digit = 4, Bits = Unit.fit(P + Digit);
  SmallVector<Expr, Digit> Multiples;
  for (int I = 0; I != Digit; ++I)
    Multiples.push_back(A.resize(Bits) << I);
  Var Digits = B.resize(Bits) << (alignTo(P, Digit) - P);
  Var Sum = R.constant(Bits, 0), Lost = R.constant(RestBits, 0);
  R.loopWhile([&] { return Digits.resize(8) == 0; }, [&] { Digits >>= 8; });
  R.repeat([&] {
    Lost |= Sum;
    Sum >>= Digit;
    for (int I = 0; I != Digit; ++I)
      R.when(Digits.test(I), [&] { Sum += Multiples[I]; });
    Digits >>= Digit;
    return Digits != 0;
  });
  return split(Sum | (Lost.resize(Digit) != 0), Digit);
}

Expr SoftFloat::multiply(const Expr &X, const Expr &Y) {
  Outcome Out(R, WordBits);
  Operand A = unpack(X), B = unpack(Y);
  Expr Sign = (A.Packed ^ B.Packed) & F.sign();
  unlessAllNormal({&A, &B}, [&] {
    R.when((A.Exponent == F.maxField()) | (B.Exponent == F.maxField()),
           [&] {
             propagateNaN(Out, {&A, &B});
             Out.giveIf(isZero(A) | isZero(B), F.quietNaN());
             Out.give(Sign | F.infinity());
           },
           Routine::Rare);
    Out.giveIf(isZero(A), Sign);
    Out.giveIf(isZero(B), Sign);
    normalize(A);
    normalize(B);
  });
  Var Exponent = A.Exponent + B.Exponent - (F.Bias - 1);
  Inexact Product = product(A.Significand, B.Significand);
  R.when(!Product.Significand.test(P - 1), [&] {
    shiftLeftOnce(Product);
    Exponent -= 1;
  });
  return F.encode(Out.finish(round(Sign, Exponent, Product)));
}

/// \p Divisor is the top H bits of a number d in [1/2, 1). Gives 1/d in units
/// of 2^(1-H): never too high, and too low by a factor of at most 14 / 2^H.
Expr SoftFloat::reciprocal(const Expr &Divisor) {
  const int H = Divisor.width();
  // Two units make up for the bits of d that Divisor lacks.
  const int Margin = P > H ? 2 : 0;
  if (Unit.Divide >= 2 * H)
    return (R.constant(Unit.fit(2 * H), APInt::getSignedMaxValue(2 * H)) /
            Divisor)
               .resize(H) -
           Margin;

  Var X = Divisor;
  int Steps = 1;
  if (Unit.Divide >= H && H % 2 == 0) {
    X = Divisor.like(-1) / ((Divisor >> H / 2) + 1) << (H / 2 - 1);
  } else {
    // 4 sqrt(3) - 4 - 2d is right to 3.79 bits, and each step doubles that.
    X = Divisor.like(int64_t(std::ldexp(2.9282032302755, H - 1))) - Divisor;
    while (std::ldexp(3.79, Steps) < H - 2)
      ++Steps;
  }
  // Newton's x(2 - dx), which is below 1/d from either side.
  while (Steps--)
    X = multiplyHigh(X, ~multiplyHigh(X, Divisor)) << 1;
  return X - Margin;
}

/// Gives A / B as a significand, where B <= A < 2B. Each method is a long
/// division that finds the P bits after the leading one.
SoftFloat::Inexact SoftFloat::quotient(const Expr &A, const Expr &B) {
  auto Finish = [&](const Expr &Quotient, const Expr &Remainder) {
    Inexact Result = split(Quotient, 1);
    Result.Rest |= Remainder != 0;
    return Result;
  };
  auto InDigits = [&](int MaxDigit, function_ref<void(int)> Step) {
    int Steps = divideCeil(P, MaxDigit);
    Step(P - (Steps - 1) * MaxDigit);
    times(R, Steps - 1, ExponentBits, [&] { Step(MaxDigit); });
  };

  // A divider that holds B with room to spare gives exact digits.
  if (int Room = Unit.Divide - P; 3 * Room >= P) {
    int Bits = Unit.fit(P + std::min(Room, P));
    Var Remainder = (A - B).resize(Bits), Quotient = R.constant(Bits, 1);
    InDigits(Room, [&](int Digit) {
      Remainder <<= Digit;
      Quotient = Quotient << Digit | Remainder / B;
      Remainder = Remainder % B;
    });
    return Finish(Quotient, Remainder);
  }

  // A multiplier estimates each digit from B's reciprocal. With five bits held
  // back the estimate is right or one too low, so the remainder stays below 2B
  // and the next digit makes up for it.
  if (int H = std::min(32, std::max(Unit.MultiplyHigh, Unit.Multiply / 2));
      H >= 12) {
    auto Top = [H](const Expr &Value, int Bits) {
      return Bits > H ? Value.bits(Bits - H, H) : Value.resize(H) << (H - Bits);
    };
    Expr Inverse = reciprocal(Top(B, P));
    Var Remainder = A, Quotient = A.like(0);
    InDigits(H - 5, [&](int Digit) {
      Expr Estimate =
          multiplyHigh(Top(Remainder, P + 1), Inverse) >> (H - 2 - Digit);
      Remainder = (Remainder << Digit) - B * Estimate;
      Quotient = (Quotient << Digit) + Estimate;
    });
    R.when(Remainder >= B, [&] {
      Remainder -= B;
      Quotient += 1;
    });
    return Finish(Quotient, Remainder);
  }

  Var Remainder = A - B, Quotient = A.like(1);
  InDigits(4, [&](int Digit) {
    Quotient <<= Digit;
    while (Digit--) {
      Remainder <<= 1;
      Expr Less = Remainder - B;
      R.when(SignificandBits > RestBits ? !Less.isNegative() : Remainder >= B,
             [&] {
               Remainder = Less;
               Quotient |= 1 << Digit;
             });
    }
  });
  return Finish(Quotient, Remainder);
}

Expr SoftFloat::divide(const Expr &X, const Expr &Y) {
  Outcome Out(R, WordBits);
  Operand A = unpack(X), B = unpack(Y);
  Expr Sign = (A.Packed ^ B.Packed) & F.sign();
  unlessAllNormal({&A, &B}, [&] {
    propagateNaN(Out, {&A, &B});
    Expr Huge = isInfinite(A) | isZero(B), Tiny = isZero(A) | isInfinite(B);
    Out.giveIf(Huge, Tiny.select(F.quietNaN(), Sign | F.infinity()));
    Out.giveIf(Tiny, Sign);
    normalize(A);
    normalize(B);
  });
  Var Exponent = A.Exponent - B.Exponent + F.Bias;
  R.when(A.Significand < B.Significand, [&] {
    A.Significand <<= 1;
    Exponent -= 1;
  });
  return F.encode(Out.finish(
      round(Sign, Exponent, quotient(A.Significand, B.Significand))));
}

Expr SoftFloat::remainder(const Expr &X, const Expr &Y) {
  Outcome Out(R, WordBits);
  Operand A = unpack(X), B = unpack(Y);
  Expr Sign = A.Packed & F.sign();
  propagateNaN(Out, {&A, &B});
  Out.giveIf(isInfinite(A) | isZero(B), F.quietNaN(), Routine::Rare);
  Out.giveIf(magnitude(A) < magnitude(B), A.Packed);
  normalize(A);
  normalize(B);

  Var Left = A.Exponent - B.Exponent, Remainder = A.Significand;
  auto Reduce = [&] {
    R.when(Remainder >= B.Significand, [&] { Remainder -= B.Significand; });
  };
  Reduce();
  R.loopWhile([&] { return Left != 0; },
              [&] {
                if (int Room = Unit.Divide - P; Room >= 4) {
                  Expr Digit = Left.intrinsic(Intrinsic::umin, {Room});
                  Remainder =
                      (Remainder.resize(Unit.Divide) << Digit) % B.Significand;
                  Left -= Digit;
                  return;
                }
                Remainder <<= 1;
                Left -= 1;
                Reduce();
              });
  Out.giveIf(Remainder == 0, Sign);
  Var Exponent = B.Exponent + (SignificandBits - P);
  Inexact Result = splitNormalized(Remainder, Exponent);
  return F.encode(Out.finish(round(Sign, Exponent, Result)));
}

Expr SoftFloat::fusedMultiplyAdd(const Expr &X, const Expr &Y, const Expr &Z) {
  Outcome Out(R, WordBits);
  Operand A = unpack(X), B = unpack(Y), C = unpack(Z);
  Var Sign = (A.Packed ^ B.Packed) & F.sign();
  Expr Opposite = (Sign ^ C.Packed).test(F.packedBits() - 1);
  unlessAllNormal({&A, &B, &C}, [&] {
    propagateNaN(Out, {&A, &B, &C});
    Expr NoProduct = isZero(A) | isZero(B);
    R.when(isInfinite(A) | isInfinite(B), [&] {
      Out.giveIf(NoProduct | (isInfinite(C) & Opposite), F.quietNaN());
      Out.give(Sign | F.infinity());
    });
    Out.giveIf(isInfinite(C), C.Packed);
    Out.giveIf(NoProduct, isZero(C).select(Sign & C.Packed, C.Packed));
    normalize(A);
    normalize(B);
    R.ifElse(
        isZero(C),
        [&] {
          C.Significand = 0;
          C.Exponent = A.Exponent + B.Exponent - F.Bias;
        },
        [&] { normalize(C); });
  });

  // Both terms have their unit at bit Point. Three zeros below the product mean
  // that bits are shifted out only where at most one can cancel. Above the
  // point are a sum below 6 and a sign.
  const int Point = 2 * (P - 1) + 3, Bits = Unit.fit(Point + 4);
  Var Exponent = A.Exponent + B.Exponent - F.Bias;
  Var Large = (A.Significand << 1).resize(Bits) * (B.Significand << 2);
  Var Small = C.Significand.resize(Bits) << (Point - (P - 1));
  Var Distance = Exponent - C.Exponent;
  R.when(Distance.isNegative(), [&] {
    swapVars(Large, Small);
    Distance = -Distance;
    Exponent = C.Exponent;
    Sign = C.Packed & F.sign();
  });
  Expr Count = Distance.intrinsic(Intrinsic::umin, {Point + 2});
  Expr Kept = Small >> Count;
  Small = Kept | ((Kept << Count) != Small);
  R.ifElse(
      Opposite,
      [&] {
        Large -= Small;
        Out.giveIf(Large == 0, 0);
        R.when(Large.isNegative(), [&] {
          Large = -Large;
          Sign ^= F.sign();
        });
      },
      [&] { Large += Small; });
  Exponent += Bits - 1 - Point;
  Inexact Sum = splitNormalized(Large, Exponent);
  return F.encode(Out.finish(round(Sign, Exponent, Sum)));
}

Expr SoftFloat::squareRoot(const Expr &X) {
  Outcome Out(R, WordBits);
  Operand A = unpack(X);
  propagateNaN(Out, &A);
  Out.giveIf(isZero(A) | (A.Packed == F.infinity()), A.Packed);
  Out.giveIf(A.Packed.test(F.packedBits() - 1), F.quietNaN(), Routine::Rare);
  normalize(A);

  // With an even power the radicand is in [1, 4). Setting a bit b in the root r
  // adds b(2r + b) to its square; the remainder is kept divided by b.
  const int Bits = Unit.fit(P + 3);
  Expr TwiceExponent = A.Exponent + F.Bias;
  Var Remainder = A.Significand.resize(Bits) << 1;
  R.when(TwiceExponent.test(0), [&] { Remainder <<= 1; });
  Var TwiceRoot = R.constant(Bits, 0), Bit = R.constant(Bits, 1) << P;
  R.repeat([&] {
    Expr Cost = TwiceRoot | Bit;
    R.when(Remainder >= Cost, [&] {
      Remainder -= Cost;
      TwiceRoot |= Bit << 1;
    });
    Remainder <<= 1;
    Bit >>= 1;
    return Bit != 0;
  });
  return F.encode(
      Out.finish(roundNormal(R.constant(WordBits, 0), TwiceExponent >> 1,
                             split(TwiceRoot | (Remainder != 0), 2))));
}

Expr SoftFloat::compare(unsigned Predicate, const Expr &X, const Expr &Y) {
  bool IfEqual = Predicate & CmpInst::FCMP_OEQ,
       IfLess = Predicate & CmpInst::FCMP_OLT,
       IfGreater = Predicate & CmpInst::FCMP_OGT;
  Outcome Out(R, 1);
  auto Unequal = [&](const Expr &Less) {
    return IfLess == IfGreater ? Less.like(IfLess) : IfLess ? Less : !Less;
  };
  Operand A = unpack(X), B = unpack(Y);
  for (Operand *N : {&A, &B})
    R.when(
        N->Exponent == F.maxField(),
        [&] { Out.giveIf(fraction(N->Packed) != 0, 0); }, Routine::Rare);
  Expr Negative = A.Packed.test(F.packedBits() - 1);
  R.when((A.Packed ^ B.Packed).test(F.packedBits() - 1), [&] {
    Out.giveIf(((A.Packed | B.Packed) & F.magnitudeMask()) == 0, IfEqual,
               Routine::Rare);
    Out.give(Unequal(Negative));
  });
  Out.giveIf(A.Packed == B.Packed, IfEqual);
  return Out.finish(Unequal((A.Packed < B.Packed) ^ Negative));
}
