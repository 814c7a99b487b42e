//===- Copy.cpp - memcpy, memmove, memset, and copies of aggregates -------===//
//
// A copy of unknown bytes goes byte by byte, since a wider load would spread
// the poison of one to the others. Words are for what is set, for what is
// volatile, for memory that has no bytes, and for the backend, which copies
// short constant lengths itself.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Memory/Memory.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Up to this many accesses are written out, unless the table allows more.
constexpr unsigned MaxUnrolledAccesses = 8;
/// An aggregate of more distinct fields is copied as bytes.
constexpr int MaxCopiedFields = 256;

/// Runs \p Body for each of \p Count elements, upwards or downwards.
static void forEachElement(Val Count, bool Down, function_ref<void(Val)> Body) {
  Builder &B = Count.builder();
  if (std::optional<APInt> Known = Count.constant();
      Known && Known->ule(std::max(MaxUnrolledAccesses,
                                   B.T.getTable().MaxInlineStores))) {
    for (int64_t I = 0, N = Known->getZExtValue(); I != N; ++I)
      Body(B.constant(Count.shape(), Down ? N - 1 - I : I));
    return;
  }
  B.when(ne(Count, 0), {}, [&] {
    Val I = Down ? Count : B.constant(Count.shape(), 0);
    B.repeat(&I, [&] {
      Val Next = I + (Down ? -1 : 1);
      Body(Down ? Next : I);
      I = Next;
      return Down ? ne(I, 0) : ne(I, Count);
    });
  });
}

/// The access \p I elements of \p Stride bytes after \p A. The unsigned \p I is
/// as wide as an index into that address space.
static Access elementAt(Access A, Val I, uint64_t Stride) {
  if (std::optional<APInt> Known = I.constant(); Known && Known->isIntN(16))
    return A.at(Known->getZExtValue(), Stride);
  A.Base = advance(A.pointer(), I, Stride);
  A.Offset = 0;
  A.Alignment = commonAlignment(A.Alignment, Stride);
  return A;
}

/// Covers \p Length bytes, upwards, with the widest integers that can be stored
/// at \p To. \p Visit gets each one's type, and its position in its own units.
static void forEachWord(Val Length, Place To,
                        function_ref<void(const Shape &, Val)> Visit) {
  Builder &B = Length.builder();
  std::optional<unsigned> Before;
  for (unsigned Log = Log2_32(std::max(B.word().Bits / 8, 1u)) + 1; Log--;) {
    const Shape &S = B.integer(8 << Log);
    if (Log &&
        !findCarrier(Op::store, S,
                     {std::min(To.Alignment, Align(1 << Log)), To.Space}))
      continue;
    Val Count = Length >> Log;
    if (!Before) {
      forEachElement(Count, false, [&](Val I) { Visit(S, I); });
    } else if (*Before == Log + 1) {
      B.when(ne(Count & 1, 0), {}, [&] { Visit(S, Count - 1); });
    } else {
      Val Left = Count & ((int64_t(1) << (*Before - Log)) - 1),
          First = Count - Left;
      forEachElement(Left, false, [&](Val I) { Visit(S, First + I); });
    }
    Before = Log;
  }
}

/// Copies upwards.
static void copyRange(const Access &To, const Access &From, Val Length,
                      bool Freeze = false) {
  Builder &B = Length.builder();
  const Shape &Byte = B.integer(8);
  bool LoadsBytes = findCarrier(Op::load, Byte, From);
  auto Step = [&](const Shape &S, Val I) {
    Access Source = elementAt(From, I, S.Bits / 8);
    Val V;
    if (S == Byte || From.Volatile || !LoadsBytes) {
      V = load(S, Source);
    } else {
      SmallVector<Val, 8> Bytes;
      for (unsigned J = 0, N = S.Bits / 8; J != N; ++J)
        Bytes.push_back(freeze(load(Byte, Source.at(significance(B, J, N)))));
      V = repack(Bytes, S);
    }
    store(Freeze ? freeze(V) : V, elementAt(To, I, S.Bits / 8));
  };
  if (From.Volatile || !LoadsBytes || !findCarrier(Op::store, Byte, To))
    forEachWord(Length, {std::min(To.Alignment, From.Alignment), To.space()},
                Step);
  else
    forEachElement(Length, false, [&](Val I) { Step(Byte, I); });
}

void lowering::copyBytes(const Access &To, const Access &From, Index Bytes) {
  Builder &B = To.Base.builder();
  B.forEach(Bytes, /*Unroll=*/false, {},
            [&](Index I) { store(load(B.integer(8), From.at(I)), To.at(I)); });
}

/// Takes one from \p Budget for each field, counting an array's element once.
static bool hasFewFields(Type *Ty, int &Budget) {
  return --Budget >= 0 &&
         (!Ty->isAggregateType() || all_of(Ty->subtypes(), [&](Type *Field) {
           return hasFewFields(Field, Budget);
         }));
}

static void copyFields(Type *Ty, const Access &To, const Access &From,
                       bool Freeze) {
  Builder &B = To.Base.builder();
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    ArrayRef<TypeSize> Offsets =
        B.DL.getStructLayout(Struct)->getMemberOffsets();
    for (auto [Field, Offset] : zip(Struct->elements(), Offsets))
      copyFields(Field, To.at(Offset.getFixedValue()),
                 From.at(Offset.getFixedValue()), Freeze);
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    Type *Element = Array->getElementType();
    uint64_t Stride = B.DL.getTypeAllocSize(Element);
    B.forEach(Stride ? Array->getNumElements() : 0, /*Unroll=*/false, {},
              [&](Index I) {
                copyFields(Element, To.at(I, Stride), From.at(I, Stride),
                           Freeze);
              });
  } else {
    Val V = load(B.shape(Ty), From);
    store(Freeze ? freeze(V) : V, To);
  }
}

void lowering::copyAggregate(Type *Ty, const Access &To, const Access &From,
                             bool Freeze) {
  Builder &B = To.Base.builder();
  if (int Budget = MaxCopiedFields; hasFewFields(Ty, Budget))
    return copyFields(Ty, To, From, Freeze);
  Val Size = B.constant(B.index(), B.DL.getTypeStoreSize(Ty).getFixedValue());
  Access Source = From;
  Source.Volatile |= To.Volatile;
  copyRange(To, Source, Size, Freeze);
}

static void setRange(const Access &To, Val Byte, Val Length) {
  Builder &B = Length.builder();
  // Doubled as often as a word needs. Any narrower piece is its low part.
  const Shape &Word = B.integer(std::max(bit_floor(B.word().Bits), 8u));
  Val Pattern = zext(pin(Byte), Word);
  for (unsigned Filled = 8; Filled != Word.Bits; Filled *= 2)
    Pattern = Pattern | Pattern << Filled;
  forEachWord(Length, To, [&](const Shape &S, Val I) {
    store(resize(Pattern, S), elementAt(To, I, S.Bits / 8));
  });
}

static void moveRange(const Access &To, const Access &From, Val Length) {
  Builder &B = Length.builder();
  // Objects in different address spaces may still overlap.
  const Shape &Flat = To.Base.shape().Type.getAddressSpace() ? From.Base.shape()
                                                             : To.Base.shape();
  auto Flatten = [&](Val Pointer) {
    return Pointer.shape() == Flat ? Pointer
                                   : B.op(Op::addrspacecast, Pointer, Flat);
  };
  Val Target = Flatten(To.Base);
  B.when(
      ult(Flatten(From.Base), Target), {},
      [&] {
        forEachElement(Length, /*Down=*/true, [&](Val I) {
          store(load(B.integer(8), elementAt(From, I, 1)), elementAt(To, I, 1));
        });
      },
      [&] { copyRange(To, From, Length); });
}

/// Has the backend copy a constant \p Length, if the table says that it can.
static bool copyInline(const Access &To, const Access &From, Val Length,
                       bool MayOverlap) {
  Builder &B = Length.builder();
  std::optional<APInt> Bytes = Length.constant();
  Align Alignment = std::min(To.Alignment, From.Alignment);
  if (!Bytes || !Bytes->isIntN(Length.shape().limb().Bits) ||
      B.Rules.isBeyondLibrary(To.Base.value()) ||
      B.Rules.isBeyondLibrary(From.Base.value()) ||
      !B.Rules.copiesInline(Bytes->getLimitedValue(), Alignment))
    return false;
  if (MayOverlap) {
    Alignment = std::min(Alignment, slotAlignment(B.word()));
    Access Between(B.slot(TypeSize::getFixed(Bytes->getZExtValue()), Alignment),
                   Alignment);
    Between.Volatile = To.Volatile;
    return copyInline(Between, From, Length, false) &&
           copyInline(To, Between, Length, false);
  }
  LLVMContext &Context = B.M.getContext();
  auto *Copy = cast<MemCpyInst>(
      B.intrinsic(Intrinsic::memcpy_inline, Type::getVoidTy(Context),
                  {To.Base.value(), From.Base.value(),
                   zext(Length, Length.shape().limb()).value(),
                   ConstantInt::getBool(Context, To.Volatile)}));
  Copy->setDestAlignment(To.Alignment);
  Copy->setSourceAlignment(From.Alignment);
  return true;
}

static void expandIntrinsic(CallBase &Call, Op O, ArrayRef<Val> Args,
                            Val Length) {
  Builder &B = Length.builder();
  auto Operand = [&](unsigned I) {
    Access A(Args[I], Call.getParamAlign(I).valueOrOne());
    A.Volatile = !Args[3].constant()->isZero();
    A.InBounds = false;
    return A;
  };
  if (O == Op::memset_pattern) {
    Val Pattern = pin(Args[1]);
    uint64_t Stride = B.DL.getTypeAllocSize(Pattern.shape().IR).getFixedValue();
    forEachElement(Length, /*Down=*/false, [&](Val I) {
      store(Pattern, elementAt(Operand(0), I, Stride));
    });
  } else if (isa<MemSetInst>(Call)) {
    setRange(Operand(0), Args[1], Length);
  } else if (copyInline(Operand(0), Operand(1), Length, O == Op::memmove)) {
    return;
  } else if (O == Op::memmove) {
    moveRange(Operand(0), Operand(1), Length);
  } else {
    copyRange(Operand(0), Operand(1), Length);
  }
}

void lowering::lowerMemoryIntrinsic(CallBase &Call, ArrayRef<Val> Args) {
  Builder &B = Args[0].builder();
  Op O = getOp(Call);
  unsigned IndexBits =
      B.DL.getIndexSizeInBits(Args[0].shape().Type.getAddressSpace());
  // No object is longer than an index can count.
  Val Length = pin(zext(Args[2], B.integer(IndexBits)));
  const Shape &Register = Length.shape().limb();
  bool Atomic =
      isa<AnyMemIntrinsic>(Call) && cast<AnyMemIntrinsic>(Call).isAtomic();
  bool NeedsMultiply = isa<MemSetInst>(Call) && Length.constant() &&
                       !Args[1].constant() && !B.Rules.backendMultiplies();
  bool InLibrary = B.T.hasCLibrary() && !NeedsMultiply &&
                   (Atomic || none_of(Call.args(), [&](const Value *V) {
                      return B.Rules.isBeyondLibrary(V);
                    }));
  bool Stays = O != Op::memset_pattern && (InLibrary || B.has(O, Register));
  auto Expand = [&] {
    if (Atomic)
      B.fail(Register,
             "an element-wise atomic '" + getInfo(O).Name +
                 "' needs a C library and a length that fits a register");
    else
      expandIntrinsic(Call, O, Args, Length);
  };
  auto Keep = [&] {
    SmallVector<Value *, 4> Values{
        Args[0].value(), glue(Args[1], Call.getArgOperand(1)->getType()),
        zext(Length, Register).value(), Call.getArgOperand(3)};
    CallInst *New = B.intrinsic(Call.getIntrinsicID(), Call.getType(), Values);
    New->setAttributes(
        Call.getAttributes().removeParamAttributes(Call.getContext(), 2));
    New->copyMetadata(Call);
  };
  if (!Stays)
    Expand();
  else if (Length.activeBits() <= Register.Bits || Atomic)
    Keep();
  else
    B.when(eq(Length >> Register.Bits, 0), {}, Keep, Expand);
}
