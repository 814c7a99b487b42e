//===- MemoryFunction.cpp - An instance between loads and stores ----------===//
//
// Such a function asks nothing of a backend's calling convention but pointers.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Specimen.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// The most that any backend is sure to pass.
static constexpr unsigned NumParameters = 5;

namespace {

/// Makes the plainest choices, and takes the parameters in turn.
class MemoryFunction : public OperandSource {
public:
  MemoryFunction(Function &F, Type *Key)
      : F(F), Key(Key), B(BasicBlock::Create(F.getContext(), "", &F)) {}

  bool build(Op O, Type *Other);

private:
  unsigned choose(unsigned) override { return 0; }
  Type *chooseType(function_ref<bool(Type *)> Fits) override {
    return choosePlainType(Key, Fits);
  }
  Value *getOperand(Type *Ty, const Role &Use) override;
  Value *nextPointer() { return F.getArg(Used++ % NumParameters); }
  Value *buildOperation(Op O, Type *Other);

  Function &F;
  Type *Key;
  IRBuilder<> B;
  unsigned Used = 0;
};

} // namespace

Value *MemoryFunction::getOperand(Type *Ty, const Role &Use) {
  if (Use.Pointee && Ty->isVectorTy()) {
    Value *Indices = getOperand(Ty->getWithNewType(B.getInt32Ty()), {});
    return B.CreateGEP(Use.Pointee, nextPointer(), Indices);
  }
  Value *Pointer = nextPointer();
  if (Use.Pointee || Ty == Pointer->getType())
    return Pointer;
  return B.CreateLoad(Ty, Pointer);
}

Value *MemoryFunction::buildOperation(Op O, Type *Other) {
  if (O != Op::getelementptr && O != Op::switch_)
    return buildInstance(B, O, Key, *this, Other);
  if (!Key->isIntegerTy())
    return nullptr;
  Value *Number = getOperand(Key, {});
  if (O == Op::getelementptr)
    return B.CreateGEP(ArrayType::get(B.getInt32Ty(), 3), nextPointer(),
                       Number);

  BasicBlock *Arm = BasicBlock::Create(F.getContext(), "", &F);
  BasicBlock *End = BasicBlock::Create(F.getContext(), "", &F);
  SwitchInst *Switch = B.CreateSwitch(Number, End);
  Switch->addCase(ConstantInt::get(cast<IntegerType>(Key), 1), Arm);
  B.SetInsertPoint(Arm);
  B.CreateStore(B.getInt8(1), nextPointer());
  B.CreateBr(End);
  B.SetInsertPoint(End);
  return Switch;
}

bool MemoryFunction::build(Op O, Type *Other) {
  Value *Result = buildOperation(O, Other);
  if (!Result)
    return false;
  Result->setName("");
  if (auto *Members = dyn_cast<StructType>(Result->getType())) {
    for (unsigned I = 0; I != Members->getNumElements(); ++I)
      B.CreateStore(B.CreateExtractValue(Result, I), nextPointer());
  } else if (!Result->getType()->isVoidTy()) {
    B.CreateStore(Result, nextPointer());
  }
  B.CreateRetVoid();
  return true;
}

/// Whether IR has \p O only for pointers into address space 0.
static bool needsPlainPointers(Op O) {
  using Intrinsic::IITDescriptor;
  SmallVector<IITDescriptor> Signature;
  if (Intrinsic::ID ID = getInfo(O).IntrinsicID)
    Intrinsic::getIntrinsicInfoTableEntries(ID, Signature);
  return O == Op::ptrmask || any_of(Signature, [](const IITDescriptor &Part) {
           return Part.Kind == IITDescriptor::Pointer;
         });
}

Function *mvtkit::fuzz::createMemoryFunction(Module &M, const Specimen &S,
                                             unsigned AddressSpace) {
  LLVMContext &Context = M.getContext();
  TypeMap Map(Context);
  Type *Key = S.Type.isValid() ? Map.getType(S.Type) : nullptr;
  if (!Key || (AddressSpace && needsPlainPointers(S.Operation)))
    return nullptr;
  SmallVector<Type *> Parameters(NumParameters,
                                 PointerType::get(Context, AddressSpace));
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Parameters, false),
      Function::ExternalLinkage, S.Name, M);
  if (!MemoryFunction(*F, Key).build(S.getDraftOperation(),
                                     S.Other.isValid() ? Map.getType(S.Other)
                                                       : nullptr)) {
    F->eraseFromParent();
    return nullptr;
  }
  S.finish(*F);
  return F;
}
