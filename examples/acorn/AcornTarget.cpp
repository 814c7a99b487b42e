//===- AcornTarget.cpp - The target machine and its pipeline --------------===//

#include "Acorn.h"
#include "mvtkit/CodeGen/Pipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/MC/TargetRegistry.h"

#define DEBUG_TYPE "acorn"
#define GET_SUBTARGETINFO_MC_DESC
#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "AcornGenSubtargetInfo.inc"

using namespace llvm;

AcornSubtarget::AcornSubtarget(const TargetMachine &TM, StringRef Features)
    : AcornGenSubtargetInfo(TM.getTargetTriple(), TM.getTargetCPU(),
                            TM.getTargetCPU(), Features),
      Instrs(*this), Lowering(TM, *this),
      Legalizer(mvtkit::resolveFeatures(mvtkit::tables::Acorn, *this)) {
  ParseSubtargetFeatures(getCPU(), getCPU(), Features);
}

namespace {

struct AcornPassConfig : mvtkit::TablePassConfig {
  AcornPassConfig(TargetMachine &TM, PassManagerBase &PM)
      : TablePassConfig(TM, PM, mvtkit::tables::Acorn, mvtkit::Calls::Default) {
    // It would need TargetInstrInfo::insertBranch(), which Acorn does without.
    setEnableTailMerge(false);
  }

  bool addInstSelector() override {
    addPass(createAcornISel(*TM, getOptLevel()));
    return false;
  }
};

class AcornTargetMachine : public CodeGenTargetMachineImpl {
public:
  AcornTargetMachine(const Target &T, const Triple &TT, StringRef CPU,
                     StringRef Features, const TargetOptions &Options,
                     std::optional<Reloc::Model>,
                     std::optional<CodeModel::Model>, CodeGenOptLevel Level,
                     bool)
      : CodeGenTargetMachineImpl(T, mvtkit::tables::Acorn.DataLayout, TT, CPU,
                                 Features, Options, Reloc::Static,
                                 CodeModel::Small, Level) {
    initAsmInfo();
  }

  const AcornSubtarget *getSubtargetImpl(const Function &F) const override {
    // IR from clang lists RISC-V's features, which mean nothing here.
    std::string Features = TargetFS;
    for (StringRef Feature :
         split(F.getFnAttribute("target-features").getValueAsString(), ','))
      if (any_of(AcornFeatureKV,
                 [&](auto &Known) { return Feature.substr(1) == Known.Key; }))
        Features += ("," + Feature).str();
    std::unique_ptr<AcornSubtarget> &Subtarget = Subtargets[Features];
    if (!Subtarget)
      Subtarget = std::make_unique<AcornSubtarget>(*this, Features);
    return Subtarget.get();
  }

  TargetPassConfig *createPassConfig(PassManagerBase &PM) override {
    return new AcornPassConfig(*this, PM);
  }

  TargetLoweringObjectFile *getObjFileLowering() const override {
    return &ObjectFile;
  }

  TargetTransformInfo getTargetTransformInfo(const Function &F) const override {
    return getSubtargetImpl(F)->getTargetLowering()->getTransformInfo(F);
  }

private:
  mutable TargetLoweringObjectFileELF ObjectFile;
  mutable StringMap<std::unique_ptr<AcornSubtarget>> Subtargets;
};

/// Runs when llc loads the library.
struct Registration {
  Target Acorn{};
  Registration() {
    TargetRegistry::RegisterTarget(Acorn, "acorn", "Acorn, a 32-bit core",
                                   "Acorn",
                                   [](Triple::ArchType) { return false; });
    RegisterTargetMachine<AcornTargetMachine> Machine(Acorn);
    TargetRegistry::RegisterMCSubtargetInfo(
        Acorn, [](const Triple &TT, StringRef CPU, StringRef Features) {
          return createAcornMCSubtargetInfoImpl(TT, CPU, CPU, Features);
        });
    registerAcornAssembly(Acorn);
  }
} TheRegistration;

} // namespace
