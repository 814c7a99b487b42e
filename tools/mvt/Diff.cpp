//===- Diff.cpp - mvt diff: where two tables differ in effect -------------===//
//
// This compares answers and not rules, so tables that say one thing in two ways
// are the same.
//
//===----------------------------------------------------------------------===//

#include "Command.h"
#include "Conversions.h"
#include "Describe.h"
#include "Lowering.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"
#include <map>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::report;

static Expected<int> run();
static Command Sub("diff", "Compare two tables, or two feature sets, by effect",
                   run);
static cl::opt<std::string> NameA(cl::Positional, cl::sub(Sub),
                                  cl::desc("<table A>"));
static cl::opt<std::string> NameB(cl::Positional, cl::sub(Sub),
                                  cl::desc("[table B] (default: A again)"));
static cl::opt<std::string>
    Features("features", cl::value_desc("+a,-b"), cl::sub(Sub),
             cl::desc("Features of both tables; with only one table, the "
                      "features whose effect to show"));
static cl::opt<std::string> FeaturesA("features-a", cl::value_desc("+a,-b"),
                                      cl::sub(Sub), cl::desc("Features of A"));
static cl::opt<std::string> FeaturesB("features-b", cl::value_desc("+a,-b"),
                                      cl::sub(Sub), cl::desc("Features of B"));
static cl::list<std::string>
    IncludeDirs("I", cl::Prefix, cl::value_desc("folder"), cl::sub(Sub),
                cl::desc("Look here too for what a .td file includes"));
static cl::opt<bool> ExitCode("exit-code", cl::sub(Sub),
                              cl::desc("Exit with 1 if the tables differ"));
static JSONOption JSON(Sub);

namespace {

/// What one table says about a subject, and what the other says.
struct Change {
  std::string Subject, A, B;
};

struct ActionChange {
  report::Use What;
  std::string A, B;
};

class Comparison {
public:
  Comparison(const Target &A, const Target &B) : A(A), B(B), Examples(A) {
    for (auto [InA, InB] : zip(getSettings(A), getSettings(B)))
      if (InA.second != InB.second)
        Settings.push_back({InA.first.str(), InA.second, InB.second});
    copy_if(A.getRegisterTypes(), std::back_inserter(OnlyInA),
            [&](VT Type) { return !B.isRegisterType(Type); });
    copy_if(B.getRegisterTypes(), std::back_inserter(OnlyInB),
            [&](VT Type) { return !A.isRegisterType(Type); });
    compareLayouts();
    compareActions();
  }

  bool isSame() const {
    return Settings.empty() && OnlyInA.empty() && OnlyInB.empty() &&
           Layouts.empty() && Actions.empty();
  }

  std::vector<Change> Settings, Layouts;
  std::vector<VT> OnlyInA, OnlyInB;
  std::vector<ActionChange> Actions;

private:
  void compareLayouts() {
    SetVector<VT> Types(from_range, getSampleTypes(A));
    Types.insert_range(getSampleTypes(B));
    for (VT Type : Types)
      if (const Layout &InA = A.getLayout(Type), &InB = B.getLayout(Type);
          InA.Runs != InB.Runs)
        Layouts.push_back({Type.getName(), describe(InA), describe(InB)});
  }

  /// A type that only one table holds has been reported as such. Its operations
  /// are reported where a rule has a say.
  bool differs(Op O, VT Type, VT From = {}) const {
    OpUse U{O, Type, From};
    Action InA = A.getOutcome(U), InB = B.getOutcome(U);
    if (InA == InB)
      return (InA == Action::Promote || InA == Action::Defer || A.hasCosts(O) ||
              B.hasCosts(O) || A.dependsOnConstant(O) ||
              B.dependsOnConstant(O)) &&
             describeAction(A, U) != describeAction(B, U);
    if (A.isInRegisters(U) == B.isInRegisters(U))
      return true;
    return !getInfo(O).LegalByDefault ||
           (A.isInRegisters(U) ? InA != Action::Legal || InB != Action::Expand
                               : InB != Action::Legal || InA != Action::Expand);
  }

  void add(const report::Use &U) {
    if (Examples.applies(U))
      Actions.push_back({U, describeAction(A, U), describeAction(B, U)});
  }

  void compareActions() {
    // On any other type, both tables say Expand.
    SetVector<VT> Types;
    for (const Target *T : {&A, &B}) {
      Types.insert_range(T->getRegisterTypes());
      Types.insert_range(getRuledTypes(*T));
    }
    for (Op O : allOps())
      if (getVariants(O).empty())
        compareActions(O, Types.getArrayRef());
  }

  void compareActions(Op O, ArrayRef<VT> Types) {
    // A type that differs by itself is not reported again in each pair.
    TypePairs Pairs;
    if (getInfo(O).TwoTypes)
      Pairs = findDifferingPairs(
          A, B, O, Types, [&](VT Type) { return !differs(O, Type); },
          [&](VT To, VT From) { return differs(O, To, From); });
    auto Pair = Pairs.begin();
    for (auto [Position, Type] : enumerate(Types)) {
      if (differs(O, Type))
        add({O, Type});
      for (; Pair != Pairs.end() && Pair->first == Position; ++Pair)
        add({O, Type, Types[Pair->second]});
    }
  }

  const Target &A, &B;
  Lowerer Examples;
};

} // namespace

static json::Value toJSON(const Comparison &C) {
  auto List = [](ArrayRef<Change> Changes, StringRef Key) {
    json::Array All;
    for (const Change &One : Changes)
      All.push_back(
          json::Object{{Key, One.Subject}, {"a", One.A}, {"b", One.B}});
    return All;
  };
  auto Names = [](ArrayRef<VT> Types) {
    return json::Array(map_range(Types, [](VT T) { return T.getName(); }));
  };
  json::Array Actions;
  for (const ActionChange &One : C.Actions) {
    json::Object Entry{{"op", getInfo(One.What.Operation).Name},
                       {"type", One.What.Type.getName()},
                       {"a", One.A},
                       {"b", One.B}};
    if (One.What.From.isValid())
      Entry["from"] = One.What.From.getName();
    Actions.push_back(std::move(Entry));
  }
  return json::Object{{"same", C.isSame()},
                      {"settings", List(C.Settings, "name")},
                      {"registers_only_in_a", Names(C.OnlyInA)},
                      {"registers_only_in_b", Names(C.OnlyInB)},
                      {"layouts", List(C.Layouts, "type")},
                      {"actions", std::move(Actions)}};
}

/// Puts on one line the operations that change in one way on the same types.
static std::vector<Change> group(ArrayRef<ActionChange> Actions) {
  using Key = std::tuple<std::string, std::string, std::string>;
  using Groups =
      MapVector<Key, SmallVector<std::string>, std::map<Key, unsigned>>;
  Groups TypesByOp, OpsByTypes;
  for (const auto &[U, A, B] : Actions)
    TypesByOp[{getInfo(U.Operation).Name.str(), A, B}].push_back(
        (U.From.isValid() ? U.From.getName() + " to " : "") + U.Type.getName());
  for (const auto &[K, Types] : TypesByOp) {
    const auto &[Name, A, B] = K;
    OpsByTypes[{join(Types, ", "), A, B}].push_back(Name);
  }
  std::vector<Change> Lines;
  for (const auto &[K, Ops] : OpsByTypes) {
    const auto &[Types, A, B] = K;
    Lines.push_back({join(Ops, ", ") + " on " + Types, A, B});
  }
  return Lines;
}

static void print(StringRef Heading, ArrayRef<Change> Changes) {
  if (Changes.empty())
    return;
  WithColor(outs(), raw_ostream::SAVEDCOLOR, true) << Heading;
  outs() << '\n';
  for (const Change &One : Changes) {
    outs() << "  " << One.Subject << ": ";
    WithColor(outs(), raw_ostream::RED) << One.A;
    outs() << " -> ";
    WithColor(outs(), raw_ostream::GREEN) << One.B;
    outs() << '\n';
  }
}

static void print(const Comparison &C) {
  if (C.isSame())
    outs() << "The tables have the same effect.\n";
  std::vector<Change> Registers;
  if (!C.OnlyInA.empty())
    Registers.push_back({describe(C.OnlyInA), "held", "not held"});
  if (!C.OnlyInB.empty())
    Registers.push_back({describe(C.OnlyInB), "not held", "held"});
  print("Settings", C.Settings);
  print("Registers", Registers);
  print("Layouts of common types", C.Layouts);
  print("Operations", group(C.Actions));
}

static Expected<int> run() {
  bool OneTable = NameB.empty();
  if (NameA.empty() ||
      (OneTable && Features.empty() && FeaturesA.empty() && FeaturesB.empty()))
    return createStringError(
        "there is nothing to compare; name two tables, or one and --features");
  Expected<Target> A = loadTarget(
      NameA, (OneTable ? "" : Features + ",") + FeaturesA, IncludeDirs);
  if (!A)
    return A.takeError();
  Expected<Target> B = loadTarget(OneTable ? NameA : NameB,
                                  Features + "," + FeaturesB, IncludeDirs);
  if (!B)
    return B.takeError();

  Comparison C(*A, *B);
  if (JSON)
    printJSON(toJSON(C));
  else
    print(C);
  return ExitCode && !C.isSame();
}
