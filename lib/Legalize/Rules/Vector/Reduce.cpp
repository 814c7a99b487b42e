//===- Reduce.cpp - Reductions --------------------------------------------===//

#include "Legalize/Rules/Vector/Vector.h"
#include <numeric>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Combines \p Sum, which may be null, with the first \p Used lanes, in order.
static Val reduceInOrder(Op Base, Val Sum, Val V, unsigned Used,
                         bool Unroll = true) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  Unroll &= unrolls(S);
  LaneReader Lanes(V, !Unroll);
  Index Count = B.count(S, Used);
  if (Unroll) {
    for (unsigned I = 0; I != Used && !(I && B.overspends()); ++I)
      Sum = Sum ? binary(Base, Sum, Lanes[I]) : Lanes[I];
    return Sum;
  }
  // A variable count may be one, so the loop cannot skip the first lane.
  // Without a start, the operation has an identity or takes a lane twice
  // unharmed.
  if (!Sum)
    Sum = S.Type.isInteger() ? neutralValue(getInfo(Base).Identity, S.element())
                             : Lanes[0];
  B.forEach(Count, false, &Sum,
            [&](Index I) { Sum = binary(Base, Sum, Lanes[I]); });
  return Sum;
}

/// Fills the padding of the slice \p V with what changes no result.
static Val padForReduction(Op O, Val V, unsigned Used) {
  const Shape &S = V.shape();
  if (Used == S.Lanes)
    return V;
  // Under fast-math flags, NaN and infinity are poison.
  bool Repeats = S.Type.isFloatingPoint() && getInfo(O).KeyOperand == 0;
  return pad(V, Used,
             Repeats ? splat(getLane(V, 0), S)
                     : neutralValue(getInfo(O).Identity, S));
}

/// Reduces a whole slice with one instruction, or returns null.
static Val reduceNatively(Op O, Val Start, Val V, unsigned Used) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  if (!S.isVector() || S.K > Shape::Limbs || S.numLimbs() != 1 ||
      !B.has(O, S.limb()))
    return {};
  const Shape &Lane = S.limb().element();
  V = padForReduction(O, V, Used);
  if (getInfo(O).KeyOperand)
    return B.emit(
        O, {Start ? Start : neutralValue(getInfo(O).Identity, Lane), V}, Lane);
  Val Sum =
      S.isLeaf()
          ? B.emit(O, V, Lane)
          : resize(B.emit(O, resize(V, S.limb(), getInfo(O).Extension), Lane),
                   S.element());
  return Start ? binary(getInfo(O).Base, Start, Sum) : Sum;
}

/// Reduces a whole slice in any order.
static Val reduceSlice(Op O, Val Start, Val V, unsigned Used) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  Op Base = getInfo(O).Base;
  if (Val Sum = reduceNatively(O, Start, V, Used))
    return Sum;
  bool InVectors =
      S.isVector() && unrolls(S) && S.K <= Shape::Limbs &&
      B.has(Op::shufflevector, S.limb()) &&
      (B.can(Base, S.limb()) ||
       (S.Type.isInteger() && Base != Op::mul && B.can(Op::and_, S.limb())));
  if (!InVectors || Used <= 2)
    return reduceInOrder(Base, Start, V, Used);
  // Fold the upper half of the live lanes onto the lower.
  unsigned Live = std::min<unsigned>(PowerOf2Ceil(Used), S.Lanes);
  if (Live != Used)
    V = padForReduction(O, V, Used);
  for (; Live % 2 == 0; Live /= 2) {
    SmallVector<int, 16> Mask(S.Lanes, -1);
    std::iota(Mask.begin(), Mask.begin() + Live / 2, Live / 2);
    V = binary(Base, V, shuffle(S, V, Mask));
  }
  return reduceInOrder(Base, Start, V, Live);
}

/// Combines \p Sum, which may be null, with a vector that is in registers.
static Val reduceSlices(Op O, Val Sum, Val V) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  Op Base = getInfo(O).Base;
  SmallVector<Shape::Member, 4> Members = slicesOf(S);
  SmallVector<Val, 4> Slices = slicesOf(V);
  if (Sum && !B.FMF.allowReassoc()) {
    for (auto [M, Slice] : zip(Members, Slices)) {
      Val Next = reduceNatively(O, Sum, Slice, M.Lanes);
      Sum = Next ? Next : reduceInOrder(Base, Sum, Slice, M.Lanes);
    }
    return Sum;
  }
  // Combine slices of one type lane by lane, and reduce each type once.
  for (unsigned I = 0; I != Slices.size();) {
    Val Combined = Slices[I];
    unsigned Used = Members[I].Lanes;
    while (++I != Slices.size() && Slices[I].shape() == Combined.shape())
      Combined = binary(Base, Combined,
                        padForReduction(O, Slices[I], Members[I].Lanes));
    Sum = reduceSlice(O, Sum, Combined, Used);
  }
  return Sum;
}

Val lowering::reduce(Op O, ArrayRef<Val> Args, const Shape &Result) {
  Builder &B = Result.B;
  Val V = Args.back(), Start = Args.size() == 2 ? Args[0] : Val();
  const Shape &S = V.shape();
  auto BySlices = [&] { return reduceSlices(O, Start, V); };
  auto InOrder = [&](bool Unroll) {
    return reduceInOrder(getInfo(O).Base, Start, V, S.Lanes, Unroll);
  };
  if (isInMemory(S))
    return InOrder(/*Unroll=*/false);
  if (B.isAttempting())
    return BySlices();
  // Combining slices takes each of their lanes once, if it goes by lanes.
  Val Sum;
  if (B.attempt(S.Lanes, [&] { Sum = BySlices(); }) ||
      B.attempt(0, [&] { Sum = InOrder(/*Unroll=*/true); }))
    return Sum;
  return InOrder(/*Unroll=*/false);
}
