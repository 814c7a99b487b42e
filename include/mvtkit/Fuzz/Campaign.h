//===- Campaign.h - Try many cases, and keep count ------------------------===//

#ifndef MVTKIT_FUZZ_CAMPAIGN_H
#define MVTKIT_FUZZ_CAMPAIGN_H

#include "mvtkit/Fuzz/Generator.h"
#include <array>
#include <functional>

namespace mvtkit::fuzz {

/// A case that failed, after reduction.
struct Failure {
  /// Says which case it was, and can be part of a file name.
  std::string Name;
  std::string Message;
  /// A lit test.
  std::string Test;
};

struct CampaignOptions {
  GeneratorOptions Programs;
  Budget Limits;
  /// One case in this many is also optimized and run natively; none for 0.
  unsigned ThoroughEvery = 500;
  /// Try the evaluator against LLVM's code, and not the legalizer.
  bool CheckEvaluator = false;
  /// Returns whether to go on.
  std::function<bool(const Failure &)> OnFailure;
  /// Called after each case, with the steps that are done and their total.
  std::function<void(uint64_t Done, uint64_t Total)> OnProgress;
};

struct Backend;
class Worker;

/// Cases are tried in other processes, so the caller must have only one thread.
class Campaign {
public:
  explicit Campaign(const CampaignOptions &Options);
  ~Campaign();

  /// Tries the random program of each seed. The seed also picks one of
  /// \p Tables, in which null stands for a random table, so a range of seeds
  /// can be cut anywhere.
  void runSeeds(llvm::ArrayRef<const Target *> Tables, uint64_t First,
                uint64_t Count);

  /// Likewise through a real backend, several programs at a time and on all
  /// processors. Fails if its commands do not work on an empty program.
  llvm::Error runSeeds(const Backend &Real, uint64_t First, uint64_t Count);
  /// Tries one case on it, or a CheckedProgram.
  llvm::Error replay(const Backend &Real, Case C);

  /// Tries each operation by itself on each of \p Types.
  void sweep(const Target &T, llvm::ArrayRef<VT> Types, uint64_t Seed);

  /// Tries each integer operation, with each choice of literals, on every width
  /// up to \p MaxWidth and on every input. Where there are more than 2 to the
  /// \p MaxInputBits inputs, it tries that many random ones.
  void exhaust(const Target &T, unsigned MaxWidth, unsigned MaxInputBits);

  /// Prints the number of cases for each operation and action, and the totals.
  void printSummary(llvm::raw_ostream &OS) const;

private:
  /// The actions, and a last column for types that no register holds.
  static constexpr unsigned NumColumns = unsigned(Action::Defer) + 2;

  /// Gives the same case each time.
  using Maker = llvm::function_ref<std::optional<Case>(llvm::LLVMContext &)>;

  void run(Worker &Tester, const Target &T, bool Thorough,
           const llvm::Twine &Name, Maker Make);
  void count(const Verdict &V, llvm::ArrayRef<std::pair<Op, VT>> Operations,
             const Target &T);
  void report(const Backend &Real, Case C, Verdict V, const llvm::Twine &Name);
  Verdict attempt(Case C, const Target &T, bool Thorough) const;
  /// Reduces a case that has failed with \p V, and hands it to OnFailure.
  void report(Verdict V, const Target &T, bool Thorough,
              const llvm::Twine &Name, Maker Make);
  void exhaustOne(Worker &Tester, const Target &T, Op O, VT Type, VT Other,
                  unsigned MaxInputBits);
  void progress(const Worker &Tester, uint64_t Done, uint64_t Total) const;

  CampaignOptions Options;
  std::unique_ptr<llvm::LLVMContext> Context;
  std::unique_ptr<Target> RandomTable;
  std::vector<std::array<uint64_t, NumColumns>> Counts;
  uint64_t Tried = 0, Passed = 0, Undefined = 0, Refused = 0, Failures = 0;
  uint64_t Runs = 0, Optimized = 0, Native = 0, Sampled = 0;
  bool Stopped = false;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_CAMPAIGN_H
