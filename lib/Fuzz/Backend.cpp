//===- Backend.cpp - Cases on a real backend ------------------------------===//

#include "mvtkit/Fuzz/Backend.h"
#include "mvtkit/Fuzz/Campaign.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <chrono>
#include <map>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// The seeds that one thread takes at a time.
static constexpr uint64_t SeedsTogether = 50;
/// A program ends with the case that takes it over so many legal instructions.
static constexpr uint64_t InstructionsTogether = 8000;
/// Each step of a reduction starts the compiler and the emulator.
static constexpr std::chrono::seconds ReductionTime{10};

Verdict Backend::tryProgram(Module &Program) const {
  if (LegalizeFirst)
    if (Error E = legalize(Program, T).takeError())
      return {Verdict::Error, toString(std::move(E))};
  Error E = Tools.build(Program, /*AndRun=*/!Tools.Run.empty()).takeError();
  if (!E)
    return {};
  std::string Why = toString(std::move(E));
  return {StringRef(Why).starts_with("the program") ? Verdict::WrongOnBackend
                                                    : Verdict::NotCompiled,
          Why};
}

namespace {
struct Entry {
  CheckedCase Checked;
  std::optional<Verdict> *Result;
};
} // namespace

/// Halves a group that fails until a case fails alone. Returns whether it did.
static bool narrow(const Backend &Real, ArrayRef<Entry> Group) {
  CheckedProgram All(Group[0].Checked.Program->getContext(),
                     Real.Machine.DataLayout, Real.Triple);
  for (auto [Number, One] : enumerate(Group))
    All.add({CloneModule(*One.Checked.Program), One.Checked.Runs},
            "test." + utostr(Number));
  Verdict V = Real.tryProgram(*All.take());
  if (!V.failed()) {
    for (const Entry &One : Group)
      One.Result->emplace().Runs =
          Real.Tools.Run.empty() ? 0 : One.Checked.Runs.size();
    return false;
  }
  if (size_t Half = Group.size() / 2) {
    if (narrow(Real, Group.take_front(Half)) ||
        narrow(Real, Group.drop_front(Half)))
      return true;
    V.Message = "only in one module with the " + utostr(Group.size() - 1) +
                " cases before it, " + V.Message;
  }
  *Group.back().Result = V;
  return true;
}

void Backend::tryCases(ArrayRef<Case> Cases,
                       MutableArrayRef<std::optional<Verdict>> Verdicts) const {
  // A program's code and data take a small part of what pointers can reach.
  uint64_t Room =
      maxUIntN(
          std::min(DataLayout(Machine.DataLayout).getIndexSizeInBits(0), 32u)) /
      8;
  // A module has one vscale.
  struct Program {
    std::vector<Entry> Group;
    uint64_t Instructions = 0, Bytes = 0;
  };
  std::map<unsigned, Program> Programs;
  for (auto [C, V] : zip(Cases, Verdicts)) {
    if (V)
      continue;
    std::unique_ptr<Module> Legal = CloneModule(*C.Program);
    if (errorToBool(legalize(*Legal, T).takeError())) {
      V = Verdict{Verdict::Refused};
      continue;
    }
    std::optional<CheckedCase> Checked = evaluate(C.clone());
    if (!Checked) {
      V = Verdict{Verdict::Undefined};
      continue;
    }
    auto &[Group, Instructions, Bytes] = Programs[C.VScale];
    Instructions += Legal->getInstructionCount();
    Bytes += 3 * Checked->Runs.size() * Checked->Runs[0].Before.size();
    Group.push_back({std::move(*Checked), &V});
    if (Instructions > InstructionsTogether ||
        Bytes + 4 * Instructions > Room) {
      if (narrow(*this, std::exchange(Group, {})))
        return;
      Instructions = Bytes = 0;
    }
  }
  for (const Program &Rest : make_second_range(Programs))
    if (!Rest.Group.empty() && narrow(*this, Rest.Group))
      return;
}

std::vector<std::string> Backend::getFlags() const {
  std::vector<std::string> Flags{"--llc=" + Tools.Compile,
                                 "--timeout=" + utostr(Tools.Seconds)};
  if (!Tools.Run.empty())
    Flags.push_back("--run=" + Tools.Run);
  if (!Triple.empty())
    Flags.push_back("--mtriple=" + Triple.str());
  if (LegalizeFirst)
    Flags.push_back("--legalize-first");
  return Flags;
}

/// "udiv on i24, with the inputs i24 0x000005, i24 0xFFFFFD".
static std::string describe(const Case &C) {
  const DataLayout &DL = C.Program->getDataLayout();
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Work;
  SmallVector<std::string> Accesses, Inputs;
  for (const Function &F : *C.Program)
    for (const Instruction &I : instructions(F)) {
      Op O = getOp(I);
      const OpInfo &Info = getInfo(O);
      if (O == Op::none || O == Op::ret ||
          (O == Op::getelementptr && isa<Argument>(I.getOperand(0))))
        continue;
      const Value *Key =
          Info.KeyOperand < 0 ? &I : I.getOperand(Info.KeyOperand);
      OpUse U{O, TypeMap::getVT(Key->getType())};
      if (Info.TwoTypes)
        U.From = TypeMap::getVT(I.getOperand(0)->getType());
      std::string Name = U.Type.isValid() ? U.str() : Info.Name.str();
      if (!isa<LoadInst, StoreInst>(I)) {
        Work.insert(Name);
        continue;
      }
      Accesses.push_back(Name);
      const Value *Address = getLoadStorePointerOperand(&I);
      APInt Offset(DL.getIndexTypeSizeInBits(Address->getType()), 0);
      if (!isa<LoadInst>(I) || &F != C.getEntry() ||
          !isa<Argument>(
              Address->stripAndAccumulateInBoundsConstantOffsets(DL, Offset)))
        continue;
      SmallVector<uint8_t> Bytes(
          ArrayRef(C.Inputs[0].Memory)
              .drop_front(std::min<uint64_t>(Offset.getZExtValue(),
                                             C.Inputs[0].Memory.size()))
              .take_front(DL.getTypeStoreSize(I.getType()).getKnownMinValue() *
                          (I.getType()->isScalableTy() ? C.VScale : 1)));
      if (DL.isLittleEndian())
        std::reverse(Bytes.begin(), Bytes.end());
      std::string Digits = toHex(Bytes);
      Inputs.push_back(to_string(*I.getType()) + " 0x" + Digits.substr(0, 64) +
                       (Digits.size() > 64 ? "..." : ""));
    }
  std::string Text = Work.empty() ? join(Accesses, ", ") : join(Work, ", ");
  return Inputs.empty() ? Text
                        : Text + ", with the inputs " + join(Inputs, ", ");
}

void Campaign::report(const Backend &Real, Case C, Verdict V,
                      const Twine &Name) {
  auto Deadline = std::chrono::steady_clock::now() + ReductionTime;
  reduce(C, [&](Case Copy) {
    if (std::chrono::steady_clock::now() > Deadline)
      return false;
    std::optional<Verdict> Now;
    Real.tryCases(Copy, Now);
    return Now->Is == V.Is && (V = *Now, true);
  });
  Failure F{Name.str(), describe(C) + ": " + V.Message, ""};
  raw_string_ostream OS(F.Test);
  writeTest(OS, C, &Real.T, "Found by mvt fuzz as " + F.Name + ": " + F.Message,
            {}, Real.getFlags());
  ++Failures;
  Stopped = !Options.OnFailure || !Options.OnFailure(F);
}

static Error tryEmptyProgram(const Backend &Real) {
  LLVMContext Context;
  Verdict V = Real.tryProgram(
      *CheckedProgram(Context, Real.Machine.DataLayout, Real.Triple).take());
  return V.failed() ? createStringError("on an empty program, " + V.Message)
                    : Error::success();
}

Error Campaign::runSeeds(const Backend &Real, uint64_t First, uint64_t Count) {
  if (Error E = tryEmptyProgram(Real))
    return E;
  // The evaluator only approximates the C library.
  GeneratorOptions &Programs = Options.Programs;
  Programs.DataLayout = Real.Machine.DataLayout;
  Programs.VScale = Real.Machine.VScale;
  Programs.Only = getFuzzedOps(Programs);
  erase_if(Programs.Only,
           [](Op O) { return getInfo(O).Kind == OpKind::Transcendental; });
  if (Programs.Only.empty())
    return createStringError("transcendental functions are not exact, and so "
                             "are not fuzzed on a backend; try 'mvt probe'");
  Generator Source(Programs);
  struct Batch {
    LLVMContext Context;
    std::vector<Case> Cases;
    std::vector<std::optional<Verdict>> Verdicts;
  };
  for (uint64_t Done = 0; Done != Count && !Stopped;) {
    uint64_t Round = std::min<uint64_t>(
        Count - Done, 4 * SeedsTogether * parallel::getThreadCount());
    std::vector<Batch> Batches(divideCeil(Round, SeedsTogether));
    parallelFor(0, Batches.size(), [&](size_t I) {
      Batch &B = Batches[I];
      for (uint64_t N = I * SeedsTogether;
           N != Round && B.Cases.size() != SeedsTogether; ++N)
        B.Cases.push_back(Source.generate(B.Context, Real.T, First + Done + N));
      B.Verdicts.resize(B.Cases.size());
      Real.tryCases(B.Cases, B.Verdicts);
    });
    for (Batch &B : Batches)
      for (auto [C, V] : zip(B.Cases, B.Verdicts)) {
        if (Stopped)
          break;
        while (!V)
          Real.tryCases(B.Cases, B.Verdicts);
        count(*V, C.Operations, Real.T);
        if (V->failed())
          report(Real, C.clone(), *V, "seed-" + Twine(First + Done));
        ++Done;
      }
    if (Options.OnProgress)
      Options.OnProgress(Done, Count);
  }
  return Error::success();
}

Error Campaign::replay(const Backend &Given, Case C) {
  Backend Real = Given;
  if (!C.Program->getDataLayoutStr().empty())
    Real.Machine.DataLayout = C.Program->getDataLayoutStr();
  std::vector<Case> Cases;
  Verdict Whole;
  if (C.Program->getFunction("main")) {
    if (Whole = Real.tryProgram(*C.clone().Program); !Whole.failed())
      return Error::success();
    Cases = CheckedProgram::split(*C.Program, Real.Machine.VScale);
  } else {
    Cases.push_back(std::move(C));
  }
  if (Error E = tryEmptyProgram(Real))
    return E;
  std::vector<std::optional<Verdict>> Verdicts(Cases.size());
  Real.tryCases(Cases, Verdicts);
  for (auto [Number, One, V] : enumerate(Cases, Verdicts))
    if (V && V->failed())
      report(Real, std::move(One), *V, "case-" + Twine(Number));
    else if (!Whole.failed() && V->Is != Verdict::Passed)
      return createStringError(V->Is == Verdict::Refused
                                   ? "the table refuses the case"
                                   : "the case is undefined on every input");
  return Whole.failed() && !Failures ? createStringError(Whole.Message)
                                     : Error::success();
}
