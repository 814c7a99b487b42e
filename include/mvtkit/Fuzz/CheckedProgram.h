//===- CheckedProgram.h - A program that checks its own results -----------===//

#ifndef MVTKIT_FUZZ_CHECKEDPROGRAM_H
#define MVTKIT_FUZZ_CHECKEDPROGRAM_H

#include "mvtkit/Fuzz/Case.h"
#include "mvtkit/Fuzz/Specimen.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/Linker/Linker.h"

namespace mvtkit::fuzz {

/// A buffer before and after one run. Only the bits in `Mask` are decided.
struct Expectation {
  std::vector<uint8_t> Before, After, Mask;
  unsigned PoisonBytes = 0;
};

/// A module whose function `test` works on a buffer, and what it must do.
struct CheckedCase {
  std::unique_ptr<llvm::Module> Program;
  std::vector<Expectation> Runs;
};

/// Runs \p C in the reference evaluator. Fails if no input is defined, or if
/// the program takes no buffer or too large a one.
std::optional<CheckedCase> evaluate(Case C);

/// What the answers depend on, of the machine that runs a program.
struct CheckOptions {
  /// For a table that has none.
  std::string DataLayout;
  /// For a table with scalable registers.
  unsigned VScale = 1;
  /// Leave a NaN's fraction open, for hardware whose quiet bit is inverted.
  bool AnyNaN = false;
};

/// \p S on awkward values for \p T, if the evaluator can say what it gives.
std::optional<CheckedCase> createCheckedCase(llvm::LLVMContext &Context,
                                             const Target &T, const Specimen &S,
                                             const CheckOptions &For);

/// Prints comments above functions.
struct FunctionComments : llvm::AssemblyAnnotationWriter {
  void emitFunctionAnnot(const llvm::Function *F,
                         llvm::formatted_raw_ostream &OS) override;
  llvm::DenseMap<const llvm::Function *, std::string> Text;
};

/// A `main` that needs no library. It returns 0, or else the position of the
/// first case that goes wrong, which counts from 1 to 255 and then again.
class CheckedProgram {
public:
  CheckedProgram(llvm::LLVMContext &Context, llvm::StringRef Layout,
                 const llvm::Triple &Triple = {});

  /// Adds \p C as the function \p Name, which must be new.
  void add(CheckedCase C, llvm::StringRef Name);
  bool empty() const { return Comments.Text.empty(); }
  void print(llvm::raw_ostream &OS);
  /// Ends the program.
  std::unique_ptr<llvm::Module> take() { return std::move(M); }

  /// The cases that were added to \p Program, with their inputs.
  static std::vector<Case> split(const llvm::Module &Program, unsigned VScale);

private:
  std::unique_ptr<llvm::Module> M;
  llvm::Linker Into;
  /// The `ret` that is reached if all is well.
  llvm::Instruction *End;
  FunctionComments Comments;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_CHECKEDPROGRAM_H
