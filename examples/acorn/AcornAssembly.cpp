//===- AcornAssembly.cpp - Printing assembly ------------------------------===//

#include "Acorn.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"

#define GET_REGINFO_MC_DESC
#include "AcornGenRegisterInfo.inc"
#define GET_INSTRINFO_MC_DESC
#include "AcornGenInstrInfo.inc"

using namespace llvm;

namespace {

struct AcornAsmInfo : MCAsmInfoELF {
  AcornAsmInfo(const Triple &, const MCTargetOptions &) {
    AlignmentIsInBytes = false;
    UseIntegratedAssembler = false;
  }
};

struct AcornInstPrinter : MCInstPrinter {
  using MCInstPrinter::MCInstPrinter;

  void printInst(const MCInst *MI, uint64_t Address, StringRef Note,
                 const MCSubtargetInfo &, raw_ostream &OS) override {
    printInstruction(MI, Address, OS);
    printAnnotation(OS, Note);
  }

  void printOperand(const MCInst *MI, unsigned Index, raw_ostream &OS) {
    const MCOperand &Operand = MI->getOperand(Index);
    if (Operand.isReg())
      OS << getRegisterName(Operand.getReg());
    else if (Operand.isImm())
      OS << Operand.getImm();
    else
      MAI.printExpr(OS, *Operand.getExpr());
  }

  // Generated.
  std::pair<const char *, uint64_t>
  getMnemonic(const MCInst &MI) const override;
  void printInstruction(const MCInst *MI, uint64_t Address, raw_ostream &O);
  static const char *getRegisterName(MCRegister Reg);
};

struct AcornAsmPrinter : AsmPrinter {
  AcornAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer)) {}

  MCSymbol *getOperandSymbol(const MachineOperand &Operand) {
    if (Operand.isMBB())
      return Operand.getMBB()->getSymbol();
    if (Operand.isGlobal())
      return getSymbol(Operand.getGlobal());
    if (Operand.isSymbol())
      return GetExternalSymbolSymbol(Operand.getSymbolName());
    if (Operand.isCPI())
      return GetCPISymbol(Operand.getIndex());
    if (Operand.isJTI())
      return GetJTISymbol(Operand.getIndex());
    return GetBlockAddressSymbol(Operand.getBlockAddress());
  }

  MCOperand lower(const MachineOperand &Operand) {
    if (Operand.isReg())
      return MCOperand::createReg(Operand.getReg());
    if (Operand.isImm())
      return MCOperand::createImm(Operand.getImm());
    const MCExpr *Address =
        MCSymbolRefExpr::create(getOperandSymbol(Operand), OutContext);
    if (!Operand.isMBB() && !Operand.isJTI() && Operand.getOffset())
      Address = MCBinaryExpr::createAdd(
          Address, MCConstantExpr::create(Operand.getOffset(), OutContext),
          OutContext);
    return MCOperand::createExpr(Address);
  }

  void emitInstruction(const MachineInstr *MI) override {
    MCInst Inst;
    Inst.setOpcode(MI->getOpcode());
    for (const MachineOperand &Operand : MI->explicit_operands())
      Inst.addOperand(lower(Operand));
    EmitToStreamer(*OutStreamer, Inst);
  }

  bool PrintAsmOperand(const MachineInstr *MI, unsigned Index,
                       const char *Modifier, raw_ostream &OS) override {
    const MachineOperand &Operand = MI->getOperand(Index);
    if (Operand.isReg())
      OS << AcornInstPrinter::getRegisterName(Operand.getReg());
    else
      return AsmPrinter::PrintAsmOperand(MI, Index, Modifier ? Modifier : "c",
                                         OS);
    return false;
  }
};

} // namespace

#include "AcornGenAsmWriter.inc"

void llvm::registerAcornAssembly(Target &T) {
  RegisterMCAsmInfo<AcornAsmInfo> AsmInfo(T);
  RegisterAsmPrinter<AcornAsmPrinter> Printer(T);
  TargetRegistry::RegisterMCRegInfo(T, [](const Triple &) {
    auto *Info = new MCRegisterInfo;
    InitAcornMCRegisterInfo(Info, Acorn::RA);
    return Info;
  });
  TargetRegistry::RegisterMCInstrInfo(T, [] {
    auto *Info = new MCInstrInfo;
    InitAcornMCInstrInfo(Info);
    return Info;
  });
  TargetRegistry::RegisterMCInstPrinter(
      T,
      [](const Triple &, unsigned, const MCAsmInfo &MAI, const MCInstrInfo &MII,
         const MCRegisterInfo &MRI) -> MCInstPrinter * {
        return new AcornInstPrinter(MAI, MII, MRI);
      });
}
