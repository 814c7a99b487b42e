//===- Base.cpp - Build the simplest operations from one another ----------===//
//
// Each record needs what it uses, so none can lead back to itself. A table is
// valid only if each scalar register has each operation or its stand-in, and
// then some record applies; a vector register falls back on its lanes.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Whether the registers have \p Step or its stand-in.
static bool hasOrBuilds(const Request &R, Op Step) {
  return R.can(Step) || R.can(getInfo(Step).StandIn);
}

bool lowering::canAdd(const Request &R) { return hasOrBuilds(R, Op::add); }

static APInt signBit(const Request &R) {
  return APInt::getSignMask(R.type().Bits);
}

/// Inverts a condition. Where it has no xor, \p P does it on the 0 or 1 in an
/// \p S.
static Val invert(Val Holds, CmpInst::Predicate P, const Shape &S) {
  if (S.B.has(Op::xor_, Holds.shape()))
    return ~Holds;
  Val Bit = zext(Holds, S);
  Val Bound = S.B.constant(S, !CmpInst::isTrueWhenEqual(P));
  return ICmpInst::isGT(P) || ICmpInst::isGE(P) ? compare(getOp(P), Bound, Bit)
                                                : compare(getOp(P), Bit, Bound);
}

/// Compares by swapping the operands, inverting the result, or both. Returns
/// null if the table has none of those compares.
static Val compareAlike(CmpInst::Predicate P, Val A, Val B) {
  const Shape &S = A.shape();
  for (bool Invert : {false, true})
    for (bool Swap : {false, true}) {
      CmpInst::Predicate Q = Invert ? CmpInst::getInversePredicate(P) : P;
      Q = Swap ? CmpInst::getSwappedPredicate(Q) : Q;
      Op O = getOp(Q);
      if (!S.B.can(O, S) ||
          (Invert && S.isVector() && !S.B.has(Op::xor_, S.condition())))
        continue;
      Val Holds = Swap ? compare(O, B, A) : compare(O, A, B);
      return Invert ? invert(Holds, Q, S) : Holds;
    }
  return {};
}

static Val compareDifference(const Request &R) {
  Val Difference = R[0] ^ R[1];
  return R.O == Op::icmp_eq ? ult(Difference, 1) : ugt(Difference, 0);
}

static Val compareFlipped(const Request &R) {
  Val A = R[0] ^ signBit(R);
  return compareAlike(ICmpInst::getFlippedSignednessPredicate(predicateOf(R)),
                      A, R[1] ^ signBit(R));
}

void lowering::addBaseOperations(Catalogue &C) {
  auto Add = [&](StringRef Name, Op O) -> Expansion & {
    return C.add(Name, O).on(Register).needs(getInfo(O).StandIn);
  };
  Add("subtract the negative", Op::add).is([](auto &R) {
    return R[0] - -R[1];
  });
  Add("add the negative", Op::sub).byConstant().first().is([](auto &R) {
    return R[0] + -R.constant();
  });
  Add("add the complement and one", Op::sub).needs(Op::xor_).is([](auto &R) {
    return R[0] + ~R[1] + 1;
  });
  Add("subtract from all ones", Op::xor_)
      .byConstant()
      .first()
      .when([](auto &R) { return R.constant().isAllOnes(); })
      .is([](auto &R) { return R[1] - R[0]; });
  Add("either less both", Op::xor_)
      .when([](auto &R) { return hasOrBuilds(R, Op::and_); })
      .pinsAll()
      .is([](auto &R) {
        Val Either = R[0] | R[1];
        return Either - (R[0] & R[1]);
      });
  // a | b and a & b differ by a ^ b, and add up to a + b.
  for (Op O : {Op::and_, Op::or_}) {
    Add("the other, and xor", O).needs(Op::xor_).pinsAll().is([](auto &R) {
      return binary(getInfo(R.O).StandIn, R[0], R[1]) ^ R[0] ^ R[1];
    });
    Add("the sum less the other", O).needs(Op::sub).pinsAll().is([](auto &R) {
      return R[0] - binary(getInfo(R.O).StandIn, R[0], R[1]) + R[1];
    });
  }

  OpList Compares(getVariants(Op::icmp));
  C.add("swap or invert", Compares).on(Register).first().is([](auto &R) {
    return compareAlike(predicateOf(R), R[0], R[1]);
  });
  C.add("order the difference", {Op::icmp_eq, Op::icmp_ne})
      .on(Register)
      .is(compareDifference);
  C.add("flip the sign bits", Compares)
      .on(Register)
      .when([](auto &R) { return ICmpInst::isRelational(predicateOf(R)); })
      .is(compareFlipped);
}
