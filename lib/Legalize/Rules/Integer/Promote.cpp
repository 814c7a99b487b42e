//===- Promote.cpp - Perform an operation in a wider integer --------------===//

#include "Legalize/Rules/Integer/Integer.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The arithmetic inside a saturating or overflow-checked operation.
static Op getArithmetic(Op O) {
  switch (O) {
  case Op::sadd_sat:
  case Op::uadd_sat:
  case Op::sadd_with_overflow:
  case Op::uadd_with_overflow:
    return Op::add;
  case Op::ssub_sat:
  case Op::usub_sat:
  case Op::ssub_with_overflow:
  case Op::usub_with_overflow:
    return Op::sub;
  default:
    return Op::mul;
  }
}

static Extension chooseExtension(Op O, ArrayRef<Val> Args, const Shape &Wide) {
  const Shape &S = Args[0].shape();
  Extension Kind = getInfo(O).Extension;
  // Garbage would keep a multiplying loop going.
  if (O == Op::mul && !Args[1].constant() && !hasMultiplier(Wide))
    return Extension::Zero;
  // Either extension keeps the unsigned order, so take the one that is there.
  bool Orders = getInfo(O).Kind == OpKind::Compare || O == Op::umin ||
                O == Op::umax || O == Op::ucmp;
  if (!Orders || Kind != Extension::Zero || S.K != Shape::Limbs)
    return Kind;
  unsigned Bits = S.Bits - (S.numLimbs() - 1) * S.limb().Bits;
  auto All = [&](unsigned Facts::*Size) {
    return all_of(Args, [&](Val V) {
      return V.members().back()->Splat ||
             V.members().back()->Known.*Size <= Bits;
    });
  };
  return All(&Facts::Significant) && !All(&Facts::Active) ? Extension::Sign
                                                          : Kind;
}

Val lowering::promote(Op O, ArrayRef<Val> Args, const Shape &Result,
                      const Shape &Wide) {
  const Shape &S = Args[0].shape();
  Builder &B = S.B;
  Extension Kind = chooseExtension(O, Args, Wide);
  bool Signed = Kind == Extension::Sign;
  unsigned Spare = Wide.Bits - S.Bits;
  auto Widen = [&](unsigned I) { return resize(Args[I], Wide, Kind); };
  auto AtTop = [&](unsigned I) { return resize(Args[I], Wide) << Spare; };
  auto FromTop = [&](Val V) {
    return resize(Signed ? ashr(V, Spare) : V >> Spare, S);
  };

  switch (O) {
  case Op::shl:
  case Op::lshr:
  case Op::ashr:
    return resize(shift(O, Widen(0), Args[1]), S);
  case Op::abs:
    return resize(B.op(O, {Widen(0), B.constant(B.integer(1), 0)}), S);
  case Op::ctlz:
    return zext(zext(B.op(O, {Widen(0), Args[1]}), countShape(Wide)) -
                    int64_t(Spare),
                S);
  case Op::cttz:
    return resize(countZeros(O,
                             Widen(0) | APInt::getOneBitSet(Wide.Bits, S.Bits),
                             /*NonZero=*/true),
                  S);
  case Op::bswap:
    if (Wide.Bits % 8)
      return expand(O, Args, Result);
    [[fallthrough]];
  case Op::bitreverse:
    return FromTop(B.op(O, {Widen(0)}));
  case Op::fshl:
  case Op::fshr: {
    Val Amount = zext(binary(Op::urem, Args[2], int64_t(S.Bits)), Wide);
    return resize(B.op(O, {Widen(0), AtTop(1),
                           O == Op::fshl ? Amount : Amount + int64_t(Spare)}),
                  S);
  }
  case Op::sadd_sat:
  case Op::uadd_sat:
  case Op::ssub_sat:
  case Op::usub_sat: {
    if (O == Op::usub_sat)
      break;
    if (B.can(O, Wide))
      return FromTop(B.op(O, {AtTop(0), AtTop(1)}));
    Val Exact = binary(getArithmetic(O), Widen(0), Widen(1));
    APInt Most = APInt::getLowBitsSet(Wide.Bits, S.Bits - Signed);
    if (!Signed)
      return resize(binary(Op::umin, Exact, Most), S);
    return resize(binary(Op::smax, binary(Op::smin, Exact, Most), ~Most), S);
  }
  case Op::sshl_sat:
  case Op::ushl_sat:
    return FromTop(B.op(O, {AtTop(0), zext(Args[1], Wide)}));
  case Op::smul_fix_sat:
  case Op::umul_fix_sat:
  case Op::sdiv_fix_sat:
  case Op::udiv_fix_sat:
    return FromTop(B.op(O, {AtTop(0), Widen(1), Args[2]}));
  case Op::smul_fix:
  case Op::umul_fix:
  case Op::sdiv_fix:
  case Op::udiv_fix:
    return resize(B.op(O, {Widen(0), Widen(1), Args[2]}), S);
  case Op::smul_with_overflow:
  case Op::umul_with_overflow:
    if (Spare < S.Bits) {
      Val Pair =
          B.op(O, {AtTop(0), Widen(1)}, B.structOf({&Wide, &Wide.condition()}));
      return B.compose(Result, {FromTop(Pair[0]), Pair[1]});
    }
    [[fallthrough]];
  case Op::sadd_with_overflow:
  case Op::uadd_with_overflow:
  case Op::ssub_with_overflow:
  case Op::usub_with_overflow: {
    Val Exact = pin(binary(getArithmetic(O), Widen(0), Widen(1)));
    Val Wrapped = resize(Exact, S);
    return B.compose(Result, {Wrapped, ne(resize(Wrapped, Wide, Kind), Exact)});
  }
  case Op::scmp:
  case Op::ucmp:
    return B.op(O, {Widen(0), Widen(1)}, Result);
  default:
    if (getInfo(O).Kind == OpKind::Compare)
      return compare(O, Widen(0), Widen(1));
  }
  if (Args.size() == 1)
    return resize(B.op(O, {Widen(0)}), S);
  return resize(B.op(O, {Widen(0), Widen(1)}), S);
}
