//===- Fusion.cpp - Which operations on huge integers share a pass --------===//

#include "Legalize/Driver/Fusion.h"
#include "Legalize/Driver/Module.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Limits on one pass, which keep its addresses and carries in registers: its
/// operations, its longest chain with casts counted, and a factor's limbs.
constexpr unsigned MaxOperations = 6, MaxDepth = 12, MaxFactorLimbs = 4;
/// The instructions that a load may be deferred over, and the uses of a stored
/// value that are looked at.
constexpr unsigned MaxLoadDistance = 256, MaxReloads = 16;

static bool isFunnelShift(const Instruction &I) {
  return is_contained({Op::fshl, Op::fshr}, getOp(I));
}

static bool shiftsByVariable(const Instruction &I) {
  return I.isShift() && !isa<ConstantInt>(I.getOperand(1));
}

/// Whether \p I reads some limbs twice, or not from the lowest up.
static bool scatters(const Instruction &I) {
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return Compare->isRelational();
  return (I.isShift() && !shiftsByVariable(I)) || isFunnelShift(I) ||
         getOp(I) == Op::ctlz;
}

/// Whether \p I takes one of two sides, by a look at the same operands.
static bool choosesByOperands(const Instruction &I) {
  return isa<MinMaxIntrinsic>(I) || getOp(I) == Op::abs;
}

static bool carries(const Instruction &I) {
  return is_contained({Op::add, Op::sub, Op::mul, Op::abs}, getOp(I)) ||
         isa<WithOverflowInst>(I);
}

/// Whether \p I leaves all limbs but one as they are, or makes them constant.
static bool isFree(const Instruction &I) {
  return isa<CastInst>(I) || match(&I, m_And(m_Value(), m_LowBitMask()));
}

/// Whether \p V is an extension of a few limbs, or such a constant.
static bool isShortFactor(Builder &B, Value *V) {
  unsigned Bits = MaxFactorLimbs * B.word().Bits;
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getValue().isIntN(Bits) || C->getValue().isSignedIntN(Bits);
  return isa<ZExtInst, SExtInst>(V) &&
         cast<CastInst>(V)->getSrcTy()->getIntegerBitWidth() <= Bits;
}

bool Fusion::isStreamed(Instruction &I) const {
  Type *Ty = isa<StoreInst, ICmpInst, TruncInst, WithOverflowInst>(I)
                 ? I.getOperand(0)->getType()
                 : I.getType();
  if (!isHuge(B, Ty) || B.Rules.keepsWhole(I) || B.Rules.isRewritten(I))
    return false;
  const Shape &S = B.shape(Ty);
  switch (Op O = getOp(I)) {
  case Op::load:
  case Op::store: {
    // A store may go by way of a slot.
    Align Alignment = std::min(getLoadStoreAlignment(&I), slotAlignment(S));
    Place At{Alignment, getLoadStoreAddressSpace(&I)};
    return !I.isVolatile() && !I.isAtomic() &&
           (O == Op::load || Stream::reaches(O, S, At)) &&
           Stream::reaches(Op::load, S, onStack(B, Alignment)) &&
           Stream::reaches(Op::store, S, onStack(B, Alignment)) &&
           Stream::reaches(Op::load, S, At);
  }
  case Op::ctpop:
  case Op::ctlz:
  case Op::cttz:
  case Op::sadd_with_overflow:
  case Op::uadd_with_overflow:
  case Op::ssub_with_overflow:
  case Op::usub_with_overflow:
    return true;
  case Op::mul:
    return hasMultiplier(S) &&
           any_of(I.operands(), [&](Value *V) { return isShortFactor(B, V); });
  case Op::fshl:
  case Op::fshr:
    return isa<ConstantInt>(I.getOperand(2));
  default:
    return isa<ICmpInst, SelectInst, TruncInst, ZExtInst, SExtInst>(I) ||
           choosesByOperands(I) || I.isShift() || I.isBitwiseLogicOp() ||
           O == Op::add || O == Op::sub;
  }
}

bool Fusion::defers(const Value *V) const {
  auto It = Plans.find(V);
  return It != Plans.end() && It->second.Deferred;
}

Fusion::Readers Fusion::findReaders(Instruction &I) const {
  Readers All;
  for (User *U : I.users()) {
    auto &Next = cast<Instruction>(*U);
    auto *Phi = dyn_cast<PHINode>(&Next);
    Readers Its;
    Its.Count = 1;
    Its.Last = &Next;
    if (defers(&Next))
      Its = Plans.at(&Next).Read;
    bool Local = takes(Next) && Next.getParent() == I.getParent();
    All.Count = std::min(All.Count + Its.Count, 2u);
    if (Local && Its.Last && (!All.Last || All.Last->comesBefore(Its.Last)))
      All.Last = Its.Last;
    All.Depth = std::max(All.Depth, Its.Depth + 1);
    All.Scattered |=
        scatters(Next) || (Its.Scattered && !shiftsByVariable(Next));
    // Only in a slot does undef have one value for both looks.
    All.Elsewhere |= Its.Elsewhere || !Local || choosesByOperands(Next);
    All.FeedsPhi |= Its.FeedsPhi || (Phi && Pool.holds(*Phi));
    All.NeedsSlot |= Phi ? !Pool.holds(*Phi) : Next.isEHPad();
  }
  return All;
}

/// Whether what \p Load reads stays as it is until \p Last begins.
static bool staysUntil(LoadInst &Load, Instruction &Last,
                       BatchAAResults &Aliases) {
  MemoryLocation Place = MemoryLocation::get(&Load);
  unsigned Distance = 0;
  // Some calls do more than alias analysis tells: they move objects, or begin a
  // scope in which the load's metadata no longer holds.
  auto MayChange = [&](Instruction &I) {
    return (isa<CallBase>(I) && !isa<MemIntrinsic, LifetimeIntrinsic>(I)) ||
           isModSet(Aliases.getModRefInfo(&I, Place));
  };
  for (Instruction *I = Load.getNextNode(); I != &Last; I = I->getNextNode())
    if (++Distance > MaxLoadDistance ||
        (I->mayWriteToMemory() && MayChange(*I)))
      return false;
  return true;
}

/// Counts \p I towards the pass that \p End ends, if there is room for it.
bool Fusion::join(Instruction &I, Instruction &End) {
  Plan &Pass = Plans.find(&End)->second;
  bool Chooses = isa<SelectInst>(I) || choosesByOperands(I);
  bool Carries = carries(I);
  // A carry flag serves one chain at a time.
  if (Pass.Operations == MaxOperations || (Chooses && Pass.Choice) ||
      (Carries && Pass.Carries && B.has(Op::uadd_with_overflow, B.word())))
    return false;
  ++Pass.Operations;
  Pass.Carries += Carries;
  if (Chooses)
    Pass.Choice = &I;
  return true;
}

bool Fusion::mayDefer(Instruction &I, const Readers &Read,
                      BatchAAResults &Aliases) {
  if (!isHuge(B, I.getType()) || Read.NeedsSlot || Read.Depth > MaxDepth)
    return false;
  if (Read.FeedsPhi)
    return isa<TruncInst>(I) && Pool.sizeClass(I.getType()) ==
                                    Pool.sizeClass(I.getOperand(0)->getType());
  if (isFree(I) || !Read.Count)
    return true;
  if (Read.Elsewhere)
    return false;
  assert(Read.Last && "a pass in this block reads it");
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return staysUntil(*Load, *Read.Last, Aliases);
  if (Read.Scattered && carries(I))
    return false;
  return Read.Count == 1 && join(I, *Read.Last);
}

/// Whether \p Load has the limbs where \p Store does, if the address is the
/// same.
static bool liesAlike(const LoadInst &Load, const StoreInst &Store) {
  return Load.getType() == Store.getValueOperand()->getType();
}

void Fusion::findOverlaps(StoreInst &Store, BatchAAResults &Aliases) {
  Plan &Pass = Plans[&Store];
  SmallSetVector<Value *, 16> Sources;
  Sources.insert(Store.getValueOperand());
  bool MovesUp = false, NeedsUpwards = Pass.Carries;
  for (unsigned Next = 0; Next != Sources.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Sources[Next]);
    // All that a shift by a variable reads is read before the first store.
    if (!defers(I) || shiftsByVariable(*I))
      continue;
    Sources.insert_range(I->operands());
    MovesUp |= I->getOpcode() == Instruction::Shl || isFunnelShift(*I);
    NeedsUpwards |= match(I, m_Shr(m_Value(), m_Value())) || isFunnelShift(*I);
    if (auto *Load = dyn_cast<LoadInst>(I))
      Pass.Overlaps.push_back(Load);
  }
  Pass.Upwards = NeedsUpwards || !MovesUp;
  Pass.ReadsBehind = NeedsUpwards && MovesUp;
  erase_if(Pass.Overlaps, [&](LoadInst *Load) {
    AliasResult Alias =
        Aliases.alias(MemoryLocation::get(Load), MemoryLocation::get(&Store));
    return Alias == AliasResult::NoAlias ||
           (Alias == AliasResult::MustAlias && liesAlike(*Load, Store) &&
            !Pass.ReadsBehind);
  });
}

/// What \p Store writes, less any extension, if it is computed in that block
/// and has other uses, all of them later in the block.
static Instruction *findUsedAfter(Builder &B, StoreInst &Store) {
  Value *Stored = Store.getValueOperand(), *V = Stored;
  if (isa<ZExtInst, SExtInst>(V) &&
      !cast<Instruction>(V)->hasPoisonGeneratingFlags())
    V = cast<CastInst>(V)->getOperand(0);
  auto *Result = dyn_cast<BinaryOperator>(V);
  if (!Result || !isHuge(B, V->getType()) || isFree(*Result) ||
      Result->getParent() != Store.getParent() ||
      (V->hasOneUse() && Stored->hasOneUse()))
    return nullptr;
  auto IsLater = [&](User *U) {
    auto *I = cast<Instruction>(U);
    return I == Stored || I == &Store ||
           (I->getParent() == Store.getParent() && Store.comesBefore(I));
  };
  return !V->hasNUsesOrMore(MaxReloads) &&
                 !Stored->hasNUsesOrMore(MaxReloads) &&
                 all_of(V->users(), IsLater) && all_of(Stored->users(), IsLater)
             ? Result
             : nullptr;
}

/// A result that is stored and then used again is loaded for those uses. It can
/// then go straight to the store, and needs no slot.
void Fusion::reloadStored(std::vector<Instruction *> &Visited) {
  DenseMap<Instruction *, Instruction *> Results;
  for (Instruction *I : Visited)
    if (auto *Store = dyn_cast<StoreInst>(I); Store && isStreamed(*I))
      if (Instruction *Result = findUsedAfter(B, *Store))
        Results[I] = Result;
  for (Instruction *I : std::exchange(Visited, {})) {
    Visited.push_back(I);
    Instruction *Result = Results.lookup(I);
    if (!Result)
      continue;
    auto Replace = [&](Value *Old, Instruction *New, Instruction *Except) {
      New->insertAfter(Visited.back());
      New->setDebugLoc(I->getDebugLoc());
      Visited.push_back(New);
      Old->replaceUsesWithIf(New,
                             [&](Use &U) { return U.getUser() != Except; });
    };
    auto *Stored = cast<Instruction>(I->getOperand(0));
    auto *Load = new LoadInst(Stored->getType(), I->getOperand(1), "", false,
                              getLoadStoreAlignment(I));
    Replace(Stored, Load, I);
    if (Result != Stored)
      Replace(Result, new TruncInst(Load, Result->getType()), Stored);
  }
}

void Fusion::plan(std::vector<Instruction *> &Visited) {
  auto IsStreamed = [&](Instruction *I) { return isStreamed(*I); };
  if (none_of(Visited, IsStreamed))
    return;
  Function &F = *Visited[0]->getFunction();
  // New instructions would not know their funclet.
  if (!F.hasPersonalityFn() ||
      !isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())))
    reloadStored(Visited);
  SmallVector<Instruction *, 0> Streamed(
      make_filter_range(Visited, IsStreamed));
  TargetLibraryInfoImpl Routines(B.M.getTargetTriple());
  TargetLibraryInfo Library(Routines, &F);
  AssumptionCache Assumptions(F);
  BasicAAResult Basic(B.DL, F, Library, Assumptions);
  AAResults Analyses(Library);
  Analyses.addAAResult(Basic);
  BatchAAResults Aliases(Analyses);

  // After a longjmp, a value is used again whatever has happened since.
  bool Resumes = F.callsFunctionThatReturnsTwice();
  for (Instruction *I : reverse(Streamed)) {
    Plan Own;
    if (isHuge(B, I->getType()))
      Own.Read = findReaders(*I);
    Own.Deferred = !Resumes && mayDefer(*I, Own.Read, Aliases);
    Plans[I] = Own;
    if (!Own.Deferred && !isFree(*I) && !I->mayReadOrWriteMemory())
      join(*I, *I);
  }
  for (Instruction *I : Streamed)
    if (auto *Store = dyn_cast<StoreInst>(I))
      findOverlaps(*Store, Aliases);
}

Access Fusion::accessOf(Instruction &I) {
  Access A(Get(getLoadStorePointerOperand(&I)), getLoadStoreAlignment(&I));
  A.Origin = &I;
  return A;
}

Stream Fusion::read(Value *V) {
  if (auto It = Streams.find(V); It != Streams.end())
    return It->second;
  Stream Limbs;
  if (defers(V)) {
    Limbs = compute(cast<Instruction>(*V));
  } else if (auto *C = dyn_cast<ConstantInt>(V);
             C && isHuge(B, C->getType()) &&
             !Stream::isSparse(B, C->getValue()) &&
             Stream::reaches(Op::load, B.word(),
                             {B.Owner.On.StackAlignment,
                              B.DL.getDefaultGlobalsAddressSpace()})) {
    const Shape &S = B.integer(alignTo(C->getBitWidth(), B.word().Bits));
    Constant *Whole = ConstantInt::get(S.IR, C->getValue().zext(S.Bits));
    Limbs = Stream::load(S, B.Owner.constantData(B, Whole));
  } else {
    Limbs = Stream::of(Get(V));
  }
  return Streams[V] = Limbs;
}

Stream Fusion::compute(Instruction &I) {
  const Shape &S = B.shape(I.getType());
  Value *First = I.getOperand(0);
  switch (Op O = getOp(I)) {
  case Op::load:
    return Stream::load(S, accessOf(I));
  case Op::trunc:
    return read(First);
  case Op::zext:
  case Op::sext:
    return read(First).extend(B.shape(First->getType()), O == Op::zext
                                                             ? Extension::Zero
                                                             : Extension::Sign);
  case Op::ctpop:
  case Op::ctlz:
  case Op::cttz:
    return Stream::of(read(First).count(O, S))
        .extend(countShape(S), Extension::Zero);
  case Op::select:
    return read(I.getOperand(Picked));
  case Op::smin:
  case Op::smax:
  case Op::umin:
  case Op::umax:
    return read(I.getOperand(Picked - 1));
  case Op::abs:
    return Picked == 1
               ? Stream::of(B.constant(S, 0)).combine(Op::sub, read(First))
               : read(First);
  case Op::mul: {
    bool Second = isShortFactor(B, I.getOperand(1));
    Stream Long = read(I.getOperand(!Second));
    if (auto *Short = dyn_cast<CastInst>(I.getOperand(Second)))
      return Long.times(Get(Short->getOperand(0)), isa<SExtInst>(Short));
    const APInt &C = cast<ConstantInt>(I.getOperand(Second))->getValue();
    unsigned Bits = C.getSignificantBits();
    return Long.times(B.constant(B.integer(Bits), C.trunc(Bits)),
                      C.isNegative());
  }
  case Op::shl:
  case Op::lshr:
  case Op::ashr: {
    Stream X = read(First);
    if (auto *Amount = dyn_cast<ConstantInt>(I.getOperand(1)))
      return X.shift(O, S, Amount->getLimitedValue(S.Bits));
    return X.shift(O, S, read(I.getOperand(1)).finish(countShape(S)));
  }
  case Op::fshl:
  case Op::fshr: {
    unsigned Up = cast<ConstantInt>(I.getOperand(2))->getValue().urem(S.Bits);
    if (O == Op::fshr)
      Up = S.Bits - Up;
    Stream High = read(First).shift(Op::shl, S, Up);
    return High.combine(Op::or_,
                        read(I.getOperand(1)).shift(Op::lshr, S, S.Bits - Up));
  }
  default: {
    Stream X = read(First);
    return X.combine(O, read(I.getOperand(1)));
  }
  }
}

static Val isNegative(const Stream &X, const Shape &S) {
  return ne(X.shift(Op::lshr, S, S.Bits - 1).finish(S.limb()), 0);
}

Val Fusion::takesFirstSide(Instruction &Choice) {
  if (isa<SelectInst>(Choice))
    return Get(Choice.getOperand(0));
  const Shape &S = B.shape(Choice.getType());
  Streams.clear();
  Stream X = read(Choice.getOperand(0));
  auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Choice);
  return Extreme ? X.compare(getOp(Extreme->getPredicate()), S,
                             read(Extreme->getRHS()))
                 : isNegative(X, S);
}

void Fusion::emitPass(Instruction &End, Builder::State Results,
                      function_ref<void()> Emit) {
  auto Side = [&](unsigned Operand) {
    Picked = Operand;
    Streams.clear();
    Emit();
  };
  if (Instruction *Choice = Plans.at(&End).Choice)
    B.when(
        takesFirstSide(*Choice), Results, [&] { Side(1); }, [&] { Side(2); });
  else
    Side(0);
}

/// Compares the addresses that analysis could not tell apart.
Val Fusion::mayOverlap(StoreInst &Store) {
  const Plan &Pass = Plans.at(&Store);
  auto Bounds = [&](Instruction &I) {
    Val Begin = pin(Get(getLoadStorePointerOperand(&I)));
    int64_t Size = B.DL.getTypeStoreSize(getLoadStoreType(&I));
    return std::pair(Begin, Access(Begin, Align()).at(Size).pointer());
  };
  Val Any = B.constant(B.integer(1), 0);
  for (LoadInst *Load : Pass.Overlaps) {
    bool InPlace = liesAlike(*Load, Store) && !Pass.ReadsBehind;
    if (Load->getPointerOperandType() != B.slotPointer().IR ||
        Store.getPointerOperandType() != B.slotPointer().IR ||
        Load->getPointerOperand() == Store.getPointerOperand())
      return B.constant(B.integer(1), 1);
    auto [To, ToEnd] = Bounds(Store);
    auto [From, FromEnd] = Bounds(*Load);
    // In place, a store may also begin behind the load: lower, if the pass goes
    // up through memory.
    bool Rises = Pass.Upwards == B.DL.isLittleEndian();
    Val Meets = ult(From, InPlace && Rises ? To : ToEnd);
    Meets = Meets & ult(To, InPlace && !Rises ? From : FromEnd);
    Any = Any | Meets;
  }
  return freeze(Any);
}

/// Where the pass would store over what it has yet to load, it goes to a slot
/// instead, which is then copied.
void Fusion::lowerStore(StoreInst &Store) {
  const Shape &S = B.shape(Store.getValueOperand()->getType());
  Access Place = accessOf(Store), To = Place;
  Val Overlaps = mayOverlap(Store);
  std::optional<Access> Slot;
  if (!Overlaps.isZero()) {
    To = *(Slot = temporary(S));
    if (!Overlaps.constant()) {
      To.Base = select(Overlaps, To.Base, Place.Base);
      To.Alignment = std::min(To.Alignment, Place.Alignment);
    }
  }
  emitPass(Store, {}, [&] {
    read(Store.getValueOperand()).store(S, To, Plans.at(&Store).Upwards);
  });
  B.when(Overlaps, {}, [&] { Stream::load(S, *Slot).store(S, Place); });
}

/// The exact result has one more bit, which shows the overflow: by being set,
/// or by differing from the sign below it.
Val Fusion::lowerChecked(WithOverflowInst &I) {
  const Shape &S = B.shape(I.getLHS()->getType()),
              &Wide = S.withBits(S.Bits + 1);
  Extension Kind = I.isSigned() ? Extension::Sign : Extension::Zero;
  Op O = I.getBinaryOp() == Instruction::Add ? Op::add : Op::sub;
  Val Exact = LimbArray(Wide).finish(Wide);
  emitPass(I, {}, [&] {
    Stream X = read(I.getLHS()).extend(S, Kind);
    X.combine(O, read(I.getRHS()).extend(S, Kind)).fill(Exact);
  });
  Val Overflowed = isNegative(Stream::of(Exact), Wide);
  if (I.isSigned())
    Overflowed = Overflowed ^ isNegative(Stream::of(Exact), S);
  return B.compose(B.shape(I.getType()), {resize(Exact, S), Overflowed});
}

Val Fusion::reduce(Instruction &I) {
  const Shape &S = B.shape(I.getOperand(0)->getType());
  Stream X = read(I.getOperand(0));
  auto *Compare = dyn_cast<ICmpInst>(&I);
  if (!Compare)
    return X.finish(B.shape(I.getType()));
  auto *C = dyn_cast<ConstantInt>(I.getOperand(1));
  if (bool IfSet;
      C && isSignBitCheck(Compare->getPredicate(), C->getValue(), IfSet)) {
    Val Negative = isNegative(X, S);
    return IfSet ? Negative : ~Negative;
  }
  return X.compare(getOp(I), S, read(I.getOperand(1)));
}

Val Fusion::lower(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    lowerStore(*Store);
    return {};
  }
  if (auto *Checked = dyn_cast<WithOverflowInst>(&I))
    return lowerChecked(*Checked);
  const Shape &S = B.shape(I.getType());
  Val Result;
  if (S.K != Shape::Memory) {
    emitPass(I, &Result, [&] { Result = reduce(I); });
    return Result;
  }
  const Plan &Pass = Plans.at(&I);
  if (Pass.Deferred && isa<TruncInst>(I))
    return resize(Get(I.getOperand(0)), S);
  Result = Pass.Read.FeedsPhi ? Pool.take(I) : LimbArray(S).finish(S);
  unsigned Active = 0;
  emitPass(I, {}, [&] {
    Stream Limbs = compute(I);
    Limbs.fill(Result);
    Active = std::max(Active, Limbs.activeBits(S));
  });
  Result->Known.Active = Active;
  return Result;
}
