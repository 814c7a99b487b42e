//===- Vector.h - Vector rules --------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_VECTOR_VECTOR_H
#define MVTKIT_LIB_LEGALIZE_VECTOR_VECTOR_H

#include "Legalize/Core/Lanes.h"
#include "Legalize/Select/Expansion.h"

namespace mvtkit::lowering {

/// Like byLanes(), but never written out.
Val loopOverLanes(const Request &R);
/// Returns what \p Expand makes of the lane-wise \p R, unless that is long or
/// takes the vectors apart again and again. Then it goes by lanes once, or in a
/// loop.
Val inProportion(const Request &R, Expansion::Code Expand);
/// Whether \p O on \p S falls under the table's MaxInlineLanes.
bool callsForEachLane(Op O, const Shape &S);
/// Like byLanes(), but through one helper function.
Val callForEachLane(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);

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
/// As in IR: \p Position is any integer, and may be out of range.
Val extractElement(Val V, Val Position);
Val insertElement(Val V, Val Lane, Val Position);
/// Whether one instruction puts a scalar in each lane of the register \p S.
bool hasSplat(const Shape &S);
Val stepVector(const Shape &S);
/// The mask \p S that is true in the lanes below the unsigned \p Count.
Val firstLanes(const Shape &S, Val Count);
/// The mask that is true in the first \p Used lanes of the slice \p S.
Val usedLanesMask(const Shape &S, unsigned Used);
/// The slice \p V with its lanes from \p Used on taken from \p Fill.
Val pad(Val V, unsigned Used, Val Fill);
/// The value of \p Kind in each lane of \p S.
Val neutralValue(Neutral Kind, const Shape &S);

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
