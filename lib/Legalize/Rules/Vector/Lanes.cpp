//===- Lanes.cpp - Read, write and build vectors lane by lane -------------===//

#include "Legalize/Core/Limbs.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Up to this many lanes, a variable index is a chain of selects.
constexpr unsigned MaxSelectedLanes = 4;
/// A register that goes through memory gives up this many lanes at once.
constexpr unsigned LanesAtOnce = 16;

bool lowering::isInMemory(const Shape &S) {
  return S.held().K == Shape::Memory;
}

bool lowering::unrolls(const Shape &S) {
  return !S.isScalable() && !isInMemory(S);
}

SmallVector<Shape::Member, 4> lowering::slicesOf(const Shape &S) {
  const Shape &Held = S.held();
  if (Held.K != Shape::Sliced)
    return {{&S, 0, S.Lanes}};
  SmallVector<Shape::Member, 4> Slices(Held.Members.begin(),
                                       Held.Members.end());
  if (Held != S)
    for (Shape::Member &Slice : Slices)
      Slice.S = &Slice.S->withElement(S.element());
  return Slices;
}

SmallVector<Val, 4> lowering::slicesOf(Val V) {
  const Shape &S = V.shape();
  if (S.held().K != Shape::Sliced)
    return {V};
  if (S.K == Shape::Sliced)
    return SmallVector<Val, 4>(V.members());
  SmallVector<Val, 4> Slices;
  for (Val Bits : V[0].members())
    Slices.push_back(bitcast(Bits, Bits.shape().withElement(S.element())));
  return Slices;
}

Val lowering::fromSlices(const Shape &S, ArrayRef<Val> Slices) {
  const Shape &Held = S.held();
  if (Held.K != Shape::Sliced)
    return Slices[0];
  if (Held == S)
    return S.B.compose(S, Slices);
  SmallVector<Val, 4> Bits;
  for (auto [I, Slice] : enumerate(Slices))
    Bits.push_back(bitcast(Slice, Held.member(I)));
  return S.B.compose(S, S.B.compose(Held, Bits));
}

/// \p I as the index operand of an instruction on the register \p S.
static Value *indexOperand(const Shape &S, Index I) {
  Builder &B = S.B;
  const Shape &Register = B.index().limb();
  if (I.isConstant() && !isUIntN(Register.Bits, I.Offset))
    return ConstantInt::get(Type::getInt32Ty(B.M.getContext()), I.Offset);
  return (I.isConstant() ? B.constant(Register, I.Offset)
                         : resize(I.value(B), Register))
      .value();
}

/// Likewise for \p O, which may be legal for any index but that one.
static Value *indexOperand(Op O, const Shape &S, Index I) {
  if (!I.isConstant() || S.B.has(O, S, I.Offset))
    return indexOperand(S, I);
  return S.B.hide(S.B.constant(S.B.index().limb(), I.Offset)).value();
}

/// The legal type in which a lane of the register \p S moves, or null.
static const Shape *findLaneCarrier(Op O, const Shape &S, Index I) {
  const Shape &Lane = S.element();
  if (!(S.B.has(O, S) || (I.isConstant() && S.B.has(O, S, I.Offset))) ||
      S.B.Rules.isPartialInteger(Lane.Type) || Lane.K > Shape::Limbs ||
      Lane.numLimbs() != 1)
    return nullptr;
  return &Lane.limb();
}

/// The register \p S as integers no wider than a scalar register, or null.
static const Shape *findIntegerView(Op O, const Shape &S) {
  Builder &B = S.B;
  unsigned Bits = std::min(S.Bits, B.word().Bits);
  if (!Bits || S.Bits % Bits)
    return nullptr;
  const Shape &View = S.withBits(Bits).withLanes(S.Lanes * (S.Bits / Bits));
  return View != S && View.isLeaf() && B.has(O, View) &&
                 findLaneCarrier(O, View, 0) &&
                 B.Rules.allowsConversion(Op::bitcast, View.Type, S.Type) &&
                 B.Rules.allowsConversion(Op::bitcast, S.Type, View.Type)
             ? &View
             : nullptr;
}

/// A slot in which to reach the lanes of a register. Unless that is poison, it
/// is stored there.
static std::optional<Access> storeRegister(Val V) {
  const Shape &S = V.shape();
  Access Slot = temporary(S);
  if (!findCarrier(Op::store, S, Slot) || !findCarrier(Op::load, S, Slot)) {
    S.B.fail(S, "nothing reaches the lanes of " + S.Type.getName() +
                    "; make 'extractelement' and 'insertelement' legal, or "
                    "'load' and 'store'");
    return std::nullopt;
  }
  // Lanes that share a byte would share their poison, and so may any others
  // once SROA has made the slot one integer.
  if (!isa<PoisonValue>(V.value()) || laneBits(S) % 8 ||
      S.B.Rules.getStackWord() > 8)
    store(freeze(V), Slot);
  return Slot;
}

/// Reads the lanes around \p I while the register is in its slot. Those that
/// stay unused are deleted.
static Val extractThroughMemory(Val V, Index I) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  bool Gathers = I.isConstant() && !S.isScalable() && laneBits(S) % 8 == 0 &&
                 !S.element().hasSlots();
  unsigned First = alignDown(I.Offset, LanesAtOnce);
  if (auto &Memo = B.memo(V); Gathers && Memo.Lanes && Memo.FirstLane == First)
    return Memo.Lanes[I.Offset - First];
  std::optional<Access> Slot = storeRegister(V);
  if (!Slot || !Gathers)
    return Slot ? loadLane(S, *Slot, I) : B.poison(S.element());
  SmallVector<Val, LanesAtOnce> Lanes;
  for (unsigned J = First; J != std::min(First + LanesAtOnce, S.Lanes); ++J)
    Lanes.push_back(loadLane(S, *Slot, J));
  auto &Memo = B.memo(V);
  Memo.FirstLane = First;
  Memo.Lanes = B.keep(Lanes).data();
  return Lanes[I.Offset - First];
}

static Val extractFromRegister(Val V, Index I) {
  const Shape &S = V.shape(), &Lane = S.element();
  Builder &B = S.B;
  if (auto *C = dyn_cast<Constant>(V.value()))
    if (Constant *Known = I.isConstant() && !S.isScalable()
                              ? C->getAggregateElement(I.Offset)
                              : C->getSplatValue())
      return B.constant(Known);
  if (const Shape *Carrier = findLaneCarrier(Op::extractelement, S, I)) {
    Instruction *X = B.insert(ExtractElementInst::Create(
        V.value(), indexOperand(Op::extractelement, S, I)));
    if (*Carrier != Lane)
      X = B.insert(new ZExtInst(X, Carrier->IR));
    Val Result = B.leaf(*Carrier, X);
    Result->Pinned = V->Pinned;
    Result->Known = V->Known;
    if (*Carrier == Lane)
      return Result;
    Result->Known.Significant = V->Known.Active + 1;
    return B.compose(Lane, Result);
  }
  if (const Shape *View = findIntegerView(Op::extractelement, S)) {
    unsigned N = View->Lanes / S.Lanes;
    Val Parts = bitcast(V, *View);
    SmallVector<Val, 4> Pieces;
    for (unsigned J = 0; J != N; ++J)
      Pieces.push_back(extractFromRegister(Parts, Index(I.value(B) * N) +
                                                      significance(B, J, N)));
    return bitcast(repack(Pieces, Lane.withBits(Lane.Bits)), Lane);
  }
  return extractThroughMemory(V, I);
}

/// The constant register \p V with the constant lane \p X, or null.
static Val foldInsertion(Val V, Index I, Val X) {
  const Shape &S = V.shape();
  auto *C = dyn_cast<Constant>(V.value());
  if (!C || isa<ConstantExpr>(C) || !I.isConstant() || S.isScalable())
    return {};
  std::optional<APInt> Bits = X.constant();
  Constant *Known =
      Bits ? ConstantInt::get(S.element().IR, *Bits)
           : dyn_cast_or_null<ConstantData>(X.isLeaf() ? X.value() : nullptr);
  return Known ? S.B.leaf(S, ConstantExpr::getInsertElement(
                                 C, Known, cast<Constant>(indexOperand(S, I))))
               : Val();
}

/// Sets lanes of a fixed register that has no instruction for it: each by a
/// splat and a select, or all in one pass through memory.
static Val fillRegister(Val V, SmallVector<Val, 16> Lanes) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  SmallVector<Val, 4> Distinct;
  auto IsSame = [](Val X, Val Y) {
    return X && Y && X.shape().K <= Shape::Limbs && X.shape().numLimbs() == 1 &&
           LimbArray(X)[0].value() == LimbArray(Y)[0].value();
  };
  unsigned Count = 0;
  for (auto [I, Lane] : enumerate(Lanes)) {
    if (Val Folded = Lane ? foldInsertion(V, I, Lane) : Val()) {
      V = Folded;
      Lane = {};
    } else if (Lane && ++Count && none_of(Distinct, [&, X = Lane](Val Y) {
                 return IsSame(X, Y);
               })) {
      Distinct.push_back(Lane);
    }
  }
  if (!Count)
    return V;
  bool IsEmpty = isa<PoisonValue>(V.value());
  // Memory takes a store for each lane, one for the rest, and a load.
  if (hasSplat(S) && ((IsEmpty && Distinct.size() == 1) ||
                      (B.has(Op::select, S) &&
                       2 * Distinct.size() - IsEmpty <= Count + 2 - IsEmpty))) {
    for (Val X : Distinct) {
      SmallVector<Constant *, 16> Taken;
      for (Val Lane : Lanes)
        Taken.push_back(
            ConstantInt::getBool(B.M.getContext(), IsSame(Lane, X)));
      V = std::exchange(IsEmpty, false)
              ? splat(X, S)
              : select(B.constant(ConstantVector::get(Taken)), splat(X, S), V);
    }
    return V;
  }
  std::optional<Access> Slot = storeRegister(V);
  if (!Slot)
    return V;
  for (auto [I, Lane] : enumerate(Lanes))
    if (Lane)
      storeLane(S, *Slot, I, Lane);
  return load(S, *Slot);
}

bool lowering::hasSplat(const Shape &S) {
  const Shape &Lane = S.element();
  return S.B.has(Op::splat, S) && Lane.K <= Shape::Limbs &&
         Lane.numLimbs() == 1 && !S.B.Rules.isPartialInteger(Lane.Type);
}

static Val insertInRegister(Val V, Index I, Val X) {
  const Shape &S = V.shape(), &Lane = S.element();
  Builder &B = S.B;
  if (Val Folded = foldInsertion(V, I, X))
    return Folded;
  if (const Shape *Carrier = findLaneCarrier(Op::insertelement, S, I)) {
    Val Held = *Carrier == Lane ? X : X[0];
    Value *Narrow = Held.value();
    if (*Carrier != Lane)
      Narrow = B.insert(new TruncInst(Narrow, Lane.IR));
    Val Result = B.leaf(
        S, B.insert(InsertElementInst::Create(
               V.value(), Narrow, indexOperand(Op::insertelement, S, I))));
    Result->Pinned = V->Pinned && Held->Pinned;
    return Result;
  }
  if (const Shape *View = findIntegerView(Op::insertelement, S)) {
    unsigned N = View->Lanes / S.Lanes;
    Val Parts = bitcast(V, *View);
    SmallVector<Val> Pieces =
        repack(bitcast(X, Lane.withBits(Lane.Bits)),
               SmallVector<const Shape *, 4>(N, &View->element()));
    for (unsigned J = 0; J != N; ++J)
      Parts = insertInRegister(
          Parts, Index(I.value(B) * N) + significance(B, J, N), Pieces[J]);
    return bitcast(Parts, S);
  }
  if (I.isConstant() && !S.isScalable()) {
    SmallVector<Val, 16> Lanes(S.Lanes);
    Lanes[I.Offset] = X;
    return fillRegister(V, Lanes);
  }
  std::optional<Access> Slot = storeRegister(V);
  if (!Slot)
    return V;
  storeLane(S, *Slot, I, X);
  return load(S, *Slot);
}

/// The slice of \p S that holds lane \p I, if that is known.
static unsigned findSlice(const Shape &S, Index I) {
  if (!I.isConstant() || S.isScalable())
    return 0;
  return partition_point(S.Members,
                         [&](Shape::Member M) { return M.First <= I.Offset; }) -
         S.Members.begin() - 1;
}

Val lowering::getLane(Val V, Index I) {
  const Shape &S = V.shape(), &Lane = S.element();
  Builder &B = S.B;
  if (!S.isVector())
    return V;
  switch (S.K) {
  case Shape::Softened:
    return bitcast(getLane(V[0], I), Lane);
  case Shape::Memory:
    if (auto *C = dyn_cast<Constant>(V.value()); C && I.isConstant())
      return B.constant(S.isScalable() ? C->getSplatValue()
                                       : C->getAggregateElement(I.Offset));
    return spill(V).get(I);
  case Shape::Sliced: {
    if (S.isScalable() && S.Members.size() > 1 &&
        !(I.isConstant() && I.Offset < S.Members[0].Lanes))
      return spill(V).get(I);
    unsigned Slice = findSlice(S, I);
    return getLane(V[Slice], I - S.Members[Slice].First);
  }
  case Shape::Limbs: {
    SmallVector<Val, 4> Pieces;
    for (Val Limb : V.members())
      Pieces.push_back(extractFromRegister(Limb, I));
    return repack(Pieces, Lane);
  }
  default:
    return extractFromRegister(V, I);
  }
}

static Val setLaneInMemory(Val V, Index I, Val Lane) {
  Cells Copy = allocateLanes(V.shape());
  writeLanes(Copy, 0, V);
  Copy.set(I, Lane);
  return finishLanes(Copy, V.shape());
}

Val lowering::setLane(Val V, Index I, Val Lane) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  if (!S.isVector())
    return Lane;
  if (S.isLeaf())
    return insertInRegister(V, I, Lane);
  if (S.K == Shape::Memory ||
      (S.K == Shape::Sliced && S.isScalable() && S.Members.size() > 1 &&
       !(I.isConstant() && I.Offset < S.Members[0].Lanes)))
    return setLaneInMemory(V, I, Lane);

  SmallVector<Val, 8> Members(V.members());
  if (S.K == Shape::Softened) {
    Members[0] = setLane(V[0], I, bitcast(Lane, S.member(0).element()));
  } else if (S.K == Shape::Sliced) {
    unsigned Slice = findSlice(S, I);
    Members[Slice] = setLane(V[Slice], I - S.Members[Slice].First, Lane);
  } else {
    SmallVector<Val> Pieces =
        repack(Lane, SmallVector<const Shape *, 4>(Members.size(),
                                                   &S.limb().element()));
    for (auto [Limb, Piece] : zip(Members, Pieces))
      Limb = insertInRegister(Limb, I, Piece);
  }
  return B.compose(S, Members);
}

bool lowering::isSealed(const Shape &S) {
  if (!S.isVector())
    return false;
  if (!S.isLeaf())
    return any_of(S.Members, [](Shape::Member M) { return isSealed(*M.S); });
  return !findLaneCarrier(Op::insertelement, S, S.Lanes - 1) &&
         !findIntegerView(Op::insertelement, S);
}

Val lowering::setLanes(Val V, ArrayRef<Val> Lanes) {
  const Shape &S = V.shape();
  if (!isSealed(S)) {
    for (auto [I, Lane] : enumerate(Lanes))
      if (Lane)
        V = setLane(V, I, Lane);
    return V;
  }
  if (S.isLeaf()) {
    SmallVector<Val, 16> All(Lanes);
    All.resize(S.Lanes);
    return fillRegister(V, All);
  }
  SmallVector<SmallVector<Val, 16>, 2> Parts(S.Members.size());
  for (auto [I, Lane] : enumerate(Lanes)) {
    if (S.K == Shape::Sliced) {
      Parts[findSlice(S, I)].push_back(Lane);
      continue;
    }
    SmallVector<Val> Pieces(Parts.size());
    if (Lane && S.K == Shape::Softened)
      Pieces[0] = bitcast(Lane, S.member(0).element());
    else if (Lane)
      Pieces = repack(Lane, SmallVector<const Shape *, 4>(Parts.size(),
                                                          &S.limb().element()));
    for (auto [List, Piece] : zip(Parts, Pieces))
      List.push_back(Piece);
  }
  SmallVector<Val, 4> Members;
  for (auto [Member, List] : zip(V.members(), Parts))
    Members.push_back(setLanes(Member, List));
  return S.B.compose(S, Members);
}

Cells lowering::allocateLanes(const Shape &S, unsigned Extra) {
  // Whole registers are written, so leave room for the padding of the largest.
  unsigned Slack = 0;
  for (VT R : S.B.T.getRegisterTypes())
    if (R.isVector() && (S.element().K != Shape::Memory ||
                         !isInMemory(S.withLanes(R.getVectorMinNumElements()))))
      Slack = std::max(Slack, R.getVectorMinNumElements());
  return Cells::allocate(S.element(), uint64_t(S.Lanes) + Extra + Slack,
                         S.isScalable());
}

Cells lowering::spill(Val V) {
  const Shape &S = V.shape();
  if (isInMemory(S))
    return Cells(S.element(), slotOf(S.K == Shape::Memory ? V : V[0]));
  Cells Slot = allocateLanes(S);
  writeLanes(Slot, 0, V);
  return Slot;
}

void lowering::writeLanes(const Cells &To, Index First, Val V) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  if (S.isVector() && isInMemory(S)) {
    Cells From = spill(V);
    B.forEach(B.count(S), false, {},
              [&](Index I) { To.set(First + I, From.get(I)); });
    return;
  }
  for (auto [Member, Slice] : zip(slicesOf(S), slicesOf(V)))
    To.set(First + B.count(S, Member.First), Slice);
}

Val lowering::readLanes(const Cells &From, Index First, const Shape &S) {
  if (S.isVector() && isInMemory(S))
    return buildVector(S, false, [&](Index I) { return From.get(First + I); });
  SmallVector<Val, 4> Slices;
  for (Shape::Member Member : slicesOf(S))
    Slices.push_back(From.get(First + S.B.count(S, Member.First), *Member.S));
  return fromSlices(S, Slices);
}

Val lowering::finishLanes(const Cells &From, const Shape &S) {
  if (!isInMemory(S))
    return readLanes(From, 0, S);
  return bitcast(S.B.leaf(S.held(), From.slot().value()), S);
}

LaneReader::LaneReader(Val V, bool Variable) : V(V) {
  if (!V.shape().isVector())
    return;
  if (isInMemory(V.shape()) ||
      (Variable && (!V.shape().isScalable() || slicesOf(V.shape()).size() > 1)))
    Slot = spill(V);
}

Val LaneReader::operator[](Index I) const {
  return Slot ? Slot->get(I) : getLane(V, I);
}

Val lowering::buildVector(const Shape &S, bool Unroll,
                          function_ref<Val(Index)> Lane,
                          Builder::State Variables) {
  Builder &B = S.B;
  if (!Unroll || !unrolls(S)) {
    Cells Slot = allocateLanes(S);
    B.forEach(B.count(S), Unroll, Variables,
              [&](Index I) { Slot.set(I, Lane(I)); });
    return finishLanes(Slot, S);
  }
  SmallVector<Val, 8> Slices;
  for (Shape::Member Member : slicesOf(S)) {
    Val Slice = B.poison(*Member.S);
    // A lane that can go in at once frees its register.
    SmallVector<Val, 16> Waiting(isSealed(*Member.S) ? Member.Lanes : 0);
    for (unsigned I = 0; I != Member.Lanes; ++I)
      if (Val Next = Lane(Member.First + I); !Waiting.empty())
        Waiting[I] = Next;
      else if (Next)
        Slice = setLane(Slice, I, Next);
    Slices.push_back(Waiting.empty() ? Slice : setLanes(Slice, Waiting));
  }
  return fromSlices(S, Slices);
}

/// Turns an index that may be poison or out of range into one that is neither.
static Index clamp(Val Position, const Shape &S) {
  Builder &B = S.B;
  Val I = freeze(zext(Position, B.index()));
  if (!S.isScalable() && isPowerOf2_32(S.Lanes))
    return I & int64_t(S.Lanes - 1);
  return binary(Op::umin, I, (B.count(S) - 1).value(B));
}

/// The lanes of \p S that \p Position can name.
static unsigned countReachable(Val Position, const Shape &S) {
  return std::min(S.Lanes, 1u << std::min(Position.activeBits(), 31u));
}

/// Whether a variable index into \p S is best compared with each of the \p
/// Reach lane numbers that it can be.
static bool selectsLanes(const Shape &S, unsigned Reach) {
  bool Scalars = !slicesOf(S)[0].S->isVector();
  Builder &B = S.B;
  return unrolls(S) &&
         ((Scalars && Reach <= MaxSelectedLanes) ||
          !is_contained(B.T.getWidths(Op::store, B.DL.getAllocaAddrSpace()),
                        bit_floor(B.word().Bits)));
}

/// Whether one instruction can take a variable index into \p S.
static bool indexesRegister(const Shape &S) {
  return !isInMemory(S) && slicesOf(S).size() == 1 &&
         (S.isScalable() || isUIntN(S.B.index().limb().Bits - 1, S.Lanes));
}

/// \p Position as a lane that certainly exists, if it is one.
static std::optional<Index> getKnownLane(Val Position, const Shape &S) {
  std::optional<APInt> C = Position.constant();
  if (C && C->ult(S.Lanes))
    return C->getZExtValue();
  return std::nullopt;
}

Val lowering::extractElement(Val V, Val Position) {
  const Shape &S = V.shape();
  if (std::optional<Index> Known = getKnownLane(Position, S))
    return getLane(V, *Known);
  if (Position.constant() && !S.isScalable())
    return S.B.poison(S.element());
  unsigned Reach = countReachable(Position, S);
  if (!selectsLanes(S, Reach)) {
    Index I = clamp(Position, S);
    return indexesRegister(S) ? getLane(V, I) : spill(V).get(I);
  }
  Val I = pin(zext(Position, S.B.index())), Lane = getLane(V, 0);
  for (unsigned Other = 1; Other != Reach; ++Other) {
    Val Chosen = eq(I, Other);
    Lane = select(Chosen, getLane(V, Other), Lane);
  }
  return Lane;
}

Val lowering::insertElement(Val V, Val Lane, Val Position) {
  const Shape &S = V.shape();
  if (std::optional<Index> Known = getKnownLane(Position, S))
    return setLane(V, *Known, Lane);
  if (Position.constant() && !S.isScalable())
    return S.B.poison(S);
  if (!selectsLanes(S, countReachable(Position, S))) {
    Index I = clamp(Position, S);
    return indexesRegister(S) ? setLane(V, I, Lane)
                              : setLaneInMemory(V, I, Lane);
  }
  Val I = pin(zext(Position, S.B.index()));
  return buildVector(S, /*Unroll=*/true, [&](Index Other) {
    Val Chosen = eq(I, Other.Offset);
    return select(Chosen, Lane, getLane(V, Other));
  });
}
