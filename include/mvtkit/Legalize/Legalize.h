//===- Legalize.h - Make IR legal for a table, and check that it is -------===//

#ifndef MVTKIT_LEGALIZE_LEGALIZE_H
#define MVTKIT_LEGALIZE_LEGALIZE_H

#include "mvtkit/Target/Operation.h"
#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Instruction;
class Module;
class Type;
class Value;
} // namespace llvm

namespace mvtkit {

class Target;

/// What some code is reckoned to cost.
struct Cost {
  /// The sum of the table's costs for the instructions that are likely to run.
  double Time = 0;
  /// The number of instructions.
  double Size = 0;

  /// Adds code that runs \p Frequency times.
  void add(Cost Part, double Frequency) {
    Time += Part.Time * Frequency;
    Size += Part.Size;
  }
};

/// How an operation that the table lacks was built.
struct Choice {
  struct Offer {
    std::string Name;
    /// Unset for code that is too long to be worth pricing.
    std::optional<Cost> Price;
  };

  /// The program's function, or a helper.
  const llvm::Function *Function;
  Op Operation;
  VT Type;
  /// The number of expansions that this is a step of.
  unsigned Depth;
  /// The expansion that was chosen, and then the runners-up, cheapest first.
  std::vector<Offer> Offers;

  /// Prints one line for each offer.
  void print(llvm::raw_ostream &OS) const;
};

/// An instruction whose action is `Custom`, with its values in registers.
struct CustomParts {
  llvm::Instruction &Inst;
  /// The parts of each operand, lowest first, as the type's layout has them. A
  /// value of a legal type, or one that lives in memory, is its own one part.
  llvm::SmallVector<llvm::SmallVector<llvm::Value *, 2>, 3> Operands;
  /// The types of the parts of the result.
  llvm::SmallVector<llvm::Type *, 2> Results;
};

struct LegalizeOptions {
  /// Keep the signatures that other modules can see, even where the table has
  /// `SplitSignatures`.
  bool KeepSignatures = false;
  /// Add each function's "target-features" to the target's own.
  bool FunctionFeatures = false;
  /// If set, gives a function's features in place of that attribute.
  std::function<std::string(const llvm::Function &)> GetFeatures;
  /// Called on each instruction of the result whose action is `Custom`. Returns
  /// its replacement, built before it, or null to leave it alone. What it
  /// builds is verified and legalized.
  std::function<llvm::Value *(llvm::Instruction &)> LowerCustom;
  /// Where the table has `SplitSignatures`, follow it even if the module's
  /// triple has an ABI that is not the table's. All code that the module is
  /// linked with must then be legalized so, the libraries too.
  bool SplitSignatures = false;
  /// If set, is told of each choice, before those for its steps.
  std::function<void(const Choice &)> OnChoice;
  /// Like LowerCustom, and asked before it. Returns the parts of the result, or
  /// nothing to leave the instruction alone.
  std::function<std::optional<llvm::SmallVector<llvm::Value *>>(
      const CustomParts &)>
      LowerCustomParts;
  /// If set, gives a function's own table, or null for the module's. The table
  /// must outlive the run.
  std::function<const Target *(const llvm::Function &)> GetTarget;
  /// The backend's calls have only plain arguments, in every module that it
  /// compiles. A `byval` argument becomes a pointer, from which the callee
  /// copies, and the variadic ones a last pointer to a block that holds them.
  bool PlainCalls = false;
  /// Prefer code that neither branches nor calls a helper, at any price.
  bool StraightLine = false;
  /// Files of IR, in the order in which they are searched for the routines that
  /// the module lacks. Those are linked, made internal and legalized.
  std::vector<std::string> Libraries = {};

  /// Refuses options that contradict each other.
  llvm::Error verify() const;
};

/// Something in a module that is not legal, or cannot be made so.
struct Finding {
  enum Kind {
    /// From check().
    IllegalType,
    IllegalOperation,
    IllegalSignature,
    /// From legalize().
    Refused,
    MissingRoutine,
    BadLibrary,
  };

  /// "file:line:col" from debug information, or else the module's name.
  std::string Location;
  std::string Function;
  /// The instruction as text. Empty where the signature is at fault.
  std::string Instruction;
  /// What is wrong, and often "; " and what to do about it.
  std::string Message;
  Kind Code = Refused;

  /// Prints "location: error: in function 'f': message" and the instruction.
  void print(llvm::raw_ostream &OS) const;
};

/// The error that legalize() returns.
class LegalizeError : public llvm::ErrorInfo<LegalizeError> {
public:
  static char ID;
  explicit LegalizeError(Finding Cause) : Cause(std::move(Cause)) {}
  void log(llvm::raw_ostream &OS) const override { Cause.print(OS); }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Finding Cause;
};

/// Brings \p M, which must pass LLVM's verifier, into the legal form for \p T.
/// Returns whether anything changed. After an error, \p M is fit only to be
/// destroyed.
llvm::Expected<bool> legalize(llvm::Module &M, const Target &T,
                              const LegalizeOptions &Options = {});

/// Lists what keeps \p M from being in the legal form for \p T.
std::vector<Finding> check(const llvm::Module &M, const Target &T,
                           const LegalizeOptions &Options = {});

} // namespace mvtkit

#endif // MVTKIT_LEGALIZE_LEGALIZE_H
