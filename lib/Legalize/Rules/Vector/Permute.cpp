//===- Permute.cpp - Intrinsics that move lanes about or make them up -----===//
//
// Most are a formula for where each lane comes from. On a short fixed vector it
// is evaluated into a shuffle; on any other it runs in a loop.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val lowering::permute(const Shape &Result, ArrayRef<Val> Sources,
                      function_ref<Val(Val)> From) {
  Builder &B = Result.B;
  bool Scalable = any_of(Sources, [](Val V) { return V.shape().isScalable(); });
  if (unrolls(Result) && !Scalable) {
    SmallVector<int, 16> Mask;
    for (unsigned I = 0; I != Result.Lanes; ++I) {
      std::optional<APInt> Lane = From(B.constant(B.index(), I)).constant();
      if (!Lane)
        break;
      Mask.push_back(Lane->getZExtValue());
    }
    if (Mask.size() == Result.Lanes)
      return shuffle(Result, Sources, Mask);
  }
  unsigned Others = 0;
  for (Val V : Sources.drop_front())
    Others += V.shape().Lanes;
  Cells Row =
      Others ? allocateLanes(Sources[0].shape(), Others) : spill(Sources[0]);
  Index First = 0;
  for (Val V : Others ? Sources : ArrayRef<Val>()) {
    writeLanes(Row, First, V);
    First = First + B.count(V.shape());
  }
  return buildVector(Result, false,
                     [&](Index I) { return Row.get(From(I.value(B))); });
}

/// Performs \p O on the registers as they are, if each vector fills one.
static Val tryOnRegisters(Op O, ArrayRef<Val> Args, const Shape &Result) {
  auto IsPromoted = [](const Shape &S) {
    return S.K == Shape::Limbs && S.numLimbs() == 1;
  };
  if (!IsPromoted(Result))
    return {};
  SmallVector<Val, 3> Registers;
  for (Val V : Args)
    Registers.push_back(V.shape() == Result ? V[0] : V);
  if (!Result.B.isNative(O, Registers, Result.limb()))
    return {};
  return Result.B.compose(Result, Result.B.emit(O, Registers, Result.limb()));
}

/// Folds \p Step over the lanes of \p S, in order.
static void forEachLane(const Shape &S, bool Unroll, Builder::State Variables,
                        function_ref<void(Index)> Step) {
  S.B.forEach(S.B.count(S), Unroll, Variables, Step);
}

static bool allUnroll(ArrayRef<Val> Args) {
  return all_of(Args, [](Val V) { return unrolls(V.shape()); });
}

static Val compress(Val V, Val Mask, Val Rest) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  bool Unroll = allUnroll({V, Mask});
  Cells Out = allocateLanes(S);
  writeLanes(Out, 0, Rest);
  LaneReader Lanes(V, !Unroll), Chosen(freeze(Mask), !Unroll);
  Val Next = B.constant(B.index(), 0);
  forEachLane(S, Unroll, &Next, [&](Index I) {
    Val Taken = Chosen[I], Old = Out.get(Next);
    Out.set(Next, select(Taken, Lanes[I], Old));
    Next = Next + zext(Taken, B.index());
  });
  return finishLanes(Out, S);
}

/// Of \p Values, the lane where \p Mask is last true, or else \p Otherwise.
static Val lastActive(Val Values, Val Mask, Val Otherwise) {
  bool Unroll = allUnroll({Values, Mask});
  LaneReader Lanes(Values, !Unroll), Chosen(Mask, !Unroll);
  forEachLane(Mask.shape(), Unroll, &Otherwise, [&](Index I) {
    Val Taken = Chosen[I];
    Otherwise = select(Taken, Lanes[I], Otherwise);
  });
  return Otherwise;
}

Val lowering::countTrailingZeroLanes(Val V, Val Limit, const Shape &Result) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  LaneReader Lanes(V, !unrolls(S));
  Index Last = B.count(S) - 1;
  // From the top down, so that the lowest lane has the last word.
  forEachLane(S, unrolls(S), &Limit, [&](Index I) {
    Index At = Last - I;
    Val Set = ne(Lanes[At], 0);
    Limit = select(Set, At.value(B), Limit);
  });
  return zext(Limit, Result);
}

static Val matchAny(Val V, Val Needles, Val Mask) {
  const Shape &S = V.shape();
  Val Found = S.B.constant(Mask.shape(), 0);
  LaneReader Lanes(Needles, !unrolls(Needles.shape()));
  forEachLane(Needles.shape(), unrolls(Needles.shape()), &Found,
              [&](Index I) { Found = Found | eq(V, splat(Lanes[I], S)); });
  return select(Mask, Found, 0);
}

static Val insertSubvector(Val V, Val Part, Index First) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  Index End = First + B.count(Part.shape());
  if (S.isScalable() && !Part.shape().isScalable()) {
    // It may not fit, which gives poison but must not write past the slot.
    Cells Out = allocateLanes(S, End.Offset);
    writeLanes(Out, 0, V);
    LaneReader Lanes(Part, !unrolls(Part.shape()));
    forEachLane(Part.shape(), unrolls(Part.shape()), {},
                [&](Index I) { Out.set(First + I, Lanes[I]); });
    return finishLanes(Out, S);
  }
  return permute(S, {V, Part}, [&](Val I) {
    Val Within = I - First.value(B);
    Val Inside = ult(Within, B.count(Part.shape()).value(B));
    return select(Inside, Within + B.count(S).value(B), I);
  });
}

static Val extractSubvector(Val V, unsigned First, const Shape &To) {
  const Shape &S = V.shape();
  if (S.isScalable() == To.isScalable())
    return First + To.Lanes <= S.Lanes ? subvector(V, First, To.Lanes, To)
                                       : S.B.poison(To);
  Cells Row = allocateLanes(S, First + To.Lanes);
  writeLanes(Row, 0, V);
  return buildVector(To, unrolls(To),
                     [&](Index I) { return Row.get(I + First); });
}

/// The product of two matrices that lie in columns.
static Val multiplyMatrices(ArrayRef<Val> Args, const Shape &Result) {
  Builder &B = Result.B;
  auto Size = [&](unsigned I) { return Args[I].constant()->getSExtValue(); };
  int64_t Rows = Size(2), Inner = Size(3);
  bool Float = Result.Type.isFloatingPoint();
  Val Sum;
  for (int64_t K = 0; K != Inner; ++K) {
    Val X = permute(Result, Args[0], [&](Val I) {
      return binary(Op::urem, I, Rows) + K * Rows;
    });
    Val Y = permute(Result, Args[1], [&](Val I) {
      return binary(Op::udiv, I, Rows) * Inner + K;
    });
    Val Term = B.op(Float ? Op::fmul : Op::mul, {X, Y});
    Sum = Sum ? B.op(Float ? Op::fadd : Op::add, {Sum, Term}) : Term;
  }
  return Sum;
}

/// The lanes that a loop may handle at once, when it writes at \p Second what
/// it read or, with \p Reads, reads there what it wrote at \p First.
static Val dependenceMask(ArrayRef<Val> Args, bool Reads, const Shape &Result) {
  Builder &B = Result.B;
  const Shape &Address = B.integer(
      B.DL.getIndexSizeInBits(Args[0].shape().Type.getAddressSpace()));
  Val First = B.op(Op::ptrtoint, Args[0], Address);
  Val Distance = pin(B.op(Op::ptrtoint, Args[1], Address) - First);
  if (Reads)
    Distance = B.op(Op::abs, {Distance, B.constant(B.integer(1), 0)});
  // A lane is safe if it starts before the distance, so 5 bytes are 2 lanes of
  // 4 bytes each.
  uint64_t Size = Args[2].constant()->getLimitedValue(maxUIntN(Address.Bits));
  if (!Size)
    return B.constant(Result, -1);
  Val Safe = binary(Op::udiv, Distance - 1, int64_t(Size)) + 1;
  return firstLanes(Result,
                    select(slt(Distance, 1), B.constant(Address, -1), Safe));
}

static int64_t immediate(Val V) { return V.constant()->getSExtValue(); }

static Val lanesOf(Val V) {
  return V.builder().count(V.shape()).value(V.builder());
}

static Val splice(const Request &R) {
  return permute(R.Result, R.Args.take_front(2), [&](Val I) {
    return R.O == Op::vector_splice_left ? I + immediate(R[2])
                                         : I + lanesOf(R[0]) - immediate(R[2]);
  });
}

static Val getVectorLength(const Request &R) {
  Builder &B = R.builder();
  const Shape &Wide = B.integer(std::max(R[0].bits(), R.Result.Bits));
  Val Most = R.constant().isOne() ? B.vscale(Wide) * immediate(R[1])
                                  : B.constant(Wide, immediate(R[1]));
  return resize(binary(Op::umin, zext(R[0], Wide), Most), R.Result);
}

static Val addUpParts(const Request &R) {
  Val Sum = R[0];
  unsigned Lanes = R.Result.Lanes;
  for (unsigned First = 0; First != R[1].shape().Lanes; First += Lanes)
    Sum =
        binary(getInfo(R.O).Base, Sum, subvector(R[1], First, Lanes, R.Result));
  return Sum;
}

static Val transpose(const Request &R) {
  return permute(R.Result, R[0], [&](Val I) {
    Val Row = binary(Op::udiv, I, immediate(R[2]));
    return (I - Row * immediate(R[2])) * immediate(R[1]) + Row;
  });
}

static Val interleave(const Request &R) {
  int64_t Step = R.Args.size();
  return permute(R.Result, R.Args, [&](Val I) {
    Val Lane = binary(Op::udiv, I, Step);
    Val Which = I - Lane * Step;
    return Which * lanesOf(R[0]) + Lane;
  });
}

static Val deinterleave(const Request &R) {
  SmallVector<Val, 8> Parts;
  int64_t Step = R.Result.Members.size();
  for (int64_t Which = 0; Which != Step; ++Which)
    Parts.push_back(permute(R.Result.member(0), R.Args,
                            [&](Val I) { return I * Step + Which; }));
  return R.builder().compose(R.Result, Parts);
}

void lowering::addPermutations(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops, Expansion::Code Body) {
    C.add(Name, Ops).on(AnyForm).first().is(Body);
  };
  OpList Splices{Op::vector_splice_left, Op::vector_splice_right};
  Add("in wider lanes", {Op::vector_reverse, Splices[0], Splices[1]},
      [](auto &R) { return tryOnRegisters(R.O, R.Args, R.Result); });
  Add("permute", Splices, splice);
  Add("permute", Op::vector_reverse, [](auto &R) {
    return permute(R.Result, R.Args,
                   [&](Val I) { return lanesOf(R[0]) - 1 - I; });
  });
  Add("permute", Op::matrix_transpose, transpose);
  Add("permute", OpList::where([](Op O) {
        return getInfo(O).ISDName == "VECTOR_INTERLEAVE";
      }),
      interleave);
  Add("permute", OpList::where([](Op O) {
        return getInfo(O).ISDName == "VECTOR_DEINTERLEAVE";
      }),
      deinterleave);
  Add("read the lane", Op::extractelement,
      [](auto &R) { return extractElement(R[0], R[1]); });
  Add("write the lane", Op::insertelement,
      [](auto &R) { return insertElement(R[0], R[1], R[2]); });
  Add("read the lanes", Op::vector_extract, [](auto &R) {
    return extractSubvector(R[0], immediate(R[1]), R.Result);
  });
  Add("write the lanes", Op::vector_insert, [](auto &R) {
    return insertSubvector(R[0], R[1],
                           R.builder().count(R[1].shape(), immediate(R[2])));
  });
  Add("the table's vscale", Op::vscale,
      [](auto &R) { return R.builder().vscale(R.Result); });
  Add("number the lanes", Op::stepvector,
      [](auto &R) { return stepVector(R.Result); });
  Add("compare lane numbers", Op::get_active_lane_mask, [](auto &R) {
    return firstLanes(R.Result, binary(Op::usub_sat, R[1], R[0]));
  });
  Add("compare lane numbers",
      {Op::loop_dependence_raw_mask, Op::loop_dependence_war_mask},
      [](auto &R) {
        return dependenceMask(R.Args, R.O == Op::loop_dependence_raw_mask,
                              R.Result);
      });
  Add("pack through memory", Op::vector_compress,
      [](auto &R) { return compress(R[0], R[1], R[2]); });
  Add("compare with each needle", Op::vector_match,
      [](auto &R) { return matchAny(pin(R[0]), R[1], R[2]); });
  Add("find the first lane", Op::cttz_elts, [](auto &R) {
    return countTrailingZeroLanes(R[0], lanesOf(R[0]), R.Result);
  });
  Add("find the last lane", Op::vector_extract_last_active,
      [](auto &R) { return lastActive(R[0], R[1], R[2]); });
  Add("the smaller count", Op::get_vector_length, getVectorLength);
  Add("add up the parts", {Op::partial_reduce_add, Op::partial_reduce_fadd},
      addUpParts);
  Add("sum of columns", Op::matrix_multiply,
      [](auto &R) { return multiplyMatrices(R.Args, R.Result); });
}
