//===- Strict.cpp - Soft float with rounding modes and exceptions ---------===//
//
// Each operation finds its exact result as an integer times a power of two, and
// rounds that once. Bits that are shifted out are kept as a last bit that is
// set if any was. A number is tiny if it is so after rounding.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Float/Strict.h"
#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Float/SoftFloat.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Beyond the exponent of any number, and yet safe to double.
constexpr int Far = 1 << 26;

/// \p X / 2^Count. The count may be large, but not negative.
static Val shiftAndJam(Val X, Val Count) {
  Count = binary(Op::smin, Count, int64_t(X.bits()) - 1);
  Val Kept = X >> Count;
  return Kept | zext(ne(Kept << Count, X), X.shape());
}

namespace {

/// Significand * 2^Exponent.
struct Exact {
  Val Negative, Significand, Exponent;

  /// The same number with its leading one at the top of \p S, but for \p Spare
  /// bits. Zero gets the least exponent.
  Exact aligned(const Shape &S, unsigned Spare = 0) const {
    Val X = zext(Significand, S);
    Val Zeros = S.B.op(Op::ctlz, {X | 1, S.B.constant(S.B.integer(1), 1)});
    Val Count = zext(Zeros, Exponent.shape()) - Spare;
    return {Negative, X << Count, select(ne(X, 0), Exponent - Count, -Far)};
  }
};

/// An operand. If it is finite, the significand is full or zero.
struct Number : Exact {
  Val Packed, IsZero, IsInfinite, IsNaN, IsSignaling;

  Number(const SoftFormat &In, Val Stored) : Packed(In.decode(Stored)) {
    const Shape &Power = In.B.integer(32);
    Val Field = zext(In.field(Packed), Power), Size = In.magnitude(Packed);
    Val Whole =
        select(eq(Field, 0), In.fraction(Packed), In.significand(Packed));
    Exact Raw{ne(In.sign(Packed), 0), Whole,
              binary(Op::umax, Field, 1) - (In.F.Bias + In.P - 1)};
    static_cast<Exact &>(*this) = Raw.aligned(In.Word, In.Word.Bits - In.P);
    IsZero = eq(Size, 0);
    IsInfinite = eq(Size, In.word(In.F.infinity()));
    IsNaN = ugt(Size, In.word(In.F.infinity()));
    IsSignaling = IsNaN & lacksBit(Packed, In.P - 2);
  }
};

/// Writes one helper.
class Strict : SoftFormat {
public:
  Strict(VT Type, Val Mode, const Shape &Returned)
      : SoftFormat(Returned.B, Type), Mode(Mode), Result(B.poison(Returned)),
        Status(signal(Signal::None)), End(B, {&Result, &Status}) {}

  /// Floats come and go as their bits. \p Source is the first operand's type.
  Val run(Op O, VT Source, ArrayRef<Val> Args, bool Signaling);

private:
  Val signal(Signal S) const { return B.constant(signalShape(B), int(S)); }
  Val signalIf(Val Condition, Signal S) const {
    return select(Condition, signal(S), int(Signal::None));
  }
  Val isMode(RoundingMode M) const { return eq(Mode, int(M)); }
  Val withSign(Val Negative, const APInt &Size) const {
    return select(Negative, word(F.sign() | Size), word(Size));
  }
  void giveIf(Val Condition, Val Value, Val Tells);
  void giveIf(Val Condition, Val Value, Signal Tells = Signal::None) {
    giveIf(Condition, Value, signal(Tells));
  }
  void refuseIf(Val Condition) {
    giveIf(Condition, word(F.quietNaN()), Signal::Invalid);
  }
  void passOnNaN(ArrayRef<Number> Operands);

  Val roundQuarters(Val X, Val Negative) const;
  void round(const Exact &X);
  Exact toWhole(const Number &X);

  void add(Exact X, Exact Y, int Bits);
  void multiply(const Number &X, const Number &Y, const Number *Addend);
  void divide(const Number &X, const Number &Y);
  void squareRoot(const Number &X);
  void toInteger(const Number &X, bool Signed);
  Val order(const Number &X, const Number &Y, bool ZerosDiffer) const;
  void compute(Op O, VT Source, ArrayRef<Val> Args, bool Signaling);

  Val Mode, Result, Status;
  Label End;
};

} // namespace

void Strict::giveIf(Val Condition, Val Value, Val Tells) {
  End.jumpIf(Condition, Odds::Rare, [&] {
    Result = Value;
    Status = Tells;
  });
}

static Val anySignals(ArrayRef<Number> Operands) {
  Val Any = Operands[0].IsSignaling;
  for (const Number &X : Operands.drop_front())
    Any = Any | X.IsSignaling;
  return Any;
}

void Strict::passOnNaN(ArrayRef<Number> Operands) {
  Val Tells = signalIf(anySignals(Operands), Signal::Invalid);
  for (const Number &X : Operands)
    giveIf(X.IsNaN, X.Packed | word(F.quietBit()), Tells);
}

/// \p X / 4, as the magnitude of a number that may be \p Negative.
Val Strict::roundQuarters(Val X, Val Negative) const {
  const Shape &S = X.shape();
  Val Away = select(Negative, isMode(RoundingMode::TowardNegative),
                    isMode(RoundingMode::TowardPositive));
  Val Bias = select(Away, B.constant(S, 3), 0);
  Bias =
      select(isMode(RoundingMode::NearestTiesToAway), B.constant(S, 2), Bias);
  Bias =
      select(isMode(RoundingMode::NearestTiesToEven), (X >> 2 & 1) + 1, Bias);
  return (X + Bias) >> 2;
}

/// If \p X is not quite exact, it has two bits more than a significand.
void Strict::round(const Exact &X) {
  giveIf(eq(X.Significand, 0), withSign(X.Negative, F.withField(0)), Status);
  const Shape &Wide =
      X.Significand.bits() > Word.Bits ? X.Significand.shape() : Word;
  const Shape &Power = X.Exponent.shape();
  Exact Top = X.aligned(Wide);
  Val Field = Top.Exponent + (int(Wide.Bits) - 1 + F.Bias);
  Val Quarters = resize(
      shiftAndJam(Top.Significand, B.constant(Power, Wide.Bits - P - 2)), Word);
  Val IsTiny = slt(
      Field + zext(hasBit(roundQuarters(Quarters, X.Negative), P), Power), 1);
  Quarters = shiftAndJam(Quarters, binary(Op::smax, -(Field - 1), 0));
  Field = binary(Op::smin, binary(Op::smax, Field, 1), F.maxField());
  Val Size = (resize(Field - 1, Word, Extension::Zero) << (P - 1)) +
             roundQuarters(Quarters, X.Negative);
  Val Sign = withSign(X.Negative, F.withField(0));
  Val Beyond =
      word(F.infinity() - 1) + roundQuarters(B.constant(Word, 3), X.Negative);
  giveIf(uge(Size, word(F.infinity())), Sign | Beyond, Signal::Overflow);
  Result = Sign | Size;
  Status =
      select(eq(Quarters & 3, 0), Status,
             select(IsTiny, signal(Signal::Underflow), int(Signal::Inexact)));
}

/// Rounds \p X, which is finite, to a whole number.
Exact Strict::toWhole(const Number &X) {
  Val Quarters =
      shiftAndJam(X.Significand << 2, binary(Op::smax, -X.Exponent, 0));
  Status = signalIf(ne(Quarters & 3, 0), Signal::Inexact);
  return {X.Negative, roundQuarters(Quarters, X.Negative),
          binary(Op::smax, X.Exponent, 0)};
}

/// The significands have up to \p Bits.
void Strict::add(Exact X, Exact Y, int Bits) {
  const Shape &Wide = wholeRegisters(
      B, std::max({Bits + 4, int(X.Significand.bits()), int(Word.Bits)}));
  X = X.aligned(Wide, 1);
  Y = Y.aligned(Wide, 1);
  Val Exponent = binary(Op::smax, X.Exponent, Y.Exponent);
  Val Left = shiftAndJam(X.Significand, Exponent - X.Exponent);
  Val Right = shiftAndJam(Y.Significand, Exponent - Y.Exponent);
  Val Opposite = X.Negative ^ Y.Negative, Less = ult(Left, Right);
  giveIf(Opposite & eq(Left, Right),
         withSign(isMode(RoundingMode::TowardNegative), F.withField(0)),
         Signal::Cancelled);
  Val Distance = select(Less, Right - Left, Left - Right);
  round({select(Less, Y.Negative, X.Negative),
         select(Opposite, Distance, Left + Right), Exponent});
}

void Strict::multiply(const Number &X, const Number &Y, const Number *Addend) {
  Val Negative = X.Negative ^ Y.Negative;
  Val IsInfinite = X.IsInfinite | Y.IsInfinite;
  refuseIf(IsInfinite & (X.IsZero | Y.IsZero));
  if (Addend) {
    refuseIf(IsInfinite & Addend->IsInfinite & (Negative ^ Addend->Negative));
    giveIf(Addend->IsInfinite, Addend->Packed);
  }
  giveIf(IsInfinite, withSign(Negative, F.infinity()));
  const Shape &Wide = wholeRegisters(B, 2 * P);
  Exact Product{Negative, zext(X.Significand, Wide) * zext(Y.Significand, Wide),
                X.Exponent + Y.Exponent};
  Addend ? add(Product, *Addend, 2 * P) : round(Product);
}

void Strict::divide(const Number &X, const Number &Y) {
  Val Negative = X.Negative ^ Y.Negative;
  refuseIf((X.IsInfinite & Y.IsInfinite) | (X.IsZero & Y.IsZero));
  giveIf(Y.IsInfinite, withSign(Negative, F.withField(0)));
  giveIf(X.IsInfinite | Y.IsZero, withSign(Negative, F.infinity()),
         signalIf(~X.IsInfinite, Signal::DivideByZero));
  const Shape &Wide = wholeRegisters(B, 2 * P + 2);
  Val Dividend = zext(X.Significand, Wide) << (P + 2);
  Val Divisor = zext(Y.Significand, Wide);
  Val Quotient = binary(Op::udiv, Dividend, Divisor);
  round({Negative, Quotient << 1 | zext(ne(Quotient * Divisor, Dividend), Wide),
         X.Exponent - Y.Exponent - (P + 3)});
}

void Strict::squareRoot(const Number &X) {
  giveIf(X.IsZero, X.Packed);
  refuseIf(X.Negative);
  giveIf(X.IsInfinite, X.Packed);
  // A digit at a time, of a square with an even exponent.
  const Shape &Wide = wholeRegisters(B, 2 * P + 6);
  Val Count = ((X.Exponent - (P + 3)) & 1) + (P + 3);
  Val Left = zext(X.Significand, Wide) << Count, Root = B.constant(Wide, 0);
  Val Bit = B.constant(Wide, 1) << (2 * P + 2);
  B.repeat({&Left, &Root, &Bit}, [&] {
    Val Cost = Root | Bit, Fits = uge(Left, Cost);
    Left = select(Fits, Left - Cost, Left);
    Root = Root >> 1 | select(Fits, Bit, 0);
    Bit = Bit >> 2;
    return ne(Bit, 0);
  });
  round({X.Negative, Root << 1 | zext(ne(Left, 0), Wide),
         ashr(X.Exponent - Count, 1) - 1});
}

void Strict::toInteger(const Number &X, bool Signed) {
  const Shape &To = Result.shape();
  // No finite number needs more than Bias + 1 bits and a sign.
  const int Bits = std::min<int>(To.Bits, F.Bias + 2);
  const Shape &Wide = wholeRegisters(B, std::max(Bits, P) + 2);
  Val Zero = B.constant(To, 0);
  giveIf(X.IsNaN | X.IsInfinite | ~slt(X.Exponent, Bits - P + 1), Zero,
         Signal::Invalid);
  Exact Whole = toWhole(X);
  Val N = zext(Whole.Significand, Wide) << Whole.Exponent;
  N = select(X.Negative, -N, N);
  if (Bits == int(To.Bits) || !Signed) {
    Val Above = Signed ? N + APInt::getOneBitSet(Wide.Bits, Bits - 1) : N;
    giveIf(ne(Above >> Bits, 0), Zero, Signal::Invalid);
  }
  Result = sext(N, To);
}

/// The FCMP predicate of the one relation that holds.
Val Strict::order(const Number &X, const Number &Y, bool ZerosDiffer) const {
  auto Key = [&](const Number &N) {
    Val Size = magnitude(N.Packed);
    return select(N.Negative, ZerosDiffer ? ~Size : -Size, Size);
  };
  auto Is = [&](CmpInst::Predicate P) { return B.constant(Mode.shape(), P); };
  Val Left = Key(X), Right = Key(Y);
  return select(X.IsNaN | Y.IsNaN, Is(CmpInst::FCMP_UNO),
                select(eq(Left, Right), Is(CmpInst::FCMP_OEQ),
                       select(slt(Left, Right), Is(CmpInst::FCMP_OLT),
                              CmpInst::FCMP_OGT)));
}

void Strict::compute(Op O, VT Source, ArrayRef<Val> Args, bool Signaling) {
  if (Source.isInteger()) {
    Val N = Args[0];
    Val Negative =
        O == Op::sitofp ? isNegative(N) : B.constant(N.shape().condition(), 0);
    return round(
        {Negative, select(Negative, -N, N), B.constant(B.integer(32), 0)});
  }
  SoftFormat From(B, Source);
  SmallVector<Number, 3> In;
  for (Val Stored : Args.drop_back(O == Op::ldexp))
    In.emplace_back(From, Stored);
  Number &X = In.front(), &Y = In[In.size() > 1];
  if (getInfo(O).Kind == OpKind::Compare) {
    Result = ne(order(X, Y, false) & getInfo(O).Predicate, 0);
    Status = signalIf(Signaling ? X.IsNaN | Y.IsNaN : anySignals(In),
                      Signal::Invalid);
    return;
  }
  if (getInfo(O).Kind == OpKind::Conversion && Source == Type)
    return toInteger(X, O != Op::fptoui);
  if (Source != Type) {
    Val Payload = bitsFrom(From.fraction(X.Packed), From.P - P, Word);
    giveIf(X.IsNaN, withSign(X.Negative, F.quietNaN()) | Payload,
           signalIf(X.IsSignaling, Signal::Invalid));
    giveIf(X.IsInfinite, withSign(X.Negative, F.infinity()));
    return round(X);
  }
  if (O == Op::minnum || O == Op::maxnum)
    giveIf((X.IsNaN ^ Y.IsNaN) & ~anySignals(In),
           select(X.IsNaN, Y.Packed, X.Packed));
  passOnNaN(In);
  switch (O) {
  case Op::fsub:
    Y.Negative = ~Y.Negative;
    [[fallthrough]];
  case Op::fadd:
    refuseIf(X.IsInfinite & Y.IsInfinite & (X.Negative ^ Y.Negative));
    giveIf(
        X.IsInfinite | Y.IsInfinite,
        withSign(select(X.IsInfinite, X.Negative, Y.Negative), F.infinity()));
    return add(X, Y, P);
  case Op::fmul:
  case Op::fma:
    return multiply(X, Y, O == Op::fma ? &In[2] : nullptr);
  case Op::fdiv:
    return divide(X, Y);
  case Op::sqrt:
    return squareRoot(X);
  case Op::frem: {
    refuseIf(X.IsInfinite | Y.IsZero);
    SoftFloat Plain(Type, Word);
    Result = Plain.finish(Plain.remainder(X.Packed, Y.Packed));
    return;
  }
  case Op::minnum:
  case Op::minimum:
  case Op::maxnum:
  case Op::maximum:
    Result = select(eq(order(X, Y, true), O == Op::minnum || O == Op::minimum
                                              ? CmpInst::FCMP_OLT
                                              : CmpInst::FCMP_OGT),
                    X.Packed, Y.Packed);
    return;
  case Op::ldexp:
    giveIf(X.IsInfinite, X.Packed);
    return round({X.Negative, X.Significand,
                  X.Exponent + sext(saturate(Args[1], Log2_32(Far)),
                                    X.Exponent.shape())});
  default:
    giveIf(X.IsInfinite, X.Packed);
    return round(toWhole(X));
  }
}

Val Strict::run(Op O, VT Source, ArrayRef<Val> Args, bool Signaling) {
  compute(O, Source, Args, Signaling);
  End.place();
  bool GivesFloat = getInfo(O).Kind != OpKind::Compare &&
                    (getInfo(O).Kind != OpKind::Conversion || Source != Type);
  Val Bits = GivesFloat ? encode(Result) : Result;
  return B.compose(B.structOf({&Bits.shape(), &Status.shape()}),
                   {Bits, Status});
}

/// The mode in which \p O rounds to a whole number, if it does that.
static std::optional<RoundingMode> getOwnMode(Op O) {
  switch (O) {
  case Op::floor:
    return RoundingMode::TowardNegative;
  case Op::ceil:
    return RoundingMode::TowardPositive;
  case Op::ftrunc:
  case Op::fptosi:
  case Op::fptoui:
    return RoundingMode::TowardZero;
  case Op::round:
  case Op::lround:
  case Op::llround:
    return RoundingMode::NearestTiesToAway;
  case Op::roundeven:
    return RoundingMode::NearestTiesToEven;
  case Op::rint:
  case Op::nearbyint:
  case Op::lrint:
  case Op::llrint:
    return RoundingMode::Dynamic;
  default:
    return std::nullopt;
  }
}

bool lowering::hasStrictForm(Op O) {
  return getInfo(O).Kind != OpKind::Transcendental && O != Op::powi &&
         O != Op::fmuladd;
}

std::pair<Val, Val> lowering::computeStrictly(Op O, ArrayRef<Val> Args,
                                              Val Mode, const Shape &Result,
                                              bool Signaling) {
  Builder &B = Result.B;
  std::optional<RoundingMode> Own = getOwnMode(O);
  bool IsFloat = Result.Type.isFloatingPoint();
  bool HidesInexact =
      Own && !is_contained(
                 {Op::rint, Op::lrint, Op::llrint, Op::fptosi, Op::fptoui}, O);
  if (Own && Own != RoundingMode::Dynamic)
    Mode = B.constant(Mode.shape(), int(*Own));
  if (Own && O != Op::fptoui)
    O = IsFloat ? Op::rint : Op::fptosi;

  VT Source = Args[0].shape().Type, Float = IsFloat ? Result.Type : Source;
  std::string Name =
      (Twine(Signaling ? "signaling." : "strict.") + getInfo(O).Name + "." +
       Result.Type.getName() + "." + Args.back().shape().Type.getName())
          .str();
  SmallVector<Val, 4> Passed(map_range(Args, bitsOf));
  Passed.push_back(Mode);
  const Shape *Bits = &Result.withBits(Result.Bits);
  Val Both = B.callHelper(
      Name, Passed, B.structOf({Bits, &Mode.shape()}), [=](ArrayRef<Val> In) {
        return Strict(Float, In.back(),
                      IsFloat ? SoftFormat(Bits->B, Float).Word : *Bits)
            .run(O, Source, In.drop_back(), Signaling);
      });
  Val Tells = Both[1];
  if (HidesInexact)
    Tells = select(ne(Tells, int(Signal::Inexact)), Tells, int(Signal::None));
  return {bitcast(Both[0], Result), Tells};
}
