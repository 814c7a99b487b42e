//===- Selector.cpp - Choose the cheapest expansion -----------------------===//
//
// Most requests have one record that applies, and nothing is priced. Otherwise
// each gets a trial, and their order is remembered for requests like this one.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Select/Selector.h"
#include "Legalize/Core/Host.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Deeper than any chain of expansions that ends.
constexpr unsigned MaxDepth = 150;
/// The number of calls among which a helper's size is shared.
constexpr double CallsPerHelper = 4;

/// What Rival records are compared with.
static const Expansion GeneralWay = [] {
  Expansion E;
  E.Name = "the general way";
  E.is([](const Request &R) {
    return R.builder().Owner.expand({R.O, R.Args, R.Result, R.Flags, true});
  });
  return E;
}();

static bool isFloat(const Shape &S) {
  return (S.K == Shape::Aggregate ? S.member(0) : S).Type.isFloatingPoint();
}

static unsigned getForm(const Request &R) {
  const Shape &S = R.type();
  bool MayBeCut = !S.Type.isScalarInteger() || R.Result.isVector();
  unsigned Sliced = MayBeCut && needsSlicing(R.Args, R.Result) ? Cut : 0;
  if (R.O != Op::select && (isFloat(S) || isFloat(R.Result)))
    return Sliced | Float;
  if (Sliced || !S.Type.isInteger())
    return Sliced ? Cut : Other;
  if (S.isLeaf())
    return S.isCondition() ? Bit : Register;
  return S.numLimbs() * S.limb().Bits == S.Bits ? Limbs : Spare;
}

/// The one number by which costs compare. Even where speed counts, long
/// code misses the cache, and in the end runs out of registers.
static double weigh(Cost C, const Builder &B) {
  if (B.wantsSize())
    return C.Size + C.Time / (B.function().hasMinSize() ? 1024 : 32);
  return C.Time + C.Size / 4 + C.Size * C.Size / Trial::MaxLength;
}

static Trial tryOut(const Expansion &E, const Request &R, size_t Limit) {
  auto Build = [&](ArrayRef<Val> Args) {
    return E.perform({R.O, Args, R.Result, R.Flags});
  };
  return Trial(R.builder(), R.Args, Build, Limit);
}

namespace {
/// The bytes of some numbers and addresses.
struct Key : SmallVector<uint64_t, 24> {
  explicit Key(const Shape &Result) {
    *this << &Result << Result.B.wantsSize() + Result.B.function().hasMinSize();
  }
  template <class T> Key &operator<<(T Item) {
    return push_back(uint64_t(Item)), *this;
  }
  StringRef str() const {
    return {reinterpret_cast<const char *>(data()), size_in_bytes()};
  }
};
} // namespace

/// What is known of operands counts in whole bytes, so that few keys are met.
static Key describe(const Request &R, ArrayRef<const Expansion *> Open) {
  Key K(R.Result);
  K << R.O << R.Flags.any() << usedLanes(R.Args) << Open.size();
  for (const Expansion *E : Open)
    K << E;
  for (Val V : R.Args)
    K << &V.shape()
      << (V.constant() ? 1
          : V->Glued   ? 2
                       : 0)
      << divideCeil(V.activeBits(), 8) << divideCeil(V.significantBits(), 8);
  if (any_of(Open, [](const Expansion *E) {
        return E->ForConstants || E == &GeneralWay;
      })) {
    APInt C = R.constant();
    append_range(K, ArrayRef(C.getRawData(), C.getNumWords()));
  }
  return K;
}

void Selector::rank(Candidates &Open, const Request &R) {
  Key K = describe(R, Open);
  if (auto It = Rankings.find(K.str()); It != Rankings.end()) {
    Open = It->second;
    return;
  }
  // After those with a price come the last resorts, then those that are too
  // long, the last of which is the most compact, and then those that fail.
  SmallVector<std::tuple<int, double, size_t>, 4> Scores;
  size_t Limit = Trial::MaxLength;
  for (const Expansion *E : Open) {
    std::pair Score{1, 0.0};
    if (E->Rank != Expansion::Last) {
      Trial T = tryOut(*E, R, Limit);
      if (T.Outcome == Trial::Priced) {
        Score = {0, weigh(T.Price, R.builder())};
        // Freezes, glue and dead code are free, but there is only so much.
        Limit = std::min(Limit, size_t(4 * Score.second) + 32);
      } else {
        Score = {T.Outcome == Trial::TooLong ? 2 : 3, -double(Scores.size())};
      }
    }
    Scores.push_back({Score.first, Score.second, Scores.size()});
  }
  sort(Scores);
  Candidates &Ranked = Rankings[K.str()];
  for (auto [Group, Score, Position] : Scores)
    Ranked.push_back(Open[Position]);
  Open = Ranked;
}

Val Selector::perform(const Expansion &E, const Request &R, unsigned ItsForm) {
  if (!Report || R.builder().isPricing())
    return E.perform(R);
  Choice Made{&R.builder().function(),
              R.O,
              R.type().Type,
              unsigned(Underway.size() - 1),
              {}};
  // The records for an instruction may count on its shortcuts having been
  // taken.
  bool HasShortcut =
      getInfo(R.O).Opcode && any_of(Records[R.O], [&](const Expansion *Other) {
        return Other->Rank == Expansion::First && Other->applies(R, ItsForm);
      });
  bool AmongRivals = E.Rank == Expansion::Rival || &E == &GeneralWay;
  Candidates Others(Records[R.O]);
  if (AmongRivals)
    Others.push_back(&GeneralWay);
  for (const Expansion *Rival : Others) {
    if (Rival != &E && Rival != &GeneralWay &&
        ((AmongRivals ? Rival->Rank != Expansion::Rival
                      : HasShortcut || Rival->Rank == Expansion::Rival) ||
         !Rival->applies(R, ItsForm)))
      continue;
    Trial T = tryOut(*Rival, R, Trial::MaxLength);
    if (T.Outcome == Trial::Failed && Rival == &E)
      return E.perform(R);
    Choice::Offer Offer{Rival->Name.str(), {}};
    if (Rival->Rank == Expansion::Last)
      Offer.Name += ", a last resort";
    if (T.Outcome == Trial::Priced)
      Offer.Price = T.Price;
    if (T.Outcome != Trial::Failed)
      Made.Offers.insert(Rival == &E ? Made.Offers.begin() : Made.Offers.end(),
                         Offer);
  }
  auto Score = [&](const Choice::Offer &O) {
    return std::pair(O.Price ? weigh(*O.Price, R.builder()) : HUGE_VAL,
                     StringRef(O.Name));
  };
  sort(drop_begin(Made.Offers),
       [&](auto &A, auto &B) { return Score(A) < Score(B); });
  Report(Made);
  return E.perform(R);
}

Val Selector::chooseRival(const Request &R, unsigned ItsForm) {
  Candidates Open{&GeneralWay};
  for (const Expansion *E : Records[R.O])
    if (E->Rank == Expansion::Rival && E->applies(R, ItsForm))
      Open.push_back(E);
  rank(Open, R);
  return perform(*Open[0], R, ItsForm);
}

/// Emits the instruction for \p R, or returns null. Where the table lacks it
/// only for that constant, the constant is hidden.
static Val emitAnyhow(const Request &R) {
  Builder &B = R.builder();
  if (!R.type().isLeaf())
    return {};
  if (B.isNative(R.O, R.Args, R.Result))
    return B.emit(R.O, R.Args, R.Result);
  if (!B.T.dependsOnConstant(R.O) || !R.Args.back()->Splat ||
      !R.Args.back().bits() || getInfo(R.O).isPattern() ||
      is_contained(getInfo(R.O).operands(), OperandRole::Flag) ||
      !B.can(R.O, R.type()))
    return {};
  SmallVector<Val, 3> Args(R.Args);
  Args.back() = B.hide(Args.back());
  return B.has(R.O, R.type()) ? B.emit(R.O, Args, R.Result)
                              : B.op(R.O, Args, R.Result);
}

Val Selector::expand(const Request &R) {
  Builder &B = R.builder();
  B.measureStep();
  // An expansion that comes back to an instruction ends there.
  auto IsSame = [&](const Request *Outer) {
    return Outer->O == R.O && Outer->type() == R.type();
  };
  if (!R.IsGeneral && any_of(Underway, IsSame))
    if (Val V = emitAnyhow(R))
      return V;
  if (Underway.size() == MaxDepth)
    return B.fail(R.Result, "the table's rules leave no way to compute '" +
                                getInfo(R.O).Name +
                                "'; make more simple operations legal");
  Underway.push_back(&R);
  scope_exit Leave([&] { Underway.pop_back(); });
  unsigned ItsForm = getForm(R);
  SaveAndRestore Exact(B.FMF, ItsForm & Float &&
                                      getInfo(R.O).Kind != OpKind::Reduction &&
                                      getInfo(R.O).Kind != OpKind::Vector
                                  ? FastMathFlags()
                                  : B.FMF);
  ArrayRef<const Expansion *> All = Records[R.O];
  for (const Expansion *E : All)
    if ((E->Rank == Expansion::First ||
         (E->Rank == Expansion::Rival && !R.IsGeneral && !B.InRival)) &&
        E->applies(R, ItsForm))
      if (Val V = E->Rank == Expansion::First ? perform(*E, R, ItsForm)
                                              : chooseRival(R, ItsForm))
        return V;

  Candidates Open;
  unsigned NumPriced = 0;
  for (const Expansion *E : All)
    if (E->Rank >= Expansion::Priced && E->applies(R, ItsForm))
      Open.insert(E->Rank == Expansion::Priced ? Open.begin() + NumPriced++
                                               : Open.end(),
                  E);
  // One expansion on vectors may be too long, and then a loop is left.
  if (NumPriced > 1 || (NumPriced && R.type().isVector()))
    rank(Open, R);
  for (const Expansion *E : Open)
    if (Val V = perform(*E, R, ItsForm))
      return V;
  if (Val V = emitAnyhow(R))
    return V;
  return B.fail(R.Result, "'" + getInfo(R.O).Name + "' cannot be built on " +
                              R.type().Type.getName() +
                              " from what the table has; make it legal");
}

Val Selector::callHelper(const Twine &Name, ArrayRef<Val> Args,
                         const Shape &Result, Trial::Code Body) {
  SmallString<64> Id(Key(Result).str());
  Name.toVector(Id);
  if (!HelperPrices.contains(Id)) {
    SaveAndRestore Inside(Result.B.InHelper, true);
    Trial T(Result.B, {}, [&](ArrayRef<Val>) {
      return Body(SmallVector<Val, 3>(
          map_range(Args, [](Val V) { return Trial::unknown(V.shape()); })));
    });
    HelperPrices[Id] = T.Outcome == Trial::Priced
                           ? T.Price
                           : Cost{Trial::MaxLength, Trial::MaxLength};
  }
  Cost Price = HelperPrices[Id];
  return Trial::call(Args, Result, {Price.Time, Price.Size / CallsPerHelper});
}

void Choice::print(raw_ostream &OS) const {
  for (const Offer &O : Offers) {
    if (&O == Offers.data())
      OS.indent(2 * Depth) << getInfo(Operation).Name << " on " << Type << ": ";
    else
      OS.indent(2 * Depth + 2) << "not ";
    OS << O.Name;
    if (O.Price)
      OS << formatv(" (cost {0:F0}, size {1:F0})\n", O.Price->Time,
                    O.Price->Size);
    else
      OS << " (too long to price)\n";
  }
}
