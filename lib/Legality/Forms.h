//===- Forms.h - Call forms and declarations that a backend lacks ---------===//

#ifndef MVTKIT_LIB_LEGALITY_FORMS_H
#define MVTKIT_LIB_LEGALITY_FORMS_H

#include "Legality/Legality.h"

namespace mvtkit {

/// Whether the functions below can find anything on this table.
bool lacksSomeForm(const Table &T);

/// What the backend lacks for the signature of \p F, with a remedy, or null.
const char *findMissingForm(const Legality &Rules, const llvm::Function &F);
/// Likewise for a call or an alloca.
const char *findMissingForm(const Legality &Rules, const llvm::Instruction &I);

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALITY_FORMS_H
