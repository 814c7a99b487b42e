//===- Statepoints.cpp - Calls that are wrapped in an intrinsic -----------===//
//
// A statepoint's operands are: an id, a size, the callee, the number of its
// arguments, flags, the arguments, and two zeros. The result comes from a
// gc.result on the statepoint's token.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Driver/Walk.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Statepoint.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val Walk::lowerStatepoint(GCStatepointInst &Statepoint) {
  FunctionType *Type = getCalled(Statepoint).second;
  if (!all_of(Type->subtypes(),
              [&](llvm::Type *Ty) { return Owner.admits(B, Ty); }))
    return {};
  const Signature &Callee =
      Owner.signature(Type, Owner.Policy.keeps(Statepoint));
  if (Callee.type() == Type)
    return keep(Statepoint);

  constexpr unsigned First = GCStatepointInst::CallArgsBeginPos;
  LLVMContext &Context = F.getContext();
  AttributeList Before = Statepoint.getAttributes();
  SmallVector<Val, 8> Args;
  SmallVector<AttributeSet, 8> Params;
  for (const Use &Arg : Statepoint.actual_args()) {
    Args.push_back(get(Arg));
    Params.push_back(Before.getParamAttrs(Arg.getOperandNo()));
  }
  AttributeList Inner = AttributeList::get(Context, {}, {}, Params);
  SmallVector<Value *, 8> Passed = Callee.pass(B, Args, Inner);
  for (unsigned I = Type->getNumParams(); I != Args.size(); ++I)
    Passed.push_back(
        glue(Args[I], Statepoint.getArgOperand(First + I)->getType()));
  Inner = Callee.lower(Inner, Args.size());

  SmallVector<Value *, 16> Operands(Statepoint.arg_begin(),
                                    Statepoint.arg_begin() + First);
  Value *&Count = Operands[GCStatepointInst::NumCallArgsPos];
  Count = ConstantInt::get(Count->getType(), Passed.size());
  append_range(Operands, Passed);
  Operands.append(2, ConstantInt::get(Count->getType(), 0));
  Params.clear();
  for (unsigned I = 0; I != First + Passed.size(); ++I)
    Params.push_back(I < First ? Before.getParamAttrs(I)
                               : Inner.getParamAttrs(I - First));
  CallBase *New =
      insertLike(Statepoint, Statepoint.getCalledFunction(), Operands);
  New->setAttributes(
      AttributeList::get(Context, Before.getFnAttrs(), {}, Params));
  New->addParamAttr(
      GCStatepointInst::CalledFunctionPos,
      Attribute::get(Context, Attribute::ElementType, Callee.type()));
  Statepoints[New] = {&Callee, Passed.empty() ? nullptr : Passed[0]};
  // The result may be read from its slot much later.
  B.settleSlots(/*Free=*/false);
  if (Statepoint.isTerminator()) {
    B.moveTo(New->getIterator());
    detach(Statepoint);
  }
  return B.leaf(New);
}

Val Walk::lowerStatepointResult(GCResultInst &Result) {
  Value *Token = Result.getArgOperand(0);
  auto [Callee, First] = Statepoints.lookup(Token);
  if (!Callee)
    return keep(Result);
  Type *Returned = Callee->type()->getReturnType();
  return Callee->receiveResult(
      B,
      Returned->isVoidTy()
          ? nullptr
          : B.intrinsic(Intrinsic::experimental_gc_result, Returned, Token),
      First, {});
}

void Walk::checkPatchpoint(IntrinsicInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  if ((ID != Intrinsic::experimental_patchpoint &&
       ID != Intrinsic::experimental_patchpoint_void) ||
      !isa<Function>(Call.getArgOperand(2)))
    return;
  // The id, the size, the callee and a count come before the arguments.
  SmallVector<Type *> Params;
  for (unsigned I = 0,
                N = cast<ConstantInt>(Call.getArgOperand(3))->getZExtValue();
       I != N && 4 + I < Call.arg_size(); ++I)
    Params.push_back(Call.getArgOperand(4 + I)->getType());
  if (!Owner.signatureBuilder().Rules.allowsSignature(
          FunctionType::get(Call.getType(), Params, /*isVarArg=*/false)))
    Owner.fail("the code that is patched in cannot follow its callee's "
               "rewritten signature; pass register types, or keep signatures");
}
