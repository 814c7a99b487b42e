//===- Intrinsics.cpp - Build integer intrinsics from simpler operations --===//
//
// The formulas know nothing of registers: they hold for any width, and the
// builder brings each step down to the table.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The largest value where \p Sign is not negative, otherwise the smallest.
static Val signedLimit(Val Sign) {
  return signFill(Sign) ^ APInt::getSignedMaxValue(Sign.bits());
}

Val lowering::negateBySign(Val X, Val Sign) {
  // On several limbs, the select becomes a branch around a chain of borrows.
  if (X.shape().K == Shape::Limbs && X.shape().numLimbs() > 1 &&
      !X.shape().isVector()) {
    Val Negative = slt(Sign, 0);
    return select(Negative, -X, X);
  }
  Val Fill = signFill(Sign);
  return (X ^ Fill) - Fill;
}

static Val withOverflow(Op O, Val A, Val B) {
  const Shape &S = A.shape();
  return S.B.op(O, {A, B}, S.B.structOf({&S, &S.condition()}));
}

/// The arithmetic inside a saturating or overflow-checked operation.
static Op arithmeticOf(Op O) {
  if (O == Op::smul_with_overflow || O == Op::umul_with_overflow)
    return Op::mul;
  return is_contained({Op::sadd_sat, Op::uadd_sat, Op::sadd_with_overflow,
                       Op::uadd_with_overflow},
                      O)
             ? Op::add
             : Op::sub;
}

/// The wrapped result of \p R, and what \p Overflows makes of it.
static Val checked(const Request &R,
                   function_ref<Val(Val, bool Adds)> Overflows) {
  Op Plain = arithmeticOf(R.O);
  Val Wrapped = binary(Plain, R[0], R[1]);
  return R.builder().compose(R.Result,
                             {Wrapped, Overflows(Wrapped, Plain == Op::add)});
}

/// The result lies on the side of the first operand that the second's sign
/// says.
static Val checkSide(const Request &R) {
  return checked(R, [&](Val V, bool Adds) {
    Val Below = Adds ? slt(V, R[0]) : slt(R[0], V);
    return Below ^ slt(R[1], 0);
  });
}

static Val checkSigns(const Request &R) {
  return checked(R, [&](Val V, bool Adds) {
    Val Changed = V ^ R[0];
    return slt(Changed & ((Adds ? V : R[0]) ^ R[1]), 0);
  });
}

static Val checkInWider(const Request &R) {
  Widened W(R);
  Op Plain = arithmeticOf(R.O);
  if (Plain == Op::mul && W.SpareBits < R.type().Bits) {
    Val Top = W.atTop(0), Pair = withOverflow(R.O, Top, W.extended(1));
    return R.builder().compose(R.Result, {W.fromTop(Pair[0]), Pair[1]});
  }
  Val First = W.extended(0), Exact = pin(binary(Plain, First, W.extended(1)));
  Val Wrapped = W.narrow(Exact);
  return R.builder().compose(
      R.Result, {Wrapped, ne(resize(Wrapped, W.Wide, W.Kind), Exact)});
}

/// The value nearest to \p Exact that fits \p Bits.
static Val clamp(Val Exact, unsigned Bits, bool Signed) {
  APInt Most = APInt::getLowBitsSet(Exact.bits(), Bits - Signed);
  return Signed ? binary(Op::smax, binary(Op::smin, Exact, Most), ~Most)
                : binary(Op::umin, Exact, Most);
}

static Val saturateInWider(const Request &R) {
  Widened W(R);
  if (R.builder().can(R.O, W.Wide))
    return W.fromTop(W.again({W.atTop(0), W.atTop(1)}));
  Val First = W.extended(0);
  return W.narrow(clamp(binary(arithmeticOf(R.O), First, W.extended(1)),
                        R.Result.Bits, R.isSigned()));
}

static Val saturateUnsigned(const Request &R) {
  bool Adds = R.O == Op::uadd_sat;
  Val Pair = withOverflow(
      Adds ? Op::uadd_with_overflow : Op::usub_with_overflow, R[0], R[1]);
  return select(Pair[1], R.builder().constant(R.Result, -Adds), Pair[0]);
}

static Val saturateSigned(const Request &R) {
  Val Pair = withOverflow(R.O == Op::sadd_sat ? Op::sadd_with_overflow
                                              : Op::ssub_with_overflow,
                          R[0], R[1]);
  // An overflow leaves the wrong sign.
  return select(Pair[1], signFill(Pair[0]) ^ APInt::getSignMask(R.Result.Bits),
                Pair[0]);
}

static Val saturateShift(const Request &R) {
  Val Shifted = R[0] << R[1];
  Val Fits = eq(shift(R.isSigned() ? Op::ashr : Op::lshr, Shifted, R[1]), R[0]);
  return select(Fits, Shifted,
                R.isSigned() ? signedLimit(R[0])
                             : R.builder().constant(R.Result, -1));
}

static Val chooseExtreme(const Request &R) {
  bool Least = R.O == Op::smin || R.O == Op::umin;
  return select(
      compare(R.isSigned() ? Op::icmp_slt : Op::icmp_ult, R[!Least], R[Least]),
      R[0], R[1]);
}

static Val compareBothWays(const Request &R) {
  Op Less = R.isSigned() ? Op::icmp_slt : Op::icmp_ult;
  const Shape &Small = R.Result.isVector() ? R.Result : R.Result.limb();
  Val Above = zext(compare(Less, R[1], R[0]), Small);
  return sext(Above - zext(compare(Less, R[0], R[1]), Small), R.Result);
}

static Val funnelInWider(const Request &R) {
  Widened W(R);
  Val Amount = zext(binary(Op::urem, R[2], int64_t(R.Result.Bits)), W.Wide);
  return W.narrow(
      W.again({W.extended(0), W.atTop(1),
               R.O == Op::fshl ? Amount : Amount + int64_t(W.SpareBits)}));
}

static Val shiftBothSides(const Request &R) {
  const Shape &S = R.Result;
  bool Left = R.O == Op::fshl;
  Val High = R[0], Low = R[1], Amount = R[2];
  Builder &B = S.B;
  if (std::optional<APInt> C = Amount.constant()) {
    Val Reduced = B.constant(S, C->urem(S.Bits));
    // The limbs of a machine that shifts by one may have their own funnel.
    if (S.K == Shape::Limbs && S.numLimbs() * S.limb().Bits == S.Bits &&
        B.T.dependsOnConstant(R.O))
      return funnelLimbs(Left, High, Low, Reduced);
    return funnel(Left, High, Low, Reduced);
  }
  const Shape &Counter = S.numLimbs() > 1 ? countShape(S) : S;
  auto Reduce = [&](Val V) {
    return isPowerOf2_32(S.Bits)
               ? resize(V, Counter) & int64_t(S.Bits - 1)
               : resize(binary(Op::urem, V, int64_t(S.Bits)), Counter);
  };
  if (S.numLimbs() > 1 && S.numLimbs() * S.limb().Bits == S.Bits)
    return funnelLimbs(Left, High, Low, Reduce(Amount));
  if (S.numLimbs() == 1 && isPowerOf2_32(S.Bits) &&
      LimbArray(High)[0].value() == LimbArray(Low)[0].value()) {
    // In a rotation by zero, both sides may stay where they are.
    Val Upper = High << Reduce(Left ? Amount : -Amount);
    return Upper | Low >> Reduce(Left ? -Amount : Amount);
  }
  return funnel(Left, High, Low, Reduce(Amount));
}

template <bool Saturate> static Val multiplyFixed(const Request &R) {
  const Shape &S = R.Result;
  Val A = R[0], B = R[1];
  unsigned Scale = R.constant().getZExtValue();
  bool Signed = R.isSigned();
  if (!Scale && !Saturate)
    return A * B;
  auto [Low, High] = multiplyWide(A, B, Signed);
  Val Upper = High << (S.Bits - Scale);
  Val Scaled = Upper | Low >> Scale;
  if (!Saturate)
    return Scaled;
  if (!Signed)
    return select(eq(High >> Scale, 0), Scaled, -1);
  Val Fits = eq(ashr(High, Scale), signFill(Scaled));
  return select(Fits, Scaled, signedLimit(High));
}

template <bool Saturate> static Val divideFixed(const Request &R) {
  const Shape &S = R.Result;
  Val A = R[0], B = R[1];
  unsigned Scale = R.constant().getZExtValue();
  bool Signed = R.isSigned();
  // One more bit keeps the smallest value divided by -1 from overflowing.
  const Shape &Wide = S.withBits(S.Bits + Scale + Signed);
  Extension Kind = Signed ? Extension::Sign : Extension::Zero;
  // Poison divided by -1 is undefined, which a saturating division is not.
  if (Signed && Saturate)
    A = freeze(A);
  Val X = resize(A, Wide, Kind) << Scale, Y = resize(B, Wide, Kind);
  Val Q = binary(Signed ? Op::sdiv : Op::udiv, X, Y);
  if (Signed) {
    Val Inexact = ne(Q * Y, X);
    Q = Q - zext(Inexact & slt(A ^ B, 0), Wide);
  }
  return resize(Saturate ? clamp(Q, S.Bits, Signed) : Q, S);
}

static Val multiplyCarryless(const Request &R) {
  const Shape &S = R.Result;
  Val A = R[0], B = R[1];
  Val Sum = S.B.constant(S, 0);
  S.B.forEach(B.activeBits(), S.numLimbs() == 1, {&A, &B, &Sum}, [&](Index) {
    Sum = Sum ^ select(resize(B, S.condition()), A, 0);
    A = A << 1u;
    B = B >> 1u;
  });
  return Sum;
}

/// Takes the same bit of each limb of one factor in turn, so that the other is
/// shifted only once for each bit of a limb.
static Val multiplyByComb(const Request &R) {
  const Shape &S = R.Result, &Limb = S.limb();
  Builder &B = S.B;
  unsigned N = S.numLimbs();
  Val A = R[0], Bit = B.constant(Limb, 1), Zero = B.constant(Limb, 0);
  LimbArray Factor(R[1]), Sum(S);
  Sum.fill(0, N, [&](Index) { return Zero; });
  B.forEach(Limb.Bits, /*Unroll=*/false, {&A, &Bit}, [&](Index) {
    LimbArray Shifted(A);
    B.forEach(N, /*Unroll=*/false, {}, [&](Index I) {
      Val Mask = sext(ne(Factor[I] & Bit, 0), Limb);
      B.forEach(Index(N) - I, /*Unroll=*/false, {}, [&](Index K) {
        Val Term = Shifted[K] & Mask;
        Sum.set(I + K, Sum[I + K] ^ Term);
      });
    });
    A = A << 1u;
    Bit = Bit + Bit;
  });
  return Sum.finish(S);
}

static void addOverflows(Catalogue &C) {
  OpList Signed{Op::sadd_with_overflow, Op::ssub_with_overflow};
  OpList Unsigned{Op::uadd_with_overflow, Op::usub_with_overflow};
  for (const OpList &Ops : {Signed, Unsigned})
    addWidened(C, Ops, Expansion::First, checkInWider);
  addWidened(C, {Op::smul_with_overflow, Op::umul_with_overflow},
             Expansion::Priced, checkInWider);
  C.add("compare for a carry", Unsigned).pinsAll().is([](auto &R) {
    return checked(R, [&](Val V, bool Adds) {
      return Adds ? ult(V, R[0]) : ult(R[0], R[1]);
    });
  });
  C.add("check the side", Signed).on(Register).pinsAll().is(checkSide);
  C.add("check the signs", Signed).pinsAll().is(checkSigns);
}

static void addSaturations(Catalogue &C) {
  addWidened(C, {Op::sadd_sat, Op::ssub_sat, Op::uadd_sat}, Expansion::First,
             saturateInWider);
  C.add("limit an operand", Op::uadd_sat)
      .needs(Op::umin)
      .pins(1)
      .is([](auto &R) { return binary(Op::umin, R[0], ~R[1]) + R[1]; });
  C.add("limit an operand", Op::usub_sat)
      .needs(Op::umax)
      .pins(1)
      .is([](auto &R) { return binary(Op::umax, R[0], R[1]) - R[1]; });
  C.add("select on overflow", {Op::uadd_sat, Op::usub_sat})
      .pinsAll()
      .is(saturateUnsigned);
  C.add("select on overflow", {Op::sadd_sat, Op::ssub_sat})
      .pinsAll()
      .is(saturateSigned);

  OpList Shifts{Op::sshl_sat, Op::ushl_sat};
  C.add("shift back and compare", Shifts).pinsAll().is(saturateShift);
  addWidened(C, Shifts, Expansion::Priced, [](auto &R) {
    Widened W(R);
    return W.fromTop(W.again({W.atTop(0), zext(R[1], W.Wide)}));
  });
}

static void addFixedPoint(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops, Expansion::Code Body,
                 Expansion::Code InWider) {
    C.add(Name, Ops).pinsAll().is(Body);
    addWidened(C, Ops, Expansion::Priced, InWider);
  };
  auto Wrapping = [](auto &R) {
    Widened W(R);
    return W.narrow(W.again({W.extended(0), W.extended(1), R[2]}));
  };
  auto Saturating = [](auto &R) {
    Widened W(R);
    return W.fromTop(W.again({W.atTop(0), W.extended(1), R[2]}));
  };
  Add("shift the full product", {Op::smul_fix, Op::umul_fix},
      multiplyFixed<false>, Wrapping);
  Add("shift the full product", {Op::smul_fix_sat, Op::umul_fix_sat},
      multiplyFixed<true>, Saturating);
  Add("scale the dividend", {Op::sdiv_fix, Op::udiv_fix}, divideFixed<false>,
      Wrapping);
  Add("scale the dividend", {Op::sdiv_fix_sat, Op::udiv_fix_sat},
      divideFixed<true>, Saturating);
}

void lowering::addIntrinsics(Catalogue &C) {
  addOverflows(C);
  addSaturations(C);
  addFixedPoint(C);
  addWidened(C, Op::abs, Expansion::First, [](auto &R) {
    Widened W(R);
    Builder &B = R.builder();
    return W.narrow(W.again({W.extended(0), B.constant(B.integer(1), 0)}));
  });
  C.add("the instruction, without its flag", {Op::abs, Op::ctlz, Op::cttz})
      .on(Register)
      .byConstant()
      .when([](auto &R) {
        return R.constant().isOne() && R.builder().has(R.O, R.Result, 0);
      })
      .is([](auto &R) {
        Builder &B = R.builder();
        return B.emit(R.O, {R[0], B.constant(B.integer(1), 0)}, R.Result);
      });
  C.add("the instruction, but for zero", {Op::ctlz, Op::cttz})
      .on(Register)
      .byConstant()
      .when([](auto &R) {
        return R.constant().isZero() && R.builder().has(R.O, R.Result, 1);
      })
      .pins(0)
      .is([](auto &R) {
        Builder &B = R.builder();
        Val Count = B.emit(R.O, {R[0], B.constant(B.integer(1), 1)}, R.Result);
        return select(ne(R[0], 0), Count, int64_t(R.Result.Bits));
      });
  C.add("the larger of both signs", Op::abs)
      .on(Register)
      .needs(Op::smax)
      .pins(0)
      .is([](auto &R) { return binary(Op::smax, R[0], -R[0]); });
  C.add("negate by the sign", Op::abs).pins(0).is([](auto &R) {
    return negateBySign(R[0], R[0]);
  });
  C.add("compare and select", {Op::smin, Op::smax, Op::umin, Op::umax})
      .pinsAll()
      .is(chooseExtreme);
  C.add("compare both ways", {Op::scmp, Op::ucmp})
      .on(Integer | Cut)
      .pinsAll()
      .is(compareBothWays);
  OpList Funnels{Op::fshl, Op::fshr};
  C.add("shift both sides", Funnels).pinsAll().is(shiftBothSides);
  addWidened(C, Funnels, Expansion::Priced, funnelInWider);
  C.add("a comb", Op::clmul)
      .scalar()
      .first()
      .when([](auto &R) { return R.Result.K == Shape::Memory; })
      .pinsAll()
      .is(multiplyByComb);
  C.add("shift and xor", Op::clmul).pinsAll().is(multiplyCarryless);
}
