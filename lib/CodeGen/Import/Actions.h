//===- Actions.h - What a live backend does with an operation -------------===//

#ifndef MVTKIT_LIB_CODEGEN_IMPORT_ACTIONS_H
#define MVTKIT_LIB_CODEGEN_IMPORT_ACTIONS_H

#include "mvtkit/Target/Table.h"

namespace llvm {
class LegalizerInfo;
class TargetLowering;
class TargetSubtargetInfo;
} // namespace llvm

namespace mvtkit {

/// The order in which people list types: by element, and then by lane count.
inline bool comesBefore(VT A, VT B) {
  return std::tuple(A.isVector(), A.isScalableVT(), A.getScalarType(), A) <
         std::tuple(B.isVector(), B.isScalableVT(), B.getScalarType(), B);
}

struct ImportedAction {
  Action Act;
  VT PromoteTo = {};
};

/// Whether a backend's vector unit would compute \p O on \p Type, and so read
/// its subnormals.
bool usesVectorFloatUnit(Op O, VT Type);

/// Each returns nothing where the table's default should stand.
std::optional<ImportedAction> readAction(const llvm::TargetLowering &TLI, Op O,
                                         VT Type);
std::optional<ImportedAction> readAction(const llvm::LegalizerInfo &LI, Op O,
                                         VT Type);

/// Adds to \p T what is known of the backend beyond its own claims.
void applyCorrections(OwnedTable &T, const llvm::TargetSubtargetInfo &STI);

} // namespace mvtkit

#endif // MVTKIT_LIB_CODEGEN_IMPORT_ACTIONS_H
