//===- Routine.cpp - Write helper functions as structured code ------------===//

#include "Legalize/Rules/Float/Routine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace mvtkit;

Value *Term::get(IRBuilderBase &B, Type *Ty) const {
  if (V)
    return V->getType() == Ty ? V : B.CreateZExtOrTrunc(V, Ty);
  unsigned Bits = Ty->getScalarSizeInBits();
  return ConstantInt::get(Ty, IsSigned ? Number.sextOrTrunc(Bits)
                                       : Number.zextOrTrunc(Bits));
}

Expr Expr::resize(unsigned Bits) const {
  return R->wrap(R->builder().CreateZExtOrTrunc(
      V, V->getType()->getWithNewBitWidth(Bits)));
}

Expr Expr::resizeSigned(unsigned Bits) const {
  return R->wrap(R->builder().CreateSExtOrTrunc(
      V, V->getType()->getWithNewBitWidth(Bits)));
}

Expr Expr::like(const Term &N) const {
  return R->wrap(N.get(R->builder(), V->getType()));
}

Expr Expr::binary(I::BinaryOps Opcode, const Term &T) const {
  Value *Right = like(T).V;
  // Generic algorithms shift by zero and mask with all ones for some widths.
  if (Right == ConstantExpr::getBinOpIdentity(Opcode, V->getType(), true))
    return *this;
  if (V == ConstantExpr::getBinOpIdentity(Opcode, V->getType()))
    return R->wrap(Right);
  if (Right == ConstantExpr::getBinOpAbsorber(Opcode, V->getType()))
    return R->wrap(Right);
  if (V == ConstantExpr::getBinOpAbsorber(Opcode, V->getType(), true))
    return *this;
  return R->wrap(R->builder().CreateBinOp(Opcode, V, Right));
}

Expr Expr::compare(C::Predicate Predicate, const Term &T) const {
  return R->wrap(R->builder().CreateICmp(Predicate, V, like(T).V));
}

Expr Expr::negated() const {
  if (auto *Compare = dyn_cast<ICmpInst>(V))
    return R->wrap(Compare->getOperand(0))
        .compare(Compare->getInversePredicate(),
                 R->wrap(Compare->getOperand(1)));
  return ~*this;
}

Expr Expr::ctlz() const {
  IRBuilder<> &B = R->builder();
  return R->wrap(
      B.CreateIntrinsic(Intrinsic::ctlz, V->getType(), {V, B.getFalse()}));
}

Expr Expr::cttz() const {
  IRBuilder<> &B = R->builder();
  return R->wrap(
      B.CreateIntrinsic(Intrinsic::cttz, V->getType(), {V, B.getFalse()}));
}

Expr Expr::intrinsic(Intrinsic::ID ID, ArrayRef<Term> Others) const {
  SmallVector<Value *, 3> Args{V};
  for (const Term &T : Others)
    Args.push_back(like(T).V);
  return R->wrap(R->builder().CreateIntrinsic(ID, {V->getType()}, Args));
}

Expr Expr::select(const Term &IfTrue, const Term &IfFalse) const {
  IRBuilder<> &B = R->builder();
  Type *Ty = IfTrue.getType() ? IfTrue.getType() : IfFalse.getType();
  if (auto *Known = dyn_cast<ConstantInt>(V))
    return R->wrap((Known->isOne() ? IfTrue : IfFalse).get(B, Ty));
  Value *First = IfTrue.get(B, Ty);
  return R->wrap(B.CreateSelect(V, First, IfFalse.get(B, Ty)));
}

Var::Var(const Expr &Initial) : Expr(Initial) { R->Vars.push_back(this); }

Var::~Var() { R->Vars.erase(find(R->Vars, this)); }

Label::Label(Routine &R) : Block(R.newBlock()), NumVars(R.Vars.size()) {}

Routine::Routine(Function &F) : F(F), B(F.getContext()) {
  B.SetInsertPoint(newBlock());
}

Routine::~Routine() { removeUnused(); }

BasicBlock *Routine::newBlock() {
  return BasicBlock::Create(F.getContext(), "", &F);
}

/// Code after a return or a jump goes into a block without predecessors. No
/// edge ever leaves such a block.
bool Routine::isReachable() const {
  return B.GetInsertBlock()->isEntryBlock() || !pred_empty(B.GetInsertBlock());
}

Expr Routine::call(Function &Callee, ArrayRef<Term> Args) {
  SmallVector<Value *, 4> Values;
  for (auto [Arg, Ty] : zip_equal(Args, Callee.getFunctionType()->params()))
    Values.push_back(Arg.get(B, Ty));
  CallInst *Call = B.CreateCall(&Callee, Values);
  Call->setCallingConv(Callee.getCallingConv());
  return wrap(Call);
}

void Routine::ret(const Term &Result) {
  B.CreateRet(Result.get(B, F.getReturnType()));
  B.SetInsertPoint(newBlock());
}

void Routine::retAll(ArrayRef<Term> Members) {
  Type *Ty = F.getReturnType();
  Value *Result = Members.empty() ? nullptr : PoisonValue::get(Ty);
  for (unsigned I = 0; I != Members.size(); ++I)
    Result = B.CreateInsertValue(
        Result, Members[I].get(B, Ty->getStructElementType(I)), I);
  B.Insert(ReturnInst::Create(F.getContext(), Result));
  B.SetInsertPoint(newBlock());
}

void Routine::noteEdge(Label &To) {
  Label::Edge &E = To.Edges.emplace_back();
  E.From = B.GetInsertBlock();
  for (Var *V : ArrayRef(Vars).take_front(To.NumVars))
    E.Values.push_back(V->V);
}

void Routine::jump(Label &To) {
  if (!isReachable())
    return;
  noteEdge(To);
  B.CreateBr(To.Block);
  B.SetInsertPoint(newBlock());
}

void Routine::jumpIf(const Expr &Condition, Label &To, Odds Chance) {
  if (!isReachable())
    return;
  if (auto *Known = dyn_cast<ConstantInt>(Condition.V)) {
    if (Known->isOne())
      jump(To);
    return;
  }
  noteEdge(To);
  BasicBlock *Next = newBlock();
  B.CreateCondBr(Condition.V, To.Block, Next,
                 Chance == Rare
                     ? MDBuilder(F.getContext()).createUnlikelyBranchWeights()
                     : nullptr);
  B.SetInsertPoint(Next);
}

void Routine::place(Label &L) {
  jump(L);
  L.Block->moveAfter(B.GetInsertBlock());
  B.SetInsertPoint(L.Block);
  if (L.Edges.empty())
    return;
  for (unsigned I = 0; I != L.NumVars; ++I) {
    Value *First = Vars[I]->V = L.Edges[0].Values[I];
    if (all_of(L.Edges,
               [&](const Label::Edge &E) { return E.Values[I] == First; }))
      continue;
    PHINode *Phi = B.CreatePHI(First->getType(), L.Edges.size());
    for (const Label::Edge &E : L.Edges)
      Phi->addIncoming(E.Values[I], E.From);
    Vars[I]->V = Phi;
  }
}

void Routine::when(const Expr &Condition, Body Then, Odds Chance) {
  ifElse(Condition, Then, [] {}, Chance);
}

void Routine::ifElse(const Expr &Condition, Body Then, Body Else, Odds Chance) {
  Label Taken(*this), NotTaken(*this), Join(*this);
  jumpIf(Condition, Taken, Chance);
  jump(NotTaken);
  place(Taken);
  Then();
  jump(Join);
  place(NotTaken);
  Else();
  place(Join);
}

void Routine::repeat(function_ref<Expr()> Step) {
  if (!isReachable())
    return;
  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock();
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  SmallVector<PHINode *, 16> Phis;
  for (Var *V : Vars) {
    Phis.push_back(B.CreatePHI(V->V->getType(), 2));
    Phis.back()->addIncoming(V->V, Before);
    V->V = Phis.back();
  }
  Expr Again = Step();
  if (!isReachable())
    return;
  for (auto [Phi, V] : zip_equal(Phis, Vars))
    Phi->addIncoming(V->V, B.GetInsertBlock());
  BasicBlock *After = newBlock();
  B.CreateCondBr(Again.V, Header, After);
  B.SetInsertPoint(After);
}

void Routine::loopWhile(function_ref<Expr()> Condition, Body Step) {
  when(Condition(), [&] {
    repeat([&] {
      Step();
      return Condition();
    });
  });
}

void Routine::removeUnused() {
  auto IsDead = [](BasicBlock &BB) {
    return !BB.isEntryBlock() && pred_empty(&BB);
  };
  // A loop has a phi for each variable, also for those that it leaves alone.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock &BB : F)
      for (PHINode &Phi : make_early_inc_range(BB.phis()))
        if (Value *Only = Phi.hasConstantValue()) {
          Phi.replaceAllUsesWith(Only);
          Phi.eraseFromParent();
          Changed = true;
        }

  SmallPtrSet<Instruction *, 32> Used;
  SmallVector<Instruction *, 32> Work, Unused;
  for (BasicBlock &BB : F)
    if (!IsDead(BB))
      for (Instruction &I : BB)
        if (I.isTerminator() || I.mayHaveSideEffects())
          Work.push_back(&I);
  while (!Work.empty())
    if (Instruction *I = Work.pop_back_val(); Used.insert(I).second)
      for (Value *Operand : I->operands())
        if (auto *Definition = dyn_cast<Instruction>(Operand))
          Work.push_back(Definition);
  for (BasicBlock &BB : F)
    for (Instruction &I : BB)
      if (!Used.contains(&I)) {
        I.dropAllReferences();
        Unused.push_back(&I);
      }
  for (Instruction *I : Unused)
    I->eraseFromParent();

  for (BasicBlock &BB : make_early_inc_range(F)) {
    if (IsDead(BB)) {
      BB.eraseFromParent();
      continue;
    }
    BasicBlock *Before = BB.getSinglePredecessor();
    if (Before && Before->getSingleSuccessor()) {
      BB.replaceSuccessorsPhiUsesWith(Before);
      Before->getTerminator()->eraseFromParent();
      Before->splice(Before->end(), &BB);
      BB.eraseFromParent();
    } else if (BasicBlock *Next = BB.getSingleSuccessor();
               Before && Next && BB.size() == 1 &&
               !is_contained(successors(Before), Next)) {
      Next->replacePhiUsesWith(&BB, Before);
      Before->getTerminator()->replaceSuccessorWith(&BB, Next);
      BB.eraseFromParent();
    }
  }
}
