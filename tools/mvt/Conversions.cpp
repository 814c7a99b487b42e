//===- Conversions.cpp - The conversions on which two tables differ -------===//
//
// The pairs that a rule with `from` names are tried one by one. For any other,
// the later of its two types' rules decides. So types fall into a few kinds, by
// who holds them and what their rules say, and pairs of the same kinds fare
// alike if their rules are in the same order. One of them answers for all.
//
//===----------------------------------------------------------------------===//

#include "Conversions.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

static TypePairs findNamedPairs(const Target &A, const Target &B, Op O,
                                const DenseMap<VT, unsigned> &Position) {
  TypePairs Named;
  auto Add = [&](VT To, VT From) {
    if (Position.contains(To) && Position.contains(From))
      Named.insert({Position.at(To), Position.at(From)});
  };
  for (const Target *T : {&A, &B}) {
    for (const Formula &F : T->getRewrites())
      if (F.Operation == O)
        Add(F.Type, F.From);
    for (const Rule &R : T->getTable().Rules)
      if (!R.From.empty() && is_contained(R.Ops, O))
        for (VT To : R.Types)
          for (VT From : R.From)
            Add(To, From);
  }
  return Named;
}

/// Orders the rules of a table, with none before the first.
static size_t getRank(const Target &T, Op O, VT Type) {
  const Rule *R = T.findRule(O, Type);
  return R ? R - T.getTable().Rules.begin() + 1 : 0;
}

static auto getKind(const Target &T, Op O, VT Type) {
  const Rule *R = T.findRule(O, Type);
  return std::tuple(T.isRegisterType(Type), T.isPartial(Type),
                    T.getAction(O, Type), R ? int(R->Act) : -1,
                    R ? R->PromoteTo.getRawBits() : 0);
}

TypePairs mvtkit::findDifferingPairs(const Target &A, const Target &B, Op O,
                                     ArrayRef<VT> Types,
                                     function_ref<bool(VT)> Counts,
                                     function_ref<bool(VT, VT)> Differs) {
  DenseMap<VT, unsigned> Position;
  std::set<std::pair<size_t, unsigned>> ByRankInA;
  for (auto [I, Type] : enumerate(Types))
    if (Counts(Type)) {
      Position[Type] = I;
      ByRankInA.insert({getRank(A, O, Type), I});
    }
  TypePairs Named = findNamedPairs(A, B, O, Position), Found;
  auto Try = [&](unsigned To, unsigned From) {
    bool Does = Differs(Types[To], Types[From]);
    if (Does)
      Found.insert({To, From});
    return Does;
  };
  for (auto [To, From] : Named)
    Try(To, From);

  // The types whose rules in A are no later than that of the type at hand, by
  // their kind and then by their rank in B.
  using Kind = decltype(getKind(A, O, VT()));
  std::map<std::pair<Kind, Kind>, std::multimap<size_t, unsigned>> Earlier;
  for (unsigned Type : make_second_range(ByRankInA)) {
    size_t Rank = getRank(B, O, Types[Type]);
    Earlier[{getKind(A, O, Types[Type]), getKind(B, O, Types[Type])}].insert(
        {Rank, Type});
    for (const auto &Others : make_second_range(Earlier)) {
      auto Middle = Others.upper_bound(Rank);
      for (auto Alike : {make_range(Others.begin(), Middle),
                         make_range(Middle, Others.end())})
        for (bool IsResult : {true, false})
          for (unsigned Other : make_second_range(Alike)) {
            auto [To, From] =
                IsResult ? std::pair(Type, Other) : std::pair(Other, Type);
            if (!Named.count({To, From}) && !Try(To, From))
              break;
          }
    }
  }
  return Found;
}
