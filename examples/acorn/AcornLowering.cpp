//===- AcornLowering.cpp - Custom operations and the calling convention ---===//

#include "Acorn.h"
#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;

static constexpr MCPhysReg Arguments[] = {Acorn::X10, Acorn::X11, Acorn::X12,
                                          Acorn::X13, Acorn::X14, Acorn::X15,
                                          Acorn::X16, Acorn::X17};
static constexpr MCPhysReg Results[] = {Acorn::X10, Acorn::X11};
static constexpr mvtkit::CallingConvention Convention = {
    Arguments, Results, Acorn::SP, Acorn::CALL, Acorn::JALR, Acorn::RET};

AcornTargetLowering::AcornTargetLowering(const TargetMachine &TM,
                                         const AcornSubtarget &STI)
    : TableLowering(TM, STI) {
  cantFail(applyTable(mvtkit::tables::Acorn, STI, Convention));
}

/// Gets the table's Custom operations: the two that give a whole product.
SDValue AcornTargetLowering::LowerOperation(SDValue Op,
                                            SelectionDAG &DAG) const {
  SDLoc DL(Op);
  auto Multiply = [&](unsigned Opcode) {
    return SDValue(DAG.getMachineNode(Opcode, DL, MVT::i32, Op.getOperand(0),
                                      Op.getOperand(1)),
                   0);
  };
  bool Signed = Op.getOpcode() == ISD::SMUL_LOHI;
  return DAG.getMergeValues(
      {Multiply(Acorn::MUL), Multiply(Signed ? Acorn::MULH : Acorn::MULHU)},
      DL);
}
