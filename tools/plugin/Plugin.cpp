//===- Plugin.cpp - The passes as a plugin for opt, clang and llc ---------===//
//
// A pipeline names mvt-legalize<...> and mvt-check<...>. Where the host builds
// its own pipeline, -mvt-target=T puts the legalizer at the end of it.
//
// With LTO the legalizer runs on both sides of the link. The run before it
// fixes the ABI, whatever the linker is told, and is all that ThinLTO at -O0
// allows. The run after it mends what the optimizer has undone.
//
//===----------------------------------------------------------------------===//

#include "Settings.h"
#include "mvtkit/Legalize/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace mvtkit::plugin;

static cl::opt<std::string>
    TargetOption("mvt-target", cl::value_desc("name, auto or JSON file"),
                 cl::desc("Legalize for this table after all other passes"));
static cl::opt<std::string>
    FeaturesOption("mvt-features", cl::value_desc("+a,-b"),
                   cl::desc("The features of -mvt-target"));
static cl::opt<bool> KeepSignaturesOption(
    "mvt-keep-signatures",
    cl::desc("Keep the signatures that other modules can see"));
static cl::opt<bool> SplitSignaturesOption(
    "mvt-split-signatures",
    cl::desc("Split them as the table says, on any architecture"));
static cl::list<std::string>
    LibraryOption("mvt-library", cl::value_desc("file"),
                  cl::desc("Link the routines that are needed from this IR"));

static Settings getCommandLineSettings() {
  Settings S{TargetOption, FeaturesOption, {}};
  S.Options.Libraries = LibraryOption;
  S.Options.KeepSignatures = KeepSignaturesOption;
  S.Options.SplitSignatures = SplitSignaturesOption;
  return S;
}

namespace {
/// Stands for a pass that could not be made. A plugin's only other way to
/// refuse is "unknown pass name", which hides the cause.
struct RefusalPass : PassInfoMixin<RefusalPass> {
  explicit RefusalPass(Error Cause) : Message(toString(std::move(Cause))) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    M.getContext().emitError(Message);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  std::string Message;
};

/// Legalizes as the command line says, or else as the module remembers.
struct LastPass : PassInfoMixin<LastPass> {
  explicit LastPass(bool BeforeLink = false) : BeforeLink(BeforeLink) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) const {
    if (TargetOption.empty() && !remembersSettings(M))
      return PreservedAnalyses::all();
    Expected<Settings> S =
        TargetOption.empty() ? recall(M) : getCommandLineSettings();
    Expected<mvtkit::Target> T = S ? S->load(M) : S.takeError();
    if (!T)
      return RefusalPass(T.takeError()).run(M, Analyses);
    if (BeforeLink || remembersSettings(M))
      remember(M, *T, *S);
    return mvtkit::LegalizePass(std::move(*T), S->Options).run(M, Analyses);
  }
  static bool isRequired() { return true; }

  bool BeforeLink;
};

/// Runs \p Pass with the tables that its parameters give for the module.
template <class Pass> struct NamedPass : PassInfoMixin<NamedPass<Pass>> {
  explicit NamedPass(Settings Given) : Given(std::move(Given)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) const {
    Settings S = Given;
    Expected<mvtkit::Target> T = S.load(M);
    if (!T)
      return RefusalPass(T.takeError()).run(M, Analyses);
    return Pass(std::move(*T), S.Options).run(M, Analyses);
  }
  static StringRef name() { return Pass::name(); }
  static bool isRequired() { return true; }

  Settings Given;
};
} // namespace

template <class Pass>
static void addPass(ModulePassManager &Passes, Expected<Settings> S) {
  if (S)
    Passes.addPass(NamedPass<Pass>(std::move(*S)));
  else
    Passes.addPass(RefusalPass(S.takeError()));
}

template <class Pass>
static bool parsePass(StringRef Name, StringRef Text,
                      ModulePassManager &Passes) {
  if (!Text.consume_front(Name) || !(Text.empty() || Text.consume_front("<")))
    return false;
  if (!Text.empty() && !Text.consume_back(">")) {
    // LLVM has cut the pipeline at a comma, and will not know the next piece.
    errs() << Name << ": note: ';' separates parameters, as in '" << Name
           << "<target=T;features=+a;features=-b>'\n";
    return false;
  }
  addPass<Pass>(Passes, Settings::parse(Name, Text));
  return true;
}

static void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Text, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement> Inner) {
        return Inner.empty() &&
               (parsePass<mvtkit::LegalizePass>("mvt-legalize", Text, Passes) ||
                parsePass<mvtkit::CheckPass>("mvt-check", Text, Passes));
      });
  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel,
                                             ThinOrFullLTOPhase Phase) {
    Passes.addPass(LastPass(Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
                            Phase == ThinOrFullLTOPhase::FullLTOPreLink));
  });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(LastPass());
      });
}

/// Sanitizers and a few clean-ups come after the optimizer's last extension
/// point, and llc has none. On a legal module this run changes nothing.
static bool beforeCodeGen(Module &M, TargetMachine &, CodeGenFileType,
                          raw_pwrite_stream &) {
  ModuleAnalysisManager Analyses;
  LastPass().run(M, Analyses);
  return false;
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MVTKit", MVTKIT_VERSION, registerPasses,
          beforeCodeGen};
}
