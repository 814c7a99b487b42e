//===- FloatCheck.h - Operands and right answers for float operations -----===//

#ifndef MVTKIT_UNITTESTS_FLOATCHECK_FLOATCHECK_H
#define MVTKIT_UNITTESTS_FLOATCHECK_FLOATCHECK_H

#include "mvtkit/Target/Operation.h"
#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/APFloat.h"
#include <array>
#include <optional>
#include <random>

namespace mvtkit::floatcheck {

/// The widest integer in a conversion.
constexpr unsigned MaxBits = 256;

/// The bits of one operand or result, lowest first, padded with zeros.
struct Slot {
  std::array<uint64_t, MaxBits / 64> Words = {};

  Slot() = default;
  Slot(const llvm::APInt &Bits) {
    std::copy_n(Bits.getRawData(), Bits.getNumWords(), Words.begin());
  }
  Slot(const llvm::APFloat &X) : Slot(X.bitcastToAPInt()) {}
  llvm::APInt get(unsigned Bits) const { return {Bits, Words}; }
  bool operator==(const Slot &Other) const { return Words == Other.Words; }
};

/// Operands, of which each operation takes those that it needs.
struct Case {
  llvm::APFloat X, Y, Z;
  /// To be converted, after truncation to the width at hand.
  llvm::APInt Integer;
  /// For ldexp and powi.
  int32_t Exponent;
};

/// Makes cases that are likely to hit carries, ties, cancellation and the ends
/// of each range. X and the low bits of Integer count through all their values
/// in the first 65,536 cases of a 16-bit format.
class CaseSource {
public:
  CaseSource(const llvm::fltSemantics &Format, uint64_t Seed)
      : Format(Format), Random(Seed) {}
  Case next();

private:
  int below(int Limit) { return Random() % Limit; }
  int around(int Centre, int Radius) {
    return Centre - Radius + below(2 * Radius + 1);
  }
  llvm::APInt pattern(unsigned Bits);
  int anyPower();
  llvm::APFloat withPower(int Power);
  llvm::APFloat near(llvm::APFloat X);

  const llvm::fltSemantics &Format;
  std::mt19937_64 Random;
  uint64_t Count = 0;
};

/// One operation on one format.
struct Subject {
  Op O;
  VT Float;
  /// The other type of a conversion.
  VT Other = {};
  /// The classes of is.fpclass, or the mode of fptrunc.round.
  unsigned Literal = 0;

  std::string getName() const;
  bool takesInteger() const { return O == Op::sitofp || O == Op::uitofp; }
  unsigned getNumFloatOperands() const;
  bool takesExponent() const { return O == Op::ldexp || O == Op::powi; }
  /// The type of the result, or of its first member.
  VT getResult() const;
};

std::vector<Subject> getSubjects(VT Float);

/// What an operation may give.
struct Answer {
  /// None where any value will do.
  std::optional<Slot> First, Second = std::nullopt;
  /// Another value that is right for First.
  std::optional<Slot> Alternative = std::nullopt;
};

Answer getAnswer(const Subject &S, const Case &C);

/// Whether \p Got is a NaN that the LangRef allows in place of \p Wanted.
bool isOtherNaN(const Subject &S, const Case &C, const Slot &Wanted,
                const Slot &Got);

} // namespace mvtkit::floatcheck

#endif // MVTKIT_UNITTESTS_FLOATCHECK_FLOATCHECK_H
