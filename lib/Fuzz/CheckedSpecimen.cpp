//===- CheckedSpecimen.cpp - Inputs and answers for one operation ---------===//

#include "Generator/ProgramBuilder.h"
#include "mvtkit/Fuzz/CheckedProgram.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// A case keeps the best of its inputs: as many as fill a budget that small
/// machines can afford, within these bounds.
static constexpr size_t InputsTried = 24, BytesKept = 512;
static constexpr size_t FewestKept = 3, MostKept = 12;

namespace {

/// Builds a program with the second type that a specimen names.
class SpecimenBuilder : public ProgramBuilder {
public:
  SpecimenBuilder(LLVMContext &Context, const Target &T,
                  const GeneratorOptions &Options, const Specimen &S,
                  uint64_t Seed)
      : ProgramBuilder(Context, T, Options, {}, Seed),
        Key(TypeMap(Context).getType(S.Type)),
        Other(S.Other.isValid() ? TypeMap(Context).getType(S.Other) : nullptr) {
  }

private:
  Type *chooseType(function_ref<bool(Type *)> Fits) override {
    if (!Other)
      return choosePlainType(Key, Fits);
    return !Other->isVectorTy() && Fits(Other) ? Other : nullptr;
  }

  Type *Key, *Other;
};

/// One float in the buffer.
struct FloatPlace {
  const fltSemantics *Format;
  uint64_t Offset;
  bool BigEndian;

  unsigned width() const { return APFloat::getSizeInBits(*Format); }
  uint64_t locate(unsigned Bit) const {
    return Offset + (BigEndian ? width() - 1 - Bit : Bit) / 8;
  }
  APInt read(ArrayRef<uint8_t> Buffer) const {
    APInt Bits(width(), 0);
    for (unsigned Bit = 0; Bit != width(); Bit += 8)
      Bits.insertBits(Buffer[locate(Bit)], Bit, 8);
    return Bits;
  }
  void write(MutableArrayRef<uint8_t> Buffer, const APInt &Bits) const {
    for (unsigned Bit = 0; Bit != width(); Bit += 8)
      Buffer[locate(Bit)] = Bits.extractBitsAsZExtValue(8, Bit);
  }
};

} // namespace

/// The floats that the loads, or the stores, of \p C access. An `atomicrmw`
/// counts as a store.
static std::vector<FloatPlace> findFloats(const Case &C, unsigned Opcode) {
  const DataLayout &DL = C.Program->getDataLayout();
  std::vector<FloatPlace> Places;
  for (Instruction &I : instructions(*C.getEntry())) {
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if ((Update ? unsigned(Instruction::Store) : I.getOpcode()) != Opcode)
      continue;
    Type *Ty = Update ? I.getType() : getLoadStoreType(&I);
    if (!Ty->isFPOrFPVectorTy())
      continue;
    const Value *Address =
        Update ? Update->getPointerOperand() : getLoadStorePointerOperand(&I);
    APInt Offset(DL.getIndexTypeSizeInBits(Address->getType()), 0);
    Address->stripAndAccumulateInBoundsConstantOffsets(DL, Offset);
    uint64_t Size = DL.getTypeStoreSize(Ty).getKnownMinValue() *
                    (Ty->isScalableTy() ? C.VScale : 1);
    for (uint64_t At = 0; At < Size; At += Ty->getScalarSizeInBits() / 8)
      Places.push_back({&Ty->getScalarType()->getFltSemantics(),
                        Offset.getZExtValue() + At, DL.isBigEndian()});
  }
  return Places;
}

/// The evaluator knows a transcendental function only in `double`, and small
/// libraries reduce large arguments roughly. So the operands become multiples
/// of 1/32 from -4 to 4, most of them within every function's domain.
static void tameOperands(Case &C, Random Rng) {
  for (const FloatPlace &Place : findFloats(C, Instruction::Load)) {
    for (Input &In : C.Inputs) {
      int Steps = Rng.oneIn(2) ? Rng.between(1, 31) : Rng.between(-127, 127);
      APFloat X(Steps / 32.0);
      bool LosesInfo;
      X.convert(*Place.Format, RoundingMode::TowardZero, &LosesInfo);
      Place.write(In.Memory, X.bitcastToAPInt());
    }
  }
}

/// Leaves open the bits in which the floats near a result differ. Within 16
/// of 0x3F4C1238 lie 0x3F4C1228 to 0x3F4C1248, so 7 bits are open.
static void allowInaccuracy(Expectation &Run, const FloatPlace &Place) {
  unsigned Precision = APFloat::semanticsPrecision(*Place.Format);
  unsigned Known = APFloat::semanticsPrecision(APFloat::IEEEdouble());
  APInt Slack = APInt::getOneBitSet(
      Place.width(),
      Place.width() <= 16 ? 0 : 4 + Precision - std::min(Precision, Known));
  APInt Size = Place.read(Run.After), Mask = Place.read(Run.Mask);
  Size.clearSignBit();
  Mask.clearLowBits((Size.usub_sat(Slack) ^ (Size + Slack)).getActiveBits());
  Place.write(Run.Mask, Mask);
}

/// Opens the fraction of a NaN that arithmetic made, whose sign is open.
static void allowAnyNaN(Expectation &Run, const FloatPlace &Place) {
  APInt Mask = Place.read(Run.Mask);
  if (Mask.isNegative() ||
      !APFloat(*Place.Format, Place.read(Run.After)).isNaN())
    return;
  Mask.clearLowBits(APFloat::semanticsPrecision(*Place.Format) - 1);
  Place.write(Run.Mask, Mask);
}

static std::optional<Case> generate(LLVMContext &Context, const Target &T,
                                    const GeneratorOptions &Options,
                                    const Specimen &S, Op O, uint64_t Seed) {
  SpecimenBuilder Builder(Context, T, Options, S, Seed);
  if (!Builder.addPlain(O, S.Type))
    return std::nullopt;
  Case C = Builder.finish();
  S.finish(*C.getEntry());
  return C;
}

std::optional<CheckedCase>
mvtkit::fuzz::createCheckedCase(LLVMContext &Context, const Target &T,
                                const Specimen &S, const CheckOptions &For) {
  if (!S.Type.isValid())
    return std::nullopt;
  GeneratorOptions Options;
  // With scalable vectors among the kinds, vscale would be left to chance.
  Options.Kinds &= ~(1 << ScalableVectors);
  Options.DataLayout = For.DataLayout;
  Options.VScale = For.VScale;
  Options.NumInputs = InputsTried;
  uint64_t Seed = xxh3_64bits(S.Name);

  // A constrained form is planned as its base, which gives it the same buffer
  // and, in the default environment, the same answers.
  Op O = S.getDraftOperation();
  Op Base = getInfo(O).Kind == OpKind::Constrained ? getInfo(O).Base : O;
  std::optional<Case> Tested = generate(Context, T, Options, S, O, Seed);
  if (!Tested)
    return std::nullopt;
  std::optional<Case> Model = generate(Context, T, Options, S, Base, Seed);
  assert(Model && Model->Inputs[0].Memory == Tested->Inputs[0].Memory);

  bool IsInexact = getInfo(Base).Kind == OpKind::Transcendental;
  if (IsInexact)
    tameOperands(*Model, Random(Seed));
  std::vector<FloatPlace> Results = findFloats(*Model, Instruction::Store);
  std::optional<CheckedCase> C = evaluate(std::move(*Model));
  if (!C)
    return std::nullopt;
  C->Program = std::move(Tested->Program);

  // A buffer starts with a random guard byte, so ties fall by chance.
  sort(C->Runs, [](const Expectation &A, const Expectation &B) {
    return std::tie(A.PoisonBytes, A.Before) <
           std::tie(B.PoisonBytes, B.Before);
  });
  size_t Kept =
      std::clamp(BytesKept / C->Runs[0].Before.size(), FewestKept, MostKept);
  C->Runs.resize(std::min(Kept, C->Runs.size()));
  for (Expectation &Run : C->Runs) {
    for (const FloatPlace &Place : Results) {
      if (For.AnyNaN)
        allowAnyNaN(Run, Place);
      if (IsInexact)
        allowInaccuracy(Run, Place);
    }
  }
  return C;
}
