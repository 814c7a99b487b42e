//===- Multiply.cpp - Multiply at any width, with or without a multiplier -===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Limits on the limb products that are written out: where each is one or two
/// instructions, where each is a dozen, and where each is a call.
constexpr unsigned MaxCheapProducts = 140, MaxCostlyProducts = 16,
                   MaxCalledProducts = 6;
/// Limits on the shifted limbs that stand for a multiply by a constant: in line
/// where size matters, in line otherwise, and in a helper.
constexpr unsigned MaxSmallTerms = 8, MaxInlineTerms = 16, MaxHelperTerms = 256;
/// Up to this many limbs, a helper does without loops over them.
constexpr unsigned MaxHelperLimbs = 4;
/// The rows that one loop multiplies together, sharing its loads and stores.
constexpr unsigned RowsAtOnce = 4;

bool lowering::hasMultiplier(const Shape &S) {
  const Shape &Limb = S.limb();
  return S.B.can(Op::mul, Limb) || S.B.has(Op::umul_lohi, Limb) ||
         S.B.has(Op::smul_lohi, Limb) ||
         findWiderRegister(Op::mul, Limb, Limb.Bits);
}

/// Emits extend, mul, lshr, trunc: the form in which backends find the multiply
/// that gives both halves.
static Halves emitBothHalves(Val A, Val B, bool Signed) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  Type *Wide = S.IR->getWithNewBitWidth(2 * S.Bits);
  auto Extend = [&](Val V) -> Value * {
    if (V->Splat)
      return ConstantInt::get(Wide, Signed ? V->Splat->sext(2 * S.Bits)
                                           : V->Splat->zext(2 * S.Bits));
    return Build.insert(CastInst::CreateIntegerCast(V.value(), Wide, Signed));
  };
  Value *X = Extend(A), *Y = Extend(B);
  Value *Product = Build.insert(BinaryOperator::CreateMul(X, Y));
  auto Half = [&](Value *V) {
    Val Result = Build.leaf(S, Build.insert(new TruncInst(V, S.IR)));
    Result->Pinned = true;
    return Result;
  };
  Val Low = Half(Product);
  return {Low, Half(Build.insert(BinaryOperator::CreateLShr(
                   Product, ConstantInt::get(Wide, S.Bits))))};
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

Halves lowering::multiplyWide(Val A, Val B, bool Signed) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  if (Signed ? A.significantBits() + B.significantBits() <= S.Bits
             : A.isZero() || B.isZero() ||
                   A.activeBits() + B.activeBits() <= S.Bits) {
    Val Low = pin(A * B);
    return {Low, Signed ? signFill(Low) : Build.constant(S, 0)};
  }
  A = pin(A);
  B = pin(B);
  Op Same = Signed ? Op::smul_lohi : Op::umul_lohi;
  Op Other = Signed ? Op::umul_lohi : Op::smul_lohi;
  if (Build.has(Same, S))
    return emitBothHalves(A, B, Signed);

  if (S.isLeaf() && !S.isCondition() &&
      !findWiderRegister(Op::mul, S, 2 * S.Bits)) {
    // Read as unsigned, a negative factor adds the other to the high half.
    auto Excess = [&] {
      Val First = signFill(A) & B;
      return First + (signFill(B) & A);
    };
    if (Build.has(Other, S)) {
      Halves Product = emitBothHalves(A, B, !Signed);
      return {Product.Low,
              binary(Signed ? Op::sub : Op::add, Product.High, Excess())};
    }
    if (Build.can(Op::mul, S)) {
      Val High = multiplyDigits(A, B);
      return {A * B, Signed ? High - Excess() : High};
    }
    if (S.isVector()) {
      Val Pair = byLanes(Same, {A, B}, Build.structOf({&S, &S}));
      return {Pair[0], Pair[1]};
    }
  }
  const Shape &Wide = S.withBits(2 * S.Bits);
  Extension Kind = Signed ? Extension::Sign : Extension::Zero;
  Val X = resize(A, Wide, Kind);
  Val Product = pin(X * resize(B, Wide, Kind));
  return {resize(Product, S), resize(Product >> S.Bits, S)};
}

/// The limbs of \p V up to the highest that may not be zero.
static unsigned activeLimbs(Val V) {
  return divideCeil(V.activeBits(), V.shape().limb().Bits);
}

/// The limb products that count towards the product of \p A and \p B.
static uint64_t countProducts(Val A, Val B) {
  uint64_t N = A.shape().numLimbs(), X = activeLimbs(A), Y = activeLimbs(B);
  uint64_t Beyond = X + Y > N ? X + Y - N : 0;
  return X * Y - Beyond * (Beyond - 1) / 2;
}

static unsigned maxInlineProducts(const Shape &S) {
  const Shape &Limb = S.limb();
  Builder &B = S.B;
  if (!hasMultiplier(S))
    return MaxCalledProducts;
  bool Cheap = B.has(Op::umul_lohi, Limb) || B.has(Op::smul_lohi, Limb);
  return S.isVector() || (Cheap && !B.function().hasOptSize())
             ? MaxCheapProducts
             : MaxCostlyProducts;
}

/// A * B + C + D, which always fits two limbs.
static Halves multiplyAdd(Val A, Val B, Val C, Val D) {
  Halves Product = multiplyWide(A, B);
  Halves First = addWithCarry(Product.Low, C);
  Halves Second = addWithCarry(First.Low, D);
  return {Second.Low, Product.High + First.High + Second.High};
}

/// Long multiplication, a few rows at a time, in straight code or in loops. In
/// straight code, \p Lost collects the carries out of the top limb.
static Val multiplyLimbs(Val X, Val Y, bool Unroll, Val *Lost = nullptr) {
  if (activeLimbs(X) < activeLimbs(Y))
    std::swap(X, Y);
  const Shape &S = X.shape();
  Builder &Build = S.B;
  int64_t N = S.numLimbs(), Columns = activeLimbs(X), Rows = activeLimbs(Y);
  int64_t Height =
      Unroll || maxInlineProducts(S) == MaxCheapProducts ? RowsAtOnce : 1;
  LimbArray A(pin(X), !Unroll), B(pin(Y), !Unroll);
  LimbArray Sum(S.limb(), N + Height, !Unroll);
  Val Zero = Build.constant(S.limb(), 0);
  Sum.fill(0, N, [&](Index) { return Zero; });

  auto AddRows = [&](Index First, int64_t Count) {
    // Pending holds the limbs from the column at hand upwards.
    SmallVector<Val, RowsAtOnce> Factors, Pending(Count, Zero);
    for (int64_t I = 0; I != Count; ++I)
      Factors.push_back(B[First + I]);
    Index Length = Index(N) - First;
    if (Length.isConstant())
      Length = std::min(Length.Offset, Columns);
    else if (Columns != N)
      Length = binary(Op::umin, Length.value(Build), Columns);
    SmallVector<Val *, RowsAtOnce> State(make_pointer_range(Pending));
    Build.forEach(Length, Unroll, State, [&](Index J) {
      Index Column = First + J;
      Val Limb = A[J];
      Halves Step{Zero, Sum[Column]};
      for (int64_t I = 0; I != Count; ++I) {
        Val Before = std::exchange(Pending[I], Zero);
        int64_t Above = Unroll ? N - 1 - Column.Offset - I : N;
        if (Above < 0 && Lost)
          *Lost = *Lost | Step.High | Before;
        if (Above < 0)
          Step = {Zero, Zero};
        else if (!Above && !Lost)
          Step = {Limb * Factors[I] + Before + Step.High, Zero};
        else
          Step = multiplyAdd(Limb, Factors[I], Before, Step.High);
        if (I)
          Pending[I - 1] = Step.Low;
        else
          Sum.set(Column, Step.Low);
      }
      Pending.back() = Step.High;
    });
    for (int64_t I = 0; I != Count; ++I)
      if (Index At = First + Length + I; Lost && At.Offset >= N)
        *Lost = *Lost | Pending[I];
      else if (Columns != N)
        Sum.set(At, Pending[I]);
  };
  Build.forEach(Rows / Height, Unroll, {},
                [&](Index I) { AddRows(I.value(Build) * Height, Height); });
  if (int64_t Rest = Rows % Height)
    AddRows(Rows - Rest, Rest);
  return Sum.finish(S);
}

/// Multiplies by shifts and adds, or returns null where that does not pay.
static Val multiplyByConstant(Val A, const APInt &C) {
  const Shape &S = A.shape();
  Builder &B = S.B;
  if (hasMultiplier(S) && !C.isZero() && !C.isPowerOf2() &&
      !C.isNegatedPowerOf2())
    return {};
  SignedDigits Digits = SignedDigits::of(C);
  uint64_t N = S.numLimbs(), Terms = Digits.count() * N;
  if (Digits.count() <= 2 ||
      Terms <= (B.function().hasOptSize() ? MaxSmallTerms : MaxInlineTerms))
    return sumShifts(A, Digits);
  if (S.isVector() || N > MaxHelperLimbs || Terms > MaxHelperTerms ||
      B.action(Op::mul, S) == Action::LibCall)
    return {};
  const Shape &Used = S.withBits(std::max(activeLimbs(A), 1u) * S.limb().Bits);
  std::string From = Used == S ? "" : Used.Type.getName() + ".to.";
  return B.callHelper("mul." + From + S.Type.getName() + ".by." +
                          toString(C, 16, /*Signed=*/false),
                      resize(A, Used), S, [&S, Digits](ArrayRef<Val> X) {
                        return sumShifts(zext(X[0], S), Digits);
                      });
}

/// Where the upper limbs of \p B only repeat its sign, multiplies by the others
/// and corrects for the sign. Otherwise returns null.
static Val multiplyByShortSigned(Val A, Val B) {
  const Shape &S = A.shape();
  unsigned Width = S.limb().Bits,
           Limbs = divideCeil(B.significantBits(), Width);
  if (S.K != Shape::Limbs || Limbs >= activeLimbs(B) ||
      (S.numLimbs() == 2 && hasMultiplier(S)))
    return {};
  A = pin(A);
  SmallVector<Val, 8> Short(map_range(B.members().take_front(Limbs), pin));
  Val Sign = signFill(Short.back());
  Short.resize(S.numLimbs(), S.B.constant(S.limb(), 0));
  Val Product = A * S.B.compose(S, Short);
  SmallVector<Val, 8> Excess(Limbs, S.B.constant(S.limb(), 0));
  for (Val Limb : A.members().drop_back(Limbs))
    Excess.push_back(Limb & Sign);
  return Product - S.B.compose(S, Excess);
}

Val lowering::multiply(Val A, Val B) {
  const Shape &S = A.shape(), &Limb = S.limb();
  Builder &Build = S.B;
  unsigned N = S.numLimbs();
  bool Hardware = hasMultiplier(S);
  if (A.constant())
    std::swap(A, B);
  std::optional<APInt> C = B.constant();
  if (C) {
    if (std::optional<APInt> Also = A.constant())
      return Build.constant(S, *Also * *C);
    if (Val V = multiplyByConstant(A, *C))
      return V;
    if (Val V = callIntegerRoutine(Op::mul, {A, B}, /*Unasked=*/false))
      return V;
  }

  if (N == 1) {
    if (const Shape *Wide = findWiderRegister(Op::mul, S, S.Bits))
      return promote(Op::mul, {A, B}, S, *Wide);
    if (Build.has(Op::umul_lohi, S) || Build.has(Op::smul_lohi, S))
      return emitBothHalves(pin(A), pin(B), !Build.has(Op::umul_lohi, S)).Low;
  } else if (A.activeBits() + B.activeBits() <= Limb.Bits) {
    Val X = resize(A, Limb);
    return zext(X * resize(B, Limb), S);
  } else if (A.isZero() || B.isZero()) {
    return Build.constant(S, 0);
  }
  if (S.isVector() && (N == 1 || !Hardware))
    return byLanes(Op::mul, {A, B}, S);
  if (N == 1)
    return Build.callHelper(
        "mul." + S.Type.getName(), {A, B}, S,
        [](ArrayRef<Val> X) { return multiplySerially(X[0], X[1]); });

  if (N == 2 && std::max(A.activeBits(), B.activeBits()) <= Limb.Bits) {
    if (!Hardware)
      return Build.callHelper(
          "mul." + Limb.Type.getName() + ".to." + S.Type.getName(),
          {A[0], B[0]}, S,
          [](ArrayRef<Val> X) { return multiplyWideSerially(X[0], X[1]); });
  } else if (N == 2 && Hardware &&
             std::max(A.significantBits(), B.significantBits()) <= Limb.Bits) {
    Halves Product = multiplyWide(A[0], B[0], /*Signed=*/true);
    return Build.compose(S, {Product.Low, Product.High});
  }
  if (Val V = multiplyByShortSigned(A, B))
    return V;
  if (Val V = multiplyByShortSigned(B, A))
    return V;

  uint64_t Products = countProducts(A, B);
  bool Shared = !Hardware && !C && Products == N * (N + 1) / 2;
  if (S.K != Shape::Memory && !Shared &&
      Products <= std::max(maxInlineProducts(S), C ? N : 0))
    return multiplyLimbs(A, B, /*Unroll=*/true);
  if (S.isVector())
    return byLanes(Op::mul, {A, B}, S);
  if (N > MaxHelperLimbs)
    return multiplyLimbs(A, B, /*Unroll=*/false);
  return Build.callHelper("mul." + S.Type.getName(), {A, B}, S,
                          [](ArrayRef<Val> X) {
                            return multiplyLimbs(X[0], X[1], /*Unroll=*/true);
                          });
}

Halves lowering::multiplyChecked(Val A, Val B, bool Signed) {
  const Shape &S = A.shape();
  if (S.K != Shape::Limbs || S.numLimbs() * S.limb().Bits != S.Bits ||
      countProducts(A, B) > maxInlineProducts(S)) {
    Halves Product = multiplyWide(A, B, Signed);
    return {Product.Low, Signed ? ne(Product.High, signFill(Product.Low))
                                : ne(Product.High, 0)};
  }
  Val Sign = A ^ B;
  if (Signed) {
    A = negateBySign(A, A);
    B = negateBySign(B, B);
  }
  // Limbs whose product would lie above the top are not multiplied.
  Val Lost = S.B.constant(S.limb(), 0), Upper = Lost;
  for (unsigned I = 1, N = S.numLimbs(); I != N; ++I) {
    Upper = Upper | A[N - I];
    Lost = Lost | select(ne(B[I], 0), Upper, 0);
  }
  Val Magnitude = multiplyLimbs(A, B, /*Unroll=*/true, &Lost);
  if (!Signed)
    return {Magnitude, ne(Lost, 0)};
  Val Product = negateBySign(Magnitude, Sign);
  Val WrongSign = slt(Product ^ Sign, 0);
  WrongSign = WrongSign & ne(Magnitude, 0);
  return {Product, WrongSign | ne(Lost, 0)};
}
