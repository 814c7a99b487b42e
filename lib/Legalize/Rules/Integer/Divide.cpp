//===- Divide.cpp - Choose how to divide; division by constants -----------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// With no multiplier, a loop finds a quotient of so few bits sooner than
/// shifts and adds multiply by the reciprocal.
constexpr unsigned MaxSerialQuotientBits = 8;

static bool isSigned(Op O) { return O == Op::sdiv || O == Op::srem; }
static bool isRemainder(Op O) { return O == Op::urem || O == Op::srem; }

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
  Val X = negateBySign(A, A);
  Val R = pin(Unsigned(X, negateBySign(B, B)));
  return negateBySign(R, isRemainder(O) ? A : A ^ B);
}

/// Whether a reciprocal beats the other ways to divide \p A by \p D.
static bool usesReciprocal(Op O, Val A, const APInt &D) {
  const Shape &S = A.shape(), &Limb = S.limb();
  Builder &B = S.B;
  if (hasMultiplier(S))
    return true;
  return !S.isVector() && !B.function().hasOptSize() && D.isIntN(Limb.Bits) &&
         A.activeBits() > D.getActiveBits() + MaxSerialQuotientBits &&
         B.action(O, S) != Action::LibCall &&
         B.action(Op::mul, Limb) != Action::LibCall &&
         !findWiderRegister(Op::udiv, Limb, Limb.Bits);
}

/// Divides without a loop, or returns null.
static Val divideByConstant(Op O, Val A, const APInt &D) {
  const Shape &S = A.shape();
  Builder &B = S.B;
  bool Remainder = isRemainder(O), Signed = isSigned(O);
  if (D.isZero())
    return B.poison(S);
  if (!Signed && D.isPowerOf2())
    return Remainder ? A & (D - 1) : A >> D.logBase2();

  A = pin(A);
  APInt Magnitude = Signed ? D.abs() : D;
  Val Q;
  if (Magnitude.isPowerOf2())
    Q = signedQuotient(A, D);
  else if (!Signed && D.getActiveBits() >= A.activeBits())
    Q = zext(uge(A, D), S);
  else if (S.isLeaf() && (Q = multiplyByShortReciprocal(A, Magnitude, Signed)))
    Q = Magnitude == D ? Q : -Q;
  else if (!usesReciprocal(O, A, Magnitude))
    return {};
  else if (Signed && S.isLeaf() && S.Bits > 2 && hasMultiplier(S))
    Q = signedQuotient(A, D);
  else if (Signed)
    return divideMagnitudes(O, A, B.constant(S, D), [&](Val X, Val) {
      return binary(Remainder ? Op::urem : Op::udiv, X, Magnitude);
    });
  else if (!S.isLeaf() && D.isIntN(S.limb().Bits))
    return divideByLimb(A, D.trunc(S.limb().Bits), Remainder);
  else if (S.K != Shape::Memory)
    Q = unsignedQuotient(A, D);
  else
    return {};
  return Remainder ? A - Q * D : Q;
}

Val lowering::divideExactly(Op O, Val A, const APInt &D) {
  unsigned Zeros = D.countr_zero();
  if (O == Op::udiv)
    return (A >> Zeros) * D.lshr(Zeros).multiplicativeInverse();
  return ashr(A, Zeros) * D.ashr(Zeros).multiplicativeInverse();
}

Val lowering::divide(Op O, Val A, Val B) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  bool Remainder = isRemainder(O);
  Op Unsigned = Remainder ? Op::urem : Op::udiv;
  unsigned Active = std::max(A.activeBits(), B.activeBits());
  if (!S.isLeaf()) {
    // Use only the limbs that hold something. A signed dividend gets a spare
    // bit, since the narrow division must not overflow.
    if (isSigned(O) && Active < S.Bits)
      return binary(Unsigned, A, B);
    unsigned Needed = alignTo(
        isSigned(O) ? std::max(A.significantBits() + 1, B.significantBits())
                    : std::max(Active, 1u),
        S.limb().Bits);
    if (Needed < S.Bits) {
      const Shape &Narrow = S.withBits(Needed);
      Val X = resize(A, Narrow);
      return resize(binary(O, X, resize(B, Narrow)), S, getInfo(O).Extension);
    }
  }
  if (std::optional<APInt> D = B.constant())
    if (Val V = divideByConstant(O, A, *D))
      return V;

  if (S.isLeaf()) {
    if (const Shape *Wide = findWiderRegister(O, S, S.Bits))
      return promote(O, {A, B}, S, *Wide);
    Op Quotient = isSigned(O) ? Op::sdiv : Op::udiv;
    if (Remainder && Build.can(Quotient, S)) {
      A = pin(A);
      B = pin(B);
      return A - binary(Quotient, A, B) * B;
    }
    if (isSigned(O) && Build.can(Op::udiv, S))
      return divideMagnitudes(O, pin(A), pin(B), [&](Val X, Val Y) {
        return binary(Unsigned, X, Y);
      });
  }
  if (S.isVector())
    return byLanes(O, {A, B}, S);
  if (Val V = callIntegerRoutine(O, {A, B}, /*Unasked=*/!S.isLeaf()))
    return V;
  return Build.callHelper(getInfo(O).Name + "." + S.Type.getName(), {A, B}, S,
                          [O](ArrayRef<Val> X) {
                            return divideMagnitudes(
                                O, X[0], X[1], [O](Val N, Val D) {
                                  return divideUnsigned(N, D, isRemainder(O));
                                });
                          });
}
