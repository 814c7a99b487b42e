//===- Reader.cpp - From records to a table -------------------------------===//

#include "mvtkit/TableGen/Reader.h"
#include "mvtkit/TableGen/TypeRecord.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace mvtkit;

namespace {

/// The file's name lives as long as the source text.
SourceLocation locate(SMLoc Loc) {
  unsigned Buffer = SrcMgr.FindBufferContainingLoc(Loc);
  if (!Buffer)
    return {};
  // getLineAndColumn() would scan the line again for each rule on it.
  const auto &Text = SrcMgr.getBufferInfo(Buffer);
  unsigned Line = Text.getLineNumber(Loc.getPointer());
  unsigned Column = Loc.getPointer() - Text.getPointerForLineNumber(Line) + 1;
  return {SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier(), Line, Column};
}

SourceLocation locate(const Record &R) { return locate(R.getLoc().front()); }

/// The text from \p Loc to the end of its file.
StringRef getTextFrom(SMLoc Loc) {
  const MemoryBuffer *File =
      SrcMgr.getMemoryBuffer(SrcMgr.FindBufferContainingLoc(Loc));
  return File->getBuffer().substr(Loc.getPointer() - File->getBufferStart());
}

/// TableGen makes one record of equal rules, and keeps only the first one's
/// place. This finds the same words again in \p Text, or else returns \p First.
SMLoc findRepetition(SMLoc First, StringRef Text) {
  int Depth = 0;
  StringRef Words = getTextFrom(First);
  Words = Words.take_front(Words.find_if([&](char C) {
    Depth += (C == '<') - (C == '>');
    return C == '>' && !Depth;
  }) + 1);
  for (size_t At = 0;
       !Words.empty() && (At = Text.find(Words, At)) != StringRef::npos; ++At)
    if (!Text.slice(Text.rfind('\n', At) + 1, At).contains("//"))
      return SMLoc::getFromPointer(Text.data() + At);
  return First;
}

const Record *getBase(const Record &Target) {
  return Target.getValueAsOptionalDef("Base");
}

class TableBuilder {
public:
  Expected<std::shared_ptr<const Table>> build(const Record &Top) {
    readFields(Top);
    SmallVector<const Record *> Chain;
    for (const Record *R = &Top; R; R = getBase(*R))
      Chain.insert(Chain.begin(), R);

    for (const Record *R : Chain)
      getFeatures(*R, "Features");
    T->DefaultFeatures = getFeatures(Top, "DefaultFeatures");

    std::vector<RegisterFile> Registers;
    for (auto [R, Where] : getEntries(Top, "Registers"))
      Registers.push_back({getString(*R, "Name"), getTypes(*R, "Types"),
                           getCondition(*R), Where, getOperations(*R, "Only")});
    std::vector<Rule> Rules;
    std::vector<RewriteRule> Rewrites;
    std::vector<SpaceWidths> Spaces;
    std::vector<Preference> Preferences;
    std::vector<NamedRoutine> Routines;
    for (const Record *Link : Chain) {
      for (auto [R, Where] : getEntries(*Link, "Rules"))
        Rules.push_back(getRule(*R, Where));
      for (auto [R, Where] : getEntries(*Link, "Rewrites"))
        Rewrites.push_back({getDag(*R, "Match"), getDag(*R, "Result"),
                            getTypes(*R, "Types"), getTypes(*R, "From"),
                            getCondition(*R), Where});
      for (auto [R, Where] : getEntries(*Link, "AddressSpaces"))
        Spaces.push_back({getCount(*R, "Number"), getWidths(*R, "Loads"),
                          getWidths(*R, "Stores"), getWidths(*R, "Atomics"),
                          getCondition(*R), Where});
      for (auto [R, Where] : getEntries(*Link, "Routines"))
        Routines.push_back(getRoutine(*R, Where));
      for (auto [R, Where] : getEntries(*Link, "Preferences"))
        Preferences.push_back({getPreference(*R, "Kind"), getTypes(*R, "Types"),
                               getCondition(*R), Where});
    }
    // Reading what a feature implies may add more.
    std::vector<Feature> Features;
    for (size_t I = 0; I != FeatureRecords.size(); ++I) {
      const Record &R = *FeatureRecords[I];
      Features.push_back({getString(R, "Name"), getString(R, "Description"),
                          getFeatures(R, "Implies"), getLocation(R)});
    }
    T->Features = T->saveAll(Features);
    T->Registers = T->saveAll(Registers);
    T->Rules = T->saveAll(Rules);
    T->Rewrites = T->saveAll(Rewrites);
    T->AddressSpaces = T->saveAll(Spaces);
    T->Routines = T->saveAll(Routines);
    T->Preferences = T->saveAll(Preferences);

    if (Errors)
      return std::move(Errors);
    return T;
  }

private:
  void fail(const SourceLocation &Where, const Twine &Message) {
    Errors =
        joinErrors(std::move(Errors), make_error<TableError>(Where, Message));
  }

  void readFields(const Record &R) {
    T->Name = getString(R, "Name");
    T->Description = getString(R, "Description");
    T->DataLayout = getString(R, "DataLayout");
    T->Location = getLocation(R);
    T->HasRuntimeLibrary = R.getValueAsBit("HasRuntimeLibrary");
    T->HasCLibrary = R.getValueAsBit("HasCLibrary");
    T->SplitSignatures = R.getValueAsBit("SplitSignatures");
    T->HasUnalignedAccess = R.getValueAsBit("HasUnalignedAccess");
    T->HasAtomicLoadStore = R.getValueAsBit("HasAtomicLoadStore");
    T->DefaultPreference = getPreference(R, "DefaultPreference");
    T->AssumedVScale = getCount(R, "AssumedVScale");
    T->MaxArgumentRegisters = getCount(R, "MaxArgumentRegisters");
    T->MaxReturnRegisters = getCount(R, "MaxReturnRegisters");
    T->MaxInlineLanes = getCount(R, "MaxInlineLanes");
    T->AccessWidths = getWidths(R, "AccessWidths");
    T->AtomicWidths = getWidths(R, "AtomicWidths");
    T->HasUnalignedAtomics = R.getValueAsBit("HasUnalignedAtomics");
    T->HasByVal = R.getValueAsBit("HasByVal");
    T->HasStructRet = R.getValueAsBit("HasStructRet");
    T->HasVarArgs = R.getValueAsBit("HasVarArgs");
    T->HasDynamicAlloca = R.getValueAsBit("HasDynamicAlloca");
    T->DeclaresMemoryTypes = R.getValueAsBit("DeclaresMemoryTypes");
    T->HasFence = R.getValueAsBit("HasFence");
    T->StackAlignment = getCount(R, "StackAlignment");
    T->IntBits = getCount(R, "IntBits");
    T->CompareBits = getCount(R, "CompareBits");
    T->MaxInlineStores = getCount(R, "MaxInlineStores");
    if (!R.isValueUnset("ExcessPrecision"))
      T->ExcessPrecision = getTypes(R, "ExcessPrecision");
    T->Triples = T->saveAll(
        map_to_vector(R.getValueAsListOfStrings("Triples"),
                      [&](StringRef Glob) { return T->save(Glob); }));
  }

  /// The records in a list of \p Owner, each with the place where it is
  /// written.
  std::vector<std::pair<const Record *, SourceLocation>>
  getEntries(const Record &Owner, StringRef Field) {
    std::vector<std::pair<const Record *, SourceLocation>> Entries;
    StringRef Rest = getTextFrom(Owner.getLoc().front());
    for (const Record *R : Owner.getValueAsListOfDefs(Field)) {
      SMLoc Loc = R->getLoc().front();
      if (R->isAnonymous() && !Listed.insert(R).second)
        Loc = findRepetition(Loc, Rest);
      if (Loc.getPointer() >= Rest.begin() && Loc.getPointer() < Rest.end())
        Rest = getTextFrom(Loc).drop_front();
      Entries.push_back({R, getLocation(Loc)});
    }
    return Entries;
  }

  SourceLocation getLocation(const Record &R) {
    return getLocation(R.getLoc().front());
  }

  SourceLocation getLocation(SMLoc Loc) {
    SourceLocation Where = locate(Loc);
    StringRef &Saved = FileNames[Where.File];
    if (Saved.empty())
      Saved = T->save(Where.File);
    Where.File = Saved;
    return Where;
  }

  StringRef getString(const Record &R, StringRef Field) {
    return T->save(R.getValueAsString(Field));
  }

  unsigned checkCount(const Record &R, StringRef Field, int64_t Value) {
    if (!isUInt<32>(Value))
      fail(locate(R), Field + " cannot be " + Twine(Value) +
                          "; give a number from 0 to 4294967295");
    return Value;
  }

  unsigned getCount(const Record &R, StringRef Field) {
    return checkCount(R, Field, R.getValueAsInt(Field));
  }

  std::optional<ArrayRef<unsigned>> getWidths(const Record &R,
                                              StringRef Field) {
    if (R.isValueUnset(Field))
      return std::nullopt;
    SmallVector<unsigned> Widths;
    for (int64_t Bits : R.getValueAsListOfInts(Field))
      Widths.push_back(checkCount(R, Field, Bits));
    return T->saveAll(Widths);
  }

  VectorPreference getPreference(const Record &R, StringRef Field) {
    auto Kind = parseVectorPreference(R.getValueAsDef(Field)->getName());
    if (!Kind)
      fail(locate(R),
           "expected Cheapest, Widen, PromoteLanes, Split or Scalarize");
    return Kind.value_or(VectorPreference::Cheapest);
  }

  VT getType(const Record &R) {
    auto [It, New] = Types.try_emplace(&R);
    if (New && !(It->second = getVT(R)).isValid())
      fail(locate(R), "this is not a type that a table can use");
    return It->second;
  }

  ArrayRef<VT> getTypes(const Record &R, StringRef Field) {
    // Lists are uniqued, so rules that name the same types share one array.
    auto [It, New] = TypeLists.try_emplace(R.getValueInit(Field));
    if (New) {
      SmallVector<VT> List;
      for (const Record *Type : R.getValueAsListOfDefs(Field))
        List.push_back(getType(*Type));
      It->second = T->saveAll(List);
    }
    return It->second;
  }

  FeatureSet getFeatures(const Record &R, StringRef Field) {
    FeatureSet Set = 0;
    for (const Record *F : R.getValueAsListOfDefs(Field)) {
      FeatureRecords.insert(F);
      // Table::verify() reports that there are too many.
      size_t Index = find(FeatureRecords, F) - FeatureRecords.begin();
      Set |= FeatureSet(1) << Index % MaxFeatures;
    }
    return Set;
  }

  Condition getCondition(const Record &R) {
    return {getFeatures(R, "When"), getFeatures(R, "Unless")};
  }

  Op getOperation(const Record &Row, const Record &User) {
    Op O = getOpForName(Row.getName());
    if (O == Op::none)
      fail(locate(User), "'" + Row.getName() +
                             "' is not in the catalogue; a table cannot add "
                             "operations, and 'mvt op' lists those there are");
    return O;
  }

  ArrayRef<Op> getOperations(const Record &R, StringRef Field) {
    return T->saveAll(
        map_to_vector(R.getValueAsListOfDefs(Field), [&](const Record *Row) {
          return getOperation(*Row, R);
        }));
  }

  /// Spells a part of a dag as a Formula reads it, which judges it too.
  /// `i32:$x` becomes `(i32 $x)`.
  std::string spell(const Init &Part, StringRef Variable = "") {
    const auto *Def = dyn_cast<DefInit>(&Part);
    std::string Text = Def && Def->getDef()->isSubClassOf("ValueType")
                           ? getType(*Def->getDef()).getName()
                           : Part.getAsString();
    if (const auto *Dag = dyn_cast<DagInit>(&Part)) {
      Text = "(" + spell(*Dag->getOperator());
      for (unsigned I = 0; I != Dag->getNumArgs(); ++I)
        Text +=
            (I ? ", " : " ") + spell(*Dag->getArg(I), Dag->getArgNameStr(I));
      Text += ")";
    }
    if (Variable.empty())
      return Text;
    return isa<UnsetInit>(Part) ? ("$" + Variable).str()
           : Def                ? ("(" + Text + " $" + Variable + ")").str()
                                : (Text + ":$" + Variable).str();
  }

  StringRef getDag(const Record &R, StringRef Field) {
    return T->save(spell(*R.getValueInit(Field)));
  }

  NamedRoutine getRoutine(const Record &R, const SourceLocation &Where) {
    ArrayRef<VT> From = getTypes(R, "From");
    if (From.size() > 1)
      fail(Where, "a routine converts from one type; name one for each");
    return {getOperation(*R.getValueAsDef("Op"), R),
            getType(*R.getValueAsDef("Type")),
            getString(R, "Name"),
            From.empty() ? VT() : From[0],
            getCount(R, "Convention"),
            getCondition(R),
            Where,
            R.getValueAsBit("IfLinked")};
  }

  Rule getRule(const Record &R, const SourceLocation &Where) {
    Rule Result;
    std::optional<Action> Act = parseAction(R.getValueAsString("Action"));
    if (!Act)
      fail(locate(R),
           "a rule is Legal, Custom, Promote, Expand, LibCall or Defer");
    Result.Act = Act.value_or(Action::Legal);
    Result.Ops = getOperations(R, "Ops");
    Result.UpTo = R.getValueAsBit("UpTo");
    Result.Calls = R.getValueAsBit("Calls");
    Result.Constants = T->saveAll(R.getValueAsListOfInts("Constant"));
    Result.Flags = T->saveAll(
        map_to_vector(R.getValueAsListOfDefs("Flags"), [&](const Record *Flag) {
          return T->save(Flag->getName());
        }));
    Result.Types = getTypes(R, "Types");
    Result.From = getTypes(R, "From");
    if (Result.Act == Action::Promote)
      Result.PromoteTo = getType(*R.getValueAsDef("To"));
    if (unsigned Cost = getCount(R, "Cost"); Cost != (Act != Action::LibCall))
      Result.Cost = Cost;
    Result.If = getCondition(R);
    Result.Location = Where;
    return Result;
  }

  std::shared_ptr<OwnedTable> T = std::make_shared<OwnedTable>();
  SetVector<const Record *> FeatureRecords;
  SmallPtrSet<const Record *, 32> Listed;
  DenseMap<const Record *, VT> Types;
  DenseMap<const Init *, ArrayRef<VT>> TypeLists;
  StringMap<StringRef> FileNames;
  Error Errors = Error::success();
};

} // namespace

Expected<const Record *> mvtkit::findTargetRecord(const RecordKeeper &Records) {
  SmallVector<const Record *> Targets;
  if (Records.getClass("DerivedTarget"))
    append_range(Targets, Records.getAllDerivedDefinitions("Target"));
  sort(Targets, LessRecordByID());

  SmallPtrSet<const Record *, 4> Bases;
  for (const Record *R : Targets)
    Bases.insert(getBase(*R));
  erase_if(Targets, [&](const Record *R) { return Bases.contains(R); });
  if (Targets.empty()) {
    StringRef File = Records.getInputFilename();
    return make_error<TableError>(
        SourceLocation{File, 1, 1},
        "this file has no table; include \"mvtkit/Target.td\" and add one, as "
        "in: def Mine : Target<\"mine\"> { ... }");
  }
  if (Targets.size() == 1)
    return Targets[0];

  StringRef Name = Targets[1]->getValueAsString("Name");
  std::string First = locate(*Targets[0]).str();
  if (Name == Targets[0]->getValueAsString("Name"))
    return make_error<TableError>(locate(*Targets[1]),
                                  "duplicate target name '" + Name +
                                      "', first used at " + First +
                                      "; remove one of the tables");
  return make_error<TableError>(
      locate(*Targets[1]),
      "a file holds one table, and there is another at " + First + "; move '" +
          Name + "' to a file of its own, or make it a DerivedTarget");
}

Expected<std::shared_ptr<const Table>>
mvtkit::readTable(const RecordKeeper &Records) {
  Expected<const Record *> Top = findTargetRecord(Records);
  if (!Top)
    return Top.takeError();
  auto Read = readPartialTable(**Top);
  if (Error E = Read ? (*Read)->verify() : Error::success())
    return E;
  return Read;
}

Expected<std::shared_ptr<const Table>>
mvtkit::readPartialTable(const Record &Def) {
  return TableBuilder().build(Def);
}
