//===- Cases.cpp - Directed and random operands ---------------------------===//

#include "FloatCheck.h"

using namespace llvm;
using namespace mvtkit::floatcheck;

/// Random bits, or a few long runs: those make ties and long carries.
APInt CaseSource::pattern(unsigned Bits) {
  Slot Noise;
  for (uint64_t &Word : Noise.Words)
    Word = Random();
  APInt Result = Noise.get(Bits);
  switch (below(4)) {
  case 0:
    return Result;
  case 1:
    return Result.shl(below(Bits + 1));
  default:
    Result.clearAllBits();
    for (int Runs = below(5); Runs; --Runs)
      Result ^= APInt::getLowBitsSet(Bits, below(Bits + 1));
    return below(2) ? Result : ~Result;
  }
}

int CaseSource::anyPower() {
  int Bias = APFloat::semanticsMaxExponent(Format);
  int P = APFloat::semanticsPrecision(Format);
  // Where the other formats and the integers end.
  static const int Ends[] = {7,   15,   31,   63,   127,  199,   -14,
                             -24, -126, -133, -149, 1023, -1022, -1074};
  switch (below(8)) {
  case 0:
    return around(Bias, 2);
  case 1:
    return around(-Bias - P / 2, P / 2 + 3);
  case 2:
    return around(Ends[below(std::size(Ends))], below(2) ? 2 : 12);
  case 3:
  case 4:
    return around(P / 2, P / 2 + 3);
  case 5: // Where the short way of products and quotients ends.
    return around(below(2) ? Bias / 2 : -Bias / 2,
                  below(2) ? 2 : Bias / 16 + 2);
  default:
    return around(0, Bias);
  }
}

APFloat CaseSource::withPower(int Power) {
  int P = APFloat::semanticsPrecision(Format);
  APFloat X(Format);
  switch (below(64)) {
  case 0:
  case 1:
    break;
  case 2:
    X = APFloat::getInf(Format);
    break;
  case 3: {
    APInt Payload = pattern(P);
    X = below(2) ? APFloat::getQNaN(Format, false, &Payload)
                 : APFloat::getSNaN(Format, false, &Payload);
    break;
  }
  default:
    X.convertFromAPInt(pattern(P) | APInt::getSignMask(P), false,
                       APFloat::rmTowardZero);
    X = scalbn(X, Power - (P - 1), APFloat::rmTowardZero);
  }
  return below(2) ? X : -X;
}

APFloat CaseSource::near(APFloat X) {
  bool Down = below(2);
  for (int Steps = below(3); Steps; --Steps)
    X.next(Down);
  return below(2) ? X : -X;
}

Case CaseSource::next() {
  int Bias = APFloat::semanticsMaxExponent(Format);
  int P = APFloat::semanticsPrecision(Format);
  bool Counts = APFloat::getSizeInBits(Format) == 16 && Count < 65536;
  // An odd stride spreads a short run over the whole range.
  uint64_t Counter = Count++ * 40503 % 65536;
  APFloat X =
      Counts ? APFloat(Format, APInt(16, Counter)) : withPower(anyPower());
  int PowerX = X.isFiniteNonZero() ? ilogb(X) : 0;

  // Aim the sum at a cancellation, or the product or quotient at an end.
  int End = below(2) ? around(Bias, 1) : around(-Bias - P / 2, P / 2 + 2);
  const int Powers[] = {around(PowerX, 2), around(PowerX, P + 3), End - PowerX,
                        PowerX - End, anyPower()};
  APFloat Y = below(12) ? withPower(Powers[below(5)]) : near(X);
  int PowerY = Y.isFiniteNonZero() ? ilogb(Y) : 0;
  APFloat Z = !below(5)  ? near(X * Y)
              : below(4) ? withPower(around(PowerX + PowerY, 2 * P + 4))
                         : withPower(anyPower());

  unsigned Bits = 1 + below(below(2) ? 66 : MaxBits);
  APInt Integer = (pattern(Bits) | APInt::getSignMask(Bits)).zext(MaxBits);
  if (below(2))
    Integer.negate();
  if (Counts)
    Integer.insertBits(Counter, 0, 16);
  const int32_t Exponents[] = {around(0, 20), End - PowerX, around(0, 3 * Bias),
                               int32_t(pattern(32).getSExtValue())};
  return {X, Y, Z, Integer, Exponents[below(4)]};
}
