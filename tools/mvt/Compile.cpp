//===- Compile.cpp - mvt cc: from C to a table's backend ------------------===//

#include "Command.h"
#include "FrontEnd.h"
#include "mvtkit/CodeGen/TransformInfo.h"
#include "mvtkit/Legalize/Legalize.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/TargetMachine.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Sub("cc", "Compile C for a table and its backend", run);
static mvtkit::TargetOptions TableFlags(Sub);
static cl::opt<std::string>
    Backend("backend", cl::sub(Sub), cl::value_desc("plugin"),
            cl::desc("The backend's library (default: write legal IR)"));
static cl::opt<std::string> Level("O", cl::sub(Sub), cl::Prefix, cl::init("0"),
                                  cl::ZeroOrMore,
                                  cl::value_desc("0, 1, 2, 3, s or z"),
                                  cl::desc("How to optimize"));
static cl::opt<std::string>
    Output("o", cl::init("-"), cl::value_desc("file"), cl::sub(Sub),
           cl::desc("Where to write (default: standard output)"));
static cl::opt<bool> Assembly("S", cl::sub(Sub),
                              cl::desc("Write assembly (the default)"));
static cl::opt<bool> Object("c", cl::sub(Sub), cl::desc("Write an object"));
static cl::opt<bool>
    EmitIR("emit-llvm", cl::sub(Sub),
           cl::desc("Write the optimized IR, which is not yet legal"));
static cl::opt<std::string> Clang("clang", cl::sub(Sub),
                                  cl::init(MVTKIT_LLVM_TOOLS "/clang"),
                                  cl::value_desc("program"),
                                  cl::desc("The front end (default: LLVM's)"));
static cl::opt<std::string>
    StandIn("front-end", cl::sub(Sub), cl::value_desc("triple"),
            cl::desc("The architecture that clang is told of (default: one "
                     "with the table's type sizes)"));
static cl::list<std::string>
    Libraries("library", cl::value_desc("file"), cl::sub(Sub),
              cl::desc("Link the routines that are needed from this IR"));
static cl::list<std::string>
    Words(cl::Positional, cl::OneOrMore, cl::sub(Sub),
          cl::desc("<source file and clang's options>"));
static cl::list<std::string> Unknown(cl::Sink, cl::sub(Sub));

static std::vector<std::string> getClangArguments() {
  std::map<unsigned, std::string> InOrder;
  for (const auto *List : {std::addressof(Words), std::addressof(Unknown)})
    for (auto [I, Word] : enumerate(*List))
      InOrder[List->getPosition(I)] = Word;
  std::vector<std::string> All{"-O" + Level};
  for (const std::string &Folder : TableFlags.IncludeDirs)
    All.push_back("-I" + Folder);
  append_range(All, make_second_range(InOrder));
  return All;
}

static Expected<std::unique_ptr<TargetMachine>>
loadBackend(const mvtkit::Target &T, CodeGenOptLevel Effort) {
  SmallString<128> Path(Backend);
  sys::fs::make_absolute(Path);
  protectInput(Path);
  if (std::string Why;
      sys::DynamicLibrary::LoadLibraryPermanently(Path.c_str(), &Why))
    return createStringError("cannot load the backend: " + Why);
  // No other backend has been registered.
  auto All = TargetRegistry::targets();
  auto Found =
      find_if(All, [&](auto &Each) { return Each.getName() == T.getName(); });
  if (Found == All.end() && hasSingleElement(All))
    Found = All.begin();
  if (Found == All.end() || !Found->hasTargetMachine())
    return createStringError("'" + Backend + "' registers no backend named '" +
                             T.getName() + "'");
  Triple Own(Twine(Found->getName()) + "-unknown-elf");
  std::unique_ptr<MCSubtargetInfo> Plain(
      Found->createMCSubtargetInfo(Own, "", ""));
  SmallVector<std::string> Features;
  for (auto [I, F] : enumerate(T.getTable().Features))
    if (Plain &&
        any_of(Plain->getAllProcessorFeatures(),
               [Name = F.Name](auto &Known) { return Known.Key == Name; }))
      Features.push_back(
          ((T.getFeatures() >> I & 1 ? "+" : "-") + F.Name).str());
  sort(Features, std::greater<>());
  std::unique_ptr<TargetMachine> TM(Found->createTargetMachine(
      Own, "", join(Features, ","), {}, std::nullopt, std::nullopt, Effort));
  if (TM->createDataLayout() != DataLayout(T.getDataLayout()))
    return createStringError("the backend's data layout is '" +
                             TM->createDataLayout().getStringRepresentation() +
                             "', which is not the table's; rebuild it");
  return TM;
}

static void optimize(Module &M, const mvtkit::Target &T, TargetMachine *TM,
                     OptimizationLevel How,
                     const TargetLibraryInfoImpl &Library) {
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization =
      How.getSpeedupLevel() > 1 && How != OptimizationLevel::Oz;
  TransformInfo Costs(T);
  PassBuilder Builder(nullptr, Tuning);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Graphs;
  ModuleAnalysisManager Modules;
  Functions.registerPass([&] { return TargetLibraryAnalysis(Library); });
  Functions.registerPass([&] {
    return TargetIRAnalysis([&](const Function &F) {
      return Costs.get(F, TM ? TM->getSubtargetImpl(F)->getTargetLowering()
                             : nullptr);
    });
  });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Graphs);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Graphs, Modules);
  Builder.buildPerModuleDefaultPipeline(How).run(M, Modules);
}

namespace {
/// LLVM's own handler would exit, and leave a half-written file.
struct Reporter : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() > DS_Warning)
      return true;
    DiagnosticPrinterRawOStream Printer(Info.getSeverity() == DS_Error
                                            ? WithColor::error()
                                            : WithColor::warning());
    Info.print(Printer);
    errs() << '\n';
    return true;
  }
};
} // namespace

static Error generateCode(Module &M, TargetMachine &TM,
                          const TargetLibraryInfoImpl &Library,
                          raw_pwrite_stream &OS) {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(Library));
  if (TM.addPassesToEmitFile(Passes, OS, nullptr,
                             Object ? CodeGenFileType::ObjectFile
                                    : CodeGenFileType::AssemblyFile))
    return createStringError(Object
                                 ? "the backend writes no objects; leave out -c"
                                 : "the backend writes no assembly; add -c");
  Passes.run(M);
  return Error::success();
}

static Expected<int> run() {
  static const std::map<StringRef, OptimizationLevel> Levels = {
      {"0", OptimizationLevel::O0}, {"1", OptimizationLevel::O1},
      {"2", OptimizationLevel::O2}, {"3", OptimizationLevel::O3},
      {"s", OptimizationLevel::Os}, {"z", OptimizationLevel::Oz}};
  auto How = Levels.find(Level);
  if (How == Levels.end())
    return createStringError("-O takes 0, 1, 2, 3, s or z");
  if (Object && (Assembly || EmitIR || Backend.empty()))
    return createStringError(
        "-c needs --backend, and neither -S nor -emit-llvm");
  Expected<mvtkit::Target> T = TableFlags.load();
  if (!T)
    return T.takeError();
  for_each(Words, protectInput);
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<Reporter>());
  std::unique_ptr<Module> M;
  if (Error E = FrontEnd{Clang, StandIn, getClangArguments()}
                    .run(*T, Context)
                    .moveInto(M))
    return E;
  std::unique_ptr<TargetMachine> TM;
  if (!Backend.empty())
    if (Error E = loadBackend(
                      *T, *CodeGenOpt::getLevel(How->second.getSpeedupLevel()))
                      .moveInto(TM))
      return E;
  M->setTargetTriple(TM ? TM->getTargetTriple()
                        : Triple(T->getName() + "-unknown-elf"));

  // LLVM takes size_t to be as wide as an index, and would call the library so.
  const DataLayout &DL = M->getDataLayout();
  TargetLibraryInfoImpl Library(M->getTargetTriple());
  if (T->getTable().IntBits || DL.getPointerSizeInBits() <= 16)
    Library.setIntSize(T->getTable().IntBits ? T->getTable().IntBits : 16);
  if (!T->hasCLibrary() ||
      DL.getIndexSizeInBits(0) !=
          DL.getTypeAllocSizeInBits(PointerType::getUnqual(Context)))
    Library.disableAllFunctions();
  optimize(*M, *T, TM.get(), How->second, Library);

  SmallString<0> Text;
  raw_svector_ostream OS(Text);
  LegalizeOptions Options;
  Options.Libraries = Libraries;
  for_each(Libraries, protectInput);
  if (!EmitIR && (!TM || !Libraries.empty()))
    if (Error E = legalize(*M, *T, Options).takeError())
      return E;
  if (!EmitIR && TM)
    if (Error E = generateCode(*M, *TM, Library, OS))
      return E;
  if (EmitIR || !TM)
    OS << *M;
  if (Context.getDiagHandlerPtr()->HasErrors)
    return alreadyReported();
  if (Error E = writeOutput(Output, [&](raw_ostream &File) { File << Text; }))
    return E;
  return 0;
}
