//===- Driver.cpp - The main program of mvt-tblgen ------------------------===//
//
// This takes llvm-tblgen's flags, but is not TableGenMain: that one truncates
// the output before it writes, and its errors offer no remedy.
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "Tool.h"
#include "mvtkit/TableGen/Reader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;

static cl::opt<std::string> InputPath(cl::Positional, cl::init("-"),
                                      cl::desc("<input .td file>"));
static cl::opt<std::string> OutputPath("o", cl::init("-"),
                                       cl::value_desc("path"),
                                       cl::desc("Where to write the output"));
static cl::opt<std::string>
    DependencyPath("d", cl::value_desc("path"),
                   cl::desc("Write the files that were read, for make"));
static cl::list<std::string>
    IncludeDirs("I", cl::Prefix, cl::value_desc("folder"),
                cl::desc("Look for included files here too"));
static cl::list<std::string> Macros("D", cl::Prefix, cl::value_desc("name"),
                                    cl::desc("Define a macro"));
static cl::opt<bool>
    WriteIfChanged("write-if-changed",
                   cl::desc("Leave the output alone if it would not change"));
static cl::opt<std::string>
    Features("features", cl::value_desc("+a,-b"),
             cl::desc("The features that reports and tests are for"));
// LLVM's CMake rules may pass these to any generator.
static cl::opt<bool> Ignored[] = {
    cl::opt<bool>("no-warn-on-unused-template-args", cl::ReallyHidden),
    cl::opt<bool>("long-string-literals", cl::ReallyHidden)};

static bool OutputClaimed = false;

StringRef mvtkit::claimOutputPath() {
  OutputClaimed = true;
  return OutputPath;
}

ArrayRef<std::string> mvtkit::getIncludeFolders() { return IncludeDirs; }

void mvtkit::exitOnError(Error E) {
  if (E)
    exit(reportError(std::move(E)));
}

Target mvtkit::getTarget(const RecordKeeper &Records) {
  return exitOnError(Target::create(exitOnError(readTable(Records)), Features));
}

static void writeMakePath(StringRef Path, raw_ostream &OS) {
  for (char C : Path)
    OS << (C == ' ' || C == '#' ? "\\" : C == '$' ? "$" : "") << C;
}

static void writeDependencies(raw_ostream &OS) {
  writeMakePath(OutputPath, OS);
  OS << ':';
  for (const std::string &File : getParsedFiles())
    writeMakePath(File, OS << ' ');
  OS << '\n';
}

static bool isUnchanged(StringRef Text) {
  auto Earlier = MemoryBuffer::getFile(OutputPath);
  return Earlier && (*Earlier)->getBuffer() == Text;
}

static Error run() {
  if (!DependencyPath.empty() && OutputPath == "-")
    return createStringError("-d needs the name of an output; add -o");
  // All the -gen flags are values of one option.
  if (cl::getRegisteredOptions().lookup("gen-target")->getNumOccurrences() != 1)
    return createStringError("say what to generate with one flag, such as "
                             "-gen-json; --help lists the choices");

  ParseOptions Options{{IncludeDirs.begin(), IncludeDirs.end()},
                       {Macros.begin(), Macros.end()}};
  append_range(Options.IncludeDirs, getStandardIncludeDirs());
  // Freeing the records takes longer than most emitters do.
  static RecordKeeper &Records = *new RecordKeeper;
  if (ParserGuard Guard(InputPath); !parseRecords(InputPath, Options, Records))
    return alreadyReported();
  for_each(getParsedFiles(), protectInput);
  TableGenOutputFiles Output;
  if (TableGen::Emitter::ApplyCallback(Records, Output, "") || ErrorsPrinted)
    return alreadyReported();

  if (!DependencyPath.empty())
    if (Error E = writeOutput(DependencyPath, writeDependencies))
      return E;
  if (OutputClaimed || (WriteIfChanged && isUnchanged(Output.MainFile)))
    return Error::success();
  return writeOutput(OutputPath,
                     [&](raw_ostream &OS) { OS << Output.MainFile; });
}

int main(int Argc, char **Argv) {
  startTool(Argc, Argv,
            "Generates C++, JSON, reports and tests from a table\n");
  Error E = run();
  return finishTool(E ? reportError(std::move(E)) : 0);
}
