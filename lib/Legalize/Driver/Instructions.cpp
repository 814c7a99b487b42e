//===- Instructions.cpp - From instructions to the builder's operations ---===//

#include "Legality/Check.h"
#include "Legalize/Driver/Walk.h"
#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Rules/Memory/Memory.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/Statepoint.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val Walk::lowerAddress(GetElementPtrInst &GEP) {
  const Shape &Result = B.shape(GEP.getType());
  Val Pointer = get(GEP.getPointerOperand());
  unsigned IndexBits = B.DL.getIndexSizeInBits(GEP.getAddressSpace());
  for (auto It = gep_type_begin(GEP), End = gep_type_end(GEP); It != End;
       ++It) {
    Val Count;
    TypeSize Stride = TypeSize::getZero();
    if (StructType *Struct = It.getStructTypeOrNull()) {
      Count = B.constant(B.integer(IndexBits), 1);
      Stride = B.DL.getStructLayout(Struct)->getElementOffset(
          cast<Constant>(It.getOperand())->getUniqueInteger().getZExtValue());
    } else {
      Count = get(It.getOperand());
      Stride = It.getSequentialElementStride(B.DL);
    }
    const Shape &S = Count.shape();
    if (S.isVector() && !Pointer.shape().isVector())
      Pointer = splat(Pointer, Result);
    uint64_t Bytes = Stride.getKnownMinValue();
    if (Stride.isScalable() && B.VScale)
      Bytes *= B.assumeVScale();
    else if (Stride.isScalable())
      Count = sext(Count, S.withBits(IndexBits)) *
              splat(B.vscale(B.integer(IndexBits)), S.withBits(IndexBits));
    Pointer = advance(Pointer, Count, Bytes, GEP.getNoWrapFlags());
  }
  return Pointer.shape() == Result ? Pointer : splat(Pointer, Result);
}

Val Walk::lowerAlloca(AllocaInst &Alloca) {
  Stays = true;
  Type *Byte = Type::getInt8Ty(F.getContext());
  TypeSize Size = B.DL.getTypeAllocSize(Alloca.getAllocatedType());
  uint64_t Bytes = Size.getKnownMinValue();
  if (Size.isScalable() && B.VScale)
    Alloca.setAllocatedType(ArrayType::get(Byte, Bytes *= B.assumeVScale()));
  if (!B.Rules.canDeclare(Alloca.getAllocatedType()))
    Alloca.setAllocatedType(getBytesOf(Alloca.getAllocatedType(), B.DL));
  if (isa<ConstantInt>(Alloca.getArraySize()))
    return {};
  Val Count = get(Alloca.getArraySize());
  unsigned Space = Alloca.getAddressSpace();
  const Shape &Register = B.integer(B.DL.getIndexSizeInBits(Space)).limb();
  bool Multiplies = !B.Rules.allowsStride(Register.Type, Bytes);
  bool Fits = !(Multiplies && Size.isScalable()) &&
              Count.activeBits() + (Multiplies ? Log2_64_Ceil(Bytes) : 0) <=
                  Register.Bits;
  VT Wide = B.Rules.getWideCount(Space);
  const Shape &S = Wide.isValid() && !Fits ? B.shape(Wide) : Register;
  Count = zext(Count, S);
  if (Multiplies) {
    Count = Count * int64_t(Bytes);
    if (Size.isScalable() && !B.VScale)
      Count = Count * B.vscale(S);
    Alloca.setAllocatedType(Byte);
  }
  Alloca.setOperand(0, glue(Count, S.IR));
  return {};
}

/// The lane that \p Insert sets, if that is sure to exist and is set best
/// together with others.
static std::optional<unsigned> findSealedLane(const Value *V, Builder &B) {
  const auto *Insert = dyn_cast<InsertElementInst>(V);
  const auto *Lane =
      Insert ? dyn_cast<ConstantInt>(Insert->getOperand(2)) : nullptr;
  if (!Lane)
    return std::nullopt;
  const Shape &S = B.shape(V->getType());
  if (isInMemory(S) || S.IR != V->getType() || Lane->uge(S.Lanes) ||
      !isSealed(S) || B.Rules.judge(*Insert) == Fault::None)
    return std::nullopt;
  return Lane->getZExtValue();
}

/// The scalar that \p Shuffle puts in each lane, or null.
static Value *findSplatted(const ShuffleVectorInst &Shuffle) {
  Value *Scalar;
  int Lane = getSplatIndex(Shuffle.getShuffleMask());
  return Lane >= 0 && match(Shuffle.getOperand(0),
                            m_InsertElt(m_Value(), m_Value(Scalar),
                                        m_SpecificInt(Lane)))
             ? Scalar
             : nullptr;
}

bool Walk::isBuiltLater(InsertElementInst &Insert) {
  if (!Insert.hasOneUse() || !findSealedLane(&Insert, B))
    return false;
  auto *Next = cast<Instruction>(Insert.user_back());
  if (B.Rules.defers(*Next))
    return false;
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(Next))
    return Shuffle->getOperand(0) == &Insert && findSplatted(*Shuffle) &&
           B.Rules.judge(*Shuffle) != Fault::None;
  return Next->getParent() == Insert.getParent() &&
         !Insert.getType()->isScalableTy() && findSealedLane(Next, B);
}

Val Walk::lowerInsertions(InsertElementInst &Last) {
  if (!findSealedLane(&Last, B) || Last.getType()->isScalableTy())
    return {};
  SmallVector<Val, 16> Lanes(B.shape(Last.getType()).Lanes);
  Value *Rest = &Last;
  do {
    auto *Insert = cast<InsertElementInst>(Rest);
    if (Val &Lane = Lanes[*findSealedLane(Insert, B)]; !Lane)
      Lane = get(Insert->getOperand(1));
    Rest = Insert->getOperand(0);
  } while (Unbuilt.contains(Rest));
  return setLanes(get(Rest), Lanes);
}

Val Walk::lowerShuffle(ShuffleVectorInst &Shuffle) {
  const Shape &Result = B.shape(Shuffle.getType());
  ArrayRef<int> Mask = Shuffle.getShuffleMask();
  // An insertion that was lowered may have glue for its lane.
  if (Value *Scalar = findSplatted(Shuffle);
      Scalar && (Unbuilt.contains(Shuffle.getOperand(0)) ||
                 (!B.has(Op::shufflevector, Result) && Result.isLeaf() &&
                  B.Rules.allows(Scalar->getType()))))
    return splat(get(Scalar), Result);
  Val Sources[] = {get(Shuffle.getOperand(0)), get(Shuffle.getOperand(1))};
  int Lane = getSplatIndex(Mask);
  if (Shuffle.getType()->isScalableTy())
    return Lane < 0 ? B.poison(Result) : splat(getLane(Sources[0], 0), Result);
  if (int Lanes = Sources[0].shape().Lanes; Lane >= 0 && isInMemory(Result))
    return splat(getLane(Sources[Lane / Lanes], Lane % Lanes), Result);
  return shuffle(Result, Sources, Mask);
}

/// Where the field at \p Path lies in an aggregate in Memory.
static Access locateField(const Shape *S, Access A, ArrayRef<unsigned> Path) {
  for (unsigned I : Path) {
    A = fieldAccess(*S, A, I);
    S = &fieldShape(*S, I);
  }
  return A;
}

static Val extractField(Val V, ArrayRef<unsigned> Path, const Shape &Result) {
  if (V.shape().K == Shape::Memory && !Path.empty())
    return load(Result, locateField(&V.shape(), aggregateAccess(V), Path));
  return Path.empty() ? V : extractField(V[Path[0]], Path.drop_front(), Result);
}

/// With \p InPlace, nothing else uses the slot of \p V.
static Val insertField(Val V, ArrayRef<unsigned> Path, Val Field,
                       bool InPlace) {
  if (Path.empty())
    return Field;
  const Shape &S = V.shape();
  if (S.K == Shape::Memory) {
    V = InPlace || isa<Constant>(V.value()) ? S.B.leaf(S, slotOf(V).value())
                                            : copySlot(V);
    store(Field, locateField(&S, aggregateAccess(V), Path));
    return V;
  }
  SmallVector<Val, 8> Fields(V.members());
  Fields[Path[0]] = insertField(V[Path[0]], Path.drop_front(), Field, false);
  return S.B.compose(S, Fields);
}

Val Walk::lowerInsertValue(InsertValueInst &Insert) {
  Value *Whole = Insert.getAggregateOperand();
  Val V = get(Whole);
  return insertField(V, Insert.getIndices(),
                     get(Insert.getInsertedValueOperand()),
                     Live.endsAtItsOnlyUse(Whole) && B.ownsSlot(V));
}

/// The address with some bits cleared, which keeps its provenance.
static Val maskPointer(Val Pointer, Val Mask) {
  Pointer = pin(Pointer);
  Val Address = Pointer.builder().op(Op::ptrtoint, Pointer, Mask.shape());
  return advance(Pointer, -(Address & ~Mask), 1);
}

/// Tells the parts of \p V that make the same choice how \p Select tends to go.
static Val inheritOdds(const Instruction &Select, Val V) {
  if (!Select.hasMetadataOtherThanDebugLoc())
    return V;
  for (Val Member : V.members())
    inheritOdds(Select, Member);
  auto *Part = dyn_cast_or_null<SelectInst>(V->V);
  const Value *Condition = Select.getOperand(0);
  if (Part &&
      match(Part->getCondition(), m_CombineOr(m_Specific(Condition),
                                              m_Freeze(m_Specific(Condition)))))
    Part->copyMetadata(Select,
                       {LLVMContext::MD_prof, LLVMContext::MD_unpredictable});
  return V;
}

/// Whether the users of \p I look at no more than its lowest \p Bits.
static bool needsOnlyLowBits(const Instruction &I, unsigned Bits) {
  return all_of(I.users(), [&](const User *U) {
    if (isa<TruncInst>(U))
      return U->getType()->getScalarSizeInBits() <= Bits;
    auto *Mask = cast<Instruction>(U)->getOpcode() == Instruction::And
                     ? dyn_cast<ConstantInt>(U->getOperand(1))
                     : nullptr;
    return Mask && Mask->getValue().isIntN(Bits);
  });
}

/// \p V with what the flags of the cast \p I say of it.
static Val withFlags(const Instruction &I, Val V) {
  Facts Known{V.bits(), V.bits()};
  if (isa<PossiblyNonNegInst>(I) && I.hasNonNeg()) {
    --Known.Active;
  } else if (auto *Trunc = dyn_cast<TruncInst>(&I);
             Trunc && Trunc->getNoWrapKind()) {
    if (Trunc->hasNoUnsignedWrap())
      Known.Active = I.getType()->getScalarSizeInBits();
    if (Trunc->hasNoSignedWrap())
      Known.Significant = I.getType()->getScalarSizeInBits();
  } else {
    return V;
  }
  return assume(V, Known);
}

/// Performs \p O, making use of the flags and the users of \p I.
static Val computeInContext(Instruction &I, Op O, ArrayRef<Val> Args,
                            const Shape &Result) {
  Builder &B = Result.B;
  if (isa<CastInst>(I))
    return B.op(O, withFlags(I, Args[0]), Result);
  if (Result.K > Shape::Limbs)
    return B.op(O, Args, Result);
  switch (O) {
  case Op::udiv:
  case Op::sdiv:
    if (std::optional<APInt> D = Args[1].constant();
        I.isExact() && D && !D->isZero() && Result.numLimbs() <= 2)
      return divideExactly(O, Args[0], *D);
    break;
  case Op::lshr:
  case Op::ashr:
    if (std::optional<APInt> Amount = Args[1].constant();
        Amount && Amount->ult(Result.Bits) && Result.numLimbs() > 1 &&
        needsOnlyLowBits(I, Result.limb().Bits))
      return shiftForLowLimb(O, Args[0], Amount->getZExtValue());
    break;
  case Op::add:
  case Op::sub:
  case Op::mul:
  case Op::shl: {
    // With no overflow, operands that are extended give a result that is.
    if (Result.isLeaf() || Result.numLimbs() != 1 ||
        !(I.hasNoSignedWrap() || I.hasNoUnsignedWrap()))
      break;
    Val V = B.op(O, Args, Result);
    Facts Known = V[0]->Known;
    auto Carry = [&](unsigned Facts::*Size) {
      if (all_of(Args,
                 [&](Val Arg) { return Arg[0]->Known.*Size <= Result.Bits; }))
        Known.*Size = Result.Bits;
    };
    if (B.has(O, Result.limb()) && I.hasNoUnsignedWrap())
      Carry(&Facts::Active);
    if (B.has(O, Result.limb()) && I.hasNoSignedWrap())
      Carry(&Facts::Significant);
    return B.compose(Result, assume(V[0], Known));
  }
  default:
    break;
  }
  return B.op(O, Args, Result);
}

/// The users of a divisor among which the other half of a division is sought.
constexpr unsigned MaxDivisorUses = 32;

Val Walk::lowerDivisionPair(Instruction &I, Op O, Val Dividend, Val Divisor) {
  if (Val Known = Byproducts.lookup(&I))
    return Known;
  // A product must cost less than a second division.
  const Shape &S = Divisor.shape();
  Value *By = I.getOperand(1);
  if (S.isVector() || S.K > Shape::Limbs || isa<Constant>(By) ||
      By->hasNUsesOrMore(MaxDivisorUses) || !hasMultiplier(S) ||
      (B.can(O, S.limb()) &&
       std::max(Dividend.significantBits(), Divisor.significantBits()) <=
           S.limb().Bits + 1))
    return {};
  bool Signed = O == Op::sdiv || O == Op::srem;
  Op Quotient = Signed ? Op::sdiv : Op::udiv;
  Op Remainder = Signed ? Op::srem : Op::urem;
  Op Other = O == Quotient ? Remainder : Quotient;
  if (B.action(Remainder, S) == Action::LibCall ||
      B.T.findInstruction({Remainder, S.Type}) != Op::none ||
      B.T.findRewrite({Other, S.Type}))
    return {};
  SmallVector<Instruction *, 1> Partners;
  for (User *U : By->users())
    if (auto *Next = cast<Instruction>(U);
        Next->getOpcode() == getInfo(Other).Opcode &&
        Next->getParent() == I.getParent() &&
        equal(Next->operand_values(), I.operand_values()))
      Partners.push_back(Next);
  if (Partners.empty())
    return {};
  // The two trap on the same operands, so the later one can come early.
  Dividend = pin(Dividend);
  Divisor = pin(Divisor);
  Val Q = pin(binary(Quotient, Dividend, Divisor));
  Val R = Dividend - Q * Divisor;
  for (Instruction *Next : Partners)
    Byproducts[Next] = O == Quotient ? R : Q;
  return O == Quotient ? Q : R;
}

Val Walk::lowerClamp(Instruction &I, const Shape &S) {
  Value *X;
  const APInt *Least, *Most;
  if (S.K != Shape::Limbs || S.isVector() || S.numLimbs() == 1 ||
      !(match(&I, m_Intrinsic<Intrinsic::smin>(
                      m_Intrinsic<Intrinsic::smax>(m_Value(X), m_APInt(Least)),
                      m_APInt(Most))) ||
        match(&I, m_Intrinsic<Intrinsic::smax>(
                      m_Intrinsic<Intrinsic::smin>(m_Value(X), m_APInt(Most)),
                      m_APInt(Least)))))
    return {};
  unsigned Width = S.limb().Bits;
  if (Least->sgt(*Most) || !Least->isSignedIntN(Width) ||
      !Most->isSignedIntN(Width))
    return {};
  return clampInLimb(get(X), Least->trunc(Width), Most->trunc(Width));
}

Val Walk::lowerComputation(Instruction &I, Op O) {
  auto *Call = dyn_cast<CallBase>(&I);
  const Shape &Result = B.shape(I.getType());
  bool Rewritten = B.Rules.isRewritten(I);
  if ((O == Op::smin || O == Op::smax) && !Rewritten)
    if (Val V = lowerClamp(I, Result))
      return V;
  SmallVector<Val, 6> Args;
  for (Use &U : Call ? Call->args() : I.operands())
    if (Call && isImmediate(I, U.getOperandNo()))
      Args.push_back(B.immediate(cast<Constant>(U)));
    else if (!U->getType()->isMetadataTy() || O == Op::fptrunc_round)
      Args.push_back(get(U));

  // A position in a scalable vector counts in units of vscale.
  if (O == Op::vector_insert || O == Op::vector_extract) {
    Type *Part =
        O == Op::vector_insert ? I.getOperand(1)->getType() : I.getType();
    if (B.VScale && Part->isScalableTy())
      Args.back() = B.immediate(
          ConstantInt::get(I.getContext(), *Args.back().constant() * B.VScale));
  }
  switch (getInfo(O).Kind) {
  case OpKind::Predicated:
    return lowerPredicated(O, *Call, Args, Result);
  case OpKind::Constrained:
    return lowerConstrained(O, *Call, Args, Result);
  case OpKind::Atomic:
    return lowerAtomic(I, Args, Result);
  case OpKind::Memory:
    break;
  default:
    if (O == Op::freeze)
      return freeze(Args[0]);
    if (Rewritten)
      return B.op(O, Args, Result);
    if (I.isIntDivRem())
      if (Val V = lowerDivisionPair(I, O, Args[0], Args[1]))
        return V;
    if (O == Op::select)
      return inheritOdds(I, B.op(O, Args, Result));
    return O == Op::ptrmask ? maskPointer(Args[0], Args[1])
                            : computeInContext(I, O, Args, Result);
  }

  if (I.isAtomic() && !Call)
    return lowerAtomic(I, Args, Result);
  if (isa<AnyMemIntrinsic, MemSetPatternInst>(I)) {
    lowerMemoryIntrinsic(*Call, Args);
    return {};
  }
  if (Call)
    return lowerMasked(O, *Call, Args, Result);
  Access A(Args.back(), getLoadStoreAlignment(&I));
  A.Volatile = I.isVolatile();
  A.InBounds = !A.Volatile;
  A.Origin = &I;
  if (O == Op::load)
    return load(Result, A);
  store(Args[0], A);
  return {};
}

Val Walk::keepComputation(Instruction &I) {
  if (!isa<ZExtInst, SExtInst>(I) || B.Rules.allows(I.getType()) ||
      B.shape(I.getType()).K != Shape::Limbs || !isWantedInParts(I))
    return keep(I);
  // The limbs of an extension are known without taking it apart.
  Val Parts = resize(get(I.getOperand(0)), B.shape(I.getType()),
                     getInfo(getOp(I)).Extension);
  keep(I);
  return withWhole(Parts, &I);
}

Val Walk::lower(Instruction &I) {
  Op O = isa<GCStatepointInst>(I) ? Op::none : getOp(I);
  // Whether a shift stays whole depends on its amount, which may have folded.
  if (I.isShift() && B.T.goesBeyondRegisters(O))
    if (Val Amount = Values.lookup(I.getOperand(1)))
      if (std::optional<APInt> Number = Amount.constant())
        I.setOperand(1, ConstantInt::get(I.getType(), *Number));
  // A constant expression is in no block, and so cannot stay.
  if ((B.T.goesBeyondRegisters(O) || B.T.mayDefer(O) || O == Op::alloca) &&
      I.getParent() && B.Rules.keepsWhole(I))
    return keepComputation(I);
  switch (O) {
  case Op::getelementptr:
    return lowerAddress(cast<GetElementPtrInst>(I));
  case Op::alloca:
    return lowerAlloca(cast<AllocaInst>(I));
  case Op::shufflevector:
    return lowerShuffle(cast<ShuffleVectorInst>(I));
  case Op::extractvalue:
    return extractField(get(I.getOperand(0)),
                        cast<ExtractValueInst>(I).getIndices(),
                        B.shape(I.getType()));
  case Op::insertvalue:
    return lowerInsertValue(cast<InsertValueInst>(I));
  case Op::switch_:
    lowerSwitch(cast<SwitchInst>(I));
    return {};
  case Op::ret:
    lowerReturn(cast<ReturnInst>(I));
    return {};
  case Op::call:
  case Op::invoke:
    return lowerCall(cast<CallBase>(I));
  case Op::fence:
    emitFence(B, cast<FenceInst>(I).getOrdering(), *getAtomicSyncScopeID(&I));
    return {};
  case Op::none:
    break;
  default:
    if (auto *Insert = dyn_cast<InsertElementInst>(&I);
        Insert && I.getParent()) {
      if (isBuiltLater(*Insert)) {
        Unbuilt.insert(Insert);
        return {};
      }
      if (Val V = lowerInsertions(*Insert))
        return V;
    }
    if (auto *Compare = dyn_cast<ICmpInst>(&I);
        Compare && !B.Rules.isRewritten(I) && lowerBranchOn(*Compare))
      return {};
    if (getInfo(O).Structural && O != Op::freeze)
      return keep(I);
    // What the table has stays as it is, if only glue stands in the way.
    if (isa<IntrinsicInst, BitCastInst>(I) &&
        Checker(B.Rules, B.Rules, Owner.Policy).isBoundary(I))
      return keep(I);
    return lowerComputation(I, O);
  }

  if (auto *Statepoint = dyn_cast<GCStatepointInst>(&I))
    return lowerStatepoint(*Statepoint);
  if (auto *Result = dyn_cast<GCResultInst>(&I))
    return lowerStatepointResult(*Result);
  if (isa<IntrinsicInst>(I) && Owner.Policy.splitsAll())
    checkPatchpoint(cast<IntrinsicInst>(I));
  if (I.getParent()->getTerminatingDeoptimizeCall() == &I &&
      I.getType() != F.getReturnType()) {
    lowerDeoptimize(cast<CallInst>(I));
    return {};
  }
  auto *Other = dyn_cast<IntrinsicInst>(&I);
  return Other ? lowerOtherIntrinsic(*Other) : keep(I);
}
