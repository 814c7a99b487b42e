//===- Limbs.cpp - Operations on integers of several limbs ----------------===//
//
// Each algorithm is written over a LimbArray, and so gives straight code for
// limbs in registers and loops for limbs in memory. For those, the common
// operations are Streams instead.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Stream.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Beyond this many limbs, a variable shift goes through memory.
constexpr unsigned MaxSelectedLimbs = 4;

/// The value of \p S whose limbs \p Limb gives, from the lowest up.
static Val generate(const Shape &S, function_ref<Val(Index)> Limb,
                    Builder::State Variables = {}) {
  LimbArray Out(S);
  Out.fill(0, Out.size(), Limb, Variables);
  return Out.finish(S);
}

const Shape &lowering::countShape(const Shape &S) {
  unsigned Bits = bit_width(S.Bits);
  return S.K != Shape::Sliced && Bits <= S.limb().Bits ? S.limb()
                                                       : S.withBits(Bits);
}

/// The form from which backends make use of a carry flag.
static Halves withCarry(Op O, Val A, Val B) {
  const Shape &S = A.shape();
  Val Pair = S.B.op(O, {pin(A), pin(B)}, S.B.structOf({&S, &S.condition()}));
  Pair[0]->Pinned = Pair[1]->Pinned = true;
  return {Pair[0], zext(Pair[1], S)};
}

Halves lowering::addWithCarry(Val A, Val B) {
  const Shape &S = A.shape();
  if (A.isZero() || B.isZero() ||
      std::max(A.activeBits(), B.activeBits()) < S.Bits)
    return {A + B, S.B.constant(S, 0)};
  if (S.B.has(Op::uadd_with_overflow, S) && !S.isVector())
    return withCarry(Op::uadd_with_overflow, A, B);
  if (B->Pinned && !A->Pinned)
    std::swap(A, B);
  A = pin(A);
  Val Sum = pin(A + B);
  return {Sum, zext(ult(Sum, A), S)};
}

static Halves subtractWithBorrow(Val A, Val B) {
  if (B.isZero())
    return {A, B};
  if (A.builder().has(Op::usub_with_overflow, A.shape()) &&
      !A.shape().isVector())
    return withCarry(Op::usub_with_overflow, A, B);
  A = pin(A);
  B = pin(B);
  return {A - B, zext(ult(A, B), A.shape())};
}

/// Backends find a chain of carries only where it is merged as conditions.
static Val eitherCarry(Val A, Val B) {
  const Shape &S = A.shape(), &Condition = S.condition();
  auto *X = dyn_cast<ZExtInst>(A.value()), *Y = dyn_cast<ZExtInst>(B.value());
  if (!X || !Y || !isa<ExtractValueInst>(X->getOperand(0)) ||
      X->getSrcTy() != Condition.IR || Y->getSrcTy() != Condition.IR ||
      !S.B.has(Op::or_, Condition))
    return A | B;
  Val Either = zext(S.B.leaf(Condition, X->getOperand(0)) |
                        S.B.leaf(Condition, Y->getOperand(0)),
                    S);
  Either->Pinned = A->Pinned && B->Pinned;
  return Either;
}

Val lowering::addLimbs(Op O, Val A, Val B, Val &Carry) {
  auto Step = O == Op::add ? addWithCarry : subtractWithBorrow;
  Halves First = Step(A, B);
  Halves Second = Step(First.Low, Carry);
  Carry = eitherCarry(First.High, Second.High);
  return Second.Low;
}

static Val addOrSubtract(Op O, Val X, Val Y) {
  const Shape &S = X.shape();
  // Limbs of zero cost less than limbs of all ones.
  if (std::optional<APInt> C = Y.constant();
      C && C->isNegative() &&
      C->getSignificantBits() <= S.Bits - S.limb().Bits &&
      (O == Op::sub || !S.B.has(Op::uadd_with_overflow, S.limb()) ||
       S.isVector())) {
    O = O == Op::add ? Op::sub : Op::add;
    Y = S.B.constant(S, -*C);
  }
  if (S.K == Shape::Memory)
    return Stream::of(X).combine(O, Stream::of(Y)).finish(S);
  LimbArray A(X), B(Y);
  Val Carry = S.B.constant(S.limb(), 0);
  auto Limb = [&](Index I) {
    if (I.is(A.size() - 1))
      return binary(O, binary(O, A[I], B[I]), Carry);
    if (O == Op::sub && X.isZero()) {
      Val Next = pin(B[I]), Owed = Next + Carry;
      Carry = zext(ne(Next | Carry, 0), S.limb());
      return -Owed;
    }
    return addLimbs(O, A[I], B[I], Carry);
  };
  return generate(S, Limb, &Carry);
}

static Val compareLimbs(Op O, Val X, Val Y) {
  if (X.shape().K == Shape::Memory)
    return Stream::of(X).compare(O, X.shape(), Stream::of(Y));
  const Shape &Limb = X.shape().limb();
  Builder &Build = Limb.B;
  LimbArray A(X), B(Y);
  auto P = CmpInst::Predicate(getInfo(O).Predicate);
  if (ICmpInst::isEquality(P)) {
    Val Difference = Build.constant(Limb, 0);
    Build.forEach(A.size(), A.unrolls(), &Difference,
                  [&](Index I) { Difference = Difference | (A[I] ^ B[I]); });
    return compare(O, Difference, 0);
  }

  // A higher limb overrules the lower ones unless it is equal.
  Val Holds = Build.constant(Limb.condition(), CmpInst::isTrueWhenEqual(P));
  auto Step = [&](Index I, CmpInst::Predicate Q) {
    if (std::optional<APInt> Known = Holds.constant()) {
      Holds = compare(getOp(Known->isOne() ? CmpInst::getNonStrictPredicate(Q)
                                           : CmpInst::getStrictPredicate(Q)),
                      A[I], B[I]);
      return;
    }
    Val Left = pin(A[I]), Right = pin(B[I]);
    Val Same = eq(Left, Right);
    Holds = select(Same, Holds,
                   compare(getOp(CmpInst::getStrictPredicate(Q)), Left, Right));
  };
  Build.forEach(A.size() - 1, A.unrolls(), &Holds,
                [&](Index I) { Step(I, ICmpInst::getUnsignedPredicate(P)); });
  Step(A.size() - 1, P);
  return Holds;
}

Val lowering::funnel(bool Left, Val High, Val Low, Val Amount) {
  const Shape &S = High.shape();
  if (Left ? Low.isZero() : High.isZero())
    return Left ? High << Amount : Low >> Amount;
  if (Op O = Left ? Op::fshl : Op::fshr; S.B.has(O, S) && !Amount.isZero())
    return S.B.op(O, {High, Low, Amount});
  if (std::optional<APInt> C = Amount.constant()) {
    unsigned N = C->getLimitedValue(S.Bits);
    if (!Left)
      N = S.Bits - N;
    Val Upper = High << N;
    return Upper | Low >> (S.Bits - N);
  }
  // The other side moves in two steps, since one could be of the full width.
  Val Rest = isPowerOf2_32(S.Bits)
                 ? Amount ^ int64_t(S.Bits - 1)
                 : S.B.constant(Amount.shape(), S.Bits - 1) - Amount;
  Val Upper = Left ? High << Amount : High << 1u << Rest;
  return Upper | (Left ? Low >> 1u >> Rest : Low >> Amount);
}

std::pair<Val, Val> lowering::splitAmount(const Shape &S, Val Amount) {
  const Shape &Limb = S.limb();
  Amount = binary(isPowerOf2_32(S.Bits) ? Op::and_ : Op::umin, freeze(Amount),
                  int64_t(S.Bits - 1));
  Val Bits = zext(binary(Op::urem, Amount, int64_t(Limb.Bits)), Limb);
  Val Limbs = isPowerOf2_32(Limb.Bits)
                  ? Amount >> Log2_32(Limb.Bits)
                  : binary(Op::udiv, Amount, int64_t(Limb.Bits));
  return {zext(Limbs, S.B.index()), Bits};
}

/// Shifts by reading the limbs from an offset in a longer array. \p Fill gives
/// the limbs that move in.
static Val shiftInMemory(bool Left, Val X, function_ref<Val(Index)> Fill,
                         Val Amount) {
  const Shape &S = X.shape(), &Limb = S.limb();
  Builder &B = S.B;
  LimbArray In(X);
  unsigned N = In.size();
  LimbArray Padded(Limb, 2 * N, /*InMemory=*/true);
  B.forEach(N, In.unrolls(), {}, [&](Index I) {
    Padded.set(I + (Left ? N : 0), In[I]);
    Padded.set(I + (Left ? 0 : N), Fill(I));
  });
  auto [Skip, Bits] = splitAmount(S, Amount);
  Index First = Left ? Index(N - 1) - Skip : Skip;
  Val Low = Padded[First];
  auto Next = [&, Bits = Bits](Index I) {
    Val High = Padded[First + I + 1];
    return funnel(Left, High, std::exchange(Low, High), Bits);
  };
  return generate(S, Next, &Low);
}

static bool shiftsInMemory(const Shape &S, Val Amount) {
  return S.K == Shape::Memory ||
         (!Amount.constant() && S.numLimbs() > MaxSelectedLimbs &&
          !S.isVector() && Amount.activeBits() > Log2_32(S.limb().Bits) + 1);
}

namespace {
/// An amount as steps of whole limbs, and the bits that are left.
struct Distance {
  unsigned Limbs = 0;
  /// Further limbs to move by, each on a condition.
  SmallVector<std::pair<unsigned, Val>, 4> Steps;
  Val Bits;

  Distance(const Shape &S, Val Amount) {
    const Shape &Limb = S.limb();
    unsigned Width = Limb.Bits, First = bit_floor(S.numLimbs() - 1);
    if (std::optional<APInt> Known = Amount.constant()) {
      Limbs = Known->getZExtValue() / Width;
      Bits = S.B.constant(Limb, Known->urem(Width));
      return;
    }
    bool Binary = isPowerOf2_32(Width);
    for (unsigned Step = First; Step; Step /= 2) {
      int64_t Length = Step * Width;
      Val Taken = !Binary ? uge(Amount, Length)
                  : Step != First || Amount.activeBits() <= Log2_64(Length)
                      ? ne(Amount & Length, 0)
                      : uge(Amount, Length);
      Steps.push_back({Step, Taken});
      if (!Binary)
        Amount = select(Taken, Amount - Length, Amount);
    }
    Bits =
        Binary ? zext(Amount, Limb) & int64_t(Width - 1) : zext(Amount, Limb);
  }
};
} // namespace

/// The limbs of \p V, numbered in the direction of a shift's source.
static SmallVector<Val, 8> inShiftOrder(bool Left, ArrayRef<Val> Limbs) {
  return Left ? SmallVector<Val, 8>(reverse(Limbs))
              : SmallVector<Val, 8>(Limbs);
}

/// What becomes of \p Limb when it is filled from the \p Next in shift order.
static Val fillFrom(bool Left, Val Limb, Val Next, Val Bits) {
  return Left ? funnel(true, Limb, Next, Bits)
              : funnel(false, Next, Limb, Bits);
}

static Val shiftLimbs(Op O, Val X, Val Amount) {
  const Shape &S = X.shape(), &Limb = S.limb();
  Builder &B = S.B;
  bool Left = O == Op::shl;
  unsigned N = S.numLimbs();
  std::optional<APInt> Known = Amount.constant();
  if (Known && Known->uge(S.Bits))
    return B.poison(S);
  if (!Known || Known->urem(Limb.Bits) || O == Op::ashr)
    X = pin(X);
  Amount = pin(zext(Amount, countShape(S)));
  if (S.K == Shape::Memory)
    return (Known ? Stream::of(X).shift(O, S, Known->getZExtValue())
                  : Stream::of(X).shift(O, S, Amount))
        .finish(S);
  Val Fill =
      O == Op::ashr ? signFill(LimbArray(X)[N - 1]) : B.constant(Limb, 0);
  if (shiftsInMemory(S, Amount))
    return shiftInMemory(Left, X, [&](Index) { return Fill; }, Amount);

  Distance By(S, Amount);
  // Of two limbs, one fills the other only where the amount needs no reducing.
  Val Within = N == 2 && !Known && B.has(Op::shl, Limb) && B.has(Op::lshr, Limb)
                   ? zext(Amount, Limb)
                   : By.Bits;
  SmallVector<Val, 8> Limbs = inShiftOrder(Left, X.members());
  for (unsigned I = 0; I != N; ++I) {
    unsigned From = I + By.Limbs;
    Limbs[I] = From >= N ? Fill
               : From + 1 == N
                   ? shift(O, Limbs[From], By.Bits)
                   : fillFrom(Left, Limbs[From], Limbs[From + 1], Within);
  }
  for (auto [Step, Taken] : By.Steps)
    for (unsigned I = 0; I != N; ++I)
      Limbs[I] = select(Taken, I + Step < N ? Limbs[I + Step] : Fill, Limbs[I]);
  if (Left)
    std::reverse(Limbs.begin(), Limbs.end());
  return B.compose(S, Limbs);
}

Val lowering::shiftForLowLimb(Op O, Val X, unsigned Amount) {
  const Shape &S = X.shape(), &Limb = S.limb();
  unsigned N = S.numLimbs(), First = Amount / Limb.Bits;
  // The other limbs are there for debug information.
  SmallVector<Val, 8> Limbs(shift(O, X, Amount).members());
  X = resize(X, S.withBits(N * Limb.Bits), getInfo(O).Extension);
  Amount %= Limb.Bits;
  Limbs[0] = First + 1 == N ? shift(O, X[First], Amount)
                            : funnel(false, X[First + 1], X[First],
                                     S.B.constant(Limb, Amount));
  return S.B.compose(S, Limbs);
}

Val lowering::funnelLimbs(bool Left, Val High, Val Low, Val Amount) {
  const Shape &S = High.shape();
  Val Kept = Left ? High : Low, Source = Left ? Low : High;
  if (shiftsInMemory(S, Amount)) {
    LimbArray Fill(Source);
    return shiftInMemory(Left, Kept, [&](Index I) { return Fill[I]; }, Amount);
  }
  // Choose the limbs first, since only one more than the result has is needed.
  Distance By(S, Amount);
  unsigned N = S.numLimbs();
  SmallVector<Val, 8> Limbs = inShiftOrder(Left, Kept.members());
  append_range(Limbs, inShiftOrder(Left, Source.members()));
  Limbs.erase(Limbs.begin(), Limbs.begin() + By.Limbs);
  for (auto [Step, Taken] : By.Steps)
    for (unsigned I = 0; I != N + Step && I + Step < Limbs.size(); ++I)
      Limbs[I] = select(Taken, Limbs[I + Step], Limbs[I]);
  for (unsigned I = 0; I != N; ++I)
    Limbs[I] = fillFrom(Left, Limbs[I], Limbs[I + 1], By.Bits);
  return S.B.compose(S, inShiftOrder(Left, ArrayRef(Limbs).take_front(N)));
}

/// scmp or ucmp. A higher limb overrules the lower ones unless it is equal.
static Val orderLimbs(Op O, Val X, Val Y, const Shape &Result) {
  Builder &B = Result.B;
  Val Order = B.op(Op::ucmp, {X[0], Y[0]}, Result);
  for (unsigned I = 1, N = X.shape().numLimbs(); I != N; ++I) {
    Val Left = pin(X[I]), Right = pin(Y[I]), Same = eq(Left, Right);
    Order = select(Same, Order,
                   B.op(I + 1 == N ? O : Op::ucmp, {Left, Right}, Result));
  }
  return Order;
}

Val lowering::countZeros(Op O, Val X, bool NonZero) {
  Builder &B = X.builder();
  return B.op(O, {X, B.constant(B.integer(1), NonZero)});
}

static Val countLimbs(Op O, ArrayRef<Val> Args) {
  const Shape &S = Args[0].shape(), &Counter = countShape(S);
  Builder &B = S.B;
  if (S.K == Shape::Memory)
    return zext(Stream::of(Args[0]).count(O, S), S);
  LimbArray In(O == Op::ctpop ? Args[0] : pin(Args[0]));
  Val Count = B.constant(Counter, 0);
  if (O == Op::ctpop) {
    B.forEach(In.size(), In.unrolls(), &Count, [&](Index I) {
      if (Val Limb = In[I]; !Limb.isZero())
        Count = Count + zext(B.op(O, Limb), Counter);
    });
    return zext(Count, S);
  }
  // Find the limb that is not zero and nearest the end, then count once.
  auto Inwards = [&](Index I) {
    return In[O == Op::ctlz ? I : Index(In.size() - 1) - I];
  };
  Val Found = Inwards(0);
  B.forEach(In.size() - 1, In.unrolls(), {&Count, &Found}, [&](Index I) {
    Val Limb = Inwards(I + 1), Empty = eq(Limb, 0);
    Found = select(Empty, Found, Limb);
    Count = select(Empty, Count + int64_t(Limb.bits()), 0);
  });
  return zext(Count + zext(B.op(O, {Found, Args[1]}), Counter), S);
}

static Val reverseLimbs(const Request &R) {
  LimbArray In(R[0]);
  return generate(R.Result, [&](Index I) {
    return R.builder().op(R.O, In[Index(In.size() - 1) - I]);
  });
}

void lowering::addLimbOperations(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Limbs).first();
  };
  Add("limb by limb", {Op::and_, Op::or_, Op::xor_}).is([](auto &R) {
    if (R.Result.K == Shape::Memory)
      return Stream::of(R[0]).combine(R.O, Stream::of(R[1])).finish(R.Result);
    LimbArray A(R[0]), B(R[1]);
    return generate(R.Result, [&](Index I) { return binary(R.O, A[I], B[I]); });
  });
  Add("chain of carries", {Op::add, Op::sub}).is([](auto &R) {
    return addOrSubtract(R.O, R[0], R[1]);
  });
  Add("funnel the limbs", {Op::shl, Op::lshr, Op::ashr}).is([](auto &R) {
    return shiftLimbs(R.O, R[0], R[1]);
  });
  Add("compare the limbs", OpList(getVariants(Op::icmp))).is([](auto &R) {
    return compareLimbs(R.O, R[0], R[1]);
  });
  Add("order the limbs", {Op::scmp, Op::ucmp})
      .scalar()
      .when([](auto &R) {
        return R.type().K == Shape::Limbs && R.Result.numLimbs() == 1;
      })
      .is([](auto &R) { return orderLimbs(R.O, R[0], R[1], R.Result); });
  Add("count in the limbs", {Op::ctpop, Op::ctlz, Op::cttz}).is([](auto &R) {
    return countLimbs(R.O, R.Args);
  });
  Add("reverse the limbs", {Op::bswap, Op::bitreverse})
      .when([](auto &R) {
        return R.O != Op::bswap || R.Result.limb().Bits % 8 == 0;
      })
      .is(reverseLimbs);
}
