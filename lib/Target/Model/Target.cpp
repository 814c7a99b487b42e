//===- Target.cpp - Resolves a table for one set of features --------------===//

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <array>
#include <numeric>

using namespace llvm;
using namespace mvtkit;

Target::Target(std::shared_ptr<const Table> From, FeatureSet On)
    : Source(std::move(From)), Features(Source->withImplied(On)),
      Cached(std::make_unique<Caches>()) {
  resolveRegisters();
  resolveRewrites();
  resolveDefaults();
  resolveRules();
  if (!Partial.empty())
    copy_if(RegisterTypes, std::back_inserter(WorkingTypes), [&](VT Type) {
      auto Has = [&](Op O) { return getAction(O, Type) <= Action::Custom; };
      return !isPartial(Type) ||
             (Type.isVector() ? Has(Op::load) && Has(Op::store)
                              : !Type.isInteger() || Type == VT::i1);
    });
  resolveWidths();
}

Expected<Target> Target::create(std::shared_ptr<const Table> Source,
                                StringRef Features) {
  Expected<FeatureSet> On = Source->applyFeatures(
      Source->withImplied(Source->DefaultFeatures), Features);
  if (!On)
    return On.takeError();
  Target T(std::move(Source), *On);
  // Table::verify() cannot try every set of very many features.
  if (T.getTable().Features.size() > ExhaustiveFeatures)
    if (Error E = T.verifyResolved())
      return E;
  return T;
}

Expected<Target> Target::create(const Table &Source, StringRef Features) {
  return create({std::shared_ptr<void>(), &Source}, Features);
}

Target Target::withFeatures(StringRef List) const {
  return Target(Source, cantFail(Source->applyFeatures(Features, List, true)));
}

void Target::resolveRegisters() {
  size_t Most = 1;
  for (const RegisterFile &File : Source->Registers)
    Most += File.Types.size();
  // A sparse table makes a second probe rare. Probes run past its end and never
  // wrap.
  unsigned Bits = Log2_64_Ceil(Most) + 2;
  SlotShift = 32 - Bits;
  Slots.resize((size_t(1) << Bits) + Most);
  RegisterTypes.reserve(Most);
  for (const RegisterFile &File : Source->Registers) {
    if (!File.If.holds(Features))
      continue;
    for (VT Type : File.Types) {
      Slot *S = &Slots[hash(Type) >> SlotShift];
      while (S->Index >= 0 && S->Type != Type)
        ++S;
      if (File.Only.empty())
        erase(Partial, Type);
      if (S->Index >= 0)
        continue;
      if (!File.Only.empty())
        Partial.push_back(Type);
      *S = {Type, int(RegisterTypes.size())};
      RegisterTypes.push_back(Type);
    }
  }
}

/// Visits \p Ops, and their variants.
template <class Visitor>
static void forEachOp(ArrayRef<Op> Ops, Visitor Visit) {
  for (Op O : Ops) {
    Visit(unsigned(O));
    for (Op Variant : getVariants(O))
      Visit(unsigned(Variant));
  }
}

void Target::resolveRewrites() {
  for (const RewriteRule &R : Source->Rewrites)
    if (R.If.holds(Features))
      append_range(Formulas, cantFail(Formula::compile(R)));
  for (const Formula &F : Formulas)
    OpTraits[unsigned(F.Operation)] |= HasRewrite |
                                       (F.Constant ? HasConstantRule : 0) |
                                       (F.From.isValid() ? HasTwoTypeRule : 0);
}

/// Whether \p O only takes a value of the partial \p Type to or from other
/// registers.
static bool moves(Op O, VT Type) {
  if (Type.isScalarInteger())
    return is_contained(
        {Op::zext, Op::sext, Op::trunc, Op::ptrtoint, Op::inttoptr}, O);
  return is_contained({Op::bitcast, Op::extractelement, Op::insertelement,
                       Op::ptrtoint, Op::inttoptr},
                      O);
}

void Target::resolveDefaults() {
  static const std::array<Action, NumOps> Defaults = [] {
    std::array<Action, NumOps> Row;
    for (unsigned O = 0; O != NumOps; ++O)
      Row[O] = getInfo(Op(O)).LegalByDefault ? Action::Legal : Action::Expand;
    return Row;
  }();
  Actions.reserve(RegisterTypes.size() * NumOps);
  for (size_t I = 0; I != RegisterTypes.size(); ++I)
    append_range(Actions, Defaults);
  auto RowOf = [&](VT Type) {
    return &Actions[getRegisterIndex(Type) * NumOps];
  };

  for (VT Type : Partial)
    for (Op O : allOps())
      if (!getInfo(O).Structural && !moves(O, Type))
        RowOf(Type)[unsigned(O)] = Action::Expand;
  for (const Formula &F : Formulas)
    if (isRegisterType(F.Type) && !F.Constant && !F.From.isValid())
      RowOf(F.Type)[unsigned(F.Operation)] = Action::Expand;
  for (const RegisterFile &File : Source->Registers)
    if (!File.Only.empty() && File.If.holds(Features))
      for (VT Type : File.Types)
        forEachOp(File.Only, [&](unsigned O) {
          RowOf(Type)[O] = Action::Legal;
          OpTraits[O] |= IsGranted;
        });
}

void Target::resolveRules() {
  RuleStarts.assign(NumOps + 1, 0);
  SmallVector<Action *, 64> Rows;
  for (const Rule &R : Source->Rules) {
    if (!R.If.holds(Features))
      continue;
    Rows.clear();
    if (R.From.empty() && !R.isSelective() && R.Act != Action::Defer)
      for (VT Type : R.Types)
        if (int Index = getRegisterIndex(Type); Index >= 0)
          Rows.push_back(&Actions[Index * NumOps]);
    uint8_t Traits = (R.Act == Action::LibCall ? HasLibCallRule : 0) |
                     (R.From.empty() ? 0 : HasTwoTypeRule) |
                     (R.Act <= Action::Custom ? IsGranted : 0) |
                     (R.Cost ? HasCostRule : 0) |
                     (R.isSelective() ? HasConstantRule : 0);
    if (Rows.empty() && Source->isBeyondRegisters(R))
      Traits |= HasRuleBeyondRegisters;
    if (R.Act == Action::Defer)
      Traits = HasDeferral;
    forEachOp(R.Ops, [&, Act = R.Act](unsigned O) {
      ++RuleStarts[O];
      OpTraits[O] |= Traits;
      for (Action *Row : Rows)
        Row[O] = Act;
    });
  }

  for (Op O : allOps())
    OpTraits[unsigned(O)] |=
        OpTraits[unsigned(getInfo(O).PartOf)] & HasCostRule;

  // A counting sort, which fills each group from its end: last rule first.
  std::partial_sum(RuleStarts.begin(), RuleStarts.end(), RuleStarts.begin());
  RulesByOp.resize(RuleStarts.back());
  for (const Rule &R : Source->Rules)
    if (R.If.holds(Features))
      forEachOp(R.Ops, [&](unsigned O) {
        RulesByOp[--RuleStarts[O]] = &R - Source->Rules.begin();
      });
}

void Target::resolveWidths() {
  auto Tidy = [](SmallVectorImpl<unsigned> &Widths) {
    sort(Widths);
    Widths.erase(llvm::unique(Widths), Widths.end());
  };
  if (Source->AccessWidths) {
    append_range(AccessWidths, *Source->AccessWidths);
  } else {
    unsigned Widest = 8;
    for (VT Type : RegisterTypes)
      if (unsigned Bits = Type.getScalarSizeInBits();
          Bits && !Type.isVector() &&
          (!isPartial(Type) || getAction(Op::load, Type) <= Action::Custom ||
           getAction(Op::store, Type) <= Action::Custom)) {
        AccessWidths.push_back(Bits);
        Widest = std::max(Widest, Bits);
      }
    for (unsigned Bits = 8; Bits <= Widest; Bits *= 2)
      AccessWidths.push_back(Bits);
  }
  Tidy(AccessWidths);

  if (Source->AtomicWidths)
    append_range(AtomicWidths, *Source->AtomicWidths);
  else
    copy_if(AccessWidths, std::back_inserter(AtomicWidths),
            [](unsigned Bits) { return Bits >= 8 && isPowerOf2_32(Bits); });
  Tidy(AtomicWidths);
}

unsigned Target::findCost(const OpUse &U) const {
  OpUse Paid = U;
  if (Op O = findInstruction(U); O != Op::none)
    Paid.Operation = O;
  const Rule *R = findRule(Paid);
  return R ? R->Cost.value_or(1) : 1;
}

Action Target::getActionOutsideRegisters(const Rule *R) const {
  return R && (R->Act == Action::LibCall || Source->isBeyondRegisters(*R))
             ? R->Act
             : Action::Expand;
}

Action Target::getAction(Op O, VT To, VT From) const {
  int ToIndex = getRegisterIndex(To), FromIndex = getRegisterIndex(From);
  uint8_t Traits = OpTraits[unsigned(O)];
  if (ToIndex < 0 || FromIndex < 0)
    return Traits & (HasLibCallRule | HasRuleBeyondRegisters)
               ? getActionOutsideRegisters(findRule(O, To, From))
               : Action::Expand;
  // Where the two sides agree, it does not matter whose rule came last.
  Action OnResult = getAction(O, ToIndex), OnSource = getAction(O, FromIndex);
  if (!(Traits & HasTwoTypeRule) && OnResult == OnSource)
    return OnResult;
  if (const Rule *R = findRule(O, To, From))
    return R->Act;
  if (Traits & HasRewrite && findFormula({O, To, From}))
    return Action::Expand;
  // A partial register has the last word.
  if (isPartial(To) != isPartial(From))
    return isPartial(To) ? OnResult : OnSource;
  return std::max(OnResult, OnSource);
}

Action Target::getAction(const OpUse &U) const {
  if (U.From.isValid())
    return getAction(U.Operation, U.Type, U.From);
  if ((U.Constant || U.Flags.any()) && dependsOnConstant(U.Operation)) {
    if (const Rule *R = findRule(U))
      return isRegisterType(U.Type) ? R->Act : getActionOutsideRegisters(R);
    if (const Formula *F = findFormula(U); F && F->Constant)
      return Action::Expand;
  }
  return getAction(U.Operation, U.Type);
}

Op Target::findInstruction(const OpUse &U) const {
  if (getAction(U) <= Action::Custom)
    return U.Operation;
  Op Whole = getInfo(U.Operation).PartOf;
  return Whole != Op::none && getAction(Whole, U.Type) <= Action::Custom
             ? Whole
             : Op::none;
}

VT Target::getPromotedType(const OpUse &U) const {
  if (getAction(U) != Action::Promote)
    return VT();
  return U.Type.changeElementType(findRule(U)->PromoteTo.getScalarType());
}

const SpaceWidths *Target::findAddressSpace(unsigned Number) const {
  for (const SpaceWidths &Space : reverse(Source->AddressSpaces))
    if (Space.Number == Number && Space.If.holds(Features))
      return &Space;
  return nullptr;
}

std::optional<ArrayRef<unsigned>>
Target::findListedWidths(Op O, unsigned Space) const {
  const SpaceWidths *Entry = findAddressSpace(Space);
  if (!Entry)
    return std::nullopt;
  return O == Op::load    ? Entry->Loads
         : O == Op::store ? Entry->Stores
                          : Entry->Atomics;
}

unsigned Target::getNarrowestWord(Op O, unsigned Space) const {
  auto Has = [&](VT Type) { return getAction(O, Type) <= Action::Custom; };
  VT Word = VT::i1, Widest = VT::i1;
  for (VT Type : getWorkingTypes())
    if (Type.isScalarInteger()) {
      Word = Type.bitsGT(Word) ? Type : Word;
      Widest = Type.bitsGT(Widest) && Has(Type) ? Type : Widest;
    }
  // Those of a power of two come first, and then the narrower.
  std::optional<std::pair<bool, unsigned>> Best;
  for (unsigned Bits : getWidths(O, Space)) {
    VT Type = VT::getIntegerVT(Bits);
    bool Moves =
        isRegisterType(Type) ? Has(Type)
        : Type.bitsGT(Word)
            ? Word == Widest && accessesInParts(O, Bits, Space) &&
                  bit_ceil(Bits) <= MaxLimbs * Word.getScalarSizeInBits()
            : Type.bitsLT(Widest);
    std::pair Rank(!isPowerOf2_32(Bits), bit_ceil(Bits));
    if (Moves && Bits % 8 == 0 && (!Rank.first || hasUnalignedAccess()))
      Best = std::min(Best.value_or(Rank), Rank);
  }
  return Best ? Best->second : 0;
}

const RegisterFile *Target::getRegisterFile(VT Type) const {
  for (const RegisterFile &File : Source->Registers)
    if (File.If.holds(Features) && is_contained(File.Types, Type))
      return &File;
  return nullptr;
}

VectorPreference Target::getVectorPreference(VT Type) const {
  const Preference *P = findPreference(Type);
  return P ? P->Kind : Source->DefaultPreference;
}
