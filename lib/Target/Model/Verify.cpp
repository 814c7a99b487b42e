//===- Verify.cpp - Finds the mistakes in a table -------------------------===//
//
// Each message says what is wrong and what to write instead. A table that
// passes can be legalized for: every expansion ends in the base operations.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace mvtkit;

namespace {

constexpr unsigned MaxRegisterTypes = 2048;
constexpr unsigned MaxRegisterBits = 1 << 16;
constexpr unsigned MaxErrors = 20;
constexpr unsigned MaxInlineStores = 1024;

/// Gathers the errors of one table.
class Mistakes {
public:
  template <class... Arguments>
  void add(const SourceLocation &Where, const char *Format,
           Arguments &&...Values) {
    if (Count++ < MaxErrors)
      Errors = joinErrors(std::move(Errors),
                          make_error<TableError>(
                              Where, formatv(false, Format, Values...).str()));
  }
  Error take() { return std::move(Errors); }

private:
  Error Errors = Error::success();
  unsigned Count = 0;
};

/// A name can stand in a feature list, a pass parameter and a file name.
bool isPlainName(StringRef Name) {
  return !Name.empty() && (isAlnum(Name[0]) || Name[0] == '_') &&
         all_of(Name, [](char C) {
           return isAlnum(C) || StringRef("_-.").contains(C);
         });
}

bool isWideInteger(VT Type) { return Type.isScalarInteger() && Type != VT::i1; }

std::string listNames(ArrayRef<VT> Types) {
  std::string Names = join(
      map_range(Types.take_front(12), [](VT T) { return T.getName(); }), ", ");
  return Types.size() > 12 ? Names + ", ..." : Names;
}

/// The checks that do not depend on which features are on.
class TableChecker {
public:
  explicit TableChecker(const Table &T) : T(T) {}

  Error run() {
    checkFields();
    checkFeatures();
    checkRegisters();
    if (!Held.empty())
      for (const Rule &R : T.Rules)
        checkRule(R);
    checkPlatform();
    for (const NamedRoutine &R : T.Routines)
      checkRoutine(R);
    for (const Preference &P : T.Preferences) {
      checkCondition(P.If, P.Location);
      for (VT Type : P.Types)
        if (!Type.isVector())
          Found.add(P.Location, "a preference is for vectors; remove {0}",
                    Type);
    }
    return Found.take();
  }

private:
  void checkName(StringRef Name, StringRef What, const SourceLocation &Where) {
    if (!isPlainName(Name))
      Found.add(Where,
                "'{0}' cannot name a {1}; start with a letter or digit, and "
                "use only those, '_', '-' and '.'",
                join(map_range(Name,
                               [](char C) {
                                 return std::string(1,
                                                    uint8_t(C) < ' ' ? '?' : C);
                               }),
                     ""),
                What);
  }

  void checkFields() {
    checkName(T.Name, "target", T.Location);
    if (Expected<DataLayout> DL = DataLayout::parse(T.DataLayout); !DL)
      Found.add(T.Location, "DataLayout is malformed: {0}",
                toString(DL.takeError()));
    if (T.AssumedVScale == 0 || T.AssumedVScale > 1024 ||
        !isPowerOf2_32(T.AssumedVScale))
      Found.add(T.Location,
                "AssumedVScale is {0}; make it a power of two from 1 to 1024",
                T.AssumedVScale);
    if (T.AccessWidths && T.AccessWidths->empty())
      Found.add(T.Location, "AccessWidths is empty, so nothing could be "
                            "loaded; list a width, or leave the field unset");
    for (unsigned Bits : T.AccessWidths.value_or(ArrayRef<unsigned>()))
      if (Bits == 0 || Bits > MaxRegisterBits)
        Found.add(T.Location,
                  "AccessWidths has {0}; a width is from 1 to {1} bits", Bits,
                  MaxRegisterBits);
    for (unsigned Bits : T.AtomicWidths.value_or(ArrayRef<unsigned>()))
      if (Bits < 8 || !isPowerOf2_32(Bits))
        Found.add(T.Location,
                  "AtomicWidths has {0}; an atomic access is 8, 16, 32, 64 or "
                  "more bits, in powers of two",
                  Bits);
  }

  void checkPlatform() {
    if (T.StackAlignment &&
        (!isPowerOf2_32(T.StackAlignment) || T.StackAlignment > 4096))
      Found.add(T.Location,
                "StackAlignment is {0}; make it a power of two, in bytes, up "
                "to 4096",
                T.StackAlignment);
    for (auto [Field, Bits] : {std::pair("IntBits", T.IntBits),
                               std::pair("CompareBits", T.CompareBits)})
      if (Bits && (Bits < 8 || Bits > 256))
        Found.add(T.Location, "{0} is {1}; make it from 8 to 256", Field, Bits);
    if (T.MaxInlineStores > MaxInlineStores)
      Found.add(T.Location, "MaxInlineStores is {0}; the limit is {1}",
                T.MaxInlineStores, MaxInlineStores);
    for (VT Type : T.ExcessPrecision.value_or(ArrayRef<VT>()))
      if (!Type.isFloatingPoint())
        Found.add(T.Location, "ExcessPrecision is for floats; remove {0}",
                  Type);
    for (StringRef Glob : T.Triples)
      if (Error E = GlobPattern::create(Glob).takeError())
        Found.add(T.Location, "Triples has the malformed glob '{0}': {1}", Glob,
                  toString(std::move(E)));
  }

  void checkRoutine(const NamedRoutine &R) {
    checkCondition(R.If, R.Location);
    const OpInfo &Info = getInfo(R.Operation);
    if (R.Name.empty() || R.Name.starts_with("llvm.") ||
        !all_of(R.Name, [](char C) { return isPrint(C) && C != ' '; }))
      Found.add(R.Location, "a routine's name is a symbol: printable, with no "
                            "spaces, and not an intrinsic's");
    if (R.Convention > CallingConv::MaxID)
      Found.add(R.Location, "{0} is not one of LLVM's calling conventions",
                R.Convention);
    if (Info.LibCall.empty() || Info.Kind == OpKind::Memory ||
        Info.Kind == OpKind::Constrained || R.Operation == Op::sincos ||
        R.Operation == Op::sincospi)
      return Found.add(R.Location,
                       "no routine is called for '{0}' itself; name one for "
                       "the operations that it is built from",
                       Info.Name);
    if (Info.TwoTypes != R.From.isValid())
      return Found.add(R.Location,
                       Info.TwoTypes
                           ? "'{0}' is a conversion; give its source as 'from'"
                           : "'{0}' is not a conversion; remove 'from'",
                       Info.Name);
    bool ToFloat =
        Info.TwoTypes
            ? is_contained({Op::sitofp, Op::uitofp, Op::fpext, Op::fptrunc},
                           R.Operation)
            : Info.Kind != OpKind::Integer;
    bool FromFloat = R.Operation != Op::sitofp && R.Operation != Op::uitofp;
    for (auto [Type, IsFloat] :
         {std::pair(R.Type, ToFloat), std::pair(R.From, FromFloat)})
      if (Type.isValid() &&
          (Type.isVector() ||
           !(IsFloat ? Type.isFloatingPoint() : Type.isInteger())))
        Found.add(R.Location,
                  "a routine for '{0}' has a scalar {1} there, not {2}",
                  Info.Name, IsFloat ? "float" : "integer", Type);
  }

  void checkFeatures() {
    StringMap<const Feature *> Seen;
    for (const Feature &F : T.Features) {
      checkName(F.Name, "feature", F.Location);
      if (auto [It, New] = Seen.try_emplace(F.Name, &F); !New)
        Found.add(F.Location,
                  "duplicate feature name '{0}', first used at {1}; rename one",
                  F.Name, It->second->Location.str());
    }
  }

  void checkCondition(Condition If, const SourceLocation &Where) {
    if (FeatureSet Both = T.withImplied(If.When) & If.Unless)
      Found.add(Where,
                "this never applies: it needs feature '{0}' both on and off; "
                "change 'when' or 'unless'",
                T.getFeatureNames(Both).front());
  }

  void checkRegisters() {
    if (T.Registers.empty())
      Found.add(T.Location,
                "'{0}' has no registers; add some, as in: let Registers = "
                "[RegisterFile<\"GPR\", [i32]>];",
                T.Name);
    DenseMap<std::tuple<StringRef, FeatureSet, FeatureSet>,
             const RegisterFile *>
        Seen;
    for (const RegisterFile &File : T.Registers) {
      checkName(File.Name, "register file", File.Location);
      checkCondition(File.If, File.Location);
      if (auto [It, New] = Seen.try_emplace(
              {File.Name, File.If.When, File.If.Unless}, &File);
          !New)
        Found.add(File.Location,
                  "duplicate register file name '{0}', first used at {1}; "
                  "rename one, or join their types in one list",
                  File.Name, It->second->Location.str());
      if (File.Types.empty())
        Found.add(File.Location,
                  "register file '{0}' holds no types; list some, as in [i32]",
                  File.Name);
      for (VT Type : File.Types) {
        if (!Type.isValid() || Type.isOpaque())
          Found.add(File.Location,
                    "{0} is not an integer, float, pointer or vector; remove "
                    "it, as such types pass through unchanged",
                    Type);
        else if (Type.getMinSizeInBits() > MaxRegisterBits)
          Found.add(File.Location,
                    "{0} is too large; a register has at most {1} bits", Type,
                    MaxRegisterBits);
        if (Held.insert(Type).second)
          HeldInOrder.push_back(Type);
      }
    }
    if (Held.size() > MaxRegisterTypes)
      Found.add(T.Location, "there are {0} register types; the limit is {1}",
                Held.size(), MaxRegisterTypes);
  }

  bool holdsAny(ArrayRef<VT> Types) const {
    return any_of(Types, [&](VT Type) { return Held.contains(Type); });
  }

  void checkRule(const Rule &R) {
    checkCondition(R.If, R.Location);
    if (R.Ops.empty() || R.Types.empty())
      return Found.add(R.Location,
                       "this rule names no {0}; list some, or remove it",
                       R.Ops.empty() ? "operations" : "types");
    for (ArrayRef<VT> Types : {R.Types, R.From})
      if (R.Act != Action::LibCall && !Types.empty() && !holdsAny(Types))
        return Found.add(
            R.Location,
            "this rule has no effect: no register holds {0}; name a register "
            "type ({1}), add a register file, or remove the rule, since other "
            "types are legalized without one",
            listNames(Types), listNames(HeldInOrder));
    for (Op O : R.Ops) {
      const OpInfo &Info = getInfo(O);
      if (Info.Structural && R.Act != Action::Legal && R.Act != Action::Custom)
        Found.add(R.Location,
                  "nothing can stand in for '{0}', so it can only be Legal or "
                  "Custom; remove it from this rule",
                  Info.Name);
      if (!R.From.empty() && !Info.TwoTypes)
        Found.add(R.Location,
                  "'{0}' is not a conversion, so it has no 'from' type; give "
                  "it a rule of its own",
                  Info.Name);
    }
    if (R.Cost && (R.Act == Action::Promote || R.Act == Action::Expand))
      Found.add(R.Location, "only an instruction or a routine has a cost; "
                            "remove it from this rule");
    if (R.Act == Action::Promote)
      checkPromotion(R);
  }

  /// Some rule promotes one of R's operations from R's goal back to \p Type.
  bool leadsBack(const Rule &R, VT Type) const {
    return any_of(T.Rules, [&](const Rule &Other) {
      return Other.Act == Action::Promote && Other.PromoteTo == Type &&
             is_contained(Other.Types, R.PromoteTo) &&
             any_of(R.Ops, [&](Op O) { return is_contained(Other.Ops, O); });
    });
  }

  // Each promotion makes lanes wider, so no chain of them is a cycle.
  void checkPromotion(const Rule &R) {
    VT To = R.PromoteTo;
    for (VT Type : R.Types) {
      if (Type == To)
        return Found.add(R.Location,
                         "promoting {0} to itself is a cycle; promote it to a "
                         "wider type, or remove it from the list",
                         Type);
      if (Type.isVector() != To.isVector() ||
          Type.isScalableVT() != To.isScalableVT() ||
          !((Type.isInteger() && To.isInteger()) ||
            (Type.isFloatingPoint() && To.isFloatingPoint())))
        return Found.add(R.Location,
                         "cannot promote {0} to {1}, another kind of type; "
                         "name one like it with wider lanes, or use Expand",
                         Type, To);
      if (To.getScalarSizeInBits() <= Type.getScalarSizeInBits())
        return Found.add(
            R.Location,
            "cannot promote {0} to {1}, which is {2}{3}; promote to a wider "
            "type, or use Expand",
            Type, To,
            To.getScalarSizeInBits() < Type.getScalarSizeInBits() ? "narrower"
                                                                  : "no wider",
            leadsBack(R, Type) ? " and is promoted back, in a cycle" : "");
    }
    if (!Held.contains(To))
      Found.add(R.Location,
                "cannot promote to {0}, which no register holds; name a "
                "register type ({1}), or use Expand",
                To, listNames(HeldInOrder));
  }

  const Table &T;
  Mistakes Found;
  DenseSet<VT> Held;
  SmallVector<VT> HeldInOrder;
};

/// Each integer register type needs one operation of each of these groups: an
/// operation or its stand-in, and some compare that orders.
ArrayRef<SmallVector<Op>> getBaseGroups() {
  static const auto Groups = [] {
    SmallVector<SmallVector<Op>> All;
    for (Op O : allOps())
      if (Op Other = getInfo(O).StandIn;
          Other != Op::none && (O < Other || getInfo(Other).StandIn != O))
        All.push_back({std::min(O, Other), std::max(O, Other)});
    All.emplace_back(make_filter_range(getVariants(Op::icmp), [](Op O) {
      return O != Op::icmp_eq && O != Op::icmp_ne;
    }));
    return All;
  }();
  return Groups;
}

bool isNative(Action A) { return A == Action::Legal || A == Action::Custom; }

bool hasOperation(const Target &T, Op O, VT Type) {
  while (T.getAction(O, Type) == Action::Promote)
    Type = T.getPromotedType(O, Type);
  return isNative(T.getAction(O, Type));
}

/// Whether verifyResolved() can be swayed by \p R.
bool bearsOnValidity(const Rule &R) {
  if (R.Act == Action::Promote)
    return true;
  return any_of(R.Types, isWideInteger) && any_of(R.Ops, [](Op O) {
           return is_contained(
                      {Op::icmp, Op::zext, Op::trunc, Op::load, Op::store},
                      O) ||
                  any_of(getBaseGroups(),
                         [&](ArrayRef<Op> G) { return is_contained(G, O); });
         });
}

} // namespace

Error Target::verifyResolved() const {
  Mistakes Found;
  std::string Under;
  if (!Source->Features.empty())
    Under = Features ? " with features +" +
                           join(Source->getFeatureNames(Features), ",+")
                     : " with all features off";

  SmallVector<VT> Integers(make_filter_range(RegisterTypes, isWideInteger));
  if (Integers.empty())
    Found.add(Source->Location,
              "'{0}' has no scalar integer register{1}; add one, as in "
              "RegisterFile<\"GPR\", [i32]>",
              getName(), Under);

  for (Op O : {Op::load, Op::store})
    if (!Integers.empty() && none_of(Integers, [&](VT Type) {
          return hasOperation(*this, O, Type);
        }))
      Found.add(findRule(O, Integers[0])->Location,
                "missing base operation: no integer register has '{0}'{1}; "
                "make it Legal or Custom on one",
                getInfo(O).Name, Under);

  for (const Rule &R : Source->Rules)
    if (R.Act == Action::Promote && R.If.holds(Features) &&
        !isRegisterType(R.PromoteTo))
      for (VT Type : R.Types)
        if (isRegisterType(Type) &&
            any_of(R.Ops, [&](Op O) { return findRule(O, Type) == &R; }))
          Found.add(R.Location,
                    "cannot promote {0} to {1}, which no register holds{2}; "
                    "give the rule the register file's 'when'",
                    Type, R.PromoteTo, Under);

  for (VT Type : Integers) {
    for (ArrayRef<Op> Group : getBaseGroups()) {
      if (any_of(Group, [&](Op O) { return hasOperation(*this, O, Type); }))
        continue;
      const Rule *Last = nullptr;
      for (Op O : Group)
        Last = std::max(Last, findRule(O, Type), std::less<>());
      Found.add(Last->Location,
                "missing base operation: {0} has {1}{2}, whose expansions "
                "would form a cycle; make one of them Legal or Custom",
                Type,
                Group.size() > 2
                    ? "no ordered icmp, such as icmp_ult"
                    : formatv("neither '{0}' nor '{1}'", getInfo(Group[0]).Name,
                              getInfo(Group[1]).Name)
                          .str(),
                Under);
      break;
    }
    auto CheckCast = [&](Op O, VT To, VT From) {
      if (!isNative(getAction(O, To, From)))
        Found.add(findRule(O, To, From)->Location,
                  "missing base operation: nothing can stand in for '{0}' "
                  "from {1} to {2}{3}; make it Legal or Custom",
                  getInfo(O).Name, From, To, Under);
    };
    for (VT Wider : Integers)
      if (Type.bitsLT(Wider)) {
        CheckCast(Op::zext, Wider, Type);
        CheckCast(Op::trunc, Type, Wider);
      }
  }
  return Found.take();
}

Error Table::verify() const {
  if (Features.size() > MaxFeatures)
    return make_error<TableError>(
        Location, formatv("there are {0} features; the limit is {1}",
                          Features.size(), MaxFeatures));
  if (Error E = TableChecker(*this).run())
    return E;

  // Only the features that can make a difference are varied.
  FeatureSet Varied = 0;
  DenseSet<VT> Promoted;
  for (const Rule &R : Rules)
    if (bearsOnValidity(R)) {
      Varied |= R.If.When | R.If.Unless;
      if (R.Act == Action::Promote) {
        Promoted.insert_range(R.Types);
        Promoted.insert(R.PromoteTo);
      }
    }
  for (const RegisterFile &File : Registers)
    if (any_of(File.Types, [&](VT Type) {
          return isWideInteger(Type) || Promoted.contains(Type);
        }))
      Varied |= File.If.When | File.If.Unless;

  SmallVector<FeatureSet> Sets = {DefaultFeatures, 0};
  if (unsigned(popcount(Varied)) <= Target::ExhaustiveFeatures) {
    for (FeatureSet Set = 0; Set != Varied;)
      Sets.push_back(Set = (Set - Varied) & Varied);
  } else {
    // Target::create() checks the set that is asked for.
    for (unsigned I = 0; I != Features.size(); ++I)
      Sets.append({FeatureSet(1) << I, Varied & ~(FeatureSet(1) << I)});
    Sets.push_back(Varied);
  }
  for (FeatureSet Set : Sets)
    if (Error E = Target({std::shared_ptr<void>(), this}, Set).verifyResolved())
      return E;
  return Error::success();
}
