//===- Divide.cpp - Division by constants, and the records for division ---===//

#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// With no multiplier, a loop finds a quotient of so few bits sooner than
/// shifts and adds multiply by the reciprocal.
constexpr unsigned MaxSerialQuotientBits = 8;

static bool isSigned(Op O) { return O == Op::sdiv || O == Op::srem; }
static Op unsignedOf(Op O) { return isRemainder(O) ? Op::urem : Op::udiv; }

/// Divides by a small constant, a limb at a time, or returns null. The base of
/// the limbs is Whole * D + Odd, so a rest R from the limb above adds R * Whole
/// to the quotient, and R * Odd to what is still to be divided.
static Val divideByFolding(Val X, const APInt &D, bool Remainder) {
  const Shape &S = X.shape();
  APInt Whole = APInt::getAllOnes(D.getBitWidth()).udiv(D), Odd = -(Whole * D);
  if (D.getActiveBits() + Odd.ceilLogBase2() > D.getBitWidth())
    return {};
  LimbArray In(X), Out(S);
  unsigned Top = In.size() - 1;
  // Where the limbs simply add up, a remainder needs only one division.
  bool Sums = Remainder && Odd.isOne();
  Val Rest = In[Top];
  auto Reduce = [&] {
    Val Q = binary(Op::udiv, Rest, D);
    Rest = Rest - Q * D;
    return Q;
  };
  if (!Sums)
    Out.set(Top, Reduce());
  S.B.forEach(Top, In.unrolls(), &Rest, [&](Index I) {
    Index At = Index(Top - 1) - I;
    Val Next = In[At];
    auto [Sum, Carry] = addWithCarry(Next, Rest * Odd);
    Val Upper = Remainder ? Val() : (Rest + Carry) * Whole;
    Rest = Sum + (Odd.isOne() ? Carry : -Carry & Odd);
    if (Val Q = Sums ? Val() : Reduce(); Upper)
      Out.set(At, Upper + Q);
  });
  if (Sums)
    Reduce();
  return Remainder ? zext(Rest, S) : Out.finish(S);
}

/// Divides by a constant of one limb, a limb at a time, with the reciprocal of
/// Moeller and Granlund's "Improved division by invariant integers".
static Val divideByLimb(Val X, const APInt &Divisor, bool Remainder) {
  const Shape &S = X.shape(), &Limb = S.limb();
  Builder &B = S.B;
  unsigned Width = Limb.Bits, Shift = Divisor.countl_zero();
  if (unsigned Zeros = Divisor.countr_zero();
      Remainder && Zeros &&
      APInt::getAllOnes(Width).urem(Divisor.lshr(Zeros)).isZero() &&
      S.numLimbs() == 2) {
    Val Upper = divideByFolding(X >> Zeros, Divisor.lshr(Zeros), Remainder)[0];
    Upper = Upper << Zeros;
    return zext(Upper | (X[0] & APInt::getLowBitsSet(Width, Zeros)), S);
  }
  if (Val V = divideByFolding(X, Divisor, Remainder))
    return V;
  APInt Normal = Divisor << Shift;
  Val D = B.constant(Limb, Normal);
  Val Reciprocal = B.constant(
      Limb,
      APInt::getAllOnes(2 * Width).udiv(Normal.zext(2 * Width)).trunc(Width));

  LimbArray In(X), Out(S);
  unsigned Top = In.size() - 1;
  Val First = binary(Op::udiv, In[Top], Divisor);
  Out.set(Top, First);
  Val Rest = (In[Top] - First * Divisor) << Shift;
  B.forEach(Top, In.unrolls(), &Rest, [&](Index I) {
    Index At = Index(Top - 1) - I;
    Val Next = In[At];
    Val High = Rest | Next >> (Width - Shift), Low = Next << Shift;
    Halves Product = multiplyWide(High, Reciprocal);
    Halves Fraction = addWithCarry(Product.Low, Low);
    Val Q = Product.High + High + Fraction.High + 1;
    Rest = Low - Q * D;
    Val TooLarge = ugt(Rest, Fraction.Low);
    Q = Q - zext(TooLarge, Limb);
    Rest = select(TooLarge, Rest + D, Rest);
    Val TooSmall = uge(Rest, D);
    Out.set(At, Q + zext(TooSmall, Limb));
    Rest = select(TooSmall, Rest - D, Rest);
  });
  return Remainder ? zext(Rest >> Shift, S) : Out.finish(S);
}

/// Divides by the positive \p D with a reciprocal so short that the product
/// fits the type, or returns null.
static Val multiplyByShortReciprocal(Val X, const APInt &D, bool Signed) {
  unsigned Bits = X.bits();
  unsigned Used = Signed ? X.significantBits() : X.activeBits();
  unsigned Magnitude = Used - Signed;
  if (2 * Used > Bits || D.getActiveBits() > Magnitude)
    return {};
  // The reciprocal is rounded up, and X times the error must stay below 1 / D.
  for (unsigned Shift = Magnitude; Shift < Bits; ++Shift) {
    APInt Reciprocal = APInt::getLowBitsSet(Bits, Shift).udiv(D) + 1;
    if (Reciprocal.getActiveBits() + Used > Bits)
      break;
    APInt Error = Reciprocal * D - APInt::getOneBitSet(Bits, Shift);
    if (Error.ugt(APInt::getOneBitSet(Bits, Shift - Magnitude)))
      continue;
    if (!Signed)
      return X * Reciprocal >> Shift;
    Val Floor = ashr(X * Reciprocal, Shift);
    return Floor - signFill(X);
  }
  return {};
}

static Val unsignedQuotient(Val X, const APInt &D) {
  const Shape &S = X.shape();
  unsigned Active = X.activeBits();
  auto Magic = UnsignedDivisionByConstantInfo::get(D, S.Bits - Active);
  Val Q = multiplyWide(X >> Magic.PreShift, S.B.constant(S, Magic.Magic)).High;
  if (Magic.IsAdd)
    Q = ((X - Q) >> 1u) + Q;
  return Q >> Magic.PostShift;
}

static Val signedQuotient(Val X, const APInt &D) {
  const Shape &S = X.shape();
  if (D.abs().isPowerOf2()) {
    unsigned Shift = D.countr_zero();
    Val Q = ashr(X + (signFill(X) >> (S.Bits - Shift)), Shift);
    return D.isNegative() ? -Q : Q;
  }
  auto Magic = SignedDivisionByConstantInfo::get(D);
  Val Q = multiplyWide(X, S.B.constant(S, Magic.Magic), /*Signed=*/true).High;
  if (Magic.Magic.isNegative() != D.isNegative())
    Q = D.isNegative() ? Q - X : Q + X;
  Q = ashr(Q, Magic.ShiftAmount);
  return Q + (Q >> (S.Bits - 1));
}

/// Divides the magnitudes with \p Unsigned, and gives the result its sign.
static Val divideMagnitudes(Op O, Val A, Val B,
                            function_ref<Val(Val, Val)> Unsigned) {
  if (!isSigned(O))
    return Unsigned(A, B);
  // On several limbs, negating takes longer than a branch.
  auto Signed = [](Val V, Val Sign) {
    if (V.shape().K != Shape::Limbs || V.shape().isVector())
      return negateBySign(V, Sign);
    V.builder().when(slt(Sign, 0), &V, [&] { V = -V; });
    return V;
  };
  Val X = Signed(A, A);
  Val R = pin(Unsigned(X, Signed(B, B)));
  return Signed(R, isRemainder(O) ? A : A ^ B);
}

Val lowering::divideExactly(Op O, Val A, const APInt &D) {
  unsigned Zeros = D.countr_zero();
  if (O == Op::udiv)
    return (A >> Zeros) * D.lshr(Zeros).multiplicativeInverse();
  return ashr(A, Zeros) * D.ashr(Zeros).multiplicativeInverse();
}

/// The result of \p R, given its quotient.
static Val fromQuotient(const Request &R, Val Q) {
  return isRemainder(R.O) && Q ? R[0] - Q * R[1] : Q;
}

static APInt magnitude(const Request &R) {
  return R.isSigned() ? R.constant().abs() : R.constant();
}

/// The bits of the limbs that hold something. A signed dividend gets a spare
/// bit, since the narrow division must not overflow.
static unsigned neededBits(const Request &R) {
  return alignTo(
      R.isSigned()
          ? std::max(R[0].significantBits() + 1, R[1].significantBits())
          : std::max({R[0].activeBits(), R[1].activeBits(), 1u}),
      R.type().limb().Bits);
}

static Val inFewerLimbs(const Request &R) {
  const Shape &Narrow = R.type().withBits(neededBits(R));
  Val X = resize(R[0], Narrow);
  return resize(binary(R.O, X, resize(R[1], Narrow)), R.Result,
                getInfo(R.O).Extension);
}

static Val byShortReciprocal(const Request &R) {
  Val Q = multiplyByShortReciprocal(R[0], magnitude(R), R.isSigned());
  return fromQuotient(R, Q && magnitude(R) != R.constant() ? -Q : Q);
}

/// A trial cannot tell how few trips the loop in a helper would take.
static bool hasLongQuotient(const Request &R) {
  return hasMultiplier(R.type()) ||
         R[0].activeBits() >
             magnitude(R).getActiveBits() + MaxSerialQuotientBits;
}

static bool dividesByLimb(const Request &R) {
  return R.constant().isIntN(R.type().limb().Bits);
}

static Val byMagnitudes(const Request &R) {
  return divideMagnitudes(R.O, R[0], R[1], [&](Val X, Val Y) {
    return R[1].constant() ? binary(unsignedOf(R.O), X, magnitude(R))
                           : binary(unsignedOf(R.O), X, Y);
  });
}

static Val inHelper(const Request &R, StringRef Method,
                    Val (*Unsigned)(Val, Val, bool Remainder)) {
  return R.builder().callHelper(
      getInfo(R.O).Name + Method + R.Result.Type.getName(), R.Args, R.Result,
      [O = R.O, Unsigned](ArrayRef<Val> X) {
        return divideMagnitudes(O, X[0], X[1], [&](Val N, Val D) {
          return Unsigned(N, D, isRemainder(O));
        });
      });
}

/// Whether instructions divide the type, so that no loop need.
static bool hasDivider(const Request &R) {
  return R.type().isLeaf() &&
         (R.can(Op::udiv) || (R.isSigned() && R.can(Op::sdiv)) ||
          findWiderRegister(R.O, R.type(), R.type().Bits));
}

void lowering::addDivisions(Catalogue &C) {
  OpList Unsigned{Op::udiv, Op::urem}, Signed{Op::sdiv, Op::srem};
  OpList All{Op::udiv, Op::urem, Op::sdiv, Op::srem};
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Register | Limbs);
  };
  Add("neither is negative", Signed)
      .on(Limbs)
      .first()
      .when([](auto &R) {
        return std::max(R[0].activeBits(), R[1].activeBits()) < R.Result.Bits;
      })
      .is([](auto &R) { return binary(unsignedOf(R.O), R[0], R[1]); });
  Add("in fewer limbs", All)
      .on(Limbs)
      .first()
      .when([](auto &R) { return neededBits(R) < R.Result.Bits; })
      .is(inFewerLimbs);

  auto ByConstant = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return Add(Name, Ops).byConstant();
  };
  auto IsPower = [](auto &R) { return magnitude(R).isPowerOf2(); };
  ByConstant("by zero", All)
      .first()
      .when([](auto &R) { return R[1].isZero(); })
      .is([](auto &R) { return R.builder().poison(R.Result); });
  ByConstant("shift or mask", Unsigned).first().when(IsPower).is([](auto &R) {
    return isRemainder(R.O) ? R[0] & (R.constant() - 1)
                            : R[0] >> R.constant().logBase2();
  });
  auto BySignedQuotient = [](auto &R) {
    return fromQuotient(R, signedQuotient(R[0], R.constant()));
  };
  ByConstant("round and shift", Signed)
      .first()
      .when(IsPower)
      .pins(0)
      .is(BySignedQuotient);
  ByConstant("the quotient is one bit", Unsigned)
      .first()
      .when([](auto &R) { return R[1].activeBits() >= R[0].activeBits(); })
      .pins(0)
      .is([](auto &R) {
        return fromQuotient(R, zext(uge(R[0], R[1]), R.Result));
      });
  ByConstant("short reciprocal", All)
      .on(Register)
      .pins(0)
      .is(byShortReciprocal);
  ByConstant("signed reciprocal", Signed)
      .on(Register)
      .when(
          [](auto &R) { return R.Result.Bits > 2 && hasMultiplier(R.Result); })
      .pins(0)
      .is(BySignedQuotient);
  ByConstant("reciprocal, limb by limb", Unsigned)
      .on(Limbs)
      .when([](auto &R) { return dividesByLimb(R) && hasLongQuotient(R); })
      .pins(0)
      .is([](auto &R) {
        return divideByLimb(R[0], R.constant().trunc(R.Result.limb().Bits),
                            isRemainder(R.O));
      });
  ByConstant("reciprocal", Unsigned)
      .when([](auto &R) {
        const Shape &S = R.Result;
        return hasLongQuotient(R) && S.K != Shape::Memory &&
               (S.isLeaf() || (!dividesByLimb(R) && hasMultiplier(S)));
      })
      .pins(0)
      .is([](auto &R) {
        return fromQuotient(R, unsignedQuotient(R[0], R.constant()));
      });

  Add("from the quotient", {Op::urem, Op::srem})
      .on(Register)
      .when([](auto &R) { return R.can(R.isSigned() ? Op::sdiv : Op::udiv); })
      .pinsAll()
      .is([](auto &R) {
        return fromQuotient(
            R, binary(R.isSigned() ? Op::sdiv : Op::udiv, R[0], R[1]));
      });
  Add("divide the magnitudes", Signed)
      .when([](auto &R) {
        return R[1].constant() || (R.Result.isLeaf() && R.can(Op::udiv));
      })
      .pinsAll()
      .is(byMagnitudes);
  Add("long division in a helper", All)
      .scalar()
      .when([](auto &R) { return !hasDivider(R) && !findIntegerRoutine(R); })
      .is([](auto &R) { return inHelper(R, ".", divideUnsigned); });
  Add("Newton's method in a helper", All)
      .on(Register)
      .scalar()
      .when([](auto &R) {
        return !hasDivider(R) && hasMultiplier(R.Result) &&
               !findIntegerRoutine(R);
      })
      .is([](auto &R) { return inHelper(R, ".newton.", divideByNewton); });
}
