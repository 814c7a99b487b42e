//===- Fuzz.cpp - mvt fuzz and mvt eval -----------------------------------===//

#include "Command.h"
#include "IRInput.h"
#include "Machine.h"
#include "mvtkit/Fuzz/Backend.h"
#include "mvtkit/Fuzz/Campaign.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <chrono>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static Expected<int> runFuzz();
static Command Fuzz("fuzz", "Test the legalizer against a reference evaluator",
                    runFuzz);
static TargetOptions TableOptions(Fuzz);
static cl::opt<uint64_t> Seed("seed", cl::sub(Fuzz), cl::value_desc("N"),
                              cl::desc("The first seed (default: 0)"));
static cl::opt<uint64_t>
    Count("count", cl::sub(Fuzz), cl::init(10000), cl::value_desc("N"),
          cl::desc("The number of seeds, each one case (default: 10000)"));
static cl::bits<TypeKind> Kinds(
    "types", cl::sub(Fuzz), cl::CommaSeparated,
    cl::desc("The kinds of type, separated by commas (default: all)"),
    cl::values(clEnumValN(Integers, "integer", "Integers of any width"),
               clEnumValN(Pointers, "pointer", "Pointers and addresses"),
               clEnumValN(Aggregates, "aggregate", "Structures and arrays"),
               clEnumValN(Atomics, "atomic", "Atomic accesses"),
               clEnumValN(Vectors, "vector", "Fixed vectors"),
               clEnumValN(ScalableVectors, "scalable", "Scalable vectors"),
               clEnumValN(Floats, "float", "Floating-point types")));
static cl::list<std::string> Only("op", cl::sub(Fuzz), cl::CommaSeparated,
                                  cl::value_desc("names"),
                                  cl::desc("Try only these operations"));
static cl::opt<unsigned> NativeEvery(
    "native-every", cl::sub(Fuzz), cl::init(500), cl::value_desc("N"),
    cl::desc("Also optimize and natively run one case in N (default: 500)"));
static cl::opt<unsigned>
    MaxFailures("max-failures", cl::sub(Fuzz), cl::init(1), cl::value_desc("N"),
                cl::desc("Stop after this many failures (default: 1)"));
static cl::opt<unsigned> MaxGrowth(
    "max-growth", cl::sub(Fuzz), cl::init(Budget().Growth), cl::value_desc("N"),
    cl::desc("Fail a case that grows more than N times (default: 10000)"));
static cl::opt<unsigned> MaxSeconds(
    "max-seconds", cl::sub(Fuzz), cl::init(Budget().Seconds),
    cl::value_desc("N"),
    cl::desc("Fail a case that takes more processor time (default: 120)"));
static cl::opt<unsigned> MaxMegabytes(
    "max-megabytes", cl::sub(Fuzz), cl::init(Budget().Megabytes),
    cl::value_desc("N"),
    cl::desc("Fail a case that needs more memory (default: 2048)"));
static cl::opt<std::string>
    Folder("o", cl::sub(Fuzz), cl::init("."), cl::value_desc("folder"),
           cl::desc("Where to write the tests for failures (default: .)"));
static cl::list<std::string>
    Sweep("sweep", cl::sub(Fuzz), cl::CommaSeparated, cl::value_desc("types"),
          cl::desc("Try each operation by itself on these types"));
static cl::list<std::string>
    LaneCounts("lanes", cl::sub(Fuzz), cl::CommaSeparated,
               cl::value_desc("1-64,100"),
               cl::desc("Sweep vectors of these lengths of each type instead"));
static cl::opt<unsigned> Exhaustive(
    "exhaustive", cl::sub(Fuzz), cl::value_desc("bits"),
    cl::desc("Try each integer operation up to this width on every input"));
static cl::opt<unsigned> MaxInputBits(
    "max-input-bits", cl::sub(Fuzz), cl::init(24), cl::value_desc("N"),
    cl::desc("With --exhaustive, sample 2^N inputs if there are more "
             "(default: 24)"));
static cl::opt<bool> CheckEvaluator(
    "check-evaluator", cl::sub(Fuzz),
    cl::desc(
        "Compare the evaluator with LLVM's code for unlegalized programs"));
static cl::opt<std::string>
    Replay("replay", cl::sub(Fuzz), cl::value_desc("file"),
           cl::desc("Try this case, or the 'main' of any module"));
static ToolchainOptions Tools(Fuzz);
static cl::opt<bool> LegalizeFirst(
    "legalize-first", cl::sub(Fuzz),
    cl::desc("Give --llc legal IR, since it has no legalizer of its own"));
static MachineOptions Where(Fuzz);

static Expected<int> runEval();
static Command Eval("eval", "Run a module's 'main' in the reference evaluator",
                    runEval);
static cl::opt<std::string> EvalInput(cl::Positional, cl::Required,
                                      cl::sub(Eval), cl::desc("<input>"));
static TargetOptions EvalTable(Eval);
static cl::opt<unsigned>
    VScale("vscale", cl::sub(Eval), cl::init(1), cl::value_desc("N"),
           cl::desc("The value of vscale (default: the table's, or 1)"));

/// With no `--target`, a table that has byte accesses and no layout or limits.
static Expected<Target> loadOrPlain(const TargetOptions &Options) {
  return Options.Name.empty() ? Target::load("simd128") : Options.load();
}

static Expected<Case> readCase(StringRef Path, const Target &T) {
  Expected<IRInput &> File = IRInput::read(Path, T.getDataLayout());
  if (!File)
    return File.takeError();
  Expected<Case> C = Case::fromModule(CloneModule(File->module()));
  if (!C)
    return createFileError(Path, C.takeError());
  return C;
}

static Expected<int> runEval() {
  if (VScale < 1 || VScale > 1024)
    return createStringError("--vscale must be from 1 to 1024");
  Expected<Target> T = loadOrPlain(EvalTable);
  if (!T)
    return T.takeError();
  Expected<Case> C = readCase(EvalInput, *T);
  if (!C)
    return C.takeError();
  const Function *Main = C->Program->getFunction("main");
  if (!Main)
    return createFileError(EvalInput, createStringError("there is no 'main'"));
  EvaluatorOptions Options = getEvaluatorOptions(*C->Program, *T);
  if (VScale.getNumOccurrences())
    Options.VScale = VScale;
  Options.MaxSteps = UINT64_MAX;
  Evaluator Machine(*C->Program, Options);
  Input NoArguments; // An argc of zero.
  for (const Argument &A : Main->args())
    if (A.getType()->isIntOrPtrTy())
      NoArguments.Arguments.emplace_back(
          APInt(Main->getDataLayout().getTypeSizeInBits(A.getType()), 0));
  const Outcome &Run = Machine.run(*Main, NoArguments);
  if (Run.Status != Outcome::Returned)
    return createFileError(EvalInput, createStringError(Run.Reason));
  if (Run.Result.empty())
    return 0;
  if (Run.Result[0].isPoison())
    return createFileError(EvalInput,
                           createStringError("'main' returns poison"));
  return Run.Result[0].Bits.zextOrTrunc(8).getZExtValue();
}

static Budget getBudget() { return {MaxGrowth, MaxSeconds, MaxMegabytes}; }

static Expected<int> replay(const Target &T) {
  Expected<Case> C = readCase(Replay, T);
  if (!C)
    return C.takeError();
  Verdict V = tryWithin(getBudget(), [&] {
    return CheckEvaluator
               ? tryEvaluator(std::move(*C))
               : tryCase(std::move(*C), T, NativeEvery != 0, MaxGrowth);
  });
  if (V.Is != Verdict::Passed)
    return createFileError(Replay, createStringError(V.Message));
  return 0;
}

static Expected<std::vector<VT>> getSweptTypes() {
  std::vector<VT> Types;
  for (StringRef Name : Sweep) {
    Expected<VT> Type = VT::parse(Name);
    if (!Type)
      return Type.takeError();
    if (LaneCounts.empty())
      Types.push_back(*Type);
    for (StringRef Range : LaneCounts) {
      auto [From, To] = Range.split('-');
      unsigned First, Last;
      if (From.getAsInteger(10, First) ||
          (Range == From ? From : To).getAsInteger(10, Last) || !First ||
          First > Last || Last > 65536)
        return createStringError("--lanes takes counts from 1 to 65536 and "
                                 "ranges such as 1-64, not '" +
                                 Range + "'");
      for (unsigned Lanes = First; Lanes <= Last; ++Lanes)
        Types.push_back(VT::getVectorVT(
            Type->getScalarType(),
            ElementCount::get(Lanes, Type->isScalableVector())));
    }
  }
  for (VT Type : Types)
    if (!Type.isPointer() &&
        (!(Type.isInteger() || Type.isFloatingPoint()) ||
         Type.getScalarType() == VT::ppcf128 ||
         Type.getSizeInBits().getKnownMinValue() > 1 << 20))
      return createStringError("cannot sweep '" + Type.getName() +
                               "': name integers, IEEE or x86 floats, pointers "
                               "or vectors of them, of at most 2^20 bits");
  return Types;
}

static void showProgress(uint64_t Done, uint64_t Total) {
  using Clock = std::chrono::steady_clock;
  static Clock::time_point Shown = Clock::now();
  if (Clock::now() - Shown > std::chrono::milliseconds(200)) {
    errs() << formatv("\r{0} of {1} ({2:P0})", Done, Total,
                      double(Done) / Total);
    Shown = Clock::now();
  }
}

/// Writes the test at once, and adds to \p Report what is to be said of it.
static Error saveFailure(const Failure &F, Error &Report) {
  SmallString<128> Path(Folder);
  sys::path::append(Path, "fuzz-" + F.Name + ".ll");
  Report = joinErrors(std::move(Report),
                      createStringError(Path + ": error: " + F.Message));
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return createFileError(Folder, Code);
  return writeOutput(Path, [&](raw_ostream &OS) { OS << F.Test; });
}

/// The tables that `--target` names, with nothing in the place of a random one.
static Expected<std::vector<std::optional<Target>>> loadTables() {
  std::vector<std::optional<Target>> Tables;
  StringRef Name = TableOptions.Name;
  if (Name == "random" || Name == "all") {
    if (Replay.getNumOccurrences() || !Sweep.empty() || Exhaustive)
      return createStringError("--replay, --sweep and --exhaustive need one "
                               "table, not '" +
                               Name + "'");
    Tables.emplace_back();
    if (Name == "all")
      for (const Table *Builtin : getBuiltinTables())
        Tables.emplace_back(cantFail(Target::create(*Builtin))),
            Tables.emplace_back();
    return Tables;
  }
  Expected<Target> T =
      CheckEvaluator ? loadOrPlain(TableOptions) : TableOptions.load();
  if (!T)
    return T.takeError();
  Tables.emplace_back(std::move(*T));
  return Tables;
}

static Error runOnBackend(Campaign &Cases, const Target &T) {
  Backend Real{T, {}, Where.getTriple(), {}, LegalizeFirst};
  if (Error E = Tools.get().moveInto(Real.Tools))
    return E;
  if (Error E = Where.get(&T).moveInto(Real.Machine))
    return E;
  if (Replay.empty())
    return Cases.runSeeds(Real, Seed, Count);
  Expected<Case> C = readCase(Replay, T);
  return C ? Cases.replay(Real, std::move(*C)) : C.takeError();
}

static Expected<int> runFuzz() {
  bool OnBackend =
      !Tools.Compile.empty() || !Tools.Run.empty() || LegalizeFirst;
  if (OnBackend && (!Sweep.empty() || Exhaustive || CheckEvaluator ||
                    is_contained({"random", "all"}, TableOptions.Name)))
    return createStringError(
        "--llc needs the backend's own table, and cannot go "
        "with --sweep, --exhaustive or --check-evaluator");
  if (!Sweep.empty() + (Exhaustive.getNumOccurrences() != 0) + !Replay.empty() >
      1)
    return createStringError(
        "give only one of --sweep, --exhaustive and --replay");
  if (!LaneCounts.empty() && Sweep.empty())
    return createStringError("--lanes needs --sweep");
  if (Exhaustive.getNumOccurrences() &&
      (Exhaustive < 1 || Exhaustive > 64 || MaxInputBits > 48))
    return createStringError("--exhaustive must be from 1 to 64, and "
                             "--max-input-bits at most 48");
  if (!MaxGrowth || !MaxSeconds || !MaxMegabytes)
    return createStringError(
        "--max-growth, --max-seconds and --max-megabytes must be at least 1");
  auto Tables = loadTables();
  if (!Tables)
    return Tables.takeError();
  CrashRecoveryContext::Enable();
  if (!Replay.empty() && !OnBackend)
    return replay(*Tables->front());

  CampaignOptions Options;
  if (Kinds.getBits())
    Options.Programs.Kinds = Kinds.getBits();
  for (StringRef Name : Only) {
    Expected<Op> O = parseOp(Name);
    if (!O)
      return O.takeError();
    if (getFuzzedOps({Options.Programs.Kinds, {*O}}).empty())
      return createStringError("'" + Name +
                               "' is not fuzzed on these kinds of type");
    Options.Programs.Only.push_back(*O);
  }
  Options.Limits = getBudget();
  Options.ThoroughEvery = NativeEvery;
  Options.CheckEvaluator = CheckEvaluator;
  if (errs().is_displayed())
    Options.OnProgress = showProgress;
  Expected<std::vector<VT>> Types = getSweptTypes();
  if (!Types)
    return Types.takeError();
  Error Report = Error::success();
  Options.OnFailure = [&, Seen = 0u](const Failure &F) mutable {
    Error Unsaved = saveFailure(F, Report);
    Report = joinErrors(std::move(Report), std::move(Unsaved));
    return ++Seen < MaxFailures;
  };

  Campaign Cases(Options);
  if (OnBackend) {
    if (Error E = runOnBackend(Cases, *Tables->front()))
      return joinErrors(std::move(Report), std::move(E));
  } else if (!Types->empty())
    Cases.sweep(*Tables->front(), *Types, Seed);
  else if (Exhaustive)
    Cases.exhaust(*Tables->front(), Exhaustive, MaxInputBits);
  else
    Cases.runSeeds(
        map_to_vector(*Tables, [](const auto &T) { return T ? &*T : nullptr; }),
        Seed, Count);
  if (errs().is_displayed())
    errs() << "\r\033[K";
  if (Replay.empty())
    Cases.printSummary(outs());
  outs().flush();
  if (Report)
    return Report;
  return 0;
}
