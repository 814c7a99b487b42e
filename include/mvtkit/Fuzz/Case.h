//===- Case.h - One program with its inputs, and the trial of it ----------===//

#ifndef MVTKIT_FUZZ_CASE_H
#define MVTKIT_FUZZ_CASE_H

#include "mvtkit/Fuzz/Budget.h"
#include "mvtkit/Fuzz/Evaluator.h"
#include "mvtkit/Target/Target.h"
#include "llvm/IR/Module.h"

namespace mvtkit::fuzz {

struct Case {
  /// It is entered at the function `main` or, failing that, at `test`.
  std::unique_ptr<llvm::Module> Program;
  std::vector<Input> Inputs;
  unsigned VScale = 1;
  /// The operations that the generator set out to test, with their types.
  std::vector<std::pair<Op, VT>> Operations;

  llvm::Function *getEntry() const;
  Case clone() const;

  /// Takes the inputs and vscale from what writeTest() put in \p M. A module
  /// without them is run once, on no input.
  static llvm::Expected<Case> fromModule(std::unique_ptr<llvm::Module> M);
};

/// How a trial ended.
struct Verdict {
  enum Kind {
    Passed,
    /// The program's behaviour is undefined on each of its inputs.
    Undefined,
    /// The legalizer reported an operation that the table cannot do.
    Refused,
    // The rest are failures.
    BadProgram,
    Crash,
    Error,
    Invalid,
    Illegal,
    NoFixedPoint,
    Wrong,
    WrongOptimized,
    WrongNative,
    /// The result is out of proportion to the program.
    TooLarge,
    /// The trial ran out of time or memory.
    OverBudget,
    /// A real backend failed on it, or what that made went wrong.
    NotCompiled,
    WrongOnBackend,
  };
  Kind Is = Passed;
  std::string Message = "";
  /// The inputs on which the program is defined and was compared.
  unsigned Runs = 0;
  /// Whether it was also compared after `-O2`, and as native code.
  bool Optimized = false, Native = false;

  bool failed() const { return Is > Refused; }
};

/// Legalizes the program, which is used up, and checks that the result is
/// valid, legal, a fixed point and a refinement on each input. If \p Thorough,
/// it checks the refinement again after `-O2` and, where the host can run the
/// result, in native code before and after `-O2`.
///
/// A crash becomes a verdict only if llvm::CrashRecoveryContext is enabled.
Verdict tryCase(Case C, const Target &T, bool Thorough,
                unsigned MaxGrowth = Budget().Growth);

/// Calls \p Try in a process of its own, which is ended if it takes more time
/// or memory than \p Limits allow.
Verdict tryWithin(const Budget &Limits, llvm::function_ref<Verdict()> Try);

/// How to run \p M once it is legal for \p T, which must outlive the options.
EvaluatorOptions getEvaluatorOptions(const llvm::Module &M, const Target &T);

/// Checks the evaluator: LLVM's own code for the program must refine it.
Verdict tryEvaluator(Case C);

/// Makes \p C smaller while \p Fails holds for a copy of it.
void reduce(Case &C, llvm::function_ref<bool(Case)> Fails);

/// Returns \p T, which must outlive the result, with fewer rules and registers
/// while \p Fails holds.
Target reduce(const Target &T, llvm::function_ref<bool(const Target &)> Fails);

/// Writes a lit test that fails until \p C passes on \p T, or with no table,
/// until the evaluator and LLVM agree on it. \p Flags go on its RUN line.
void writeTest(llvm::raw_ostream &OS, const Case &C, const Target *T,
               llvm::StringRef Comment, const Budget &Limits = {},
               llvm::ArrayRef<std::string> Flags = {});

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_CASE_H
