//===- Generator.cpp - Random programs ------------------------------------===//
//
// A program is `void @test(ptr)`. It loads its operands from one buffer and
// stores its results there, with guard bytes between them. It never shows the
// buffer's address, so it means the same wherever it runs.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Generator.h"
#include "../Native.h"
#include "ProgramBuilder.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// Both byte orders and pointer sizes. The triples decide which routines exist.
static constexpr std::pair<const char *, const char *> Platforms[] = {
    {"x86_64-unknown-linux-gnu", "e-i64:64-i128:128-f80:128-n8:16:32:64-S128"},
    {"aarch64_be-unknown-linux-gnu", "E-i64:64-i128:128-n32:64-S128"},
    {"riscv32-unknown-linux-gnu", "e-p:32:32-i64:64-n32-S128"},
    {"sparc-unknown-linux-gnu", "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"}};

static std::unique_ptr<Module> createModule(LLVMContext &Context,
                                            const Target &T,
                                            const GeneratorOptions &Options,
                                            uint64_t Seed) {
  auto M = std::make_unique<Module>("case", Context);
  auto [Triple, Layout] = Random(~Seed).pick(Platforms);
  if (!T.getDataLayout().empty()) {
    M->setDataLayout(T.getDataLayout());
    // A case's buffer would not fit.
    if (M->getDataLayout().getPointerSizeInBits() < 16)
      M->setDataLayout((T.getDataLayout() + "-p:16:8").str());
  } else if (!Options.DataLayout.empty()) {
    M->setDataLayout(Options.DataLayout);
  } else if (!Options.ForHost || !targetHost(*M)) {
    M->setTargetTriple(llvm::Triple(Triple));
    M->setDataLayout(Layout);
  }
  return M;
}

ProgramBuilder::ProgramBuilder(LLVMContext &Context, const Target &T,
                               const GeneratorOptions &Options,
                               ArrayRef<Op> Weighted, uint64_t Seed)
    : C{createModule(Context, T, Options, Seed), {}, 1, {}}, T(T),
      Options(Options), Weighted(Weighted), Pick(*C.Program, T, Options, Seed),
      Rng(Pick.Rng), B(Context) {
  bool IsScalable = any_of(T.getRegisterTypes(),
                           [](VT Type) { return Type.isScalableVector(); });
  PinsVScale = Options.has(ScalableVectors) && Rng.oneIn(IsScalable ? 8 : 2);
  C.VScale = Pick.VScale = IsScalable || PinsVScale
                               ? Rng.pick({1, 1, 2, 2, 2, 4, 4, 8})
                               : T.getAssumedVScale();
  if (IsScalable && Options.VScale)
    C.VScale = Pick.VScale = Options.VScale;
  const DataLayout &DL = C.Program->getDataLayout();
  for (const SpaceWidths &Space : T.getTable().AddressSpaces)
    if (unsigned N = Space.Number;
        T.getNarrowestWord(Op::load, N) && T.getNarrowestWord(Op::store, N) &&
        DL.getPointerSizeInBits(N) == DL.getPointerSizeInBits() &&
        Options.has(Pointers) && Rng.oneIn(2))
      Spaces.push_back(N);
  createFunction(B.getVoidTy(), {}, "test");
}

/// Leaves the insertion point before an `unreachable` that ends the function.
Function *ProgramBuilder::createFunction(Type *Result, ArrayRef<Type *> Params,
                                         const Twine &Name) {
  SmallVector<Type *> All{B.getPtrTy()};
  append_range(All, Params);
  Function *F = Function::Create(FunctionType::get(Result, All, false),
                                 Function::ExternalLinkage, Name, *C.Program);
  if (Rng.oneIn(4))
    F->addFnAttr(Rng.oneIn(2) ? Attribute::OptimizeForSize
                              : Attribute::MinSize);
  if (PinsVScale)
    F->addFnAttr(
        Attribute::getWithVScaleRangeArgs(B.getContext(), C.VScale, C.VScale));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", F));
  B.SetInsertPoint(B.CreateUnreachable());
  return F;
}

uint64_t ProgramBuilder::reserve(uint64_t Size, Align Alignment) {
  uint64_t Offset = alignTo(BufferSize + Rng.between(1, 3), Alignment);
  BufferSize = Offset + Size;
  return Offset;
}

Value *ProgramBuilder::addressOf(uint64_t Offset) {
  Value *Buffer = B.GetInsertBlock()->getParent()->getArg(0);
  if (Spaces.size() > 1)
    Buffer = B.CreateAddrSpaceCast(Buffer, B.getPtrTy(Rng.pick(Spaces)));
  return B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Buffer, Offset);
}

void ProgramBuilder::useNamedConstant(Instruction &I, Op O, Type *Ty) {
  SmallVector<int64_t> Named = T.getConstants(O, TypeMap::getVT(Ty));
  // What the limbs have matters to wider types too.
  if (Named.empty() && Ty->isIntegerTy())
    Named = T.getConstants(O, VT::getIntegerVT(Pick.WordBits));
  if (!Named.empty() && !Rng.oneIn(3))
    setLastOperand(I, Rng.pick(Named));
}

Value *ProgramBuilder::getAddress(Type *Ty, const Role &Use) {
  uint64_t Size = Pick.sizeOf(Use.Pointee);
  if (Ty->isVectorTy()) {
    // The lanes point at a few values, so that some collide.
    constexpr unsigned Count = 7;
    uint64_t Stride = alignTo(Size + 1, Use.Alignment);
    uint64_t Offset = reserve(Count * Stride, Use.Alignment);
    for (unsigned I = 0; I != Count; ++I)
      Slots.push_back({Use.Pointee, {}, Offset + I * Stride});
    Type *Index =
        Ty->getWithNewType(B.getIntNTy(Rng.pick({4, 8, 16, 32, 32, 64})));
    Value *Lanes = getInput(Index, {Role::UpTo, Count - 1});
    return B.CreateGEP(ArrayType::get(B.getInt8Ty(), Stride), addressOf(Offset),
                       Lanes);
  }
  // Sometimes overlap an earlier access.
  if (!Places.empty() && Use.Is == Role::Address && !IsPlain && Rng.oneIn(3)) {
    auto [Begin, End] = Rng.pick(Places);
    uint64_t Offset = alignTo(Begin + Rng.pick({0, 0, 1, 3}), Use.Alignment);
    if (Offset + Size <= End)
      return addressOf(Offset);
  }
  uint64_t Offset = reserve(Size + 4, Use.Alignment);
  Slots.push_back({Use.Pointee, {}, Offset});
  Places.emplace_back(Offset, BufferSize);
  return addressOf(Use.Is == Role::Middle ? Offset + Size / 2 : Offset);
}

Value *ProgramBuilder::getInput(Type *Ty, const Role &Use) {
  Align Alignment(Rng.pick({1, 2, 4, 8, 16, 16, 16, 16}));
  Slots.push_back({Ty, Use, reserve(Pick.sizeOf(Ty), Alignment)});
  return B.CreateAlignedLoad(Ty, addressOf(Slots.back().Offset), Alignment);
}

Value *ProgramBuilder::findValue(Type *Ty) {
  for (Value *V : reverse(Pool))
    if (V->getType() == Ty && !(V->hasNUsesOrMore(1) && Rng.oneIn(2)))
      return V;
  return nullptr;
}

/// Flags make poison that the legalizer removes with the flags. This stays.
Value *ProgramBuilder::poisonAtTimes(Value *V) {
  Type *Ty = V->getType();
  Value *Where = getInput(Ty->getWithNewType(B.getInt1Ty()), {});
  V = B.CreateSelect(Where, V, PoisonValue::get(Ty));
  // The legalizer then believes that it knows some bits.
  if (Ty->isIntOrIntVectorTy() && Rng.oneIn(2))
    V = B.CreateLShr(V, Rng.below(Ty->getScalarSizeInBits()));
  return V;
}

Value *ProgramBuilder::getOperand(Type *Ty, const Role &Use) {
  if (Use.Pointee)
    return getAddress(Ty, Use);
  if (IsPlain)
    return getInput(Ty, Use);
  if (Use.Is == Role::Any ? !Rng.oneIn(5) : Rng.oneIn(6))
    if (Value *V = findValue(Ty))
      return V;
  if (Rng.oneIn(Use.Is == Role::Any ? 7 : 4))
    return Pick.pickConstant(Ty, Use);

  Value *V = getInput(Ty, Use);
  if (Use.Is == Role::Any && Rng.oneIn(30))
    return poisonAtTimes(V);
  if (!Ty->isIntOrIntVectorTy())
    return V;
  unsigned Width = Ty->getScalarSizeInBits();
  if (Rng.oneIn(4)) {
    // The same value, with other bits above it in its register.
    Constant *Noise = ConstantInt::get(Ty, Rng.bits(Width));
    return B.CreateAdd(B.CreateSub(V, Noise), Noise);
  }
  if (Use.Is == Role::Any && Width > 1 && Rng.oneIn(10)) {
    // A value whose high bits are known.
    V = B.CreateTrunc(V, Ty->getWithNewBitWidth(Rng.between(1, Width - 1)));
    return B.CreateIntCast(V, Ty, Rng.oneIn(2));
  }
  return V;
}

Type *ProgramBuilder::chooseType(function_ref<bool(Type *)> Fits) {
  for (unsigned Try = 0; Try != 12; ++Try) {
    Type *Ty = Pick.pickScalar();
    unsigned Width = Ty->getScalarSizeInBits();
    // The type may become that of many lanes.
    if (Width > std::max(128u, 4 * Pick.WordBits + 1) &&
        (IsPlain || !Rng.oneIn(4)))
      continue;
    if (Fits(Ty))
      return Ty;
  }
  return nullptr;
}

Type *ProgramBuilder::pickKeyType() {
  if (Pool.empty() || Rng.oneIn(5))
    return Pick.pickType();
  return (Rng.oneIn(3) ? Rng.pick(Pool) : Pool.back())->getType();
}

void ProgramBuilder::addFlags(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I); Load || isa<StoreInst>(I)) {
    Type *Ty = getLoadStoreType(&I);
    uint64_t Bits = Ty->isAggregateType() || Ty->isVectorTy()
                        ? 0
                        : I.getDataLayout().getTypeSizeInBits(Ty);
    auto Order = AtomicOrdering::SequentiallyConsistent;
    if (Options.has(Atomics) && Bits >= 8 && Bits <= 128 &&
        isPowerOf2_64(Bits) && 8 * getLoadStoreAlignment(&I).value() >= Bits &&
        Rng.oneIn(2))
      Load ? Load->setAtomic(Order) : cast<StoreInst>(I).setAtomic(Order);
    else if (Rng.oneIn(4))
      Load ? Load->setVolatile(true) : cast<StoreInst>(I).setVolatile(true);
    else if (Load && Ty->isIntegerTy() && Bits > 1 && Rng.oneIn(3))
      I.setMetadata(
          LLVMContext::MD_range,
          MDBuilder(I.getContext())
              .createRange(APInt::getAllOnes(Bits),
                           APInt::getOneBitSet(Bits, Rng.below(Bits))));
    return;
  }
  if (!Rng.oneIn(3))
    return;
  if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    I.setHasNoSignedWrap(Rng.oneIn(2));
    I.setHasNoUnsignedWrap(Rng.oneIn(2));
  } else if (isa<PossiblyExactOperator>(I)) {
    I.setIsExact(Rng.oneIn(2));
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I)) {
    Or->setIsDisjoint(true);
  } else if (isa<PossiblyNonNegInst>(I)) {
    I.setNonNeg();
  } else if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    Compare->setSameSign();
  } else if (isa<FPMathOperator>(I)) {
    I.setHasNoNaNs(Rng.oneIn(2));
    I.setHasNoInfs(Rng.oneIn(2));
    I.setHasNoSignedZeros(Rng.oneIn(4));
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (Call && Call->getCalledFunction()->getName().contains(".reduce."))
      I.setHasAllowReassoc(Rng.oneIn(2));
  }
}

Value *ProgramBuilder::tryOperation(Op O, Type *Ty) {
  const OpInfo &Info = getInfo(O);
  OpKind Kind = getInfo(Info.Kind == OpKind::Predicated ? Info.Base : O).Kind;
  if ((Kind == OpKind::Transcendental && !T.hasCLibrary()) ||
      (Kind == OpKind::Atomic && Ty->getScalarSizeInBits() > 128))
    return nullptr;
  switch (O) {
  case Op::br:
  case Op::switch_:
    return Depth < 2 ? addBranches(Ty, O == Op::switch_) : nullptr;
  case Op::phi:
    return Depth < 2 ? addLoop(Ty) : nullptr;
  case Op::call:
    return Depth < 4 ? addCall(Ty) : nullptr;
  case Op::alloca:
    return addStackSlot(Ty);
  case Op::freeze: {
    Value *V = getOperand(Ty, {});
    return B.CreateFreeze(Rng.oneIn(2) ? V : poisonAtTimes(V));
  }
  case Op::getelementptr:
    return addAddressArithmetic();
  case Op::extractvalue:
  case Op::insertvalue:
    return addMemberAccess(Ty, O == Op::insertvalue);
  default:
    // IR has these two in one address space only.
    bool IsFlat = O == Op::masked_expandload || O == Op::masked_compressstore;
    SaveAndRestore Seen(Spaces, IsFlat ? decltype(Spaces){0} : Spaces);
    Value *V = buildInstance(B, O, Ty, *this);
    if (V && !IsPlain && (Info.Opcode || Info.IntrinsicID))
      addFlags(*cast<Instruction>(V));
    if (V && T.dependsOnConstant(O))
      useNamedConstant(*cast<Instruction>(V), O, Ty);
    return V;
  }
}

void ProgramBuilder::addOperation(Type *Preferred) {
  // The type comes first, lest the rare types be tried only when they must be.
  for (unsigned Try = 0; Try != 20; ++Try) {
    Type *Ty = Preferred && !Try ? Preferred : pickKeyType();
    // A long vector costs the time of many cases, most of all where each lane
    // takes a loop.
    uint64_t Words = Ty->isVectorTy() ? divideCeil(Ty->getScalarSizeInBits(),
                                                   Pick.WordBits) *
                                            Pick.countLanes(Ty)
                                      : 0;
    if (Words > 16 && Rng.below(Words) >= 16)
      continue;
    for (unsigned Draw = 0; Draw != 8; ++Draw) {
      Op O = Rng.pick(Weighted);
      if (Words > 4 && (O == Op::clmul || getInfo(O).Padding == Neutral::One) &&
          Rng.below(Words) >= 4)
        continue;
      if (Value *V = tryOperation(O, Ty)) {
        C.Operations.emplace_back(O, TypeMap::getVT(Ty));
        if (!V->getType()->isVoidTy())
          Pool.push_back(V);
        return;
      }
    }
  }
}

void ProgramBuilder::addOperations() {
  for (unsigned Left = Rng.pick({1, 2, 2, 3, 3, 4, 6}); Left; --Left) {
    addOperation();
    // The members of a pair, such as a sum and its overflow, go on separately.
    auto *Last = Pool.empty() ? nullptr : dyn_cast<Instruction>(Pool.back());
    if (Last && Last->getType()->isStructTy() &&
        (isa<IntrinsicInst, AtomicCmpXchgInst>(Last) ||
         (!C.Operations.empty() &&
          getInfo(C.Operations.back().first).isPattern()))) {
      Pool.pop_back();
      for (unsigned I = Last->getType()->getStructNumElements(); I--;)
        Pool.push_back(B.CreateExtractValue(Last, I));
    }
  }
}

bool ProgramBuilder::addPlain(Op O, VT Type) {
  IsPlain = true;
  llvm::Type *Ty = TypeMap(B.getContext()).getType(Type);
  bool IsStructure =
      O == Op::switch_ || (getInfo(O).Structural && O != Op::freeze);
  Value *V = Ty && !IsStructure ? tryOperation(O, Ty) : nullptr;
  if (!V)
    return false;
  C.Operations.emplace_back(O, Type);
  if (V->getType()->isStructTy())
    for (unsigned I = 0; I != V->getType()->getStructNumElements(); ++I)
      Pool.push_back(B.CreateExtractValue(V, I));
  else if (!V->getType()->isVoidTy())
    Pool.push_back(V);
  return true;
}

Case ProgramBuilder::finish() {
  SmallVector<Value *> Results;
  for (Value *V : Pool) {
    if (!V->use_empty() && Rng.oneIn(2))
      continue;
    // An extension shows whether the high bits are what they are thought to be.
    Type *Ty = V->getType();
    if (Ty->isIntOrIntVectorTy() && !IsPlain && Rng.oneIn(3)) {
      unsigned Width = NextPowerOf2(Ty->getScalarSizeInBits() | 7);
      V = B.CreateIntCast(V, Ty->getWithNewBitWidth(Width), Rng.oneIn(2));
    }
    Results.push_back(V);
  }

  Instruction *End = &*B.GetInsertPoint();
  for (Value *V : Results) {
    Align Alignment(Rng.pick({1, 2, 4, 8, 16, 16, 16, 16}));
    B.CreateAlignedStore(
        V, addressOf(reserve(Pick.sizeOf(V->getType()), Alignment)), Alignment);
  }
  B.CreateRetVoid();
  End->eraseFromParent();

  C.Inputs.resize(Options.NumInputs);
  for (Input &In : C.Inputs) {
    In.Memory.resize(alignTo(BufferSize + 8, 16));
    for (uint8_t &Guard : In.Memory)
      Guard = Rng.next();
    for (const Slot &S : Slots)
      Pick.pickBytes(S.Ty, S.Use, &In.Memory[S.Offset]);
  }
  return std::move(C);
}

/// Whether the kinds of type in \p Options are enough for \p O.
static bool isPossible(Op O, const GeneratorOptions &Options) {
  const OpInfo &Info = getInfo(O);
  bool HasVectors = Options.has(Vectors) || Options.has(ScalableVectors);
  if (Info.Base != Op::none && !isPossible(Info.Base, Options))
    return false;
  switch (O) {
  case Op::getelementptr:
  case Op::ptrtoint:
  case Op::ptrtoaddr:
  case Op::inttoptr:
  case Op::ptrmask:
    return Options.has(Pointers);
  case Op::extractvalue:
  case Op::insertvalue:
    return Options.has(Aggregates);
  case Op::vscale:
  case Op::get_vector_length:
    return Options.has(ScalableVectors) && Options.has(Integers);
  case Op::sincospi:
    // Its expansion is as approximate as a library, but not in the same way.
    return false;
  case Op::bitcast:
    return HasVectors || Options.has(Floats);
  case Op::fcmp:
    return Options.has(Floats);
  default:
    break;
  }
  switch (Info.Kind) {
  case OpKind::Conversion:
    return Options.has(Floats) ||
           is_contained({Op::trunc, Op::zext, Op::sext}, O);
  case OpKind::Float:
  case OpKind::Transcendental:
    return Options.has(Floats);
  case OpKind::Atomic:
    return Options.has(Atomics) &&
           (Options.has(Floats) || !Info.Name.starts_with("atomicrmw_f"));
  case OpKind::Memory:
    return HasVectors || !Info.Name.starts_with("masked");
  case OpKind::Reduction:
  case OpKind::Vector:
  case OpKind::Predicated:
    return HasVectors;
  default:
    return Info.Kind != OpKind::Constrained || Options.has(Floats);
  }
}

std::vector<Op> mvtkit::fuzz::getFuzzedOps(const GeneratorOptions &Options) {
  auto IsWanted = [&](Op O) {
    const OpInfo &Info = getInfo(O);
    return Options.Only.empty() || is_contained(Options.Only, O) ||
           (Info.isVariant() && is_contained(Options.Only, Info.Base));
  };
  std::vector<Op> Ops;
  for (Op O : allOps())
    if (getInfo(O).FuzzWeight && IsWanted(O) && isPossible(O, Options))
      Ops.push_back(O);
  return Ops;
}

Generator::Generator(const GeneratorOptions &Options) : Options(Options) {
  for (Op O : getFuzzedOps(Options))
    Weighted.insert(Weighted.end(), getInfo(O).FuzzWeight, O);
}

Case Generator::generate(LLVMContext &Context, const Target &T,
                         uint64_t Seed) const {
  ProgramBuilder Builder(Context, T, Options, Weighted, Seed);
  if (!Weighted.empty())
    Builder.addOperations();
  return Builder.finish();
}

std::optional<Case> Generator::generateOne(LLVMContext &Context,
                                           const Target &T, Op O, VT Type,
                                           uint64_t Seed) const {
  ProgramBuilder Builder(Context, T, Options, Weighted, Seed);
  if (!Builder.addPlain(O, Type))
    return std::nullopt;
  return Builder.finish();
}
