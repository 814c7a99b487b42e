//===- Import.cpp - A table from one of LLVM's own backends ---------------===//

#include "mvtkit/CodeGen/Import.h"
#include "Actions.h"
#include "CodeGen/Domains.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/Target/Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

/// Some backends would copy any length in straight code.
constexpr unsigned MaxInlineStores = 128;
/// And some would call a vector of any length legal.
constexpr unsigned MaxGlobalISelLanes = 64;

namespace {

class Importer {
public:
  Importer(const LiveBackend &Backend, OwnedTable &Result)
      : Backend(Backend), STI(Backend.getSubtarget()),
        TLI(*STI.getTargetLowering()), Result(Result) {}
  Error run();

private:
  std::optional<ImportedAction> read(Op O, VT Type) const;
  bool holdsInGlobalISel(VT Type) const;
  void importRegisters();
  void importRules();
  void excludeNarrowResults(std::vector<Rule> &Rules, unsigned Bits,
                            ArrayRef<Op> Roots);
  void importFields();
  void importPreferences();

  const LiveBackend &Backend;
  const TargetSubtargetInfo &STI;
  const TargetLowering &TLI;
  /// Set for a backend that has no SelectionDAG tables.
  const LegalizerInfo *GlobalISel = nullptr;
  OwnedTable &Result;
  std::vector<VT> Registers;
  bool FlushesVectors = false;
};

} // namespace

std::optional<ImportedAction> Importer::read(Op O, VT Type) const {
  if (GlobalISel)
    return readAction(*GlobalISel, O, Type);
  if (!FlushesVectors || !usesVectorFloatUnit(O, Type))
    return readAction(TLI, O, Type);
  if (getInfo(O).isVariant())
    return std::nullopt;
  return {{Action::Expand}};
}

/// GlobalISel has no list of register types, so this takes those that the
/// backend can compute on as they are.
bool Importer::holdsInGlobalISel(VT Type) const {
  // An LLT stands for several MVTs. Take the plainest.
  if (Type.getVectorElementCount().isScalar() ||
      Type.getVectorElementCount().getKnownMinValue() > MaxGlobalISelLanes ||
      !is_contained({VT::Kind::Integer, VT::Kind::IEEE}, Type.getKind()))
    return false;
  return any_of(Type.isInteger() ? std::array{Op::add, Op::smin}
                                 : std::array{Op::fadd, Op::fabs},
                [&](Op O) { return read(O, Type)->Act == Action::Legal; });
}

void Importer::importRegisters() {
  if (none_of(MVT::integer_valuetypes(),
              [&](MVT M) { return TLI.isTypeLegal(M); }))
    GlobalISel = STI.getLegalizerInfo();
  MapVector<StringRef, std::vector<VT>> Files;
  for (MVT M : MVT::all_valuetypes()) {
    VT Type = fromMVT(M);
    if (Type.isOpaque())
      continue;
    if (GlobalISel) {
      if (holdsInGlobalISel(Type))
        Files[Type.isVector() ? "Vector" : "Scalar"].push_back(Type);
    } else if (TLI.isTypeLegal(M)) {
      Files[STI.getRegisterInfo()->getRegClassName(TLI.getRegClassFor(M))]
          .push_back(Type);
    }
  }
  std::vector<RegisterFile> List;
  for (const auto &[Name, Types] : Files) {
    List.push_back({Result.save(Name), Result.saveAll(Types)});
    append_range(Registers, Types);
  }
  Result.Registers = Result.saveAll(List);
  sort(Registers, comesBefore);
  FlushesVectors = Backend.hasInexactVectorFloats() &&
                   any_of(Registers, [](VT R) { return R.isVector(); });
}

/// LLVM's action on lrint and its kin goes by the float, but a backend selects
/// only the results that C has. This expands the forms of \p Roots that give
/// fewer than \p Bits.
void Importer::excludeNarrowResults(std::vector<Rule> &Rules, unsigned Bits,
                                    ArrayRef<Op> Roots) {
  std::vector<VT> Narrow;
  copy_if(Registers, std::back_inserter(Narrow), [&](VT R) {
    return R.isInteger() && R.getScalarSizeInBits() < Bits;
  });
  std::vector<Op> Claimed;
  for (const Rule &R : Rules)
    if (R.Act <= Action::Custom)
      copy_if(R.Ops, std::back_inserter(Claimed), [&](Op O) {
        return is_contained(Roots, getRoot(O)) && !is_contained(Claimed, O);
      });
  sort(Claimed);
  if (!Narrow.empty() && !Claimed.empty())
    Rules.push_back(
        {Action::Expand, Result.saveAll(Claimed), Result.saveAll(Narrow)});
}

void Importer::importRules() {
  // Operations that get one action on the same types share a rule. Rules on
  // predicates come last, to override those on the whole compare.
  using Effect = std::pair<Action, VT>;
  using Key = std::tuple<bool, Effect, std::vector<VT>, std::vector<VT>>;
  std::map<Key, std::vector<Op>> Groups;
  for (Op O : allOps()) {
    const OpInfo &Info = getInfo(O);
    Action Default = Info.LegalByDefault ? Action::Legal : Action::Expand;
    // With both types in one domain, a plain rule would match the wrong side.
    bool NeedsSource =
        Info.TwoTypes && O != Op::bitcast && getDomain(O) == getSourceDomain(O);
    std::vector<VT> Sources;
    if (NeedsSource)
      copy_if(Registers, std::back_inserter(Sources),
              [&](VT R) { return isInDomain(R, getSourceDomain(O)); });

    std::map<Effect, std::vector<VT>> TypesByEffect;
    for (VT Type : Registers) {
      if (!appliesTo(O, Type) || O == Op::addrspacecast ||
          (NeedsSource &&
           none_of(Sources, [&](VT S) { return converts(O, Type, S); })))
        continue;
      if (std::optional<ImportedAction> A = read(O, Type);
          A && A->Act != Default)
        TypesByEffect[{A->Act, A->PromoteTo}].push_back(Type);
    }
    for (auto &[Effect, Types] : TypesByEffect) {
      std::vector<VT> From = Sources;
      erase_if(From, [&Types = Types](VT Source) {
        return none_of(Types, [&](VT Type) {
          return Type.isVector() == Source.isVector() &&
                 Type.isScalableVT() == Source.isScalableVT();
        });
      });
      Groups[{Info.isVariant(), Effect, Types, From}].push_back(O);
    }
  }

  std::vector<Rule> Rules;
  for (const auto &[Key, Ops] : Groups) {
    const auto &[IsVariant, Effect, Types, Sources] = Key;
    Rules.push_back({Effect.first, Result.saveAll(Ops), Result.saveAll(Types),
                     Effect.second, Result.saveAll(Sources)});
  }
  excludeNarrowResults(Rules, 32, {Op::lround, Op::lrint});
  excludeNarrowResults(Rules, 64, {Op::llround, Op::llrint});
  Result.Rules = Result.saveAll(Rules);
}

void Importer::importFields() {
  Result.DataLayout = Result.save(
      Backend.getMachine().createDataLayout().getStringRepresentation());
  Result.HasRuntimeLibrary = TLI.getLibcallName(RTLIB::ADD_F64);
  Result.HasCLibrary = TLI.getLibcallName(RTLIB::SIN_F32);

  VT Widest;
  for (VT Type : Registers)
    if (Type.isScalarInteger())
      Widest = std::max(Widest, Type);
  unsigned MaxAtomic = TLI.getMaxAtomicSizeInBitsSupported();
  Result.HasUnalignedAtomics = TLI.supportsUnalignedAtomics();
  // A backend that selects atomics as they come states no size.
  if (!MaxAtomic && (GlobalISel || Result.HasUnalignedAtomics))
    MaxAtomic = std::min<unsigned>(Widest.getScalarSizeInBits(), 64);
  std::vector<unsigned> Atomics;
  for (unsigned Bits = 8; Bits <= MaxAtomic; Bits *= 2)
    Atomics.push_back(Bits);
  Result.AtomicWidths = Result.saveAll(Atomics);
  if (GlobalISel)
    return;

  DataLayout DL = Backend.getMachine().createDataLayout();
  Result.HasUnalignedAccess = TLI.allowsMemoryAccessForAlignment(
      Backend.getContext(), DL, EVT(toMVT(Widest)));
  if (!DL.getStackAlignment())
    Result.StackAlignment = STI.getFrameLowering()->getStackAlign().value();
  Result.MaxInlineStores =
      std::min({TLI.getMaxStoresPerMemcpy(/*OptSize=*/false),
                TLI.getMaxStoresPerMemset(/*OptSize=*/false), MaxInlineStores});

  // The floats that share their registers with x86_fp80 are computed as one.
  if (!TLI.isTypeLegal(MVT::f80))
    return;
  const TargetRegisterClass *Extended = TLI.getRegClassFor(MVT::f80);
  std::vector<VT> Excess;
  for (MVT M : {MVT::f32, MVT::f64})
    if (TLI.isTypeLegal(M) &&
        Extended->contains(TLI.getRegClassFor(M)->getRegister(0)))
      Excess.push_back(fromMVT(M));
  Result.ExcessPrecision = Result.saveAll(Excess);
}

/// Gives a preference to each power-of-two vector that needs one to lie in the
/// registers that LLVM puts it in.
void Importer::importPreferences() {
  constexpr VectorPreference Kinds[] = {
      VectorPreference::Widen, VectorPreference::PromoteLanes,
      VectorPreference::Scalarize, VectorPreference::Split};
  std::map<VectorPreference, std::vector<VT>> Lists;
  auto Resolve = [&] {
    std::vector<Preference> Preferences;
    for (const auto &[Kind, Types] : Lists)
      if (!Types.empty())
        Preferences.push_back({Kind, Result.saveAll(Types)});
    Result.Preferences = Result.saveAll(Preferences);
    return cantFail(mvtkit::Target::create(Result));
  };

  auto Agrees = [&](MVT M, const mvtkit::Target &T) {
    const Layout &L = T.getLayout(fromMVT(M));
    return L.Runs.size() == 1 &&
           L.Runs[0].Part == fromMVT(TLI.getRegisterType(M)) &&
           L.NumParts == TLI.getNumRegisters(Backend.getContext(), M);
  };
  auto Mend = [&](MVT M) {
    for (VectorPreference Kind : Kinds) {
      Lists[Kind].push_back(fromMVT(M));
      if (Agrees(M, Resolve()))
        return true;
      Lists[Kind].pop_back();
    }
    return false;
  };

  // One type's preference can change the slices that others are cut into.
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (MVT M : MVT::vector_valuetypes())
      if (mvtkit::Target T = Resolve(); M.isPow2VectorType() &&
                                        !T.findPreference(fromMVT(M)) &&
                                        !Agrees(M, T))
        Changed |= Mend(M);
  }
  Resolve();
}

Error Importer::run() {
  importRegisters();
  importRules();
  importFields();
  if (Error E = Result.verify())
    return E;
  if (!GlobalISel)
    importPreferences();
  return Error::success();
}

Expected<std::shared_ptr<const Table>>
mvtkit::importTable(const LiveBackend &Backend, StringRef Name,
                    bool Corrected) {
  auto Result = std::make_shared<OwnedTable>();
  const TargetMachine &TM = Backend.getMachine();
  Result->Name = Result->save(Name);
  std::string Description = "LLVM's " + TM.getTargetTriple().str();
  for (StringRef Detail : {TM.getTargetCPU(), TM.getTargetFeatureString()})
    if (!Detail.empty())
      Description += (" " + Detail).str();
  Result->Description = Result->save(Description);
  Result->Location.File = Result->Description;
  if (Error E = Importer(Backend, *Result).run())
    return E;
  if (!Corrected)
    return Result;
  applyCorrections(*Result, Backend.getSubtarget());
  if (Error E = Result->verify())
    return E;
  return Result;
}
