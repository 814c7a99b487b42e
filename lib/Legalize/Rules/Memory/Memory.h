//===- Memory.h - What the walk asks of the rules for memory --------------===//

#ifndef MVTKIT_LIB_LEGALIZE_RULES_MEMORY_MEMORY_H
#define MVTKIT_LIB_LEGALIZE_RULES_MEMORY_MEMORY_H

#include "Legalize/Core/Memory.h"

namespace mvtkit::lowering {

/// Lowers memcpy, memmove, memset or one of their variants.
void lowerMemoryIntrinsic(llvm::CallBase &Call, llvm::ArrayRef<Val> Args);
/// Lowers an atomic load or store, a cmpxchg or an atomicrmw.
Val lowerAtomic(llvm::Instruction &I, llvm::ArrayRef<Val> Operands,
                const Shape &Result);

/// Removes the promises that memory is only written, that accesses through two
/// pointers never meet and, with \p LoadsWrite, that memory is only read.
void relaxMemoryAttributes(llvm::Module &M, bool LoadsWrite);
/// Aligns and pads variables, so that a word that holds a part of one holds
/// nothing else.
void padVariables(llvm::Module &M, llvm::Align Word);
bool canPad(const llvm::GlobalVariable &Global);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_RULES_MEMORY_MEMORY_H
