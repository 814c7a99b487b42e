//===- Structure.cpp - Branches, loops, calls and aggregates --------------===//

#include "ProgramBuilder.h"
#include "llvm/FuzzMutate/Operations.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ConstantRange.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

Value *ProgramBuilder::addNested(Type *Ty, ArrayRef<Value *> Visible) {
  size_t Size = Pool.size();
  append_range(Pool, Visible);
  ++Depth;
  if (!Rng.oneIn(4))
    addOperation(Ty);
  Value *V = getOperand(Ty, {});
  --Depth;
  Pool.truncate(Size);
  return V;
}

Value *ProgramBuilder::addBranches(Type *Ty, bool AsSwitch) {
  Value *Default = getOperand(Ty, {}), *Condition = getCondition();
  SmallVector<ConstantInt *> Labels;
  if (AsSwitch) {
    // Small numbers meet often. The offset takes them to any other values.
    IntegerType *Key = Pick.pickInteger();
    Constant *Offset = Pick.pickConstant(Key, {Role::Divisor});
    Condition = B.CreateAdd(getInput(Key, {Role::UpTo, 3}), Offset);
    for (unsigned I = 0; I != 4; ++I) {
      APInt Label = Offset->getUniqueInteger() + I;
      if (Rng.oneIn(4))
        Label.flipBit(Rng.below(Key->getBitWidth()));
      if (ConstantInt *L = B.getInt(Label); !is_contained(Labels, L))
        Labels.push_back(L);
    }
  }
  BasicBlock *Head = B.GetInsertBlock();
  BasicBlock *Join = Head->splitBasicBlock(B.GetInsertPoint());
  Head->getTerminator()->eraseFromParent();
  BasicBlock *Arm =
      BasicBlock::Create(B.getContext(), "", Head->getParent(), Join);
  B.SetInsertPoint(Head);
  if (AsSwitch) {
    SwitchInst *Switch = B.CreateSwitch(Condition, Join);
    for (ConstantInt *Label : Labels)
      Switch->addCase(Label, Rng.oneIn(3) ? Join : Arm);
  } else {
    B.CreateCondBr(Condition, Arm, Join);
  }
  B.SetInsertPoint(BranchInst::Create(Join, Arm));
  Value *Taken = addNested(Ty);
  B.SetInsertPoint(Join, Join->begin());
  PHINode *Phi = B.CreatePHI(Ty, 2);
  for (BasicBlock *From : predecessors(Join))
    Phi->addIncoming(From == Head ? Default : Taken, From);
  return Phi;
}

/// Two values go round the loop and may change places, as only phis can do.
Value *ProgramBuilder::addLoop(Type *Ty) {
  IntegerType *Counter = Pick.pickInteger();
  Value *Starts[] = {getInput(Counter, {Role::UpTo, 3}), getOperand(Ty, {}),
                     getOperand(Ty, {})};
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Loop = Before->splitBasicBlock(B.GetInsertPoint());
  B.SetInsertPoint(Loop, Loop->begin());
  SmallVector<PHINode *, 3> Phis;
  for (Value *Start : Starts)
    Phis.emplace_back(B.CreatePHI(Start->getType(), 2))
        ->addIncoming(Start, Before);

  // FuzzMutate's split makes a loop of one block, so nothing may branch in it.
  Depth += 2;
  Value *Last = addNested(Ty, {Phis[1], Phis[2]});
  Depth -= 2;
  Value *Nexts[] = {B.CreateSub(Phis[0], ConstantInt::get(Counter, 1)), Phis[2],
                    Last};
  Instruction *Rest = &*B.GetInsertPoint();
  fuzzerop::splitBlockDescriptor(1).BuilderFunc(B.CreateIsNotNull(Phis[0]),
                                                Rest->getIterator());
  for (auto [Phi, Next] : zip(Phis, Nexts))
    Phi->setIncomingValueForBlock(Loop, Next);
  B.SetInsertPoint(Rest);
  Pool.push_back(Phis[1]);
  return Last;
}

Value *ProgramBuilder::addCall(Type *Ty) {
  SmallVector<Type *> Params{Ty};
  while (Rng.oneIn(2))
    Params.push_back(pickKeyType());
  std::swap(Params[0], Params[Rng.below(Params.size())]);
  SmallVector<Value *> Args{B.GetInsertBlock()->getParent()->getArg(0)};
  for (Type *Param : Params)
    Args.push_back(getOperand(Param, {}));

  Instruction *Resume = &*B.GetInsertPoint();
  Function *F = createFunction(Ty, Params, "callee");
  if (!Rng.oneIn(3))
    F->setLinkage(Function::InternalLinkage);
  auto Attribute = [&](Type *Of) {
    AttrBuilder Attributes(B.getContext());
    unsigned Width = Of->isIntegerTy() ? Of->getIntegerBitWidth() : 0;
    if (Width && Rng.oneIn(2))
      Attributes.addAttribute(Rng.pick({Attribute::ZExt, Attribute::SExt}));
    if (Width > 1 && Rng.oneIn(8))
      Attributes.addRangeAttr(
          {APInt(Width, 0), APInt::getOneBitSet(Width, Rng.below(Width))});
    if (Rng.oneIn(8))
      Attributes.addAttribute(Attribute::NoUndef);
    return Attributes;
  };
  F->addRetAttrs(Attribute(Ty));
  SmallVector<Value *, 16> Inner;
  for (Argument &A : drop_begin(F->args())) {
    F->addParamAttrs(A.getArgNo(), Attribute(A.getType()));
    Inner.push_back(&A);
  }
  std::swap(Pool, Inner);
  Value *Result = addNested(Ty);
  for (Value *V : Pool)
    if (V->use_empty())
      B.CreateAlignedStore(
          V, addressOf(reserve(Pick.sizeOf(V->getType()), Align(4))), Align(4));
  B.CreateRet(Result);
  B.GetInsertPoint()->eraseFromParent();
  std::swap(Pool, Inner);

  B.SetInsertPoint(Resume);
  Value *Callee = F;
  if (Rng.oneIn(8))
    Callee = B.CreateSelect(getCondition(), F, F);
  CallInst *Call = B.CreateCall(F->getFunctionType(), Callee, Args);
  Call->setAttributes(F->getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

/// Stores into one of several elements of an `alloca`, and loads from there.
Value *ProgramBuilder::addStackSlot(Type *Ty) {
  IntegerType *Index = Pick.pickInteger();
  if (Index->getBitWidth() < 3)
    return nullptr;
  Value *Last = getInput(Index, {Role::UpTo, 2});
  AllocaInst *Slot = B.CreateAlloca(
      Ty, Rng.oneIn(2) ? B.CreateAdd(Last, ConstantInt::get(Index, 1))
                       : ConstantInt::get(Index, 3));
  Value *Element = B.CreateInBoundsGEP(Ty, Slot, Last);
  B.CreateAlignedStore(getOperand(Ty, {}), Element, Align(1));
  return B.CreateAlignedLoad(Ty, Element, Align(1));
}

/// The result is only a number: nothing is accessed through it.
Value *ProgramBuilder::addAddressArithmetic() {
  Type *Shape = Pick.pickType(false), *Pointee = Pick.pickType();
  auto Operand = [&](Type *Scalar) {
    return getOperand(Rng.oneIn(2) ? Shape->getWithNewType(Scalar) : Scalar,
                      {});
  };
  Value *Base = Operand(B.getPtrTy());
  SmallVector<Value *> Indices{Operand(Pick.pickInteger())};
  for (Type *Ty = Pointee; Ty->isAggregateType() && !Ty->isEmptyTy();) {
    unsigned Field = Rng.below(Ty->getNumContainedTypes());
    Indices.push_back(Ty->isStructTy() ? B.getInt32(Field)
                                       : Operand(Pick.pickInteger()));
    Ty = Ty->getContainedType(Field);
  }
  using Flags = GEPNoWrapFlags;
  return B.CreateGEP(
      Pointee, Base, Indices, "",
      Rng.pick({Flags::none(), Flags::none(), Flags::none(),
                Flags::noUnsignedSignedWrap(), Flags::noUnsignedWrap()}));
}

Value *ProgramBuilder::addMemberAccess(Type *Ty, bool Inserts) {
  if (!Ty->isAggregateType())
    Ty = Pick.pickAggregate();
  SmallVector<unsigned> Path;
  Type *Member = Ty;
  while (Member->isAggregateType() && !Member->isEmptyTy() &&
         (Path.empty() || Rng.oneIn(2))) {
    Path.push_back(Rng.below(Member->isArrayTy()
                                 ? Member->getArrayNumElements()
                                 : Member->getStructNumElements()));
    Member = ExtractValueInst::getIndexedType(Ty, Path);
  }
  if (Path.empty())
    return nullptr;
  Value *Whole = getOperand(Ty, {});
  return Inserts ? B.CreateInsertValue(Whole, getOperand(Member, {}), Path)
                 : B.CreateExtractValue(Whole, Path);
}
