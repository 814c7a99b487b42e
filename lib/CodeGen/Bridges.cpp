//===- Bridges.cpp - Between VT and LLVM's MVT, EVT and LLT ---------------===//
//
// MVTs are paired with VTs by name, from LLVM's own list. So no MVT number is
// stored, and an MVT that ValueTypes.td lacks does not compile.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/CodeGen/Bridges.h"
#include "llvm/IR/DataLayout.h"
#include <array>

using namespace llvm;
using namespace mvtkit;

MVT mvtkit::toMVT(VT T) {
  switch (T.getRawBits()) {
#define GET_VT_ATTR(NAME, ...)                                                 \
  case VT::NAME:                                                               \
    return MVT::NAME;
#include "llvm/CodeGen/GenVT.inc"
#undef GET_VT_ATTR
  default:
    return MVT();
  }
}

VT mvtkit::fromMVT(MVT T) {
  static constexpr auto Types = [] {
    std::array<VT, MVT::Any + 1> Table{};
#define GET_VT_ATTR(NAME, ...) Table[MVT::NAME] = VT::NAME;
#include "llvm/CodeGen/GenVT.inc"
#undef GET_VT_ATTR
    return Table;
  }();
  return size_t(T.SimpleTy) < Types.size() ? Types[T.SimpleTy] : VT();
}

EVT mvtkit::toEVT(VT T, LLVMContext &Context) {
  if (MVT Simple = toMVT(T); Simple != MVT())
    return Simple;
  if (T.isScalarInteger())
    return EVT::getIntegerVT(Context, T.getScalarSizeInBits());
  if (!T.isVector() || T.isPointer())
    return EVT();
  return EVT::getVectorVT(Context, toEVT(T.getVectorElementType(), Context),
                          T.getVectorElementCount());
}

VT mvtkit::fromEVT(EVT T) {
  if (T.isSimple() || T == EVT())
    return fromMVT(T.isSimple() ? T.getSimpleVT() : MVT());
  if (T.isVector())
    return VT::getVectorVT(fromEVT(T.getVectorElementType()),
                           T.getVectorElementCount());
  return T.isInteger() ? VT::getIntegerVT(T.getFixedSizeInBits()) : VT();
}

LLT mvtkit::toLLT(VT T, const DataLayout &DL) {
  if (T == VT::token)
    return LLT::token();
  if (!T.isValid() || T.isOpaque())
    return LLT();
  LLT Scalar = T.isPointer()
                   ? LLT::pointer(T.getAddressSpace(),
                                  DL.getPointerSizeInBits(T.getAddressSpace()))
                   : LLT::scalar(T.getScalarSizeInBits());
  if (!T.isVector())
    return Scalar;
  // An LLT counts lanes in 16 bits.
  if (T.getVectorMinNumElements() > UINT16_MAX)
    return LLT();
  return LLT::scalarOrVector(T.getVectorElementCount(), Scalar);
}

VT mvtkit::fromLLT(LLT T) {
  if (!T.isValid())
    return VT();
  if (T.isToken())
    return VT::token;
  if (T.isVector())
    return VT::getVectorVT(fromLLT(T.getElementType()), T.getElementCount());
  return T.isPointer() ? VT::getPointerVT(T.getAddressSpace())
                       : VT::getIntegerVT(T.getScalarSizeInBits());
}

MVT mvtkit::getCarrierMVT(VT T) {
  if (MVT Own = toMVT(T); Own != MVT())
    return Own;
  if (T.isInteger() && T.getScalarSizeInBits() > 1)
    T = T.changeElementType(T.getScalarType().getRoundIntegerType());
  return toMVT(T.isVector() ? T.getPow2VectorType() : T);
}
