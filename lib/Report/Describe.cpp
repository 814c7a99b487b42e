//===- Describe.cpp - Tables and layouts in words -------------------------===//

#include "Describe.h"
#include "Lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>
#include <set>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::report;

std::string report::describe(ArrayRef<VT> Types) {
  return join(map_range(Types, [](VT Type) { return Type.getName(); }), ", ");
}

std::string report::describe(const Layout &L) {
  if (L.Runs.empty())
    return L.Type.isOpaque() ? "no register" : "memory";
  SmallVector<std::string> Terms;
  uint64_t Count = 0;
  for (const Layout::Run &R : L.Runs) {
    Count += uint64_t(R.Count) * R.Limbs;
    if (&R != &L.Runs.back() && (&R)[1].Part == R.Part)
      continue;
    Terms.push_back((Count > 1 ? utostr(Count) + " x " : "") +
                    R.Part.getName());
    Count = 0;
  }
  return join(Terms, " + ");
}

static std::string describeOne(const Target &T, const OpUse &U) {
  Action A = T.getOutcome(U);
  if (A == Action::Defer)
    return T.findDeferral(U)->UpTo ? "Defer, as for smaller types" : "Defer";
  if (A == Action::Promote)
    return "Promote to " +
           (U.From.isValid() ? T.findRule(U)->PromoteTo : T.getPromotedType(U))
               .getName();
  unsigned Cost = A == Action::Expand ? 1 : T.getCost(U);
  return getName(A).str() + (Cost == 1 ? "" : " at cost " + utostr(Cost));
}

/// "1, 4 to 7".
static std::string describeNumbers(ArrayRef<int64_t> Sorted) {
  SmallVector<std::string> Runs;
  while (!Sorted.empty()) {
    size_t Length = 1;
    while (Length != Sorted.size() && Sorted[Length] - 1 == Sorted[Length - 1])
      ++Length;
    Length = Length > 2 ? Length : 1;
    Runs.push_back(itostr(Sorted[0]) +
                   (Length > 1 ? " to " + itostr(Sorted[Length - 1]) : ""));
    Sorted = Sorted.drop_front(Length);
  }
  return join(Runs, ", ");
}

std::string report::describeAction(const Target &T, const OpUse &U) {
  std::string Text = describeOne(T, U);
  if (U.Constant || U.From.isValid())
    return Text;
  if (const Rule *R = T.findRuleWithFlags(U.Operation, U.Type))
    return Text + ", but " + getName(R->Act).str() + " with " +
           join(R->Flags, " and ");
  std::map<std::string, SmallVector<int64_t>> Others;
  for (int64_t Number : T.getConstants(U.Operation, U.Type)) {
    APInt Value(64, Number, /*isSigned=*/true);
    Others[describeOne(T, {U.Operation, U.Type, {}, &Value})].push_back(Number);
  }
  Others.erase(Text);
  ListSeparator And(" and ");
  if (!Others.empty())
    Text += ", but ";
  for (const auto &[Outcome, Numbers] : Others)
    Text +=
        (StringRef(And) + Outcome + " by " + describeNumbers(Numbers)).str();
  return Text;
}

static std::string describeOperand(int64_t Position) {
  return {'$', char('a' + Position)};
}

static std::string describeStep(const Formula &F, const Formula::Step &S) {
  if (S.Is != Formula::Step::Operation)
    return S.Is == Formula::Step::Literal ? itostr(S.Number)
                                          : describeOperand(S.Number);
  std::string Text = formatv(
      "({0} {1})", getInfo(S.O).Name,
      join(map_range(S.Inputs,
                     [&](unsigned I) { return describeStep(F, F.Steps[I]); }),
           ", "));
  return getInfo(S.O).TwoTypes && S.Type != F.Type
             ? "(" + S.Type.getName() + " " + Text + ")"
             : Text;
}

std::string report::describe(const Formula &F) {
  SmallVector<std::string> Operands(
      map_range(seq(F.NumOperands), describeOperand));
  if (F.Constant)
    Operands.back() = itostr(*F.Constant);
  return formatv("({0} {1}) -> {2}", getInfo(F.Operation).Name,
                 join(Operands, ", "), describeStep(F, F.Steps.back()));
}

std::string report::describe(const RegisterFile &File) {
  return describe(File.Types) + (File.Only.empty() ? "" : ", with only ") +
         join(map_range(File.Only, [](Op O) { return getInfo(O).Name; }), ", ");
}

std::vector<VT> report::getRuledTypes(const Target &T) {
  SetVector<VT, std::vector<VT>> Types;
  for (const Rule &R : T.getTable().Rules)
    if (R.Act >= Action::LibCall || T.getTable().isBeyondRegisters(R)) {
      Types.insert_range(R.Types);
      Types.insert_range(R.From);
    }
  for (const RewriteRule &R : T.getTable().Rewrites) {
    Types.insert_range(R.Types);
    Types.insert_range(R.From);
  }
  Types.remove_if([&](VT Type) { return T.isRegisterType(Type); });
  return Types.takeVector();
}

template <class T, class Namer, class Filter>
static std::string abridge(ArrayRef<T> Items, Namer Name, Filter Matters) {
  SmallVector<std::string> Names;
  for (T Item : Items)
    if (Items.size() <= 5 || Matters(Item))
      Names.emplace_back(Name(Item));
  if (Names.size() != Items.size())
    Names.push_back("...");
  return "[" + join(Names, ", ") + "]";
}

std::string report::describe(const Rule &R, const Table &In, Op O, VT Type,
                             VT From) {
  auto ListTypes = [&](ArrayRef<VT> Types) {
    return abridge(
        Types, [](VT T) { return T.getName(); },
        [&](VT T) { return T == Type || T == From; });
  };
  std::string Text =
      (getName(R.Act) + "<").str() +
      abridge(
          R.Ops, [](Op X) { return getInfo(X).Name; },
          [&](Op X) { return X == O || is_contained(getVariants(X), O); }) +
      ", " + ListTypes(R.Types);
  if (R.Act == Action::Promote)
    Text += ", " + R.PromoteTo.getName();
  if (!R.From.empty())
    Text += ", from = " + ListTypes(R.From);
  if (R.Cost)
    Text += ", cost = " + utostr(*R.Cost);
  if (!R.Constants.empty())
    Text += ", constant = " + abridge(R.Constants, itostr, [&](int64_t N) {
              return N == R.Constants[0];
            });
  if (!R.Flags.empty())
    Text += ", flags = [" + join(R.Flags, ", ") + "]";
  if (R.UpTo)
    Text += ", up_to = true";
  if (R.Calls)
    Text += ", calls = true";
  if (R.If.When)
    Text += ", when = [" + join(In.getFeatureNames(R.If.When), ", ") + "]";
  if (R.If.Unless)
    Text += ", unless = [" + join(In.getFeatureNames(R.If.Unless), ", ") + "]";
  return Text + ">";
}

static std::string counted(uint64_t N, StringRef Noun) {
  return (Twine(N) + " " + Noun + (N == 1 ? "" : "s")).str();
}

std::vector<Step> report::getSteps(const Target &T, const Layout &L) {
  VT Type = L.Type;
  if (T.isPartial(Type) && !is_contained(T.getWorkingTypes(), Type) &&
      !Type.isVector()) {
    Layout::Run Limbs = Layout::getLimbs(T, Type.getScalarSizeInBits());
    return {
        {"legal", "a partial register holds it; what that lacks is done in " +
                      describe(Layout{Type, {Limbs}, Limbs.Limbs})}};
  }
  if (T.isRegisterType(Type))
    return {{"legal", "a register holds it as it is"}};
  if (L.isLegal())
    return {{"legal", Type.isPointer()
                          ? "pointers need no register type"
                          : "conditions and masks need no register type"}};
  if (Type.isOpaque())
    return {{"unchanged", "it is no number, so it passes through"}};
  if (L.Runs.empty())
    return {{"in memory", "no scalable register can hold its lanes"}};

  std::vector<Step> Steps;
  auto First = [&](auto Matches) { return *find_if(L.Runs, Matches); };
  using Run = Layout::Run;
  unsigned Bits = Type.getScalarSizeInBits();
  StringRef Each = Type.isVector() ? "each lane" : "it";
  if (Type.isScalableVector() && !L.Runs[0].Part.isScalableVector())
    Steps.push_back(
        {"fixed", formatv("no register is scalable, so vscale is taken as {0}",
                          T.getAssumedVScale())});
  if (L.isSoftened())
    Steps.push_back(
        {"softened",
         formatv("{0} is kept as its bits, in integer registers", Each)});
  if (L.isSplit()) {
    SmallVector<std::string> Pieces;
    for (const Run &R : L.Runs)
      Pieces.push_back(formatv("{0} of {1}", counted(R.Count, "piece"),
                               counted(R.Lanes, "lane")));
    Steps.push_back({"split", "it is cut into " + join(Pieces, " and ")});
  }
  if (L.isScalarized())
    Steps.push_back(
        {"scalarized",
         formatv("scalar registers hold {0}",
                 counted(First([](Run R) { return !R.Part.isVector(); }).Count,
                         "lane"))});
  if (L.isWidened()) {
    Run R =
        First([](Run R) { return R.Lanes < R.Part.getVectorMinNumElements(); });
    Steps.push_back(
        {"widened",
         formatv("one {0} has {1} of padding", R.Part,
                 counted(R.Part.getVectorMinNumElements() - R.Lanes, "lane"))});
  }
  if (L.isExpanded()) {
    Run R = First([](Run R) { return R.Limbs > 1; });
    Steps.push_back(
        {"expanded",
         formatv("{0} takes {1} limbs of {2}, least significant first", Each,
                 R.Limbs, R.Part.getScalarType())});
  }
  if (L.isPromoted()) {
    auto Spare = [&](Run R) {
      return R.Part.getScalarSizeInBits() * R.Limbs - Bits;
    };
    Steps.push_back(
        {"promoted", formatv("{0} has {1} above it", Each,
                             counted(Spare(First(Spare)), "spare bit"))});
  }
  return Steps;
}

std::string report::describe(ArrayRef<Step> Steps) {
  return join(map_range(Steps, [](const Step &S) { return S.Name; }), ", ");
}

std::vector<std::pair<StringRef, std::string>>
report::getSettings(const Target &T) {
  auto Flag = [](bool On) { return On ? "true" : "false"; };
  auto Limit = [](unsigned N) { return N ? utostr(N) : "no limit"; };
  auto Widths = [](ArrayRef<unsigned> Bits) -> std::string {
    return Bits.empty()
               ? "none"
               : formatv("{0}", make_range(Bits.begin(), Bits.end())).str();
  };
  auto OrPlatform = [](unsigned N) { return N ? utostr(N) : "the platform's"; };
  auto OrNone = [](const std::string &Text) {
    return Text.empty() ? "none" : Text;
  };
  const Table &Source = T.getTable();
  // Sorted, and without those that a later one overrides.
  std::map<std::string, std::string> Routines;
  for (const NamedRoutine &R : Source.Routines)
    if (R.If.holds(T.getFeatures()))
      Routines[Use{R.Operation, R.Type, R.From}.str() +
               (R.IfLinked ? " if " + R.Name.str() + " is linked" : "")] =
          R.Name.str() +
          (R.Convention ? " (cc" + utostr(R.Convention) + ")" : "");
  auto Named = [](const auto &Entry) {
    return Entry.second + " for " + Entry.first;
  };
  // What is in force, each once and in one order.
  std::set<std::string> Rewrites;
  for (const Formula &F : T.getRewrites()) {
    APInt Constant(64, F.Constant.value_or(0), /*isSigned=*/true);
    if (T.findRewrite({F.Operation, F.Type, F.From,
                       F.Constant ? &Constant : nullptr}) == &F)
      Rewrites.insert(describe(F) + " on " +
                      (F.From.isValid() ? F.From.getName() + " to " : "") +
                      F.Type.getName());
  }
  std::map<unsigned, std::string> Spaces;
  for (const SpaceWidths &Space : Source.AddressSpaces)
    for (auto [O, Name] : {std::pair(Op::load, "loads"),
                           {Op::store, "stores"},
                           {Op::cmpxchg, "atomics"}})
      if (auto Listed = T.getListedWidths(O, Space.Number);
          Listed && T.findAddressSpace(Space.Number) == &Space) {
        std::set<unsigned> Sorted(Listed->begin(), Listed->end());
        std::string &Text = Spaces[Space.Number];
        Text += formatv("{0} {1} [{2}]",
                        Text.empty() ? utostr(Space.Number) + ":" : ",", Name,
                        make_range(Sorted.begin(), Sorted.end()));
      }
  SmallVector<VT> Partial(make_filter_range(
      T.getRegisterTypes(), [&](VT Type) { return T.isPartial(Type); }));
  sort(Partial);
  return {{"HasRuntimeLibrary", Flag(T.hasRuntimeLibrary())},
          {"HasCLibrary", Flag(T.hasCLibrary())},
          {"SplitSignatures", Flag(T.splitsSignatures())},
          {"MaxArgumentRegisters", Limit(T.getMaxArgumentRegisters())},
          {"MaxReturnRegisters", Limit(T.getMaxReturnRegisters())},
          {"MaxInlineLanes", Limit(T.getMaxInlineLanes())},
          {"DataLayout",
           T.getDataLayout().empty() ? "none" : T.getDataLayout().str()},
          {"AccessWidths", Widths(T.getAccessWidths())},
          {"AtomicWidths", Widths(T.getAtomicWidths())},
          {"HasUnalignedAccess", Flag(T.hasUnalignedAccess())},
          {"HasAtomicLoadStore", Flag(T.hasAtomicLoadStore())},
          {"DefaultPreference", getName(T.getTable().DefaultPreference).str()},
          {"AssumedVScale", utostr(T.getAssumedVScale())},
          {"Triples", OrNone(join(Source.Triples, ", "))},
          {"Routines", OrNone(join(map_range(Routines, Named), ", "))},
          {"IntBits", OrPlatform(Source.IntBits)},
          {"CompareBits", OrPlatform(Source.CompareBits)},
          {"StackAlignment", OrPlatform(Source.StackAlignment)},
          {"ExcessPrecision", Source.ExcessPrecision
                                  ? OrNone(describe(*Source.ExcessPrecision))
                                  : OrPlatform(0)},
          {"MaxInlineStores", utostr(Source.MaxInlineStores)},
          {"HasFence", Flag(Source.HasFence)},
          {"HasUnalignedAtomics", Flag(Source.HasUnalignedAtomics)},
          {"HasByVal", Flag(Source.HasByVal)},
          {"HasStructRet", Flag(Source.HasStructRet)},
          {"HasVarArgs", Flag(Source.HasVarArgs)},
          {"HasDynamicAlloca", Flag(Source.HasDynamicAlloca)},
          {"DeclaresMemoryTypes", Flag(Source.DeclaresMemoryTypes)},
          {"AddressSpaces", OrNone(join(make_second_range(Spaces), "; "))},
          {"Rewrites", OrNone(join(Rewrites, "; "))},
          {"Partial registers", OrNone(describe(Partial))}};
}

std::vector<VT> report::getSampleTypes(const Target &T) {
  SetVector<VT, std::vector<VT>> Types(from_range, T.getRegisterTypes());
  Types.insert_range(ArrayRef<VT>{
      VT::i1,    VT::i8,    VT::i16,   VT::i24,   VT::i32,   VT::i48,
      VT::i64,   VT::i96,   VT::i128,  VT::i256,  VT::f16,   VT::bf16,
      VT::f32,   VT::f64,   VT::f80,   VT::f128,  VT::v9i1,  VT::v3i8,
      VT::v16i8, VT::v7i16, VT::v8i16, VT::v2i32, VT::v4i32, VT::v9i32,
      VT::v2i64, VT::v8f16, VT::v4f32, VT::v5f32, VT::v2f64, VT::nxv3i32});
  for (const Preference &P : T.getTable().Preferences)
    Types.insert_range(P.Types);
  return Types.takeVector();
}
