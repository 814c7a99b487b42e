//===- JSON.cpp - A table as versioned JSON -------------------------------===//
//
// Types, operations and features are stored by name, never by number. A field
// that is left out has its default, so a release can add fields and still read
// older files. A field that is not known is an error, because ignoring it could
// change what the table means.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/JSON.h"
#include "mvtkit/Target/Encoding.h"
#include "mvtkit/Target/Suggest.h"
#include "mvtkit/Target/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <cstdio>

using namespace llvm;
using namespace mvtkit;

namespace {

constexpr StringLiteral Format = "mvtkit-table";
constexpr unsigned Version = 1;

// Each function lists the stored fields of one structure, for both the writer
// and the reader.
enum Presence { Optional, Required };

/// Marks an integer as a set of features.
struct FeatureNames {
  FeatureSet &Set;
};

template <class IO> void mapCondition(IO &Map, Condition &If) {
  Map.field("when", FeatureNames{If.When});
  Map.field("unless", FeatureNames{If.Unless});
}

template <class IO> void mapFields(IO &Map, SourceLocation &L) {
  Map.field("file", L.File);
  Map.field("line", L.Line);
  Map.field("column", L.Column);
}

template <class IO> void mapFields(IO &Map, Feature &F) {
  Map.field("name", F.Name, Required);
  Map.field("description", F.Description);
  Map.field("implies", FeatureNames{F.Implies});
  Map.field("source", F.Location);
}

template <class IO> void mapFields(IO &Map, RegisterFile &File) {
  Map.field("name", File.Name, Required);
  Map.field("types", File.Types, Required);
  Map.field("only", File.Only);
  mapCondition(Map, File.If);
  Map.field("source", File.Location);
}

template <class IO> void mapFields(IO &Map, Rule &R) {
  Map.field("action", R.Act, Required);
  Map.field("ops", R.Ops, Required);
  Map.field("types", R.Types, Required);
  if (R.Act == Action::Promote)
    Map.field("to", R.PromoteTo, Required);
  Map.field("cost", R.Cost);
  Map.field("constant", R.Constants);
  Map.field("flags", R.Flags);
  if (R.Act == Action::Defer) {
    Map.field("up_to", R.UpTo);
    Map.field("calls", R.Calls);
  }
  Map.field("from", R.From);
  mapCondition(Map, R.If);
  Map.field("source", R.Location);
}

template <class IO> void mapFields(IO &Map, RewriteRule &R) {
  Map.field("match", R.Match, Required);
  Map.field("result", R.Result, Required);
  Map.field("types", R.Types, Required);
  Map.field("from", R.From);
  mapCondition(Map, R.If);
  Map.field("source", R.Location);
}

template <class IO> void mapFields(IO &Map, SpaceWidths &Space) {
  Map.field("number", Space.Number, Required);
  Map.field("loads", Space.Loads);
  Map.field("stores", Space.Stores);
  Map.field("atomics", Space.Atomics);
  mapCondition(Map, Space.If);
  Map.field("source", Space.Location);
}

template <class IO> void mapFields(IO &Map, Preference &P) {
  Map.field("prefer", P.Kind, Required);
  Map.field("types", P.Types, Required);
  mapCondition(Map, P.If);
  Map.field("source", P.Location);
}

template <class IO> void mapFields(IO &Map, NamedRoutine &R) {
  Map.field("op", R.Operation, Required);
  Map.field("type", R.Type, Required);
  Map.field("name", R.Name, Required);
  Map.field("from", R.From);
  Map.field("convention", R.Convention);
  Map.field("if_linked", R.IfLinked);
  mapCondition(Map, R.If);
  Map.field("source", R.Location);
}

template <class IO> void mapFields(IO &Map, Table &T) {
  Map.header();
  Map.field("name", T.Name, Required);
  Map.field("description", T.Description);
  Map.field("source", T.Location);
  Map.field("features", T.Features);
  Map.field("default_features", FeatureNames{T.DefaultFeatures});
  Map.field("has_runtime_library", T.HasRuntimeLibrary);
  Map.field("has_c_library", T.HasCLibrary);
  Map.field("split_signatures", T.SplitSignatures);
  Map.field("max_argument_registers", T.MaxArgumentRegisters);
  Map.field("max_return_registers", T.MaxReturnRegisters);
  Map.field("max_inline_lanes", T.MaxInlineLanes);
  Map.field("data_layout", T.DataLayout);
  Map.field("access_widths", T.AccessWidths);
  Map.field("atomic_widths", T.AtomicWidths);
  Map.field("address_spaces", T.AddressSpaces);
  Map.field("has_atomic_load_store", T.HasAtomicLoadStore);
  Map.field("has_unaligned_access", T.HasUnalignedAccess);
  Map.field("has_unaligned_atomics", T.HasUnalignedAtomics);
  Map.field("has_fence", T.HasFence);
  Map.field("has_by_val", T.HasByVal);
  Map.field("has_struct_ret", T.HasStructRet);
  Map.field("has_var_args", T.HasVarArgs);
  Map.field("has_dynamic_alloca", T.HasDynamicAlloca);
  Map.field("declares_memory_types", T.DeclaresMemoryTypes);
  Map.field("stack_alignment", T.StackAlignment);
  Map.field("excess_precision", T.ExcessPrecision);
  Map.field("int_bits", T.IntBits);
  Map.field("compare_bits", T.CompareBits);
  Map.field("max_inline_stores", T.MaxInlineStores);
  Map.field("triples", T.Triples);
  Map.field("assumed_vscale", T.AssumedVScale);
  Map.field("default_preference", T.DefaultPreference);
  Map.field("preferences", T.Preferences);
  Map.field("registers", T.Registers, Required);
  Map.field("rules", T.Rules);
  Map.field("rewrites", T.Rewrites);
  Map.field("routines", T.Routines);
}

class Writer {
public:
  Writer(const Table &T, raw_ostream &OS) : T(T), Out(OS, 2) {}

  void header() {
    Out.attribute("format", Format);
    Out.attribute("version", Version);
  }

  template <class V>
  void field(StringRef Key, const V &Value, Presence P = Optional) {
    if (P == Optional && isAbsent(Value))
      return;
    Out.attributeBegin(Key);
    write(Value);
    Out.attributeEnd();
  }

  template <class V> void write(V Structure) {
    if constexpr (std::is_same_v<V, SourceLocation>)
      Structure.File = sys::path::filename(Structure.File);
    Out.object([&] { mapFields(*this, Structure); });
  }

private:
  template <class V> static bool isAbsent(const V &) { return false; }
  template <class V> static bool isAbsent(ArrayRef<V> L) { return L.empty(); }
  template <class V> static bool isAbsent(const std::optional<V> &Value) {
    return !Value;
  }
  static bool isAbsent(StringRef Text) { return Text.empty(); }
  static bool isAbsent(VT Type) { return !Type.isValid(); }
  static bool isAbsent(FeatureNames Names) { return !Names.Set; }
  static bool isAbsent(const SourceLocation &L) { return !L.Line; }

  void write(bool Value) { Out.value(Value); }
  void write(unsigned Value) { Out.value(Value); }
  void write(int64_t Value) { Out.value(Value); }
  void write(StringRef Text) {
    Out.value(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
  }
  void write(VT Type) { Out.value(Type.getName()); }
  void write(Op O) { Out.value(getInfo(O).Name); }
  void write(Action A) { Out.value(getName(A)); }
  void write(VectorPreference P) { Out.value(getName(P)); }
  void write(FeatureNames Names) {
    write(ArrayRef<StringRef>(T.getFeatureNames(Names.Set)));
  }
  template <class V> void write(std::optional<V> Value) { write(*Value); }
  template <class V> void write(ArrayRef<V> Items) {
    Out.array([&] {
      for (const V &Item : Items)
        write(Item);
    });
  }

  const Table &T;
  json::OStream Out;
};

class Reader {
public:
  explicit Reader(OwnedTable &T) : T(T) {}

  /// Returns the first problem, or the empty string.
  std::string run(const json::Value &Root) {
    const json::Object *Top = Root.getAsObject();
    if (!Top || Top->getString("format") != Format)
      return "this is not a table; make one with 'mvt-tblgen -gen-json'";
    std::optional<int64_t> Stored = Top->getInteger("version");
    if (!Stored || *Stored < 1)
      return "the table has no valid 'version'; generate it again";
    if (*Stored > Version)
      return ("the table has format version " + Twine(*Stored) +
              ", newer than the " + Twine(Version) +
              " that this release reads; upgrade MVTKit, or generate it again "
              "from its .td file")
          .str();

    // A feature may imply one that comes after it.
    if (const json::Array *Features = Top->getArray("features"))
      for (const json::Value &F : *Features)
        if (const json::Object *Fields = F.getAsObject())
          KnownFeatures.push_back(Fields->getString("name").value_or(""));
    if (KnownFeatures.size() > MaxFeatures)
      return ("there are more than " + Twine(MaxFeatures) + " features").str();
    read(Root, static_cast<Table &>(T));
    return Problem;
  }

  void header() { Keys.append({"format", "version"}); }

  template <class V>
  void field(StringRef Key, V &&Value, Presence P = Optional) {
    Keys.push_back(Key);
    if (const json::Value *Found = Fields->get(Key)) {
      Path.push_back({Key, 0});
      read(*Found, Value);
      Path.pop_back();
    } else if (P == Required) {
      fail("'" + Key + "' is missing");
    }
  }

private:
  void fail(const Twine &Message) {
    if (!Problem.empty())
      return;
    raw_string_ostream OS(Problem);
    for (auto [Key, Index] : Path) {
      if (Key.empty())
        OS << '[' << Index << ']';
      else
        OS << (Problem.empty() ? "in " : ".") << Key;
    }
    OS << (Path.empty() ? "" : ": ") << Message;
  }

  template <class V> void read(const json::Value &In, V &Structure) {
    const json::Object *Object = In.getAsObject();
    if (!Object)
      return fail("expected an object");
    const json::Object *Outer = std::exchange(Fields, Object);
    size_t First = Keys.size();
    mapFields(*this, Structure);
    ArrayRef<StringRef> Known = ArrayRef(Keys).drop_front(First);
    for (const auto &Entry : *Object)
      if (StringRef Key = Entry.first; !is_contained(Known, Key))
        fail("unknown field '" + Key + "'" + suggest(Key, Known));
    Keys.truncate(First);
    Fields = Outer;
  }

  StringRef getString(const json::Value &In) {
    std::optional<StringRef> Text = In.getAsString();
    if (!Text)
      fail("expected a string");
    return Text.value_or("");
  }

  void read(const json::Value &In, StringRef &Text) {
    Text = T.save(getString(In));
  }
  void read(const json::Value &In, bool &Value) {
    if (!In.getAsBoolean())
      return fail("expected true or false");
    Value = *In.getAsBoolean();
  }
  void read(const json::Value &In, unsigned &Value) {
    double Number = In.getAsNumber().value_or(-1);
    if (!(Number >= 0 && Number <= UINT32_MAX) || Number != unsigned(Number))
      return fail("expected a whole number from 0 to 4294967295");
    Value = Number;
  }
  void read(const json::Value &In, int64_t &Value) {
    if (!In.getAsInteger())
      return fail("expected a whole number of at most 64 bits, with its sign");
    Value = *In.getAsInteger();
  }
  void read(const json::Value &In, VT &Type) {
    Expected<VT> Parsed = parseTypeName(getString(In));
    if (!Parsed)
      return fail(toString(Parsed.takeError()));
    Type = *Parsed;
  }
  void read(const json::Value &In, Op &O) {
    Expected<Op> Parsed = parseOp(getString(In));
    if (!Parsed)
      return fail(toString(Parsed.takeError()));
    O = *Parsed;
  }
  void read(const json::Value &In, Action &A) {
    if (std::optional<Action> Parsed = parseAction(getString(In)))
      A = *Parsed;
    else
      fail("expected Legal, Custom, Promote, Expand or LibCall");
  }
  void read(const json::Value &In, VectorPreference &P) {
    if (auto Parsed = parseVectorPreference(getString(In)))
      P = *Parsed;
    else
      fail("expected Cheapest, Widen, PromoteLanes, Split or Scalarize");
  }
  void read(const json::Value &In, FeatureNames &Names) {
    ArrayRef<StringRef> List;
    read(In, List);
    for (StringRef Name : List) {
      auto *Found = find(KnownFeatures, Name);
      if (Found == KnownFeatures.end())
        return fail("unknown feature '" + Name + "'" +
                    suggest(Name, KnownFeatures));
      Names.Set |= FeatureSet(1) << (Found - KnownFeatures.begin());
    }
  }
  template <class V> void read(const json::Value &In, std::optional<V> &Value) {
    read(In, Value.emplace());
  }
  template <class V> void read(const json::Value &In, ArrayRef<V> &List) {
    const json::Array *Array = In.getAsArray();
    if (!Array)
      return fail("expected an array");
    std::vector<V> Items(Array->size());
    for (size_t I = 0; I != Items.size() && Problem.empty(); ++I) {
      Path.push_back({"", I});
      read((*Array)[I], Items[I]);
      Path.pop_back();
      // What has no place in a .td file is reported against this one.
      if constexpr (std::is_class_v<V> && !is_one_of<V, VT, StringRef>::value)
        if (Items[I].Location.File.empty())
          Items[I].Location = {T.Location.File};
    }
    List = T.saveAll(Items);
  }

  OwnedTable &T;
  SmallVector<StringRef> KnownFeatures;
  /// The object being read, and the keys asked of it and of those around it.
  const json::Object *Fields = nullptr;
  SmallVector<StringRef, 32> Keys;
  /// The way to the value being read: keys, and indices where the key is empty.
  SmallVector<std::pair<StringRef, size_t>> Path;
  std::string Problem;
};

/// LLVM's parser recurses on each bracket, without a limit.
bool nestsTooDeeply(StringRef Text) {
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= 32; ++I) {
    char C = Text[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > 32;
}

} // namespace

void mvtkit::writeJSON(const Table &T, raw_ostream &OS) {
  Writer(T, OS).write(T);
  OS << '\n';
}

Expected<std::shared_ptr<const Table>> mvtkit::readJSON(StringRef Text,
                                                        StringRef FileName) {
  SourceLocation Where{FileName};
  if (isUTF16(Text))
    return make_error<TableError>(Where, UTF16Complaint);
  Text.consume_front("\xEF\xBB\xBF");
  if (!Text.ltrim().empty() && !Text.ltrim().starts_with("{") &&
      !Text.ltrim().starts_with("["))
    return make_error<TableError>(Where,
                                  "this is not a JSON table, and the name of a "
                                  "TableGen file must end in .td");
  if (nestsTooDeeply(Text))
    return make_error<TableError>(Where, "this nests too deeply for a table");
  Expected<json::Value> Root = json::parse(Text);
  if (!Root) {
    // The message reads "[line:column, byte=N]: text".
    std::string Message = toString(Root.takeError());
    std::sscanf(Message.c_str(), "[%u:%u", &Where.Line, &Where.Column);
    Where.Column = std::max(Where.Column, 1U);
    return make_error<TableError>(
        Where, "damaged JSON: " + StringRef(Message).split("]: ").second +
                   "; make the table again with 'mvt-tblgen -gen-json'");
  }

  auto T = std::make_shared<OwnedTable>();
  T->Location.File = T->save(FileName);
  if (std::string Problem = Reader(*T).run(*Root); !Problem.empty())
    return make_error<TableError>(Where, Problem);
  // The mistake is in this file, whatever .td line the entry once came from.
  if (Error E = handleErrors(T->verify(), [&](const TableError &Mistake) {
        bool Elsewhere = Mistake.Location != FileName;
        return make_error<TableError>(
            Where, Mistake.Message +
                       (Elsewhere ? " (from " + Mistake.Location + ")" : ""));
      }))
    return E;
  return T;
}
