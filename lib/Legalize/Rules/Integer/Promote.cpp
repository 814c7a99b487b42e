//===- Promote.cpp - Perform an operation in a wider integer --------------===//

#include "Legalize/Rules/Integer/Integer.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

const Shape *lowering::findWiderRegister(Op O, const Shape &S,
                                         unsigned MinBits) {
  const Shape *Best = nullptr;
  for (VT R : S.B.T.getWorkingTypes())
    if (R.isInteger() && R.getScalarSizeInBits() >= MinBits &&
        R.changeElementType(S.Type.getScalarType()) == S.Type &&
        S.B.Rules.allows(O, R) &&
        (!Best || R.getScalarSizeInBits() < Best->Bits))
      Best = &S.B.shape(R);
  return Best;
}

/// The register that a Promote rule names for \p R, or null.
static const Shape *findPromoted(const Request &R) {
  const Shape &S = R.type();
  if (!S.isLeaf() ||
      (S.B.action(R.O, S) != Action::Promote && !S.B.T.dependsOnConstant(R.O)))
    return nullptr;
  VT To = S.B.T.getPromotedType(R.question());
  // A partial register is a rival of the others, and no sure way.
  return To.isValid() && !S.B.Rules.isPartialInteger(To) ? &S.B.shape(To)
                                                         : nullptr;
}

/// The wider lanes that \p R must be done in, or null.
static const Shape *findRequired(const Request &R) {
  const Shape &S = R.type(), *To = findPromoted(R);
  if (S.isLeaf() && S.isCondition() && R.O != Op::select)
    return &S.withBits(2);
  return To && To->Type.isInteger() && *To == S.withBits(To->Bits) ? To
                                                                   : nullptr;
}

static const Shape *findWider(const Request &R) {
  const Shape &S = R.type();
  if (!S.isLeaf())
    return S.numLimbs() == 1 ? &S.limb()
                             : &S.withBits(S.numLimbs() * S.limb().Bits);
  const Shape *Required = findRequired(R);
  return Required ? Required : findWiderRegister(R.O, S, S.Bits + 1);
}

static Extension chooseExtension(const Request &R, const Shape &Wide) {
  const Shape &S = R.type();
  Extension Kind = getInfo(R.O).Extension;
  // Garbage would keep a multiplying loop going.
  if (R.O == Op::mul && !R[1].constant() && !hasMultiplier(Wide))
    return Extension::Zero;
  // Either extension keeps the unsigned order, so take the one that is there.
  bool Orders = getInfo(R.O).Kind == OpKind::Compare || R.O == Op::umin ||
                R.O == Op::umax || R.O == Op::ucmp;
  if (!Orders || Kind != Extension::Zero || S.K != Shape::Limbs)
    return Kind;
  unsigned Bits = S.Bits - (S.numLimbs() - 1) * S.limb().Bits;
  auto All = [&](unsigned Facts::*Size) {
    return all_of(R.Args, [&](Val V) {
      return V.members().back()->Splat ||
             V.members().back()->Known.*Size <= Bits;
    });
  };
  return All(&Facts::Significant) && !All(&Facts::Active) ? Extension::Sign
                                                          : Kind;
}

Widened::Widened(const Request &R)
    : Request(R), Wide(*findWider(R)), Kind(chooseExtension(R, Wide)),
      SpareBits(Wide.Bits - R.type().Bits) {
  assert(Wide.Bits > R.type().Bits && "promotion widens");
}

void lowering::addWidened(Catalogue &C, const OpList &Ops,
                          Expansion::Tier WithSpareBits, Expansion::Code Body) {
  StringRef Name = "in a wider integer";
  C.add(Name, Ops)
      .on(Bit | Register)
      .first()
      .when([](auto &R) { return findRequired(R) != nullptr; })
      .is(Body);
  C.add(Name, Ops)
      .on(Register)
      .when([](auto &R) { return !findRequired(R) && findWider(R); })
      .is(Body);
  Expansion &Filled = C.add(Name, Ops).on(Spare);
  Filled.Rank = WithSpareBits;
  Filled.is(Body);
}

/// For operations whose low bits are right once their operands are extended.
static Val extendOperands(const Request &R) {
  Widened W(R);
  SmallVector<Val, 2> Args{W.extended(0)};
  if (R.Args.size() == 2)
    Args.push_back(W.extended(1));
  if (getInfo(R.O).Kind == OpKind::Compare)
    return compare(R.O, Args[0], Args[1]);
  return getInfo(R.O).KeyOperand == 0 ? R.builder().op(R.O, Args, R.Result)
                                      : W.narrow(W.again(Args));
}

/// Logic can be done in other lanes, if no poison spreads from lane to lane.
static Val inOtherLanes(const Request &R) {
  const Shape &To = *findPromoted(R);
  Val A = bitcast(freeze(R[0]), To);
  return bitcast(binary(R.O, A, bitcast(freeze(R[1]), To)), R.Result);
}

void lowering::addPromotions(Catalogue &C) {
  OpList Plain{Op::add,  Op::sub,  Op::mul,  Op::udiv, Op::sdiv,  Op::urem,
               Op::srem, Op::and_, Op::or_,  Op::xor_, Op::smin,  Op::smax,
               Op::umin, Op::umax, Op::scmp, Op::ucmp, Op::ctpop, Op::usub_sat};
  append_range(Plain, getVariants(Op::icmp));
  addWidened(C, Plain, Expansion::First, extendOperands);
  addWidened(C, Op::clmul, Expansion::Priced, extendOperands);
  addWidened(C, {Op::shl, Op::lshr, Op::ashr}, Expansion::First, [](auto &R) {
    Widened W(R);
    return W.narrow(shift(R.O, W.extended(0), R[1]));
  });
  addWidened(C, Op::select, Expansion::First, [](auto &R) {
    Widened W(R);
    Val IfTrue = W.extended(1);
    return W.narrow(select(R[0], IfTrue, W.extended(2)));
  });
  C.add("in other lanes", {Op::and_, Op::or_, Op::xor_})
      .on(Register)
      .first()
      .when([](auto &R) {
        const Shape *To = findPromoted(R);
        return To && To->Type.bitsEq(R.Result.Type);
      })
      .is(inOtherLanes);
}
