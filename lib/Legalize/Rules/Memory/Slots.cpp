//===- Slots.cpp - Values in stack slots ----------------------------------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Core/Lanes.h"
#include "Legalize/Core/Limbs.h"
#include "Legalize/Core/Stream.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A constant with more limbs than this that matter is kept in a global.
constexpr unsigned MaxStoredLimbs = 8;

static Align wordAlignment(Builder &B) {
  return Align(PowerOf2Ceil(divideCeil(B.word().Bits, 8)));
}

/// Not every backend can realign its stack, and some ignore the request.
static Align maxSlotAlignment(Builder &B) {
  // Where the narrowest access is a word, a slot must start at one.
  Align Narrowest(divideCeil(B.Rules.getStackWord(), 8));
  return std::max(std::min(B.Owner.On.StackAlignment, Align(16)),
                  std::min(Narrowest, wordAlignment(B)));
}

Align lowering::slotAlignment(const Shape &S) {
  uint64_t Bytes = S.B.DL.getTypeStoreSize(S.IR).getKnownMinValue();
  Align Natural = std::max(Align(PowerOf2Ceil(std::max<uint64_t>(Bytes, 1))),
                           wordAlignment(S.B));
  // An integer can be accessed in pieces. Where only aligned accesses work, any
  // other register needs all of its alignment.
  if (S.isLeaf() && !S.Type.isScalarInteger() && !S.B.T.hasUnalignedAccess())
    return Natural;
  return std::min(Natural, maxSlotAlignment(S.B));
}

Access lowering::temporary(const Shape &S) {
  Align Alignment = slotAlignment(S);
  TypeSize Size = S.B.DL.getTypeStoreSize(S.IR);
  return {S.B.slot(alignTo(Size, wordAlignment(S.B).value()), Alignment),
          Alignment};
}

Access lowering::aggregateAccess(Val V) {
  return {slotOf(V), slotAlignment(V.shape())};
}

Cells::Cells(const Shape &Element) : Element(&Element), Cell(&Element) {
  Builder &B = Element.B;
  uint64_t Bits = B.DL.getTypeSizeInBits(Element.IR);
  auto IsDirect = [](const Shape &S, Align A) {
    return findCarrier(Op::load, S, onStack(S.B, A)) &&
           findCarrier(Op::store, S, onStack(S.B, A));
  };
  // The element stays as it is if it can be accessed so. Otherwise it gets the
  // next integer that can, or else whole words.
  Stride = divideCeil(Bits, 8);
  if (Element.Type.isPointer() ||
      (Element.isLeaf() && !Element.isCondition() &&
       (isPowerOf2_64(Bits) || Element.Type.isInteger()) &&
       IsDirect(Element, Align(PowerOf2Ceil(Stride))))) {
    if (!B.T.hasUnalignedAccess())
      Stride = PowerOf2Ceil(Stride);
  } else {
    Stride =
        Bits > 128 ? alignTo(Stride, wordAlignment(B)) : PowerOf2Ceil(Stride);
    while (16 * Stride <= B.word().Bits &&
           !IsDirect(B.integer(8 * Stride), Align(Stride)))
      Stride *= 2;
    Cell = &B.integer(8 * Stride);
  }
  Alignment = maxSlotAlignment(B);
  if (Element.isLeaf())
    Alignment = std::max(Alignment, slotAlignment(Element));
  // A vector of floats may be held as integers, and read as floats again.
  if (Element.Type.isFloatingPoint())
    if (Cells Same(B.integer(Bits));
        Same.Stride != Stride || Same.Cell->Bits != Cell->Bits) {
      Stride = Same.Stride;
      Cell = Same.Cell;
    }
  for (VT R : B.T.getRegisterTypes())
    if (R.isFloatingPoint() && !R.isVector() && R.getScalarSizeInBits() == Bits)
      Alignment = std::max(Alignment, slotAlignment(B.shape(R)));
}

Cells::Cells(const Shape &Element, Val Slot) : Cells(Element) {
  this->Slot = Slot;
}

Cells Cells::allocate(const Shape &Element, uint64_t Count, bool Scalable) {
  Cells C(Element);
  C.Slot =
      Element.B.slot(TypeSize::get(Count * C.Stride, Scalable), C.Alignment);
  return C;
}

Access Cells::at(Index I) const {
  return Access(Slot, Alignment).at(I, Stride);
}

/// Whether a load or store of a vector finds its lanes in successive cells.
bool Cells::movesWhole(Op O, const Shape &Vector) const {
  const Shape &Stored = Vector.withElement(*Cell);
  if (Vector.B.DL.getTypeSizeInBits(Cell->IR) != 8 * Stride)
    return false;
  const Shape *Carrier = findCarrier(
      O, Stored, onStack(Vector.B, commonAlignment(Alignment, Stride)));
  if (!Carrier || Stored == Vector)
    return Carrier == &Stored.limb();
  // Whatever falls back on lanes comes here, so converting must not fall back.
  const Shape &Held = Vector.held();
  if (!Held.Type.isInteger() || Carrier != &Stored.limb())
    return false;
  if (Held.isCondition())
    return Held.B.Rules.allowsConversion(Op::zext, Carrier->Type, Held.Type) &&
           Held.B.Rules.allowsConversion(Op::trunc, Held.Type, Carrier->Type);
  return Held.numLimbs() == 1 && Held.limb() == *Carrier;
}

/// Converts between lanes and their cells.
static Val convert(Val V, const Shape &To) {
  const Shape &From = V.shape();
  if (From == To)
    return V;
  return bitcast(
      resize(bitcast(V, From.withBits(From.Bits)), To.withBits(To.Bits)), To);
}

static void markPinned(Val V) {
  V->Pinned = true;
  for_each(V.members(), markPinned);
}

Val Cells::get(Index I, const Shape &S) const {
  if (S.isVector() && !movesWhole(Op::load, S)) {
    if (unrolls(S))
      return buildVector(S, /*Unroll=*/true,
                         [&](Index Lane) { return get(I + Lane); });
    Val Slice = S.B.poison(S);
    S.B.forEach(S.B.count(S), /*Unroll=*/false, &Slice, [&](Index Lane) {
      Slice = setLane(Slice, Lane, get(I + Lane));
    });
    return Slice;
  }
  Val V = load(S.withElement(*Cell), at(I));
  markPinned(V);
  return convert(V, S);
}

void Cells::set(Index I, Val V) const {
  const Shape &S = V.shape();
  if (S.isVector() && !movesWhole(Op::store, S))
    S.B.forEach(S.B.count(S), unrolls(S), {},
                [&](Index Lane) { set(I + Lane, getLane(V, Lane)); });
  else
    store(convert(pin(V), S.withElement(*Cell)), at(I));
}

/// The cells of a value in Memory that is not an aggregate: their type and
/// number.
static std::pair<const Shape &, Index> cellsOf(const Shape &S) {
  if (S.isVector())
    return {S.element(), S.B.count(S)};
  return {S.limb(), S.numLimbs()};
}

static Cells allocateFor(const Shape &S) {
  return S.isVector() ? allocateLanes(S)
                      : Cells::allocate(S.limb(), S.numLimbs());
}

Val lowering::copySlot(Val V, bool Freeze) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  auto Clean = [&](Val Part) { return Freeze ? freeze(Part) : Part; };
  if (!S.Type.isValid()) {
    Access From = aggregateAccess(V), To = temporary(S);
    copyAggregate(S.IR, To, From, Freeze);
    return B.leaf(S, To.Base.value());
  }
  if (S.Type.isScalarInteger())
    return (Freeze ? Stream::of(V).freeze() : Stream::of(V)).finish(S);
  std::pair<const Shape &, Index> Kind = cellsOf(S);
  Cells From(Kind.first, slotOf(V)), To = allocateFor(S);
  B.forEach(Kind.second, false, {},
            [&](Index I) { To.set(I, Clean(From.get(I))); });
  return B.leaf(S, To.slot().value());
}

/// The constant \p C as the bytes of one of \p Array's cells.
static Constant *toCell(Constant *C, const Cells &Array) {
  Type *Cell = Array.cell().IR;
  if (C->getType() != Cell) {
    APInt Bits = isa<ConstantFP>(C)
                     ? cast<ConstantFP>(C)->getValueAPF().bitcastToAPInt()
                     : cast<ConstantInt>(C)->getValue();
    C = ConstantInt::get(Cell, Bits.zext(Cell->getIntegerBitWidth()));
  }
  return C;
}

/// Fills \p To from a global array of \p Values.
static void copyConstants(const Cells &To, const Shape &Element,
                          MutableArrayRef<Constant *> Values) {
  Builder &B = Element.B;
  for (Constant *&C : Values)
    C = toCell(C, To);
  Type *Cell = To.cell().IR;
  Access From = B.Owner.constantData(
      B, ConstantArray::get(ArrayType::get(Cell, Values.size()), Values));
  B.forEach(Values.size(), false, {}, [&](Index I) {
    To.set(I, convert(load(To.cell(), From.at(I, B.DL.getTypeAllocSize(Cell))),
                      Element));
  });
}

/// Writes the constant \p C of a Memory shape to a new slot.
static Val materialize(const Shape &S, Constant *C) {
  Builder &B = S.B;
  if (!S.Type.isValid()) {
    Access Slot = temporary(S);
    if (!isa<PoisonValue>(C))
      copyAggregate(S.IR, Slot, B.Owner.constantData(B, C));
    return Slot.Base;
  }
  Cells To = allocateFor(S);
  if (isa<PoisonValue>(C))
    C = Constant::getNullValue(S.IR);
  SmallVector<Constant *, 0> Values;
  if (S.isVector()) {
    if (Constant *Splat = C->getSplatValue()) {
      Val Lane = B.constant(Splat);
      B.forEach(B.count(S), false, {}, [&](Index I) { To.set(I, Lane); });
      return To.slot();
    }
    for (unsigned I = 0; I != S.Lanes; ++I)
      Values.push_back(C->getAggregateElement(I));
    copyConstants(To, S.element(), Values);
    return To.slot();
  }
  const Shape &Limb = S.limb();
  const APInt &Value = cast<ConstantInt>(C)->getValue();
  APInt Whole = Value.sext(S.numLimbs() * Limb.Bits);
  unsigned Used = divideCeil(Value.getSignificantBits(), Limb.Bits);
  for (unsigned I = 0; I != Used; ++I)
    Values.push_back(
        ConstantInt::get(Limb.IR, Whole.extractBits(Limb.Bits, I * Limb.Bits)));
  if (Used > MaxStoredLimbs)
    copyConstants(To, Limb, Values);
  else
    for (auto [I, Part] : enumerate(Values))
      To.set(I, B.leaf(Limb, Part));
  B.forEach(S.numLimbs() - Used, false, {}, [&](Index I) {
    To.set(I + Used, B.constant(Limb, -int64_t(Value.isNegative())));
  });
  return To.slot();
}

Val lowering::slotOf(Val V) {
  Builder &B = V.builder();
  if (auto *C = dyn_cast<Constant>(V.value());
      C && !C->getType()->isPointerTy())
    return materialize(V.shape(), C);
  Val Slot = B.leaf(B.slotPointer(), V.value());
  Slot->Pinned = true;
  return Slot;
}
