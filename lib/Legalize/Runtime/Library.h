//===- Library.h - The one way to call a library's routine ----------------===//

#ifndef MVTKIT_LIB_LEGALIZE_RUNTIME_LIBRARY_H
#define MVTKIT_LIB_LEGALIZE_RUNTIME_LIBRARY_H

#include "Legalize/Core/Builder.h"
#include "Legalize/Runtime/Routines.h"

namespace mvtkit::lowering {

/// How much a routine is wanted.
enum class Need : uint8_t {
  /// Only if every library for the platform has it.
  IfCertain,
  /// The table says that it exists.
  Vouched,
  /// Nothing else can do it, so the module's own definition will serve too.
  Indispensable,
};

/// Whether the table has a LibCall rule or a routine of its own for \p O on
/// \p Type, or for a conversion to it \p From another.
bool asksForRoutine(const Builder &B, const OpUse &U);

/// The routine to call for that, if there is one.
std::optional<Callee> findRoutine(Builder &B, Need N, Op O, VT Type,
                                  VT From = {});

/// An argument of a routine. C's type says how an integer is extended.
struct CArgument {
  CArgument(Val V, Extension Kind = Extension::Sign) : V(V), Kind(Kind) {}
  Val V;
  Extension Kind;
};

/// Calls \p Routine by the platform's convention, declaring it if need be.
Val callRoutine(const Callee &Routine, llvm::ArrayRef<CArgument> Args,
                const Shape &Result);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_RUNTIME_LIBRARY_H
