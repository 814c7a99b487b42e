//===- Walk.cpp - The walk over one function ------------------------------===//

#include "Legalize/Driver/Walk.h"
#include "Legality/Check.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Walk::Walk(ModuleLegalizer &Owner, const Job &J)
    : Owner(Owner), J(J), F(*J.Fn), B(*J.B),
      Attrs((J.Former ? *J.Former : F).getAttributes()), Live(B), Pool(B, Live),
      Fused(B, Pool, [this](Value *V) { return getAnew(V); }) {}

bool Walk::needsWork() {
  Checker Check(B.Rules, Owner.signatureBuilder().Rules, Owner.Policy);
  return J.Former || any_of(instructions(F), [&](Instruction &I) {
           Fault Own = B.Rules.judge(I);
           return (Own != Fault::None && !Check.excuses(I, Own)) ||
                  Check.hasIllegalSignature(I);
         });
}

void Walk::collect() {
  Pool.prepare(F, [&](Instruction &End, BasicBlock *To) {
    // Loop metadata belongs on the branch to the header.
    isolateEdges(End, To)->getTerminator()->copyMetadata(End,
                                                         LLVMContext::MD_loop);
  });
  followDetours();
  SmallVector<BasicBlock *, 8> Order;
  if (F.size() == 1) {
    Order.push_back(&F.front());
  } else {
    // Unreachable code has no order: an instruction there may use itself.
    SmallPtrSet<BasicBlock *, 32> Reached;
    for (BasicBlock *BB : post_order_ext(&F, Reached))
      Order.push_back(BB);
    SmallVector<BasicBlock *> Dead;
    for (BasicBlock &BB : F)
      if (!Reached.contains(&BB))
        Dead.push_back(&BB);
    DeleteDeadBlocks(Dead, nullptr, /*KeepOneInputPHIs=*/true);
  }
  DenseMap<BasicBlock *, ColorVector> Colors;
  if (F.hasPersonalityFn() &&
      isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())))
    Colors = colorEHFunclets(F);

  Checker Check(B.Rules, Owner.signatureBuilder().Rules, Owner.Policy);
  std::reverse(Order.begin(), Order.end());
  for (BasicBlock *BB : Order) {
    FuncletPadInst *Pad = nullptr;
    if (auto It = Colors.find(BB); It != Colors.end())
      Pad = dyn_cast<FuncletPadInst>(It->second.front()->getFirstNonPHIIt());
    for (Instruction &I : *BB)
      if (B.Rules.judge(I) != Fault::None || Check.hasIllegalSignature(I) ||
          (J.Former && isa<ReturnInst>(I))) {
        Illegal.push_back(&I);
        if (Pad)
          Funclets[&I] = Pad;
      }
  }
  Fused.plan(Illegal);
  Live.plan(Order, Illegal, [&](Value *V) { return Fused.defers(V); });
  // Names are in one table for the whole context, so each misses the cache.
  // Here the misses overlap.
  for (Instruction *I : Illegal)
    if (I->hasName())
      LLVM_PREFETCH(I->getValueName(), 0, 3);
  Values.reserve(Illegal.size() + F.arg_size());
  Replaced.reserve(Illegal.size());
}

Val Walk::getConstant(Constant *C) {
  if (!isa<ConstantExpr, ConstantAggregate>(C))
    return B.constant(C);
  bool Splat = C->getType()->isVectorTy() && C->getSplatValue();
  bool Literal = Splat ? isa<ConstantData>(C->getSplatValue())
                       : all_of(C->operands(), IsaPred<ConstantData>) &&
                             !isa<ConstantExpr>(C);
  const Shape &S = B.shape(C->getType());
  if (Literal ||
      (B.Rules.allows(*C) && (B.Rules.allows(C->getType()) ||
                              (S.K == Shape::Memory && !S.Type.isValid()))))
    return Literal || S.K != Shape::Limbs ? B.constant(C) : unglue(S, C);
  if (Val Known = Expressions.lookup(C))
    return Known;

  Val V;
  if (Splat) {
    V = splat(get(C->getSplatValue()), S);
  } else if (auto *Expr = dyn_cast<ConstantExpr>(C)) {
    unique_value I(Expr->getAsInstruction());
    V = lower(cast<Instruction>(*I));
  } else if (S.isVector()) {
    V = buildVector(S, /*Unroll=*/true,
                    [&](Index I) { return get(C->getOperand(I.Offset)); });
  } else if (S.K == Shape::Memory) {
    Access Slot = temporary(S);
    for (unsigned I = 0; I != C->getNumOperands(); ++I)
      store(get(C->getOperand(I)), fieldAccess(S, Slot, I));
    V = B.leaf(S, Slot.Base.value());
  } else {
    SmallVector<Val, 8> Fields;
    for (Value *Field : C->operands())
      Fields.push_back(get(Field));
    V = B.compose(S, Fields);
  }
  return Expressions[C] = V;
}

Val Walk::get(Value *V) {
  if (auto *C = dyn_cast<Constant>(V))
    return getConstant(C);
  auto [It, New] = Values.try_emplace(V);
  if (It->second)
    return It->second;
  if (Fused.defers(V))
    return Fused.lower(cast<Instruction>(*V));
  const Shape &S = B.shape(V->getType());
  if (B.Rules.isPartialInteger(S.Type))
    return getPartial(V, S);
  // The result of a callbr has no one place where it could be taken apart.
  if (!S.isLeaf() || S.IR != V->getType())
    return unglue(S, V);
  return It->second = withAnalysis(*V, B.leaf(S, V));
}

Val Walk::getPartial(Value *V, const Shape &S) {
  // The limbs of an extension are known without moving them out again.
  auto *Cast = dyn_cast<CastInst>(V);
  if (isa_and_nonnull<ZExtInst, SExtInst>(Cast) &&
      B.Rules.allows(Cast->getSrcTy()))
    return withWhole(
        resize(get(Cast->getOperand(0)), S, getInfo(getOp(*Cast)).Extension),
        V);
  auto *I = dyn_cast<Instruction>(V);
  return withWhole(withAnalysis(*V, I ? unglueResult(S, I) : unglue(S, V)), V);
}

bool Walk::isWhole(Value *V) {
  if (auto *C = dyn_cast<Constant>(V))
    return B.Rules.allows(*C);
  return B.Rules.allows(V->getType()) ||
         (!Values.lookup(V) && !Fused.defers(V));
}

bool Walk::isWantedInParts(Instruction &I) const {
  return any_of(I.users(), [&](const User *U) {
    return isa<ReturnInst>(U) ? J.Former != nullptr
                              : !B.Rules.defers(*cast<Instruction>(U));
  });
}

Val Walk::getAnew(Value *V) {
  Expressions.clear();
  return get(V);
}

/// Names the parts of \p V. Each name is \p Name, which ends in a dot, and a
/// number.
static void nameParts(SmallString<32> &Name, Val V, unsigned &Number) {
  for (Val Member : V.members())
    nameParts(Name, Member, Number);
  if (V->V && isa<Instruction, Argument>(V->V) && !V->V->hasName()) {
    // Printing a Twine would cost more than the part itself did.
    size_t Stem = Name.size();
    if (Number < 10)
      Name += char('0' + Number);
    else
      Name += utostr(Number);
    V->V->setName(Name.str());
    Name.truncate(Stem);
  }
  Number += V->V != nullptr;
}

/// One legal value can come to stand for several of the program's, and then has
/// only the facts that hold for all of them:
///
///   %a = trunc nuw i32 %x to i8     the leaf %x, with 8 active bits
///   %b = zext i8 %a to i32          replaced by %x, which may have 32
static Val weaken(Val V, Facts Other) {
  if (V->Known.Active >= Other.Active &&
      V->Known.Significant >= Other.Significant)
    return V;
  Val Copy = V.builder().leaf(V.shape(), V.value());
  Copy->Pinned = V->Pinned;
  Copy->Known = {std::max(V->Known.Active, Other.Active),
                 std::max(V->Known.Significant, Other.Significant)};
  return Copy;
}

/// A legal instruction may not be so with a constant as its last operand. Those
/// users of \p Old get the constant \p V behind a freeze.
static void hideFromRules(Value &Old, Val V) {
  Builder &B = V.builder();
  for (Use &U : make_early_inc_range(Old.uses())) {
    auto &User = *cast<Instruction>(U.getUser());
    if (!User.getParent() || !B.T.dependsOnConstant(getOp(User)) ||
        B.Rules.judge(User) != Fault::None)
      continue;
    U = V.value();
    if (B.Rules.judge(User) != Fault::None) {
      auto *Hidden = new FreezeInst(V.value(), "", User.getIterator());
      Hidden->setDebugLoc(User.getDebugLoc());
      U = Hidden;
    }
  }
}

void Walk::definePartial(Value &Old, Val V) {
  Value *Whole = glue(V, Old.getType());
  if (Whole == &Old)
    return;
  if (isa<Instruction, Argument>(Whole) && !Whole->hasName())
    Whole->takeName(&Old);
  Old.replaceAllUsesWith(Whole);
  // New glue stands for nothing else, and so keeps what is known of its limbs.
  if (Whole != V->Glued && !isa<Constant>(Whole))
    Values[Whole] = withWhole(V, Whole);
}

void Walk::define(Value &Old, Val V) {
  if (V.isLeaf() && V.value() == &Old)
    return;
  if (B.Rules.isPartialInteger(V.shape().Type))
    return definePartial(Old, V);
  if (isa<PHINode, Argument, LoadInst, CallBase>(Old))
    V = withAnalysis(Old, V);
  bool IsLegal = V.isLeaf() && V.shape().IR == Old.getType();
  if (Old.hasName()) {
    unsigned Number = 0;
    Val Only = V;
    while (Only.members().size() == 1)
      Only = Only[0];
    if (Stays || !Only.isLeaf()) {
      SmallString<32> Name(Old.getName());
      Name += '.';
      nameParts(Name, V, Number);
    } else if (isa<Instruction, Argument>(Only.value()) &&
               !Only.value()->hasName()) {
      Only.value()->takeName(&Old);
    }
  }
  if (IsLegal) {
    if (V->Splat && isa<Instruction>(Old))
      hideFromRules(Old, V);
    Old.replaceAllUsesWith(V.value());
    if (!isa<Constant>(V.value())) {
      Val &Known = Values[V.value()];
      Known = Known ? weaken(V, Known->Known) : V;
    }
    return;
  }
  Values[&Old] = V;
  if (!Stays && Old.isUsedByMetadata())
    describeParts(Old, V);
}

void Walk::receiveArguments() {
  B.moveTo(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *Scope = F.getSubprogram())
    B.Location =
        DILocation::get(F.getContext(), Scope->getScopeLine(), 0, Scope);
  Function &Source = J.Former ? *J.Former : F;
  Sig = &Owner.signature(Source.getFunctionType(), /*Keep=*/!J.Former);
  if (!all_of(Source.getFunctionType()->subtypes(),
              [&](Type *Ty) { return Owner.admits(B, Ty); }))
    return;
  // An alloca at the very top may use an argument.
  if (any_of(Source.args(), [](Argument &Arg) {
        return any_of(Arg.users(), IsaPred<AllocaInst>);
      }))
    B.moveTo(F.getEntryBlock().begin());
  Stays = !J.Former;
  for (auto [Arg, V] : zip(Source.args(), Sig->receive(B, Attrs))) {
    define(Arg, V);
    // One pin here saves one in each sum and product that it goes into.
    if (V.shape().K == Shape::Limbs && V.shape().numLimbs() > 1 &&
        count_if(Arg.users(), IsaPred<BinaryOperator>) > 1)
      Values[&Arg] = pin(get(&Arg));
  }
  B.settleSlots(/*Free=*/false);
}

/// What only moves lanes may be built from selects on other values, for which
/// its fast-math flags need not hold.
static FastMathFlags getFlagsToKeep(const Instruction &I) {
  if (!isa<FPMathOperator>(I))
    return {};
  const OpInfo *Info = &getInfo(getOp(I));
  bool Selects = Info->Base == Op::select;
  if (Info->Kind == OpKind::Predicated)
    Info = &getInfo(Info->Base);
  if (Selects || Info->Kind == OpKind::Vector || Info->Kind == OpKind::Memory)
    return {};
  return I.getFastMathFlags();
}

void Walk::visit(Instruction &I) {
  if (!Owner.admits(B, I.getType()))
    return;
  for (Value *V : I.operands())
    if (isa<Constant>(V) && !Owner.admits(B, V->getType()))
      return;
  // The glue for its operands goes where other slots are in use than here.
  if (isa<FuncletPadInst>(I))
    B.forgetFreeSlots();
  // Nothing may come before a pad.
  if (!I.isEHPad())
    B.moveTo(I.getIterator());
  B.FMF = getFlagsToKeep(I);
  B.beginStep();
  Expressions.clear();
  Stays = false;

  if (Fused.defers(&I)) {
    if (I.isUsedByMetadata())
      describeParts(I, B.poison(B.shape(I.getType())));
    return Replaced.push_back(&I);
  }
  Val Result = Fused.takes(I) ? Fused.lower(I) : Pool.withoutBuffers(lower(I));
  B.rejoin();
  if (Result && !Owner.failed())
    define(I, Result);
  if (!Stays)
    Replaced.push_back(&I);
  Live.begin(I, Result);
  B.overlaySlots();
}

/// The extension that the block of \p Phi would give it anyway. It costs no
/// more on the incoming edges, and many values arrive with it.
static Extension chooseExtension(PHINode &Phi, const Shape &S) {
  if (S.K != Shape::Limbs || S.numLimbs() != 1 || S.isVector())
    return Extension::Any;
  Extension Kind = Extension::Any;
  for (User *U : Phi.users())
    if (auto *I = cast<Instruction>(U);
        I->getParent() == Phi.getParent() &&
        isa<ZExtInst, SExtInst, ICmpInst, MinMaxIntrinsic>(I) &&
        Kind != Extension::Sign)
      Kind = getInfo(getOp(*I)).Extension;
  return Kind != Extension::Any &&
                 all_of(Phi.blocks(),
                        [](BasicBlock *From) {
                          return isa_and_nonnull<BranchInst, SwitchInst>(
                              From->getTerminator());
                        })
             ? Kind
             : Extension::Any;
}

const Shape *Walk::findAccumulator(PHINode &Phi) {
  const Shape &S = B.shape(Phi.getType());
  if (S.K != Shape::Limbs || S.isVector() || S.numLimbs() == 1 ||
      Phi.getParent()->isEHPad() || any_of(Phi.blocks(), [](BasicBlock *From) {
        return !isa_and_nonnull<BranchInst, SwitchInst>(From->getTerminator());
      }))
    return nullptr;
  // All that it is given or used for must be sums that leave it where it is.
  const Shape *Whole = findPartial(Op::add, S);
  auto Stays = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return I && is_contained({Op::add, Op::sub, Op::select}, getOp(*I)) &&
           findPartial(getOp(*I), S) == Whole;
  };
  return Whole && any_of(Phi.incoming_values(), Stays) &&
                 all_of(Phi.users(),
                        [&](User *U) {
                          return Stays(U) || isa<PHINode>(U) ||
                                 cast<Instruction>(U)->getParent() !=
                                     Phi.getParent();
                        })
             ? Whole
             : nullptr;
}

void Walk::fillWhole(PHINode &Old, PHINode &New) {
  Owner.Current = &Old;
  bool IsPartial = B.Rules.isPartialInteger(typeOf(&New));
  // Edges from one block must bring one value.
  SmallDenseMap<Instruction *, Value *> Brought;
  for (unsigned I = 0; I != Old.getNumIncomingValues(); ++I) {
    Value *In = Old.getIncomingValue(I);
    if (&New == &Old && (IsPartial ? !isa<Constant>(In) : isWhole(In)))
      continue;
    Value *&Whole = Brought[Old.getIncomingBlock(I)->getTerminator()];
    if (!Whole) {
      // As for other phis, a constant's code may branch, and so goes first.
      BasicBlock *At =
          isa<Constant>(In) ? &F.getEntryBlock() : Old.getIncomingBlock(I);
      B.moveTo(At->getTerminator()->getIterator());
      B.Location = At->getTerminator()->getDebugLoc();
      Val V = getAnew(In);
      Whole = glue(IsPartial ? inPartial(V, B.shape(New.getType())) : V,
                   New.getType());
      B.rejoin();
    }
    if (&New == &Old)
      Old.setIncomingValue(I, Whole);
    else
      New.addIncoming(Whole, Old.getIncomingBlock(I));
  }
}

void Walk::visitPhis(ArrayRef<Instruction *> Block) {
  SmallVector<Val, 8> Parts;
  SmallVector<PHINode *, 8> Split, Deferred;
  SmallVector<std::pair<PHINode *, Val>, 2> Kept;
  for (Instruction *I : Block) {
    auto *Phi = cast<PHINode>(I);
    Owner.Current = Phi;
    if (!Owner.admits(B, Phi->getType()))
      return;
    if (Pool.holds(*Phi))
      continue;
    if (B.Rules.isPartialInteger(typeOf(Phi)) || B.Rules.defers(*Phi)) {
      if (!B.Rules.allows(Phi->getType()) && isWantedInParts(*Phi))
        Deferred.push_back(Phi);
      WholePhis.push_back({Phi, Phi});
      continue;
    }
    if (const Shape *Whole = findAccumulator(*Phi)) {
      B.moveTo(Phi->getIterator());
      B.Location = Phi->getDebugLoc();
      WholePhis.push_back({Phi, B.insert(PHINode::Create(Whole->IR, 2))});
      B.moveTo(Phi->getParent()->getFirstInsertionPt());
      Kept.push_back({Phi, resize(unglue(*Whole, WholePhis.back().second),
                                  B.shape(Phi->getType()))});
      continue;
    }
    Val V;
    Extension Kind = Extension::Any;
    if (!B.Rules.allows(Phi->getType())) {
      B.moveTo(Phi->getIterator());
      B.Location = Phi->getDebugLoc();
      V = B.phi(B.shape(Phi->getType()), Phi->getNumIncomingValues());
      Kind = chooseExtension(*Phi, V.shape());
      if (Kind == Extension::Zero)
        V[0]->Known = {V.bits(), V.bits() + 1};
      else if (Kind == Extension::Sign)
        V[0]->Known.Significant = V.bits();
      Parts.push_back(V);
      Split.push_back(Phi);
    }
    Phis.push_back({Phi, V, Kind});
  }
  if (any_of(Parts, [](Val V) { return V.shape().hasSlots(); })) {
    BasicBlock *BB = Block[0]->getParent();
    if (BB->getFirstInsertionPt() == BB->end())
      return Owner.fail("a value this large cannot be merged before a "
                        "catchswitch; keep it in an alloca");
    B.moveTo(BB->getFirstInsertionPt());
    B.detachPhis(Parts);
    B.rejoin();
  }
  for (Instruction *I : Block)
    if (auto *Phi = cast<PHINode>(I); Pool.holds(*Phi)) {
      B.moveTo(Phi->getParent()->getFirstInsertionPt());
      Parts.push_back(Pool.take(*Phi));
      Split.push_back(Phi);
    }
  for (auto [Phi, V] : Kept) {
    Split.push_back(Phi);
    Parts.push_back(V);
  }
  Stays = false;
  for (auto [Phi, V] : zip(Split, Parts)) {
    define(*Phi, V);
    Live.begin(*Phi, V);
    Replaced.push_back(Phi);
  }
  Stays = true;
  for (PHINode *Phi : Deferred) {
    B.moveTo(Phi->getParent()->getFirstInsertionPt());
    B.Location = Phi->getDebugLoc();
    Val V = unglueResult(B.shape(Phi->getType()), Phi);
    B.rejoin();
    define(*Phi, V);
    Live.begin(*Phi, V);
  }
}

ArrayRef<Val> Walk::flattenAt(Instruction &Position, Value *In) {
  B.moveTo(Position.getIterator());
  B.Location = Owner.Current->getDebugLoc();
  Expressions.clear();
  SmallVector<Val, 8> Leaves;
  B.flatten(get(In), Leaves);
  B.rejoin();
  return B.keep(Leaves);
}

/// A constant that needs slots is written just before its edge, so that all
/// edges can share them.
Walk::EdgeConstants Walk::writeEdgeConstants() {
  MapVector<Instruction *, SmallVector<Use *, 2>> Inputs;
  for (auto [Phi, Parts, Kind] : Phis)
    if (Parts && Parts.shape().hasSlots())
      for (Use &In : Phi->incoming_values())
        if (Instruction *End = Phi->getIncomingBlock(In)->getTerminator();
            isa<Constant>(In) && isa<BranchInst, SwitchInst>(End))
          Inputs[End].push_back(&In);
  EdgeConstants Written;
  for (auto &[End, Uses] : Inputs) {
    for (Use *In : Uses)
      if (ArrayRef<Val> &Leaves = Written[{End, *In}]; Leaves.empty()) {
        Owner.Current = cast<PHINode>(In->getUser());
        Leaves = flattenAt(*End, *In);
      }
    B.settleSlots();
  }
  return Written;
}

void Walk::fillPhis() {
  if (Owner.failed())
    return;
  // This code goes where the walk has been, and so needs slots that nothing
  // else has used.
  B.forgetFreeSlots();
  B.Funclet = nullptr;
  EdgeConstants Written = writeEdgeConstants();
  // Code for any other constant goes in the entry block, and serves every edge.
  B.forgetFreeSlots();
  DenseMap<Value *, ArrayRef<Val>> Flattened;
  Instruction *EntryEnd = nullptr;
  for (auto [Phi, Parts, Kind] : Phis) {
    Owner.Current = Phi;
    // Edges from one block must bring one value.
    SmallDenseMap<Instruction *, Val> Extended;
    for (unsigned I = 0; I != Phi->getNumIncomingValues() && !Owner.failed();
         ++I) {
      Value *In = Phi->getIncomingValue(I);
      if (!Parts && !isa<Constant>(In))
        continue;
      Instruction *End = Phi->getIncomingBlock(I)->getTerminator();
      ArrayRef<Val> Known = Written.lookup({End, In});
      if (isa<CallBrInst>(In)) {
        Known = flattenAt(*End, In);
      } else if (Known.empty()) {
        ArrayRef<Val> &Shared = Flattened[In];
        if (!EntryEnd)
          EntryEnd = F.getEntryBlock().getTerminator();
        if (Shared.empty())
          Shared = flattenAt(*EntryEnd, In);
        Known = Shared;
      }
      // The code for a constant or an extension may branch, and so move the end
      // of the block to another.
      End = Phi->getIncomingBlock(I)->getTerminator();
      if (Kind != Extension::Any) {
        Val &V = Extended[End];
        if (!V) {
          B.moveTo(End->getIterator());
          B.Location = End->getDebugLoc();
          V = extendInRegister(Known[0], Parts.bits(), Kind);
          B.rejoin();
        }
        B.addIncoming(Parts, V, End->getParent());
      } else if (Parts)
        B.addIncoming(Parts, Known, End->getParent());
      else
        Phi->setIncomingValue(I, Known[0].value());
    }
  }
  for (auto [Old, New] : WholePhis)
    fillWhole(*Old, *New);
  Pool.connect([&](Value *V) { return getAnew(V); });
}

void Walk::detach(Instruction &Terminator) {
  Terminator.removeFromParent();
  Terminator.dropAllReferences();
}

void Walk::finish() {
  // A product may have looked through the extensions of its factors.
  SmallVector<WeakVH, 0> Factors;
  for (Instruction *I : Replaced) {
    if (I->getOpcode() == Instruction::Mul)
      for (Value *V : I->operands())
        if (isa<ZExtInst, SExtInst>(V) && B.Rules.allows(V->getType()))
          Factors.emplace_back(V);
    I->dropAllReferences();
  }
  for (Instruction *I : Replaced) {
    // Only after an error is anything left that uses it.
    if (!I->use_empty())
      I->replaceAllUsesWith(PoisonValue::get(I->getType()));
    if (I->getParent())
      I->eraseFromParent();
    else
      I->deleteValue();
  }
  B.endFunction();
  for (Value *V : Factors)
    if (V && V->use_empty()) {
      salvageDebugInfo(*cast<Instruction>(V));
      cast<Instruction>(V)->eraseFromParent();
    }
  if (!Owner.failed())
    Pool.finish();
}

bool Walk::legalize() {
  if (!needsWork())
    return false;
  collect();
  analyze();
  B.beginFunction(F);
  receiveArguments();
  for (ArrayRef<Instruction *> Rest = Illegal; !Rest.empty() && !Owner.failed();
       Live.advance(Illegal.size() - Rest.size())) {
    Instruction *I = Rest.front();
    Owner.Current = I;
    B.Funclet = Funclets.lookup(I);
    if (isa<PHINode>(I)) {
      ArrayRef<Instruction *> Block = Rest.take_while([&](Instruction *Next) {
        return isa<PHINode>(Next) && Next->getParent() == I->getParent();
      });
      visitPhis(Block);
      Rest = Rest.drop_front(Block.size());
      continue;
    }
    B.rejoin();
    B.Location = I->getDebugLoc();
    visit(*Rest.consume_front());
  }
  followDetours();
  fillPhis();
  finish();
  return true;
}

void Walk::build() {
  B.beginFunction(F);
  B.InHelper = true;
  B.appendTo(BasicBlock::Create(F.getContext(), "", &F));
  Sig = &Owner.signature((J.Former ? *J.Former : F).getFunctionType(), false);
  SmallVector<Val, 8> Args = Sig->receive(B, Attrs);
  for (Val &Arg : Args)
    Arg = freeze(Arg);
  B.insert(ReturnInst::Create(F.getContext(),
                              Sig->passResult(B, J.Body(Args), Attrs)));
  B.overlaySlots();
  B.endFunction();
}

bool lowering::runJob(ModuleLegalizer &Owner, const Job &J) {
  Walk W(Owner, J);
  if (!J.Body)
    return W.legalize();
  W.build();
  return true;
}
