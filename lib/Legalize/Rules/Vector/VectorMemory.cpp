//===- VectorMemory.cpp - Loads and stores of vectors ---------------------===//
//
// Lanes are never accessed through one wider integer, where the poison of one
// would spread to the others; except lanes that share bytes, which are frozen
// before they are stored.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Rules/Vector/Vector.h"
#include <numeric>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

unsigned lowering::laneBits(const Shape &S) {
  return S.B.DL.getTypeSizeInBits(S.element().IR);
}

/// The bits in \p Lanes lanes of \p S. That can be more than a 16-bit index
/// holds.
static Val bitsIn(const Shape &S, Index Lanes) {
  Builder &B = S.B;
  return zext(Lanes.value(B), B.integer(std::max(B.index().Bits, 24u))) *
         S.Bits;
}

static Val packedBytes(const Shape &S) {
  return resize((bitsIn(S, S.B.count(S)) + 7) >> 3u, S.B.index());
}

namespace {
/// A lane of a bit-packed vector. One of 8K + R bits lies in K + 1 bytes or in
/// one more, so it is reached through the first K + 1 and the last, which may
/// be one of those.
class PackedLane {
public:
  PackedLane(const Shape &S, const Access &A, Index I);

  Val read() const { return Field.extract(readBytes(), Lane); }
  void write(Val V) const;

private:
  Val readBytes() const;

  const Shape &Lane, &Head;
  /// Unset where no lane crosses into one more byte.
  std::optional<Access> Last;
  WordField Field;
};
} // namespace

PackedLane::PackedLane(const Shape &S, const Access &A, Index I)
    : Lane(S.element()), Head(S.B.integer(alignTo(S.Bits, 8))),
      Field{&Head, A, {}} {
  Builder &B = S.B;
  Val Bytes = packedBytes(S);
  Val Start = pin(bitsIn(S, significance(B, I, B.count(S))));
  auto ByteAt = [&](Val Bit) {
    return A.at(significance(B, resize(Bit >> 3u, B.index()), Bytes));
  };
  Field.Address =
      ByteAt(B.DL.isBigEndian() ? Start + int64_t(Head.Bits - 8) : Start);
  Field.Shift = Start & 7;
  std::optional<APInt> Shift = Field.Shift.constant();
  if ((Shift ? Shift->getZExtValue() : 8 - std::gcd(S.Bits, 8u)) + S.Bits >
      Head.Bits) {
    Last = ByteAt(Start + int64_t(S.Bits - 1));
    Field.Word = &B.integer(Head.Bits + 8);
  }
}

Val PackedLane::readBytes() const {
  Val Low = load(Head, Field.Address);
  if (!Last)
    return Low;
  Low = zext(Low, *Field.Word);
  return Low | zext(load(Head.B.integer(8), *Last), *Field.Word) << Head.Bits;
}

void PackedLane::write(Val V) const {
  Builder &B = Head.B;
  // Each byte is frozen by itself, since other lanes may have bits in it.
  auto Frozen = [&](const Access &At) {
    return zext(freeze(load(B.integer(8), At)), *Field.Word);
  };
  int64_t Top = Head.Bits / 8 - 1;
  Val Old = Frozen(Field.Address.at(B.DL.isBigEndian() ? Top : 0));
  if (Top)
    Old = Old | Frozen(Field.Address.at(B.DL.isBigEndian() ? 0 : Top))
                    << unsigned(8 * Top);
  if (Last)
    Old = Old | Frozen(*Last) << Head.Bits;
  Val New = pin(Field.replace(Old, V));
  if (Last)
    store(resize(New >> Head.Bits, B.integer(8)), *Last);
  store(resize(New, Head), Field.Address);
}

Val lowering::loadLane(const Shape &S, const Access &A, Index I) {
  if (laneBits(S) % 8 == 0)
    return load(S.element(), A.at(I, laneBits(S) / 8));
  return PackedLane(S, A, I).read();
}

void lowering::storeLane(const Shape &S, const Access &A, Index I, Val Lane) {
  if (laneBits(S) % 8 == 0)
    return store(Lane, A.at(I, laneBits(S) / 8));
  if (A.Origin)
    S.B.Owner.noteReadsWhatItWrites();
  PackedLane(S, A, I).write(Lane);
}

Access lowering::atLane(const Shape &S, const Access &A, unsigned First) {
  if (!S.isScalable() || !First)
    return A.at(First, laneBits(S) / 8);
  return A.at(S.B.vscale(S.B.index()), uint64_t(First) * (laneBits(S) / 8));
}

namespace {
/// Consecutive lanes that one instruction accesses, or one lane.
struct Chunk {
  unsigned First, Lanes;
  /// A scalar, or a vector with at least these lanes.
  const Shape *S;
  const Shape *Carrier;
};
} // namespace

/// Cuts a vector that is not in Memory into accesses. Returns none for a
/// scalable vector that needs a loop.
static SmallVector<Chunk, 8> cutLanes(Op O, const Shape &S, const Access &A) {
  Builder &B = S.B;
  Op Masked = O == Op::load ? Op::masked_load : Op::masked_store;
  SmallVector<Chunk, 8> Chunks;
  for (Shape::Member M : slicesOf(S))
    for (unsigned First = M.First, End = First + M.Lanes; First != End;) {
      Align Alignment = commonAlignment(A.Alignment, First * (laneBits(S) / 8));
      Chunk Best{First, 1, &S.element(), nullptr};
      auto Consider = [&](Op Form, const Shape &Part, unsigned Lanes) {
        if (Lanes > Best.Lanes || (!Best.Carrier && S.isScalable()))
          if (const Shape *Carrier =
                  findCarrier(Form, Part, {Alignment, A.space()}))
            Best = {First, Lanes, &Part, Carrier};
      };
      if (M.S->isVector() && M.Lanes == M.S->Lanes && First == M.First)
        Consider(O, *M.S, M.Lanes);
      else if (M.S->isVector() && !A.Volatile && First == M.First)
        Consider(Masked, *M.S, M.Lanes);
      if (S.isScalable() && !Best.Carrier)
        return {};
      // A tail goes in one whole register that overlaps the lanes before it.
      if (unsigned Lanes = M.S->Lanes;
          !Best.Carrier && !A.Volatile && End - First > 2 && End >= Lanes)
        if (const Shape *Carrier =
                findCarrier(O, *M.S, A.at(End - Lanes, laneBits(S) / 8))) {
          Chunks.push_back({End - Lanes, Lanes, M.S, Carrier});
          break;
        }
      // Two lanes are moved sooner one by one than through other registers.
      if (M.S->isVector() && !S.isScalable())
        for (VT R : B.T.getRegisterTypes())
          if (unsigned Lanes =
                  R.isFixedLengthVector() ? R.getVectorMinNumElements() : 0;
              Lanes && Lanes <= End - First &&
              (Lanes > 2 || S.withLanes(Lanes).isLeaf()))
            Consider(O, S.withLanes(Lanes), Lanes);
      Chunks.push_back(Best);
      First += Best.Lanes;
    }
  return Chunks;
}

/// The mask that keeps a chunk's padding out of memory, if it has any.
static Val maskFor(const Chunk &C) {
  return C.Lanes == C.S->Lanes ? Val() : usedLanesMask(*C.S, C.Lanes);
}

/// Runs \p Visit over a vector in Memory in pieces that registers hold.
static void forEachPiece(const Shape &S,
                         function_ref<void(Index, const Shape &)> Visit) {
  Builder &B = S.B;
  const Shape &Sample = S.withLanes(16);
  const Shape &Slice = S.isScalable() || isInMemory(Sample)
                           ? S.element()
                           : *slicesOf(Sample)[0].S;
  unsigned Step = Slice.Lanes;
  if (Step == 1) {
    B.forEach(B.count(S), false, {}, [&](Index I) { Visit(I, S.element()); });
    return;
  }
  B.forEach(S.Lanes / Step, false, {},
            [&](Index I) { Visit(I.value(B) * Step, Slice); });
  if (unsigned Rest = S.Lanes % Step)
    Visit(S.Lanes - Rest, S.withLanes(Rest));
}

/// The integer with all the bits of a short vector whose lanes share bytes.
static const Shape *findPackedInteger(const Shape &S) {
  if (!unrolls(S))
    return nullptr;
  const Shape &Whole = S.B.integer(S.Bits * S.Lanes);
  return Whole.K == Shape::Memory ? nullptr : &Whole;
}

static Val loadChunks(const Shape &S, const Access &A, ArrayRef<Chunk> Chunks) {
  SmallVector<Val, 8> Pieces;
  SmallVector<int, 16> Mask;
  unsigned Start = 0;
  for (const Chunk &C : Chunks) {
    Access At = atLane(S, A, C.First);
    Pieces.push_back(C.Carrier ? loadThrough(*C.Carrier, *C.S, At, maskFor(C))
                               : load(*C.S, At));
    for (unsigned I = Mask.size() - C.First; I != C.Lanes; ++I)
      Mask.push_back(Start + I);
    Start += C.S->Lanes;
  }
  return S.isScalable() ? fromSlices(S, Pieces) : shuffle(S, Pieces, Mask);
}

static void storeChunks(Val V, const Access &A, ArrayRef<Chunk> Chunks) {
  for (const Chunk &C : Chunks) {
    Val Piece = subvector(V, C.First, C.Lanes, *C.S);
    Access At = atLane(V.shape(), A, C.First);
    if (C.Carrier)
      storeThrough(*C.Carrier, Piece, At, maskFor(C));
    else
      store(Piece, At);
  }
}

/// What \p Unrolled gives, or null where a loop over the lanes is better. A
/// volatile access keeps its widths.
static Val unlessLong(const Access &A, function_ref<Val()> Unrolled) {
  Builder &B = A.Base.builder();
  if (A.Volatile || B.isAttempting())
    return Unrolled();
  Val V;
  return B.attempt(UINT_MAX, [&] { V = Unrolled(); }) ? V : Val();
}

Val lowering::loadVector(const Shape &S, const Access &A) {
  Builder &B = S.B;
  auto Lane = [&](Index I) { return loadLane(S, A, I); };
  if (S.K == Shape::Softened)
    return B.compose(S, load(S.member(0), A));
  if (laneBits(S) % 8) {
    const Shape *Whole = findPackedInteger(S);
    return Whole ? bitcast(load(*Whole, A), S) : buildVector(S, false, Lane);
  }
  if (isInMemory(S)) {
    Cells Out = allocateLanes(S);
    forEachPiece(S, [&](Index First, const Shape &Piece) {
      writeLanes(Out, First, load(Piece, A.at(First, laneBits(S) / 8)));
    });
    return finishLanes(Out, S);
  }

  SmallVector<Chunk, 8> Chunks = cutLanes(Op::load, S, A);
  if (Chunks.empty())
    return buildVector(S, false, Lane);
  Val Whole = unlessLong(A, [&] { return loadChunks(S, A, Chunks); });
  return Whole ? Whole : buildVector(S, false, Lane);
}

void lowering::storeVector(Val V, const Access &A) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  auto InLoop = [&](const Access &To) {
    LaneReader Lanes(V, /*Variable=*/true);
    B.forEach(B.count(S), false, {},
              [&](Index I) { storeLane(S, To, I, Lanes[I]); });
  };
  if (S.K == Shape::Softened) {
    store(V[0], A);
  } else if (laneBits(S) % 8) {
    if (const Shape *Whole = findPackedInteger(S))
      return store(bitcast(freeze(V), *Whole), A);
    // Packing reads each byte back, so do it in a slot.
    Access Packed = temporary(S);
    InLoop(Packed);
    copyBytes(A, Packed, packedBytes(S));
  } else if (isInMemory(S)) {
    Cells In = spill(V);
    forEachPiece(S, [&](Index First, const Shape &Piece) {
      store(readLanes(In, First, Piece), A.at(First, laneBits(S) / 8));
    });
  } else {
    SmallVector<Chunk, 8> Chunks = cutLanes(Op::store, S, A);
    auto Unrolled = [&] {
      storeChunks(V, A, Chunks);
      return V;
    };
    if (Chunks.empty() || !unlessLong(A, Unrolled))
      InLoop(A);
  }
}
