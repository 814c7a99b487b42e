//===- Atomics.cpp - Atomic loads, stores and updates ---------------------===//
//
// An atomic access is never split. In order of preference it is one instruction
// or a cmpxchg loop at its own width, the same on a word that contains it, or a
// call to the runtime library's __atomic routines.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Core/Host.h"
#include "Legalize/Rules/Memory/Memory.h"
#include "Legalize/Runtime/Library.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;

static bool isFloatUpdate(Op O) {
  return getInfo(O).Base == Op::atomicrmw &&
         AtomicRMWInst::isFPOperation(
             AtomicRMWInst::BinOp(getInfo(O).Predicate));
}

/// Only loads and stores may be unordered.
static AtomicOrdering atLeastRelaxed(AtomicOrdering Order) {
  return isStrongerThanUnordered(Order) ? Order : Relaxed;
}

/// A narrow value passes through a register on its way to or from an atomic,
/// even if its other end is a boundary that has the same type.
static Val inRegister(Val V) {
  return V.isLeaf() ? V : V.builder().compose(V.shape(), V.members());
}

namespace {

/// What a cmpxchg found, and whether it wrote.
struct Outcome {
  Val Seen, Wrote;
};

/// An integer or a pointer in memory, and a means of accessing it atomically.
class Atom {
public:
  Atom(const Shape &S, const Access &Place) : B(S.B), S(S), Place(Place) {}
  virtual ~Atom() = default;

  /// Whether there is a single step for \p O.
  virtual bool has(Op O) const = 0;
  /// A load, a store or an atomicrmw. Returns the old value, if it reads one.
  virtual Val access(Op O, Val Operand, AtomicOrdering Order) const = 0;
  virtual Outcome exchange(Val Expected, Val New, AtomicOrdering Success,
                           AtomicOrdering Failure, bool Weak) const = 0;

  /// A value that the memory is likely to hold.
  Val guess() const {
    return has(Op::load) ? freeze(access(Op::load, {}, Relaxed)) : zero();
  }
  Val zero() const { return B.constant(Constant::getNullValue(S.IR)); }

  /// Replaces the value by \p Next of it, and returns the old one.
  Val update(AtomicOrdering Order, function_ref<Val(Val)> Next) const {
    Val Old = guess();
    B.repeat(&Old, [&] {
      // Writing poison would make the loop's condition poison.
      Outcome Try = exchange(Old, freeze(Next(Old)), Order, Relaxed, true);
      Old = freeze(Try.Seen);
      return ~Try.Wrote;
    });
    return Old;
  }

  Builder &B;
  const Shape &S;
  Access Place;
};

/// Accessed by the table's own instructions.
class NativeAtom final : public Atom {
public:
  /// New instructions take their scope from \p Source.
  NativeAtom(const Shape &S, const Access &Place, const Instruction *Source)
      : Atom(S, Place), Source(Source) {}

  bool has(Op O) const override {
    return S.K <= Shape::Limbs && (S.isLeaf() || !S.isVector()) &&
           (!isFloatUpdate(O) || S.Type.isFloatingPoint()) &&
           B.Rules.allowsAtomic(O, S.Type, S.limb().Type, Place);
  }

  Val access(Op O, Val Operand, AtomicOrdering Order) const override {
    Value *Pointer = Place.pointer().value();
    Value *V = O == Op::load ? nullptr : glue(inRegister(Operand), S.IR);
    Align A = Place.Alignment;
    if (O == Op::store) {
      finish(new StoreInst(V, Pointer, false, A, Order, scope()));
      return {};
    }
    if (O == Op::load)
      return inRegister(unglue(S, finish(new LoadInst(S.IR, Pointer, "", false,
                                                      A, Order, scope()))));
    auto Kind = AtomicRMWInst::BinOp(getInfo(O).Predicate);
    return inRegister(unglue(
        S, finish(new AtomicRMWInst(Kind, Pointer, V, A, Order, scope()))));
  }

  Outcome exchange(Val Expected, Val New, AtomicOrdering Success,
                   AtomicOrdering Failure, bool Weak) const override {
    Value *Pointer = Place.pointer().value(),
          *Old = glue(inRegister(Expected), S.IR);
    auto *I = new AtomicCmpXchgInst(Pointer, Old, glue(inRegister(New), S.IR),
                                    Place.Alignment, Success, Failure, scope());
    I->setWeak(Weak);
    Val Pair = unglue(B.shape(I->getType()), finish(I));
    return {inRegister(Pair[0]), Pair[1]};
  }

private:
  SyncScope::ID scope() const {
    return Source ? *getAtomicSyncScopeID(Source)
                  : SyncScope::ID(SyncScope::System);
  }

  template <class InstT> Value *finish(InstT *I) const {
    I->setVolatile(Place.Volatile);
    Place.annotate(*B.insert(I), S.IR);
    if (Source)
      I->copyMetadata(*Source,
                      {LLVMContext::MD_mmra, LLVMContext::MD_pcsections});
    return I;
  }

  const Instruction *Source;
};

/// Accessed by the routines that libatomic and compiler-rt define. Those with a
/// size in their name take values, and the general ones their addresses.
class LibraryAtom final : public Atom {
public:
  LibraryAtom(const Shape &S, const Access &Place)
      : Atom(S, Place), Bytes(S.Bits / 8) {
    // Only C with __int128 has the routines for 16 bytes.
    unsigned Largest = B.DL.getLargestLegalIntTypeSizeInBits() >= 64 ? 16 : 8;
    IsSized = Bytes <= Largest && Place.Alignment >= Bytes;
  }

  bool has(Op O) const override {
    return is_contained({Op::load, Op::store, Op::cmpxchg, Op::atomicrmw_xchg},
                        O) ||
           (IsSized && is_contained({Op::atomicrmw_add, Op::atomicrmw_sub,
                                     Op::atomicrmw_and, Op::atomicrmw_or,
                                     Op::atomicrmw_xor, Op::atomicrmw_nand},
                                    O));
  }

  Val access(Op O, Val Operand, AtomicOrdering Order) const override {
    std::string Name = getInfo(O).Name.str();
    if (O == Op::atomicrmw_xchg)
      Name = "exchange";
    else if (getInfo(O).Base == Op::atomicrmw)
      Name = ("fetch_" + getInfo(O).Name.split('_').second).str();
    SmallVector<Val, 3> Args;
    if (O != Op::load)
      Args.push_back(IsSized ? Operand : address(spill(Operand)));
    std::optional<Access> Result;
    if (O != Op::store && !IsSized)
      Args.push_back(address(Result.emplace(temporary(S))));
    Args.push_back(number(Order));
    const Shape &Void = B.shape(Type::getVoidTy(B.M.getContext()));
    Val Returned = call(Name, Args, Result || O == Op::store ? Void : S);
    return Result ? load(S, *Result) : Returned;
  }

  Outcome exchange(Val Expected, Val New, AtomicOrdering Success,
                   AtomicOrdering Failure, bool) const override {
    // C wants success to be ordered at least as strongly as failure.
    Success = getMergedAtomicOrdering(Success, Failure);
    Access Seen = spill(Expected);
    Val Wrote = call("compare_exchange",
                     {address(Seen), IsSized ? New : address(spill(New)),
                      number(Success), number(Failure)},
                     B.integer(1));
    return {load(S, Seen), Wrote};
  }

private:
  Access spill(Val V) const {
    Access Slot = temporary(S);
    store(V, Slot);
    return Slot;
  }
  Val address(const Access &A) const {
    const Shape &Generic = B.shape(VT::getPointerVT(0));
    Val Pointer = A.pointer();
    return Pointer.shape() == Generic
               ? Pointer
               : B.emit(Op::addrspacecast, Pointer, Generic);
  }
  Val number(AtomicOrdering Order) const {
    return B.constant(B.integer(B.Owner.On.IntBits), int64_t(toCABI(Order)));
  }

  Val call(const Twine &Stem, ArrayRef<Val> Rest, const Shape &Result) const {
    std::string Name = ("__atomic_" + Stem).str();
    SmallVector<Val, 6> Args;
    if (IsSized)
      Name += "_" + std::to_string(Bytes);
    else
      Args.push_back(B.constant(B.integer(B.DL.getPointerSizeInBits()), Bytes));
    if (B.function().getName() == Name)
      return B.fail(Result, "this atomic needs '" + Name +
                                "', which would call itself; write that "
                                "routine with a lock");
    Args.push_back(address(Place));
    append_range(Args, Rest);

    SmallVector<CArgument, 6> Unsigned;
    for (Val V : Args)
      Unsigned.emplace_back(V, Extension::Zero);
    return callRoutine({Name, Name}, Unsigned, Result);
  }

  unsigned Bytes;
  bool IsSized;
};

/// The instruction to be lowered.
struct Atomic {
  Instruction &I;
  Op O;
  /// The type that it names.
  const Shape &Type;
  /// What is stored or combined, and what a cmpxchg expects.
  Val Operand, Expected;
  AtomicOrdering Order;

  Val on(const Atom &A) const;
  Val within(const Atom &Word, const WordField &Field) const;
  bool isBitwise() const {
    return is_contained(
        {Op::atomicrmw_and, Op::atomicrmw_or, Op::atomicrmw_xor}, O);
  }

private:
  Val next(Val Old) const;
  AtomicOrdering failure() const {
    return cast<AtomicCmpXchgInst>(I).getFailureOrdering();
  }
  Val pair(Val Seen, Val Wrote) const;
};

} // namespace

static const Shape &integerOf(const Shape &S) {
  return S.B.integer(S.B.DL.getTypeSizeInBits(S.IR));
}

/// Converts between a value and the integer with the same bits.
static Val reinterpret(Val V, const Shape &To) {
  const Shape &From = V.shape();
  if (From == To)
    return V;
  if (!From.Type.isPointer() && !To.Type.isPointer())
    return bitcast(V, To);
  Access Slot = temporary(To);
  store(V, Slot);
  return load(To, Slot);
}

/// What memory holds after the request, if it held \p Bits.
Val Atomic::next(Val Bits) const {
  Val Old = reinterpret(Bits, Type), V = pin(Operand);
  auto Compute = [&] {
    switch (O) {
    case Op::store:
    case Op::atomicrmw_xchg:
      return V;
    case Op::atomicrmw_nand:
      return ~(Old & V);
    case Op::atomicrmw_max:
      return binary(Op::smax, Old, V);
    case Op::atomicrmw_min:
      return binary(Op::smin, Old, V);
    case Op::atomicrmw_uinc_wrap:
      return select(ult(Old, V), Old + 1, 0);
    case Op::atomicrmw_udec_wrap:
      // From zero, the decrement wraps to the largest value.
      return binary(Op::umin, Old - 1, V);
    case Op::atomicrmw_usub_cond:
      return binary(Op::umin, Old - V, Old);
    case Op::atomicrmw_fmax:
      return binary(Op::maxnum, Old, V);
    case Op::atomicrmw_fmin:
      return binary(Op::minnum, Old, V);
    case Op::atomicrmw_fmaximum:
      return binary(Op::maximum, Old, V);
    case Op::atomicrmw_fminimum:
      return binary(Op::minimum, Old, V);
    default:
      return binary(cantFail(parseOp(getInfo(O).Name.split('_').second)), Old,
                    V);
    }
  };
  return reinterpret(Compute(), Bits.shape());
}

Val Atomic::pair(Val Seen, Val Wrote) const {
  Builder &B = Type.B;
  return B.compose(B.shape(I.getType()), {reinterpret(Seen, Type), Wrote});
}

/// Lowers the request on an atom of its own size, which has it or cmpxchg.
Val Atomic::on(const Atom &A) const {
  if (O == Op::cmpxchg) {
    Outcome Try =
        A.exchange(reinterpret(Expected, A.S), reinterpret(Operand, A.S), Order,
                   failure(), cast<AtomicCmpXchgInst>(I).isWeak());
    return pair(Try.Seen, Try.Wrote);
  }
  AtomicOrdering Strong = atLeastRelaxed(Order);
  if (O == Op::load && !A.has(O))
    A.B.Owner.noteWritesWhatItReads();
  else if (O == Op::store && !A.has(O))
    A.B.Owner.noteReadsWhatItWrites();
  Val Old;
  if (A.has(O))
    Old = A.access(O, Operand ? reinterpret(Operand, A.S) : Val(), Order);
  else if (O == Op::store && A.has(Op::atomicrmw_xchg))
    A.access(Op::atomicrmw_xchg, reinterpret(Operand, A.S), Strong);
  else if (O == Op::load)
    Old = A.exchange(A.zero(), A.zero(), Strong, Strong, false).Seen;
  else
    Old = A.update(Strong, [&](Val Bits) { return next(Bits); });
  return O == Op::store ? Val() : reinterpret(Old, Type);
}

/// Lowers the request on a field of a word, and leaves the rest as it is.
Val Atomic::within(const Atom &Word, const WordField &Field) const {
  Builder &B = Type.B;
  const Shape &Bits = integerOf(Type);
  Val Whole;
  if (O == Op::cmpxchg) {
    Val Wanted = freeze(reinterpret(Expected, Bits)),
        Wrote = B.poison(B.integer(1));
    Val New = reinterpret(Operand, Bits);
    Whole = Word.guess();
    B.repeat({&Whole, &Wrote}, [&] {
      Val Before = Field.replace(Whole, Wanted);
      Outcome Try = Word.exchange(Before, Field.replace(Whole, New), Order,
                                  failure(), true);
      Whole = freeze(Try.Seen);
      Wrote = freeze(Try.Wrote);
      // A change to the rest of the word is no reason to fail.
      return ~Wrote & eq(Field.extract(Whole, Bits), Wanted);
    });
    return pair(Field.extract(Whole, Bits), Wrote);
  }
  if (O == Op::load) {
    Whole = Atomic{I, O, Word.S, {}, {}, Order}.on(Word);
  } else if (isBitwise() && Word.has(O)) {
    Val Neutral = B.constant(Word.S, O == Op::atomicrmw_and ? -1 : 0);
    Whole = Word.access(O, Field.replace(Neutral, Operand), Order);
  } else {
    Whole = Word.update(atLeastRelaxed(Order), [&](Val Old) {
      return Field.replace(Old, next(Field.extract(Old, Bits)));
    });
  }
  return O == Op::store ? Val()
                        : reinterpret(Field.extract(freeze(Whole), Bits), Type);
}

void lowering::updateWord(const Shape &Word, const Access &A,
                          function_ref<Val(Val)> Update) {
  // Another thread may be writing the rest of the word.
  if (NativeAtom Shared(Word, A, nullptr); Shared.has(Op::cmpxchg))
    Shared.update(Relaxed, Update);
  else
    store(Update(freeze(load(Word, A))), A);
}

static Atomic makeRequest(Instruction &I, ArrayRef<Val> Operands,
                          const Shape &Result) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return {I, Op::load, Result, {}, {}, Load->getOrdering()};
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return {I,           Op::store, Operands[0].shape(),
            Operands[0], {},        Store->getOrdering()};
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return {I, getOp(I), Result, Operands[1], {}, Update->getOrdering()};
  return {I,
          Op::cmpxchg,
          Operands[1].shape(),
          Operands[2],
          Operands[1],
          cast<AtomicCmpXchgInst>(I).getSuccessOrdering()};
}

void lowering::emitFence(Builder &B, AtomicOrdering Order,
                         SyncScope::ID Scope) {
  if (!B.T.getTable().HasFence && Scope != SyncScope::SingleThread) {
    // A sequentially consistent exchange orders all that is around it.
    for (unsigned Width :
         B.T.getWidths(Op::cmpxchg, B.DL.getAllocaAddrSpace())) {
      const Shape &S = B.integer(Width);
      Access Slot(B.slot(TypeSize::getFixed(Width / 8), Align(Width / 8)),
                  Align(Width / 8));
      Slot.Volatile = true;
      NativeAtom Word(S, Slot, nullptr);
      if (!Word.has(Op::cmpxchg))
        continue;
      store(Word.zero(), Slot);
      constexpr AtomicOrdering Full = AtomicOrdering::SequentiallyConsistent;
      Word.exchange(Word.zero(), Word.zero(), Full, Full, /*Weak=*/false);
      return;
    }
    // With neither, there is no second processor.
    Scope = SyncScope::SingleThread;
  }
  B.insert(new FenceInst(B.M.getContext(), Order, Scope));
}

/// One aligned load is atomic on any machine, and unlike a cmpxchg it works on
/// memory that cannot be written. Returns null if it would take several.
static Val loadPlainly(const Atomic &R, Access Place) {
  Builder &B = R.Type.B;
  const Shape &Bits = integerOf(R.Type);
  const Shape &S =
      R.Type.isLeaf() && findCarrier(Op::load, R.Type, Place) ? R.Type : Bits;
  unsigned Word = B.T.getNarrowestWord(Op::load, Place.space());
  if (Place.Alignment < Bits.Bits / 8 ||
      B.Rules.callsForAtomics(Bits.Bits, Place.space()) ||
      (Bits.Bits > B.word().Bits && !S.Type.isPointer()) ||
      !(findCarrier(Op::load, S, Place) ||
        (Word > Bits.Bits &&
         is_contained(B.T.getWidths(Op::load, Place.space()), Word))))
    return {};
  SyncScope::ID Scope = *getAtomicSyncScopeID(&R.I);
  if (R.Order == AtomicOrdering::SequentiallyConsistent)
    emitFence(B, R.Order, Scope);
  Place.Volatile = true;
  Val V = load(S, Place);
  if (isAcquireOrStronger(R.Order))
    emitFence(B, AtomicOrdering::Acquire, Scope);
  return reinterpret(V, R.Type);
}

Val lowering::lowerAtomic(Instruction &I, ArrayRef<Val> Operands,
                          const Shape &Result) {
  Builder &B = Result.B;
  Atomic R = makeRequest(I, Operands, Result);
  Access Place(Operands[R.O == Op::store], getPlace(I).Alignment);
  Place.Volatile = I.isVolatile();
  Place.Origin = &I;
  if (NativeAtom AsItIs(R.Type, Place, &I); AsItIs.has(R.O))
    return R.on(AsItIs);

  const Shape &Bits = integerOf(R.Type);
  auto Serves = [&](const Atom &A) {
    return A.has(R.O) || A.has(Op::cmpxchg) ||
           (R.O == Op::store && A.has(Op::atomicrmw_xchg));
  };
  if (R.O == Op::load && !B.T.hasAtomicLoadStore())
    if (Val V = loadPlainly(R, Place))
      return V;
  if (R.Type.Type.isPointer() ||
      !B.Rules.callsForAtomics(Bits.Bits, Place.space())) {
    NativeAtom Own(R.Type.Type.isPointer() && !R.Type.isVector() ? R.Type
                                                                 : Bits,
                   Place, &I);
    if (Serves(Own))
      return R.on(Own);
    SmallVector<unsigned, 6> Widths(B.T.getWidths(Op::cmpxchg, Place.space()));
    sort(Widths);
    for (unsigned Width : Widths) {
      if (Width <= Bits.Bits || Width > B.word().Bits ||
          Place.Alignment < Bits.Bits / 8)
        continue;
      NativeAtom Word(B.integer(Width), {Place.Base, Align(Width / 8)}, &I);
      if (!Word.has(Op::cmpxchg) &&
          !((R.O == Op::load || R.isBitwise()) && Word.has(R.O)))
        continue;
      WordField Field = WordField::locate(Word.S, Place, Bits.Bits);
      Word.Place = Field.Address;
      B.Owner.noteReadsWhatItWrites();
      return R.within(Word, Field);
    }
  }
  if (B.T.hasRuntimeLibrary())
    return R.on(LibraryAtom(Bits, Place));
  return B.fail(
      Result,
      "no instruction of the table can do this " + Twine(Bits.Bits) +
          "-bit atomic" +
          (Place.Alignment < Bits.Bits / 8 ? ", which is not aligned," : ",") +
          " and it must not be split; use a narrower one or "
          "a lock, or set HasRuntimeLibrary to call "
          "__atomic_* routines");
}
