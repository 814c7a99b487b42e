//===- Forms.cpp - Call forms and declarations that a backend lacks -------===//

#include "Legality/Forms.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace mvtkit;

bool mvtkit::lacksSomeForm(const Table &T) {
  return !T.HasByVal || !T.HasStructRet || !T.HasVarArgs ||
         !T.HasDynamicAlloca || T.DeclaresMemoryTypes;
}

static const char *findInParameters(const Legality &Rules,
                                    AttributeList Attrs) {
  const Table &T = Rules.T.getTable();
  for (AttributeSet Param : Attrs) {
    if (!T.HasByVal && Param.getByValType())
      return "the backend has no 'byval'";
    if (!T.HasStructRet && Param.getStructRetType())
      return "the backend has no 'sret'";
    for (Type *Ty : {Param.getByValType(), Param.getStructRetType()})
      if (Ty && !Rules.canDeclare(Ty))
        return "the backend cannot declare what a parameter points to";
  }
  return nullptr;
}

const char *mvtkit::findMissingForm(const Legality &Rules, const Function &F) {
  if (F.isVarArg() && !F.isDeclaration() && !Rules.T.getTable().HasVarArgs)
    return "the backend has no variadic functions; make this one local and "
           "call it only directly, or pass an array";
  return F.isIntrinsic() ? nullptr : findInParameters(Rules, F.getAttributes());
}

const char *mvtkit::findMissingForm(const Legality &Rules,
                                    const Instruction &I) {
  const Table &T = Rules.T.getTable();
  if (auto *Alloca = dyn_cast<AllocaInst>(&I);
      Alloca && !T.HasDynamicAlloca && !Alloca->isStaticAlloca())
    return "the backend's frames have a fixed size; give this alloca a "
           "constant count, in the entry block";
  if (isa<VAArgInst>(I) && !T.HasVarArgs)
    return "the backend has no 'va_arg'";
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? findInParameters(Rules, Call->getAttributes()) : nullptr;
}
