//===- Float.h - Floating-point rules -------------------------------------===//
//
// An operation that the table lacks takes the first route that is open: a few
// other instructions of its type, a wider float where that is exact, a library,
// and soft float. Rules take scalars and vectors alike. One that returns null
// has emitted nothing that matters, and leaves the operation to the next route.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_FLOAT_FLOAT_H
#define MVTKIT_LIB_LEGALIZE_FLOAT_FLOAT_H

#include "Legalize/Rules/Float/Format.h"
#include "Legalize/Select/Expansion.h"

namespace mvtkit::lowering {

/// \name Values
/// @{
inline Format formatOf(const Shape &S) {
  return Format(S.Type.getFltSemantics());
}
inline bool hasElement(const Shape &S, VT Element) {
  return S.Type.getScalarType() == Element;
}
inline const Shape &withElement(const Shape &S, VT Element) {
  return S.withElement(S.B.shape(Element));
}
inline Val bitsOf(Val X) { return bitcast(X, X.shape().withBits(X.bits())); }
/// \p Factor times 2^Power in each lane of \p S, rounded to nearest.
Val number(const Shape &S, double Factor, int Power = 0);
inline Val unary(Op O, Val X) { return X.builder().op(O, X); }
/// \p X in another format, which may be its own.
Val convertFloat(Val X, const Shape &To);
Val isNaN(Val X);
/// \p N as an integer of \p Bits, or as near as that gets.
Val saturate(Val N, unsigned Bits);
/// \p X, after a trip through memory that nothing can be moved across.
Val fence(Val X);
/// \p High + \p Low, where High is that sum rounded to nearest, but rounded so
/// that the last bit is set if the sum is inexact. Rounding this once more, by
/// two bits at least, is like rounding the sum itself.
Val roundToOdd(Val High, Val Low);
/// @}

/// \name What the table has
/// @{
/// Whether the registers that hold \p S have \p O.
bool inHardware(Op O, const Shape &S);
/// Whether they have it and it is sure to round to nearest, so that formulas
/// can rely on it.
bool roundsInHardware(Op O, const Shape &S);
/// Whether compares of \p S need only the table's own.
bool comparesInHardware(const Shape &S);
/// Whether \p O converts \p From to \p To, whole or in pieces, natively.
bool convertsInHardware(Op O, const Shape &To, const Shape &From);
/// The first format that holds all values of \p S and that \p Suits, with the
/// lanes of S; or null. The type that \p O is promoted to comes first.
const Shape *findWider(Op O, const Shape &S,
                       llvm::function_ref<bool(const Shape &)> Suits);
/// @}

/// \name Routes
/// @{
/// Performs the request in \p Wide, and rounds its result.
Val widen(const Request &R, const Shape &Wide);
/// Calls the routine for a scalar request, if the platform has it. With
/// \p Asked, a rule vouches for it.
Val callLibrary(const Request &R, bool Asked = false);
/// Why callLibrary() has no routine for the request, and what to do about it.
std::string explainMissingRoutine(const Request &R);
/// Calls soft float for a scalar request.
Val callSoftFloat(const Request &R);
/// Goes lane by lane, to a library or to soft float.
Val callAnyRoutine(const Request &R);
/// Whether a formula on the bits of the operands is short enough to write out.
bool suitsFormula(const Request &R);
/// Builds a request without branches, by \p Formula. Where that is long, it
/// goes into a helper.
Val outline(const Request &R, Val (*Formula)(const Request &));
/// @}

/// \name Families of operations
/// @{
Val lowerSign(const Request &R);
Val lowerCanonicalize(const Request &R);
Val lowerClassTest(const Request &R);
Val lowerFloatCompare(const Request &R);
Val lowerMinMax(const Request &R);
Val lowerToIntegral(const Request &R);
Val lowerModf(const Request &R);
Val lowerLdexp(const Request &R);
Val lowerFrexp(const Request &R);
Val lowerFloatConversion(const Request &R);
Val lowerTranscendental(const Request &R);
void addAnchors(Catalogue &C);
void addIterations(Catalogue &C);
/// Anything that involves ppc_fp128. Returns null for what other families build
/// from simpler operations.
Val lowerDoubleDouble(const Request &R);
/// @}

/// Lowers a constrained intrinsic. \p Args lack the metadata operands.
Val lowerConstrained(Op O, llvm::CallBase &Call, llvm::ArrayRef<Val> Args,
                     const Shape &Result);

/// The bits of \p X, where x86_fp80's invalid encodings have been replaced by
/// what they are taken for. Magnitudes then compare as integers.
Val validBitsOf(Val X);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_FLOAT_FLOAT_H
