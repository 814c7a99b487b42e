//===- Memory.h - Loads, stores, addresses and stack slots ----------------===//
//
// Operations on handles that any rule may use.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_MEMORY_H
#define MVTKIT_LIB_LEGALIZE_CORE_MEMORY_H

#include "Legalize/Core/Builder.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GEPNoWrapFlags.h"

namespace mvtkit::lowering {

/// Where and how memory is accessed.
struct Access {
  Val Base;
  /// Of the address with the offset added.
  llvm::Align Alignment;
  bool Volatile = false;
  /// Every address that is formed lies within the object.
  bool InBounds = true;
  /// The instruction whose metadata the parts inherit.
  const llvm::Instruction *Origin = nullptr;
  /// Bytes yet to be added to Base.
  int64_t Offset = 0;
  /// Base is the address that Origin had.
  bool AtOrigin = true;

  Access(Val Pointer, llvm::Align Alignment)
      : Base(Pointer), Alignment(Alignment) {}
  /// The access \p I elements of \p Stride bytes further on.
  Access at(Index I, uint64_t Stride = 1) const;
  Val pointer() const;
  unsigned space() const { return Base.shape().Type.getAddressSpace(); }
  operator Place() const { return {Alignment, space()}; }
  /// Gives \p Part, which accesses a \p Type here, the metadata that holds.
  void annotate(llvm::Instruction &Part, llvm::Type *Type) const;
};

/// Load and store any type, touching exactly its bytes.
Val load(const Shape &S, const Access &A);
void store(Val V, const Access &A);

/// An address in a stack slot.
inline Place onStack(Builder &B, llvm::Align Alignment) {
  return {Alignment, B.DL.getAllocaAddrSpace()};
}

/// The type through which \p O, a load, a store or a masked form, moves an \p S
/// in one instruction; or null. It is a leaf, or else \p S, with glue.
const Shape *findCarrier(Op O, const Shape &S, Place At);
/// One such instruction. \p Mask selects the masked form, whose other lanes are
/// poison; there, a vector of pointers selects gather and scatter.
Val loadThrough(const Shape &Carrier, const Shape &S, const Access &A,
                Val Mask = {});
void storeThrough(const Shape &Carrier, Val V, const Access &A, Val Mask = {});

Val loadVector(const Shape &S, const Access &A);
void storeVector(Val V, const Access &A);
/// Access lane \p I of the vector of shape \p S at \p A.
Val loadLane(const Shape &S, const Access &A, Index I);
void storeLane(const Shape &S, const Access &A, Index I, Val Lane);

/// A field of an aligned word, for tables that cannot access it by itself.
struct WordField {
  const Shape *Word;
  Access Address;
  /// The position of the field's lowest bit, as a Word.
  Val Shift;

  /// Finds the \p Bits at \p A, which are naturally aligned, in a \p Word.
  static WordField locate(const Shape &Word, const Access &A, unsigned Bits);
  Val extract(Val Whole, const Shape &Field) const;
  Val replace(Val Whole, Val Field) const;
};

/// Replaces the aligned word at \p A with what \p Update makes of it, through
/// cmpxchg where the table has one.
void updateWord(const Shape &Word, const Access &A,
                llvm::function_ref<Val(Val)> Update);

/// A fence, or what stands for one where the table has none.
void emitFence(Builder &B, llvm::AtomicOrdering Order,
               llvm::SyncScope::ID Scope);

/// \p Pointer plus the signed \p Count times \p Stride bytes, lane by lane.
Val advance(Val Pointer, Val Count, uint64_t Stride,
            llvm::GEPNoWrapFlags Flags = llvm::GEPNoWrapFlags::none());
/// \p O is ptrtoint, ptrtoaddr or inttoptr; vectors are whole slices.
Val castPointer(Op O, Val V, const Shape &To);

/// Copies bytes one at a time, upwards. \p Bytes is at least 1.
void copyBytes(const Access &To, const Access &From, Index Bytes);
/// Copies an aggregate field by field, which keeps the width of each access.
void copyAggregate(llvm::Type *Ty, const Access &To, const Access &From,
                   bool Freeze = false);

/// A fresh slot for a value of \p S as it lies in memory.
Access temporary(const Shape &S);
llvm::Align slotAlignment(const Shape &S);
/// The field \p I of the aggregate \p S at \p A.
Access fieldAccess(const Shape &S, const Access &A, unsigned I);
const Shape &fieldShape(const Shape &S, unsigned I);
/// The pointer to the slot of a value in Memory.
Val slotOf(Val V);
/// The aggregate in Memory \p V.
Access aggregateAccess(Val V);
/// A value in Memory, in a new slot; with \p Freeze, frozen.
Val copySlot(Val V, bool Freeze = false);

/// An array in a stack slot: the lanes of a vector or the limbs of an integer.
/// Each element has bytes of its own, and none is undef.
class Cells {
public:
  Cells(const Shape &Element, Val Slot);
  /// Room for \p Count elements, or that times vscale.
  static Cells allocate(const Shape &Element, uint64_t Count,
                        bool Scalable = false);

  Val get(Index I) const { return get(I, *Element); }
  /// The element at \p I, or a vector of those from there on.
  Val get(Index I, const Shape &S) const;
  /// Sets one element, or several from a vector.
  void set(Index I, Val V) const;
  Access at(Index I) const;
  Val slot() const { return Slot; }
  /// The type in which an element is stored, and the bytes between two.
  const Shape &cell() const { return *Cell; }
  uint64_t stride() const { return Stride; }

private:
  Cells(const Shape &Element);
  bool movesWhole(Op O, const Shape &Vector) const;

  const Shape *Element, *Cell;
  uint64_t Stride;
  llvm::Align Alignment;
  Val Slot;
};

/// Joins integers, least significant first, and cuts the result anew. Each
/// piece of the result depends only on those that it overlaps.
llvm::SmallVector<Val> repack(llvm::ArrayRef<Val> Pieces,
                              llvm::ArrayRef<const Shape *> To);
inline Val repack(llvm::ArrayRef<Val> Pieces, const Shape &To) {
  return repack(Pieces, {&To})[0];
}
/// The position, from the low end, of item \p I of \p N that lie in memory
/// order: bytes in a number, or lanes in a bitcast.
Index significance(Builder &B, Index I, Index N);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_MEMORY_H
