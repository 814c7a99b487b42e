//===- Patterns.cpp - The operations that IR lacks, as plain IR -----------===//
//
// One list of steps serves both to build a pattern and to match it. Each is the
// form that clang makes of the operation, and that LLVM's combiners know.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Target/Patterns.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace mvtkit;

namespace {

/// What a step works on: an earlier step, an operand, or a literal.
enum Input : uint8_t {
  None,
  S0,
  S1,
  S2,
  S3,
  S4,
  S5,
  S6,
  S7,
  A,
  B,
  C,
  /// The bits in a lane of the pattern's type.
  Width,
  Poison,
  /// Lane or field 0, and field 1.
  Zero,
  One,
};

/// The type of a step, in terms of the one that rules name.
enum Kind : uint8_t { Own, Double, Condition, Pair };

struct Step {
  Op O;
  Kind Type;
  Input Inputs[3];

  ArrayRef<Input> inputs() const {
    return ArrayRef(Inputs).take_until([](Input In) { return In == None; });
  }
};

constexpr unsigned MaxSteps = 8;

struct Pattern {
  Op O;
  Input Results[2];
  Step Steps[MaxSteps];

  ArrayRef<Step> steps() const {
    return ArrayRef(Steps).take_until(
        [](const Step &S) { return S.O == Op::none; });
  }
};

constexpr Pattern upperHalf(Op O, Op ExtendA, Op ExtendB, bool AndLower) {
  return {O,
          {AndLower ? S5 : S4, AndLower ? S4 : None},
          {{ExtendA, Double, {A}},
           {ExtendB, Double, {B}},
           {Op::mul, Double, {S0, S1}},
           {Op::lshr, Double, {S2, Width}},
           {Op::trunc, Own, {S3}},
           {AndLower ? Op::trunc : Op::none, Own, {S2}}}};
}

constexpr Pattern widening(Op O, Op Extend) {
  return {O,
          {S2},
          {{Extend, Own, {A}}, {Extend, Own, {B}}, {Op::mul, Own, {S0, S1}}}};
}

constexpr Pattern carrying(Op O, Op Checked) {
  return {O,
          {S5, S7},
          {{Checked, Pair, {A, B}},
           {Op::extractvalue, Own, {S0, Zero}},
           {Op::extractvalue, Condition, {S0, One}},
           {Op::zext, Own, {C}},
           {Checked, Pair, {S1, S3}},
           {Op::extractvalue, Own, {S4, Zero}},
           {Op::extractvalue, Condition, {S4, One}},
           {Op::or_, Condition, {S2, S6}}}};
}

constexpr Pattern dividing(Op O, Op Quotient, Op Remainder) {
  return {O, {S0, S1}, {{Quotient, Own, {A, B}}, {Remainder, Own, {A, B}}}};
}

/// Where one is a part of another, the smaller comes first.
constexpr Pattern Patterns[] = {
    upperHalf(Op::umul_high, Op::zext, Op::zext, false),
    upperHalf(Op::smul_high, Op::sext, Op::sext, false),
    upperHalf(Op::sumul_high, Op::sext, Op::zext, false),
    upperHalf(Op::umul_lohi, Op::zext, Op::zext, true),
    upperHalf(Op::smul_lohi, Op::sext, Op::sext, true),
    widening(Op::umul_wide, Op::zext),
    widening(Op::smul_wide, Op::sext),
    carrying(Op::uadd_carry, Op::uadd_with_overflow),
    carrying(Op::usub_carry, Op::usub_with_overflow),
    dividing(Op::udivrem, Op::udiv, Op::urem),
    dividing(Op::sdivrem, Op::sdiv, Op::srem),
    {Op::rotl, {S0}, {{Op::fshl, Own, {A, A, B}}}},
    {Op::rotr, {S0}, {{Op::fshr, Own, {A, A, B}}}},
    {Op::splat,
     {S1},
     {{Op::insertelement, Own, {Poison, A, Zero}},
      {Op::shufflevector, Own, {S0, Poison}}}},
};

/// The most steps between one and a result that it serves.
constexpr unsigned MaxDistance = 4;

const Pattern &patternOf(Op O) {
  assert(getInfo(O).isPattern() && "IR has it");
  return *find_if(Patterns, [&](const Pattern &P) { return P.O == O; });
}

Type *typeOf(Kind K, Type *Named) {
  switch (K) {
  case Own:
    return Named;
  case Double:
    return Named->getWithNewBitWidth(2 * Named->getScalarSizeInBits());
  case Condition:
    return Named->getWithNewBitWidth(1);
  case Pair:
    return StructType::get(Named, typeOf(Condition, Named));
  }
  llvm_unreachable("covered switch");
}

const APInt *getSplat(const Value *V) {
  const APInt *Number;
  return PatternMatch::match(V, PatternMatch::m_APInt(Number)) ? Number
                                                               : nullptr;
}

bool isExtension(Op O) { return O == Op::zext || O == Op::sext; }

/// Matches the steps that lead to one result.
class Matcher {
public:
  explicit Matcher(const Pattern &P) : P(P) {}
  std::optional<Occurrence> run(const Instruction &I, unsigned Result);

private:
  bool match(Input In, const Value *V);
  bool matchStep(const Step &S, const Value *V);
  bool matchType(Kind K, Type *Ty);
  bool unfold(const Step &S, const Value *Extended);

  const Pattern &P;
  Type *Named = nullptr;
  const Value *Bound[C + 1] = {};
};

} // namespace

bool Matcher::matchType(Kind K, Type *Ty) {
  // A pattern is matched from its result, which is not of twice the width.
  if (!Named && K != Condition)
    Named = K == Pair ? Ty->getStructElementType(0) : Ty;
  if (K == Double)
    return Ty->getScalarSizeInBits() == 2 * Named->getScalarSizeInBits();
  return K == Condition || (K == Pair ? Ty->getContainedType(0) : Ty) == Named;
}

bool Matcher::matchStep(const Step &S, const Value *V) {
  // The extension of a constant is folded, and is looked at last.
  if (isExtension(S.O) && getSplat(V))
    return true;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || getOp(*I) != S.O || !matchType(S.Type, I->getType()))
    return false;
  if (const auto *Field = dyn_cast<ExtractValueInst>(I))
    return Field->getIndices()[0] == unsigned(S.Inputs[1] - Zero) &&
           match(S.Inputs[0], I->getOperand(0));
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(I);
      Shuffle && !all_of(Shuffle->getShuffleMask(), std::logical_not<>()))
    return false;
  return all_of(enumerate(S.inputs()), [&](auto In) {
    return match(In.value(), I->getOperand(In.index()));
  });
}

bool Matcher::match(Input In, const Value *V) {
  if (In == Poison)
    return isa<PoisonValue>(V);
  if (In > C)
    return getSplat(V) &&
           *getSplat(V) == (In == Width ? Named->getScalarSizeInBits() : 0);
  if (Bound[In])
    return Bound[In] == V;
  Bound[In] = V;
  return In >= A || matchStep(P.Steps[In - S0], V);
}

/// Finds the operand of an extension that was folded to \p Extended.
bool Matcher::unfold(const Step &S, const Value *Extended) {
  Input In = S.Inputs[0];
  const Value *Other = Bound[In == A ? B : A];
  Type *From = In == C            ? typeOf(Condition, Named)
               : S.Type == Double ? Named
               : Other            ? Other->getType()
                                  : nullptr;
  if (!From)
    return false;
  const APInt &Number = *getSplat(Extended);
  unsigned Bits = From->getScalarSizeInBits();
  Bound[In] = ConstantInt::get(From, Number.trunc(Bits));
  return S.O == Op::zext ? Number.isIntN(Bits) : Number.isSignedIntN(Bits);
}

std::optional<Occurrence> Matcher::run(const Instruction &I, unsigned Result) {
  if (!match(P.Results[Result], &I))
    return std::nullopt;
  Occurrence Found{{P.O, TypeMap::getVT(Named)}, Result, {}, {}};
  for (auto [N, S] : enumerate(P.steps()))
    if (const auto *Step = dyn_cast_or_null<Instruction>(Bound[S0 + N]))
      Found.Steps.push_back(Step);
    else if (Bound[S0 + N] && !unfold(S, Bound[S0 + N]))
      return std::nullopt;
  for (Input In : {A, B, C})
    if (Bound[In])
      Found.Operands.push_back(const_cast<Value *>(Bound[In]));

  Type *First = Bound[A]->getType();
  if ((Bound[B] && Bound[B]->getType() != First) ||
      (Bound[C] && Bound[C]->getType()->getScalarSizeInBits() != 1))
    return std::nullopt;
  if (getInfo(P.O).TwoTypes)
    Found.Use.From = TypeMap::getVT(First);
  else if (Bound[B] && First != Named)
    return std::nullopt;
  Found.Use.Constant = getSplat(Found.Operands.back());
  return Found;
}

namespace {
/// The patterns in which an operation occurs, one bit for each.
struct Roles {
  uint16_t AsResult = 0, BeforeResult = 0;
};
} // namespace

static Roles rolesOf(const Instruction &I) {
  static_assert(std::size(Patterns) <= 16);
  static const auto All = [] {
    std::array<Roles, NumOps> ByOp;
    for (auto [Bit, P] : enumerate(Patterns))
      for (auto [N, S] : enumerate(P.steps()))
        (is_contained(P.Results, S0 + N) ? ByOp[size_t(S.O)].AsResult
                                         : ByOp[size_t(S.O)].BeforeResult) |=
            1 << Bit;
    return ByOp;
  }();
  return All[size_t(getOp(I))];
}

/// Those of the patterns \p Among that \p T may have.
static unsigned offered(unsigned Among, const Target &T) {
  for (unsigned Rest = Among; Rest; Rest &= Rest - 1)
    if (unsigned Bit = countr_zero(Rest); !T.mayHave(Patterns[Bit].O))
      Among ^= 1 << Bit;
  return Among;
}

static std::optional<Occurrence> matchAmong(const Instruction &I,
                                            const Target &T, unsigned Among) {
  for (; Among; Among &= Among - 1) {
    const Pattern &P = Patterns[countr_zero(Among)];
    for (unsigned N : {0, 1})
      if (P.Results[N] != None && P.Steps[P.Results[N] - S0].O == getOp(I))
        if (std::optional<Occurrence> Found = Matcher(P).run(I, N);
            Found && T.getAction(Found->Use) <= Action::Custom)
          return Found;
  }
  return std::nullopt;
}

std::optional<Occurrence> mvtkit::matchPattern(const Instruction &I,
                                               const Target &T) {
  return matchAmong(I, T, offered(rolesOf(I).AsResult, T));
}

/// Whether each way on from \p I ends in a result that \p Step serves, of one
/// of the patterns \p Among.
static bool leadsToResult(const Instruction &I, const Instruction &Step,
                          const Target &T, unsigned Among, unsigned Distance) {
  Roles In = rolesOf(I);
  if (std::optional<Occurrence> Found = matchAmong(I, T, Among & In.AsResult);
      Found && is_contained(Found->Steps, &Step))
    return true;
  Among &= In.BeforeResult;
  return Among && Distance != MaxDistance && !I.use_empty() &&
         all_of(I.users(), [&](const User *Next) {
           return leadsToResult(*cast<Instruction>(Next), Step, T, Among,
                                Distance + 1);
         });
}

bool mvtkit::isInPattern(const Instruction &I, const Target &T) {
  Roles In = rolesOf(I);
  return leadsToResult(I, I, T, offered(In.AsResult | In.BeforeResult, T), 0);
}

bool PatternCounter::counts(const Instruction &I,
                            std::optional<OpUse> &Pattern) {
  std::optional<Occurrence> Found = matchPattern(I, T);
  Pattern.reset();
  if (!Found)
    return !Steps.contains(&I);
  Steps.insert_range(Found->Steps);
  Pattern = Found->Use;
  // An upper half may come with a lower one.
  Op O = Found->Use.Operation, Whole = getInfo(O).PartOf;
  return Counted.insert({Whole != Op::none ? Whole : O, Found->Operands})
      .second;
}

bool mvtkit::usesTwice(Op O, unsigned I) {
  unsigned Uses = 0;
  for (const Step &S : patternOf(O).steps())
    Uses += count(S.Inputs, Input(A + I));
  return Uses > 1;
}

static Value *buildStep(const Step &S, Type *Ty, ArrayRef<Value *> In,
                        PatternSink To) {
  const OpInfo &Info = getInfo(S.O);
  if (Info.IntrinsicID)
    return To.Call(Info.IntrinsicID, Ty, In);
  if (isExtension(S.O) && In[0]->getType() == Ty)
    return In[0];
  if (const APInt *Number = isExtension(S.O) ? getSplat(In[0]) : nullptr) {
    unsigned Bits = Ty->getScalarSizeInBits();
    return ConstantInt::get(Ty, S.O == Op::zext ? Number->zext(Bits)
                                                : Number->sext(Bits));
  }
  switch (S.O) {
  case Op::extractvalue:
    return To.Insert(ExtractValueInst::Create(In[0], S.Inputs[1] - Zero));
  case Op::insertelement:
    return To.Insert(InsertElementInst::Create(In[0], In[1], In[2]));
  case Op::shufflevector:
    return To.Insert(new ShuffleVectorInst(
        In[0], Constant::getNullValue(In[0]->getType()->getWithNewType(
                   Type::getInt32Ty(Ty->getContext())))));
  default:
    if (Instruction::isCast(Info.Opcode))
      return To.Insert(
          CastInst::Create(Instruction::CastOps(Info.Opcode), In[0], Ty));
    return To.Insert(BinaryOperator::Create(Instruction::BinaryOps(Info.Opcode),
                                            In[0], In[1]));
  }
}

SmallVector<Value *, 2> mvtkit::buildPattern(Op O, Type *Named,
                                             ArrayRef<Value *> Operands,
                                             PatternSink To) {
  const Pattern &P = patternOf(O);
  Value *Values[C + 1] = {};
  copy(Operands, Values + A);
  for (auto [N, S] : enumerate(P.steps())) {
    Type *Ty = typeOf(S.Type, Named);
    SmallVector<Value *, 3> Inputs;
    for (Input In : S.inputs())
      if (In <= C)
        Inputs.push_back(Values[In]);
      else if (In == Poison)
        Inputs.push_back(PoisonValue::get(Ty));
      else if (In == Width)
        Inputs.push_back(ConstantInt::get(Ty, Named->getScalarSizeInBits()));
      else if (S.O == Op::insertelement)
        Inputs.push_back(
            ConstantInt::get(Type::getInt32Ty(Ty->getContext()), 0));
    Values[S0 + N] = buildStep(S, Ty, Inputs, To);
  }
  SmallVector<Value *, 2> Results{Values[P.Results[0]]};
  if (P.Results[1] != None)
    Results.push_back(Values[P.Results[1]]);
  return Results;
}
