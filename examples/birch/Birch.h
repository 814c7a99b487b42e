//===- Birch.h - The classes of the Birch backend -------------------------===//

#ifndef BIRCH_H
#define BIRCH_H

#include "mvtkit/CodeGen/TableGlobalISel.h"
#include "mvtkit/CodeGen/TableLowering.h"
#include "llvm/CodeGen/GlobalISel/InlineAsmLowering.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#include "BirchGenTable.inc"
#define GET_REGINFO_ENUM
#define GET_REGINFO_HEADER
#include "BirchGenRegisterInfo.inc"
#define GET_INSTRINFO_ENUM
#define GET_INSTRINFO_HEADER
#include "BirchGenInstrInfo.inc"
#define GET_SUBTARGETINFO_HEADER
#include "BirchGenSubtargetInfo.inc"

namespace llvm {

class BirchSubtarget;
class Target;

namespace Birch {
constexpr MCPhysReg Zero = X0, RA = X1, SP = X2, Scratch = X3, FP = X8, BP = X9;
} // namespace Birch

std::unique_ptr<InstructionSelector>
createBirchSelector(const BirchSubtarget &STI);
void registerBirchAssembly(Target &T);

struct BirchRegisterInfo : BirchGenRegisterInfo {
  BirchRegisterInfo() : BirchGenRegisterInfo(Birch::RA) {}
  BitVector getReservedRegs(const MachineFunction &) const override;
  Register getFrameRegister(const MachineFunction &) const override {
    return Birch::FP;
  }
  const uint32_t *getCallPreservedMask(const MachineFunction &,
                                       CallingConv::ID) const override;
  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int,
                           unsigned Operand, RegScavenger *) const override;
};

struct BirchInstrInfo : BirchGenInstrInfo {
  explicit BirchInstrInfo(const TargetSubtargetInfo &STI);
  void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                   const DebugLoc &DL, Register To, Register From, bool Kill,
                   bool, bool) const override;
  void storeRegToStackSlot(MachineBasicBlock &MBB,
                           MachineBasicBlock::iterator At, Register From,
                           bool Kill, int Slot,
                           const TargetRegisterClass *Class, Register,
                           MachineInstr::MIFlag) const override;
  void loadRegFromStackSlot(MachineBasicBlock &MBB,
                            MachineBasicBlock::iterator At, Register To,
                            int Slot, const TargetRegisterClass *Class,
                            Register, unsigned,
                            MachineInstr::MIFlag) const override;
};

struct BirchFrameLowering : TargetFrameLowering {
  BirchFrameLowering() : TargetFrameLowering(StackGrowsDown, Align(16), 0) {}
  bool hasFPImpl(const MachineFunction &) const override { return true; }
  void determineCalleeSaves(MachineFunction &MF, BitVector &Saved,
                            RegScavenger *RS) const override;
  void emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
  void emitEpilogue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
  MachineBasicBlock::iterator
  eliminateCallFramePseudoInstr(MachineFunction &, MachineBasicBlock &MBB,
                                MachineBasicBlock::iterator MI) const override;
};

/// GlobalISel too asks a TargetLowering, as do the passes before it.
struct BirchTargetLowering : mvtkit::TableLowering<> {
  BirchTargetLowering(const TargetMachine &TM, const TargetSubtargetInfo &STI)
      : TableLowering(TM, STI) {
    cantFail(applyTable(mvtkit::tables::Birch, STI, Birch::SP));
  }
};

class BirchSubtarget : public BirchGenSubtargetInfo {
public:
  explicit BirchSubtarget(const TargetMachine &TM);
  void ParseSubtargetFeatures(StringRef CPU, StringRef Tune,
                              StringRef Features);

  const BirchRegisterInfo *getRegisterInfo() const override { return &Regs; }
  const BirchInstrInfo *getInstrInfo() const override { return &Instrs; }
  const BirchFrameLowering *getFrameLowering() const override { return &Frame; }
  const BirchTargetLowering *getTargetLowering() const override {
    return &Lowering;
  }
  const LegalizerInfo *getLegalizerInfo() const override { return &Legalizer; }
  const CallLowering *getCallLowering() const override { return &Calls; }
  const InlineAsmLowering *getInlineAsmLowering() const override {
    return &InlineAsm;
  }
  const mvtkit::TableRegisterBankInfo *getRegBankInfo() const override {
    return &Banks;
  }
  InstructionSelector *getInstructionSelector() const override {
    return Selector.get();
  }

private:
  BirchRegisterInfo Regs;
  BirchInstrInfo Instrs;
  BirchFrameLowering Frame;
  BirchTargetLowering Lowering;
  mvtkit::TableLegalizerInfo Legalizer;
  mvtkit::TableCallLowering Calls;
  InlineAsmLowering InlineAsm;
  mvtkit::TableRegisterBankInfo Banks;
  std::unique_ptr<InstructionSelector> Selector;
};

} // namespace llvm

#endif // BIRCH_H
