//===- Calls.cpp - Calls, returns and the other boundaries ----------------===//

#include "Legalize/Driver/Walk.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

BasicBlock *Walk::addDetour(Instruction &Terminator, BasicBlock *To) {
  auto *Between = BasicBlock::Create(F.getContext(), "", &F, To);
  auto *Branch = BranchInst::Create(To, Between);
  Branch->setDebugLoc(Terminator.getDebugLoc());
  Detours[To][Terminator.getParent()] = Branch;
  return Between;
}

void Walk::followDetours() {
  SmallPtrSet<BasicBlock *, 8> Seen;
  for (auto &Entry : Detours)
    for (PHINode &Phi : Entry.first->phis()) {
      Seen.clear();
      for (auto [I, From] : enumerate(Phi.blocks()))
        if (Instruction *Branch = Entry.second.lookup(From);
            Branch && Seen.insert(From).second)
          Phi.setIncomingBlock(I, Branch->getParent());
      // Repeated edges have become one.
      Phi.removeIncomingValueIf(
          [&](unsigned I) { return Seen.contains(Phi.getIncomingBlock(I)); },
          /*DeletePHIIfEmpty=*/false);
    }
  Detours.clear();
}

BasicBlock *Walk::isolateEdges(Instruction &Terminator, BasicBlock *To) {
  BasicBlock *Between = addDetour(Terminator, To);
  Terminator.replaceSuccessorWith(To, Between);
  return Between;
}

void Walk::moveAfter(Instruction &I) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&I))
    B.moveTo(isolateEdges(I, Invoke->getNormalDest())->begin());
  else
    B.moveTo(std::next(I.getIterator()));
}

Val Walk::keep(Instruction &I) {
  for (Use &U : I.operands()) {
    if (isWhole(U))
      continue;
    if (I.isEHPad()) {
      // Its glue goes where the operand is known, and before any exception.
      auto *Def = dyn_cast<Instruction>(U);
      Val V = Values.lookup(U);
      B.moveTo((Def && Def->getParent() && !Def->isTerminator()
                    ? Def->getParent()
                    : &F.getEntryBlock())
                   ->getTerminator()
                   ->getIterator());
      U.set(glue(V ? V : get(U), U->getType()));
      continue;
    }
    U.set(glue(get(U), U->getType()));
  }
  Stays = true;
  if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isMustTailCall()) {
    TailCall = B.Rules.allows(I.getType()) && !J.Former ? nullptr : Call;
    return {};
  }
  if (B.Rules.allows(I.getType()) || (B.Rules.defers(I) && !isWantedInParts(I)))
    return {};
  if (isa<CallBrInst>(I)) {
    // It is taken apart at each use; one by a phi needs room on the edge.
    B.rejoin();
    for (BasicBlock *To :
         SmallSetVector<BasicBlock *, 4>(from_range, successors(&I)))
      if (isa<PHINode>(To->front()))
        isolateEdges(I, To);
    return {};
  }
  B.rejoin();
  moveAfter(I);
  return unglueResult(B.shape(I.getType()), &I);
}

CallBase *Walk::insertLike(CallBase &Old, FunctionCallee Callee,
                           ArrayRef<Value *> Args) {
  SmallVector<OperandBundleDef, 1> Bundles;
  for (unsigned I = 0; I != Old.getNumOperandBundles(); ++I) {
    OperandBundleUse Bundle = Old.getOperandBundleAt(I);
    std::vector<Value *> Inputs;
    for (Value *V : Bundle.Inputs)
      Inputs.push_back(glue(get(V), V->getType()));
    Bundles.emplace_back(Bundle.getTagName().str(), std::move(Inputs));
  }
  B.rejoin();
  CallBase *New;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Old))
    New = InvokeInst::Create(Callee, Invoke->getNormalDest(),
                             Invoke->getUnwindDest(), Args, Bundles);
  else
    New = CallInst::Create(Callee, Args, Bundles);
  B.retain(B.insert(New));
  New->setCallingConv(Old.getCallingConv());
  New->copyMetadata(Old);
  return New;
}

Val Walk::lowerCall(CallBase &Call) {
  FunctionType *Type = Call.getFunctionType();
  if (!all_of(Type->subtypes(),
              [&](llvm::Type *Ty) { return Owner.admits(B, Ty); }))
    return {};
  const Signature &Callee = Owner.signature(Type, Owner.Policy.keeps(Call));
  if (Callee.type() == Type)
    return keep(Call);
  if (Call.isMustTailCall() && Callee.usesMemory() &&
      (&Callee != Sig || Call.hasByValArgument())) {
    Owner.fail("a musttail call can pass values through memory only with its "
               "caller's signature and no byval; pass fewer or narrower ones");
    return {};
  }
  if (!Owner.admits(Callee, Call.getAttributes()))
    return {};
  AttributeList Before = Call.getAttributes();
  SmallVector<Val, 8> Args;
  for (Value *V : Call.args())
    Args.push_back(get(V));
  SmallVector<Value *, 8> Passed =
      Callee.pass(B, Args, Before, Call.isMustTailCall());
  for (unsigned I = Type->getNumParams(); I != Args.size(); ++I)
    Passed.push_back(glue(Args[I], Call.getArgOperand(I)->getType()));
  CallBase *New = insertLike(
      Call, {Callee.type(), get(Call.getCalledOperand()).value()}, Passed);
  // A tail call promises not to reach into the caller's stack.
  if (auto *Plain = dyn_cast<CallInst>(&Call);
      Plain &&
      (!Callee.usesMemory() || Plain->getTailCallKind() != CallInst::TCK_Tail))
    cast<CallInst>(New)->setTailCallKind(Plain->getTailCallKind());
  New->setAttributes(Callee.lower(Before, Args.size()));
  if (New->getType() != Call.getType()) {
    New->setMetadata(LLVMContext::MD_range, nullptr);
    New->setMetadata(LLVMContext::MD_fpmath, nullptr);
  } else {
    New->copyIRFlags(&Call);
  }
  if (Callee.usesMemory())
    New->setAAMetadata(AAMDNodes());

  if (Call.isMustTailCall()) {
    TailCall = New;
    return {};
  }
  if (Call.isTerminator()) {
    B.moveTo(New->getIterator());
    detach(Call);
    if (!Call.getType()->isVoidTy() && !B.Rules.allows(Call.getType()))
      moveAfter(*New);
  }
  return Call.getType()->isVoidTy() ? Val()
                                    : Callee.receiveResult(B, *New, Before);
}

void Walk::lowerDeoptimize(CallInst &Call) {
  keep(Call);
  B.moveTo(Call.getIterator());
  SmallVector<OperandBundleDef, 1> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  Function *Callee = Intrinsic::getOrInsertDeclaration(
      F.getParent(), Intrinsic::experimental_deoptimize, F.getReturnType());
  Callee->setCallingConv(Call.getCalledFunction()->getCallingConv());
  TailCall = B.insert(
      CallInst::Create(Callee, SmallVector<Value *>(Call.args()), Bundles));
  TailCall->setCallingConv(Call.getCallingConv());
  TailCall->setAttributes(Call.getAttributes().removeAttributesAtIndex(
      F.getContext(), AttributeList::ReturnIndex));
  Stays = false;
}

void Walk::lowerReturn(ReturnInst &Return) {
  Value *Result = Return.getReturnValue();
  if (CallBase *Call = std::exchange(TailCall, nullptr))
    Result = Call->getType()->isVoidTy() ? nullptr : Call;
  else if (Result)
    Result = Sig->passResult(B, get(Result), Attrs);
  B.rejoin();
  ReturnInst *New = B.insert(ReturnInst::Create(F.getContext(), Result));
  New->copyMetadata(Return);
  B.moveTo(New->getIterator());
  detach(Return);
}
