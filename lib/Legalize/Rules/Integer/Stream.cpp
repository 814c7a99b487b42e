//===- Stream.cpp - Several operations on huge integers in one pass -------===//

#include "Legalize/Core/Stream.h"
#include "Legalize/Core/Label.h"
#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Limits on one trip of a loop: its limbs, and roughly its instructions.
constexpr unsigned MaxTripLimbs = 16, MaxTripWeight = 128;
/// More bits than any value has.
constexpr uint64_t Unbounded = uint64_t(1) << 32;

namespace {

/// A stretch of straight code, or the body of a loop. In a loop, limb number
/// At stands for At + Trip * Step.
struct Stretch {
  Val Trip;
  int64_t Step = 0;
  DenseMap<std::pair<const Stream::Node *, int64_t>, Val> Limbs;
  /// By an array's address, that address moved on for this trip.
  SmallDenseMap<Value *, Val> Moved[2];
};

/// Limbs in a slot, or as the program keeps them in memory.
class LimbsInMemory {
public:
  LimbsInMemory(const Shape &S, const Access &A)
      : Start(A), Cell(&S.limb()), Stride(S.limb().Bits / 8), Whole(&S) {}
  explicit LimbsInMemory(const Cells &Slot)
      : Start(Slot.at(0)), Cell(&Slot.cell()), Stride(Slot.stride()) {}

  /// The limbs of a slot from \p First on.
  LimbsInMemory from(Index First) const {
    LimbsInMemory Rest = *this;
    Rest.Start = Start.at(First, Stride);
    return Rest;
  }
  /// The limb from which on the type that is accessed differs.
  int64_t firstPartial() const { return Whole->Bits / Cell->Bits; }

  Val get(Stretch &In, int64_t At) const {
    Val Limb = load(shapeAt(At), locate(In, At));
    Limb = resize(Limb, Cell->B.word());
    Limb->Pinned |= !Whole;
    return Limb;
  }
  void set(Stretch &In, int64_t At, Val Limb) const {
    Limb = resize(Whole ? Limb : pin(Limb), shapeAt(At));
    store(Limb, locate(In, At));
  }

private:
  const Shape &shapeAt(int64_t At) const {
    return Whole && At == firstPartial()
               ? Cell->withBits(Whole->Bits % Cell->Bits)
               : *Cell;
  }

  Access locate(Stretch &In, int64_t At) const {
    bool Reversed = Whole && Cell->B.DL.isBigEndian();
    Access A = Start;
    if (In.Trip) {
      uint64_t Bytes = std::abs(In.Step) * Stride;
      bool Down = Reversed != (In.Step < 0);
      Val &Moved = In.Moved[Down][Start.Base.value()];
      // Without the limb's offset, the address may lie outside the array.
      if (!Moved)
        Moved = advance(Start.Base, Down ? -In.Trip : In.Trip, Bytes);
      A.Base = Moved;
      A.Alignment = commonAlignment(A.Alignment, Bytes);
      A.InBounds = A.AtOrigin = false;
    }
    if (!Reversed)
      return A.at(At, Stride);
    int64_t Size = divideCeil(Whole->Bits, 8);
    return A.at(std::max<int64_t>(Size - (At + 1) * Stride, 0));
  }

  Access Start;
  const Shape *Cell;
  int64_t Stride;
  /// Null for a slot, whose limbs are whole and lowest first.
  const Shape *Whole = nullptr;
};

} // namespace

struct Stream::Node {
  Builder &B;
  /// Emits one limb. It may depend on the limb's number only through Breaks.
  std::function<Val(Stretch &, int64_t At)> Emit;
  /// The limbs whose recipe may differ from that of the limb below, in order.
  SmallVector<int64_t> Breaks;
  /// What this node hands from limb to limb, and the same for the whole stream.
  SmallVector<Val, 2> Own;
  SmallVector<Val *> Carries;
  /// Roughly the instructions for a limb.
  unsigned Weight;
  /// The bits from this one up are zero, garbage included.
  uint64_t Active = Unbounded;

  Node(Builder &B, unsigned Weight) : B(B), Weight(Weight) {}

  Val limb(Stretch &In, int64_t At) const {
    if (Val Known = In.Limbs.lookup({this, At}))
      return Known;
    Val Limb = Emit(In, At);
    return In.Limbs[{this, At}] = Limb;
  }

  void breakAt(int64_t At) {
    auto *It = lower_bound(Breaks, At);
    if (At > 0 && (It == Breaks.end() || *It != At))
      Breaks.insert(It, At);
  }
  /// Notes that each limb reads the same limb of \p Source.
  void read(const Node &Source) {
    for (int64_t At : Source.Breaks)
      breakAt(At);
    append_range(Carries, Source.Carries);
    Weight += Source.Weight;
  }
  void carry(unsigned Count) {
    Own.assign(Count, B.constant(B.word(), 0));
    append_range(Carries, make_pointer_range(Own));
  }

  /// Visits the lowest \p Count limbs, upwards or else downwards.
  void sweep(int64_t Count, bool Up,
             function_ref<void(Stretch &, int64_t At)> Visit) const;
};

using Node = Stream::Node;

static int64_t limbsPerTrip(Builder &B, unsigned Weight) {
  if (B.wantsSize())
    return 1;
  return std::clamp(bit_floor(MaxTripWeight / (Weight + 1)), 1u, MaxTripLimbs);
}

void Node::sweep(int64_t Count, bool Up,
                 function_ref<void(Stretch &, int64_t)> Visit) const {
  assert((Up || Carries.empty()) && "carries go upwards");
  SmallVector<int64_t> Cuts{0};
  Cuts.append(Breaks.begin(), lower_bound(Breaks, Count));
  Cuts.push_back(Count);
  if (!Up)
    std::reverse(Cuts.begin(), Cuts.end());
  int64_t Length = limbsPerTrip(B, Weight), Sign = Up ? 1 : -1;
  Stretch Straight;
  for (auto [From, To] : zip(Cuts, drop_begin(Cuts))) {
    int64_t At = From - !Up, Left = std::abs(To - From);
    int64_t Trips = Left < 2 * Length ? 0 : Left / Length;
    // The odd limbs come first, where no carry has left its flag yet.
    for (Left -= Trips * Length; Left; --Left, At += Sign)
      Visit(Straight, At);
    if (!Trips)
      continue;
    B.forEach(Trips, /*Unroll=*/false, Carries, [&](Index Trip) {
      Stretch Body;
      Body.Trip = Trip.Base;
      Body.Step = Sign * Length;
      for (int64_t I = 0; I != Length; ++I)
        Visit(Body, At + Sign * I);
    });
  }
}

static std::shared_ptr<Node> readFrom(Builder &B, const LimbsInMemory &Array) {
  auto N = std::make_shared<Node>(B, 1);
  N->Emit = [Array](Stretch &In, int64_t At) { return Array.get(In, At); };
  return N;
}

static void writeTo(const LimbsInMemory &Array, const Node &N, int64_t Count,
                    bool Up = true) {
  N.sweep(Count, Up,
          [&](Stretch &In, int64_t At) { Array.set(In, At, N.limb(In, At)); });
}

/// The limbs of \p C that differ from the limb below, by their numbers.
static SmallVector<std::pair<int64_t, APInt>> findRuns(const APInt &C,
                                                       unsigned Width) {
  APInt Whole = C.sext(alignTo(C.getBitWidth(), Width));
  SmallVector<std::pair<int64_t, APInt>> Runs;
  for (unsigned At = 0; At * Width != Whole.getBitWidth(); ++At)
    if (APInt Limb = Whole.extractBits(Width, At * Width);
        !At || Limb != Runs.back().second)
      Runs.emplace_back(At, Limb);
  return Runs;
}

bool Stream::isSparse(Builder &B, const APInt &C) {
  return findRuns(C, B.word().Bits).size() <= MaxRuns;
}

Stream Stream::of(Val V) {
  assert(V.shape().Type.isScalarInteger());
  Builder &B = V.builder();
  const Shape &Word = B.word();
  auto N = std::make_shared<Node>(B, 0);
  SmallVector<Val> Runs;
  auto AddRun = [&](int64_t At, Val Limb) {
    N->breakAt(At);
    Runs.push_back(Limb);
  };
  if (std::optional<APInt> C = V.constant(); C && isSparse(B, *C)) {
    for (const auto &[At, Limb] : findRuns(*C, Word.Bits))
      AddRun(At, B.constant(Word, Limb));
    if (!C->isNegative())
      N->Active = C->getActiveBits();
  } else if (V.shape().K == Shape::Memory) {
    N = readFrom(B, LimbsInMemory(Cells(Word, slotOf(V))));
    // What is known to have leading zeros has them in its spare bits too.
    if (V.activeBits() < V.bits())
      N->Active = V.activeBits();
    return N;
  } else {
    LimbArray Limbs(pin(V));
    N->Active = 0;
    for (unsigned At = 0; At != Limbs.size(); ++At) {
      AddRun(At, resize(Limbs[At], Word));
      if (unsigned Bits = Runs.back().activeBits())
        N->Active = At * Word.Bits + Bits;
    }
  }
  N->Emit = [Runs, Self = N.get()](Stretch &, int64_t At) {
    return Runs[upper_bound(Self->Breaks, At) - Self->Breaks.begin()];
  };
  return N;
}

bool Stream::reaches(Op O, const Shape &S, Place At) {
  const Shape &Word = S.B.word();
  if (Word.Bits % 8)
    return false;
  if (S.B.DL.isBigEndian())
    At.Alignment = commonAlignment(At.Alignment, divideCeil(S.Bits, 8));
  At.Alignment = commonAlignment(At.Alignment, Word.Bits / 8);
  return findCarrier(O, Word, At);
}

Stream Stream::load(const Shape &S, const Access &A) {
  assert(reaches(Op::load, S, A) && !A.Volatile);
  LimbsInMemory Array(S, A);
  std::shared_ptr<Node> N = readFrom(S.B, Array);
  N->breakAt(Array.firstPartial());
  return N;
}

Stream Stream::extend(const Shape &S, Extension Kind) const {
  Builder &B = S.B;
  if (Kind == Extension::Any)
    return *this;
  int64_t Top = (S.Bits - 1) / B.word().Bits;
  unsigned Bits = S.Bits - Top * B.word().Bits;
  auto Wide = std::make_shared<Node>(B, 0);
  Wide->read(*N);
  Wide->Breaks.erase(lower_bound(Wide->Breaks, Top), Wide->Breaks.end());
  Wide->breakAt(Top);
  Wide->breakAt(Top + 1);
  // The sign is found when the pass comes by it, or else now.
  Val Highest, Fill = B.constant(B.word(), 0);
  bool Signed = Kind == Extension::Sign && N->Active >= S.Bits;
  if (!Signed)
    Wide->Active = std::min<uint64_t>(N->Active, S.Bits);
  if (Stretch Now; Signed && N->Carries.empty()) {
    Highest = extendInRegister(pin(N->limb(Now, Top)), Bits, Kind);
    Fill = signFill(Highest);
  }
  Wide->Emit = [=, X = N](Stretch &In, int64_t At) mutable {
    if (At != Top)
      return At < Top ? X->limb(In, At) : Fill;
    if (Highest)
      return Highest;
    Val Limb = extendInRegister(pin(X->limb(In, At)), Bits, Kind);
    if (Signed)
      Fill = signFill(Limb);
    return Limb;
  };
  return Wide;
}

Stream Stream::freeze() const {
  auto Frozen = std::make_shared<Node>(N->B, 0);
  Frozen->read(*N);
  Frozen->Emit = [X = N](Stretch &In, int64_t At) {
    return lowering::freeze(X->limb(In, At));
  };
  return Frozen;
}

Stream Stream::combine(Op O, const Stream &Other) const {
  bool Carries = O == Op::add || O == Op::sub;
  auto Both = std::make_shared<Node>(N->B, Carries ? 4 : 1);
  Both->read(*N);
  Both->read(*Other.N);
  Both->carry(Carries);
  auto [Less, More] = std::minmax(N->Active, Other.N->Active);
  if (O != Op::sub)
    Both->Active = O == Op::and_ ? Less : More + Carries;
  Both->Emit = [O, X = N, Y = Other.N, &Own = Both->Own](Stretch &In,
                                                         int64_t At) {
    Val Left = X->limb(In, At), Right = Y->limb(In, At);
    if (Own.empty())
      return binary(O, Left, Right);
    // A phi hides that the carry is one bit, which a backend needs to know to
    // put it back in its flag.
    if (X->B.has(Op::uadd_with_overflow, Left.shape()) &&
        !chainsCarries(Left.shape()))
      Own[0] = Own[0] & 1;
    return addLimbs(O, Left, Right, Own[0]);
  };
  return Both;
}

/// A negative factor gives its sign to the other: X * -5 = ~X * 5 + 5.
Stream Stream::times(Val Factor, bool Signed) const {
  Builder &B = N->B;
  const Shape &Word = B.word();
  Factor = pin(Factor);
  Val Negative = Signed ? slt(Factor, 0) : B.constant(B.integer(1), 0);
  Val Flip = sext(Negative, Word);
  if (Signed)
    Factor = negateBySign(Factor, Factor);
  unsigned Rows = divideCeil(std::max(Factor.activeBits(), 1u), Word.Bits);
  LimbArray Factors(pin(zext(Factor, B.integer(Rows * Word.Bits))));
  auto Product = std::make_shared<Node>(B, 6 * Rows);
  Product->read(*N);
  Product->carry(Rows);
  for (unsigned Row = 0; Row != Rows; ++Row)
    Product->Own[Row] = Factors[Row] & Flip;
  if (!Signed)
    Product->Active = N->Active + Factor.activeBits();
  Product->Emit = [Factors, Flip, X = N, &Pending = Product->Own](Stretch &In,
                                                                  int64_t At) {
    // Pending holds the product so far, from this limb upwards.
    Val Limb = X->limb(In, At) ^ Flip, Result;
    Halves Step{{}, X->B.constant(Limb.shape(), 0)};
    for (unsigned Row = 0; Row != Factors.size(); ++Row) {
      Step = multiplyAdd(Limb, Factors[Row], Pending[Row], Step.High);
      (Row ? Pending[Row - 1] : Result) = Step.Low;
    }
    Pending.back() = Step.High;
    return Result;
  };
  return Product;
}

/// Each limb is cut from the two limbs of \p X that lie \p Skip further up.
/// Below limb 0 there are zeros.
static std::shared_ptr<Node> window(const std::shared_ptr<Node> &X,
                                    int64_t Skip, bool Left, Val Bits) {
  assert(X->Carries.empty() && "a shift reads limbs twice");
  auto N = std::make_shared<Node>(X->B, X->Weight + 3);
  for (int64_t Offset : {Skip, Skip + 1}) {
    N->breakAt(-Offset);
    for (int64_t At : X->Breaks)
      N->breakAt(At - Offset);
  }
  N->Emit = [=](Stretch &In, int64_t At) {
    auto Read = [&](int64_t I) {
      return I < 0 ? X->B.constant(X->B.word(), 0) : X->limb(In, I);
    };
    if (Bits.isZero())
      return Read(At + Skip + Left);
    Val Low = Read(At + Skip);
    return funnel(Left, Read(At + Skip + 1), Low, Bits);
  };
  return N;
}

Stream Stream::shift(Op O, const Shape &S, unsigned Amount) const {
  const Shape &Word = S.B.word();
  int64_t Skip = Amount / Word.Bits;
  bool Left = O == Op::shl;
  Stream X = Left ? *this : extend(S, getInfo(O).Extension);
  Stream Moved = window(X.N, Left ? -Skip - 1 : Skip, Left,
                        S.B.constant(Word, Amount % Word.Bits));
  uint64_t Active = X.N->Active;
  Moved.N->Active =
      Left ? Active + Amount : Active - std::min<uint64_t>(Active, Amount);
  return Moved;
}

/// Writes the limbs to an array with room for those that move in, and reads
/// them from an offset. To the left by 70, with 32-bit limbs:
///
///   array:  ?  ?  0  0  0  x0 x1 x2 x3 x4
///                 ^ the window starts here, and moves each limb by 6 bits
Stream Stream::shift(Op O, const Shape &S, Val Amount) const {
  Builder &B = S.B;
  const Shape &Word = B.word();
  bool Left = O == Op::shl;
  int64_t Count = S.numLimbs(), Length = limbsPerTrip(B, 8);
  int64_t Room = alignTo(Count, Length);
  auto [Skip, Bits] = splitAmount(S, Amount);
  LimbsInMemory Array(Cells::allocate(Word, Count + Room));
  LimbsInMemory Middle = Array.from(Left ? Room : 0);
  writeTo(Middle, *(Left ? *this : extend(S, getInfo(O).Extension)).N, Count);

  // Only the limbs that the window reaches are filled, a trip at a time.
  Stretch Now;
  Val Fill = O == Op::ashr ? signFill(Middle.get(Now, Count - 1))
                           : B.constant(Word, 0);
  Val Trips = (Skip >> Log2_64(Length)) + 1;
  B.forEach(Trips, /*Unroll=*/false, {}, [&](Index Trip) {
    Stretch Body;
    Body.Trip = Trip.Base;
    Body.Step = Left ? -Length : Length;
    for (int64_t I = 0; I != Length; ++I) {
      int64_t At = Trip.Offset * Length + I;
      Array.set(Body, Left ? Room - 1 - At : Count + At, Fill);
    }
  });
  Index First = Left ? Index(Room - 1) - Skip : Skip;
  return window(readFrom(B, Array.from(First)), 0, Left, Bits);
}

unsigned Stream::activeBits(const Shape &S) const {
  return std::min<uint64_t>(N->Active, S.Bits);
}

Val Stream::finish(const Shape &S) const {
  Builder &B = S.B;
  if (S.K == Shape::Memory) {
    Val Result = LimbArray(S).finish(S);
    fill(Result);
    Result->Known.Active = activeBits(S);
    return Result;
  }
  Stretch Straight;
  SmallVector<Val, 8> Limbs;
  for (unsigned At = 0; At != S.numLimbs(); ++At)
    Limbs.push_back(resize(N->limb(Straight, At), S.limb()));
  return B.compose(S, Limbs);
}

void Stream::fill(Val To) const {
  writeTo(LimbsInMemory(Cells(N->B.word(), slotOf(To))), *N,
          To.shape().numLimbs());
}

void Stream::store(const Shape &S, const Access &A, bool Up) const {
  assert(reaches(Op::store, S, A) && !A.Volatile);
  LimbsInMemory Array(S, A);
  Node Cut(S.B, 0);
  Cut.read(*N);
  Cut.breakAt(Array.firstPartial());
  Cut.Emit = [&](Stretch &In, int64_t At) { return N->limb(In, At); };
  writeTo(Array, Cut, S.numLimbs(), Up);
}

/// Finds the first limb that is not zero from one end, or visits all.
Val Stream::count(Op O, const Shape &S) const {
  Builder &B = S.B;
  const Shape &Counter = countShape(S);
  int64_t Width = B.word().Bits, Count = S.numLimbs();
  Stream X = extend(S, Extension::Zero);
  Node All(B, O == Op::ctpop ? 12 : 8);
  All.read(*X.N);
  if (O == Op::ctpop) {
    Val Sum = B.constant(Counter, 0);
    All.Carries.push_back(&Sum);
    All.sweep(Count, /*Up=*/true, [&](Stretch &In, int64_t At) {
      Sum = Sum + zext(B.op(O, X.N->limb(In, At)), Counter);
    });
    return Sum;
  }
  bool Up = O == Op::cttz;
  Val Limb, Skipped;
  B.open();
  Label Found(B, {&Limb, &Skipped});
  All.sweep(Count, Up, [&](Stretch &In, int64_t At) {
    Limb = lowering::freeze(X.N->limb(In, At));
    Found.jumpIf(ne(Limb, 0), Odds::Even, [&] {
      // The spare bits of the top limb are no leading zeros.
      Skipped =
          B.constant(Counter, Up ? At * Width : S.Bits - (At + 1) * Width);
      if (In.Trip)
        Skipped =
            Skipped + zext(In.Trip, Counter) * (std::abs(In.Step) * Width);
    });
  });
  Limb = B.constant(B.word(), -1);
  Skipped = B.constant(Counter, S.Bits);
  Found.place();
  return Skipped + zext(countZeros(O, Limb, /*NonZero=*/true), Counter);
}

/// The first two limbs that differ decide: from the top for an order, and from
/// the bottom for equality.
Val Stream::compare(Op Predicate, const Shape &S, const Stream &Other) const {
  Builder &B = S.B;
  auto P = CmpInst::Predicate(getInfo(Predicate).Predicate);
  bool Signed = CmpInst::isSigned(P);
  Extension Kind = Signed ? Extension::Sign : Extension::Zero;
  Stream X = extend(S, Kind), Y = Other.extend(S, Kind);
  Node Both(B, 16);
  Both.read(*X.N);
  Both.read(*Y.N);
  unsigned Bits = std::max(X.activeBits(S), Y.activeBits(S));
  int64_t Count = divideCeil(Bits, B.word().Bits), Top = S.numLimbs() - 1;
  bool Up = ICmpInst::isEquality(P);
  Val Left, Right;
  B.open();
  Label Decided(B, {&Left, &Right});
  Both.sweep(Count, Up, [&](Stretch &In, int64_t At) {
    Left = pin(X.N->limb(In, At));
    Right = pin(Y.N->limb(In, At));
    if (Signed && At == Top) {
      APInt Sign = APInt::getSignMask(Left.bits());
      Left = Left ^ Sign;
      Right = Right ^ Sign;
    }
    Decided.jumpIf(lowering::freeze(ne(Left, Right)));
  });
  Left = Right = B.constant(B.word(), 0);
  Decided.place();
  return lowering::compare(getOp(ICmpInst::getUnsignedPredicate(P)), Left,
                           Right);
}
