//===- Float.cpp - Floating-point lanes -----------------------------------===//

#include "Scalar.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/IR/Instructions.h"
#include <cmath>

using namespace llvm;
using namespace mvtkit::fuzz;

static constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

static unsigned quietBit(const fltSemantics &Format) {
  return APFloat::semanticsPrecision(Format) - 2;
}

static APFloat convert(APFloat X, const fltSemantics &Format,
                       RoundingMode Mode = Nearest) {
  bool LosesInfo;
  X.convert(Format, Mode, &LosesInfo);
  return X;
}

/// An `x86_fp80` whose integer bit contradicts its exponent has no value.
static bool isMalformed(const APInt &Bits) {
  return Bits.getBitWidth() == 80 &&
         Bits[63] != (Bits.extractBitsAsZExtValue(15, 64) != 0);
}

/// Takes the integer root of the significand, with two spare bits and a sticky
/// one, so that a single rounding is the right one.
static APFloat squareRoot(const APFloat &X) {
  if (X.isZero() || X.isNaN() || X.isPosInfinity())
    return X;
  if (X.isNegative())
    return APFloat::getQNaN(X.getSemantics());
  int Precision = APFloat::semanticsPrecision(X.getSemantics());
  int Exponent = ilogb(X) - Precision + 1;
  APSInt Significand(4 * Precision + 16);
  bool IsExact;
  scalbn(X, -Exponent, Nearest)
      .convertToInteger(Significand, Nearest, &IsExact);
  int Shift = Precision + 6;
  Shift += (Exponent - Shift) & 1;
  APInt Square = Significand.shl(Shift), Root = Square.sqrt();
  while ((Root * Root).ugt(Square))
    --Root;
  // Keep the rounded root as an integer: it could overflow a narrow format.
  unsigned Spare = Root.getActiveBits() - Precision;
  bool Up = Root[Spare - 1]; // A root is never halfway between two floats.
  APFloat Result(X.getSemantics());
  Result.convertFromAPInt(Root.lshr(Spare) + Up, false, Nearest);
  return scalbn(Result, (Exponent - Shift) / 2 + int(Spare), Nearest);
}

/// The host's answer, for the functions that nothing rounds correctly.
static std::optional<double> approximate(const ScalarOp &Op, double X,
                                         double Y) {
  switch (Op.Code) {
#define FUNCTION(Name, ...)                                                    \
  case INTRINSIC(Name):                                                        \
    return std::Name(__VA_ARGS__);
    FUNCTION(sin, X)
    FUNCTION(cos, X)
    FUNCTION(tan, X)
    FUNCTION(asin, X)
    FUNCTION(acos, X)
    FUNCTION(atan, X)
    FUNCTION(sinh, X)
    FUNCTION(cosh, X)
    FUNCTION(tanh, X)
    FUNCTION(exp, X)
    FUNCTION(exp2, X)
    FUNCTION(log, X)
    FUNCTION(log2, X)
    FUNCTION(log10, X)
    FUNCTION(atan2, X, Y)
    FUNCTION(pow, X, Y)
#undef FUNCTION
  case INTRINSIC(exp10):
    return std::pow(10.0, X);
  case INTRINSIC(sincos):
    return Op.Second ? std::cos(X) : std::sin(X);
  default:
    return std::nullopt;
  }
}

namespace mvtkit::fuzz {

/// One operation on lanes that are not poison, with a float among its operands
/// or as its result.
class FloatOperation {
public:
  FloatOperation(ScalarUnit &Unit, const ScalarOp &Op, Operands Args)
      : Unit(Unit), Op(Op), Args(Args) {}
  Lane run();

private:
  unsigned countFloatOperands() const;
  bool isExcluded(const APFloat &V) const {
    return (Op.Flags & ScalarOp::NoNaNs && V.isNaN()) ||
           (Op.Flags & ScalarOp::NoInfs && V.isInfinity());
  }
  Lane result(const APFloat &V);
  Lane withSign(const Lane &Sign);
  Lane compute();
  Lane computeFromInteger();
  Lane toInteger(bool Signed, RoundingMode Mode, const Lane &OutOfRange);
  Lane saturate(bool Signed);
  Lane minOrMax(bool Max, bool PropagateNaN, bool SignalIsSpecial);
  Lane integral(RoundingMode Mode);
  Lane power();
  Lane transcendental();

  ScalarUnit &Unit;
  const ScalarOp &Op;
  Operands Args;
  SmallVector<APFloat, 3> X;
  bool HasNaN = false, MaySignal = false;
};

} // namespace mvtkit::fuzz

unsigned FloatOperation::countFloatOperands() const {
  switch (Op.Code) {
  case INTRINSIC(ldexp):
  case INTRINSIC(powi):
  case INTRINSIC(is_fpclass):
    return 1;
  default:
    return Op.From ? Op.Arity : 0;
  }
}

/// The outcome of arithmetic, which leaves a NaN's sign and payload open.
Lane FloatOperation::result(const APFloat &V) {
  if (isExcluded(V))
    return Lane::poison(Op.Width);
  if (!V.isNaN())
    return V.bitcastToAPInt();
  APInt Preferred = APFloat::getQNaN(*Op.To).bitcastToAPInt();
  if (!Unit.Reference) {
    APInt Bits = HasNaN && Unit.Rng.oneIn(2) ? V.makeQuiet().bitcastToAPInt()
                                             : Preferred;
    Bits.setBitVal(Op.Width - 1, Unit.Rng.oneIn(2));
    return Bits;
  }
  APInt Unknown = APInt::getSignMask(Op.Width);
  if (HasNaN)
    Unknown.setLowBits(quietBit(*Op.To) + MaySignal);
  return Lane(Preferred, Unknown, MaySignal ? Lane::AnyNaN : Lane::QuietNaN);
}

/// The first operand's bits under the sign bit of \p Sign.
Lane FloatOperation::withSign(const Lane &Sign) {
  const Lane &A = *Args[0];
  APInt Bits = A.Bits, Unknown = A.unknownBits();
  Bits.setBitVal(Op.Width - 1, Sign.Bits.isNegative());
  Unknown.setBitVal(Op.Width - 1, Sign.unknownBits().isNegative());
  return Lane(Bits, Unknown, A.isExact() ? Lane::Loose : A.State);
}

Lane FloatOperation::toInteger(bool Signed, RoundingMode Mode,
                               const Lane &OutOfRange) {
  if (!X[0].isFinite())
    return OutOfRange;
  // Convert with room to spare, and test the range here.
  APSInt Value(Op.Width + 2, /*isUnsigned=*/false);
  bool IsExact;
  if (X[0].convertToInteger(Value, Mode, &IsExact) & APFloat::opInvalidOp ||
      !(Signed ? Value.isSignedIntN(Op.Width) : Value.isIntN(Op.Width)))
    return OutOfRange;
  return APInt(Value.trunc(Op.Width));
}

Lane FloatOperation::saturate(bool Signed) {
  APSInt Limit = X[0].isNegative() ? APSInt::getMinValue(Op.Width, !Signed)
                                   : APSInt::getMaxValue(Op.Width, !Signed);
  return toInteger(Signed, RoundingMode::TowardZero,
                   X[0].isNaN() ? APInt(Op.Width, 0) : APInt(Limit));
}

Lane FloatOperation::minOrMax(bool Max, bool PropagateNaN,
                              bool SignalIsSpecial) {
  const APFloat &A = X[0], &B = X[1];
  if (!HasNaN) {
    bool Less = A < B || (A == B && A.isNegative());
    return result(Less == Max ? B : A);
  }
  Lane NaN = result(A.isNaN() ? A : B), Other = result(A.isNaN() ? B : A);
  if (PropagateNaN)
    return NaN;
  // Any operation may take a signalling NaN for a quiet one.
  return SignalIsSpecial && MaySignal ? Unit.either(NaN, Other) : Other;
}

Lane FloatOperation::integral(RoundingMode Mode) {
  APFloat V = X[0];
  V.roundToIntegral(Mode);
  return result(V);
}

/// The order of the multiplications is open, so only exact powers are known.
Lane FloatOperation::power() {
  const APInt &N = Args[1]->Bits;
  APFloat One = APFloat::getOne(*Op.To), Product = One, Square = X[0];
  if (N.isZero())
    return MaySignal ? Unit.either(result(One), result(X[0])) : result(One);
  unsigned Status = APFloat::opOK;
  for (APInt Left = N.abs(); !Left.isZero(); Left.lshrInPlace(1)) {
    if (Left[0])
      Status |= Product.multiply(Square, Nearest);
    if (!Left.isOne())
      Status |= Square.multiply(APFloat(Square), Nearest);
  }
  if (N.isNegative()) {
    Status |= One.divide(Product, Nearest);
    Product = One;
  }
  if (Status & APFloat::opInexact && Unit.Reference)
    return Op.Flags ? Lane::poison(Op.Width) : Unit.arbitrary(Op.Width);
  return result(Product);
}

/// Every format goes through `double`. That is no model of a C library, but it
/// shows that the right function got the right operands.
Lane FloatOperation::transcendental() {
  auto AsDouble = [](const APFloat &V) {
    return convert(V, APFloat::IEEEdouble()).convertToDouble();
  };
  std::optional<double> Answer =
      approximate(Op, AsDouble(X.front()), AsDouble(X.back()));
  if (!Answer) {
    Unit.stop(Outcome::Unsupported, "unknown operation");
    return Lane::poison(Op.Width);
  }
  APFloat V(*Answer);
  Lane Direct = result(convert(V, *Op.To));
  if (MaySignal && Op.Code == INTRINSIC(pow) && Unit.Reference)
    return Unit.arbitrary(Op.Width);
  if (Op.Width >= 32 || !Unit.Reference)
    return Direct;
  return Unit.either(
      Direct, result(convert(convert(V, APFloat::IEEEsingle()), *Op.To)));
}

Lane FloatOperation::computeFromInteger() {
  const APInt &A = Args[0]->Bits;
  if (Op.Flags & ScalarOp::NonNeg && A.isNegative())
    return Lane::poison(Op.Width);
  APFloat V(*Op.To);
  V.convertFromAPInt(A, Op.Code == Instruction::SIToFP, Nearest);
  return result(V);
}

Lane FloatOperation::compute() {
  const APFloat &A = X.front(), &B = X[X.size() > 1];
  APFloat V = A;
  switch (Op.Code) {
  case Instruction::FAdd:
    return result(A + B);
  case Instruction::FSub:
    return result(A - B);
  case Instruction::FMul:
    return result(A * B);
  case Instruction::FDiv:
    return result(A / B);
  case Instruction::FRem:
    V.mod(B);
    return result(V);
  case INTRINSIC(fma):
  case INTRINSIC(fmuladd): {
    V.fusedMultiplyAdd(B, X[2], Nearest);
    Lane Fused = result(V);
    if (Op.Code == INTRINSIC(fma))
      return Fused;
    APFloat Product = A * B;
    return Unit.either(Fused,
                       result(isExcluded(Product) ? Product : Product + X[2]));
  }
  case INTRINSIC(sqrt):
    return result(squareRoot(A));
  case Instruction::FCmp:
    return APInt(1, FCmpInst::compare(A, B, CmpInst::Predicate(Op.Predicate)));
  case INTRINSIC(is_fpclass): {
    auto In = [&](FPClassTest Class) {
      return APInt(1, (Args[1]->Bits.getZExtValue() & Class) != 0);
    };
    return Args[0]->State == Lane::AnyNaN ? Unit.either(In(fcSNan), In(fcQNan))
                                          : In(A.classify());
  }
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return result(convert(A, *Op.To, Op.Rounding));
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return toInteger(Op.Code == Instruction::FPToSI, RoundingMode::TowardZero,
                     Lane::poison(Op.Width));
  case INTRINSIC(fptosi_sat):
  case INTRINSIC(fptoui_sat):
    return saturate(Op.Code == INTRINSIC(fptosi_sat));
  case INTRINSIC(lround):
  case INTRINSIC(llround):
    return toInteger(true, RoundingMode::NearestTiesToAway,
                     Unit.arbitrary(Op.Width));
  case INTRINSIC(lrint):
  case INTRINSIC(llrint):
    return toInteger(true, Nearest, Unit.arbitrary(Op.Width));
  case INTRINSIC(minnum):
  case INTRINSIC(maxnum):
    return minOrMax(Op.Code == INTRINSIC(maxnum), false, true);
  case INTRINSIC(minimum):
  case INTRINSIC(maximum):
    return minOrMax(Op.Code == INTRINSIC(maximum), true, false);
  case INTRINSIC(minimumnum):
  case INTRINSIC(maximumnum):
    return minOrMax(Op.Code == INTRINSIC(maximumnum), false, false);
  case INTRINSIC(floor):
    return integral(RoundingMode::TowardNegative);
  case INTRINSIC(ceil):
    return integral(RoundingMode::TowardPositive);
  case INTRINSIC(trunc):
    return integral(RoundingMode::TowardZero);
  case INTRINSIC(round):
    return integral(RoundingMode::NearestTiesToAway);
  case INTRINSIC(rint):
  case INTRINSIC(nearbyint):
  case INTRINSIC(roundeven):
    return integral(Nearest);
  case INTRINSIC(canonicalize):
    MaySignal = false;
    return result(A);
  case INTRINSIC(ldexp): {
    const APInt &N = Args[1]->Bits;
    int Far = N.isNegative() ? -(1 << 20) : 1 << 20;
    return result(
        scalbn(A, N.isSignedIntN(20) ? N.getSExtValue() : Far, Nearest));
  }
  case INTRINSIC(frexp): {
    int Exponent;
    V = frexp(A, Exponent, Nearest);
    if (!Op.Second)
      return result(V);
    return A.isFinite() && isIntN(Op.Width, Exponent)
               ? APInt(Op.Width, Exponent, /*isSigned=*/true)
               : Unit.arbitrary(Op.Width);
  }
  case INTRINSIC(modf):
    V.roundToIntegral(RoundingMode::TowardZero);
    if (!Op.Second)
      V = APFloat::copySign(A.isInfinity() ? APFloat(*Op.To) : A - V, A);
    return result(V);
  case INTRINSIC(powi):
    return power();
  default:
    return transcendental();
  }
}

Lane FloatOperation::run() {
  bool IsOpen = false, HasZero = false;
  for (unsigned I = 0, Floats = countFloatOperands(); I != Op.Arity; ++I) {
    const Lane &L = *Args[I];
    IsOpen |= I < Floats ? L.State == Lane::Loose || isMalformed(L.Bits)
                         : !L.isExact();
    if (I >= Floats)
      continue;
    const APFloat &V = X.emplace_back(*Op.From, L.Bits);
    if (isExcluded(V))
      return Lane::poison(Op.Width);
    HasZero |= V.isZero();
    HasNaN |= V.isNaN();
    MaySignal |= V.isSignaling() || L.State == Lane::AnyNaN;
  }
  if (IsOpen && (Op.Flags || Op.Code == Instruction::FPToSI ||
                 Op.Code == Instruction::FPToUI))
    return Lane::poison(Op.Width);

  const Lane &A = *Args[0];
  Lane Result;
  switch (Op.Code) {
  case INTRINSIC(arithmetic_fence):
    Result = A;
    break;
  case Instruction::FNeg:
    Result = withSign(Lane(~A.Bits, A.unknownBits()));
    break;
  case INTRINSIC(fabs):
    Result = withSign(APInt(1, 0));
    break;
  case INTRINSIC(copysign):
    Result = withSign(*Args[1]);
    break;
  default:
    if (IsOpen)
      return Unit.arbitrary(Op.Width);
    Result = X.empty() ? computeFromInteger() : compute();
  }

  if (!(Op.Flags & ScalarOp::NoSignedZeros) || !Op.To || Result.isPoison())
    return Result;
  // The sign of a zero operand reaches a result that is not zero in these.
  bool SignMatters = Op.Code == Instruction::FDiv ||
                     Op.Code == INTRINSIC(copysign) ||
                     Op.Code == INTRINSIC(powi) || Op.Code == INTRINSIC(pow) ||
                     Op.Code == INTRINSIC(atan2);
  if (HasZero && SignMatters && Unit.Reference)
    return Unit.arbitrary(Op.Width);
  if (!(Result.Bits & ~Result.unknownBits()).shl(1).isZero())
    return Result;
  Lane Negated = Result;
  Negated.Bits.flipBit(Op.Width - 1);
  return Unit.either(Result, Negated);
}

Lane ScalarUnit::applyFloat(const ScalarOp &Op, Operands Args) {
  if (Op.Code == Instruction::Freeze)
    return *Args[0];
  if (Op.Code == Instruction::Select)
    return applyToSets(Op, Args);
  if (is_contained({Op.From, Op.To}, &APFloat::PPCDoubleDouble())) {
    stop(Outcome::Unsupported, "arithmetic on ppc_fp128");
    return Lane::poison(Op.Width);
  }
  return FloatOperation(*this, Op, Args).run();
}
