//===- DebugTypes.cpp - The debug types of helpers and changed signatures -===//

#include "Legalize/Driver/Module.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A C type of the same size: a number, a pointer, or else an array of bytes.
static DIType *describe(Type *Ty, DIBuilder &Builder, const DataLayout &DL) {
  if (Ty->isVoidTy())
    return nullptr;
  uint64_t Bits = DL.getTypeAllocSizeInBits(Ty).getKnownMinValue();
  if (Ty->isPointerTy())
    return Builder.createPointerType(nullptr, Bits);
  if (Ty->isIntegerTy() || Ty->isFloatingPointTy())
    return Builder.createBasicType(
        (Ty->isIntegerTy() ? "u" : "f") + utostr(Bits), Bits,
        Ty->isIntegerTy() ? dwarf::DW_ATE_unsigned : dwarf::DW_ATE_float);
  return Builder.createArrayType(
      Bits, 0, describe(Type::getInt8Ty(Ty->getContext()), Builder, DL),
      Builder.getOrCreateArray(Builder.getOrCreateSubrange(0, Bits / 8)));
}

/// The result's type and then those of the parameters.
static SmallVector<Metadata *, 8> describeAll(Function &Fn,
                                              DIBuilder &Builder) {
  SmallVector<Metadata *, 8> Types;
  for (Type *Ty : Fn.getFunctionType()->subtypes())
    Types.push_back(describe(Ty, Builder, Fn.getDataLayout()));
  return Types;
}

static DILocalVariable *createVariable(DISubprogram *Scope, const Twine &Name,
                                       Metadata *Type, unsigned Position) {
  return DILocalVariable::get(Scope->getContext(), Scope, Name.str(),
                              Scope->getFile(), Scope->getLine(),
                              cast<DIType>(Type), Position,
                              DINode::FlagArtificial, 0, nullptr);
}

void lowering::describeHelper(Function &Helper) {
  Module &M = *Helper.getParent();
  if (M.debug_compile_units().empty())
    return;
  DICompileUnit *Unit = *M.debug_compile_units_begin();
  DIBuilder Builder(M, /*AllowUnresolved=*/false, Unit);
  SmallVector<Metadata *, 8> Types = describeAll(Helper, Builder);
  DISubprogram *Scope = Builder.createFunction(
      Unit, Helper.getName(), "", Unit->getFile(), 0,
      Builder.createSubroutineType(
          Builder.getOrCreateTypeArray(Types), DINode::FlagZero,
          Helper.getReturnType()->isStructTy() ? dwarf::DW_CC_nocall : 0),
      0, DINode::FlagArtificial | DINode::FlagPrototyped,
      DISubprogram::toSPFlags(Helper.hasLocalLinkage(), /*IsDefinition=*/true,
                              /*IsOptimized=*/false));
  Helper.setSubprogram(Scope);
  Builder.finalizeSubprogram(Scope);
  // BTF wants a name for each parameter.
  SmallVector<Metadata *, 8> Parameters;
  for (unsigned I = 1; I != Types.size(); ++I)
    Parameters.push_back(createVariable(Scope, "arg" + Twine(I), Types[I], I));
  Scope->replaceRetainedNodes(Builder.getOrCreateArray(Parameters));
  for (Instruction &I : instructions(Helper))
    locateNowhere(I);
  for (User *Call : Helper.users())
    locateNowhere(*cast<Instruction>(Call));
}

using Replacements = DenseMap<DILocalVariable *, DILocalVariable *>;

/// Makes the parameters of \p Scope those that the function now has. One that
/// has only moved keeps its name and type. The others become local variables.
static void describeParameters(Function &Fn, const Signature &Sig,
                               MutableArrayRef<Metadata *> Types,
                               Replacements &Replaced) {
  DISubprogram *Scope = Fn.getSubprogram();
  // Without optimization, only the code refers to the variables.
  SmallSetVector<DINode *, 8> Known(from_range, Scope->getRetainedNodes());
  for (Instruction &I : instructions(Fn))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (DILocalVariable *V = Record.getVariable();
          V->getScope() == Scope && V->getArg())
        Known.insert(V);
  SmallVector<Metadata *, 8> Nodes;
  SmallVector<bool, 8> Named(Types.size());
  for (DINode *Node : Known) {
    auto *Old = dyn_cast<DILocalVariable>(Node);
    if (!Old || !Old->getArg()) {
      Nodes.push_back(Node);
      continue;
    }
    unsigned I = Old->getArg() - 1, Position = 0;
    if (I < Sig.Old->getNumParams() && !Sig.overflows(I) &&
        Sig.type()->getParamType(Sig.position(I)) == Sig.Old->getParamType(I) &&
        Scope->getType()->getTypeArray().size() ==
            Sig.Old->getNumParams() + 1) {
      Named[Position = Sig.position(I) + 1] = true;
      Types[Position] = Old->getType();
    }
    Nodes.push_back(Replaced[Old] = DILocalVariable::get(
                        Old->getContext(), Old->getScope(), Old->getName(),
                        Old->getFile(), Old->getLine(), Old->getType(),
                        Position, Old->getFlags(), Old->getAlignInBits(),
                        Old->getAnnotations()));
  }
  for (unsigned I = 1; I != Types.size(); ++I)
    if (!Named[I])
      Nodes.push_back(createVariable(Scope, "part" + Twine(I), Types[I], I));
  Scope->replaceRetainedNodes(MDTuple::get(Scope->getContext(), Nodes));
}

static void setType(Function &Fn, DISubroutineType *Type) {
  DISubprogram *Scope = Fn.getSubprogram();
  if (Scope->isDistinct())
    return Scope->replaceType(Type);
  // That of a declaration is uniqued, and must not change under other users.
  TempDISubprogram Copy = Scope->clone();
  for (auto [I, Field] : enumerate(Scope->operands()))
    if (Field == Scope->getType())
      Copy->replaceOperandWith(I, Type);
  Fn.setSubprogram(MDNode::replaceWithUniqued(std::move(Copy)));
}

void lowering::describeSignatures(
    ArrayRef<std::pair<Function *, const Signature *>> Rewritten,
    const Platform &On) {
  if (Rewritten.empty())
    return;
  Module &M = *Rewritten[0].first->getParent();
  DIBuilder Builder(M);
  Replacements Replaced;
  for (auto [Fn, Sig] : Rewritten) {
    DISubprogram *Scope = Fn->getSubprogram();
    DISubroutineType *Source = Scope->getType();
    if (!Source)
      continue;
    DITypeRefArray Types = Source->getTypeArray();
    if (On.ChecksDebugTypes) {
      SmallVector<Metadata *, 8> Parts = describeAll(*Fn, Builder);
      if (Types.size() && Fn->getReturnType() == Sig->Old->getReturnType())
        Parts[0] = Types[0];
      if (Scope->isDistinct())
        describeParameters(*Fn, *Sig, Parts, Replaced);
      Types = Builder.getOrCreateTypeArray(Parts);
    }
    // A debugger must not call it, or read its result, by the source's ABI.
    setType(*Fn, Builder.createSubroutineType(Types, Source->getFlags(),
                                              dwarf::DW_CC_nocall));
  }
  // A function's variables are also wherever it was inlined.
  if (!Replaced.empty())
    for (Function &Fn : M)
      for (Instruction &I : instructions(Fn))
        for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
          if (DILocalVariable *New = Replaced.lookup(Record.getVariable()))
            Record.setVariable(New);
}
