//===- Selector.cpp - Imported patterns on types that have no MVT ---------===//

#include "CodeGen/GlobalISel/Opcodes.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/TableGlobalISel.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace llvm::TargetOpcode;
using namespace mvtkit;

static LLT getCarrier(LLT Type, const DataLayout &DL) {
  Type = getIntegerLike(Type);
  VT Carrier = fromMVT(getCarrierMVT(fromLLT(Type)));
  return Carrier.isValid() ? toLLT(Carrier, DL) : Type;
}

/// What \p MI is once its pointers are integers.
static unsigned getIntegerOpcode(const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case G_PTR_ADD:
    return G_ADD;
  case G_PTRMASK:
    return G_AND;
  case G_INTTOPTR:
  case G_PTRTOINT: {
    auto [To, From] = MI.getFirst2LLTs();
    unsigned New = To.getScalarSizeInBits(), Old = From.getScalarSizeInBits();
    return New == Old ? COPY : New < Old ? G_TRUNC : G_ZEXT;
  }
  default:
    return MI.getOpcode();
  }
}

/// Mends the parts of \p MI that go with its types, before those change.
static void prepare(MachineInstr &MI, MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const DataLayout &DL = MF.getDataLayout();
  if (unsigned Opcode = getIntegerOpcode(MI); Opcode != MI.getOpcode()) {
    MI.setDesc(MF.getSubtarget().getInstrInfo()->get(Opcode));
    MI.setFlags(0);
  }
  if (MI.getOpcode() == G_CONSTANT) {
    LLT Carrier = getCarrier(MRI.getType(MI.getOperand(0).getReg()), DL);
    const ConstantInt &Old = *MI.getOperand(1).getCImm();
    MI.getOperand(1).setCImm(ConstantInt::get(
        Old.getContext(), Old.getValue().sextOrTrunc(Carrier.getSizeInBits())));
  } else if (MI.getOpcode() == G_BUILD_VECTOR) {
    LLT Carrier = getCarrier(MRI.getType(MI.getOperand(0).getReg()), DL);
    while (MI.getNumOperands() <= Carrier.getNumElements())
      MI.addOperand(
          MachineOperand::CreateReg(MI.getOperand(1).getReg(), false));
  } else if (const auto *Access = dyn_cast<GMemOperation>(&MI)) {
    // A pattern tells a whole access by its size.
    LLT Held = MRI.getType(MI.getOperand(0).getReg());
    MachineMemOperand &Old = Access->getMMO();
    if (Held.getSizeInBits() == Old.getMemoryType().getSizeInBits())
      MI.setMemRefs(MF, MF.getMachineMemOperand(&Old, 0, getCarrier(Held, DL)));
  }
}

void TableInstructionSelector::setupMF(MachineFunction &Function,
                                       GISelValueTracking *Tracking,
                                       CodeGenCoverage *Coverage,
                                       ProfileSummaryInfo *PSI,
                                       BlockFrequencyInfo *BFI) {
  InstructionSelector::setupMF(Function, Tracking, Coverage, PSI, BFI);
  MachineRegisterInfo &MRI = MF->getRegInfo();
  const DataLayout &DL = MF->getDataLayout();
  // Patterns do want a pointer for an address.
  SmallVector<std::pair<MachineOperand *, LLT>> Addresses;
  for (MachineBasicBlock &MBB : *MF)
    for (MachineInstr &MI : MBB) {
      prepare(MI, *MF);
      if (isa<GMemOperation>(MI) && isPreISelGenericOpcode(MI.getOpcode()))
        if (MachineOperand &Address =
                MI.getOperand(std::max(MI.getNumExplicitDefs(), 1u));
            Address.isReg() && MRI.getType(Address.getReg()).isPointer())
          Addresses.push_back({&Address, MRI.getType(Address.getReg())});
    }
  for (unsigned I = 0; I != MRI.getNumVirtRegs(); ++I)
    if (Register R = Register::index2VirtReg(I); MRI.getType(R).isValid())
      MRI.setType(R, getCarrier(MRI.getType(R), DL));
  for (auto [Address, Pointer] : Addresses) {
    Register Integer = Address->getReg(),
             New = MRI.cloneVirtualRegister(Integer);
    MRI.setType(New, LLT::pointer(Pointer.getAddressSpace(),
                                  MRI.getType(Integer).getSizeInBits()));
    MachineIRBuilder(*Address->getParent()).buildCopy(New, Integer);
    Address->setReg(New);
  }
}

std::pair<Register, int64_t>
TableInstructionSelector::splitAddress(Register Address,
                                       function_ref<bool(int64_t)> Fits) const {
  using namespace MIPatternMatch;
  const MachineRegisterInfo &MRI = MF->getRegInfo();
  Register Whole = getSrcRegIgnoringCopies(Address, MRI), Base;
  int64_t Offset;
  if (mi_match(Whole, MRI, m_GAdd(m_Reg(Base), m_ICst(Offset))) && Fits(Offset))
    return {getSrcRegIgnoringCopies(Base, MRI), Offset};
  return {Whole, 0};
}

bool TableInstructionSelector::select(MachineInstr &MI) {
  MachineRegisterInfo &MRI = MF->getRegInfo();
  bool IsGeneric = isPreISelGenericOpcode(MI.getOpcode());
  if (IsGeneric && selectImpl(MI, *CoverageInfo))
    return true;
  unsigned Opcode = MI.getOpcode();
  switch (Opcode) {
  case G_PHI:
    Opcode = PHI;
    break;
  case G_IMPLICIT_DEF:
    Opcode = IMPLICIT_DEF;
    break;
  case G_FREEZE:
    Opcode = COPY;
    break;
  case G_PREFETCH:
    MI.eraseFromParent();
    return true;
  default:
    if (IsGeneric)
      return false;
  }
  MI.setDesc(MF->getSubtarget().getInstrInfo()->get(Opcode));
  for (const MachineOperand &Operand : MI.operands())
    if (Operand.isReg() && Operand.getReg().isVirtual())
      if (const RegisterBank *Bank = MRI.getRegBankOrNull(Operand.getReg()))
        MRI.setRegClass(Operand.getReg(), &Banks.getClass(*Bank));
  return true;
}
