//===- Probe.cpp - mvt probe: a table's claims, on its backend ------------===//

#include "mvtkit/Fuzz/Probe.h"
#include "Machine.h"
#include "mvtkit/TableGen/Reader.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Record.h"
#include <map>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static Expected<int> run();
static Command Sub("probe", "Test a table's claims on its backend", run);
static TargetOptions TableFlags(Sub);
static ToolchainOptions Tools(Sub);
static cl::list<std::string> Operations("op", cl::sub(Sub), cl::CommaSeparated,
                                        cl::value_desc("a,b"),
                                        cl::desc("Only these operations"));
static cl::list<std::string> Types("types", cl::sub(Sub), cl::CommaSeparated,
                                   cl::value_desc("a,b"),
                                   cl::desc("Only these types"));
static cl::opt<bool> ClaimsOnly("claims-only", cl::sub(Sub),
                                cl::desc("Look for nothing to defer"));
static MachineOptions Where(Sub);
static cl::opt<std::string>
    Output("o", cl::sub(Sub), cl::value_desc("file"),
           cl::desc("Write the corrections as a DerivedTarget"));

/// The lines that start a table which derives from the one that was named.
static Expected<std::string> writeHead(const Target &T) {
  SmallString<128> Path(TableFlags.Name), Include(Path);
  if (T.isBuiltin()) {
    Include = "mvtkit/targets/" + TableFlags.Name + ".td";
    for (const std::string &Folder : getStandardIncludeDirs())
      if (sys::fs::exists(Folder + "/" + Include))
        Path = (Folder + "/" + Include).str();
  } else if (!Path.str().ends_with_insensitive(".td")) {
    return createStringError("-o derives from a .td file or a built-in table, "
                             "and cannot from JSON");
  } else {
    // An include is looked for beside the file that has it.
    SmallString<128> Beside(sys::path::parent_path(Output));
    sys::path::append(Beside, sys::path::filename(Path));
    if (sys::fs::equivalent(Beside, Path))
      Include = sys::path::filename(Path);
    else
      sys::fs::make_absolute(Include);
  }
  RecordKeeper Records;
  if (Error E = parseTable(Path, TableFlags.IncludeDirs, Records))
    return E;
  const Record *Base = cantFail(findTargetRecord(Records));
  if (Base->isAnonymous())
    return createStringError("the table's record has no name to derive from");
  std::string Head;
  raw_string_ostream OS(Head);
  OS << "// Written by `mvt probe`.\ninclude \"";
  for (char C : Include)
    OS << (C == '"' || C == '\\' ? "\\" : "") << C;
  OS << formatv("\"\n\ndef {0}Probed : DerivedTarget<\"{1}\", {0}> {{\n",
                Base->getName(), T.getName());
  return Head;
}

/// Operations that have the same types share a rule.
static void printRules(StringRef Class, StringRef More, ArrayRef<OpUse> Uses,
                       raw_ostream &OS) {
  MapVector<std::pair<Op, VT>, SmallVector<std::string>> TypesOf;
  for (const OpUse &U : Uses)
    TypesOf[{U.Operation, U.From.isValid() ? U.From : VT(VT::i1)}].push_back(
        spellInTableGen(U.Type));
  MapVector<std::string, SmallVector<StringRef>,
            std::map<std::string, unsigned>>
      Rules;
  for (const auto &[Key, List] : TypesOf) {
    const OpInfo &Info = getInfo(Key.first);
    Rules["[" + join(List, ", ") + "]" +
          (Info.TwoTypes ? ", from = [" + spellInTableGen(Key.second) + "]"
                         : "")]
        .push_back(Info.Name);
  }
  for (const auto &[Rest, Ops] : Rules)
    OS << formatv("    {0}<[{1}], {2}{3}>,\n", Class, join(Ops, ", "), Rest,
                  More);
}

static void printCorrections(const ProbeReport &Report, raw_ostream &OS) {
  SmallVector<OpUse> Expanded, Deferred[2];
  for (const BrokenClaim &Claim : Report.Broken)
    if (Claim.IsCorrected)
      Expanded.push_back(Claim.Use);
  for (const Deferral &D : Report.Deferrals)
    Deferred[D.Calls].push_back(D.Use);
  OS << "  let Rules = [\n";
  printRules("Expand", "", Expanded, OS);
  printRules("Defer", "", Deferred[0], OS);
  printRules("Defer", ", calls = true", Deferred[1], OS);
  OS << "  ];\n}\n";
}

static Expected<ProbeOptions> getOptions(const Target &T) {
  ProbeOptions Options;
  Options.FindDeferrals = !ClaimsOnly;
  Options.Triple = Where.getTriple();
  Options.AddressSpace = Where.AddressSpace;
  if (Error E = Tools.get().moveInto(Options.Tools))
    return E;
  if (Error E = Where.get(&T).moveInto(Options.Machine))
    return E;
  for (StringRef Name : Operations)
    if (Error E = parseOp(Name).moveInto(Options.Ops.emplace_back()))
      return E;
  for (StringRef Name : Types)
    if (Error E = parseCaseType(Name).moveInto(Options.Types.emplace_back()))
      return E;
  return Options;
}

static Expected<int> run() {
  Expected<Target> T = TableFlags.load();
  if (!T)
    return T.takeError();
  Expected<ProbeOptions> Options = getOptions(*T);
  if (!Options)
    return Options.takeError();
  std::string Head;
  if (!Output.empty())
    if (Error E = writeHead(*T).moveInto(Head))
      return E;
  Expected<ProbeReport> Report = probe(*T, *Options);
  if (!Report)
    return Report.takeError();

  raw_ostream &OS = Output == "-" ? errs() : outs();
  bool Remains = false;
  for (const BrokenClaim &Claim : Report->Broken) {
    OS << formatv("{0} is {1}, but {2}{3}\n", Claim.Use.str(),
                  getName(Claim.Claimed), Claim.Why,
                  Claim.IsCorrected ? "" : "; the table cannot do without it");
    Remains |= Output.empty() || !Claim.IsCorrected;
  }
  OS << formatv("{0} claims: {1} fail, {2} were run, and {3} more could not be "
                "tried\n",
                Report->Claims, Report->Broken.size(), Report->Run,
                Report->Refused);
  if (!ClaimsOnly)
    OS << formatv("{0} other operations: the backend does {1} in less code\n",
                  Report->Candidates, Report->Deferrals.size());
  OS.flush();
  if (!Output.empty())
    if (Error E = writeOutput(Output, [&](raw_ostream &File) {
          printCorrections(*Report, File << Head);
        }))
      return E;
  return Remains;
}
