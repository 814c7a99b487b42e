//===- Scalar.cpp - Integer lanes, and sets of lanes ----------------------===//

#include "Scalar.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace mvtkit::fuzz;

void ScalarUnit::stop(Outcome::Kind Kind, const Twine &Why) {
  if (Status != Outcome::Returned)
    return;
  Status = Kind;
  Reason = Why.str();
}

Lane ScalarUnit::undefined(const ScalarOp &Op, const char *Why) {
  stop(Outcome::Undefined, Why);
  return Lane::poison(Op.Width);
}

Lane ScalarUnit::arbitrary(unsigned Width) {
  if (Reference)
    return Lane(APInt(Width, 0), APInt::getAllOnes(Width));
  return Rng.bits(Width);
}

Lane ScalarUnit::either(const Lane &A, const Lane &B) {
  if (!Reference)
    return Rng.oneIn(2) ? A : B;
  if (A.isPoison() || B.isPoison())
    return Lane::poison(A.width());
  Lane::Kind State =
      A.isSomeNaN() && B.isSomeNaN() ? std::max(A.State, B.State) : Lane::Loose;
  return Lane(A.Bits, A.unknownBits() | B.unknownBits() | (A.Bits ^ B.Bits),
              State);
}

Lane ScalarUnit::select(const Lane &Condition, const Lane &A, const Lane &B) {
  if (Condition.isExact())
    return Condition.Bits.isOne() ? A : B;
  return Condition.isPoison() ? Lane::poison(A.width()) : either(A, B);
}

Lane ScalarUnit::applyFlags(const ScalarOp &Op, const Lane &L) {
  if (!Op.Flags || !Op.To)
    return L;
  ScalarOp Check = Op;
  Check.Code = INTRINSIC(arithmetic_fence);
  Check.Arity = 1;
  Check.From = Op.To;
  return apply(Check, L, L);
}

/// The case of an operand that is poison or loose. The answer may be a larger
/// set than the true one, which hides some mistakes and invents none.
Lane ScalarUnit::applyToSets(const ScalarOp &Op, Operands Args) {
  const Lane &A = *Args[0], &B = *Args[Op.Arity > 1];
  switch (Op.Code) {
  case Instruction::Freeze:
    if (A.isPoison())
      return arbitrary(Op.Width);
    return Reference ? A : A.Bits ^ (Rng.bits(Op.Width) & A.unknownBits());
  case Instruction::Select:
    return applyFlags(Op, select(A, B, *Args[2]));
  case Instruction::SDiv:
  case Instruction::SRem:
    if (B.isExact() && B.Bits.isAllOnes())
      return undefined(Op, "the division may overflow");
    [[fallthrough]];
  case Instruction::UDiv:
  case Instruction::URem:
  case INTRINSIC(sdiv_fix_sat):
  case INTRINSIC(udiv_fix_sat):
    if (!B.isExact() || B.Bits.isZero())
      return undefined(Op, "the divisor may be zero or poison");
    break;
  case INTRINSIC(smul_fix):
  case INTRINSIC(umul_fix):
  case INTRINSIC(sdiv_fix):
  case INTRINSIC(udiv_fix):
    if (Reference)
      return undefined(Op, "the result may not fit");
    break;
  }

  if (any_of(ArrayRef(Args, Op.Arity), [](auto *L) { return L->isPoison(); }))
    return Lane::poison(Op.Width);
  if (Op.From || Op.To)
    return applyFloat(Op, Args);
  if (Op.Flags)
    return Lane::poison(Op.Width);

  APInt UnknownA = A.unknownBits(), UnknownB = B.unknownBits();
  switch (Op.Code) {
  case Instruction::And:
    return Lane(A.Bits & B.Bits, (UnknownA | UnknownB) & (A.Bits | UnknownA) &
                                     (B.Bits | UnknownB));
  case Instruction::Or:
    return Lane(A.Bits | B.Bits, (UnknownA | UnknownB) & (~A.Bits | UnknownA) &
                                     (~B.Bits | UnknownB));
  case Instruction::Xor:
    return Lane(A.Bits ^ B.Bits, UnknownA | UnknownB);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    if (!B.isExact() || B.Bits.uge(Op.Width))
      return Lane::poison(Op.Width);
    [[fallthrough]];
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
  case Instruction::IntToPtr:
  case INTRINSIC(bswap):
  case INTRINSIC(bitreverse):
    // These only move bits, so they move the unknown ones in the same way.
    return Lane(apply(Op, A.Bits, B.Bits).Bits,
                apply(Op, UnknownA, B.Bits).Bits);
  }
  // Some choice of the unknown bits may give poison.
  OperandRole Second = rowOf(Op.Code).Operands[1];
  if (Second == OperandRole::Amount ||
      (Second == OperandRole::Flag && B.Bits.isOne()))
    return Lane::poison(Op.Width);
  return arbitrary(Op.Width);
}

using OverflowFunction = APInt (APInt::*)(const APInt &, bool &) const;

static bool overflows(OverflowFunction F, const APInt &A, const APInt &B) {
  bool Overflow;
  (void)(A.*F)(B, Overflow);
  return Overflow;
}

Lane ScalarUnit::applyInteger(const ScalarOp &Op, Operands Args) {
  const APInt &A = Args[0]->Bits, &B = Args[Op.Arity > 1]->Bits;
  auto Poison = [&] { return Lane::poison(Op.Width); };
  auto Wraps = [&](OverflowFunction Unsigned, OverflowFunction Signed) {
    return (Op.Flags & ScalarOp::NUW && overflows(Unsigned, A, B)) ||
           (Op.Flags & ScalarOp::NSW && overflows(Signed, A, B));
  };
  bool IsExact = Op.Flags & ScalarOp::IsExact;

  switch (Op.Code) {
  case Instruction::Add:
    return Wraps(&APInt::uadd_ov, &APInt::sadd_ov) ? Poison() : A + B;
  case Instruction::Sub:
    return Wraps(&APInt::usub_ov, &APInt::ssub_ov) ? Poison() : A - B;
  case Instruction::Mul:
    return Wraps(&APInt::umul_ov, &APInt::smul_ov) ? Poison() : A * B;
  case Instruction::UDiv:
  case Instruction::URem:
    if (B.isZero())
      return undefined(Op, "division by zero");
    if (Op.Code == Instruction::URem)
      return A.urem(B);
    return IsExact && !A.urem(B).isZero() ? Poison() : A.udiv(B);
  case Instruction::SDiv:
  case Instruction::SRem:
    if (B.isZero() || (A.isMinSignedValue() && B.isAllOnes()))
      return undefined(Op, "the division overflows or is by zero");
    if (Op.Code == Instruction::SRem)
      return A.srem(B);
    return IsExact && !A.srem(B).isZero() ? Poison() : A.sdiv(B);
  case Instruction::Shl:
    if (B.uge(Op.Width) || Wraps(&APInt::ushl_ov, &APInt::sshl_ov))
      return Poison();
    return A.shl(B.getZExtValue());
  case Instruction::LShr:
  case Instruction::AShr:
    if (B.uge(Op.Width) || (IsExact && B.ugt(A.countr_zero())))
      return Poison();
    return Op.Code == Instruction::LShr ? A.lshr(B.getZExtValue())
                                        : A.ashr(B.getZExtValue());
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return Op.Flags & ScalarOp::Disjoint && A.intersects(B) ? Poison() : A | B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::ICmp: {
    unsigned Bits = Op.AddressBits ? Op.AddressBits : A.getBitWidth();
    APInt X = A.trunc(Bits), Y = B.trunc(Bits);
    if (Op.Flags & ScalarOp::SameSign && X.isNegative() != Y.isNegative())
      return Poison();
    return APInt(1, ICmpInst::compare(X, Y, CmpInst::Predicate(Op.Predicate)));
  }
  case Instruction::Trunc:
    if ((Op.Flags & ScalarOp::NUW && !A.isIntN(Op.Width)) ||
        (Op.Flags & ScalarOp::NSW && !A.isSignedIntN(Op.Width)))
      return Poison();
    return A.trunc(Op.Width);
  case Instruction::ZExt:
    if (Op.Flags & ScalarOp::NonNeg && A.isNegative())
      return Poison();
    return A.zext(Op.Width);
  case Instruction::SExt:
    return A.sext(Op.Width);
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    return A.zextOrTrunc(Op.Width);
  case Instruction::Select:
    return A.isOne() ? B : Args[2]->Bits;
  default:
    return applyIntegerIntrinsic(Op, Args);
  }
}

Lane ScalarUnit::applyIntegerIntrinsic(const ScalarOp &Op, Operands Args) {
  const APInt &A = Args[0]->Bits, &B = Args[Op.Arity > 1]->Bits;
  unsigned Width = Op.Width;
  auto WithOverflow = [&](OverflowFunction F) {
    bool Overflow;
    APInt Value = (A.*F)(B, Overflow);
    return Op.Second ? APInt(1, Overflow) : Value;
  };
  auto Order = [&](bool Less) {
    return Less ? APInt::getAllOnes(Width) : APInt(Width, A != B);
  };

  switch (Op.Code) {
  case INTRINSIC(abs):
    return B.isOne() && A.isMinSignedValue() ? Lane::poison(Width) : A.abs();
  case INTRINSIC(ctlz):
  case INTRINSIC(cttz):
    if (B.isOne() && A.isZero())
      return Lane::poison(Width);
    return APInt(Width, Op.Code == INTRINSIC(ctlz) ? A.countl_zero()
                                                   : A.countr_zero());
  case INTRINSIC(ctpop):
    return APInt(Width, A.popcount());
  case INTRINSIC(bswap):
    return A.byteSwap();
  case INTRINSIC(bitreverse):
    return A.reverseBits();
  case INTRINSIC(smin):
    return APIntOps::smin(A, B);
  case INTRINSIC(smax):
    return APIntOps::smax(A, B);
  case INTRINSIC(umin):
    return APIntOps::umin(A, B);
  case INTRINSIC(umax):
    return APIntOps::umax(A, B);
  case INTRINSIC(scmp):
    return Order(A.slt(B));
  case INTRINSIC(ucmp):
    return Order(A.ult(B));
  case INTRINSIC(fshl):
    return A.concat(B).extractBits(Width, Width - Args[2]->Bits.urem(Width));
  case INTRINSIC(fshr):
    return A.concat(B).extractBits(Width, Args[2]->Bits.urem(Width));
  case INTRINSIC(clmul): {
    APInt Product(Width, 0);
    for (unsigned I = 0; I != Width; ++I)
      if (B[I])
        Product ^= A.shl(I);
    return Product;
  }
  case INTRINSIC(sadd_with_overflow):
    return WithOverflow(&APInt::sadd_ov);
  case INTRINSIC(uadd_with_overflow):
    return WithOverflow(&APInt::uadd_ov);
  case INTRINSIC(ssub_with_overflow):
    return WithOverflow(&APInt::ssub_ov);
  case INTRINSIC(usub_with_overflow):
    return WithOverflow(&APInt::usub_ov);
  case INTRINSIC(smul_with_overflow):
    return WithOverflow(&APInt::smul_ov);
  case INTRINSIC(umul_with_overflow):
    return WithOverflow(&APInt::umul_ov);
  case INTRINSIC(sadd_sat):
    return A.sadd_sat(B);
  case INTRINSIC(uadd_sat):
    return A.uadd_sat(B);
  case INTRINSIC(ssub_sat):
    return A.ssub_sat(B);
  case INTRINSIC(usub_sat):
    return A.usub_sat(B);
  case INTRINSIC(sshl_sat):
    return B.uge(Width) ? Lane::poison(Width) : A.sshl_sat(B);
  case INTRINSIC(ushl_sat):
    return B.uge(Width) ? Lane::poison(Width) : A.ushl_sat(B);
  case INTRINSIC(smul_fix):
    return fixedPoint(Op, Args, true, false, false);
  case INTRINSIC(umul_fix):
    return fixedPoint(Op, Args, false, false, false);
  case INTRINSIC(smul_fix_sat):
    return fixedPoint(Op, Args, true, false, true);
  case INTRINSIC(umul_fix_sat):
    return fixedPoint(Op, Args, false, false, true);
  case INTRINSIC(sdiv_fix):
    return fixedPoint(Op, Args, true, true, false);
  case INTRINSIC(udiv_fix):
    return fixedPoint(Op, Args, false, true, false);
  case INTRINSIC(sdiv_fix_sat):
    return fixedPoint(Op, Args, true, true, true);
  case INTRINSIC(udiv_fix_sat):
    return fixedPoint(Op, Args, false, true, true);
  case INTRINSIC(ptrmask):
    return A & ~(~B).zext(Width);
  case INTRINSIC(expect):
  case INTRINSIC(expect_with_probability):
  case INTRINSIC(launder_invariant_group):
  case INTRINSIC(strip_invariant_group):
  case INTRINSIC(threadlocal_address):
    return A;
  default:
    stop(Outcome::Unsupported, "unknown operation");
    return Lane::poison(Width);
  }
}

/// The LangRef lets these round either way.
Lane ScalarUnit::fixedPoint(const ScalarOp &Op, Operands Args, bool Signed,
                            bool Divide, bool Saturate) {
  unsigned Width = Op.Width, Wide = 2 * Width + 2;
  auto Widen = [&](const APInt &X) {
    return Signed ? X.sext(Wide) : X.zext(Wide);
  };
  APInt A = Widen(Args[0]->Bits), B = Widen(Args[1]->Bits);
  APInt One = APInt::getOneBitSet(Wide, Args[2]->Bits.getZExtValue());
  if (Divide && B.isZero())
    return undefined(Op, "division by zero");
  APInt Min = Widen(Signed ? APInt::getSignedMinValue(Width) : APInt(Width, 0));
  APInt Max = Widen(Signed ? APInt::getSignedMaxValue(Width)
                           : APInt::getMaxValue(Width));
  auto Round = [&](APInt::Rounding Direction) -> Lane {
    APInt X = Divide ? APIntOps::RoundingSDiv(A * One, B, Direction)
                     : APIntOps::RoundingSDiv(A * B, One, Direction);
    if (!Saturate && (X.slt(Min) || X.sgt(Max)))
      return undefined(Op, "the result does not fit");
    return APIntOps::smin(APIntOps::smax(X, Min), Max).trunc(Width);
  };
  Lane Down = Round(APInt::Rounding::DOWN);
  return either(Down, Round(APInt::Rounding::UP));
}
