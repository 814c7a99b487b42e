//===- Tool.cpp - Start-up, errors and output of the tools ----------------===//

#include "Tool.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TableGen/Error.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace mvtkit;

static const char *ProgramPath = "mvt";

static StringRef getToolName() { return sys::path::filename(ProgramPath); }

/// LLVM's default would abort, which is no way to say that the input is bad.
static void exitOnFatalError(void *, const char *Reason, bool) {
  WithColor::error(errs(), getToolName()) << Reason << '\n';
  sys::RunInterruptHandlers();
  _exit(1);
}

/// Runs when libLLVM has registered its options and the program has not.
__attribute__((constructor(101))) static void hideOptionsOfLLVM() {
  for (auto &[Name, Option] : cl::getRegisteredOptions())
    if (Name != "help" && Name != "version")
      Option->setHiddenFlag(cl::ReallyHidden);
}

void mvtkit::printVersion(raw_ostream &OS) {
  OS << "MVTKit " MVTKIT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
}

void mvtkit::startTool(int Argc, char **Argv, StringRef Overview) {
  ProgramPath = Argv[0];
  install_fatal_error_handler(exitOnFatalError);
  install_bad_alloc_error_handler([](void *, const char *, bool) {
    exitOnFatalError(nullptr, "out of memory", false);
  });
  install_out_of_memory_new_handler();

  cl::SetVersionPrinter(printVersion);
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
}

/// Takes the error from \p OS, which would otherwise abort when destroyed.
static std::error_code takeError(raw_fd_ostream &OS) {
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

static Error cannotWrite(StringRef Path, std::error_code EC) {
  if (!EC)
    return Error::success();
  return createStringError(
      "cannot write " + (Path == "-" ? "standard output" : "'" + Path + "'") +
      ": " + EC.message());
}

int mvtkit::finishTool(int Status) {
  if (Error E = cannotWrite("-", takeError(outs())))
    return reportError(std::move(E));
  return Status;
}

Error mvtkit::alreadyReported() { return createStringError(""); }

int mvtkit::reportError(Error E) {
  outs().flush();
  handleAllErrors(std::move(E), [](const ErrorInfoBase &Info) {
    std::string Message = Info.message();
    if (Message.empty())
      return;
    auto [Location, Text] = StringRef(Message).split(": error: ");
    if (Text.empty())
      Text = std::exchange(Location, getToolName());
    WithColor::error(errs(), Location) << Text.rtrim() << '\n';
  });
  return 1;
}

static std::string GuardMessage;

ParserGuard::ParserGuard(StringRef Path) {
  GuardMessage =
      (Path + ": error: TableGen cannot evaluate this file; look for "
              "a class that refers to itself, or very deep nesting\n")
          .str();
  static char Memory[1 << 16];
  stack_t Stack = {};
  Stack.ss_sp = Memory;
  Stack.ss_size = sizeof(Memory);
  sigaltstack(&Stack, nullptr);
  struct sigaction Handler = {};
  Handler.sa_flags = SA_ONSTACK;
  Handler.sa_handler = [](int) {
    // It can also lose its way after an error that it has reported.
    if (!ErrorsPrinted)
      (void)!write(STDERR_FILENO, GuardMessage.data(), GuardMessage.size());
    _exit(1);
  };
  sigaction(SIGSEGV, &Handler, &Earlier);
}

ParserGuard::~ParserGuard() { sigaction(SIGSEGV, &Earlier, nullptr); }

std::vector<std::string> mvtkit::getStandardIncludeDirs() {
  // The build tree is laid out as the installed one is.
  std::string Program = sys::fs::getMainExecutable(ProgramPath, &ProgramPath);
  SmallString<128> Folder = sys::path::parent_path(Program);
  sys::path::append(Folder, "..", "include");
  sys::path::remove_dots(Folder, true);
  return {Folder.str().str(), (Folder + "/mvtkit/targets").str()};
}

static std::vector<std::string> Inputs;

void mvtkit::protectInput(StringRef Path) { Inputs.push_back(Path.str()); }

Error mvtkit::writeOutput(StringRef Path,
                          function_ref<void(raw_ostream &)> Write) {
  if (Path == "-" || Path == "/dev/stdout") {
    Write(outs());
    return cannotWrite("-", takeError(outs()));
  }

  // A device, a pipe, an open descriptor or a link to nothing must not be
  // replaced, and has no earlier output to lose.
  sys::fs::file_status Earlier;
  bool Exists = !sys::fs::status(Path, Earlier);
  if (sys::fs::is_regular_file(Earlier) && any_of(Inputs, [&](StringRef Input) {
        return sys::fs::equivalent(Input, Path);
      }))
    return createStringError("'" + Path +
                             "' is an input; write the output elsewhere");
  bool IsDescriptor = Path == "/dev/stderr" || Path.starts_with("/dev/fd/") ||
                      Path.starts_with("/proc/self/fd/");
  if (Exists ? IsDescriptor || !sys::fs::is_regular_file(Earlier)
             : sys::fs::is_symlink_file(Path)) {
    std::error_code EC;
    raw_fd_ostream OS(Path, EC, sys::fs::OF_Append);
    if (EC)
      return cannotWrite(Path, EC);
    Write(OS);
    return cannotWrite(Path, takeError(OS));
  }

  // A link keeps pointing at the file, which keeps its permissions.
  SmallString<128> Real = Path;
  if (Exists) {
    if (std::error_code EC = sys::fs::access(Path, sys::fs::AccessMode::Write))
      return cannotWrite(Path, EC);
    if (std::error_code EC = sys::fs::real_path(Path, Real))
      return cannotWrite(Path, EC);
  }
  SmallString<128> Model = sys::path::parent_path(Real);
  sys::path::append(Model,
                    ".mvt-" + Twine(getpid()) + "-" +
                        Twine::utohexstr(sys::Process::GetRandomNumber()));
  std::error_code EC;
  raw_fd_ostream OS(Model, EC, sys::fs::CD_CreateNew);
  if (EC)
    return cannotWrite(Path, EC);
  sys::RemoveFileOnSignal(Model);
  // Past a limit on file size, let the write fail instead of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  Write(OS);
  OS.close();
  EC = takeError(OS);
  if (!EC && Exists)
    EC = sys::fs::setPermissions(Model, Earlier.permissions());
  if (!EC)
    EC = sys::fs::rename(Model, Real);
  if (EC)
    (void)sys::fs::remove(Model);
  sys::DontRemoveFileOnSignal(Model);
  return cannotWrite(Path, EC);
}
