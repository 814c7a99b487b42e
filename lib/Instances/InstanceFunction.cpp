//===- InstanceFunction.cpp - An instance as a function of its own --------===//

#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

Type *mvtkit::fuzz::choosePlainType(Type *Key,
                                    function_ref<bool(Type *)> Fits) {
  IRBuilder<> B(Key->getContext());
  unsigned Twice = std::max(2 * Key->getScalarSizeInBits(), 2u);
  Type *Candidates[] = {B.getInt32Ty(),
                        B.getInt64Ty(),
                        B.getInt16Ty(),
                        B.getInt8Ty(),
                        B.getIntNTy(std::min(Twice, 1u << 23)),
                        B.getInt1Ty(),
                        B.getFloatTy(),
                        B.getDoubleTy(),
                        B.getHalfTy(),
                        Type::getFP128Ty(Key->getContext()),
                        B.getPtrTy(),
                        B.getPtrTy(1)};
  Type **Found = find_if(Candidates, Fits);
  return Found == std::end(Candidates) ? nullptr : *Found;
}

namespace {

/// Takes its choices from the digits of a number, and makes each operand an
/// argument that has no function yet.
class ArgumentSource : public OperandSource {
public:
  ArgumentSource(Type *Key, unsigned Variant) : Key(Key), Variant(Variant) {}

  unsigned choose(unsigned Count) override {
    return std::exchange(Variant, Variant / Count) % Count;
  }
  Type *chooseType(function_ref<bool(Type *)> Fits) override {
    return choosePlainType(Key, Fits);
  }
  Value *getOperand(Type *Ty, const Role &) override {
    return Arguments.emplace_back(std::make_unique<Argument>(Ty)).get();
  }

  Type *Key;
  unsigned Variant;
  SmallVector<std::unique_ptr<Argument>> Arguments;
};

} // namespace

Function *mvtkit::fuzz::createInstance(Module &M, const Twine &Name, Op O,
                                       VT Type, VT Other, unsigned Variant) {
  TypeMap Map(M.getContext());
  llvm::Type *Key = Map.getType(Type);
  if (!Key || O == Op::none)
    return nullptr;
  ArgumentSource Source(Key, Variant);
  Function *Draft = Function::Create(
      FunctionType::get(llvm::Type::getVoidTy(M.getContext()), false),
      Function::ExternalLinkage, "", M);
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Draft));
  Value *Result = buildInstance(B, O, Key, Source,
                                Other.isValid() ? Map.getType(Other) : nullptr);
  Function *F = nullptr;
  if (Result && Source.Variant == 0) {
    Result->setName("");
    Result->getType()->isVoidTy() ? B.CreateRetVoid() : B.CreateRet(Result);
    SmallVector<llvm::Type *> Types;
    for (const auto &A : Source.Arguments)
      Types.push_back(A->getType());
    F = Function::Create(FunctionType::get(Result->getType(), Types, false),
                         Function::ExternalLinkage, Name, M);
    F->setAttributes(Draft->getAttributes());
    F->splice(F->end(), Draft);
    for (auto [Old, New] : zip(Source.Arguments, F->args())) {
      Old->replaceAllUsesWith(&New);
      New.setName(Twine(char('a' + New.getArgNo())));
    }
  }
  auto *Unwanted = F ? nullptr : dyn_cast_or_null<CallInst>(Result);
  Function *Callee = Unwanted ? Unwanted->getCalledFunction() : nullptr;
  Draft->eraseFromParent();
  if (Callee && Callee->use_empty())
    Callee->eraseFromParent();
  return F;
}

bool mvtkit::fuzz::setLastOperand(Instruction &I, int64_t Number) {
  const OpInfo &Info = getInfo(getOp(I));
  unsigned Count = I.getNumOperands() - isa<CallBase>(I);
  if (Count < 2 || Info.Structural)
    return false;
  Use &Last = I.getOperandUse(Count - 1);
  unsigned Bits = Last->getType()->getScalarSizeInBits();
  unsigned Width = I.getOperand(0)->getType()->getScalarSizeInBits();
  if (!Last->getType()->isIntOrIntVectorTy() ||
      !(isIntN(Bits, Number) || isUIntN(Bits, Number)) ||
      (is_contained(Info.operands(), OperandRole::Scale) &&
       uint64_t(Number) >= Width + (Info.Extension == Extension::Zero)))
    return false;
  Last =
      ConstantInt::get(Last->getType(), APInt(Bits, Number, /*isSigned=*/true,
                                              /*implicitTrunc=*/true));
  return true;
}
