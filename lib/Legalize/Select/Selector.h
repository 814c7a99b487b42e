//===- Selector.h - Choose the cheapest expansion -------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_SELECT_SELECTOR_H
#define MVTKIT_LIB_LEGALIZE_SELECT_SELECTOR_H

#include "Legalize/Select/Expansion.h"
#include "Legalize/Select/Trial.h"
#include "llvm/ADT/StringMap.h"

namespace mvtkit::lowering {

/// Serves all builders of one run.
class Selector {
public:
  Selector(const Catalogue &Records, const LegalizeOptions &Options)
      : Records(Records), Report(Options.OnChoice) {}

  /// Builds \p R by the best record that applies, or reports that none does.
  Val expand(const Request &R);

  /// During a trial: stands for a call of the helper that \p Body would build.
  Val callHelper(const llvm::Twine &Name, llvm::ArrayRef<Val> Args,
                 const Shape &Result, Trial::Code Body);

private:
  using Candidates = llvm::SmallVector<const Expansion *, 4>;
  /// Builds \p R by the best of its Rival records, or returns null.
  Val chooseRival(const Request &R, unsigned ItsForm);
  /// Puts \p Open in the order in which they are to be tried.
  void rank(Candidates &Open, const Request &R);
  Val perform(const Expansion &E, const Request &R, unsigned ItsForm);

  const Catalogue &Records;
  const std::function<void(const Choice &)> &Report;
  /// By all that a cost depends on.
  llvm::StringMap<Candidates> Rankings;
  llvm::StringMap<Cost> HelperPrices;
  /// The requests that are being expanded, outermost first.
  llvm::SmallVector<const Request *, 16> Underway;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_SELECT_SELECTOR_H
