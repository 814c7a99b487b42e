//===- Evaluator.h - Run IR as the LangRef defines it ---------------------===//
//
// An interpreter on APInt and APFloat that tracks poison, undefined behaviour
// and every byte of memory. It knows nothing of tables or of the legalizer.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_FUZZ_EVALUATOR_H
#define MVTKIT_FUZZ_EVALUATOR_H

#include "llvm/ADT/APInt.h"
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
class Type;
} // namespace llvm

namespace mvtkit::fuzz {

/// One scalar, or the set of scalars that the LangRef allows in its place. A
/// vector or an aggregate is the list of its lanes.
struct Lane {
  enum Kind : uint8_t {
    Exact,
    /// The `Unknown` bits may be anything, but not poison.
    Loose,
    /// Loose, and a NaN whose quiet bit is set.
    QuietNaN,
    /// Loose, and a NaN that may be a signalling one.
    AnyNaN,
    Poison
  };

  llvm::APInt Bits;
  /// Has no meaning in an exact or poison lane.
  llvm::APInt Unknown;
  Kind State = Exact;

  Lane() = default;
  Lane(llvm::APInt Bits) : Bits(std::move(Bits)) {}
  Lane(llvm::APInt Bits, llvm::APInt Unknown, Kind State = Loose)
      : Bits(std::move(Bits)), Unknown(std::move(Unknown)),
        State(this->Unknown.isZero() ? Exact : State) {}
  static Lane poison(unsigned Width) {
    Lane L(llvm::APInt(Width, 0));
    L.State = Poison;
    return L;
  }

  unsigned width() const { return Bits.getBitWidth(); }
  bool isExact() const { return State == Exact; }
  bool isPoison() const { return State == Poison; }
  bool isSomeNaN() const { return State == QuietNaN || State == AnyNaN; }
  llvm::APInt unknownBits() const {
    return isExact() ? llvm::APInt(width(), 0) : Unknown;
  }
  /// Whether \p Actual, which is exact or poison, is in this set.
  bool allows(const Lane &Actual) const;
  std::string toString() const;
};

/// One byte of memory. A bit in both masks is padding: a spare bit of a value
/// such as an `i20`.
struct Byte {
  enum Uses : uint8_t {
    Read = 1,
    Written = 2,
    Volatile = 4,
    /// An atomic access covered the byte, in place of Read and Written.
    Atomic = 8,
    /// An atomic access began at the byte.
    AtomicStart = 16,
    /// An atomic access that may write covered the byte.
    AtomicWrite = 32
  };
  uint8_t Bits = 0, Unknown = 0, Poison = 0, Use = 0;
};

/// What a function is run on.
struct Input {
  /// If not empty, its address is passed before the other arguments.
  std::vector<uint8_t> Memory;
  std::vector<Lane> Arguments;
};
/// The alignment of Input::Memory.
constexpr unsigned InputAlignment = 64;

/// What a run did.
struct Outcome {
  enum Kind { Returned, Undefined, TooLong, Unsupported };
  Kind Status = Returned;
  /// Unless it returned: what stopped it, and at which instruction.
  std::string Reason;
  std::vector<Lane> Result;
  /// Input::Memory after the run.
  std::vector<Byte> Memory;
  /// The AnyNaN lanes in that memory, by offset: no mask can tell those from
  /// infinities.
  std::vector<std::pair<uint64_t, Lane>> NaNs;
  bool BigEndian = false;
  /// Roughly the instructions that it ran in loops.
  uint64_t Steps = 0;
};

struct EvaluatorOptions {
  /// Where the LangRef leaves a choice (`freeze`, `undef`, NaN payloads, the
  /// rounding of `smul.fix` ...), a reference run keeps all the answers, as a
  /// Loose lane. Any other run picks one at random.
  bool Reference = false;
  unsigned VScale = 1;
  /// An access may cover the rest of each aligned word of this size in which
  /// the object has a byte.
  unsigned WordBytes = 1;
  uint64_t MaxSteps = 2'000'000'000;
  uint64_t Seed = 0;
  /// If not zero, a library routine with more parts than this gets, as its last
  /// argument, the address of a structure that holds the rest.
  unsigned MaxArguments = 0;
  /// With MaxArguments: the type of the parts of a scalar.
  std::function<llvm::Type *(llvm::Type *)> GetPartType;
};

class Machine;

/// Runs the functions of one module, which must pass the verifier and must not
/// change meanwhile. It provides compiler-rt's arithmetic and atomic routines,
/// and the C library's mathematical and `mem*` functions.
class Evaluator {
public:
  Evaluator(const llvm::Module &M, const EvaluatorOptions &Options = {});
  ~Evaluator();

  /// Runs \p F with fresh global variables. The answer lasts until the next
  /// run.
  const Outcome &run(const llvm::Function &F, const Input &In = {});

private:
  std::unique_ptr<Machine> Impl;
};

/// Says how \p Actual fails to refine \p Reference, a reference run that
/// returned, or returns an empty string. \p Actual may touch only the aligned
/// words of \p WordBytes in which \p Reference touches a byte. With
/// \p PlainLoads, a volatile load may stand for an atomic one.
std::string findDifference(const Outcome &Reference, const Outcome &Actual,
                           unsigned WordBytes = 1, bool PlainLoads = false);

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_EVALUATOR_H
