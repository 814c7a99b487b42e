//===- Main.cpp - Runs a subcommand of mvt --------------------------------===//

#include "Command.h"
#include "mvtkit/TableGen/Reader.h"
#include "mvtkit/Target/Suggest.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TableGen/Record.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

static std::map<StringRef, const Command *> &getCommands() {
  static std::map<StringRef, const Command *> Commands;
  return Commands;
}

Command::Command(StringRef Name, StringRef Description, Action Run)
    : SubCommand(Name, Description), Run(Run) {
  getCommands()[Name] = this;
}

JSONOption::JSONOption(Command &C)
    : opt("json", cl::desc("Print JSON"), cl::sub(C)) {}

void mvtkit::printJSON(const json::Value &Value) {
  outs() << formatv("{0:2}\n", Value);
}

TargetOptions::TargetOptions(Command &C)
    : Name("target", cl::value_desc("table"), cl::sub(C),
           cl::desc("A name from 'mvt targets', a .td file or a JSON table")),
      Features("features", cl::value_desc("+a,-b"), cl::sub(C),
               cl::desc("Turn the table's features on or off")),
      IncludeDirs("I", cl::Prefix, cl::value_desc("folder"), cl::sub(C),
                  cl::desc("Look here too for what a .td file includes")) {}

Expected<Target> TargetOptions::load() const {
  if (Name.empty())
    return createStringError("no table was given; add --target with a .td "
                             "file, a JSON table or a name from 'mvt targets'");
  return loadTarget(Name, Features, IncludeDirs);
}

Error mvtkit::parseTable(StringRef Path, ArrayRef<std::string> IncludeDirs,
                         RecordKeeper &Records) {
  ParseOptions Options{IncludeDirs.vec(), {}};
  append_range(Options.IncludeDirs, getStandardIncludeDirs());
  if (ParserGuard Guard(Path); !parseRecords(Path, Options, Records))
    return alreadyReported();
  for_each(getParsedFiles(), protectInput);
  return Error::success();
}

Expected<Target> mvtkit::loadTarget(StringRef Name, StringRef Features,
                                    ArrayRef<std::string> IncludeDirs) {
  if (!Name.ends_with_insensitive(".td")) {
    Expected<Target> T = Target::load(Name, Features);
    if (T && !T->isBuiltin())
      protectInput(Name);
    return T;
  }
  RecordKeeper Records;
  if (Error E = parseTable(Name, IncludeDirs, Records))
    return E;
  auto Read = readTable(Records);
  if (!Read)
    return Read.takeError();
  return Target::create(std::move(*Read), Features);
}

void mvtkit::registerBackends() {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
}

static constexpr StringLiteral Overview =
    "Value types, target tables and IR legalization for LLVM backends\n";

static void printUsage(raw_ostream &OS) {
  OS << Overview << "\nUsage: mvt <command> [options]\n\n";
  for (auto [Name, C] : getCommands())
    OS << formatv("  {0,-9} {1}\n", Name, C->getDescription());
  OS << "\n'mvt <command> --help' lists a command's options, and "
        "'mvt --version' the version.\n";
}

int main(int Argc, char **Argv) {
  char Help[] = "--help";
  if (Argc == 3 && StringRef(Argv[1]) == "help")
    Argv[1] = std::exchange(Argv[2], Help);
  StringRef First = Argc > 1 ? Argv[1] : "";
  if (Argc < 2 || is_contained({"--help", "-help", "-h", "help"}, First)) {
    printUsage(Argc < 2 ? errs() : outs());
    return finishTool(Argc < 2);
  }
  auto Found = getCommands().find(First);
  if (Found == getCommands().end() && First.ltrim('-') != "version")
    return reportError(createStringError(
        "unknown command '" + First + "'" +
        suggest(First, to_vector(make_first_range(getCommands())))));
  if (Found == getCommands().end()) {
    printVersion(outs());
    return finishTool(0);
  }

  startTool(Argc, Argv, Overview);
  Expected<int> Status = Found->second->Run();
  return finishTool(Status ? *Status : reportError(Status.takeError()));
}
