//===- Transcendental.cpp - Sines, powers and logarithms ------------------===//
//
// These are an instruction's work or a library's. Here is only what leads from
// one to another.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Runtime/Library.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Whether \p O is an instruction on \p S, with the flags of \p R.
static bool hasWithFlags(const Request &R, Op O, const Shape &S) {
  return S.isLeaf() && S.B.Rules.allows({O, S.Type, {}, nullptr, R.Flags});
}

/// As libraries do it but for their extra precision, which `afn` waives.
static Val approximate(const Request &R) {
  const Shape &S = R.type();
  auto Has = [&](Op O) { return hasWithFlags(R, O, S); };
  auto Scale = [&](Val X, double By) {
    return binary(Op::fmul, X, number(S, By));
  };
  switch (R.O) {
  case Op::exp:
  case Op::exp10:
    if (!Has(Op::exp2))
      return {};
    return R.step(Op::exp2,
                  Scale(R[0], R.O == Op::exp ? numbers::log2e
                                             : numbers::ln10 / numbers::ln2));
  case Op::log:
  case Op::log10:
    if (!Has(Op::log2))
      return {};
    return Scale(R.step(Op::log2, R[0]),
                 R.O == Op::log ? numbers::ln2 : numbers::ln2 / numbers::ln10);
  case Op::tan: {
    if (!Has(Op::sin) || !Has(Op::cos))
      return {};
    Val Sine = R.step(Op::sin, R[0]);
    return R.step(Op::fdiv, {Sine, R.step(Op::cos, R[0])});
  }
  case Op::pow:
    break;
  default:
    return {};
  }
  if (!Has(Op::exp2) || !Has(Op::log2))
    return {};
  // The flag makes a result less precise, but does not change its sign or make
  // it a NaN.
  Val X = R[0], Y = R[1], Zero = number(S, 0), One = number(S, 1);
  auto IsWhole = [](Val V) {
    return compare(Op::fcmp_oeq, unary(Op::ftrunc, V), V);
  };
  Val Size = unary(Op::fabs, X);
  Val Power = R.step(Op::exp2, binary(Op::fmul, R.step(Op::log2, Size), Y));
  Power =
      select(compare(Op::fcmp_oeq, Size, One) &
                 (compare(Op::fcmp_ord, Y, Y) | compare(Op::fcmp_oeq, X, One)),
             One, Power);
  Power = select(compare(Op::fcmp_oeq, Y, Zero), One, Power);
  Val Whole = IsWhole(Y), Odd = Whole & ~IsWhole(Scale(Y, 0.5));
  Power = select(Odd, binary(Op::copysign, Power, X), Power);
  Val HasNoRoot = compare(Op::fcmp_olt, X, Zero) &
                  compare(Op::fcmp_one, Size, number(S, INFINITY));
  return select(HasNoRoot & ~Whole, number(S, NAN), Power);
}

/// Takes out the quarter turns exactly, and multiplies only the rest by pi.
static Val byQuadrant(const Request &R) {
  const Shape &S = R.type();
  auto Scale = [&](Val X, double By) {
    return binary(Op::fmul, X, number(S, By));
  };
  Val X = R[0], Zero = number(S, 0);
  Val Halves = binary(Op::fsub, X, Scale(unary(Op::ftrunc, Scale(X, 0.5)), 2));
  Val Turns = unary(Op::roundeven, Scale(Halves, 2));
  Val Rest = binary(Op::fsub, Halves, Scale(Turns, 0.5));
  bool Inexact;
  APFloat Pi(APFloat::IEEEquad(), "3.14159265358979323846264338327950288");
  Pi.convert(S.Type.getFltSemantics(), APFloat::rmNearestTiesToEven, &Inexact);
  Val Angle = binary(Op::fmul, Rest, S.B.constant(ConstantFP::get(S.IR, Pi)));
  Val Sine = R.step(Op::sin, Angle), Cosine = R.step(Op::cos, Angle);
  Val Quadrant = S.B.op(Op::fptosi_sat, Turns, S.withBits(8));
  auto Turn = [&](Val By) {
    Val V = select(ne(By & 1, 0), Cosine, Sine);
    return select(ne(By & 2, 0), unary(Op::fneg, V), V);
  };
  // A zero sine has the sign of the angle, and a zero cosine is positive.
  Val First = Turn(Quadrant);
  First = select(compare(Op::fcmp_oeq, First, Zero),
                 binary(Op::copysign, Zero, X), First);
  return S.B.compose(R.Result,
                     {First, binary(Op::fadd, Turn(Quadrant + 1), Zero)});
}

Val lowering::lowerTranscendental(const Request &R) {
  Builder &B = R.builder();
  const Shape &S = R.type();
  const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
    return inHardware(R.O, W) || hasWithFlags(R, R.O, W);
  });
  if (Wide && (B.action(R.O, S) == Action::Promote || !B.T.hasCLibrary()))
    return widen(R, *Wide);
  if (R.Flags.approxFunc())
    if (Val Near = approximate(R))
      return Near;
  if (S.Bits == 16)
    return widen(R, withElement(S, VT::f32));
  if (R.O == Op::sincos)
    return B.compose(R.Result,
                     {R.step(Op::sin, R.Args), R.step(Op::cos, R.Args)});
  if (S.isVector())
    return callAnyRoutine(R);
  if (R.O == Op::sincospi)
    return byQuadrant(R);
  if (Val Result = callLibrary(R))
    return Result;
  if (R.O == Op::exp10 &&
      (B.T.hasCLibrary() ||
       findRoutine(B, Need::Indispensable, Op::pow, S.Type)))
    return R.step(Op::pow, {number(S, 10), R.Args[0]});
  return B.fail(R.Result, explainMissingRoutine(R), Finding::MissingRoutine);
}
