//===- Neighbours.cpp - When accesses reach more bytes than they did ------===//
//
// LLVM takes an access that is larger than a variable for one that misses it,
// and reorders accesses to different variables. Both would lose a word's
// update.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Memory/Memory.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;

void lowering::relaxMemoryAttributes(Module &M, bool LoadsWrite) {
  LLVMContext &Context = M.getContext();
  auto Relax = [&](auto &Holder, unsigned NumArgs) {
    AttributeList Attrs = Holder.getAttributes();
    MemoryEffects Effects = Attrs.getMemoryEffects();
    for (IRMemLocation Where : MemoryEffects::locations())
      if (ModRefInfo Kind = Effects.getModRef(Where);
          isModSet(Kind) || (LoadsWrite && isRefSet(Kind)))
        Effects = Effects.getWithModRef(Where, ModRefInfo::ModRef);
    if (Attrs.hasFnAttr(Attribute::Memory))
      Attrs = Attrs.addFnAttribute(
          Context, Attribute::getWithMemoryEffects(Context, Effects));
    for (unsigned I = 0; I != NumArgs; ++I)
      Attrs = Attrs.removeParamAttribute(Context, I, Attribute::WriteOnly)
                  .removeParamAttribute(Context, I, Attribute::Initializes)
                  .removeParamAttribute(Context, I, Attribute::NoAlias);
    for (unsigned I = 0; LoadsWrite && I != NumArgs; ++I)
      Attrs = Attrs.removeParamAttribute(Context, I, Attribute::ReadOnly);
    Holder.setAttributes(Attrs);
  };
  for (Function &Fn : M) {
    if (!Fn.isIntrinsic())
      Relax(Fn, Fn.arg_size());
    for (Instruction &I : instructions(Fn))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->getIntrinsicID())
        Relax(*Call, Call->arg_size());
  }
}

bool lowering::canPad(const GlobalVariable &Global) {
  // The linker may line up the variables of a section as an array.
  return !Global.isDeclarationForLinker() && !Global.hasSection() &&
         !Global.hasAppendingLinkage() && Global.getValueType()->isSized();
}

void lowering::padVariables(Module &M, Align Word) {
  const DataLayout &DL = M.getDataLayout();
  Type *Byte = Type::getInt8Ty(M.getContext());
  for (GlobalVariable &Global : M.globals()) {
    if (!canPad(Global))
      continue;
    Global.setAlignment(std::max(DL.getPreferredAlign(&Global), Word));
    if (uint64_t Missing =
            offsetToAlignment(DL.getTypeAllocSize(Global.getValueType()), Word))
      Global.replaceInitializer(ConstantStruct::getAnon(
          {Global.getInitializer(),
           Constant::getNullValue(ArrayType::get(Byte, Missing))},
          /*Packed=*/true));
  }
  for (Function &Fn : M)
    for (Instruction &I : instructions(Fn)) {
      auto *Alloca = dyn_cast<AllocaInst>(&I);
      if (!Alloca)
        continue;
      Alloca->setAlignment(std::max(Alloca->getAlign(), Word));
      std::optional<TypeSize> Size = Alloca->getAllocationSize(DL);
      // LLVM gives an array of scalable elements a fixed size.
      if (!Size || Alloca->getAllocatedType()->isScalableTy() ||
          isAligned(Word, *Size))
        continue;
      Alloca->setAllocatedType(
          ArrayType::get(Byte, alignTo(Size->getFixedValue(), Word)));
      Alloca->setOperand(0,
                         ConstantInt::get(Type::getInt32Ty(M.getContext()), 1));
    }
}
