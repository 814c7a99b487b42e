//===- IRInput.cpp - The IR file that a command works on ------------------===//

#include "IRInput.h"
#include "mvtkit/CodeGen/AutoTarget.h"
#include "mvtkit/Target/Encoding.h"
#include "mvtkit/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace mvtkit;

IRInput::IRInput(std::unique_ptr<MemoryBuffer> Buffer, StringRef DefaultLayout)
    : File(std::move(Buffer)), Name(File->getBufferIdentifier()),
      Contents(File->getBuffer()),
      IsText(!isBitcode(Contents.bytes_begin(), Contents.bytes_end())),
      DefaultLayout(DefaultLayout) {
  Contents.consume_front("\xEF\xBB\xBF");
}

Expected<IRInput &> IRInput::read(StringRef Path, StringRef DefaultLayout) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createStringError("cannot read '" + Path +
                             "': " + File.getError().message());
  // The readers would run the verifier too, and abort where it fails.
  cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(
      0, "", "true");
  auto *Input = new IRInput(std::move(*File), DefaultLayout);
  BuryPointer(Input);
  if (Error E = Input->parse().moveInto(Input->M))
    return E;
  if (Error E = Input->verify())
    return E;
  return *Input;
}

/// Whether \p File starts as bitcode does, and lacks its end. Each block says
/// how long it is, and the last that matters holds the names.
static bool isTruncatedBitcode(MemoryBufferRef File) {
  StringRef Bytes = File.getBuffer();
  if (Bytes.size() < 4)
    return StringRef("BC\xC0").starts_with(Bytes);
  if (!isBitcode(Bytes.bytes_begin(), Bytes.bytes_end()))
    return false;
  auto Modules = expectedToOptional(getBitcodeModuleList(File));
  return !Modules || Modules->empty() || Modules->back().getStrtab().empty();
}

Expected<std::unique_ptr<Module>> IRInput::parse(AsmParserContext *Positions) {
  // The parser already needs the layout, for alignments that are left out. A
  // triple stands for its layout, as it does in opt and llc.
  auto ChooseLayout = [&](StringRef TripleName, StringRef Own) {
    std::string Layout =
        Own.empty() ? Triple(TripleName).computeDataLayout() : Own.str();
    return std::optional(Layout.empty() ? DefaultLayout : Layout);
  };
  SMDiagnostic Problem;
  if (auto Parsed = parseIR({Contents, Name}, Problem, Context,
                            ParserCallbacks(ChooseLayout), Positions))
    return Parsed;
  if (isUTF16(Contents))
    return createStringError(Name + ": error: " + UTF16Complaint);
  if (isTruncatedBitcode(*File))
    return createStringError(
        Name + ": error: the bitcode is truncated or damaged; make it again (" +
        Problem.getMessage() + ")");
  std::string Text;
  raw_string_ostream OS(Text);
  Problem.print(nullptr, OS);
  return createStringError(Text);
}

/// Returns a copy whose debug information, where it had none, points into the
/// text itself.
std::unique_ptr<Module> IRInput::parseWithLines() {
  AsmParserContext Positions;
  std::unique_ptr<Module> Copy = cantFail(parse(&Positions));
  // The parser does not record where declarations are.
  DenseMap<const Function *, unsigned> Declarations;
  unsigned Number = 0;
  for (StringRef Line : split(Contents, '\n'))
    if (++Number; Line.ltrim().starts_with("declare"))
      Declarations[Copy->getFunction(
          Line.split('@').second.split('(').first.trim("\" "))] = Number;

  DIBuilder Builder(*Copy);
  DIFile *Self = Builder.createFile(Name, "");
  for (Function &F : *Copy) {
    std::optional<FileLocRange> Range = Positions.getFunctionLocation(&F);
    unsigned Line = Range ? Range->Start.Line + 1 : Declarations.lookup(&F);
    DISubprogram *Scope =
        Builder.createFunction(Self, "", "", Self, Line, nullptr, Line);
    if (Line && !F.getSubprogram())
      F.setSubprogram(Scope);
    for (Instruction &I : instructions(F))
      if ((Range = Positions.getInstructionLocation(&I)) && !I.getDebugLoc())
        I.setDebugLoc(DILocation::get(Context, Range->Start.Line + 1,
                                      Range->Start.Col + 1, Scope));
  }
  return Copy;
}

/// Finds the place of the verifier's first complaint: a line of text, and then
/// the values that it is about, the culprit last.
std::string IRInput::locateComplaint(StringRef Complaint) {
  if (!IsText)
    return Name.str();
  AsmParserContext Positions;
  std::unique_ptr<Module> Copy = cantFail(parse(&Positions));
  auto Broken = find_if(*Copy, [](const Function &F) {
    return !F.isDeclaration() && verifyFunction(F);
  });
  if (Broken == Copy->end())
    return Name.str();
  StringRef Culprit;
  for (StringRef Line : split(Complaint.split('\n').second, '\n')) {
    if (Line.starts_with("  "))
      Culprit = Line;
    else if (!Line.empty() && isUpper(Line.front()))
      break;
  }
  std::optional<FileLocRange> Range = Positions.getFunctionLocation(&*Broken);
  // Types are numbered anew in the copy, so the original is what is printed.
  Function &Original =
      *std::next(M->begin(), std::distance(Copy->begin(), Broken));
  ModuleSlotTracker Slots(M.get());
  for (auto [I, Twin] : zip(instructions(Original), instructions(*Broken))) {
    std::string Text;
    raw_string_ostream OS(Text);
    I.print(OS, Slots);
    if (Text == Culprit && Positions.getInstructionLocation(&Twin)) {
      Range = Positions.getInstructionLocation(&Twin);
      break;
    }
  }
  return Range ? (Name + ":" + Twine(Range->Start.Line + 1) + ":" +
                  Twine(Range->Start.Col + 1))
                     .str()
               : Name.str();
}

Error IRInput::verify() {
  // As in LLVM's tools, bad debug information costs only itself.
  unsigned Version = getDebugMetadataVersionFromModule(*M);
  if (Version != DEBUG_METADATA_VERSION && StripDebugInfo(*M))
    Context.diagnose(DiagnosticInfoDebugMetadataVersion(*M, Version));
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  bool BrokenDebugInfo = false;
  if (verifyModule(*M, &OS, &BrokenDebugInfo))
    return createStringError(locateComplaint(Complaint) +
                             ": error: the IR is not valid: " + Complaint);
  if (BrokenDebugInfo && StripDebugInfo(*M))
    Context.diagnose(DiagnosticInfoIgnoringInvalidDebugMetadata(*M));
  return Error::success();
}

std::vector<Finding> IRInput::run(Job Work) {
  std::vector<Finding> Findings = Work(*M);
  if (IsText &&
      any_of(Findings, [&](const Finding &F) { return F.Location == Name; })) {
    std::unique_ptr<Module> Copy = parseWithLines();
    for (auto [Plain, Located] : zip(Findings, Work(*Copy)))
      Plain.Location = Located.Location;
    BuryPointer(std::move(Copy));
  }
  return Findings;
}

Error mvtkit::toError(ArrayRef<Finding> Findings) {
  std::string Text;
  raw_string_ostream OS(Text);
  interleave(Findings, OS, [&](const Finding &F) { F.print(OS); }, "\n");
  return Text.empty() ? Error::success() : createStringError(Text);
}

LegalizeFlags::LegalizeFlags(Command &C)
    : Table(C), Input(cl::Positional, cl::Required, cl::sub(C),
                      cl::desc("<.ll or .bc file, or - for standard input>")),
      KeepSignatures("keep-signatures", cl::sub(C),
                     cl::desc("Keep the signatures that other modules can see, "
                              "even where the table splits them")),
      SplitSignatures("split-signatures", cl::sub(C),
                      cl::desc("Split them as the table says, even where the "
                               "module is for another architecture")),
      FunctionFeatures("function-features", cl::sub(C),
                       cl::desc("Add each function's \"target-features\"")) {}

Expected<LegalizeFlags::Task> LegalizeFlags::load() const {
  LegalizeOptions Options;
  Options.KeepSignatures = KeepSignatures;
  Options.SplitSignatures = SplitSignatures;
  Options.FunctionFeatures = FunctionFeatures;
  if (Error E = Options.verify())
    return E;
  std::optional<Target> T;
  if (Table.Name != AutoTargetName)
    if (Error E = Table.load().moveInto(T))
      return E;
  Expected<IRInput &> Read = IRInput::read(Input, T ? T->getDataLayout() : "");
  if (!Read)
    return Read.takeError();
  const Module &M = Read->module();
  if (!M.getTargetTriple().empty() && (!T || isImported(*T)))
    registerBackends();
  if (Error E = T ? followProcessors(M, *T, Options)
                  : importForModule(M, Table.Features, Options).moveInto(T))
    return E;
  return Task{*Read, std::move(*T), std::move(Options)};
}
