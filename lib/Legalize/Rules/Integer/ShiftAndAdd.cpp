//===- ShiftAndAdd.cpp - Multiply with no multiplier ----------------------===//

#include "Legalize/Rules/Integer/Integer.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// How far apart two digits of a constant may be and still be taken as a pair.
constexpr unsigned MaxPairDistance = 32;

SignedDigits SignedDigits::of(const APInt &C) {
  // 3C - C is 2C, and the bits in which 3C and C differ are never neighbours.
  unsigned Bits = C.getBitWidth();
  APInt Once = C.zext(Bits + 1), Thrice = Once * 3;
  return {(Thrice & ~Once).extractBits(Bits, 1),
          (Once & ~Thrice).extractBits(Bits, 1)};
}

namespace {
/// Digits that each have a partner at the same distance above them.
struct Pairs {
  APInt Lower;
  unsigned Distance = 0;
  bool Opposite = false;
};

struct Term {
  Val X;
  unsigned Shift;
  bool Subtract;
};
} // namespace

/// The pattern of two digits that occurs most often, if any occurs twice.
static std::optional<Pairs> findPairs(const SignedDigits &D) {
  std::optional<Pairs> Best;
  unsigned Bits = D.Plus.getBitWidth(), Most = 1, Possible = D.count() / 2;
  for (unsigned Distance = 2;
       Distance < std::min(Bits, MaxPairDistance) && Most < Possible;
       ++Distance)
    for (bool Opposite : {false, true}) {
      APInt Lower = (D.Plus & (Opposite ? D.Minus : D.Plus).lshr(Distance)) |
                    (D.Minus & (Opposite ? D.Plus : D.Minus).lshr(Distance));
      if (Lower.popcount() <= Most)
        continue;
      // No digit can be in two pairs.
      for (unsigned I = 0; I + Distance < Bits; ++I)
        if (Lower[I])
          Lower.clearBit(I + Distance);
      if (Lower.popcount() > Most) {
        Most = Lower.popcount();
        Best = {Lower, Distance, Opposite};
      }
    }
  return Best;
}

/// Hartley's method: a pair of digits that recurs is computed once. For 0x505,
/// that is Y = X + (X << 2), and then the terms Y and Y << 8.
static void collectTerms(Val X, SignedDigits D, SmallVectorImpl<Term> &Terms) {
  while (std::optional<Pairs> P = findPairs(D)) {
    APInt Upper = P->Lower << P->Distance;
    collectTerms(binary(P->Opposite ? Op::sub : Op::add, X << P->Distance, X),
                 {(D.Plus & Upper).lshr(P->Distance),
                  (D.Minus & Upper).lshr(P->Distance)},
                 Terms);
    D.Plus &= ~(P->Lower | Upper);
    D.Minus &= ~(P->Lower | Upper);
  }
  for (APInt Left = D.Plus | D.Minus; !Left.isZero(); Left &= Left - 1) {
    unsigned Shift = Left.countr_zero();
    Terms.push_back({X, Shift, D.Minus[Shift]});
  }
}

Val lowering::sumShifts(Val X, const SignedDigits &Digits) {
  SmallVector<Term, 16> Terms;
  collectTerms(Digits.count() > 1 ? pin(X) : X, Digits, Terms);
  Val Sum = X.builder().constant(X.shape(), 0);
  for (bool Subtract : {false, true})
    for (const Term &T : Terms)
      if (T.Subtract == Subtract)
        Sum = binary(Subtract ? Op::sub : Op::add, Sum, T.X << T.Shift);
  return Sum;
}

namespace {
/// Multiplies a few values by one factor, so that they share its tests.
struct SerialProducts {
  SmallVector<Val, 2> Addends, Sums;

  explicit SerialProducts(ArrayRef<Val> Values)
      : Addends(Values),
        Sums(Values.size(),
             Values[0].builder().constant(Values[0].shape(), 0)) {}

  SmallVector<Val *, 5> sums() {
    return SmallVector<Val *, 5>(make_pointer_range(Sums));
  }

  /// Accounts for the lowest \p Bits of \p Factor.
  void step(Val Factor, unsigned Bits) {
    for (unsigned I = 0; I != Bits; ++I)
      Factor.builder().when(ne(Factor & (int64_t(1) << I), 0), sums(), [&] {
        for (auto [Sum, Addend] : zip(Sums, Addends))
          Sum = Sum + (Addend << I);
      });
  }

  /// Accounts for all of \p Factor, \p Bits on each trip of a loop.
  void loop(Val Factor, unsigned Bits) {
    SmallVector<Val *, 5> State = sums();
    append_range(State, make_pointer_range(Addends));
    State.push_back(&Factor);
    Factor.builder().repeat(State, [&] {
      step(Factor, Bits);
      for (Val &Addend : Addends)
        Addend = Addend << Bits;
      Factor = Factor >> Bits;
      return ne(Factor, 0);
    });
  }
};
} // namespace

Val lowering::multiplySerially(Val A, Val B) {
  Builder &Build = A.builder();
  // The smallest factors are common, and are done before any preparation.
  SerialProducts Product(A);
  Product.step(B, 2);
  B = ashr(B, 2u);
  Build.when(ne(B, 0), Product.sums(), [&] {
    // The loop ends with the highest bit of B, so that should be the smaller
    // in magnitude, and positive.
    A = A << 2u;
    Val Magnitude = A ^ signFill(A);
    Build.when(ult(Magnitude, B ^ signFill(B)), {&A, &B},
               [&] { std::swap(A, B); });
    Build.when(slt(B, 0), {&A, &B}, [&] {
      A = -A;
      B = -B;
    });
    Product.Addends = {A};
    Product.loop(B, 5);
  });
  return Product.Sums[0];
}

Val lowering::multiplyWideSerially(Val A, Val B) {
  const Shape &S = A.shape(), &Wide = S.withBits(2 * S.Bits);
  Builder &Build = S.B;
  Build.when(ult(A, B), {&A, &B}, [&] { std::swap(A, B); });
  // Half of A times half of B fits a register, so the loops have no carries.
  unsigned Half = S.Bits / 2;
  APInt Mask = APInt::getLowBitsSet(S.Bits, Half);
  Val Parts[] = {A & Mask, A >> Half}, Sum = Build.constant(Wide, 0);
  for (unsigned Place = 0; Place < S.Bits; Place += Half) {
    Val Digit = B >> Place & Mask;
    Build.when(ne(Digit, 0), &Sum, [&] {
      SerialProducts Products(Parts);
      Products.loop(Digit, 4);
      Sum = Sum + (zext(Products.Sums[0], Wide) << Place);
      Sum = Sum + (zext(Products.Sums[1], Wide) << (Place + Half));
    });
  }
  return Sum;
}
