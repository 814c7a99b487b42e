//===- Limbs.h - Take integers apart and put them together ----------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_LIMBS_H
#define MVTKIT_LIB_LEGALIZE_CORE_LIMBS_H

#include "Legalize/Core/Memory.h"

namespace mvtkit::lowering {

/// Makes the bits of a register above the lowest \p Bits an extension of those.
Val extendInRegister(Val X, unsigned Bits, Extension Kind);

/// The limbs of an integer, as handles or in a stack slot, so that one
/// algorithm gives straight code for a few limbs and loops for many.
class LimbArray {
public:
  /// The limbs of \p V, to be read. \p InMemory allows a variable index.
  LimbArray(Val V, bool InMemory = false);
  /// \p Count limbs, yet to be set.
  LimbArray(const Shape &Limb, unsigned Count, bool InMemory);
  /// The limbs for a value of \p S, yet to be set.
  explicit LimbArray(const Shape &S)
      : LimbArray(S.limb(), S.numLimbs(), S.K == Shape::Memory) {}

  /// The value of \p S whose limbs \p Limb gives, from the lowest up.
  static Val generate(const Shape &S, llvm::function_ref<Val(Index)> Limb,
                      Builder::State Variables = {});

  unsigned size() const { return Count; }
  bool unrolls() const { return !Slot; }
  Val operator[](Index I) const;
  void set(Index I, Val Limb);
  /// Sets \p N limbs from \p First on to what \p Limb gives for 0, 1, ...
  void fill(Index First, unsigned N, llvm::function_ref<Val(Index)> Limb,
            Builder::State Variables = {});
  /// The value of \p S in the lowest limbs. The array is not set after this.
  Val finish(const Shape &S) const;

private:
  Builder &B;
  unsigned Count;
  llvm::SmallVector<Val, 8> Handles;
  std::optional<Cells> Slot;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_LIMBS_H
