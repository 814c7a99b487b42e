//===- Generator.h - Random programs, inputs and tables -------------------===//

#ifndef MVTKIT_FUZZ_GENERATOR_H
#define MVTKIT_FUZZ_GENERATOR_H

#include "mvtkit/Fuzz/Case.h"

namespace mvtkit::fuzz {

/// The kinds of type that programs work on. Integers also serve the others as
/// operands.
enum TypeKind : unsigned {
  Integers,
  Pointers,
  Aggregates,
  Atomics,
  Vectors,
  ScalableVectors,
  Floats,
  NumTypeKinds
};

struct GeneratorOptions {
  /// One bit for each TypeKind.
  unsigned Kinds = (1 << NumTypeKinds) - 1;
  /// If not empty, only these operations are picked.
  std::vector<Op> Only;
  /// Use the host's triple and data layout, unless the table has a layout.
  bool ForHost = false;
  /// If not empty, the layout for a table that has none. Else it is random.
  std::string DataLayout = "";
  /// If not zero, the vscale for a table with scalable registers.
  unsigned VScale = 0;
  unsigned NumInputs = 4;

  bool has(TypeKind Kind) const { return Kinds >> Kind & 1; }
};

/// The operations that \p Options allows, which the evaluator can all run.
std::vector<Op> getFuzzedOps(const GeneratorOptions &Options);

class Generator {
public:
  explicit Generator(const GeneratorOptions &Options);

  /// A program of a few operations, on types that are awkward for \p T.
  Case generate(llvm::LLVMContext &Context, const Target &T,
                uint64_t Seed) const;
  /// A program that loads operands, does \p O on \p Type and stores the result,
  /// if there is such an operation.
  std::optional<Case> generateOne(llvm::LLVMContext &Context, const Target &T,
                                  Op O, VT Type, uint64_t Seed) const;

  GeneratorOptions Options;

private:
  /// Each operation as many times as its weight in the catalogue.
  std::vector<Op> Weighted;
};

/// A valid table, with the registers and rules that matter to \p Options.
std::shared_ptr<const Table> generateTable(uint64_t Seed,
                                           const GeneratorOptions &Options);

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_GENERATOR_H
