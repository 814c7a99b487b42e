//===- Legality.cpp - What a table allows ---------------------------------===//

#include "Legality/Legality.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace mvtkit;

/// Values of more parts than these live in memory and are worked on by loops.
constexpr uint64_t MaxVectorParts = 128, MaxFields = 64;
/// The limit for scalable registers whose lanes only a loop through a slot can
/// reach.
constexpr uint64_t MaxSealedParts = 4;

static Fault faultUnless(bool Allowed, Fault F = Fault::Operation) {
  return Allowed ? Fault::None : F;
}

Legality::Legality(const Target &T, const DataLayout &DL) : T(T), DL(DL) {
  HasScalable =
      any_of(T.getRegisterTypes(), std::mem_fn(&VT::isScalableVector));
  Word = Layout::getLimbs(T, VT::MaxIntegerBits).Part;
  StackWord =
      std::max({T.getNarrowestWord(Op::load, DL.getAllocaAddrSpace()),
                T.getNarrowestWord(Op::store, DL.getAllocaAddrSpace()), 8u});
  if (T.hasRuntimeLibrary())
    CalledAtomics = findCalledAtomics(T.getAtomicWidths());
}

bool Legality::callsForAtomics(uint64_t Bits, unsigned Space) const {
  auto Listed = T.getListedWidths(Op::cmpxchg, Space);
  return Bits <= 1 << 16 && T.hasRuntimeLibrary() &&
         ((Listed ? findCalledAtomics(*Listed) : CalledAtomics) & Bits);
}

uint64_t Legality::findCalledAtomics(ArrayRef<unsigned> Widths) const {
  uint64_t Called = 0;
  bool HasLibCallRule = any_of(T.getTable().Rules, [](const Rule &R) {
    return R.Act == Action::LibCall && any_of(R.Ops, [](Op O) {
             return getInfo(O).Kind == OpKind::Atomic;
           });
  });
  // From the widest down, since a word's cmpxchg serves the sizes within it.
  bool InWord = false;
  for (unsigned Bits = 1 << 16; Bits >= 8; Bits /= 2) {
    bool Native = InWord, Asked = false;
    if (is_contained(Widths, Bits) || (InWord && HasLibCallRule)) {
      VT Part = getLimb(VT::getIntegerVT(Bits));
      Native |= is_contained(Widths, Bits) && allows(Op::cmpxchg, Part);
      auto Asks = [&](Op O) {
        return any_of(T.getTable().Rules, [&](const Rule &R) {
          return R.Act == Action::LibCall && any_of(R.Types, [&](VT Named) {
                   return (Named == Part || Named.getMinSizeInBits() == Bits) &&
                          T.getAction(O, Named) == Action::LibCall;
                 });
        });
      };
      Asked = HasLibCallRule &&
              (Asks(Op::cmpxchg) || any_of(getVariants(Op::atomicrmw), Asks));
    }
    if (Asked || !Native)
      Called |= Bits;
    else
      InWord |= Bits <= Word.getScalarSizeInBits();
  }
  return Called;
}

Legality::Class Legality::computeClass(Type *Ty) const {
  VT Type = TypeMap::getVT(Ty);
  if (!Type.isInteger() && !Type.isFloatingPoint() && !Type.isPointer())
    return {Ty, Type, -1, !Ty->isAggregateType()};
  return {Ty, Type, T.getRegisterIndex(Type), T.getLayout(Type).isLegal()};
}

/// Whether the vector registers of \p L are filled and emptied a piece at a
/// time, and have too many pieces to write out code for each.
static bool hasTooManyPieces(const Legality &Rules, VT Type, const Layout &L) {
  uint64_t Pieces = 0;
  for (const Layout::Run &R : L.Runs) {
    if (!R.Part.isVector() || R.Part.isPointer())
      continue;
    bool Sealed = !Rules.allows(Op::extractelement, R.Part);
    if (Sealed && R.Part.isScalableVector() && L.NumParts > MaxSealedParts)
      return true;
    if (Sealed || R.Limbs > 1 || !isPowerOf2_64(Type.getScalarSizeInBits()) ||
        !isPowerOf2_64(R.Part.getScalarSizeInBits()))
      Pieces += uint64_t(R.Count) * R.Limbs * R.Part.getVectorMinNumElements();
  }
  return Pieces > MaxVectorParts && L.NumParts > 1;
}

bool Legality::livesInMemory(VT Type) const {
  if (!Type.isInteger() && !Type.isFloatingPoint() && !Type.isPointer())
    return false;
  const Layout &L = T.getLayout(Type);
  return L.Runs.empty() || L.NumParts > MaxVectorParts ||
         (Type.isVector() && livesInMemory(Type.getScalarType())) ||
         any_of(L.Runs,
                [](const Layout::Run &R) { return R.Limbs > MaxLimbs; }) ||
         hasTooManyPieces(*this, Type, L);
}

/// The fields at all levels of \p Ty, counting no further than the limit.
static uint64_t countFields(Type *Ty) {
  uint64_t Count = 0;
  if (Ty->isArrayTy())
    Count = SaturatingMultiply(Ty->getArrayNumElements(),
                               countFields(Ty->getArrayElementType()));
  else if (Ty->isStructTy())
    for (Type *Field : Ty->subtypes())
      if ((Count += countFields(Field)) > MaxFields)
        break;
  return std::clamp<uint64_t>(Count, 1, MaxFields + 1);
}

bool Legality::livesInMemory(Type *Ty) const {
  if (!Ty->isAggregateType())
    return livesInMemory(TypeMap::getVT(Ty));
  return countFields(Ty) > MaxFields && Ty->isSized() && !Ty->isScalableTy();
}

bool Legality::allowsOutsideRegisters(Op O, VT Type) const {
  bool IsCondition = Type.getScalarType() == VT::i1;
  if (!IsCondition && (Type.isInteger() || Type.isFloatingPoint()))
    return false;
  if (keepsWhole({O, Type}))
    return true;
  switch (O) {
  case Op::select: {
    const Rule *R = Type.isPointer() ? T.findRule(O, Type) : nullptr;
    return !R || R->Act != Action::Expand;
  }
  case Op::extractelement:
  case Op::insertelement:
  case Op::shufflevector:
    return true;
  case Op::and_:
  case Op::or_:
  case Op::xor_:
    return IsCondition;
  case Op::load:
  case Op::store:
    return !IsCondition || !Type.isVector();
  default:
    break;
  }
  if (!Type.isPointer() || !getInfo(O).isVariant() ||
      getInfo(O).Base != Op::icmp)
    return false;
  // A vector of pointers lies in the register of as many integers.
  VT Same = Type.changeElementType(
      VT::getIntegerVT(DL.getPointerSizeInBits(Type.getAddressSpace())));
  return !Type.isVector() || !T.isRegisterType(Same) ||
         T.getAction(O, Same) <= Action::Custom;
}

bool Legality::allowsConversion(Op O, VT To, VT From) const {
  int ToRegister = T.getRegisterIndex(To);
  int FromRegister = T.getRegisterIndex(From);
  if (ToRegister >= 0 && FromRegister >= 0)
    return T.getAction(O, To, From) <= Action::Custom;
  if (keepsWhole({O, To, From}))
    return true;
  // A target converts floats and pointers to and from its integers, not its
  // conditions.
  if (O != Op::bitcast && (To.isFloatingPoint() || From.isFloatingPoint()))
    return false;
  if (To.isPointer() != From.isPointer() &&
      (To.getScalarType() == VT::i1 || From.getScalarType() == VT::i1) &&
      ToRegister < 0 && FromRegister < 0)
    return false;
  // Rules cannot name the side that is a condition or a pointer.
  int Register = std::max(ToRegister, FromRegister);
  return Register < 0 ? getInfo(O).Opcode != 0 : allows(O, VT(), Register);
}

bool Legality::allows(const OpUse &U) const {
  if (U.From.isValid())
    return allowsConversion(U.Operation, U.Type, U.From);
  if (!T.isRegisterType(U.Type))
    return allowsOutsideRegisters(U.Operation, U.Type) || keepsWhole(U);
  return T.findInstruction(U) != Op::none;
}

bool Legality::keepsWhole(const OpUse &U) const {
  if (!T.goesBeyondRegisters(U.Operation) || T.getAction(U) > Action::Custom ||
      T.isInRegisters(U))
    return false;
  // That is how the parts of a value are reached.
  return !U.Constant || !Instruction::isShift(getInfo(U.Operation).Opcode) ||
         U.Constant->urem(getLimb(U.Type).getScalarSizeInBits());
}

bool Legality::keepsWhole(const Instruction &I) const {
  Op O = getOp(I);
  if (defers(I, O))
    return true;
  if (isa<LoadInst, StoreInst>(I)) {
    VT Type = TypeMap::getVT(getLoadStoreType(&I));
    // The glue for a value in memory is such an access too.
    return !I.isAtomic() &&
           (allowsWideAccess(O, Type, getPlace(I)) ||
            (keepsWhole({O, Type}) && !Type.isScalableVector() &&
             !livesInMemory(Type)));
  }
  if (auto *Alloca = dyn_cast<AllocaInst>(&I))
    return !isa<Constant>(Alloca->getArraySize()) &&
           typeOf(Alloca->getArraySize()) ==
               getWideCount(Alloca->getAddressSpace()) &&
           judgeAlloca(*Alloca) == Fault::None;
  if (O == Op::bitcast &&
      allowsWideBitcast(typeOf(&I), typeOf(I.getOperand(0))))
    return true;
  if (O == Op::ptrtoint || O == Op::inttoptr) {
    VT Pointer = typeOf(I.getOperand(0)), Integer = typeOf(&I);
    if (O == Op::inttoptr)
      std::swap(Pointer, Integer);
    if (allowsWideCast(O, Pointer) &&
        Integer.getScalarSizeInBits() ==
            DL.getPointerSizeInBits(Pointer.getAddressSpace()))
      return true;
  }
  return T.goesBeyondRegisters(O) && !movesLimbs(I) && keepsWhole(getUse(I, O));
}

bool Legality::isRewritten(const Instruction &I) const {
  return !T.getRewrites().empty() && T.findRewrite(getUse(I, getOp(I)));
}

VT Legality::getWideCount(unsigned Space) const {
  VT Index = VT::getIntegerVT(DL.getIndexSizeInBits(Space));
  return Index.bitsGT(Word) && Word.bitsLT(VT::i32) && !livesInMemory(Index)
             ? Index
             : VT();
}

bool Legality::allowsWideCast(Op O, VT Pointer) const {
  VT Integer =
      VT::getIntegerVT(DL.getPointerSizeInBits(Pointer.getAddressSpace()));
  VT Held = T.isRegisterType(Integer) ? Integer : Word;
  return !Pointer.isVector() && Integer.bitsGT(Word) &&
         !livesInMemory(Integer) &&
         allowsConversion(O, O == Op::inttoptr ? Pointer : Held,
                          O == Op::inttoptr ? Held : Pointer);
}

bool Legality::allowsWideBitcast(VT To, VT From) const {
  bool ToFloat = To.isFloatingPoint();
  VT Float = ToFloat ? To : From, Integer = ToFloat ? From : To;
  return Float.isFloatingPoint() && !Float.isVector() &&
         Integer.isScalarInteger() && T.isRegisterType(Float) &&
         !T.isRegisterType(Integer) && allows(Op::bitcast, Float) &&
         !allowsAccess(ToFloat ? Op::load : Op::store, Float, Float,
                       {Align(16), DL.getAllocaAddrSpace()});
}

VT Legality::getLimb(VT Type) const {
  if (isPartialInteger(Type))
    return Layout::getLimbs(T, Type.getScalarSizeInBits()).Part;
  const Layout &L = T.getLayout(Type);
  return L.Runs.empty() ? Word : L.Runs[0].Part;
}

bool Legality::shiftsByLimbs(const Instruction &I) const {
  const APInt *Amount;
  return match(I.getOperand(1), m_APInt(Amount)) &&
         !Amount->urem(getLimb(typeOf(&I)).getScalarSizeInBits());
}

bool Legality::movesLimbs(const Instruction &I) const {
  auto IsLimbOf = [&](const Value *Part, const Value *Whole) {
    return Whole->getType()->isIntOrIntVectorTy() &&
           Part->getType() != Whole->getType() &&
           getLimb(typeOf(Whole)) == typeOf(Part);
  };
  auto IsLowest = [&](const Value *V) {
    return isa<ZExtInst>(V) && IsLimbOf(cast<User>(V)->getOperand(0), V);
  };
  auto IsHigher = [&](const Value *V) {
    const auto *Shift = dyn_cast<Instruction>(V);
    return Shift && Shift->getOpcode() == Instruction::Shl &&
           IsLowest(Shift->getOperand(0)) && shiftsByLimbs(*Shift);
  };
  auto IsJoint = [](const Value *V) {
    return match(V, m_DisjointOr(m_Value(), m_Value()));
  };
  if (isa<ZExtInst, SExtInst, TruncInst>(I))
    return IsLimbOf(&I, I.getOperand(0)) || IsLimbOf(I.getOperand(0), &I);
  if (I.getOpcode() == Instruction::LShr)
    return shiftsByLimbs(I) && all_of(I.users(), [&](const User *U) {
             return isa<TruncInst>(U) && IsLimbOf(U, &I);
           });
  return IsHigher(&I) ||
         (IsJoint(&I) && IsHigher(I.getOperand(1)) &&
          (IsLowest(I.getOperand(0)) || IsJoint(I.getOperand(0))));
}

static bool isAlignedFor(const Target &T, uint64_t Bits, Place At) {
  return T.hasUnalignedAccess() ||
         At.Alignment.value() >= bit_floor(divideCeil(Bits, 8));
}

bool Legality::allowsAccess(Op O, VT InMemory, VT InRegister, Place At) const {
  if (!InRegister.isInteger() && !InRegister.isFloatingPoint() &&
      !InRegister.isPointer())
    return true;
  if (!allows(O, InRegister))
    return false;
  Op Plain = O == Op::load || O == Op::masked_load || O == Op::masked_gather ||
                     O == Op::masked_expandload
                 ? Op::load
                 : Op::store;
  auto Listed = T.getListedWidths(Plain, At.Space);
  auto Has = [&](uint64_t Bits) {
    return is_contained(Listed.value_or(T.getAccessWidths()), Bits);
  };
  uint64_t LaneBits = InMemory.isPointer()
                          ? DL.getPointerSizeInBits(InMemory.getAddressSpace())
                          : InMemory.getScalarSizeInBits();
  uint64_t Bits = LaneBits;
  if (InMemory.isVector()) {
    if (InMemory != InRegister && (LaneBits < 8 || !isPowerOf2_64(LaneBits) ||
                                   !T.hasAccessWidth(LaneBits)))
      return false;
    uint64_t All =
        LaneBits * (O == Plain ? InMemory.getVectorMinNumElements() : 1);
    if (Listed && !Has(All))
      return false;
    Bits = InMemory.isScalableVector() ? LaneBits : All;
  } else if (InMemory == VT::i1 && InRegister == VT::i1) {
    if (!Has(8))
      return false;
  } else if (InMemory.isPointer()
                 ? Listed && !Has(Bits)
                 : !Has(Bits) || (InMemory != InRegister && Bits % 8)) {
    return false;
  }
  return isAlignedFor(T, Bits, At);
}

bool Legality::allowsWideAccess(Op O, VT Type, Place At) const {
  return Type.isScalarInteger() && Type.bitsGT(Word) &&
         T.accessesInParts(O, Type.getScalarSizeInBits(), At.Space) &&
         !T.isRegisterType(Type) && !livesInMemory(Type) && allows(O, Word) &&
         isAlignedFor(T, Type.getScalarSizeInBits(), At);
}

bool Legality::allowsAtomic(Op O, VT InMemory, VT InRegister, Place At) const {
  uint64_t Bits = InMemory.isPointer()
                      ? DL.getPointerSizeInBits(InMemory.getAddressSpace())
                      : InMemory.getSizeInBits().getKnownMinValue();
  if (At.Alignment.value() * 8 < Bits && !T.getTable().HasUnalignedAtomics)
    return false;
  if ((O == Op::load || O == Op::store) && !T.hasAtomicLoadStore())
    return false;
  if (InMemory.isPointer()) {
    // A pointer goes as the integer of its size does. Where it is wider than
    // any register, as on a host that runs a small table, it goes as the
    // widest.
    if (!T.getListedWidths(Op::cmpxchg, At.Space))
      Bits = bit_floor(std::min<uint64_t>(Bits, Word.getScalarSizeInBits()));
    InRegister = getLimb(VT::getIntegerVT(Bits));
  }
  return is_contained(T.getWidths(Op::cmpxchg, At.Space), Bits) &&
         !callsForAtomics(Bits, At.Space) &&
         (allows(O, InRegister) ||
          (isPartialInteger(InRegister) && allows(O, getLimb(InRegister))));
}

bool Legality::allowsWideAtomic(const Instruction &I) const {
  if (!I.isAtomic() || isa<FenceInst>(I))
    return false;
  Op O = getOp(I);
  VT Type = TypeMap::getVT(getKeyType(I, O));
  return Type.isScalarInteger() && Type.bitsGT(Word) && !livesInMemory(Type) &&
         allowsAtomic(O, Type, Word, getPlace(I));
}

bool Legality::isBeyondLibrary(const Value *Pointer) const {
  if (!Pointer->getType()->isPointerTy())
    return false;
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  return Space && (T.getListedWidths(Op::load, Space) ||
                   T.getListedWidths(Op::store, Space));
}

bool Legality::copiesInline(uint64_t Bytes, Align A) const {
  uint64_t Size =
      bit_floor(std::max<uint64_t>(Word.getScalarSizeInBits() / 8, 1));
  if (!T.hasUnalignedAccess())
    Size = std::min(Size, A.value());
  return T.getTable().MaxInlineStores && T.hasAccessWidth(8) &&
         !T.findAddressSpace(0) &&
         Bytes / Size + popcount(Bytes % Size) <= T.getTable().MaxInlineStores;
}

bool Legality::backendMultiplies() const {
  return T.hasRuntimeLibrary() || allowsStride(Word, 3);
}

bool Legality::allowsStride(VT Index, uint64_t Stride) const {
  if (!Stride || isPowerOf2_64(Stride))
    return true;
  auto Multiplies = [&](VT Type) {
    return allows(Op::mul, Type) ||
           T.getAction(Op::mul, Type) == Action::Promote;
  };
  // The backend multiplies at the width of a pointer, whatever the index is.
  unsigned Bits =
      std::min(DL.getIndexSizeInBits(0), Word.getScalarSizeInBits());
  return Index.isVector() ? Multiplies(Index)
                          : Multiplies(getLimb(VT::getIntegerVT(Bits)));
}

bool Legality::allows(const Constant &C) {
  if (!isa<ConstantExpr, ConstantAggregate>(C))
    return true;
  if (auto It = Constants.find(&C); It != Constants.end())
    return It->second;
  auto *Expr = dyn_cast<ConstantExpr>(&C);
  bool IsDeferred = Expr && defers(C, getOpForOpcode(Expr->getOpcode()));
  bool Allowed = all_of(C.operands(), [&](const Use &U) {
    auto *Operand = cast<Constant>(U.get());
    return allows(*Operand) &&
           (!Expr || IsDeferred || isa<ConstantData>(Operand) ||
            allows(Operand->getType()));
  });
  // The splat of a scalable vector is only written as an expression.
  if (C.getType()->isVectorTy() && C.getSplatValue())
    Allowed = allows(*C.getSplatValue());
  else if (Allowed && Expr && !IsDeferred)
    Allowed =
        allows(C.getType()) &&
        (Expr->getOpcode() == Instruction::IntToPtr ||
         judgeOperation(C, getOpForOpcode(Expr->getOpcode())) == Fault::None);
  return Constants[&C] = Allowed;
}

Type *Legality::getStorable(Type *Ty) const {
  auto *Vector = dyn_cast<ScalableVectorType>(Ty);
  if (!Vector || !HasScalable ||
      (Ty->getScalarSizeInBits() % 8 && DL.isBigEndian()))
    return Ty;
  Type *Longer = ScalableVectorType::get(Vector->getElementType(),
                                         bit_ceil(Vector->getMinNumElements()));
  // Nothing is gained by a register that memory cannot fill.
  VT Held = classify(Longer).Type;
  auto Reaches = [&](Op O) {
    return allowsAccess(O, Held, Held,
                        {DL.getABITypeAlign(Longer), DL.getAllocaAddrSpace()});
  };
  return !allows(Longer) || (Reaches(Op::load) && Reaches(Op::store)) ? Longer
                                                                      : Ty;
}

bool Legality::canDeclare(Type *Ty) const {
  if (!T.getTable().DeclaresMemoryTypes || Ty->isIntegerTy(8) ||
      Ty->isScalableTy())
    return true;
  if (!Ty->isAggregateType())
    return allows(Ty) || T.findDeferral({Op::load, classify(Ty).Type});
  if (auto It = Declarable.find(Ty); It != Declarable.end())
    return It->second;
  bool All =
      all_of(Ty->subtypes(), [&](Type *Field) { return canDeclare(Field); });
  return Declarable[Ty] = All;
}

bool Legality::allowsSignature(FunctionType *Ty) {
  // The backend passes a deferred type in the one register that we would.
  auto Allowed = [&](Type *Part) {
    VT Type = classify(Part).Type;
    return allows(Part) ||
           (Type.isScalarInteger() && T.findDeferral({Op::call, Type}) &&
            T.getLayout(Type).NumParts == 1);
  };
  auto Fits = [](size_t Count, unsigned Limit) {
    return !Limit || Count <= Limit;
  };
  if (!all_of(Ty->params(), Allowed) ||
      !Fits(Ty->getNumParams(), T.getMaxArgumentRegisters()))
    return false;
  auto *Several = dyn_cast<StructType>(Ty->getReturnType());
  if (!Several)
    return Allowed(Ty->getReturnType());
  return all_of(Several->elements(), Allowed) &&
         Fits(Several->getNumElements(), T.getMaxReturnRegisters());
}

bool mvtkit::isImmediate(const User &U, unsigned I) {
  auto *C = dyn_cast<Constant>(U.getOperand(I));
  if (!C)
    return false;
  if (auto *Call = dyn_cast<IntrinsicInst>(&U))
    return I < Call->arg_size() && Call->paramHasAttr(I, Attribute::ImmArg);
  if (isa<GEPOperator>(U) && C->getType()->isVectorTy())
    C = U.getOperand(0)->getType()->isVectorTy() ? C->getSplatValue() : nullptr;
  return isa_and_nonnull<ConstantInt>(C) &&
         (isa<GEPOperator, AllocaInst, ExtractElementInst>(U) ||
          (isa<InsertElementInst>(U) && I == 2));
}

bool mvtkit::isFixedType(Op O, VT Type, bool IsResult) {
  if (Type.isVector())
    return false;
  const OpInfo &Info = getInfo(O);
  if (Info.Kind == OpKind::Reduction || Info.Kind == OpKind::Predicated)
    return true;
  if (O == Op::memset || O == Op::memset_inline ||
      O == Op::memset_element_unordered_atomic)
    return Type == VT::i8;
  if (O == Op::powi || O == Op::ldexp)
    return Type == VT::i32 && !IsResult;
  return O == Op::frexp && Type == VT::i32;
}

Type *mvtkit::getKeyType(const User &U, Op O) {
  int Key = getInfo(O).KeyOperand;
  Type *Ty = Key < 0 ? U.getType() : U.getOperand(Key)->getType();
  // An intrinsic with several results is named by the first.
  return Ty->isStructTy() && getInfo(O).IntrinsicID && Key < 0
             ? Ty->getStructElementType(0)
             : Ty;
}

OpUse mvtkit::getUse(const User &U, Op O) {
  if (getInfo(O).TwoTypes)
    return {O, typeOf(&U), typeOf(U.getOperand(0))};
  OpUse Use{O, TypeMap::getVT(getKeyType(U, O))};
  if (const auto *Math = dyn_cast<FPMathOperator>(&U))
    Use.Flags = Math->getFastMathFlags();
  if (unsigned Count = U.getNumOperands() - isa<CallBase>(U))
    match(U.getOperand(Count - 1), m_APInt(Use.Constant));
  return Use;
}

Place mvtkit::getPlace(const Instruction &I) {
  auto SpaceOf = [&](unsigned Operand) {
    return I.getOperand(Operand)->getType()->getPointerAddressSpace();
  };
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    unsigned Pointer =
        I.getType()->isVoidTy() && getInfo(getOp(I)).Base == Op::none;
    return {Call->getParamAlign(I.getType()->isVoidTy()).valueOrOne(),
            SpaceOf(Pointer)};
  }
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return {Update->getAlign(), SpaceOf(0)};
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return {Exchange->getAlign(), SpaceOf(0)};
  return {getLoadStoreAlignment(&I), getLoadStoreAddressSpace(&I)};
}

Fault Legality::judgeAlloca(const AllocaInst &Alloca) const {
  TypeSize Size = DL.getTypeAllocSize(Alloca.getAllocatedType());
  if (Size.isScalable() && !HasScalable)
    return Fault::Scalable;
  if (!canDeclare(Alloca.getAllocatedType()))
    return Fault::Declaration;
  return faultUnless(isa<ConstantInt>(Alloca.getArraySize()) ||
                         allowsStride(Word, Size.getKnownMinValue()),
                     Fault::Stride);
}

Fault Legality::judgeAddress(const GEPOperator &GEP) const {
  if (!HasScalable && GEP.getSourceElementType()->isScalableTy())
    return Fault::Scalable;
  if (!canDeclare(GEP.getSourceElementType()))
    return Fault::Declaration;
  for (auto It = gep_type_begin(GEP), End = gep_type_end(GEP); It != End; ++It)
    if (!It.isStruct() && !isa<ConstantData>(It.getOperand()) &&
        !allowsStride(typeOf(It.getOperand()),
                      It.getSequentialElementStride(DL).getKnownMinValue()))
      return Fault::Stride;
  return Fault::None;
}

Fault Legality::judgeMemory(const Instruction &I, Op O) const {
  if (auto *Memory = dyn_cast<AnyMemIntrinsic>(&I)) {
    if (allows(O, typeOf(Memory->getLength())))
      return Fault::None;
    auto *Length = dyn_cast<ConstantInt>(Memory->getLength());
    if (any_of(Memory->args(),
               [&](const Value *V) { return isBeyondLibrary(V); }) &&
        !Memory->isAtomic())
      return Fault::Operation;
    // A backend passes the length on as a size_t, without extending it.
    if (!Length && Memory->getLength()->getType()->getIntegerBitWidth() <
                       std::min<unsigned>(
                           DL.getIndexSizeInBits(Memory->getDestAddressSpace()),
                           Word.getScalarSizeInBits()))
      return Fault::Operation;
    // A backend that sets a few words multiplies the byte by 0x01010101.
    if (auto *Set = dyn_cast<MemSetInst>(&I); Set && Length &&
                                              !isa<Constant>(Set->getValue()) &&
                                              !backendMultiplies())
      return Fault::Operation;
    return faultUnless(
        T.hasCLibrary() ||
        (O == Op::memcpy_inline && Length &&
         copiesInline(Length->getLimitedValue(),
                      std::min(Memory->getDestAlign().valueOrOne(),
                               Memory->getParamAlign(1).valueOrOne()))));
  }
  VT Type = TypeMap::getVT(getKeyType(I, O));
  if (isa<CallBase>(I) && (!Type.isVector() || !allows(O, Type)))
    return Fault::Operation;
  Place A = getPlace(I);
  return faultUnless(I.isAtomic() ? allowsAtomic(O, Type, Type, A)
                                  : allowsAccess(O, Type, Type, A),
                     Fault::Access);
}

Fault Legality::judgeOperation(const User &U, Op O) const {
  switch (O) {
  case Op::phi:
  case Op::freeze:
  case Op::none:
    return Fault::None;
  case Op::fence:
    return faultUnless(T.getTable().HasFence ||
                       cast<FenceInst>(U).getSyncScopeID() ==
                           SyncScope::SingleThread);
  case Op::getelementptr:
    return judgeAddress(cast<GEPOperator>(U));
  case Op::alloca:
    return judgeAlloca(cast<AllocaInst>(U));
  case Op::vscale:
    return faultUnless(HasScalable, Fault::Scalable);
  default:
    break;
  }
  const OpInfo &Info = getInfo(O);
  if (Info.TwoTypes)
    return faultUnless(
        allowsConversion(O, typeOf(&U), typeOf(U.getOperand(0))));
  if (Info.Kind == OpKind::Memory || Info.Kind == OpKind::Atomic)
    return judgeMemory(cast<Instruction>(U), O);
  if (Info.Kind == OpKind::Other && Info.Opcode && O != Op::select &&
      O != Op::switch_)
    return Fault::None;
  if (T.dependsOnConstant(O))
    return faultUnless(allows(getUse(U, O)));
  // A predicated access has no one width.
  if (Info.Kind == OpKind::Predicated &&
      getInfo(Info.Base).Kind == OpKind::Memory &&
      any_of(U.operands(), [&](const Value *V) {
        return V->getType()->isPtrOrPtrVectorTy() && !isa<Function>(V) &&
               T.findAddressSpace(V->getType()->getPointerAddressSpace());
      }))
    return Fault::Access;
  Class Key = classify(getKeyType(U, O));
  return faultUnless(allows(O, Key.Type, Key.Register));
}

Fault Legality::judge(const Instruction &I) {
  if (!allows(I.getType()))
    return Fault::Type;
  for (const Use &U : I.operands()) {
    if (!allows(U->getType()) && !isImmediate(I, U.getOperandNo()))
      return Fault::Type;
    if (isa<ConstantExpr, ConstantAggregate>(U.get()) &&
        !allows(*cast<Constant>(U.get())))
      return Fault::Constant;
  }
  return judgeOperation(I, getOp(I));
}
