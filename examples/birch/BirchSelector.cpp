//===- BirchSelector.cpp - What no imported pattern selects ---------------===//

#include "Birch.h"
#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"

#define DEBUG_TYPE "birch"

using namespace llvm;
using namespace llvm::TargetOpcode;

namespace {

#define GET_GLOBALISEL_PREDICATE_BITSET
#include "BirchGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATE_BITSET

class BirchInstructionSelector : public mvtkit::TableInstructionSelector {
public:
  explicit BirchInstructionSelector(const BirchSubtarget &STI);
  static const char *getName() { return DEBUG_TYPE; }
  bool select(MachineInstr &MI) override;

private:
  bool selectImpl(MachineInstr &I,
                  CodeGenCoverage &CoverageInfo) const override;
  ComplexRendererFns selectAddress(MachineOperand &Address) const;

  const BirchInstrInfo &TII;
  const BirchRegisterInfo &TRI;
  const RegisterBankInfo &RBI;

#define GET_GLOBALISEL_PREDICATES_DECL
#define GET_GLOBALISEL_TEMPORARIES_DECL
#include "BirchGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATES_DECL
#undef GET_GLOBALISEL_TEMPORARIES_DECL
};

} // namespace

#define GET_GLOBALISEL_IMPL
#include "BirchGenGlobalISel.inc"
#undef GET_GLOBALISEL_IMPL

BirchInstructionSelector::BirchInstructionSelector(const BirchSubtarget &STI)
    : TableInstructionSelector(*STI.getRegBankInfo()), TII(*STI.getInstrInfo()),
      TRI(*STI.getRegisterInfo()), RBI(*STI.getRegBankInfo()),
#define GET_GLOBALISEL_PREDICATES_INIT
#include "BirchGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATES_INIT
#define GET_GLOBALISEL_TEMPORARIES_INIT
#include "BirchGenGlobalISel.inc"
{
}

InstructionSelector::ComplexRendererFns
BirchInstructionSelector::selectAddress(MachineOperand &Address) const {
  // An instruction has room for any offset.
  auto [Base, Offset] =
      splitAddress(Address.getReg(), [](auto) { return true; });
  const MachineInstr &Def = *MF->getRegInfo().getVRegDef(Base);
  MachineOperand First = Def.getOpcode() == G_FRAME_INDEX
                             ? Def.getOperand(1)
                             : MachineOperand::CreateReg(Base, false);
  return {{[First](MachineInstrBuilder &New) { New.add(First); },
           [N = Offset](MachineInstrBuilder &New) { New.addImm(N); }}};
}

bool BirchInstructionSelector::select(MachineInstr &MI) {
  MachineInstrBuilder Same(*MF, MI);
  auto Become = [&](unsigned Opcode) {
    MI.setDesc(TII.get(Opcode));
    return constrainSelectedInstRegOperands(MI, TII, TRI, RBI);
  };
  switch (MI.getOpcode()) {
  case G_UADDO:
  case G_USUBO:
    Same.addUse(Birch::Zero);
    [[fallthrough]];
  case G_UADDE:
  case G_USUBE:
    return Become(cast<GAddSubCarryOut>(MI).isAdd() ? Birch::ADDC_W
                                                    : Birch::SUBC_W);
  case G_FRAME_INDEX:
    Same.addImm(0);
    return Become(Birch::ADDI_W);
  case G_GLOBAL_VALUE:
  case G_BLOCK_ADDR:
    return Become(Birch::LA_W);
  case G_BRINDIRECT:
    return Become(Birch::BR_W);
  case G_FCONSTANT: {
    const APFloat &Number = MI.getOperand(1).getFPImm()->getValue();
    MI.getOperand(1).ChangeToImmediate(Number.bitcastToAPInt().getSExtValue());
    return Become(Birch::LI_F);
  }
  default:
    return TableInstructionSelector::select(MI);
  }
}

std::unique_ptr<InstructionSelector>
llvm::createBirchSelector(const BirchSubtarget &STI) {
  return std::make_unique<BirchInstructionSelector>(STI);
}
