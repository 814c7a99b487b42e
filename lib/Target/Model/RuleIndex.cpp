//===- RuleIndex.cpp - Finds the rule or preference for a type ------------===//
//
// Most questions are answered by the rows of actions. An index is built only
// when one is not, so that a target stays cheap to set up.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace mvtkit;

/// The rules in force for one operation. A later rule has a higher address.
struct Target::RuleIndex {
  /// The last rule without `from` that names a type.
  DenseMap<VT, const Rule *> Last;
  /// The rules with `from` that name a type on either side, the last one first.
  DenseMap<VT, SmallVector<const Rule *, 1>> AsResult, AsSource;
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
      for (VT Type : R.Types)
        if (R.From.empty())
          Index.Last.try_emplace(Type, &R);
        else
          Index.AsResult[Type].push_back(&R);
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

const Preference *Target::findPreference(VT Type) const {
  auto Fill = [&](PreferenceIndex &Index) {
    for (const Preference &P : Source->Preferences)
      if (P.If.holds(Features))
        for (VT Named : P.Types)
          Index[Named] = &P;
  };
  return getOrBuild(Cached->Preferences, Fill).lookup(Type);
}
