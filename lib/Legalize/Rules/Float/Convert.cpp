//===- Convert.cpp - Conversions to and from floating point ---------------===//

#include "Legalize/Core/Lanes.h"
#include "Legalize/Rules/Float/Float.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/FPEnv.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The lane count at which both vectors are registers and \p O converts between
/// them, or 0. The two may be cut differently as they stand.
static unsigned findPieceLanes(Op O, const Shape &To, const Shape &From) {
  Builder &B = To.B;
  unsigned Best = 0;
  for (VT Source : B.T.getWorkingTypes()) {
    if (!Source.isVector() || Source.isScalableVector() != From.isScalable() ||
        !hasElement(From, Source.getScalarType()))
      continue;
    VT Result = Source.changeElementType(To.Type.getScalarType());
    unsigned Lanes = Source.getVectorMinNumElements();
    if (B.T.isRegisterType(Result) &&
        B.Rules.allowsConversion(O, Result, Source) &&
        (!Best || (Best < From.Lanes ? Lanes > Best
                                     : Lanes >= From.Lanes && Lanes < Best)))
      Best = Lanes;
  }
  return Best;
}

bool lowering::convertsInHardware(Op O, const Shape &To, const Shape &From) {
  if (To.isVector())
    return findPieceLanes(O, To, From);
  return To.isLeaf() && From.isLeaf() &&
         To.B.Rules.allowsConversion(O, To.Type, From.Type);
}

static Val convertInPieces(const Request &R, unsigned Lanes) {
  const Shape &From = R.Args[0].shape();
  if (!unrolls(From) && !From.isScalable())
    return callAnyRoutine(R);
  SmallVector<Val, 4> Pieces, Args(R.Args);
  for (unsigned First = 0; First < From.Lanes; First += Lanes) {
    unsigned Used = std::min(Lanes, From.Lanes - First);
    Args[0] = subvector(R.Args[0], First, Used, From.withLanes(Lanes));
    Val Piece = R.step(R.O, Args, R.Result.withLanes(Lanes));
    Pieces.push_back(subvector(Piece, 0, Used, R.Result.withLanes(Used)));
  }
  return concatenate(R.Result, Pieces);
}

/// Whether a formula is the best way between two formats. It beats any call,
/// but is too long to write out for wide scalars, and loses to instructions
/// that convert each lane.
static bool prefersFormula(const Request &R, const Shape &Narrow,
                           const Shape &Wide) {
  if (formatOf(Wide).storesLeadingOne() || formatOf(Narrow).storesLeadingOne())
    return false;
  if (!Wide.isVector())
    return Narrow.Bits == 16;
  return Wide.isScalable() || !convertsInHardware(R.O, R.Result.element(),
                                                  R.Args[0].shape().element());
}

static Val extendBits(Val X, const Shape &To) {
  Format F = formatOf(X.shape()), W = formatOf(To);
  const Shape &Int = To.withBits(To.Bits);
  Val Bits = zext(bitsOf(X), Int);
  unsigned Gain = W.Precision - F.Precision;
  if (W.Bias == F.Bias)
    return bitcast(Bits << Gain, To);
  auto Widened = [&](const APInt &Narrow) { return Narrow.zext(To.Bits); };
  Val Size = Bits & Widened(F.magnitudeMask()), Moved = Size << Gain;
  Val Sign = (Bits ^ Size) << (To.Bits - X.bits());
  // A subnormal gets a leading one, which is then subtracted as a number.
  Val Subnormal = bitcast(Moved + W.withField(W.Bias - F.Bias + 1), To);
  Subnormal = binary(Op::fsub, Subnormal, number(To, 1, 1 - F.Bias));
  Val Offset = select(slt(Size, Widened(F.infinity())),
                      To.B.constant(Int, W.withField(W.Bias - F.Bias)),
                      W.withField(W.maxField() - F.maxField()));
  Val Normal = Moved + Offset;
  Val Tiny = slt(Size, Widened(F.leadingOne()));
  return bitcast(select(Tiny, bitsOf(Subnormal), Normal) | Sign, To);
}

static Val truncateBits(Val X, const Shape &To) {
  const Shape &From = X.shape();
  Format F = formatOf(To), W = formatOf(From);
  auto Widened = [&](const APInt &Narrow) { return Narrow.zext(From.Bits); };
  unsigned Loss = W.Precision - F.Precision;
  Val Bits = bitsOf(X), Size = Bits & W.magnitudeMask(), Kept = Size >> Loss;
  APInt Offset =
      APInt::getLowBitsSet(From.Bits, Loss - 1) - W.withField(W.Bias - F.Bias);
  Val Rounded = Size + Offset;
  Rounded = (Rounded + (Kept & 1)) >> Loss;
  if (W.Bias != F.Bias) {
    Rounded = binary(Op::smin, Rounded, Widened(F.infinity()));
    // The last bit of this number is worth the least subnormal, so adding it
    // rounds in the right place.
    Val Anchor = number(From, 1, 1 - F.Bias + Loss);
    Val Subnormal =
        bitsOf(binary(Op::fadd, bitcast(Size, From), Anchor)) - bitsOf(Anchor);
    Rounded =
        select(slt(Size, W.withField(W.Bias - F.Bias + 1)), Subnormal, Rounded);
  }
  Val NaN = (Kept & Widened(F.fractionMask())) | Widened(F.quietNaN());
  Rounded = select(compare(Op::icmp_sgt, Size, W.infinity()), NaN, Rounded);
  Val Sign = (Bits ^ Size) >> (From.Bits - To.Bits);
  return bitcast(resize(Rounded | Sign, To.withBits(To.Bits)), To);
}

/// Converts by \p Formula. Most operations on half take three conversions, so
/// scalars share one copy of each.
static Val convertBy(Val (*Formula)(Val, const Shape &), const Request &R) {
  const Shape &From = R.Args[0].shape(), &To = R.Result;
  if (To.isVector() || formatOf(From).Bias == formatOf(To).Bias)
    return Formula(R.Args[0], To);
  return To.B.callHelper(
      "convert." + To.Type.getName() + "." + From.Type.getName(), R.Args, To,
      [Formula, S = &To](ArrayRef<Val> Args) { return Formula(Args[0], *S); });
}

static Val lowerExtend(const Request &R) {
  Val X = R.Args[0];
  const Shape &From = X.shape(), &To = R.Result;
  if (From.K == Shape::Softened)
    if (std::optional<APInt> Bits = X[0].constant()) {
      APFloat Value(From.Type.getFltSemantics(), *Bits);
      bool Inexact;
      Value.convert(To.Type.getFltSemantics(), APFloat::rmNearestTiesToEven,
                    &Inexact);
      return To.B.constant(ConstantFP::get(To.IR, Value));
    }
  if (formatOf(From).Bias == formatOf(To).Bias && From.Bits == 16)
    return extendBits(X, To);
  // Extending in two steps is exact.
  if (const Shape *Middle = findWider(R.O, From, [&](const Shape &W) {
        return W.Bits < To.Bits && convertsInHardware(R.O, To, W) &&
               (From.Bits == 16 || convertsInHardware(R.O, W, From));
      }))
    return convertFloat(convertFloat(X, *Middle), To);
  if (prefersFormula(R, From, To) && roundsInHardware(Op::fsub, To))
    return convertBy(extendBits, R);
  return callAnyRoutine(R);
}

static Val lowerTruncate(const Request &R) {
  const Shape &From = R.Args[0].shape(), &To = R.Result;
  if (prefersFormula(R, To, From) &&
      (formatOf(From).Bias == formatOf(To).Bias ||
       roundsInHardware(Op::fadd, From)))
    return convertBy(truncateBits, R);
  return callAnyRoutine(R);
}

/// Rounds to nearest, and steps to the neighbour where that was the wrong way.
static Val lowerDirectedTruncate(const Request &R) {
  Val X = R.Args[0];
  const Shape &From = X.shape(), &To = R.Result;
  RoundingMode Mode = *convertStrToRoundingMode(
      cast<MDString>(cast<MetadataAsValue>(R.Args[1].value())->getMetadata())
          ->getString());
  Val Nearest = convertFloat(X, To);
  if (Mode == RoundingMode::NearestTiesToEven)
    return Nearest;

  Format F = formatOf(To);
  Val Bits = bitsOf(Nearest), Size = unary(Op::fabs, X);
  auto SizeOf = [&](Val B) {
    return convertFloat(unary(Op::fabs, bitcast(B, To)), From);
  };
  // The next number away from zero, or towards it.
  auto Neighbour = [&](Val B, int Direction) {
    if (!F.storesLeadingOne())
      return B + Direction;
    // Step without the stored leading one, and put it back.
    APInt Fraction = F.fractionMask().zext(To.Bits);
    unsigned P = F.Precision;
    Val Packed = (B >> P) << (P - 1);
    Packed = (Packed | (B & Fraction)) + Direction;
    Val Head = Packed >> (P - 1);
    Val One = zext(ne(Head & F.maxField(), 0), B.shape());
    Head = ((Head << 1u) | One) << (P - 1);
    return Head | (Packed & Fraction);
  };
  Val Back = SizeOf(Bits);
  Val Inner =
      select(compare(Op::fcmp_ogt, Back, Size), Neighbour(Bits, -1), Bits);
  Val Outer =
      select(compare(Op::fcmp_olt, Back, Size), Neighbour(Bits, 1), Bits);
  // Where subnormals are flushed, the neighbour of a zero is not the answer.
  auto Finish = [&](Val B) {
    DenormalMode Tiny =
        To.B.function().getDenormalMode(To.Type.getFltSemantics());
    return Tiny.inputsAreZero() || Tiny.outputsAreZero()
               ? unary(Op::canonicalize, bitcast(B, To))
               : bitcast(B, To);
  };
  switch (Mode) {
  case RoundingMode::TowardZero:
    return Finish(Inner);
  case RoundingMode::TowardPositive:
    return Finish(select(slt(Bits, 0), Inner, Outer));
  case RoundingMode::TowardNegative:
    return Finish(select(slt(Bits, 0), Outer, Inner));
  default:
    Val Above = binary(Op::fsub, SizeOf(Outer), Size);
    Val Tie = compare(Op::fcmp_oeq, Above, binary(Op::fsub, Size, Back));
    return Finish(select(Tie, Outer, Bits));
  }
}

namespace {
/// A native conversion between a float and an integer that can stand in for
/// another.
struct StandIn {
  Op O = Op::none;
  const Shape *Integer = nullptr;
  /// It is signed, and the integer needs all of its bits as an unsigned one.
  bool LacksTopBit = false;
};
} // namespace

/// Finds a conversion like \p O for integers of \p Bits.
static StandIn findStandIn(Op O, const Shape &Float, unsigned Bits) {
  bool ToInteger = O == Op::fptosi || O == Op::fptoui;
  Op Signed = ToInteger ? Op::fptosi : Op::sitofp;
  StandIn Best;
  auto Cost = [](const StandIn &S) {
    return std::pair(S.LacksTopBit, S.Integer->Bits);
  };
  for (VT Register : Float.B.T.getWorkingTypes()) {
    unsigned Width = Register.getScalarSizeInBits();
    if (!Register.isInteger() || Register.isVector() != Float.isVector() ||
        Width < std::max(Bits, 2u))
      continue;
    const Shape &Integer = Float.withBits(Width);
    for (Op Try : {Signed, O}) {
      StandIn Found{Try, &Integer, Try != O && Width == Bits};
      if ((ToInteger ? convertsInHardware(Try, Integer, Float)
                     : convertsInHardware(Try, Float, Integer)) &&
          (!Best.Integer || Cost(Found) < Cost(Best)))
        Best = Found;
    }
  }
  // Making up for the top bit takes arithmetic, and room for its value.
  Format F = formatOf(Float);
  if (Best.LacksTopBit &&
      (!roundsInHardware(Op::fadd, Float) || int(Bits) > F.Bias ||
       (!ToInteger && is_contained({1, 2}, int(Bits) - F.Precision))))
    return {};
  return Best;
}

/// An i1 holds 0, and 1 or -1, so one compare converts and saturates.
static Val convertToBit(Val X, bool Signed) {
  return compare(Signed ? Op::fcmp_ole : Op::fcmp_oge, X,
                 number(X.shape(), Signed ? -1 : 1));
}

static Val lowerToInteger(const Request &R) {
  Val X = R.Args[0];
  const Shape &S = X.shape();
  bool Signed = R.O == Op::fptosi;
  if (R.Result.Bits == 1)
    return convertToBit(X, Signed);
  unsigned Bits =
      std::min<unsigned>(R.Result.Bits, formatOf(S).Bias + 1 + Signed);
  auto Extend = [&](Val N) {
    return Signed ? sext(N, R.Result) : zext(N, R.Result);
  };
  if (StandIn Native = findStandIn(R.O, S, Bits); Native.Integer) {
    if (!Native.LacksTopBit)
      return Extend(S.B.op(Native.O, X, *Native.Integer));
    Val Top = number(S, 1, Bits - 1), Large = compare(Op::fcmp_oge, X, Top);
    Val Rest = binary(Op::fsub, X, select(Large, Top, number(S, 0)));
    Val N = S.B.op(Native.O, Rest, *Native.Integer);
    return Extend(select(Large, N ^ APInt::getSignMask(Bits), N));
  }
  if (const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
        return findStandIn(R.O, W, Bits).Integer;
      }))
    return Extend(S.B.op(R.O, convertFloat(X, *Wide), S.withBits(Bits)));
  return callAnyRoutine(R);
}

static Val lowerFromInteger(const Request &R) {
  Val N = R.Args[0];
  const Shape &S = R.Result;
  Format F = formatOf(S);
  bool Signed = R.O == Op::sitofp;
  if (N.bits() == 1 && !S.isVector())
    return select(N, number(S, Signed ? -1 : 1), number(S, 0));
  int Bits = std::max(Signed ? N.significantBits() : N.activeBits(), 1u);
  Extension Kind = getInfo(R.O).Extension;
  if (StandIn Native = findStandIn(R.O, S, Bits); Native.Integer) {
    N = resize(N, *Native.Integer, Kind);
    if (!Native.LacksTopBit)
      return S.B.op(Native.O, N, S);
    if (Bits <= F.Precision)
      return binary(Op::fadd, S.B.op(Native.O, N ^ APInt::getSignMask(Bits), S),
                    number(S, 1, Bits - 1));
    // Halve it, keeping the lost bit for the rounding, and double the result.
    N = pin(N);
    Val Large = slt(N, 0), Halved = N >> 1u;
    Val X = S.B.op(Native.O, select(Large, Halved | (N & 1), N), S);
    return select(Large, binary(Op::fadd, X, X), X);
  }
  // A wider float must not round, except where the result overflows anyway.
  if (const Shape *Wide = findWider(R.O, S, [&](const Shape &W) {
        return std::min(Bits - Signed, F.Bias + 1) <= formatOf(W).Precision &&
               findStandIn(R.O, W, Bits).Integer;
      }))
    return convertFloat(S.B.op(R.O, N, *Wide), S);
  Val Narrow = resize(N, N.shape().withBits(Bits));
  return callAnyRoutine({R.O, S.isVector() ? N : Narrow, S, R.Flags});
}

static Val lowerSaturating(const Request &R) {
  Val X = R.Args[0];
  const Shape &S = X.shape(), &To = R.Result;
  bool Signed = R.O == Op::fptosi_sat;
  if (To.Bits == 1)
    return convertToBit(X, Signed);
  Op Plain = Signed ? Op::fptosi : Op::fptoui;
  if (!hasElement(S, VT::ppcf128)) {
    auto IsQuick = [&](const Shape &Float) {
      return comparesInHardware(Float) &&
             findStandIn(Plain, Float, To.Bits).Integer;
    };
    if (!IsQuick(S)) {
      const Shape *Wide = findWider(R.O, S, IsQuick);
      return Wide ? widen(R, *Wide) : callAnyRoutine(R);
    }
  }
  // A bound beyond the format's range becomes an infinity, which is right.
  Val N = freeze(S.B.op(Plain, X, To));
  N = select(compare(Op::fcmp_oge, X, number(S, 1, To.Bits - Signed)),
             S.B.constant(To, APInt::getLowBitsSet(To.Bits, To.Bits - Signed)),
             N);
  if (!Signed)
    return select(compare(Op::fcmp_ogt, X, number(S, 0)), N, 0);
  N = select(compare(Op::fcmp_ole, X, number(S, -1, To.Bits - 1)),
             S.B.constant(To, APInt::getSignMask(To.Bits)), N);
  return select(compare(Op::fcmp_ord, X, X), N, 0);
}

Val lowering::lowerFloatConversion(const Request &R) {
  Builder &B = R.builder();
  Val X = R.Args[0];
  if (R.Result.isVector())
    if (unsigned Lanes = findPieceLanes(R.O, R.Result, X.shape()))
      return convertInPieces(R, Lanes);

  switch (R.O) {
  case Op::fpext:
    return lowerExtend(R);
  case Op::fptrunc:
    return lowerTruncate(R);
  case Op::fptrunc_round:
    return lowerDirectedTruncate(R);
  case Op::convert_from_fp16:
  case Op::convert_to_fp16: {
    const Shape &Half = B.shape(VT::f16);
    auto Convert = [&](Val V, const Shape &To) {
      if (V.bits() == To.Bits && V.shape() != To)
        V = convertFloat(V, B.shape(VT::f32));
      return convertFloat(V, To);
    };
    return R.O == Op::convert_to_fp16 ? bitsOf(Convert(X, Half))
                                      : Convert(bitcast(X, Half), R.Result);
  }
  case Op::fptosi:
  case Op::fptoui:
    return lowerToInteger(R);
  case Op::sitofp:
  case Op::uitofp:
    return lowerFromInteger(R);
  case Op::fptosi_sat:
  case Op::fptoui_sat:
    return lowerSaturating(R);
  default:
    // lround and its kin give any number, not poison, where none fits.
    bool Away = R.O == Op::lround || R.O == Op::llround;
    return freeze(
        B.op(Op::fptosi, unary(Away ? Op::round : Op::rint, X), R.Result));
  }
}
