//===- Compare.cpp - Compares, classes, minima and maxima -----------------===//

#include "Legalize/Rules/Float/Float.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A predicate is the set of outcomes for which it holds.
using Predicate = CmpInst::Predicate;
constexpr unsigned Equal = CmpInst::FCMP_OEQ, Unordered = CmpInst::FCMP_UNO,
                   Always = CmpInst::FCMP_TRUE;

static APInt infinityOf(const Shape &S) {
  return APFloat::getInf(S.Type.getFltSemantics()).bitcastToAPInt();
}

static APInt quietNaNOf(const Shape &S) {
  return APFloat::getQNaN(S.Type.getFltSemantics()).bitcastToAPInt();
}

static APInt smallestNormalOf(const Shape &S) {
  return APFloat::getSmallestNormalized(S.Type.getFltSemantics())
      .bitcastToAPInt();
}

static Val magnitude(Val Bits) {
  return Bits & APInt::getSignedMaxValue(Bits.bits());
}

Val lowering::validBitsOf(Val X) {
  Val Bits = bitsOf(X);
  Format F = formatOf(X.shape());
  if (!F.storesLeadingOne())
    return Bits;
  APInt One = APInt::getOneBitSet(Bits.bits(), F.fractionBits());
  Val HasOne = ne(Bits & One, 0);
  Val IsTiny = eq(Bits & (infinityOf(X.shape()) - One), 0);
  return select(IsTiny, select(HasOne, Bits | One.shl(1), Bits),
                select(HasOne, Bits, Bits | quietNaNOf(X.shape())));
}

Val lowering::isNaN(Val X) {
  if (comparesInHardware(X.shape()) || hasElement(X.shape(), VT::ppcf128))
    return compare(Op::fcmp_uno, X, X);
  return ugt(magnitude(validBitsOf(X)), infinityOf(X.shape()));
}

Val lowering::lowerSign(const Request &R) {
  Val Bits = bitsOf(R.Args[0]);
  APInt Sign = APInt::getSignMask(Bits.bits());
  Bits = R.O == Op::fneg ? Bits ^ Sign : magnitude(Bits);
  if (R.O == Op::copysign)
    Bits = Bits | (bitsOf(R.Args[1]) & Sign);
  return bitcast(Bits, R.Result);
}

Val lowering::lowerCanonicalize(const Request &R) {
  const Shape &S = R.Result;
  Val Bits = validBitsOf(R.Args[0]), Size = magnitude(Bits);
  DenormalMode Mode = S.B.function().getDenormalMode(S.Type.getFltSemantics());
  if (Mode.inputsAreZero() || Mode.outputsAreZero()) {
    bool KeepsSign = (Mode.inputsAreZero() ? Mode.Input : Mode.Output) ==
                     DenormalMode::PreserveSign;
    Val Zero = KeepsSign ? Bits ^ Size : S.B.constant(Bits.shape(), 0);
    Bits = select(ult(Size - 1, smallestNormalOf(S) - 1), Zero, Bits);
  }
  return bitcast(select(ugt(Size, infinityOf(S)), Bits | quietNaNOf(S), Bits),
                 S);
}

Val lowering::lowerClassTest(const Request &R) {
  const Shape &S = R.type();
  auto Test = FPClassTest(cast<ConstantInt>(R.Args[1].value())->getZExtValue());
  // Each class is a range of magnitudes, and neighbours merge.
  const FPClassTest Classes[] = {fcZero, fcSubnormal, fcNormal,
                                 fcInf,  fcSNan,      fcQNan};
  const APInt Starts[] = {APInt(S.Bits, 0),          APInt(S.Bits, 1),
                          smallestNormalOf(S),       infinityOf(S),
                          infinityOf(S) + 1,         quietNaNOf(S),
                          APInt::getSignMask(S.Bits)};
  const unsigned NumClasses = std::size(Classes);
  Val Bits = validBitsOf(R.Args[0]), Result = S.B.constant(R.Result, 0);
  auto TestRanges = [&](Val Offset, FPClassTest Wanted) {
    for (unsigned First = 0, End; First < NumClasses; First = End + 1) {
      for (End = First; End != NumClasses && (Wanted & Classes[End]);)
        ++End;
      if (End != First)
        Result =
            Result | ult(Offset - Starts[First], Starts[End] - Starts[First]);
    }
  };
  FPClassTest EitherSign = Test & fneg(Test);
  TestRanges(magnitude(Bits), EitherSign);
  TestRanges(Bits, Test & ~EitherSign & fcPositive);
  TestRanges(Bits ^ Starts[NumClasses], Test & ~EitherSign & fcNegative);
  return Result;
}

namespace {
/// Builds predicates from those that a table has.
class NativeCompares {
public:
  explicit NativeCompares(const Shape &S) {
    for (unsigned P = 1; P != Always; ++P)
      Native |= inHardware(getOp(Predicate(P)), S) << P;
  }

  /// Whether one compare gives \p P, perhaps swapped or inverted.
  bool reaches(unsigned P) const {
    return has(P) || has(swapped(P)) || has(P ^ Always) ||
           has(swapped(P ^ Always));
  }

  /// Returns null if two compares are not enough.
  Val build(const Request &R, unsigned P) const {
    Val X = R.Args[0], Y = R.Args[1];
    if (reaches(P))
      return single(R, P, X, Y);
    // Only a NaN differs from itself.
    if (P == Unordered || P == (Unordered ^ Always))
      for (unsigned Q = 1; Q != Always; ++Q)
        if ((Q & (Equal | Unordered)) == (P & (Equal | Unordered)) &&
            reaches(Q)) {
          Val First = single(R, Q, X, X);
          if (X.operator->() == Y.operator->())
            return First;
          return binary(P == Unordered ? Op::or_ : Op::and_, First,
                        single(R, Q, Y, Y));
        }
    for (unsigned A = 1; A != Always; ++A)
      for (unsigned B = 1; B != A; ++B) {
        Op Join = (A | B) == P   ? Op::or_
                  : (A & B) == P ? Op::and_
                  : (A ^ B) == P ? Op::xor_
                                 : Op::none;
        if (Join != Op::none && reaches(A) && reaches(B)) {
          Val First = single(R, A, X, Y);
          return binary(Join, First, single(R, B, X, Y));
        }
      }
    return {};
  }

private:
  static unsigned swapped(unsigned P) {
    return CmpInst::getSwappedPredicate(Predicate(P));
  }
  bool has(unsigned P) const { return Native >> P & 1; }

  Val single(const Request &R, unsigned P, Val X, Val Y) const {
    if (has(P))
      return R.step(getOp(Predicate(P)), {X, Y}, R.Result);
    if (has(swapped(P)))
      return single(R, swapped(P), Y, X);
    return ~single(R, P ^ Always, X, Y);
  }

  unsigned Native = 0;
};
} // namespace

bool lowering::comparesInHardware(const Shape &S) {
  if (S.K == Shape::Softened)
    return false;
  NativeCompares Compares(S);
  return Compares.reaches(CmpInst::FCMP_OLE) ||
         (Compares.reaches(CmpInst::FCMP_OLT) &&
          Compares.reaches(CmpInst::FCMP_OEQ));
}

static Val compareBits(const Request &R) {
  unsigned P = getInfo(R.O).Predicate;
  bool Invert = P & Unordered;
  if (Invert)
    P ^= Always;
  APInt Infinity = infinityOf(R.type());
  Val X = validBitsOf(R.Args[0]), Y = validBitsOf(R.Args[1]);
  Val SizeX = magnitude(X), SizeY = magnitude(Y);
  Val Holds = R.builder().constant(R.Result, 1);
  bool ChecksNaNs = !R.Flags.noNaNs();
  if (P == CmpInst::FCMP_OEQ || P == CmpInst::FCMP_ONE) {
    Val Same = eq(X, Y);
    Same = Same | eq(SizeX | SizeY, 0);
    Holds = P == Equal ? Same : ~Same;
  } else if (P != CmpInst::FCMP_ORD) {
    if (P & CmpInst::FCMP_OGT)
      std::swap(X, Y);
    // Sign and magnitude become two's complement, where the zeros coincide.
    // With minus infinity moved to the least number, every NaN lies above plus
    // infinity, so only the greater side needs a check.
    APInt Offset = Infinity ^ APInt::getSignMask(X.bits());
    auto Rank = [&](Val Bits) {
      Val Fill = signFill(Bits), Signed = (Bits ^ Fill >> 1u) - Fill;
      return ChecksNaNs ? Signed + Offset : Signed;
    };
    Val Lesser = Rank(X), Greater = Rank(Y);
    Holds = compare(P & Equal ? Op::icmp_sle : Op::icmp_slt, Lesser, Greater);
    if (std::exchange(ChecksNaNs, false))
      Holds = Holds & compare(Op::icmp_sle, Greater, Offset + Infinity);
  }
  if (ChecksNaNs) {
    Holds = Holds & compare(Op::icmp_ule, SizeY, Infinity);
    if (P != Equal && R.Args[0].operator->() != R.Args[1].operator->())
      Holds = Holds & compare(Op::icmp_ule, SizeX, Infinity);
  }
  return Invert ? ~Holds : Holds;
}

/// A wider type for an operation that is cheap on bits too, so that only a rule
/// or a native conversion makes it worth while.
static const Shape *findCheapWider(const Request &R) {
  const Shape &S = R.type();
  return findWider(R.O, S, [&](const Shape &Wide) {
    return comparesInHardware(Wide) &&
           (convertsInHardware(Op::fpext, Wide, S) ||
            S.B.action(R.O, S) == Action::Promote);
  });
}

Val lowering::lowerFloatCompare(const Request &R) {
  Builder &B = R.builder();
  const Shape &S = R.type();
  unsigned P = getInfo(R.O).Predicate;
  if (P == CmpInst::FCMP_FALSE || P == Always)
    return B.constant(R.Result, P == Always);
  if (S.K != Shape::Softened) {
    NativeCompares Compares(S);
    bool Relaxed = R.Flags.noNaNs() && (P & ~Unordered) &&
                   Compares.reaches(P ^ Unordered) && !Compares.reaches(P);
    if (Val Result = Compares.build(R, Relaxed ? P ^ Unordered : P))
      return Result;
  }
  if (const Shape *Wide = findCheapWider(R))
    return widen(R, *Wide);
  if (P == Unordered || P == CmpInst::FCMP_ORD)
    return compareBits(R);
  if (!S.isVector())
    if (Val Result = callLibrary(R))
      return Result;
  if (suitsFormula(R))
    return compareBits(R);
  // Four routines serve all predicates.
  bool Invert = P & Unordered;
  auto Ordered = Predicate(Invert ? P ^ Always : P);
  Val Args[] = {R.Args[0], R.Args[1]};
  if (Ordered == CmpInst::FCMP_OGT || Ordered == CmpInst::FCMP_OGE) {
    Ordered = CmpInst::getSwappedPredicate(Ordered);
    std::swap(Args[0], Args[1]);
  }
  Val Holds = callSoftFloat({getOp(Ordered), Args, R.Result, {}});
  return Invert ? ~Holds : Holds;
}

static bool isMinimum(Op O) {
  return O == Op::minnum || O == Op::minimum || O == Op::minimumnum;
}

/// The lesser or greater of two numbers that are not NaNs; -0 is below +0.
static Val chooseOrdered(const Request &R) {
  const Shape &S = R.Result;
  Val X = R.Args[0], Y = R.Args[1];
  bool Least = isMinimum(R.O);
  for (Op Flavour : {Op::minimum, Op::minimumnum, Op::maximum, Op::maximumnum})
    if (isMinimum(Flavour) == Least && inHardware(Flavour, S))
      return R.step(Flavour, R.Args);
  // Some backends let these two give either zero.
  if (Op Loose = Least ? Op::minnum : Op::maxnum;
      R.Flags.noSignedZeros() && inHardware(Loose, S))
    return R.step(Loose, R.Args);

  if (comparesInHardware(S)) {
    Val Chosen = select(
        R.step(Least ? Op::fcmp_olt : Op::fcmp_ogt, R.Args, S.condition()), X,
        Y);
    if (R.Flags.noSignedZeros())
      return Chosen;
    // Of two that are equal, the sign of one decides. Their other bits may
    // differ too, where subnormals count as zero.
    Val Same = compare(Op::fcmp_oeq, X, Y), Negative = slt(bitsOf(X), 0);
    return select(Same, Least ? select(Negative, X, Y) : select(Negative, Y, X),
                  Chosen);
  }
  auto Rank = [](Val V) {
    Val Bits = validBitsOf(V);
    return Bits ^ (signFill(Bits) >> 1u);
  };
  Val First = Rank(X);
  return select(compare(Least ? Op::icmp_slt : Op::icmp_sgt, First, Rank(Y)), X,
                Y);
}

static Val chooseAny(const Request &R) {
  const Shape &S = R.Result;
  Val X = R.Args[0], Y = R.Args[1], Chosen = chooseOrdered(R);
  if (R.Flags.noNaNs())
    return Chosen;
  Val BadX = isNaN(X), BadY = isNaN(Y), Bad = BadX | BadY;
  Val NaN = validBitsOf(select(BadY, Y, X));
  Val Quieted = bitcast(NaN | quietNaNOf(S), S);
  if (R.O == Op::minimum || R.O == Op::maximum)
    return select(Bad, Quieted, Chosen);
  Chosen = select(BadX, Y, select(BadY, X, Chosen));
  if (R.O == Op::minimumnum || R.O == Op::maximumnum)
    return Chosen;
  // minnum and maxnum skip only a quiet NaN.
  Val Signals = eq(NaN & (quietNaNOf(S) - infinityOf(S)), 0);
  return select(Bad & Signals, Quieted, Chosen);
}

Val lowering::lowerMinMax(const Request &R) {
  const Shape &S = R.Result;
  if (S.B.action(R.O, S) == Action::Promote)
    if (const Shape *Wide = findCheapWider(R))
      // Extending quiets a signalling NaN, which these two must see.
      if (R.Flags.noNaNs() || (R.O != Op::minnum && R.O != Op::maxnum))
        return widen(R, *Wide);
  return comparesInHardware(S) ? chooseAny(R) : outline(R, chooseAny);
}
