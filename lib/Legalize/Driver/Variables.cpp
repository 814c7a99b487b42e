//===- Variables.cpp - Globals in types that the backend can declare ------===//

#include "Legalize/Driver/Module.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Type *lowering::getBytesOf(Type *Ty, const DataLayout &DL) {
  return ArrayType::get(Type::getInt8Ty(Ty->getContext()),
                        DL.getTypeAllocSize(Ty).getFixedValue());
}

/// The bits of a number or of a vector of them, unless they hold an address.
static std::optional<APInt> getBits(Constant *C, const DataLayout &DL) {
  Type *Ty = C->getType();
  APInt Bits(DL.getTypeSizeInBits(Ty), 0);
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    for (unsigned I = 0, N = Vector->getNumElements(); I != N; ++I) {
      Constant *Element = C->getAggregateElement(I);
      std::optional<APInt> Lane = Element ? getBits(Element, DL) : std::nullopt;
      if (!Lane)
        return std::nullopt;
      Bits.insertBits(*Lane,
                      (DL.isBigEndian() ? N - 1 - I : I) * Lane->getBitWidth());
    }
    return Bits;
  }
  if (auto *Number = dyn_cast<ConstantInt>(C))
    return Number->getValue();
  if (auto *Number = dyn_cast<ConstantFP>(C)) {
    Bits = Number->getValue().bitcastToAPInt();
    // Its larger half comes first in either byte order.
    return Ty->isPPC_FP128Ty() && DL.isBigEndian() ? Bits.rotl(64) : Bits;
  }
  return isa<UndefValue>(C) || C->isNullValue() ? std::optional(Bits)
                                                : std::nullopt;
}

namespace {
/// Lays a constant out as runs of bytes, with its pointers between them.
class Image {
public:
  explicit Image(const Legality &Rules) : Rules(Rules), DL(Rules.DL) {}

  /// Returns null if an address is in a type that cannot be declared.
  Constant *of(Constant *C) {
    Type *Bytes = getBytesOf(C->getType(), DL);
    if (isa<UndefValue>(C) || C->isNullValue())
      return C->isNullValue() ? Constant::getNullValue(Bytes)
                              : UndefValue::get(Bytes);
    if (!add(C, 0))
      return nullptr;
    endRun(Bytes->getArrayNumElements(), C->getContext());
    return Fields.size() == 1
               ? Fields[0]
               : ConstantStruct::getAnon(Fields, /*Packed=*/true);
  }

private:
  void endRun(uint64_t Offset, LLVMContext &Context) {
    Run.resize(Offset - Start);
    if (!Run.empty())
      Fields.push_back(ConstantDataArray::get(Context, Run));
    Run.clear();
  }

  bool add(Constant *C, uint64_t Offset) {
    Type *Ty = C->getType();
    if (Ty->isAggregateType()) {
      auto *Struct = dyn_cast<StructType>(Ty);
      for (unsigned I = 0; Constant *Field = C->getAggregateElement(I); ++I)
        if (!add(Field,
                 Offset + (Struct
                               ? DL.getStructLayout(Struct)->getElementOffset(I)
                               : I * DL.getTypeAllocSize(Field->getType()))))
          return false;
      return true;
    }
    if (std::optional<APInt> Bits = getBits(C, DL)) {
      unsigned Size = DL.getTypeStoreSize(Ty);
      APInt Stored = Bits->zext(8 * Size);
      Run.resize(Offset - Start);
      for (unsigned I = 0; I != Size; ++I)
        Run.push_back(Stored.extractBitsAsZExtValue(
            8, 8 * (DL.isBigEndian() ? Size - 1 - I : I)));
      return true;
    }
    endRun(Offset, C->getContext());
    Fields.push_back(C);
    Start = Offset + DL.getTypeAllocSize(Ty);
    return Rules.canDeclare(Ty);
  }

  const Legality &Rules;
  const DataLayout &DL;
  SmallVector<Constant *> Fields;
  /// The bytes since the last field, and where they start.
  SmallVector<uint8_t> Run;
  uint64_t Start = 0;
};
} // namespace

Expected<bool> lowering::redeclareVariables(Module &M, const Legality &Rules) {
  bool Changed = false;
  for (GlobalVariable &Global : M.globals()) {
    if (Rules.canDeclare(Global.getValueType()))
      continue;
    bool IsDefined = Global.hasInitializer();
    Constant *New = Image(Rules).of(
        IsDefined ? Global.getInitializer()
                  : Constant::getNullValue(Global.getValueType()));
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
