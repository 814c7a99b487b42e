//===- Instance.cpp - A well-typed instance of any operation --------------===//
//
// Planning finds the operands' types and roles, and may fail. Building then
// cannot. A predicated or constrained form is planned as its base.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/FuzzMutate/Operations.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

namespace {

class Instance {
public:
  Instance(IRBuilderBase &B, Op O, Type *T, Type *Other, OperandSource &Source)
      : B(B), DL(B.GetInsertBlock()->getDataLayout()), Source(Source), O(O),
        Info(getInfo(O)), T(T), Element(T->getScalarType()), Other(Other),
        Vector(dyn_cast<VectorType>(T)), Result(T) {}

  bool plan();
  Value *build();

private:
  struct Operand {
    Type *Ty;
    Role Use;
    Value *Literal;
  };

  bool planBase(Op Base);
  bool planOperands(const OpInfo &Row);
  bool planInteger(Op Base);
  bool planFloat(Op Base);
  bool planConversion(Op Base);
  bool planBitcast();
  bool planVector(Op Base);
  bool planMemory(Op Base);
  bool planHistogram();
  bool planAtomic();
  bool planPredicated();
  Value *buildInstruction(ArrayRef<Value *> Args);
  Value *buildSteps(ArrayRef<Value *> Args);

  bool add(Type *Ty, Role Use = {}, unsigned Count = 1) {
    Operands.append(Count, {Ty, Use, nullptr});
    return Ty;
  }
  bool addLiteral(Value *V) {
    Operands.push_back({V->getType(), {}, V});
    return true;
  }
  bool addString(StringRef Text) {
    LLVMContext &C = B.getContext();
    return addLiteral(MetadataAsValue::get(C, MDString::get(C, Text)));
  }
  bool addAddress(Type *Pointee, bool PerLane = false);
  /// A lane number or count.
  Role upToLanes(int Slack) const {
    return {Role::UpTo, lanes(), T->isScalableTy(), Slack};
  }
  bool returns(Type *Ty) { return (Result = Ty); }

  /// The second scalar type.
  Type *partner(function_ref<bool(Type *)> Fits);
  Type *integer(unsigned MinBits, unsigned MaxBits = UINT_MAX) {
    return partner([&](Type *Ty) {
      return Ty->isIntegerTy() && Ty->getIntegerBitWidth() >= MinBits &&
             Ty->getIntegerBitWidth() <= MaxBits;
    });
  }
  Type *like(Type *Scalar) const {
    return Scalar ? T->getWithNewType(Scalar) : nullptr;
  }
  Type *mask() const { return like(B.getInt1Ty()); }
  Type *withLanes(unsigned Count) const {
    return VectorType::get(Element, Count, T->isScalableTy());
  }
  unsigned lanes() const {
    return Vector ? Vector->getElementCount().getKnownMinValue() : 1;
  }
  unsigned width() const { return DL.getTypeSizeInBits(Element); }
  bool isInteger() const { return Element->isIntegerTy(); }
  bool isFloat() const { return Element->isFloatingPointTy(); }
  bool isMatrix() const {
    return isa<FixedVectorType>(T) && (isInteger() || isFloat());
  }

  IRBuilderBase &B;
  const DataLayout &DL;
  OperandSource &Source;
  Op O;
  const OpInfo &Info;
  Type *T, *Element, *Other;
  VectorType *Vector;
  Type *Result;
  SmallVector<Operand, 6> Operands;
  CmpInst::Predicate Predicate = CmpInst::BAD_ICMP_PREDICATE;
  Align Alignment;
};

} // namespace

Type *Instance::partner(function_ref<bool(Type *)> Fits) {
  if (!Other)
    return Source.chooseType(Fits);
  return Fits(Other->getScalarType()) ? Other->getScalarType() : nullptr;
}

bool Instance::addAddress(Type *Pointee, bool PerLane) {
  Align Natural = std::min(DL.getABITypeAlign(Pointee), Align(16));
  Alignment = Natural;
  if (Info.Kind == OpKind::Atomic)
    Alignment = Align(width() / 8);
  else if (unsigned Shift = Source.choose(7); Shift > 1)
    Alignment = Align(1 << (Shift - 2));
  return add(PerLane ? like(B.getPtrTy()) : B.getPtrTy(),
             {Role::Address, 0, false, 0, Pointee, Alignment});
}

bool Instance::planOperands(const OpInfo &Row) {
  unsigned Scale = 0;
  if (Row.Operands[2] == OperandRole::Scale) {
    unsigned Scales = width() + (Row.Extension == Extension::Zero);
    Scale = (Scales / 2 + Source.choose(Scales)) % Scales;
  }
  Role Plain;
  if (Row.TrapsOnOverflow)
    Plain = {Role::Short,
             Row.divides() ? width() - Scale : (width() + Scale) / 2};
  return all_of(Row.operands(), [&](OperandRole Operand) {
    switch (Operand) {
    case OperandRole::Value:
      return add(T, Plain);
    case OperandRole::Divisor:
      return add(T, {Role::Divisor});
    case OperandRole::Amount:
      return add(T, {Role::UpTo, width() - 1});
    case OperandRole::Carry:
      return add(mask());
    case OperandRole::Flag:
      return addLiteral(B.getInt1(Source.choose(2)));
    case OperandRole::Scale:
      return addLiteral(B.getInt32(Scale));
    case OperandRole::Classes:
      return addLiteral(B.getInt32(Source.choose(1024) ^ fcNormal));
    case OperandRole::Exponent: {
      uint64_t Range =
          APFloat::semanticsMaxExponent(Element->getFltSemantics());
      return Row.IntrinsicID == Intrinsic::powi
                 ? add(B.getInt32Ty(), {Role::Near, 6})
                 : add(like(integer(8)), {Role::Near, 2 * Range});
    }
    case OperandRole::None:
      break;
    }
    llvm_unreachable("operands() ends before None");
  });
}

bool Instance::planInteger(Op Base) {
  if (getInfo(Base).TwoTypes) {
    // As for a conversion, the type is the source if it can be.
    if (Type *To = integer(width() + 1))
      return add(T, {}, 2) && returns(like(To));
    return add(like(integer(1, width() - 1)), {}, 2);
  }
  if (getInfo(Base).ReportsOverflow)
    Result = StructType::get(T, mask());
  return (Base != Op::bswap || width() % 16 == 0) &&
         planOperands(getInfo(Base)) &&
         ((Base != Op::scmp && Base != Op::ucmp) || returns(like(integer(2))));
}

bool Instance::planFloat(Op Base) {
  if (Base == Op::frexp) {
    Type *Exponent = like(integer(16));
    return Exponent && add(T) && returns(StructType::get(T, Exponent));
  }
  if (Base == Op::is_fpclass)
    Result = mask();
  else if (is_contained({Op::modf, Op::sincos, Op::sincospi}, Base))
    Result = StructType::get(T, T);
  return planOperands(getInfo(Base));
}

/// Whether \p Base can take the scalar type \p From to \p To.
static bool converts(Op Base, Type *From, Type *To, const DataLayout &DL) {
  switch (Base) {
  case Op::convert_from_fp16:
    return From->isIntegerTy(16) && (To->isFloatTy() || To->isDoubleTy());
  case Op::convert_to_fp16:
    return converts(Op::convert_from_fp16, To, From, DL);
  case Op::fptrunc_round:
    return converts(Op::fptrunc, From, To, DL);
  case Op::ptrtoaddr:
    return From->isPointerTy() && To == DL.getAddressType(From);
  default:
    if (unsigned Opcode = getInfo(Base).Opcode)
      return CastInst::castIsValid(Instruction::CastOps(Opcode), From, To);
    return From->isFloatingPointTy() && To->isIntegerTy();
  }
}

bool Instance::planConversion(Op Base) {
  if (Base == Op::bitcast)
    return planBitcast();
  bool ScalarOnly =
      is_contained({Op::convert_from_fp16, Op::convert_to_fp16, Op::llround},
                   Base) ||
      (Info.Kind == OpKind::Constrained && getInfo(Base).IntrinsicID);
  if (Vector && ScalarOnly)
    return false;
  if (Type *To =
          partner([&](Type *To) { return converts(Base, Element, To, DL); }))
    add(T), returns(like(To));
  else if (!add(like(partner(
               [&](Type *From) { return converts(Base, From, Element, DL); }))))
    return false;
  const char *Modes[] = {"round.towardzero", "round.upward", "round.downward",
                         "round.tonearest", "round.tonearestaway"};
  return Base != Op::fptrunc_round || addString(Modes[Source.choose(5)]);
}

bool Instance::planBitcast() {
  if (Element->isPointerTy())
    return false;
  if (Other)
    return CastInst::isBitCastable(T, Other) && add(T) && returns(Other);
  uint64_t Bits = uint64_t(width()) * lanes();
  bool Scalable = T->isScalableTy();
  auto Shaped = [&](Type *Lane) -> Type * {
    uint64_t Count = Bits / Lane->getPrimitiveSizeInBits();
    return Count == 1 && !Scalable ? Lane
                                   : VectorType::get(Lane, Count, Scalable);
  };
  Type *Lane = Source.chooseType([&](Type *Ty) {
    return !Ty->isPointerTy() && Bits % Ty->getPrimitiveSizeInBits() == 0 &&
           Shaped(Ty) != T;
  });
  if (!Lane || Source.choose(4) == 3)
    Lane = B.getIntNTy(Bits);
  Result = Shaped(Lane);
  if (Source.choose(2))
    std::swap(T, Result);
  return Result != T && add(T);
}

bool Instance::planVector(Op Base) {
  if (Base == Op::vscale)
    return T->isIntegerTy();
  if (Base == Op::get_vector_length)
    return T->isIntegerTy() && add(T, {Role::UpTo, 20}) &&
           addLiteral(B.getInt32(4 + Source.choose(5))) &&
           addLiteral(B.getInt1(Source.choose(2))) && returns(B.getInt32Ty());
  if (!Vector)
    return false;
  if (unsigned N = getInterleaveIntrinsicFactor(Info.IntrinsicID))
    return lanes() % N == 0 && add(withLanes(lanes() / N), {}, N);
  if (unsigned N = getDeinterleaveIntrinsicFactor(Info.IntrinsicID))
    return lanes() % N == 0 && add(T) &&
           returns(StructType::get(
               B.getContext(), SmallVector<Type *>(N, withLanes(lanes() / N))));

  switch (Base) {
  case Op::splat:
    return add(Element);
  case Op::extractelement:
    return add(T) && add(integer(1), upToLanes(-1)) && returns(Element);
  case Op::insertelement:
    return add(T) && add(Element) && add(integer(1), upToLanes(-1));
  case Op::shufflevector: {
    unsigned From = Source.choose(2) ? 1 + Source.choose(2 * lanes()) : lanes();
    add(withLanes(From), {}, 2);
    if (T->isScalableTy())
      return addLiteral(Constant::getNullValue(like(B.getInt32Ty())));
    // An arithmetic sequence, in which some lanes may be changed.
    unsigned Start = Source.choose(2 * From), Changes = Source.choose(3);
    unsigned Stride = (3 + Source.choose(5)) % 5 - 1;
    SmallVector<Constant *> Mask;
    for (unsigned I = 0; I != lanes(); ++I) {
      unsigned Index = (Start + 2 * From * lanes() + I * Stride) % (2 * From);
      if (Changes == 2 || (Changes && Source.choose(4) == 1))
        Index = Source.choose(2 * From + 1);
      Mask.push_back(Index < 2 * From ? cast<Constant>(B.getInt32(Index))
                                      : PoisonValue::get(B.getInt32Ty()));
    }
    return addLiteral(ConstantVector::get(Mask));
  }
  case Op::stepvector:
    return isInteger() && width() >= 8;
  case Op::vector_insert: {
    unsigned Part = lanes() - (lanes() / 2 + Source.choose(lanes())) % lanes();
    bool Scalable = T->isScalableTy() && Source.choose(3) != 2;
    return add(T) && add(VectorType::get(Element, Part, Scalable)) &&
           addLiteral(B.getInt64(Part * Source.choose(lanes() / Part)));
  }
  case Op::vector_extract: {
    unsigned Parts = 1 + (1 + Source.choose(3)) % 3;
    if (T->isScalableTy() && Source.choose(3) == 2)
      Result = FixedVectorType::get(Element, lanes());
    return add(withLanes(lanes() * Parts + Source.choose(lanes()))) &&
           addLiteral(B.getInt64(lanes() * (Parts - 1 - Source.choose(Parts))));
  }
  case Op::vector_reverse:
    return add(T);
  case Op::vector_splice_left:
  case Op::vector_splice_right: {
    unsigned Count = lanes() + (Base == Op::vector_splice_right);
    int Offset = (1 + Source.choose(Count)) % Count;
    if (O == Op::vp_splice && Source.choose(2))
      Offset = -Offset;
    return add(T, {}, 2) && addLiteral(B.getInt32(Offset));
  }
  case Op::get_active_lane_mask: {
    Role Use = Source.choose(3) ? upToLanes(2) : Role();
    return Element->isIntegerTy(1) && add(integer(2), Use, 2);
  }
  case Op::loop_dependence_raw_mask:
  case Op::loop_dependence_war_mask:
    return Element->isIntegerTy(1) && add(B.getPtrTy(), {}, 2) &&
           addLiteral(B.getInt64(4));
  case Op::partial_reduce_add:
  case Op::partial_reduce_fadd:
    return (Base == Op::partial_reduce_add ? isInteger() : isFloat()) &&
           lanes() % 2 == 0 && returns(withLanes(lanes() / 2)) && add(Result) &&
           add(T);
  case Op::matrix_transpose:
    return isMatrix() && lanes() % 2 == 0 && add(T) &&
           addLiteral(B.getInt32(lanes() / 2)) && addLiteral(B.getInt32(2));
  case Op::matrix_multiply: // Two columns times a column of two.
    return isMatrix() && add(withLanes(2 * lanes())) && add(withLanes(2)) &&
           addLiteral(B.getInt32(lanes())) && addLiteral(B.getInt32(2)) &&
           addLiteral(B.getInt32(1));
  case Op::vector_compress:
    return add(T) && add(mask()) && add(T);
  case Op::vector_extract_last_active:
    return add(T) && add(mask()) && add(Element) && returns(Element);
  case Op::vector_match:
    return isInteger() && add(T) &&
           add(FixedVectorType::get(Element, 4 - Source.choose(4))) &&
           add(mask()) && returns(mask());
  case Op::cttz_elts:
    return isInteger() && add(T, {Role::UpTo, 1}) &&
           addLiteral(B.getInt1(Source.choose(2))) &&
           returns(integer(Log2_32(lanes()) + (T->isScalableTy() ? 5 : 1)));
  default:
    return false;
  }
}

bool Instance::planMemory(Op Base) {
  constexpr unsigned MostBytes = 40;
  Type *Bytes = ArrayType::get(B.getInt8Ty(), MostBytes);
  Role Length{Role::UpTo, MostBytes};
  auto Finish = [&](Role Use) {
    return T->isIntegerTy() && add(T, Use) && addLiteral(B.getFalse()) &&
           returns(B.getVoidTy());
  };
  switch (Base) {
  case Op::load:
    return addAddress(T);
  case Op::store:
    return add(T) && addAddress(T) && returns(B.getVoidTy());
  case Op::memcpy:
  case Op::memcpy_inline:
  case Op::memmove:
    return addAddress(Bytes) && addAddress(Bytes) && Finish(Length);
  case Op::memset:
  case Op::memset_inline:
    return addAddress(Bytes) && add(B.getInt8Ty()) && Finish(Length);
  case Op::memset_pattern: {
    Type *Pattern = Other && !Other->isScalableTy() ? Other : integer(8);
    return Pattern && addAddress(ArrayType::get(Pattern, 3)) && add(Pattern) &&
           Finish({Role::UpTo, 3});
  }
  case Op::vector_histogram_add:
  case Op::vector_histogram_uadd_sat:
  case Op::vector_histogram_umax:
  case Op::vector_histogram_umin:
    return planHistogram();
  default:
    break;
  }

  bool Stores = is_contained(
      {Op::masked_store, Op::masked_scatter, Op::masked_compressstore}, Base);
  bool PerLane = Base == Op::masked_gather || Base == Op::masked_scatter;
  bool Packs =
      Base == Op::masked_expandload || Base == Op::masked_compressstore;
  if (!Vector || (!Stores && !PerLane && !Packs && Base != Op::masked_load))
    return false;
  // The LangRef does not say how far apart such lanes are.
  if (Packs && DL.getTypeAllocSizeInBits(Element) != width())
    return false;
  if (Stores)
    add(T), returns(B.getVoidTy());
  if (O == Op::vp_strided_load || O == Op::vp_strided_store) {
    unsigned Reach = DL.getTypeStoreSize(Element) + 2;
    Type *Room = VectorType::get(B.getInt8Ty(), 2 * Reach * (lanes() + 1),
                                 T->isScalableTy());
    return width() % 8 == 0 &&
           add(B.getPtrTy(), {Role::Middle, 0, false, 0, Room}) &&
           add(integer(8), {Role::Near, Reach});
  }
  addAddress(PerLane ? Element : T, PerLane);
  return Info.Kind == OpKind::Predicated || (add(mask()) && (Stores || add(T)));
}

/// Rules name the increment's type. The second type gives the number of lanes.
bool Instance::planHistogram() {
  if (!T->isIntegerTy() || !isa_and_nonnull<VectorType>(Other))
    return false;
  return add(Other->getWithNewType(B.getPtrTy()),
             {Role::Address, 0, false, 0, T}) &&
         add(T) && add(Other->getWithNewType(B.getInt1Ty())) &&
         returns(B.getVoidTy());
}

bool Instance::planAtomic() {
  if (Vector || width() < 8 || !isPowerOf2_32(width()))
    return false;
  if (O == Op::cmpxchg)
    return !isFloat() && addAddress(T) && add(T, {}, 2);
  auto Kind = AtomicRMWInst::BinOp(Info.Predicate);
  return Info.isVariant() &&
         (Kind == AtomicRMWInst::Xchg ||
          (AtomicRMWInst::isFPOperation(Kind) ? isFloat() : isInteger())) &&
         addAddress(T) && add(T);
}

bool Instance::planBase(Op Base) {
  const OpInfo &Row = getInfo(Base);
  if (Base == Op::select) {
    bool IsWhole = O == Base && Vector && Source.choose(4) == 3;
    return add(IsWhole ? B.getInt1Ty() : mask()) && add(T, {}, 2);
  }
  if (Base == Op::freeze)
    return add(T);
  if (T->isAggregateType() && Base != Op::load && Base != Op::store)
    return false;
  switch (Row.Kind) {
  case OpKind::Integer:
    return isInteger() && planInteger(Base);
  case OpKind::Float:
  case OpKind::Transcendental:
    return isFloat() && planFloat(Base);
  case OpKind::Compare: {
    if (!Row.isVariant()) {
      ArrayRef<Op> Variants = getVariants(Base);
      // The first and the last of `fcmp` are constants.
      unsigned Skip = Base == Op::fcmp;
      return planBase(
          Variants[Skip + Source.choose(Variants.size() - 2 * Skip)]);
    }
    Predicate = CmpInst::Predicate(Row.Predicate);
    return isFloat() == (Row.Base == Op::fcmp) && add(T, {}, 2) &&
           returns(mask()) &&
           (Info.Opcode || addString(CmpInst::getPredicateName(Predicate)));
  }
  case OpKind::Conversion:
    return planConversion(Base);
  case OpKind::Reduction: {
    bool OnFloats = getInfo(Row.Base).Kind == OpKind::Float;
    if (O != Base || Row.KeyOperand == 1)
      add(Element);
    return Vector && (OnFloats ? isFloat() : isInteger()) && add(T) &&
           returns(Element);
  }
  case OpKind::Vector:
    return planVector(Base);
  case OpKind::Memory:
    return planMemory(Base);
  case OpKind::Atomic:
    return planAtomic();
  default:
    return Base == Op::ptrmask && T == DL.getIndexType(B.getPtrTy()) &&
           add(B.getPtrTy()) && add(T) && returns(B.getPtrTy());
  }
}

bool Instance::planPredicated() {
  if (!Vector)
    return false;
  if (O == Op::vp_load_ff) {
    // Rules name the mask.
    Type *Loaded = like(partner([](Type *) { return true; }));
    if (!Element->isIntegerTy(1) || !Loaded)
      return false;
    addAddress(Loaded);
    returns(StructType::get(Loaded, B.getInt32Ty()));
  } else if (!planBase(Info.Base)) {
    return false;
  }
  if (Info.Base != Op::select)
    add(mask());
  return add(B.getInt32Ty(), upToLanes(0), O == Op::vp_splice ? 2 : 1);
}

bool Instance::plan() {
  if (!T->isAggregateType() && !isInteger() && !isFloat() &&
      !Element->isPointerTy())
    return false;
  if (Info.Kind == OpKind::Predicated)
    return planPredicated();
  return planBase(Info.Kind == OpKind::Constrained ? Info.Base : O);
}

/// FuzzMutate's descriptor of \p Info, if it has one that takes all operands.
static std::optional<fuzzerop::OpDescriptor>
findDescriptor(const OpInfo &Info, CmpInst::Predicate Predicate) {
  using namespace fuzzerop;
  unsigned Weight = Info.FuzzWeight;
  switch (Info.Opcode) {
  case Instruction::ICmp:
  case Instruction::FCmp:
    return cmpOpDescriptor(Weight, Instruction::OtherOps(Info.Opcode),
                           Predicate);
  case Instruction::FNeg:
    return fnegDescriptor(Weight);
  case Instruction::Select:
    return selectDescriptor(Weight);
  case Instruction::ExtractElement:
    return extractElementDescriptor(Weight);
  case Instruction::InsertElement:
    return insertElementDescriptor(Weight);
  case Instruction::ShuffleVector:
    return shuffleVectorDescriptor(Weight);
  default:
    if (Instruction::isBinaryOp(Info.Opcode))
      return binOpDescriptor(Weight, Instruction::BinaryOps(Info.Opcode));
    return std::nullopt;
  }
}

Value *Instance::buildInstruction(ArrayRef<Value *> Args) {
  if (auto Descriptor = findDescriptor(Info, Predicate))
    return Descriptor->BuilderFunc(Args, B.GetInsertPoint());
  constexpr AtomicOrdering Order = AtomicOrdering::SequentiallyConsistent;
  switch (Info.Opcode) {
  case Instruction::Load:
    return B.CreateAlignedLoad(T, Args[0], Alignment);
  case Instruction::Store:
    return B.CreateAlignedStore(Args[0], Args[1], Alignment);
  case Instruction::AtomicCmpXchg:
    return B.CreateAtomicCmpXchg(Args[0], Args[1], Args[2], Alignment, Order,
                                 Order);
  case Instruction::AtomicRMW:
    return B.CreateAtomicRMW(AtomicRMWInst::BinOp(Info.Predicate), Args[0],
                             Args[1], Alignment, Order);
  case Instruction::Freeze:
    return B.CreateFreeze(Args[0]);
  default:
    return B.Insert(
        CastInst::Create(Instruction::CastOps(Info.Opcode), Args[0], Result));
  }
}

Value *Instance::buildSteps(ArrayRef<Value *> Args) {
  auto Insert = [&](Instruction *I) -> Value * { return B.Insert(I); };
  auto Call = [&](Intrinsic::ID ID, Type *Ty, ArrayRef<Value *> In) -> Value * {
    return B.CreateIntrinsic(Ty, ID, In);
  };
  SmallVector<Value *, 2> Results =
      buildPattern(O, Info.TwoTypes ? Result : T, Args, {Insert, Call});
  if (!Info.TwoResults)
    return Results[0];
  Value *Pair = PoisonValue::get(
      StructType::get(Results[0]->getType(), Results[1]->getType()));
  for (auto [I, V] : enumerate(Results))
    Pair = B.Insert(InsertValueInst::Create(Pair, V, I));
  return Pair;
}

Value *Instance::build() {
  SmallVector<Value *, 6> Args;
  for (const Operand &A : Operands)
    Args.push_back(A.Literal ? A.Literal : Source.getOperand(A.Ty, A.Use));
  if (Info.Opcode)
    return buildInstruction(Args);

  if (Info.isPattern())
    return buildSteps(Args);
  if (Info.Kind == OpKind::Constrained) {
    if (Intrinsic::hasConstrainedFPRoundingModeOperand(Info.IntrinsicID))
      addString("round.dynamic");
    addString("fpexcept.strict");
    for (const Operand &A : drop_begin(Operands, Args.size()))
      Args.push_back(A.Literal);
  }
  CallInst *Call = B.CreateIntrinsic(Result, Info.IntrinsicID, Args);
  for (auto [I, A] : enumerate(Operands))
    if (A.Use.Pointee)
      Call->addParamAttr(
          I, Attribute::getWithAlignment(B.getContext(), A.Use.Alignment));
  if (Info.Kind == OpKind::Constrained) {
    Call->addFnAttr(Attribute::StrictFP);
    Call->getFunction()->addFnAttr(Attribute::StrictFP);
  }
  return Call;
}

Value *mvtkit::fuzz::buildInstance(IRBuilderBase &B, Op O, Type *Type,
                                   OperandSource &Source, llvm::Type *Other) {
  Instance I(B, O, Type, Other, Source);
  return I.plan() ? I.build() : nullptr;
}
