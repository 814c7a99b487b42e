//===- Scalar.h - What each operation does to one lane --------------------===//

#ifndef MVTKIT_LIB_FUZZ_EVALUATOR_SCALAR_H
#define MVTKIT_LIB_FUZZ_EVALUATOR_SCALAR_H

#include "mvtkit/Fuzz/Evaluator.h"
#include "mvtkit/Fuzz/Random.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Intrinsics.h"

namespace mvtkit::fuzz {

/// Opcodes and intrinsics share one numbering, so that one switch serves both.
constexpr unsigned codeOf(llvm::Intrinsic::ID ID) {
  return llvm::Instruction::OtherOpsEnd + ID;
}
#define INTRINSIC(Name) ::mvtkit::fuzz::codeOf(::llvm::Intrinsic::Name)

/// The catalogue's row for such a code.
inline const OpInfo &rowOf(unsigned Code) {
  return getInfo(Code < codeOf(0) ? getOpForOpcode(Code)
                                  : getOpForIntrinsic(Code - codeOf(0)));
}

/// An operation on single lanes.
struct ScalarOp {
  enum Flag : uint16_t {
    NUW = 1,
    NSW = 2,
    IsExact = 4,
    Disjoint = 8,
    NonNeg = 16,
    SameSign = 32,
    NoNaNs = 64,
    NoInfs = 128,
    NoSignedZeros = 256
  };

  /// An opcode, or codeOf() an intrinsic.
  unsigned Code = 0;
  /// The bits in the result.
  unsigned Width = 0;
  uint16_t Flags = 0;
  uint8_t Predicate = 0;
  uint8_t Arity = 0;
  /// Compute the second of two results.
  bool Second = false;
  /// The formats of the first operand and of the result, where they are floats.
  const llvm::fltSemantics *From = nullptr, *To = nullptr;
  llvm::RoundingMode Rounding = llvm::RoundingMode::NearestTiesToEven;
  /// Where pointers are compared, the low bits that are their address.
  unsigned AddressBits = 0;

  static ScalarOp binary(unsigned Code, unsigned Width,
                         const llvm::fltSemantics *Format = nullptr) {
    return {Code, Width, 0, 0, 2, false, Format, Format};
  }
};

using Operands = const Lane *const *;

/// Computes lanes, and makes or keeps the choices that the LangRef leaves open.
class ScalarUnit {
public:
  explicit ScalarUnit(const EvaluatorOptions &Options)
      : Reference(Options.Reference), Rng(Options.Seed) {}

  Lane apply(const ScalarOp &Op, Operands Args) {
    bool AllExact = true;
    for (unsigned I = 0; I != Op.Arity; ++I)
      AllExact &= Args[I]->isExact();
    if (!AllExact)
      return applyToSets(Op, Args);
    return Op.From || Op.To ? applyFloat(Op, Args) : applyInteger(Op, Args);
  }
  Lane apply(const ScalarOp &Op, const Lane &A, const Lane &B) {
    const Lane *Args[] = {&A, &B};
    return apply(Op, Args);
  }

  /// Any value but poison.
  Lane arbitrary(unsigned Width);
  Lane either(const Lane &A, const Lane &B);
  Lane select(const Lane &Condition, const Lane &A, const Lane &B);

  /// What the fast-math flags of \p Op make of a float that it only moves.
  Lane applyFlags(const ScalarOp &Op, const Lane &L);

  /// Ends the run, unless it has ended already.
  void stop(Outcome::Kind Kind, const llvm::Twine &Why);

  const bool Reference;
  Random Rng;
  Outcome::Kind Status = Outcome::Returned;
  std::string Reason;

private:
  Lane undefined(const ScalarOp &Op, const char *Why);
  Lane applyToSets(const ScalarOp &Op, Operands Args);
  Lane applyInteger(const ScalarOp &Op, Operands Args);
  Lane applyIntegerIntrinsic(const ScalarOp &Op, Operands Args);
  Lane fixedPoint(const ScalarOp &Op, Operands Args, bool Signed, bool Divide,
                  bool Saturate);
  Lane applyFloat(const ScalarOp &Op, Operands Args);

  friend class FloatOperation;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_EVALUATOR_SCALAR_H
