//===- Parser.cpp - Runs LLVM's TableGen parser on a user's file ----------===//

#include "llvm/TableGen/Parser.h"
#include "mvtkit/TableGen/Reader.h"
#include "mvtkit/Target/Encoding.h"
#include "mvtkit/Target/Suggest.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
using namespace mvtkit;

namespace {

/// The parser takes no macros, so it starts in a buffer that defines them and
/// includes the user's file under this name, which needs no escaping.
constexpr StringLiteral MainFile = "<input>";
constexpr StringLiteral Prelude = "<command line>";
constexpr unsigned MaxIncludes = 4096;

/// Drops the byte-order mark that editors add and the lexer rejects.
std::unique_ptr<MemoryBuffer> decode(std::unique_ptr<MemoryBuffer> Buffer) {
  StringRef Text = Buffer->getBuffer();
  std::string Converted;
  if (ArrayRef Bytes(Text.data(), Text.size());
      hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  else if (!Text.consume_front("\xEF\xBB\xBF"))
    return Buffer;
  return MemoryBuffer::getMemBufferCopy(Text, Buffer->getBufferIdentifier());
}

class LoadedFile : public vfs::File {
public:
  explicit LoadedFile(std::unique_ptr<MemoryBuffer> Buffer)
      : Buffer(decode(std::move(Buffer))) {}
  ErrorOr<vfs::Status> status() override { return vfs::Status(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                   bool) override {
    return std::move(Buffer);
  }
  std::error_code close() override { return {}; }

private:
  std::unique_ptr<MemoryBuffer> Buffer;
};

/// The files as the parser sees them.
class Sources : public vfs::ProxyFileSystem {
public:
  explicit Sources(std::unique_ptr<MemoryBuffer> Main)
      : ProxyFileSystem(vfs::getRealFileSystem()), Main(std::move(Main)) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (Main && Path.str() == MainFile)
      return std::make_unique<LoadedFile>(std::move(Main));
    if (isExhausted())
      return std::errc::too_many_files_open;
    auto Buffer = MemoryBuffer::getFile(Path);
    if (!Buffer)
      return Buffer.getError();
    ++Includes;
    return std::make_unique<LoadedFile>(std::move(*Buffer));
  }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForReadBinary(const Twine &Path) override {
    return openFileForRead(Path);
  }

  bool isExhausted() const { return Includes >= MaxIncludes; }

private:
  std::unique_ptr<MemoryBuffer> Main;
  unsigned Includes = 0;
};

/// Prints the parser's diagnostics, with remedies, at the user's own lines.
class Reporter {
public:
  Reporter(const RecordKeeper &Records, const Sources &Files)
      : Records(Records), Files(Files) {}

  static void handle(const SMDiagnostic &D, void *Self) {
    static_cast<Reporter *>(Self)->report(D);
  }

private:
  void report(const SMDiagnostic &D) {
    std::string Message = D.getMessage().str();
    StringRef Text = D.getMessage();
    // A failed assertion comes in two parts: its text, at the class, and then
    // the record that failed it.
    if (Text.consume_front("assertion failed: ")) {
      Assertion = Text.str();
      return;
    }
    if (Text == "assertion failed in this record" && !Assertion.empty())
      Message = std::exchange(Assertion, "");
    else if (!Assertion.empty())
      WithColor::error() << std::exchange(Assertion, "") << '\n';
    else if (D.getKind() == SourceMgr::DK_Error) {
      // After a syntax error the parser only reports that it is lost.
      if (std::exchange(Lost, true))
        return;
      Message += getRemedy(D);
    }
    SMDiagnostic(*D.getSourceMgr(), D.getLoc(), D.getFilename(), D.getLineNo(),
                 D.getColumnNo(), D.getKind(), Message, D.getLineContents(),
                 D.getRanges())
        .print(nullptr, errs());
  }

  std::string getRemedy(const SMDiagnostic &D) const {
    StringRef Message = D.getMessage();
    StringRef Name = Message.split('\'').second.split('\'').first;
    // With a byte-order mark it would have been decoded.
    const SourceMgr &Texts = *D.getSourceMgr();
    if (unsigned File = Texts.FindBufferContainingLoc(D.getLoc());
        File && isUTF16(Texts.getMemoryBuffer(File)->getBuffer()))
      return ("; " + UTF16Complaint).str();
    if (Message.starts_with_insensitive("could not find include file"))
      return Files.isExhausted()
                 ? "; it includes itself, so guard it with #ifndef"
                 : "; name its folder with -I";
    if (Message.contains("not convertible to 'Operation"))
      return "; a rule takes a list of operations and then a list of types";
    if (Message.contains("; expected type list<"))
      return "; write a list in square brackets, even with one entry";
    if (Message == "expected ']' at end of list value")
      return "; is a comma missing?";
    if (Message.starts_with("def already exists"))
      return "; choose another name";

    bool IsClass = Message.starts_with("Couldn't find class") ||
                   Message.starts_with("Expected a class name");
    bool IsValue = Message.starts_with("Variable not defined");
    if ((IsClass || IsValue) && !Records.getClass("ValueType"))
      return "; start the file with: include \"mvtkit/Target.td\"";
    if (IsClass)
      return suggest(
          Name, SmallVector<StringRef>(make_first_range(Records.getClasses())));
    if (IsValue)
      return getRemedyForValue(Name,
                               D.getLineContents().substr(D.getColumnNo()));

    SmallVector<StringRef> Fields;
    if (const Record *Class = Records.getClass("Target");
        Class && Message.starts_with("Value '") &&
        Message.ends_with("' unknown!"))
      for (const RecordVal &Field : Class->getValues())
        if (!Field.isTemplateArg())
          Fields.push_back(Field.getName());
    return suggest(Name, Fields);
  }

  /// \p Name is not defined, and \p Rest is the line from there on.
  std::string getRemedyForValue(StringRef Name, StringRef Rest) const {
    if (Name == "i0")
      return "; an integer has at least one bit";
    if (auto Type = expectedToOptional(VT::parse(Name)))
      return "; write this type as " + spell(*Type);
    StringRef Meant = StringSwitch<StringRef>(Name)
                          .Case("half", "f16")
                          .Case("bfloat", "bf16")
                          .Case("float", "f32")
                          .Case("double", "f64")
                          .Case("fp128", "f128")
                          .Case("ptr", "p0")
                          .Default("");
    // It may be an operation as IR, SelectionDAG or a library spells it.
    StringRef Dotted = Rest.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
    for (const std::string &Spelling :
         {Dotted.str(), join(split(Name, '_'), ".")})
      if (auto O = expectedToOptional(parseOp(Spelling)))
        Meant = getInfo(*O).Name;
    for (Op O : allOps())
      if (Meant.empty() && getInfo(O).LibCall == Name)
        Meant = getInfo(O).Name;
    if (!Meant.empty())
      return ("; did you mean '" + Meant + "'?").str();

    SmallVector<StringRef> Names(make_first_range(Records.getDefs()));
    append_range(Names, make_first_range(Records.getGlobals()));
    std::string Nearest = suggest(Name, Names);
    return Nearest.empty() ? "; define it above, or see 'mvt op' and 'mvt "
                             "type' for the names there are"
                           : Nearest;
  }

  /// How a table writes a type that has no record.
  std::string spell(VT Type) const {
    if (Records.getDef(Type.getName()))
      return Type.getName();
    if (Type.isVector())
      return (Type.isScalableVT() ? "ScalableVec<" : "Vec<") +
             utostr(Type.getVectorMinNumElements()) + ", " +
             spell(Type.getScalarType()) + ">";
    if (Type.isPointer())
      return "Ptr<" + utostr(Type.getAddressSpace()) + ">";
    return "Int<" + utostr(Type.getScalarSizeInBits()) + ">";
  }

  const RecordKeeper &Records;
  const Sources &Files;
  std::string Assertion;
  bool Lost = false;
};

} // namespace

bool mvtkit::parseRecords(StringRef Path, const ParseOptions &Options,
                          RecordKeeper &Records) {
  auto Main = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Main) {
    WithColor::error(errs(), Path)
        << "cannot read the file: " << Main.getError().message() << '\n';
    return false;
  }
  std::string Name = (*Main)->getBufferIdentifier().str();

  std::string Start;
  for (const std::string &Macro : Options.Macros)
    Start += "#define " + Macro + "\n";
  Start += ("include \"" + MainFile + "\"\n").str();
  std::vector<std::string> Folders = Options.IncludeDirs;
  Folders.insert(Folders.begin(), sys::path::parent_path(Path).str());

  auto Files = makeIntrusiveRefCnt<Sources>(std::move(*Main));
  Reporter Report(Records, *Files);
  SourceMgr Input(Files);
  Input.setIncludeDirs(Folders);
  Input.setDiagHandler(Reporter::handle, &Report);
  Input.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Start, Prelude), {});

  // A failed assertion is counted, but does not fail the parse.
  unsigned ErrorsBefore = ErrorsPrinted;
  bool Failed = TableGenParseFile(Input, Records);
  if (!Failed)
    SrcMgr.takeSourceBuffersFrom(Input);
  // Later errors need not say that the prelude included the file.
  SrcMgr.setDiagHandler(
      [](const SMDiagnostic &D, void *) { D.print(nullptr, errs()); });
  Records.saveInputFilename(Name);
  return !Failed && ErrorsPrinted == ErrorsBefore;
}

std::vector<std::string> mvtkit::getParsedFiles() {
  SetVector<StringRef> Files;
  // The first buffer is the prelude.
  for (unsigned I = 2; I <= SrcMgr.getNumBuffers(); ++I)
    Files.insert(SrcMgr.getMemoryBuffer(I)->getBufferIdentifier());
  Files.remove("<stdin>");
  return {Files.begin(), Files.end()};
}
