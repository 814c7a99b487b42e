//===- TableLowering.h - A TargetLowering that is set up from a table -----===//

#ifndef MVTKIT_CODEGEN_TABLELOWERING_H
#define MVTKIT_CODEGEN_TABLELOWERING_H

#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/CallingConvention.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "mvtkit/CodeGen/TransformInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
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
llvm::MVT getPointerCarrier(const llvm::DataLayout &DL, unsigned Space);
bool isGlobalISel(const llvm::TargetLoweringBase &TLI);

using OperationBuilder = llvm::function_ref<llvm::SDValue(
    Op, llvm::ArrayRef<llvm::SDValue>, llvm::SDVTList, const llvm::SDLoc &,
    llvm::SelectionDAG &)>;
llvm::SDValue buildOperation(Op O, llvm::ArrayRef<llvm::SDValue> Operands,
                             llvm::SDVTList Types, const llvm::SDLoc &DL,
                             llvm::SelectionDAG &DAG);
std::shared_ptr<Recipes> createCarrierRecipes(const Target &T);
void finishDAG(Recipes &Book, llvm::SelectionDAG &DAG, OperationBuilder Build);

llvm::SDValue lowerOperationCall(llvm::TargetLowering::CallLoweringInfo &Call,
                                 llvm::SmallVectorImpl<llvm::SDValue> &Results,
                                 OperationBuilder Build);
llvm::SDValue lowerArguments(const CallingConvention &CC, llvm::SDValue Chain,
                             llvm::ArrayRef<llvm::ISD::InputArg> Ins,
                             const llvm::SDLoc &DL, llvm::SelectionDAG &DAG,
                             llvm::SmallVectorImpl<llvm::SDValue> &Values);
llvm::SDValue lowerCall(const CallingConvention &CC,
                        llvm::TargetLowering::CallLoweringInfo &Call,
                        llvm::SmallVectorImpl<llvm::SDValue> &Results);
void selectCallFrames(llvm::SelectionDAG &DAG);
llvm::SDValue lowerFrameQuery(llvm::SDNode &N, llvm::SelectionDAG &DAG);
bool returnsInRegisters(const CallingConvention &CC,
                        llvm::CallingConv::ID Convention,
                        const llvm::MachineFunction &MF,
                        llvm::ArrayRef<llvm::MVT> Parts);
llvm::SDValue lowerReturn(const CallingConvention &CC, llvm::SDValue Chain,
                          llvm::ArrayRef<llvm::SDValue> Values,
                          const llvm::SDLoc &DL, llvm::SelectionDAG &DAG);
} // namespace detail

/// Derive a backend's lowering from this, and call applyTable() in its
/// constructor. LowerOperation() gets the table's `Custom` operations and,
/// without the default calls, `VASTART`.
template <class Base = llvm::TargetLowering> class TableLowering : public Base {
public:
  using Base::Base;

  /// The table with this subtarget's features. Only after applyTable().
  const Target &getTable() const { return *Resolved; }

  /// For the target machine's getTargetTransformInfo().
  llvm::TargetTransformInfo getTransformInfo(const llvm::Function &F) const {
    if (!TableCosts)
      TableCosts.emplace(getTable());
    return TableCosts->get(F, this);
  }

  /// A pointer of a width that has no MVT is carried like any other integer.
  llvm::MVT getPointerTy(const llvm::DataLayout &DL,
                         uint32_t Space = 0) const override {
    return detail::getPointerCarrier(DL, Space);
  }
  llvm::MVT getPointerMemTy(const llvm::DataLayout &DL,
                            uint32_t Space = 0) const override {
    return detail::getPointerCarrier(DL, Space);
  }
  unsigned getVectorIdxWidth(const llvm::DataLayout &DL) const override {
    return detail::isGlobalISel(*this) ? DL.getPointerSizeInBits()
                                       : getPointerTy(DL).getSizeInBits();
  }
  llvm::MVT getScalarShiftAmountTy(const llvm::DataLayout &DL,
                                   llvm::EVT) const override {
    return this->isTypeLegal(getPointerTy(DL))
               ? getPointerTy(DL)
               : this->getRegisterType(llvm::MVT::i8);
  }
  llvm::MVT getPreferredSwitchConditionType(llvm::LLVMContext &Context,
                                            llvm::EVT Type) const override {
    return getTable().isRegisterType(fromEVT(Type))
               ? llvm::MVT::i1
               : Base::getPreferredSwitchConditionType(Context, Type);
  }
  /// An assembler has no directive for an entry of three bytes.
  bool areJTsAllowed(const llvm::Function *F) const override {
    return llvm::isPowerOf2_32(F->getDataLayout().getPointerSizeInBits()) &&
           Base::areJTsAllowed(F);
  }
  bool shouldFormOverflowOp(unsigned Opcode, llvm::EVT Type,
                            bool) const override {
    return getTable().findInstruction({getOpForISD(Opcode), fromEVT(Type)}) !=
           Op::none;
  }
  /// In inline assembly, "r" is the register that holds the operand's type.
  std::pair<unsigned, const llvm::TargetRegisterClass *>
  getRegForInlineAsmConstraint(const llvm::TargetRegisterInfo *TRI,
                               llvm::StringRef Constraint,
                               llvm::MVT Type) const override {
    auto Found = Base::getRegForInlineAsmConstraint(TRI, Constraint, Type);
    if (Found.second || Constraint != "r")
      return Found;
    bool IsKnown = Type.isValid() && Type != llvm::MVT::Other;
    return {0, this->getRegClassFor(
                   this->getRegisterType(IsKnown ? Type : llvm::MVT::i8))};
  }
  /// Otherwise the combiner makes a shuffle of what one was just expanded to.
  bool isShuffleMaskLegal(llvm::ArrayRef<int>, llvm::EVT Type) const override {
    return this->isOperationLegalOrCustom(llvm::ISD::VECTOR_SHUFFLE, Type);
  }
  bool shouldExpandBuildVectorWithShuffles(llvm::EVT Type,
                                           unsigned Defined) const override {
    return isShuffleMaskLegal({}, Type) &&
           Base::shouldExpandBuildVectorWithShuffles(Type, Defined);
  }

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

  /// Expands the simple nodes that SelectionDAG has made up and the table
  /// lacks, and completes the default calls. Call it from PreprocessISelDAG().
  void finishDAG(llvm::SelectionDAG &DAG) const {
    if (TableCalls)
      detail::selectCallFrames(DAG);
    if (!TableRecipes)
      TableRecipes = detail::createCarrierRecipes(getTable());
    detail::finishDAG(*TableRecipes, DAG, [this](auto &&...Args) {
      return buildOperation(Args...);
    });
  }

  /// The node for \p O, one of the operations that IR lacks. Override this for
  /// those that SelectionDAG lacks too, such as `sumul_high` and `smul_wide`,
  /// which otherwise become the nodes that compute them.
  virtual llvm::SDValue buildOperation(Op O,
                                       llvm::ArrayRef<llvm::SDValue> Operands,
                                       llvm::SDVTList Types,
                                       const llvm::SDLoc &DL,
                                       llvm::SelectionDAG &DAG) const {
    return detail::buildOperation(O, Operands, Types, DL, DAG);
  }

  /// \name The default calls
  /// @{
  llvm::SDValue LowerFormalArguments(
      llvm::SDValue Chain, llvm::CallingConv::ID ID, bool IsVarArg,
      const llvm::SmallVectorImpl<llvm::ISD::InputArg> &Ins,
      const llvm::SDLoc &DL, llvm::SelectionDAG &DAG,
      llvm::SmallVectorImpl<llvm::SDValue> &Values) const override {
    return TableCalls ? detail::lowerArguments(*TableCalls, Chain, Ins, DL, DAG,
                                               Values)
                      : Base::LowerFormalArguments(Chain, ID, IsVarArg, Ins, DL,
                                                   DAG, Values);
  }
  llvm::SDValue
  LowerCall(llvm::TargetLowering::CallLoweringInfo &Call,
            llvm::SmallVectorImpl<llvm::SDValue> &Results) const override {
    if (llvm::SDValue Chain = lowerOperationCall(Call, Results))
      return Chain;
    return TableCalls ? detail::lowerCall(*TableCalls, Call, Results)
                      : Base::LowerCall(Call, Results);
  }
  bool CanLowerReturn(llvm::CallingConv::ID ID, llvm::MachineFunction &MF,
                      bool IsVarArg,
                      const llvm::SmallVectorImpl<llvm::ISD::OutputArg> &Outs,
                      llvm::LLVMContext &Context,
                      const llvm::Type *Type) const override {
    if (!TableCalls)
      return Base::CanLowerReturn(ID, MF, IsVarArg, Outs, Context, Type);
    llvm::SmallVector<llvm::MVT> Parts;
    for (const llvm::ISD::OutputArg &Out : Outs)
      Parts.push_back(Out.VT);
    return detail::returnsInRegisters(*TableCalls, ID, MF, Parts);
  }
  llvm::SDValue
  LowerReturn(llvm::SDValue Chain, llvm::CallingConv::ID ID, bool IsVarArg,
              const llvm::SmallVectorImpl<llvm::ISD::OutputArg> &Outs,
              const llvm::SmallVectorImpl<llvm::SDValue> &Values,
              const llvm::SDLoc &DL, llvm::SelectionDAG &DAG) const override {
    return TableCalls
               ? detail::lowerReturn(*TableCalls, Chain, Values, DL, DAG)
               : Base::LowerReturn(Chain, ID, IsVarArg, Outs, Values, DL, DAG);
  }
  /// @}

  /// SelectionDAG multiplies by constants of its own accord, to index arrays
  /// and to fill memory. With no multiplier, this makes shifts and adds of
  /// them. An override should pass on the nodes that it leaves alone.
  llvm::SDValue PerformDAGCombine(
      llvm::SDNode *N,
      llvm::TargetLowering::DAGCombinerInfo &Info) const override {
    if (!getTable().hasRuntimeLibrary())
      if (llvm::SDValue Sum = detail::expandConstantMultiply(N, Info.DAG))
        return Sum;
    if (TableCalls)
      if (llvm::SDValue Address = detail::lowerFrameQuery(*N, Info.DAG))
        return Address;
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
  /// Likewise, and lowers calls, arguments and returns by \p Calls.
  llvm::Error applyTable(const Table &T, const llvm::TargetSubtargetInfo &STI,
                         const CallingConvention &Calls) {
    TableCalls = Calls;
    return applyTable(T, STI, Calls.StackPointer);
  }

  /// TablePassConfig hands over each operation that IR lacks as a call. Returns
  /// the chain if \p Call is one. An override of LowerCall() must ask this
  /// first.
  llvm::SDValue
  lowerOperationCall(llvm::TargetLowering::CallLoweringInfo &Call,
                     llvm::SmallVectorImpl<llvm::SDValue> &Results) const {
    return detail::lowerOperationCall(Call, Results, [this](auto &&...Args) {
      return buildOperation(Args...);
    });
  }

private:
  std::optional<Target> Resolved;
  std::optional<CallingConvention> TableCalls;
  mutable std::optional<TransformInfo> TableCosts;
  mutable std::shared_ptr<detail::Recipes> TableRecipes;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_TABLELOWERING_H
