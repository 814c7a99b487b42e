//===- Calls.cpp - The default call lowering for GlobalISel ---------------===//
//
// LLVM's own helpers assign MVTs, and so would pass an i24 as an i32.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/GlobalISel/Opcodes.h"
#include "CodeGen/OperationCalls.h"
#include "CodeGen/Places.h"
#include "mvtkit/CodeGen/TableGlobalISel.h"
#include "mvtkit/CodeGen/TableLowering.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace llvm::TargetOpcode;
using namespace mvtkit;

namespace {

/// The values that cross one boundary in one direction, as register parts.
class Crossing {
public:
  Crossing(const mvtkit::Target &T, ArrayRef<MCPhysReg> Registers,
           MachineIRBuilder &B)
      : T(T), B(B), MRI(*B.getMRI()), Next(Registers, B.getMF()) {}

  /// Adds a value of the IR type \p Ty, which has a register for each field.
  /// Returns false if it has no parts.
  bool add(Type *Ty, ArrayRef<Register> Fields, ISD::ArgFlagsTy Flags = {});
  uint64_t getStackSize() const { return Next.getStackSize(); }

  /// Puts each part in its place, and makes \p Reader use the registers.
  void send(MachineInstrBuilder Reader, MCRegister StackPointer = {});
  /// Takes each part from its place. \p Writer defines the registers; without
  /// one, they are the function's arguments.
  void receive(MachineInstrBuilder Writer = {});

private:
  struct Field {
    Register Whole;
    LLT Part;
    unsigned Extension;
    SmallVector<Places::Place, 2> At;
  };
  LLT getStackPointerType() const {
    const DataLayout &DL = B.getDataLayout();
    return LLT::pointer(DL.getAllocaAddrSpace(),
                        DL.getPointerSizeInBits(DL.getAllocaAddrSpace()));
  }

  const mvtkit::Target &T;
  MachineIRBuilder &B;
  MachineRegisterInfo &MRI;
  Places Next;
  SmallVector<Field, 8> All;
};

} // namespace

bool Crossing::add(Type *Ty, ArrayRef<Register> Fields, ISD::ArgFlagsTy Flags) {
  SmallVector<Type *, 2> Types;
  ComputeValueTypes(B.getDataLayout(), Ty, Types);
  for (auto [Each, Whole] : zip(Types, Fields)) {
    LLT Own = MRI.getType(Whole);
    VT Type = TypeMap::getVT(Each);
    if (Type.isPointer() && !T.isRegisterType(Type))
      Type = fromLLT(getIntegerLike(Own));
    // Only a condition, a wide pointer or a kept signature has another type.
    Layout::Run Parts{Type, 1, 1, 1};
    if (!T.isRegisterType(Type) && Own.isVector()) {
      const VT *Lanes = find_if(T.getWorkingTypes(), [&](VT Held) {
        return Held.isInteger() && Held.changeElementType(VT::i1) == Type;
      });
      if (Lanes == T.getWorkingTypes().end())
        return false;
      Parts.Part = *Lanes;
    } else if (!T.isRegisterType(Type)) {
      Parts = Layout::getLimbs(T, std::max<unsigned>(Own.getSizeInBits(), 2));
    }
    Field &New = All.emplace_back();
    New.Whole = Whole;
    New.Part = toLLT(Parts.Part, B.getDataLayout());
    if (New.Part.getSizeInBits() == Own.getSizeInBits())
      New.Part = Own;
    New.Extension = Flags.isSExt()   ? G_SEXT
                    : Flags.isZExt() ? G_ZEXT
                                     : G_ANYEXT;
    const TargetRegisterClass &Class = *findRegisterClass(
        *T.getRegisterFile(Parts.Part), *MRI.getTargetRegisterInfo());
    while (New.At.size() != Parts.Limbs)
      New.At.push_back(Next.take(Class));
  }
  return true;
}

void Crossing::send(MachineInstrBuilder Reader, MCRegister StackPointer) {
  SmallVector<std::pair<MCRegister, Register>, 8> Copies;
  for (const Field &F : All) {
    SmallVector<Register, 2> Parts{F.Whole};
    if (LLT Own = MRI.getType(F.Whole); Own != F.Part) {
      LLT Wide =
          F.Part.changeElementSize(F.Part.getScalarSizeInBits() * F.At.size());
      Register Bits =
          Own.isPointer()
              ? B.buildPtrToInt(Wide, F.Whole).getReg(0)
              : B.buildExtOrTrunc(F.Extension, Wide, F.Whole).getReg(0);
      Parts = {Bits};
      if (F.At.size() > 1) {
        Parts.clear();
        extractParts(Bits, F.Part, F.At.size(), Parts, B, MRI);
      }
    }
    for (auto [Part, At] : zip(Parts, F.At)) {
      if (At.Register) {
        Copies.push_back({At.Register, Part});
        continue;
      }
      LLT Pointer = getStackPointerType();
      auto Top = B.buildCopy(Pointer, Register(StackPointer));
      auto Offset =
          B.buildConstant(LLT::scalar(Pointer.getSizeInBits()), At.Offset);
      B.buildStore(Part, B.buildPtrAdd(Pointer, Top, Offset),
                   MachinePointerInfo::getStack(B.getMF(), At.Offset),
                   At.Alignment);
    }
  }
  for (auto [Physical, Part] : Copies) {
    B.buildCopy(Register(Physical), Part);
    Reader.addUse(Physical, RegState::Implicit);
  }
}

void Crossing::receive(MachineInstrBuilder Writer) {
  MachineFunction &MF = B.getMF();
  // All registers are read before anything that may become a call.
  SmallVector<SmallVector<Register, 2>, 8> Parts(All.size());
  for (auto [F, Own] : zip(All, Parts))
    for (const Places::Place &At : F.At) {
      Own.push_back(MRI.getType(F.Whole) == F.Part
                        ? F.Whole
                        : MRI.createGenericVirtualRegister(F.Part));
      if (!At.Register) {
        int Slot = MF.getFrameInfo().CreateFixedObject(
            F.Part.getSizeInBytes(), At.Offset, /*IsImmutable=*/true);
        B.buildLoad(Own.back(), B.buildFrameIndex(getStackPointerType(), Slot),
                    MachinePointerInfo::getFixedStack(MF, Slot), At.Alignment);
        continue;
      }
      if (Writer) {
        Writer.addDef(At.Register, RegState::Implicit);
      } else {
        MRI.addLiveIn(At.Register);
        B.getMBB().addLiveIn(At.Register);
      }
      B.buildCopy(Own.back(), Register(At.Register));
    }
  for (auto [F, Own] : zip(All, Parts)) {
    Register Bits = Own[0];
    if (Own.size() > 1)
      Bits = B.buildMergeLikeInstr(
                  LLT::scalar(F.Part.getSizeInBits() * Own.size()), Own)
                 .getReg(0);
    if (Bits != F.Whole)
      MRI.getType(F.Whole).isPointer() ? B.buildIntToPtr(F.Whole, Bits)
                                       : B.buildAnyExtOrTrunc(F.Whole, Bits);
  }
}

bool mvtkit::lowerOperationCall(const TableLegalizerInfo &Rules,
                                MachineIRBuilder &B,
                                const CallLowering::CallLoweringInfo &Call) {
  Op O = getCalledOperation(Call.CB);
  if (O == Op::none)
    return false;
  SmallVector<Register, 3> Operands;
  for (const CallLowering::ArgInfo &Arg : Call.OrigArgs)
    Operands.push_back(Arg.Regs[0]);
  Rules.buildOperation(O, Call.OrigRet.Regs, Operands, B);
  return true;
}

bool TableCallLowering::canLowerReturn(MachineFunction &MF, CallingConv::ID ID,
                                       SmallVectorImpl<BaseArgInfo> &Outs,
                                       bool) const {
  SmallVector<MVT> Parts;
  for (const BaseArgInfo &Out : Outs)
    Parts.push_back(MVT::getVT(Out.Ty));
  return detail::returnsInRegisters(Calls, ID, MF, Parts);
}

bool TableCallLowering::lowerFormalArguments(MachineIRBuilder &B,
                                             const Function &F,
                                             ArrayRef<ArrayRef<Register>> Args,
                                             FunctionLoweringInfo &FLI) const {
  checkCallForm(B.getMF(),
                F.isVarArg() ||
                    F.getAttributes().hasAttrSomewhere(Attribute::ByVal),
                /*IsMustTail=*/false);
  const DataLayout &DL = F.getDataLayout();
  Crossing In(Rules.getTable(), Calls.Arguments, B);
  if (!FLI.CanLowerReturn) {
    Type *Pointer = DL.getAllocaPtrType(F.getContext());
    FLI.DemoteRegister =
        B.getMRI()->createGenericVirtualRegister(getLLTForType(*Pointer, DL));
    In.add(Pointer, FLI.DemoteRegister);
  }
  // An argument of no size has no entry.
  for (const Argument &Arg : F.args())
    if (!DL.getTypeStoreSize(Arg.getType()).isZero() &&
        !In.add(Arg.getType(), Args.consume_front()))
      return false;
  In.receive();
  return true;
}

bool TableCallLowering::lowerCall(MachineIRBuilder &B,
                                  CallLoweringInfo &Call) const {
  if (lowerOperationCall(Rules, B, Call))
    return true;
  MachineFunction &MF = B.getMF();
  const TargetSubtargetInfo &STI = MF.getSubtarget();
  const TargetInstrInfo &TII = *STI.getInstrInfo();
  checkCallForm(MF,
                Call.IsVarArg || any_of(Call.OrigArgs,
                                        [](const ArgInfo &Arg) {
                                          return !Arg.Flags.empty() &&
                                                 Arg.Flags[0].isByVal();
                                        }),
                Call.IsMustTailCall);
  Crossing Out(Rules.getTable(), Calls.Arguments, B);
  Crossing Back(Rules.getTable(), Calls.Results, B);
  for (const ArgInfo &Arg : Call.OrigArgs)
    if (!Arg.Regs.empty() && !Out.add(Arg.Ty, Arg.Regs, Arg.Flags[0]))
      return false;
  if (Call.CanLowerReturn &&
      (!Back.add(Call.OrigRet.Ty, Call.OrigRet.Regs) || Back.getStackSize()))
    return false;

  B.buildInstr(TII.getCallFrameSetupOpcode())
      .addImm(Out.getStackSize())
      .addImm(0);
  auto Jump = B.buildInstrNoInsert(Call.Callee.isReg() ? Calls.IndirectCall
                                                       : Calls.Call)
                  .add(Call.Callee)
                  .addRegMask(STI.getRegisterInfo()->getCallPreservedMask(
                      MF, Call.CallConv));
  Out.send(Jump, Calls.StackPointer);
  B.insertInstr(Jump);
  if (Call.Callee.isReg())
    constrainOperandRegClass(MF, *STI.getRegisterInfo(), *B.getMRI(), TII,
                             *STI.getRegBankInfo(), *Jump, Jump->getDesc(),
                             Jump->getOperand(0), 0);
  B.buildInstr(TII.getCallFrameDestroyOpcode())
      .addImm(Out.getStackSize())
      .addImm(0);
  Back.receive(Jump);
  if (!Call.CanLowerReturn)
    insertSRetLoads(B, Call.OrigRet.Ty, Call.OrigRet.Regs, Call.DemoteRegister,
                    Call.DemoteStackIndex);
  return true;
}

bool TableCallLowering::lowerReturn(MachineIRBuilder &B, const Value *Result,
                                    ArrayRef<Register> Fields,
                                    FunctionLoweringInfo &FLI) const {
  auto Return = B.buildInstrNoInsert(Calls.Return);
  if (!FLI.CanLowerReturn) {
    insertSRetStores(B, Result->getType(), Fields, FLI.DemoteRegister);
  } else if (Result) {
    ISD::ArgFlagsTy Flags;
    addArgFlagsFromAttributes(Flags, B.getMF().getFunction().getAttributes(),
                              AttributeList::ReturnIndex);
    Crossing Out(Rules.getTable(), Calls.Results, B);
    if (!Out.add(Result->getType(), Fields, Flags) || Out.getStackSize())
      return false;
    Out.send(Return);
  }
  B.insertInstr(Return);
  return true;
}
