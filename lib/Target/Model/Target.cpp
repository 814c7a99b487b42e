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
  resolveRules();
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
      if (S->Index >= 0)
        continue;
      *S = {Type, int(RegisterTypes.size())};
      RegisterTypes.push_back(Type);
    }
  }
}

/// Visits the operations that \p R names, and their variants.
template <class Visitor> static void forEachOp(const Rule &R, Visitor Visit) {
  for (Op O : R.Ops) {
    Visit(unsigned(O));
    for (Op Variant : getVariants(O))
      Visit(unsigned(Variant));
  }
}

void Target::resolveRules() {
  static const std::array<Action, NumOps> Defaults = [] {
    std::array<Action, NumOps> Row;
    for (unsigned O = 0; O != NumOps; ++O)
      Row[O] = getInfo(Op(O)).LegalByDefault ? Action::Legal : Action::Expand;
    return Row;
  }();
  Actions.reserve(RegisterTypes.size() * NumOps);
  for (size_t I = 0; I != RegisterTypes.size(); ++I)
    append_range(Actions, Defaults);

  RuleStarts.assign(NumOps + 1, 0);
  SmallVector<Action *, 64> Rows;
  for (const Rule &R : Source->Rules) {
    if (!R.If.holds(Features))
      continue;
    Rows.clear();
    if (R.From.empty())
      for (VT Type : R.Types)
        if (int Index = getRegisterIndex(Type); Index >= 0)
          Rows.push_back(&Actions[Index * NumOps]);
    uint8_t Traits = (R.Act == Action::LibCall ? HasLibCallRule : 0) |
                     (R.From.empty() ? 0 : HasTwoTypeRule) |
                     (R.Cost ? HasCostRule : 0);
    forEachOp(R, [&, Act = R.Act](unsigned O) {
      ++RuleStarts[O];
      OpTraits[O] |= Traits;
      for (Action *Row : Rows)
        Row[O] = Act;
    });
  }

  // A counting sort, which fills each group from its end: last rule first.
  std::partial_sum(RuleStarts.begin(), RuleStarts.end(), RuleStarts.begin());
  RulesByOp.resize(RuleStarts.back());
  for (const Rule &R : Source->Rules)
    if (R.If.holds(Features))
      forEachOp(R, [&](unsigned O) {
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
    unsigned Widest = 0;
    for (VT Type : RegisterTypes)
      if (unsigned Bits = Type.getScalarSizeInBits();
          Bits && !Type.isVector()) {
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

unsigned Target::getCost(Op O, VT Type, VT From) const {
  if (!(OpTraits[unsigned(O)] & HasCostRule))
    return 1;
  const Rule *R = From.isValid() ? findRule(O, Type, From) : findRule(O, Type);
  return R ? R->Cost.value_or(1) : 1;
}

Action Target::getAction(Op O, VT To, VT From) const {
  int ToIndex = getRegisterIndex(To), FromIndex = getRegisterIndex(From);
  uint8_t Traits = OpTraits[unsigned(O)];
  if (ToIndex < 0 || FromIndex < 0)
    return Traits & HasLibCallRule
               ? getActionOutsideRegisters(findRule(O, To, From))
               : Action::Expand;
  // Where the two sides agree, it does not matter whose rule came last.
  Action OnResult = getAction(O, ToIndex);
  if (!(Traits & HasTwoTypeRule) && OnResult == getAction(O, FromIndex))
    return OnResult;
  const Rule *R = findRule(O, To, From);
  return R ? R->Act : OnResult;
}

VT Target::getPromotedType(Op O, VT Type) const {
  if (getAction(O, Type) != Action::Promote)
    return VT();
  return Type.changeElementType(findRule(O, Type)->PromoteTo.getScalarType());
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
