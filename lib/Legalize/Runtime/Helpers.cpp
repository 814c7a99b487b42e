//===- Helpers.cpp - Calls to helpers and to library routines -------------===//

#include "Legalize/Driver/Module.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static FunctionType *getType(ArrayRef<Val> Args, const Shape &Result) {
  SmallVector<Type *, 4> Params;
  for (Val V : Args)
    Params.push_back(V.shape().IR);
  return FunctionType::get(Result.IR, Params, /*isVarArg=*/false);
}

static Val emitCall(Builder &B, const Signature &Sig, Value *Callee,
                    ArrayRef<Val> Args, AttributeList Attrs,
                    CallingConv::ID CC) {
  SmallVector<Value *, 8> Values = Sig.pass(B, Args, Attrs);
  // In a funclet, a call without this is taken for unreachable.
  SmallVector<OperandBundleDef, 1> Bundles;
  if (B.Funclet)
    Bundles.emplace_back("funclet", B.Funclet);
  CallInst *Call =
      B.insert(CallInst::Create(Sig.type(), Callee, Values, Bundles));
  Call->setCallingConv(CC);
  Call->setAttributes(Sig.lower(Attrs, Args.size()));
  if (B.function().hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  return Sig.receiveResult(B, *Call, Attrs);
}

static Val callDefined(Builder &B, const Twine &Name, ArrayRef<Val> Args,
                       const Shape &Result, function_ref<void(Job &)> Define) {
  FunctionType *Type = getType(Args, Result);
  Function *&Helper = B.Owner.helper(B, Name);
  if (!Helper) {
    Function *Fn = Function::Create(Type, GlobalValue::InternalLinkage,
                                    "mvt." + Name, B.M);
    Fn->setDoesNotThrow();
    Fn->setWillReturn();
    Fn->setDoesNotAccessMemory();
    Fn->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    const Function &Caller = B.function();
    for (Attribute A : {Caller.getFnAttribute("target-cpu"),
                        Caller.getFnAttribute("target-features"),
                        Caller.getFnAttribute(Attribute::VScaleRange)})
      if (A.isValid())
        Fn->addFnAttr(A);
    B.Owner.Policy.setRewritten(*Fn);
    Job J{Fn, &B, nullptr, nullptr};
    Define(J);
    Helper = B.Owner.enqueue(std::move(J));
  }
  return emitCall(B, B.Owner.signature(B, Type, /*Keep=*/false), Helper, Args,
                  {}, Helper->getCallingConv());
}

Val Builder::callHelper(const Twine &Name, ArrayRef<Val> Args,
                        const Shape &Result,
                        std::function<Val(ArrayRef<Val>)> Body) {
  return callDefined(*this, Name, Args, Result,
                     [&](Job &J) { J.Body = std::move(Body); });
}

Val Builder::callIRHelper(const Twine &Name, ArrayRef<Val> Args,
                          const Shape &Result,
                          function_ref<void(Function &)> Define) {
  return callDefined(*this, Name, Args, Result, [&](Job &J) { Define(*J.Fn); });
}

Val Builder::callRoutine(StringRef Name, ArrayRef<Val> Args,
                         const Shape &Result, AttributeList Attrs,
                         CallingConv::ID CC) {
  const Signature &Sig =
      Owner.signature(*this, getType(Args, Result), !Owner.Policy.splitsAll());
  // The program's own static function of that name is not the library's.
  if (GlobalValue *Own = M.getNamedValue(Name); Own && Own->hasLocalLinkage())
    Own->setName(Name + ".local");
  GlobalValue *Callee = M.getNamedValue(Name);
  if (!Callee) {
    Function *Fn =
        Function::Create(Sig.type(), GlobalValue::ExternalLinkage, Name, M);
    Fn->setAttributes(Sig.lower(Attrs, Args.size()));
    Fn->setDoesNotThrow();
    Fn->setCallingConv(CC);
    Callee = Fn;
  }
  return emitCall(*this, Sig, Callee, Args, Attrs, CC);
}

bool Builder::definesRoutine(StringRef Name) const {
  const GlobalValue *Routine = M.getNamedValue(Name);
  return Routine && !Routine->isDeclaration();
}
