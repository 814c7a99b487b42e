//===- Legalize.cpp - The pass and the checker, beside LLVM ---------------===//
//
// Usage: LegalizeBenchmark [--benchmark_filter=REGEX] [MODULE.bc...]
//
// Each row is a pair of benchmarks, ROW/llvm and ROW/mvtkit, on one module.
// Every iteration reads the module into a new context, and only the CPU time of
// the work itself is counted. Each named file adds rows of its own.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Legalize/Legalize.h"
#include "Workload.h"
#include "mvtkit/TableGen/Reader.h"
#include "mvtkit/Target/Target.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/Timer.h"
#include "llvm/TableGen/Record.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"
#include <benchmark/benchmark.h>
#include <ctime>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::benchmarks;

static ExitOnError Check("error: ");

namespace {
/// One machine, as LLVM's backend and as a table.
struct Machine {
  Machine(StringRef TripleName, StringRef Features, mvtkit::Target Table)
      : Table(std::move(Table)) {
    Triple TT(TripleName);
    std::string Ignored;
    Backend.reset(TargetRegistry::lookupTarget(TT, Ignored)
                      ->createTargetMachine(TT, "", Features, {}, {}));
  }

  mvtkit::Target Table;
  std::unique_ptr<TargetMachine> Backend;
};

/// Does some work on a module, and returns the seconds that count.
using Work = std::function<double(Module &)>;
using Bitcode = std::shared_ptr<const std::string>;
} // namespace

static double measure(function_ref<void()> Run) {
  std::clock_t Start = std::clock();
  Run();
  return double(std::clock() - Start) / CLOCKS_PER_SEC;
}

static Bitcode save(Module &M, const Machine &For) {
  M.setTargetTriple(For.Backend->getTargetTriple());
  M.setDataLayout(For.Backend->createDataLayout());
  auto Bytes = std::make_shared<std::string>();
  raw_string_ostream OS(*Bytes);
  WriteBitcodeToFile(M, OS);
  return Bytes;
}

static benchmark::internal::Benchmark *addSide(const Twine &Name, Bitcode Input,
                                               Work Run) {
  auto Loop = [=](benchmark::State &State) {
    for (auto _ : State) {
      LLVMContext C;
      auto M = Check(parseBitcodeFile(MemoryBufferRef(*Input, "input"), C));
      State.counters["instructions"] = M->getInstructionCount();
      State.SetIterationTime(Run(*M));
    }
  };
  return benchmark::RegisterBenchmark(Name.str().c_str(), Loop)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

/// What a timer reads when there is nothing between its start and its stop.
static double getTimerOverhead() {
  constexpr unsigned Count = 10000;
  Timer Empty("empty", "empty");
  for (unsigned I = 0; I != Count; ++I)
    TimeRegion Nothing(Empty);
  double Seconds = Empty.getTotalTime().getProcessTime();
  Empty.clear();
  return Seconds / Count;
}

/// Runs the backend up to instruction selection, and reads the timers that
/// `llc -time-passes` shows as Type, Vector and DAG Legalization. Their own
/// cost, three readings for each block, is taken off.
static double timeSelectionDAG(Module &M, TargetMachine &Backend) {
  double Seconds = 0;
  for (const Function &F : M)
    Seconds -= 3.0 * F.size();
  Seconds *= getTimerOverhead();

  TimePassesIsEnabled = true;
  legacy::PassManager Passes;
  raw_null_ostream Nowhere;
  Backend.addPassesToEmitFile(Passes, Nowhere, nullptr, CodeGenFileType::Null);
  Passes.run(M);
  TimePassesIsEnabled = false;

  std::string Text;
  raw_string_ostream OS(Text);
  NamedRegionTimer::getNamedTimerGroup("sdag", "").printJSONValues(OS, "");
  TimerGroup::clearAll();
  json::Value Timers = Check(json::parse("{" + Text + "}"));
  for (const auto &[Key, Reading] : *Timers.getAsObject())
    if (StringRef Name = Key;
        Name.starts_with("time.sdag.legalize") &&
        (Name.ends_with(".user") || Name.ends_with(".sys")))
      Seconds += *Reading.getAsNumber();
  return Seconds;
}

static double timeScalarizer(Module &M) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  ScalarizerPass Pass;
  Pass.setScalarizeLoadStore(true);
  return measure([&] {
    for (Function &F : M)
      Pass.run(F, Analyses);
  });
}

static Work legalizeFor(const Machine &For) {
  return [&For](Module &M) {
    return measure([&] { Check(legalize(M, For.Table)); });
  };
}

static void addPassRow(const Twine &Row, Module &M, const Machine &For) {
  Bitcode Input = save(M, For);
  // The rest of the backend takes many times as long as the part that counts.
  addSide(Row + "/llvm", Input, [&For](Module &Copy) {
    return timeSelectionDAG(Copy, *For.Backend);
  })->Iterations(1);
  addSide(Row + "/mvtkit", Input, legalizeFor(For));
}

/// Times the pass and the checker on the legal form of \p M.
static void addLegalRows(StringRef Name, Module &M, const Machine &For) {
  Check(legalize(M, For.Table));
  Bitcode Input = save(M, For);
  Work Verify = [](Module &Copy) {
    return measure([&] { verifyModule(Copy, &errs()); });
  };
  addSide("legal/" + Name + "/llvm", Input, Verify);
  addSide("legal/" + Name + "/mvtkit", Input, legalizeFor(For));
  addSide("check/" + Name + "/llvm", Input, Verify);
  addSide("check/" + Name + "/mvtkit", Input, [&For](Module &Copy) {
    return measure([&] { check(Copy, For.Table); });
  });
}

static mvtkit::Target readRV32Table() {
  RecordKeeper Records;
  if (!parseRecords(SOURCE_DIR "/benchmarks/Tables/rv32im-runtime.td",
                    {{SOURCE_DIR "/include"}, {}}, Records))
    std::exit(1);
  return Check(mvtkit::Target::create(Check(readTable(Records))));
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  const char *Options[] = {Argv[0], "-stop-after=finalize-isel"};
  cl::ParseCommandLineOptions(std::size(Options), Options);

  Machine RV32("riscv32-unknown-elf", "+m", readRV32Table());
  Machine X86("x86_64-unknown-linux-gnu", "",
              Check(mvtkit::Target::load("x86-64", "-defer")));
  Machine AArch64("aarch64-unknown-linux-gnu", "+sve",
                  Check(mvtkit::Target::load("aarch64-sve", "-defer")));
  // Both have bytes, a carry and shifts by one.
  Machine Carry8("avr", "+sram,+lpm", Check(mvtkit::Target::load("carry8")));

  LLVMContext C;
  auto Generate = [&](StringRef Name) {
    return generateModule(Check(VT::parse(Name)), C);
  };
  for (StringRef Type : {"i8", "i24", "i48", "i64", "i128", "i160", "i256",
                         "f64", "v3i32", "v5i16", "v16i8", "v7i64", "v24i32"})
    addPassRow("rv32/" + Type, *Generate(Type), RV32);
  for (StringRef Type : {"v5i16", "v7i32", "v24i32", "v12f32"})
    addPassRow("x86-64/" + Type, *Generate(Type), X86);
  for (StringRef Type : {"v5i16", "v7i32", "v24i32", "nxv16i32"})
    addPassRow("aarch64/" + Type, *Generate(Type), AArch64);
  for (StringRef Type : {"i16", "i32", "i64"})
    addPassRow("carry8/" + Type, *Generate(Type), Carry8);
  for (StringRef Type : {"v4i32", "v7i32", "v24i32"}) {
    Bitcode Input = save(*Generate(Type), RV32);
    addSide("scalarize/" + Type + "/llvm", Input, timeScalarizer);
    addSide("scalarize/" + Type + "/mvtkit", Input, legalizeFor(RV32));
  }
  addLegalRows("v24i32", *Generate("v24i32"), RV32);
  for (StringRef Path : ArrayRef(Argv + 1, Argc - 1)) {
    auto M = Check(readModule(Path, *RV32.Backend, C));
    addPassRow("module/" + sys::path::stem(Path), *M, RV32);
    addLegalRows(sys::path::stem(Path), *M, RV32);
  }
  benchmark::RunSpecifiedBenchmarks();
}
