//===- Rules.cpp - All expansion records ----------------------------------===//

#include "Legalize/Rules/Rules.h"

using namespace mvtkit::lowering;

const Catalogue &mvtkit::lowering::allExpansions() {
  static const Catalogue All = [] {
    Catalogue C;
    addOwnExpansions(C);
    addIntegerRivals(C);
    addVectorExpansions(C);
    addMoveExpansions(C);
    addFloatExpansions(C);
    addIntegerExpansions(C);
    addLaneExpansions(C);
    return C;
  }();
  return All;
}
