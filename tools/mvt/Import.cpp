//===- Import.cpp - mvt import: an LLVM backend's tables as a .td file ----===//

#include "mvtkit/CodeGen/Import.h"
#include "Command.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Sub("import", "Write an LLVM backend's tables as a .td file",
                   run);
static cl::opt<std::string> TripleName("mtriple", cl::sub(Sub), cl::Required,
                                       cl::value_desc("triple"),
                                       cl::desc("The backend, as for llc"));
static cl::opt<std::string> CPU("mcpu", cl::sub(Sub), cl::value_desc("name"),
                                cl::desc("Its processor"));
static cl::list<std::string> Features("mattr", cl::sub(Sub),
                                      cl::value_desc("+a,-b"),
                                      cl::desc("Its features"));
static cl::opt<std::string>
    Name("name", cl::sub(Sub), cl::value_desc("name"),
         cl::desc("The table's name (default: the architecture's)"));
static cl::opt<bool>
    Uncorrected("uncorrected", cl::sub(Sub),
                cl::desc("Write only what the backend itself claims"));
static cl::opt<std::string> Output("o", cl::sub(Sub), cl::init("-"),
                                   cl::value_desc("file"),
                                   cl::desc("Where to write"));

static Expected<int> run() {
  registerBackends();
  std::string Attributes = join(Features, ",");
  auto Backend = LiveBackend::create(TripleName, CPU, Attributes);
  if (!Backend)
    return Backend.takeError();
  auto Imported = importTable(
      **Backend, Name.empty() ? StringRef(TripleName).split('-').first : Name,
      !Uncorrected);
  if (!Imported)
    return Imported.takeError();
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        OS << "// Written by `mvt import`.\n";
        printImportedTable(**Imported, OS);
      }))
    return E;
  return 0;
}
