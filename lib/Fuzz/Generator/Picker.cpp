//===- Picker.cpp - Awkward types and values ------------------------------===//

#include "Picker.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

Picker::Picker(Module &M, const Target &T, const GeneratorOptions &Options,
               uint64_t Seed)
    : Rng(Seed), Context(M.getContext()), DL(M.getDataLayout()),
      Options(Options) {
  for (VT Type : T.getRegisterTypes()) {
    if (Type.isInteger() && Type.getScalarSizeInBits() > 1)
      Widths.push_back(Type.getScalarSizeInBits());
    if (Type.isScalarInteger() && !T.isPartial(Type))
      WordBits = std::max<unsigned>(WordBits, Type.getScalarSizeInBits());
    if (Type.isVector())
      VectorRegisters.push_back(Type);
  }
  Widths.append(Widths.size() / 2 + 1, WordBits);
  if (Random Rare(Seed * 3); Rare.oneIn(100))
    HugeBits = Rare.between(65 * WordBits, 90 * WordBits);
}

IntegerType *Picker::pickInteger() {
  if (HugeBits && !Rng.oneIn(4))
    return IntegerType::get(
        Context, alignTo(HugeBits, Rng.pick({1u, 1u, 8u, 2 * WordBits})));
  int Register = Rng.pick(Widths), Width;
  unsigned Way = Rng.below(200);
  if (Way < 30)
    Width = Register;
  else if (Way < 70)
    Width = Rng.pick({1, 8, 16, 32, 32, 64, 64, 128});
  else if (Way < 130)
    Width = Register * Rng.pick({1, 1, 2, 2, 3, 4}) + Rng.between(-1, 1);
  else if (Way < 160)
    Width = Rng.between(1, Register);
  else if (Way < 199 || !Rng.oneIn(4))
    Width = Rng.between(1, 4 * Register);
  else // Some are so wide that they are worked on in loops.
    Width = Rng.between(1, std::min(100 * Register, 6000));
  return IntegerType::get(Context, std::max(Width, 1));
}

Type *Picker::pickFloatType() {
  return Type::getPrimitiveType(
      Context, Rng.pick({Type::HalfTyID, Type::HalfTyID, Type::BFloatTyID,
                         Type::FloatTyID, Type::FloatTyID, Type::FloatTyID,
                         Type::DoubleTyID, Type::DoubleTyID, Type::X86_FP80TyID,
                         Type::FP128TyID}));
}

Type *Picker::pickScalar() {
  if (Options.has(Pointers) && Rng.oneIn(8))
    return PointerType::getUnqual(Context);
  if (Options.has(Floats) && Rng.oneIn(2))
    return pickFloatType();
  return pickInteger();
}

Type *Picker::pickElement() {
  if (Options.has(Pointers) && Rng.oneIn(12))
    return PointerType::getUnqual(Context);
  if (Options.has(Floats) && (!Options.has(Integers) || Rng.oneIn(2)))
    return pickFloatType();
  return pickInteger();
}

Type *Picker::pickType(bool MayBeAggregate) {
  if (MayBeAggregate && Options.has(Aggregates) && Rng.oneIn(20))
    return pickAggregate();
  bool Scalable =
      Options.has(ScalableVectors) && (!Options.has(Vectors) || Rng.oneIn(3));
  bool MayBeScalar = Options.has(Integers) || Options.has(Floats);
  if (!(Scalable || Options.has(Vectors)) || (MayBeScalar && Rng.oneIn(2)))
    return pickElement();

  Type *Element = pickElement();
  int Lanes = Rng.oneIn(40) ? Rng.between(1, 70) : Rng.between(1, 9);
  if (!VectorRegisters.empty() && Rng.oneIn(2)) {
    VT Near = Rng.pick(VectorRegisters);
    Lanes = Near.getVectorMinNumElements() * Rng.pick({1, 1, 1, 2}) +
            Rng.pick({0, 0, 0, -1, 1});
    if (Near.isInteger() ? Element->isIntegerTy() && !Rng.oneIn(3)
                         : Element->isFloatingPointTy())
      Element = TypeMap(Context).getType(Near.getScalarType());
  }
  if (Element->getScalarSizeInBits() > 5 * WordBits && Element->isIntegerTy() &&
      !Rng.oneIn(8))
    Element = IntegerType::get(Context, Rng.between(1, 2 * WordBits));
  if (Element->isIntegerTy() && Rng.oneIn(12))
    Element = Type::getInt1Ty(Context);
  unsigned Width = DL.getTypeSizeInBits(Element);
  // Wide lanes cost time, and show no more when there are many.
  int Most = std::max((Rng.oneIn(50) ? 160 : 16) * WordBits / Width, 2u);
  return VectorType::get(Element, std::clamp(Lanes, 1, Most), Scalable);
}

Type *Picker::pickAggregate(unsigned Depth) {
  auto Member = [&]() -> Type * {
    if (Depth < 2 && Rng.oneIn(6))
      return pickAggregate(Depth + 1);
    Type *Ty = pickType(false);
    return Ty->isScalableTy() ? Ty->getScalarType() : Ty;
  };
  if (Rng.oneIn(3)) {
    Type *Element = Member();
    return ArrayType::get(Element, Rng.between(Depth == 0, 3));
  }
  SmallVector<Type *> Members(Rng.between(Depth == 0, 3));
  for (Type *&Ty : Members)
    Ty = Member();
  return StructType::get(Context, Members, Rng.oneIn(4));
}

APInt Picker::pickBits(unsigned Width) {
  APInt X(Width, 0);
  switch (Rng.below(8)) {
  case 0: // Zero, all ones and their neighbours.
    break;
  case 1:
    X.setSignBit();
    break;
  case 2:
    X.setBit(Rng.below(Width));
    break;
  case 3:
  case 4: {
    // Limbs that pass a carry on, or only just stop it.
    unsigned Limb = Rng.pick(Widths);
    for (unsigned At = 0; At < Width; At += Limb) {
      APInt Part = Rng.oneIn(3)   ? Rng.bits(Limb)
                   : Rng.oneIn(3) ? APInt::getSignMask(Limb)
                                  : APInt(Limb, Rng.below(2));
      X.insertBits(
          (Rng.oneIn(2) ? ~Part : Part).trunc(std::min(Limb, Width - At)), At);
    }
    return X;
  }
  case 5:
    X = Rng.bits(Width);
    X.lshrInPlace(Rng.below(Width));
    break;
  default:
    return Rng.bits(Width);
  }
  if (Rng.oneIn(2))
    X += APInt(Width, Rng.between(-2, 2), true, /*implicitTrunc=*/true);
  return Rng.oneIn(3) ? -X : X;
}

APInt Picker::pickFloat(const fltSemantics &Format) {
  int Precision = APFloat::semanticsPrecision(Format);
  int Bias = APFloat::semanticsMaxExponent(Format), Top = 2 * Bias + 1;
  unsigned Width = APFloat::getSizeInBits(Format);
  unsigned ExponentBits = Log2_32(Top + 1);

  APInt Fraction = pickBits(Precision - 1);
  if (Rng.oneIn(3)) // Few digits make for ties and exact results.
    Fraction.clearLowBits(Precision - 1 - Rng.below(Rng.pick({4, Precision})));
  int Exponent = Bias;
  switch (Rng.below(10)) {
  case 0:
  case 1:
    Exponent = Rng.pick({0, 0, Top});
    if (Rng.oneIn(2))
      Fraction = 0;
    break;
  case 2:
    Exponent = Rng.pick({1, Top - 1, Bias / 2, Bias + Bias / 2});
    Exponent += Rng.between(-2, 2);
    break;
  case 3: // The limits of the other formats, and of the integers.
    Exponent += Rng.pick({-1074, -1022, -149, -133, -126, -24, -14, 7, 15, 23,
                          31, 52, 63, 127, 1023});
    Exponent += Rng.between(-1, 1);
    break;
  case 4:
    Exponent = Rng.below(Top + 1);
    break;
  case 5:
  case 6:
    Exponent += Rng.between(-Precision, Precision + 1);
    break;
  default:
    Exponent += Rng.between(-2, 4);
  }
  Exponent = std::clamp(Exponent, 0, Top);
  APInt X = Fraction.zext(Width);
  X.insertBits(Exponent, Width - 1 - ExponentBits, ExponentBits);
  X.setBitVal(Width - 1, Rng.oneIn(3));
  return X;
}

APInt Picker::pickLane(Type *Scalar, const Role &Use) {
  unsigned Width = DL.getTypeSizeInBits(Scalar);
  int64_t Limit = Use.Limit * (Use.Scalable ? VScale : 1) + Use.Slack;
  switch (Use.Is) {
  case Role::UpTo: {
    if (Width < 63)
      Limit = std::min(Limit, maxIntN(Width + 1));
    int64_t Limb = Rng.pick(Widths), N = Rng.below(Limit + 1);
    if (Rng.oneIn(2))
      N = Rng.pick({int64_t(0), Limit, Limit, N - N % Limb, Limb - 1});
    return APInt(Width, std::min(N, Limit));
  }
  case Role::Near:
    // Only an exponent may be far out.
    if (Limit > 29 && Rng.oneIn(8))
      break;
    Limit >>= Rng.oneIn(2) ? 0 : Rng.below(Log2_64(Limit));
    return APInt(Width, Rng.between(-Limit, Limit), true,
                 /*implicitTrunc=*/true);
  case Role::Short: {
    APInt X = pickBits(std::max<int>(Limit - 1, 1));
    return Rng.oneIn(3) ? X.sext(Width) : X.zext(Width);
  }
  default:
    break;
  }

  APInt &Old = Recent[Rng.below(std::size(Recent))];
  APInt X = Old;
  if (Old.getBitWidth() != Width || Width == 1 || !Rng.oneIn(3))
    X = Scalar->isFloatingPointTy() ? pickFloat(Scalar->getFltSemantics())
                                    : pickBits(Width);
  else if (Rng.oneIn(2))
    X.flipBit(Rng.pick({0u, Width - 1, Rng.below(Width)}));
  if (Scalar->isX86_FP80Ty())
    X.setBitVal(63, X.extractBitsAsZExtValue(15, 64));
  if (Use.Is == Role::Divisor && X.isZero())
    X = 1;
  return Old = X;
}

unsigned Picker::countLanes(Type *Ty) const {
  auto *Vector = dyn_cast<VectorType>(Ty);
  return !Vector ? 1
                 : Vector->getElementCount().getKnownMinValue() *
                       (Ty->isScalableTy() ? VScale : 1);
}

uint64_t Picker::sizeOf(Type *Ty) const {
  if (Ty->isAggregateType())
    return DL.getTypeStoreSize(Ty);
  return divideCeil(DL.getTypeSizeInBits(Ty->getScalarType()) * countLanes(Ty),
                    8);
}

static unsigned countMembers(Type *Ty) {
  return Ty->isArrayTy() ? Ty->getArrayNumElements()
                         : Ty->getStructNumElements();
}

void Picker::pickLanes(Type *Ty, const Role &Use, std::vector<Lane> &To) {
  if (Ty->isAggregateType()) {
    for (unsigned I = 0; I != countMembers(Ty); ++I)
      pickLanes(Ty->getContainedType(Ty->isArrayTy() ? 0 : I), Use, To);
    return;
  }
  // Uniform masks and vectors take paths of their own.
  bool IsUniform = Rng.oneIn(8);
  for (unsigned I = 0, Count = countLanes(Ty); I != Count; ++I)
    To.push_back(I && IsUniform ? To.back()
                                : pickLane(Ty->getScalarType(), Use));
}

void Picker::pickBytes(Type *Ty, const Role &Use, uint8_t *To) {
  if (Ty->isAggregateType()) {
    auto *Struct = dyn_cast<StructType>(Ty);
    for (unsigned I = 0; I != countMembers(Ty); ++I) {
      Type *Member = Ty->getContainedType(Struct ? I : 0);
      uint64_t Offset = Struct ? DL.getStructLayout(Struct)->getElementOffset(I)
                               : DL.getTypeAllocSize(Member) * I;
      pickBytes(Member, Use, To + Offset);
    }
    return;
  }
  std::vector<Lane> Lanes;
  pickLanes(Ty, Use, Lanes);
  if (DL.isBigEndian())
    std::reverse(Lanes.begin(), Lanes.end());
  uint64_t Size = sizeOf(Ty);
  APInt Image(8 * Size, 0);
  for (auto [I, L] : enumerate(Lanes))
    Image.insertBits(L.Bits, I * L.width());
  for (uint64_t I = 0; I != Size; ++I)
    To[DL.isBigEndian() ? Size - 1 - I : I] =
        Image.extractBitsAsZExtValue(8, 8 * I);
}

Constant *Picker::pickConstant(Type *Ty, const Role &Use) {
  SmallVector<Constant *> Members;
  if (Ty->isAggregateType()) {
    for (unsigned I = 0; I != countMembers(Ty); ++I)
      Members.push_back(
          pickConstant(Ty->getContainedType(Ty->isArrayTy() ? 0 : I), Use));
    if (auto *Struct = dyn_cast<StructType>(Ty))
      return ConstantStruct::get(Struct, Members);
    return ConstantArray::get(cast<ArrayType>(Ty), Members);
  }
  if (auto *Vector = dyn_cast<VectorType>(Ty)) {
    if (Ty->isScalableTy() || Rng.oneIn(3))
      return ConstantVector::getSplat(Vector->getElementCount(),
                                      pickConstant(Ty->getScalarType(), Use));
    for (unsigned I = 0; I != countLanes(Ty); ++I)
      Members.push_back(pickConstant(Ty->getScalarType(), Use));
    return ConstantVector::get(Members);
  }
  if (Use.Is == Role::Any && Rng.oneIn(24))
    return Rng.oneIn(4) ? UndefValue::get(Ty) : PoisonValue::get(Ty);
  APInt X = pickLane(Ty, Use);
  if (Ty->isFloatingPointTy())
    return ConstantFP::get(Context, APFloat(Ty->getFltSemantics(), X));
  return Constant::getIntegerValue(Ty, X);
}
