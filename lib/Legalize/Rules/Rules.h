//===- Rules.h - All expansion records ------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_RULES_RULES_H
#define MVTKIT_LIB_LEGALIZE_RULES_RULES_H

#include "Legalize/Select/Expansion.h"

namespace mvtkit::lowering {

const Catalogue &allExpansions();

void addOwnExpansions(Catalogue &C);
/// What is weighed against all that follows.
void addIntegerRivals(Catalogue &C);
/// What takes precedence for vectors that are cut, and what moves lanes.
void addVectorExpansions(Catalogue &C);
void addMoveExpansions(Catalogue &C);
void addFloatExpansions(Catalogue &C);
void addIntegerExpansions(Catalogue &C);
/// What is left for a vector that its registers cannot work on.
void addLaneExpansions(Catalogue &C);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_RULES_RULES_H
