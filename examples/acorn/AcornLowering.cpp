//===- AcornLowering.cpp - Custom operations and the calling convention ---===//
//
// The legalizer has already turned every value into 32-bit words. They go in
// x10 to x17 and then on the stack, as on RISC-V.
//
//===----------------------------------------------------------------------===//

#include "Acorn.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;

AcornTargetLowering::AcornTargetLowering(const TargetMachine &TM,
                                         const AcornSubtarget &STI)
    : TableLowering(TM, STI) {
  cantFail(applyTable(mvtkit::tables::Acorn, STI, Acorn::SP));
}

SDValue AcornTargetLowering::LowerOperation(SDValue Op,
                                            SelectionDAG &DAG) const {
  SDLoc DL(Op);
  switch (Op.getOpcode()) {
  case ISD::UMUL_LOHI:
  case ISD::SMUL_LOHI: {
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
  case ISD::VASTART: {
    auto *Info = DAG.getMachineFunction().getInfo<AcornFunctionInfo>();
    return DAG.getStore(Op.getOperand(0), DL,
                        DAG.getFrameIndex(Info->VarArgsSlot, MVT::i32),
                        Op.getOperand(1), MachinePointerInfo());
  }
  default:
    llvm_unreachable("the table has no other Custom rule");
  }
}

static constexpr MCPhysReg ArgRegs[] = {Acorn::X10, Acorn::X11, Acorn::X12,
                                        Acorn::X13, Acorn::X14, Acorn::X15,
                                        Acorn::X16, Acorn::X17};
static constexpr int NumArgRegs = std::size(ArgRegs), NumResultRegs = 2;

/// Where argument word \p Word lies from SP at the call. A variadic function
/// stores the registers just below the rest.
static int getStackOffset(int Word) { return (Word - NumArgRegs) * 4; }

static SDValue readArgRegister(SDValue Chain, int Word, const SDLoc &DL,
                               SelectionDAG &DAG) {
  Register R =
      DAG.getMachineFunction().addLiveIn(ArgRegs[Word], &Acorn::GPRRegClass);
  return DAG.getCopyFromReg(Chain, DL, R, MVT::i32);
}

/// Copies \p Words to the first argument registers and makes \p Opcode read
/// them, after \p Operands.
static SDValue emitWithRegisters(unsigned Opcode, SDVTList Types, SDValue Chain,
                                 SmallVector<SDValue> Operands,
                                 ArrayRef<SDValue> Words, const SDLoc &DL,
                                 SelectionDAG &DAG) {
  SDValue Glue;
  for (auto [Word, R] : zip(Words, ArgRegs)) {
    Chain = DAG.getCopyToReg(Chain, DL, R, Word, Glue);
    Glue = Chain.getValue(1);
    Operands.push_back(DAG.getRegister(R, MVT::i32));
  }
  Operands.insert(Operands.begin(), Chain);
  if (Glue)
    Operands.push_back(Glue);
  return DAG.getNode(Opcode, DL, Types, Operands);
}

SDValue AcornTargetLowering::LowerFormalArguments(
    SDValue Chain, CallingConv::ID, bool IsVarArg,
    const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
    SelectionDAG &DAG, SmallVectorImpl<SDValue> &Values) const {
  MachineFunction &MF = DAG.getMachineFunction();
  auto MakeSlot = [&](int FirstWord, int Count) {
    return MF.getFrameInfo().CreateFixedObject(
        Count * 4, getStackOffset(FirstWord),
        /*IsImmutable=*/false, /*isAliased=*/true);
  };
  int NumWords = Ins.size();
  for (int Word = 0; Word < NumWords; ++Word)
    Values.push_back(
        Word < NumArgRegs
            ? readArgRegister(Chain, Word, DL, DAG)
            : DAG.getLoad(MVT::i32, DL, Chain,
                          DAG.getFrameIndex(MakeSlot(Word, 1), MVT::i32),
                          MachinePointerInfo()));
  if (!IsVarArg)
    return Chain;

  // One object, because va_arg walks from its start to its end.
  int Slot = MakeSlot(NumWords, std::max(NumArgRegs - NumWords, 1));
  MF.getInfo<AcornFunctionInfo>()->VarArgsSlot = Slot;
  for (int Word = NumWords; Word < NumArgRegs; ++Word)
    Chain = DAG.getStore(
        Chain, DL, readArgRegister(Chain, Word, DL, DAG),
        DAG.getObjectPtrOffset(DL, DAG.getFrameIndex(Slot, MVT::i32),
                               TypeSize::getFixed((Word - NumWords) * 4)),
        MachinePointerInfo());
  return Chain;
}

SDValue
AcornTargetLowering::LowerCall(CallLoweringInfo &Call,
                               SmallVectorImpl<SDValue> &Results) const {
  SelectionDAG &DAG = Call.DAG;
  MachineFunction &MF = DAG.getMachineFunction();
  const SDLoc &DL = Call.DL;
  SDValue Chain = Call.Chain;
  Call.IsTailCall = false;

  SmallVector<SDValue> Words;
  for (auto [Out, Value] : zip(Call.Outs, Call.OutVals)) {
    // A variadic i64 or double arrives whole, and starts at an even word.
    if (Out.Flags.isVarArg() && Out.Flags.getNonZeroOrigAlign() >= 8 &&
        Words.size() % 2)
      Words.push_back(DAG.getUNDEF(MVT::i32));
    Words.push_back(Value);
    if (!Out.Flags.isByVal())
      continue;
    unsigned Size = std::max(Out.Flags.getByValSize(), 1U);
    Align Alignment = Out.Flags.getNonZeroByValAlign();
    Words.back() = DAG.getFrameIndex(
        MF.getFrameInfo().CreateStackObject(Size, Alignment, false), MVT::i32);
    Chain =
        DAG.getMemcpy(Chain, DL, Words.back(), Value,
                      DAG.getConstant(Out.Flags.getByValSize(), DL, MVT::i32),
                      Alignment, false, false, nullptr, false,
                      MachinePointerInfo(), MachinePointerInfo());
  }

  int NumWords = Words.size();
  unsigned StackSize = std::max(getStackOffset(NumWords), 0);
  Chain = DAG.getCALLSEQ_START(Chain, StackSize, 0, DL);
  SDValue SP = DAG.getCopyFromReg(Chain, DL, Acorn::SP, MVT::i32);
  for (int Word = NumArgRegs; Word < NumWords; ++Word)
    Chain = DAG.getStore(Chain, DL, Words[Word],
                         DAG.getObjectPtrOffset(
                             DL, SP, TypeSize::getFixed(getStackOffset(Word))),
                         MachinePointerInfo());

  SDValue Callee = Call.Callee;
  if (auto *Global = dyn_cast<GlobalAddressSDNode>(Callee))
    Callee = DAG.getTargetGlobalAddress(Global->getGlobal(), DL, MVT::i32,
                                        Global->getOffset());
  SDValue Preserved = DAG.getRegisterMask(
      MF.getSubtarget().getRegisterInfo()->getCallPreservedMask(MF,
                                                                Call.CallConv));
  Chain =
      emitWithRegisters(AcornISD::CALL, DAG.getVTList(MVT::Other, MVT::Glue),
                        Chain, {Callee, Preserved}, Words, DL, DAG);
  Chain = DAG.getCALLSEQ_END(Chain, StackSize, 0, Chain.getValue(1), DL);

  SDValue Glue = Chain.getValue(1);
  for (MCPhysReg R : ArrayRef(ArgRegs).take_front(Call.Ins.size())) {
    Results.push_back(DAG.getCopyFromReg(Chain, DL, R, MVT::i32, Glue));
    Chain = Results.back().getValue(1);
    Glue = Results.back().getValue(2);
  }
  return Chain;
}

bool AcornTargetLowering::CanLowerReturn(
    CallingConv::ID, MachineFunction &, bool,
    const SmallVectorImpl<ISD::OutputArg> &Outs, LLVMContext &,
    const Type *) const {
  return Outs.size() <= NumResultRegs;
}

SDValue
AcornTargetLowering::LowerReturn(SDValue Chain, CallingConv::ID, bool,
                                 const SmallVectorImpl<ISD::OutputArg> &,
                                 const SmallVectorImpl<SDValue> &Values,
                                 const SDLoc &DL, SelectionDAG &DAG) const {
  return emitWithRegisters(AcornISD::RET, DAG.getVTList(MVT::Other), Chain, {},
                           Values, DL, DAG);
}

std::pair<unsigned, const TargetRegisterClass *>
AcornTargetLowering::getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI,
                                                  StringRef Constraint,
                                                  MVT Type) const {
  if (Constraint == "r")
    return {0, &Acorn::GPRRegClass};
  return TableLowering::getRegForInlineAsmConstraint(TRI, Constraint, Type);
}
