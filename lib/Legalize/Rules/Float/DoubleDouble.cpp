//===- DoubleDouble.cpp - ppc_fp128 ---------------------------------------===//
//
// A value is the sum of two doubles, of which the first is that sum rounded.
// What can be read off the pair is done here. Arithmetic has no one right
// answer, so it is left to the platform's libraries.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Lanes.h"
#include "Legalize/Rules/Float/Float.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

namespace {
struct Pair {
  Val High, Low;
};
} // namespace

/// The high double comes first in memory, whatever the byte order.
static Pair split(Val X) {
  Builder &B = X.builder();
  const Shape &Word = B.integer(64), &Double = B.shape(VT::f64);
  SmallVector<Val> Words = repack(bitsOf(X), {&Word, &Word});
  bool Big = B.DL.isBigEndian();
  return {bitcast(Words[Big], Double), bitcast(Words[!Big], Double)};
}

static Val join(Val High, Val Low) {
  Builder &B = High.builder();
  if (B.DL.isBigEndian())
    std::swap(High, Low);
  return bitcast(repack({bitsOf(High), bitsOf(Low)}, B.integer(128)),
                 B.shape(VT::ppcf128));
}

static Val fromDouble(Val X) { return join(X, number(X.shape(), 0)); }

static Val changeSign(const Request &R) {
  auto [High, Low] = split(R.Args[0]);
  Val Signed = R.O == Op::copysign ? binary(R.O, High, split(R.Args[1]).High)
                                   : unary(R.O, High);
  Val Flip = bitsOf(High) ^ bitsOf(Signed);
  return join(Signed, bitcast(bitsOf(Low) ^ Flip, Low.shape()));
}

static Val choose(const Request &R) {
  Val X = R.Args[0], Y = R.Args[1];
  Val HighX = split(X).High, HighY = split(Y).High;
  // The high doubles settle NaNs and zeros, and all else unless they are equal.
  Val High = binary(R.O, HighX, HighY);
  Val IsX = eq(bitsOf(High), bitsOf(HighX));
  Val IsY = eq(bitsOf(High), bitsOf(HighY));
  bool Least = is_contained({Op::minnum, Op::minimum, Op::minimumnum}, R.O);
  Val Closer =
      compare(Least ? Op::fcmp_olt : Op::fcmp_ogt, split(X).Low, split(Y).Low);
  return select(IsX & (~IsY | Closer), X, select(IsY, Y, fromDouble(High)));
}

Val lowering::lowerDoubleDouble(const Request &R) {
  Builder &B = R.builder();
  Val X = R.Args[0];
  if (R.type().isVector())
    return callAnyRoutine(R);
  const Shape &Double = B.shape(VT::f64);

  if (getInfo(R.O).Kind == OpKind::Compare) {
    Pair Left = split(X), Right = split(R.Args[1]);
    Val Close = compare(Op::fcmp_oeq, Left.High, Right.High);
    Val First = select(Close, Left.Low, Left.High);
    return compare(R.O, First, select(Close, Right.Low, Right.High));
  }
  switch (R.O) {
  case Op::fneg:
  case Op::fabs:
  case Op::copysign:
    return changeSign(R);
  case Op::is_fpclass:
    return B.op(R.O, {split(X).High, R.Args[1]}, R.Result);
  case Op::canonicalize:
    return join(unary(R.O, split(X).High), split(X).Low);
  case Op::minnum:
  case Op::maxnum:
  case Op::minimum:
  case Op::maximum:
  case Op::minimumnum:
  case Op::maximumnum:
    return choose(R);
  case Op::fpext:
    if (X.bits() <= 64)
      return fromDouble(convertFloat(X, Double));
    return B.fail(R.Result, "x86_fp80 and ppc_fp128 share no platform; convert "
                            "through double");
  case Op::fptrunc: {
    auto [High, Low] = split(X);
    if (R.Result.Bits < 64)
      return convertFloat(roundToOdd(High, Low), R.Result);
    if (R.Result == Double)
      return High;
    Val Wide = convertFloat(High, R.Result);
    return select(compare(Op::fcmp_oeq, Low, number(Double, 0)), Wide,
                  binary(Op::fadd, Wide, convertFloat(Low, R.Result)));
  }
  case Op::sitofp:
  case Op::uitofp:
    if (X.bits() <= 53)
      return fromDouble(B.op(R.O, X, Double));
    break;
  case Op::fptosi:
  case Op::fptoui:
    // An odd last bit stands for a fraction, which is all that matters of it.
    if (R.Result.Bits <= 52) {
      auto [High, Low] = split(X);
      return B.op(R.O, roundToOdd(High, Low), R.Result);
    }
    break;
  case Op::fmuladd:
  case Op::modf:
  case Op::sincos:
  case Op::exp10:
  case Op::fptosi_sat:
  case Op::fptoui_sat:
  case Op::lround:
  case Op::llround:
  case Op::lrint:
  case Op::llrint:
    return {};
  default:
    break;
  }
  if (Val Result = callLibrary(R))
    return Result;
  return B.fail(R.Result, explainMissingRoutine(R));
}
