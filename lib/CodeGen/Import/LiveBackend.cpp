//===- LiveBackend.cpp - A subtarget to ask questions of ------------------===//

#include "mvtkit/CodeGen/Import.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/SubtargetFeature.h"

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

/// The backend for a triple, and its names for processors and features.
static Expected<
    std::pair<const llvm::Target *, std::unique_ptr<MCSubtargetInfo>>>
findBackend(StringRef TripleName) {
  Triple TT(Triple::normalize(TripleName));
  std::string Ignored;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(TT, Ignored);
  if (!Backend || !Backend->hasTargetMachine())
    return createStringError("LLVM has no backend for '" + TripleName +
                             "'; `llc --version` lists them");
  return std::pair(Backend, std::unique_ptr<MCSubtargetInfo>(
                                Backend->createMCSubtargetInfo(TT, "", "")));
}

static bool knowsFeature(const MCSubtargetInfo &STI, StringRef Item) {
  StringRef Name = SubtargetFeatures::StripFlag(Item);
  return any_of(STI.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &F) { return F.Key == Name; });
}

Expected<std::unique_ptr<LiveBackend>>
LiveBackend::createFor(StringRef TripleName, StringRef Features,
                       AttributeSet Attrs) {
  auto Found = findBackend(TripleName);
  if (!Found)
    return Found.takeError();
  const MCSubtargetInfo &Names = *Found->second;
  StringRef CPU = Attrs.getAttribute("target-cpu").getValueAsString();
  SmallVector<StringRef> Known;
  for (StringRef List :
       {Features, Attrs.getAttribute("target-features").getValueAsString()})
    copy_if(split(List, ','), std::back_inserter(Known), [&](StringRef Item) {
      return !Item.empty() && knowsFeature(Names, Item);
    });
  auto Live = create(TripleName, Names.isCPUStringValid(CPU) ? CPU : "",
                     join(Known, ","));
  if (!Live)
    return Live;
  Function &Probe = *(*Live)->Probe;
  for (Attribute A : Attrs)
    if (!A.isStringAttribute())
      Probe.addFnAttr(Attribute::get(Probe.getContext(), A.getKindAsEnum(),
                                     A.getValueAsInt()));
    else if (!A.getKindAsString().starts_with("target-"))
      Probe.addFnAttr(A.getKindAsString(), A.getValueAsString());
  return Live;
}

Expected<std::unique_ptr<LiveBackend>>
LiveBackend::create(StringRef TripleName, StringRef CPU, StringRef Features) {
  auto Found = findBackend(TripleName);
  if (!Found)
    return Found.takeError();
  auto &[Backend, Names] = *Found;
  const Triple &TT = Names->getTargetTriple();
  // LLVM only warns of a name that it does not know, and the table would
  // silently be that of another processor.
  auto Unknown = [&](StringRef Kind, StringRef Name, StringRef Flag) {
    return createStringError("'" + Name + "' is not a " + Kind + " of " +
                             TT.str() + "; `llc -mtriple=" + TT.str() + " -" +
                             Flag + "=help` lists them");
  };
  if (!CPU.empty() && !Names->isCPUStringValid(CPU))
    return Unknown("processor", CPU, "mcpu");
  SubtargetFeatures Signed;
  for (StringRef Item : split(Features, ','))
    Signed.AddFeature(Item);
  for (StringRef Item : Signed.getFeatures())
    if (!knowsFeature(*Names, Item))
      return Unknown("feature", Item.drop_front(), "mattr");

  std::unique_ptr<LiveBackend> Live(new LiveBackend);
  Live->Machine.reset(Backend->createTargetMachine(TT, CPU, Signed.getString(),
                                                   {}, std::nullopt));
  Live->Holder = std::make_unique<Module>("", *Live->Context);
  Live->Holder->setTargetTriple(TT);
  Live->Holder->setDataLayout(Live->Machine->createDataLayout());
  Live->Probe = Function::Create(
      FunctionType::get(Type::getVoidTy(*Live->Context), false),
      Function::ExternalLinkage, "probe", *Live->Holder);
  return Live;
}
