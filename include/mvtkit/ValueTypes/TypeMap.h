//===- TypeMap.h - Between value types and llvm::Type ---------------------===//

#ifndef MVTKIT_VALUETYPES_TYPEMAP_H
#define MVTKIT_VALUETYPES_TYPEMAP_H

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/IR/DerivedTypes.h"
#include <array>
#include <vector>

namespace mvtkit {

/// Converts between VT and the types of one LLVMContext. Like the context, it
/// serves one thread at a time.
class TypeMap {
public:
  explicit TypeMap(llvm::LLVMContext &Context);

  llvm::LLVMContext &getContext() const { return *Context; }

  /// The IR form of \p T, or null if it has none.
  llvm::Type *getType(VT T) const {
    const Slot &Home = Slots[getHome(T)];
    return LLVM_LIKELY(Home.Key == T) ? Home.Type : findOrAdd(T);
  }

  /// The value type of \p Ty. It is invalid for aggregates, functions, labels,
  /// and target extension types that have no MVT.
  static VT getVT(const llvm::Type *Ty) {
    // Scalars and vectors come in no order that a processor could predict, so
    // this picks addresses to load from instead of branching.
    uint64_t ID = Ty->getTypeID();
    uintptr_t IsVector = Encodings[ID].IsVector;
    const llvm::Type *Element =
        pick(IsVector, *pick(IsVector, Ty->subtype_begin(), &NoElement), Ty);
    if (LLVM_UNLIKELY(Element->isTargetExtTy()))
      return getTargetExtVT(Ty);
    uint64_t Lanes = *pick(IsVector, Fields::getLanes(Ty), &NoLanes);
    const Encoding &Scalar = Encodings[Element->getTypeID()];
    return VT::fromRawBits(Scalar.Bits |
                           (Fields::getData(Element) & Scalar.DataMask) |
                           Encodings[ID].Bits | Lanes << VT::LaneShift);
  }

private:
  /// Reaches the fields that LLVM shows only after a checked cast.
  struct Fields : llvm::VectorType {
    static unsigned getData(const llvm::Type *Ty) {
      return (Ty->*&Fields::getSubclassData)();
    }
    /// May be dereferenced only if \p Ty is a vector.
    static const unsigned *getLanes(const llvm::Type *Ty) {
      return &(reinterpret_cast<const llvm::VectorType *>(Ty)
                   ->*&Fields::ElementQuantity);
    }
  };

  /// What a TypeID contributes to a VT, and how much of the type's own data.
  struct Encoding {
    uint32_t Bits, DataMask;
    /// All ones or zero.
    uintptr_t IsVector;
  };
  using EncodingTable = std::array<Encoding, llvm::Type::TargetExtTyID + 1>;
  static const EncodingTable Encodings;
  static constexpr unsigned NoLanes = 0;
  static constexpr llvm::Type *NoElement = nullptr;
  /// `Mask ? A : B`, in a form that compilers do not turn into a branch.
  template <class T>
  static const T *pick(uintptr_t Mask, const T *A, const T *B) {
    return reinterpret_cast<const T *>(
        (reinterpret_cast<uintptr_t>(A) & Mask) |
        (reinterpret_cast<uintptr_t>(B) & ~Mask));
  }
  static VT getTargetExtVT(const llvm::Type *Ty);

  struct Slot {
    VT Key;
    llvm::Type *Type = nullptr;
  };
  size_t getHome(VT T) const {
    return T.getRawBits() * 0x9e3779b97f4a7c15 >> Shift;
  }
  Slot &probe(VT T) const;
  llvm::Type *findOrAdd(VT T) const;
  llvm::Type *build(VT T) const;

  llvm::LLVMContext *Context;
  /// An open hash table, so sparse that nearly every type is in its home slot.
  mutable std::vector<Slot> Slots;
  mutable unsigned Shift;
  mutable size_t NumTypes = 0;
};

} // namespace mvtkit

#endif // MVTKIT_VALUETYPES_TYPEMAP_H
