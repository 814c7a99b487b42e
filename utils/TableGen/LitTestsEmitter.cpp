//===- LitTestsEmitter.cpp - A lit suite for a table ----------------------===//

#include "Driver.h"
#include "Tool.h"
#include "mvtkit/Fuzz/LitSuite.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;

static cl::OptionCategory Category("Options for -gen-lit-tests");
static cl::opt<std::string>
    Compile("llc", cl::cat(Category), cl::value_desc("command"),
            cl::desc("Also compile each program, as 'command IN.bc -o OUT'"));
static cl::opt<std::string>
    Run("run", cl::cat(Category), cl::value_desc("command"),
        cl::desc("Also run each compiled program, as 'command OUT'"));
static cl::opt<bool> LegalizeFirst(
    "legalize-first", cl::cat(Category),
    cl::desc("Give -llc legal IR, since it has no legalizer of its own"));
static cl::opt<unsigned>
    Seconds("timeout", cl::cat(Category), cl::init(120),
            cl::value_desc("seconds"),
            cl::desc("The limit on each call of -llc and -run (default: 120)"));
static cl::opt<std::string> DataLayoutText(
    "data-layout", cl::cat(Category), cl::value_desc("string"),
    cl::desc("The programs' data layout, if the table has none"));
static cl::opt<unsigned>
    VScale("vscale", cl::cat(Category), cl::init(1), cl::value_desc("N"),
           cl::desc("The vscale at which the programs will run (default: 1)"));

static std::string absolute(StringRef Path) {
  SmallString<128> Result(Path);
  exitOnError(errorCodeToError(sys::fs::make_absolute(Result)));
  return Result.str().str();
}

static bool isGenerated(const Twine &Path) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto File = MemoryBuffer::getFile(Path);
  return File && fuzz::isGeneratedSuiteFile((*File)->getBuffer());
}

/// Exits if the file \p Name of a suite would replace something of the user's.
static void checkReplaceable(StringRef Folder, StringRef Name) {
  auto Refuse = [](const Twine &Path) {
    exitOnError(createStringError("'" + Path +
                                  "' was not written by -gen-lit-tests; move "
                                  "it, or name another folder"));
  };
  SmallString<128> Path(Folder);
  sys::path::append(Path, Name);
  StringRef Parent = sys::path::parent_path(Path);
  if (sys::fs::exists(Parent) && !sys::fs::is_directory(Parent))
    Refuse(Parent);
  // JSON has no comments, so the configuration that comes with it is its mark.
  bool IsJSON = Name.ends_with(".json") && sys::fs::is_regular_file(Path);
  if (sys::fs::exists(Path) &&
      !isGenerated(IsJSON ? Folder + "/lit.cfg.py" : Twine(Path)))
    Refuse(Path);
}

/// Removes the tests that an earlier table needed, and leaves the user's own.
static void removeStaleTests(StringRef Folder, const StringSet<> &Written) {
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator
           It(Folder, Code, /*follow_symlinks=*/false),
       End;
       It != End && !Code; It.increment(Code)) {
    StringRef Path = It->path(),
              Parent = sys::path::filename(sys::path::parent_path(Path));
    if (It.level() != 1 || (Parent != "actions" && Parent != "programs") ||
        Written.contains(Path))
      continue;
    if (Path.ends_with(".ll") && isGenerated(Path))
      Code = sys::fs::remove(Path);
  }
  if (Code)
    exitOnError(createFileError(Folder, Code));
}

static void emit(const RecordKeeper &Records, raw_ostream &) {
  Target T = getTarget(Records);
  StringRef Folder = claimOutputPath();
  if (Folder == "-" || Records.getInputFilename() == "-")
    exitOnError(createStringError(
        "-gen-lit-tests needs a table in a file, and a folder after -o"));
  if (VScale < 1 || VScale > 1024)
    exitOnError(createStringError("-vscale must be from 1 to 1024"));
  if (!Seconds)
    exitOnError(createStringError("-timeout must be at least 1"));

  fuzz::LitSuiteOptions Options;
  Options.TablePath = absolute(Records.getInputFilename());
  for (const std::string &Include : getIncludeFolders())
    Options.TableFlags.push_back("-I" + absolute(Include));
  const Table &Source = T.getTable();
  SmallVector<std::string> Features;
  for (auto [I, F] : enumerate(Source.Features))
    Features.push_back(((T.getFeatures() >> I & 1 ? "+" : "-") + F.Name).str());
  if (!Features.empty())
    Options.TableFlags.push_back("--features=" + join(Features, ","));
  std::string Self = sys::fs::getMainExecutable("mvt-tblgen", &Category);
  Options.ToolFolders = {sys::path::parent_path(Self).str(), MVTKIT_LLVM_TOOLS};
  Options.Compile = Compile;
  Options.Run = Run;
  Options.LegalizeFirst = LegalizeFirst;
  Options.Seconds = Seconds;
  Options.DataLayout = DataLayoutText;
  Options.VScale = VScale;

  auto Files = exitOnError(generateLitSuite(T, Options));
  for (const auto &[Name, Text] : Files)
    checkReplaceable(Folder, Name);
  StringSet<> Written;
  for (const auto &[Name, Text] : Files) {
    SmallString<128> Path(Folder);
    sys::path::append(Path, Name);
    StringRef Parent = sys::path::parent_path(Path);
    if (std::error_code Code = sys::fs::create_directories(Parent))
      exitOnError(createFileError(Parent, Code));
    exitOnError(
        writeOutput(Path, [&Text = Text](raw_ostream &OS) { OS << Text; }));
    Written.insert(Path);
  }
  removeStaleTests(Folder, Written);
}

static TableGen::Emitter::Opt
    Registration("gen-lit-tests", emit, "Write a lit suite into the folder -o");
