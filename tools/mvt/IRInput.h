//===- IRInput.h - The IR file that a command works on --------------------===//

#ifndef MVTKIT_TOOLS_MVT_IRINPUT_H
#define MVTKIT_TOOLS_MVT_IRINPUT_H

#include "Command.h"
#include "mvtkit/Legalize/Legalize.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>

namespace llvm {
class AsmParserContext;
} // namespace llvm

namespace mvtkit {

/// A valid module, from text or bitcode.
class IRInput {
public:
  using Job = llvm::function_ref<std::vector<Finding>(llvm::Module &)>;

  /// Reads \p Path, or the standard input for "-". The result is never freed,
  /// which on a large module would take as long as reading it.
  static llvm::Expected<IRInput &> read(llvm::StringRef Path,
                                        llvm::StringRef DefaultLayout);

  llvm::Module &module() { return *M; }

  /// Runs \p Work on the module and returns what it finds. To give findings in
  /// a text file their lines, it may be run once more, on a copy.
  std::vector<Finding> run(Job Work);

private:
  IRInput(std::unique_ptr<llvm::MemoryBuffer> File,
          llvm::StringRef DefaultLayout);
  llvm::Expected<std::unique_ptr<llvm::Module>>
  parse(llvm::AsmParserContext *Positions = nullptr);
  std::unique_ptr<llvm::Module> parseWithLines();
  llvm::Error verify();
  std::string locateComplaint(llvm::StringRef Complaint);

  std::unique_ptr<llvm::MemoryBuffer> File;
  llvm::StringRef Name, Contents;
  bool IsText;
  std::string DefaultLayout;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
};

/// One error that lists \p Findings, or success if there are none.
llvm::Error toError(llvm::ArrayRef<Finding> Findings);

/// The options that `mvt legalize` and `mvt check` share.
struct LegalizeFlags {
  explicit LegalizeFlags(Command &C);
  /// A module, and how it is to be legalized.
  struct Task {
    IRInput &Input;
    Target T;
    LegalizeOptions Options;
  };
  llvm::Expected<Task> load() const;

  TargetOptions Table;
  llvm::cl::opt<std::string> Input;
  llvm::cl::opt<bool> KeepSignatures, SplitSignatures, FunctionFeatures;
};

} // namespace mvtkit

#endif // MVTKIT_TOOLS_MVT_IRINPUT_H
