//===- Bits.cpp - Count and reorder bits ----------------------------------===//

#include "Legalize/Driver/Module.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include <bitset>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The lowest \p Set bits of every \p Period.
static APInt stripes(unsigned Bits, unsigned Set, unsigned Period) {
  APInt Mask(Bits, 0);
  for (unsigned I = 0; I < Bits; I += Period)
    Mask.setBits(I, std::min(I + Set, Bits));
  return Mask;
}

/// The register that holds the bytes of the vector register \p S, or null.
static const Shape *findBytes(const Shape &S) {
  if (!S.isVector() || !S.isLeaf() || S.Bits % 8 || S.Bits == 8)
    return nullptr;
  const Shape &Bytes = S.withBits(8).withLanes(S.Lanes * S.Bits / 8);
  return Bytes.isLeaf() ? &Bytes : nullptr;
}

static Val countOnes(Val X) {
  const Shape &S = X.shape();
  unsigned Active = X.activeBits(), Step = 1;
  if (const Shape *Bytes = findBytes(S); Bytes && S.B.has(Op::ctpop, *Bytes)) {
    X = bitcast(S.B.op(Op::ctpop, bitcast(X, *Bytes)), S);
    Step = 8;
  }
  // Each step adds neighbouring fields. Once a field can hold the whole count,
  // sums do not run into one another and masking can wait.
  for (X = pin(X); Step < Active && (Step < 8 || S.Bits > 255); Step *= 2) {
    APInt Mask = stripes(S.Bits, Step, 2 * Step).getLoBits(Active);
    if (Step == 1) {
      X = X - (X >> 1u & Mask);
    } else if (Step == 2) {
      Val Low = X & Mask;
      X = Low + (X >> 2u & Mask);
    } else {
      X = (X + (X >> Step)) & Mask;
    }
  }
  if (Step >= Active)
    return X;
  if (Active > 16 && S.Bits % 8 == 0 && S.B.has(Op::mul, S))
    return X * stripes(S.Bits, 1, 8) >> (S.Bits - 8);
  for (; Step < Active; Step *= 2)
    X = X + (X >> Step);
  return X & 0xff;
}

/// Whether lookUpPower() is the quickest way to count zeros in an \p S.
static bool countsByTable(const Shape &S) {
  Builder &B = S.B;
  return S.isLeaf() && !S.isVector() && (S.Bits == 32 || S.Bits == 64) &&
         B.has(Op::mul, S) && !B.can(Op::ctpop, S) && !B.can(Op::ctlz, S) &&
         findCarrier(Op::load, B.integer(8), Align(1));
}

/// Maps \p Power, which is 2 to the K and not poison, to \p Answer of K; zero
/// counts as K = the width. Shifted left by each K, a de Bruijn sequence has
/// different bits at its top, and they index a table.
static Val lookUpPower(Val Power, function_ref<unsigned(unsigned)> Answer) {
  const Shape &S = Power.shape();
  Builder &B = S.B;
  unsigned Window = Log2_32(S.Bits);
  // After a window of zeros, append a one wherever that makes a new window.
  APInt Sequence(S.Bits, 0);
  std::bitset<64> Seen;
  for (unsigned I = Window; I != S.Bits; ++I) {
    Sequence <<= 1;
    Sequence.setBitVal(0,
                       !Seen[Sequence.extractBitsAsZExtValue(Window, 0) | 1]);
    Seen.set(Sequence.extractBitsAsZExtValue(Window, 0));
  }
  // One more bit than a window tells zero from the sequence itself.
  unsigned Shift = S.Bits - Window - 1;
  SmallVector<uint8_t, 128> Table(2 * S.Bits);
  for (unsigned K = 0; K <= S.Bits; ++K)
    Table[(Sequence << K).lshr(Shift).getZExtValue()] = Answer(K);
  Access Entries =
      B.Owner.constantData(B, ConstantDataArray::get(B.M.getContext(), Table));
  Entries.Base = advance(Entries.Base, Power * Sequence >> Shift, 1);
  Entries.Alignment = Align(1);
  Val Count = zext(load(B.integer(8), Entries), S);
  Count->Known = {Window + 1, Window + 2};
  Count->Pinned = true;
  return Count;
}

static Val countLeading(Val X) {
  const Shape &S = X.shape();
  bool ByTable = countsByTable(S);
  if (ByTable || S.isVector() || S.B.can(Op::ctpop, S)) {
    X = ByTable ? freeze(X) : X;
    for (unsigned Step = 1; Step < S.Bits; Step *= 2)
      X = X | X >> Step;
    return ByTable ? lookUpPower(X + 1, [&](unsigned K) { return S.Bits - K; })
                   : S.B.op(Op::ctpop, ~X);
  }
  // A binary search that shifts the leading zeros out.
  Val Count = S.B.constant(S, 0), Rest = X;
  for (unsigned Step = bit_floor(S.Bits - 1); Step; Step /= 2) {
    Val Zeros = zext(ult(Rest, APInt::getOneBitSet(S.Bits, S.Bits - Step)), S)
                << Log2_32(Step);
    Count = Count | Zeros;
    Rest = Rest << Zeros;
  }
  if (isPowerOf2_32(S.Bits))
    return Count + zext(eq(X, 0), S);
  return select(ne(X, 0), Count, int64_t(S.Bits));
}

/// Reverses the order of the units of \p Unit bits within each \p Block bits,
/// by swapping the halves of ever smaller blocks. An odd unit in the middle
/// stays.
static Val reverseUnits(Val X, unsigned Unit, unsigned Block) {
  unsigned Bits = X.bits();
  APInt Starts = stripes(Bits, 1, Block);
  for (unsigned Length = Block / Unit; Length > 1; Length /= 2) {
    unsigned Half = Length / 2 * Unit, Distance = Length * Unit - Half;
    APInt Lower = (Starts << Half) - Starts;
    Val Up = (Distance + Half == Bits ? X : X & Lower) << Distance;
    Val Swapped = Up | (X >> Distance & Lower);
    APInt Middle = ~(Lower | Lower << Distance);
    X = Middle.isZero() ? Swapped : Swapped | (X & Middle);
    Starts |= Starts << Distance;
  }
  return X;
}

Val lowering::expandBits(Op O, Val X) {
  const Shape &S = X.shape();
  Builder &B = S.B;
  if (const Shape *Bytes = findBytes(S);
      O == Op::bswap && Bytes && !S.isScalable()) {
    SmallVector<int, 16> Mask;
    for (unsigned I = 0, Size = S.Bits / 8; I != Bytes->Lanes; ++I)
      Mask.push_back(I + Size - 1 - 2 * (I % Size));
    return bitcast(shuffle(*Bytes, bitcast(X, *Bytes), Mask), S);
  }
  X = pin(X);
  switch (O) {
  case Op::ctpop:
    return countOnes(X);
  case Op::ctlz:
    return countLeading(X);
  case Op::cttz: {
    if (countsByTable(S)) {
      X = freeze(X);
      return lookUpPower(X & -X, [](unsigned K) { return K; });
    }
    Val Below = X - 1;
    Below = Below & ~X;
    if (B.can(Op::ctlz, S) && !B.can(Op::ctpop, S))
      return B.constant(S, S.Bits) - countZeros(Op::ctlz, Below);
    return B.op(Op::ctpop, Below);
  }
  case Op::bitreverse:
    if (S.Bits % 16 == 0 && (B.can(Op::bswap, S) || findBytes(S)))
      return reverseUnits(B.op(Op::bswap, X), 1, 8);
    return reverseUnits(X, 1, S.Bits);
  default:
    return reverseUnits(X, 8, S.Bits);
  }
}
