//===- FloatOp.cpp - Choose a route for a floating-point operation --------===//

#include "Legalize/Driver/Module.h"
#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "Legalize/Runtime/Library.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val FloatRequest::step(Op Step, ArrayRef<Val> Operands, const Shape &To) const {
  SaveAndRestore WithFlags(builder().FMF, Flags);
  return builder().op(Step, Operands, To);
}

Val lowering::number(const Shape &S, double Factor, int Power) {
  APFloat Value(Factor);
  bool Inexact;
  Value.convert(S.Type.getFltSemantics(), APFloat::rmNearestTiesToEven,
                &Inexact);
  return S.B.constant(ConstantFP::get(
      S.IR, scalbn(Value, Power, APFloat::rmNearestTiesToEven)));
}

Val lowering::convertFloat(Val X, const Shape &To) {
  if (X.shape() == To)
    return X;
  return To.B.op(To.Bits > X.bits() ? Op::fpext : Op::fptrunc, X, To);
}

Val lowering::fence(Val X) {
  Access Slot = temporary(X.shape());
  Slot.Volatile = true;
  store(X, Slot);
  return load(X.shape(), Slot);
}

Val lowering::roundToOdd(Val High, Val Low) {
  Val Bits = bitsOf(High);
  Val TooLarge = signFill(Bits ^ bitsOf(Low));
  Val Inexact = compare(Op::fcmp_one, Low, number(Low.shape(), 0));
  return bitcast(select(Inexact, (Bits + TooLarge) | 1, Bits), High.shape());
}

bool lowering::inHardware(Op O, const Shape &S) {
  if (S.isLeaf())
    return S.B.has(O, S);
  const Layout &L = S.B.T.getLayout(S.Type);
  return !L.Runs.empty() && L.Runs[0].Part.isFloatingPoint() &&
         S.B.Rules.allows(O, L.Runs[0].Part);
}

bool lowering::roundsInHardware(Op O, const Shape &S) {
  std::optional<ArrayRef<VT>> Excess = S.B.T.getTable().ExcessPrecision;
  bool RoundsLate = Excess ? is_contained(*Excess, S.Type.getScalarType())
                           : S.B.Owner.On.HasExcessPrecision && S.Bits < 80;
  return inHardware(O, S) && !RoundsLate &&
         !S.B.function().hasFnAttribute(Attribute::StrictFP);
}

const Shape *lowering::findWider(Op O, const Shape &S,
                                 function_ref<bool(const Shape &)> Suits) {
  SmallVector<VT, 5> Candidates{VT::f32, VT::f64, VT::f80, VT::f128};
  if (getInfo(O).Kind != OpKind::Conversion &&
      S.B.action(O, S) == Action::Promote)
    Candidates.insert(Candidates.begin(),
                      S.B.T.getPromotedType(O, S.Type).getScalarType());
  for (VT Element : Candidates) {
    if (!Element.isFloatingPoint() || Element == VT::ppcf128 ||
        Element.getScalarSizeInBits() <= S.Bits)
      continue;
    if (const Shape &Wide = withElement(S, Element); Suits(Wide))
      return &Wide;
  }
  return nullptr;
}

Val lowering::widen(const FloatRequest &R, const Shape &Wide) {
  const Shape &Narrow = R.type();
  Builder &B = R.builder();
  SmallVector<Val, 3> Args;
  for (Val V : R.Args)
    Args.push_back(V.shape() == Narrow ? convertFloat(V, Wide) : V);
  auto Widened = [&](const Shape &S) { return S == Narrow ? &Wide : &S; };
  auto Rounded = [&](Val V) {
    return V.shape() == Wide ? convertFloat(V, Narrow) : V;
  };
  if (R.Result.K != Shape::Aggregate)
    return Rounded(R.step(R.O, Args, *Widened(R.Result)));
  Val Pair = R.step(
      R.O, Args,
      B.structOf({Widened(R.Result.member(0)), Widened(R.Result.member(1))}));
  return B.compose(R.Result, {Rounded(Pair[0]), Rounded(Pair[1])});
}

Val lowering::callAnyRoutine(const FloatRequest &R) {
  if (R.type().isVector())
    return byLanes(R.Args, R.Result, [&](ArrayRef<Val> Lanes, const Shape &S) {
      return R.step(R.O, Lanes, S);
    });
  if (Val Result = callLibrary(R))
    return Result;
  return callSoftFloat(R);
}

bool lowering::suitsFormula(const FloatRequest &R) {
  const Shape &S = R.type();
  // A constant operand leaves little of a formula.
  return S.isVector() || S.withBits(S.Bits).numLimbs() == 1 ||
         any_of(R.Args, [](Val V) { return bitsOf(V).constant().has_value(); });
}

Val lowering::outline(const FloatRequest &R,
                      Val (*Formula)(const FloatRequest &)) {
  if (suitsFormula(R))
    return Formula(R);
  const Shape &S = R.type();
  return R.builder().callHelper(
      getInfo(R.O).Name + "." + S.Type.getName(), R.Args, R.Result,
      [Formula, O = R.O, Result = &R.Result](ArrayRef<Val> Args) {
        return Formula({O, Args, *Result, {}});
      });
}

/// Whether rounding a sum, product, quotient or root first to \p Wide and then
/// to \p Narrow is like rounding it once (Figueroa, 1995).
static bool roundsHarmlessly(const Shape &Wide, const Shape &Narrow) {
  return formatOf(Wide).Precision >= 2 * formatOf(Narrow).Precision + 2;
}

/// Builds a sum or product from another instruction of the same type.
static Val fromSibling(const FloatRequest &R) {
  const Shape &S = R.Result;
  Val X = R.Args[0], Y = R.Args[1];
  if (R.O == Op::fmul)
    return inHardware(Op::fma, S) ? R.step(Op::fma, {X, Y, number(S, -0.0)})
                                  : Val();
  bool Adds = R.O == Op::fadd;
  if (Op Other = Adds ? Op::fsub : Op::fadd; inHardware(Other, S))
    return R.step(Other, {X, unary(Op::fneg, Y)});
  if (inHardware(Op::fma, S))
    return R.step(Op::fma, {Y, number(S, Adds ? 1 : -1), X});
  return {};
}

static Val lowerArithmetic(const FloatRequest &R) {
  const Shape &S = R.Result;
  if ((R.O == Op::fadd || R.O == Op::fsub || R.O == Op::fmul) &&
      R.builder().action(R.O, S) != Action::Promote)
    if (Val Result = fromSibling(R))
      return Result;
  if (const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
        return inHardware(R.O, W) &&
               (R.O == Op::frem || roundsHarmlessly(W, S));
      }))
    return widen(R, *Wide);
  return callAnyRoutine(R);
}

/// A wider fma would round twice. But the product is exact in a format of twice
/// the precision and range, and there the sum can be rounded to odd.
static Val lowerFusedMultiplyAdd(const FloatRequest &R) {
  const Shape &S = R.Result;
  Format F = formatOf(S);
  const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
    return roundsHarmlessly(W, S) && !formatOf(W).storesLeadingOne() &&
           formatOf(W).Bias >= 2 * (F.Bias + F.Precision) &&
           roundsInHardware(Op::fadd, W) && inHardware(Op::fmul, W);
  });
  if (!Wide)
    return callAnyRoutine(R);
  auto Minus = [](Val A, Val B) { return binary(Op::fsub, A, B); };
  Val X = convertFloat(R.Args[0], *Wide), Y = convertFloat(R.Args[1], *Wide);
  Val Product = pin(binary(Op::fmul, X, Y));
  Val Addend = pin(convertFloat(R.Args[2], *Wide));
  // Knuth's two-sum. Its error is a NaN where the sum is not finite.
  Val Sum = binary(Op::fadd, Product, Addend), Taken = Minus(Sum, Product);
  Val Error =
      binary(Op::fadd, Minus(Product, Minus(Sum, Taken)), Minus(Addend, Taken));
  return convertFloat(roundToOdd(Sum, Error), S);
}

/// Squares and multiplies, in the order that compiler-rt does.
static Val raise(Val Base, Val Exponent) {
  Builder &B = Base.builder();
  Val One = number(Base.shape(), 1), Power = One;
  Val Negative = slt(Exponent, 0), Left = select(Negative, -Exponent, Exponent);
  B.repeat({&Power, &Base, &Left}, [&] {
    B.when(ne(Left & 1, 0), &Power,
           [&] { Power = binary(Op::fmul, Power, Base); });
    Base = binary(Op::fmul, Base, Base);
    Left = Left >> 1u;
    return ne(Left, 0);
  });
  B.when(Negative, &Power, [&] { Power = binary(Op::fdiv, One, Power); });
  return Power;
}

static Val lowerPowi(const FloatRequest &R) {
  Builder &B = R.builder();
  const Shape &S = R.Result;
  if (S.Bits == 16)
    return widen(R, withElement(S, VT::f32));
  if (!S.isVector() && !B.has(R.O, S))
    if (Val Result = callLibrary(R))
      return Result;
  if (R.Args[1].bits() < 32)
    return R.step(R.O, {R.Args[0], sext(R.Args[1], B.integer(32))});
  return B.callHelper(
      "powi." + S.Type.getName() + "." + R.Args[1].shape().Type.getName(),
      {R.Args[0], freeze(R.Args[1])}, S,
      [](ArrayRef<Val> Args) { return raise(Args[0], Args[1]); });
}

static Val lowerTranscendental(const FloatRequest &R) {
  Builder &B = R.builder();
  const Shape &S = R.type();
  const Shape *Wide =
      findWider(R.O, S, [&](const Shape &W) { return inHardware(R.O, W); });
  if (Wide && (B.action(R.O, S) == Action::Promote || !B.T.hasCLibrary()))
    return widen(R, *Wide);
  if (S.Bits == 16)
    return widen(R, withElement(S, VT::f32));
  if (R.O == Op::sincos)
    return B.compose(R.Result,
                     {R.step(Op::sin, R.Args), R.step(Op::cos, R.Args)});
  if (S.isVector())
    return callAnyRoutine(R);
  if (Val Result = callLibrary(R))
    return Result;
  if (R.O == Op::exp10 && B.T.hasCLibrary())
    return R.step(Op::pow, {number(S, 10), R.Args[0]});
  return B.fail(R.Result, explainMissingRoutine(R));
}

/// Follows a LibCall rule, if the routine can be called.
static Val callAsRuled(const FloatRequest &R) {
  Builder &B = R.builder();
  if (getInfo(R.O).TwoTypes
          ? !asksForRoutine(B, R.O, R.Result.Type, R.Args[0].shape().Type)
          : !asksForRoutine(B, R.O, R.type().Type))
    return {};
  if (!R.type().isVector())
    return callLibrary(R, /*Asked=*/true);
  return byLanes(R.Args, R.Result, [&](ArrayRef<Val> Lanes, const Shape &S) {
    Val Result = callLibrary({R.O, Lanes, S, R.Flags}, /*Asked=*/true);
    return Result ? Result : R.step(R.O, Lanes, S);
  });
}

static bool usesOperandsOnce(Op O) {
  return is_contained({Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::frem,
                       Op::fma, Op::fmuladd, Op::sqrt, Op::fneg, Op::fabs,
                       Op::copysign},
                      O);
}

Val lowering::floatOp(Op O, ArrayRef<Val> Args, const Shape &Result) {
  Builder &B = Result.B;
  SmallVector<Val, 3> Pinned(Args);
  if (!usesOperandsOnce(O) || hasElement(Args[0].shape(), VT::ppcf128))
    for (Val &V : Pinned)
      if (V.bits())
        V = pin(V);
  FloatRequest R{O, Pinned, Result, B.FMF};
  SaveAndRestore NoFlags(B.FMF, FastMathFlags());

  if (O == Op::arithmetic_fence)
    return Result.K == Shape::Softened ? Args[0] : fence(Args[0]);
  if (hasElement(R.type(), VT::ppcf128) ||
      (Result.K != Shape::Aggregate && hasElement(Result, VT::ppcf128)))
    if (Val Lowered = lowerDoubleDouble(R))
      return Lowered;
  if (Val Called = callAsRuled(R))
    return Called;

  switch (O) {
  case Op::fneg:
  case Op::fabs:
  case Op::copysign:
    return lowerSign(R);
  case Op::canonicalize:
    return lowerCanonicalize(R);
  case Op::is_fpclass:
    return lowerClassTest(R);
  case Op::minnum:
  case Op::maxnum:
  case Op::minimum:
  case Op::maximum:
  case Op::minimumnum:
  case Op::maximumnum:
    return lowerMinMax(R);
  case Op::floor:
  case Op::ceil:
  case Op::ftrunc:
  case Op::round:
  case Op::roundeven:
  case Op::rint:
  case Op::nearbyint:
    return lowerToIntegral(R);
  case Op::modf:
    return lowerModf(R);
  case Op::ldexp:
    return lowerLdexp(R);
  case Op::frexp:
    return lowerFrexp(R);
  case Op::powi:
    return lowerPowi(R);
  case Op::fma:
    return lowerFusedMultiplyAdd(R);
  case Op::fmuladd:
    if (inHardware(Op::fma, Result))
      return R.step(Op::fma, Args);
    return R.step(Op::fadd, {R.step(Op::fmul, Args.take_front(2)), Args[2]});
  default:
    break;
  }
  switch (getInfo(O).Kind) {
  case OpKind::Compare:
    return lowerFloatCompare(R);
  case OpKind::Conversion:
    return lowerFloatConversion(R);
  case OpKind::Transcendental:
    return lowerTranscendental(R);
  default:
    return lowerArithmetic(R);
  }
}
