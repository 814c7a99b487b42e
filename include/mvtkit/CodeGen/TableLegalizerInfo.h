//===- TableLegalizerInfo.h - GlobalISel's rules from a table -------------===//

#ifndef MVTKIT_CODEGEN_TABLELEGALIZERINFO_H
#define MVTKIT_CODEGEN_TABLELEGALIZERINFO_H

#include "mvtkit/Target/Target.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineIRBuilder;
} // namespace llvm

namespace mvtkit {

namespace detail {
class Recipes;
} // namespace detail

/// How a table without a register for `i1` holds a compare's result or a carry.
enum class Conditions : uint8_t {
  /// As `s1`, whose other bits are the selector's concern.
  AsBits,
  /// As SelectionDAG does, and so as imported patterns expect: 0 or 1 in an
  /// integer register, and 0 or -1 in a lane.
  InRegisters,
};

/// Gives each generic opcode the action of its operation in the table, and
/// resizes other types to the table's registers. Unlike SelectionDAG, this
/// holds register types such as `i24` as they are.
class TableLegalizerInfo : public llvm::LegalizerInfo {
public:
  explicit TableLegalizerInfo(Target Table,
                              Conditions Held = Conditions::AsBits);
  /// The rules point into the object.
  TableLegalizerInfo(const TableLegalizerInfo &) = delete;
  TableLegalizerInfo &operator=(const TableLegalizerInfo &) = delete;
  ~TableLegalizerInfo() override;

  const Target &getTable() const { return T; }

  /// Gets the table's `Custom` operations and `G_VASTART`. Leaves them alone
  /// unless overridden.
  virtual bool lowerCustom(llvm::LegalizerHelper &,
                           llvm::MachineInstr &) const {
    return true;
  }

  /// Builds \p O, one of the operations that IR lacks. Override this for those
  /// that GlobalISel lacks too, such as `sumul_high` and `smul_wide`, which
  /// otherwise become the instructions that compute them.
  virtual void buildOperation(Op O, llvm::ArrayRef<llvm::Register> Results,
                              llvm::ArrayRef<llvm::Register> Operands,
                              llvm::MachineIRBuilder &B) const;

  /// Expands what LLVM cannot, and what depends on a predicate or a constant.
  /// An override must pass on the instructions that it leaves alone.
  bool legalizeCustom(llvm::LegalizerHelper &Helper, llvm::MachineInstr &MI,
                      llvm::LostDebugLocObserver &Locations) const override;
  /// Finds a function's own frame and return address, and 0 for its callers'.
  bool legalizeIntrinsic(llvm::LegalizerHelper &Helper,
                         llvm::MachineInstr &MI) const override;

private:
  Target T;
  mutable std::unique_ptr<detail::Recipes> Book;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_TABLELEGALIZERINFO_H
