//===- TableLowering.h - A TargetLowering that is set up from a table -----===//

#ifndef MVTKIT_CODEGEN_TABLELOWERING_H
#define MVTKIT_CODEGEN_TABLELOWERING_H

#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <optional>

namespace mvtkit {

/// The parts of TableLowering that do not depend on its base class.
namespace detail {
llvm::Error configureLowering(llvm::TargetLoweringBase &TLI, const Target &T,
                              const llvm::TargetRegisterInfo &TRI,
                              llvm::Register StackPointer);
llvm::TargetLoweringBase::LegalizeTypeAction getVectorAction(const Target &T,
                                                             VT Type);
llvm::SDValue expandConstantMultiply(llvm::SDNode *N, llvm::SelectionDAG &DAG);
bool hasAccess(const Target &T, Op O, llvm::EVT Type, unsigned Space);
void splitShifts(const Target &T, llvm::SelectionDAG &DAG);
} // namespace detail

/// Derive a backend's lowering from this, and call applyTable() in its
/// constructor. LowerOperation() gets the table's `Custom` operations, and
/// `VASTART`.
template <class Base = llvm::TargetLowering> class TableLowering : public Base {
public:
  using Base::Base;

  /// The table with this subtarget's features. Only after applyTable().
  const Target &getTable() const { return *Resolved; }

  llvm::TargetLoweringBase::LegalizeTypeAction
  getPreferredVectorAction(llvm::MVT Type) const override {
    return detail::getVectorAction(getTable(), fromMVT(Type));
  }

  /// A mask register if there is one, and otherwise full-width lanes.
  llvm::EVT getSetCCResultType(const llvm::DataLayout &,
                               llvm::LLVMContext &Context,
                               llvm::EVT Type) const override {
    if (!Type.isVector())
      return this->getRegisterType(llvm::MVT::i1);
    llvm::EVT Mask = Type.changeVectorElementType(Context, llvm::MVT::i1);
    return this->isTypeLegal(Mask) ? Mask
                                   : Type.changeVectorElementTypeToInteger();
  }

  bool allowsMisalignedMemoryAccesses(llvm::EVT, unsigned, llvm::Align,
                                      llvm::MachineMemOperand::Flags,
                                      unsigned *Fast) const override {
    if (Fast)
      *Fast = getTable().hasUnalignedAccess();
    return getTable().hasUnalignedAccess();
  }
  bool allowsMisalignedMemoryAccesses(llvm::LLT, unsigned Space,
                                      llvm::Align Alignment,
                                      llvm::MachineMemOperand::Flags Flags,
                                      unsigned *Fast) const override {
    return TableLowering::allowsMisalignedMemoryAccesses(
        llvm::EVT(), Space, Alignment, Flags, Fast);
  }

  /// Keeps the combiner from making up an access that the target lacks.
  bool shouldReduceLoadWidth(llvm::SDNode *Load, llvm::ISD::LoadExtType Ext,
                             llvm::EVT Narrow,
                             std::optional<unsigned> Offset) const override {
    return detail::hasAccess(
               getTable(), Op::load, Narrow,
               llvm::cast<llvm::MemSDNode>(Load)->getAddressSpace()) &&
           Base::shouldReduceLoadWidth(Load, Ext, Narrow, Offset);
  }
  bool canMergeStoresTo(unsigned Space, llvm::EVT Merged,
                        const llvm::MachineFunction &MF) const override {
    return detail::hasAccess(getTable(), Op::store, Merged, Space) &&
           Base::canMergeStoresTo(Space, Merged, MF);
  }

  /// The combiner merges shifts by the constants that the table has into one
  /// that it lacks. This parts them again: call it from PreprocessISelDAG().
  void splitShifts(llvm::SelectionDAG &DAG) const {
    detail::splitShifts(getTable(), DAG);
  }

  /// SelectionDAG multiplies by constants of its own accord, to index arrays
  /// and to fill memory. With no multiplier, this makes shifts and adds of
  /// them. An override should pass on the nodes that it leaves alone.
  llvm::SDValue PerformDAGCombine(
      llvm::SDNode *N,
      llvm::TargetLowering::DAGCombinerInfo &Info) const override {
    if (!getTable().hasRuntimeLibrary())
      if (llvm::SDValue Sum = detail::expandConstantMultiply(N, Info.DAG))
        return Sum;
    return Base::PerformDAGCombine(N, Info);
  }

protected:
  /// Adds the register classes, sets every action, and computes the register
  /// properties. Each register file needs a register class of the same name in
  /// \p STI, whose register info must already exist. \p T must outlive this.
  llvm::Error applyTable(const Table &T, const llvm::TargetSubtargetInfo &STI,
                         llvm::Register StackPointer = {}) {
    Resolved.emplace(resolveFeatures(T, STI));
    return detail::configureLowering(*this, *Resolved, *STI.getRegisterInfo(),
                                     StackPointer);
  }

private:
  std::optional<Target> Resolved;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_TABLELOWERING_H
