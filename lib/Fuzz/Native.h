//===- Native.h - LLVM's optimizer, and its code for the host -------------===//

#ifndef MVTKIT_LIB_FUZZ_NATIVE_H
#define MVTKIT_LIB_FUZZ_NATIVE_H

#include "mvtkit/Fuzz/Case.h"

namespace mvtkit::fuzz {

/// Gives \p M the host's triple and data layout, if LLVM can compile for it.
bool targetHost(llvm::Module &M);

/// Does what `opt -O2` does.
void optimize(llvm::Module &M);

/// Compiles `void @test(ptr)` in \p M with ORC, runs it on each input and
/// returns the memory that it leaves. Returns nothing if \p M is not for the
/// host, or LLVM cannot compile or link it, and an empty list if the code
/// crashes. All this happens in a child process, so \p M does not change.
std::optional<std::vector<std::vector<uint8_t>>>
runNatively(llvm::Module &M, llvm::ArrayRef<const Input *> Inputs);

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_NATIVE_H
