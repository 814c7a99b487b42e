//===- TableLegalizerInfo.h - GlobalISel's rules from a table -------------===//

#ifndef MVTKIT_CODEGEN_TABLELEGALIZERINFO_H
#define MVTKIT_CODEGEN_TABLELEGALIZERINFO_H

#include "mvtkit/Target/Target.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"

namespace mvtkit {

/// Gives each generic opcode the action of its operation in the table, and
/// resizes other types to the table's registers. Unlike SelectionDAG, this
/// holds register types such as `i24` as they are.
class TableLegalizerInfo : public llvm::LegalizerInfo {
public:
  explicit TableLegalizerInfo(Target Table);
  /// The rules point into the object.
  TableLegalizerInfo(const TableLegalizerInfo &) = delete;
  TableLegalizerInfo &operator=(const TableLegalizerInfo &) = delete;

  const Target &getTable() const { return T; }

  /// Gets the table's `Custom` operations. Leaves them alone unless overridden.
  bool legalizeCustom(llvm::LegalizerHelper &, llvm::MachineInstr &,
                      llvm::LostDebugLocObserver &) const override {
    return true;
  }

private:
  Target T;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_TABLELEGALIZERINFO_H
