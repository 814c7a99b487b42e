//===- FloatOp.cpp - Choose a route for a floating-point operation --------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Core/Lanes.h"
#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Rules.h"
#include "Legalize/Runtime/Library.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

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

Val lowering::widen(const Request &R, const Shape &Wide) {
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

Val lowering::callAnyRoutine(const Request &R) {
  if (R.type().isVector())
    return byLanes(R);
  if (Val Result = callLibrary(R))
    return Result;
  return callSoftFloat(R);
}

bool lowering::suitsFormula(const Request &R) {
  const Shape &S = R.type();
  // A constant operand leaves little of a formula.
  return S.isVector() || S.withBits(S.Bits).numLimbs() == 1 ||
         any_of(R.Args, [](Val V) { return bitsOf(V).constant().has_value(); });
}

Val lowering::outline(const Request &R, Val (*Formula)(const Request &)) {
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

/// Whether \p R may be built from \p Sibling on the same type.
template <Op Sibling> static bool hasSibling(const Request &R) {
  return R.builder().action(R.O, R.Result) != Action::Promote &&
         inHardware(Sibling, R.Result);
}

static Val byFusedMultiplyAdd(const Request &R) {
  if (R.O == Op::fmul)
    return R.step(Op::fma, {R[0], R[1], number(R.Result, -0.0)});
  return R.step(Op::fma,
                {R[1], number(R.Result, R.O == Op::fadd ? 1 : -1), R[0]});
}

static const Shape *findWiderArithmetic(const Request &R) {
  return findWider(R.O, R.Result, [&](const Shape &W) {
    return inHardware(R.O, W) &&
           (R.O == Op::frem || roundsHarmlessly(W, R.Result));
  });
}

/// A wider fma would round twice. But the product is exact in a format of twice
/// the precision and range, and there the sum can be rounded to odd.
static const Shape *findExactProducts(const Request &R) {
  Format F = formatOf(R.Result);
  return findWider(R.O, R.Result, [&](const Shape &W) {
    return roundsHarmlessly(W, R.Result) && !formatOf(W).storesLeadingOne() &&
           formatOf(W).Bias >= 2 * (F.Bias + F.Precision) &&
           roundsInHardware(Op::fadd, W) && inHardware(Op::fmul, W);
  });
}

static Val fuseInWider(const Request &R) {
  const Shape &S = R.Result, *Wide = findExactProducts(R);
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

static Val lowerPowi(const Request &R) {
  Builder &B = R.builder();
  const Shape &S = R.Result;
  if (S.Bits == 16)
    return widen(R, withElement(S, VT::f32));
  // Soft float on vectors is long, and the loop would hold it three times.
  if (S.isVector() && !S.isLeaf())
    return byLanes(R);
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

static bool isRuledToCall(const Request &R) {
  return asksForRoutine(R.builder(), R.question());
}

/// Follows a LibCall rule, if the routine can be called.
static Val callAsRuled(const Request &R) {
  if (!R.type().isVector())
    return callLibrary(R, /*Asked=*/true);
  return byLanes(R.Args, R.Result, [&](ArrayRef<Val> Lanes, const Shape &S) {
    Val Result = callLibrary({R.O, Lanes, S, R.Flags}, /*Asked=*/true);
    return Result ? Result : R.step(R.O, Lanes, S);
  });
}

static bool involvesDoubleDouble(const Request &R) {
  return hasElement(R.type(), VT::ppcf128) ||
         (R.Result.K != Shape::Aggregate && hasElement(R.Result, VT::ppcf128));
}

static bool convertsFloats(Op O) {
  return getInfo(O).Kind == OpKind::Conversion && getInfo(O).LaneWise;
}

static bool comparesFloats(Op O) {
  return getInfo(O).Kind == OpKind::Compare && getInfo(O).Base == Op::fcmp;
}

static bool isTranscendental(Op O) {
  return getInfo(O).Kind == OpKind::Transcendental;
}

void lowering::addFloatExpansions(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Float);
  };
  OpList All = OpList::where([](Op O) {
    return getInfo(O).Kind == OpKind::Float || isTranscendental(O) ||
           convertsFloats(O) || comparesFloats(O);
  });
  Add("through memory", Op::arithmetic_fence).first().is([](auto &R) {
    return R.Result.K == Shape::Softened ? R[0] : fence(R[0]);
  });
  Add("pair of doubles", All)
      .first()
      .when(involvesDoubleDouble)
      .pinsAll()
      .is(lowerDoubleDouble);
  OpList Rounded{Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::frem, Op::sqrt};
  Add("the table's routine", Rounded)
      .first()
      .when(isRuledToCall)
      .is(callAsRuled);
  erase_if(All, [&](Op O) { return is_contained(Rounded, O); });
  Add("the table's routine", All)
      .first()
      .when(isRuledToCall)
      .pinsAll()
      .is(callAsRuled);

  Add("subtract the negative", Op::fadd)
      .when(hasSibling<Op::fsub>)
      .is([](auto &R) {
        return R.step(Op::fsub, {R[0], unary(Op::fneg, R[1])});
      });
  Add("add the negative", Op::fsub).when(hasSibling<Op::fadd>).is([](auto &R) {
    return R.step(Op::fadd, {R[0], unary(Op::fneg, R[1])});
  });
  Add("fused multiply-add", {Op::fadd, Op::fsub, Op::fmul})
      .when(hasSibling<Op::fma>)
      .is(byFusedMultiplyAdd);
  Add("in a wider float", Rounded)
      .when([](auto &R) { return findWiderArithmetic(R) != nullptr; })
      .is([](auto &R) { return widen(R, *findWiderArithmetic(R)); });
  Add("round to odd in a wider float", Op::fma)
      .when([](auto &R) { return findExactProducts(R) != nullptr; })
      .is(fuseInWider);
  Rounded.push_back(Op::fma);
  Add("library routine", Rounded).scalar().last().is([](auto &R) {
    return callLibrary(R);
  });
  Add("soft float", Rounded).scalar().last().is(callSoftFloat);
  // Programs expect the lanes of a vector to be rounded like their scalars.
  Add("fuse", Op::fmuladd)
      .first()
      .when([](auto &R) { return inHardware(Op::fma, R.Result); })
      .is([](auto &R) { return R.step(Op::fma, R.Args); });
  Add("multiply, then add", Op::fmuladd).first().is([](auto &R) {
    return R.step(Op::fadd, {R.step(Op::fmul, R.Args.take_front(2)), R[2]});
  });

  Add("sign bit", {Op::fneg, Op::fabs, Op::copysign}).is(lowerSign);
  Add("quiet and flush", Op::canonicalize).pinsAll().is(lowerCanonicalize);
  Add("test the bits", Op::is_fpclass).pinsAll().is(lowerClassTest);
  Add("compare and select", {Op::minnum, Op::maxnum, Op::minimum, Op::maximum,
                             Op::minimumnum, Op::maximumnum})
      .pinsAll()
      .is(lowerMinMax);
  Add("drop the fraction", {Op::floor, Op::ceil, Op::ftrunc, Op::round,
                            Op::roundeven, Op::rint, Op::nearbyint})
      .pinsAll()
      .is(lowerToIntegral);
  Add("truncate and subtract", Op::modf).pinsAll().is(lowerModf);
  Add("scale the exponent", Op::ldexp).pinsAll().is(lowerLdexp);
  Add("take out the exponent", Op::frexp).pinsAll().is(lowerFrexp);
  Add("square and multiply", Op::powi).pinsAll().is(lowerPowi);
  Add("other compares", OpList::where(comparesFloats))
      .pinsAll()
      .is(lowerFloatCompare);
  // A freeze between a narrow load and its conversion costs backends a mask.
  OpList FromInteger{Op::sitofp, Op::uitofp};
  OpList FromFloat = OpList::where(convertsFloats);
  erase_if(FromFloat, [&](Op O) { return is_contained(FromInteger, O); });
  Add("other conversions", FromInteger).is(lowerFloatConversion);
  Add("other conversions", FromFloat).pinsAll().is(lowerFloatConversion);
  addAnchors(C);
  addIterations(C);
  Add("library function", OpList::where(isTranscendental))
      .pinsAll()
      .is(lowerTranscendental);
}
