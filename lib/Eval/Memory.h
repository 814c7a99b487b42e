//===- Memory.h - The evaluator's memory, exact to the bit ----------------===//

#ifndef MVTKIT_LIB_FUZZ_EVALUATOR_MEMORY_H
#define MVTKIT_LIB_FUZZ_EVALUATOR_MEMORY_H

#include "Scalar.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Alignment.h"

namespace mvtkit::fuzz {

/// A scalar or a vector, at some offset in a value's image in memory. Its lanes
/// are packed into one integer; lane zero is at the end that is stored first.
struct Field {
  uint64_t Offset;
  unsigned Width, Count;

  uint64_t bits() const { return uint64_t(Width) * Count; }
  uint64_t bytes() const { return (bits() + 7) / 8; }
};

/// How an instruction touches memory.
struct Access {
  llvm::Align Alignment;
  bool Volatile = false, Atomic = false;
};

/// A stack of objects with gaps between them. A bad access stops the run.
class Memory {
public:
  /// Addresses below this one stand for functions.
  static constexpr uint64_t Base = 0x1000;

  Memory(ScalarUnit &Unit, bool BigEndian, unsigned WordBytes)
      : Unit(Unit), BigEndian(BigEndian), WordBytes(WordBytes) {}

  /// Makes an uninitialized object, no better aligned than it has to be.
  uint64_t allocate(uint64_t Size, llvm::Align Alignment);
  /// Makes the object at \p Address read-only.
  void protect(uint64_t Address);
  size_t countObjects() const { return Objects.size(); }
  /// Frees all but the first \p Count objects.
  void release(size_t Count);
  /// Whether one object holds both addresses. Its end counts.
  bool inOneObject(uint64_t A, uint64_t B) const;
  /// The byte at a valid address, without recording an access.
  Byte *at(uint64_t Address) { return &Bytes[Address - Base]; }

  void load(const Lane &Pointer, const Field &F, Access How, Lane *Result);
  void store(const Lane &Pointer, const Field &F, Access How, const Lane *From);
  /// These touch only the bytes of lane \p Index.
  Lane loadLane(const Lane &Pointer, const Field &F, unsigned Index,
                Access How);
  void storeLane(const Lane &Pointer, const Field &F, unsigned Index,
                 Access How, const Lane &Value);
  void copy(const Lane &To, Access ToHow, const Lane &From, Access FromHow,
            const Lane &Size, bool MayOverlap);
  void fill(const Lane &To, Access How, const Lane &Value, const Lane &Size);
  /// As if stored and loaded again.
  void bitcast(const Field &From, const Lane *Source, const Field &To,
               Lane *Result);

  /// See Outcome::NaNs. These are by address.
  std::vector<std::pair<uint64_t, Lane>> NaNs;

private:
  struct Object {
    uint64_t Begin, End;
    bool ReadOnly;
  };

  const Object *find(uint64_t Address) const;
  /// Checks and records an access to \p Size bytes at \p Pointer + \p Offset.
  Byte *touch(const Lane &Pointer, uint64_t Offset, uint64_t Size, Access How,
              bool Write);
  /// The offset and the number of the bytes that hold a lane.
  std::pair<uint64_t, uint64_t> span(const Field &F, unsigned Index) const;
  Lane read(const Byte *Image, const Field &F, unsigned Index) const;
  void write(Byte *Image, const Field &F, unsigned Index, const Lane &L) const;
  Lane settle(const Lane &L);
  bool isSize(const Lane &Size);

  ScalarUnit &Unit;
  bool BigEndian;
  unsigned WordBytes;
  std::vector<Object> Objects;
  std::vector<Byte> Bytes;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_EVALUATOR_MEMORY_H
