//===- FrontEnd.h - clang, for an architecture that it does not know ------===//
//
// clang is told of a stand-in whose types have the table's sizes, and stops
// before it optimizes. Its IR then takes the table's data layout.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TOOLS_MVT_FRONTEND_H
#define MVTKIT_TOOLS_MVT_FRONTEND_H

#include "mvtkit/Target/Target.h"
#include "llvm/IR/Module.h"

namespace mvtkit {

struct FrontEnd {
  std::string Program;
  /// The stand-in's triple. If empty, one is chosen.
  std::string StandIn;
  /// The source file, and clang's options.
  std::vector<std::string> Arguments;

  /// Returns a module with the layout of \p T, no triple, and nothing left of
  /// the stand-in. Fails if they disagree on a type.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  run(const Target &T, llvm::LLVMContext &Context) const;
};

} // namespace mvtkit

#endif // MVTKIT_TOOLS_MVT_FRONTEND_H
