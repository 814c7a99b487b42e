//===- Emit.cpp - Create legal instructions -------------------------------===//
//
// Operations on leaves are folded where constants and known bits decide them,
// and otherwise emitted with what is known of their result.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Builder.h"
#include "Legalize/Core/Host.h"
#include "Legalize/Core/Request.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The literal in \p V. Constant expressions are not worth growing.
static Constant *getLiteral(Val V) {
  auto *C = dyn_cast<Constant>(V.value());
  if (!C || V->Splat || isa<ConstantData>(C))
    return C;
  return isa<ConstantVector>(C) && !C->containsConstantExpression() ? C
                                                                    : nullptr;
}

static Val foldCompare(CmpInst::Predicate P, Val A, Val B,
                       const Shape &Result) {
  if (A->Splat && B->Splat)
    return Result.B.constant(Result,
                             ICmpInst::compare(*A->Splat, *B->Splat, P));
  if (A.value() == B.value())
    return Result.B.constant(Result, CmpInst::isTrueWhenEqual(P));
  if (A->Splat) {
    std::swap(A, B);
    P = CmpInst::getSwappedPredicate(P);
  }
  if (!B->Splat)
    return {};
  // Against a constant, the ends of the range of A decide.
  const APInt &C = *B->Splat;
  unsigned Bits = A.bits(), Active = A->Known.Active;
  APInt Least = APInt::getZero(Bits), Most = APInt::getLowBitsSet(Bits, Active);
  if (ICmpInst::isEquality(P))
    return C.ugt(Most) ? Result.B.constant(Result, P == CmpInst::ICMP_NE)
                       : Val();
  if (CmpInst::isSigned(P) && Active == Bits) {
    Least = APInt::getSignedMinValue(Bits);
    Most = APInt::getSignedMaxValue(Bits);
  }
  bool Holds = ICmpInst::compare(Least, C, P);
  return Holds == ICmpInst::compare(Most, C, P)
             ? Result.B.constant(Result, Holds)
             : Val();
}

static Val foldBinary(Op O, unsigned Opcode, Val A, Val B) {
  const Shape &S = A.shape();
  if (A->Splat && Instruction::isCommutative(Opcode))
    std::swap(A, B);
  if (A->Splat && A->Splat->isZero() && O != Op::sub)
    return A;
  if (!B->Splat)
    return {};
  const APInt &C = *B->Splat;
  switch (O) {
  case Op::and_:
    if (C.countr_zero() >= A->Known.Active)
      return S.B.constant(S, 0);
    return C.countr_one() >= A->Known.Active ? A : Val();
  case Op::mul:
    return C.isZero() ? B : C.isOne() ? A : Val();
  case Op::udiv:
  case Op::sdiv:
    // Dividing by -1 could trap on a padding lane.
    return C.isOne() ? A : O == Op::sdiv && C.isAllOnes() ? -A : Val();
  case Op::urem:
  case Op::srem:
    return C.isOne() || (O == Op::srem && C.isAllOnes()) ? S.B.constant(S, 0)
                                                         : Val();
  case Op::or_:
    if (C.isAllOnes())
      return B;
    break;
  case Op::ashr:
    if (A->Known.Significant == 1)
      return A;
    if (A->Known.Active == S.Bits)
      break;
    [[fallthrough]];
  case Op::lshr:
    if (C.uge(A->Known.Active))
      return S.B.constant(S, 0);
    break;
  default:
    break;
  }
  return C.isZero() ? A : Val();
}

Val Builder::fold(Op O, ArrayRef<Val> Args, const Shape &Result) {
  if (O == Op::select) {
    if (Args[0]->Splat)
      return Args[0]->Splat->isOne() ? Args[1] : Args[2];
    return Args[1].value() == Args[2].value() ? Args[1] : Val();
  }
  if (Args.size() == 2 && Args[0].value() != Args[1].value() &&
      !isa<Constant>(Args[0].value()) && !isa<Constant>(Args[1].value()))
    return {};
  if (!Result.Type.isInteger() || Args.empty() ||
      !Args[0].shape().Type.isInteger())
    return {};
  const OpInfo &Info = getInfo(O);
  if (Info.Base == Op::icmp && Info.Kind == OpKind::Compare)
    return foldCompare(CmpInst::Predicate(Info.Predicate), Args[0], Args[1],
                       Result);

  Constant *First = getLiteral(Args[0]), *Folded = nullptr;
  if (O == Op::zext || O == Op::sext || O == Op::trunc) {
    if (auto *Cast = dyn_cast<CastInst>(Args[0].value());
        isa_and_nonnull<ZExtInst, SExtInst>(Cast) &&
        Cast->getSrcTy() == Result.IR)
      return leaf(Result, Cast->getOperand(0));
    if (First)
      Folded = ConstantFoldCastInstruction(Info.Opcode, First, Result.IR);
  } else if (Instruction::isBinaryOp(Info.Opcode)) {
    Constant *Second = First ? getLiteral(Args[1]) : nullptr;
    if (!Second)
      return foldBinary(O, Info.Opcode, Args[0], Args[1]);
    Folded = ConstantFoldBinaryInstruction(Info.Opcode, First, Second);
  }
  return Folded ? leaf(Result, Folded) : Val();
}

/// What is known of the result of an integer operation.
static Facts deduce(Op O, ArrayRef<Val> Args, unsigned Bits) {
  Facts A = Args[O == Op::select]->Known;
  Facts B = Args.back()->Known;
  unsigned Active = std::max(A.Active, B.Active);
  unsigned Significant = std::max(A.Significant, B.Significant);
  unsigned Amount =
      Args.back()->Splat ? Args.back()->Splat->getLimitedValue(Bits) : 0;
  auto Less = [&](unsigned N) { return N > Amount ? N - Amount : 0; };
  switch (O) {
  case Op::and_:
  case Op::umin:
    return {std::min(A.Active, B.Active), Significant};
  case Op::or_:
  case Op::xor_:
  case Op::select:
  case Op::umax:
  case Op::smin:
  case Op::smax:
    return {Active, Significant};
  case Op::add:
    return {Active + 1, Significant + 1};
  case Op::sub:
    return {Bits, Significant + 1};
  case Op::mul:
    return {A.Active + B.Active, A.Significant + B.Significant};
  case Op::udiv:
    return {A.Active, Bits};
  case Op::urem:
    return {std::min(A.Active, B.Active), Bits};
  case Op::srem:
    return {Bits, std::min(A.Significant, B.Significant)};
  case Op::shl:
    return Amount ? Facts{A.Active + Amount, A.Significant + Amount}
                  : Facts{Bits, Bits};
  case Op::lshr:
    return {Less(A.Active), Bits};
  case Op::ashr:
    return {A.Active < Bits ? Less(A.Active) : Bits,
            std::max(Less(A.Significant), 1u)};
  case Op::zext:
    return {A.Active, Bits};
  case Op::sext:
    return {A.Active < Args[0].bits() ? A.Active : Bits, A.Significant};
  case Op::trunc:
    return A;
  case Op::ctpop:
  case Op::ctlz:
  case Op::cttz:
    return {unsigned(bit_width(Bits)), Bits};
  default:
    return {Bits, Bits};
  }
}

bool Builder::isNative(Op O, ArrayRef<Val> Args, const Shape &Result) const {
  const OpInfo &Info = getInfo(O);
  bool ByConstant = T.dependsOnConstant(O);
  if (Instruction::isBinaryOp(Info.Opcode) && !ByConstant)
    return has(O, Result) && Args[1].isLeaf();
  for (Val V : Args)
    if (!V.isLeaf() && !isFixedType(O, V.shape().Type, false))
      return false;
  auto IsLegal = [&](const Shape::Member &Field) {
    return Field.S->isLeaf() || isFixedType(O, Field.S->Type, true);
  };
  bool Several = Result.K == Shape::Aggregate;
  if (Several ? !all_of(Result.Members, IsLegal) : !IsLegal({&Result}))
    return false;

  if (Info.Kind == OpKind::Conversion)
    return Rules.allowsConversion(O, Result.Type, Args[0].shape().Type);
  // Whatever the table says, no one instruction does these.
  if (Info.isPattern() || (O == Op::bswap && Result.Bits % 16) ||
      (O == Op::vscale && VScale))
    return false;
  if (ByConstant)
    return Rules.allows(Question(O, Args, Result));
  if (Info.KeyOperand >= 0)
    return has(O, Args[Info.KeyOperand].shape());
  return has(O, Several && O != Op::select ? Result.member(0) : Result);
}

static Value *wholeOf(Val V) {
  return V.isLeaf() ? V.value() : glue(V, V.shape().IR);
}

Val Builder::hide(Val C) {
  Val V = leaf(C.shape(), insert(new FreezeInst(C.value())));
  V->Known = C->Known;
  V->Frozen = true;
  return V;
}

Val Builder::emitPattern(Op O, ArrayRef<Val> Args, const Shape &Result) {
  SmallVector<Value *, 3> Operands;
  bool Pinned = true;
  for (auto [I, Arg] : enumerate(Args)) {
    Val V = usesTwice(O, I) ? pin(Arg) : Arg;
    Operands.push_back(wholeOf(V));
    Pinned &= V->Pinned;
  }
  bool Several = Result.K == Shape::Aggregate;
  SmallVector<Val, 2> Results;
  auto Insert = [&](Instruction *I) -> Value * { return insert(I); };
  auto Call = [&](Intrinsic::ID ID, Type *Ty, ArrayRef<Value *> In) -> Value * {
    return intrinsic(ID, Ty, In);
  };
  for (Value *V : buildPattern(O, (Several ? Result.member(0) : Result).IR,
                               Operands, {Insert, Call})) {
    Results.push_back(
        unglue(Several ? Result.member(Results.size()) : Result, V));
    Results.back()->Pinned = Pinned && Results.back().isLeaf();
  }
  return Several ? compose(Result, Results) : Results[0];
}

Val Builder::emit(Op O, ArrayRef<Val> Args, const Shape &Result) {
  const OpInfo &Info = getInfo(O);
  if (O == Op::freeze)
    return freeze(Args[0]);
  if (Info.isPattern())
    return emitPattern(O, Args, Result);
  SmallVector<Value *, 4> Values(map_range(Args, wholeOf));
  auto Arg = [&](unsigned I) { return Values[I]; };
  Instruction *I;
  if (Info.IntrinsicID) {
    // The fields may be fixed vectors that stand for scalable ones.
    I = intrinsic(
        Info.IntrinsicID,
        Result.K == Shape::Aggregate
            ? structOf(map_to_vector(Result.Members,
                                     [](Shape::Member M) { return M.S; }))
                  .IR
            : Result.IR,
        Values);
  } else {
    if (Instruction::isBinaryOp(Info.Opcode))
      I = BinaryOperator::Create(Instruction::BinaryOps(Info.Opcode), Arg(0),
                                 Arg(1));
    else if (Instruction::isCast(Info.Opcode))
      I = CastInst::Create(Instruction::CastOps(Info.Opcode), Arg(0),
                           Result.IR);
    else if (O == Op::select)
      I = SelectInst::Create(Arg(0), Arg(1), Arg(2));
    else if (O == Op::fneg)
      I = UnaryOperator::CreateFNeg(Arg(0));
    else if (O == Op::extractelement)
      I = ExtractElementInst::Create(Arg(0), Arg(1));
    else if (O == Op::insertelement)
      I = InsertElementInst::Create(Arg(0), Arg(1), Arg(2));
    else if (Info.Base == Op::icmp)
      I = new ICmpInst(CmpInst::Predicate(Info.Predicate), Arg(0), Arg(1));
    else
      I = new FCmpInst(CmpInst::Predicate(Info.Predicate), Arg(0), Arg(1));
  }
  if (FMF.any() && isa<FPMathOperator>(I))
    I->setFastMathFlags(FMF);
  if (!Info.IntrinsicID)
    I = share(I);
  if (!Result.isLeaf())
    return unglueResult(Result, I);

  Val V = leaf(Result, I);
  V->Pinned |= all_of(Args, [](Val A) { return A->Pinned; });
  if (Result.Bits > 1 && Result.Type.isInteger() && !Args.empty() &&
      Args[0]->V) {
    Facts Known = deduce(O, Args, Result.Bits);
    V->Known.Active = std::min(Known.Active, Result.Bits);
    V->Known.Significant =
        std::min({Known.Significant, Known.Active + 1, Result.Bits});
  }
  return V;
}

CallInst *Builder::intrinsic(Intrinsic::ID ID, Type *Result,
                             ArrayRef<Value *> Args) {
  SmallVector<Type *, 4> Params;
  for (Value *V : Args)
    Params.push_back(V->getType());
  FunctionType *Signature = FunctionType::get(Result, Params, false);
  Function *&Callee = Declared[{ID, Signature}];
  if (!Callee) {
    SmallVector<Type *, 4> Overloads;
    Intrinsic::getIntrinsicSignature(ID, Signature, Overloads);
    Callee = Intrinsic::getOrInsertDeclaration(&M, ID, Overloads);
  }
  CallInst *Call = insert(CallInst::Create(Callee, Args));
  if (F->hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  return Call;
}

void Builder::insertInstruction(Instruction *I) {
  I->insertInto(Block, Position);
  if (Location)
    I->setDebugLoc(Location);
  Created.push_back(I);
  // It may have the address of a pin that was taken back.
  if (isa<FreezeInst>(I))
    Pins.erase(I);
}

/// How far to look for an equal instruction: among the latest users of an
/// operand, and back through the block.
constexpr unsigned MaxUsersSearched = 8, MaxDistance = 256;

/// Use lists do the work of a table of values. They have the latest user first,
/// and forget what is taken back. What is shared is the instruction and not its
/// handle, so facts that hold for one request do not reach the other.
Instruction *Builder::findTwin(Instruction &I) const {
  Value *Key = nullptr;
  ArrayRef<Instruction *> Own = Created;
  for (Value *V : I.operands()) {
    // overlaySlots() must see all that a step derives from a slot.
    if (isa<AllocaInst>(V) && Slots.References.contains(V))
      Own = ArrayRef(Created).drop_front(StepStart);
    if (isa<Constant>(V))
      continue;
    if (V->hasOneUse())
      return nullptr;
    Key = Key ? Key : V;
  }
  if (!Key)
    return nullptr;
  auto IsNear = [](auto &&Range, const Instruction *Wanted) {
    unsigned Distance = 0;
    for (const Instruction *Next : Range)
      if (Next == Wanted || ++Distance == MaxDistance)
        return Next == Wanted;
    return false;
  };
  unsigned Searched = 0;
  for (User *U : Key->users()) {
    if (++Searched > MaxUsersSearched)
      break;
    // One of the program's own instructions may be about to be erased.
    auto *Twin = cast<Instruction>(U);
    if (Twin->getOpcode() == I.getOpcode() && Twin->getParent() == Block &&
        Twin->getOperand(0) == I.getOperand(0) && Twin->isIdenticalTo(&I) &&
        IsNear(reverse(Own), Twin) &&
        IsNear(make_pointer_range(reverse(before())), Twin))
      return Twin;
  }
  return nullptr;
}

Instruction *Builder::share(Instruction *I) {
  assert(!I->getParent() && !I->mayReadOrWriteMemory() && !isa<PHINode>(I) &&
         "its operands alone must decide its result");
  Instruction *Twin = findTwin(*I);
  if (!Twin)
    return insert(I);
  I->deleteValue();
  return Twin;
}

Val Builder::emitFreeze(Val V, bool OnlyPins) {
  Value *Freeze = V.value();
  size_t Before = Created.size();
  if (!isa<FreezeInst>(Freeze))
    Freeze = share(new FreezeInst(Freeze));
  if (!OnlyPins && !isPricing())
    Pins.erase(Freeze);
  else if (OnlyPins && Created.size() != Before)
    Pins.insert(Freeze);
  Val Result = leaf(V.shape(), Freeze);
  Result->Frozen = !OnlyPins;
  return Result;
}

void Builder::retain(Instruction *I) {
  assert(!isAttempting() && "it could not be taken back");
  Retained.insert(I);
}

Val Builder::vscale(const Shape &S) {
  if (VScale)
    return constant(S, assumeVScale());
  const Shape &Register = index().limb();
  Val V = leaf(Register, intrinsic(Intrinsic::vscale, Register.IR, {}));
  V->Pinned = V->Frozen = true;
  return zext(V, S);
}

Index Builder::count(const Shape &S, unsigned N) {
  return S.isScalable() && N ? Index(vscale(index()) * N) : Index(N);
}

void Builder::beginFunction(Function &Fn) {
  F = &Fn;
  Block = LastRest = nullptr;
  Location = {};
  Funclet = nullptr;
  InHelper = false;
  FMF = {};
}

void Builder::endFunction() {
  sweep();
  Pins.clear();
  Retained.clear();
  Created.clear();
  Nodes.Reset();
  Slots = SlotState();
  StepStart = 0;
  IsCrowded = false;
}

Val Builder::fail(const Shape &Result, const Twine &Why, Finding::Kind Code) {
  Failed = true;
  if (!Pricing)
    Owner.fail(Why, Code);
  return poison(Result);
}
