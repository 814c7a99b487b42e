//===- Integer.h - Integer rules ------------------------------------------===//
//
// All of these take scalars and whole vector slices alike.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_INTEGER_INTEGER_H
#define MVTKIT_LIB_LEGALIZE_INTEGER_INTEGER_H

#include "Legalize/Core/Limbs.h"
#include "Legalize/Runtime/Routines.h"
#include "Legalize/Select/Expansion.h"

namespace mvtkit::lowering {

/// \name Records, by file
/// @{
void addPartialRegisters(Catalogue &C);
void addWidenings(Catalogue &C);
void addPromotions(Catalogue &C);
void addBaseOperations(Catalogue &C);
void addShifts(Catalogue &C);
void addPairs(Catalogue &C);
void addCarryChains(Catalogue &C);
void addLimbShifts(Catalogue &C);
void addLimbOperations(Catalogue &C);
void addMultiplications(Catalogue &C);
void addWideProducts(Catalogue &C);
void addMultipliers(Catalogue &C);
void addDivisions(Catalogue &C);
void addBitOperations(Catalogue &C);
void addIntrinsics(Catalogue &C);
/// @}

/// A request that is done in a wider integer.
struct Widened : Request {
  explicit Widened(const Request &R);

  const Shape &Wide;
  /// What the operation needs in the spare bits.
  Extension Kind;
  unsigned SpareBits;

  Val extended(unsigned I) const { return resize(Args[I], Wide, Kind); }
  Val narrow(Val V) const { return resize(V, type()); }
  /// At the top of the wider integer, a value overflows when it would have.
  Val atTop(unsigned I) const { return resize(Args[I], Wide) << SpareBits; }
  Val fromTop(Val V) const {
    return narrow(shift(isSigned() ? Op::ashr : Op::lshr, V, SpareBits));
  }
  /// The same operation, on other operands.
  Val again(llvm::ArrayRef<Val> Operands) const {
    return builder().op(O, Operands);
  }
};
/// Adds the records by which \p Body does \p Ops on a Widened: for a Promote
/// rule, for a wider register that has the operation, and for a type with spare
/// bits.
void addWidened(Catalogue &C, const OpList &Ops, Expansion::Tier WithSpareBits,
                Expansion::Code Body);

inline bool isRemainder(Op O) { return O == Op::urem || O == Op::srem; }
inline llvm::CmpInst::Predicate predicateOf(const Request &R) {
  return llvm::CmpInst::Predicate(getInfo(R.O).Predicate);
}
/// The value nearest to the signed \p X between two bounds of one limb.
Val clampInLimb(Val X, const llvm::APInt &Least, const llvm::APInt &Most);
/// Whether the lowest limb has a say in the ordered compare \p P against \p B.
/// It has none in `< 0`.
bool dependsOnLowLimb(llvm::CmpInst::Predicate P, Val B);
/// The routine that a rule asks for, or that every runtime has.
std::optional<Callee> findIntegerRoutine(const Request &R);

/// udiv or sdiv by a constant that is known to leave no remainder.
Val divideExactly(Op O, Val A, const llvm::APInt &D);
/// Minus \p X where \p Sign is negative, otherwise \p X. Both are pinned.
Val negateBySign(Val X, Val Sign);

/// A constant as the fewest powers of two that add and subtract to it.
struct SignedDigits {
  llvm::APInt Plus, Minus;

  static SignedDigits of(const llvm::APInt &C);
  unsigned count() const { return Plus.popcount() + Minus.popcount(); }
};
/// Multiplies by a constant with no multiplier.
Val sumShifts(Val X, const SignedDigits &Digits);
/// The bodies of the helpers that multiply registers with no multiplier, giving
/// one register or two.
Val multiplySerially(Val A, Val B);
Val multiplyWideSerially(Val A, Val B);

/// A number of twice the width.
struct Halves {
  Val Low, High;
};
/// The full product of two values of any one width.
Halves multiplyWide(Val A, Val B, bool Signed = false);
/// The limbs of \p V up to the highest that may not be zero.
inline unsigned activeLimbs(Val V) {
  return llvm::divideCeil(V.activeBits(), V.shape().limb().Bits);
}
/// Long multiplication, in straight code or in loops. In straight code, \p Lost
/// collects the carries out of the top limb.
Val multiplyLimbs(Val X, Val Y, bool Unroll, Val *Lost = nullptr);
/// Whether instructions give both halves of a product of limbs of \p S.
bool hasFullProduct(const Shape &S);
/// Whether a register's products need neither a loop nor a wider register.
bool multipliesWithin(const Shape &Register);
/// The result of \p R, a product with both halves, from that of its operands
/// read as \p Signed says. They are pinned.
Val correctSigns(const Request &R, Halves Product, bool Signed);
/// Whether products of \p S need no loop.
bool hasMultiplier(const Shape &S);
/// The sum of two limbs, and its carry as 0 or 1.
Halves addWithCarry(Val A, Val B);
/// One limb of an add or sub. \p Carry is 0 or 1, before and after.
Val addLimbs(Op O, Val A, Val B, Val &Carry);
/// \p A plus a \p Carry from one of those.
Val addCarry(Val A, Val Carry);
/// Whether the limbs of \p S have an operation with a carry in and out.
bool chainsCarries(const Shape &S);
/// Whether the registers for \p R add or subtract.
bool canAdd(const Request &R);
/// A * B + C + D, which always fits two limbs.
Halves multiplyAdd(Val A, Val B, Val C, Val D);
/// Divides by the loop that suits the width and the table.
Val divideUnsigned(Val A, Val D, bool Remainder);
/// Divides registers with multiplications alone.
Val divideByNewton(Val A, Val D, bool Remainder);

/// The narrowest wider register on which \p O is native, or null.
const Shape *findWiderRegister(Op O, const Shape &S, unsigned MinBits);

/// The narrowest partial register that holds the scalar \p S and has \p O, with
/// this last operand; or null.
const Shape *findPartial(Op O, const Shape &S,
                         const llvm::APInt *Constant = nullptr);
/// Like resize(), but needs no move where \p V has just come from \p Whole.
Val inPartial(Val V, const Shape &Whole, Extension Kind = Extension::Any);

/// Shifts a scalar by one, \p Count times. That register holds less than its
/// own width.
Val shiftInLoop(Op O, Val X, Val Count);
/// Whether a helper may do the shift \p R. Where memory has only words, it
/// would take such a shift to pass arguments there.
inline bool mayShiftInHelper(const Request &R) {
  const Builder &B = R.builder();
  return B.Rules.getStackWord() == 8 ||
         (!B.T.getMaxArgumentRegisters() && !B.T.getMaxReturnRegisters());
}
/// Whether both sides of the funnel shift \p R are one value.
bool isRotation(const Request &R);
/// How far to the left the constant funnel shift \p R goes.
unsigned leftwardsOf(const Request &R);
/// The limb \p High shifted left, or \p Low shifted right, by less than its
/// width, and filled from the other.
Val funnel(bool Left, Val High, Val Low, Val Amount);
/// Likewise for values of several limbs, with no spare bits.
Val funnelLimbs(bool Left, Val High, Val Low, Val Amount);
/// Shifts limbs in registers to the right, where only the lowest limb of the
/// result will be used. That uses each limb once, and so pins none.
Val shiftForLowLimb(Op O, Val X, unsigned Amount);
/// An amount to shift an \p S by, as whole limbs in an index and bits in a
/// limb. They are in range even where \p Amount is poison.
std::pair<Val, Val> splitAmount(const Shape &S, Val Amount);
/// ctlz or cttz, which may give poison for zero if \p NonZero.
Val countZeros(Op O, Val X, bool NonZero = false);
/// A cheap integer, with the lanes of \p S, that holds 0 to the width of \p S.
const Shape &countShape(const Shape &S);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_INTEGER_INTEGER_H
