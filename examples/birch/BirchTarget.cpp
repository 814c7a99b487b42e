//===- BirchTarget.cpp - The target machine and its pipeline --------------===//

#include "Birch.h"
#include "mvtkit/CodeGen/Pipeline.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/RegBankSelect.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"

#define DEBUG_TYPE "birch"
#define GET_SUBTARGETINFO_MC_DESC
#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "BirchGenSubtargetInfo.inc"

using namespace llvm;
using namespace llvm::Birch;

// A value takes the first free register of its own file.
static constexpr MCPhysReg Arguments[] = {X10, X11, X12, X13, X14, X15, X16,
                                          X17, F0,  F1,  F2,  F3,  V1,  V2};
static constexpr MCPhysReg Results[] = {X10, X11, X12, F0, V1};

BirchSubtarget::BirchSubtarget(const TargetMachine &TM)
    : BirchGenSubtargetInfo(TM.getTargetTriple(), TM.getTargetCPU(),
                            TM.getTargetCPU(), TM.getTargetFeatureString()),
      Instrs(*this), Lowering(TM, *this),
      Legalizer(mvtkit::resolveFeatures(mvtkit::tables::Birch, *this),
                mvtkit::Conditions::InRegisters),
      Calls(Lowering, Legalizer, {Arguments, Results, SP, CALL, CALL_W, RET}),
      InlineAsm(&Lowering), Banks(Legalizer.getTable(), Regs),
      Selector(createBirchSelector(*this)) {}

namespace {

struct BirchPassConfig : mvtkit::TablePassConfig {
  BirchPassConfig(TargetMachine &TM, PassManagerBase &PM)
      : TablePassConfig(TM, PM, mvtkit::tables::Birch, mvtkit::Calls::Default) {
    // It would need TargetInstrInfo::insertBranch(), which Birch does without.
    setEnableTailMerge(false);
  }

  /// Each of these returns whether it failed.
  bool add(Pass *Next) { return addPass(Next), false; }
  bool addIRTranslator() override {
    return add(new IRTranslator(getOptLevel()));
  }
  bool addLegalizeMachineIR() override { return add(new Legalizer); }
  bool addRegBankSelect() override { return add(new RegBankSelect); }
  bool addGlobalInstructionSelect() override {
    return add(new InstructionSelect(getOptLevel()));
  }
};

class BirchTargetMachine : public CodeGenTargetMachineImpl {
public:
  BirchTargetMachine(const Target &T, const Triple &TT, StringRef CPU,
                     StringRef Features, const TargetOptions &Options,
                     std::optional<Reloc::Model>,
                     std::optional<CodeModel::Model>, CodeGenOptLevel Level,
                     bool)
      : CodeGenTargetMachineImpl(T, mvtkit::tables::Birch.DataLayout, TT, CPU,
                                 Features, Options, Reloc::Static,
                                 CodeModel::Small, Level),
        Subtarget(*this) {
    initAsmInfo();
    setGlobalISel(true);
  }

  const BirchSubtarget *getSubtargetImpl(const Function &) const override {
    return &Subtarget;
  }
  TargetTransformInfo getTargetTransformInfo(const Function &F) const override {
    return Subtarget.getTargetLowering()->getTransformInfo(F);
  }
  TargetLoweringObjectFile *getObjFileLowering() const override {
    return &ObjectFile;
  }
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override {
    return new BirchPassConfig(*this, PM);
  }

private:
  mutable TargetLoweringObjectFileELF ObjectFile;
  BirchSubtarget Subtarget;
};

/// Runs when llc loads the library.
struct Registration : Target {
  Registration() : Target() {
    TargetRegistry::RegisterTarget(*this, "birch", "Birch, a 24-bit core",
                                   "Birch",
                                   [](Triple::ArchType) { return false; });
    RegisterTargetMachine<BirchTargetMachine> Machine(*this);
    TargetRegistry::RegisterMCSubtargetInfo(
        *this, [](const Triple &TT, StringRef CPU, StringRef Features) {
          return createBirchMCSubtargetInfoImpl(TT, CPU, CPU, Features);
        });
    registerBirchAssembly(*this);
    initializeGlobalISel(*PassRegistry::getPassRegistry());
  }
} TheBirch;

} // namespace
