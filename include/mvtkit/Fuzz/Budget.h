//===- Budget.h - What one case may cost ----------------------------------===//

#ifndef MVTKIT_FUZZ_BUDGET_H
#define MVTKIT_FUZZ_BUDGET_H

#include <string>

namespace mvtkit::fuzz {

/// A case that exceeds one of these has failed.
struct Budget {
  /// Instructions in the result for each one in the program.
  unsigned Growth = 10000;
  /// Processor time.
  unsigned Seconds = 120;
  /// Resident memory.
  unsigned Megabytes = 2048;

  /// The options of `mvt fuzz` that set what is not the default, each after a
  /// space.
  std::string getFlags() const;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_BUDGET_H
