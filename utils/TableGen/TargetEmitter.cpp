//===- TargetEmitter.cpp - A table as constant C++ data -------------------===//
//
// The output is a header that defines mvtkit::tables::<record's name>. Included
// again with MVTKIT_VISIT_TABLE(Name) defined, it only calls that macro.
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "mvtkit/TableGen/Reader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;

namespace {

/// Turns each part of a table into a C++ expression. Lists become arrays, which
/// are printed as they are met and shared when they are equal.
class TargetEmitter {
public:
  TargetEmitter(StringRef Namespace, raw_ostream &OS)
      : Namespace(Namespace), OS(OS) {}

  std::string spell(const Table &T) {
    return braces(
        T.Name, T.Description, T.DataLayout, array("Feature", T.Features),
        T.DefaultFeatures, array("RegisterFile", T.Registers),
        array("Rule", T.Rules), array("Preference", T.Preferences),
        T.DefaultPreference, T.AccessWidths, T.AtomicWidths,
        T.HasRuntimeLibrary, T.HasCLibrary, T.SplitSignatures,
        T.HasUnalignedAccess, T.HasAtomicLoadStore, T.AssumedVScale,
        T.MaxArgumentRegisters, T.MaxReturnRegisters, T.MaxInlineLanes,
        T.Location, array("NamedRoutine", T.Routines),
        array("llvm::StringRef", T.Triples), T.ExcessPrecision,
        T.StackAlignment, T.IntBits, T.CompareBits, T.MaxInlineStores,
        T.HasFence, T.HasUnalignedAtomics, array("RewriteRule", T.Rewrites),
        array("SpaceWidths", T.AddressSpaces), T.HasByVal, T.HasStructRet,
        T.HasVarArgs, T.HasDynamicAlloca, T.DeclaresMemoryTypes);
  }

private:
  /// C++ that is ready to print.
  struct Code {
    std::string Text;
  };

  template <class... Fields> std::string braces(const Fields &...Values) {
    std::string Parts[] = {spell(Values)...};
    return "{" + join(ArrayRef(Parts), ", ") + "}";
  }

  template <class T> Code array(StringRef Type, ArrayRef<T> Items) {
    if (Items.empty())
      return {"{}"};
    std::string Body;
    for (const T &Item : Items)
      Body += "  " + spell(Item) + ",\n";
    auto [It, New] = Arrays.try_emplace(Body, Arrays.size());
    if (New)
      OS << formatv("inline constexpr {0} List{1}[] = {{\n{2}};\n", Type,
                    It->second, Body);
    return {formatv("{0}::List{1}", Namespace, It->second)};
  }

  std::string spell(const Code &C) { return C.Text; }
  std::string spell(bool Value) { return Value ? "true" : "false"; }
  std::string spell(unsigned Value) { return utostr(Value); }
  std::string spell(int64_t Value) {
    return Value == INT64_MIN ? "INT64_MIN" : itostr(Value);
  }
  std::string spell(FeatureSet Set) { return "0x" + utohexstr(Set); }
  std::string spell(StringRef Text) {
    std::string Literal;
    raw_string_ostream(Literal).write_escaped(Text);
    // "??/" would be a trigraph.
    return '"' + join(split(Literal, '?'), "\\?") + '"';
  }
  std::string spell(VT Type) {
    if (!Type.isValid())
      return "VT()";
    return formatv("VT::fromRawBits({0:x}) /* {1} */", Type.getRawBits(), Type);
  }
  std::string spell(Op O) {
    bool IsKeyword =
        is_contained({Op::and_, Op::or_, Op::xor_, Op::switch_}, O);
    return ("Op::" + getInfo(O).Name + (IsKeyword ? "_" : "")).str();
  }
  std::string spell(Action A) { return ("Action::" + getName(A)).str(); }
  std::string spell(VectorPreference P) {
    return ("VectorPreference::" + getName(P)).str();
  }
  std::string spell(ArrayRef<VT> Types) { return array("VT", Types).Text; }
  std::string spell(std::optional<unsigned> N) { return N ? spell(*N) : "{}"; }
  template <class T> std::string spell(const std::optional<ArrayRef<T>> &List) {
    if (!List)
      return "std::nullopt";
    StringRef Type = std::is_same_v<T, VT> ? "VT" : "unsigned";
    return formatv("llvm::ArrayRef<{0}>({1})", Type,
                   List->empty() ? "" : array(Type, *List).Text);
  }
  std::string spell(Condition If) { return braces(If.When, If.Unless); }
  std::string spell(const SourceLocation &L) {
    return braces(sys::path::filename(L.File), L.Line, L.Column);
  }
  std::string spell(const Feature &F) {
    return braces(F.Name, F.Description, F.Implies, F.Location);
  }
  std::string spell(const RegisterFile &File) {
    return braces(File.Name, File.Types, File.If, File.Location,
                  array("Op", File.Only));
  }
  std::string spell(const Rule &R) {
    return braces(R.Act, array("Op", R.Ops), R.Types, R.PromoteTo, R.From, R.If,
                  R.Location, R.Cost, array("int64_t", R.Constants), R.UpTo,
                  R.Calls, array("llvm::StringRef", R.Flags));
  }
  std::string spell(const RewriteRule &R) {
    return braces(R.Match, R.Result, R.Types, R.From, R.If, R.Location);
  }
  std::string spell(const SpaceWidths &Space) {
    return braces(Space.Number, Space.Loads, Space.Stores, Space.Atomics,
                  Space.If, Space.Location);
  }
  std::string spell(const NamedRoutine &R) {
    return braces(R.Operation, R.Type, R.Name, R.From, R.Convention, R.If,
                  R.Location, R.IfLinked);
  }
  std::string spell(const Preference &P) {
    return braces(P.Kind, P.Types, P.If, P.Location);
  }

  StringRef Namespace;
  raw_ostream &OS;
  StringMap<unsigned> Arrays;
};

} // namespace

void mvtkit::emitTable(const Table &T, std::string Name, raw_ostream &OS) {
  for (char &C : Name)
    C = isAlnum(C) ? C : '_';
  if (isDigit(Name[0]))
    Name.insert(0, "_");

  OS << formatv(R"(// The table '{1}', generated by mvt-tblgen. Do not edit.
// Use it with mvtkit::Target::create(mvtkit::tables::{0}, Features).

#if defined(MVTKIT_VISIT_TABLE)
MVTKIT_VISIT_TABLE({0})
#elif !defined(MVTKIT_TABLE_{0})
#define MVTKIT_TABLE_{0}

#include "mvtkit/Target/Target.h"

namespace mvtkit::table_data::{0}_ {{
)",
                Name, T.Name);
  std::string Fields = TargetEmitter("table_data::" + Name + "_", OS).spell(T);
  OS << formatv(R"(} // namespace mvtkit::table_data::{0}_

namespace mvtkit::tables {{
inline constexpr mvtkit::Table {0} = {1};
} // namespace mvtkit::tables

#endif
)",
                Name, Fields);
}

static void emitTarget(const RecordKeeper &Records, raw_ostream &OS) {
  Target T = getTarget(Records);
  const Record *Def = exitOnError(findTargetRecord(Records));
  emitTable(T.getTable(),
            std::string(Def->isAnonymous() ? T.getName() : Def->getName()), OS);
}

static TableGen::Emitter::Opt Option("gen-target", emitTarget,
                                     "The table as a C++ header");
