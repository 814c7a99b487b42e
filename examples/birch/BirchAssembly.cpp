//===- BirchAssembly.cpp - Printing assembly ------------------------------===//

#include "Birch.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"

#define GET_REGINFO_MC_DESC
#include "BirchGenRegisterInfo.inc"
#define GET_INSTRINFO_MC_DESC
#include "BirchGenInstrInfo.inc"

using namespace llvm;

namespace {

struct BirchAsmInfo : MCAsmInfoELF {
  BirchAsmInfo(const Triple &, const MCTargetOptions &) {
    AlignmentIsInBytes = UseIntegratedAssembler = false;
  }
};

struct BirchInstPrinter : MCInstPrinter {
  using MCInstPrinter::MCInstPrinter;

  // Generated.
  static const char *getRegisterName(MCRegister Reg);
  std::pair<const char *, uint64_t>
  getMnemonic(const MCInst &MI) const override;
  void printInstruction(const MCInst *MI, uint64_t Address, raw_ostream &O);

  void printInst(const MCInst *MI, uint64_t Address, StringRef,
                 const MCSubtargetInfo &, raw_ostream &OS) override {
    printInstruction(MI, Address, OS);
  }
  void printOperand(const MCInst *MI, unsigned Index, raw_ostream &OS) {
    if (const MCOperand &Operand = MI->getOperand(Index); Operand.isExpr())
      MAI.printExpr(OS, *Operand.getExpr());
    else
      Operand.isReg() ? OS << getRegisterName(Operand.getReg())
                      : OS << Operand.getImm();
  }
};

struct BirchAsmPrinter : AsmPrinter {
  BirchAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer)) {}

  /// GlobalISel adds an offset to a symbol by an instruction of its own.
  MCOperand lower(const MachineOperand &Operand) {
    if (Operand.isReg() || Operand.isImm())
      return Operand.isReg() ? MCOperand::createReg(Operand.getReg())
                             : MCOperand::createImm(Operand.getImm());
    MCSymbol *Symbol = Operand.isMBB()      ? Operand.getMBB()->getSymbol()
                       : Operand.isGlobal() ? getSymbol(Operand.getGlobal())
                       : Operand.isSymbol()
                           ? GetExternalSymbolSymbol(Operand.getSymbolName())
                           : GetBlockAddressSymbol(Operand.getBlockAddress());
    return MCOperand::createExpr(MCSymbolRefExpr::create(Symbol, OutContext));
  }

  void emitInstruction(const MachineInstr *MI) override {
    MCInst Lowered;
    Lowered.setOpcode(MI->getOpcode());
    for (const MachineOperand &Operand : MI->explicit_operands())
      Lowered.addOperand(lower(Operand));
    EmitToStreamer(*OutStreamer, Lowered);
  }

  bool PrintAsmOperand(const MachineInstr *MI, unsigned Index, const char *,
                       raw_ostream &OS) override {
    if (!MI->getOperand(Index).isReg())
      return AsmPrinter::PrintAsmOperand(MI, Index, "c", OS);
    OS << BirchInstPrinter::getRegisterName(MI->getOperand(Index).getReg());
    return false;
  }
};

} // namespace

#include "BirchGenAsmWriter.inc"

void llvm::registerBirchAssembly(Target &T) {
  TargetRegistry::RegisterMCInstrInfo(T, [] {
    auto *Instructions = new MCInstrInfo;
    return InitBirchMCInstrInfo(Instructions), Instructions;
  });
  TargetRegistry::RegisterMCRegInfo(T, [](const Triple &) {
    auto *Registers = new MCRegisterInfo;
    return InitBirchMCRegisterInfo(Registers, Birch::RA), Registers;
  });
  TargetRegistry::RegisterMCInstPrinter(
      T,
      [](const Triple &, unsigned, const MCAsmInfo &MAI, const MCInstrInfo &MII,
         const MCRegisterInfo &MRI) -> MCInstPrinter * {
        return new BirchInstPrinter(MAI, MII, MRI);
      });
  RegisterMCAsmInfo<BirchAsmInfo> AsmInfo(T);
  RegisterAsmPrinter<BirchAsmPrinter> Printer(T);
}
