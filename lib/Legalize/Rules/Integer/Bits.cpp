//===- Bits.cpp - Count and reorder bits ----------------------------------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Core/Lanes.h"
#include "Legalize/Rules/Integer/Integer.h"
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

/// Adds up the counts that \p X holds in fields of \p Step bits.
static Val addFields(Val X, unsigned Active, unsigned Step) {
  const Shape &S = X.shape();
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

static bool countsBytes(const Request &R) {
  const Shape *Bytes = findBytes(R.Result);
  return Bytes && R.builder().has(Op::ctpop, *Bytes);
}

static Val addBytes(const Request &R) {
  Val Counts = R.builder().op(Op::ctpop, bitcast(R[0], *findBytes(R.Result)));
  return addFields(bitcast(Counts, R.Result), R[0].activeBits(), 8);
}

static bool canLookUp(const Request &R) {
  return (R.Result.Bits == 32 || R.Result.Bits == 64) && R.has(Op::mul) &&
         findCarrier(
             Op::load, R.builder().integer(8),
             {Align(1), R.builder().DL.getDefaultGlobalsAddressSpace()});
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

/// Sets each bit below the highest that is set.
static Val smear(Val X) {
  for (unsigned Step = 1; Step < X.bits(); Step *= 2)
    X = X | X >> Step;
  return X;
}

/// Sets just the bits below the lowest that is set.
static Val belowLowest(Val X) {
  Val Below = X - 1;
  return Below & ~X;
}

/// A binary search that shifts the leading zeros out.
static Val searchLeading(const Request &R) {
  const Shape &S = R.Result;
  Val X = R[0];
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

static Val shuffleBytes(const Request &R) {
  const Shape &Bytes = *findBytes(R.Result);
  SmallVector<int, 16> Mask;
  for (unsigned I = 0, Size = R.Result.Bits / 8; I != Bytes.Lanes; ++I)
    Mask.push_back(I + Size - 1 - 2 * (I % Size));
  return bitcast(shuffle(Bytes, bitcast(R[0], Bytes), Mask), R.Result);
}

/// The load that gave \p X, if nothing else uses it and it could as well be
/// made now; or null.
static LoadInst *findFreshLoad(Val X) {
  auto *Load = dyn_cast<LoadInst>(X.value());
  if (!Load || !Load->isSimple() || Load->hasNUsesOrMore(2))
    return nullptr;
  unsigned Window = 4 * X.bits();
  for (Instruction &I : reverse(X.builder().before())) {
    if (&I == Load)
      return Load;
    if (!Window-- || I.mayHaveSideEffects())
      break;
  }
  return nullptr;
}

/// Backends that can load in the other byte order know this form.
static Val loadReversed(const Request &R) {
  Builder &B = R.builder();
  LoadInst *Load = findFreshLoad(R[0]);
  if (!Load)
    return {};
  Access Bytes(pin(B.leaf(Load->getPointerOperand())), Load->getAlign());
  Bytes.Origin = Load;
  Val Sum = B.constant(R.Result, 0);
  for (unsigned I = 0, N = R.Result.Bits / 8; I != N; ++I)
    Sum = Sum | zext(load(B.integer(8), Bytes.at(I)), R.Result)
                    << 8 * (B.DL.isBigEndian() ? I : N - 1 - I);
  return Sum;
}

/// ABCD turned by one byte is BCDA, and by three DABC. Each has half of DCBA.
static Val swapByRotating(const Request &R) {
  auto Turned = [&](unsigned By) {
    return R.builder().op(Op::fshl,
                          {R[0], R[0], R.builder().constant(R.Result, By)});
  };
  Val Odd = Turned(8) & stripes(32, 8, 16);
  return Odd | (Turned(24) & ~stripes(32, 8, 16));
}

static Val copyReversed(const Request &R) {
  Builder &B = R.builder();
  Access From = temporary(R.Result), To = temporary(R.Result);
  store(R[0], From);
  Index Bytes = R.Result.Bits / 8;
  B.forEach(Bytes, /*Unroll=*/false, {}, [&](Index I) {
    store(load(B.integer(8), From.at(I)), To.at(Bytes - 1 - I));
  });
  return load(R.Result, To);
}

static void addCounts(Catalogue &C) {
  auto Add = [&](StringRef Name, Op O) -> Expansion & {
    return C.add(Name, O).on(Register);
  };
  Add("add the counts of bytes", Op::ctpop).when(countsBytes).is(addBytes);
  Add("add ever wider fields", Op::ctpop).is([](auto &R) {
    return addFields(R[0], R[0].activeBits(), 1);
  });

  addWidened(C, Op::ctlz, Expansion::First, [](auto &R) {
    Widened W(R);
    Val Count = zext(W.again({W.extended(0), R[1]}), countShape(W.Wide));
    return zext(Count - int64_t(W.SpareBits), R.Result);
  });
  Add("smear and count ones", Op::ctlz).pins(0).is([](auto &R) {
    return R.builder().op(Op::ctpop, ~smear(R[0]));
  });
  Add("smear and look up", Op::ctlz).scalar().when(canLookUp).is([](auto &R) {
    return lookUpPower(smear(freeze(R[0])) + 1,
                       [&](unsigned K) { return R.Result.Bits - K; });
  });
  Add("binary search", Op::ctlz).pins(0).is(searchLeading);

  addWidened(C, Op::cttz, Expansion::First, [](auto &R) {
    Widened W(R);
    APInt Stop = APInt::getOneBitSet(W.Wide.Bits, R.Result.Bits);
    return W.narrow(countZeros(R.O, W.extended(0) | Stop, /*NonZero=*/true));
  });
  Add("count the ones below", Op::cttz).pins(0).is([](auto &R) {
    return R.builder().op(Op::ctpop, belowLowest(R[0]));
  });
  Add("from leading zeros", Op::cttz).needs(Op::ctlz).pins(0).is([](auto &R) {
    return R.builder().constant(R.Result, R.Result.Bits) -
           countZeros(Op::ctlz, belowLowest(R[0]));
  });
  Add("isolate and look up", Op::cttz).scalar().when(canLookUp).is([](auto &R) {
    Val X = freeze(R[0]);
    return lookUpPower(X & -X, [](unsigned K) { return K; });
  });
}

void lowering::addBitOperations(Catalogue &C) {
  addCounts(C);
  addWidened(C, {Op::bswap, Op::bitreverse}, Expansion::Priced, [](auto &R) {
    Widened W(R);
    // Only limbs can swap an odd number of bytes.
    bool Fits =
        R.O != Op::bswap || W.Wide.Bits % (W.Wide.isLeaf() ? 16 : 8) == 0;
    return Fits ? W.fromTop(W.again(W.extended(0))) : Val();
  });
  C.add("load the bytes in reverse", Op::bswap)
      .on(Register)
      .scalar()
      .first()
      .when([](auto &R) {
        auto *Load = dyn_cast<LoadInst>(R[0].value());
        return R.Result.Bits % 16 == 0 && Load &&
               findCarrier(Op::load, R.builder().integer(8),
                           {Align(1), Load->getPointerAddressSpace()});
      })
      .is(loadReversed);
  C.add("copy the bytes in reverse", Op::bswap)
      .on(Limbs | Spare)
      .scalar()
      .first()
      .when([](auto &R) {
        return R.Result.K == Shape::Memory && R.Result.Bits % 8 == 0 &&
               R.Result.limb().Bits % 8;
      })
      .is(copyReversed);
  C.add("rotate twice", Op::bswap)
      .on(Register)
      .when([](auto &R) {
        return R.Result.Bits == 32 &&
               (R.can(Op::fshl) || R.has(Op::rotl) || R.has(Op::rotr));
      })
      .pins(0)
      .is(swapByRotating);
  C.add("rotate", Op::bswap)
      .on(Register)
      .when([](auto &R) { return R.Result.Bits == 16; })
      .is([](auto &R) { return binary(Op::rotl, R[0], 8); });
  C.add("shuffle the bytes", Op::bswap)
      .on(Register)
      .when(
          [](auto &R) { return findBytes(R.Result) && !R.Result.isScalable(); })
      .is(shuffleBytes);
  C.add("swap ever smaller halves", {Op::bswap, Op::bitreverse})
      .pins(0)
      .is([](auto &R) {
        return reverseUnits(R[0], R.O == Op::bswap ? 8 : 1, R.Result.Bits);
      });
  C.add("swap bytes, then bits", Op::bitreverse)
      .on(Register)
      .when([](auto &R) { return R.Result.Bits % 16 == 0; })
      .pins(0)
      .is([](auto &R) {
        return reverseUnits(R.builder().op(Op::bswap, R[0]), 1, 8);
      });
}
