//===- AcornFrame.cpp - Registers, spills and the stack frame -------------===//
//
// Most functions reach their whole frame from SP. One that realigns or grows
// its stack keeps the SP of its caller in FP, and that of its prologue in BP.
//
//===----------------------------------------------------------------------===//

#include "Acorn.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#define GET_REGINFO_TARGET_DESC
#include "AcornGenRegisterInfo.inc"
#define GET_INSTRINFO_CTOR_DTOR
#include "AcornGenInstrInfo.inc"

using namespace llvm;
using namespace llvm::Acorn;
using Point = MachineBasicBlock::iterator;

static MachineInstrBuilder emit(MachineBasicBlock &MBB, Point At,
                                unsigned Opcode) {
  const TargetInstrInfo *TII = MBB.getParent()->getSubtarget().getInstrInfo();
  return BuildMI(MBB, At, DebugLoc(), TII->get(Opcode));
}

static void emitAdd(MachineBasicBlock &MBB, Point At, Register To,
                    Register From, int64_t Amount) {
  if (!isInt<12>(Amount)) {
    emit(MBB, At, LI).addDef(Scratch).addImm(Amount);
    emit(MBB, At, ADD).addDef(To).addReg(From).addReg(Scratch);
  } else if (Amount || To != From) {
    emit(MBB, At, ADDI).addDef(To).addReg(From).addImm(Amount);
  }
}

static bool hasFramePointer(const MachineFunction &MF) {
  return MF.getSubtarget().getFrameLowering()->hasFP(MF);
}

const MCPhysReg *
AcornRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  return CSR_SaveList;
}

const uint32_t *AcornRegisterInfo::getCallPreservedMask(const MachineFunction &,
                                                        CallingConv::ID) const {
  return CSR_RegMask;
}

BitVector AcornRegisterInfo::getReservedRegs(const MachineFunction &) const {
  BitVector Reserved(getNumRegs());
  for (MCPhysReg R :
       std::initializer_list<MCPhysReg>{Zero, RA, SP, X3, X4, FP, BP, Scratch})
    Reserved.set(R);
  return Reserved;
}

Register AcornRegisterInfo::getFrameRegister(const MachineFunction &MF) const {
  return hasFramePointer(MF) ? FP : SP;
}

bool AcornRegisterInfo::eliminateFrameIndex(Point MI, int, unsigned Operand,
                                            RegScavenger *) const {
  const MachineFrameInfo &Frame = MI->getMF()->getFrameInfo();
  int Slot = MI->getOperand(Operand).getIndex();
  // Registers are saved and restored while SP is at the frame's unaligned end.
  bool IsSave = any_of(Frame.getCalleeSavedInfo(),
                       [&](auto &Save) { return Save.getFrameIdx() == Slot; });
  Register Base = SP;
  if (hasFramePointer(*MI->getMF()) && !IsSave)
    Base = Frame.isFixedObjectIndex(Slot) ? FP : BP;
  int64_t Offset = Frame.getObjectOffset(Slot) +
                   MI->getOperand(Operand + 1).getImm() +
                   (Base == FP ? 0 : Frame.getStackSize());
  if (!isInt<12>(Offset)) {
    emitAdd(*MI->getParent(), MI, Scratch, Base, Offset);
    Base = Scratch;
    Offset = 0;
  }
  MI->getOperand(Operand).ChangeToRegister(Base, false);
  MI->getOperand(Operand + 1).setImm(Offset);
  return false;
}

AcornInstrInfo::AcornInstrInfo(const AcornSubtarget &STI)
    : AcornGenInstrInfo(STI, *STI.getRegisterInfo(), CALL_START, CALL_END) {}

void AcornInstrInfo::copyPhysReg(MachineBasicBlock &MBB, Point At,
                                 const DebugLoc &DL, Register To, Register From,
                                 bool Kill, bool, bool) const {
  BuildMI(MBB, At, DL, get(ADDI), To)
      .addReg(From, getKillRegState(Kill))
      .addImm(0);
}

void AcornInstrInfo::storeRegToStackSlot(MachineBasicBlock &MBB, Point At,
                                         Register From, bool Kill, int Slot,
                                         const TargetRegisterClass *, Register,
                                         MachineInstr::MIFlag) const {
  emit(MBB, At, SW)
      .addReg(From, getKillRegState(Kill))
      .addFrameIndex(Slot)
      .addImm(0);
}

void AcornInstrInfo::loadRegFromStackSlot(MachineBasicBlock &MBB, Point At,
                                          Register To, int Slot,
                                          const TargetRegisterClass *, Register,
                                          unsigned,
                                          MachineInstr::MIFlag) const {
  emit(MBB, At, LW).addDef(To).addFrameIndex(Slot).addImm(0);
}

bool AcornFrameLowering::hasFPImpl(const MachineFunction &MF) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  return Frame.hasVarSizedObjects() || Frame.isFrameAddressTaken() ||
         Frame.getMaxAlign() > getStackAlign();
}

void AcornFrameLowering::determineCalleeSaves(MachineFunction &MF,
                                              BitVector &Saved,
                                              RegScavenger *RS) const {
  TargetFrameLowering::determineCalleeSaves(MF, Saved, RS);
  if (hasFP(MF))
    Saved.set(FP).set(BP);
}

void AcornFrameLowering::emitPrologue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  int64_t Size = alignTo(Frame.getStackSize(), getStackAlign());
  Frame.setStackSize(Size);
  Point At = MBB.begin();
  emitAdd(MBB, At, SP, SP, -Size);
  if (!hasFP(MF))
    return;
  std::advance(At, Frame.getCalleeSavedInfo().size());
  emitAdd(MBB, At, FP, SP, Size);
  emit(MBB, At, LI).addDef(Scratch).addImm(-Frame.getMaxAlign().value());
  emit(MBB, At, AND).addDef(SP).addReg(SP).addReg(Scratch);
  emitAdd(MBB, At, BP, SP, 0);
}

void AcornFrameLowering::emitEpilogue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  int64_t Size = Frame.getStackSize();
  Point At = MBB.getFirstTerminator();
  if (hasFP(MF))
    emitAdd(MBB, std::prev(At, Frame.getCalleeSavedInfo().size()), SP, FP,
            -Size);
  emitAdd(MBB, At, SP, SP, Size);
}

Point AcornFrameLowering::eliminateCallFramePseudoInstr(MachineFunction &MF,
                                                        MachineBasicBlock &MBB,
                                                        Point MI) const {
  if (!hasReservedCallFrame(MF)) {
    int64_t Size = alignTo(MI->getOperand(0).getImm(), getStackAlign());
    emitAdd(MBB, MI, SP, SP, MI->getOpcode() == CALL_START ? -Size : Size);
  }
  return MBB.erase(MI);
}
