//===- Label.h - Forward jumps --------------------------------------------===//
//
// A routine with a short common path leaves it for rare cases, and often does
// not come back. This returns 0 for zero, and otherwise the reciprocal:
//
//   Val Result = X;
//   Label End(B, &Result);
//   End.jumpIf(eq(X, 0), Odds::Rare);
//   Result = reciprocal(X);
//   End.place();
//
// Every jump has a condition, so no code is unreachable.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_CORE_LABEL_H
#define MVTKIT_LIB_LEGALIZE_CORE_LABEL_H

#include "Legalize/Core/Builder.h"

namespace mvtkit::lowering {

/// How often a condition holds, for the layout of the machine code.
enum class Odds { Even, Rare, Usual };

/// A place further on. Conditions are not frozen, so they must not be poison;
/// a helper's arguments never are. Outside a helper, Builder::open() comes
/// first.
class Label {
public:
  /// \p Variables are those that may differ from one way here to another.
  Label(Builder &B, Builder::State Variables = {})
      : B(B), Variables(Variables) {}
  Label(const Label &) = delete;
  ~Label() { assert(!Block && "a label that is jumped to must be placed"); }

  /// \p OnTheWay runs only before the jump, and may assign to the variables.
  void jumpIf(Val Condition, Odds Chance = Odds::Even,
              llvm::function_ref<void()> OnTheWay = nullptr);
  /// Goes on here, after all jumps.
  void place();

private:
  void noteArrival();

  Builder &B;
  llvm::SmallVector<Val *, 4> Variables;
  llvm::BasicBlock *Block = nullptr;
  /// Each block that leads here, with the leaves of all variables at its end.
  llvm::SmallVector<std::pair<llvm::BasicBlock *, llvm::SmallVector<Val, 8>>, 2>
      Arrivals;
};

/// Runs \p Then if \p Condition holds, and goes on either way.
void detour(Val Condition, Odds Chance, Builder::State Variables,
            llvm::function_ref<void()> Then);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_CORE_LABEL_H
