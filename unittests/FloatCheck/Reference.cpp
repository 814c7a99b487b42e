//===- Reference.cpp - The operations, and APFloat's answers --------------===//

#include "FloatCheck.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::floatcheck;

constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

std::string Subject::getName() const {
  std::string Name = getInfo(O).Name.str() + "." + Float.getName();
  if (Other.isValid())
    Name += "." + Other.getName();
  if (O == Op::is_fpclass || O == Op::fptrunc_round)
    Name += "." + std::to_string(Literal);
  return Name;
}

static constexpr Op BinaryOps[] = {Op::fadd,    Op::fsub,       Op::fmul,
                                   Op::fdiv,    Op::frem,       Op::copysign,
                                   Op::minnum,  Op::maxnum,     Op::minimum,
                                   Op::maximum, Op::minimumnum, Op::maximumnum};

unsigned Subject::getNumFloatOperands() const {
  if (O == Op::fma || O == Op::fmuladd)
    return 3;
  if (is_contained(BinaryOps, O) || getInfo(O).Kind == OpKind::Compare)
    return 2;
  return !takesInteger();
}

VT Subject::getResult() const {
  if (O == Op::is_fpclass || getInfo(O).Kind == OpKind::Compare)
    return VT::i1;
  return Other.isValid() && !takesInteger() ? Other : Float;
}

std::vector<Subject> floatcheck::getSubjects(VT Float) {
  std::vector<Subject> All;
  for (Op O : BinaryOps)
    All.push_back({O, Float});
  for (Op O : getVariants(Op::fcmp))
    All.push_back({O, Float});
  for (Op O :
       {Op::fma, Op::fmuladd, Op::sqrt, Op::fneg, Op::fabs, Op::canonicalize,
        Op::floor, Op::ceil, Op::ftrunc, Op::round, Op::roundeven, Op::rint,
        Op::nearbyint, Op::ldexp, Op::frexp, Op::modf, Op::powi})
    All.push_back({O, Float});
  // Four masks tell the ten classes apart, and the others merge ranges.
  for (unsigned Classes : {0x155, 0x266, 0x078, 0x380, 0x207, 0x1f8})
    All.push_back({Op::is_fpclass, Float, {}, Classes});
  for (VT To : {VT::f16, VT::bf16, VT::f32, VT::f64, VT::f80, VT::f128}) {
    if (To.getScalarSizeInBits() > Float.getScalarSizeInBits())
      All.push_back({Op::fpext, Float, To});
    if (To.getScalarSizeInBits() >= Float.getScalarSizeInBits())
      continue;
    All.push_back({Op::fptrunc, Float, To});
    for (RoundingMode Mode :
         {RoundingMode::TowardZero, RoundingMode::TowardPositive,
          RoundingMode::TowardNegative, RoundingMode::NearestTiesToAway})
      if (Float == VT::f32 || To == VT::f80 ||
          (To == VT::f32 && Float == VT::f64))
        All.push_back({Op::fptrunc_round, Float, To, unsigned(Mode)});
  }
  for (Op O : {Op::sitofp, Op::uitofp, Op::fptosi, Op::fptoui, Op::fptosi_sat,
               Op::fptoui_sat})
    for (unsigned Bits : {16, 32, 64, 200})
      All.push_back({O, Float, VT::getIntegerVT(Bits)});
  for (Op O : {Op::lround, Op::lrint})
    All.push_back({O, Float, VT::i32});
  for (Op O : {Op::llround, Op::llrint})
    All.push_back({O, Float, VT::i64});
  return All;
}

static APFloat converted(APFloat X, const fltSemantics &To,
                         RoundingMode Mode = Nearest) {
  bool Inexact;
  X.convert(To, Mode, &Inexact);
  return X;
}

static APFloat integral(APFloat X, RoundingMode Mode) {
  X.roundToIntegral(Mode);
  return X;
}

static std::optional<Slot> toInteger(const APFloat &X, VT To, bool Signed,
                                     RoundingMode Mode, bool Saturate = false) {
  APSInt N(To.getScalarSizeInBits(), !Signed);
  bool Exact;
  if (X.convertToInteger(N, Mode, &Exact) == APFloat::opInvalidOp && !Saturate)
    return std::nullopt;
  return Slot(N);
}

/// Splits a finite number that is not zero into |X| = N * 2^Power.
static std::pair<APInt, int> decompose(const APFloat &X, unsigned Bits) {
  int Power = ilogb(X) - (APFloat::semanticsPrecision(X.getSemantics()) - 1);
  APSInt N(Bits);
  bool Exact;
  scalbn(abs(X), -Power, Nearest).convertToInteger(N, Nearest, &Exact);
  return {N, Power};
}

static APFloat compose(const fltSemantics &Format, const APInt &N, int Power) {
  APFloat X(Format);
  X.convertFromAPInt(N, false, Nearest);
  return scalbn(X, Power, Nearest);
}

/// APFloat takes a step for every few bits between the exponents, so those that
/// are far apart go through modular powers instead.
static APFloat remainderOf(APFloat X, const APFloat &Y) {
  if (!X.isFiniteNonZero() || !Y.isFiniteNonZero() || ilogb(X) < ilogb(Y) + 8) {
    X.mod(Y);
    return X;
  }
  unsigned Bits = 2 * APFloat::semanticsPrecision(X.getSemantics()) + 2;
  auto [Dividend, High] = decompose(X, Bits);
  auto [Divisor, Low] = decompose(Y, Bits);
  APInt Factor(Bits, 1);
  for (int Bit = Log2_32(High - Low); Bit >= 0; --Bit)
    Factor = (Factor * Factor).shl((High - Low) >> Bit & 1).urem(Divisor);
  return APFloat::copySign(
      compose(X.getSemantics(), (Dividend * Factor).urem(Divisor), Low), X);
}

/// APFloat has no square root, but APInt has.
static APFloat squareRoot(const APFloat &X) {
  if (X.isZero() || X.isPosInfinity() || X.isNaN())
    return X;
  if (X.isNegative())
    return APFloat::getQNaN(X.getSemantics());
  int P = APFloat::semanticsPrecision(X.getSemantics());
  auto [N, Power] = decompose(X, 2 * P + 8);
  int Shift = P + 2 + ((Power - P) & 1);
  N <<= Shift;
  APInt Root = N.sqrt();
  if ((Root * Root).ugt(N))
    --Root;
  return compose(X.getSemantics(), Root.shl(1) + (Root * Root != N),
                 (Power - Shift) / 2 - 1);
}

/// The LangRef leaves the order open. This is the one that the manual gives.
static APFloat power(const APFloat &X, int32_t Exponent) {
  bool Narrow = APFloat::getSizeInBits(X.getSemantics()) == 16;
  APFloat Base = Narrow ? converted(X, APFloat::IEEEsingle()) : X;
  APFloat One = APFloat::getOne(Base.getSemantics()), Result = One;
  for (int64_t Left = std::abs(int64_t(Exponent)); Left; Left /= 2) {
    if (Left & 1)
      Result = Result * Base;
    Base = Base * Base;
  }
  return converted(Exponent < 0 ? One / Result : Result, X.getSemantics());
}

static APFloat fused(const Case &C) {
  APFloat Result = C.X;
  Result.fusedMultiplyAdd(C.Y, C.Z, Nearest);
  return Result;
}

Answer floatcheck::getAnswer(const Subject &S, const Case &C) {
  const APFloat &X = C.X, &Y = C.Y;
  switch (S.O) {
  case Op::fadd:
    return {X + Y};
  case Op::fsub:
    return {X - Y};
  case Op::fmul:
    return {X * Y};
  case Op::fdiv:
    return {X / Y};
  case Op::frem:
    return {remainderOf(X, Y)};
  case Op::fma:
    return {fused(C)};
  case Op::fmuladd:
    return {X * Y + C.Z, std::nullopt, fused(C)};
  case Op::sqrt:
    return {squareRoot(X)};
  case Op::fneg:
    return {-X};
  case Op::fabs:
    return {abs(X)};
  case Op::copysign:
    return {APFloat::copySign(X, Y)};
  case Op::canonicalize:
    return {X.isNaN() ? X.makeQuiet() : X};
  case Op::minnum:
    return {minnum(X, Y)};
  case Op::maxnum:
    return {maxnum(X, Y)};
  case Op::minimum:
    return {minimum(X, Y)};
  case Op::maximum:
    return {maximum(X, Y)};
  case Op::minimumnum:
    return {minimumnum(X, Y)};
  case Op::maximumnum:
    return {maximumnum(X, Y)};
  case Op::floor:
    return {integral(X, RoundingMode::TowardNegative)};
  case Op::ceil:
    return {integral(X, RoundingMode::TowardPositive)};
  case Op::ftrunc:
    return {integral(X, RoundingMode::TowardZero)};
  case Op::round:
    return {integral(X, RoundingMode::NearestTiesToAway)};
  case Op::roundeven:
  case Op::rint:
  case Op::nearbyint:
    return {integral(X, Nearest)};
  case Op::ldexp:
    return {scalbn(X, C.Exponent, Nearest)};
  case Op::powi:
    return {power(X, C.Exponent)};
  case Op::frexp: {
    int Exponent;
    APFloat Fraction = frexp(X, Exponent, Nearest);
    if (!X.isFinite())
      return {Fraction};
    return {Fraction, APInt(32, Exponent, /*isSigned=*/true)};
  }
  case Op::modf: {
    APFloat Whole = integral(X, RoundingMode::TowardZero);
    APFloat Part = X.isInfinity() ? APFloat(X.getSemantics()) : X - Whole;
    return {APFloat::copySign(Part, X), Whole};
  }
  case Op::is_fpclass:
    return {APInt(1, (X.classify() & S.Literal) != 0)};
  case Op::fpext:
  case Op::fptrunc:
    return {converted(X, S.Other.getFltSemantics())};
  case Op::fptrunc_round:
    return {converted(X, S.Other.getFltSemantics(), RoundingMode(S.Literal))};
  case Op::sitofp:
  case Op::uitofp: {
    APFloat Result(X.getSemantics());
    Result.convertFromAPInt(C.Integer.trunc(S.Other.getScalarSizeInBits()),
                            S.O == Op::sitofp, Nearest);
    return {Result};
  }
  case Op::fptosi:
  case Op::fptoui:
    return {toInteger(X, S.Other, S.O == Op::fptosi, RoundingMode::TowardZero)};
  case Op::fptosi_sat:
  case Op::fptoui_sat:
    return {toInteger(X, S.Other, S.O == Op::fptosi_sat,
                      RoundingMode::TowardZero, /*Saturate=*/true)};
  case Op::lround:
  case Op::llround:
    return {toInteger(X, S.Other, true, RoundingMode::NearestTiesToAway)};
  case Op::lrint:
  case Op::llrint:
    return {toInteger(X, S.Other, true, Nearest)};
  default:
    return {APInt(1, FCmpInst::compare(
                         X, Y, CmpInst::Predicate(getInfo(S.O).Predicate)))};
  }
}

/// The fraction of a NaN below its quiet bit, aligned at the top.
static APInt payloadOf(const APFloat &NaN) {
  unsigned Bits = APFloat::semanticsPrecision(NaN.getSemantics()) - 2;
  return NaN.bitcastToAPInt().trunc(Bits).zext(128).shl(128 - Bits);
}

bool floatcheck::isOtherNaN(const Subject &S, const Case &C, const Slot &Wanted,
                            const Slot &Got) {
  VT Type = S.getResult();
  if (!Type.isFloatingPoint() ||
      is_contained({Op::fneg, Op::fabs, Op::copysign}, S.O))
    return false;
  const fltSemantics &Format = Type.getFltSemantics();
  APInt Bits = Got.get(Type.getScalarSizeInBits());
  APFloat NaN(Format, Bits);
  if (!NaN.isNaN() || !APFloat(Format, Wanted.get(Bits.getBitWidth())).isNaN())
    return false;
  APInt Payload = payloadOf(NaN);
  if (Payload.isZero())
    return true;
  const APFloat *Operands[] = {&C.X, &C.Y, &C.Z};
  return any_of(ArrayRef(Operands).take_front(S.getNumFloatOperands()),
                [&](const APFloat *X) {
                  return X->isNaN() &&
                         payloadOf(converted(*X, Format)) == Payload &&
                         (!NaN.isSignaling() ||
                          (X->isSignaling() && S.O != Op::canonicalize));
                });
}
