// Exceptions that carry and cross _BitInt values, with virtual calls, the
// standard library's containers and narrow atomics.
#include <atomic>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

using Wide = unsigned _BitInt(200);

static void print(const char *Name, Wide Value) {
  char Text[64] = {}, *Digit = Text + 63;
  do
    *--Digit = '0' + Value % 10;
  while (Value /= 10);
  std::printf("%s %s\n", Name, Digit);
}

struct Overflow : std::runtime_error {
  Overflow(Wide Last, _BitInt(37) Step)
      : runtime_error("overflow"), Last(Last), Step(Step) {}
  Wide Last;
  _BitInt(37) Step;
};

struct Witness {
  unsigned _BitInt(77) Sum = 0;
  static inline std::atomic<short> Count;
  ~Witness() { print("unwound", Sum + ++Count); }
};

struct Series {
  virtual ~Series() = default;
  virtual Wide next(Wide Last, _BitInt(37) Step) const = 0;
};

template <class Factor> struct Product : Series {
  Wide next(Wide Last, _BitInt(37) Step) const override {
    Wide Result;
    if (__builtin_mul_overflow(Last, Wide(Factor(Step * Step + 3)), &Result))
      throw Overflow(Last, -Step);
    return Result;
  }
};

[[gnu::noinline]] static Wide sum(const Series &S, int Terms) {
  Witness W;
  Wide Term = 1;
  for (_BitInt(37) Step = 1; Step <= Terms; ++Step)
    W.Sum += Term = S.next(Term, Step);
  return Term;
}

int main() {
  std::vector<std::unique_ptr<Series>> All;
  All.push_back(std::make_unique<Product<unsigned _BitInt(5)>>());
  All.push_back(std::make_unique<Product<__int128>>());
  std::map<_BitInt(65), double> Seen;
  for (int Terms : {10, 25, 100})
    for (std::unique_ptr<Series> &S : All) {
      Wide Result = Terms;
      std::function<Wide(int)> Run = [&](int N) { return sum(*S, N); };
      try {
        try {
          Result = Run(Terms) / (Result << 40 | 1);
        } catch (const Overflow &E) {
          print(E.what(), Result += E.Last >> -E.Step);
          throw;
        }
      } catch (const std::exception &) {
        Result = ~Result;
      }
      print("result", Result);
      Seen[Result % 1000000000000000003] = double(Result);
    }
  for (auto [Key, Value] : Seen)
    std::printf("%lld %a\n", (long long)Key, Value);
}
