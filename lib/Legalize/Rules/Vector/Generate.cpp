//===- Generate.cpp - Splats, steps, lane masks and neutral values --------===//

#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val lowering::splat(Val Lane, const Shape &S) {
  Builder &B = S.B;
  if (!S.isVector())
    return Lane;
  if (std::optional<APInt> C = Lane.constant())
    return B.constant(S, *C);
  if (S.K == Shape::Softened)
    return B.compose(S,
                     splat(bitcast(Lane, S.member(0).element()), S.member(0)));
  if (auto *C = Lane.isLeaf() ? dyn_cast<ConstantData>(Lane.value()) : nullptr)
    return B.constant(
        ConstantVector::getSplat(S.Type.getVectorElementCount(), C));
  Lane = pin(Lane);
  if (hasSplat(S))
    return B.emit(Op::splat,
                  B.compose(Lane.shape(),
                            Lane.isLeaf() ? ArrayRef(Lane) : Lane.members()),
                  S);
  if (S.K == Shape::Memory || (S.isLeaf() && !B.has(Op::shufflevector, S)))
    return buildVector(S, unrolls(S), [&](Index) { return Lane; });

  SmallVector<Val, 8> Members;
  if (S.K == Shape::Sliced) {
    for (unsigned I = 0; I != S.Members.size(); ++I)
      Members.push_back(I && S.member(I) == S.member(I - 1)
                            ? Members.back()
                            : splat(Lane, S.member(I)));
  } else if (S.K == Shape::Limbs) {
    for (Val Piece : repack(Lane, SmallVector<const Shape *, 4>(
                                      S.numLimbs(), &S.limb().element())))
      Members.push_back(splat(Piece, S.limb()));
  } else {
    Val First = setLane(B.poison(S), 0, Lane);
    Val All = B.leaf(S, B.insert(new ShuffleVectorInst(
                            First.value(), SmallVector<int, 16>(S.Lanes, 0))));
    All->Pinned = true;
    return All;
  }
  return B.compose(S, Members);
}

Val lowering::stepVector(const Shape &S) {
  Builder &B = S.B;
  if (!S.isScalable()) {
    SmallVector<Constant *, 16> Lanes;
    for (unsigned I = 0; I != S.Lanes; ++I)
      Lanes.push_back(ConstantInt::get(
          B.M.getContext(), APInt(S.Bits, I, false, /*implicitTrunc=*/true)));
    return B.constant(ConstantVector::get(Lanes));
  }
  if (S.K == Shape::Sliced) {
    SmallVector<Val, 4> Slices;
    for (Shape::Member Member : S.Members) {
      Val First = zext(B.count(S, Member.First).value(B), S.element());
      Val Steps = stepVector(*Member.S);
      Slices.push_back(Steps + splat(First, *Member.S));
    }
    return B.compose(S, Slices);
  }
  // One limb must be able to count the lanes.
  if (S.K != Shape::Memory && S.limb().Bits >= 8 &&
      B.has(Op::stepvector, S.limb()) &&
      (S.numLimbs() == 1 || S.limb().Bits >= 24))
    return zext(B.emit(Op::stepvector, {}, S.limb()), S);
  return buildVector(S, false,
                     [&](Index I) { return zext(I.value(B), S.element()); });
}

/// As firstLanes(), for an index that is no more than the lanes of \p S.
static Val lanesBelow(const Shape &S, Val Count) {
  Builder &B = S.B;
  if (S.K == Shape::Sliced) {
    SmallVector<Val, 4> Slices;
    for (Shape::Member Member : S.Members) {
      Val First = B.count(S, Member.First).value(B);
      Slices.push_back(
          Member.S->isVector()
              ? firstLanes(*Member.S, binary(Op::usub_sat, Count, First))
              : ult(First, Count));
    }
    return B.compose(S, Slices);
  }
  if (Count.isLeaf() && B.has(Op::get_active_lane_mask, S) &&
      (S.isScalable() || !Count.constant()))
    return B.emit(Op::get_active_lane_mask, {B.constant(B.index(), 0), Count},
                  S);
  // The narrowest lanes that count far enough; vscale has no small bound.
  const Shape &Least =
      S.withBits(S.isScalable() ? std::min(B.index().Bits, 24u)
                                : std::max(bit_width(S.Lanes), 2));
  const Shape &Counter =
      Least.K == Shape::Limbs && Least.numLimbs() == 1 ? Least.limb() : Least;
  Val Steps = stepVector(Counter);
  return ult(Steps, splat(zext(Count, Counter.element()), Counter));
}

Val lowering::firstLanes(const Shape &S, Val Count) {
  Builder &B = S.B;
  const Shape &Wide = Count.bits() > B.index().Bits ? Count.shape() : B.index();
  Val Lanes = zext(B.count(S).value(B), Wide);
  return lanesBelow(
      S, pin(zext(binary(Op::umin, zext(Count, Wide), Lanes), B.index())));
}

Val lowering::usedLanesMask(const Shape &S, unsigned Used) {
  return lanesBelow(S.condition(), S.B.count(S, Used).value(S.B));
}

Val lowering::pad(Val V, unsigned Used, Val Fill) {
  V = withUsedLanes(V, 0);
  const Shape &S = V.shape();
  if (Used == S.Lanes)
    return V;
  if (S.isScalable())
    return select(usedLanesMask(S, Used), V, Fill);
  SmallVector<int, 16> Mask;
  for (unsigned I = 0; I != S.Lanes; ++I)
    Mask.push_back(I < Used ? I : S.Lanes + I);
  return shuffle(S, {V, Fill}, Mask);
}

Val lowering::neutralValue(Neutral Kind, const Shape &S) {
  Builder &B = S.B;
  switch (Kind) {
  case Neutral::None:
  case Neutral::Zero:
    return B.constant(Constant::getNullValue(S.IR));
  case Neutral::One:
    return S.Type.isInteger() ? B.constant(S, 1)
                              : B.constant(ConstantFP::get(S.IR, 1.0));
  case Neutral::AllOnes:
    return B.constant(S, -1);
  case Neutral::SignedMin:
    return B.constant(S, APInt::getSignedMinValue(S.Bits));
  case Neutral::SignedMax:
    return B.constant(S, APInt::getSignedMaxValue(S.Bits));
  case Neutral::NegativeZero:
    return B.constant(ConstantFP::getNegativeZero(S.IR));
  case Neutral::QuietNaN:
    return B.constant(ConstantFP::getQNaN(S.IR));
  case Neutral::PositiveInfinity:
  case Neutral::NegativeInfinity:
    return B.constant(
        ConstantFP::getInfinity(S.IR, Kind == Neutral::NegativeInfinity));
  }
  llvm_unreachable("covered switch");
}
