//===- Expansion.h - The ways to build an operation, as records -----------===//
//
// A record reads as a sentence, and ends in its body:
//
//   C.add("negate and subtract", Op::add)
//       .on(Register).needs(Op::sub)
//       .is([](auto &R) { return R[0] - -R[1]; });
//
// It says when it is right, and the selector finds out when it is best. Records
// that apply to the same request must not lead back to it: needs() sees to that
// among the simplest operations, and all others use only simpler ones.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_SELECT_EXPANSION_H
#define MVTKIT_LIB_LEGALIZE_SELECT_EXPANSION_H

#include "Legalize/Core/Request.h"
#include <deque>

namespace mvtkit::lowering {

/// How the types of a request are held. A request has one of these, except that
/// it can be both Cut and Float.
enum Form : uint8_t {
  /// Some vector is in several slices, or in memory.
  Cut = 1,
  /// An operand or the result is floating point. Selects only move it.
  Float = 2,
  /// An i1, or a register of them.
  Bit = 4,
  /// Any other integer that is one register, scalar or vector.
  Register = 8,
  /// An integer whose top limb has spare bits.
  Spare = 16,
  /// An integer that fills several limbs.
  Limbs = 32,
  Other = 64,
  Integer = Register | Spare | Limbs,
  AnyForm = 127,
};

/// The operations of a record.
class OpList : public llvm::SmallVector<Op, 4> {
public:
  using SmallVector::SmallVector;
  OpList(Op O) : SmallVector{O} {}
  /// The rows of the catalogue that \p Suits.
  static OpList where(bool (*Suits)(Op));
};

struct Expansion {
  using Test = bool (*)(const Request &);
  /// May return null, having emitted nothing that matters, to leave the request
  /// to the next record.
  using Code = Val (*)(const Request &);

  enum Tier : uint8_t {
    /// Taken in order, whatever it costs: the table asks for it, or nothing
    /// can be better.
    First,
    /// Among those, the cheapest of all its rivals is taken. One of them is the
    /// general way: whatever the other records make of the request.
    Rival,
    /// The cheapest is taken.
    Priced,
    /// Taken in order, where nothing else will do.
    Last,
  };

  llvm::StringRef Name;
  Tier Rank = Priced;
  uint8_t Forms = Integer;
  bool ForScalars = false, ForConstants = false;
  /// A bit for each operand that the body uses more than once.
  unsigned UsedTwice = 0;
  /// What the registers of the type must have, or promote.
  llvm::SmallVector<Op, 2> Needs;
  Test When = nullptr;
  Code Body = nullptr;

  Expansion &first() { return Rank = First, *this; }
  Expansion &rival() { return Rank = Rival, *this; }
  Expansion &last() { return Rank = Last, *this; }
  Expansion &on(unsigned Mask) { return Forms = Mask, *this; }
  Expansion &scalar() { return ForScalars = true, *this; }
  /// It is for a last operand that is constant, and its cost depends on that.
  Expansion &byConstant() { return ForConstants = true, *this; }
  Expansion &needs(Op O) { return Needs.push_back(O), *this; }
  Expansion &when(Test Holds) { return When = Holds, *this; }
  Expansion &pins(unsigned I) { return UsedTwice |= 1 << I, *this; }
  Expansion &pinsAll() { return UsedTwice = ~0u, *this; }
  void is(Code Build) { Body = Build; }

  bool applies(const Request &R, unsigned ItsForm) const {
    return (Forms & ItsForm) && suits(R);
  }
  /// Likewise, for a request of the right form.
  bool suits(const Request &R) const;
  /// Pins the operands that are used twice, and runs the body.
  Val perform(const Request &R) const;
};

/// All records, by operation, in the order in which they were added.
class Catalogue {
public:
  Expansion &add(llvm::StringRef Name, const OpList &Ops);
  llvm::ArrayRef<const Expansion *> operator[](Op O) const {
    return ByOp[unsigned(O)];
  }

private:
  std::deque<Expansion> Records;
  std::vector<const Expansion *> ByOp[NumOps];
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_SELECT_EXPANSION_H
