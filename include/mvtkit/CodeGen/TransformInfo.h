//===- TransformInfo.h - A TargetTransformInfo from a table ---------------===//

#ifndef MVTKIT_CODEGEN_TRANSFORMINFO_H
#define MVTKIT_CODEGEN_TRANSFORMINFO_H

#include "mvtkit/Target/Target.h"

namespace llvm {
class Function;
class TargetLowering;
class TargetTransformInfo;
} // namespace llvm

namespace mvtkit {

namespace detail {
class Recipes;
} // namespace detail

/// Tells LLVM's passes what a table has, so that they keep it, and what the
/// rest costs once it is legalized. Threads may share it.
class TransformInfo {
public:
  /// The table of \p T must outlive this.
  explicit TransformInfo(const Target &T);

  /// \p Lowering, if there is one, adds what no table says: addressing modes,
  /// immediates, and the number of registers.
  llvm::TargetTransformInfo
  get(const llvm::Function &F,
      const llvm::TargetLowering *Lowering = nullptr) const;

private:
  std::shared_ptr<detail::Recipes> Book;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_TRANSFORMINFO_H
