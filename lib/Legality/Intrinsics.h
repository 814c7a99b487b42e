//===- Intrinsics.h - The overloaded intrinsics that are no operation -----===//

#ifndef MVTKIT_LIB_LEGALITY_INTRINSICS_H
#define MVTKIT_LIB_LEGALITY_INTRINSICS_H

#include "llvm/IR/Intrinsics.h"

namespace mvtkit {

/// What becomes of such an intrinsic where one of its types is not legal.
enum class Treatment {
  /// It is replaced by what it means.
  Legalized,
  /// It stays, behind glue, for the backend or for LLVM's own passes.
  Boundary,
  /// It is not known here.
  Reported,
};

/// An intrinsic with fixed types, or of some target, is a boundary.
Treatment getTreatment(llvm::Intrinsic::ID ID);

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALITY_INTRINSICS_H
