//===- Val.h - Handles for values in flight -------------------------------===//
//
// A Val stands for a value of any type, legal or not. It is a tree that follows
// the type's Shape: an aggregate has fields, a vector has slices, a wide
// integer has limbs, and each leaf is one legal llvm::Value. The operators and
// functions here all emit legal IR, for any width, on scalars and vectors
// alike.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_VAL_H
#define MVTKIT_LIB_LEGALIZE_VAL_H

#include "mvtkit/Target/Operation.h"
#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class Type;
class Value;
} // namespace llvm

namespace mvtkit::lowering {

class Builder;

/// How a Builder holds values of one type. Shapes are unique, so they compare
/// by address.
struct Shape {
  enum Kind : uint8_t {
    /// One legal value.
    Leaf,
    /// An integer, or a vector with just the lanes of a register, in one or
    /// more limbs. The top limb may have spare bits. The type of a partial
    /// register is held so too, although it is legal.
    Limbs,
    /// Floating point held as its one member, the integer of the same size.
    Softened,
    /// A vector cut into slices, none of which is Sliced or in Memory.
    Sliced,
    /// A struct or array, field by field.
    Aggregate,
    /// Too large for registers: a stack slot that is written once.
    Memory,
  };

  struct Member {
    const Shape *S;
    /// The lanes of the whole that a slice holds. Its further lanes are
    /// padding, and may be poison.
    unsigned First = 0, Lanes = 1;
  };

  Builder &B;
  llvm::Type *IR;
  /// Invalid for aggregates and types that pass through.
  VT Type;
  Kind K = Leaf;
  /// The index among the target's register types, or -1.
  int Register = -1;
  /// The size of one lane; 0 for pointers and aggregates.
  unsigned Bits = 0;
  /// The minimum number of lanes; 1 for scalars.
  unsigned Lanes = 1;
  llvm::SmallVector<Member, 2> Members;

  Shape(Builder &B, llvm::Type *IR, VT Type) : B(B), IR(IR), Type(Type) {}
  Shape(const Shape &) = delete;
  bool operator==(const Shape &S) const { return this == &S; }
  bool operator!=(const Shape &S) const { return this != &S; }

  bool isLeaf() const { return K == Leaf; }
  bool isVector() const { return Type.isVector(); }
  bool isScalable() const { return Type.isScalableVector(); }
  bool isCondition() const { return Bits == 1; }
  /// Whether it is in Memory, or some member is.
  bool hasSlots() const;
  const Shape &member(unsigned I) const { return *Members[I].S; }

  /// The integer that stands for a Softened shape; any other shape itself.
  const Shape &held() const { return K == Softened ? member(0) : *this; }

  /// The integer with \p N bits in each of the same lanes.
  const Shape &withBits(unsigned N) const;
  /// The same lanes of another element.
  const Shape &withElement(const Shape &Element) const;
  /// The vector of \p N such elements, scalable if this is.
  const Shape &withLanes(unsigned N) const;
  const Shape &element() const;
  const Shape &condition() const {
    return *(Condition ? Condition : Condition = &withBits(1));
  }
  /// The struct of two of these.
  const Shape &twice() const;

  /// For an integer that is not Sliced: the register type and count.
  inline const Shape &limb() const;
  unsigned numLimbs() const;

private:
  mutable const Shape *Condition = nullptr, *Twice = nullptr;
};

/// What is known of each lane of an integer leaf. Where the program's value is
/// poison, the leaf may hold anything.
struct Facts {
  /// The value fits in this many bits, read as unsigned and as signed.
  unsigned Active = 0, Significant = 0;
};

class Val {
public:
  struct Node;

  Val() = default;
  explicit Val(Node *N) : N(N) {}
  explicit operator bool() const { return N; }
  Node *operator->() const { return N; }

  const Shape &shape() const;
  Builder &builder() const { return shape().B; }
  unsigned bits() const { return shape().Bits; }
  bool isLeaf() const { return shape().isLeaf(); }
  /// The legal value of a leaf.
  llvm::Value *value() const;
  /// One handle for each of the shape's members.
  llvm::ArrayRef<Val> members() const;
  Val operator[](unsigned I) const { return members()[I]; }

  /// The value of each lane, if it is a known integer.
  std::optional<llvm::APInt> constant() const;
  bool isZero() const;
  /// Each lane is known to fit in this many bits, read as unsigned.
  unsigned activeBits() const;
  /// Likewise, read as signed.
  unsigned significantBits() const;

  void print(llvm::raw_ostream &OS) const;
  /// For the debugger.
  void dump() const;

private:
  std::optional<llvm::APInt> constantOfMembers() const;
  unsigned activeBitsOfMembers() const;

  Node *N = nullptr;
};

struct Val::Node {
  const Shape *S;
  /// A leaf's value. In Memory, the slot, or a constant that has none yet.
  llvm::Value *V = nullptr;
  const Val *Members = nullptr;
  /// The value of each lane of a constant leaf.
  const llvm::APInt *Splat = nullptr;
  Facts Known;
  /// Every use of the leaf sees one value: it is not undef.
  bool Pinned = false;
  /// It is not poison either.
  bool Frozen = false;
  /// If not zero, the lanes of a vector from this one on are padding.
  unsigned UsedLanes = 0;

  /// Earlier results, good while the builder stays in one block.
  struct Memo {
    unsigned Epoch = 0;
    Val Pin;
    /// The leaf with its lowest Bits extended in some way.
    Val Extended;
    unsigned Bits = 0;
    Extension Kind = Extension::Any;
    /// Some lanes of the leaf, which were read through memory.
    unsigned FirstLane = 0;
    const Val *Lanes = nullptr;
  } Earlier;
  /// The pieces that a vector was joined from, to be handed back when it is
  /// cut in the same places.
  llvm::ArrayRef<Val> Pieces;
  /// Likewise the value that this was taken apart from. If that is in a partial
  /// register, this may be only its low bits.
  llvm::Value *Glued = nullptr;
  /// The limb whose sign this leaf repeats.
  llvm::Value *SignOf = nullptr;

  explicit Node(const Shape &S) : S(&S) {}
  Node(const Shape &S, llvm::Value *V) : S(&S), V(V), Known{S.Bits, S.Bits} {}
};

inline const Shape &Val::shape() const { return *N->S; }
inline llvm::Value *Val::value() const { return N->V; }
inline llvm::ArrayRef<Val> Val::members() const {
  return {N->Members, N->S->Members.size()};
}
inline std::optional<llvm::APInt> Val::constant() const {
  if (N->Splat)
    return *N->Splat;
  // Rules ask this all the time, and the first member mostly says no.
  if (!N->Members || N->S->Members.empty() ||
      (N->Members[0]->V && !N->Members[0]->Splat))
    return std::nullopt;
  return constantOfMembers();
}
inline unsigned Val::activeBits() const {
  return N->V ? N->Known.Active : activeBitsOfMembers();
}
inline bool Val::isZero() const {
  return !activeBits() && shape().Type.isInteger();
}

/// The right-hand side of an operation: a handle, or a number that takes the
/// type of the left-hand side.
class Operand {
public:
  Operand(Val V) : V(V) {}
  Operand(int64_t Number) : Number(Number) {}
  Operand(const llvm::APInt &Wide) : Wide(&Wide) {}
  Val as(const Shape &S) const;

private:
  Val V;
  int64_t Number = 0;
  const llvm::APInt *Wide = nullptr;
};

/// \p O on two operands of one type, giving that type.
Val binary(Op O, Val A, Operand B);
inline Val operator+(Val A, Operand B) { return binary(Op::add, A, B); }
inline Val operator-(Val A, Operand B) { return binary(Op::sub, A, B); }
inline Val operator*(Val A, Operand B) { return binary(Op::mul, A, B); }
inline Val operator&(Val A, Operand B) { return binary(Op::and_, A, B); }
inline Val operator|(Val A, Operand B) { return binary(Op::or_, A, B); }
inline Val operator^(Val A, Operand B) { return binary(Op::xor_, A, B); }
inline Val operator~(Val A) { return A ^ -1; }
Val operator-(Val A);

/// Shifts. A handle for the amount may be an integer of any width, and gives
/// poison when out of range; a number may be as large as it likes.
Val shift(Op O, Val A, Val Amount);
Val shift(Op O, Val A, unsigned Amount);
template <class T> Val operator<<(Val A, T N) { return shift(Op::shl, A, N); }
template <class T> Val operator>>(Val A, T N) { return shift(Op::lshr, A, N); }
template <class T> Val ashr(Val A, T N) { return shift(Op::ashr, A, N); }
/// All ones where \p A is negative, otherwise zero.
inline Val signFill(Val A) { return ashr(A, A.bits() - 1); }

/// \p Predicate is an `icmp_` or `fcmp_` operation.
Val compare(Op Predicate, Val A, Operand B);
inline Val eq(Val A, Operand B) { return compare(Op::icmp_eq, A, B); }
inline Val ne(Val A, Operand B) { return compare(Op::icmp_ne, A, B); }
inline Val ult(Val A, Operand B) { return compare(Op::icmp_ult, A, B); }
inline Val ugt(Val A, Operand B) { return compare(Op::icmp_ugt, A, B); }
inline Val uge(Val A, Operand B) { return compare(Op::icmp_uge, A, B); }
inline Val slt(Val A, Operand B) { return compare(Op::icmp_slt, A, B); }

/// Selects between values of any type.
Val select(Val Condition, Val IfTrue, Operand IfFalse);

/// Extends or truncates an integer; with Extension::Any, new bits are garbage.
Val resize(Val A, const Shape &To, Extension Kind = Extension::Any);
inline Val zext(Val A, const Shape &To) {
  return resize(A, To, Extension::Zero);
}
inline Val sext(Val A, const Shape &To) {
  return resize(A, To, Extension::Sign);
}
/// Converts between any two types of one size.
Val bitcast(Val A, const Shape &To);

/// IR's freeze. It forgets what was known of the bits.
Val freeze(Val A);
/// Gives undef one value, so that \p A can be used twice. Poison may stay, and
/// so do the facts.
Val pin(Val A);
/// The integer \p A, with what the program says of its size. \p A itself learns
/// nothing, since it may also stand for values that \p Known does not hold for.
Val assume(Val A, Facts Known);

/// The lanes that matter in a lane-wise operation on \p Args; 0 for all.
unsigned usedLanes(llvm::ArrayRef<Val> Args);
/// \p V with only so many lanes that matter. Lane-wise operations pass that on.
Val withUsedLanes(Val V, unsigned Used);
/// Whether some vector among these is Sliced or in Memory.
bool needsSlicing(llvm::ArrayRef<Val> Args, const Shape &Result);

/// A position among lanes or limbs: a number, or a number and a handle.
class Index {
public:
  Index(int64_t Offset) : Offset(Offset) {}
  /// \p V has the builder's index() shape.
  Index(Val V);

  bool isConstant() const { return !Base; }
  bool is(int64_t N) const { return !Base && Offset == N; }
  Val value(Builder &B) const;
  Index operator+(Index I) const;
  Index operator-(Index I) const;

  Val Base;
  int64_t Offset = 0;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_VAL_H
