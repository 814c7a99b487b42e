//===- Printer.cpp - An imported table as a .td file ----------------------===//

#include "Actions.h"
#include "mvtkit/CodeGen/Import.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mvtkit;

namespace {

/// Prints lines of at most 80 columns, broken at the spaces between words.
class Printer {
public:
  Printer(const Table &T, raw_ostream &OS) : T(T), OS(OS) {}
  void print();

private:
  void nameFamilies();
  std::string spell(ArrayRef<VT> Types) const;
  void wrap(StringRef Text, unsigned Indent, unsigned Hanging);
  void printList(StringRef Field, ArrayRef<std::string> Items);

  const Table &T;
  raw_ostream &OS;
  /// The register types of each shape, under a name that the rules can use.
  MapVector<StringRef, std::vector<VT>> Families;
};

} // namespace

template <class Range, class Speller>
static std::string spellList(const Range &Items, Speller Spell) {
  return "[" + join(map_range(Items, Spell), ", ") + "]";
}

static std::string spellPlainly(ArrayRef<VT> Types) {
  return spellList(Types, spellInTableGen);
}

static std::string quote(StringRef Text) {
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Quoted += '\\';
    Quoted += isPrint(C) ? C : '?';
  }
  return Quoted + '"';
}

static StringRef getFamily(VT Type) {
  if (!Type.isVector())
    return Type.isInteger() ? "Ints" : "Floats";
  bool Scalable = Type.isScalableVector();
  if (Type.getScalarType() == VT::i1)
    return Scalable ? "ScalableMasks" : "Masks";
  if (Type.getScalarType() == VT::bf16)
    return Scalable ? "ScalableBFloats" : "BFloatVectors";
  if (Type.isInteger())
    return Scalable ? "ScalableInts" : "IntVectors";
  return Scalable ? "ScalableFloats" : "FloatVectors";
}

void Printer::nameFamilies() {
  for (const RegisterFile &File : T.Registers)
    for (VT Type : File.Types)
      Families[getFamily(Type)].push_back(Type);
  Families.remove_if([](auto &Family) { return Family.second.size() < 3; });
  for (auto &Family : Families)
    sort(Family.second, comesBefore);
}

/// Whole families by name, and a family that lacks a few by what it lacks.
std::string Printer::spell(ArrayRef<VT> Types) const {
  SmallVector<std::string> Terms;
  std::vector<VT> Rest(Types.begin(), Types.end());
  for (const auto &Family : Families) {
    std::vector<VT> Missing;
    copy_if(Family.second, std::back_inserter(Missing),
            [&](VT Type) { return !is_contained(Types, Type); });
    if (!Missing.empty() && 2 * Missing.size() + 4 > Family.second.size())
      continue;
    erase_if(Rest, [&](VT Type) { return getFamily(Type) == Family.first; });
    Terms.push_back(Missing.empty() ? Family.first.str()
                                    : "!listremove(" + Family.first.str() +
                                          ", " + spellPlainly(Missing) + ")");
  }
  if (!Rest.empty() || Terms.empty())
    Terms.push_back(spellPlainly(Rest));
  // `#` would take the name of a global variable on its right for a string.
  return Terms.size() == 1 ? Terms[0]
                           : "!listconcat(" + join(Terms, ", ") + ")";
}

void Printer::wrap(StringRef Text, unsigned Indent, unsigned Hanging) {
  OS.indent(Indent);
  size_t Column = Indent;
  bool First = true;
  for (StringRef Word : split(Text, ' ')) {
    if (!First && Column + 1 + Word.size() > 80) {
      (OS << '\n').indent(Column = Hanging);
    } else if (!First) {
      OS << ' ';
      ++Column;
    }
    OS << Word;
    Column += Word.size();
    First = false;
  }
  OS << '\n';
}

void Printer::printList(StringRef Field, ArrayRef<std::string> Items) {
  if (Items.empty())
    return;
  OS << "  let " << Field << " = [\n";
  for (const std::string &Item : Items)
    wrap(Item + ",", 4, 8);
  OS << "  ];\n";
}

/// "llvm-x86" becomes "LlvmX86Table", which no type or operation is called.
static std::string getRecordName(StringRef Name) {
  SmallVector<StringRef> Words;
  SplitString(Name, Words, "-.");
  std::string Record = isDigit(Name[0]) ? "T" : "";
  for (StringRef Word : Words)
    Record += toUpper(Word[0]) + Word.drop_front().str();
  return Record + "Table";
}

void Printer::print() {
  nameFamilies();
  OS << "include \"mvtkit/Target.td\"\n\n";
  for (const auto &[Name, Types] : Families)
    wrap("defvar " + Name.str() + " = " + spellPlainly(Types) + ";", 0, 4);
  OS << (Families.empty() ? "" : "\n");
  for (const Feature &F : T.Features)
    OS << "def Deferring : Feature<" << quote(F.Name) << ", "
       << quote(F.Description) << ">;\n\n";
  OS << "def " << getRecordName(T.Name) << " : Target<" << quote(T.Name)
     << "> {\n"
     << "  let Description = " << quote(T.Description) << ";\n"
     << "  let DataLayout = " << quote(T.DataLayout) << ";\n";
  for (auto [Field, Value] :
       {std::pair("HasRuntimeLibrary", T.HasRuntimeLibrary),
        std::pair("HasCLibrary", T.HasCLibrary),
        std::pair("HasUnalignedAccess", T.HasUnalignedAccess),
        std::pair("HasAtomicLoadStore", T.HasAtomicLoadStore),
        std::pair("HasFence", T.HasFence), std::pair("HasByVal", T.HasByVal),
        std::pair("HasStructRet", T.HasStructRet),
        std::pair("HasVarArgs", T.HasVarArgs),
        std::pair("HasDynamicAlloca", T.HasDynamicAlloca)})
    if (!Value)
      OS << "  let " << Field << " = false;\n";
  if (T.DefaultFeatures)
    OS << "  let DefaultFeatures = [Deferring];\n";
  if (T.SplitSignatures)
    OS << "  let SplitSignatures = true;\n  let Triples = "
       << spellList(T.Triples, quote) << ";\n";
  if (T.DefaultPreference != VectorPreference::Cheapest)
    OS << "  let DefaultPreference = " << getName(T.DefaultPreference) << ";\n";
  if (T.DeclaresMemoryTypes)
    OS << "  let DeclaresMemoryTypes = true;\n";
  if (T.HasUnalignedAtomics)
    OS << "  let HasUnalignedAtomics = true;\n";
  for (auto [Field, Value] :
       {std::pair("StackAlignment", T.StackAlignment),
        std::pair("MaxInlineStores", T.MaxInlineStores),
        std::pair("MaxArgumentRegisters", T.MaxArgumentRegisters),
        std::pair("MaxReturnRegisters", T.MaxReturnRegisters),
        std::pair("MaxInlineLanes", T.MaxInlineLanes)})
    if (Value)
      OS << "  let " << Field << " = " << Value << ";\n";
  if (T.ExcessPrecision)
    OS << "  let ExcessPrecision = " << spellPlainly(*T.ExcessPrecision)
       << ";\n";
  if (T.AtomicWidths)
    OS << "  let AtomicWidths = " << spellList(*T.AtomicWidths, [](unsigned N) {
      return utostr(N);
    }) << ";\n";

  SmallVector<std::string> Files, Preferences, Rules, Routines;
  for (const RegisterFile &File : T.Registers)
    Files.push_back("RegisterFile<" + quote(File.Name) + ", " +
                    spell(File.Types) + ">");
  for (const Preference &P : T.Preferences)
    Preferences.push_back("Prefer<" + getName(P.Kind).str() + ", " +
                          spellPlainly(P.Types) + ">");
  for (const Rule &R : T.Rules)
    Rules.push_back(
        getName(R.Act).str() + "<" +
        spellList(R.Ops, [](Op O) { return getInfo(O).Name; }) + ", " +
        spell(R.Types) +
        (R.PromoteTo.isValid() ? ", " + R.PromoteTo.getName() : "") +
        (R.From.empty() ? "" : ", from = " + spell(R.From)) +
        (R.Cost ? ", cost = " + std::to_string(*R.Cost) : "") +
        (R.Flags.empty() ? "" : ", flags = [" + join(R.Flags, ", ") + "]") +
        (R.If.When ? ", when = [Deferring]" : "") +
        (R.UpTo ? ", up_to = true" : "") + (R.Calls ? ", calls = true" : "") +
        ">");
  for (const NamedRoutine &R : T.Routines)
    Routines.push_back("Routine<" + getInfo(R.Operation).Name.str() + ", " +
                       R.Type.getName() + ", " + quote(R.Name) +
                       (R.IfLinked ? ", if_linked = true>" : ">"));
  printList("Registers", Files);
  printList("Preferences", Preferences);
  printList("Rules", Rules);
  printList("Routines", Routines);
  OS << "}\n";
}

void mvtkit::printImportedTable(const Table &T, raw_ostream &OS) {
  Printer(T, OS).print();
}
