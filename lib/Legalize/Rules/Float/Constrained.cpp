//===- Constrained.cpp - Operations that mind the environment -------------===//
//
// A constrained operation is kept, in pieces that the table has. It becomes an
// ordinary one where nothing can tell the difference. Otherwise it is built
// from steps of which only one rounds, or handed to a library, or computed in
// integers. Then other floats find the rounding mode and raise the exceptions.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Core/Lanes.h"
#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Float/Strict.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The code for one lane may have a hundred instructions.
constexpr unsigned MaxLanesInLine = 16;

static Action getRule(Op O, const Shape &Result, const Shape &Source) {
  const OpInfo &Info = getInfo(O);
  if (Info.TwoTypes)
    return Result.B.T.getAction(O, Result.Type, Source.Type);
  return Result.B.action(O, Info.KeyOperand < 0 ? Result : Source);
}

/// The ordinary operation, which cannot move to where the environment is
/// another, be folded, or be dropped.
static Val fenceInPlace(Op O, ArrayRef<Val> Args, const Shape &Result) {
  SmallVector<Val, 3> Fenced(map_range(Args, fence));
  return fence(Result.B.op(O, Fenced, Result));
}

/// Whether \p O is one instruction of the table that IEEE 754 defines, and so
/// rounds and raises as the environment says.
static bool isBasicInstruction(Op O, const Shape &Result, const Shape &Source) {
  return is_contained({Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::sqrt,
                       Op::fma, Op::fpext, Op::fptrunc, Op::sitofp, Op::uitofp,
                       Op::fptosi, Op::fptoui},
                      O) &&
         Result.isLeaf() && Source.isLeaf() &&
         getRule(O, Result, Source) == Action::Legal;
}

/// \p N without its lowest \p Drop bits where it has more than \p Precision,
/// and with the next bit set if any of those was. For example, with a precision
/// of 4 and 2 bits to drop, 0b101001 becomes 0b101100, and 0b001001 stays.
static Val jam(Val N, bool Signed, unsigned Precision, unsigned Drop) {
  APInt Low = APInt::getLowBitsSet(N.bits(), Drop);
  APInt Limit = APInt::getOneBitSet(N.bits(), Precision);
  Val Fits = Signed ? ult(N + Limit, Limit.shl(1)) : ult(N, Limit);
  Val Carried = (N & Low) + Low;
  return select(Fits, N, (N | Carried) & ~Low);
}

namespace {

/// Performs operations with the rounding mode and exceptions of one call.
class Environment {
public:
  Environment(Builder &B, ConstrainedFPIntrinsic &Call) : B(B), Call(Call) {}

  /// \p O is constrained, and takes the same metadata as the call.
  Val lower(Op O, ArrayRef<Val> Args, const Shape &Result) const;

private:
  Op getOrdinary(Op O) const;
  RoundingMode getMode() const {
    return Call.getRoundingMode().value_or(RoundingMode::Dynamic);
  }
  bool asksForDefault() const;
  Val keep(Op O, ArrayRef<Val> Args, const Shape &Result) const;
  Val inOneStep(Op O, ArrayRef<Val> Args, const Shape &Result) const;
  Val fromInteger(Op O, Val N, const Shape &Result) const;
  Val fromTwoWords(Op O, Val N, const Shape &Result) const;
  Val through(Op O, Val X, const Shape &Wide, const Shape &Result,
              function_ref<Val(Val)> Convert) const;
  Val toInteger(Op O, Val X, const Shape &Result) const;
  Val build(Op O, ArrayRef<Val> Args, const Shape &Result) const;
  bool isOneStep(Op O, const Shape &S) const;
  Val inWider(Op O, ArrayRef<Val> Args, const Shape &Result) const;
  const Shape *findWitness(Op O) const;
  Val findMode(Val Tells, const Shape &Witness) const;
  void raise(Val Tells) const;
  Val inIntegers(Op O, ArrayRef<Val> Args, const Shape &Result) const;

  Builder &B;
  ConstrainedFPIntrinsic &Call;
};

} // namespace

Op Environment::getOrdinary(Op O) const {
  auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call);
  return Compare && O == getOp(Call) ? getOp(Compare->getPredicate())
                                     : getInfo(O).Base;
}

bool Environment::asksForDefault() const {
  return Call.getExceptionBehavior() == fp::ebIgnore &&
         (!Intrinsic::hasConstrainedFPRoundingModeOperand(
              Call.getIntrinsicID()) ||
          Call.getRoundingMode() == RoundingMode::NearestTiesToEven);
}

/// The intrinsic itself, if the table has it. Otherwise null.
Val Environment::keep(Op O, ArrayRef<Val> Args, const Shape &Result) const {
  if (!Result.isLeaf() || getRule(O, Result, Args[0].shape()) > Action::Custom)
    return {};
  SmallVector<Value *, 5> Values;
  for (Val V : Args) {
    if (!V.isLeaf())
      return {};
    Values.push_back(V.value());
  }
  auto ID = Intrinsic::ID(getInfo(O).IntrinsicID);
  auto Metadata = drop_begin(Call.args(), Call.getNonMetadataArgCount());
  if (ID == Call.getIntrinsicID()) {
    append_range(Values, Metadata);
  } else {
    LLVMContext &C = Call.getContext();
    if (Intrinsic::hasConstrainedFPRoundingModeOperand(ID))
      Values.push_back(MetadataAsValue::get(
          C, MDString::get(C, *convertRoundingModeToStr(getMode()))));
    Values.push_back(*std::prev(Metadata.end()));
  }
  CallInst *Kept = B.intrinsic(ID, Result.IR, Values);
  if (isa<FPMathOperator>(Kept))
    Kept->setFastMathFlags(B.FMF);
  return B.leaf(Result, Kept);
}

/// The intrinsic or its instruction, or null.
Val Environment::inOneStep(Op O, ArrayRef<Val> Args,
                           const Shape &Result) const {
  if (Val Kept = keep(O, Args, Result))
    return Kept;
  if (isBasicInstruction(getOrdinary(O), Result, Args[0].shape()))
    return fenceInPlace(getOrdinary(O), Args, Result);
  return {};
}

Val Environment::fromInteger(Op O, Val N, const Shape &Result) const {
  // A wider integer has the same value.
  Extension Kind = getInfo(getOrdinary(O)).Extension;
  for (VT Type : B.T.getWorkingTypes())
    if (Type.isScalarInteger() && Type.getScalarSizeInBits() > N.bits())
      for (Op Step : {Op::constrained_sitofp, O})
        if (Val X = inOneStep(Step, resize(N, B.shape(Type), Kind), Result))
          return X;
  N = pin(N);
  if (unsigned Word = B.word().Bits; N.bits() > Word && N.bits() <= 2 * Word)
    if (Val X =
            fromTwoWords(O, pin(resize(N, B.integer(2 * Word), Kind)), Result))
      return X;
  // A routine that subtracts a bias gives -0 for 0 when rounding downwards.
  Val X = callLibrary({getOrdinary(O), N, Result, {}});
  return X ? select(eq(N, 0), number(Result, 0), X) : X;
}

/// A library may convert these in integers, always to nearest.
Val Environment::fromTwoWords(Op O, Val N, const Shape &Result) const {
  const Shape &Word = B.word();
  auto AddsWords = [&](const Shape &S) {
    return S.isLeaf() && !hasElement(S, VT::ppcf128) &&
           formatOf(S).Precision >= int(Word.Bits) &&
           formatOf(S).Bias >= int(N.bits()) &&
           B.has(Op::constrained_fadd, S) && B.has(Op::constrained_fmul, S);
  };
  if (AddsWords(Result)) {
    Val High = lower(O, resize(N >> Word.Bits, Word), Result);
    High = lower(Op::constrained_fmul, {High, number(Result, 1, Word.Bits)},
                 Result);
    Val Low = lower(Op::constrained_uitofp, resize(N, Word), Result);
    // Only the sum rounds. With excess precision, it does so when it is stored.
    return fence(lower(Op::constrained_fadd, {High, Low}, Result));
  }
  if (!Result.isLeaf())
    return {};
  auto Excess = [&](const Shape &S) {
    return int(N.bits()) - formatOf(S).Precision;
  };
  const Shape *Wide = findWider(getOrdinary(O), Result, [&](const Shape &W) {
    return AddsWords(W) &&
           formatOf(W).Precision - Excess(W) >= formatOf(Result).Precision + 2;
  });
  if (!Wide)
    return {};
  // Make it exact in the wider format, by bits that the result cannot keep.
  if (int Drop = Excess(*Wide); Drop > 0)
    N = jam(N, O == Op::constrained_sitofp, N.bits() - Drop, Drop);
  return lower(Op::constrained_fptrunc, fromTwoWords(O, N, *Wide), Result);
}

/// Converts \p X to \p Wide by \p Convert, which may return null, and cuts that
/// down to \p Result.
Val Environment::through(Op O, Val X, const Shape &Wide, const Shape &Result,
                         function_ref<Val(Val)> Convert) const {
  Val N = Convert(X);
  if (!N || Wide == Result || Call.getExceptionBehavior() != fp::ebStrict)
    return N ? resize(N, Result) : N;
  // What fits only the wider integer is invalid too, as a NaN is.
  N = freeze(N);
  Val Narrow = resize(N, Result);
  Val Back =
      O == Op::constrained_fptosi ? sext(Narrow, Wide) : zext(Narrow, Wide);
  Val NaN = B.constant(ConstantFP::getQNaN(X.shape().IR));
  // Some backends drop a conversion whose result is not used.
  fence(Convert(select(eq(Back, N), number(X.shape(), 0), NaN)));
  return Narrow;
}

Val Environment::toInteger(Op O, Val X, const Shape &Result) const {
  // Intrinsics come first, since a backend may widen an ordinary conversion.
  for (auto Way : {&Environment::keep, &Environment::inOneStep})
    for (VT Type : B.T.getWorkingTypes()) {
      if (!Type.isScalarInteger() || Type.getScalarSizeInBits() < Result.Bits)
        continue;
      const Shape &Wide = B.shape(Type);
      for (Op Step : {O, Wide == Result ? O : Op::constrained_fptosi})
        if (Val N = through(O, X, Wide, Result,
                            [&](Val V) { return (this->*Way)(Step, V, Wide); }))
          return N;
    }
  const Shape &Wide = B.integer(std::max(32u, bit_ceil(Result.Bits)));
  return through(O, X, Wide, Result, [&](Val V) {
    return callLibrary({getOrdinary(O), V, Wide, {}});
  });
}

/// A scalar operation from other instructions or by a routine, or null.
Val Environment::build(Op O, ArrayRef<Val> Args, const Shape &Result) const {
  const Shape &Source = Args[0].shape();
  Request Ordinary{getOrdinary(O), Args, Result, {}};

  if (getRule(O, Result, Source) == Action::LibCall)
    if (Val Called = callLibrary(Ordinary, /*Asked=*/true))
      return Called;
  bool ToInteger = Ordinary.O == Op::fptosi || Ordinary.O == Op::fptoui;
  if (Val V = ToInteger ? Val() : inOneStep(O, Args, Result))
    return V;
  if (Ordinary.O == Op::fmuladd) {
    if (Val Fused = inOneStep(Op::constrained_fma, Args, Result))
      return Fused;
    Val Product = lower(Op::constrained_fmul, Args.take_front(2), Result);
    return lower(Op::constrained_fadd, {Product, Args[2]}, Result);
  }
  // libgcc has most conversions of these only where floats are soft.
  if ((hasElement(Source, VT::ppcf128) || hasElement(Result, VT::ppcf128)) &&
      Source != Result && !getInfo(Ordinary.O).InCLibrary)
    return {};
  switch (Ordinary.O) {
  case Op::fptosi:
  case Op::fptoui:
    return toInteger(O, pin(Args[0]), Result);
  case Op::sitofp:
  case Op::uitofp:
    return fromInteger(O, Args[0], Result);
  default:
    break;
  }
  // The C library shares the environment of the instructions that it runs on.
  SmallVector<Val, 3> Pinned(map_range(Args, pin));
  Ordinary.Args = Pinned;
  return callLibrary(Ordinary,
                     getInfo(Ordinary.O).InCLibrary && Source.isLeaf());
}

/// Whether inOneStep() has \p O, whose operands and result are an \p S.
bool Environment::isOneStep(Op O, const Shape &S) const {
  return S.isLeaf() && (getRule(O, S, S) <= Action::Custom ||
                        isBasicInstruction(getOrdinary(O), S, S));
}

/// Performs \p O in a format where only the last conversion can overflow or
/// underflow, and where rounding twice is harmless. Or returns null.
Val Environment::inWider(Op O, ArrayRef<Val> Args, const Shape &Result) const {
  Op Ordinary = getOrdinary(O);
  const Shape *Wide = nullptr;
  if (getInfo(Ordinary).Kind == OpKind::Transcendental || Ordinary == Op::powi)
    Wide = Result.Bits == 16 ? &withElement(Result, VT::f32) : nullptr;
  else if (is_contained({Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::sqrt},
                        Ordinary))
    Wide = findWider(Ordinary, Result, [&](const Shape &W) {
      Format F = formatOf(Result);
      return isOneStep(O, W) && formatOf(W).Precision >= 2 * F.Precision + 2 &&
             formatOf(W).Bias >= 2 * (F.Bias + F.Precision);
    });
  if (!Wide)
    return {};
  SmallVector<Val, 2> Extended;
  for (Val X : Args)
    Extended.push_back(
        X.shape() == Result ? lower(Op::constrained_fpext, X, *Wide) : X);
  return lower(Op::constrained_fptrunc, lower(O, Extended, *Wide), Result);
}

/// A float that has \p O as an instruction, or null.
const Shape *Environment::findWitness(Op O) const {
  for (VT Type : B.T.getWorkingTypes())
    if (Type.isFloatingPoint() && !Type.isVector() && Type != VT::ppcf128 &&
        isOneStep(O, B.shape(Type)))
      return &B.shape(Type);
  return nullptr;
}

/// As much of the rounding mode as matters to a result that \p Tells so, which
/// is found without an exception that the result does not raise anyway. Unlike
/// `llvm.get.rounding`, a sum is known to every backend.
Val Environment::findMode(Val Tells, const Shape &Witness) const {
  auto Sum = [&](double X, double Y, int Power) {
    return bitsOf(inOneStep(
        Op::constrained_fadd,
        {fence(number(Witness, X)), number(Witness, Y, Power)}, Witness));
  };
  auto Is = [&](RoundingMode M) { return B.constant(Tells.shape(), int(M)); };
  Val Mode = Is(RoundingMode::NearestTiesToEven);
  B.when(
      eq(Tells, int(Signal::Cancelled)), &Mode,
      [&] {
        Mode = select(slt(Sum(1, -1, 0), 0), Is(RoundingMode::TowardNegative),
                      Mode);
      },
      [&] {
        // Whether a part of the last place is enough to move the sum.
        auto Moves = [&](double One, double Part) {
          return ne(Sum(One, One * Part, 1 - formatOf(Witness).Precision) & 1,
                    0);
        };
        Val Up = Moves(1, 0.75), Down = Moves(-1, 0.75);
        Val Nearest =
            select(Moves(1, 0.5), Is(RoundingMode::NearestTiesToAway), Mode);
        Mode =
            select(Up, select(Down, Nearest, Is(RoundingMode::TowardPositive)),
                   select(Down, Is(RoundingMode::TowardNegative),
                          Is(RoundingMode::TowardZero)));
      });
  return Mode;
}

/// Performs one instruction on operands that raise the same exceptions. Only a
/// quotient has them all.
void Environment::raise(Val Tells) const {
  Op O = Op::constrained_fdiv;
  for (Op Next : {Op::constrained_fmul, Op::constrained_fadd})
    if (!findWitness(O))
      O = Next;
  const Shape &S = *findWitness(O);
  Format F = formatOf(S);
  Val Zero = number(S, 0), One = number(S, 1), Infinite = number(S, INFINITY);
  Val Huge = number(S, 1, F.Bias), Tiny = number(S, 1, 1 - F.Bias);
  Val Odd = number(S, 1 + std::ldexp(1, -std::min(F.Precision - 1, 52)));
  using Row = std::tuple<Signal, Val, Val>;
  SmallVector<Row, 5> Rows;
  if (O == Op::constrained_fdiv)
    Rows = {{Signal::Inexact, One, number(S, 3)},
            {Signal::Underflow, Tiny, Huge},
            {Signal::Overflow, Huge, Tiny},
            {Signal::Invalid, Zero, Zero},
            {Signal::DivideByZero, One, Zero}};
  else if (O == Op::constrained_fmul)
    Rows = {{Signal::Inexact, Odd, number(S, 1.0 / 3)},
            {Signal::Underflow, Tiny, Tiny},
            {Signal::Overflow, Huge, Huge},
            {Signal::Invalid, Zero, Infinite}};
  else
    Rows = {{Signal::Inexact, Huge, Tiny},
            {Signal::Underflow, Huge, Tiny},
            {Signal::Overflow, Huge, Huge},
            {Signal::Invalid, number(S, -INFINITY), Infinite}};
  Val X = One, Y = One;
  for (auto [Which, Left, Right] : Rows) {
    X = select(eq(Tells, int(Which)), Left, X);
    Y = select(eq(Tells, int(Which)), Right, Y);
  }
  fence(inOneStep(O, {X, Y}, S));
}

/// Returns null if there is no such route, or no float to show the environment.
Val Environment::inIntegers(Op O, ArrayRef<Val> Args,
                            const Shape &Result) const {
  const Shape *Witness = findWitness(Op::constrained_fadd);
  if (!Witness || !hasStrictForm(getOrdinary(O)) ||
      hasElement(Result, VT::ppcf128) ||
      hasElement(Args[0].shape(), VT::ppcf128))
    return {};
  // The right value comes before the exception that finding the mode raises.
  if (O == Op::constrained_nearbyint && getMode() == RoundingMode::Dynamic &&
      !B.Owner.On.TellsRoundingMode)
    O = Op::constrained_rint;
  SaveAndRestore NoFlags(B.FMF, FastMathFlags());
  SmallVector<Val, 3> Frozen(map_range(Args, freeze));
  auto Compute = [&](Val Mode) {
    return computeStrictly(getOrdinary(O), Frozen, Mode, Result,
                           O == Op::constrained_fcmps);
  };
  bool Asks =
      Intrinsic::hasConstrainedFPRoundingModeOperand(getInfo(O).IntrinsicID) &&
      getMode() == RoundingMode::Dynamic && O != Op::constrained_frem;
  // What is exact or invalid towards zero is so in every mode.
  Val Mode = B.constant(signalShape(B), int(getMode() == RoundingMode::Dynamic
                                                ? RoundingMode::TowardZero
                                                : getMode()));
  if (Asks && O == Op::constrained_nearbyint) {
    // It may not raise the exception that a sum would.
    Type *Int = Type::getInt32Ty(Call.getContext());
    Mode = resize(unglueResult(B.shape(Int),
                               B.intrinsic(Intrinsic::get_rounding, Int, {})),
                  Mode.shape());
    Asks = false;
  }
  Val Value, Tells;
  std::tie(Value, Tells) = Compute(Mode);
  if (Asks) {
    B.when(ult(Tells - 1, int(Signal::Overflow)), {&Value, &Tells}, [&] {
      std::tie(Value, Tells) = Compute(findMode(Tells, *Witness));
    });
  }
  if (Call.getExceptionBehavior() == fp::ebStrict)
    raise(Tells);
  return Value;
}

Val Environment::lower(Op O, ArrayRef<Val> Args, const Shape &Result) const {
  if (Val Kept = keep(O, Args, Result))
    return Kept;
  const Shape &Source = Args[0].shape();
  auto Piece = [&](ArrayRef<Val> Part, const Shape &S) {
    return lower(O, Part, S);
  };

  // Padding lanes could raise exceptions, so only full registers are used.
  if (Result.isVector()) {
    if (Result.Lanes > MaxLanesInLine && !asksForDefault() &&
        getRule(O, Result.element(), Source.element()) > Action::Custom &&
        B.Owner.On.HasFloatEnvironment)
      return loopOverLanes(Args, Result, Piece);
    const Layout &L = B.T.getLayout(Result.Type);
    bool Full = !L.Runs.empty() && !L.isWidened() &&
                !B.T.getLayout(Source.Type).isWidened();
    if (Full && Source == Result && needsSlicing(Args, Result))
      return bySlices(Args, Result, Piece);
  }
  // A table that asks for a routine may have an environment in its library.
  bool Asked =
      getRule(O, Result.isVector() ? Result.element() : Result,
              Source.isVector() ? Source.element() : Source) == Action::LibCall;
  if (!asksForDefault() && (B.Owner.On.HasFloatEnvironment || Asked)) {
    if (Result.isVector())
      return byLanes(Args, Result, Piece);
    for (auto Way :
         {&Environment::build, &Environment::inWider, &Environment::inIntegers})
      if (Val V = (this->*Way)(O, Args, Result))
        return V;
  }
  bool IsSoft = none_of(B.T.getWorkingTypes(),
                        [](VT Type) { return Type.isFloatingPoint(); });
  return IsSoft || !B.Owner.On.HasFloatEnvironment
             ? B.op(getOrdinary(O), Args, Result)
             : fenceInPlace(getOrdinary(O), Args, Result);
}

Val lowering::lowerConstrained(Op O, CallBase &Call, ArrayRef<Val> Args,
                               const Shape &Result) {
  return Environment(Result.B, cast<ConstrainedFPIntrinsic>(Call))
      .lower(O, Args, Result);
}
