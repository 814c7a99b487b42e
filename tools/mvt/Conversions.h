//===- Conversions.h - The conversions on which two tables differ ---------===//

#ifndef MVTKIT_TOOLS_MVT_CONVERSIONS_H
#define MVTKIT_TOOLS_MVT_CONVERSIONS_H

#include "mvtkit/Target/Target.h"
#include <set>

namespace mvtkit {

/// Positions in a list of types: of a conversion's result, and of its source.
using TypePairs = std::set<std::pair<unsigned, unsigned>>;

/// Among the \p Types for which \p Counts holds, finds the pairs for which
/// \p Differs does, without trying all. It must depend only on which of the two
/// \p A and \p B hold, and on what their last rules for the conversion \p O
/// say.
TypePairs findDifferingPairs(const Target &A, const Target &B, Op O,
                             llvm::ArrayRef<VT> Types,
                             llvm::function_ref<bool(VT)> Counts,
                             llvm::function_ref<bool(VT To, VT From)> Differs);

} // namespace mvtkit

#endif // MVTKIT_TOOLS_MVT_CONVERSIONS_H
