//===- Pairs.cpp - Shorter forms for integers of few limbs ----------------===//
//
// A backend finds its carry flag in a chain of sums, but hardly ever in
// differences or compares. So where the table has uadd_with_overflow and no
// carry operations, these records say the same with sums and selects.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool isPair(const Request &R) {
  return R.type().K == Shape::Limbs && R.type().numLimbs() == 2;
}

static bool hasCarries(const Request &R) {
  return R.type().K == Shape::Limbs && R.has(Op::uadd_with_overflow) &&
         !chainsCarries(R.type());
}

/// Where conditions have registers of their own, it is dear to bring one to an
/// integer, be it by a select.
static bool hasConditionRegisters(const Request &R) {
  return R.type().limb().condition().Register >= 0;
}

static Val subtractPair(const Request &R) {
  Val B = pin(R[1][0]);
  if (hasConditionRegisters(R)) {
    // Adding the subtrahend back carries just if there was a borrow.
    Val Low = pin(R[0][0] - B), Borrow = addWithCarry(Low, B).High;
    return R.builder().compose(R.Result, {Low, R[0][1] - (R[1][1] + Borrow)});
  }
  Val A = pin(R[0][0]), Low = A - B, Borrow = zext(ult(A, B), Low.shape());
  return R.builder().compose(R.Result, {Low, R[0][1] - R[1][1] - Borrow});
}

/// The bits of the limbs that hold either operand, by some measure.
template <unsigned (Val::*Size)() const>
static unsigned span(const Request &R) {
  return alignTo(std::max({(R[0].*Size)(), (R[1].*Size)(), 1u}),
                 R.type().limb().Bits);
}

static unsigned comparedBits(const Request &R) {
  return std::min(span<&Val::activeBits>(R), span<&Val::significantBits>(R));
}

/// Limbs that repeat the sign change neither order, and zeros leave the
/// unsigned one.
static Val compareFewerLimbs(const Request &R) {
  const Shape &Narrow = R.type().withBits(comparedBits(R));
  CmpInst::Predicate P = predicateOf(R);
  if (Narrow.Bits < span<&Val::significantBits>(R))
    P = ICmpInst::getUnsignedPredicate(P);
  Val A = resize(R[0], Narrow);
  return compare(getOp(P), A, resize(R[1], Narrow));
}

/// Picks the limbs that decide, and compares once.
static Val compareDecidingLimbs(const Request &R) {
  Val HighA = pin(R[0][1]), HighB = pin(R[1][1]), Same = eq(HighA, HighB);
  APInt Flip(HighA.bits(), 0);
  Flip.setBitVal(HighA.bits() - 1, ICmpInst::isSigned(predicateOf(R)));
  Val A = select(Same, R[0][0] ^ Flip, HighA);
  return compare(R.O, A, select(Same, R[1][0] ^ Flip, HighB));
}

static Val countInEither(const Request &R) {
  const Shape &Counter = countShape(R.Result);
  bool Leading = R.O == Op::ctlz;
  Val Near = freeze(R[0][Leading]), Count = R.builder().poison(Counter);
  R.builder().when(
      ne(Near, 0), &Count,
      [&] { Count = zext(countZeros(R.O, Near, /*NonZero=*/true), Counter); },
      [&] {
        Count = zext(R.builder().op(R.O, {R[0][!Leading], R[1]}), Counter) +
                int64_t(Near.bits());
      });
  // That lets a product of counts do with one limb.
  if (Count.isLeaf() && !Count.constant())
    Count->Known.Active = bit_width(R.Result.Bits);
  return zext(Count, R.Result);
}

Val lowering::clampInLimb(Val X, const APInt &Least, const APInt &Most) {
  const Shape &S = X.shape(), &Limb = S.limb();
  assert(Least.sle(Most) && Least.getBitWidth() == Limb.Bits);
  X = pin(X);
  Val Low = resize(X, Limb), Fits = eq(sext(Low, S), X);
  Val Sign = resize(signFill(X), Limb);
  Low = select(Fits, Low, Sign ^ APInt::getSignedMaxValue(Limb.Bits));
  if (!Least.isMinSignedValue())
    Low = binary(Op::smax, Low, Least);
  if (!Most.isMaxSignedValue())
    Low = binary(Op::smin, Low, Most);
  return sext(Low, S);
}

static Val limitInLimb(const Request &R) {
  const Shape &Limb = R.Result.limb();
  Val Limit = resize(R[1], Limb), Fits = eq(R[0] >> Limb.Bits, 0);
  return zext(select(Fits, binary(Op::umin, R[0][0], Limit), Limit), R.Result);
}

bool lowering::dependsOnLowLimb(CmpInst::Predicate P, Val B) {
  bool AgainstLeast = ICmpInst::isLT(P) || ICmpInst::isGE(P);
  std::optional<APInt> Low = B[0].constant();
  return !Low || !(AgainstLeast ? Low->isZero() : Low->isAllOnes());
}

void lowering::addPairs(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Limbs).scalar().first();
  };
  Add("add the negative", Op::sub)
      .byConstant()
      .when(hasCarries)
      .is([](auto &R) { return R[0] + -R.constant(); });
  Add("subtract with one borrow", Op::sub)
      .when([](auto &R) {
        return isPair(R) && hasCarries(R) && !R[1][0].isZero();
      })
      .is(subtractPair);

  Add("double", Op::shl)
      .byConstant()
      .when([](auto &R) {
        return R.constant().isOne() && R.type().K == Shape::Limbs &&
               R.has(Op::uadd_with_overflow) &&
               !R.builder().has(Op::fshl, R.Result.limb(), 1);
      })
      .pins(0)
      .is([](auto &R) { return R[0] + R[0]; });
  Add("limit the lowest limb", Op::umin)
      .byConstant()
      .when([](auto &R) {
        return R.type().K == Shape::Limbs && activeLimbs(R[1]) == 1;
      })
      .is(limitInLimb);

  OpList Compares(getVariants(Op::icmp));
  Add("in fewer limbs", Compares)
      .when([](auto &R) {
        return R.type().K == Shape::Limbs && comparedBits(R) < R.type().Bits;
      })
      .is(compareFewerLimbs);
  Add("compare the limbs that decide", Compares)
      .when([](auto &R) {
        return ICmpInst::isRelational(predicateOf(R)) && isPair(R) &&
               hasCarries(R) && R.has(Op::select) &&
               !hasConditionRegisters(R) &&
               dependsOnLowLimb(predicateOf(R), R[1]);
      })
      .is(compareDecidingLimbs);
  Add("count in either limb", {Op::ctlz, Op::cttz})
      .when([](auto &R) { return isPair(R) && !R.builder().wantsSize(); })
      .is(countInEither);
}
