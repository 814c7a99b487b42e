//===- Shuffle.cpp - Move lanes between registers -------------------------===//

#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Constants.h"
#include <numeric>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool isIdentity(ArrayRef<int> Mask) {
  return all_of(enumerate(Mask), [](auto Lane) {
    return Lane.value() < 0 || size_t(Lane.value()) == Lane.index();
  });
}

/// One shufflevector on registers, where \p Y may be null.
static Val emitShuffle(Val X, Val Y, const Shape &To, ArrayRef<int> Mask) {
  Builder &B = To.B;
  if (X.shape() == To && isIdentity(Mask))
    return X;
  Value *Second = Y ? Y.value() : PoisonValue::get(X.shape().IR);
  if (isa<ConstantData, ConstantVector>(X.value()) &&
      isa<ConstantData, ConstantVector>(Second))
    return B.constant(ConstantExpr::getShuffleVector(
        cast<Constant>(X.value()), cast<Constant>(Second), Mask));
  Val V = B.leaf(To, B.insert(new ShuffleVectorInst(X.value(), Second, Mask)));
  V->Pinned = X->Pinned && (!Y || Y->Pinned);
  Facts Other = (Y ? Y : X)->Known;
  V->Known = {std::max(X->Known.Active, Other.Active),
              std::max(X->Known.Significant, Other.Significant)};
  return V;
}

Val lowering::moveLanes(Val From, const Shape &To, ArrayRef<int> Mask) {
  const Shape &S = From.shape();
  Builder &B = S.B;
  if (S == To && isIdentity(Mask))
    return From;
  if (!S.isVector() || !To.isVector() || S.isScalable() || To.isScalable())
    return {};
  if (S.element() == To.element())
    return B.has(Op::shufflevector, To) ? emitShuffle(From, {}, To, Mask)
                                        : Val();

  // View the register of wide lanes as one of narrow lanes.
  bool Widens = S.Bits < To.Bits;
  const Shape &Narrow = Widens ? S : To, &Wide = Widens ? To : S;
  if (Narrow.isCondition() || Wide.Bits % Narrow.Bits)
    return {};
  unsigned Ratio = Wide.Bits / Narrow.Bits;
  const Shape &View = Narrow.withLanes(Wide.Lanes * Ratio);
  if (!View.isLeaf() || !B.has(Op::shufflevector, Widens ? View : To) ||
      !B.Rules.allowsConversion(Op::bitcast, (Widens ? Wide : View).Type,
                                (Widens ? View : Wide).Type))
    return {};
  SmallVector<int, 16> Moves;
  for (int Lane : Mask)
    if (Widens)
      Moves.append(Ratio, Lane); // Poison in a part would poison the lane.
    else
      Moves.push_back(
          Lane < 0 ? Lane : Lane * Ratio + significance(B, 0, Ratio).Offset);
  return Widens ? bitcast(emitShuffle(From, {}, View, Moves), To)
                : emitShuffle(bitcast(From, View), {}, To, Moves);
}

namespace {

/// A whole slice, a scalar or a vector in Memory, and its first lane in the row
/// of all sources.
struct Source {
  Val V;
  unsigned First;
};

} // namespace

static void addSources(Val V, unsigned First,
                       SmallVectorImpl<Source> &Sources) {
  if (!V->Pieces.empty()) {
    for (Val Piece : V->Pieces) {
      addSources(Piece, First, Sources);
      First += Piece.shape().Lanes;
    }
    return;
  }
  for (auto [Member, Slice] : zip(slicesOf(V.shape()), slicesOf(V)))
    Sources.push_back({Slice, First + Member.First});
}

/// The registers of a slice.
static ArrayRef<Val> registersOf(const Val &V) {
  return V.isLeaf() ? ArrayRef(V) : V.members();
}

/// Builds one whole slice from the lanes \p Mask of \p Sources.
static Val gatherSlice(const Shape &To, ArrayRef<Source> Sources,
                       ArrayRef<int> Mask) {
  Builder &B = To.B;
  // For each source in use, which of its lanes goes where.
  SmallVector<std::pair<const Source *, SmallVector<int, 16>>, 2> Uses;
  for (auto [I, Lane] : enumerate(Mask)) {
    if (Lane < 0)
      continue;
    unsigned Wanted = Lane;
    const Source *From =
        partition_point(Sources, [&](Source S) { return S.First <= Wanted; }) -
        1;
    auto *Use = find_if(Uses, [&](auto &U) { return U.first == From; });
    if (Use == Uses.end())
      Use = &Uses.emplace_back(From, SmallVector<int, 16>(To.Lanes, -1));
    Use->second[I] = Lane - From->First;
  }
  if (Uses.size() == 1 && Uses[0].first->V.shape() == To &&
      isIdentity(Uses[0].second))
    return Uses[0].first->V;

  if (int Lane = getSplatIndex(Mask);
      Lane >= 0 && hasSplat(To) && !B.has(Op::shufflevector, To))
    return splat(getLane(Uses[0].first->V, Lane - Uses[0].first->First), To);

  // Blend in each source whose registers can be shuffled into ours.
  Val Result;
  SmallVector<int, 16> Placed(To.Lanes, -1);
  auto Blend = [&](Val From, ArrayRef<int> Moves) {
    const Shape &S = From.shape(), &Register = To.limb();
    if (!To.isVector() || !S.isVector() || S.K > Shape::Limbs ||
        To.K > Shape::Limbs || S.numLimbs() != To.numLimbs() ||
        !B.has(Op::shufflevector, Register) ||
        (To.numLimbs() > 1 && S.limb().Bits != Register.Bits))
      return false;
    bool Same = S.limb() == Register;
    SmallVector<int, 16> Both(Placed);
    for (auto [I, Lane] : enumerate(Moves))
      if (Lane >= 0)
        Both[I] = (Same ? Lane : I) + (Result ? To.Lanes : 0);
    SmallVector<Val, 2> Registers;
    for (auto [I, Part] : enumerate(registersOf(From))) {
      Val Moved = Same ? Part : moveLanes(Part, Register, Moves);
      if (!Moved)
        return false;
      // The first source stays put until the second comes.
      Registers.push_back(
          Result ? emitShuffle(registersOf(Result)[I], Moved, Register, Both)
                 : Moved);
    }
    if (Result)
      for (auto [I, Lane] : enumerate(Both))
        Lane = Lane < 0 ? Lane : I;
    Placed = Both;
    Result = B.compose(To, Registers);
    return true;
  };
  erase_if(Uses, [&](auto &Use) { return Blend(Use.first->V, Use.second); });
  if (!Result) {
    Result = B.poison(To);
  } else if (!isIdentity(Placed)) {
    SmallVector<Val, 2> Registers;
    for (Val Part : registersOf(Result))
      Registers.push_back(emitShuffle(Part, {}, To.limb(), Placed));
    Result = B.compose(To, Registers);
  }

  SmallVector<Val, 16> Waiting(!Uses.empty() && isSealed(To) ? To.Lanes : 0);
  for (auto &[From, Moves] : Uses) {
    // A lane that is used again should be the same value, as for a splat.
    SmallDenseMap<int, Val> Taken;
    for (auto [I, Lane] : enumerate(Moves)) {
      if (Lane < 0)
        continue;
      Val &X = Taken[Lane];
      X = X ? X : getLane(From->V, Lane);
      if (Waiting.empty())
        Result = setLane(Result, I, X);
      else
        Waiting[I] = X;
    }
  }
  return Waiting.empty() ? Result : setLanes(Result, Waiting);
}

/// Shuffles in a loop, with the mask as data.
static Val shuffleInMemory(const Shape &Result, ArrayRef<Val> Sources,
                           ArrayRef<int> Mask) {
  Builder &B = Result.B;
  unsigned Total = 0;
  for (Val V : Sources)
    Total += V.shape().Lanes;
  Cells Row = allocateLanes(Result, Total);
  unsigned First = 0;
  for (Val V : Sources)
    writeLanes(Row, std::exchange(First, First + V.shape().Lanes), V);
  if (Mask[0] >= 0 &&
      all_of(enumerate(Mask),
             [&](auto Lane) {
               return Lane.value() < 0 ||
                      Lane.value() == Mask[0] + int(Lane.index());
             }) &&
      Mask[0] + Mask.size() <= Total)
    return readLanes(Row, Mask[0], Result);

  Type *Number = B.integer(std::max(bit_width(Total), 2)).IR;
  SmallVector<Constant *, 0> Numbers;
  for (int Lane : Mask)
    Numbers.push_back(ConstantInt::get(Number, std::max(Lane, 0)));
  LaneReader Order(B.constant(ConstantVector::get(Numbers)), /*Variable=*/true);
  return buildVector(Result, false, [&](Index I) {
    return Row.get(zext(Order[I], B.index()));
  });
}

Val lowering::shuffle(const Shape &Result, ArrayRef<Val> Sources,
                      ArrayRef<int> Mask) {
  Builder &B = Result.B;
  if (Result.K == Shape::Softened) {
    SmallVector<Val, 4> Bits;
    for (Val V : Sources)
      Bits.push_back(bitcast(V, V.shape().withBits(Result.Bits)));
    return B.compose(Result, shuffle(Result.member(0), Bits, Mask));
  }
  if (Result.K == Shape::Memory && Result.isVector())
    return shuffleInMemory(Result, Sources, Mask);

  SmallVector<Source, 8> Row;
  unsigned First = 0;
  for (Val V : Sources)
    addSources(V, std::exchange(First, First + V.shape().Lanes), Row);
  SmallVector<Val, 8> Slices;
  for (Shape::Member M : slicesOf(Result))
    Slices.push_back(gatherSlice(*M.S, Row, Mask.slice(M.First, M.Lanes)));
  return fromSlices(Result, Slices);
}

/// Whether a scalable \p Part lies in a \p Whole as \p O wants it to.
static bool nests(Op O, const Shape &Part, const Shape &Whole, unsigned First) {
  return Part.K <= Shape::Limbs && Whole.K <= Shape::Limbs &&
         Part.numLimbs() == 1 && Whole.numLimbs() == 1 &&
         Part.limb().element() == Whole.limb().element() &&
         First % Part.Lanes == 0 && First + Part.Lanes <= Whole.Lanes &&
         Part.B.has(O, O == Op::vector_insert ? Whole.limb() : Part.limb());
}

static Val position(Builder &B, unsigned First) {
  return B.immediate(
      ConstantInt::get(Type::getInt64Ty(B.M.getContext()), First));
}

/// Finds lanes of a scalable vector in one of its registers, or returns null.
static Val findSubvector(Val V, unsigned First, unsigned Used,
                         const Shape &To) {
  Builder &B = To.B;
  auto Slices = slicesOf(To);
  if (isInMemory(V.shape()) || isInMemory(To) || Slices.size() != 1)
    return {};
  const Shape &Slice = *Slices[0].S;
  SmallVector<Source, 8> Row;
  addSources(V, 0, Row);
  const Source *From =
      partition_point(Row, [&](Source S) { return S.First <= First; }) - 1;
  const Shape &S = From->V.shape();
  if (From + 1 != Row.end() && From[1].First < First + Used)
    return {};
  First -= From->First;
  if (S == Slice && !First)
    return fromSlices(To, From->V);
  Val Register = registersOf(From->V)[0];
  if (nests(Op::vector_extract, Slice, S, First))
    Register = B.emit(Op::vector_extract, {Register, position(B, First)},
                      Slice.limb());
  else if (!First && nests(Op::vector_insert, S, Slice, 0))
    Register = B.emit(Op::vector_insert,
                      {B.poison(Slice.limb()), Register, position(B, 0)},
                      Slice.limb());
  else
    return {};
  return fromSlices(To, B.compose(Slice, Register));
}

Val lowering::subvector(Val V, unsigned First, unsigned Used, const Shape &To) {
  const Shape &S = V.shape();
  if (S == To && !First)
    return V;
  if (std::optional<APInt> C = V.constant())
    return To.B.constant(To, *C);
  if (!To.isVector())
    return getLane(V, First);
  if (S.isScalable()) {
    if (Val Found = findSubvector(V, First, Used, To))
      return Found;
    return readLanes(spill(V), S.B.count(S, First), To);
  }
  SmallVector<int, 16> Mask(To.Lanes, -1);
  std::iota(Mask.begin(), Mask.begin() + Used, First);
  return shuffle(To, V, Mask);
}

/// Joins scalable vectors register by register, or returns null.
static Val joinRegisters(const Shape &Result, ArrayRef<Val> Pieces) {
  Builder &B = Result.B;
  if (isInMemory(Result))
    return {};
  SmallVector<Source, 8> Row;
  unsigned First = 0;
  for (Val V : Pieces)
    addSources(V, std::exchange(First, First + V.shape().Lanes), Row);
  SmallVector<Val, 4> Slices;
  const Source *Next = Row.begin();
  for (Shape::Member M : slicesOf(Result)) {
    if (Next == Row.end() || Next->First != M.First)
      return {};
    Val Slice = B.poison(*M.S);
    for (; Next != Row.end() && Next->First < M.First + M.Lanes; ++Next) {
      unsigned At = Next->First - M.First;
      if (Next->V.shape() == *M.S && !At)
        Slice = Next->V;
      else if (nests(Op::vector_insert, Next->V.shape(), *M.S, At))
        Slice =
            B.compose(*M.S, B.emit(Op::vector_insert,
                                   {registersOf(Slice)[0],
                                    registersOf(Next->V)[0], position(B, At)},
                                   M.S->limb()));
      else
        return {};
    }
    Slices.push_back(Slice);
  }
  return fromSlices(Result, Slices);
}

Val lowering::concatenate(const Shape &Result, ArrayRef<Val> Pieces) {
  Builder &B = Result.B;
  Val Joined;
  if (!Result.isScalable()) {
    SmallVector<int, 16> Mask(Result.Lanes);
    std::iota(Mask.begin(), Mask.end(), 0);
    Joined = shuffle(Result, Pieces, Mask);
  } else if (!(Joined = joinRegisters(Result, Pieces))) {
    Cells Slot = allocateLanes(Result);
    unsigned First = 0;
    for (Val V : Pieces)
      writeLanes(Slot,
                 B.count(Result, std::exchange(First, First + V.shape().Lanes)),
                 V);
    Joined = finishLanes(Slot, Result);
  }
  if (Pieces.size() > 1 && Result.isCondition() && !isInMemory(Result))
    Joined->Pieces = B.keep(Pieces);
  return Joined;
}
