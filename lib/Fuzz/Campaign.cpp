//===- Campaign.cpp - Try many cases, and keep count ----------------------===//

#include "mvtkit/Fuzz/Campaign.h"
#include "Worker.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Fuzz/Random.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// A table serves this many seeds in a row.
static constexpr unsigned SeedsPerTable = 50;
/// Most cases are reduced in milliseconds, but those with huge values are not.
static constexpr std::chrono::seconds ReductionTime{10};

Campaign::Campaign(const CampaignOptions &Options)
    : Options(Options), Counts(NumOps) {}

Campaign::~Campaign() = default;

void Campaign::progress(const Worker &Tester, uint64_t Done,
                        uint64_t Total) const {
  if (Options.OnProgress && !Tester.isCopy())
    Options.OnProgress(Done, Total);
}

/// A reduced case must not drift to an error that is the table's own fault.
static bool isSameFault(const Verdict &A, const Verdict &B) {
  auto Gist = [](StringRef Message) {
    std::string Text = Message.split("': ").second.split('\n').first.str();
    erase_if(Text, isDigit);
    return Text;
  };
  return A.Is == B.Is &&
         (A.Is != Verdict::Error || Gist(A.Message) == Gist(B.Message));
}

Verdict Campaign::attempt(Case C, const Target &T, bool Thorough) const {
  return Options.CheckEvaluator
             ? tryEvaluator(std::move(C))
             : tryCase(std::move(C), T, Thorough, Options.Limits.Growth);
}

void Campaign::run(Worker &Tester, const Target &T, bool Thorough,
                   const Twine &Name, Maker Make) {
  auto [Exists, V, Operations] = Tester.run([&] {
    if (!Context) {
      Context = std::make_unique<LLVMContext>();
      Context->setDiscardValueNames(true);
    }
    Report R;
    std::optional<Case> C = Make(*Context);
    if ((R.Exists = C.has_value())) {
      R.Operations = std::move(C->Operations);
      R.Result = attempt(std::move(*C), T, Thorough);
    }
    return R;
  });
  if (!Exists)
    return;
  count(V, Operations, T);
  if (V.failed())
    report(V, T, Thorough, Name, Make);
}

void Campaign::count(const Verdict &V, ArrayRef<std::pair<Op, VT>> Operations,
                     const Target &T) {
  ++Tried;
  Undefined += V.Is == Verdict::Undefined;
  Refused += V.Is == Verdict::Refused;
  if (V.Is == Verdict::Passed) {
    ++Passed;
    Runs += V.Runs;
    Optimized += V.Optimized;
    Native += V.Native;
    for (auto [O, Type] : Operations) {
      Action Act = Type.isValid() ? T.getOutcome({O, Type}) : Action::Expand;
      bool IsRuled = Act != Action::Expand || T.isRegisterType(Type);
      ++Counts[unsigned(O)][IsRuled ? unsigned(Act) : NumColumns - 1];
    }
  }
}

void Campaign::report(Verdict V, const Target &T, bool Thorough,
                      const Twine &Name, Maker Make) {
  LLVMContext Own;
  Case Small = *Make(Own);
  auto Deadline = std::chrono::steady_clock::now() + ReductionTime;
  auto Fails = [&](Case Copy, const Target &On) {
    // Each step could take the whole budget again.
    if (V.Is == Verdict::OverBudget ||
        std::chrono::steady_clock::now() > Deadline)
      return false;
    Verdict Now = tryWithin(
        Options.Limits, [&] { return attempt(std::move(Copy), On, Thorough); });
    return isSameFault(Now, V) && (V = Now, true);
  };
  reduce(Small, [&](Case Copy) { return Fails(std::move(Copy), T); });
  // A table that someone wrote stays whole.
  std::optional<Target> Least;
  if (&T == RandomTable.get())
    Least =
        reduce(T, [&](const Target &On) { return Fails(Small.clone(), On); });
  Failure F{Name.str(), V.Message, ""};
  raw_string_ostream OS(F.Test);
  writeTest(OS, Small,
            Options.CheckEvaluator ? nullptr
            : Least                ? &*Least
                                   : &T,
            "Found by mvt fuzz as " + F.Name + ": " + F.Message,
            Options.Limits);
  ++Failures;
  Stopped = !Options.OnFailure || !Options.OnFailure(F);
}

void Campaign::runSeeds(ArrayRef<const Target *> Tables, uint64_t First,
                        uint64_t Count) {
  Generator Programs(Options.Programs);
  Worker Tester(Options.Limits);
  for (uint64_t Done = 0; Done != Count && !Stopped;
       progress(Tester, ++Done, Count)) {
    uint64_t Seed = First + Done, Group = Seed / SeedsPerTable;
    const Target *T = Tables[Group % Tables.size()];
    if (!T && (!Done || Seed % SeedsPerTable == 0))
      RandomTable = std::make_unique<Target>(
          cantFail(Target::create(generateTable(Group, Options.Programs))));
    T = T ? T : RandomTable.get();
    bool Thorough =
        Options.ThoroughEvery && Random(Seed + 1).oneIn(Options.ThoroughEvery);
    // Native code is big-endian on few hosts, and the optimizer is on all.
    Programs.Options.ForHost = Options.CheckEvaluator || (Thorough && Seed % 4);
    run(Tester, *T, Thorough, "seed-" + Twine(Seed),
        [&](LLVMContext &C) { return Programs.generate(C, *T, Seed); });
  }
}

void Campaign::sweep(const Target &T, ArrayRef<VT> Types, uint64_t Seed) {
  Generator Programs(Options.Programs);
  Programs.Options.NumInputs = 2;
  std::vector<Op> Ops = getFuzzedOps(Options.Programs);
  uint64_t Done = 0;
  Worker Tester(Options.Limits);
  for (VT Type : Types) {
    for (Op O : Ops) {
      if (Stopped)
        return;
      // The same type and operation get the same case in any sweep.
      uint64_t Own = Seed + Type.getRawBits() * NumOps + unsigned(O);
      run(Tester, T, false, getInfo(O).Name + "-" + Type.getName(),
          [&](LLVMContext &C) {
            return Programs.generateOne(C, T, O, Type, Own);
          });
      progress(Tester, ++Done, Types.size() * Ops.size());
    }
  }
}

void Campaign::exhaustOne(Worker &Tester, const Target &T, Op O, VT Type,
                          VT Other, unsigned MaxInputBits) {
  constexpr uint64_t Batch = 4096;
  LLVMContext Scratch;
  Module Samples("", Scratch);
  for (unsigned Variant = 0;; ++Variant) {
    Function *Sample = createInstance(Samples, "", O, Type, Other, Variant);
    if (!Sample)
      return;
    unsigned Bits = 0;
    for (Argument &A : Sample->args())
      Bits += A.getType()->getIntegerBitWidth();
    auto Count = [&] { return uint64_t(1) << std::min(Bits, MaxInputBits); };
    for (uint64_t First = 0; First < Count(); First += Batch) {
      auto Make = [&](LLVMContext &Context) -> std::optional<Case> {
        Case C{std::make_unique<Module>("case", Context), {}, 1, {{O, Type}}};
        Function *F =
            createInstance(*C.Program, "test", O, Type, Other, Variant);
        Random Rng(First);
        C.Inputs.resize(std::min(Batch, Count()));
        for (auto [I, In] : enumerate(C.Inputs)) {
          APInt All =
              Bits > MaxInputBits ? Rng.bits(Bits) : APInt(Bits, First + I);
          for (Argument &A : F->args()) {
            unsigned Width = A.getType()->getIntegerBitWidth();
            In.Arguments.emplace_back(All.trunc(Width));
            All.lshrInPlace(Width);
          }
        }
        return C;
      };
      uint64_t Before = Failures;
      run(Tester, T, false, getInfo(O).Name + "-" + Type.getName(), Make);
      if (Failures != Before)
        return;
    }
    Sampled += Bits > MaxInputBits;
  }
}

void Campaign::exhaust(const Target &T, unsigned MaxWidth,
                       unsigned MaxInputBits) {
  Options.Programs.Kinds = 1 << Integers;
  std::vector<Op> Ops = getFuzzedOps(Options.Programs);
  erase_if(Ops, [&](Op O) {
    OpKind Kind = getInfo(O).Kind;
    return Kind == OpKind::Memory || (O == Op::bswap && MaxWidth < 16) ||
           (Kind == OpKind::Other && O != Op::select && O != Op::freeze);
  });
  Options.Programs.Only = Ops;
  uint64_t Done = 0;
  Worker Tester(Options.Limits);
  for (unsigned Width = 1; Width <= MaxWidth; ++Width) {
    for (Op O : Ops) {
      bool HasOther = getInfo(O).TwoTypes || O == Op::scmp || O == Op::ucmp;
      for (unsigned Other = 1; Other <= (HasOther ? MaxWidth : 1) && !Stopped;
           ++Other)
        // A conversion would otherwise be tried from both of its types.
        if (!getInfo(O).TwoTypes || (Other < Width) == (O == Op::trunc))
          exhaustOne(Tester, T, O, VT::getIntegerVT(Width),
                     VT::getIntegerVT(Other), MaxInputBits);
      progress(Tester, ++Done, MaxWidth * Ops.size());
    }
  }
}

void Campaign::printSummary(raw_ostream &OS) const {
  auto Row = [&](StringRef Name, auto Cell) {
    OS << formatv("{0,-28}", Name);
    for (unsigned I = 0; I != NumColumns; ++I)
      OS << formatv("{0,11}", Cell(I));
    OS << '\n';
  };
  Row("operation", [](unsigned I) {
    return I + 1 == NumColumns ? "other type" : getName(Action(I));
  });
  std::array<uint64_t, NumColumns> Total{};
  SmallVector<StringRef> Missed;
  for (Op O : getFuzzedOps(Options.Programs)) {
    const auto &Cells = Counts[unsigned(O)];
    if (all_of(Cells, [](uint64_t N) { return N == 0; }))
      Missed.push_back(getInfo(O).Name);
    else
      Row(getInfo(O).Name,
          [&](unsigned I) { return Total[I] += Cells[I], Cells[I]; });
  }
  Row("all", [&](unsigned I) { return Total[I]; });
  OS << "operations not run: " << Missed.size();
  if (!Missed.empty() && Missed.size() <= 20)
    OS << formatv(" ({0})", make_range(Missed.begin(), Missed.end()));
  if (Sampled)
    OS << "\ninstances tried on a sample of their inputs: " << Sampled;
  OS << formatv("\n{0} cases: {1} passed, {2} failed, {3} undefined on every "
                "input, {4} refused\n",
                Tried, Passed, Failures, Undefined, Refused)
     << formatv("{0} inputs compared; {1} cases also after -O2, {2} natively\n",
                Runs, Optimized, Native);
}
