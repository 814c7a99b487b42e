//===- Masked.cpp - Masked loads and stores, gathers and scatters ---------===//

#include "Legalize/Rules/Vector/Vector.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Visits the slices of \p S with a masked instruction \p O for each, if the
/// table has them all.
static bool forEachMaskedSlice(
    Op O, const Shape &S, const Access &A, Val Mask,
    function_ref<void(Shape::Member, const Shape &, const Access &, Val)>
        Visit) {
  if (isInMemory(S) || laneBits(S) % 8)
    return false;
  bool Scattered = A.Base.shape().isVector();
  auto Members = slicesOf(S);
  SmallVector<const Shape *, 4> Carriers;
  for (Shape::Member M : Members) {
    Carriers.push_back(
        M.S->isVector()
            ? findCarrier(O, *M.S,
                          Scattered ? A : A.at(M.First, laneBits(S) / 8))
            : nullptr);
    if (!Carriers.back() || !M.S->condition().isLeaf() ||
        (Scattered && !M.S->withElement(A.Base.shape().element()).isLeaf()))
      return false;
  }
  for (auto [M, Carrier] : zip(Members, Carriers)) {
    const Shape &Conditions = M.S->condition();
    Val Active = subvector(Mask, M.First, M.Lanes, Conditions);
    Active = pad(Active, M.Lanes, S.B.constant(Conditions, 0));
    Access At = Scattered ? A : atLane(S, A, M.First);
    if (Scattered)
      At.Base = subvector(A.Base, M.First, M.Lanes,
                          M.S->withElement(A.Base.shape().element()));
    Visit(M, *Carrier, At, Active);
  }
  return true;
}

static bool unrollsMasked(const Shape &S, const Access &A, Val Mask) {
  return unrolls(S) && unrolls(Mask.shape()) && unrolls(A.Base.shape());
}

/// The access of lane \p I's own pointer in a gather or scatter.
static Access through(const Access &A, const LaneReader &Pointers, Index I) {
  Access At = A;
  At.Base = Pointers[I];
  return At;
}

/// Builds a vector from \p Load where \p Mask is true, and from \p Otherwise.
static Val loadWhere(Val Mask, Val Otherwise, bool Unroll,
                     function_ref<Val(Index)> Load, Val *Counter = nullptr) {
  Builder &B = Mask.builder();
  LaneReader Active(Mask, !Unroll), Defaults(Otherwise, !Unroll);
  SmallVector<Val *, 2> Outer(Counter ? 1 : 0, Counter);
  auto Lane = [&](Index I) {
    Val V = Defaults[I];
    SmallVector<Val *, 2> Inner(Outer);
    Inner.push_back(&V);
    B.when(Active[I], Inner, [&] { V = Load(I); });
    return V;
  };
  return buildVector(Otherwise.shape(), Unroll, Lane, Outer);
}

/// Runs \p Body for each lane where \p Mask is true.
static void doWhere(Val Mask, bool Unroll, function_ref<void(Index)> Body,
                    Builder::State Variables = {}) {
  Builder &B = Mask.builder();
  LaneReader Active(Mask, !Unroll);
  B.forEach(B.count(Mask.shape()), Unroll, Variables,
            [&](Index I) { B.when(Active[I], Variables, [&] { Body(I); }); });
}

Val lowering::maskedLoad(const Shape &S, const Access &A, Val Mask,
                         Val Otherwise) {
  if (S.K == Shape::Softened)
    return S.B.compose(S, maskedLoad(S.member(0), A, Mask, Otherwise[0]));
  bool Gathers = A.Base.shape().isVector();
  SmallVector<Val, 4> Slices;
  Mask = pin(Mask);
  if (forEachMaskedSlice(
          Gathers ? Op::masked_gather : Op::masked_load, S, A, Mask,
          [&](Shape::Member M, const Shape &Carrier, const Access &At,
              Val Active) {
            Val Loaded = loadThrough(Carrier, *M.S, At, Active);
            Slices.push_back(
                select(Active, Loaded, slicesOf(Otherwise)[Slices.size()]));
          }))
    return fromSlices(S, Slices);

  bool Unroll = unrollsMasked(S, A, Mask);
  LaneReader Pointers(A.Base, !Unroll);
  return loadWhere(Mask, Otherwise, Unroll, [&](Index I) {
    return Gathers ? load(S.element(), through(A, Pointers, I))
                   : loadLane(S, A, I);
  });
}

void lowering::maskedStore(Val V, const Access &A, Val Mask) {
  const Shape &S = V.shape();
  if (S.K == Shape::Softened)
    return maskedStore(V[0], A, Mask);
  bool Scatters = A.Base.shape().isVector();
  if (forEachMaskedSlice(
          Scatters ? Op::masked_scatter : Op::masked_store, S, A, Mask,
          [&](Shape::Member M, const Shape &Carrier, const Access &At,
              Val Active) {
            storeThrough(Carrier, subvector(V, M.First, M.Lanes, *M.S), At,
                         Active);
          }))
    return;

  bool Unroll = unrollsMasked(S, A, Mask);
  LaneReader Lanes(V, !Unroll), Pointers(A.Base, !Unroll);
  doWhere(Mask, Unroll, [&](Index I) {
    if (Scatters)
      store(Lanes[I], through(A, Pointers, I));
    else
      storeLane(S, A, I, Lanes[I]);
  });
}

Access lowering::maskedAccess(CallBase &Call, ArrayRef<Val> Args,
                              unsigned Pointer) {
  Access A(Args[Pointer], Call.getParamAlign(Pointer).valueOrOne());
  A.InBounds = false;
  A.Origin = &Call;
  return A;
}

/// The address of each element of a matrix whose columns are \p Stride apart.
static Access matrixAccess(Access A, const Shape &S, ArrayRef<Val> Tail) {
  Builder &B = S.B;
  uint64_t Size = B.DL.getTypeAllocSize(S.element().IR);
  const Shape &Offsets = S.withBits(
      B.DL.getIndexSizeInBits(A.Base.shape().Type.getAddressSpace()));
  int64_t Rows = Tail[2].constant()->getSExtValue();
  Val Steps = stepVector(Offsets), Column = binary(Op::udiv, Steps, Rows);
  Val Gap = splat(zext(Tail[0], Offsets.element()) - Rows, Offsets);
  A.Base = advance(splat(A.Base, S.withElement(A.Base.shape())),
                   Steps + Column * Gap, Size);
  A.Alignment = commonAlignment(A.Alignment, Size);
  A.Volatile = Tail[1].constant()->isOne();
  return A;
}

Val lowering::lowerMasked(Op O, CallBase &Call, ArrayRef<Val> Args,
                          const Shape &Result) {
  Builder &B = Result.B;
  bool Updates = getInfo(O).Base != Op::none;
  Access A = maskedAccess(Call, Args, Call.getType()->isVoidTy() && !Updates);
  Val Next = B.constant(B.index(), 0);
  auto TakeNext = [&] { return std::exchange(Next, Next + 1); };
  switch (O) {
  case Op::masked_load:
  case Op::masked_gather:
    return maskedLoad(Result, A, Args[1], Args[2]);
  case Op::masked_store:
  case Op::masked_scatter:
    maskedStore(Args[0], A, Args[2]);
    return {};
  case Op::masked_expandload:
    return loadWhere(
        Args[1], Args[2], unrollsMasked(Result, A, Args[1]),
        [&](Index) {
          return load(Result.element(),
                      A.at(TakeNext(), divideCeil(laneBits(Result), 8)));
        },
        &Next);
  case Op::masked_compressstore: {
    const Shape &S = Args[0].shape();
    bool Unroll = unrollsMasked(S, A, Args[2]);
    LaneReader Lanes(Args[0], !Unroll);
    auto Store = [&](Index I) {
      Val Lane = Lanes[I];
      store(Lane, A.at(TakeNext(), divideCeil(laneBits(S), 8)));
    };
    doWhere(Args[2], Unroll, Store, &Next);
    return {};
  }
  case Op::matrix_column_major_load:
    return maskedLoad(Result, matrixAccess(A, Result, Args.drop_front(1)),
                      B.constant(Result.condition(), 1), B.poison(Result));
  case Op::matrix_column_major_store: {
    const Shape &S = Args[0].shape();
    maskedStore(Args[0], matrixAccess(A, S, Args.drop_front(2)),
                B.constant(S.condition(), 1));
    return {};
  }
  default: {
    // A histogram.
    bool Unroll = unrolls(A.Base.shape());
    LaneReader Pointers(A.Base, !Unroll);
    Val Step = pin(Args[1]);
    doWhere(Args[2], Unroll, [&](Index I) {
      Access At = through(A, Pointers, I);
      store(binary(getInfo(O).Base, load(Step.shape(), At), Step), At);
    });
    return {};
  }
  }
}
