//===- Shifts.cpp - Shift and rotate with no barrel shifter ---------------===//
//
// A table may shift by a few constants only, or not at all. No record leads
// back to itself: each emits what the table has, or asks for a shorter shift.
// A right shift ends in sums and compares.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include <queue>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Code that writes out more single steps than this is not worth pricing.
constexpr unsigned MaxSteps = 256;

static unsigned amountOf(const Request &R) {
  return R.constant().getLimitedValue(R.Result.Bits - 1);
}

/// The one instruction for \p O by \p Amount.
static Val emitBy(Op O, ArrayRef<Val> Values, unsigned Amount) {
  const Shape &S = Values[0].shape();
  SmallVector<Val, 3> Args(Values);
  Args.push_back(S.B.constant(S, Amount));
  return S.B.emit(O, Args, S);
}

/// The amounts, all less than the width, that rules name and \p S has for \p O.
static SmallVector<unsigned> findSteps(Op O, const Shape &S) {
  SmallVector<unsigned> Steps;
  for (int64_t Amount : S.B.T.getConstants(O, S.Type))
    if (Amount > 0 && Amount < S.Bits && S.B.has(O, S, Amount))
      Steps.push_back(Amount);
  return Steps;
}

/// The longest of those that goes no further than \p Amount, or zero.
static unsigned findStep(Op O, const Shape &S, unsigned Amount) {
  unsigned Longest = 0;
  for (unsigned Step : findSteps(O, S))
    if (Step <= Amount)
      Longest = Step;
  return Longest;
}

static Val shiftInSteps(Op O, Val X, unsigned Amount) {
  for (unsigned Step = findStep(O, X.shape(), Amount); Step <= Amount;
       Amount -= Step)
    X = emitBy(O, X, Step);
  return shift(O, X, Amount);
}

static bool takesSteps(const Request &R) {
  unsigned Step = findStep(R.O, R.Result, amountOf(R));
  return Step && amountOf(R) / Step <= MaxSteps;
}

namespace {
/// The cheapest way to turn a register to the left by each amount.
class Rotations {
public:
  explicit Rotations(const Shape &S);

  static bool exist(const Shape &S) {
    return any_of(
        Ops, [&](Op O) { return S.B.has(O, S) || !findSteps(O, S).empty(); });
  }
  std::optional<uint64_t> cost(unsigned Left) const {
    return Best[Left].Cost != UINT64_MAX ? std::optional(Best[Left].Cost)
                                         : std::nullopt;
  }
  Val turn(Val X, unsigned Left) const;

private:
  static constexpr Op Ops[] = {Op::rotl, Op::rotr, Op::fshl, Op::fshr};
  struct Move {
    uint64_t Cost = UINT64_MAX;
    Op O = Op::none;
    unsigned By = 0;
  };
  unsigned leftwards(Move M) const {
    return M.O == Op::rotl || M.O == Op::fshl ? M.By : Best.size() - M.By;
  }

  /// The last move of each way, with the cost of them all.
  SmallVector<Move, 64> Best;
};
} // namespace

Rotations::Rotations(const Shape &S) : Best(S.Bits) {
  auto MoveBy = [&](Op O, unsigned By) {
    APInt Amount(S.Bits, By);
    return Move{std::max(S.B.T.getCost({O, S.Type, {}, &Amount}), 1u), O, By};
  };
  std::priority_queue<std::pair<int64_t, unsigned>> Open;
  auto Arrive = [&](unsigned From, Move M) {
    unsigned At = (From + leftwards(M)) % S.Bits;
    if ((M.Cost += Best[From].Cost) < Best[At].Cost) {
      Best[At] = M;
      Open.push({-int64_t(M.Cost), At});
    }
  };
  Best[0].Cost = 0;
  Open.push({0, 0});
  SmallVector<Move> Steps;
  for (Op O : Ops) {
    for (unsigned By : findSteps(O, S))
      Steps.push_back(MoveBy(O, By));
    for (unsigned By = 1; By != S.Bits && S.B.has(O, S); ++By)
      if (S.B.has(O, S, By))
        Arrive(0, MoveBy(O, By));
  }
  while (!Open.empty()) {
    unsigned From = Open.top().second;
    Open.pop();
    for (Move M : Steps)
      Arrive(From, M);
  }
}

Val Rotations::turn(Val X, unsigned Left) const {
  for (unsigned Bits = Best.size(); Left && !X.builder().overspends();) {
    Move M = Best[Left];
    X = pin(X);
    X = getInfo(M.O).isPattern() ? emitBy(M.O, X, M.By)
                                 : emitBy(M.O, {X, X}, M.By);
    Left = (Left + Bits - leftwards(M)) % Bits;
  }
  return X;
}

/// Turns as much of the way as pays, masks, and shifts the rest.
static Val rotateAndMask(const Request &R) {
  unsigned Bits = R.Result.Bits, Amount = amountOf(R), Part = 0;
  Rotations Ways(R.Result);
  auto Left = [&](unsigned N) { return R.O == Op::shl ? N : Bits - N; };
  uint64_t Least = UINT64_MAX;
  for (unsigned N = Amount; N; --N)
    if (auto Cost = Ways.cost(Left(N)); Cost && *Cost + Amount - N < Least) {
      Least = *Cost + Amount - N;
      Part = N;
    }
  if (!Part)
    return {};
  APInt All = APInt::getAllOnes(Bits);
  return shift(R.O,
               Ways.turn(R[0], Left(Part)) &
                   (R.O == Op::shl ? All << Part : All.lshr(Part)),
               Amount - Part);
}

/// The funnel shift that gives the register \p Distance bits above the lowest
/// of its two operands, or Op::none.
static Op findFunnel(const Shape &S, unsigned Distance) {
  if (S.B.has(Op::fshr, S, Distance))
    return Op::fshr;
  return S.B.has(Op::fshl, S, S.Bits - Distance) ? Op::fshl : Op::none;
}

static unsigned distanceOf(const Request &R) {
  return R.O == Op::shl ? R.Result.Bits - amountOf(R) : amountOf(R);
}

static Val funnelIn(const Request &R) {
  const Shape &S = R.Result;
  unsigned Distance = distanceOf(R);
  Val X = R[0], Fill = S.B.constant(S, 0);
  if (R.O == Op::ashr) {
    X = pin(X);
    Fill = Distance == 1 ? X >> (S.Bits - 1) : signFill(X);
  }
  Op O = findFunnel(S, Distance);
  return emitBy(O, {R.O == Op::shl ? X : Fill, R.O == Op::shl ? Fill : X},
                O == Op::fshr ? Distance : S.Bits - Distance);
}

static bool takesSign(const Request &R) {
  return amountOf(R) == R.Result.Bits - 1;
}

static Val doubleRepeatedly(Val A, unsigned Amount) {
  for (; Amount; --Amount)
    A = A + A;
  return A;
}

static Val doubleInHelper(const Request &R) {
  unsigned N = amountOf(R);
  return R.builder().callHelper(
      "shl." + R.Result.Type.getName() + ".by." + Twine(N), R[0], R.Result,
      [N](ArrayRef<Val> X) { return doubleRepeatedly(X[0], N); });
}

static APInt signBit(const Request &R) {
  return APInt::getSignMask(R.type().Bits);
}

/// Adding the sign bit maps the signed range onto the unsigned one, in order.
static Val shiftBiased(const Request &R) {
  Val Biased = (R[0] ^ signBit(R)) >> R[1];
  return Biased - (R.builder().constant(R.Result, signBit(R)) >> R[1]);
}

static Val clearSignCopies(const Request &R) {
  Val Copies = ashr(R.builder().constant(R.Result, signBit(R)), R[1]);
  Val Kept = ~(Copies + Copies);
  return ashr(R[0], R[1]) & Kept;
}

/// Moves the top bit of \p X into the bottom of \p Taken.
static void takeTopBit(Val &X, Val &Taken) {
  Val Top = zext(slt(X, 0), X.shape());
  Taken = Taken + Taken + Top;
  X = X + X;
}

static Val collectTopBits(ArrayRef<Val> Args) {
  const Shape &S = Args[0].shape();
  Val X = Args[0], Taken = S.B.constant(S, 0);
  // A shift by the width or more is poison, but must still end.
  Val Done = binary(Op::umin, Args[1], int64_t(S.Bits - 1));
  S.B.repeat(
      {&X, &Taken, &Done},
      [&] {
        takeTopBit(X, Taken);
        Done = Done + 1;
        return ne(Done, int64_t(S.Bits));
      },
      S.Bits / 2.0);
  return Taken;
}

static bool shiftsRight(const Request &R) {
  return R.can(Op::lshr) || R.can(Op::ashr) ||
         findStep(Op::lshr, R.Result, 1) || findStep(Op::ashr, R.Result, 1);
}

static Val shiftInStages(const Request &R) {
  Val A = R[0];
  for (unsigned Step = 1; Step < A.bits(); Step *= 2) {
    Val Taken = ne(R[1] & int64_t(Step), 0);
    A = select(Taken, shift(R.O, A, Step), A);
  }
  return A;
}

Val lowering::shiftInLoop(Op O, Val X, Val Count) {
  Builder &B = X.builder();
  unsigned Width = Count.bits();
  double Trips =
      Count.constant() ? Count.constant()->getLimitedValue(Width) : Width / 2.0;
  // Poison may be any number, and the loop should still end soon.
  Count = freeze(Count) & APInt::getLowBitsSet(Width, Log2_32_Ceil(Width));
  B.when(ne(Count, 0), &X, [&] {
    B.repeat(
        {&X, &Count},
        [&] {
          X = shift(O, X, 1u);
          Count = Count - 1;
          return ne(Count, 0);
        },
        Trips);
  });
  return X;
}

static bool suitsLoop(const Request &R) {
  return (!R[1].constant() || R.constant().ugt(2)) &&
         (R.O == Op::shl || findStep(Op::lshr, R.Result, 1) ||
          findStep(Op::ashr, R.Result, 1));
}

static Val loopInHelper(const Request &R) {
  return R.builder().callHelper(
      getInfo(R.O).Name + "." + R.Result.Type.getName(), R.Args, R.Result,
      [O = R.O](ArrayRef<Val> X) { return shiftInLoop(O, X[0], X[1]); });
}

static void addConstantShifts(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Register).byConstant();
  };
  OpList All{Op::shl, Op::lshr, Op::ashr};
  Add("out of range", All)
      .first()
      .when([](auto &R) { return R.constant().uge(R.Result.Bits); })
      .is([](auto &R) { return R.builder().poison(R.Result); });
  Add("in steps", All).when(takesSteps).is([](auto &R) {
    return shiftInSteps(R.O, R[0], amountOf(R));
  });
  Add("rotate and mask", {Op::shl, Op::lshr})
      .when([](auto &R) { return Rotations::exist(R.Result); })
      .is(rotateAndMask);
  Add("funnel", All)
      .when([](auto &R) {
        return findFunnel(R.Result, distanceOf(R)) != Op::none &&
               (R.O != Op::ashr || !takesSign(R));
      })
      .is(funnelIn);
  Add("compare with zero", {Op::lshr, Op::ashr})
      .when(takesSign)
      .is([](auto &R) {
        return resize(slt(R[0], 0), R.Result, getInfo(R.O).Extension);
      });
  Add("negate the sign bit", Op::ashr).when(takesSign).is([](auto &R) {
    return -(R[0] >> amountOf(R));
  });
  Add("shift the sign in, and mask", Op::lshr)
      .when([](auto &R) {
        return findStep(Op::ashr, R.Result, 1) && amountOf(R) <= MaxSteps;
      })
      .is([](auto &R) {
        return shiftInSteps(Op::ashr, R[0], amountOf(R)) &
               APInt::getLowBitsSet(R.Result.Bits, R.Result.Bits - amountOf(R));
      });
  Add("the upper half of a product", Op::lshr)
      .when(
          [](auto &R) { return R.has(Op::umul_high) || R.has(Op::umul_lohi); })
      .is([](auto &R) {
        const Shape &S = R.Result;
        APInt Factor = APInt::getOneBitSet(S.Bits, S.Bits - amountOf(R));
        return S.B.emit(Op::umul_high, {R[0], S.B.constant(S, Factor)}, S);
      });
  Add("collect the top bits", Op::lshr)
      .when([](auto &R) {
        return !shiftsRight(R) && canAdd(R) &&
               R.Result.Bits - amountOf(R) <= MaxSteps;
      })
      .pins(0)
      .is([](auto &R) {
        Val X = R[0], Taken = R.builder().constant(R.Result, 0);
        for (unsigned I = amountOf(R); I != R.Result.Bits; ++I)
          takeTopBit(X, Taken);
        return Taken;
      });

  Add("double", Op::shl).when(canAdd).pins(0).is([](auto &R) {
    return doubleRepeatedly(R[0], amountOf(R));
  });
  Add("double in a helper", Op::shl).when(canAdd).scalar().is(doubleInHelper);
  Add("multiply", Op::shl)
      .when([](auto &R) { return R.has(Op::mul); })
      .is([](auto &R) {
        return R[0] * APInt::getOneBitSet(R.Result.Bits, amountOf(R));
      });
}

bool lowering::isRotation(const Request &R) {
  if (R.Result.K > Shape::Limbs)
    return false;
  LimbArray High(R[0]), Low(R[1]);
  return all_of(seq(High.size()),
                [&](unsigned I) { return High[I].value() == Low[I].value(); });
}

unsigned lowering::leftwardsOf(const Request &R) {
  unsigned Bits = R.Result.Bits, Amount = R.constant().urem(Bits);
  return R.O == Op::fshl ? Amount : (Bits - Amount) % Bits;
}

static Op rotationOf(Op Funnel) {
  return Funnel == Op::fshl ? Op::rotl : Op::rotr;
}

static void addRotations(Catalogue &C) {
  auto Add = [&](StringRef Name) -> Expansion & {
    return C.add(Name, {Op::fshl, Op::fshr}).on(Register);
  };
  Add("the table's rewrite of the rotation")
      .on(Integer)
      .first()
      .when([](auto &R) {
        Val Args[] = {R[0], R[2]};
        return Request{rotationOf(R.O), Args, R.Result, {}}.findRewrite() &&
               isRotation(R);
      })
      .is([](auto &R) { return binary(rotationOf(R.O), R[0], R[2]); });
  Add("rotate")
      .when([](auto &R) {
        return isRotation(R) && !R[2].constant() && R.has(rotationOf(R.O));
      })
      .is([](auto &R) {
        return R.builder().emit(rotationOf(R.O), {R[0], R[2]}, R.Result);
      });
  Add("rotate the other way")
      .when([](auto &R) {
        return isRotation(R) && !R[2].constant() &&
               R.has(R.O == Op::fshl ? Op::rotr : Op::rotl);
      })
      .is([](auto &R) {
        const Shape &S = R.Result;
        Val Back = isPowerOf2_32(S.Bits)
                       ? -R[2]
                       : S.B.constant(S, S.Bits) -
                             binary(Op::urem, R[2], int64_t(S.Bits));
        return S.B.emit(R.O == Op::fshl ? Op::rotr : Op::rotl, {R[0], Back}, S);
      });
  Add("rotate in steps")
      .byConstant()
      .when([](auto &R) { return isRotation(R) && Rotations::exist(R.Result); })
      .is([](auto &R) {
        Rotations Ways(R.Result);
        return Ways.cost(leftwardsOf(R)) ? Ways.turn(R[0], leftwardsOf(R))
                                         : Val();
      });
  C.add("a funnel shift", {Op::rotl, Op::rotr})
      .on(Integer | Bit | Cut)
      .first()
      .pins(0)
      .is([](auto &R) {
        return R.builder().op(R.O == Op::rotl ? Op::fshl : Op::fshr,
                              {R[0], R[0], R[1]});
      });
}

void lowering::addShifts(Catalogue &C) {
  addConstantShifts(C);
  addRotations(C);
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Register);
  };
  Add("shift with a bias", Op::ashr)
      .when([](auto &R) {
        return R.can(Op::lshr) || R[1].constant() ||
               (!shiftsRight(R) && !R.Result.isVector());
      })
      .pins(1)
      .is(shiftBiased);
  Add("clear the copies of the sign", Op::lshr)
      .needs(Op::ashr)
      .pins(1)
      .is(clearSignCopies);
  Add("collect the top bits in a loop", Op::lshr)
      .scalar()
      .when([](auto &R) { return !shiftsRight(R); })
      .is([](auto &R) { return collectTopBits({R[0], freeze(R[1])}); });
  Add("collect the top bits in a helper", Op::lshr)
      .scalar()
      .when([](auto &R) { return !shiftsRight(R) && mayShiftInHelper(R); })
      .is([](auto &R) {
        return R.builder().callHelper("lshr.top." + R.Result.Type.getName(),
                                      R.Args, R.Result, collectTopBits);
      });

  OpList All{Op::shl, Op::lshr, Op::ashr};
  Add("a stage for each bit of the amount", All)
      .when([](auto &R) {
        return !R[1].constant() &&
               (R.O == Op::shl ? canAdd(R)
                               : R.builder().T.dependsOnConstant(R.O) ||
                                     !(R.can(Op::lshr) || R.can(Op::ashr)));
      })
      .pinsAll()
      .is(shiftInStages);
  Add("loop over single bits", All).scalar().when(suitsLoop).is([](auto &R) {
    return shiftInLoop(R.O, R[0], R[1]);
  });
  Add("loop over single bits in a helper", All)
      .scalar()
      .when([](auto &R) { return suitsLoop(R) && mayShiftInHelper(R); })
      .is(loopInHelper);
}
