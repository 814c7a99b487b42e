//===- Integer.cpp - Choose how an integer operation is lowered -----------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Driver/Module.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "Legalize/Runtime/Library.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool isShift(Op O) {
  return O == Op::shl || O == Op::lshr || O == Op::ashr;
}

Val lowering::callIntegerRoutine(Op O, ArrayRef<Val> Args, bool Unasked) {
  const Shape &S = Args[0].shape();
  Builder &B = S.B;
  // The routines on two pointers' worth of bits are in every runtime.
  bool Asked = asksForRoutine(B, O, S.Type);
  if (S.isVector() ||
      !(Asked || (Unasked && S.Bits == 2 * B.DL.getPointerSizeInBits())))
    return {};
  std::optional<Callee> Routine =
      findRoutine(B, Asked ? Need::Vouched : Need::IfCertain, O, S.Type);
  if (!Routine)
    return {};
  bool Counts = O == Op::ctpop || O == Op::ctlz || O == Op::cttz;
  const Shape &Int = B.integer(B.Owner.On.IntBits);
  Extension Kind = getInfo(O).Extension == Extension::Zero || Counts
                       ? Extension::Zero
                       : Extension::Sign;
  SmallVector<CArgument, 2> Passed{{Counts ? pin(Args[0]) : Args[0], Kind}};
  if (isShift(O))
    Passed.push_back(zext(Args[1], Int));
  else if (getInfo(O).Opcode)
    Passed.push_back({Args[1], Kind});
  Val Result = callRoutine(*Routine, Passed, Counts ? Int : S);
  if (Routine->IsPaired)
    return Result[O == Op::urem || O == Op::srem];
  Result = zext(Result, S);
  return Counts && O != Op::ctpop
             ? select(ne(Passed[0].V, 0), Result, int64_t(S.Bits))
             : Result;
}

const Shape *lowering::findWiderRegister(Op O, const Shape &S,
                                         unsigned MinBits) {
  const Shape *Best = nullptr;
  for (VT R : S.B.T.getRegisterTypes())
    if (R.isInteger() && R.getScalarSizeInBits() >= MinBits &&
        R.changeElementType(S.Type.getScalarType()) == S.Type &&
        S.B.Rules.allows(O, R) &&
        (!Best || R.getScalarSizeInBits() < Best->Bits))
      Best = &S.B.shape(R);
  return Best;
}

/// Lowers an operation on i1, which mostly is logic.
static Val conditionOp(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const Shape &S = Args[0].shape();
  if (S.B.has(Op::xor_, S) && S.B.has(Op::and_, S))
    switch (O) {
    case Op::add:
    case Op::sub:
    case Op::icmp_ne:
      return Args[0] ^ Args[1];
    case Op::icmp_eq:
      return ~(Args[0] ^ Args[1]);
    case Op::mul:
    case Op::umin:
    case Op::smax:
      return Args[0] & Args[1];
    default:
      break;
    }
  return promote(O, Args, Result, S.withBits(2));
}

/// Follows a Promote rule, or returns null.
static Val promoteByRule(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const Shape &S = Args[0].shape();
  const Shape &To = S.B.shape(S.B.T.getPromotedType(O, S.Type));
  if (To.Type.isInteger() && To == S.withBits(To.Bits))
    return promote(O, Args, Result, To);
  // Logic can be done in other lanes, if no poison spreads from lane to lane.
  if (S.Type.getSizeInBits() != To.Type.getSizeInBits() ||
      (O != Op::and_ && O != Op::or_ && O != Op::xor_))
    return {};
  return bitcast(
      binary(O, bitcast(freeze(Args[0]), To), bitcast(freeze(Args[1]), To)), S);
}

/// Whether \p O on a type with spare bits is best done on all of \p Full.
static bool usesSpareBits(Op O, const Shape &S, const Shape &Full) {
  if (getInfo(O).Opcode || S.B.can(O, Full))
    return true;
  switch (O) {
  case Op::bswap:
    return Full.numLimbs() > 1 && Full.limb().Bits % 8 == 0;
  case Op::bitreverse:
    return Full.numLimbs() > 1;
  case Op::smul_with_overflow:
  case Op::umul_with_overflow:
    return Full.numLimbs() > 1 || 2 * S.Bits <= Full.Bits;
  case Op::fshl:
  case Op::fshr:
  case Op::sshl_sat:
  case Op::ushl_sat:
  case Op::smul_fix:
  case Op::umul_fix:
  case Op::smul_fix_sat:
  case Op::umul_fix_sat:
  case Op::sdiv_fix:
  case Op::udiv_fix:
  case Op::sdiv_fix_sat:
  case Op::udiv_fix_sat:
  case Op::clmul:
    return false;
  default:
    return true;
  }
}

Val lowering::integerOp(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const Shape &S = Args[0].shape();
  Builder &B = S.B;
  if (!S.Type.isInteger())
    return B.fail(Result, "'" + getInfo(O).Name + "' cannot be expanded on " +
                              S.Type.getName() + "; make it legal");
  if (S.isLeaf() && S.isCondition())
    return conditionOp(O, Args, Result);

  bool Divides = getInfo(O).Opcode && getInfo(O).Padding == Neutral::One;
  // Constants make better code than calls; multiply() and divide() know when.
  if (!getInfo(O).LibCall.empty() &&
      (isShift(O) ? S.isLeaf() || !Args[1].constant()
                  : Args.size() < 2 || !Args[1].constant() ||
                        (O != Op::mul && !Divides)))
    if (Val V = callIntegerRoutine(O, Args, /*Unasked=*/false))
      return V;

  if (S.isLeaf()) {
    if (B.action(O, S) == Action::Promote)
      if (Val V = promoteByRule(O, Args, Result))
        return V;
  } else if (unsigned Bits = S.numLimbs() * S.limb().Bits; Bits != S.Bits) {
    const Shape &Full = S.numLimbs() == 1 ? S.limb() : S.withBits(Bits);
    return usesSpareBits(O, S, Full) ? promote(O, Args, Result, Full)
                                     : expand(O, Args, Result);
  }

  if (O == Op::mul)
    return multiply(Args[0], Args[1]);
  if (Divides)
    return divide(O, Args[0], Args[1]);
  if (Val V =
          S.isLeaf() ? expandBase(O, Args, Result) : limbOp(O, Args, Result))
    return V;
  return expand(O, Args, Result);
}
