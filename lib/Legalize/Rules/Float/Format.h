//===- Format.h - The fields of a binary floating-point format ------------===//

#ifndef MVTKIT_LIB_LEGALIZE_FLOAT_FORMAT_H
#define MVTKIT_LIB_LEGALIZE_FLOAT_FORMAT_H

#include "llvm/ADT/APFloat.h"

namespace mvtkit {

/// A sign, an exponent field and a fraction, as IEEE 754 packs them.
///
/// x86_fp80 also stores its leading one. Without that bit it is a 79-bit IEEE
/// format, and the masks here are those of that packed form.
struct Format {
  /// \p Semantics is that of an IR type other than ppc_fp128.
  explicit Format(const llvm::fltSemantics &Semantics)
      : Semantics(&Semantics),
        Precision(llvm::APFloat::semanticsPrecision(Semantics)),
        Bias(llvm::APFloat::semanticsMaxExponent(Semantics)),
        ExponentBits(llvm::Log2_32(Bias + 1) + 1),
        StoredBits(llvm::APFloat::getSizeInBits(Semantics)) {}

  const llvm::fltSemantics *Semantics;
  /// The bits of a significand, with its leading one.
  int Precision;
  int Bias;
  int ExponentBits;
  int StoredBits;

  int fractionBits() const { return Precision - 1; }
  int packedBits() const { return ExponentBits + Precision; }
  bool storesLeadingOne() const { return StoredBits != packedBits(); }
  /// The exponent field of infinities and NaNs.
  int maxField() const { return 2 * Bias + 1; }

  llvm::APInt sign() const { return llvm::APInt::getSignMask(packedBits()); }
  llvm::APInt magnitudeMask() const { return sign() - 1; }
  /// The number that has exponent field \p Field and no fraction.
  llvm::APInt withField(int Field) const {
    return llvm::APInt(packedBits(), Field) << fractionBits();
  }
  llvm::APInt leadingOne() const { return withField(1); }
  llvm::APInt fractionMask() const { return leadingOne() - 1; }
  llvm::APInt infinity() const { return withField(maxField()); }
  llvm::APInt quietBit() const { return leadingOne().lshr(1); }
  llvm::APInt quietNaN() const { return infinity() | quietBit(); }

  /// Every value of \p Other is a value of this format.
  bool contains(const Format &Other) const {
    return Precision >= Other.Precision && Bias >= Other.Bias;
  }
};

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALIZE_FLOAT_FORMAT_H
