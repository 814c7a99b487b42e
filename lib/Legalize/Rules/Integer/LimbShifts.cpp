//===- LimbShifts.cpp - Shift integers of several limbs -------------------===//

#include "Legalize/Core/Stream.h"
#include "Legalize/Rules/Integer/Integer.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Beyond this many limbs, a variable shift goes through memory.
constexpr unsigned MaxSelectedLimbs = 4;
/// Code that writes out more shifts of a limb by one is not worth pricing.
constexpr unsigned MaxSingleSteps = 256;

Val lowering::funnel(bool Left, Val High, Val Low, Val Amount) {
  const Shape &S = High.shape();
  if (Left ? Low.isZero() : High.isZero())
    return Left ? High << Amount : Low >> Amount;
  if (Op O = Left ? Op::fshl : Op::fshr;
      !Amount.isZero() && S.isLeaf() && S.B.isNative(O, {High, Low, Amount}, S))
    return S.B.op(O, {High, Low, Amount});
  if (std::optional<APInt> C = Amount.constant()) {
    unsigned N = C->getLimitedValue(S.Bits);
    if (!Left)
      N = S.Bits - N;
    if (Op Other = Left ? Op::fshr : Op::fshl;
        N % S.Bits && S.B.has(Other, S, Left ? S.Bits - N : N))
      return S.B.emit(Other,
                      {High, Low, S.B.constant(S, Left ? S.Bits - N : N)}, S);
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
  return LimbArray::generate(S, Next, &Low);
}

static bool shiftsInMemory(const Shape &S, Val Amount) {
  // To reach into a word of several limbs takes such a shift.
  return S.K == Shape::Memory ||
         (!Amount.constant() && S.numLimbs() > MaxSelectedLimbs &&
          S.B.Rules.getStackWord() <= MaxSelectedLimbs * S.limb().Bits &&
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
      // Any more gives poison.
      uint64_t By = Known->getLimitedValue(S.Bits - 1);
      Limbs = By / Width;
      Bits = S.B.constant(Limb, By % Width);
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

/// Whether the limbs shift by any amount, and at one price.
static bool hasBarrelShifter(const Request &R) {
  const Target &T = R.builder().T;
  return R.can(Op::shl) && (R.can(Op::lshr) || R.can(Op::ashr)) &&
         none_of(ArrayRef{Op::shl, Op::lshr, Op::fshl, Op::fshr},
                 [&](Op O) { return T.dependsOnConstant(O); });
}

/// The bits that the constant amount has beyond whole limbs.
static unsigned oddBits(const Request &R) {
  return R.constant().urem(R.Result.limb().Bits);
}

static bool isPlain(const Request &R) {
  return R.Result.K == Shape::Memory || hasBarrelShifter(R) ||
         (R[1].constant() && (!oddBits(R) || R.constant().uge(R.Result.Bits)));
}

static bool isFewSteps(const Request &R, unsigned Steps) {
  return uint64_t(Steps) * R.Result.numLimbs() <= MaxSingleSteps;
}

static Val shiftByOnes(Op O, Val X, unsigned Count) {
  for (; Count; --Count)
    X = shift(O, X, 1u);
  return X;
}

static Val shiftWholeLimbs(const Request &R, Val X) {
  return shift(R.O, X, unsigned(R.constant().getZExtValue() - oddBits(R)));
}

/// `x << 7` is `(x << 8) >> 1`, with one limb more to hold what comes back.
static Val overshoot(const Request &R) {
  const Shape &S = R.Result;
  unsigned Width = S.limb().Bits, Back = Width - oddBits(R);
  Val X = shiftWholeLimbs(
      R, resize(R[0], S.withBits(S.Bits + Width), getInfo(R.O).Extension));
  return resize(R.O == Op::shl ? shiftByOnes(Op::lshr, X << Width, Back)
                               : shiftByOnes(Op::shl, X, Back) >> Width,
                S);
}

static bool suitsLoop(const Request &R) {
  return !R[1].constant() || oddBits(R) > 2;
}

static Val shiftLimbsThenLoop(Op O, Val X, Val Amount) {
  const Shape &S = X.shape();
  unsigned Width = S.limb().Bits;
  Distance By(S, pin(zext(Amount, countShape(S))));
  X = shift(O, pin(X), By.Limbs * Width);
  for (auto [Step, Taken] : By.Steps)
    X = select(Taken, shift(O, X, Step * Width), X);
  return shiftInLoop(O, X, By.Bits);
}

/// Turns by whole limbs, and then by single bits, whichever way is shorter.
static Val rotateByOnes(const Request &R) {
  const Shape &S = R.Result;
  int Width = S.limb().Bits, Left = leftwardsOf(R);
  int Whole = (Left + (Width - 1) / 2) / Width * Width, Rest = Left - Whole;
  Val X = funnelLimbs(true, R[0], R[0], S.B.constant(S, Whole % S.Bits));
  for (int I = 0; I != std::abs(Rest); ++I) {
    X = pin(X);
    X = funnelLimbs(Rest > 0, X, X, S.B.constant(S, 1));
  }
  return X;
}

void lowering::addLimbShifts(Catalogue &C) {
  OpList All{Op::shl, Op::lshr, Op::ashr};
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Limbs);
  };
  auto Funnel = [](auto &R) { return shiftLimbs(R.O, R[0], R[1]); };
  Add("funnel the limbs", All).first().when(isPlain).is(Funnel);
  Add("funnel the limbs", All)
      .when([](auto &R) { return !isPlain(R); })
      .is(Funnel);
  Add("add to itself", Op::shl)
      .byConstant()
      .when([](auto &R) { return R.constant().isOne(); })
      .pins(0)
      .is([](auto &R) { return R[0] + R[0]; });
  Add("one bit at a time", All)
      .byConstant()
      .when([](auto &R) {
        return R.constant().ugt(1) && isFewSteps(R, oddBits(R));
      })
      .is([](auto &R) {
        return shiftByOnes(R.O, shiftWholeLimbs(R, R[0]), oddBits(R));
      });
  Add("a limb too far, and back", All)
      .byConstant()
      .when([](auto &R) {
        const Shape &S = R.Result;
        unsigned Width = S.limb().Bits;
        return 2 * oddBits(R) > Width && isFewSteps(R, Width - oddBits(R)) &&
               S.withBits(S.Bits + Width).K == Shape::Limbs;
      })
      .is(overshoot);
  Add("whole limbs, then a loop", All).scalar().when(suitsLoop).is([](auto &R) {
    return shiftLimbsThenLoop(R.O, R[0], R[1]);
  });
  Add("whole limbs, then a loop, in a helper", All)
      .scalar()
      .when([](auto &R) { return suitsLoop(R) && mayShiftInHelper(R); })
      .is([](auto &R) {
        const Shape &S = R.Result;
        return S.B.callHelper(getInfo(R.O).Name + "." + S.Type.getName(),
                              {R[0], zext(R[1], countShape(S))}, S,
                              [O = R.O](ArrayRef<Val> X) {
                                return shiftLimbsThenLoop(O, X[0], X[1]);
                              });
      });
  Add("rotate one bit at a time", {Op::fshl, Op::fshr})
      .byConstant()
      .when([](auto &R) {
        return isRotation(R) && !hasBarrelShifter(R) &&
               isFewSteps(R, R.Result.limb().Bits / 2);
      })
      .pins(0)
      .is(rotateByOnes);
}
