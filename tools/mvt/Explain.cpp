//===- Explain.cpp - mvt explain: what becomes of a type or operation -----===//

#include "Command.h"
#include "Describe.h"
#include "Lowering.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::report;

static Expected<int> run();
static Command Sub("explain",
                   "Show what becomes of a type or an operation, and why", run);
static TargetOptions TableOptions(Sub);
static cl::opt<std::string> TypeName(cl::Positional, cl::sub(Sub),
                                     cl::desc("<type>"));
static cl::opt<std::string> OpName("op", cl::value_desc("name"), cl::sub(Sub),
                                   cl::desc("The operation on the type"));
static cl::opt<std::string>
    FromName("from", cl::value_desc("type"), cl::sub(Sub),
             cl::desc("The source of a conversion to the type"));
static cl::opt<std::string>
    ToName("to", cl::value_desc("type"), cl::sub(Sub),
           cl::desc("The result of a conversion from the type"));
static cl::opt<int64_t>
    Number("constant", cl::value_desc("number"), cl::sub(Sub),
           cl::desc("The last operand, such as a shift's amount"));
static JSONOption JSON(Sub);

namespace {

/// A line of the table, or a default, that had a say.
struct Cause {
  SourceLocation Where;
  std::string Text;
};

/// One stop on an operation's way to instructions that the target has.
struct Stop {
  report::Use What;
  Action Act;
  std::string Outcome;
  Cause Why;
};

struct Explanation {
  const Layout *Parts;
  std::vector<Step> Steps;
  std::vector<Cause> Causes;
  std::vector<Stop> Route;
  std::optional<Lowering> Code;
};

} // namespace

static std::vector<Cause> getCauses(const Target &T, const Layout &L) {
  std::vector<Cause> Causes;
  SmallSetVector<VT, 4> Parts;
  for (const Layout::Run &R : L.Runs)
    Parts.insert(R.Part);
  for (VT Part : Parts)
    if (const RegisterFile *File = T.getRegisterFile(Part))
      Causes.push_back(
          {File->Location,
           "register file " + File->Name.str() + " holds " +
               describe(RegisterFile{"", Part, {}, {}, File->Only})});
  if (!L.Type.isVector() || L.isLegal())
    return Causes;
  StringRef Kind = getName(T.getVectorPreference(L.Type));
  if (const Preference *P = T.findPreference(L.Type))
    Causes.push_back(
        {P->Location, formatv("prefer {0} for {1}", Kind, L.Type)});
  else if (T.getTable().DefaultPreference != VectorPreference::Cheapest)
    Causes.push_back(
        {T.getTable().Location, formatv("DefaultPreference is {0}", Kind)});
  return Causes;
}

/// What gives \p U its action.
static Cause findCause(const Target &T, const report::Use &U) {
  if (const Rule *R = T.findRule(U))
    return {R->Location,
            describe(*R, T.getTable(), U.Operation, U.Type, U.From)};
  for (VT Type : {U.Type, U.From})
    if (T.isPartial(Type))
      return {T.getRegisterFile(Type)->Location,
              "no rule names it, so its register file's 'only' decides"};
  return {{},
          T.getAction(U) == Action::Legal
              ? "no rule names it, and an instruction is legal by default"
              : "no rule names it, and it is legal only if one says so"};
}

static void followRoute(const Target &T, Lowerer &Examples, report::Use U,
                        std::vector<Stop> &Route) {
  Op O = U.Operation;
  bool Converts = U.From.isValid();
  Action Act = T.getAction(U);
  bool InRegisters = T.isInRegisters(U);

  if (T.getOutcome(U) == Action::Defer) {
    const Rule &R = *T.findDeferral(U);
    Route.push_back(
        {U,
         Action::Defer,
         "Defer",
         {R.Location, describe(R, T.getTable(), O, U.Type, U.From)}});
    return;
  }
  if (const Formula *F = T.findRewrite(U)) {
    Route.push_back({U, Act, "rewritten", {F->Source->Location, describe(*F)}});
    return;
  }
  if (InRegisters || Act != Action::Expand) {
    Route.push_back({U, Act, describeAction(T, U), findCause(T, U)});
    if (Op Whole = T.findInstruction(U); Whole != O && Whole != Op::none) {
      Route.back().Outcome = ("done by " + getInfo(Whole).Name).str();
      followRoute(T, Examples, {Whole, U.Type}, Route);
    } else if (Act == Action::Promote && !Converts) {
      followRoute(T, Examples, {O, T.getPromotedType(U), {}, U.Constant},
                  Route);
    }
    return;
  }

  VT Outside = T.isRegisterType(U.Type) ? U.From : U.Type;
  const Layout &L = T.getLayout(Outside);
  if (L.isLegal() || L.Runs.empty()) {
    Route.push_back(
        {U,
         Act,
         "no rule applies",
         {{}, formatv("rules name register types, and {0} is none", Outside)}});
    return;
  }
  Route.push_back({U,
                   Act,
                   L.isSoftened()    ? "built from other operations"
                   : L.NumParts == 1 ? "done in " + describe(L)
                                     : "done in parts",
                   {{},
                    formatv("no register holds {0}, which lies in {1}", Outside,
                            describe(L))}});
  for (const Layout::Run &Run : L.Runs)
    if (!Converts && T.isRegisterType(Run.Part) &&
        Examples.applies({O, Run.Part}) &&
        none_of(Route, [&](const Stop &S) { return S.What.Type == Run.Part; }))
      followRoute(T, Examples, {O, Run.Part, {}, U.Constant}, Route);
}

/// A scalar that no register holds may go whole to a library, with no rule that
/// says so. Its parts then have no say.
static void noteLibraryCall(const Target &T, Explanation &E) {
  Stop &First = E.Route.front();
  if (!E.Code || E.Code->Calls.empty() || First.Why.Where.Line ||
      First.What.Type.isVector() ||
      any_of(E.Route, [](const Stop &S) { return S.Act == Action::LibCall; }))
    return;
  bool InC = getInfo(First.What.Operation).InCLibrary;
  First.Outcome = "done by a library";
  First.Why = {T.getTable().Location,
               First.Why.Text +
                   (InC ? "; HasCLibrary" : "; HasRuntimeLibrary") +
                   " is true"};
  E.Route.erase(E.Route.begin() + 1, E.Route.end());
}

/// The operation and types that the options ask about.
static Expected<report::Use> getUse(Lowerer &Examples, VT Type) {
  Expected<Op> O = parseOp(OpName);
  if (!O)
    return O.takeError();
  // An instruction has a predicate or a kind, so show a typical one.
  for (Op Typical : {Op::icmp_ult, Op::fcmp_olt, Op::atomicrmw_add})
    if (*O == getInfo(Typical).Base)
      *O = Typical;
  StringRef Name = getInfo(*O).Name;
  if (FromName.empty() && ToName.empty()) {
    if (std::optional<report::Use> U = Examples.findUse(*O, Type))
      return *U;
    return createStringError("IR has no " + report::Use{*O, Type}.str());
  }

  if (!getInfo(*O).TwoTypes)
    return createStringError("'" + Name +
                             "' is not a conversion; drop --from and --to");
  if (!FromName.empty() && !ToName.empty())
    return createStringError("give only one of --from and --to; the other "
                             "side is " +
                             Type.getName());
  Expected<VT> Other = parseTypeArgument(ToName.empty() ? FromName : ToName);
  if (!Other)
    return Other.takeError();
  report::Use U = {*O, Type, *Other};
  if (FromName.empty())
    std::swap(U.Type, U.From);
  if (!Examples.applies(U))
    return createStringError("IR has no " + U.str());
  return U;
}

static json::Value toJSON(const SourceLocation &Where) {
  if (!Where.Line)
    return nullptr;
  return json::Object{{"file", json::fixUTF8(Where.File)},
                      {"line", Where.Line},
                      {"column", Where.Column}};
}

static json::Value toJSON(const Choice::Offer &O) {
  return json::Object{{"name", O.Name},
                      {"cost", O.Price ? json::Value(O.Price->Time) : nullptr},
                      {"size", O.Price ? json::Value(O.Price->Size) : nullptr}};
}

static json::Value toJSON(const Choice &C) {
  json::Array Others;
  for (const Choice::Offer &O : drop_begin(C.Offers))
    Others.push_back(toJSON(O));
  json::Value Entry = toJSON(C.Offers[0]);
  json::Object &Fields = *Entry.getAsObject();
  Fields["op"] = getInfo(C.Operation).Name;
  Fields["type"] = C.Type.getName();
  Fields["depth"] = C.Depth;
  Fields["runners_up"] = std::move(Others);
  return Entry;
}

static json::Value toJSON(const Target &T, const Explanation &E) {
  json::Array Parts, Steps, Causes, Route;
  for (const Layout::Run &R : E.Parts->Runs)
    Parts.push_back(json::Object{{"type", R.Part.getName()},
                                 {"lanes", R.Lanes},
                                 {"limbs", R.Limbs},
                                 {"count", R.Count}});
  for (const Step &S : E.Steps)
    Steps.push_back(json::Object{{"name", S.Name}, {"reason", S.Reason}});
  for (const Cause &C : E.Causes)
    Causes.push_back(
        json::Object{{"source", toJSON(C.Where)}, {"text", C.Text}});
  json::Object Result{
      {"target", T.getName()},          {"type", E.Parts->Type.getName()},
      {"legal", E.Parts->isLegal()},    {"layout", describe(*E.Parts)},
      {"registers", E.Parts->NumParts}, {"parts", std::move(Parts)},
      {"steps", std::move(Steps)},      {"causes", std::move(Causes)}};
  if (E.Route.empty())
    return Result;

  for (const Stop &S : E.Route) {
    json::Object Entry{{"type", S.What.Type.getName()},
                       {"action", getName(S.Act)},
                       {"outcome", S.Outcome},
                       {"reason", S.Why.Text},
                       {"source", toJSON(S.Why.Where)}};
    if (S.What.From.isValid())
      Entry["from"] = S.What.From.getName();
    Route.push_back(std::move(Entry));
  }
  Result["op"] = getInfo(E.Route[0].What.Operation).Name;
  Result["action"] = getName(E.Route[0].Act);
  Result["route"] = std::move(Route);
  if (E.Code && !E.Code->Problem.empty()) {
    Result["problem"] = E.Code->Problem;
  } else if (E.Code) {
    Result["ir"] = E.Code->IR;
    Result["instructions"] = E.Code->Instructions;
    Result["helper_instructions"] = E.Code->HelperInstructions;
    Result["loops"] = E.Code->Loops;
    Result["calls"] = E.Code->Calls;
    Result["expansions"] = json::Array(
        map_range(E.Code->Choices, [](const Choice &C) { return toJSON(C); }));
  }
  return Result;
}

static void printHeading(const Twine &Subject, StringRef Outcome) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, true)
      << Subject << ": " << Outcome;
  outs() << '\n';
}

static void print(const Cause &C) {
  outs() << "  ";
  if (C.Where.Line)
    WithColor(outs(), raw_ostream::CYAN) << C.Where.str() << ": ";
  outs() << C.Text << '\n';
}

static void print(const Lowering &Code) {
  if (!Code.Problem.empty())
    return printHeading("cannot be legalized", Code.Problem);
  for (const Choice &C : Code.Choices)
    C.print(outs());
  outs() << (Code.Choices.empty() ? "" : "\n") << Code.IR << Code.Instructions
         << (Code.Instructions == 1 ? " instruction" : " instructions");
  if (Code.HelperInstructions)
    outs() << ", and " << Code.HelperInstructions << " in helper functions";
  if (Code.Loops)
    outs() << ", with a loop";
  if (!Code.Calls.empty())
    outs() << "; calls " << join(Code.Calls, ", ");
  outs() << '\n';
}

static void print(const Target &T, const Explanation &E) {
  printHeading(E.Parts->Type.getName() + " on " + T.getName(),
               describe(*E.Parts));
  for (const Step &S : E.Steps)
    outs() << "  " << S.Name << ": " << S.Reason << '\n';
  for (const Cause &C : E.Causes)
    print(C);
  if (!E.Route.empty())
    outs() << '\n';
  for (const Stop &S : E.Route) {
    printHeading(S.What.str(), S.Outcome);
    print(S.Why);
  }
  if (E.Code) {
    outs() << '\n';
    print(*E.Code);
  }
}

static Expected<int> run() {
  Expected<Target> T = TableOptions.load();
  if (!T)
    return T.takeError();
  if (TypeName.empty())
    return createStringError("name a type, as in: mvt explain --target " +
                             TableOptions.Name + " i64 --op add");
  Expected<VT> Type = parseTypeArgument(TypeName);
  if (!Type)
    return Type.takeError();

  const Layout &L = T->getLayout(*Type);
  Explanation E{&L, getSteps(*T, L), getCauses(*T, L), {}, {}};
  if (!OpName.empty()) {
    Lowerer Examples(*T);
    Expected<report::Use> U = getUse(Examples, *Type);
    if (!U)
      return U.takeError();
    if (Number.getNumOccurrences())
      U->Constant = APInt(64, Number, /*isSigned=*/true);
    followRoute(*T, Examples, *U, E.Route);
    if (Examples.hasExamples(U->Operation))
      E.Code = Examples.lower(*U, /*WantIR=*/true);
    noteLibraryCall(*T, E);
  } else if (Number.getNumOccurrences()) {
    return createStringError("--constant needs an operation; add --op");
  } else if (!FromName.empty() || !ToName.empty()) {
    return createStringError("--from and --to need a conversion; add --op");
  }

  if (JSON)
    printJSON(toJSON(*T, E));
  else
    print(*T, E);
  return 0;
}
