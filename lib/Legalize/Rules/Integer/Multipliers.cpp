//===- Multipliers.cpp - Products from each kind of multiplier ------------===//
//
// Beside `mul` and the product with both halves, a table may have a product in
// a wider register, its upper half alone, a fixed-point product at one scale,
// or any of these in a narrower register only. The records emit those
// instructions themselves, so that none leads back to another.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A register is multiplied in another of which it is at most so many digits.
constexpr unsigned MaxDigits = 8;

/// The integer registers with the lanes of \p S.
static SmallVector<VT, 8> registersLike(const Shape &S) {
  return SmallVector<VT, 8>(
      make_filter_range(S.B.T.getRegisterTypes(), [&](VT R) {
        return R.isInteger() && R.getScalarSizeInBits() > 1 &&
               R.changeElementType(S.Type.getScalarType()) == S.Type;
      }));
}

namespace {
/// An instruction whose product is wider than the factors that it is given.
struct Widening {
  Op O;
  VT To, From;
  bool Signed;

  /// Multiplies \p A and \p B, extended as \p Kind says, giving a \p Result.
  Val multiply(Val A, Val B, Extension Kind, const Shape &Result) const {
    Builder &Build = Result.B;
    Val X = resize(A, Build.shape(From), Kind);
    Val Product =
        Build.emit(O, {X, resize(B, X.shape(), Kind)}, Build.shape(To));
    return resize(Product, Result, Signed ? Extension::Sign : Extension::Zero);
  }
};
} // namespace

/// The cheapest for factors of that size, of whose product \p Wanted bits
/// count. The plain `mul` of a partial register is one too.
static std::optional<Widening> findWidening(const Shape &S, Facts Factors,
                                            unsigned Wanted) {
  const Target &T = S.B.T;
  if (!T.mayHave(Op::umul_wide) && !T.mayHave(Op::smul_wide) &&
      !T.hasPartialRegisters())
    return std::nullopt;
  std::optional<Widening> Best;
  auto Price = [&](const Widening &W) {
    return std::pair(T.getCost(W.O, W.To, W.O == Op::mul ? VT() : W.From),
                     W.To.getScalarSizeInBits());
  };
  SmallVector<VT, 8> Registers = registersLike(S);
  for (bool Signed : {false, true})
    for (VT To : Registers)
      for (VT From : Registers) {
        uint64_t Size = Signed ? Factors.Significant : Factors.Active;
        Widening W{To == From ? Op::mul
                   : Signed   ? Op::smul_wide
                              : Op::umul_wide,
                   To, From, Signed};
        bool Has = To == From ? S.B.Rules.isPartialInteger(To) &&
                                    S.B.Rules.allows(W.O, To) &&
                                    !T.dependsOnConstant(W.O)
                              : From.bitsLT(To) && T.getAction(W.O, To, From) <=
                                                       Action::Custom;
        if (Has && Size <= From.getScalarSizeInBits() &&
            std::min<uint64_t>(Wanted, 2 * Size) <= To.getScalarSizeInBits() &&
            (!Best || Price(W) < Price(*Best)))
          Best = W;
      }
  return Best;
}

/// For both halves of a product of registers, read as \p Signed says.
static std::optional<Widening> findFullWidening(const Shape &S, bool Signed) {
  return findWidening(
      S, Signed ? Facts{UINT_MAX, S.Bits} : Facts{S.Bits, S.Bits + 1},
      2 * S.Bits);
}

static std::optional<Widening> findWidening(const Request &R) {
  // No pattern can tell the type of two constants.
  if (R[0].constant() && R[1].constant())
    return std::nullopt;
  return findWidening(
      R.Result,
      {std::max(R[0].activeBits(), R[1].activeBits()),
       std::max(R[0].significantBits(), R[1].significantBits())},
      R.Result.Bits);
}

namespace {
/// A fixed-point multiply, as one of integers that are so small that its
/// product is exact.
struct FixedPoint {
  Op O;
  unsigned Scale;
  /// The bits of such an integer.
  unsigned Digit;

  Val emit(Val A, Val B) const {
    Builder &Build = A.builder();
    Constant *Literal =
        ConstantInt::get(Type::getInt32Ty(Build.M.getContext()), Scale);
    return Build.emit(O, {A, B, Build.immediate(Literal)}, A.shape());
  }
};
} // namespace

static SmallVector<FixedPoint, 2> findFixedPoints(const Shape &S) {
  SmallVector<FixedPoint, 2> Found;
  for (Op O :
       {Op::smul_fix_sat, Op::smul_fix, Op::umul_fix_sat, Op::umul_fix}) {
    if (!S.B.T.mayHave(O) || !S.isLeaf())
      continue;
    unsigned Room = S.Bits - (getInfo(O).Extension == Extension::Sign);
    SmallVector<int64_t> Scales = S.B.T.getConstants(O, S.Type);
    Scales.push_back(0);
    for (int64_t Scale : Scales)
      if (Scale <= Room && S.B.has(O, S, Scale))
        Found.push_back(
            {O, unsigned(Scale),
             std::min<unsigned>(Room / 2, Room - divideCeil(Scale, 2))});
  }
  return Found;
}

/// The one with the longest digits, if a register has few enough of those.
static std::optional<FixedPoint> findFixedDigits(const Shape &S) {
  std::optional<FixedPoint> Best;
  for (FixedPoint F : findFixedPoints(S))
    if (F.Digit * MaxDigits >= S.Bits && (!Best || F.Digit > Best->Digit))
      Best = F;
  return Best;
}

/// To overflow is undefined, even for poison and in padding lanes.
static Val inEachLane(Val V) { return withUsedLanes(freeze(V), 0); }

static Val multiplyFixedDigits(const Request &R) {
  const Shape &S = R.Result;
  FixedPoint F = *findFixedDigits(S);
  APInt Mask = APInt::getLowBitsSet(S.Bits, F.Digit);
  auto Digits = [&](Val V, unsigned Up) {
    unsigned Active = V.activeBits();
    SmallVector<Val, MaxDigits> All;
    V = inEachLane(V);
    for (unsigned At = 0; At < Active; At += F.Digit)
      All.push_back((V >> At & Mask) << Up);
    return All;
  };
  auto X = Digits(R[0], F.Scale / 2), Y = Digits(R[1], F.Scale - F.Scale / 2);
  Val Sum = S.B.constant(S, 0);
  for (auto [I, A] : enumerate(X))
    for (auto [J, B] : enumerate(Y))
      if (unsigned Place = (I + J) * F.Digit;
          Place < S.Bits && !A.isZero() && !B.isZero())
        Sum = Sum + (F.emit(A, B) << Place);
  return Sum;
}

/// The signed multiply of two fractions.
static std::optional<FixedPoint> findFractions(const Shape &S) {
  for (FixedPoint F : findFixedPoints(S))
    if (F.Scale == S.Bits - 1 && getInfo(F.O).Extension == Extension::Sign)
      return F;
  return std::nullopt;
}

/// The product of fractions is the upper half and one bit more. It may have
/// been rounded up, which shows in that bit, for the lower half has it too.
/// Only -1 times -1 does not fit.
static Halves multiplyFractions(Val A, Val B) {
  const Shape &S = A.shape();
  APInt Least = APInt::getSignedMinValue(S.Bits);
  A = inEachLane(A);
  B = inEachLane(B);
  Val Low = A * B, IsLeast = eq(A, Least), Both = IsLeast & eq(B, Least);
  Val Rounded = findFractions(S)->emit(select(Both, S.B.constant(S, 0), A), B);
  Val Floor = Rounded - ((Rounded ^ Low >> (S.Bits - 1)) & 1);
  return {Low, select(~Both, ashr(Floor, 1u), Least.lshr(1))};
}

/// The fixed-point multiply like \p R's at a larger scale, for which its
/// operands have room to move up.
static std::optional<FixedPoint> findLargerScale(const Request &R) {
  auto Room = [&](Val V) {
    return V.bits() - (R.isSigned() ? V.significantBits() : V.activeBits());
  };
  uint64_t Scale = R.constant().getZExtValue();
  for (FixedPoint F : findFixedPoints(R.Result))
    if (F.O == R.O && F.Scale > Scale &&
        F.Scale - Scale <= Room(R[0]) + Room(R[1]))
      return F;
  return std::nullopt;
}

static Val rescale(const Request &R) {
  FixedPoint F = *findLargerScale(R);
  unsigned Up = F.Scale - R.constant().getZExtValue();
  unsigned First =
      std::min(Up, R[0].bits() - (R.isSigned() ? R[0].significantBits()
                                               : R[0].activeBits()));
  Val A = R[0] << First;
  return F.emit(A, R[1] << (Up - First));
}

bool lowering::hasFullProduct(const Shape &S) {
  const Shape &Limb = S.limb();
  auto Has = [&](Op O) { return S.B.has(O, Limb); };
  return Has(Op::umul_lohi) || Has(Op::smul_lohi) ||
         (Has(Op::mul) &&
          (Has(Op::umul_high) || Has(Op::smul_high) || Has(Op::sumul_high))) ||
         findFullWidening(Limb, false) || findFullWidening(Limb, true);
}

/// The widest narrower register that multiplies by itself, or null.
static const Shape *findNarrower(const Shape &S) {
  const Shape *Best = nullptr;
  for (VT Type : registersLike(S)) {
    const Shape &Digit = S.B.shape(Type);
    if (Digit.isLeaf() && Digit.Bits < S.Bits &&
        Digit.Bits * MaxDigits >= S.Bits &&
        (!Best || Digit.Bits > Best->Bits) &&
        S.B.action(Op::mul, Digit) != Action::Promote &&
        (S.B.has(Op::mul, Digit) || hasFullProduct(Digit)))
      Best = &Digit;
  }
  return Best;
}

bool lowering::multipliesWithin(const Shape &Register) {
  return Register.B.can(Op::mul, Register) || hasFullProduct(Register) ||
         findFixedDigits(Register) || findNarrower(Register);
}

bool lowering::hasMultiplier(const Shape &S) {
  const Shape &Limb = S.limb();
  return multipliesWithin(Limb) || findWiderRegister(Op::mul, Limb, Limb.Bits);
}

/// The product of the unsigned registers \p A and \p B as a \p Result, by long
/// multiplication in narrower registers.
static Val multiplyNarrower(Val A, Val B, const Shape &Result) {
  const Shape &Digit = *findNarrower(A.shape());
  unsigned Width = Digit.Bits, N = divideCeil(Result.Bits, Width);
  auto Digits = [&](Val V) {
    SmallVector<Val, MaxDigits> All;
    V = pin(V);
    for (unsigned At = 0; At < V.activeBits(); At += Width)
      All.push_back(resize(V >> At, Digit));
    return All;
  };
  auto X = Digits(A), Y = Digits(B);
  Val Zero = Result.B.constant(Digit, 0);
  SmallVector<Val, 2 * MaxDigits> Sum(N + X.size() + Y.size(), Zero);
  for (unsigned I = 0; I != Y.size(); ++I) {
    Val Carry = Zero;
    for (unsigned J = 0; J != X.size() && I + J < N; ++J) {
      Halves Step = I + J + 1 == N
                        ? Halves{X[J] * Y[I] + Sum[I + J] + Carry, Zero}
                        : multiplyAdd(X[J], Y[I], Sum[I + J], Carry);
      Sum[I + J] = Step.Low;
      Carry = Step.High;
    }
    Sum[I + X.size()] = Carry;
  }
  return repack(ArrayRef(Sum).take_front(N), Result);
}

static bool hasSignedDigits(const Request &R) {
  const Shape *Digit = findNarrower(R.Result);
  return Digit && std::max(R[0].significantBits(), R[1].significantBits()) <=
                      Digit->Bits;
}

static Val multiplySignedDigits(const Request &R) {
  const Shape &Digit = *findNarrower(R.Result);
  Val A = resize(R[0], Digit);
  auto [Low, High] = multiplyWide(A, resize(R[1], Digit), /*Signed=*/true);
  Val Upper = sext(High, R.Result) << Digit.Bits;
  return Upper | zext(Low, R.Result);
}

static Halves split(Val Product, const Shape &S) {
  Product = Product->Glued ? Product : pin(Product);
  return {resize(Product, S), resize(Product >> S.Bits, S)};
}

/// The result of \p R, from the halves of a product that read each factor as
/// signed or not. Read as unsigned, a negative factor adds the other to the
/// upper half.
static Val correct(const Request &R, Halves Product, bool SignedA,
                   bool SignedB) {
  for (auto [I, Signed] : enumerate(ArrayRef{SignedA, SignedB}))
    if (Signed != R.isSigned())
      Product.High = binary(Signed ? Op::add : Op::sub, Product.High,
                            signFill(R[I]) & R[!I]);
  return R.builder().compose(R.Result, {Product.Low, Product.High});
}

Val lowering::correctSigns(const Request &R, Halves Product, bool Signed) {
  return correct(R, Product, Signed, Signed);
}

template <Op High> static Val byUpperHalf(const Request &R) {
  Val Upper = R.builder().has(High, R.type())
                  ? R.builder().emit(High, R.Args, R.type())
                  : R.builder().op(High, R.Args);
  return correct(R, {R[0] * R[1], Upper}, High != Op::umul_high,
                 High == Op::smul_high);
}

template <Op High> static void addUpperHalf(Catalogue &C, StringRef Name) {
  OpList Both{Op::umul_lohi, Op::smul_lohi};
  C.add("the table's rewrite of the upper half", Both)
      .first()
      .when([](auto &R) {
        return Request{High, R.Args, R.type(), {}}.findRewrite() &&
               getInfo(High).Extension == getInfo(R.O).Extension;
      })
      .pinsAll()
      .is(byUpperHalf<High>);
  C.add(Name, Both)
      .on(Register)
      .when([](auto &R) {
        return R.builder().action(High, R.type()) <= Action::Custom;
      })
      .pinsAll()
      .is(byUpperHalf<High>);
}

template <bool Flipped> static void addSplit(Catalogue &C, StringRef Name) {
  C.add(Name, {Op::umul_lohi, Op::smul_lohi})
      .on(Register)
      .when([](auto &R) {
        return findFullWidening(R.type(), R.isSigned() != Flipped).has_value();
      })
      .pinsAll()
      .is([](auto &R) {
        const Shape &S = R.type();
        bool Signed = R.isSigned() != Flipped;
        Widening W = *findFullWidening(S, Signed);
        // No pattern can tell the type of two constants.
        Val A = R[0]->Splat && R[1]->Splat ? S.B.hide(R[0]) : R[0];
        Val Product =
            W.multiply(A, R[1], Signed ? Extension::Sign : Extension::Zero,
                       S.B.shape(W.To));
        return correctSigns(R, split(Product, S), Signed);
      });
}

static bool hasMixedSigns(const Request &R, unsigned Signed) {
  const Shape &S = R.Result;
  unsigned Width = S.limb().Bits;
  return S.numLimbs() == 2 && R.has(Op::sumul_high) && R.has(Op::mul) &&
         R[Signed].significantBits() <= Width &&
         R[Signed].activeBits() > Width && R[!Signed].activeBits() <= Width;
}

static Val multiplyMixedSigns(const Request &R) {
  bool Signed = !hasMixedSigns(R, 0);
  Val A = pin(R[Signed][0]), B = pin(R[!Signed][0]), Low = A * B;
  return R.builder().compose(
      R.Result, {Low, R.builder().emit(Op::sumul_high, {A, B}, A.shape())});
}

/// For the operations as steps of a rewrite.
static void addDefinitions(Catalogue &C) {
  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Integer | Bit).first();
  };
  Add("the instruction", {Op::umul_high, Op::smul_high, Op::sumul_high})
      .on(Register)
      .when([](auto &R) { return R.has(R.O); })
      .is([](auto &R) { return R.builder().emit(R.O, R.Args, R.Result); });
  Add("half of a full product", {Op::umul_high, Op::smul_high}).is([](auto &R) {
    return multiplyWide(R[0], R[1], R.isSigned()).High;
  });
  Add("correct for the sign", Op::sumul_high).pinsAll().is([](auto &R) {
    Val High = multiplyWide(R[0], R[1]).High;
    return High - (signFill(R[0]) & R[1]);
  });
  Add("extend and multiply", {Op::umul_wide, Op::smul_wide})
      .on(AnyForm)
      .is([](auto &R) {
        Val A = resize(R[0], R.Result, getInfo(R.O).Extension);
        return A * resize(R[1], R.Result, getInfo(R.O).Extension);
      });
}

void lowering::addWidenings(Catalogue &C) {
  C.add("a widening product", Op::mul)
      .rival()
      .when([](auto &R) { return findWidening(R).has_value(); })
      .is([](auto &R) {
        Widening W = *findWidening(R);
        return W.multiply(
            R[0], R[1], W.Signed ? Extension::Sign : Extension::Zero, R.Result);
      });
}

void lowering::addMultipliers(Catalogue &C) {
  addDefinitions(C);
  addUpperHalf<Op::umul_high>(C, "a lower and an unsigned upper half");
  addUpperHalf<Op::smul_high>(C, "a lower and a signed upper half");
  addUpperHalf<Op::sumul_high>(C, "a lower and a mixed upper half");
  addSplit<false>(C, "split a widening product");
  addSplit<true>(C, "split a widening product, and correct for the signs");
  C.add("a product of mixed signs", Op::mul)
      .on(Limbs)
      .first()
      .when([](auto &R) { return hasMixedSigns(R, 0) || hasMixedSigns(R, 1); })
      .is(multiplyMixedSigns);

  auto Add = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(Register);
  };
  OpList Both{Op::umul_lohi, Op::smul_lohi};
  auto HasNarrower = [](auto &R) { return findNarrower(R.type()) != nullptr; };
  Add("in a narrower register", Op::mul).when(HasNarrower).is([](auto &R) {
    return multiplyNarrower(R[0], R[1], R.Result);
  });
  Add("in a narrower register, in a helper", Op::mul)
      .scalar()
      .when(HasNarrower)
      .is([](auto &R) {
        return R.builder().callHelper("mul.digits." + R.Result.Type.getName(),
                                      R.Args, R.Result, [](ArrayRef<Val> X) {
                                        return multiplyNarrower(X[0], X[1],
                                                                X[0].shape());
                                      });
      });
  Add("a signed product in a narrower register", Op::mul)
      .when(hasSignedDigits)
      .is(multiplySignedDigits);
  Add("in a narrower register", Both)
      .when(HasNarrower)
      .pinsAll()
      .is([](auto &R) {
        const Shape &S = R.type(), &Wide = S.withBits(2 * S.Bits);
        if (Wide.K > Shape::Limbs)
          return Val();
        return correctSigns(R, split(multiplyNarrower(R[0], R[1], Wide), S),
                            false);
      });

  Add("digits in fixed point", Op::mul)
      .when([](auto &R) { return findFixedDigits(R.Result).has_value(); })
      .is(multiplyFixedDigits);
  Add("a product of fractions", Both)
      .when([](auto &R) {
        return findFractions(R.type()) && multipliesWithin(R.type()) &&
               R.type().Bits > 2;
      })
      .pinsAll()
      .is([](auto &R) {
        return correctSigns(R, multiplyFractions(R[0], R[1]), true);
      });
  Add("at the table's scale",
      {Op::smul_fix, Op::smul_fix_sat, Op::umul_fix, Op::umul_fix_sat})
      .byConstant()
      .when([](auto &R) { return findLargerScale(R).has_value(); })
      .is(rescale);
}
