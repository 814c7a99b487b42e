//===- Refinement.cpp - Whether one run refines another -------------------===//

#include "mvtkit/Fuzz/Evaluator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mvtkit::fuzz;

bool Lane::allows(const Lane &Actual) const {
  if (isPoison() || Actual.isPoison())
    return isPoison();
  if (isExact())
    return Bits == Actual.Bits;
  if (State == AnyNaN && (Actual.Bits & Unknown).shl(1).isZero())
    return false; // An infinity.
  return (Bits ^ Actual.Bits).isSubsetOf(Unknown);
}

std::string Lane::toString() const {
  auto Hex = [](const APInt &X) { return llvm::toString(X, 16, false, true); };
  if (isPoison())
    return "poison";
  if (isExact())
    return Hex(Bits);
  return (isSomeNaN() ? "the NaN " : "") + Hex(Bits & ~Unknown) +
         " with any of the bits " + Hex(Unknown);
}

static Lane asLane(const Byte &B) {
  if (B.Poison == 0xff && !B.Unknown)
    return Lane::poison(8);
  return Lane(APInt(8, B.Bits), APInt(8, B.Unknown | B.Poison));
}

/// How an access of the kinds \p Actual is out of place in a word that the
/// reference used as \p Word says, at a byte that it used as \p Own says.
static const char *findMisuse(unsigned Own, unsigned Word, unsigned Actual,
                              bool WholeWords, bool PlainLoads) {
  if (PlainLoads && Actual & Byte::Volatile && Actual & Byte::Read &&
      !(Own & Byte::AtomicWrite))
    Actual |= Own & Byte::Atomic;
  if (Own & Byte::Volatile && !(Actual & Byte::Volatile))
    return "lost its volatile access";
  if (Own & Byte::Atomic && !(Actual & Byte::Atomic))
    return "lost its atomic access";
  if (Actual & Byte::AtomicStart && Own & Byte::Atomic &&
      !(Own & Byte::AtomicStart) && !WholeWords)
    return "is where an atomic access was split";
  // Part of a byte or word is written by reading all of it, at times
  // atomically.
  if (Word & Byte::Written)
    Word |= Byte::Read | (WholeWords ? Byte::Atomic : 0);
  if (Actual & Byte::Written && !(Word & Byte::Written))
    return "must not be written";
  if (Actual & Byte::Atomic && !(Word & Byte::Atomic))
    return "must not be accessed atomically";
  if (Actual & Byte::Read && !(Word & (Byte::Read | Byte::Atomic)))
    return "must not be read";
  return nullptr;
}

std::string mvtkit::fuzz::findDifference(const Outcome &Reference,
                                         const Outcome &Actual,
                                         unsigned WordBytes, bool PlainLoads) {
  if (Actual.Status != Outcome::Returned)
    return Actual.Reason;
  auto Wrong = [](const Twine &What, const Lane &Is, const Lane &Expected) {
    return (What + " is " + Is.toString() + ", not " + Expected.toString())
        .str();
  };
  for (auto [I, Expected, Is] : enumerate(Reference.Result, Actual.Result))
    if (!Expected.allows(Is))
      return Wrong("lane " + Twine(I) + " of the result", Is, Expected);

  ArrayRef<Byte> Memory = Reference.Memory;
  for (auto [I, Expected, Is] : enumerate(Memory, Actual.Memory)) {
    unsigned Changed = (Expected.Bits ^ Is.Bits) & ~Expected.Unknown;
    // Padding is in both masks, and may be poison.
    if ((Changed | Is.Poison) & ~Expected.Poison)
      return Wrong("byte " + Twine(I), Is.Poison ? Lane::poison(8) : asLane(Is),
                   asLane(Expected));
    if (Is.Use == Expected.Use)
      continue;
    unsigned Word = 0;
    for (const Byte &B :
         Memory.drop_front(alignDown(I, WordBytes)).take_front(WordBytes))
      Word |= B.Use;
    if (const char *How =
            findMisuse(Expected.Use, Word, Is.Use, WordBytes > 1, PlainLoads))
      return formatv("byte {0} {1}", I, How);
  }

  for (const auto &[Offset, Expected] : Reference.NaNs) {
    APInt Is(Expected.width(), 0);
    for (unsigned I = 0, Size = Expected.width() / 8; I != Size; ++I)
      Is.insertBits(Actual.Memory[Offset + I].Bits,
                    8 * (Reference.BigEndian ? Size - 1 - I : I), 8);
    if (!Expected.allows(Is))
      return Wrong("the float at byte " + Twine(Offset), Is, Expected);
  }
  return "";
}
