//===- TypeRecord.cpp - The value type that a record describes ------------===//

#include "mvtkit/TableGen/TypeRecord.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace mvtkit;

/// Whether a scalar with these fields exists.
static bool isScalarKnown(const Record &R, VT::Kind Kind, int64_t Size,
                          int64_t Number) {
  if (!isUInt<32>(Size) || !isUInt<32>(Number))
    return false;
  switch (Kind) {
  case VT::Kind::Invalid:
    return false;
  case VT::Kind::Integer:
  case VT::Kind::Pointer:
    return true;
  case VT::Kind::IEEE:
  case VT::Kind::X87:
    return !Number && VT::getFloatingPointVT(Size).getKind() == Kind;
  case VT::Kind::BFloat:
    return !Number && Size == 16;
  case VT::Kind::DoubleDouble:
    return !Number && Size == 128;
  default:
    return R.getValueAsBit("BuiltIn");
  }
}

VT mvtkit::getVT(const Record &R) {
  auto Kind = StringSwitch<VT::Kind>(R.getValueAsString("Kind"))
                  .Case("Integer", VT::Kind::Integer)
                  .Case("Pointer", VT::Kind::Pointer)
                  .Case("IEEE", VT::Kind::IEEE)
                  .Case("BFloat", VT::Kind::BFloat)
                  .Case("X87", VT::Kind::X87)
                  .Case("DoubleDouble", VT::Kind::DoubleDouble)
                  .Case("Opaque", VT::Kind::Opaque)
                  .Case("Tuple", VT::Kind::Tuple)
                  .Case("Capability", VT::Kind::Capability)
                  .Case("Overloaded", VT::Kind::Overloaded)
                  .Default(VT::Kind::Invalid);
  int64_t Size = R.getValueAsInt("Size"), Number = R.getValueAsInt("Number");
  bool IsVector = R.isSubClassOf("Vec"), Scalable = R.getValueAsBit("Scalable");

  VT T;
  if (isScalarKnown(R, Kind, Size, Number))
    T = VT::getScalarVT(Kind, Size, Number,
                        Scalable && Kind >= VT::Kind::Opaque);
  if (IsVector)
    T = VT::getVectorVT(T, R.getValueAsInt("Lanes"), Scalable);
  if (!T.isValid())
    PrintError(&R, "LLVM IR has no such type; use Int<bits>, Ptr<space>, or "
                   "Vec<lanes, T> or ScalableVec<lanes, T> of an integer, "
                   "floating-point or pointer type");
  return T;
}
