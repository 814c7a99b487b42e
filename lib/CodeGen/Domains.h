//===- Domains.h - The types on which an operation means something --------===//
//
// A table and a TargetLowering both have an answer for `fadd` on `i32`. Whoever
// copies actions from one to the other must skip such pairs.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_CODEGEN_DOMAINS_H
#define MVTKIT_LIB_CODEGEN_DOMAINS_H

#include "mvtkit/Target/Target.h"
#include "mvtkit/ValueTypes/VT.h"

namespace mvtkit {

/// What the lanes of a type must be.
enum class Domain : uint8_t { Any, Integer, Float };

inline bool isInDomain(VT T, Domain D) {
  return D == Domain::Any ||
         (D == Domain::Integer ? T.isInteger() : T.isFloatingPoint());
}

/// The plain operation under any predicate, reduction or constraint.
Op getRoot(Op O);

/// The domain of the type that rules name; for a conversion, of its result.
Domain getDomain(Op O);
/// The domain of a conversion's operand.
Domain getSourceDomain(Op O);

/// Whether the conversion \p O can make a \p To from a \p From.
bool converts(Op O, VT To, VT From);

/// Whether SelectionDAG looks up a conversion by its operand's type, and not by
/// its result's.
bool isKeyedOnSource(Op O);

/// The predicate for an `ISD::CondCode`, or Op::none. Where NaNs cannot occur,
/// SETLT stands for SETOLT, and so on.
Op getPredicate(unsigned CondCode, bool IsFloat);

/// Whether \p O exists on \p T, the type by which SelectionDAG looks it up.
bool appliesTo(Op O, VT T);

/// The action of the node or opcode for \p O on a register type. The IR
/// legalizer leaves only those last operands that the table has, so that is the
/// best action among them.
Action getBestAction(const Target &T, Op O, VT Type);

} // namespace mvtkit

#endif // MVTKIT_LIB_CODEGEN_DOMAINS_H
