//===- Suggest.h - The nearest name to a misspelt one ---------------------===//

#ifndef MVTKIT_TARGET_SUGGEST_H
#define MVTKIT_TARGET_SUGGEST_H

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace mvtkit {

/// "; did you mean 'x'?" for the nearest of \p Names. If none is near and there
/// are only a few, "; expected one of: ...". Otherwise empty.
std::string suggest(llvm::StringRef Wrong,
                    llvm::ArrayRef<llvm::StringRef> Names);

/// VT::parse(), with the nearest name added to its error.
llvm::Expected<VT> parseTypeName(llvm::StringRef Name);

} // namespace mvtkit

#endif // MVTKIT_TARGET_SUGGEST_H
