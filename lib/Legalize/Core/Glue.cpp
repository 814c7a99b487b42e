//===- Glue.cpp - Between handles and the types that a boundary keeps -----===//
//
// Apart from patterns, glue is the only IR with illegal types that the builder
// makes. It has the few forms that the checker knows, and that a backend folds
// into its own splitting of arguments, or takes for moves to and from a partial
// register.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Memory.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include <numeric>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool gluesInMemory(const Shape &S, Type *Ty) {
  return S.K != Shape::Aggregate &&
         (Ty->isScalableTy() || S.B.Rules.livesInMemory(Ty));
}

/// Whether a poison lane of \p S would spoil its neighbours in memory.
static bool sharesBytes(const Shape &S) { return S.isVector() && S.Bits % 8; }

static Value *firstLane(Builder &B) {
  return ConstantInt::get(Type::getInt64Ty(B.M.getContext()), 0);
}

/// Whether the ABI has \p V sign-extended already.
static bool isSignExtended(Value *V) {
  if (auto *Arg = dyn_cast<Argument>(V))
    return Arg->hasSExtAttr();
  auto *Call = dyn_cast<CallBase>(V);
  return Call && Call->hasRetAttr(Attribute::SExt);
}

static Val takeApart(const Shape &S, Value *V) {
  Builder &B = S.B;
  if (gluesInMemory(S, V->getType())) {
    Type *Stored = B.Rules.getStorable(V->getType());
    Access Slot = temporary(Stored == V->getType() ? S : B.shape(Stored));
    if (Stored != V->getType())
      V = B.intrinsic(Intrinsic::vector_insert, Stored,
                      {PoisonValue::get(Stored), V, firstLane(B)});
    if (sharesBytes(S))
      V = B.insert(new FreezeInst(V));
    B.insert(new StoreInst(V, Slot.Base.value(), false, Slot.Alignment));
    return load(S, Slot);
  }
  // A partial register is taken apart for each of its users.
  bool IsPartial = B.Rules.isPartialInteger(S.Type);
  auto Add = [&](Instruction *I) {
    return IsPartial ? B.share(I) : B.insert(I);
  };
  SmallVector<Val, 8> Members;
  for (auto [I, M] : enumerate(S.Members)) {
    Instruction *Part;
    if (S.K == Shape::Aggregate) {
      Part = ExtractValueInst::Create(V, I);
    } else if (S.K == Shape::Softened) {
      Part = new BitCastInst(V, M.S->IR);
    } else if (S.K == Shape::Limbs) {
      Value *Shifted = V;
      if (I)
        Shifted = Add(BinaryOperator::CreateLShr(
            V, ConstantInt::get(S.IR, I * M.S->Bits)));
      Part = CastInst::CreateIntegerCast(Shifted, M.S->IR, isSignExtended(V));
    } else if (M.S->isVector()) {
      SmallVector<int, 16> Mask(M.S->Lanes, -1);
      std::iota(Mask.begin(), Mask.begin() + M.Lanes, M.First);
      Part = new ShuffleVectorInst(V, Mask);
    } else {
      Part = ExtractElementInst::Create(
          V, ConstantInt::get(Type::getInt32Ty(V->getContext()), M.First));
    }
    Part = Add(Part);
    Members.push_back(unglue(*M.S, Part));
    if (isa<ZExtInst>(Part))
      Members.back()->Known = {S.Bits, S.Bits + 1};
    else if (isa<SExtInst>(Part))
      Members.back()->Known.Significant = S.Bits;
    if (auto *Arg = dyn_cast<Argument>(V);
        Arg && Arg->hasAttribute(Attribute::NoUndef))
      Members.back()->Pinned = true;
  }
  return B.compose(S, Members);
}

Val lowering::unglue(const Shape &S, Value *V) {
  if (S.isLeaf() && V->getType() == S.IR)
    return S.B.leaf(S, V);
  Val Result = takeApart(S, V);
  if (!Result.isLeaf())
    Result->Glued = V;
  return Result;
}

Val lowering::unglueResult(const Shape &S, Instruction *I) {
  // Each limb is a use, and each use of undef may see another value. The bits
  // that are loaded do not depend on each other.
  if (S.K != Shape::Limbs || S.numLimbs() == 1 || isa<LoadInst>(I) ||
      !(S.B.Rules.isPartialInteger(S.Type) || S.B.Rules.keepsWhole(*I) ||
        getInfo(getOp(*I)).Kind == OpKind::Reduction) ||
      isGuaranteedNotToBeUndef(I))
    return unglue(S, I);
  return withWhole(unglue(S, S.B.share(new FreezeInst(I))), I);
}

Val lowering::withWhole(Val V, Value *Whole) {
  V = V.builder().compose(V.shape(), V.members());
  V->Glued = Whole;
  return V;
}

/// Puts the slice \p Part into \p Whole, which has the slices before it.
static Instruction *placeSlice(Builder &B, Value *Whole, Value *Part,
                               Shape::Member M, unsigned Lanes) {
  if (!M.S->isVector())
    return InsertElementInst::Create(
        Whole, Part,
        ConstantInt::get(Type::getInt32Ty(B.M.getContext()), M.First));
  SmallVector<int, 16> Mask(Lanes, -1);
  auto *Place = Mask.begin() + M.First;
  std::iota(Place, Place + M.Lanes, 0);
  Instruction *Placed = new ShuffleVectorInst(Part, Mask);
  if (!M.First)
    return Placed;
  std::iota(Mask.begin(), Place, 0);
  std::iota(Place, Place + M.Lanes, Lanes + M.First);
  return new ShuffleVectorInst(Whole, B.insert(Placed), Mask);
}

Value *lowering::glue(Val V, Type *Ty) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  if (V->V && V->V->getType() == Ty && (V.isLeaf() || isa<Constant>(V->V)))
    return V.value();
  if (V->Glued && V->Glued->getType() == Ty)
    return V->Glued;
  if (std::optional<APInt> C = V.constant())
    return ConstantInt::get(Ty, *C);
  if (gluesInMemory(S, Ty)) {
    Type *Stored = B.Rules.getStorable(Ty);
    Access Slot = temporary(Stored == Ty ? S : B.shape(Stored));
    store(sharesBytes(S) ? freeze(V) : V, Slot);
    Value *All = B.insert(
        new LoadInst(Stored, Slot.Base.value(), "", false, Slot.Alignment));
    return Stored == Ty ? All
                        : B.intrinsic(Intrinsic::vector_extract, Ty,
                                      {All, firstLane(B)});
  }

  if (B.Rules.isPartialInteger(S.Type) && S.numLimbs() > 1 &&
      V.significantBits() <= S.limb().Bits && V.activeBits() > S.limb().Bits)
    return B.insert(new SExtInst(V[0].value(), Ty));

  Value *Whole = PoisonValue::get(Ty);
  for (auto [I, M] : enumerate(S.Members)) {
    Value *Part = glue(V[I], S.K == Shape::Aggregate
                                 ? ExtractValueInst::getIndexedType(Ty, I)
                                 : M.S->IR);
    if (S.K == Shape::Aggregate) {
      Whole = B.insert(InsertValueInst::Create(Whole, Part, I));
    } else if (S.K == Shape::Softened) {
      Whole = B.insert(new BitCastInst(Part, Ty));
    } else if (S.K == Shape::Sliced) {
      Whole = B.insert(placeSlice(B, Whole, Part, M, S.Lanes));
    } else if (!I) {
      Whole = B.insert(CastInst::CreateIntegerCast(Part, Ty, false));
    } else if (!V[I].isZero()) {
      Part = B.insert(
          BinaryOperator::CreateShl(B.insert(new ZExtInst(Part, Ty)),
                                    ConstantInt::get(Ty, I * M.S->Bits)));
      Whole = B.insert(
          BinaryOperator::CreateDisjoint(Instruction::Or, Whole, Part));
    }
  }
  return Whole;
}
