//===- Request.h - An operation that the table lacks ----------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_REQUEST_H
#define MVTKIT_LIB_LEGALIZE_CORE_REQUEST_H

#include "Legalize/Core/Builder.h"

namespace mvtkit::lowering {

/// An operation on handles, as a question to the table.
class Question : public OpUse {
public:
  Question(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
  Question(const Question &) = delete;

private:
  std::optional<llvm::APInt> Last;
};

struct Request {
  Op O;
  llvm::ArrayRef<Val> Args;
  const Shape &Result;
  /// While a float is expanded the builder has none, since they would break
  /// exact sequences.
  llvm::FastMathFlags Flags;
  /// The records that rival the general way have had their turn.
  bool IsGeneral = false;

  Val operator[](unsigned I) const { return Args[I]; }
  Builder &builder() const { return Result.B; }
  /// The type that is worked in: the first operand's, but the result's for a
  /// select or a conversion to floating point.
  const Shape &type() const {
    if (Args.empty() || O == Op::select)
      return Result;
    const Shape &First = Args[0].shape();
    return Result.Type.isFloatingPoint() && !First.Type.isFloatingPoint()
               ? Result
               : First;
  }
  Question question() const { return {O, Args, Result}; }
  /// The table's rewrite for it, if that can be used here; or null.
  const Formula *findRewrite() const;
  bool isSigned() const { return getInfo(O).Extension == Extension::Sign; }
  /// The last operand, which is a constant.
  llvm::APInt constant() const {
    return Args.back().constant().value_or(llvm::APInt());
  }
  /// Whether the registers that hold the type have \p Step.
  bool has(Op Step) const { return builder().has(Step, type().limb()); }
  /// Whether they have it, or promote it.
  bool can(Op Step) const { return builder().can(Step, type().limb()); }

  /// Performs a step for which the flags still hold.
  Val step(Op Step, llvm::ArrayRef<Val> Operands, const Shape &To) const;
  Val step(Op Step, llvm::ArrayRef<Val> Operands) const {
    return step(Step, Operands, Operands[0].shape());
  }
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_REQUEST_H
