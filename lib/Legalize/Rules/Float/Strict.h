//===- Strict.h - Soft float with rounding modes and exceptions -----------===//

#ifndef MVTKIT_LIB_LEGALIZE_FLOAT_STRICT_H
#define MVTKIT_LIB_LEGALIZE_FLOAT_STRICT_H

#include "Legalize/Core/Builder.h"

namespace mvtkit::lowering {

/// What else an operation tells. Overflow and underflow are inexact too.
enum class Signal {
  None,
  /// None either, but the sign of this zero depends on the rounding mode.
  Cancelled,
  Inexact,
  Underflow,
  Overflow,
  Invalid,
  DivideByZero,
};

/// The shape of a Signal, and of an llvm::RoundingMode.
inline const Shape &signalShape(Builder &B) { return B.integer(8); }

/// Whether computeStrictly() has the ordinary operation \p O.
bool hasStrictForm(Op O);

/// Performs a scalar operation in a helper, by integers alone. Gives the result
/// and its Signal. Only a \p Signaling compare objects to a quiet NaN.
std::pair<Val, Val> computeStrictly(Op O, llvm::ArrayRef<Val> Args, Val Mode,
                                    const Shape &Result, bool Signaling);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_FLOAT_STRICT_H
