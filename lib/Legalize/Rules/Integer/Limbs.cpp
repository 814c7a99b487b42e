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

const Shape &lowering::countShape(const Shape &S) {
  unsigned Bits = bit_width(S.Bits);
  bool HasLimbs = !S.isVector() || S.isLeaf() || S.K == Shape::Limbs;
  return HasLimbs && Bits <= S.limb().Bits ? S.limb() : S.withBits(Bits);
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
  return LimbArray::generate(S, Limb, &Carry);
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
  return LimbArray::generate(R.Result, [&](Index I) {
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
    return LimbArray::generate(
        R.Result, [&](Index I) { return binary(R.O, A[I], B[I]); });
  });
  Add("chain of carries", {Op::add, Op::sub}).is([](auto &R) {
    return addOrSubtract(R.O, R[0], R[1]);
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
