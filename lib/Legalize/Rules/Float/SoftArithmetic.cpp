//===- SoftArithmetic.cpp - Add, multiply, divide and their kin -----------===//

#include "Legalize/Rules/Float/SoftFloat.h"
#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Val multiplyHigh(Val X, Val Y) {
  const Shape &S = X.shape();
  return S.B.op(Op::umul_lohi, {X, Y}, S.B.structOf({&S, &S}))[1];
}

/// Packs an exact \p Difference, whose leading one would have \p Field if it
/// were in its place.
Val SoftFloat::cancel(Val Sign, Val Field, Val Difference) {
  giveIf(eq(Difference, 0), 0);
  Val Room = Field - 1;
  if (Val Count = countShortfall(Difference)) {
    Count = binary(Op::umin, Count, Room);
    Difference = Difference << Count;
    Room = Room - Count;
  } else {
    Label Done(B, {&Difference, &Room});
    B.repeat({&Difference, &Room}, [&] {
      Done.jumpIf(eq(Room, 0), Odds::Rare);
      Difference = Difference << 1;
      Room = Room - 1;
      return lacksBit(Difference, P - 1);
    });
    Done.place();
  }
  return (Sign | zext(Room, Word) << (P - 1)) + Difference;
}

/// The lesser operand's significand is added to the greater operand as it is
/// packed, which is right whenever the field stays the same. With four bits of
/// fraction, 1.0110 * 2^5 - 1.1001 * 2^2 is
///
///     101 0110         field and fraction
///   + 111 1100 111     -11001 >> 3, and the rest
///   = 101 0010 111     which rounds to 1.0011 * 2^5.
Val SoftFloat::add(Val X, Val Y) {
  Val Both = X ^ Y, TopX = top(X) << 1, TopY = top(Y) << 1;
  Label Ordered(B, {&X, &Y});
  if (int(Power.Bits) >= F.packedBits()) {
    Ordered.jumpIf(uge(TopX, TopY));
  } else {
    Ordered.jumpIf(ugt(TopX, TopY));
    detour(eq(TopX, TopY), Odds::Rare, {}, [&] {
      Val Size = fraction(X);
      Ordered.jumpIf(uge(Size, fraction(Y)));
    });
  }
  // Swapped in place, the operands need no moves on either path.
  X = X ^ Both;
  Y = Y ^ Both;
  Ordered.place();

  auto Opposite = [&] { return isNegative(top(Both)); };
  auto Cancel = [&] { return eq(Both, word(F.sign())); };
  Val Field = field(X), Lesser = field(Y);
  giveIf(eq(Field, F.maxField()), Odds::Rare, [&] {
    Val Quieted = X | word(F.quietBit());
    giveIf(Cancel(), Quieted);
    giveIf(ne(fraction(X), 0), Quieted);
    return X;
  });
  Val Addend = significand(Y);
  // A subnormal has the scale of field 1, and no leading one.
  detour(eq(Lesser, 0), Odds::Rare, {&Addend, &Lesser}, [&] {
    giveIf(Cancel(), 0);
    Addend = fraction(Y);
    giveIf(eq(Addend, 0), X);
    Lesser = zext(ne(Field, 0), Power);
  });
  detour(Opposite(), Odds::Even, &Addend, [&] { Addend = -Addend; });
  Inexact Sum = shiftRight(Addend, Field - Lesser, X);
  Sum.Whole = Sum.Whole + X;

  Val Changed = top(Sum.Whole ^ X) >> (Power.Bits - F.ExponentBits - 1);
  detour(ne(Changed, 0), Odds::Even, {&Sum.Whole, &Sum.Rest}, [&] {
    Val One = word(F.leadingOne()), Head = X & ~word(F.fractionMask());
    Val Significand = Sum.Whole - Head + One;
    // Fields 0 and 1 have one scale, so a sum that goes between them is right.
    Label Done(B, {&Sum.Whole, &Sum.Rest});
    Done.jumpIf(Opposite(), Odds::Even, [&] {
      giveIf(eq(Field, 1), Odds::Rare, [&] {
        giveIf(Cancel(), 0);
        return Sum.Whole;
      });
      Inexact Doubled{Significand, Sum.Rest, Sum.Lost};
      shiftLeftOnce(Doubled);
      // More cancels only at a distance of 0 or 1, and then nothing is left
      // over.
      giveIf(lacksBit(Doubled.Whole, P - 1), Odds::Even, [&] {
        Val Sign = sign(X);
        return cancel(Sign, Field - 1, Doubled.Whole);
      });
      Sum.Whole = Head - (One << 1) + Doubled.Whole;
      Sum.Rest = Doubled.Rest;
    });
    giveIf(eq(Field, 0), Sum.Whole, Odds::Rare);
    giveIf(eq(Field, F.maxField() - 1), Odds::Rare, [&] { return Head + One; });
    Inexact Halved = split(Significand, 1);
    Sum.Whole = Head + Halved.Whole;
    Sum.Rest = Halved.Rest | Sum.Rest >> 1;
    Done.place();
  });
  return nearest(B.constant(Word, 0), Sum);
}

/// Gives X * Y / 2^P, which is a significand or one bit short of it. \p X is a
/// significand; of \p Y, only the fraction counts.
SoftFloat::Inexact SoftFloat::product(Val X, Val Y) {
  if (int Widest = widestWith(Op::mul)) {
    bool Fits = 2 * P <= Widest;
    const Shape &Wide = wholeRegisters(B, Fits ? 2 * P : 2 * Word.Bits);
    Y = zext(Fits ? significand(Y) : leftAligned(Y, Word), Wide);
    return split(zext(X, Wide) * Y, Fits ? P : Word.Bits);
  }

  // Shift and add, a digit of Y at a time, and keep only the top of the sum.
  // Y's leading one ends the loop, so its trailing zeros can be skipped.
  const int Spare = 4, Digit = Small ? 1 : Spare;
  SmallVector<Val, 4> Multiples;
  for (int I = 0; I != Digit; ++I)
    Multiples.push_back(X << (I + Spare - Digit));
  Val Digits = significand(Y) << (alignTo(P, Digit) - P);
  Val Sum = B.constant(Word, 0), Lost = B.constant(Rest, 0);
  auto EndsInZeros = [&] { return eq(resize(Digits, B.integer(8)), 0); };
  if (!Small)
    detour(EndsInZeros(), Odds::Even, &Digits, [&] {
      B.repeat(&Digits, [&] {
        Digits = Digits >> 8;
        return EndsInZeros();
      });
    });
  B.repeat({&Digits, &Sum, &Lost}, [&] {
    Lost = Lost | resize(Sum, Rest);
    Sum = Sum >> Digit;
    for (int I = 0; I != Digit; ++I)
      detour(hasBit(Digits, I), Odds::Even, &Sum,
             [&] { Sum = Sum + Multiples[I]; });
    Digits = Digits >> Digit;
    return ne(Digits, 0);
  });
  Inexact Product = split(Sum, Spare);
  Product.Lost = Lost & ((1 << Digit) - 1);
  return Product;
}

/// Likewise, but a full significand. \p Exponent goes down if it was short.
SoftFloat::Inexact SoftFloat::normalProduct(Val X, Val Y, Val &Exponent) {
  Inexact Product = product(X, Y);
  detour(lacksBit(Product.Whole, P - 1), Odds::Even,
         {&Product.Whole, &Product.Rest, &Exponent}, [&] {
           shiftLeftOnce(Product);
           Exponent = Exponent - 1;
         });
  return Product;
}

/// The short way for a product or quotient. If both fields are in the middle
/// half of their range, the result is normal. The sum or difference of the
/// fields then carries nothing into the signs, which add modulo 2 in the same
/// step: with a bias of 7, 1'1001 + 1'0110 - 0'0111 is 0'1000.
void SoftFloat::giveIfModerate(Op O, Val X, Val Y,
                               function_ref<Inexact(Val &)> Significand) {
  if (Small)
    return;
  // The bounds have few bits set, to suit immediate operands.
  int Low = (F.Bias + 1) / 2, High = 3 * Low - std::max(2, Low / 16);
  Label Unusual(B);
  Unusual.jumpIf(fieldOutside(X, Low, High), Odds::Rare);
  giveIf(fieldWithin(Y, Low, High), Odds::Usual, [&] {
    Val Head = bitsFrom(X, P - 1, Power);
    Head = binary(O, Head, bitsFrom(Y, P - 1, Power));
    Inexact Value = Significand(Head);
    Head = Head + (O == Op::add ? -F.Bias : F.Bias - 1);
    return nearest(zext(Head, Word) << (P - 1), Value);
  });
  Unusual.place();
}

Val SoftFloat::multiply(Val X, Val Y) {
  giveIfModerate(Op::add, X, Y, [&](Val &Exponent) {
    return normalProduct(significand(X), Y, Exponent);
  });
  Parts A = unpack(X), C = unpack(Y);
  Val Sign = sign(X ^ Y);
  giveUnlessFinite({A, C}, [&] {
    giveIf(isZero(X), word(F.quietNaN()));
    giveIf(isZero(Y), word(F.quietNaN()));
    return Sign | word(F.infinity());
  });
  normalizeOrGive(A, [&] { return Sign; });
  normalizeOrGive(C, [&] { return Sign; });
  Val Exponent = A.Exponent + C.Exponent - (F.Bias - 1);
  Inexact Product = normalProduct(A.Significand, C.Significand, Exponent);
  return round(Sign, Exponent, Product);
}

/// \p Divisor is the top H bits of a number d in [1/2, 1). Gives 1/d in units
/// of 2^(1-H): never too high, and too low by a factor of at most 14 / 2^H.
Val SoftFloat::reciprocal(Val Divisor) {
  const Shape &S = Divisor.shape();
  const int H = S.Bits, Divider = widestWith(Op::udiv);
  // Two units make up for the bits of d that Divisor lacks.
  const int Margin = P > H ? 2 : 0;
  if (Divider >= 2 * H) {
    const Shape &Wide = wholeRegisters(B, 2 * H);
    Val Most = B.constant(Wide, APInt::getLowBitsSet(Wide.Bits, 2 * H - 1));
    return resize(binary(Op::udiv, Most, zext(Divisor, Wide)), S) - Margin;
  }

  Val X;
  int Steps = 1;
  if (Divider >= H && H % 2 == 0) {
    X = binary(Op::udiv, B.constant(S, -1), (Divisor >> H / 2) + 1)
        << (H / 2 - 1);
  } else {
    // 4 sqrt(3) - 4 - 2d is right to 3.79 bits, and each step doubles that.
    X = B.constant(S, int64_t(std::ldexp(2.9282032302755, H - 1))) - Divisor;
    while (std::ldexp(3.79, Steps) < H - 2)
      ++Steps;
  }
  // Newton's x(2 - dx), which is below 1/d from either side.
  while (Steps--)
    X = multiplyHigh(X, ~multiplyHigh(X, Divisor)) << 1;
  return X - Margin;
}

/// Gives X / Y as a significand; \p Exponent goes down if X is the lesser. Each
/// method is a long division that finds the P bits after the leading one.
SoftFloat::Inexact SoftFloat::quotient(Val X, Val Y, Val &Exponent) {
  detour(ult(X, Y), Odds::Even, {&X, &Exponent}, [&] {
    X = X << 1;
    Exponent = Exponent - 1;
  });
  Val Quotient, Remainder;
  Val *Both[] = {&Quotient, &Remainder};
  auto InDigits = [&](int MaxDigit, function_ref<void(int)> Step) {
    int Whole = P / MaxDigit;
    if (P % MaxDigit)
      Step(P % MaxDigit);
    B.forEach(Whole, Whole <= (Small ? 1 : 3), Both,
              [&](Index) { Step(MaxDigit); });
  };
  auto Reduce = [&](int Bit) {
    Val Less = Remainder - Y;
    detour(Word.isLeaf() ? uge(Remainder, Y)
                         : lowering::compare(Op::icmp_sgt, Less, -1),
           Odds::Even, Both, [&] {
             Remainder = Less;
             Quotient = Bit ? Quotient | Bit : Quotient + 1;
           });
  };

  const int Room = widestWith(Op::udiv) - P;
  const int H = std::min(
      32, std::max(widestWith(Op::umul_lohi), widestWith(Op::mul) / 2));
  if (3 * Room >= P) {
    // A divider that holds Y with room to spare gives exact digits.
    const Shape &S = wholeRegisters(B, P + std::min(Room, P));
    Remainder = zext(X - Y, S), Quotient = B.constant(S, 1), Y = zext(Y, S);
    InDigits(Room, [&](int Digit) {
      Remainder = Remainder << Digit;
      Quotient = Quotient << Digit;
      Quotient = Quotient | binary(Op::udiv, Remainder, Y);
      Remainder = binary(Op::urem, Remainder, Y);
    });
  } else if (H >= 12 && !Small) {
    // A multiplier estimates each digit from Y's reciprocal. With five bits
    // held back the estimate is right or one too low, so the remainder stays
    // below 2Y and the next digit makes up for it.
    const Shape &S = B.integer(H);
    Val Inverse = reciprocal(bitsFrom(Y, P - H, S));
    Remainder = X, Quotient = B.constant(Word, 0);
    InDigits(H - 5, [&](int Digit) {
      Val Estimate = multiplyHigh(bitsFrom(Remainder, P + 1 - H, S), Inverse);
      Estimate = zext(Estimate >> (H - 2 - Digit), Word);
      Remainder = Remainder << Digit;
      Remainder = Remainder - Y * Estimate;
      Quotient = (Quotient << Digit) + Estimate;
    });
    Reduce(0);
  } else {
    Remainder = X - Y, Quotient = B.constant(Word, 1);
    InDigits(Small ? 1 : 4, [&](int Digit) {
      Quotient = Quotient << Digit;
      while (Digit--) {
        Remainder = Remainder << 1;
        Reduce(1 << Digit);
      }
    });
  }
  // A tie would be an odd number of P + 1 bits, and X has no such factor.
  Inexact Result = split(Quotient, 1);
  Result.Lost = zext(ne(Remainder, 0), Rest);
  Result.MayTie = false;
  return Result;
}

Val SoftFloat::divide(Val X, Val Y) {
  giveIfModerate(Op::sub, X, Y, [&](Val &Exponent) {
    Val Dividend = significand(X);
    return quotient(Dividend, significand(Y), Exponent);
  });
  Parts A = unpack(X), C = unpack(Y);
  Val Sign = sign(X ^ Y);
  giveUnlessFinite({A, C}, [&] {
    giveIf(ne(A.Exponent, F.maxField()), Sign);
    giveIf(eq(C.Exponent, F.maxField()), word(F.quietNaN()));
    return Sign | word(F.infinity());
  });
  normalizeOrGive(C, [&] {
    giveIf(isZero(X), word(F.quietNaN()));
    return Sign | word(F.infinity());
  });
  normalizeOrGive(A, [&] { return Sign; });
  Val Exponent = A.Exponent - C.Exponent + F.Bias;
  Inexact Quotient = quotient(A.Significand, C.Significand, Exponent);
  return round(Sign, Exponent, Quotient);
}

Val SoftFloat::remainder(Val X, Val Y) {
  Parts A = unpack(X), C = unpack(Y);
  giveUnlessFinite({A, C}, [&] {
    giveIf(eq(A.Exponent, F.maxField()), word(F.quietNaN()));
    return X;
  });
  Val Size = magnitude(X), Sign = sign(X);
  giveIf(ult(Size, magnitude(Y)), X);
  normalizeOrGive(C, [&] { return word(F.quietNaN()); });
  normalize(A);

  Val Left = A.Exponent - C.Exponent, Remainder = A.Significand;
  auto Reduce = [&] {
    detour(uge(Remainder, C.Significand), Odds::Even, &Remainder,
           [&] { Remainder = Remainder - C.Significand; });
  };
  Reduce();
  detour(ne(Left, 0), Odds::Even, &Remainder, [&] {
    B.repeat({&Left, &Remainder}, [&] {
      if (int Divider = widestWith(Op::udiv); Divider - P >= 4) {
        const Shape &S = B.integer(Divider);
        Val Digit = binary(Op::umin, Left, std::min(Divider - P, F.Bias));
        Val Shifted = zext(Remainder, S) << Digit;
        Remainder =
            zext(binary(Op::urem, Shifted, zext(C.Significand, S)), Word);
        Left = Left - Digit;
      } else {
        Remainder = Remainder << 1;
        Left = Left - 1;
        Reduce();
      }
      return ne(Left, 0);
    });
  });
  giveIf(eq(Remainder, 0), Sign);
  Val Exponent = C.Exponent + (Word.Bits - P);
  Inexact Exact = splitNormalized(Remainder, Exponent);
  return round(Sign, Exponent, Exact);
}

Val SoftFloat::fusedMultiplyAdd(Val X, Val Y, Val Z) {
  Parts A = unpack(X), C = unpack(Y), D = unpack(Z);
  Val Sign = sign(X ^ Y), Opposite = isNegative(top(Sign ^ Z));
  giveUnlessFinite({A, C, D}, [&] {
    Val Greater = binary(Op::umax, A.Exponent, C.Exponent);
    giveIf(ne(Greater, F.maxField()), Z);
    giveIf(isZero(X), word(F.quietNaN()));
    giveIf(isZero(Y), word(F.quietNaN()));
    giveIf(eq(D.Exponent, F.maxField()) & Opposite, word(F.quietNaN()));
    return Sign | word(F.infinity());
  });
  auto WithoutProduct = [&] {
    giveIf(isZero(Z), Odds::Even, [&] { return Sign & Z; });
    return Z;
  };
  normalizeOrGive(A, WithoutProduct);
  normalizeOrGive(C, WithoutProduct);
  Val Exponent = A.Exponent + C.Exponent - F.Bias;
  Label Ready(B, {&D.Significand, &D.Exponent});
  normalize(D, [&] {
    Ready.jumpIf(isZero(Z), Odds::Usual, [&] {
      D.Significand = B.constant(Word, 0);
      D.Exponent = Exponent;
    });
  });
  Ready.place();

  // Both terms have their unit at bit Point. Three zeros below the product mean
  // that bits are shifted out only where at most one can cancel. Above the
  // point are a sum below 6 and a sign.
  const int Point = 2 * (P - 1) + 3;
  const Shape &Wide = wholeRegisters(B, Point + 4);
  Val Large = zext(A.Significand << 1, Wide);
  Large = Large * zext(C.Significand << 2, Wide);
  Val Lesser = zext(D.Significand, Wide) << (Point - (P - 1));
  Val Distance = Exponent - D.Exponent;
  detour(isNegative(Distance), Odds::Even,
         {&Large, &Lesser, &Distance, &Exponent, &Sign}, [&] {
           std::swap(Large, Lesser);
           Distance = -Distance;
           Exponent = D.Exponent;
           Sign = sign(Z);
         });
  Val Count = binary(Op::umin, Distance, Point + 2), Kept = Lesser >> Count;
  Lesser = Kept | zext(ne(Kept << Count, Lesser), Wide);
  detour(Opposite, Odds::Even, &Lesser, [&] { Lesser = -Lesser; });
  Large = Large + Lesser;
  giveIf(eq(Large, 0), 0, Odds::Rare);
  detour(isNegative(Large), Odds::Even, {&Large, &Sign}, [&] {
    Large = -Large;
    Sign = Sign ^ word(F.sign());
  });
  Exponent = Exponent + (Wide.Bits - 1 - Point);
  Inexact Sum = splitNormalized(Large, Exponent);
  return round(Sign, Exponent, Sum);
}

Val SoftFloat::squareRoot(Val X) {
  Parts A = unpack(X);
  normalizeOrGive(A, [&] { return X; });
  Val Negative = isNegative(top(X));
  giveUnlessFinite(A, [&] { return select(Negative, word(F.quietNaN()), X); });
  giveIf(Negative, word(F.quietNaN()), Odds::Rare);

  // With an even power the radicand is in [1, 4). Setting a bit b in the root r
  // adds b(2r + b) to its square; the remainder is kept divided by b.
  Val TwiceExponent = A.Exponent + F.Bias, Remainder = A.Significand << 1;
  detour(hasBit(TwiceExponent, 0), Odds::Even, &Remainder,
         [&] { Remainder = Remainder << 1; });
  Val TwiceRoot = B.constant(Word, 0), Bit = B.constant(Word, 1) << P;
  B.repeat({&Remainder, &TwiceRoot, &Bit}, [&] {
    Val Cost = TwiceRoot | Bit;
    detour(uge(Remainder, Cost), Odds::Even, {&Remainder, &TwiceRoot}, [&] {
      Remainder = Remainder - Cost;
      TwiceRoot = TwiceRoot | Bit << 1;
    });
    Remainder = Remainder << 1;
    Bit = Bit >> 1;
    return ne(Bit, 0);
  });
  // The square of a tie would be an odd number of more than P bits.
  Inexact Root = split(TwiceRoot, 2);
  Root.MayTie = false;
  return roundNormal(B.constant(Word, 0), TwiceExponent >> 1, Root);
}
