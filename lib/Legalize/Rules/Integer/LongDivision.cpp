//===- LongDivision.cpp - The bodies of the division helpers --------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Up to this many limbs, division without a divider works on whole values.
constexpr unsigned MaxSerialLimbs = 4;

namespace {
struct Division {
  Val Quotient, Remainder;
};

/// Divides registers by one divisor, which is not zero.
class Divider {
public:
  /// With \p ByNewton, by multiplications alone.
  Divider(Val D, bool ByNewton);
  Division operator()(Val X) const;

private:
  Val D, Reciprocal;
};
} // namespace

/// Newton's method finds Z with an error E = 2^W - Z * D of at most 2 D. It
/// starts at a power of two, with E at most 2^(W - 1). A step leaves less than
/// E^2 / 2^W + D, and so squares what E / 2^W has above 2 D / 2^W.
Divider::Divider(Val D, bool ByNewton) : D(D) {
  if (!ByNewton)
    return;
  Reciprocal = D.builder().constant(D.shape(), 1)
               << countZeros(Op::ctlz, D, /*NonZero=*/true);
  Val Negative = -D;
  for (unsigned Good = 1; Good < D.bits(); Good *= 2)
    Reciprocal =
        Reciprocal + multiplyWide(Reciprocal, Reciprocal * Negative).High;
}

Division Divider::operator()(Val X) const {
  Val Q =
      Reciprocal ? multiplyWide(X, Reciprocal).High : binary(Op::udiv, X, D);
  Val R = X - Q * D;
  // The rest is now below E + D, so the quotient lacks at most two.
  for (unsigned I = 0; Reciprocal && I != 2; ++I)
    X.builder().when(uge(R, D), {&Q, &R}, [&] {
      Q = Q + 1;
      R = R - D;
    });
  return {Q, R};
}

Val lowering::divideByNewton(Val A, Val D, bool Remainder) {
  Division Both{A.builder().constant(A.shape(), 0), A};
  A.builder().when(uge(A, D), {&Both.Quotient, &Both.Remainder},
                   [&] { Both = Divider(D, /*ByNewton=*/true)(A); });
  return Remainder ? Both.Remainder : Both.Quotient;
}

/// For dividing by \p D more than once.
static Divider prepare(Val D) {
  Builder &B = D.builder();
  return Divider(D, !B.can(Op::udiv, D.shape()) && !B.wantsSize());
}

/// Whether a limb is divided by another sooner than by a step for each bit.
static bool dividesHalves(const Shape &Limb) {
  return Limb.Bits % 2 == 0 &&
         (Limb.B.can(Op::udiv, Limb) ? hasMultiplier(Limb)
                                     : hasFullProduct(Limb) && Limb.Bits > 8);
}

/// Shifts \p D until its top bit is set, which takes fewer than \p Limit bits.
/// Returns how many.
static Val normalize(Val &D, unsigned Limit) {
  const Shape &S = D.shape();
  Builder &B = S.B;
  if (B.can(Op::ctlz, S)) {
    Val Shift = countZeros(Op::ctlz, D, /*NonZero=*/true);
    D = D << Shift;
    return Shift;
  }
  Val Shift = B.constant(S, 0);
  for (unsigned Step = bit_floor(Limit - 1); Step; Step /= 2)
    B.when(Step == 1 ? compare(Op::icmp_sgt, D, -1)
                     : eq(D >> (S.Bits - Step), 0),
           {&D, &Shift}, [&] {
             D = D << Step;
             Shift = Shift + int64_t(Step);
           });
  return Shift;
}

/// Shift and subtract, with one step for each bit of the quotient.
static Division divideSerially(Val A, Val D) {
  const Shape &S = A.shape();
  Builder &B = S.B;
  Val Q = B.constant(S, 0);
  B.when(uge(A, D), {&Q, &A}, [&] {
    // Move the divisor as far left as it still goes into the dividend.
    Val Bit = B.constant(S, 1);
    for (unsigned Step = bit_floor(S.Bits - 1); Step; Step /= 2)
      B.when(uge(A >> Step, D), {&D, &Bit}, [&] {
        D = D << Step;
        Bit = Bit << Step;
      });
    auto Trip = [&] {
      B.when(uge(A, D), {&Q, &A}, [&] {
        A = A - D;
        Q = Q | Bit;
      });
      D = D >> 1u;
      Bit = Bit >> 1u;
      return ne(Bit, 0);
    };
    B.repeat({&Q, &A, &D, &Bit}, Trip, S.Bits);
  });
  return {Q, A};
}

/// Divides two limbs by a larger one than \p High, whose top bit is set.
static Division divideTwoByOne(Val High, Val Low, Val D) {
  const Shape &S = D.shape();
  Builder &B = S.B;
  if (!dividesHalves(S)) {
    // The quotient's bits enter Low as the dividend's leave it.
    B.forEach(S.Bits, /*Unroll=*/false, {&High, &Low}, [&](Index) {
      Val Overflows = slt(High, 0);
      High = High << 1u;
      High = High | Low >> (S.Bits - 1);
      Low = Low << 1u;
      B.when(Overflows | uge(High, D), {&High, &Low}, [&] {
        High = High - D;
        Low = Low | 1;
      });
    });
    return {Low, High};
  }
  // Two digits of half a limb. The estimate of each is at most two too large.
  unsigned Half = S.Bits / 2;
  APInt Mask = APInt::getLowBitsSet(S.Bits, Half);
  Val Upper = D >> Half, Lower = D & Mask, Quotient = B.constant(S, 0);
  Divider ByUpper = prepare(Upper);
  for (Val Digit : {Low >> Half, Low & Mask}) {
    Division Estimate = ByUpper(High);
    Val Q = Estimate.Quotient, Owed = Q * Lower;
    High = Estimate.Remainder << Half | Digit;
    auto Correct = [&] {
      Q = Q - 1;
      High = High + D;
    };
    B.when(ult(High, Owed), {&Q, &High}, [&] {
      Correct();
      Val InRange = uge(High, D);
      B.when(InRange & ult(High, Owed), {&Q, &High}, Correct);
    });
    High = High - Owed;
    Quotient = Quotient << Half | Q;
  }
  return {Quotient, High};
}

static Division divideTwoLimbs(Val A, Val D) {
  const Shape &S = A.shape(), &Limb = S.limb();
  Builder &B = S.B;
  Val Q = B.constant(S, 0), R = A, Zero = B.constant(Limb, 0);
  unsigned Half = Limb.Bits / 2;
  auto ByOneLimb = [&] {
    Val Divisor = D[0], Upper = Zero, Lower = Zero, Rest = A[1];
    B.when(uge(Rest, Divisor), {&Upper, &Rest}, [&] {
      Upper = binary(Op::udiv, Rest, Divisor);
      Rest = Rest - Upper * Divisor;
    });
    auto ByHalves = [&] {
      Divider ByDivisor = prepare(Divisor);
      for (Val Digit :
           {A[0] >> Half, A[0] & APInt::getLowBitsSet(Limb.Bits, Half)}) {
        Division Part = ByDivisor(Rest << Half | Digit);
        Rest = Part.Remainder;
        Lower = Lower << Half | Part.Quotient;
      }
    };
    auto InFull = [&] {
      Val Shift = normalize(Divisor, Half),
          High = funnel(true, Rest, A[0], Shift);
      Division Step = divideTwoByOne(High, A[0] << Shift, Divisor);
      Lower = Step.Quotient;
      Rest = Step.Remainder >> Shift;
    };
    B.when(eq(Divisor >> Half, 0), {&Lower, &Rest}, ByHalves, InFull);
    Q = B.compose(S, {Lower, Upper});
    R = zext(Rest, S);
  };
  // The divisor's leading bits give a quotient that is at most one too large.
  // Take one off, and see whether another fits.
  auto ByTwoLimbs = [&] {
    Val Guess = Zero;
    auto FromTopLimbs = [&] { Guess = binary(Op::udiv, A[1], D[1]); };
    auto FromTopBits = [&] {
      Val Leading = D[1], Shift = normalize(Leading, Limb.Bits),
          Halved = A >> 1u;
      Val Rest = B.constant(Limb, Limb.Bits - 1) - Shift;
      Leading = Leading | D[0] >> 1u >> Rest;
      Guess = divideTwoByOne(Halved[1], Halved[0], Leading).Quotient >> Rest;
    };
    B.when(ne(D[1] >> Half, 0), &Guess, FromTopLimbs, FromTopBits);
    Guess = Guess - 1;
    R = A - zext(Guess, S) * D;
    B.when(uge(R, D), {&Guess, &R}, [&] {
      Guess = Guess + 1;
      R = R - D;
    });
    Q = B.compose(S, {Guess, Zero});
  };
  // Wide types mostly hold small numbers.
  auto WithinOneLimb = [&] {
    Q = zext(binary(Op::udiv, A[0], D[0]), S);
    R = zext(binary(Op::urem, A[0], D[0]), S);
  };
  B.when(
      eq(D[1], 0), {&Q, &R},
      [&] { B.when(eq(A[1], 0), {&Q, &R}, WithinOneLimb, ByOneLimb); },
      [&] { B.when(uge(A, D), {&Q, &R}, ByTwoLimbs); });
  return {Q, R};
}

/// One more than the index of the highest limb that is not zero; at least 1.
static Val lengthOf(const LimbArray &X, Builder &B) {
  Val Length = B.constant(B.index(), X.size() + 1);
  B.repeat(&Length, [&] {
    Length = Length - 1;
    Val Empty = eq(X[Index(Length) - 1], 0);
    return Empty & ne(Length, 1);
  });
  return Length;
}

/// Knuth's algorithm D, on limbs in memory.
static Val divideLimbs(Val X, Val Y, bool Remainder) {
  const Shape &S = X.shape(), &Limb = S.limb();
  Builder &B = S.B;
  unsigned N = S.numLimbs();
  LimbArray A(X, true), D(Y, true);
  LimbArray U(Limb, N + 1, true), V(Limb, N, true), Q(Limb, N, true);
  Val Zero = B.constant(Limb, 0);
  Val Length = lengthOf(D, B), Used = lengthOf(A, B);
  Index Top = Index(Length) - 1;

  // Shift both until the divisor's top bit is set.
  Val Highest = D[Top], Shift = normalize(Highest, Limb.Bits);
  Val BelowA = Zero, BelowD = Zero;
  B.forEach(N, false, {&BelowA, &BelowD}, [&](Index I) {
    Val LimbA = A[I], LimbD = D[I];
    U.set(I, funnel(true, LimbA, std::exchange(BelowA, LimbA), Shift));
    V.set(I, funnel(true, LimbD, std::exchange(BelowD, LimbD), Shift));
    Q.set(I, Zero);
  });
  U.set(N, funnel(true, Zero, BelowA, Shift));
  Val Leading = V[Top];

  auto Step = [&](Index I) {
    Index J = Index(Used - Length) - I;
    Val Head = U[J + Length], Guess = B.constant(Limb, -1), Carry = Zero;
    B.when(ult(Head, Leading), &Guess,
           [&] { Guess = divideTwoByOne(Head, U[J + Top], Leading).Quotient; });
    B.forEach(Length, false, &Carry, [&](Index K) {
      Halves Product = multiplyWide(V[K], Guess);
      Halves Owed = addWithCarry(Product.Low, Carry);
      Val Before = U[J + K];
      U.set(J + K, Before - Owed.Low);
      Carry = Product.High + Owed.High;
      Carry = Carry + zext(ult(Before, Owed.Low), Limb);
    });
    // The guess is at most two too large: add the divisor back while negative.
    Head = Head - Carry;
    auto AddBack = [&] {
      Val Up = Zero;
      B.forEach(Length, false, &Up, [&](Index K) {
        Val Before = U[J + K];
        Halves First = addWithCarry(Before, V[K]);
        Halves Second = addWithCarry(First.Low, Up);
        U.set(J + K, Second.Low);
        Up = First.High | Second.High;
      });
      Guess = Guess - 1;
      Head = Head + Up;
      return ne(Head, 0);
    };
    B.when(ne(Head, 0), &Guess, [&] { B.repeat({&Guess, &Head}, AddBack); });
    U.set(J + Length, Zero);
    Q.set(J, Guess);
  };
  B.when(uge(Used, Length), {},
         [&] { B.forEach(Index(Used - Length) + 1, false, {}, Step); });
  if (Remainder)
    Q.fill(0, N, [&](Index I) {
      Val Low = U[I];
      return funnel(false, U[I + 1], Low, Shift);
    });
  return Q.finish(S);
}

Val lowering::divideUnsigned(Val A, Val D, bool Remainder) {
  const Shape &S = A.shape(), &Limb = S.limb();
  Builder &B = S.B;
  unsigned N = S.numLimbs();
  bool Hardware = dividesHalves(Limb);
  if (N > (Hardware ? 2 : MaxSerialLimbs))
    return divideLimbs(A, D, Remainder);
  auto InFull = [&] {
    Division Both =
        N == 2 && Hardware ? divideTwoLimbs(A, D) : divideSerially(A, D);
    return Remainder ? Both.Remainder : Both.Quotient;
  };
  if (N == 1 || Hardware)
    return InFull();
  // Wide types mostly hold small numbers.
  Val Result = B.poison(S);
  B.when(
      eq((A | D) >> Limb.Bits, 0), &Result,
      [&] {
        Result = zext(binary(Remainder ? Op::urem : Op::udiv, A[0], D[0]), S);
      },
      [&] { Result = InFull(); });
  return Result;
}
