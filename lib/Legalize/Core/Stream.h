//===- Stream.h - Several operations on huge integers in one pass ---------===//
//
// A stream is a recipe for the limbs of an integer. Combining streams emits no
// loop; only the last step does, and then no value between goes to memory:
//
//   Stream X = Stream::load(S, P);
//   X.combine(Op::xor_, X.shift(Op::shl, S, 171)).store(S, Q);
//
// The pass is cut where the recipe changes, here at limbs 5 and 6 of 32 bits.
// Short stretches become straight code, and long ones loops of several limbs a
// trip, so the code does not grow with the width.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_STREAM_H
#define MVTKIT_LIB_LEGALIZE_CORE_STREAM_H

#include "Legalize/Core/Memory.h"
#include <memory>

namespace mvtkit::lowering {

/// The limbs of a scalar integer, each a word. The width is not part of it:
/// bits above it are garbage, and limbs above it must not be asked for.
///
/// A sum or a product is *ordered*, and so is what is built on one: it can be
/// read just once, from the lowest limb up.
class Stream {
public:
  /// A constant whose limbs change more often than this is read from memory.
  static constexpr unsigned MaxRuns = 16;

  Stream() = default;
  static Stream of(Val V);
  /// Whether of() needs no memory for \p C.
  static bool isSparse(Builder &B, const llvm::APInt &C);
  /// Whether \p O, a load or a store, moves each limb of an \p S at once.
  static bool reaches(Op O, const Shape &S, Place At);
  /// The \p S at \p A, which is read only by the last step.
  static Stream load(const Shape &S, const Access &A);

  /// The \p S in the lowest bits, extended without end.
  Stream extend(const Shape &S, Extension Kind) const;
  /// Each limb frozen anew wherever it is read.
  Stream freeze() const;
  /// \p O is and, or, xor, add or sub.
  Stream combine(Op O, const Stream &Other) const;
  /// The product with \p Factor, of a few limbs in registers.
  Stream times(Val Factor, bool Signed) const;
  /// Shifts an \p S that is not ordered.
  Stream shift(Op O, const Shape &S, unsigned Amount) const;
  /// Shifts an \p S. This reads all of it now.
  Stream shift(Op O, const Shape &S, Val Amount) const;

  /// The \p S in the lowest bits is known to fit in this many, read as
  /// unsigned.
  unsigned activeBits(const Shape &S) const;

  /// \name Last steps
  /// @{
  /// The \p S in the lowest bits, in registers or in a new slot.
  Val finish(const Shape &S) const;
  /// Writes the slot of \p To.
  void fill(Val To) const;
  /// Only what is not ordered can be stored downwards.
  void store(const Shape &S, const Access &A, bool Up = true) const;
  /// ctpop, ctlz or cttz, as a countShape(). ctlz takes no ordered stream.
  Val count(Op O, const Shape &S) const;
  /// Only equality takes ordered streams.
  Val compare(Op Predicate, const Shape &S, const Stream &Other) const;
  /// @}

  struct Node;

private:
  Stream(std::shared_ptr<Node> N) : N(std::move(N)) {}

  std::shared_ptr<Node> N;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_STREAM_H
