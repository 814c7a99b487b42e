//===- Subtarget.h - A table as one backend subtarget sees it -------------===//

#ifndef MVTKIT_CODEGEN_SUBTARGET_H
#define MVTKIT_CODEGEN_SUBTARGET_H

#include "mvtkit/Target/Target.h"
#include "llvm/CodeGenTypes/MachineValueType.h"

namespace llvm {
class LibcallLoweringInfo;
class MCSubtargetInfo;
} // namespace llvm

namespace mvtkit {

/// "+a,-b": each feature of \p T, on or off as its namesake in \p STI is. Those
/// that the backend does not know are left out.
std::string getFeatureList(const Table &T, const llvm::MCSubtargetInfo &STI);

/// \p T under the features of \p STI.
Target resolveFeatures(const Table &T, const llvm::MCSubtargetInfo &STI);

/// The MVT under which SelectionDAG holds \p Register, a register type of \p T.
/// Invalid if it has no carrier, or if a larger register type has the same one.
llvm::MVT getRegisterMVT(const Table &T, VT Register);

/// Tells LLVM of the routines that it may call on its own, as far as \p T has
/// their library. LLVM assumes none for an architecture that it does not know.
/// Call it from the subtarget's initLibcallLoweringInfo().
void addLibcalls(const Table &T, llvm::LibcallLoweringInfo &Info);

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_SUBTARGET_H
