//===- Corrections.cpp - What is known of a backend beyond its claims -----===//
//
// targets/backends/Common.td says how an entry is applied.
//
//===----------------------------------------------------------------------===//

#include "Corrections.inc"
#include "Actions.h"
#include "mvtkit/CodeGen/Import.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace mvtkit;

static constexpr const Table *Entries[] = {
#define MVTKIT_VISIT_TABLE(Name) &tables::Name,
#include "Corrections.inc"
};

static void correctRegisters(OwnedTable &T, const Table &Entry) {
  std::vector<RegisterFile> Files(T.Registers);
  for (const RegisterFile &Change : Entry.Registers)
    for (RegisterFile &File : Files) {
      std::vector<VT> Types(File.Types);
      if (Change.Name == "Without")
        erase_if(Types,
                 [&](VT Type) { return is_contained(Change.Types, Type); });
      else if (Change.Name == File.Name)
        append_range(Types, Change.Types);
      File.Types = T.saveAll(Types);
    }
  erase_if(Files, [](const RegisterFile &File) { return File.Types.empty(); });
  T.Registers = T.saveAll(Files);
}

static void correctFields(OwnedTable &T, const Table &Entry) {
  auto Take = [&](auto... Fields) {
    const Table Unset;
    ((T.*Fields = Entry.*Fields == Unset.*Fields ? T.*Fields : Entry.*Fields),
     ...);
  };
  Take(&Table::HasRuntimeLibrary, &Table::HasCLibrary, &Table::SplitSignatures,
       &Table::MaxArgumentRegisters, &Table::MaxReturnRegisters,
       &Table::MaxInlineLanes, &Table::AtomicWidths, &Table::HasAtomicLoadStore,
       &Table::HasFence, &Table::DefaultPreference, &Table::HasUnalignedAtomics,
       &Table::HasByVal, &Table::HasStructRet, &Table::HasVarArgs,
       &Table::HasDynamicAlloca, &Table::DeclaresMemoryTypes);
  if (Entry.SplitSignatures)
    T.Triples = Entry.Triples;
  std::vector<Preference> Preferences;
  if (Entry.DefaultPreference == VectorPreference::Cheapest)
    Preferences = T.Preferences;
  append_range(Preferences, Entry.Preferences);
  T.Preferences = T.saveAll(Preferences);
  if (!Entry.Routines.empty())
    T.Routines = Entry.Routines;
}

static FeatureSet findFeatures(const Table &Entry,
                               const TargetSubtargetInfo &STI) {
  return cantFail(Entry.applyFeatures(
      0, getFeatureList(Entry, STI) + ",+" + STI.getCPU().str(),
      /*IgnoreUnknown=*/true));
}

/// Takes out of \p Rules the types that they cannot speak of.
static void restrictRules(OwnedTable &T, std::vector<Rule> &Rules,
                          ArrayRef<VT> Emulated) {
  DenseSet<VT> Held, Lanes(from_range, Emulated);
  for (const RegisterFile &File : T.Registers)
    for (VT Type : File.Types) {
      Held.insert(Type);
      Lanes.insert(Type.getScalarType());
      // A backend cannot take a scalable vector apart.
      if (Type.isScalableVector())
        Lanes.insert(VT::getVectorVT(Type.getScalarType(), 1, true));
    }
  auto Defers = [&](VT Type) {
    VT Lane = Type.getScalarType();
    if (Type.isScalableVector())
      return Lanes.contains(
          VT::getVectorVT(Lane.isPointer() ? VT(VT::i64) : Lane, 1, true));
    return !Type.isFloatingPoint() || Lanes.contains(Lane);
  };
  erase_if(Rules, [&](Rule &R) {
    auto Restrict = [&](ArrayRef<VT> &Types) {
      Types = T.saveAll(to_vector(make_filter_range(Types, [&](VT Type) {
        return R.Act == Action::Defer
                   ? Defers(Type)
                   : R.Act == Action::LibCall || Held.contains(Type) ||
                         Type.isPointer() ||
                         (R.Act == Action::Expand && R.From.empty() &&
                          Types.size() == 1);
      })));
      return Types.empty();
    };
    return R.Ops.empty() || Restrict(R.Types) ||
           (!R.From.empty() && Restrict(R.From));
  });
}

void mvtkit::applyCorrections(OwnedTable &T, const TargetSubtargetInfo &STI) {
  static constexpr Feature Deferring[] = {
      {"defer", "Leave to the backend what it does well"}};
  std::vector<Rule> Rules(T.Rules);
  SmallVector<VT> Emulated{VT::f32, VT::f64};
  // An architecture alone is written without a dash.
  std::string Name = STI.getTargetTriple().str() + "-";
  for (const Table *Entry : Entries) {
    if (none_of(Entry->Triples, [&](StringRef Glob) {
          return cantFail(GlobPattern::create(Glob)).match(Name);
        }))
      continue;
    correctRegisters(T, *Entry);
    correctFields(T, *Entry);
    for (const RegisterFile &File : Entry->Registers)
      if (File.Name == "Emulated")
        append_range(Emulated, File.Types);
    FeatureSet On = findFeatures(*Entry, STI);
    for (Rule R : Entry->Rules)
      if (R.If.holds(On)) {
        R.If = {R.Act == Action::Defer};
        T.DefaultFeatures |= R.If.When;
        Rules.push_back(R);
      }
  }
  if (T.DefaultFeatures)
    T.Features = Deferring;
  restrictRules(T, Rules, Emulated);
  T.Rules = T.saveAll(Rules);
}
