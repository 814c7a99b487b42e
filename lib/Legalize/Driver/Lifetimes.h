//===- Lifetimes.h - When a value's stack slots are free again ------------===//

#ifndef MVTKIT_LIB_LEGALIZE_LIFETIMES_H
#define MVTKIT_LIB_LEGALIZE_LIFETIMES_H

#include "Legalize/Core/Builder.h"

namespace mvtkit::lowering {

/// Holds the slots of each value from its definition to the last place in the
/// walk where it is live. Whatever is lowered later may reuse them.
class Lifetimes {
public:
  explicit Lifetimes(Builder &B) : B(B) {}

  /// Looks at a function that is still as it was written. \p Blocks and the
  /// instructions \p Visited are in reverse post-order, and may be put in
  /// another order that has each definition before its uses. What
  /// \p IsDeferred uses its operands wherever it is used itself.
  void plan(llvm::MutableArrayRef<llvm::BasicBlock *> Blocks,
            std::vector<llvm::Instruction *> &Visited,
            llvm::function_ref<bool(llvm::Value *)> IsDeferred);
  /// Holds the slots in \p Result, which stands for \p I.
  void begin(llvm::Instruction &I, Val Result);
  /// Frees what is dead after the first \p Done of the visited instructions.
  void advance(size_t Done);
  /// Whether \p V has one use, which runs at most once for each definition.
  bool endsAtItsOnlyUse(llvm::Value *V) const;
  /// Whether \p Old is dead when \p New is defined.
  bool endsBefore(llvm::Instruction &Old, llvm::Instruction &New) const;
  /// Whether \p I may be live after an edge to the block of \p Phi.
  bool isLiveInto(llvm::Instruction &I, llvm::PHINode &Phi) const;

private:
  struct Span {
    /// The numbers of instructions visited before it is defined, and when it
    /// is dead.
    size_t Begin = 0, End = 0;
    /// The last block that uses it, as a position among the blocks.
    size_t LastBlock = 0;
    /// Its last use is in a loop that its definition is not in.
    bool UsedInLoop = false;
    Val Result;
  };

  Builder &B;
  llvm::DenseMap<llvm::Value *, Span> Spans;
  /// The values that are still to die, the first of them at the back.
  std::vector<llvm::Value *> Pending;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_LIFETIMES_H
