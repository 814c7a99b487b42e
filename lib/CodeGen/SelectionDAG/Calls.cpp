//===- Calls.cpp - The default call lowering for SelectionDAG -------------===//
//
// It makes machine nodes, so that a backend needs no node or pattern for calls.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/OperationCalls.h"
#include "CodeGen/Places.h"
#include "mvtkit/CodeGen/TableLowering.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace mvtkit;

static const TargetRegisterClass &getClass(const MachineFunction &MF,
                                           MVT Type) {
  return *MF.getSubtarget().getTargetLowering()->getRegClassFor(Type);
}

/// Copies each value to its register, and makes \p Opcode read them after
/// \p Operands. Returns its chain, beside which is its glue.
static SDValue emitReading(unsigned Opcode, SmallVector<SDValue> Operands,
                           ArrayRef<std::pair<MCRegister, SDValue>> Values,
                           SDValue Chain, const SDLoc &DL, SelectionDAG &DAG) {
  SDValue Glue;
  for (auto [R, V] : Values) {
    Chain = DAG.getCopyToReg(Chain, DL, R, V, Glue);
    Glue = Chain.getValue(1);
    Operands.push_back(DAG.getRegister(R, V.getValueType()));
  }
  Operands.push_back(Chain);
  if (Glue)
    Operands.push_back(Glue);
  return {DAG.getMachineNode(Opcode, DL, MVT::Other, MVT::Glue, Operands), 0};
}

SDValue mvtkit::detail::lowerArguments(const CallingConvention &CC,
                                       SDValue Chain,
                                       ArrayRef<ISD::InputArg> Ins,
                                       const SDLoc &DL, SelectionDAG &DAG,
                                       SmallVectorImpl<SDValue> &Values) {
  MachineFunction &MF = DAG.getMachineFunction();
  checkCallForm(MF,
                MF.getFunction().isVarArg() ||
                    any_of(Ins, [](auto &In) { return In.Flags.isByVal(); }),
                /*IsMustTail=*/false);
  Places Next(CC.Arguments, MF);
  MVT Pointer = DAG.getTargetLoweringInfo().getFrameIndexTy(MF.getDataLayout());
  for (const ISD::InputArg &In : Ins) {
    const TargetRegisterClass &Class = getClass(MF, In.VT);
    Places::Place At = Next.take(Class);
    if (At.Register) {
      Values.push_back(DAG.getCopyFromReg(
          Chain, DL, MF.addLiveIn(At.Register, &Class), In.VT));
      continue;
    }
    int Slot = MF.getFrameInfo().CreateFixedObject(
        In.VT.getStoreSize(), At.Offset, /*IsImmutable=*/true);
    Values.push_back(
        DAG.getLoad(In.VT, DL, Chain, DAG.getFrameIndex(Slot, Pointer),
                    MachinePointerInfo::getFixedStack(MF, Slot), At.Alignment));
  }
  return Chain;
}

SDValue mvtkit::detail::lowerCall(const CallingConvention &CC,
                                  TargetLowering::CallLoweringInfo &Call,
                                  SmallVectorImpl<SDValue> &Results) {
  SelectionDAG &DAG = Call.DAG;
  MachineFunction &MF = DAG.getMachineFunction();
  const TargetSubtargetInfo &STI = MF.getSubtarget();
  const SDLoc &DL = Call.DL;
  checkCallForm(
      MF,
      Call.IsVarArg ||
          any_of(Call.Outs, [](auto &Out) { return Out.Flags.isByVal(); }),
      Call.CB && Call.CB->isMustTailCall());
  Call.IsTailCall = false;

  Places Next(CC.Arguments, MF);
  SmallVector<std::pair<MCRegister, SDValue>> InRegisters;
  SmallVector<std::pair<Places::Place, SDValue>> OnStack;
  for (auto [Out, V] : zip(Call.Outs, Call.OutVals))
    if (Places::Place At = Next.take(getClass(MF, Out.VT)); At.Register)
      InRegisters.push_back({At.Register, V});
    else
      OnStack.push_back({At, V});

  MVT Pointer = DAG.getTargetLoweringInfo().getFrameIndexTy(MF.getDataLayout());
  SDValue Chain = DAG.getCALLSEQ_START(Call.Chain, Next.getStackSize(), 0, DL);
  if (!OnStack.empty()) {
    SDValue Top = DAG.getCopyFromReg(Chain, DL, CC.StackPointer, Pointer);
    SmallVector<SDValue> Stores;
    for (auto [At, V] : OnStack)
      Stores.push_back(DAG.getStore(
          Top.getValue(1), DL, V,
          DAG.getObjectPtrOffset(DL, Top, TypeSize::getFixed(At.Offset)),
          MachinePointerInfo::getStack(MF, At.Offset), At.Alignment));
    Chain = DAG.getTokenFactor(DL, Stores);
  }

  SDValue Callee = Call.Callee;
  if (auto *Global = dyn_cast<GlobalAddressSDNode>(Callee))
    Callee = DAG.getTargetGlobalAddress(
        Global->getGlobal(), DL, Callee.getValueType(), Global->getOffset());
  else if (auto *Symbol = dyn_cast<ExternalSymbolSDNode>(Callee))
    Callee =
        DAG.getTargetExternalSymbol(Symbol->getSymbol(), Callee.getValueType());
  SDValue Preserved = DAG.getRegisterMask(
      STI.getRegisterInfo()->getCallPreservedMask(MF, Call.CallConv));
  Chain = emitReading(Callee == Call.Callee ? CC.IndirectCall : CC.Call,
                      {Callee, Preserved}, InRegisters, Chain, DL, DAG);
  Chain =
      DAG.getCALLSEQ_END(Chain, Next.getStackSize(), 0, Chain.getValue(1), DL);

  Places Returned(CC.Results, MF);
  SDValue Glue = Chain.getValue(1);
  for (const ISD::InputArg &In : Call.Ins) {
    MCRegister R = Returned.take(getClass(MF, In.VT)).Register;
    Results.push_back(DAG.getCopyFromReg(Chain, DL, R, In.VT, Glue));
    Chain = Results.back().getValue(1);
    Glue = Results.back().getValue(2);
  }
  return Chain;
}

void mvtkit::detail::selectCallFrames(SelectionDAG &DAG) {
  const TargetInstrInfo &TII = *DAG.getSubtarget().getInstrInfo();
  for (SDNode *N : to_vector(make_pointer_range(DAG.allnodes()))) {
    bool Starts = N->getOpcode() == ISD::CALLSEQ_START;
    if (!Starts && N->getOpcode() != ISD::CALLSEQ_END)
      continue;
    // A machine node has its chain after its own operands, and before any glue.
    SmallVector<SDValue, 4> Operands(N->ops());
    std::rotate(Operands.begin(), Operands.begin() + 1, Operands.begin() + 3);
    DAG.MorphNodeTo(N,
                    ~(Starts ? TII.getCallFrameSetupOpcode()
                             : TII.getCallFrameDestroyOpcode()),
                    N->getVTList(), Operands);
  }
}

bool mvtkit::detail::returnsInRegisters(const CallingConvention &CC,
                                        CallingConv::ID Convention,
                                        const MachineFunction &MF,
                                        ArrayRef<MVT> Parts) {
  if (Convention == OperationConvention)
    return true;
  Places Next(CC.Results, MF);
  return all_of(Parts, [&](MVT Part) {
    return Next.take(getClass(MF, Part)).Register.isValid();
  });
}

SDValue mvtkit::detail::lowerReturn(const CallingConvention &CC, SDValue Chain,
                                    ArrayRef<SDValue> Values, const SDLoc &DL,
                                    SelectionDAG &DAG) {
  MachineFunction &MF = DAG.getMachineFunction();
  Places Next(CC.Results, MF);
  SmallVector<std::pair<MCRegister, SDValue>> InRegisters;
  for (SDValue V : Values)
    InRegisters.push_back(
        {Next.take(getClass(MF, V.getSimpleValueType())).Register, V});
  return emitReading(CC.Return, {}, InRegisters, Chain, DL, DAG);
}

SDValue mvtkit::detail::buildOperation(Op O, ArrayRef<SDValue> Operands,
                                       SDVTList Types, const SDLoc &DL,
                                       SelectionDAG &DAG) {
  const OpInfo &Info = getInfo(O);
  EVT Type = Types.VTs[0];
  if (O == Op::rotl || O == Op::rotr)
    return DAG.getNode(Info.ISDOpcode, DL, Type, Operands[0],
                       DAG.getShiftAmountOperand(Type, Operands[1]));
  if (Info.ISDOpcode)
    return DAG.getNode(Info.ISDOpcode, DL, Types, Operands);
  if (Info.TwoTypes) {
    bool Signed = Info.Extension == Extension::Sign;
    return DAG.getNode(ISD::MUL, DL, Type,
                       DAG.getExtOrTrunc(Signed, Operands[0], DL, Type),
                       DAG.getExtOrTrunc(Signed, Operands[1], DL, Type));
  }
  // Read as unsigned, a negative first factor is 2^N too large.
  SDValue Sign = DAG.getNode(
      ISD::SRA, DL, Type, Operands[0],
      DAG.getShiftAmountConstant(Type.getScalarSizeInBits() - 1, Type, DL));
  return DAG.getNode(ISD::SUB, DL, Type,
                     DAG.getNode(ISD::MULHU, DL, Type, Operands),
                     DAG.getNode(ISD::AND, DL, Type, Sign, Operands[1]));
}

SDValue
mvtkit::detail::lowerOperationCall(TargetLowering::CallLoweringInfo &Call,
                                   SmallVectorImpl<SDValue> &Results,
                                   OperationBuilder Build) {
  Op O = getCalledOperation(Call.CB);
  if (O == Op::none)
    return SDValue();
  Call.IsTailCall = false;
  SmallVector<SDValue, 3> Operands;
  for (const TargetLowering::ArgListEntry &Arg : Call.getArgs())
    Operands.push_back(Arg.Node);
  SmallVector<EVT, 2> Types;
  for (const ISD::InputArg &In : Call.Ins)
    Types.push_back(In.ArgVT);
  SDValue Node =
      Build(O, Operands, Call.DAG.getVTList(Types), Call.DL, Call.DAG);
  // A carry comes back in the register that would hold it.
  for (auto [Number, In] : enumerate(Call.Ins)) {
    SDValue V = Types.size() == 1 ? Node : Node.getValue(Number);
    Results.push_back(
        In.ArgVT == In.VT ? V : Call.DAG.getAnyExtOrTrunc(V, Call.DL, In.VT));
  }
  return Call.Chain;
}

SDValue mvtkit::detail::lowerFrameQuery(SDNode &N, SelectionDAG &DAG) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  if (!is_contained({ISD::FRAMEADDR, ISD::RETURNADDR}, N.getOpcode()) ||
      TLI.isOperationCustom(N.getOpcode(), N.getValueType(0)))
    return SDValue();
  MVT Type = N.getSimpleValueType(0);
  MachineFunction &MF = DAG.getMachineFunction();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  Register From;
  if (N.getConstantOperandVal(0) == 0 && N.getOpcode() == ISD::FRAMEADDR) {
    MF.getFrameInfo().setFrameAddressIsTaken(true);
    From = TRI.getFrameRegister(MF);
  } else if (N.getConstantOperandVal(0) == 0 && TRI.getRARegister()) {
    MF.getFrameInfo().setReturnAddressIsTaken(true);
    From = MF.addLiveIn(TRI.getRARegister(), TLI.getRegClassFor(Type));
  }
  return From ? DAG.getCopyFromReg(DAG.getEntryNode(), SDLoc(&N), From, Type)
              : DAG.getConstant(0, SDLoc(&N), Type);
}
