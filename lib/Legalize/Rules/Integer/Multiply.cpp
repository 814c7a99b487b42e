//===- Multiply.cpp - Multiply at any width, with or without a multiplier -===//

#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Code that writes out more limb products, or shifted limbs, is not worth
/// pricing.
constexpr unsigned MaxProducts = 140, MaxTerms = 256;
/// Up to this many limbs, a helper does without loops over them.
constexpr unsigned MaxHelperLimbs = 4;

/// The limb products that count towards the product.
static uint64_t countProducts(const Request &R) {
  uint64_t N = R.type().numLimbs();
  uint64_t X = activeLimbs(R[0]), Y = activeLimbs(R[1]);
  uint64_t Beyond = X + Y > N ? X + Y - N : 0;
  return X * Y - Beyond * (Beyond - 1) / 2;
}

static bool canWriteOut(const Request &R) {
  const Shape &S = R.type();
  return S.K != Shape::Memory && countProducts(R) <= MaxProducts &&
         (!S.isVector() || hasMultiplier(S));
}

/// Whether shifts and adds stand a chance: each digit is dearer than a
/// multiplier's plain instruction.
static bool hasFewDigits(const Request &R) {
  const Shape &S = R.type();
  uint64_t Digits = SignedDigits::of(R.constant()).count();
  if (!hasMultiplier(S))
    return Digits <= 2 || Digits * S.numLimbs() <= MaxTerms;
  return Digits <= std::max({S.B.T.getCost(Op::mul, S.limb().Type),
                             S.B.T.getCost(Op::umul_lohi, S.limb().Type),
                             hasFullProduct(S) ? 1u : 4u});
}

static Val shiftAndAdd(const Request &R) {
  return sumShifts(R[0], SignedDigits::of(R.constant()));
}

/// Whether the product may be left to a helper of ours.
static bool suitsHelper(const Request &R) {
  return R.type().numLimbs() <= MaxHelperLimbs && !findIntegerRoutine(R);
}

static Val shiftAndAddInHelper(const Request &R) {
  const Shape &S = R.type();
  const Shape &Used = S.withBits(activeLimbs(R[0]) * S.limb().Bits);
  std::string From = Used == S ? "" : Used.Type.getName() + ".to.";
  return S.B.callHelper(
      "mul." + From + S.Type.getName() + ".by." +
          toString(R.constant(), 16, /*Signed=*/false),
      resize(R[0], Used), S,
      [&S, Digits = SignedDigits::of(R.constant())](ArrayRef<Val> X) {
        return sumShifts(zext(X[0], S), Digits);
      });
}

static Val inOneLimb(const Request &R) {
  const Shape &Limb = R.type().limb();
  Val X = resize(R[0], Limb);
  return zext(X * resize(R[1], Limb), R.Result);
}

/// Whether the factors fit a limb each, and the type is two.
template <unsigned (Val::*Size)() const> static bool widens(const Request &R) {
  return R.type().numLimbs() == 2 &&
         std::max((R[0].*Size)(), (R[1].*Size)()) <= R.type().limb().Bits;
}

static bool isSerialWidening(const Request &R) {
  return widens<&Val::activeBits>(R) && !hasMultiplier(R.type());
}

static Val widenSerially(const Request &R) {
  const Shape &S = R.type();
  return S.B.callHelper(
      "mul." + S.limb().Type.getName() + ".to." + S.Type.getName(),
      {R[0][0], R[1][0]}, S,
      [](ArrayRef<Val> X) { return multiplyWideSerially(X[0], X[1]); });
}

/// The limbs of \p V below those that only repeat its sign.
static unsigned signedLimbs(Val V) {
  return divideCeil(V.significantBits(), V.shape().limb().Bits);
}

static bool isShortSigned(Val V) {
  const Shape &S = V.shape();
  return S.K == Shape::Limbs && signedLimbs(V) < activeLimbs(V) &&
         (S.numLimbs() > 2 || !hasFullProduct(S));
}

/// A negative factor of K limbs is the same limbs read as unsigned, less
/// 2^(K limbs). So multiply by those, and take off the other factor shifted up.
static Val multiplyByShortSigned(const Request &R) {
  const Shape &S = R.type();
  Val A = R[0], B = R[1], Zero = S.B.constant(S.limb(), 0);
  if (!isShortSigned(B))
    std::swap(A, B);
  unsigned Kept = signedLimbs(B);
  A = pin(A);
  SmallVector<Val, 8> Short(map_range(B.members().take_front(Kept), pin));
  Val Sign = signFill(Short.back());
  Short.resize(S.numLimbs(), Zero);
  Val Product = A * S.B.compose(S, Short);
  SmallVector<Val, 8> Excess(Kept, Zero);
  for (Val Limb : A.members().drop_back(Kept))
    Excess.push_back(Limb & Sign);
  return Product - S.B.compose(S, Excess);
}

static Val inHelper(const Request &R, Val (*Body)(ArrayRef<Val>)) {
  return R.builder().callHelper("mul." + R.Result.Type.getName(), R.Args,
                                R.Result, Body);
}

static Val checkUpperHalf(const Request &R) {
  auto [Low, High] = multiplyWide(R[0], R[1], R.isSigned());
  Val Overflows = R.isSigned() ? ne(High, signFill(Low)) : ne(High, 0);
  return R.builder().compose(R.Result, {Low, Overflows});
}

/// The bits of the limbs that hold the exact product.
static unsigned exactBits(const Request &R) {
  return alignTo(R.isSigned() ? R[0].significantBits() + R[1].significantBits()
                              : R[0].activeBits() + R[1].activeBits(),
                 R.type().limb().Bits);
}

static Val checkExactProduct(const Request &R) {
  const Shape &Wide = R.type().withBits(std::max(exactBits(R), R.type().Bits));
  Extension Kind = getInfo(R.O).Extension;
  Val A = resize(R[0], Wide, Kind), Exact = pin(A * resize(R[1], Wide, Kind));
  Val Wrapped = resize(Exact, R.type());
  return R.builder().compose(R.Result,
                             {Wrapped, ne(resize(Wrapped, Wide, Kind), Exact)});
}

/// Limbs whose product would lie above the top are not multiplied: it overflows
/// unless one of them is zero.
static Val checkUpperLimbs(const Request &R) {
  const Shape &S = R.type();
  Val A = R[0], B = R[1], Sign = A ^ B;
  if (R.isSigned()) {
    A = negateBySign(A, A);
    B = negateBySign(B, B);
  }
  Val Lost = S.B.constant(S.limb(), 0), Upper = Lost;
  for (unsigned I = 1, N = S.numLimbs(); I != N; ++I) {
    Upper = Upper | A[N - I];
    Lost = Lost | select(ne(B[I], 0), Upper, 0);
  }
  Val Magnitude = multiplyLimbs(A, B, /*Unroll=*/true, &Lost);
  if (!R.isSigned())
    return S.B.compose(R.Result, {Magnitude, ne(Lost, 0)});
  Val Product = negateBySign(Magnitude, Sign);
  Val WrongSign = slt(Product ^ Sign, 0);
  WrongSign = WrongSign & ne(Magnitude, 0);
  return S.B.compose(R.Result, {Product, WrongSign | ne(Lost, 0)});
}

/// What the operands alone decide.
static void addShortcuts(Catalogue &C) {
  auto Add = [&](StringRef Name, unsigned Forms) -> Expansion & {
    return C.add(Name, Op::mul).on(Forms).first();
  };
  Add("zero", Limbs)
      .when([](auto &R) { return R[0].isZero() || R[1].isZero(); })
      .is([](auto &R) { return R.builder().constant(R.Result, 0); });
  Add("constant last", Register | Limbs)
      .when([](auto &R) { return R[0].constant().has_value(); })
      .is([](auto &R) {
        std::optional<APInt> A = R[0].constant(), B = R[1].constant();
        return A && B ? R.builder().constant(R.Result, *A * *B) : R[1] * R[0];
      });
  Add("shift", Register | Limbs)
      .byConstant()
      .when([](auto &R) {
        return R.constant().isPowerOf2() || R.constant().isNegatedPowerOf2();
      })
      .is(shiftAndAdd);
  Add("in one limb", Limbs)
      .when([](auto &R) {
        return R[0].activeBits() + R[1].activeBits() <= R.type().limb().Bits;
      })
      .is(inOneLimb);
  Add("signed full product", Limbs)
      .when([](auto &R) {
        return widens<&Val::significantBits>(R) &&
               !widens<&Val::activeBits>(R) && hasMultiplier(R.type());
      })
      .is([](auto &R) {
        auto [Low, High] = multiplyWide(R[0][0], R[1][0], /*Signed=*/true);
        return R.builder().compose(R.Result, {Low, High});
      });
}

void lowering::addMultiplications(Catalogue &C) {
  addShortcuts(C);
  auto Add = [&](StringRef Name, unsigned Forms) -> Expansion & {
    return C.add(Name, Op::mul).on(Forms);
  };
  Add("shifts and adds", Register | Limbs)
      .byConstant()
      .when(hasFewDigits)
      .is(shiftAndAdd);
  Add("shifts and adds in a helper", Register | Limbs)
      .byConstant()
      .scalar()
      .when([](auto &R) {
        return !hasMultiplier(R.type()) && hasFewDigits(R) && suitsHelper(R);
      })
      .is(shiftAndAddInHelper);
  Add("loop over the bits", Register)
      .scalar()
      .when([](auto &R) { return !hasMultiplier(R.type()) && suitsHelper(R); })
      .is([](auto &R) {
        return inHelper(
            R, [](ArrayRef<Val> X) { return multiplySerially(X[0], X[1]); });
      });
  // A long multiplication would ask for this very product.
  Add("loop over the bits", Limbs)
      .scalar()
      .when([](auto &R) { return isSerialWidening(R) && suitsHelper(R); })
      .is(widenSerially);
  Add("short signed factor", Limbs)
      .when([](auto &R) { return isShortSigned(R[0]) || isShortSigned(R[1]); })
      .is(multiplyByShortSigned);
  Add("long multiplication", Limbs)
      .when([](auto &R) { return !isSerialWidening(R) && canWriteOut(R); })
      .is([](auto &R) { return multiplyLimbs(R[0], R[1], /*Unroll=*/true); });
  Add("long multiplication in a helper", Limbs)
      .scalar()
      .when([](auto &R) {
        // A call takes more instructions than three products.
        return !isSerialWidening(R) && suitsHelper(R) &&
               (countProducts(R) > 3 || !hasFullProduct(R.type()));
      })
      .is([](auto &R) {
        return inHelper(R, [](ArrayRef<Val> X) {
          return multiplyLimbs(X[0], X[1], /*Unroll=*/true);
        });
      });
  Add("long multiplication in loops", Limbs)
      .scalar()
      .when([](auto &R) { return R.type().numLimbs() > MaxHelperLimbs; })
      .is([](auto &R) { return multiplyLimbs(R[0], R[1], /*Unroll=*/false); });

  OpList Checked{Op::smul_with_overflow, Op::umul_with_overflow};
  C.add("check the upper limbs", Checked)
      .on(Limbs)
      .when(canWriteOut)
      .pinsAll()
      .is(checkUpperLimbs);
  C.add("check the exact product", Checked)
      .on(Limbs)
      .when([](auto &R) { return exactBits(R) < 2 * R.type().Bits; })
      .is(checkExactProduct);
  C.add("check the upper half", Checked).pinsAll().is(checkUpperHalf);
}
