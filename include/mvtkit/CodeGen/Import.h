//===- Import.h - A table from one of LLVM's own backends -----------------===//

#ifndef MVTKIT_CODEGEN_IMPORT_H
#define MVTKIT_CODEGEN_IMPORT_H

#include "mvtkit/Target/Table.h"
#include <memory>

namespace llvm {
class AttributeSet;
class Function;
class LLVMContext;
class Module;
class TargetMachine;
class TargetSubtargetInfo;
} // namespace llvm

namespace mvtkit {

/// A live subtarget of a backend that is registered with LLVM.
class LiveBackend {
public:
  /// The arguments are those of llc's -mtriple, -mcpu and -mattr.
  static llvm::Expected<std::unique_ptr<LiveBackend>>
  create(llvm::StringRef Triple, llvm::StringRef CPU = "",
         llvm::StringRef Features = "");
  /// The subtarget of a function with the attributes \p Attrs, whose features
  /// come after \p Features. Names that LLVM does not know are passed over.
  static llvm::Expected<std::unique_ptr<LiveBackend>>
  createFor(llvm::StringRef Triple, llvm::StringRef Features,
            llvm::AttributeSet Attrs);
  ~LiveBackend();

  llvm::LLVMContext &getContext() const { return *Context; }
  const llvm::TargetMachine &getMachine() const { return *Machine; }
  const llvm::TargetSubtargetInfo &getSubtarget() const;
  /// Whether its vector unit departs from IEEE 754, as by flushing subnormals.
  bool hasInexactVectorFloats() const;

private:
  LiveBackend();

  std::unique_ptr<llvm::LLVMContext> Context;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<llvm::Module> Holder;
  llvm::Function *Probe = nullptr;
};

/// Reads the registers and actions of \p Backend into a table called \p Name.
/// With \p Corrected, adds what is known of the backend beyond those claims.
llvm::Expected<std::shared_ptr<const Table>>
importTable(const LiveBackend &Backend, llvm::StringRef Name,
            bool Corrected = true);

/// Writes the result of importTable() as a .td file.
void printImportedTable(const Table &T, llvm::raw_ostream &OS);

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_IMPORT_H
