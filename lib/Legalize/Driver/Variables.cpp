//===- Variables.cpp - Globals in types that the backend can declare ------===//

#include "Legalize/Driver/Module.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Type *lowering::getBytesOf(Type *Ty, const DataLayout &DL) {
  return ArrayType::get(Type::getInt8Ty(Ty->getContext()),
                        DL.getTypeAllocSize(Ty).getFixedValue());
}

/// The bytes of \p C, or null if some are not known until it is linked.
static Constant *toBytes(Constant *C, const DataLayout &DL) {
  Type *Ty = C->getType(), *Bytes = getBytesOf(Ty, DL);
  if (isa<UndefValue>(C))
    return UndefValue::get(Bytes);
  if (C->isNullValue())
    return Constant::getNullValue(Bytes);
  // LLVM's folder reads whole bytes only.
  if (auto *Number = dyn_cast<ConstantInt>(C); Number && Ty->isIntegerTy())
    C = ConstantInt::get(C->getContext(), Number->getValue().zext(
                                              DL.getTypeStoreSizeInBits(Ty)));
  SmallVector<uint8_t> Data(Bytes->getArrayNumElements());
  for (uint64_t I = 0, N = DL.getTypeStoreSize(Ty); I != N; ++I) {
    auto *Byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        C, Bytes->getArrayElementType(), APInt(64, I), DL));
    if (!Byte)
      return nullptr;
    Data[I] = Byte->getZExtValue();
  }
  return ConstantDataArray::get(C->getContext(), Data);
}

/// A constant with the same bytes as \p C, of a type that can be declared, or
/// null.
static Constant *redeclare(Constant *C, const Legality &Rules) {
  Type *Ty = C->getType();
  const DataLayout &DL = Rules.DL;
  if (Rules.canDeclare(Ty))
    return C;
  if (Constant *Bytes = toBytes(C, DL))
    return Bytes;
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty);
      Vector && Ty->isIntOrIntVectorTy() &&
      isa<ConstantData, ConstantVector>(C)) {
    unsigned Lanes = Vector->getNumElements(), Bits = Ty->getScalarSizeInBits();
    APInt Packed(Lanes * Bits, 0);
    for (unsigned I = 0; I != Lanes; ++I)
      if (auto *Lane = dyn_cast<ConstantInt>(C->getAggregateElement(I)))
        Packed.insertBits(Lane->getValue(),
                          (DL.isBigEndian() ? Lanes - 1 - I : I) * Bits);
      else if (!isa<UndefValue>(C->getAggregateElement(I)))
        return nullptr;
    return toBytes(ConstantInt::get(C->getContext(), Packed), DL);
  }
  if (!Ty->isAggregateType())
    return nullptr;

  SmallVector<Constant *> Fields;
  uint64_t End = 0;
  auto PadTo = [&](uint64_t Offset) {
    if (Offset > End)
      Fields.push_back(Constant::getNullValue(
          ArrayType::get(Type::getInt8Ty(C->getContext()), Offset - End)));
  };
  auto *Struct = dyn_cast<StructType>(Ty);
  for (unsigned I = 0; Constant *Field = C->getAggregateElement(I); ++I) {
    uint64_t Offset = Struct ? DL.getStructLayout(Struct)->getElementOffset(I)
                             : I * DL.getTypeAllocSize(Field->getType());
    PadTo(Offset);
    if (!Fields.emplace_back(redeclare(Field, Rules)))
      return nullptr;
    End = Offset + DL.getTypeAllocSize(Fields.back()->getType());
  }
  PadTo(DL.getTypeAllocSize(Ty));
  return ConstantStruct::getAnon(C->getContext(), Fields, /*Packed=*/true);
}

Expected<bool> lowering::redeclareVariables(Module &M, const Legality &Rules) {
  bool Changed = false;
  for (GlobalVariable &Global : M.globals()) {
    if (Rules.canDeclare(Global.getValueType()))
      continue;
    bool IsDefined = Global.hasInitializer();
    Constant *New =
        redeclare(IsDefined ? Global.getInitializer()
                            : Constant::getNullValue(Global.getValueType()),
                  Rules);
    if (!New)
      return make_error<LegalizeError>(Finding{
          M.getModuleIdentifier(), "", "",
          ("the backend cannot declare the type of '" + Global.getName() +
           "', whose value holds an address; store that as a pointer")
              .str()});
    if (!Global.getAlign())
      Global.setAlignment(Rules.DL.getABITypeAlign(Global.getValueType()));
    Global.replaceInitializer(New);
    if (!IsDefined)
      Global.setInitializer(nullptr);
    Changed = true;
  }
  return Changed;
}
