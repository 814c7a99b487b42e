//===- VT.h - A value type of any width and lane count --------------------===//
//
// A VT spells out its element, lane count and scalability in 64 bits, so every
// query is arithmetic and the enumerators are only names for common values.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_VALUETYPES_VT_H
#define MVTKIT_VALUETYPES_VT_H

#include "llvm/Support/TypeSize.h"
#include <cstdint>
#include <string>

namespace llvm {
template <class T> class Expected;
template <typename T, typename Enable> struct DenseMapInfo;
struct fltSemantics;
} // namespace llvm

namespace mvtkit {

/// A scalar, vector, pointer or opaque value type.
///
/// A function that is asked for a type that cannot exist, such as half of
/// `v3i8`, returns the invalid type.
class VT {
public:
  /// The named types: `VT::i24`, `VT::nxv3i32` and so on. The generator that
  /// writes this list uses the rest of the class.
  enum Name : uint64_t {
#ifndef MVTKIT_BOOTSTRAP
#include "mvtkit/ValueTypes/Enumerators.inc"
#endif
  };

  /// What a scalar, or each lane of a vector, is.
  enum class Kind : uint8_t {
    Invalid,
    Integer,
    Pointer,
    IEEE,
    BFloat,
    X87,
    DoubleDouble,
    Opaque,
    Tuple,
    Capability,
    Overloaded,
  };

  /// The limits that LLVM IR sets.
  static constexpr unsigned MaxIntegerBits = 1U << 23;
  static constexpr unsigned MaxAddressSpace = (1U << 24) - 1;

  /// The invalid type.
  constexpr VT() = default;
  constexpr VT(Name N) : Raw(N) {}
  /// From an enumerator that `mvt-tblgen -gen-value-types` made for a user.
  template <class Enum, class = decltype(namesValueTypes(Enum()))>
  constexpr VT(Enum N) : Raw(N) {}

  /// \name Making types
  /// @{
  static constexpr VT getIntegerVT(uint64_t Bits) {
    return Bits - 1 < MaxIntegerBits ? make(Kind::Integer, Bits) : VT();
  }
  /// `f16`, `f32`, `f64`, `f80` or `f128`.
  static constexpr VT getFloatingPointVT(unsigned Bits) {
    if (Bits == 16 || Bits == 32 || Bits == 64 || Bits == 128)
      return make(Kind::IEEE, Bits);
    return Bits == 80 ? make(Kind::X87, Bits) : VT();
  }
  static constexpr VT getPointerVT(unsigned AddressSpace = 0) {
    return AddressSpace <= MaxAddressSpace ? make(Kind::Pointer, AddressSpace)
                                           : VT();
  }
  static constexpr VT getVectorVT(VT Element, uint64_t Lanes,
                                  bool Scalable = false) {
    // The kinds that can be lanes are adjacent, and a vector is above them all.
    constexpr uint64_t First = uint64_t(Kind::Integer) << KindShift;
    constexpr uint64_t End = uint64_t(Kind::Opaque) << KindShift;
    if (Element.Raw - First >= End - First || Lanes - 1 >= UINT32_MAX)
      return VT();
    return fromRawBits(Element.Raw | Lanes << LaneShift |
                       Scalable * ScalableBit);
  }
  static constexpr VT getVectorVT(VT Element, llvm::ElementCount Lanes) {
    return getVectorVT(Element, Lanes.getKnownMinValue(), Lanes.isScalable());
  }
  static constexpr VT getScalableVectorVT(VT Element, uint64_t Lanes) {
    return getVectorVT(Element, Lanes, true);
  }
  /// A scalar from the fields of its record in ValueTypes.td.
  static constexpr VT getScalarVT(Kind K, unsigned Bits, unsigned Number = 0,
                                  bool Scalable = false) {
    if (K == Kind::Integer)
      return getIntegerVT(Bits);
    if (K == Kind::Pointer)
      return getPointerVT(Number);
    return fromRawBits(make(K, Number << NumberShift | Bits).Raw |
                       Scalable * ScalableBit);
  }
  /// Reads a name as getName() writes it.
  static llvm::Expected<VT> parse(llvm::StringRef Text);
  /// @}

  /// \name The encoding
  /// It is the same in every release. Switch on it with enumerators as cases.
  /// @{
  constexpr uint64_t getRawBits() const { return Raw; }
  static constexpr VT fromRawBits(uint64_t Bits) { return Name(Bits); }
  /// @}

  /// \name Classification
  /// As with MVT, a vector of integers "is integer", and so on.
  /// @{
  constexpr Kind getKind() const { return Kind(Raw >> KindShift & KindMask); }
  constexpr bool isValid() const { return Raw != 0; }
  constexpr bool isInteger() const { return getKind() == Kind::Integer; }
  constexpr bool isScalarInteger() const {
    return Raw >> KindShift == uint64_t(Kind::Integer);
  }
  constexpr bool isFloatingPoint() const {
    return getKind() >= Kind::IEEE && getKind() <= Kind::DoubleDouble;
  }
  constexpr bool isPointer() const { return getKind() == Kind::Pointer; }
  /// Neither integer, floating point nor pointer: `token`, `x86amx`, `Glue`...
  constexpr bool isOpaque() const { return getKind() >= Kind::Opaque; }
  constexpr bool isOverloaded() const { return getKind() == Kind::Overloaded; }
  constexpr bool isCheriCapability() const {
    return getKind() == Kind::Capability;
  }
  constexpr bool isRISCVVectorTuple() const { return getKind() == Kind::Tuple; }
  constexpr bool isVector() const { return Raw >> LaneShift; }
  /// The size is a multiple of vscale.
  constexpr bool isScalableVT() const { return Raw & ScalableBit; }
  constexpr bool isScalableVector() const {
    return isVector() && isScalableVT();
  }
  constexpr bool isFixedLengthVector() const {
    return isVector() && !isScalableVT();
  }
  /// A fixed-length vector of \p Bits bits in all.
  constexpr bool isVectorOfSize(uint64_t Bits) const {
    return isFixedLengthVector() && getMinSizeInBits() == Bits;
  }
  constexpr bool is64BitVector() const { return isVectorOfSize(64); }
  constexpr bool is128BitVector() const { return isVectorOfSize(128); }
  constexpr bool is256BitVector() const { return isVectorOfSize(256); }
  constexpr bool is512BitVector() const { return isVectorOfSize(512); }
  constexpr bool isPow2VectorType() const {
    return llvm::isPowerOf2_32(getVectorMinNumElements());
  }
  constexpr bool isByteSized() const {
    return getMinSizeInBits() && getMinSizeInBits() % 8 == 0;
  }
  /// The size is a power of two, and at least a byte.
  constexpr bool isRound() const {
    return !isScalableVT() && isByteSized() &&
           llvm::isPowerOf2_64(getMinSizeInBits());
  }
  /// @}

  /// \name Parts
  /// @{
  constexpr VT getScalarType() const {
    return isVector() ? getVectorElementType() : *this;
  }
  constexpr VT getVectorElementType() const {
    return fromRawBits(Raw & (ScalableBit - 1));
  }
  /// Zero for a scalar.
  constexpr unsigned getVectorMinNumElements() const {
    return Raw >> LaneShift;
  }
  constexpr unsigned getVectorNumElements() const {
    return getVectorMinNumElements();
  }
  constexpr llvm::ElementCount getVectorElementCount() const {
    return llvm::ElementCount::get(getVectorMinNumElements(), isScalableVT());
  }
  /// Of a pointer or a vector of them.
  constexpr unsigned getAddressSpace() const { return getPayload(); }
  constexpr unsigned getRISCVVectorTupleNumFields() const {
    return getPayload() >> NumberShift;
  }
  /// Of a floating-point type or a vector of them.
  const llvm::fltSemantics &getFltSemantics() const;
  /// @}

  /// \name Sizes
  /// A pointer has size zero here: only a data layout knows better.
  /// @{
  constexpr unsigned getScalarSizeInBits() const {
    if (isOpaque())
      return getPayload() & ((1U << NumberShift) - 1);
    return isPointer() ? 0 : getPayload();
  }
  constexpr llvm::TypeSize getSizeInBits() const {
    return llvm::TypeSize::get(getMinSizeInBits(), isScalableVT());
  }
  /// The size when vscale is one.
  constexpr uint64_t getMinSizeInBits() const {
    return uint64_t(getScalarSizeInBits()) *
           (isVector() ? getVectorMinNumElements() : 1);
  }
  constexpr uint64_t getFixedSizeInBits() const {
    return getSizeInBits().getFixedValue();
  }
  /// The bytes that a store overwrites.
  constexpr llvm::TypeSize getStoreSize() const {
    return llvm::TypeSize::get((getMinSizeInBits() + 7) / 8, isScalableVT());
  }
  constexpr llvm::TypeSize getStoreSizeInBits() const {
    return getStoreSize().multiplyCoefficientBy(8);
  }
  constexpr uint64_t getScalarStoreSize() const {
    return (getScalarSizeInBits() + 7) / 8;
  }
  /// Each comparison is true only if it holds for every vscale.
  constexpr bool bitsEq(VT T) const {
    return getSizeInBits() == T.getSizeInBits();
  }
  constexpr bool bitsLT(VT T) const {
    return llvm::TypeSize::isKnownLT(getSizeInBits(), T.getSizeInBits());
  }
  constexpr bool bitsLE(VT T) const {
    return llvm::TypeSize::isKnownLE(getSizeInBits(), T.getSizeInBits());
  }
  constexpr bool bitsGT(VT T) const { return T.bitsLT(*this); }
  constexpr bool bitsGE(VT T) const { return T.bitsLE(*this); }
  /// @}

  /// \name Related types
  /// @{
  /// The same shape with \p Element in each lane; for a scalar, \p Element.
  constexpr VT changeElementType(VT Element) const {
    return isVector() ? getVectorVT(Element, getVectorElementCount()) : Element;
  }
  constexpr VT changeVectorElementType(VT Element) const {
    return changeElementType(Element);
  }
  /// The same shape with integer lanes of the same size.
  constexpr VT changeTypeToInteger() const {
    return changeElementType(getIntegerVT(getScalarSizeInBits()));
  }
  constexpr VT changeVectorElementTypeToInteger() const {
    return changeTypeToInteger();
  }
  /// The scalar integer with as many bits as the whole type.
  constexpr VT getSameSizeIntegerVT() const {
    return isScalableVT() ? VT() : getIntegerVT(getMinSizeInBits());
  }
  /// The narrowest integer of which two hold this scalar.
  constexpr VT getHalfSizedIntegerVT() const {
    return getIntegerVT((getSameSizeIntegerVT().getPayload() + 1) / 2);
  }
  /// The narrowest of `i8`, `i16`, `i32`... that holds this scalar.
  constexpr VT getRoundIntegerType() const {
    unsigned Bits = getSameSizeIntegerVT().getPayload();
    return Bits ? getIntegerVT(llvm::NextPowerOf2((Bits - 1) | 7)) : VT();
  }
  /// The same shape with integer lanes twice as wide.
  constexpr VT widenIntegerVectorElementType() const {
    return changeElementType(getIntegerVT(uint64_t(2) * getScalarSizeInBits()));
  }
  constexpr VT getHalfNumVectorElementsVT() const {
    unsigned Lanes = getVectorMinNumElements();
    return changeLaneCount(Lanes % 2 ? 0 : Lanes / 2);
  }
  constexpr VT getDoubleNumVectorElementsVT() const {
    return changeLaneCount(uint64_t(2) * getVectorMinNumElements());
  }
  /// Rounds the lane count up to a power of two.
  constexpr VT getPow2VectorType() const {
    return changeLaneCount(llvm::NextPowerOf2((Raw >> LaneShift) - 1));
  }
  /// A vector of \p Lanes of this type's element, scalable if this is.
  constexpr VT changeLaneCount(uint64_t Lanes) const {
    return getVectorVT(getScalarType(), Lanes, isScalableVT());
  }
  /// @}

  /// "i24", "nxv3f32", "v2p1", "isVoid"... or "invalid".
  std::string getName() const;

  friend constexpr bool operator==(VT A, VT B) { return A.Raw == B.Raw; }
  friend constexpr bool operator!=(VT A, VT B) { return A.Raw != B.Raw; }
  /// Scalars first, then vectors by lane count; within those, by kind and size.
  friend constexpr bool operator<(VT A, VT B) { return A.Raw < B.Raw; }

private:
  friend class TypeMap;

  //  63        32   31      30   24 23      0
  // |   lanes    |scalable|  kind  | payload |
  // The payload is a width, an address space, or an opaque type's number above
  // its width.
  static constexpr unsigned NumberShift = 14, KindShift = 24, LaneShift = 32;
  static constexpr uint64_t KindMask = 0x7f, ScalableBit = 1U << 31;

  static constexpr VT make(Kind K, uint64_t Payload) {
    return fromRawBits(uint64_t(K) << KindShift | Payload);
  }
  constexpr unsigned getPayload() const {
    return Raw & ((1U << KindShift) - 1);
  }

  uint64_t Raw = 0;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, VT T);
/// Keeps an enumerator from printing as a number.
inline llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, VT::Name N) {
  return OS << VT(N);
}

} // namespace mvtkit

template <> struct llvm::DenseMapInfo<mvtkit::VT, void> {
  using VT = mvtkit::VT;
  static constexpr VT getEmptyKey() { return VT::fromRawBits(~uint64_t(0)); }
  static constexpr VT getTombstoneKey() {
    return VT::fromRawBits(~uint64_t(1));
  }
  static constexpr unsigned getHashValue(VT T) {
    uint64_t Hash = T.getRawBits() * 0x9e3779b97f4a7c15;
    return (Hash >> 32) + (Hash >> 49);
  }
  static constexpr bool isEqual(VT A, VT B) { return A == B; }
};

#endif // MVTKIT_VALUETYPES_VT_H
