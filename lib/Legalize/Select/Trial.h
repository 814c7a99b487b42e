//===- Trial.h - What some code would cost --------------------------------===//
//
// No expansion states its cost. It is built once, in blocks that nothing leads
// to, and its instructions are priced by the table. So the cost cannot drift
// from the code, and includes the expansions of its steps.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_SELECT_TRIAL_H
#define MVTKIT_LIB_LEGALIZE_SELECT_TRIAL_H

#include "Legalize/Core/Builder.h"

namespace mvtkit::lowering {

class Trial {
public:
  using Code = llvm::function_ref<Val(llvm::ArrayRef<Val>)>;

  /// No trial is longer than this many instructions.
  static constexpr size_t MaxLength = 4096;

  /// Prices what \p Build makes of \p Args, and leaves no trace of it.
  Trial(Builder &B, llvm::ArrayRef<Val> Args, Code Build,
        size_t Limit = MaxLength);

  enum { Priced, TooLong, Failed } Outcome = Priced;
  Cost Price;

  /// During a trial: stands for a call of something that costs \p Callee.
  static Val call(llvm::ArrayRef<Val> Args, const Shape &Result, Cost Callee);
  /// During a trial: a value of which nothing is known.
  static Val unknown(const Shape &S);
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_SELECT_TRIAL_H
