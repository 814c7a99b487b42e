//===- AcornISel.cpp - Instruction selection ------------------------------===//

#include "Acorn.h"
#include "llvm/CodeGen/SelectionDAGISel.h"

using namespace llvm;

namespace {

struct AcornDAGToDAGISel : SelectionDAGISel {
  using SelectionDAGISel::SelectionDAGISel;
  const AcornSubtarget *Subtarget = nullptr;

  bool runOnMachineFunction(MachineFunction &MF) override {
    Subtarget = &MF.getSubtarget<AcornSubtarget>();
    return SelectionDAGISel::runOnMachineFunction(MF);
  }

  void PreprocessISelDAG() override {
    Subtarget->getTargetLowering()->finishDAG(*CurDAG);
  }

  bool selectAddress(SDValue Address, SDValue &Base, SDValue &Offset) {
    int64_t Amount = 0;
    Base = Address;
    if (CurDAG->isBaseWithConstantOffset(Address) &&
        Address.getConstantOperandAPInt(1).isSignedIntN(12)) {
      Amount = Address.getConstantOperandAPInt(1).getSExtValue();
      Base = Address.getOperand(0);
    }
    if (auto *Slot = dyn_cast<FrameIndexSDNode>(Base))
      Base = CurDAG->getTargetFrameIndex(Slot->getIndex(), MVT::i32);
    Offset = CurDAG->getSignedTargetConstant(Amount, SDLoc(Address), MVT::i32);
    return true;
  }

  /// The operand of `la`, if \p N is the address of a symbol.
  SDValue selectSymbol(SDNode *N) {
    if (auto *G = dyn_cast<GlobalAddressSDNode>(N))
      return CurDAG->getTargetGlobalAddress(G->getGlobal(), SDLoc(N), MVT::i32,
                                            G->getOffset());
    if (auto *E = dyn_cast<ExternalSymbolSDNode>(N))
      return CurDAG->getTargetExternalSymbol(E->getSymbol(), MVT::i32);
    if (auto *C = dyn_cast<ConstantPoolSDNode>(N))
      return CurDAG->getTargetConstantPool(C->getConstVal(), MVT::i32,
                                           C->getAlign(), C->getOffset());
    if (auto *J = dyn_cast<JumpTableSDNode>(N))
      return CurDAG->getTargetJumpTable(J->getIndex(), MVT::i32);
    auto *B = cast<BlockAddressSDNode>(N);
    return CurDAG->getTargetBlockAddress(B->getBlockAddress(), MVT::i32,
                                         B->getOffset());
  }

  void Select(SDNode *N) override {
    if (N->isMachineOpcode())
      return N->setNodeId(-1);
    switch (N->getOpcode()) {
    case ISD::FrameIndex: {
      SDValue Slot, Offset;
      selectAddress(SDValue(N, 0), Slot, Offset);
      CurDAG->SelectNodeTo(N, Acorn::ADDI, MVT::i32, Slot, Offset);
      return;
    }
    case ISD::GlobalAddress:
    case ISD::ExternalSymbol:
    case ISD::ConstantPool:
    case ISD::JumpTable:
    case ISD::BlockAddress:
      CurDAG->SelectNodeTo(N, Acorn::LA, MVT::i32, selectSymbol(N));
      return;
    default:
      SelectCode(N);
    }
  }

#include "AcornGenDAGISel.inc"
};

} // namespace

FunctionPass *llvm::createAcornISel(TargetMachine &TM, CodeGenOptLevel Level) {
  static char ID;
  return new SelectionDAGISelLegacy(
      ID, std::make_unique<AcornDAGToDAGISel>(TM, Level));
}
