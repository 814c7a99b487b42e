//===- Fusion.h - Which operations on huge integers share a pass ----------===//
//
// An instruction on an integer in memory is *deferred* if its users compute its
// limbs as they need them. Here only the store emits code, one pass over the
// limbs that uses no slot:
//
//   %x = load i3008, ptr @a
//   %y = trunc i3008 %x to i3000
//   %s = add i3000 %y, 1
//   %z = zext i3000 %s to i3008
//   store i3008 %z, ptr @a
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_FUSION_H
#define MVTKIT_LIB_LEGALIZE_FUSION_H

#include "Legalize/Core/Stream.h"
#include "Legalize/Driver/Buffers.h"

namespace llvm {
class BatchAAResults;
class WithOverflowInst;
} // namespace llvm

namespace mvtkit::lowering {

class Fusion {
public:
  /// \p Get gives the handle for an operand.
  Fusion(Builder &B, Buffers &Pool, std::function<Val(llvm::Value *)> Get)
      : B(B), Pool(Pool), Get(std::move(Get)) {}

  /// Looks at a function that is still as it was written. \p Visited is in
  /// reverse post-order, and may gain instructions.
  void plan(std::vector<llvm::Instruction *> &Visited);
  /// Whether \p I is deferred or ends a pass.
  bool takes(const llvm::Instruction &I) const { return Plans.contains(&I); }
  bool defers(const llvm::Value *V) const;
  /// Emits the pass that \p I ends, and returns its result if it has one. A
  /// deferred \p I is computed for a user that needs all of it in a slot.
  Val lower(llvm::Instruction &I);

private:
  /// How the limbs of a value are read.
  struct Readers {
    /// The passes that read them, counted up to 2, and the last of those in
    /// the value's own block.
    unsigned Count = 0;
    llvm::Instruction *Last = nullptr;
    /// The longest chain of deferred instructions that leads to one.
    unsigned Depth = 0;
    /// Some are read twice, or not from the lowest up.
    bool Scattered = false;
    /// They are read in another block, or by what is no pass.
    bool Elsewhere = false;
    bool FeedsPhi = false;
    /// A user leaves no room for code before it.
    bool NeedsSlot = false;
  };
  struct Plan {
    Readers Read;
    bool Deferred = false;
    /// \name Of the end of a pass
    /// @{
    unsigned Operations = 0, Carries = 0;
    /// The select, min, max or abs for whose two sides the pass is emitted
    /// twice.
    llvm::Instruction *Choice = nullptr;
    /// The loads that it may store over before it has read them.
    llvm::SmallVector<llvm::LoadInst *, 0> Overlaps;
    /// The order in which it stores limbs, and whether it reads limbs that it
    /// has passed, so that it cannot store just where it loads.
    bool Upwards = true, ReadsBehind = false;
    /// @}
  };

  bool isStreamed(llvm::Instruction &I) const;
  void reloadStored(std::vector<llvm::Instruction *> &Visited);
  Readers findReaders(llvm::Instruction &I) const;
  bool mayDefer(llvm::Instruction &I, const Readers &Read,
                llvm::BatchAAResults &Aliases);
  bool join(llvm::Instruction &I, llvm::Instruction &End);
  void findOverlaps(llvm::StoreInst &Store, llvm::BatchAAResults &Aliases);

  void lowerStore(llvm::StoreInst &Store);
  Val lowerChecked(llvm::WithOverflowInst &I);
  Val mayOverlap(llvm::StoreInst &Store);
  Val takesFirstSide(llvm::Instruction &Choice);
  /// Runs \p Emit for each side of the select in the pass that \p End ends.
  void emitPass(llvm::Instruction &End, Builder::State Results,
                llvm::function_ref<void()> Emit);
  /// A compare or a trunc, whose result lies in registers.
  Val reduce(llvm::Instruction &I);
  Stream read(llvm::Value *V);
  Stream compute(llvm::Instruction &I);
  Access accessOf(llvm::Instruction &I);

  Builder &B;
  Buffers &Pool;
  std::function<Val(llvm::Value *)> Get;
  llvm::DenseMap<const llvm::Value *, Plan> Plans;
  /// Of the pass at hand: its streams, and the side of its choice, 1 or 2.
  llvm::DenseMap<llvm::Value *, Stream> Streams;
  unsigned Picked = 0;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_FUSION_H
