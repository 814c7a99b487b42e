//===- SoftFloat.h - Floating point as integer code, for any format -------===//
//
// These generators write IEEE 754 operations (round to nearest even, subnormals
// kept, no flags) into a routine. They take and give a float's stored bits, and
// are defined on every input. A NaN operand comes back quieted.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_FLOAT_SOFTFLOAT_H
#define MVTKIT_LIB_LEGALIZE_FLOAT_SOFTFLOAT_H

#include "Legalize/Rules/Float/Format.h"
#include <utility>

namespace mvtkit {

/// What soft float needs to know of a target's integer unit. It chooses among
/// algorithms by this; their results are the same.
struct IntegerUnit {
  /// The widths of the scalar registers, narrowest first.
  llvm::SmallVector<int, 4> Widths;
  /// The widest register that has each of these operations, or 0.
  int Multiply = 0, MultiplyHigh = 0, Divide = 0, CountZeros = 0;

  /// The narrowest register, or else run of registers, that holds \p Bits.
  int fit(int Bits) const {
    for (int Width : Widths)
      if (Width >= Bits)
        return Width;
    return llvm::alignTo(Bits, Widths.back());
  }
};

class SoftFloat {
public:
  SoftFloat(Routine &R, const Format &F, const IntegerUnit &Unit);

  Expr add(const Expr &X, const Expr &Y);
  Expr multiply(const Expr &X, const Expr &Y);
  Expr divide(const Expr &X, const Expr &Y);
  Expr remainder(const Expr &X, const Expr &Y);
  Expr fusedMultiplyAdd(const Expr &X, const Expr &Y, const Expr &Z);
  Expr squareRoot(const Expr &X);
  /// \p Predicate is an ordered one.
  Expr compare(unsigned Predicate, const Expr &X, const Expr &Y);

  Expr fromFloat(const Format &Source, const Expr &X);
  Expr fromInteger(const Expr &N, bool Signed);
  /// Serves both signednesses. Gives any number where the result does not fit.
  Expr toInteger(const Expr &X, int Bits);
  Expr toIntegerSaturating(const Expr &X, int Bits, bool Signed);
  Expr ldexp(const Expr &X, const Expr &N);
  /// Gives the fraction, and the exponent as a signed number.
  std::pair<Expr, Expr> frexp(const Expr &X);

private:
  /// The result of an algorithm that can end early.
  class Outcome {
  public:
    Outcome(Routine &R, int Bits) : R(R), Result(R.constant(Bits, 0)), End(R) {}
    void give(const Term &Value) {
      Result = Value;
      R.jump(End);
    }
    void giveIf(const Expr &Condition, const Term &Value,
                Routine::Odds Chance = Routine::Even) {
      R.when(Condition, [&] { give(Value); }, Chance);
    }
    Expr finish(const Term &Value) {
      Result = Value;
      R.place(End);
      return Result;
    }

  private:
    Routine &R;
    Var Result;
    Label End;
  };

  /// An operand's fields. They are right as they stand for a normal number, and
  /// after normalize() for a subnormal one.
  struct Operand {
    Expr Packed;
    Var Exponent, Significand;
  };

  /// A significand and the fraction of a unit that follows it. The top bit of
  /// Rest is worth a half, and the lowest is also set if any lower one was.
  struct Inexact {
    Var Significand, Rest;
  };

  Expr load(const Expr &Stored) { return F.decode(Stored).resize(WordBits); }
  Expr field(const Expr &Packed);
  Expr fraction(const Expr &Packed);
  Operand unpack(const Expr &Stored);
  Expr magnitude(const Operand &X) { return X.Packed & F.magnitudeMask(); }
  Expr isZero(const Operand &X) { return magnitude(X) == 0; }
  Expr isInfinite(const Operand &X) { return magnitude(X) == F.infinity(); }
  void unlessAllNormal(llvm::ArrayRef<Operand *> Operands, Routine::Body Then);
  void propagateNaN(Outcome &Out, llvm::ArrayRef<Operand *> Operands);
  void normalize(Operand &X);

  Inexact split(const Expr &Value, int LowBits);
  Inexact splitNormalized(const Expr &Value, Var &Exponent);
  Inexact shiftRight(const Expr &Significand, const Expr &Count);
  void shiftLeftOnce(Inexact &X);
  Expr nearest(const Expr &Head, const Inexact &X);
  Expr roundNormal(const Expr &Sign, const Expr &Exponent, const Inexact &X);
  Expr round(const Expr &Sign, const Expr &Exponent, Inexact X);

  Inexact product(const Expr &A, const Expr &B);
  Inexact quotient(const Expr &A, const Expr &B);
  Expr reciprocal(const Expr &Divisor);
  Expr integerPart(const Operand &X, const Expr &Power, int Bits);

  Routine &R;
  const Format F;
  const IntegerUnit &Unit;
  /// The precision, and the widths of the integers that hold a packed number, a
  /// significand with two bits to spare, a Rest and an exponent.
  const int P, WordBits, SignificandBits, RestBits, ExponentBits;
};

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALIZE_FLOAT_SOFTFLOAT_H
