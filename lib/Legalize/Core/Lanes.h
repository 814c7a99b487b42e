//===- Lanes.h - Take vectors apart and put them together -----------------===//
//
// Operations on handles that are no rows of the catalogue, and that any rule
// may use. Lane numbers that are plain integers are multiplied by vscale in a
// scalable vector; an Index is not.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_LANES_H
#define MVTKIT_LIB_LEGALIZE_CORE_LANES_H

#include "Legalize/Core/Memory.h"

namespace mvtkit::lowering {

using LaneFn = llvm::function_ref<Val(llvm::ArrayRef<Val>, const Shape &)>;

/// Applies \p Slice to corresponding whole slices of the vectors among \p Args
/// and \p Result, which may be a struct of vectors. Scalar operands are passed
/// on. Where the types lie in registers of different lane counts, \p Uneven
/// gets them as they are; by default \p Slice then gets single lanes.
/// \p Safe gives the padding of the first operands, where any value would not
/// do.
Val bySlices(llvm::ArrayRef<Val> Args, const Shape &Result, LaneFn Slice,
             LaneFn Uneven = nullptr, llvm::ArrayRef<Neutral> Safe = {});
/// Applies \p Lane to one lane at a time.
Val byLanes(llvm::ArrayRef<Val> Args, const Shape &Result, LaneFn Lane);
Val byLanes(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
Val byLanes(const Request &R);
/// Likewise, and never unrolled.
Val loopOverLanes(llvm::ArrayRef<Val> Args, const Shape &Result, LaneFn Lane);

/// Whether \p S, or the integer that stands for it, is in Memory.
bool isInMemory(const Shape &S);
/// Whether code for each lane of \p S can be written out, without a loop.
bool unrolls(const Shape &S);
/// The slices of a vector that is not in Memory.
llvm::SmallVector<Shape::Member, 4> slicesOf(const Shape &S);
llvm::SmallVector<Val, 4> slicesOf(Val V);
Val fromSlices(const Shape &S, llvm::ArrayRef<Val> Slices);

/// The vector whose lanes \p Lane gives, in order; in a loop unless \p Unroll.
/// When unrolled, a null lane stays poison.
Val buildVector(const Shape &S, bool Unroll,
                llvm::function_ref<Val(Index)> Lane,
                Builder::State Variables = {});

/// Room for the lanes of \p S, and \p Extra more.
Cells allocateLanes(const Shape &S, unsigned Extra = 0);
/// The lanes of \p V in a slot, to be read.
Cells spill(Val V);
/// Writes \p V from \p First on. Padding may be written after it.
void writeLanes(const Cells &To, Index First, Val V);
Val readLanes(const Cells &From, Index First, const Shape &S);
/// The vector in a slot from allocateLanes(), which is not written after this.
Val finishLanes(const Cells &From, const Shape &S);

/// Access a lane that is in range. A variable \p I needs a single slice.
Val getLane(Val V, Index I);
Val setLane(Val V, Index I, Val Lane);
/// Sets each lane of the fixed \p V, which is not in Memory, for which \p Lanes
/// has a handle.
Val setLanes(Val V, llvm::ArrayRef<Val> Lanes);
/// Whether some register of \p S has no instruction that sets a lane.
bool isSealed(const Shape &S);
Val splat(Val Lane, const Shape &S);

/// Picks lanes from the fixed vectors and scalars \p Sources, laid end to end.
/// A negative index gives poison.
Val shuffle(const Shape &Result, llvm::ArrayRef<Val> Sources,
            llvm::ArrayRef<int> Mask);
/// Moves lanes between two fixed registers, keeping the low bits of each where
/// their lanes differ in width. Returns null if shuffles cannot do it.
Val moveLanes(Val From, const Shape &To, llvm::ArrayRef<int> Mask);
/// \p Used lanes of \p V from \p First on. Any further lanes of \p To are
/// padding.
Val subvector(Val V, unsigned First, unsigned Used, const Shape &To);
Val concatenate(const Shape &Result, llvm::ArrayRef<Val> Pieces);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_LANES_H
