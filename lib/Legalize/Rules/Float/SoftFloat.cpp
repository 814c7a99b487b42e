//===- SoftFloat.cpp - Unpacking and rounding -----------------------------===//

#include "Legalize/Rules/Float/SoftFloat.h"
#include "llvm/IR/Function.h"
#include <algorithm>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

const Shape &lowering::wholeRegisters(Builder &B, int Bits) {
  const Shape &S = B.integer(std::max(Bits, 2));
  return B.integer(S.numLimbs() * S.limb().Bits);
}

SoftFormat::SoftFormat(Builder &B, VT Type)
    : B(B), Type(Type), F(Type.getFltSemantics()), P(F.Precision),
      Word(wholeRegisters(B, F.packedBits())),
      Rest(wholeRegisters(B, std::clamp(B.word().Bits, 8u, Word.Bits))),
      Power(wholeRegisters(B, std::max<int>(F.ExponentBits + 3, Rest.Bits))),
      Small(B.function().hasOptSize()) {
  assert(int(Word.Bits) >= P + 5 && "products and roots count on spare bits");
}

int SoftFormat::widestWith(Op O) const {
  int Widest = 0;
  for (VT Register : B.T.getRegisterTypes())
    if (Register.isScalarInteger() && Register != VT::i1 &&
        B.has(O, B.shape(Register)))
      Widest = std::max<int>(Widest, Register.getScalarSizeInBits());
  return Widest;
}

Val SoftFormat::decode(Val Stored) const {
  if (!F.storesLeadingOne())
    return zext(Stored, Word);
  // Like the x87, take a number whose leading one is missing for a NaN, and a
  // subnormal that has one for a number with field 1.
  Val Head = bitsFrom(Stored, P, Power), HasOne = hasBit(Stored, P - 1);
  Val IsTiny = eq(Head & F.maxField(), 0);
  Val Packed = zext(Head | zext(IsTiny & HasOne, Power), Word) << (P - 1);
  Packed = Packed | fraction(resize(Stored, Word));
  Val Invalid = Packed | word(F.quietNaN());
  return select(IsTiny | HasOne, Packed, Invalid);
}

Val SoftFormat::encode(Val Packed) const {
  const Shape &Stored = B.integer(F.StoredBits);
  if (!F.storesLeadingOne())
    return resize(Packed, Stored);
  Val Head = bitsFrom(Packed, P - 1, Power) << 1;
  Head = Head | zext(ne(field(Packed), 0), Power);
  Head = zext(Head, Stored) << (P - 1);
  return Head | zext(fraction(Packed), Stored);
}

Val SoftFormat::leftAligned(Val X, const Shape &To) const {
  return bitsFrom(X, P - int(To.Bits), To) | APInt::getSignMask(To.Bits);
}

Val SoftFormat::compareField(Op Predicate, Val X, int Low, int High) const {
  // The range moves to the start of the signed numbers. The fraction's bits
  // below the field change nothing, so they stay.
  auto Scaled = [&](int Field) {
    return (APInt(Power.Bits, Field) << (Power.Bits - F.ExponentBits)) ^
           APInt::getSignMask(Power.Bits);
  };
  return compare(Predicate, (top(X) << 1) - Scaled(Low), Scaled(High - Low));
}

/// \p X is not zero.
static Val leadingZeros(Val X) {
  Builder &B = X.builder();
  return B.op(Op::ctlz, {X, B.constant(B.integer(1), 1)});
}

Val SoftFormat::countShortfall(Val Significand) const {
  if (!widestWith(Op::ctlz) || (Small && !Word.isLeaf()))
    return {};
  return zext(leadingZeros(Significand), Power) - (Word.Bits - P);
}

void SoftFormat::normalize(Parts &X, function_ref<void()> First) const {
  Val *Both[] = {&X.Significand, &X.Exponent};
  detour(eq(X.Exponent, 0), Odds::Rare, Both, [&] {
    if (First)
      First();
    X.Significand = X.Significand ^ word(F.leadingOne());
    X.Exponent = B.constant(Power, 1);
    if (Val Count = countShortfall(X.Significand)) {
      X.Significand = X.Significand << Count;
      X.Exponent = X.Exponent - Count;
      return;
    }
    B.repeat(Both, [&] {
      X.Significand = X.Significand << 1;
      X.Exponent = X.Exponent - 1;
      return lacksBit(X.Significand, P - 1);
    });
  });
}

SoftFloat::SoftFloat(VT Type, const Shape &Returned)
    : SoftFormat(Returned.B, Type), Result(B.poison(Returned)),
      End(B, &Result) {}

Val SoftFloat::finish(Val Last) {
  Result = Last;
  End.place();
  return Result;
}

void SoftFloat::giveIf(Val Condition, Odds Chance, function_ref<Val()> Value) {
  End.jumpIf(Condition, Chance, [&] { Result = Value(); });
}

void SoftFloat::giveIf(Val Condition, Operand Value, Odds Chance) {
  giveIf(Condition, Chance, [&] { return Value.as(Result.shape()); });
}

void SoftFloat::giveUnlessFinite(ArrayRef<Parts> Operands,
                                 function_ref<Val()> IfInfinite) {
  Val Any = B.constant(Word.condition(), 0);
  for (const Parts &X : Operands)
    Any = Any | eq(X.Exponent, F.maxField());
  giveIf(Any, Odds::Rare, [&] {
    for (const Parts &X : Operands)
      detour(eq(X.Exponent, F.maxField()), Odds::Even, {}, [&] {
        giveIf(ne(fraction(X.Packed), 0), Odds::Even,
               [&] { return X.Packed | word(F.quietBit()); });
      });
    return IfInfinite();
  });
}

void SoftFloat::normalizeOrGive(Parts &X, function_ref<Val()> IfZero) {
  normalize(X, [&] { giveIf(isZero(X.Packed), Odds::Usual, IfZero); });
}

/// Divides \p X by 2^LowBits, which may be less than one.
SoftFloat::Inexact SoftFloat::split(Val X, int LowBits) {
  Val Zero = B.constant(Rest, 0);
  Inexact Parts{bitsFrom(X, LowBits, Word), Zero, Zero};
  int Excess = LowBits - int(Rest.Bits);
  if (LowBits > 0)
    Parts.Rest = bitsFrom(X, Excess, Rest);
  if (Excess > 0) {
    Val Lost = resize(X, B.integer(Excess));
    Parts.Lost = zext(Excess > int(Rest.Bits) ? ne(Lost, 0) : Lost, Rest);
  }
  return Parts;
}

/// Takes a full significand from the top of \p X, which is not zero.
/// \p Exponent goes from that of X's top bit to that of its leading one.
SoftFloat::Inexact SoftFloat::splitNormalized(Val X, Val &Exponent) {
  const int Bits = X.bits();
  if (widestWith(Op::ctlz) || !X.isLeaf()) {
    Val Count = zext(leadingZeros(X), Exponent.shape());
    Exponent = Exponent - Count;
    return split(X << Count, Bits - P);
  }
  // A search that shifts as it goes is shorter than a count without branches.
  for (int Step = bit_floor(unsigned(Bits - 1)); Step; Step /= 2)
    detour(eq(X >> (Bits - Step), 0), Odds::Even, {&X, &Exponent}, [&] {
      X = X << Step;
      Exponent = Exponent - Step;
    });
  return split(X, Bits - P);
}

/// Divides a significand \p X, which may be negated, by 2^Count. The lowest bit
/// of the Rest is clear. Where less than a quarter would be left, the helper
/// ends with \p IfNegligible.
SoftFloat::Inexact SoftFloat::shiftRight(Val X, Val Count, Val IfNegligible) {
  const int Near = bit_floor(Rest.Bits), Step = Near / 2;
  if (Near > P + 1) {
    giveIf(ugt(Count, P + 1), IfNegligible, Odds::Rare);
  } else {
    // Most counts are within one register. Others get there in steps, which
    // keep what they drop in the lowest bit. That ends up far below a half.
    detour(uge(Count, Near), Odds::Rare, {&X, &Count}, [&] {
      giveIf(ugt(Count, P + 1), IfNegligible);
      B.repeat({&X, &Count}, [&] {
        Val Dropped = zext(ne(resize(X, B.integer(Step)), 0), Word);
        X = ashr(X, Step) | Dropped;
        Count = Count - Step;
        return uge(Count, Near);
      });
    });
  }
  Count = zext(Count, Rest);
  if (Count.isLeaf()) {
    // Saying that it is near spares a shift of several limbs its selects.
    Count = B.leaf(Rest, Count.value());
    Count->Known.Active = Log2_32(Near);
    Count->Pinned = true;
  }
  // Shifting twice keeps each amount in range when Count is zero.
  Val Back = Near == int(Rest.Bits) ? Count ^ (Near - 1)
                                    : B.constant(Rest, Rest.Bits - 1) - Count;
  return {ashr(X, Count), resize(X, Rest) << 1 << Back, B.constant(Rest, 0)};
}

void SoftFloat::shiftLeftOnce(Inexact &X) {
  X.Whole = X.Whole << 1;
  X.Whole = X.Whole | bitsFrom(X.Rest, Rest.Bits - 1, Word);
  X.Rest = X.Rest << 1;
}

/// Rounds \p X and adds it to \p Head, which is the sign and an exponent field
/// that is one too low. The leading one makes up for that, and a carry out of
/// the fraction goes on into the field, at most up to infinity.
Val SoftFloat::nearest(Val Head, const Inexact &X) {
  Val Rounded = Head + X.Whole;
  Rounded = Rounded + bitsFrom(X.Rest, Rest.Bits - 1, Word);
  // A tie has gone up. If that made it odd, it should have gone down.
  if (X.MayTie)
    detour(eq(X.Rest, APInt::getSignMask(Rest.Bits)), Odds::Rare, &Rounded,
           [&] { Rounded = Rounded & ~zext(eq(X.Lost, 0), Word); });
  return Rounded;
}

/// \p Exponent is the field of a normal number.
Val SoftFloat::roundNormal(Val Sign, Val Exponent, const Inexact &X) {
  return nearest(Sign | zext(Exponent - 1, Word) << (P - 1), X);
}

/// \p Exponent is biased, signed, and may be out of range on either side.
Val SoftFloat::roundInLine(Val Sign, Val Exponent, const Inexact &X) {
  giveIf(uge(Exponent - 1, F.maxField() - 1), Odds::Rare, [&] {
    giveIf(lowering::compare(Op::icmp_sgt, Exponent, 0), Odds::Even,
           [&] { return Sign | word(F.infinity()); });
    Inexact Tiny = shiftRight(X.Whole, -(Exponent - 1), Sign);
    Tiny.Lost = X.Rest | X.Lost;
    return nearest(Sign, Tiny);
  });
  return roundNormal(Sign, Exponent, X);
}

/// Likewise, in a helper that all operations on the format share.
Val SoftFloat::round(Val Sign, Val Exponent, const Inexact &X) {
  if (Exponent.shape() != Power)
    return roundInLine(Sign, Exponent, X);
  // The sign rides on the significand, so that fewer registers are passed.
  Val Signed = X.Whole | Sign, Sticky = zext(ne(X.Lost, 0), Rest);
  return B.callHelper(
      "pack." + Type.getName(), {Signed, X.Rest | Sticky, Exponent}, Word,
      [Type = Type](ArrayRef<Val> Args) {
        SoftFloat Soft(Type, Args[0].shape());
        Val Sign = Soft.sign(Args[0]);
        Inexact X{Args[0] ^ Sign, Args[1], Soft.B.constant(Soft.Rest, 0)};
        return Soft.finish(Soft.roundInLine(Sign, Args[2], X));
      });
}
