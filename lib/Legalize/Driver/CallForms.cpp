//===- CallForms.cpp - byval, sret and variadic functions, in plain IR ----===//
//
// This runs before the walk, which legalizes what it builds. A backend that
// lacks a form has no ABI for it either, so ours is free to choose:
//
//   byval      a pointer, from which the callee makes its copy
//   sret       a pointer
//   variadic   a last pointer to the other arguments, laid out as in a struct;
//              a va_list is such a pointer
//
//===----------------------------------------------------------------------===//

#include "Legality/Forms.h"
#include "Legalize/Driver/Module.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static AllocaInst *createSlot(Function &Fn, Type *Ty, Align Alignment) {
  return new AllocaInst(Ty, Fn.getDataLayout().getAllocaAddrSpace(), nullptr,
                        Alignment, "", Fn.getEntryBlock().begin());
}

/// Builds at the top of \p Fn, after its slots.
static void moveToEntry(IRBuilder<> &B, Function &Fn) {
  B.SetInsertPoint(Fn.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.SetCurrentDebugLocation({});
}

static void copyAtEntry(Argument &Arg) {
  Function &Fn = *Arg.getParent();
  const DataLayout &DL = Fn.getDataLayout();
  Type *Ty = Arg.getParamByValType();
  AllocaInst *Copy = createSlot(
      Fn, Ty,
      std::max(Arg.getParamAlign().valueOrOne(), DL.getABITypeAlign(Ty)));
  IRBuilder<> B(Fn.getContext());
  moveToEntry(B, Fn);
  Arg.replaceAllUsesWith(B.CreateAddrSpaceCast(Copy, Arg.getType()));
  B.CreateMemCpy(Copy, Copy->getAlign(), &Arg, Arg.getParamAlign(),
                 DL.getTypeAllocSize(Ty));
  // What was the caller's memory is now this frame's.
  for (Instruction &I : instructions(Fn))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getTailCallKind() == CallInst::TCK_Tail)
      Call->setTailCall(false);
}

static AttributeList lowerParameters(AttributeList Attrs, unsigned Count,
                                     const Legality &Rules, LLVMContext &C) {
  const Table &T = Rules.T.getTable();
  for (unsigned I = 0; I != Count; ++I) {
    if (!T.HasStructRet)
      Attrs = Attrs.removeParamAttribute(C, I, Attribute::StructRet);
    if (!T.HasByVal && Attrs.getParamByValType(I)) {
      // The others spoke of the copy.
      MaybeAlign Alignment = Attrs.getParamAlignment(I);
      Attrs = Attrs.removeParamAttributes(C, I).addParamAttributes(
          C, I, AttrBuilder(C).addAlignmentAttr(Alignment));
      if (Attrs.hasFnAttr(Attribute::Memory))
        Attrs = Attrs.addFnAttribute(
            C, Attribute::getWithMemoryEffects(
                   C, Attrs.getMemoryEffects() |
                          MemoryEffects::argMemOnly(ModRefInfo::Ref)));
    }
    for (Attribute::AttrKind Kind : {Attribute::ByVal, Attribute::StructRet}) {
      Attribute Old = Attrs.getParamAttr(I, Kind);
      if (!Old.isValid() || Rules.canDeclare(Old.getValueAsType()))
        continue;
      Type *Ty = Old.getValueAsType();
      AttrBuilder New(C);
      New.addTypeAttr(Kind, getBytesOf(Ty, Rules.DL));
      if (!Attrs.getParamAlignment(I))
        New.addAlignmentAttr(Rules.DL.getABITypeAlign(Ty));
      Attrs = Attrs.addParamAttributes(C, I, New);
    }
  }
  return Attrs;
}

static void packArguments(CallBase &Call, Function &Callee) {
  const DataLayout &DL = Call.getDataLayout();
  unsigned Fixed = Callee.arg_size() - 1;
  SmallVector<Value *> Args(Call.args()), Rest(drop_begin(Args, Fixed));
  SmallVector<Type *> Fields;
  for (auto [I, V] : enumerate(Rest)) {
    Type *Copied = Call.getParamByValType(Fixed + I);
    Fields.push_back(Copied ? Copied : V->getType());
  }
  auto *Block = StructType::get(Call.getContext(), Fields);
  AllocaInst *Slot =
      createSlot(*Call.getFunction(), Block, DL.getABITypeAlign(Block));
  IRBuilder<> B(&Call);
  for (auto [I, V, Field] : enumerate(Rest, Fields))
    B.CreateStore(
        Call.isByValArgument(Fixed + I)
            ? B.CreateAlignedLoad(Field, V,
                                  Call.getParamAlign(Fixed + I).valueOrOne())
            : V,
        B.CreateStructGEP(Block, Slot, I));
  Args.resize(Fixed);
  Args.push_back(Slot);

  SmallVector<OperandBundleDef> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  CallBase *New = Invoke ? static_cast<CallBase *>(B.CreateInvoke(
                               &Callee, Invoke->getNormalDest(),
                               Invoke->getUnwindDest(), Args, Bundles))
                         : B.CreateCall(&Callee, Args, Bundles);
  AttributeList Attrs = Call.getAttributes();
  for (unsigned I = Fixed; I != Call.arg_size(); ++I)
    Attrs = Attrs.removeParamAttributes(Call.getContext(), I);
  New->setAttributes(
      Attrs.removeFnAttribute(Call.getContext(), Attribute::Memory));
  New->setCallingConv(Call.getCallingConv());
  New->takeName(&Call);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}

static void fixArity(Function &Old) {
  SmallVector<Type *> Params(Old.getFunctionType()->params());
  Params.push_back(Old.getDataLayout().getAllocaPtrType(Old.getContext()));
  Function *New =
      Function::Create(FunctionType::get(Old.getReturnType(), Params, false),
                       Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->removeFnAttr(Attribute::Memory);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    From.replaceAllUsesWith(&To);
    To.takeName(&From);
  }
  for (Instruction &I : make_early_inc_range(instructions(New)))
    if (auto *Start = dyn_cast<VAStartInst>(&I)) {
      IRBuilder<>(Start).CreateStore(New->getArg(Old.arg_size()),
                                     Start->getArgList());
      Start->eraseFromParent();
    }
  for (User *U : make_early_inc_range(Old.users()))
    packArguments(*cast<CallBase>(U), *New);
  Old.eraseFromParent();
}

/// Lowers what reads a va_list. Returns whether \p I is such a thing.
static bool lowerListAccess(Instruction &I) {
  if (!isa<VAArgInst, VACopyInst, VAEndInst>(I))
    return false;
  const DataLayout &DL = I.getDataLayout();
  Type *Pointer = DL.getAllocaPtrType(I.getContext());
  IRBuilder<> B(&I);
  if (auto *Copy = dyn_cast<VACopyInst>(&I)) {
    B.CreateStore(B.CreateLoad(Pointer, Copy->getSrc()), Copy->getDest());
  } else if (isa<VAArgInst>(I)) {
    Type *Index = DL.getIndexType(Pointer);
    int64_t Alignment = DL.getABITypeAlign(I.getType()).value();
    Value *At = B.CreateLoad(Pointer, I.getOperand(0));
    Value *Gap =
        B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(At, Index)), Alignment - 1);
    At = B.CreatePtrAdd(At, Gap);
    B.CreateStore(B.CreateConstGEP1_32(I.getType(), At, 1), I.getOperand(0));
    Value *Next = B.CreateLoad(I.getType(), At);
    Next->takeName(&I);
    I.replaceAllUsesWith(Next);
  }
  I.eraseFromParent();
  return true;
}

bool ModuleLegalizer::lowerCallForms() {
  const Table &Facts = T.getTable();
  if (!lacksSomeForm(Facts))
    return false;
  const Legality &Rules = signatureBuilder().Rules;
  bool Changed = false;
  for (Function &Fn : make_early_inc_range(M))
    if (!Facts.HasVarArgs && Fn.isVarArg() && Fn.hasLocalLinkage() &&
        isOnlyCalled(Fn)) {
      fixArity(Fn);
      Changed = true;
    }
  auto Lower = [&](auto &Holder) {
    AttributeList Old = Holder.getAttributes();
    Holder.setAttributes(
        lowerParameters(Old, Holder.arg_size(), Rules, M.getContext()));
    return Old != Holder.getAttributes();
  };
  for (Function &Fn : M) {
    CurrentFunction = &Fn;
    Current = nullptr;
    for (Argument &Arg : Fn.args())
      if (!Facts.HasByVal && Arg.hasByValAttr() && !Arg.use_empty())
        copyAtEntry(Arg);
    Changed |= Lower(Fn);
    if (const char *Why = findMissingForm(Rules, Fn))
      fail(Why);
    for (Instruction &I : make_early_inc_range(instructions(Fn))) {
      if (!Facts.HasVarArgs && lowerListAccess(I)) {
        Changed = true;
        continue;
      }
      if (auto *Call = dyn_cast<CallInst>(&I); Call && !Facts.HasByVal &&
                                               Call->hasByValArgument() &&
                                               !Call->isMustTailCall())
        Call->setTailCall(false);
      if (auto *Call = dyn_cast<CallBase>(&I))
        Changed |= Lower(*Call);
      Current = &I;
      if (const char *Why = findMissingForm(Rules, I))
        fail(Why);
    }
  }
  Current = nullptr;
  return Changed;
}
