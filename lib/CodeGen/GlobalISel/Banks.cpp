//===- Banks.cpp - Register banks from a table's files --------------------===//

#include "CodeGen/GlobalISel/Opcodes.h"
#include "CodeGen/Places.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/TableGlobalISel.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;
using namespace mvtkit;

/// How many moves of a value are followed to what computes with it.
static constexpr unsigned MaxMoves = 2;

mvtkit::detail::Banks::Banks(const Table &T, const TargetRegisterInfo &TRI) {
  for (const RegisterFile &File : T.Registers) {
    const TargetRegisterClass *Class = findRegisterClass(File, TRI);
    if (!Class || is_contained(Classes, Class))
      continue;
    Pointers.push_back(&Storage.emplace_back(
        Classes.size(), TRI.getRegClassName(Class), Class->getSubClassMask(),
        TRI.getNumRegClasses()));
    Classes.push_back(Class);
    Widths.push_back(TRI.getRegSizeInBits(*Class).getKnownMinValue());
  }
}

TableRegisterBankInfo::TableRegisterBankInfo(const Target &T,
                                             const TargetRegisterInfo &TRI)
    : Banks(T.getTable(), TRI),
      RegisterBankInfo(Pointers.data(), Pointers.size(), Widths.data(),
                       /*HwMode=*/0),
      T(T), TRI(TRI) {}

const RegisterBank &
TableRegisterBankInfo::getRegBankFromRegClass(const TargetRegisterClass &Class,
                                              LLT) const {
  for (const RegisterBank &Bank : Storage)
    if (TRI.getCommonSubClass(&Class, &getClass(Bank)))
      return Bank;
  return Storage.front();
}

const RegisterBank &TableRegisterBankInfo::getBank(VT Type) const {
  const RegisterFile *File = T.getRegisterFile(Type);
  if (!File && Type.isVector())
    for (VT Lanes : T.getWorkingTypes())
      if (Lanes.isVector() &&
          Lanes.getVectorElementCount() == Type.getVectorElementCount())
        File = T.getRegisterFile(Lanes);
  if (!File)
    File = T.getRegisterFile(
        Layout::getLimbs(T, std::max<unsigned>(Type.getScalarSizeInBits(), 2))
            .Part);
  return *find_if(Storage, [&](const RegisterBank &Bank) {
    return Bank.getName() == File->Name;
  });
}

/// The index of the operand's type. The last one named stands for those beyond.
static unsigned getTypeIndex(const MachineOperand &Operand) {
  ArrayRef<MCOperandInfo> Kinds = Operand.getParent()->getDesc().operands();
  const MCOperandInfo &Kind =
      Kinds[std::min<size_t>(Operand.getOperandNo(), Kinds.size() - 1)];
  return Kind.isGenericType() ? Kind.getGenericTypeIndex() : 0;
}

/// The bank that the instruction of \p Operand wants it in, or null if any
/// will do.
const RegisterBank *
TableRegisterBankInfo::findDemand(const MachineOperand &Operand,
                                  unsigned Depth) const {
  const MachineInstr &MI = *Operand.getParent();
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  LLT Type = MRI.getType(Operand.getReg());
  VT Integer = fromLLT(Type);
  if (!T.isRegisterType(Integer))
    Integer = fromLLT(getIntegerLike(Type));
  VT Float = Type.isPointerOrPointerVector() ? VT() : getFloatLike(Integer);
  if (!T.isRegisterType(Float))
    return &getBank(Integer);
  if (!T.isRegisterType(Integer))
    return &getBank(Float);

  unsigned Index = getTypeIndex(Operand);
  if (std::optional<GenericOpcode> Generic =
          GenericOpcode::find(MI.getOpcode()))
    if (Domain D = Generic->getDomainOf(Index); D != Domain::Any)
      return &getBank(D == Domain::Float ? Float : Integer);
  // It only moves values, so those of one type stay together.
  for (const MachineOperand &Other : MI.explicit_operands())
    if (Other.isReg() && (MI.isCopy() || getTypeIndex(Other) == Index))
      if (const RegisterBank *Known = getRegBank(Other.getReg(), MRI, TRI))
        return Known;
  if (Depth && MI.getNumExplicitDefs() &&
      (MI.isCopy() || getTypeIndex(MI.getOperand(0)) == Index))
    for (const MachineOperand &Use :
         MRI.use_nodbg_operands(MI.getOperand(0).getReg()))
      if (const RegisterBank *Wanted = findDemand(Use, Depth - 1))
        return Wanted;
  return nullptr;
}

const RegisterBankInfo::InstructionMapping &
TableRegisterBankInfo::getInstrMapping(const MachineInstr &MI) const {
  if (!isPreISelGenericOpcode(MI.getOpcode()))
    if (const InstructionMapping &Known = getInstrMappingImpl(MI);
        Known.isValid())
      return Known;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  // LLVM maps only the result of a phi or a copy.
  SmallVector<const ValueMapping *, 4> Operands(
      MI.isPHI() || MI.isCopy() ? 1 : MI.getNumOperands());
  for (auto [Operand, Mapping] : zip(MI.operands(), Operands)) {
    LLT Type = Operand.isReg() ? MRI.getType(Operand.getReg()) : LLT();
    if (!Type.isValid())
      continue;
    const RegisterBank *Bank = findDemand(Operand, MaxMoves);
    Mapping = &getValueMapping(0, Type.getSizeInBits().getKnownMinValue(),
                               Bank ? *Bank : getBank(fromLLT(Type)));
  }
  return getInstructionMapping(DefaultMappingID, /*Cost=*/1,
                               getOperandsMapping(Operands), Operands.size());
}
