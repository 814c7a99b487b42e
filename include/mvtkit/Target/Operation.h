//===- Operation.h - The catalogue of operations --------------------------===//
//
// The rows of Operations.td as constant data, and the ways back from each
// spelling to its row. IROperation.h finds the row of an instruction.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TARGET_OPERATION_H
#define MVTKIT_TARGET_OPERATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>

namespace mvtkit {

/// An operation, spelt as its record, with `_` after a C++ keyword. The numbers
/// change between releases: store the name.
enum class Op : uint16_t {
  /// What has no row: a target's intrinsics, and those that compute nothing.
  none,
#define GET_OPERATION_ENUM
#include "mvtkit/Target/Operations.inc"
  /// One past the last operation.
  end
};

/// The size of an array that is indexed by Op, Op::none included.
constexpr unsigned NumOps = unsigned(Op::end);

enum class OpKind : uint8_t {
  Integer,
  /// Arithmetic on floating-point values.
  Float,
  /// What only an instruction or a C library can compute.
  Transcendental,
  Compare,
  /// Casts, and the intrinsics that convert.
  Conversion,
  Reduction,
  /// What moves, makes or counts lanes.
  Vector,
  Memory,
  Atomic,
  /// `llvm.vp.*`.
  Predicated,
  /// `llvm.experimental.constrained.*`.
  Constrained,
  Other,
};

/// What an operation on a wider type needs in its value operands' high bits.
enum class Extension : uint8_t { Any, Zero, Sign };

/// A value that is harmless in some place.
enum class Neutral : uint8_t {
  None,
  Zero,
  One,
  AllOnes,
  SignedMin,
  SignedMax,
  NegativeZero,
  QuietNaN,
  PositiveInfinity,
  NegativeInfinity,
};

/// What an operand of integer or floating-point arithmetic is for.
enum class OperandRole : uint8_t {
  None,
  /// Any value of the operation's type.
  Value,
  /// An integer divisor: zero and poison are undefined behaviour.
  Divisor,
  /// A distance to shift by: the width or more gives poison.
  Amount,
  /// A literal i1 that makes the result poison for one operand.
  Flag,
  /// A literal i32: the bits after the binary point.
  Scale,
  /// An integer of any width: a power.
  Exponent,
  /// A literal i32: a set of floating-point classes.
  Classes,
  /// An i1 in each lane: a carry or a borrow.
  Carry,
};

/// One row of the catalogue. A spelling that does not exist is an empty name
/// and, unless the field says otherwise, the number zero.
struct OpInfo {
  /// The record's name: "sadd_sat".
  llvm::StringRef Name;
  /// "add", "icmp ult" or "llvm.sadd.sat".
  llvm::StringRef IRName;
  /// The enumerator in `llvm::ISD::NodeType`.
  llvm::StringRef ISDName;
  /// The enumerator in `llvm::ISD::CondCode`, for a compare predicate.
  llvm::StringRef CondCodeName;
  /// The enumerator in `llvm::TargetOpcode`.
  llvm::StringRef GISelName;
  /// The enumerator in `llvm::bitc::FunctionCodes`.
  llvm::StringRef BitcodeRecordName;
  /// The stem of the routine's name: "div" for `__divsi3`, "sin" for `sinf`.
  llvm::StringRef LibCall;

  /// The `llvm::Instruction` opcode. Zero for an intrinsic.
  uint16_t Opcode;
  uint16_t IntrinsicID;
  uint16_t ISDOpcode;
  uint16_t GISelOpcode;
  /// The `CmpInst::Predicate` or `AtomicRMWInst::BinOp` of a variant, else -1.
  int8_t Predicate;
  /// The `llvm::ISD::CondCode` of a compare predicate, else -1.
  int8_t CondCode;
  /// The code of the instruction's record in bitcode.
  uint8_t BitcodeRecord;
  /// The number in that record that selects this cast, unary, binary or atomic
  /// operation or this predicate, else -1.
  int8_t Bitcode;

  /// What this is a form of: `icmp` for `icmp_ult`, `add` for `reduce_add` and
  /// `vp_add`, `reduce_add` for `vp_reduce_add`.
  Op Base;
  /// What the simplest operations are built from where a register lacks them.
  /// A valid table has one or the other.
  Op StandIn;
  /// A larger operation whose instruction does this one too: `udivrem` for
  /// `udiv`, and `uadd_carry` for `uadd_with_overflow`.
  Op PartOf;
  OpKind Kind;
  mvtkit::Extension Extension;
  /// What is safe in the padding lanes of a divisor or a reduction's operand.
  Neutral Padding;
  Neutral Identity;
  /// The operand whose type rules name, or -1 for the result.
  int8_t KeyOperand;
  /// How often the fuzzer picks it, relative to the others.
  uint8_t FuzzWeight;
  /// Set for the kinds Integer, Float and Transcendental.
  OperandRole Operands[3];
  /// Each lane of the result depends only on that lane of the operands.
  bool LaneWise;
  /// A conversion in any form: rules name its result and its first operand.
  bool TwoTypes;
  /// Legal on a register type unless a rule says otherwise.
  bool LegalByDefault;
  /// Nothing can stand in for it, so it can only be Legal or Custom.
  bool Structural;
  /// LibCall is in the C library, and not in compiler-rt.
  bool InCLibrary;
  /// A fixed-point result that does not fit is undefined behaviour.
  bool TrapsOnOverflow;
  /// The result is a pair, whose second member says whether the first wrapped.
  bool ReportsOverflow;
  /// The result of a lane-wise operation is a pair.
  bool TwoResults;

  /// A predicate of a compare, or a kind of atomicrmw.
  constexpr bool isVariant() const { return Predicate >= 0; }
  /// IR lacks it, and so spells it as a pattern: see Patterns.h.
  constexpr bool isPattern() const {
    return !Opcode && !IntrinsicID && !Structural;
  }
  constexpr bool divides() const { return Operands[1] == OperandRole::Divisor; }
  llvm::ArrayRef<OperandRole> operands() const {
    return llvm::ArrayRef(Operands).take_while(
        [](OperandRole Role) { return Role != OperandRole::None; });
  }
};

namespace detail {
extern const OpInfo OpInfos[NumOps];
} // namespace detail

inline const OpInfo &getInfo(Op O) { return detail::OpInfos[unsigned(O)]; }

/// Every operation but Op::none, in the catalogue's order.
llvm::ArrayRef<Op> allOps();

/// The predicates of `icmp` or `fcmp`, or the kinds of `atomicrmw`. Empty for
/// any other operation.
llvm::ArrayRef<Op> getVariants(Op O);

llvm::StringRef getName(OpKind Kind);
llvm::StringRef getName(Extension E);
llvm::StringRef getName(Neutral N);

/// Finds an operation by any of its names: "sadd_sat", "llvm.sadd.sat",
/// "sadd.sat", "ISD::SADDSAT" or "G_SADDSAT". The error offers the nearest one.
llvm::Expected<Op> parseOp(llvm::StringRef Name);

/// The operation with this record name, or Op::none.
Op getOpForName(llvm::StringRef Name);

/// The first row with this SelectionDAG node, or Op::none. `SETCC` is `icmp`.
Op getOpForISD(unsigned ISDOpcode);

/// The predicate with this `ISD::CondCode`, or Op::none. The codes of unsigned
/// and of unordered compares are the same, so the operands' type decides.
Op getOpForCondCode(unsigned CondCode, bool IsFloat);

/// The first row with this generic opcode, or Op::none.
Op getOpForGISel(unsigned GISelOpcode);

/// The operation that a bitcode record stands for, or Op::none. \p Code is the
/// operation or predicate in the record, if it has one. \p IsFloat tells `fadd`
/// from `add`, whose codes are the same.
Op getOpForBitcode(unsigned Record, int Code = -1, bool IsFloat = false);

} // namespace mvtkit

#endif // MVTKIT_TARGET_OPERATION_H
