//===- TableBuilder.h - Builds one random table ---------------------------===//

#ifndef MVTKIT_LIB_FUZZ_GENERATOR_TABLEBUILDER_H
#define MVTKIT_LIB_FUZZ_GENERATOR_TABLEBUILDER_H

#include "mvtkit/Fuzz/Generator.h"
#include "mvtkit/Fuzz/Random.h"
#include "llvm/ADT/SetVector.h"

namespace mvtkit::fuzz {

class TableBuilder {
public:
  TableBuilder(Random &Rng, const GeneratorOptions &Options)
      : Rng(Rng), Options(Options) {}
  /// The result may be one that Table::verify() refuses.
  std::shared_ptr<OwnedTable> build();

private:
  void addScalars();
  void addVectors(bool Scalable);
  void addRules(VT Type);
  void addLibCalls();
  /// Returns null if there are no \p Ops.
  Rule *addRule(Action Act, llvm::ArrayRef<Op> Ops, VT Type, VT To = {});
  /// About one in \p Odds of the operations that could apply to \p Type.
  llvm::SmallVector<Op> pickOperations(VT Type, unsigned Odds);

  /// \name The oddities of real machines
  /// @{
  void addPartialRegisters();
  void addShifter(VT Type);
  void addConstants(VT Type);
  void addMultiplier(VT Type);
  void addWholeOperations();
  void addAddressSpaces();
  void addRewrites();
  void addDeferrals();
  /// @}

  Random &Rng;
  const GeneratorOptions &Options;
  std::shared_ptr<OwnedTable> T = std::make_shared<OwnedTable>();
  /// Those of the first register file, and those of the others.
  llvm::SmallSetVector<VT, 16> Types, Partial;
  llvm::SmallVector<RegisterFile> Files;
  llvm::SmallVector<Rule> Rules;
  unsigned WordBits = 0;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_GENERATOR_TABLEBUILDER_H
