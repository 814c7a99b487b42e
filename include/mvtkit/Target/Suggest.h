//===- Suggest.h - The nearest name to a misspelt one ---------------------===//

#ifndef MVTKIT_TARGET_SUGGEST_H
#define MVTKIT_TARGET_SUGGEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace mvtkit {

/// "; did you mean 'x'?" for the nearest of \p Names. If none is near and there
/// are only a few, "; expected one of: ...". Otherwise empty.
std::string suggest(llvm::StringRef Wrong,
                    llvm::ArrayRef<llvm::StringRef> Names);

} // namespace mvtkit

#endif // MVTKIT_TARGET_SUGGEST_H
