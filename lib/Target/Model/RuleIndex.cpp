//===- RuleIndex.cpp - Finds the rule or preference for a type ------------===//
//
// Most questions are answered by the rows of actions. An index is built only
// when one is not, so that a target stays cheap to set up.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace mvtkit;

/// The rules in force for one operation. A later rule has a higher address.
struct Target::RuleIndex {
  /// The last rule without `from` or `constant` that names a type.
  DenseMap<VT, const Rule *> Last;
  /// The rules with `constant` that come after that, the last one first.
  DenseMap<VT, SmallVector<const Rule *, 1>> ByConstant;
  /// The rules with `from` that name a type on either side, the last one first.
  DenseMap<VT, SmallVector<const Rule *, 1>> AsResult, AsSource;
  /// The Defer rules, which are in none of those, the last one first.
  SmallVector<const Rule *, 2> Deferrals;
};

struct Target::PreferenceIndex : DenseMap<VT, const Preference *> {};

Target::Caches::~Caches() {
  for (auto &Bucket : Layouts)
    for (const CachedLayout *L = Bucket.load(std::memory_order_relaxed); L;)
      delete std::exchange(L, L->Next);
  for (auto &Index : Rules)
    delete Index.load(std::memory_order_relaxed);
  delete Preferences.load(std::memory_order_relaxed);
}

/// Two threads may both fill an index. The first to finish has its way.
template <class Index, class Filler>
static const Index &getOrBuild(std::atomic<const Index *> &Place, Filler Fill) {
  const Index *Known = Place.load(std::memory_order_acquire);
  if (Known)
    return *Known;
  auto New = std::make_unique<Index>();
  Fill(*New);
  return Place.compare_exchange_strong(Known, New.get()) ? *New.release()
                                                         : *Known;
}

const Target::RuleIndex &Target::getRuleIndex(Op O) const {
  return getOrBuild(Cached->Rules[unsigned(O)], [&](RuleIndex &Index) {
    for (unsigned I = RuleStarts[unsigned(O)]; I != RuleStarts[unsigned(O) + 1];
         ++I) {
      const Rule &R = Source->Rules[RulesByOp[I]];
      if (R.Act == Action::Defer) {
        if (!R.Calls || (hasRuntimeLibrary() && hasCLibrary()))
          Index.Deferrals.push_back(&R);
        continue;
      }
      for (VT Type : R.Types)
        if (!R.From.empty())
          Index.AsResult[Type].push_back(&R);
        else if (!R.isSelective())
          Index.Last.try_emplace(Type, &R);
        else if (!Index.Last.contains(Type))
          Index.ByConstant[Type].push_back(&R);
      for (VT Type : R.From)
        Index.AsSource[Type].push_back(&R);
    }
  });
}

const Rule *Target::findRule(Op O, VT Type) const {
  return getRuleIndex(O).Last.lookup(Type);
}

const Rule *Target::findRule(Op O, VT To, VT From) const {
  const RuleIndex &Index = getRuleIndex(O);
  std::greater<const Rule *> Later;
  const Rule *Plain =
      std::min(Index.Last.lookup(To), Index.Last.lookup(From), Later);
  auto Results = Index.AsResult.find(To), Sources = Index.AsSource.find(From);
  if (Results == Index.AsResult.end() || Sources == Index.AsSource.end())
    return Plain;
  ArrayRef<const Rule *> Few = Results->second, Many = Sources->second;
  if (Few.size() > Many.size())
    std::swap(Few, Many);
  for (const Rule *R : Few)
    if (binary_search(Many, R, Later))
      return std::min(R, Plain, Later);
  return Plain;
}

/// Whether \p Number is \p Value, read as signed or as unsigned.
static bool isValue(int64_t Number, const APInt &Value) {
  return Number < 0 ? Value.trySExtValue() == Number
                    : Value.tryZExtValue() == uint64_t(Number);
}

static bool isSelected(const Rule &R, const OpUse &U) {
  if (R.Constants.empty())
    return all_of(R.Flags, [&](StringRef Flag) {
      return Flag == "afn" ? U.Flags.approxFunc() : U.Flags.allowReciprocal();
    });
  return U.Constant && any_of(R.Constants, [&](int64_t Number) {
           return isValue(Number, *U.Constant);
         });
}

const Rule *Target::findRule(const OpUse &U) const {
  if (U.From.isValid())
    return findRule(U.Operation, U.Type, U.From);
  const RuleIndex &Index = getRuleIndex(U.Operation);
  if (auto It = Index.ByConstant.find(U.Type); It != Index.ByConstant.end())
    for (const Rule *R : It->second)
      if (isSelected(*R, U))
        return R;
  return Index.Last.lookup(U.Type);
}

const Rule *Target::findRuleWithFlags(Op O, VT Type) const {
  const Rule *R = findRule({O, Type, {}, nullptr, FastMathFlags::getFast()});
  return R && !R->Flags.empty() ? R : nullptr;
}

ArrayRef<const Rule *> Target::getDeferrals(Op O) const {
  return getRuleIndex(O).Deferrals;
}

const Formula *Target::findFormula(const OpUse &U) const {
  for (const Formula &F : reverse(Formulas))
    if (F.Operation == U.Operation && F.Type == U.Type && F.From == U.From &&
        (!F.Constant || (U.Constant && isValue(*F.Constant, *U.Constant))))
      return &F;
  return nullptr;
}

SmallVector<int64_t> Target::getConstants(Op O, VT Type) const {
  SmallVector<int64_t> Named;
  if (!dependsOnConstant(O))
    return Named;
  for (const Rule *R : getRuleIndex(O).ByConstant.lookup(Type))
    append_range(Named, R->Constants);
  for (const Formula &F : Formulas)
    if (F.Operation == O && F.Type == Type && F.Constant)
      Named.push_back(*F.Constant);
  sort(Named);
  Named.erase(llvm::unique(Named), Named.end());
  return Named;
}

const Preference *Target::findPreference(VT Type) const {
  auto Fill = [&](PreferenceIndex &Index) {
    for (const Preference &P : Source->Preferences)
      if (P.If.holds(Features))
        for (VT Named : P.Types)
          Index[Named] = &P;
  };
  return getOrBuild(Cached->Preferences, Fill).lookup(Type);
}
