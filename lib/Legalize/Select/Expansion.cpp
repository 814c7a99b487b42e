//===- Expansion.cpp - The ways to build an operation, as records ---------===//

#include "Legalize/Select/Expansion.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

OpList OpList::where(bool (*Suits)(Op)) {
  return OpList(make_filter_range(allOps(), Suits));
}

Expansion &Catalogue::add(StringRef Name, const OpList &Ops) {
  Expansion &E = Records.emplace_back();
  E.Name = Name;
  for (Op O : Ops)
    ByOp[unsigned(O)].push_back(&E);
  return E;
}

bool Expansion::suits(const Request &R) const {
  return !(ForScalars && R.type().isVector()) &&
         all_of(Needs, [&](Op O) { return R.can(O); }) &&
         (!ForConstants || R.Args.back().constant()) && (!When || When(R));
}

Val Expansion::perform(const Request &R) const {
  assert(Body && "a record ends in is()");
  // To bring its operands to another register must not lead back to it.
  bool &InRival = R.builder().InRival;
  SaveAndRestore Inside(InRival, InRival || Rank == Rival);
  if (!UsedTwice)
    return Body(R);
  SmallVector<Val, 3> Args(R.Args);
  for (auto [I, V] : enumerate(Args))
    if (UsedTwice >> I & 1 && V.bits())
      V = pin(V);
  return Body({R.O, Args, R.Result, R.Flags});
}
