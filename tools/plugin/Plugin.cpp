//===- Plugin.cpp - The passes as a plugin for opt, clang and llc ---------===//
//
// A pipeline names mvt-legalize<...> and mvt-check<...>. Where the host builds
// its own pipeline, -mvt-target=T puts the legalizer at the end of it.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Legalize/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<std::string>
    TargetOption("mvt-target", cl::value_desc("name or JSON file"),
                 cl::desc("Legalize for this table after all other passes"));
static cl::opt<std::string>
    FeaturesOption("mvt-features", cl::value_desc("+a,-b"),
                   cl::desc("The features of -mvt-target"));
static cl::opt<bool> KeepSignaturesOption(
    "mvt-keep-signatures",
    cl::desc("Keep the signatures that other modules can see"));

namespace {
struct Settings {
  std::string Table, Features;
  mvtkit::LegalizeOptions Options;
};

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
} // namespace

static Expected<Settings> parseSettings(StringRef Pass, StringRef Parameters) {
  Settings S;
  SmallVector<StringRef> List;
  Parameters.split(List, ';', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Parameter : List) {
    if (Parameter.consume_front("target="))
      S.Table = Parameter;
    else if (Parameter.consume_front("features="))
      S.Features += (S.Features.empty() ? "" : ",") + Parameter.str();
    else if (Parameter == "keep-signatures")
      S.Options.KeepSignatures = true;
    else if (Parameter == "function-features")
      S.Options.FunctionFeatures = true;
    else
      return createStringError(Pass + ": unknown parameter '" + Parameter +
                               "'; there are target=, features=, "
                               "keep-signatures and function-features");
  }
  if (S.Table.empty())
    return createStringError(Pass + " needs a table: write '" + Pass +
                             "<target=NAME>'");
  return S;
}

template <class Pass>
static void addPass(ModulePassManager &Passes, Expected<Settings> S) {
  Expected<mvtkit::Target> T =
      S ? mvtkit::Target::load(S->Table, S->Features) : S.takeError();
  if (T)
    Passes.addPass(Pass(std::move(*T), S->Options));
  else
    Passes.addPass(RefusalPass(T.takeError()));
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
  addPass<Pass>(Passes, parseSettings(Name, Text));
  return true;
}

static void addLastPass(ModulePassManager &Passes) {
  if (TargetOption.empty())
    return;
  Settings S{TargetOption, FeaturesOption, {}};
  S.Options.KeepSignatures = KeepSignaturesOption;
  addPass<mvtkit::LegalizePass>(Passes, std::move(S));
}

static void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Text, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement> Inner) {
        return Inner.empty() &&
               (parsePass<mvtkit::LegalizePass>("mvt-legalize", Text, Passes) ||
                parsePass<mvtkit::CheckPass>("mvt-check", Text, Passes));
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        addLastPass(Passes);
      });
}

/// Sanitizers and a few clean-ups come after the optimizer's last extension
/// point, and llc has none. On a legal module this run changes nothing.
static bool beforeCodeGen(Module &M, TargetMachine &, CodeGenFileType,
                          raw_pwrite_stream &) {
  ModulePassManager Passes;
  addLastPass(Passes);
  ModuleAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Passes.run(M, Analyses);
  return false;
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MVTKit", MVTKIT_VERSION, registerPasses,
          beforeCodeGen};
}
