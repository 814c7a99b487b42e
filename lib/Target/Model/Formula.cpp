//===- Formula.cpp - Read a rewrite, and give each step its type ----------===//
//
// Types go down from the result, and up from the variables. In
//
//   (zext (icmp_ult $a, 7))
//
// the cast has the type of the result, and the literal that of $a. Where
// neither way says, a step has the rewrite's own type, or is told one:
// `(i64 (zext $a))`.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Target/Formula.h"
#include "mvtkit/Target/Suggest.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mvtkit;

/// The limits on one dag.
constexpr unsigned MaxDepth = 64, MaxNodes = 1024;

namespace {

struct Node {
  enum Kind : uint8_t { Variable, Literal, Operation, Typed } Is = Literal;
  StringRef Name;
  int64_t Number = 0;
  Op O = Op::none;
  VT Type;
  std::vector<Node> Operands;
};

/// Keeps the first complaint.
class Complaints {
public:
  template <class... Arguments>
  void add(const char *Format, Arguments &&...Values) {
    if (First.empty())
      First = formatv(false, Format, Values...);
  }
  explicit operator bool() const { return !First.empty(); }
  Error take() const { return createStringError(First); }

private:
  std::string First;
};

class Parser {
public:
  Parser(StringRef Text, Complaints &Wrong) : Rest(Text), Wrong(Wrong) {}

  Node parseAll() {
    Node Root = parse(0);
    if (!Rest.trim().empty())
      fail();
    return Root;
  }

private:
  void fail() {
    Wrong.add("a rewrite has only operations, types, $variables and integers, "
              "as in (sub 0, $x); this goes wrong at '{0}'",
              Rest.take_while(isPrint).take_front(20));
  }

  StringRef takeWord() {
    StringRef Word =
        Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
    Rest = Rest.drop_front(Word.size());
    return Word;
  }

  bool take(StringRef Mark) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Mark);
  }

  Node parse(unsigned Depth) {
    Node N;
    if (Depth > MaxDepth || ++Count > MaxNodes) {
      Wrong.add("a rewrite may have {0} operands, {1} deep; shorten this one",
                MaxNodes, MaxDepth);
    } else if (take("$")) {
      N.Is = Node::Variable;
      N.Name = takeWord();
    } else if (take("(")) {
      parseHead(N);
      while (!Wrong && !take(")"))
        if (N.Operands.empty() || take(","))
          N.Operands.push_back(parse(Depth + 1));
        else
          fail();
      if (N.Is == Node::Typed && N.Operands.size() != 1)
        Wrong.add("a type has one operand, as in ({0} (zext $x))", N.Type);
    } else if (Rest.consumeInteger(10, N.Number)) {
      fail();
    }
    return N;
  }

  void parseHead(Node &N) {
    Rest = Rest.ltrim();
    StringRef Word = takeWord();
    N.O = getOpForName(Word);
    N.Is = N.O == Op::none ? Node::Typed : Node::Operation;
    if (N.Is == Node::Typed)
      N.Type = expectedToOptional(parseTypeName(Word)).value_or(VT());
    if (N.Is == Node::Typed && !N.Type.isValid())
      Wrong.add("'{0}' is no operation and no type; 'mvt op' lists the "
                "operations",
                Word);
  }

  StringRef Rest;
  Complaints &Wrong;
  unsigned Count = 0;
};

/// Builds the steps of one formula.
class Compiler {
public:
  Compiler(Formula &F, Complaints &Wrong) : F(F), Wrong(Wrong) {}
  void run(const Node &Match, const Node &Result);

private:
  void bind(const Node &Match);
  /// The type that \p N has wherever it stands, if there is one.
  VT findOwnType(const Node &N) const;
  VT findOwnType(ArrayRef<Node> Nodes) const;
  unsigned add(const Node &N, VT Wanted);
  unsigned addOperation(const Node &N, VT Wanted);
  void checkLiteral(int64_t Number, VT Type);
  unsigned intern(const Formula::Step &S);
  VT inLanes(VT Type) const {
    return Type.isVector() ? Type : F.Type.changeElementType(Type);
  }

  Formula &F;
  Complaints &Wrong;
  StringMap<Formula::Step> Variables;
};

} // namespace

static bool movesBits(Op O) {
  return is_contained({Op::zext, Op::sext, Op::trunc, Op::bitcast, Op::freeze},
                      O);
}

/// Why \p O cannot be a step, or null.
static const char *findObstacle(Op O) {
  const OpInfo &Info = getInfo(O);
  if (Info.TwoResults)
    return "it has two results";
  if (!getVariants(O).empty())
    return "it needs a predicate, as in icmp_ult";
  if (is_contained(Info.operands(), OperandRole::Exponent))
    return "its exponent has a type of its own";
  if (is_contained({Op::ptrtoint, Op::ptrtoaddr, Op::inttoptr,
                    Op::addrspacecast, Op::fptrunc_round, Op::convert_to_fp16,
                    Op::convert_from_fp16},
                   O) ||
      Info.Kind == OpKind::Predicated || Info.Kind == OpKind::Constrained ||
      (!Info.LaneWise && O != Op::bitcast))
    return "it is not plain arithmetic on each lane";
  return nullptr;
}

static SmallVector<OperandRole, 3> getRoles(Op O) {
  const OpInfo &Info = getInfo(O);
  if (O == Op::select)
    return {OperandRole::Carry, OperandRole::Value, OperandRole::Value};
  if (Info.operands().empty())
    return SmallVector<OperandRole, 3>(Info.Kind == OpKind::Compare ? 2 : 1,
                                       OperandRole::Value);
  SmallVector<OperandRole, 3> Roles(Info.operands());
  erase(Roles, OperandRole::Flag);
  return Roles;
}

static bool isImmediate(OperandRole Role) {
  return Role == OperandRole::Scale || Role == OperandRole::Classes;
}

static VT conditionOf(VT Type) { return Type.changeElementType(VT::i1); }

static VT typeOf(OperandRole Role, VT Worked) {
  return isImmediate(Role)            ? VT(VT::i32)
         : Role == OperandRole::Carry ? conditionOf(Worked)
                                      : Worked;
}

static bool givesCondition(Op O) {
  return getInfo(O).Kind == OpKind::Compare || O == Op::is_fpclass;
}

/// Whether the operands of \p O have another type than its result.
static bool changesType(Op O) {
  return givesCondition(O) || getInfo(O).TwoTypes || O == Op::scmp ||
         O == Op::ucmp;
}

/// Whether \p O can take operands of \p From to a \p To.
static bool isWellTyped(Op O, VT To, VT From) {
  const OpInfo &Info = getInfo(O);
  unsigned ToBits = To.getScalarSizeInBits(),
           FromBits = From.getScalarSizeInBits();
  bool Integers = To.isInteger() && From.isInteger();
  bool Floats = To.isFloatingPoint() && From.isFloatingPoint();
  if (givesCondition(O))
    return To == conditionOf(From) &&
           From.isInteger() == (Info.Base == Op::icmp);
  switch (O) {
  case Op::select:
  case Op::freeze:
    return true;
  case Op::bitcast:
    return ToBits == FromBits;
  case Op::bswap:
    return Integers && ToBits % 16 == 0;
  case Op::scmp:
  case Op::ucmp:
    return Integers && ToBits > 1;
  case Op::trunc:
    return Integers && ToBits < FromBits;
  case Op::zext:
  case Op::sext:
  case Op::umul_wide:
  case Op::smul_wide:
    return Integers && ToBits > FromBits;
  case Op::fptrunc:
    return Floats && ToBits < FromBits;
  case Op::fpext:
    return Floats && ToBits > FromBits;
  case Op::uitofp:
  case Op::sitofp:
    return To.isFloatingPoint() && From.isInteger();
  default:
    if (Info.Kind == OpKind::Conversion)
      return To.isInteger() && From.isFloatingPoint() &&
             (O != Op::llround || !To.isVector());
    return Info.Kind == OpKind::Integer ? Integers : Floats;
  }
}

VT Compiler::findOwnType(ArrayRef<Node> Nodes) const {
  for (const Node &N : Nodes)
    if (VT Type = findOwnType(N); Type.isValid())
      return Type;
  return {};
}

VT Compiler::findOwnType(const Node &N) const {
  switch (N.Is) {
  case Node::Literal:
    return {};
  case Node::Variable:
    return Variables.lookup(N.Name).Type;
  case Node::Typed:
    return inLanes(N.Type);
  case Node::Operation:
    break;
  }
  if (givesCondition(N.O))
    return conditionOf(F.Type);
  ArrayRef<Node> Values = N.Operands;
  if (N.O == Op::bitcast) {
    VT From = findOwnType(Values);
    return From.isFloatingPoint() ? From.changeTypeToInteger() : VT();
  }
  if (changesType(N.O) || Values.empty())
    return {};
  return findOwnType(N.O == Op::select ? Values.drop_front()
                                       : Values.take_front(2));
}

unsigned Compiler::intern(const Formula::Step &S) {
  auto Fields = [](const Formula::Step &X) {
    return std::tie(X.Is, X.Type, X.Number, X.O, X.Inputs);
  };
  for (auto [I, Known] : enumerate(F.Steps))
    if (Fields(Known) == Fields(S))
      return I;
  F.Steps.push_back(S);
  return F.Steps.size() - 1;
}

void Compiler::checkLiteral(int64_t Number, VT Type) {
  unsigned Bits = Type.getScalarSizeInBits();
  if (Type.isFloatingPoint()
          ? APFloat(Type.getFltSemantics())
                    .convertFromAPInt(APInt(64, Number, /*isSigned=*/true),
                                      /*IsSigned=*/true,
                                      APFloat::rmNearestTiesToEven) !=
                APFloat::opOK
          : !isIntN(Bits, Number) && !isUIntN(Bits, Number))
    Wrong.add("the literal {0} does not fit {1}", Number, Type);
}

unsigned Compiler::addOperation(const Node &N, VT Wanted) {
  StringRef Name = getInfo(N.O).Name;
  if (const char *Why = findObstacle(N.O)) {
    Wrong.add("a rewrite cannot have '{0}', since {1}", Name, Why);
    return 0;
  }
  SmallVector<OperandRole, 3> Roles = getRoles(N.O);
  if (Roles.size() != N.Operands.size()) {
    Wrong.add("'{0}' takes {1} operand{2}{3}, not {4}", Name, Roles.size(),
              Roles.size() == 1 ? "" : "s",
              is_contained(getInfo(N.O).operands(), OperandRole::Flag)
                  ? " (its flag is left out)"
                  : "",
              N.Operands.size());
    return 0;
  }
  VT Worked = changesType(N.O) ? findOwnType(N.Operands) : Wanted;
  if (!Worked.isValid())
    Worked = N.O == Op::bitcast && Wanted.isFloatingPoint()
                 ? Wanted.changeTypeToInteger()
                 : F.Type;
  if (!isWellTyped(N.O, Wanted, Worked))
    Wrong.add(Worked == Wanted && !changesType(N.O)
                  ? "'{0}' does not work on {1}"
                  : "'{0}' cannot make {2} from {1}; convert, or name a "
                    "step's type, as in (i64 (zext $x))",
              Name, Worked, Wanted);

  Formula::Step S{Formula::Step::Operation, Wanted, 0, N.O};
  for (auto [Role, Operand] : zip(Roles, N.Operands)) {
    unsigned Width = Worked.getScalarSizeInBits();
    int64_t Most = Role == OperandRole::Classes ? int64_t(fcAllFlags)
                   : Role == OperandRole::Scale
                       ? Width - (getInfo(N.O).Extension == Extension::Sign)
                       : Width - 1;
    if (isImmediate(Role) && Operand.Is != Node::Literal)
      Wrong.add("the last operand of '{0}' must be a literal", Name);
    else if (Operand.Is == Node::Literal &&
             (isImmediate(Role) || Role == OperandRole::Amount) &&
             (Operand.Number < 0 || Operand.Number > Most))
      Wrong.add("the last operand of '{0}' on {1} is from 0 to {2}, not {3}",
                Name, Worked, Most, Operand.Number);
    else if (Operand.Is == Node::Literal && Role == OperandRole::Divisor &&
             !Operand.Number)
      Wrong.add("'{0}' divides by zero", Name);
    S.Inputs.push_back(add(Operand, typeOf(Role, Worked)));
  }
  return intern(S);
}

unsigned Compiler::add(const Node &N, VT Wanted) {
  if (Wrong)
    return 0;
  if (N.Is == Node::Operation)
    return addOperation(N, Wanted);
  if (N.Is == Node::Literal) {
    checkLiteral(N.Number, Wanted);
    return intern({Formula::Step::Literal, Wanted, N.Number});
  }
  VT Own = findOwnType(N);
  if (!Own.isValid())
    Wrong.add("${0} is no operand of '{1}'", N.Name, getInfo(F.Operation).Name);
  else if (!Own.isInteger() && !Own.isFloatingPoint())
    Wrong.add("a rewrite works on integers and floats, not on {0}", Own);
  else if (inLanes(Own.getScalarType()) != Own)
    Wrong.add("{0} has other lanes than {1}", Own, F.Type);
  else if (Own != Wanted)
    Wrong.add("{0} is {1} where {2} is needed; convert it",
              N.Is == Node::Typed ? "a step" : "$" + N.Name.str(), Own, Wanted);
  return N.Is == Node::Typed ? add(N.Operands[0], Wanted)
                             : intern(Variables.lookup(N.Name));
}

void Compiler::bind(const Node &Match) {
  SmallVector<OperandRole, 3> Roles = getRoles(Match.O);
  VT Worked = F.From.isValid() ? F.From : F.Type;
  for (auto [I, Role] :
       enumerate(ArrayRef(Roles).take_front(Match.Operands.size()))) {
    const Node *N = &Match.Operands[I];
    if (N->Is == Node::Typed)
      N = N->Operands.data();
    VT Type = typeOf(Role, Worked);
    if (N->Is == Node::Literal && I && I + 1 == Roles.size() &&
        Type.isInteger() && !F.From.isValid() && Match.O != Op::select)
      F.Constant = N->Number;
    else if (N->Is != Node::Variable ||
             !Variables
                  .try_emplace(N->Name, Formula::Step{Formula::Step::Operand,
                                                      Type, int64_t(I)})
                  .second)
      Wrong.add("a rewrite matches one operation on different variables, of "
                "which the last may be an integer, as in (mul $x, 3)");
  }
}

void Compiler::run(const Node &Match, const Node &Result) {
  for (VT Type : {F.Type, F.From})
    if (Type.isValid() && !Type.isInteger() && !Type.isFloatingPoint())
      return Wrong.add("a rewrite works on integers and floats, not on {0}",
                       Type);
  bind(Match);
  VT Type = givesCondition(Match.O) ? conditionOf(F.Type) : F.Type;
  add(Match, Type);
  F.Steps.clear();
  add(Result, Type);
}

OpUse Formula::getUse(const Step &S, APInt &Storage) const {
  const OpInfo &Info = getInfo(S.O);
  const Step &First = Steps[S.Inputs.front()], &Last = Steps[S.Inputs.back()];
  OpUse Use{S.O, Info.KeyOperand == 0 ? First.Type : S.Type,
            Info.TwoTypes ? First.Type : VT()};
  if (is_contained(Info.operands(), OperandRole::Flag))
    Use.Constant = &(Storage = APInt(1, 0));
  else if (Last.Is == Step::Literal && Last.Type.isInteger())
    Use.Constant =
        &(Storage = APInt(Last.Type.getScalarSizeInBits(), Last.Number,
                          /*isSigned=*/true, /*implicitTrunc=*/true));
  return Use;
}

Expected<std::vector<Formula>> Formula::compile(const RewriteRule &R) {
  Complaints Wrong;
  Node Match = Parser(R.Match, Wrong).parseAll();
  Node Result = Parser(R.Result, Wrong).parseAll();
  const OpInfo &Info = getInfo(Match.O);
  if (Match.Is != Node::Operation)
    Wrong.add("a rewrite matches an operation, as in (abs $x)");
  else if (movesBits(Match.O))
    Wrong.add("'{0}' only moves bits, and cannot be rewritten", Info.Name);
  else if (Info.TwoTypes && Info.isPattern())
    Wrong.add("'{0}' is a 'mul' of extended operands; rewrite that", Info.Name);
  else if (R.Types.empty())
    Wrong.add("this rewrite names no types; list some, or remove it");
  else if (Info.TwoTypes == R.From.empty() && !findObstacle(Match.O))
    Wrong.add(Info.TwoTypes ? "'{0}' is a conversion; give its source as 'from'"
                            : "'{0}' is not a conversion; remove 'from'",
              Info.Name);

  std::vector<Formula> All;
  VT None;
  for (VT Type : R.Types)
    for (VT From : R.From.empty() ? ArrayRef(None) : R.From)
      if (!Wrong && (!From.isValid() ||
                     Type.changeElementType(From.getScalarType()) == From))
        Compiler(All.emplace_back(Formula{&R,
                                          Match.O,
                                          Type,
                                          From,
                                          {},
                                          unsigned(Match.Operands.size()),
                                          {}}),
                 Wrong)
            .run(Match, Result);
  if (All.empty())
    Wrong.add("no source in 'from' has the lanes of a result");
  if (Wrong)
    return Wrong.take();
  return All;
}

std::string OpUse::str() const {
  std::string Name = getInfo(Operation).Name.str();
  if (From.isValid())
    return Name + " from " + From.getName() + " to " + Type.getName();
  if (Constant)
    Name += " by " + toString(*Constant, 10, /*Signed=*/true);
  return Name + " on " + Type.getName();
}
