//===- Layout.h - How a value type lies in a target's registers -----------===//
//
// A type maps straight to its final parts. Promotion, expansion, softening,
// splitting, widening and scalarizing are facts about that mapping, not steps.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TARGET_LAYOUT_H
#define MVTKIT_TARGET_LAYOUT_H

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/SmallVector.h"

namespace mvtkit {

class Target;

/// An integer of more limbs than this is not worked on in registers.
constexpr unsigned MaxLimbs = 64;

/// The registers that hold a value of one type.
///
/// A value is cut into slices of consecutive lanes, lowest lanes first; a
/// scalar is one slice of one lane. A slice lies in one or more limbs of one
/// register type, least significant first. With 128-bit vector registers,
/// `v9i32` is two slices in `v4i32` and one in `i32`, and `i160` is one slice
/// of three `i64` limbs.
struct Layout {
  /// A number of equal slices.
  struct Run {
    /// The type of each limb: a register type, a pointer or a condition.
    VT Part;
    /// The lanes in use in each slice (times vscale in a scalable register).
    /// The rest of the register's lanes are padding.
    unsigned Lanes;
    /// The registers in each slice.
    unsigned Limbs;
    /// The number of slices.
    unsigned Count;

    bool operator==(const Run &R) const {
      return Part == R.Part && Lanes == R.Lanes && Limbs == R.Limbs &&
             Count == R.Count;
    }
  };

  /// The type that is laid out.
  VT Type;
  /// Empty where no registers can hold the type: then it is one that passes
  /// through, or a scalable vector that lives in memory.
  llvm::SmallVector<Run, 2> Runs;
  /// The number of registers in all runs.
  uint64_t NumParts = 0;

  /// Lays out \p Type. Target::getLayout() caches the answer.
  static Layout compute(const Target &T, VT Type);
  /// The limbs in which a scalar integer is worked on. They are its layout,
  /// unless it is a partial register.
  static Run getLimbs(const Target &T, unsigned Bits);

  /// The type is its own single part.
  bool isLegal() const { return NumParts == 1 && Runs[0].Part == Type; }
  /// Some register has spare bits above each lane.
  bool isPromoted() const;
  /// Some lane takes several limbs.
  bool isExpanded() const;
  /// Floating-point lanes lie in integer registers.
  bool isSoftened() const;
  /// A vector takes several slices, and some are vectors.
  bool isSplit() const;
  /// Some register has padding lanes.
  bool isWidened() const;
  /// Some lanes of a vector lie in scalar registers.
  bool isScalarized() const;
};

} // namespace mvtkit

#endif // MVTKIT_TARGET_LAYOUT_H
