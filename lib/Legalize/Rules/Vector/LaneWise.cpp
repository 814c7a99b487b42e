//===- LaneWise.cpp - Apply a lane-wise operation to slices or lanes ------===//

#include "Legalize/Rules/Vector/Vector.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A vector in Memory is worked on in pieces of at most this many lanes.
constexpr unsigned MaxChunkLanes = 16;
/// An expansion on vectors may do this many of its steps lane by lane.
constexpr unsigned MaxStepsByLanes = 2;

namespace {

/// The vectors among the operands and results of one operation.
class Participants {
public:
  Participants(ArrayRef<Val> Operands, const Shape &Result)
      : Args(Operands), Result(Result), Padded(usedLanes(Operands)) {
    if (Result.K == Shape::Aggregate)
      for (const Shape::Member &Field : Result.Members)
        Results.push_back(Field.S);
    else
      Results.push_back(&Result);
    // Each part uses the scalar operands anew.
    for (Val &V : Args)
      if (V.shape().isVector())
        All.push_back(&V.shape());
      else if (V.bits())
        V = pin(V);
    append_range(All, Results);
  }

  /// Calls \p Fn with \p Cut of each vector operand, for results with the lanes
  /// of \p Like, and returns one value for each result.
  SmallVector<Val, 2>
  call(LaneFn Fn, const Shape &Like,
       function_ref<Val(unsigned, const Shape &)> Cut) const {
    SmallVector<Val, 4> Parts(Args);
    for (auto [I, V] : enumerate(Args))
      if (V.shape().isVector())
        Parts[I] = Cut(I, Like.withElement(V.shape().element()));
    SmallVector<const Shape *, 2> Shapes;
    for (const Shape *S : Results)
      Shapes.push_back(&Like.withElement(S->element()));
    if (Result.K != Shape::Aggregate)
      return {Fn(Parts, *Shapes[0])};
    return SmallVector<Val, 2>(Fn(Parts, Result.B.structOf(Shapes)).members());
  }

  /// The lanes that are not the padding of an enclosing operation.
  unsigned used() const { return Padded ? Padded : All[0]->Lanes; }

  bool anyInMemory() const {
    return any_of(All, [](const Shape *S) { return isInMemory(*S); });
  }

  /// The lanes that one trip of a loop can have in one register of each type.
  unsigned chunkLanes() const {
    unsigned Step = MaxChunkLanes;
    for (const Shape *S : All) {
      const Shape &Chunk = S->withLanes(MaxChunkLanes);
      Step = S->isScalable() || isInMemory(Chunk)
                 ? 1
                 : std::min(Step, slicesOf(Chunk)[0].Lanes);
    }
    return Step;
  }

  /// Puts the result together from what \p Join makes of each of its vectors.
  Val finish(function_ref<Val(unsigned, const Shape &)> Join) const {
    SmallVector<Val, 2> Joined;
    for (auto [I, S] : enumerate(Results))
      Joined.push_back(withUsedLanes(Join(I, *S), Padded));
    return Result.K == Shape::Aggregate ? Result.B.compose(Result, Joined)
                                        : Joined[0];
  }

  SmallVector<Val, 4> Args;
  const Shape &Result;
  SmallVector<const Shape *, 2> Results;
  SmallVector<const Shape *, 5> All;
  unsigned Padded;
};

using PartLists = SmallVector<SmallVector<Val, 8>, 2>;

} // namespace

/// Loops over the vectors in stack slots, \p Step lanes at a time.
static Val inLoop(const Participants &P, LaneFn Fn, unsigned Step) {
  const Shape &S = *P.All[0];
  Builder &B = S.B;
  Index Count = B.count(S, P.used());
  // A constant operand should still be one within the loop.
  SmallVector<std::optional<Cells>, 4> In;
  for (Val V : P.Args)
    In.push_back(V.shape().isVector() && !V.constant() ? std::optional(spill(V))
                                                       : std::nullopt);
  SmallVector<Cells, 2> Out;
  for (const Shape *Result : P.Results)
    Out.push_back(allocateLanes(*Result));
  auto Chunk = [&](Index First, unsigned Lanes) {
    auto Read = [&](unsigned I, const Shape &Part) {
      return In[I] ? readLanes(*In[I], First, Part)
                   : B.constant(Part, *P.Args[I].constant());
    };
    for (auto [Slot, V] :
         zip(Out,
             P.call(Fn, Lanes == 1 ? S.element() : S.withLanes(Lanes), Read)))
      writeLanes(Slot, First, V);
  };
  if (Step == 1) {
    B.forEach(Count, false, {}, [&](Index I) { Chunk(I, 1); });
  } else {
    unsigned Rest = Count.Offset % Step;
    B.forEach(Count.Offset / Step, false, {},
              [&](Index I) { Chunk(I.value(B) * Step, Step); });
    if (Rest)
      Chunk(Count.Offset - Rest, Rest);
  }
  Val Whole = P.finish([&](unsigned I, const Shape &Result) {
    return finishLanes(Out[I], Result);
  });
  // A formula may have many such loops.
  for (auto [V, Slot] : zip(P.Args, In))
    if (Slot && !isInMemory(V.shape()))
      B.releaseSlot(Slot->slot());
  for (auto [Result, Slot] : zip(P.Results, Out))
    if (!isInMemory(*Result))
      B.releaseSlot(Slot.slot());
  return Whole;
}

Val lowering::byLanes(ArrayRef<Val> Args, const Shape &Result, LaneFn Lane) {
  Participants P(Args, Result);
  const Shape &S = *P.All[0];
  if (S.B.overspends(P.used()))
    return S.B.poison(Result);
  if (!all_of(P.All, [](const Shape *S) { return unrolls(*S); }))
    return inLoop(P, Lane, 1);
  PartLists Lanes(P.Results.size());
  for (unsigned I = 0, Used = P.used(); I != Used; ++I) {
    if (S.B.overspends())
      return S.B.poison(Result);
    auto Read = [&](unsigned Arg, const Shape &) {
      return getLane(Args[Arg], I);
    };
    for (auto [List, V] : zip(Lanes, P.call(Lane, S.element(), Read)))
      List.push_back(V);
  }
  return P.finish([&](unsigned R, const Shape &Whole) {
    return buildVector(Whole, /*Unroll=*/true, [&](Index I) {
      return size_t(I.Offset) < Lanes[R].size() ? Lanes[R][I.Offset] : Val();
    });
  });
}

Val lowering::byLanes(Op O, ArrayRef<Val> Args, const Shape &Result) {
  return byLanes({O, Args, Result, Result.B.FMF});
}

/// Performs \p R on a part of its lanes.
static auto onPart(const Request &R) {
  return
      [&](ArrayRef<Val> Part, const Shape &S) { return R.step(R.O, Part, S); };
}

Val lowering::byLanes(const Request &R) {
  return byLanes(R.Args, R.Result, onPart(R));
}

Val lowering::loopOverLanes(ArrayRef<Val> Args, const Shape &Result,
                            LaneFn Lane) {
  return inLoop(Participants(Args, Result), Lane, 1);
}

Val lowering::loopOverLanes(const Request &R) {
  return loopOverLanes(R.Args, R.Result, onPart(R));
}

Val lowering::inProportion(const Request &R, Expansion::Code Expand) {
  Builder &B = R.builder();
  if (B.isAttempting())
    return Expand(R);
  Participants P(R.Args, R.Result);
  if (P.anyInMemory())
    return Expand(R);
  unsigned Lanes = P.used();
  Val V;
  if (B.attempt(MaxStepsByLanes * Lanes, [&] { V = Expand(R); }) ||
      B.attempt(Lanes, [&] { V = byLanes(R); }))
    return V;
  unsigned Step = P.chunkLanes();
  return inLoop(P, onPart(R), 2 * Step <= Lanes ? Step : 1);
}

static bool areCutAlike(const Shape &A, const Shape &B) {
  auto X = slicesOf(A), Y = slicesOf(B);
  return &A == &B || std::equal(X.begin(), X.end(), Y.begin(), Y.end(),
                                [](Shape::Member L, Shape::Member R) {
                                  return L.Lanes == R.Lanes &&
                                         L.S->Lanes == R.S->Lanes &&
                                         L.S->isVector() == R.S->isVector();
                                });
}

Val lowering::bySlices(ArrayRef<Val> Args, const Shape &Result, LaneFn Slice,
                       LaneFn Uneven, ArrayRef<Neutral> Safe) {
  Participants P(Args, Result);
  Builder &B = Result.B;
  if (P.anyInMemory())
    return inLoop(P, Slice, P.chunkLanes());

  // The type that is cut the finest leads; a mask only if it is the only kind.
  auto Rank = [](const Shape *S) {
    auto Slices = slicesOf(*S);
    return std::tuple(Slices.size(), !Slices[0].S->isVector(),
                      !S->isCondition());
  };
  const Shape &Lead = **max_element(
      P.All, [&](const Shape *L, const Shape *R) { return Rank(L) < Rank(R); });
  SmallVector<Shape::Member, 4> Members = slicesOf(Lead);
  // With one slice each, masks can be brought into line; other types cannot.
  bool Whole = all_of(P.All, [&](const Shape *S) {
    return areCutAlike(*S, Lead) ||
           (Members.size() == 1 && S->isCondition() &&
            Members[0].S->withElement(S->element()).isLeaf());
  });
  if (!Whole && Members.size() == 1 && Members[0].S->isVector())
    return Uneven ? Uneven(Args, Result) : byLanes(Args, Result, Slice);

  SmallVector<SmallVector<Val, 4>, 4> Slices;
  for (Val V : Args)
    Slices.push_back(Whole && V.shape().isVector() &&
                             areCutAlike(V.shape(), Lead)
                         ? slicesOf(V)
                         : SmallVector<Val, 4>());
  unsigned Used = P.used();
  PartLists Parts(P.Results.size());
  for (unsigned N = 0; N != Members.size(); ++N) {
    Shape::Member M = Members[N];
    const Shape &Like =
        Whole || !M.S->isVector() ? *M.S : Lead.withLanes(M.Lanes);
    unsigned Live = std::min(M.Lanes, Used - std::min(Used, M.First));
    auto Cut = [&](unsigned I, const Shape &To) {
      Val Part = Slices[I].empty() ? subvector(Args[I], M.First, M.Lanes, To)
                                   : Slices[I][N];
      // A splat is as good a divisor in the padding as in the other lanes.
      if (I < Safe.size() && Safe[I] != Neutral::None &&
          !(Safe[I] == Neutral::One && Part.constant()))
        Part = pad(Part, std::max(Live, 1u), neutralValue(Safe[I], To));
      return withUsedLanes(Part, Safe.empty() ? Live : 0);
    };
    auto Apply = [&](ArrayRef<Val> Part, const Shape &S) {
      return !Live || B.overspends() ? B.poison(S)
                                     : withUsedLanes(Slice(Part, S), 0);
    };
    for (auto [List, V] : zip(Parts, P.call(Apply, Like, Cut)))
      List.push_back(V);
  }
  return P.finish([&](unsigned R, const Shape &S) {
    if (Whole && areCutAlike(S, Lead))
      return fromSlices(S, Parts[R]);
    return Whole ? subvector(Parts[R][0], 0, S.Lanes, S)
                 : concatenate(S, Parts[R]);
  });
}
