//===- Scaling.cpp - Integral values, fractions and powers of two ---------===//

#include "Legalize/Rules/Float/Float.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// In the default environment these three are one operation.
static constexpr Op ToNearestEven[] = {Op::roundeven, Op::nearbyint, Op::rint};

static Val withSignOf(Val Magnitude, Val X) {
  return binary(Op::copysign, Magnitude, X);
}

/// From 2^(P-1) on, a format has no fractions. So adding that number rounds a
/// smaller one to an integer.
static Val roundByAdding(Op O, Val X) {
  const Shape &S = X.shape();
  int P = formatOf(S).Precision;
  Val Limit = number(S, 1, P - 1), Size = unary(Op::fabs, X), Exact = Size;
  if (O == Op::round) {
    // A whole half would carry the number just below it up to one.
    APFloat AlmostHalf = scalbn(APFloat::getOne(S.Type.getFltSemantics()), -1,
                                APFloat::rmNearestTiesToEven);
    AlmostHalf.next(/*nextDown=*/true);
    Exact =
        binary(Op::fadd, Size, S.B.constant(ConstantFP::get(S.IR, AlmostHalf)));
  }
  Val Whole = binary(Op::fsub, binary(Op::fadd, Exact, Limit), Limit);
  if (O == Op::floor || O == Op::ceil) {
    Whole = withSignOf(Whole, X);
    Exact = X;
  }
  if (!is_contained(ToNearestEven, O)) {
    bool Up = O == Op::ceil;
    Val Overshot = compare(Up ? Op::fcmp_olt : Op::fcmp_ogt, Whole, Exact);
    Whole = binary(Op::fadd, Whole,
                   select(Overshot, number(S, Up ? 1 : -1), number(S, 0)));
  }
  Whole = withSignOf(Whole, X);
  return select(compare(Op::fcmp_oge, Size, Limit), X, Whole);
}

/// Adds to the bits below the point so that they carry when they should, and
/// clears them.
static Val roundBits(const Request &R) {
  const Shape &S = R.Result;
  Format F = formatOf(S);
  Val Bits = validBitsOf(R.Args[0]);
  const Shape &Int = Bits.shape();
  APInt SignBit = APInt::getSignMask(S.Bits);
  Val Sign = Bits & SignBit, Size = Bits & ~SignBit;
  Val Half = bitsOf(number(S, 0.5)), One = bitsOf(number(S, 1));

  Val Power = Size >> unsigned(S.Bits - 1 - F.ExponentBits);
  if (!S.isVector())
    Power = resize(Power, S.B.integer(F.ExponentBits + 1));
  Power = binary(Op::umin, Power - F.Bias, F.fractionBits());
  Val Below =
      S.B.constant(Int, APInt::getLowBitsSet(S.Bits, F.fractionBits())) >>
      Power;

  // What to add where the number is at least one, and whether a smaller one
  // becomes one.
  Val Addend = S.B.constant(Int, 0), ToOne = S.B.constant(S.condition(), 0);
  if (R.O == Op::floor || R.O == Op::ceil) {
    Val Away = R.O == Op::floor ? ne(Sign, 0) : eq(Sign, 0);
    Addend = select(Away, Below, 0);
    ToOne = Away & ne(Size, 0);
  } else if (R.O == Op::round) {
    Addend = Below ^ (Below >> 1u);
    ToOne = uge(Size, Half);
  } else if (R.O != Op::ftrunc) {
    Val Odd = zext(ne(Bits & (Below + 1), 0), Int);
    Addend = ((Below >> 1u) + Odd) & Below;
    ToOne = ugt(Size, Half);
  }
  Val Large = Bits + Addend;
  Large = Large & ~Below;
  if (F.storesLeadingOne())
    Large = Large | APInt::getOneBitSet(S.Bits, F.fractionBits());
  Val Small = Sign | select(ToOne, One, 0);
  return bitcast(select(ult(Size, One), Small, Large), S);
}

Val lowering::lowerToIntegral(const Request &R) {
  const Shape &S = R.Result;
  bool Nearest = is_contained(ToNearestEven, R.O);
  if (Nearest)
    for (Op Same : ToNearestEven)
      if (roundsInHardware(Same, S))
        return R.step(Same, R.Args);
  if (const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
        return inHardware(R.O, W) && (convertsInHardware(Op::fpext, W, S) ||
                                      S.B.action(R.O, S) == Action::Promote);
      }))
    return widen(R, *Wide);
  if (roundsInHardware(Op::fadd, S) && comparesInHardware(S))
    return roundByAdding(R.O, R.Args[0]);
  if (!S.isVector())
    if (Val Result = callLibrary(R))
      return Result;
  return outline({Nearest ? Op::roundeven : R.O, R.Args, S, {}}, roundBits);
}

Val lowering::lowerModf(const Request &R) {
  Val X = R.Args[0], Whole = unary(Op::ftrunc, X);
  // Subtracting would turn an infinity into a NaN.
  Val IsWhole = compare(Op::fcmp_oeq, X, Whole);
  Val Part = select(IsWhole, number(X.shape(), 0), binary(Op::fsub, X, Whole));
  return R.builder().compose(R.Result, {withSignOf(Part, X), Whole});
}

/// Whether a few multiplications can span the range of \p S.
static bool scalesByMultiplying(const Shape &S) {
  Format F = formatOf(S);
  return roundsInHardware(Op::fmul, S) && F.Bias > 3 * F.Precision &&
         !F.storesLeadingOne();
}

Val lowering::saturate(Val N, unsigned Bits) {
  if (N.significantBits() > Bits) {
    N = binary(Op::smin, N, APInt::getSignedMaxValue(Bits).sext(N.bits()));
    N = binary(Op::smax, N, APInt::getSignedMinValue(Bits).sext(N.bits()));
  }
  return sext(N, N.shape().withBits(Bits));
}

/// Multiplies by three powers of two. Going down, the first two stop P bits
/// short of the subnormals, so that only the last step that matters rounds.
/// Going up, the first goes furthest, or else a subnormal could be flushed.
static Val scale(Val X, Val N) {
  const Shape &S = X.shape();
  Format F = formatOf(S);
  auto Multiply = [&](Val Power) {
    Val Field = sext(Power + F.Bias, S.withBits(S.Bits));
    X = binary(Op::fmul, X, bitcast(Field << unsigned(F.fractionBits()), S));
  };
  auto Constant = [&](int Value) { return S.B.constant(N.shape(), Value); };
  for (int I = 0; I != 2; ++I) {
    Val Up = binary(Op::smax, binary(Op::smin, N, F.Bias), 0);
    Val Step =
        select(slt(N, 1 - F.Bias), Constant(1 - F.Bias + F.Precision), Up);
    Multiply(Step);
    N = N - Step;
  }
  Multiply(binary(Op::smax, binary(Op::smin, N, F.Bias), 1 - F.Bias));
  return X;
}

Val lowering::lowerLdexp(const Request &R) {
  Builder &B = R.builder();
  const Shape &S = R.Result;
  Val Args[] = {R.Args[0], saturate(R.Args[1], 32)};
  if (B.isNative(R.O, Args, S))
    return R.step(R.O, Args);
  Request InInt{R.O, Args, S, R.Flags};
  if (scalesByMultiplying(S))
    return scale(Args[0], S.isVector() ? saturate(R.Args[1], S.Bits) : Args[1]);
  if (const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
        return formatOf(W).Precision >= 2 * formatOf(S).Precision + 2 &&
               (inHardware(R.O, W) || (S.isVector() && scalesByMultiplying(W)));
      }))
    return widen(InInt, *Wide);
  return callAnyRoutine(InInt);
}

static Val splitByMultiplying(Val X, const Shape &Result) {
  const Shape &S = X.shape();
  Format F = formatOf(S);
  Val Tiny = ult(bitsOf(X) & F.magnitudeMask(), F.leadingOne());
  Val Bits =
      bitsOf(select(Tiny, binary(Op::fmul, X, number(S, 1, F.Precision)), X));
  Val Size = Bits & F.magnitudeMask();
  Val Power = Size >> unsigned(F.fractionBits());
  Power =
      Power - select(Tiny, S.B.constant(Bits.shape(), F.Bias - 1 + F.Precision),
                     F.Bias - 1);
  Val Fraction = bitcast((Bits & ~F.infinity()) | F.withField(F.Bias - 1), S);
  Val Ordinary = ult(Size - 1, F.infinity() - 1);
  return S.B.compose(Result,
                     {select(Ordinary, Fraction, X),
                      sext(select(Ordinary, Power, 0), Result.member(1))});
}

Val lowering::lowerFrexp(const Request &R) {
  Builder &B = R.builder();
  const Shape &S = R.type(), &Power = R.Result.member(1);
  if (Power.Bits != 32 && !S.isVector()) {
    Val Pair = R.step(R.O, R.Args, B.structOf({&S, &B.integer(32)}));
    return B.compose(R.Result, {Pair[0], sext(Pair[1], Power)});
  }
  if (inHardware(Op::fmul, S) && !formatOf(S).storesLeadingOne())
    return splitByMultiplying(R.Args[0], R.Result);
  if (const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
        return inHardware(R.O, W) || (S.isVector() && inHardware(Op::fmul, W));
      }))
    return widen(R, *Wide);
  return callAnyRoutine(R);
}
