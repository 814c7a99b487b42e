//===- Formula.h - A table's rewrite, read and typed ----------------------===//

#ifndef MVTKIT_TARGET_FORMULA_H
#define MVTKIT_TARGET_FORMULA_H

#include "mvtkit/Target/Table.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/FMF.h"
#include <vector>

namespace mvtkit {

/// An operation on its types, as a question to a table.
struct OpUse {
  Op Operation;
  /// The type that rules name; for a conversion, the result.
  VT Type;
  /// The source of a conversion, and otherwise invalid.
  VT From = {};
  /// The last operand, if it is a constant, or a vector of one constant.
  const llvm::APInt *Constant = nullptr;
  llvm::FastMathFlags Flags = {};

  /// "add on i32", "shl by 3 on i32", or "zext from i8 to i32".
  std::string str() const;
};

/// One Rewrite, on one of its types.
struct Formula {
  struct Step {
    enum Kind : uint8_t { Operand, Literal, Operation } Is;
    VT Type;
    /// An operand's position, or a literal's value in each lane.
    int64_t Number = 0;
    Op O = Op::none;
    /// Earlier steps. A flag is left out.
    llvm::SmallVector<unsigned, 3> Inputs = {};
  };

  const RewriteRule *Source;
  /// What it stands for: the operation, the type that rules name, the source of
  /// a conversion, and any literal that the last operand must be.
  Op Operation;
  VT Type, From;
  std::optional<int64_t> Constant;
  /// Its operands, with that literal and without a flag.
  unsigned NumOperands;
  /// The last is the result. No two are equal.
  std::vector<Step> Steps;

  /// What the operation \p S asks of the table. Its constant is kept in
  /// \p Storage.
  OpUse getUse(const Step &S, llvm::APInt &Storage) const;

  /// The formulas for all types of \p R. The error says what to write instead.
  static llvm::Expected<std::vector<Formula>> compile(const RewriteRule &R);
};

} // namespace mvtkit

#endif // MVTKIT_TARGET_FORMULA_H
