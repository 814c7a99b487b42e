//===- Memory.cpp - The evaluator's memory, exact to the bit --------------===//

#include "Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace mvtkit::fuzz;

static constexpr uint64_t Gap = 64, Capacity = 1 << 26;

uint64_t Memory::allocate(uint64_t Size, Align Alignment) {
  uint64_t Free = (Objects.empty() ? Base : Objects.back().End) + Gap;
  if (Size > Capacity || Alignment.value() > Capacity || Free > Capacity) {
    Unit.stop(Outcome::Unsupported, "more than 64 MiB of memory");
    Size = 0;
    Alignment = Align();
  }
  uint64_t Begin = alignTo(Free, Alignment) | Alignment.value();
  Objects.push_back({Begin, Begin + Size, false});
  Bytes.resize(std::max<uint64_t>(Bytes.size(), Begin + Size + Gap - Base));
  for (Byte &B : MutableArrayRef(at(Begin), Size))
    B = {uint8_t(Unit.Rng.next()), uint8_t(Unit.Reference ? 0xff : 0), 0, 0};
  return Begin;
}

void Memory::protect(uint64_t Address) {
  Objects[find(Address) - Objects.data()].ReadOnly = true;
}

void Memory::release(size_t Count) {
  Objects.resize(std::min(Count, Objects.size()));
}

const Memory::Object *Memory::find(uint64_t Address) const {
  auto It = partition_point(
      Objects, [&](const Object &O) { return O.End + Gap / 2 <= Address; });
  return It == Objects.end() ? nullptr : &*It;
}

bool Memory::inOneObject(uint64_t A, uint64_t B) const {
  const Object *O = find(std::min(A, B));
  return O && O->Begin <= std::min(A, B) && std::max(A, B) <= O->End;
}

Byte *Memory::touch(const Lane &Pointer, uint64_t Offset, uint64_t Size,
                    Access How, bool Write) {
  auto Fail = [&](const Twine &Why) {
    Unit.stop(Outcome::Undefined, Why);
    return nullptr;
  };
  if (!Pointer.isExact())
    return Fail("the address is poison");
  if (!isAligned(How.Alignment, Pointer.Bits.getLimitedValue()))
    return Fail("the address is misaligned");
  uint64_t Address = Pointer.Bits.getLimitedValue() + Offset;
  const Object *O = find(Address);
  if (!O || Address < alignDown(O->Begin, WordBytes) || Size > Capacity ||
      Address + Size > alignTo(O->End, WordBytes))
    return Fail("the access is out of bounds");
  if (Write && O->ReadOnly)
    return Fail("the memory is constant");

  uint8_t Use = How.Atomic ? Byte::Atomic : Write ? Byte::Written : Byte::Read;
  if (How.Atomic && Write)
    Use |= Byte::AtomicWrite;
  if (How.Volatile)
    Use |= Byte::Volatile;
  Byte *First = at(Address);
  for (Byte &B : MutableArrayRef(First, Size))
    B.Use |= Use;
  if (How.Atomic)
    First->Use |= Byte::AtomicStart;
  if (Write)
    erase_if(NaNs, [&](const auto &NaN) {
      return NaN.first < Address + Size &&
             Address < NaN.first + NaN.second.width() / 8;
    });
  return First;
}

/// Calls \p Visit on each piece of a lane that lies in one byte, with the
/// byte's offset, the piece's place in the byte and in the lane, and its bits.
template <class Visitor>
static void forEachPiece(const Field &F, unsigned Index, bool BigEndian,
                         Visitor Visit) {
  uint64_t Start = uint64_t(BigEndian ? F.Count - 1 - Index : Index) * F.Width;
  for (unsigned Done = 0; Done != F.Width;) {
    uint64_t Rank = (Start + Done) / 8;
    unsigned Shift = (Start + Done) % 8;
    unsigned Bits = std::min(8 - Shift, F.Width - Done);
    Visit(BigEndian ? F.bytes() - 1 - Rank : Rank, Shift, Done, Bits);
    Done += Bits;
  }
}

std::pair<uint64_t, uint64_t> Memory::span(const Field &F,
                                           unsigned Index) const {
  uint64_t First = UINT64_MAX, Count = 0;
  forEachPiece(F, Index, BigEndian, [&](uint64_t Offset, auto...) {
    First = std::min(First, Offset);
    ++Count;
  });
  return {First, Count};
}

Lane Memory::read(const Byte *Image, const Field &F, unsigned Index) const {
  if (F.Width % 8 == 0 && F.Width <= 64) {
    // The common case: whole bytes with nothing open.
    unsigned Size = F.Width / 8, Open = 0;
    uint64_t Word = 0;
    for (unsigned I = 0; I != Size; ++I) {
      const Byte &B =
          Image[uint64_t(Index) * Size + (BigEndian ? I : Size - 1 - I)];
      Word = Word << 8 | B.Bits;
      Open |= B.Unknown | B.Poison;
    }
    if (!Open)
      return APInt(F.Width, Word);
  }
  APInt Value(F.Width, 0), Unknown(F.Width, 0);
  bool Poison = false;
  forEachPiece(F, Index, BigEndian,
               [&](uint64_t Offset, unsigned Shift, unsigned At, unsigned N) {
                 const Byte &B = Image[Offset];
                 unsigned Mask = (1u << N) - 1;
                 Value.insertBits(B.Bits >> Shift & Mask, At, N);
                 if (B.Unknown)
                   Unknown.insertBits(B.Unknown >> Shift & Mask, At, N);
                 Poison |= ((B.Poison & ~B.Unknown) >> Shift & Mask) != 0;
               });
  return Poison ? Lane::poison(F.Width)
                : Lane(std::move(Value), std::move(Unknown));
}

void Memory::write(Byte *Image, const Field &F, unsigned Index,
                   const Lane &L) const {
  if (F.Width % 8 == 0 && F.Width <= 64 && L.isExact()) {
    uint64_t Word = L.Bits.getZExtValue();
    for (unsigned I = 0, Size = F.Width / 8; I != Size; ++I, Word >>= 8) {
      Byte &B = Image[uint64_t(Index) * Size + (BigEndian ? Size - 1 - I : I)];
      B = {uint8_t(Word), 0, 0, B.Use};
    }
    return;
  }
  bool IsLoose = !L.isExact() && !L.isPoison();
  forEachPiece(F, Index, BigEndian,
               [&](uint64_t Offset, unsigned Shift, unsigned At, unsigned N) {
                 auto Set = [&](uint8_t &To, unsigned Piece) {
                   unsigned Mask = ((1u << N) - 1) << Shift;
                   To = (To & ~Mask) | (Piece << Shift & Mask);
                 };
                 Byte &B = Image[Offset];
                 Set(B.Bits, L.Bits.extractBitsAsZExtValue(N, At));
                 Set(B.Unknown,
                     IsLoose ? L.Unknown.extractBitsAsZExtValue(N, At) : 0);
                 Set(B.Poison, L.isPoison() ? 0xff : 0);
               });
}

/// The spare bits in the most significant byte of \p F.
static uint8_t paddingMask(const Field &F) {
  return F.bits() % 8 ? 0xff << F.bits() % 8 : 0;
}

/// IR cannot load a word without being poisoned by any one of its bytes. So
/// where words stand in for bytes, memory holds bits, as a machine's does.
Lane Memory::settle(const Lane &L) {
  return L.isPoison() && WordBytes > 1 ? Unit.arbitrary(L.width()) : L;
}

void Memory::load(const Lane &Pointer, const Field &F, Access How,
                  Lane *Result) {
  const Byte *Image = touch(Pointer, F.Offset, F.bytes(), How, false);
  bool IsValid = Image;
  if (Image && Unit.Reference) {
    // An `i20` must have been stored as one. Zero spare bits pass for that.
    const Byte &Top = Image[BigEndian ? 0 : F.bytes() - 1];
    IsValid = !((Top.Bits | (Top.Unknown ^ Top.Poison)) & paddingMask(F));
  }
  // Nothing looks through a volatile access, so it sees what a machine would:
  // where some bytes are poison, the others keep their bits.
  SmallVector<Byte, 0> Bits;
  if (Image && How.Volatile && !Unit.Reference) {
    Bits.assign(Image, Image + F.bytes());
    for (Byte &B : Bits)
      B.Unknown |= std::exchange(B.Poison, 0);
    Image = Bits.data();
  }
  for (unsigned I = 0; I != F.Count; ++I)
    Result[I] = IsValid ? read(Image, F, I) : Lane::poison(F.Width);
}

void Memory::store(const Lane &Pointer, const Field &F, Access How,
                   const Lane *From) {
  Byte *Image = touch(Pointer, F.Offset, F.bytes(), How, true);
  if (!Image)
    return;
  uint8_t Padding = Unit.Reference ? paddingMask(F) : 0;
  Byte &Top = Image[BigEndian ? 0 : F.bytes() - 1];
  Top = {0, Padding, Padding, Top.Use};
  for (unsigned I = 0; I != F.Count; ++I) {
    write(Image, F, I, settle(From[I]));
    if (From[I].State == Lane::AnyNaN)
      NaNs.emplace_back(
          Pointer.Bits.getZExtValue() + F.Offset + span(F, I).first, From[I]);
  }
}

Lane Memory::loadLane(const Lane &Pointer, const Field &F, unsigned Index,
                      Access How) {
  auto [Offset, Size] = span(F, Index);
  const Byte *First = touch(Pointer, Offset, Size, How, false);
  return First ? read(First - Offset, F, Index) : Lane::poison(F.Width);
}

void Memory::storeLane(const Lane &Pointer, const Field &F, unsigned Index,
                       Access How, const Lane &Value) {
  auto [Offset, Size] = span(F, Index);
  // A lane that shares a byte cannot be written without reading the byte.
  if (F.Width % 8)
    touch(Pointer, Offset, Size, How, false);
  if (Byte *First = touch(Pointer, Offset, Size, How, true))
    write(First - Offset, F, Index, settle(Value));
}

/// Whether \p Size asks for any bytes.
bool Memory::isSize(const Lane &Size) {
  if (!Size.isExact())
    Unit.stop(Outcome::Undefined, "the length is poison");
  return Size.isExact() && !Size.Bits.isZero();
}

void Memory::copy(const Lane &To, Access ToHow, const Lane &From,
                  Access FromHow, const Lane &Size, bool MayOverlap) {
  if (!isSize(Size))
    return;
  uint64_t Count = Size.Bits.getLimitedValue();
  const Byte *Source = touch(From, 0, Count, FromHow, false);
  Byte *Target = touch(To, 0, Count, ToHow, true);
  if (!Source || !Target)
    return;
  if (!MayOverlap && Source != Target &&
      uint64_t(std::abs(Source - Target)) < Count)
    return Unit.stop(Outcome::Undefined, "the copy overlaps");
  SmallVector<Byte, 64> Copy(Source, Source + Count);
  for (const Byte &B : Copy) {
    *Target = {B.Bits, B.Unknown, B.Poison, Target->Use};
    ++Target;
  }
}

void Memory::fill(const Lane &To, Access How, const Lane &Value,
                  const Lane &Size) {
  if (!isSize(Size))
    return;
  uint64_t Count = Size.Bits.getLimitedValue();
  if (Byte *Target = touch(To, 0, Count, How, true))
    for (uint64_t I = 0; I != Count; ++I)
      write(Target + I, {0, 8, 1}, 0, settle(Value));
}

void Memory::bitcast(const Field &From, const Lane *Source, const Field &To,
                     Lane *Result) {
  SmallVector<Byte, 64> Image(From.bytes());
  for (unsigned I = 0; I != From.Count; ++I)
    write(Image.data(), From, I, Source[I]);
  for (unsigned I = 0; I != To.Count; ++I)
    Result[I] = read(Image.data(), To, I);
}
