//===- Vector.cpp - The records for lane-wise operations on vectors -------===//

#include "Legalize/Rules/Vector/Vector.h"
#include "Legalize/Rules/Rules.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Lane-wise operations, less those that only keep or drop bits.
static bool computesLanes(Op O) {
  const OpInfo &Info = getInfo(O);
  return Info.LaneWise && Info.Kind != OpKind::Predicated &&
         Info.Kind != OpKind::Constrained &&
         !is_contained({Op::freeze, Op::zext, Op::sext, Op::trunc}, O);
}

static bool hasLanes(const Request &R) { return R[0].shape().isVector(); }

/// Whether a division is best done a whole slice at a time.
static bool dividesSlices(const Request &R) {
  const Shape &S = R[1].shape();
  if (R[1].constant() || S.K == Shape::Memory)
    return true;
  const Shape &Slice = *slicesOf(S)[0].S;
  return Slice.numLimbs() == 1 &&
         (S.B.can(R.O, Slice.limb()) ||
          S.B.can(R.isSigned() ? Op::sdiv : Op::udiv, Slice.limb()));
}

/// Returns null where the types lie in registers of different lane counts.
static Val sliceBySlice(const Request &R) {
  bool Fixed = getInfo(R.O).TrapsOnOverflow;
  Neutral Safe[] = {Fixed ? Neutral::Zero : Neutral::None, Neutral::One};
  return bySlices(
      R.Args, R.Result,
      [&](ArrayRef<Val> Part, const Shape &S) { return R.step(R.O, Part, S); },
      [](ArrayRef<Val>, const Shape &) { return Val(); },
      ArrayRef(Safe).take_front(getInfo(R.O).divides() || Fixed ? 2 : 0));
}

void lowering::addVectorExpansions(Catalogue &C) {
  addPermutations(C);
  C.add("reduce slices, then lanes", OpList::where([](Op O) {
          return getInfo(O).Kind == OpKind::Reduction;
        }))
      .on(AnyForm)
      .is([](auto &R) { return reduce(R.O, R.Args, R.Result); });

  OpList LaneWise = OpList::where(computesLanes);
  // With two results, calls would keep more values alive than they save.
  C.add("a call for each lane", LaneWise)
      .on(Cut)
      .first()
      .when([](auto &R) {
        return R.Result.isVector() && callsForEachLane(R.O, R[0].shape());
      })
      .is([](auto &R) { return callForEachLane(R.O, R.Args, R.Result); });
  C.add("divide lane by lane",
        OpList::where([](Op O) { return getInfo(O).divides(); }))
      .on(Cut)
      .first()
      .when([](auto &R) { return !dividesSlices(R); })
      .is([](auto &R) { return inProportion(R, byLanes); });
  C.add("slice by slice", LaneWise)
      .on(Cut)
      .first()
      .when(hasLanes)
      .is([](auto &R) { return inProportion(R, sliceBySlice); });
}

void lowering::addLaneExpansions(Catalogue &C) {
  OpList LaneWise = OpList::where(computesLanes);
  C.add("lane by lane", LaneWise).on(AnyForm).when(hasLanes).is(byLanes);
  C.add("loop over the lanes", LaneWise)
      .on(AnyForm)
      .last()
      .when(hasLanes)
      .is(loopOverLanes);
}
