//===- HTMLEmitter.cpp - A table for people, as one web page --------------===//
//
// The page is Report.html with the table's data put into it as JSON. Its script
// draws that data as text nodes, so a user's text is never markup.
//
//===----------------------------------------------------------------------===//

#include "Describe.h"
#include "Driver.h"
#include "Lowering.h"
#include "mvtkit/TableGen/TypeRecord.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::report;

static const char Page[] =
#include "Report.html.inc"
    ;

static json::Value text(StringRef Text) { return json::fixUTF8(Text); }

static json::Value describeType(const Target &T, VT Type, bool Common) {
  const Layout &L = T.getLayout(Type);
  json::Array Runs;
  for (const Layout::Run &R : L.Runs)
    Runs.push_back(json::Array{R.Part.getName(), R.Part.getScalarSizeInBits(),
                               R.Part.getVectorMinNumElements(), R.Lanes,
                               R.Limbs, R.Count});
  std::vector<Step> Steps = getSteps(T, L);
  return json::Object{
      {"name", Type.getName()},    {"bits", Type.getScalarSizeInBits()},
      {"vector", Type.isVector()}, {"common", Common},
      {"layout", describe(L)},     {"how", describe(Steps)},
      {"runs", std::move(Runs)}};
}

/// The common types, and after them every other type that has a record.
static json::Array getTypes(const Target &T, const RecordKeeper &Records) {
  SetVector<VT> Types(from_range, getSampleTypes(T));
  size_t Common = Types.size();
  std::vector<VT> Named;
  for (const Record *R : Records.getAllDerivedDefinitions("ValueType"))
    if (VT Type = getVT(*R); Type.isValid() && !Type.isOpaque())
      Named.push_back(Type);
  sort(Named);
  Types.insert_range(Named);
  json::Array All;
  for (auto [I, Type] : enumerate(Types))
    All.push_back(describeType(T, Type, I < Common));
  return All;
}

/// The register types, and a few that C programs use whatever the target has.
static SetVector<VT> getColumns(const Target &T) {
  SetVector<VT> Columns(from_range, T.getRegisterTypes());
  Columns.insert_range(ArrayRef<VT>{VT::i8, VT::i16, VT::i32, VT::i64, VT::i128,
                                    VT::f16, VT::f32, VT::f64, VT::v4i32});
  Columns.insert_range(getRuledTypes(T));
  return Columns;
}

/// Null where IR has no such operation. Else the action, the instruction count
/// and a note.
static json::Value getCell(const Target &T, Lowerer &Examples, Op O, VT Type) {
  std::optional<report::Use> U = Examples.findUse(O, Type);
  if (!U)
    return nullptr;
  bool Converts = U->From.isValid();
  Action Act = T.getOutcome(*U);
  const Rule *R = Act == Action::Defer ? T.findDeferral(*U) : T.findRule(*U);
  bool Ruled =
      Act != Action::Expand ||
      (T.isRegisterType(U->Type) && (!Converts || T.isRegisterType(U->From)));

  SmallVector<std::string> Notes;
  if (Converts)
    Notes.push_back("from " + U->From.getName() + " to " + U->Type.getName());
  if (std::string Outcome = describeAction(T, *U); Outcome != getName(Act))
    Notes.push_back(Outcome);
  if (const Formula *F = T.findRewrite(*U))
    Notes.push_back(describe(*F));
  if (Ruled && R)
    Notes.push_back(
        (sys::path::filename(R->Location.File) + ":" + Twine(R->Location.Line))
            .str());
  StringRef Kind = Ruled ? getName(Act) : "Type";
  unsigned Cost = 1;
  if (Act > Action::Custom && Act != Action::Defer) {
    Lowering Code = Examples.lower(*U);
    Cost = Code.Instructions + Code.HelperInstructions;
    if (!Code.Problem.empty()) {
      Kind = "Refused";
      Notes.push_back(Code.Problem);
    }
    if (Code.Loops)
      Notes.push_back("has a loop");
    if (!Code.Calls.empty()) {
      Kind = "LibCall";
      Notes.push_back("calls " + join(Code.Calls, ", "));
    }
  }
  return json::Array{Kind, Cost, text(join(Notes, "; "))};
}

static json::Array getGrid(const Target &T, ArrayRef<VT> Columns) {
  Lowerer Examples(T);
  json::Array Rows;
  for (Op O : allOps()) {
    const OpInfo &Info = getInfo(O);
    if (!getVariants(O).empty() || !Examples.hasExamples(O))
      continue;
    // These forms follow their base unless the table names them.
    if (is_contained({OpKind::Predicated, OpKind::Constrained}, Info.Kind) &&
        none_of(Columns, [&](VT Type) { return T.findRule(O, Type); }))
      continue;
    json::Array Cells;
    for (VT Type : Columns)
      Cells.push_back(getCell(T, Examples, O, Type));
    if (any_of(Cells, [](const json::Value &C) { return C.getAsArray(); }))
      Rows.push_back(json::Object{{"name", Info.Name},
                                  {"kind", getName(Info.Kind)},
                                  {"cells", std::move(Cells)}});
  }
  return Rows;
}

static json::Value getData(const Target &T, const RecordKeeper &Records) {
  const Table &Source = T.getTable();
  json::Array Facts, Names;
  for (const RegisterFile &File : Source.Registers)
    if (File.If.holds(T.getFeatures()))
      Facts.push_back(
          json::Array{"Register file " + File.Name.str(), describe(File)});
  for (auto [I, F] : enumerate(Source.Features))
    Facts.push_back(json::Array{
        "Feature " + F.Name.str(),
        text(((T.getFeatures() >> I & 1 ? "on" : "off") +
              Twine(F.Description.empty() ? "" : ": ") + F.Description)
                 .str())});
  for (const auto &[Name, Value] : getSettings(T))
    Facts.push_back(json::Array{Name, text(Value)});
  SetVector<VT> Columns = getColumns(T);
  for (VT Type : Columns)
    Names.push_back(Type.getName());
  return json::Object{{"name", T.getName()},
                      {"description", text(Source.Description)},
                      {"facts", std::move(Facts)},
                      {"types", getTypes(T, Records)},
                      {"registers", T.getRegisterTypes().size()},
                      {"columns", std::move(Names)},
                      {"operations", getGrid(T, Columns.getArrayRef())}};
}

static void emitHTML(const RecordKeeper &Records, raw_ostream &OS) {
  Target T = getTarget(Records);
  std::string Data;
  raw_string_ostream(Data) << getData(T, Records);
  auto [Head, Rest] = StringRef(Page).split("{{name}}");
  auto [Middle, Tail] = Rest.split("{{data}}");
  // A verified name is plain. Without "<", no string can end the script.
  OS << Head << T.getName() << Middle << join(split(Data, '<'), "\\u003c")
     << Tail;
}

static TableGen::Emitter::Opt Option("gen-html", emitHTML,
                                     "A report on the table, as one web page");
