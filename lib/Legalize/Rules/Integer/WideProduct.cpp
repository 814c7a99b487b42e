//===- WideProduct.cpp - Both halves of a product -------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Halves lowering::multiplyWide(Val A, Val B, bool Signed) {
  Val Pair = A.builder().op(Signed ? Op::smul_lohi : Op::umul_lohi, {A, B},
                            A.shape().twice());
  return {Pair[0], Pair[1]};
}

static Val join(const Request &R, Halves Product) {
  return R.builder().compose(R.Result, {Product.Low, Product.High});
}

/// Some backends trade a product for this many shifts, even on the wide type,
/// where each has carries.
constexpr unsigned MaxTradedDigits = 8;

/// A backend sees one block at a time, and keeps a constant's no-op cast where
/// it is.
static Val hideFactor(Val C) {
  const Shape &S = C.shape();
  Builder &B = S.B;
  if (!C->Splat || S.isVector() || B.isAttempting() ||
      B.block()->isEntryBlock() || !B.isNative(Op::bitcast, C, S) ||
      SignedDigits::of(*C->Splat).count() > MaxTradedDigits)
    return C;
  auto *Cast = B.insert(new BitCastInst(C.value(), S.IR));
  Cast->moveBefore(B.function().getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Cast->dropLocation();
  return B.leaf(S, Cast);
}

static Halves emitBothHalves(Val A, Val B, bool Signed) {
  Val Pair = A.builder().emit(Signed ? Op::smul_lohi : Op::umul_lohi,
                              {A, hideFactor(B)}, A.shape().twice());
  // Its operands are pinned.
  Pair[0]->Pinned = Pair[1]->Pinned = true;
  return {Pair[0], Pair[1]};
}

/// The high half of an unsigned product, by long multiplication on digits so
/// small that the product of two, plus two more, fits the register.
static Val multiplyDigits(Val A, Val B) {
  const Shape &S = A.shape();
  unsigned Width = S.Bits / 2, N = divideCeil(S.Bits, Width);
  APInt Mask = APInt::getLowBitsSet(S.Bits, Width);
  SmallVector<Val, 3> X, Y;
  for (unsigned I = 0; I != N; ++I) {
    X.push_back(A >> I * Width & Mask);
    Y.push_back(B >> I * Width & Mask);
  }
  Val Zero = S.B.constant(S, 0), High = Zero;
  SmallVector<Val, 6> Sum(2 * N, Zero);
  for (unsigned I = 0; I != N; ++I) {
    Val Carry = Zero;
    for (unsigned J = 0; J != N; ++J) {
      Val Column = X[J] * Y[I] + Sum[I + J] + Carry;
      bool Last = I + J == 2 * N - 2;
      Sum[I + J] = Last ? Column : Column & Mask;
      Carry = Last ? Zero : Column >> Width;
    }
    Sum[I + N] = Carry;
  }
  for (unsigned I = 0, Place = 0; I != 2 * N; ++I, Place += Width)
    High = High | (Place >= S.Bits ? Sum[I] << (Place - S.Bits)
                                   : Sum[I] >> (S.Bits - Place));
  return High;
}

static bool fitsLowHalf(const Request &R) {
  Val A = R[0], B = R[1];
  return R.isSigned() ? A.significantBits() + B.significantBits() <= A.bits()
                      : A.isZero() || B.isZero() ||
                            A.activeBits() + B.activeBits() <= A.bits();
}

static Val extendLowHalf(const Request &R) {
  Val Low = pin(R[0] * R[1]);
  return join(R, {Low, R.isSigned() ? signFill(Low)
                                    : R.builder().constant(R.type(), 0)});
}

static Val byDigits(const Request &R) {
  Val High = multiplyDigits(R[0], R[1]);
  return correctSigns(R, {R[0] * R[1], High}, /*Signed=*/false);
}

/// Whether a product of twice the width is not built from this one.
static bool canDouble(const Request &R) {
  const Shape &S = R.type();
  return !S.isLeaf() || S.isCondition() ||
         findWiderRegister(Op::mul, S, 2 * S.Bits) ||
         !(S.isVector() || multipliesWithin(S));
}

static Val inTwiceTheWidth(const Request &R) {
  const Shape &S = R.type(), &Wide = S.withBits(2 * S.Bits);
  Extension Kind = getInfo(R.O).Extension;
  Val X = resize(R[0], Wide, Kind);
  Val Product = pin(X * resize(R[1], Wide, Kind));
  return join(R, {resize(Product, S), resize(Product >> S.Bits, S)});
}

static bool isDear(const Request &R) {
  return R.builder().T.getCost(R.O, R.type().Type) > 1;
}

void lowering::addWideProducts(Catalogue &C) {
  auto Add = [&](StringRef Name, unsigned Forms) -> Expansion & {
    return C.add(Name, {Op::umul_lohi, Op::smul_lohi}).on(Forms);
  };
  C.add("low half of a full product", Op::mul)
      .on(Register)
      .when(
          [](auto &R) { return R.has(Op::umul_lohi) || R.has(Op::smul_lohi); })
      .pinsAll()
      .is([](auto &R) {
        return emitBothHalves(R[0], R[1], !R.has(Op::umul_lohi)).Low;
      });
  Add("narrow factors", Integer | Bit)
      .first()
      .when(fitsLowHalf)
      .is(extendLowHalf);
  auto ByInstruction = [](auto &R) {
    return join(R, emitBothHalves(R[0], R[1], R.isSigned()));
  };
  Add("the instruction", Register)
      .first()
      .when([](auto &R) { return R.has(R.O) && !isDear(R); })
      .pinsAll()
      .is(ByInstruction);
  Add("the instruction", Register)
      .when([](auto &R) { return R.has(R.O) && isDear(R); })
      .pinsAll()
      .is(ByInstruction);
  Add("in twice the width", Integer | Bit).when(canDouble).is(inTwiceTheWidth);
  Add("correct for the signs", Register)
      .when([](auto &R) {
        return R.has(R.isSigned() ? Op::umul_lohi : Op::smul_lohi);
      })
      .pinsAll()
      .is([](auto &R) {
        return correctSigns(R, emitBothHalves(R[0], R[1], !R.isSigned()),
                            !R.isSigned());
      });
  Add("digits of half the width", Register)
      .when([](auto &R) {
        return R.can(Op::mul) ||
               (multipliesWithin(R.type()) && !hasFullProduct(R.type()));
      })
      .pinsAll()
      .is(byDigits);
}
