//===- LiveBackend.cpp - A subtarget to ask questions of ------------------===//

#include "mvtkit/CodeGen/Import.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace mvtkit;

LiveBackend::LiveBackend() : Context(std::make_unique<LLVMContext>()) {}
LiveBackend::~LiveBackend() = default;

const TargetSubtargetInfo &LiveBackend::getSubtarget() const {
  return *Machine->getSubtargetImpl(*Probe);
}

bool LiveBackend::hasInexactVectorFloats() const {
  return Machine->getTargetTransformInfo(*Probe)
      .isFPVectorizationPotentiallyUnsafe();
}

/// LLVM only warns of a name that it does not know, and the table would
/// silently be that of another processor.
static Error checkNames(const MCSubtargetInfo &STI, StringRef CPU,
                        StringRef Features) {
  auto Unknown = [&](StringRef Kind, StringRef Name, StringRef Flag) {
    const std::string &TT = STI.getTargetTriple().str();
    return createStringError("'" + Name + "' is not a " + Kind + " of " + TT +
                             "; `llc -mtriple=" + TT + " -" + Flag +
                             "=help` lists them");
  };
  if (!CPU.empty() && !STI.isCPUStringValid(CPU))
    return Unknown("processor", CPU, "mcpu");
  for (StringRef Item : split(Features, ',')) {
    StringRef Name = Item;
    if (Name.empty())
      continue;
    if (!Name.consume_front("+") && !Name.consume_front("-"))
      return createStringError("write '+" + Item + "' or '-" + Item + "'");
    if (none_of(STI.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &F) { return F.Key == Name; }))
      return Unknown("feature", Name, "mattr");
  }
  return Error::success();
}

Expected<std::unique_ptr<LiveBackend>>
LiveBackend::create(StringRef TripleName, StringRef CPU, StringRef Features) {
  Triple TT(Triple::normalize(TripleName));
  std::string Ignored;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(TT, Ignored);
  if (!Backend || !Backend->hasTargetMachine())
    return createStringError("LLVM has no backend for '" + TripleName +
                             "'; `llc --version` lists them");
  std::unique_ptr<MCSubtargetInfo> Names(
      Backend->createMCSubtargetInfo(TT, "", ""));
  if (Error E = checkNames(*Names, CPU, Features))
    return E;

  std::unique_ptr<LiveBackend> Live(new LiveBackend);
  Live->Machine.reset(
      Backend->createTargetMachine(TT, CPU, Features, {}, std::nullopt));
  Live->Holder = std::make_unique<Module>("", *Live->Context);
  Live->Holder->setTargetTriple(TT);
  Live->Holder->setDataLayout(Live->Machine->createDataLayout());
  Live->Probe = Function::Create(
      FunctionType::get(Type::getVoidTy(*Live->Context), false),
      Function::ExternalLinkage, "probe", *Live->Holder);
  return Live;
}
