//===- Multiply.cpp - Multiply at any width, with or without a multiplier -===//

#include "Integer/Integer.h"
#include "Vector/Vector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Limits on the limb products written out in line, and in a helper.
constexpr unsigned MaxInlineProducts = 16, MaxUnrolledProducts = 256;
/// Limits on the shifted limbs that stand for a multiply by a constant.
constexpr unsigned MaxInlineTerms = 8, MaxUnrolledTerms = 256;
/// Up to this many limbs, shift-and-add works on whole values.
constexpr unsigned MaxSerialLimbs = 4;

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

/// The fewest powers of two that add or subtract to \p C: each bit position,
/// and whether it is subtracted.
static SmallVector<std::pair<unsigned, bool>> signedDigits(const APInt &C) {
  SmallVector<std::pair<unsigned, bool>> Terms;
  bool Carry = false;
  for (unsigned I = 0, N = C.getBitWidth(); I != N; ++I)
    if (C[I] != Carry) {
      Carry = I + 1 != N && C[I + 1];
      Terms.push_back({I, Carry});
    }
  return Terms;
}

static Val sumShifts(Val A, ArrayRef<std::pair<unsigned, bool>> Terms) {
  if (Terms.size() > 1)
    A = pin(A);
  Val Sum = A.builder().constant(A.shape(), 0);
  for (auto [Bit, Subtract] : reverse(Terms))
    Sum = binary(Subtract ? Op::sub : Op::add, Sum, A << Bit);
  return Sum;
}

static Val shiftAndAdd(Val A, Val B) {
  const Shape &S = A.shape();
  Builder &Build = S.B;
  // The loop ends with the highest bit of B, so that should be the smaller.
  Build.when(ult(A, B), {&A, &B}, [&] { std::swap(A, B); });
  Val Sum = Build.constant(S, 0);
  Build.repeat({&A, &B, &Sum}, [&] {
    Build.when(resize(B, S.condition()), &Sum, [&] { Sum = Sum + A; });
    A = A << 1u;
    B = B >> 1u;
    return ne(B, 0);
  });
  return Sum;
}

/// Long multiplication on the lowest \p Rows limbs of \p Y.
static Val multiplyLimbs(Val X, Val Y, unsigned Rows, bool Unroll) {
  const Shape &S = X.shape();
  Builder &Build = S.B;
  LimbArray A(pin(X), !Unroll), B(pin(Y), !Unroll);
  unsigned N = A.size();
  LimbArray Sum(S.limb(), N, !Unroll);
  Val Zero = Build.constant(S.limb(), 0);
  Sum.fill(0, N, [&](Index) { return Zero; });
  Build.forEach(Rows, Unroll, {}, [&](Index I) {
    Val Factor = B[I], Carry = Zero;
    Build.forEach(Index(N) - I, Unroll, &Carry, [&](Index J) {
      Index Column = I + J;
      if (Column.is(N - 1)) {
        Sum.set(Column, A[J] * Factor + Sum[Column] + Carry);
        return;
      }
      Halves Product = multiplyWide(A[J], Factor);
      Halves First = addWithCarry(Product.Low, Sum[Column]);
      Halves Second = addWithCarry(First.Low, Carry);
      Sum.set(Column, Second.Low);
      Carry = Product.High + First.High + Second.High;
    });
  });
  return Sum.finish(S);
}

Val lowering::multiply(Val A, Val B) {
  const Shape &S = A.shape(), &Limb = S.limb();
  Builder &Build = S.B;
  unsigned N = S.numLimbs();
  bool Hardware = hasMultiplier(S);
  if (A.constant())
    std::swap(A, B);
  std::optional<APInt> C = B.constant();
  std::string Name = "mul." + S.Type.getName();
  if (C) {
    if (std::optional<APInt> Also = A.constant())
      return Build.constant(S, *Also * *C);
    auto Terms = signedDigits(*C);
    if (Terms.size() <= 1 || (!Hardware && Terms.size() * N <= MaxInlineTerms))
      return sumShifts(A, Terms);
    if (!Hardware && !S.isVector() && N <= MaxSerialLimbs &&
        Terms.size() * N <= MaxUnrolledTerms &&
        Build.action(Op::mul, S) != Action::LibCall)
      return Build.callHelper(
          Name + ".by." + toString(*C, 16, false), A, S,
          [Terms](ArrayRef<Val> X) { return sumShifts(X[0], Terms); });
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
  }
  if (S.isVector() && (N == 1 || !Hardware))
    return byLanes(Op::mul, {A, B}, S);
  if (N == 1 || (!Hardware && N <= MaxSerialLimbs))
    return Build.callHelper(Name, {A, B}, S, [](ArrayRef<Val> X) {
      return shiftAndAdd(X[0], X[1]);
    });

  if (N == 2 && std::max(A.activeBits(), B.activeBits()) > Limb.Bits &&
      std::max(A.significantBits(), B.significantBits()) <= Limb.Bits) {
    Halves Product = multiplyWide(A[0], B[0], /*Signed=*/true);
    return Build.compose(S, {Product.Low, Product.High});
  }
  unsigned Columns = divideCeil(A.activeBits(), Limb.Bits);
  unsigned Rows = divideCeil(B.activeBits(), Limb.Bits);
  uint64_t Products =
      std::min<uint64_t>(uint64_t(Columns) * Rows, uint64_t(N) * (N + 1) / 2);
  if (S.K == Shape::Memory)
    return multiplyLimbs(A, B, Rows, /*Unroll=*/false);
  if (Products <= (C || S.isVector() ? MaxUnrolledProducts : MaxInlineProducts))
    return multiplyLimbs(A, B, Rows, /*Unroll=*/true);
  if (S.isVector())
    return byLanes(Op::mul, {A, B}, S);
  bool Unroll = Hardware && N * (N + 1) / 2 <= MaxUnrolledProducts / 4;
  return Build.callHelper(Name, {A, B}, S, [N, Unroll](ArrayRef<Val> X) {
    return multiplyLimbs(X[0], X[1], N, Unroll);
  });
}
