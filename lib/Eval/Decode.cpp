//===- Decode.cpp - From functions and constants to steps and lanes -------===//

#include "Machine.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace mvtkit::fuzz;

unsigned Machine::countLanes(Type *T) const {
  switch (T->getTypeID()) {
  case Type::FixedVectorTyID:
    return cast<FixedVectorType>(T)->getNumElements();
  case Type::ScalableVectorTyID:
    return cast<ScalableVectorType>(T)->getMinNumElements() * Options.VScale;
  case Type::ArrayTyID:
    return T->getArrayNumElements() * countLanes(T->getArrayElementType());
  case Type::StructTyID: {
    unsigned Count = 0;
    for (Type *Element : T->subtypes())
      Count += countLanes(Element);
    return Count;
  }
  default:
    return T->isIntOrPtrTy() || T->isFloatingPointTy();
  }
}

static unsigned decodeFlags(const Instruction &I) {
  if (!I.getRawSubclassOptionalData())
    return 0;
  if (isa<OverflowingBinaryOperator, TruncInst>(I))
    return I.hasNoUnsignedWrap() * ScalarOp::NUW |
           I.hasNoSignedWrap() * ScalarOp::NSW;
  if (isa<PossiblyExactOperator>(I))
    return ScalarOp::IsExact;
  if (isa<PossiblyDisjointInst>(I))
    return ScalarOp::Disjoint;
  if (isa<PossiblyNonNegInst>(I))
    return ScalarOp::NonNeg;
  if (isa<ICmpInst>(I))
    return ScalarOp::SameSign;
  if (isa<FPMathOperator>(I))
    return I.hasNoNaNs() * ScalarOp::NoNaNs | I.hasNoInfs() * ScalarOp::NoInfs |
           I.hasNoSignedZeros() * ScalarOp::NoSignedZeros;
  return 0;
}

/// What a `vp.*` intrinsic does to each enabled lane.
static unsigned unpredicated(const VPIntrinsic &VP) {
  if (std::optional<unsigned> Opcode = VP.getFunctionalOpcode())
    return *Opcode;
  if (VP.getIntrinsicID() == Intrinsic::vp_merge)
    return Instruction::Select;
  if (VP.getIntrinsicID() == Intrinsic::vp_is_fpclass)
    return INTRINSIC(is_fpclass);
  return codeOf(VP.getFunctionalIntrinsicID().value_or(VP.getIntrinsicID()));
}

static const fltSemantics *formatOf(Type *T) {
  return T->isFPOrFPVectorTy() ? &T->getScalarType()->getFltSemantics()
                               : nullptr;
}

ScalarOp mvtkit::fuzz::decodeScalarOp(const Instruction &I,
                                      const DataLayout &DL) {
  ScalarOp Op;
  Op.Code = I.getOpcode();
  Op.Arity = I.getNumOperands();
  Op.Flags = decodeFlags(I);
  if (auto *Compare = dyn_cast<CmpInst>(&I))
    Op.Predicate = Compare->getPredicate();
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Op.Code = codeOf(Call->getIntrinsicID());
    Op.Arity = Call->arg_size();
    if (auto *VP = dyn_cast<VPIntrinsic>(Call)) {
      Op.Code = unpredicated(*VP);
      Op.Arity -= VP->getMaskParam() ? 2 : 1;
      if (auto *Compare = dyn_cast<VPCmpIntrinsic>(VP)) {
        Op.Predicate = Compare->getPredicate();
        --Op.Arity;
      }
    }
    // The environment is always the default one.
    if (auto *Strict = dyn_cast<ConstrainedFPIntrinsic>(Call);
        Strict &&
        is_contained(
            {RoundingMode::Dynamic, RoundingMode::NearestTiesToEven},
            Strict->getRoundingMode().value_or(RoundingMode::Dynamic))) {
      const OpInfo &Base = getInfo(rowOf(Op.Code).Base);
      Op.Code = Base.IntrinsicID ? codeOf(Base.IntrinsicID) : Base.Opcode;
      Op.Arity = Strict->getNonMetadataArgCount();
      if (auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(Strict))
        Op.Predicate = Compare->getPredicate();
    }
  }
  Type *T = I.getType();
  if (T->isStructTy() && T->getStructNumElements())
    T = T->getStructElementType(0);
  Type *Element = T->getScalarType();
  if (Element->isIntegerTy())
    Op.Width = Element->getIntegerBitWidth();
  else if (Element->isPointerTy() || Element->isFloatingPointTy())
    Op.Width = DL.getTypeSizeInBits(Element);
  Op.To = formatOf(T);
  Op.From = Op.Arity ? formatOf(I.getOperand(0)->getType()) : nullptr;
  if (Op.Code == Instruction::ICmp &&
      I.getOperand(0)->getType()->isPtrOrPtrVectorTy())
    Op.AddressBits = DL.getAddressSizeInBits(I.getOperand(0)->getType());
  // These are casts by other names.
  if (Op.Code == INTRINSIC(convert_from_fp16)) {
    Op.Code = Instruction::FPExt;
    Op.From = &APFloat::IEEEhalf();
  } else if (Op.Code == INTRINSIC(convert_to_fp16)) {
    Op.Code = Instruction::FPTrunc;
    Op.To = &APFloat::IEEEhalf();
  } else if (Op.Code == INTRINSIC(fptrunc_round)) {
    Metadata *Mode = cast<MetadataAsValue>(I.getOperand(1))->getMetadata();
    Op.Code = Instruction::FPTrunc;
    Op.Rounding = *convertStrToRoundingMode(cast<MDString>(Mode)->getString());
    Op.Arity = 1;
  }
  return Op;
}

static bool isLaneWise(unsigned Code) {
  switch (Code) {
  case Instruction::ICmp:
  case Instruction::FCmp:
  case Instruction::FNeg:
  case Instruction::Select:
  case Instruction::Freeze:
  case INTRINSIC(sincos):
  case INTRINSIC(lround):
  case INTRINSIC(llround):
  case INTRINSIC(ptrmask):
  case INTRINSIC(expect):
  case INTRINSIC(expect_with_probability):
  case INTRINSIC(launder_invariant_group):
  case INTRINSIC(strip_invariant_group):
  case INTRINSIC(threadlocal_address):
    return true;
  default:
    if (Code >= codeOf(0))
      return isTriviallyVectorizable(Code - codeOf(0)) ||
             !rowOf(Code).operands().empty();
    return Instruction::isBinaryOp(Code) ||
           (Instruction::isCast(Code) && Code != Instruction::BitCast);
  }
}

static bool isWord(const Value *V) {
  return V->getType()->isIntegerTy() &&
         V->getType()->getIntegerBitWidth() <= 64;
}

static bool restricts(const AttributeList &Attributes) {
  return Attributes.hasAttrSomewhere(Attribute::NoUndef) ||
         Attributes.hasAttrSomewhere(Attribute::Range) ||
         Attributes.hasAttrSomewhere(Attribute::NoFPClass) ||
         Attributes.hasAttrSomewhere(Attribute::NonNull) ||
         Attributes.hasAttrSomewhere(Attribute::Alignment);
}

void Machine::decodeStep(const Instruction &I, Step &S) {
  S.I = &I;
  S.Op = decodeScalarOp(I, DL);
  auto *Call = dyn_cast<CallBase>(&I);
  if (isa<BranchInst, SwitchInst>(I)) {
    S.Does = Step::Jump;
  } else if (isa<ReturnInst>(I)) {
    S.Does = Step::Return;
  } else if (Call && !isa<IntrinsicInst>(I)) {
    S.Does = Step::Call;
    const Function *Callee = Call->getCalledFunction();
    S.Restricted = !Callee || restricts(Callee->getAttributes());
  } else if (isLaneWise(S.Op.Code) &&
             (Call || !I.getType()->isAggregateType())) {
    bool IsScalar = S.Result.Count == 1 && !isa<VPIntrinsic>(I);
    S.Does = IsScalar ? Step::Scalar : Step::LaneWise;
    if (IsScalar && !Call && !S.Op.Flags && isWord(&I) &&
        isWord(I.getOperand(0)))
      S.Does = Step::Word;
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
             GEP && GEP->getNumIndices() == 1 && isWord(I.getOperand(1)) &&
             !I.getType()->isVectorTy() && S.Op.Width <= 64 &&
             S.Op.Width == DL.getIndexTypeSizeInBits(I.getType())) {
    uint64_t Stride = sizeOf(DL.getTypeAllocSize(GEP->getSourceElementType()));
    S.Stride = Stride;
    S.Does = S.Stride == Stride ? Step::Offset : Step::Other;
  }
  if (Call)
    S.Restricted |= restricts(Call->getAttributes());
}

void Machine::appendConstant(const Constant *C, std::vector<Lane> &To) {
  Type *T = C->getType();
  unsigned Count = countLanes(T);
  if (!Count)
    return;
  if (auto *Integer = dyn_cast<ConstantInt>(C)) {
    To.insert(To.end(), Count, Integer->getValue());
  } else if (auto *Float = dyn_cast<ConstantFP>(C)) {
    To.insert(To.end(), Count, Float->getValue().bitcastToAPInt());
  } else if (T->isScalableTy() && T->isVectorTy() &&
             (isa<UndefValue>(C) || C->getSplatValue())) {
    const Constant *Element =
        isa<PoisonValue>(C)  ? PoisonValue::get(T->getScalarType())
        : isa<UndefValue>(C) ? UndefValue::get(T->getScalarType())
                             : C->getSplatValue();
    for (unsigned I = 0; I != Count; ++I)
      appendConstant(Element, To);
  } else if (auto *Expression = dyn_cast<ConstantExpr>(C)) {
    std::vector<Lane> Frame;
    SmallVector<Slot> Slots;
    for (const Value *Operand : Expression->operands()) {
      Slots.push_back({unsigned(Frame.size()), countLanes(Operand->getType())});
      appendConstant(cast<Constant>(Operand), Frame);
    }
    To.resize(To.size() + Count);
    Values V{Frame.data(), Slots, Lanes(To).take_back(Count)};
    Instruction *I = Expression->getAsInstruction();
    Step S;
    decodeStep(*I, S);
    S.Does <= Step::LaneWise ? runLaneWise(S, V) : runOther(S, V);
    I->deleteValue();
  } else if (T->isVectorTy() || T->isAggregateType()) {
    uint64_t Elements = T->isVectorTy()  ? Count
                        : T->isArrayTy() ? T->getArrayNumElements()
                                         : T->getStructNumElements();
    for (uint64_t I = 0; I != Elements; ++I)
      appendConstant(C->getAggregateElement(I), To);
  } else if (isa<UndefValue>(C)) {
    To.push_back(isa<PoisonValue>(C) ? Lane::poison(widthOf(T))
                                     : arbitrary(widthOf(T)));
  } else if (auto *Alias = dyn_cast<GlobalAlias>(C)) {
    appendConstant(Alias->getAliasee(), To);
  } else {
    uint64_t Address = Addresses.lookup(dyn_cast<GlobalValue>(C));
    if (!Address && !C->isNullValue())
      stop(Outcome::Unsupported, "the value of '" + C->getName() + "'");
    To.emplace_back(APInt(widthOf(T), Address));
  }
}

/// Each run gives each variable the same address, since frames hold those.
void Machine::createGlobals() {
  for (const GlobalVariable &G : M.globals())
    if (G.hasInitializer())
      Addresses[&G] = Mem.allocate(DL.getTypeAllocSize(G.getValueType()),
                                   DL.getPreferredAlign(&G));
  for (const GlobalVariable &G : M.globals()) {
    if (!G.hasInitializer() || !isRunning())
      continue;
    std::vector<Lane> Value;
    appendConstant(G.getInitializer(), Value);
    store(APInt(64, Addresses[&G]), G.getValueType(), {}, Value.data());
    if (G.isConstant())
      Mem.protect(Addresses[&G]);
  }
}

Code &Machine::decode(const Function &F) {
  std::unique_ptr<Code> &Known = Decoded[&F];
  if (Known)
    return *Known;
  Known = std::make_unique<Code>();
  Code &C = *Known;

  unsigned Size = F.getInstructionCount(), NumLanes = 0, NumSteps = 0;
  DenseMap<const Value *, Slot> Slots(Size + Size / 2);
  auto Place = [&](const Value &V) {
    if (unsigned Count = countLanes(V.getType()))
      NumLanes += (Slots[&V] = {NumLanes, Count}).Count;
  };
  for (const Argument &A : F.args())
    Place(A);
  for (const BasicBlock &Block : F) {
    Slots[&Block] = {NumSteps, 0};
    for (const Instruction &I : Block) {
      Place(I);
      NumSteps += !isa<PHINode>(I);
    }
  }
  C.Frame.reserve(NumLanes + Size / 2);
  C.Frame.resize(NumLanes);
  C.Steps.reserve(NumSteps);
  C.Operands.reserve(2 * NumSteps);

  auto Find = [&](const Value *V) -> Slot {
    auto It = Slots.find(V);
    if (It != Slots.end())
      return It->second;
    if (!isa<Constant>(V))
      return {};
    Slot S{unsigned(C.Frame.size()), countLanes(V->getType())};
    appendConstant(cast<Constant>(V), C.Frame);
    // Each use of `undef` has a value of its own.
    return isa<ConstantInt>(V) ? Slots[V] = S : S;
  };

  for (const BasicBlock &Block : F) {
    for (const Instruction &I : Block) {
      if (isa<PHINode>(I))
        continue;
      Step &S = C.Steps.emplace_back();
      S.Result = Slots.lookup(&I);
      decodeStep(I, S);
      if (S.Does == Step::Word || S.Does == Step::Offset)
        C.Frame[S.Result.Offset] = APInt(S.Op.Width, 0);
      S.FirstOperand = C.Operands.size();
      S.NumOperands = I.getNumOperands();
      for (const Value *Operand : I.operands())
        C.Operands.push_back(Find(Operand));
    }
    C.Steps.back().FirstEdge = C.Edges.size();
    for (const BasicBlock *Next : successors(&Block)) {
      unsigned First = C.Copies.size();
      for (const PHINode &Phi : Next->phis()) {
        Slot To = Find(&Phi), From = Find(Phi.getIncomingValueForBlock(&Block));
        for (unsigned I = 0; I != To.Count; ++I)
          C.Copies.emplace_back(To.Offset + I, From.Offset + I);
      }
      C.Edges.push_back(
          {Slots[Next].Offset, First, unsigned(C.Copies.size()) - First});
    }
  }
  return C;
}
