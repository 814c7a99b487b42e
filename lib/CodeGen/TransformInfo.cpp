//===- TransformInfo.cpp - A TargetTransformInfo from a table -------------===//

#include "mvtkit/CodeGen/TransformInfo.h"
#include "CodeGen/Domains.h"
#include "CodeGen/Recipes.h"
#include "Legality/Legality.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;
using namespace mvtkit;
using mvtkit::detail::Recipes;

namespace {

class TableTTI final : public TargetTransformInfoImplCRTPBase<TableTTI> {
  using Base = TargetTransformInfoImplCRTPBase<TableTTI>;
  using Kind = TTI::TargetCostKind;
  using Info = TTI::OperandValueInfo;

public:
  TableTTI(const DataLayout &DL, std::shared_ptr<Recipes> Book,
           const TargetLowering *TLI)
      : Base(DL), Book(std::move(Book)), T(this->Book->getTarget()), TLI(TLI) {}

  /// \name What stays as it is
  /// @{
  bool shouldExpandReduction(const IntrinsicInst *II) const override {
    return !has(getOp(*II), getKeyType(*II, getOp(*II)));
  }
  // LLVM expands these before a backend adds its first pass, and not all right.
  TTI::VPLegalization
  getVPLegalizationStrategy(const VPIntrinsic &) const override {
    return {TTI::VPLegalization::Legal, TTI::VPLegalization::Legal};
  }
  bool isLegalMaskedLoad(Type *Ty, Align, unsigned,
                         TTI::MaskKind) const override {
    return hasOnLanes(Op::masked_load, Ty);
  }
  bool isLegalMaskedStore(Type *Ty, Align, unsigned,
                          TTI::MaskKind) const override {
    return hasOnLanes(Op::masked_store, Ty);
  }
  bool isLegalMaskedGather(Type *Ty, Align) const override {
    return hasOnLanes(Op::masked_gather, Ty);
  }
  bool isLegalMaskedScatter(Type *Ty, Align) const override {
    return hasOnLanes(Op::masked_scatter, Ty);
  }
  bool isLegalMaskedCompressStore(Type *Ty, Align) const override {
    return hasOnLanes(Op::masked_compressstore, Ty);
  }
  bool isLegalMaskedExpandLoad(Type *Ty, Align) const override {
    return hasOnLanes(Op::masked_expandload, Ty);
  }
  bool hasDivRemOp(Type *Ty, bool IsSigned) const override {
    return has(IsSigned ? Op::sdivrem : Op::udivrem, Ty);
  }
  bool haveFastSqrt(Type *Ty) const override { return has(Op::sqrt, Ty); }
  TTI::PopcntSupportKind getPopcntSupport(unsigned Bits) const override {
    return T.getAction(Op::ctpop, VT::getIntegerVT(Bits)) <= Action::Promote
               ? TTI::PSK_FastHardware
               : TTI::PSK_Software;
  }
  bool allowsMisalignedMemoryAccesses(LLVMContext &, unsigned, unsigned, Align,
                                      unsigned *Fast) const override {
    if (Fast)
      *Fast = T.hasUnalignedAccess();
    return T.hasUnalignedAccess();
  }
  /// @}

  /// \name Registers
  /// @{
  bool isTypeLegal(Type *Ty) const override {
    VT Type = TypeMap::getVT(Ty);
    return T.isRegisterType(Type) || (Type.isPointer() && !Type.isVector());
  }
  unsigned getNumberOfParts(Type *Ty) const override {
    VT Type = TypeMap::getVT(Ty);
    return Type.isInteger() || Type.isFloatingPoint()
               ? T.getLayout(Type).NumParts
               : 1;
  }
  unsigned getRegUsageForType(Type *Ty) const override {
    return getNumberOfParts(Ty);
  }
  TypeSize getRegisterBitWidth(TTI::RegisterKind K) const override {
    VT Widest = findWidest(K);
    return TypeSize::get(Widest.isValid() ? Widest.getMinSizeInBits() : 0,
                         K == TTI::RGK_ScalableVector);
  }
  unsigned getMinVectorRegisterBitWidth() const override {
    uint64_t Least = getRegisterBitWidth(TTI::RGK_FixedWidthVector);
    for (VT Type : T.getWorkingTypes())
      if (Type.isFixedLengthVector() && Type.getScalarSizeInBits() > 1)
        Least = std::min(Least, Type.getMinSizeInBits());
    return Least;
  }
  unsigned getNumberOfRegisters(unsigned IsVector) const override {
    VT Type =
        findWidest(IsVector ? TTI::RGK_FixedWidthVector : TTI::RGK_Scalar);
    if (!Type.isValid())
      Type = findWidest(TTI::RGK_ScalableVector);
    if (!Type.isValid())
      return 0;
    MVT Carrier = getRegisterMVT(T.getTable(), Type);
    return TLI && Carrier != MVT() && TLI->isTypeLegal(Carrier)
               ? TLI->getRegClassFor(Carrier)->getNumRegs()
               : Base::getNumberOfRegisters(IsVector);
  }
  bool supportsScalableVectors() const override {
    return findWidest(TTI::RGK_ScalableVector).isValid();
  }
  bool enableScalableVectorization() const override {
    return supportsScalableVectors();
  }
  bool isTruncateFree(Type *From, Type *To) const override {
    return From->isIntegerTy() && To->isIntegerTy();
  }
  /// @}

  /// \name What only the backend knows
  /// @{
  bool isLegalAddressingMode(Type *Ty, GlobalValue *Global, int64_t Offset,
                             bool HasRegister, int64_t Scale, unsigned Space,
                             Instruction *I = nullptr,
                             int64_t ScalableOffset = 0) const override {
    if (!TLI)
      return !Global && !Scale && !ScalableOffset;
    TargetLowering::AddrMode Mode;
    Mode.BaseGV = Global;
    Mode.BaseOffs = Offset;
    Mode.HasBaseReg = HasRegister;
    Mode.Scale = Scale;
    Mode.ScalableOffset = ScalableOffset;
    return TLI->isLegalAddressingMode(DL, Mode, Ty, Space, I);
  }
  bool isLegalAddImmediate(int64_t Number) const override {
    return !TLI || TLI->isLegalAddImmediate(Number);
  }
  bool isLegalICmpImmediate(int64_t Number) const override {
    return !TLI || TLI->isLegalICmpImmediate(Number);
  }
  /// @}

  /// \name Costs
  /// @{
  InstructionCost
  getArithmeticInstrCost(unsigned Opcode, Type *Ty, Kind K, Info, Info Last,
                         ArrayRef<const Value *> Args,
                         const Instruction * = nullptr) const override {
    // One constant stands for its kind where the program's is not shown.
    APInt Typical(64, Last.isPowerOf2() ? 4 : 7);
    OpUse U{getOpForOpcode(Opcode), TypeMap::getVT(Ty)};
    if (Last.isConstant() && Last.isUniform() && Ty->isIntOrIntVectorTy() &&
        !Instruction::isBitwiseLogicOp(Opcode) && Opcode != Instruction::Add &&
        (Args.size() != 2 ||
         !PatternMatch::match(Args[1], PatternMatch::m_APInt(U.Constant))))
      U.Constant = &Typical;
    return price(U, K);
  }
  InstructionCost getCastInstrCost(unsigned Opcode, Type *To, Type *From,
                                   TTI::CastContextHint Hint, Kind K,
                                   const Instruction *) const override {
    bool Extends = Opcode == Instruction::ZExt || Opcode == Instruction::SExt;
    if (To->isPtrOrPtrVectorTy() || From->isPtrOrPtrVectorTy() ||
        (Extends && Hint == TTI::CastContextHint::Normal && isTypeLegal(To) &&
         !To->isVectorTy()))
      return TTI::TCC_Free;
    return price(
        {getOpForOpcode(Opcode), TypeMap::getVT(To), TypeMap::getVT(From)}, K);
  }
  InstructionCost getCmpSelInstrCost(unsigned Opcode, Type *Ty, Type *,
                                     CmpInst::Predicate Predicate, Kind K, Info,
                                     Info, const Instruction *) const override {
    Op O = Opcode == Instruction::Select ? Op::select : getOp(Predicate);
    if (O == Op::none || getRoot(O) != getOpForOpcode(Opcode))
      O = Opcode == Instruction::ICmp ? Op::icmp_slt : Op::fcmp_olt;
    return price(O, Ty, K);
  }
  InstructionCost getMemoryOpCost(unsigned Opcode, Type *Ty, Align Alignment,
                                  unsigned, Kind K, Info,
                                  const Instruction *) const override {
    InstructionCost Aligned = price(getOpForOpcode(Opcode), Ty, K);
    if (T.hasUnalignedAccess() || !Ty->isSized() || Ty->isAggregateType())
      return Aligned;
    // Each piece is an access, a shift and a sum.
    uint64_t Bytes = bit_floor(DL.getTypeStoreSize(Ty).getKnownMinValue());
    uint64_t Pieces = Bytes / Alignment.value();
    return Pieces > getNumberOfParts(Ty) ? Aligned + 3 * Pieces : Aligned;
  }
  InstructionCost getMemIntrinsicInstrCost(const MemIntrinsicCostAttributes &A,
                                           Kind K) const override {
    return price(getOpForIntrinsic(A.getID()), A.getDataType(), K);
  }
  InstructionCost getInterleavedMemoryOpCost(unsigned Opcode, Type *Ty,
                                             unsigned Factor,
                                             ArrayRef<unsigned>, Align A,
                                             unsigned Space, Kind K, bool,
                                             bool) const override {
    return getMemoryOpCost(Opcode, Ty, A, Space, K, {}, nullptr) +
           Factor * price(Op::shufflevector, Ty, K);
  }
  InstructionCost getIntrinsicInstrCost(const IntrinsicCostAttributes &A,
                                        Kind K) const override {
    Op O = getOpForIntrinsic(A.getID());
    const OpInfo &Row = getInfo(O);
    Type *Key = Row.KeyOperand < 0 ? A.getReturnType()
                : size_t(Row.KeyOperand) < A.getArgTypes().size()
                    ? A.getArgTypes()[Row.KeyOperand]
                    : nullptr;
    if (O == Op::none || !Key || (Row.TwoTypes && A.getArgTypes().empty()))
      return Base::getIntrinsicInstrCost(A, K);
    if (Row.TwoTypes)
      return price({O, TypeMap::getVT(Key), TypeMap::getVT(A.getArgTypes()[0])},
                   K);
    return price(O, Key, K);
  }
  InstructionCost getVectorInstrCost(unsigned Opcode, Type *Ty, Kind K,
                                     unsigned, const Value *,
                                     const Value *) const override {
    return priceLane(Opcode, Ty, K);
  }
  InstructionCost getVectorInstrCost(
      unsigned Opcode, Type *Ty, Kind K, unsigned, Value *,
      ArrayRef<std::tuple<Value *, User *, int>>) const override {
    return priceLane(Opcode, Ty, K);
  }
  InstructionCost getVectorInstrCost(const Instruction &I, Type *Ty, Kind K,
                                     unsigned) const override {
    return priceLane(I.getOpcode(), Ty, K);
  }
  InstructionCost getScalarizationOverhead(VectorType *Ty, const APInt &Lanes,
                                           bool Insert, bool Extract, Kind K,
                                           bool,
                                           ArrayRef<Value *>) const override {
    if (isa<ScalableVectorType>(Ty))
      return InstructionCost::getInvalid();
    InstructionCost Each = 0;
    if (Insert)
      Each += priceLane(Instruction::InsertElement, Ty, K);
    if (Extract)
      Each += priceLane(Instruction::ExtractElement, Ty, K);
    return Each * Lanes.popcount();
  }
  InstructionCost getOperandsScalarizationOverhead(ArrayRef<Type *> Types,
                                                   Kind K) const override {
    InstructionCost Sum = 0;
    for (Type *Ty : Types)
      if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
        Sum += priceLane(Instruction::ExtractElement, Ty, K) *
               Vector->getNumElements();
    return Sum;
  }
  InstructionCost getShuffleCost(TTI::ShuffleKind How, VectorType *To,
                                 VectorType *, ArrayRef<int>, Kind K, int,
                                 VectorType *, ArrayRef<const Value *>,
                                 const Instruction *) const override {
    return price(How == TTI::SK_Broadcast ? Op::splat
                 : How == TTI::SK_Reverse ? Op::vector_reverse
                                          : Op::shufflevector,
                 To, K);
  }
  InstructionCost getArithmeticReductionCost(unsigned Opcode, VectorType *Ty,
                                             std::optional<FastMathFlags>,
                                             Kind K) const override {
    return priceReduction(getOpForOpcode(Opcode), Ty, K);
  }
  InstructionCost getMinMaxReductionCost(Intrinsic::ID ID, VectorType *Ty,
                                         FastMathFlags, Kind K) const override {
    return priceReduction(getOpForIntrinsic(ID), Ty, K);
  }
  InstructionCost getExtendedReductionCost(unsigned, bool, Type *, VectorType *,
                                           std::optional<FastMathFlags>,
                                           Kind) const override {
    return InstructionCost::getInvalid();
  }
  InstructionCost getMulAccReductionCost(bool, unsigned, Type *, VectorType *,
                                         Kind) const override {
    return InstructionCost::getInvalid();
  }
  /// @}

private:
  bool has(Op O, Type *Ty) const {
    return T.getAction(O, TypeMap::getVT(Ty)) <= Action::Custom;
  }
  /// The vectorizer also asks about a lane, before it has chosen a length.
  bool hasOnLanes(Op O, Type *Ty) const {
    VT Lane = TypeMap::getVT(Ty->getScalarType());
    return any_of(T.getRegisterTypes(), [&](VT Type) {
      return Type.isVector() && Type.getScalarType() == Lane &&
             T.getAction(O, Type) <= Action::Custom;
    });
  }

  VT findWidest(TTI::RegisterKind K) const {
    VT Widest;
    for (VT Type : T.getWorkingTypes())
      if ((K == TTI::RGK_Scalar           ? Type.isScalarInteger()
           : K == TTI::RGK_ScalableVector ? Type.isScalableVector()
                                          : Type.isFixedLengthVector()) &&
          Type.getScalarSizeInBits() > 1 &&
          (!Widest.isValid() ||
           Type.getMinSizeInBits() > Widest.getMinSizeInBits()))
        Widest = Type;
    return Widest;
  }

  InstructionCost price(const OpUse &U, Kind K) const {
    if (!U.Type.isInteger() && !U.Type.isFloatingPoint())
      return U.Type.isVector() ? U.Type.getVectorMinNumElements() : 1;
    std::optional<Cost> Price = Book->getCost(U, DL);
    if (!Price)
      return U.Type.isVector() ? InstructionCost::getInvalid()
                               : InstructionCost(TTI::TCC_Expensive);
    return int64_t(K == TTI::TCK_CodeSize || K == TTI::TCK_SizeAndLatency
                       ? Price->Size
                       : std::ceil(Price->Time));
  }
  InstructionCost price(Op O, Type *Ty, Kind K) const {
    return price({O, TypeMap::getVT(Ty)}, K);
  }
  InstructionCost priceLane(unsigned Opcode, Type *Ty, Kind K) const {
    APInt First(64, 0);
    return price({getOpForOpcode(Opcode), TypeMap::getVT(Ty), {}, &First}, K);
  }
  InstructionCost priceReduction(Op Step, Type *Ty, Kind K) const {
    for (Op O : allOps())
      if (getInfo(O).Kind == OpKind::Reduction && getInfo(O).Base == Step)
        return price(O, Ty, K);
    return InstructionCost::getInvalid();
  }

  std::shared_ptr<Recipes> Book;
  const mvtkit::Target &T;
  const TargetLowering *TLI;
};

} // namespace

TransformInfo::TransformInfo(const Target &T)
    : Book(std::make_shared<Recipes>(T, /*InCarriers=*/false)) {}

TargetTransformInfo TransformInfo::get(const Function &F,
                                       const TargetLowering *Lowering) const {
  return TargetTransformInfo(
      std::make_unique<TableTTI>(F.getDataLayout(), Book, Lowering));
}
