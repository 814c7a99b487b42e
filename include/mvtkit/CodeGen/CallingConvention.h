//===- CallingConvention.h - A convention as lists of registers -----------===//

#ifndef MVTKIT_CODEGEN_CALLINGCONVENTION_H
#define MVTKIT_CODEGEN_CALLINGCONVENTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/MC/MCRegister.h"

namespace mvtkit {

/// All that the default call lowering needs, in either selector. The IR
/// legalizer has turned each value into register parts. A part takes the first
/// free register of its class, and otherwise the next place on the stack that
/// is aligned to its size. Results that do not fit go through memory.
///
/// The register info says what a call preserves, and the instruction info has
/// the two instructions that set up a call's frame.
struct CallingConvention {
  /// The lists must outlive the lowering.
  llvm::ArrayRef<llvm::MCPhysReg> Arguments, Results;
  llvm::MCPhysReg StackPointer;
  /// The opcodes of a call of a symbol, a call of a register, and a return.
  /// The callee is a call's one operand.
  unsigned Call, IndirectCall, Return;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_CALLINGCONVENTION_H
