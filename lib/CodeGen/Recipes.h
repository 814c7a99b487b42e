//===- Recipes.h - What the legalizer makes of one operation --------------===//
//
// LLVM's selectors make up operations of their own, after the IR legalizer has
// run. Those that the table lacks are built from the IR that the legalizer
// gives for them, so that no expansion is written a second time.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_CODEGEN_RECIPES_H
#define MVTKIT_LIB_CODEGEN_RECIPES_H

#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include <map>
#include <mutex>

namespace mvtkit::detail {

/// Remembers its answers. Threads may share it.
class Recipes {
public:
  /// With \p InCarriers, each register type of \p T is replaced by the MVT in
  /// which SelectionDAG holds it.
  Recipes(const Target &T, bool InCarriers);

  const Target &getTarget() const { return T; }

  /// A function of one block that does \p U on its arguments, or null. It has
  /// glue for illegal types, and its patterns are calls: see OperationCalls.h.
  /// A constant last operand is still a parameter.
  const llvm::Function *getCode(const OpUse &U, const llvm::DataLayout &DL);

  /// What \p U costs, or nothing if it cannot be legalized.
  std::optional<Cost> getCost(const OpUse &U, const llvm::DataLayout &DL);

private:
  using Key = std::tuple<Op, VT, VT, std::optional<int64_t>>;
  static Key getKey(const OpUse &U);
  std::unique_ptr<llvm::Module>
  build(const OpUse &U, const llvm::DataLayout &DL, LegalizeOptions Options);

  Target T;
  std::mutex Lock;
  llvm::LLVMContext Context;
  std::map<Key, std::unique_ptr<llvm::Module>> Code;
  std::map<Key, std::optional<Cost>> Costs;
};

} // namespace mvtkit::detail

#endif // MVTKIT_LIB_CODEGEN_RECIPES_H
