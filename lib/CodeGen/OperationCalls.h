//===- OperationCalls.h - Patterns on their way into a selector -----------===//
//
// A selector sees one block at a time, and its combiner may fold a step of a
// pattern before it recognizes the whole. So just before selection each pattern
// becomes a call, which the call lowering turns into the operation's own node.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_CODEGEN_OPERATIONCALLS_H
#define MVTKIT_LIB_CODEGEN_OPERATIONCALLS_H

#include "mvtkit/Target/Target.h"
#include "llvm/IR/CallingConv.h"

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace mvtkit {

/// Tells such calls apart where LLVM does not say which call it asks about.
constexpr llvm::CallingConv::ID OperationConvention = llvm::CallingConv::MaxID;

/// Replaces the patterns in \p F that \p T has, or with \p OnlyMVTs those on
/// types that SelectionDAG holds as they are. Returns whether there were any.
bool replacePatterns(llvm::Function &F, const Target &T, bool OnlyMVTs);

/// The operation that \p Call stands for, or Op::none. It may be null.
Op getCalledOperation(const llvm::CallBase *Call);

} // namespace mvtkit

#endif // MVTKIT_LIB_CODEGEN_OPERATIONCALLS_H
