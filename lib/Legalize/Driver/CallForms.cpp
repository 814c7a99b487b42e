//===- CallForms.cpp - byval, sret and variadic functions, in plain IR ----===//
//
// This runs before the walk, which legalizes what it builds. A backend that
// lacks a form has no ABI for it either, so ours is free to choose:
//
//   byval      a pointer, from which the callee makes its copy
//   sret       a pointer
//   variadic   a last pointer to the other arguments, each aligned for its type
//              and to the size of a pointer; a va_list is such a pointer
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
                                     const Table &T, const Legality &Rules,
                                     LLVMContext &C) {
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

static Align getVariadicAlignment(Type *Ty, const DataLayout &DL) {
  uint64_t Pointer = DL.getTypeAllocSize(DL.getAllocaPtrType(Ty->getContext()));
  return std::max(DL.getABITypeAlign(Ty), Align(bit_floor(Pointer)));
}

static FunctionType *withLastPointer(FunctionType *Variadic,
                                     const DataLayout &DL) {
  SmallVector<Type *> Params(Variadic->params());
  Params.push_back(DL.getAllocaPtrType(Variadic->getContext()));
  return FunctionType::get(Variadic->getReturnType(), Params, false);
}

static void packArguments(CallBase &Call) {
  const DataLayout &DL = Call.getDataLayout();
  FunctionCallee Callee(withLastPointer(Call.getFunctionType(), DL),
                        Call.getCalledOperand());
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  IRBuilder<> B(&Call);
  AllocaInst *Slot = createSlot(*Call.getFunction(), B.getInt8Ty(), Align());
  uint64_t Offset = 0;
  for (unsigned I = Fixed; I != Call.arg_size(); ++I) {
    Value *V = Call.getArgOperand(I);
    if (Type *Copied = Call.getParamByValType(I))
      V = B.CreateAlignedLoad(Copied, V, Call.getParamAlign(I).valueOrOne());
    Align Alignment = getVariadicAlignment(V->getType(), DL);
    Slot->setAlignment(std::max(Slot->getAlign(), Alignment));
    Offset = alignTo(Offset, Alignment);
    B.CreateAlignedStore(
        V, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Slot, Offset),
        Alignment);
    Offset += DL.getTypeAllocSize(V->getType()).getKnownMinValue();
  }
  Slot->setAllocatedType(
      ArrayType::get(B.getInt8Ty(), alignTo(Offset, Slot->getAlign())));
  SmallVector<Value *> Args(Call.arg_begin(), Call.arg_begin() + Fixed);
  Args.push_back(Slot);

  SmallVector<OperandBundleDef> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  CallBase *New = Invoke ? static_cast<CallBase *>(B.CreateInvoke(
                               Callee, Invoke->getNormalDest(),
                               Invoke->getUnwindDest(), Args, Bundles))
                         : B.CreateCall(Callee, Args, Bundles);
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
  Function *New = Function::Create(
      withLastPointer(Old.getFunctionType(), Old.getDataLayout()),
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
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// Whether \p Call passes variadic arguments to a function, in a way that can
/// change.
static bool canPack(const CallBase &Call) {
  return Call.getFunctionType()->isVarArg() && !Call.isInlineAsm() &&
         !Call.getIntrinsicID() && !Call.isMustTailCall() &&
         none_of(Call.args(),
                 [](Value *V) { return V->getType()->isScalableTy(); });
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
    int64_t Alignment = getVariadicAlignment(I.getType(), DL).value();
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
  Table Facts = T.getTable();
  if (Options.PlainCalls)
    Facts.HasByVal = Facts.HasVarArgs = false;
  if (!lacksSomeForm(Facts))
    return false;
  const Legality &Rules = signatureBuilder().Rules;
  bool Changed = false;
  for (Function &Fn : make_early_inc_range(M))
    if (!Facts.HasVarArgs && Fn.isVarArg() && !Fn.isIntrinsic() &&
        (Options.PlainCalls || (Fn.hasLocalLinkage() && isOnlyCalled(Fn)))) {
      if (!Options.PlainCalls)
        for (User *U : to_vector(Fn.users()))
          packArguments(*cast<CallBase>(U));
      fixArity(Fn);
      Changed = true;
    }
  auto Lower = [&](auto &Holder) {
    AttributeList Old = Holder.getAttributes();
    Holder.setAttributes(
        lowerParameters(Old, Holder.arg_size(), Facts, Rules, M.getContext()));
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
    for (Instruction &I : make_early_inc_range(instructions(Fn)))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Options.PlainCalls && canPack(*Call)) {
        packArguments(*Call);
        Changed = true;
      } else if (auto *Asm = dyn_cast<CallInst>(&I);
                 Asm && Options.PlainCalls) {
        Changed |= lowerBarrier(*Asm, Rules);
      }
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
