//===- Vector.h - Vector rules --------------------------------------------===//
//
// Lane numbers that are plain integers are multiplied by vscale in a scalable
// vector; an Index is not.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_VECTOR_VECTOR_H
#define MVTKIT_LIB_LEGALIZE_VECTOR_VECTOR_H

#include "Legalize/Rules/Memory/Memory.h"
#include "Legalize/Select/Expansion.h"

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
/// Likewise, but never written out.
Val loopOverLanes(const Request &R);
/// Returns what \p Expand makes of the lane-wise \p R, unless that is long or
/// takes the vectors apart again and again. Then it goes by lanes once, or in a
/// loop.
Val inProportion(const Request &R, Expansion::Code Expand);
/// Whether \p O on \p S falls under the table's MaxInlineLanes.
bool callsForEachLane(Op O, const Shape &S);
/// Like byLanes(), but through one helper function.
Val callForEachLane(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);

/// Whether \p S, or the integer that stands for it, is in Memory.
bool isInMemory(const Shape &S);
/// Whether code for each lane of \p S can be written out, without a loop.
bool unrolls(const Shape &S);
/// The slices of a vector that is not in Memory.
llvm::SmallVector<Shape::Member, 4> slicesOf(const Shape &S);
llvm::SmallVector<Val, 4> slicesOf(Val V);
Val fromSlices(const Shape &S, llvm::ArrayRef<Val> Slices);

/// Reads the lanes of a vector, through a stack slot where it must.
class LaneReader {
public:
  /// \p Variable allows indices that are not constant.
  LaneReader(Val V, bool Variable);
  /// \p I is in range.
  Val operator[](Index I) const;

private:
  Val V;
  std::optional<Cells> Slot;
};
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
/// As in IR: \p Position is any integer, and may be out of range.
Val extractElement(Val V, Val Position);
Val insertElement(Val V, Val Lane, Val Position);
Val splat(Val Lane, const Shape &S);
Val stepVector(const Shape &S);
/// The mask \p S that is true in the lanes below the unsigned \p Count.
Val firstLanes(const Shape &S, Val Count);
/// The mask that is true in the first \p Used lanes of the slice \p S.
Val usedLanesMask(const Shape &S, unsigned Used);
/// The slice \p V with its lanes from \p Used on taken from \p Fill.
Val pad(Val V, unsigned Used, Val Fill);
/// The value of \p Kind in each lane of \p S.
Val neutralValue(Neutral Kind, const Shape &S);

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

/// The vector whose lane I is lane \p From(I) of \p Sources, laid end to end.
/// Both are indices, and the lane exists.
Val permute(const Shape &Result, llvm::ArrayRef<Val> Sources,
            llvm::function_ref<Val(Val)> From);
/// The number of the first lane that is not zero, or else the index \p Limit.
Val countTrailingZeroLanes(Val V, Val Limit, const Shape &Result);

/// The operations that move lanes about or make them up. The position in
/// vector.insert and vector.extract is an immediate.
void addPermutations(Catalogue &C);
/// \p Args are as in IR: a start value comes first for fadd and fmul.
Val reduce(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
/// The size of a lane in memory.
unsigned laneBits(const Shape &S);
/// The access of the lanes of \p S from \p First on, which are whole bytes.
Access atLane(const Shape &S, const Access &A, unsigned First);
/// The access that \p Call makes through its operand \p Pointer.
Access maskedAccess(llvm::CallBase &Call, llvm::ArrayRef<Val> Args,
                    unsigned Pointer);
/// Lowers an intrinsic that accesses some lanes of a vector in memory.
Val lowerMasked(Op O, llvm::CallBase &Call, llvm::ArrayRef<Val> Args,
                const Shape &Result);
/// A vector of pointers in \p A makes these a gather and a scatter.
Val maskedLoad(const Shape &S, const Access &A, Val Mask, Val Otherwise);
void maskedStore(Val V, const Access &A, Val Mask);
/// Lowers a vp.* intrinsic.
Val lowerPredicated(Op O, llvm::CallBase &Call, llvm::ArrayRef<Val> Args,
                    const Shape &Result);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_VECTOR_VECTOR_H
