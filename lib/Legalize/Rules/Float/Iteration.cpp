//===- Iteration.cpp - Exact quotients and roots from fma -----------------===//
//
// Newton's method brings a significand to within one unit in the last place. An
// fma then gives the exact residual, whose size says which neighbour is
// nearest; neither a quotient nor a root is ever halfway between two. The
// exponents are worked on as integers, so no step is subnormal or overflows.
// Operands and results that are not normal, zero aside, go to soft float.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Lanes.h"
#include "Legalize/Rules/Float/Float.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Val fma(Val A, Val B, Val C) {
  return A.builder().op(Op::fma, {A, B, C});
}

namespace {
/// A float's type, and its fields as integers.
struct Fields {
  explicit Fields(const Shape &S) : S(S), F(formatOf(S)) {}

  /// The fraction of \p Bits under the exponent of 1.
  Val significand(Val Bits) const {
    return (Bits & F.fractionMask()) | F.withField(F.Bias);
  }
  /// Whether the exponent field in \p Bits, with the sign above it, is from 1
  /// to
  /// \p Most.
  Val isWithin(Val Bits, int Most) const {
    return ult(Bits - F.leadingOne(), F.withField(Most));
  }
  /// The bits of the neighbour of \p X that is nearest, as the conditions say.
  Val step(Val X, Val Up, Val Down) const {
    Val Bits = bitsOf(X), Raised = Bits + zext(Up, Bits.shape());
    return Raised - zext(Down, Bits.shape());
  }

  const Shape &S;
  Format F;
};

struct Attempt {
  Val Bits;
  /// In which lanes they are right.
  Val Holds;
};
} // namespace

static Attempt divide(const Fields &In, Val A, Val B) {
  const Shape &S = In.S;
  const Format &F = In.F;
  Val X = A & F.magnitudeMask(), Y = B & F.magnitudeMask();
  Val Upper = In.significand(X), Lower = In.significand(Y);
  // Doubling the lesser dividend keeps the quotient from 1 to 2.
  Upper = Upper + select(ult(Upper, Lower),
                         A.builder().constant(A.shape(), F.leadingOne()), 0);
  Val N = bitcast(Upper, S), D = bitcast(Lower, S);
  Val Minus = bitcast(Lower ^ F.sign(), S), One = number(S, 1);

  // This parabola is 1 / D to 6.6 bits, and each step doubles those.
  Val Inverse = fma(fma(number(S, 32.0 / 99), D, number(S, -144.0 / 99)), D,
                    number(S, 210.0 / 99));
  for (double Good = 6.6; 2 * Good < F.Precision + 2; Good *= 2)
    Inverse = fma(fma(Minus, Inverse, One), Inverse, Inverse);
  Val Q = binary(Op::fmul, N, Inverse);
  Q = fma(fma(Minus, Q, N), Inverse, Q);
  Val Rest = fma(Minus, Q, N);
  Val Half = binary(Op::fmul, D, number(S, 1, -F.Precision));
  Val Up = compare(Op::fcmp_olt, Half, Rest);
  Val Down = compare(Op::fcmp_olt, Rest, unary(Op::fneg, Half));
  Val Bits = In.step(Q, Up, Down) + ((X - Upper) - (Y - Lower));

  Val IsZero = eq(X, 0), Normal = In.isWithin(X, F.maxField() - 1);
  Normal = Normal & In.isWithin(Bits, F.maxField() - 1);
  Val Holds = (Normal | IsZero) & In.isWithin(Y, F.maxField() - 1);
  return {select(IsZero, X, Bits) | ((A ^ B) & F.sign()), Holds};
}

static Attempt takeRoot(const Fields &In, Val A) {
  const Shape &S = In.S;
  const Format &F = In.F;
  // An odd exponent leaves a factor of two in the significand.
  Val Scaled = In.significand(A) + (~A & F.leadingOne());
  Val M = bitcast(Scaled, S), Half = number(S, 0.5);
  Val Minus = binary(Op::fmul, M, number(S, -0.5));

  // This parabola is 1 / sqrt(M) to 5 bits. A step doubles those, less 0.6.
  Val Inverse = fma(fma(number(S, 0.0512052), M, number(S, -0.4106696)), M,
                    number(S, 1.3354177));
  for (double Good = 5; 2 * Good < F.Precision + 4; Good = 2 * Good - 0.6)
    Inverse = fma(fma(Minus, binary(Op::fmul, Inverse, Inverse), Half), Inverse,
                  Inverse);
  Val G = binary(Op::fmul, M, Inverse), Slope = binary(Op::fmul, Inverse, Half);
  G = fma(fma(unary(Op::fneg, G), G, M), Slope, G);
  // Tuckerman's test: G (G - unit) < M <= G (G + unit).
  Val Rest = fma(unary(Op::fneg, G), G, M);
  Val Unit = binary(Op::fmul, G, number(S, 1, 1 - F.Precision));
  Val Up = compare(Op::fcmp_olt, Unit, Rest);
  Val Down = compare(Op::fcmp_ole, Rest, unary(Op::fneg, Unit));
  Val Bits = In.step(G, Up, Down) + ashr(A - Scaled, 1u);

  Val IsZero = eq(A & F.magnitudeMask(), 0);
  return {select(IsZero, A, Bits), In.isWithin(A, F.maxField() - 1) | IsZero};
}

static Val iterate(Op O, ArrayRef<Val> Args) {
  const Shape &S = Args[0].shape();
  Builder &B = S.B;
  Fields In(S);
  Val A = bitsOf(Args[0]);
  Attempt Fast =
      O == Op::sqrt ? takeRoot(In, A) : divide(In, A, bitsOf(Args[1]));
  Val Result = bitcast(Fast.Bits, S), Fails = ~Fast.Holds;
  if (S.isVector())
    Fails = B.op(Op::reduce_or, Fails, B.integer(1));
  auto Soft = [&](ArrayRef<Val> Lanes, const Shape &Lane) {
    Request R{O, Lanes, Lane, {}};
    if (S.isVector())
      return B.op(O, Lanes);
    Val Called = callLibrary(R);
    return Called ? Called : callSoftFloat(R);
  };
  B.rarely(Fails, &Result, [&] {
    Result = S.isVector() ? byLanes(Args, S, Soft) : Soft(Args, S);
  });
  return Result;
}

static bool canIterate(const Request &R) {
  const Shape &S = R.Result;
  if (!S.isLeaf() || hasElement(S, VT::ppcf128))
    return false;
  Format F = formatOf(S);
  // A residual is a multiple of the square of a unit.
  return !F.storesLeadingOne() && F.Bias > 3 * F.Precision &&
         roundsInHardware(Op::fma, S) && comparesInHardware(S) &&
         !S.B.function().hasOptSize();
}

void lowering::addIterations(Catalogue &C) {
  C.add("Newton's method in a helper", {Op::fdiv, Op::sqrt})
      .on(Float)
      .when(canIterate)
      .is([](auto &R) {
        return R.builder().callHelper(
            getInfo(R.O).Name + ".newton." + R.Result.Type.getName(), R.Args,
            R.Result, [O = R.O](ArrayRef<Val> X) { return iterate(O, X); });
      });
}
