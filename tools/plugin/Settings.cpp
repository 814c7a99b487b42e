//===- Settings.cpp - A table and options, as text and in a module --------===//
//
// The flag "mvt.target" holds pass parameters, in one spelling for each
// meaning. It is what LLVM quotes where two modules conflict, so a table that
// is not built in is there by name and checksum, and in full in "mvt.table".
//
//===----------------------------------------------------------------------===//

#include "Settings.h"
#include "mvtkit/CodeGen/AutoTarget.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::plugin;

static constexpr StringLiteral TargetFlag = "mvt.target",
                               TableFlag = "mvt.table";

static constexpr std::pair<StringLiteral, bool LegalizeOptions::*> Switches[] =
    {{"keep-signatures", &LegalizeOptions::KeepSignatures},
     {"split-signatures", &LegalizeOptions::SplitSignatures},
     {"function-features", &LegalizeOptions::FunctionFeatures}};

Expected<Settings> Settings::parse(StringRef Pass, StringRef Parameters) {
  Settings S;
  SmallVector<StringRef> List;
  Parameters.split(List, ';', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Parameter : List) {
    const auto *Switch =
        find_if(Switches, [&](auto &Row) { return Row.first == Parameter; });
    if (Switch != std::end(Switches))
      S.Options.*Switch->second = true;
    else if (Parameter.consume_front("target="))
      S.Table = Parameter;
    else if (Parameter.consume_front("library="))
      S.Options.Libraries.push_back(Parameter.str());
    else if (Parameter.consume_front("features="))
      S.Features += (S.Features.empty() ? "" : ",") + Parameter.str();
    else
      return createStringError(
          Pass + ": unknown parameter '" + Parameter +
          "'; there are target=, features=, library=, " +
          join(map_range(Switches, [](auto &Row) { return Row.first; }), ", "));
  }
  if (S.Table.empty())
    return createStringError(Pass + " needs a table: write '" + Pass +
                             "<target=NAME>'");
  return S;
}

Expected<Target> Settings::load(const Module &M) {
  if (Error E = Options.verify())
    return E;
  if (Table == AutoTargetName)
    return importForModule(M, Features, Options);
  if (JSON.empty()) {
    Expected<Target> T = Target::load(Table, Features);
    if (Error E = T ? followProcessors(M, *T, Options) : Error::success())
      return E;
    return T;
  }
  auto Read = readJSON(JSON, Table);
  if (!Read)
    return Read.takeError();
  return Target::create(std::move(*Read), Features);
}

/// The same table may have been generated in different folders.
static void eraseLocations(json::Value &V) {
  if (json::Object *Fields = V.getAsObject()) {
    Fields->erase("source");
    for_each(make_second_range(*Fields), eraseLocations);
  } else if (json::Array *Items = V.getAsArray()) {
    for_each(*Items, eraseLocations);
  }
}

static std::string toCanonicalJSON(const Table &T) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeJSON(T, OS);
  json::Value Root = cantFail(json::parse(Text));
  eraseLocations(Root);
  return formatv("{0}", Root);
}

void plugin::remember(Module &M, const Target &T, const Settings &S) {
  std::string JSON, Parameters = "target=" + T.getName().str();
  if (S.Table == AutoTargetName) {
    for (StringRef Feature : split(S.Features, ','))
      Parameters += Feature.empty() ? "" : ";features=" + Feature.str();
  } else {
    if (!T.isBuiltin()) {
      JSON = toCanonicalJSON(T.getTable());
      Parameters += "@" + utohexstr(xxh3_64bits(JSON));
    }
    for (auto [I, F] : enumerate(T.getTable().Features))
      Parameters += formatv(";features={0}{1}",
                            T.getFeatures() >> I & 1 ? '+' : '-', F.Name);
  }
  for (StringRef Given : S.Options.Libraries) {
    SmallString<128> Path(Given);
    sys::fs::make_absolute(Path);
    Parameters += (";library=" + Path).str();
  }
  for (auto [Name, Field] : Switches)
    if (S.Options.*Field)
      Parameters += ";" + Name.str();
  M.setModuleFlag(Module::Error, TargetFlag,
                  MDString::get(M.getContext(), Parameters));
  M.setModuleFlag(Module::Error, TableFlag,
                  MDString::get(M.getContext(), JSON));
}

static StringRef getFlag(const Module &M, StringRef Name) {
  auto *Text = dyn_cast_or_null<MDString>(M.getModuleFlag(Name));
  return Text ? Text->getString() : "";
}

bool plugin::remembersSettings(const Module &M) {
  return M.getModuleFlag(TargetFlag);
}

Expected<Settings> plugin::recall(const Module &M) {
  Expected<Settings> S = Settings::parse(TargetFlag, getFlag(M, TargetFlag));
  if (S)
    S->JSON = getFlag(M, TableFlag);
  return S;
}
