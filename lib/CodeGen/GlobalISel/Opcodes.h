//===- Opcodes.h - Generic opcodes as a table's operations ----------------===//

#ifndef MVTKIT_LIB_CODEGEN_GLOBALISEL_OPCODES_H
#define MVTKIT_LIB_CODEGEN_GLOBALISEL_OPCODES_H

#include "CodeGen/Domains.h"
#include "llvm/CodeGenTypes/LowLevelType.h"

namespace mvtkit {

/// A generic opcode, and the operation whose rules it follows. An index is that
/// of one of its types.
struct GenericOpcode {
  unsigned Opcode;
  /// Op::none for what every table has.
  Op O;

  /// Nothing for what no table can say, such as G_SADDE.
  static std::optional<GenericOpcode> find(unsigned Opcode);

  /// The index of what the table's rules name.
  unsigned getKeyIndex() const;
  bool isCondition(unsigned Index) const;
  Domain getDomainOf(unsigned Index) const;
  /// An LLT does not say whether it is a float: the operation does. One that
  /// only moves bits takes whichever has a register.
  VT getType(const Target &T, llvm::LLT Type, unsigned Index) const;

  /// Whether LLVM can call a routine for it on a scalar of \p Bits.
  bool hasLibcall(unsigned Bits) const;
  /// Whether LLVM can build it from other instructions.
  bool hasLowering() const;
};

/// The float of the size of each lane of \p Integer; invalid if there is none.
inline VT getFloatLike(VT Integer) {
  return Integer.changeElementType(
      VT::getFloatingPointVT(Integer.getScalarSizeInBits()));
}

/// The integer in place of each pointer in \p Type.
inline llvm::LLT getIntegerLike(llvm::LLT Type) {
  return Type.changeElementType(llvm::LLT::scalar(Type.getScalarSizeInBits()));
}

} // namespace mvtkit

#endif // MVTKIT_LIB_CODEGEN_GLOBALISEL_OPCODES_H
