//===- TypeMap.cpp - Between value types and llvm::Type -------------------===//

#include "mvtkit/ValueTypes/TypeMap.h"
#include <utility>

using namespace llvm;
using namespace mvtkit;

static_assert(VT::MaxIntegerBits == IntegerType::MAX_INT_BITS);

constexpr TypeMap::EncodingTable TypeMap::Encodings = [] {
  EncodingTable Table{};
  auto Set = [&](Type::TypeID ID, VT T, uint32_t DataMask = 0) {
    Table[ID] = {uint32_t(T.getRawBits()), DataMask, 0};
  };
#define MVTKIT_PRIMITIVE_TYPE(NAME, ID) Set(Type::ID, VT::NAME);
#include "mvtkit/ValueTypes/ValueTypes.inc"
  Set(Type::IntegerTyID, VT::make(VT::Kind::Integer, 0), ~0U);
  Set(Type::PointerTyID, VT::getPointerVT(0), ~0U);
  Set(Type::ScalableVectorTyID, VT::fromRawBits(VT::ScalableBit));
  Table[Type::FixedVectorTyID].IsVector = UINTPTR_MAX;
  Table[Type::ScalableVectorTyID].IsVector = UINTPTR_MAX;
  return Table;
}();

VT TypeMap::getTargetExtVT(const Type *Ty) {
  const auto *Ext = dyn_cast<TargetExtType>(Ty);
  if (!Ext)
    return VT();
  if (Ext->getName() == "aarch64.svcount")
    return VT::aarch64svcount;
  if (Ext->getName().starts_with("spirv."))
    return VT::spirvbuiltin;
  if (Ext->getName() != "riscv.vector.tuple")
    return VT();
  VT Field = getVT(Ext->getTypeParameter(0));
  unsigned NumFields = Ext->getIntParameter(0);
  uint64_t Bytes = uint64_t(Field.getVectorMinNumElements()) * NumFields;
  if (!Field.isScalableVector() || Field.getScalarType() != VT::i8 ||
      !Field.isPow2VectorType() || NumFields < 2 || NumFields > 8 || Bytes > 64)
    return VT();
  return VT::getScalarVT(VT::Kind::Tuple, Bytes * 8, NumFields, true);
}

static constexpr unsigned InitialSlotsLog2 = 8;
static constexpr unsigned SlotsPerType = 8;

TypeMap::TypeMap(LLVMContext &Context)
    : Context(&Context), Slots(1U << InitialSlotsLog2),
      Shift(64 - InitialSlotsLog2) {}

Type *TypeMap::build(VT T) const {
  LLVMContext &C = *Context;
  if (T.isVector()) {
    Type *Element = build(T.getVectorElementType());
    return Element ? VectorType::get(Element, T.getVectorElementCount())
                   : nullptr;
  }
  if (T.isInteger())
    return IntegerType::get(C, T.getScalarSizeInBits());
  if (T.isPointer())
    return PointerType::get(C, T.getAddressSpace());
  switch (T.getRawBits()) {
#define MVTKIT_FIXED_FORM_TYPE(NAME, MAKE)                                     \
  case VT::NAME:                                                               \
    return MAKE;
#include "mvtkit/ValueTypes/ValueTypes.inc"
  default:
    return nullptr;
  }
}

TypeMap::Slot &TypeMap::probe(VT T) const {
  size_t I = getHome(T);
  while (Slots[I].Key != T && Slots[I].Key.isValid())
    I = (I + 1) & (Slots.size() - 1);
  return Slots[I];
}

Type *TypeMap::findOrAdd(VT T) const {
  if (Slot &Found = probe(T); Found.Key == T)
    return Found.Type;
  if (++NumTypes * SlotsPerType > Slots.size()) {
    --Shift;
    std::vector<Slot> Old(Slots.size() * 2);
    std::swap(Old, Slots);
    for (const Slot &S : Old)
      if (S.Key.isValid())
        probe(S.Key) = S;
  }
  return (probe(T) = {T, build(T)}).Type;
}
