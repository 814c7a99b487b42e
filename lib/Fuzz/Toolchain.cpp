//===- Toolchain.cpp - A user's compiler and emulator ---------------------===//

#include "mvtkit/Fuzz/Toolchain.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/RuntimeLibcalls.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace mvtkit::fuzz;

/// The line of \p Log that is most likely to say what went wrong.
static StringRef findComplaint(StringRef Log) {
  for (StringRef Line : split(Log, '\n'))
    if (Line.contains_insensitive("error") ||
        Line.contains_insensitive("undefined"))
      return Line.trim();
  return Log.starts_with("PLEASE submit") ? "" : Log.split('\n').first.trim();
}

static Error execute(StringRef Who, StringRef Command, ArrayRef<StringRef> Args,
                     StringRef LogPath, unsigned Seconds) {
  // `timeout` ends the command's own children too.
  std::string Script = ("ulimit -c 0; export LLVM_DISABLE_SYMBOLIZATION=1; "
                        "exec timeout -s KILL " +
                        Twine(Seconds) + " sh -c \"$0\" sh \"$@\"")
                           .str();
  std::string Line = (Command + " \"$@\"").str();
  SmallVector<StringRef> Words{"sh", "-c", Script, Line};
  append_range(Words, Args);
  auto Start = std::chrono::steady_clock::now();
  int Status = sys::ExecuteAndWait("/bin/sh", Words, std::nullopt,
                                   {StringRef(), LogPath, LogPath});
  if (!Status)
    return Error::success();
  if (std::chrono::steady_clock::now() - Start >= std::chrono::seconds(Seconds))
    return createStringError(Who + " did not end in " + Twine(Seconds) + " s");
  auto Log = MemoryBuffer::getFile(LogPath);
  StringRef Said =
      Log ? findComplaint((*Log)->getBuffer()).take_front(200) : "";
  std::string How = Status < 0 || Status > 128
                        ? " crashed"
                        : " exited with " + itostr(Status);
  return createStringError(Who + How + (Said.empty() ? "" : ": ") + Said);
}

static Compiled measure(MemoryBufferRef Output) {
  Compiled Result;
  StringRef Text = Output.getBuffer();
  if (auto Object =
          expectedToOptional(object::ObjectFile::createObjectFile(Output))) {
    for (const object::SectionRef &Section : (*Object)->sections())
      Result.Size += Section.isText() ? Section.getSize() : 0;
  } else {
    for (StringRef Line : split(Text, '\n'))
      Result.Size += !Line.trim().empty() && isSpace(Line[0]) &&
                     !StringRef(".#;/!|{}").contains(Line.ltrim()[0]);
  }
  auto InName = [](char C) { return isAlnum(C) || C == '_'; };
  while (!(Text = Text.drop_until(InName)).empty()) {
    StringRef Name = Text.take_while(InName);
    Text = Text.drop_front(Name.size());
    if (!RTLIB::RuntimeLibcallsInfo::lookupLibcallImplName(Name).empty())
      Result.Routines.emplace(Name);
  }
  return Result;
}

Expected<Compiled> Toolchain::build(const Module &M, bool AndRun) const {
  SmallString<128> Folder;
  if (std::error_code EC = sys::fs::createUniqueDirectory("mvt", Folder))
    return createStringError("cannot make a temporary folder: " + EC.message());
  scope_exit Remove([&] { (void)sys::fs::remove_directories(Folder); });
  std::string In = (Folder + "/case.bc").str(), Out = (Folder + "/case").str(),
              Log = (Folder + "/log").str();
  if (Error E = writeToOutput(In, [&](raw_ostream &OS) {
        WriteBitcodeToFile(M, OS);
        return Error::success();
      }))
    return E;
  if (Error E = execute("the compiler", Compile, {In, "-o", Out}, Log, Seconds))
    return E;
  auto Output = MemoryBuffer::getFile(Out);
  if (!Output)
    return createStringError("the compiler wrote no output");
  if (AndRun)
    if (Error E = execute("the program", Run, {Out}, Log, Seconds))
      return E;
  return measure(**Output);
}
