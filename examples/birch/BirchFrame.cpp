//===- BirchFrame.cpp - Registers, spills and the stack frame -------------===//
//
// FP is the caller's SP, and so reaches the arguments. BP is SP as the prologue
// leaves it, and so reaches the slots however they are aligned.
//
//===----------------------------------------------------------------------===//

#include "Birch.h"

#define GET_REGINFO_TARGET_DESC
#include "BirchGenRegisterInfo.inc"
#define GET_INSTRINFO_CTOR_DTOR
#include "BirchGenInstrInfo.inc"

using namespace llvm;
using namespace llvm::Birch;
using Point = MachineBasicBlock::iterator;

namespace {
struct Moves {
  unsigned Copy, Load, Store;
};
} // namespace

static Moves getMoves(MCRegister Sample) {
  return GPRRegClass.contains(Sample)   ? Moves{MOV_W, LD_W, ST_W}
         : FPRRegClass.contains(Sample) ? Moves{MOV_F, LD_F, ST_F}
                                        : Moves{MOV_V, LD_V, ST_V};
}

static void add(MachineIRBuilder &B, Register To, Register From, int64_t N) {
  B.buildInstr(ADDI_W).addDef(To).addUse(From).addImm(N);
}

BitVector BirchRegisterInfo::getReservedRegs(const MachineFunction &) const {
  BitVector Reserved(getNumRegs());
  for (MCPhysReg R : {Zero, RA, SP, Scratch, FP, BP})
    Reserved.set(R);
  return Reserved;
}

const uint32_t *BirchRegisterInfo::getCallPreservedMask(const MachineFunction &,
                                                        CallingConv::ID) const {
  return CSR_RegMask;
}

const MCPhysReg *
BirchRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  return CSR_SaveList;
}

bool BirchRegisterInfo::eliminateFrameIndex(Point MI, int, unsigned Operand,
                                            RegScavenger *) const {
  const MachineFrameInfo &Frame = MI->getMF()->getFrameInfo();
  MachineOperand &Base = MI->getOperand(Operand), &Offset = *(&Base + 1);
  int Slot = Base.getIndex();
  // Registers are saved before SP moves, and restored once it is back.
  Register From = Frame.isFixedObjectIndex(Slot)         ? FP
                  : Frame.isCalleeSavedObjectIndex(Slot) ? SP
                                                         : BP;
  Offset.setImm(Offset.getImm() + Frame.getObjectOffset(Slot) +
                (From == BP ? Frame.getStackSize() : 0));
  Base.ChangeToRegister(From, /*isDef=*/false);
  return false;
}

BirchInstrInfo::BirchInstrInfo(const TargetSubtargetInfo &STI)
    : BirchGenInstrInfo(STI, *STI.getRegisterInfo(), CALL_START, CALL_END) {}

void BirchInstrInfo::copyPhysReg(MachineBasicBlock &MBB, Point At,
                                 const DebugLoc &DL, Register To, Register From,
                                 bool Kill, bool, bool) const {
  BuildMI(MBB, At, DL, get(getMoves(To).Copy), To)
      .addReg(From, getKillRegState(Kill));
}

void BirchInstrInfo::storeRegToStackSlot(MachineBasicBlock &MBB, Point At,
                                         Register From, bool Kill, int Slot,
                                         const TargetRegisterClass *Class,
                                         Register, MachineInstr::MIFlag) const {
  BuildMI(MBB, At, DebugLoc(), get(getMoves(*Class->begin()).Store))
      .addReg(From, getKillRegState(Kill))
      .addFrameIndex(Slot)
      .addImm(0);
}

void BirchInstrInfo::loadRegFromStackSlot(MachineBasicBlock &MBB, Point At,
                                          Register To, int Slot,
                                          const TargetRegisterClass *Class,
                                          Register, unsigned,
                                          MachineInstr::MIFlag) const {
  BuildMI(MBB, At, DebugLoc(), get(getMoves(*Class->begin()).Load), To)
      .addFrameIndex(Slot)
      .addImm(0);
}

void BirchFrameLowering::determineCalleeSaves(MachineFunction &MF,
                                              BitVector &Saved,
                                              RegScavenger *RS) const {
  TargetFrameLowering::determineCalleeSaves(MF, Saved, RS);
  Saved.set(FP).set(BP);
}

void BirchFrameLowering::emitPrologue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  Align Alignment = std::max(getStackAlign(), Frame.getMaxAlign());
  Frame.setStackSize(alignTo(Frame.getStackSize(), Alignment));
  MachineIRBuilder B(MBB,
                     std::next(MBB.begin(), Frame.getCalleeSavedInfo().size()));
  add(B, FP, SP, 0);
  add(B, SP, SP, -Frame.getStackSize());
  if (Alignment > getStackAlign()) {
    add(B, Scratch, Zero, -Alignment.value());
    B.buildInstr(AND_W).addDef(SP).addUse(SP).addUse(Scratch);
  }
  add(B, BP, SP, 0);
}

void BirchFrameLowering::emitEpilogue(MachineFunction &MF,
                                      MachineBasicBlock &MBB) const {
  MachineIRBuilder B(MBB,
                     std::prev(MBB.getFirstTerminator(),
                               MF.getFrameInfo().getCalleeSavedInfo().size()));
  add(B, SP, FP, 0);
}

Point BirchFrameLowering::eliminateCallFramePseudoInstr(MachineFunction &,
                                                        MachineBasicBlock &MBB,
                                                        Point MI) const {
  MachineIRBuilder B(*MI);
  if (int64_t Size = alignTo(MI->getOperand(0).getImm(), getStackAlign()))
    add(B, SP, SP, MI->getOpcode() == CALL_START ? -Size : Size);
  return MBB.erase(MI);
}
