//===- Worker.h - A process that tries cases within a budget --------------===//

#ifndef MVTKIT_LIB_FUZZ_WORKER_H
#define MVTKIT_LIB_FUZZ_WORKER_H

#include "mvtkit/Fuzz/Case.h"
#include <cstdio>
#include <sys/types.h>

namespace mvtkit::fuzz {

/// What became of one case.
struct Report {
  /// False where there turned out to be no such case.
  bool Exists = true;
  Verdict Result;
  std::vector<std::pair<Op, VT>> Operations = {};
};

/// A copy of this process, which goes through the same calls of run(). The copy
/// does the work, and the original reads its reports. So a case that takes too
/// long, or too much memory, ends only the copy, and a fork serves many cases.
class Worker {
public:
  explicit Worker(const Budget &Limits) : Limits(Limits) {}
  Worker(const Worker &) = delete;
  /// Ends the copy: in it, this does not return.
  ~Worker();

  /// Has the copy call \p Work. The copy ends after a failure, and now and then
  /// to give back its memory; the next call makes another.
  Report run(llvm::function_ref<Report()> Work);
  bool isCopy() const { return Pipe && !Copy; }

private:
  void start();
  /// Waits for the copy to end, and says why it would have failed.
  Verdict reap();

  Budget Limits;
  std::FILE *Pipe = nullptr;
  pid_t Copy = 0;
  unsigned Served = 0;
};

/// In a process that a worker's copy has forked, ends that too when the case is
/// over its budget. Elsewhere it does nothing.
void watchBudget();

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_WORKER_H
