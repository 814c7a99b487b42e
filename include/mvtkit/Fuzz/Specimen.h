//===- Specimen.h - The named instances that a sweep covers ---------------===//

#ifndef MVTKIT_FUZZ_SPECIMEN_H
#define MVTKIT_FUZZ_SPECIMEN_H

#include "mvtkit/Fuzz/Instance.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace mvtkit::fuzz {

/// One operation on one type, or for a conversion on two.
struct Specimen {
  /// As in `add.i24`, `fptosi.v5f32.i8` and `atomic_load.i16`.
  std::string Name;
  Op Operation;
  /// As for createInstance().
  VT Type, Other;
  /// Whether a `load` or `store` is atomic. Else it is volatile.
  bool IsAtomic = false;
  /// Whether a constrained form keeps a dynamic rounding mode and strict
  /// exceptions. Else it has the default environment.
  bool IsStrict = false;

  /// The operation to build, of which finish() then makes this specimen.
  Op getDraftOperation() const {
    return IsAtomic ? Op::atomicrmw_xchg : Operation;
  }
  void finish(llvm::Function &Draft) const;
};

/// The catalogue's operations, with `atomic_load` and `atomic_store`.
std::vector<llvm::StringRef> getSpecimenOperations();

/// The specimens that may exist for one of those names and \p Type. A
/// conversion has one for each partner: common types, and pointers into
/// \p AddressSpace.
llvm::Expected<std::vector<Specimen>>
getSpecimens(llvm::StringRef Operation, VT Type, unsigned AddressSpace = 0);

/// Adds to \p M a function that loads the operands of \p S, does it and stores
/// the result, or returns null if there is no such operation. It has five
/// parameters, which point into \p AddressSpace.
llvm::Function *createMemoryFunction(llvm::Module &M, const Specimen &S,
                                     unsigned AddressSpace = 0);

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_SPECIMEN_H
