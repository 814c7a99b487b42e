//===- Random.h - Random choices that a seed fixes on every host ----------===//

#ifndef MVTKIT_FUZZ_RANDOM_H
#define MVTKIT_FUZZ_RANDOM_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <initializer_list>

namespace mvtkit::fuzz {

/// The SplitMix64 generator. The standard library's distributions differ
/// between implementations, and its engines are slow to seed.
class Random {
public:
  explicit Random(uint64_t Seed) : State(Seed) { State = next(); }

  uint64_t next() {
    uint64_t X = State += 0x9e3779b97f4a7c15;
    X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
    X = (X ^ X >> 27) * 0x94d049bb133111eb;
    return X ^ X >> 31;
  }
  /// A number from 0 to \p Count - 1.
  unsigned below(uint64_t Count) { return next() % Count; }
  /// A number from \p Low to \p High, both included.
  int between(int Low, int High) { return Low + int(below(High - Low + 1)); }
  bool oneIn(unsigned Count) { return below(Count) == 0; }

  template <class T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  template <class Range> auto pick(const Range &Choices) {
    return Choices[below(std::size(Choices))];
  }

  /// \p Width bits, all values alike.
  llvm::APInt bits(unsigned Width) {
    llvm::SmallVector<uint64_t, 4> Words(llvm::APInt::getNumWords(Width));
    for (uint64_t &Word : Words)
      Word = next();
    return llvm::APInt(Width, Words);
  }

private:
  uint64_t State;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_RANDOM_H
