//===- LoadStore.cpp - Loads and stores of scalars and aggregates ---------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Core/Lanes.h"
#include "Legalize/Core/Limbs.h"
#include "Legalize/Core/Stream.h"
#include "Legalize/Rules/Memory/Memory.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include <numeric>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

const Shape *lowering::findCarrier(Op O, const Shape &S, Place At) {
  Builder &B = S.B;
  if (S.isLeaf() || B.Rules.isPartialInteger(S.Type))
    return B.Rules.allowsAccess(O, S.Type, S.Type, At) ? &S : nullptr;
  if (!S.Type.isInteger() || S.Bits % 8)
    return nullptr;
  if (S.K == Shape::Limbs && S.numLimbs() > 1 && getInfo(O).Opcode &&
      B.Rules.allowsWideAccess(O, S.Type, At))
    return &S;
  if (S.K == Shape::Limbs && S.numLimbs() == 1 &&
      B.Rules.allowsAccess(O, S.Type, S.limb().Type, At))
    return &S.limb();
  for (VT R : B.T.getWorkingTypes())
    if (R.isInteger() && R.getScalarSizeInBits() > S.Bits &&
        R.changeElementType(S.Type.getScalarType()) == S.Type &&
        B.Rules.allowsAccess(O, S.Type, R, At))
      return &B.shape(R);
  return nullptr;
}

static Instruction *emitMasked(Intrinsic::ID ID, Type *Result,
                               ArrayRef<Value *> Args, const Access &A) {
  CallInst *Call = A.Base.builder().intrinsic(ID, Result, Args);
  Call->addParamAttr(Result->isVoidTy(), Attribute::getWithAlignment(
                                             Call->getContext(), A.Alignment));
  return Call;
}

Val lowering::loadThrough(const Shape &Carrier, const Shape &S, const Access &A,
                          Val Mask) {
  Builder &B = S.B;
  Val Pointer = A.pointer();
  Instruction *I =
      Mask ? emitMasked(Pointer.shape().isVector() ? Intrinsic::masked_gather
                                                   : Intrinsic::masked_load,
                        S.IR,
                        {Pointer.value(), Mask.value(), PoisonValue::get(S.IR)},
                        A)
           : B.insert(new LoadInst(S.IR, Pointer.value(), "", A.Volatile,
                                   A.Alignment));
  A.annotate(*I, S.IR);
  if (!Carrier.isLeaf())
    return unglue(S, I);
  if (Carrier != S) {
    I = B.insert(new ZExtInst(I, Carrier.IR));
    // Such a load stays even if unused, and only this says where it goes.
    if (A.Volatile && (S.isVector() || Carrier != S.limb()) &&
        !B.isAttempting())
      B.retain(I);
  }
  Val V = B.leaf(Carrier, I);
  V->Pinned = A.Origin && A.Origin->hasMetadata(LLVMContext::MD_noundef);
  if (Carrier == S)
    return V;
  V->Known = {S.Bits, S.Bits + 1};
  return resize(V, S);
}

void lowering::storeThrough(const Shape &Carrier, Val V, const Access &A,
                            Val Mask) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  Value *Stored;
  if (Carrier == S)
    Stored = glue(V, S.IR);
  else if (std::optional<APInt> C = S.isVector() ? std::nullopt : V.constant();
           C && Carrier == S.limb())
    Stored = ConstantInt::get(S.IR, *C);
  else
    Stored = B.insert(new TruncInst(resize(V, Carrier).value(), S.IR));
  Val Pointer = A.pointer();
  Instruction *I =
      Mask ? emitMasked(Pointer.shape().isVector() ? Intrinsic::masked_scatter
                                                   : Intrinsic::masked_store,
                        Type::getVoidTy(B.M.getContext()),
                        {Stored, Pointer.value(), Mask.value()}, A)
           : B.insert(new StoreInst(Stored, Pointer.value(), A.Volatile,
                                    A.Alignment));
  A.annotate(*I, S.IR);
}

/// Whether LLVM might see that \p Pointer is into a variable that shares a word
/// with another. It would take accesses to the two for independent.
static bool mayShareWord(const Value *Pointer, bool IsAligned) {
  const Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  if (auto *Global = dyn_cast<GlobalVariable>(Object))
    return !canPad(*Global) || Global->isInterposable() || Global->hasComdat();
  return !isa<AllocaInst>(Object) &&
         !(IsAligned && isa<Argument, LoadInst>(Object));
}

/// How far into its word of \p Bytes a fixed place in a stack slot lies.
static std::optional<int64_t> findInSlot(const Value *Pointer, int64_t Bytes) {
  const auto *Address = dyn_cast<GetElementPtrInst>(Pointer);
  if (!Address)
    return std::nullopt;
  const DataLayout &DL = Address->getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(Address->getType()), 0);
  const auto *Slot =
      dyn_cast<AllocaInst>(Address->stripAndAccumulateConstantOffsets(
          DL, Offset, /*AllowNonInbounds=*/true));
  if (!Slot || Slot->getAlign() < Bytes)
    return std::nullopt;
  return Offset.urem(Bytes);
}

WordField WordField::locate(const Shape &Word, const Access &A, unsigned Bits) {
  Builder &B = Word.B;
  int64_t Bytes = Word.Bits / 8;
  Access Address(A.pointer(), Align(Bytes));
  Address.InBounds = false;
  B.Owner.noteWordAccess(Align(Bytes));
  Val Offset = B.constant(Word, 0);
  const Shape &Pointer = Address.Base.shape();
  const Shape &Number = B.integer(B.DL.getTypeSizeInBits(Pointer.IR));
  bool IsAligned = A.Alignment >= Bytes;
  bool Shares = mayShareWord(Address.Base.value(), IsAligned);
  if (Shares && Number.numLimbs() == 1 &&
      !B.DL.isNonIntegralPointerType(Pointer.IR)) {
    // A pointer that is made from a number may point to any variable.
    Val Exact = B.op(Op::ptrtoint, pin(Address.Base), Number);
    if (!IsAligned)
      Offset = zext(Exact, Word) & (Bytes - 1);
    Address.Base = B.op(Op::inttoptr, Exact & -Bytes, Pointer);
    Shares = false;
  } else if (std::optional<int64_t> Known =
                 IsAligned ? 0 : findInSlot(Address.Base.value(), Bytes)) {
    Offset = B.constant(Word, *Known);
    Address.Offset = -*Known;
  } else {
    Address.Base = pin(Address.Base);
    Offset = B.op(Op::ptrtoint, Address.Base, Word) & (Bytes - 1);
    Address.Base = advance(Address.Base, -Offset, 1);
  }
  // Failing that, volatile accesses at least stay in order.
  Address.Volatile = A.Volatile || Shares;
  if (B.DL.isBigEndian())
    Offset = B.constant(Word, Bytes - Bits / 8) - Offset;
  return {&Word, Address, Offset << 3u};
}

Val WordField::extract(Val Whole, const Shape &Field) const {
  return resize(Whole >> Shift, Field);
}

Val WordField::replace(Val Whole, Val Field) const {
  Val Mask =
      Word->B.constant(*Word, APInt::getLowBitsSet(Word->Bits, Field.bits()));
  Val Kept = Whole & ~(Mask << Shift);
  return Kept | zext(freeze(Field), *Word) << Shift;
}

static Place aligned(const Shape &S, const Access &A) {
  return {Align(S.Bits / 8), A.space()};
}

/// Where no access is of a power of two, the one of which two make up the
/// aligned word \p S. They overlap.
static const Shape *findOverlapping(Op O, const Shape &S, Place At) {
  Builder &B = S.B;
  if (!isPowerOf2_32(S.Bits))
    return nullptr;
  for (unsigned Bits : B.T.getWidths(O, At.Space))
    if (Bits < S.Bits && 2 * Bits > S.Bits &&
        S.Bits == B.T.getNarrowestWord(O, At.Space) &&
        findCarrier(O, B.integer(Bits), {Align(1), At.Space}))
      return &B.integer(Bits);
  return nullptr;
}

/// The narrowest integer of more than \p Bits that \p O moves when it is
/// aligned, or null after an error.
static const Shape *findWord(Op O, unsigned Bits, const Access &A) {
  Builder &B = A.Base.builder();
  ArrayRef<unsigned> Widths = B.T.getWidths(O, A.space());
  unsigned Widest = Widths.empty() ? 0 : bit_ceil(*max_element(Widths));
  for (unsigned Width = 2 * Bits; Width <= Widest; Width *= 2)
    if (const Shape &S = B.integer(Width); findCarrier(O, S, aligned(S, A)) ||
                                           findOverlapping(O, S, aligned(S, A)))
      return &S;
  B.fail(B.word(), "the table has no '" + getInfo(O).Name +
                       "' for address space " + Twine(A.space()) +
                       " that can reach " + Twine(Bits) +
                       " bits at this alignment; add to its widths");
  return nullptr;
}

static Val loadFromWord(const Shape &S, const Access &A) {
  const Shape *Word = findWord(Op::load, S.Bits, A);
  if (!Word)
    return S.B.poison(S);
  WordField Field = WordField::locate(*Word, A, S.Bits);
  return Field.extract(load(*Word, Field.Address), S);
}

static void storeInWord(Val V, const Access &A) {
  Builder &B = V.builder();
  const Shape *Word = findWord(Op::store, V.bits(), A);
  if (!Word)
    return;
  WordField Field = WordField::locate(*Word, A, V.bits());
  const Access &Address = Field.Address;
  B.Owner.noteReadsWhatItWrites();
  if (isa<AllocaInst>(A.Base.value()) && !A.Origin) {
    store(Field.replace(freeze(load(*Word, Address)), V), Address);
    return;
  }
  updateWord(*Word, Address, [&](Val Old) { return Field.replace(Old, V); });
}

namespace {
/// One access of those that make up an integer.
struct Piece {
  const Shape *S;
  /// Null where the table can only access the word around it.
  const Shape *Carrier;
  Access Address;
};
} // namespace

/// Cuts the bytes of an integer into accesses, least significant first.
static SmallVector<Piece, 4> cutBytes(Op O, const Shape &S, const Access &A) {
  Builder &B = S.B;
  unsigned Size = divideCeil(S.Bits, 8), Word = B.word().Bits;
  SmallVector<Piece, 4> Pieces;
  for (unsigned Done = 0; Done != Size;) {
    auto Place = [&](unsigned Bytes) {
      return A.at(std::min(significance(B, Done, Size).Offset,
                           significance(B, Done + Bytes - 1, Size).Offset));
    };
    // Where limbs are whole bytes, stay within one.
    unsigned Most = std::min(
        Size - Done, Word % 8 ? Word / 8 : Word / 8 - Done % (Word / 8));
    const Shape *Carrier = nullptr;
    auto Fits = [&](unsigned Bytes) {
      return (Carrier = findCarrier(O, B.integer(8 * Bytes), Place(Bytes)));
    };
    // But an access may be wider than any limb.
    for (unsigned Bits : B.T.getWidths(O, A.space()))
      if (Bits > Word && Bits / 8 > Most && Bits / 8 <= Size - Done &&
          B.T.accessesInParts(O, Bits, A.space()) && Fits(Bits / 8))
        Most = Bits / 8;
    unsigned Bytes = Most;
    while (Bytes && !Fits(Bytes))
      --Bytes;
    if (!Carrier)
      for (Bytes = bit_floor(std::max(Most, 1u));
           Place(Bytes).Alignment < Bytes;)
        Bytes /= 2;
    Pieces.push_back({&B.integer(8 * Bytes), Carrier, Place(Bytes)});
    Done += Bytes;
  }
  return Pieces;
}

/// Which piece is accessed in turn \p N. Volatile ones go up through memory.
static unsigned inOrder(unsigned N, ArrayRef<Piece> Pieces) {
  return Pieces[0].Address.Volatile
             ? significance(Pieces[0].S->B, N, Pieces.size()).Offset
             : N;
}

/// Visits an integer in Memory in runs of limbs that are whole bytes.
static void forEachRun(const Shape &S, const Access &A,
                       function_ref<void(Index, const Shape &, Access)> Visit) {
  Builder &B = S.B;
  unsigned Width = S.limb().Bits, Limbs = 8 / std::gcd(Width, 8u);
  unsigned Bits = Limbs * Width, Runs = S.Bits / Bits, Rest = S.Bits % Bits;
  // On a big-endian machine the odd bytes come first.
  unsigned Odd = B.DL.isBigEndian() ? divideCeil(Rest, 8) : 0;
  if (Odd)
    Visit(Runs * Limbs, B.integer(Rest), A);
  B.forEach(Runs, /*Unroll=*/false, {}, [&](Index I) {
    Visit(significance(B, I, Runs).value(B) * Limbs, B.integer(Bits),
          A.at(Odd).at(I, Bits / 8));
  });
  if (Rest && !Odd)
    Visit(Runs * Limbs, B.integer(Rest), A.at(Runs * (Bits / 8)));
}

static Val loadInteger(const Shape &S, const Access &A) {
  if (S.K == Shape::Memory) {
    if (Stream::reaches(Op::load, S, A) && !A.Volatile)
      return Stream::load(S, A).finish(S);
    LimbArray Out(S);
    forEachRun(S, A, [&](Index First, const Shape &Run, const Access &At) {
      LimbArray Limbs(load(Run, At));
      for (unsigned I = 0; I != Limbs.size(); ++I)
        Out.set(First + I, resize(Limbs[I], S.limb()));
    });
    return Out.finish(S);
  }
  if (const Shape *Part = findOverlapping(Op::load, S, A)) {
    unsigned Distance = S.Bits - Part->Bits;
    Val First = zext(load(*Part, A), S);
    Val Second = zext(load(*Part, A.at(Distance / 8)), S);
    return S.B.DL.isBigEndian() ? First << Distance | Second
                                : First | Second << Distance;
  }
  SmallVector<Val, 4> Loaded;
  SmallVector<Piece, 4> Pieces = cutBytes(Op::load, S, A);
  Loaded.resize(Pieces.size());
  for (unsigned N = 0; N != Pieces.size(); ++N) {
    unsigned I = inOrder(N, Pieces);
    const Piece &P = Pieces[I];
    Loaded[I] = P.Carrier ? loadThrough(*P.Carrier, *P.S, P.Address)
                          : loadFromWord(*P.S, P.Address);
  }
  return repack(Loaded, S);
}

static void storeInteger(Val V, const Access &A) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  if (S.K == Shape::Memory) {
    if (Stream::reaches(Op::store, S, A) && !A.Volatile)
      return Stream::of(V).store(S, A);
    LimbArray In(V);
    forEachRun(S, A, [&](Index First, const Shape &Run, const Access &At) {
      SmallVector<Val, 8> Limbs;
      for (unsigned I = 0; I * S.limb().Bits < Run.Bits; ++I)
        Limbs.push_back(In[First + I]);
      store(repack(Limbs, Run), At);
    });
    return;
  }
  if (const Shape *Part = findOverlapping(Op::store, S, A)) {
    unsigned Distance = S.Bits - Part->Bits;
    bool Big = B.DL.isBigEndian();
    V = pin(V);
    store(resize(V >> (Big ? Distance : 0), *Part), A);
    return store(resize(V >> (Big ? 0 : Distance), *Part), A.at(Distance / 8));
  }
  SmallVector<Piece, 4> Pieces = cutBytes(Op::store, S, A);
  SmallVector<const Shape *, 4> Shapes;
  for (const Piece &P : Pieces)
    Shapes.push_back(P.S);
  // The bits that round the size up to bytes are zero, as backends have them.
  SmallVector<Val, 2> Bits{V};
  if (S.Bits % 8)
    Bits.push_back(B.constant(B.integer(8 - S.Bits % 8), 0));
  SmallVector<Val> Parts = repack(Bits, Shapes);
  for (unsigned N = 0; N != Pieces.size(); ++N) {
    unsigned I = inOrder(N, Pieces);
    if (const Piece &P = Pieces[I]; P.Carrier)
      storeThrough(*P.Carrier, Parts[I], P.Address);
    else
      storeInWord(Parts[I], P.Address);
  }
}

const Shape &lowering::fieldShape(const Shape &S, unsigned I) {
  return S.B.shape(S.IR->isArrayTy() ? S.IR->getArrayElementType()
                                     : S.IR->getStructElementType(I));
}

/// \p Bytes as an index, and the stride that goes with it.
static Access atSize(const Access &A, TypeSize Bytes) {
  Builder &B = A.Base.builder();
  return A.at(Bytes.isScalable() ? Index(B.vscale(B.index())) : Index(1),
              Bytes.getKnownMinValue());
}

Access lowering::fieldAccess(const Shape &S, const Access &A, unsigned I) {
  const DataLayout &DL = S.B.DL;
  if (auto *Struct = dyn_cast<StructType>(S.IR))
    return atSize(A, DL.getStructLayout(Struct)->getElementOffset(I));
  return atSize(A, DL.getTypeAllocSize(S.IR->getArrayElementType()) * I);
}

/// The integer through which an unaligned pointer, or a float, is accessed.
static const Shape &integerFor(const Shape &S) {
  return S.B.integer(S.B.DL.getTypeSizeInBits(S.IR));
}

/// Converts a float or a pointer to or from integerFor() it.
static Val reinterpret(Val V, const Shape &To) {
  if (To.Type.isPointer() || V.shape().Type.isPointer())
    return castPointer(To.Type.isPointer() ? Op::inttoptr : Op::ptrtoint, V,
                       To);
  return bitcast(V, To);
}

/// Whether a volatile vector would be accessed in narrower pieces than an
/// integer of its size.
static bool isWiderAsInteger(const Shape &S, const Access &A) {
  if (!A.Volatile || !S.isVector() || S.isScalable() || S.Bits % 8 || !S.Bits ||
      S.held().K == Shape::Memory || S.Lanes == 1 || S.Bits >= S.B.word().Bits)
    return false;
  unsigned Bits = S.Bits * S.Lanes;
  return S.B.integer(Bits).K != Shape::Memory &&
         none_of(S.B.T.getRegisterTypes(), [&](VT R) {
           return R.isFixedLengthVector() && R.getMinSizeInBits() <= Bits &&
                  R.getScalarType() == S.Type.getScalarType();
         });
}

Val lowering::load(const Shape &S, const Access &A) {
  Builder &B = S.B;
  if (B.failed())
    return B.poison(S);
  if (S.isLeaf() || S.isVector() || S.K == Shape::Limbs)
    if (const Shape *Carrier = findCarrier(Op::load, S, A))
      return loadThrough(*Carrier, S, A);
  if (isWiderAsInteger(S, A))
    return bitcast(load(integerFor(S), A), S);
  if (S.isVector())
    return loadVector(S, A);
  if (S.Type.isInteger())
    return loadInteger(S, A);
  if (S.Type.isValid())
    return reinterpret(load(integerFor(S), A), S);
  if (S.K == Shape::Memory) {
    Access Slot = temporary(S);
    copyAggregate(S.IR, Slot, A);
    return B.leaf(S, Slot.Base.value());
  }
  SmallVector<Val, 8> Fields;
  for (unsigned I = 0; I != S.Members.size(); ++I)
    Fields.push_back(load(S.member(I), fieldAccess(S, A, I)));
  return B.compose(S, Fields);
}

static bool isPoison(Val V) {
  return V->V ? isa<PoisonValue>(V.value()) : all_of(V.members(), isPoison);
}

void lowering::store(Val V, const Access &A) {
  const Shape &S = V.shape();
  Builder &B = S.B;
  // What the memory holds already is as good as poison.
  if (B.failed() || (isPoison(V) && !A.Volatile))
    return;
  const Shape *Carrier = S.isLeaf() || S.isVector() || S.K == Shape::Limbs
                             ? findCarrier(Op::store, S, A)
                             : nullptr;
  if (Carrier)
    storeThrough(*Carrier, V, A);
  else if (isWiderAsInteger(S, A))
    store(bitcast(freeze(V), integerFor(S)), A);
  else if (S.isVector())
    storeVector(V, A);
  else if (S.Type.isInteger())
    storeInteger(V, A);
  else if (S.Type.isValid())
    store(reinterpret(V, integerFor(S)), A);
  else if (S.K == Shape::Memory)
    copyAggregate(S.IR, A, aggregateAccess(V));
  else
    for (auto [I, Field] : enumerate(V.members()))
      store(Field, fieldAccess(S, A, I));
}
