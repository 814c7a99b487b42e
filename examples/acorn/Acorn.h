//===- Acorn.h - The classes of the Acorn backend -------------------------===//

#ifndef ACORN_H
#define ACORN_H

#include "mvtkit/CodeGen/TableLegalizerInfo.h"
#include "mvtkit/CodeGen/TableLowering.h"
#include "llvm/CodeGen/SelectionDAGTargetInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include "AcornGenTable.inc"
#define GET_REGINFO_ENUM
#define GET_REGINFO_HEADER
#include "AcornGenRegisterInfo.inc"
#define GET_INSTRINFO_ENUM
#define GET_INSTRINFO_HEADER
#include "AcornGenInstrInfo.inc"
#define GET_SUBTARGETINFO_ENUM
#define GET_SUBTARGETINFO_HEADER
#include "AcornGenSubtargetInfo.inc"

namespace llvm {

class AcornSubtarget;
class Target;

namespace Acorn {
/// The roles of the fixed registers. Scratch holds offsets beyond 12 bits.
constexpr MCPhysReg Zero = X0, RA = X1, SP = X2, FP = X8, BP = X9,
                    Scratch = X31;
} // namespace Acorn

FunctionPass *createAcornISel(TargetMachine &TM, CodeGenOptLevel Level);
void registerAcornAssembly(Target &T);

struct AcornRegisterInfo : AcornGenRegisterInfo {
  AcornRegisterInfo() : AcornGenRegisterInfo(Acorn::RA) {}
  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  const uint32_t *getCallPreservedMask(const MachineFunction &,
                                       CallingConv::ID) const override;
  BitVector getReservedRegs(const MachineFunction &MF) const override;
  Register getFrameRegister(const MachineFunction &MF) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int,
                           unsigned Operand, RegScavenger *) const override;
};

struct AcornInstrInfo : AcornGenInstrInfo {
  using Point = MachineBasicBlock::iterator;
  explicit AcornInstrInfo(const AcornSubtarget &STI);
  void copyPhysReg(MachineBasicBlock &MBB, Point At, const DebugLoc &DL,
                   Register To, Register From, bool Kill, bool,
                   bool) const override;
  void storeRegToStackSlot(MachineBasicBlock &MBB, Point At, Register From,
                           bool Kill, int Slot, const TargetRegisterClass *,
                           Register, MachineInstr::MIFlag) const override;
  void loadRegFromStackSlot(MachineBasicBlock &MBB, Point At, Register To,
                            int Slot, const TargetRegisterClass *, Register,
                            unsigned, MachineInstr::MIFlag) const override;
};

class AcornFrameLowering : public TargetFrameLowering {
public:
  AcornFrameLowering() : TargetFrameLowering(StackGrowsDown, Align(16), 0) {}
  bool hasFPImpl(const MachineFunction &MF) const override;
  void determineCalleeSaves(MachineFunction &MF, BitVector &Saved,
                            RegScavenger *RS) const override;
  void emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
  void emitEpilogue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
  MachineBasicBlock::iterator
  eliminateCallFramePseudoInstr(MachineFunction &MF, MachineBasicBlock &MBB,
                                MachineBasicBlock::iterator MI) const override;
};

struct AcornTargetLowering : mvtkit::TableLowering<> {
  AcornTargetLowering(const TargetMachine &TM, const AcornSubtarget &STI);
  SDValue LowerOperation(SDValue Op, SelectionDAG &DAG) const override;
};

class AcornSubtarget : public AcornGenSubtargetInfo {
public:
  AcornSubtarget(const TargetMachine &TM, StringRef Features);
  void ParseSubtargetFeatures(StringRef CPU, StringRef Tune,
                              StringRef Features);
  bool hasMul() const { return HasMul; }

  const AcornRegisterInfo *getRegisterInfo() const override { return &Regs; }
  const AcornInstrInfo *getInstrInfo() const override { return &Instrs; }
  const AcornFrameLowering *getFrameLowering() const override { return &Frame; }
  const SelectionDAGTargetInfo *getSelectionDAGInfo() const override {
    return &DAGInfo;
  }
  const AcornTargetLowering *getTargetLowering() const override {
    return &Lowering;
  }
  const LegalizerInfo *getLegalizerInfo() const override { return &Legalizer; }
  void initLibcallLoweringInfo(LibcallLoweringInfo &Info) const override {
    mvtkit::addLibcalls(mvtkit::tables::Acorn, Info);
  }

private:
  bool HasMul = false;
  AcornRegisterInfo Regs;
  AcornInstrInfo Instrs;
  AcornFrameLowering Frame;
  SelectionDAGTargetInfo DAGInfo;
  AcornTargetLowering Lowering;
  mvtkit::TableLegalizerInfo Legalizer;
};

} // namespace llvm

#endif // ACORN_H
