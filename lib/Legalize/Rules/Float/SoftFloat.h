//===- SoftFloat.h - Floating point as integer code, for any format -------===//
//
// The bodies of the helpers for IEEE 754 operations: round to nearest even,
// subnormals kept, no flags. They are defined on every input, and a NaN operand
// comes back quieted.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_FLOAT_SOFTFLOAT_H
#define MVTKIT_LIB_LEGALIZE_FLOAT_SOFTFLOAT_H

#include "Legalize/Core/Label.h"
#include "Legalize/Rules/Float/Format.h"

namespace mvtkit::lowering {

/// The narrowest register, or else run of registers, that holds \p Bits.
const Shape &wholeRegisters(Builder &B, int Bits);

inline Val isNegative(Val X) { return slt(X, 0); }
inline Val hasBit(Val X, int Bit) {
  return ne(X & llvm::APInt::getOneBitSet(X.bits(), Bit), 0);
}
inline Val lacksBit(Val X, int Bit) {
  return eq(X & llvm::APInt::getOneBitSet(X.bits(), Bit), 0);
}
/// The bits of \p X from \p Low on, which may be negative, as a \p To.
inline Val bitsFrom(Val X, int Low, const Shape &To) {
  return Low >= 0 ? zext(X >> Low, To) : zext(X, To) << -Low;
}

/// How numbers of one format lie in a table's integers.
class SoftFormat {
public:
  SoftFormat(Builder &B, VT Type);

  /// From stored bits to the packed form in a Word, and back.
  Val decode(Val Stored) const;
  Val encode(Val Packed) const;

  Val word(const llvm::APInt &Bits) const {
    return B.constant(Word, Bits.zext(Word.Bits));
  }
  /// The sign, the exponent field and what else fits, from the top of a Power.
  Val top(Val X) const {
    return bitsFrom(X, F.packedBits() - int(Power.Bits), Power);
  }
  Val field(Val X) const {
    return top(X) << 1 >> (Power.Bits - F.ExponentBits);
  }
  Val sign(Val X) const { return X & word(F.sign()); }
  Val magnitude(Val X) const { return X & word(F.magnitudeMask()); }
  Val fraction(Val X) const { return X & word(F.fractionMask()); }
  /// Of a normal number. The second has the leading one at the top of a \p To.
  Val significand(Val X) const { return fraction(X) | word(F.leadingOne()); }
  Val leftAligned(Val X, const Shape &To) const;

  Val isZero(Val X) const { return eq(magnitude(X), 0); }
  /// Whether the field is from \p Low up to, and without, \p High.
  Val fieldWithin(Val X, int Low, int High) const {
    return compareField(Op::icmp_slt, X, Low, High);
  }
  Val fieldOutside(Val X, int Low, int High) const {
    return compareField(Op::icmp_sge, X, Low, High);
  }

  /// An operand's parts. They are right as they stand for a normal number, and
  /// after normalize() for a subnormal one.
  struct Parts {
    Val Packed, Exponent, Significand;
  };
  Parts unpack(Val X) const { return {X, field(X), significand(X)}; }
  /// How many bits \p Significand, which is not zero, is short of a full one.
  /// Null where a loop does better than a count.
  Val countShortfall(Val Significand) const;
  /// Gives a subnormal its leading one and an exponent below 1. \p First runs
  /// before that, and must jump away if \p X can be zero.
  void normalize(Parts &X, llvm::function_ref<void()> First = nullptr) const;
  /// The width of the widest integer register that has \p O, or 0.
  int widestWith(Op O) const;

  Builder &B;
  const VT Type;
  const Format F;
  /// The precision.
  const int P;
  /// Holds a packed number, and so a significand with five bits to spare.
  const Shape &Word;
  /// Holds what follows a significand: one register, where that has a byte.
  const Shape &Rest;
  /// Holds a signed exponent, even of a product of subnormals.
  const Shape &Power;
  /// Size matters more than speed.
  const bool Small;

private:
  Val compareField(Op Predicate, Val X, int Low, int High) const;
};

/// Writes one helper. Each operation takes packed numbers, and gives its result
/// on the path that does not end early.
class SoftFloat : public SoftFormat {
public:
  SoftFloat(VT Type, const Shape &Returned);
  /// Joins \p Last and the early results.
  Val finish(Val Last);

  Val add(Val X, Val Y);
  Val multiply(Val X, Val Y);
  Val divide(Val X, Val Y);
  Val remainder(Val X, Val Y);
  Val fusedMultiplyAdd(Val X, Val Y, Val Z);
  Val squareRoot(Val X);
  /// \p Predicate is oeq, one, olt or ole.
  Val compare(Op Predicate, Val X, Val Y);

  Val fromFloat(const SoftFormat &Source, Val X);
  Val fromInteger(Val N, bool Signed);
  /// Serves both signednesses. Gives any number where the result does not fit.
  Val toInteger(Val X);
  Val toIntegerSaturating(Val X, bool Signed);
  Val ldexp(Val X, Val N);
  Val frexp(Val X);

private:
  /// A whole number and the fraction that follows it. The top bit of Rest is
  /// worth a half, and Lost is not zero if any bit below Rest was set.
  struct Inexact {
    Val Whole, Rest, Lost;
    /// Unless it is shifted right, the fraction may be exactly a half.
    bool MayTie = true;
  };

  /// \name Ending early
  /// @{
  void giveIf(Val Condition, Odds Chance, llvm::function_ref<Val()> Value);
  void giveIf(Val Condition, Operand Value, Odds Chance = Odds::Even);
  /// Ends with the first NaN, or else for an infinity with \p IfInfinite.
  void giveUnlessFinite(llvm::ArrayRef<Parts> Operands,
                        llvm::function_ref<Val()> IfInfinite);
  void normalizeOrGive(Parts &X, llvm::function_ref<Val()> IfZero);
  /// @}

  /// \name Rounding
  /// @{
  Inexact split(Val X, int LowBits);
  Inexact splitNormalized(Val X, Val &Exponent);
  Inexact shiftRight(Val X, Val Count, Val IfNegligible);
  void shiftLeftOnce(Inexact &X);
  Val nearest(Val Head, const Inexact &X);
  Val roundNormal(Val Sign, Val Exponent, const Inexact &X);
  Val round(Val Sign, Val Exponent, const Inexact &X);
  Val roundInLine(Val Sign, Val Exponent, const Inexact &X);
  /// @}

  Val cancel(Val Sign, Val Field, Val Difference);
  void giveIfModerate(Op O, Val X, Val Y,
                      llvm::function_ref<Inexact(Val &)> Significand);
  Inexact product(Val X, Val Y);
  Inexact normalProduct(Val X, Val Y, Val &Exponent);
  Inexact quotient(Val X, Val Y, Val &Exponent);
  Val reciprocal(Val Divisor);
  Val integerPart(Val X, int Bits, llvm::function_ref<Val()> Otherwise);

  Val Result;
  Label End;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_FLOAT_SOFTFLOAT_H
