//===- Lowering.h - What becomes of one operation -------------------------===//
//
// The answers come from running the legalizer on a function that does only that
// operation, so a report cannot drift from what the legalizer does.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_UTILS_REPORT_LOWERING_H
#define MVTKIT_UTILS_REPORT_LOWERING_H

#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace mvtkit::report {

/// An operation on its types.
struct Use {
  Op Operation;
  /// The type that rules name; for a conversion, the result.
  VT Type;
  /// The source of a conversion, and otherwise invalid.
  VT From = {};
  /// The last operand, if it is to be a constant.
  std::optional<llvm::APInt> Constant = {};

  operator OpUse() const {
    return {Operation, Type, From, Constant ? &*Constant : nullptr};
  }
  std::string str() const { return OpUse(*this).str(); }
};

struct Lowering {
  /// Why the legalizer refuses it. If set, the fields below are not.
  std::string Problem;
  /// The instructions in the function. `ret`, `freeze`, `insertvalue` and
  /// `extractvalue` do no work, and are not counted. A pattern counts as one.
  unsigned Instructions = 0;
  /// The instructions in the helper functions that it calls.
  unsigned HelperInstructions = 0;
  /// Some of those instructions can run more than once.
  bool Loops = false;
  /// The library routines that it calls.
  std::vector<std::string> Calls;
  /// If the text was asked for: how it and its steps were built, each once.
  std::vector<Choice> Choices;
  /// The function's text, if that was asked for.
  std::string IR;
};

class Lowerer {
public:
  explicit Lowerer(const Target &T);
  ~Lowerer();

  /// Whether IR can say \p U. An operation of which no example can be built,
  /// such as `phi`, is taken to apply to every type.
  bool applies(const Use &U);

  /// Whether lower() can build an example of \p O.
  bool hasExamples(Op O);

  /// \p O on \p Type, if IR can say that. A conversion gets a second type,
  /// which is a register type if one will do.
  std::optional<Use> findUse(Op O, VT Type);

  /// Legalizes an example of \p U, which applies.
  Lowering lower(const Use &U, bool WantIR = false);

private:
  std::optional<Use> build(Op O, VT Type, VT Other);

  /// The user's table, with signatures that need no glue.
  Table Unlimited;
  Target T;
  std::unique_ptr<llvm::LLVMContext> Context;
  std::optional<bool> HasExamples[NumOps];
};

} // namespace mvtkit::report

#endif // MVTKIT_UTILS_REPORT_LOWERING_H
