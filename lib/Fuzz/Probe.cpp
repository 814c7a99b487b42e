//===- Probe.cpp - Tests a table's claims on a real backend ---------------===//
//
// Each case is legalized before it is compiled, so that only the operation at
// hand is in doubt. Loads and stores go first, since all other cases need them.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Probe.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// The cases in one module. A program must also fit a small machine.
constexpr size_t CompiledTogether = 64, RunTogether = 12;

namespace {

struct Subject {
  Specimen S;
  OpUse Use;
  /// What went wrong with it, if anything.
  std::string Why = "";
  bool WasRun = false, IsRefused = false;
};

class Prober {
public:
  Prober(const Target &Given, const ProbeOptions &Options)
      : T(Given.withFeatures("")), Options(Options), Tools(Options.Tools) {}
  Expected<ProbeReport> run();

private:
  std::vector<Subject> listSubjects() const;
  std::unique_ptr<Module> createFunctions(LLVMContext &Context,
                                          ArrayRef<Subject *> Group) const;
  std::unique_ptr<Module> createProgram(LLVMContext &Context,
                                        ArrayRef<Subject *> Group) const;
  Error tryGroup(const Target &On, ArrayRef<Subject *> Group,
                 bool AndRun) const;
  bool narrow(ArrayRef<Subject *> Group, bool AndRun) const;
  void testClaims(std::vector<Subject *> Claims);
  std::optional<Deferral> tryCandidate(Subject &Candidate) const;

  /// The table, with the corrections so far.
  Target T;
  const ProbeOptions &Options;
  const Toolchain &Tools;
  ProbeReport Report;
  /// A corrected table refers to the one before it.
  std::vector<Target> Earlier;
};

} // namespace

/// \p T with one more rule, for \p U alone. \p T must outlive the result.
static Expected<Target> withRule(const Target &T, Action Act, const OpUse &U) {
  auto Own = std::make_shared<OwnedTable>();
  static_cast<Table &>(*Own) = T.getTable();
  std::vector<Rule> Rules(Own->Rules);
  Rules.push_back({Act, Own->saveAll(ArrayRef(U.Operation)),
                   Own->saveAll(ArrayRef(U.Type))});
  if (U.From.isValid())
    Rules.back().From = Own->saveAll(ArrayRef(U.From));
  Own->Rules = Own->saveAll(Rules);
  if (Error E = Own->verify())
    return E;
  return cantFail(Target::create(Own)).withFeatureSet(T.getFeatures());
}

static Error legalizeCase(Module &M, const Target &T) {
  LegalizeOptions Options;
  // Whatever the triple, the table's backend is what compiles it.
  Options.SplitSignatures = true;
  return legalize(M, T, Options).takeError();
}

std::vector<Subject> Prober::listSubjects() const {
  SetVector<VT> Types(from_range, Options.Types);
  if (Types.empty()) {
    Types.insert_range(T.getRegisterTypes());
    Types.insert_range(ArrayRef<VT>{VT::i8, VT::i16, VT::i32, VT::i64, VT::i128,
                                    VT::f32, VT::f64});
    for (const Rule &R : T.getTable().Rules)
      if (R.Act == Action::Defer && R.UpTo)
        Types.insert_range(ArrayRef<VT>{VT::i24, VT::v3i8, VT::v8i32, VT::v4i64,
                                        VT::v5f32, VT::v16i1});
      else if (R.Act == Action::Defer || T.getTable().isBeyondRegisters(R))
        Types.insert_range(R.Types);
  }
  LLVMContext Context;
  std::vector<Subject> All;
  std::set<std::tuple<Op, VT, VT>> Seen;
  for (Op O : allOps()) {
    const OpInfo &Info = getInfo(O);
    if (!getVariants(O).empty() || Info.Structural ||
        !(Options.Ops.empty() || is_contained(Options.Ops, O) ||
          (Info.isVariant() && is_contained(Options.Ops, Info.Base))))
      continue;
    for (VT Type : Types)
      for (Specimen &S :
           cantFail(getSpecimens(Info.Name, Type, Options.AddressSpace))) {
        Module M("", Context);
        Function *F = S.Type.isValid()
                          ? createInstance(M, "", O, S.Type, S.Other)
                          : nullptr;
        if (!F)
          continue;
        OpUse Use{O, S.Type};
        if (Info.TwoTypes)
          Use = {O, TypeMap::getVT(F->getReturnType()),
                 TypeMap::getVT(F->getArg(0)->getType())};
        if (Seen.insert({O, Use.Type, Use.From}).second)
          All.push_back({std::move(S), Use});
      }
  }
  return All;
}

std::unique_ptr<Module>
Prober::createFunctions(LLVMContext &Context, ArrayRef<Subject *> Group) const {
  auto M = std::make_unique<Module>("probe", Context);
  M->setTargetTriple(Options.Triple);
  M->setDataLayout(Options.Machine.DataLayout);
  for (const Subject *One : Group)
    createMemoryFunction(*M, One->S, Options.AddressSpace);
  return M;
}

std::unique_ptr<Module> Prober::createProgram(LLVMContext &Context,
                                              ArrayRef<Subject *> Group) const {
  CheckedProgram Program(Context, Options.Machine.DataLayout, Options.Triple);
  for (Subject *One : Group)
    if (auto C = createCheckedCase(Context, T, One->S, Options.Machine)) {
      Program.add(std::move(*C), One->S.Name);
      One->WasRun = true;
    }
  return Program.take();
}

Error Prober::tryGroup(const Target &On, ArrayRef<Subject *> Group,
                       bool AndRun) const {
  LLVMContext Context;
  std::unique_ptr<Module> M =
      AndRun ? createProgram(Context, Group) : createFunctions(Context, Group);
  if (Error E = legalizeCase(*M, On))
    return E;
  return Tools.build(*M, AndRun).takeError();
}

/// Halves a group that fails until each case fails alone. Returns whether it
/// failed.
bool Prober::narrow(ArrayRef<Subject *> Group, bool AndRun) const {
  Error E = tryGroup(T, Group, AndRun);
  if (!E)
    return false;
  bool IsRefused = E.isA<LegalizeError>();
  std::string Why = toString(std::move(E));
  if (Group.size() == 1) {
    Group[0]->IsRefused = IsRefused && !AndRun;
    Group[0]->WasRun &= !IsRefused;
    Group[0]->Why = IsRefused ? "" : Why;
    return true;
  }
  size_t Half = Group.size() / 2;
  bool First = narrow(Group.take_front(Half), AndRun);
  if (!narrow(Group.drop_front(Half), AndRun) && !First)
    Group.back()->Why = "only in one module with the " +
                        std::to_string(Group.size() - 1) + " before it, " + Why;
  return true;
}

void Prober::testClaims(std::vector<Subject *> Claims) {
  auto InGroups = [&](ArrayRef<Subject *> All, size_t Size, bool AndRun) {
    parallelFor(0, divideCeil(All.size(), Size), [&](size_t I) {
      narrow(All.drop_front(I * Size).take_front(Size), AndRun);
    });
  };
  InGroups(Claims, CompiledTogether, /*AndRun=*/false);
  Report.Refused += count_if(Claims, [](auto *One) { return One->IsRefused; });
  erase_if(Claims, [](auto *One) { return One->IsRefused; });
  if (!Tools.Run.empty())
    InGroups(to_vector(make_filter_range(
                 Claims, [](auto *One) { return One->Why.empty(); })),
             RunTogether, /*AndRun=*/true);

  Report.Claims += Claims.size();
  for (Subject *One : Claims) {
    Report.Run += One->WasRun;
    if (One->Why.empty())
      continue;
    Report.Broken.push_back({One->Use, T.getOutcome(One->Use), One->Why});
    if (auto Mended =
            expectedToOptional(withRule(T, Action::Expand, One->Use))) {
      Earlier.push_back(std::exchange(T, std::move(*Mended)));
      Report.Broken.back().IsCorrected = true;
    }
  }
}

/// The backend is better where its code is shorter and calls no other routines
/// than ours does. Where we would call a helper, size says nothing of speed.
std::optional<Deferral> Prober::tryCandidate(Subject &Candidate) const {
  LLVMContext Context;
  std::unique_ptr<Module> Stock = createFunctions(Context, &Candidate);
  std::unique_ptr<Module> Legal = CloneModule(*Stock);
  auto IsDefined = [](const Function &F) { return !F.isDeclaration(); };
  if (errorToBool(legalizeCase(*Legal, T)) || count_if(*Legal, IsDefined) != 1)
    return std::nullopt;
  auto Theirs = expectedToOptional(Tools.build(*Stock, /*AndRun=*/false));
  if (!Theirs)
    return std::nullopt;
  auto Ours = expectedToOptional(Tools.build(*Legal, /*AndRun=*/false));
  if (Ours &&
      (Ours->Size <= Theirs->Size ||
       !std::includes(Ours->Routines.begin(), Ours->Routines.end(),
                      Theirs->Routines.begin(), Theirs->Routines.end())))
    return std::nullopt;
  auto Deferring =
      expectedToOptional(withRule(T, Action::Defer, Candidate.Use));
  if (!Deferring ||
      (!Tools.Run.empty() &&
       (errorToBool(tryGroup(*Deferring, &Candidate, /*AndRun=*/true)) ||
        !Candidate.WasRun)))
    return std::nullopt;
  return Deferral{Candidate.Use, !Theirs->Routines.empty()};
}

Expected<ProbeReport> Prober::run() {
  if (Error E = tryGroup(T, {}, /*AndRun=*/!Tools.Run.empty()))
    return createStringError("on an empty program, " + toString(std::move(E)));
  std::vector<Subject> All = listSubjects();
  std::vector<Subject *> Accesses, Claims, Candidates;
  for (Subject &One : All) {
    Op O = One.Use.Operation;
    const OpInfo &Info = getInfo(O);
    Action Act = T.getOutcome(One.Use);
    if (Act <= Action::Custom || Act == Action::Defer)
      (O == Op::load || O == Op::store ? Accesses : Claims).push_back(&One);
    else if (Options.FindDeferrals && !Info.isPattern() &&
             Info.Kind != OpKind::Atomic &&
             (!Options.Ops.empty() || Info.Kind == OpKind::Integer ||
              !Info.IntrinsicID))
      Candidates.push_back(&One);
  }
  testClaims(Accesses);
  testClaims(Claims);

  std::vector<std::optional<Deferral>> Found(Candidates.size());
  parallelFor(0, Found.size(),
              [&](size_t I) { Found[I] = tryCandidate(*Candidates[I]); });
  Report.Candidates = Found.size();
  for (const std::optional<Deferral> &D : Found)
    if (D)
      Report.Deferrals.push_back(*D);
  return Report;
}

Expected<ProbeReport> mvtkit::fuzz::probe(const Target &T,
                                          const ProbeOptions &Options) {
  return Prober(T, Options).run();
}
