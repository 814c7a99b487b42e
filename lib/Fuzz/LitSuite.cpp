//===- LitSuite.cpp - A ready lit suite for a table -----------------------===//
//
// Patterns pin what the table decides and nothing of how an expansion is
// written, so that they outlast a release. Programs check values.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/LitSuite.h"
#include "mvtkit/Fuzz/CheckedProgram.h"
#include "mvtkit/Fuzz/Generator.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// The first line of each test in a suite.
static constexpr StringLiteral LitSuiteMark =
    "; Written by mvt-tblgen -gen-lit-tests.\n";

static constexpr StringLiteral Configuration =
    R"py("""Written by mvt-tblgen -gen-lit-tests. The settings are in suite.json.

lit -Dllc=COMMAND -Drun=COMMAND overrides the commands of the backend.
"""

import json
import os
import shlex

import lit.formats

config.test_source_root = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(config.test_source_root, "suite.json"), encoding="utf-8") as file:
    suite = json.load(file)

config.name = suite["name"]
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.environment.update(os.environ)
config.environment["PATH"] = os.pathsep.join(suite["path"] + [os.environ["PATH"]])

# These go through the environment, where lit cannot take them for its own syntax.
backend = []
for name in "llc", "run":
    command = lit_config.params.get(name, suite[name])
    backend += [f"--{name}={command}"] if command else []
backend = f'sh -c "$SUITE_mvt" mvt fuzz {shlex.join(backend + suite["backend"])}' * bool(backend)
for name, text in {
    "mvt": 'mvt "$@" ' + shlex.join(["--target", suite["table"]] + suite["flags"]),
    "diff": 'mvt diff --exit-code "$@" ' + shlex.join([suite["table"]] + suite["flags"]),
    "backend": (backend or "true") + ' "$@"',
}.items():
    config.environment["SUITE_" + name] = text
    config.substitutions.append(("%{" + name + "}", f'sh -c "$SUITE_{name}" {name}'))

# lit pastes paths unquoted, so the shell names the test's folder, in which it starts.
config.substitutions.append(("%{self}", '"$PWD/%{s:basename}"'))
config.substitutions.append(("%{temp}", '"$PWD/Output/%{s:basename}.tmp"'))
)py";

namespace {

class SuiteWriter {
public:
  SuiteWriter(const Target &T, const LitSuiteOptions &Options)
      : T(T), Options(Options),
        Layout(T.getDataLayout().empty() ? Options.DataLayout
                                         : T.getDataLayout()) {}

  void writeLayouts(ArrayRef<VT> Types);
  void writeActions(VT Type);
  void writeProgram(const Twine &Name, CheckedProgram &All);
  void writePrograms(const Twine &Name, unsigned Count,
                     function_ref<std::optional<Case>(unsigned)> Make);

  LLVMContext Context;
  std::map<std::string, std::string> Files;

private:
  std::unique_ptr<Module> createModule();
  /// The text of the function \p Name once \p M is legal, if it can be made so.
  std::optional<std::string> legalized(const Module &M, StringRef Name);
  void writeAction(Module &All, FunctionComments &Notes, const OpUse &U);
  void write(const Twine &Path, StringRef Head, Module &M,
             FunctionComments *Notes);

  const Target &T;
  const LitSuiteOptions &Options;
  std::string Layout;
};

} // namespace

std::unique_ptr<Module> SuiteWriter::createModule() {
  auto M = std::make_unique<Module>("", Context);
  M->setDataLayout(Layout);
  return M;
}

std::optional<std::string> SuiteWriter::legalized(const Module &M,
                                                  StringRef Name) {
  std::unique_ptr<Module> Copy = CloneModule(M);
  LegalizeOptions How;
  How.KeepSignatures = true;
  if (errorToBool(legalize(*Copy, T, How).takeError()))
    return std::nullopt;
  return to_string(*Copy->getFunction(Name));
}

void SuiteWriter::write(const Twine &Path, StringRef Head, Module &M,
                        FunctionComments *Notes) {
  raw_string_ostream OS(Files[Path.str()]);
  M.setModuleIdentifier("");
  M.setSourceFileName("");
  OS << LitSuiteMark << Head;
  M.print(OS, Notes);
}

static constexpr StringLiteral PatternRun =
    "; RUN: %{mvt} legalize --keep-signatures -S %{self} -o %{temp}.ll\n"
    "; RUN: FileCheck %{self} --input-file %{temp}.ll\n";

/// A FileCheck pattern for a line of IR, whatever its values are named.
static std::string withoutNames(StringRef Line) {
  Regex Name("%[-a-zA-Z0-9$._]+");
  std::string Pattern =
      Line.drop_front(Line.contains(" = ") ? Line.find("= ") : 0).trim().str();
  while (Name.match(Pattern))
    Pattern = Name.sub("{{.*}}", Pattern);
  return Pattern;
}

/// The first line of \p Text that \p Pattern matches, or an empty one.
static StringRef findLine(StringRef Text, StringRef Pattern) {
  std::string Expression;
  for (StringRef Part : split(Pattern, "{{.*}}"))
    Expression += Regex::escape(Part) + ".*";
  Regex Matcher(Expression);
  for (StringRef Line : split(Text, '\n'))
    if (Matcher.match(Line))
      return Line;
  return "";
}

void SuiteWriter::writeLayouts(ArrayRef<VT> Types) {
  auto Define = [&](Module &M, VT Type) {
    llvm::Type *Ty = TypeMap(Context).getType(Type);
    Function *F = Function::Create(
        FunctionType::get(llvm::Type::getVoidTy(Context), Ty, false),
        Function::InternalLinkage, Type.getName(), M);
    ReturnInst::Create(Context, BasicBlock::Create(Context, "", F));
    return F;
  };
  std::unique_ptr<Module> All = createModule();
  FunctionComments Notes;
  for (VT Type : Types) {
    std::unique_ptr<Module> One = createModule();
    std::optional<std::string> Text =
        legalized(*One, Define(*One, Type)->getName());
    if (!Text)
      continue;
    StringRef Line = findLine(*Text, "define ").rsplit(')').first;
    std::string Pattern = withoutNames(Line.substr(Line.find('@')));
    // Each name stands for one word, so that no part can go unseen.
    std::string Exact = join(split(Pattern, "{{.*}}"), "{{[^ ]+}}");
    Notes.Text[Define(*All, Type)] = "; CHECK-DAG: " + Exact + ")\n";
  }
  write("layouts.ll",
        ("; The parts of each type, as a function's parameters.\n" + PatternRun)
            .str(),
        *All, &Notes);
}

/// The instruction that \p Instance is known by. In a pattern, that is the
/// first that does more than extend.
static const Instruction &findLandmark(const Function &Instance) {
  const BasicBlock &Body = Instance.front();
  return Body.size() <= 2 ? Body.front()
                          : *find_if_not(Body, IsaPred<ZExtInst, SExtInst>);
}

void SuiteWriter::writeAction(Module &All, FunctionComments &Notes,
                              const OpUse &U) {
  const OpInfo &Info = getInfo(U.Operation);
  std::string Name = ("test." + Info.Name).str();
  if (U.Constant)
    Name += ".by." + toString(*U.Constant, 10, /*Signed=*/true);
  auto Create = [&](Module &M) {
    Function *F = U.From.isValid()
                      ? createInstance(M, Name, U.Operation, U.From, U.Type)
                      : createInstance(M, Name, U.Operation, U.Type);
    return F && (!U.Constant ||
                 setLastOperand(F->front().front(), U.Constant->getSExtValue()))
               ? F
               : nullptr;
  };
  std::unique_ptr<Module> One = createModule();
  Function *F = Create(*One);
  std::optional<std::string> Text = F ? legalized(*One, Name) : std::nullopt;
  if (!Text)
    return;

  // Look for the operation itself, then on a wider type, then for a routine.
  const Instruction &I = findLandmark(*F);
  SmallVector<std::string> Patterns{withoutNames(to_string(I))};
  if (const OpInfo &Row = getInfo(getOp(I));
      Row.Kind == OpKind::Integer || Row.Kind == OpKind::Float)
    Patterns.push_back(Row.IntrinsicID ? ("@" + Row.IRName + ".").str()
                                       : formatv("= {0} ", I.getOpcodeName()));
  if (!Info.LibCall.empty())
    Patterns.push_back(
        formatv("@{0}{1}", Info.InCLibrary ? "" : "__", Info.LibCall));
  StringRef Body = StringRef(*Text).split("{\n").second;
  std::string &Note = Notes.Text[Create(All)];
  Note =
      formatv("; {0}\n; CHECK-LABEL: @{1}(\n", getName(T.getOutcome(U)), Name);
  for (const std::string &Pattern : Patterns) {
    StringRef Line = findLine(Body, Pattern);
    if (Line.empty()) {
      Note += "; CHECK-NOT: " + Pattern + "\n";
    } else if (T.getOutcome(U) != Action::Expand) {
      Note += "; CHECK: " + withoutNames(Line.split(" #").first) + "\n";
      break;
    }
  }
  Note += "; CHECK: {{^[}]}}\n";
}

void SuiteWriter::writeActions(VT Type) {
  std::unique_ptr<Module> All = createModule();
  FunctionComments Notes;
  for (Op O : getFuzzedOps({})) {
    if (getInfo(O).Structural)
      continue;
    if (getInfo(O).TwoTypes && getInfo(O).isPattern()) {
      const VT *From = find_if(T.getRegisterTypes(), [&](VT Narrow) {
        return T.getAction(O, Type, Narrow) <= Action::Custom;
      });
      if (From != T.getRegisterTypes().end())
        writeAction(*All, Notes, {O, Type, *From});
    } else if (T.isRegisterType(Type) ||
               T.getOutcome({O, Type}) != Action::Expand ||
               T.findRewrite({O, Type})) {
      writeAction(*All, Notes, {O, Type});
    }
    for (int64_t Number : T.getConstants(O, Type)) {
      APInt Constant(64, Number, /*isSigned=*/true);
      writeAction(*All, Notes, {O, Type, {}, &Constant});
    }
  }
  if (!Notes.Text.empty())
    write(
        "actions/" + Type.getName() + ".ll",
        ("; What becomes of each operation on one type.\n" + PatternRun).str(),
        *All, &Notes);
}

void SuiteWriter::writePrograms(
    const Twine &Name, unsigned Count,
    function_ref<std::optional<Case>(unsigned)> Make) {
  // A program's data takes a small part of what pointers can reach.
  uint64_t Room =
      maxUIntN(std::min(DataLayout(Layout).getIndexSizeInBits(0), 64u)) / 8;
  uint64_t Used = 0;
  unsigned Written = 0;
  std::optional<CheckedProgram> All;
  auto Flush = [&] {
    writeProgram(++Written == 1 ? Name.str()
                                : (Name + "-" + Twine(Written)).str(),
                 *All);
    All.reset();
    Used = 0;
  };
  for (unsigned Index = 0; Index != Count; ++Index) {
    std::optional<Case> C = Make(Index);
    if (!C)
      continue;
    C->Program->setTargetTriple({});
    C->Program->setDataLayout(Layout);
    if (errorToBool(legalize(*CloneModule(*C->Program), T).takeError()))
      continue;
    std::optional<CheckedCase> Checked = evaluate(std::move(*C));
    if (!Checked)
      continue;
    uint64_t Bytes = 3 * Checked->Runs.size() * Checked->Runs[0].Before.size();
    if (All && Used + Bytes > Room)
      Flush();
    if (!All)
      All.emplace(Context, Layout);
    Used += Bytes;
    All->add(std::move(*Checked), "test." + utostr(Index));
  }
  if (All)
    Flush();
}

void SuiteWriter::writeProgram(const Twine &Name, CheckedProgram &All) {
  raw_string_ostream OS(Files[("programs/" + Name + ".ll").str()]);
  OS << LitSuiteMark
     << "; Returns 0 if all results are those of the reference evaluator.\n"
        "; RUN: %{mvt} legalize %{self} -o %{temp}.bc\n"
        "; RUN: %{mvt} check %{temp}.bc\n"
     << "; RUN: %{mvt} eval --vscale " << Options.VScale << " %{temp}.bc\n"
     << "; RUN: %{backend} --replay %{self} -o %{temp}\n";
  All.print(OS);
}

bool mvtkit::fuzz::isGeneratedSuiteFile(StringRef Text) {
  return Text.starts_with(LitSuiteMark) ||
         Text.starts_with(Configuration.take_front(Configuration.find('.')));
}

Expected<std::map<std::string, std::string>>
mvtkit::fuzz::generateLitSuite(const Target &T,
                               const LitSuiteOptions &Options) {
  if (Error E = DataLayout::parse(Options.DataLayout).takeError())
    return createStringError("bad data layout: " + toString(std::move(E)));
  if (Options.Compile.empty() && !Options.Run.empty())
    return createStringError("a command that runs needs one that compiles");

  // The types that the table names, and those that lie awkwardly beside them.
  SmallSetVector<VT, 32> Named, Types;
  Named.insert_range(T.getRegisterTypes());
  for (const Rule &R : T.getTable().Rules)
    if ((R.Act >= Action::LibCall && !R.UpTo) ||
        T.getTable().isBeyondRegisters(R))
      Named.insert_range(R.Types);
  for (const Formula &F : T.getRewrites())
    Named.insert(F.Type);
  Named.remove_if(
      [](VT Type) { return !Type.isInteger() && !Type.isFloatingPoint(); });
  Types = Named;
  Types.insert_range(ArrayRef<VT>{VT::i1, VT::i8, VT::i16, VT::i32, VT::i64,
                                  VT::i128, VT::f16, VT::f32, VT::f64, VT::v3i8,
                                  VT::v4i32});
  for (VT Type : T.getRegisterTypes()) {
    if (Type.isScalarInteger())
      Types.insert(VT::getIntegerVT(2 * Type.getScalarSizeInBits() + 1));
    else if (Type.isFixedLengthVector())
      Types.insert(VT::getVectorVT(Type.getScalarType(),
                                   2 * Type.getVectorMinNumElements() - 1));
  }

  SuiteWriter Writer(T, Options);
  SmallSetVector<VT, 32> Laid = Types;
  for (const Preference &P : T.getTable().Preferences)
    Laid.insert_range(P.Types);
  Writer.writeLayouts(Laid.getArrayRef());
  for (VT Type : Named)
    Writer.writeActions(Type);

  // Pointers and aggregates would tie the values to more than the byte order,
  // and atomics and transcendentals to a library.
  GeneratorOptions Kinds;
  Kinds.Kinds = 1 << Integers | 1 << Vectors | 1 << Floats;
  Kinds.VScale = Options.VScale;
  Kinds.DataLayout = Options.DataLayout.empty() ? "e" : Options.DataLayout;
  Kinds.Only = getFuzzedOps(Kinds);
  erase_if(Kinds.Only,
           [](Op O) { return getInfo(O).Kind == OpKind::Transcendental; });
  Generator Programs(Kinds);
  // Where vector types are many, they share the operations out.
  unsigned Shares = divideCeil(count_if(Types, std::mem_fn(&VT::isVector)), 4);
  unsigned Turn = 0;
  for (VT Type : Types) {
    Turn += Type.isVector();
    Writer.writePrograms(Type.getName(), Kinds.Only.size(),
                         [&](unsigned I) -> std::optional<Case> {
                           if (Type.isVector() && (I + Turn) % Shares)
                             return std::nullopt;
                           return Programs.generateOne(Writer.Context, T,
                                                       Kinds.Only[I], Type, I);
                         });
  }
  // What only a constant or a second type brings out, such as a rewrite.
  std::vector<std::pair<Op, VT>> Special;
  for (const Formula &F : T.getRewrites())
    Special.push_back({F.Operation, F.From.isValid() ? F.From : F.Type});
  for (VT Type : Named)
    for (Op O : Kinds.Only)
      if (!T.getConstants(O, Type).empty())
        Special.push_back({O, Type});
  constexpr unsigned Tries = 8;
  Writer.writePrograms("special", Special.size() * Tries, [&](unsigned I) {
    auto [O, Type] = Special[I / Tries];
    return Programs.generateOne(Writer.Context, T, O, Type, I);
  });
  Kinds.Kinds = 1 << Integers;
  Generator Mixed(Kinds);
  Writer.writePrograms("mixed", 100, [&](unsigned I) {
    return Mixed.generate(Writer.Context, T, I);
  });

  // Two actions may give the same code, as Legal and Custom always do.
  raw_string_ostream Pinned(Writer.Files["pinned.json"]);
  writeJSON(T.getTable(), Pinned);
  Writer.Files["rules.ll"] =
      (LitSuiteMark + "; Every action and setting is as it was.\n"
                      "; RUN: %{diff} pinned.json\n")
          .str();
  Writer.Files["lit.cfg.py"] = Configuration;
  std::vector<std::string> BackendFlags{"--vscale=" + utostr(Options.VScale),
                                        "--timeout=" + utostr(Options.Seconds)};
  if (Options.LegalizeFirst)
    BackendFlags.push_back("--legalize-first");
  Writer.Files["suite.json"] =
      formatv("{0:2}\n", json::Value(json::Object{{"name", T.getName()},
                                                  {"table", Options.TablePath},
                                                  {"flags", Options.TableFlags},
                                                  {"path", Options.ToolFolders},
                                                  {"llc", Options.Compile},
                                                  {"run", Options.Run},
                                                  {"backend", BackendFlags}}));
  return std::move(Writer.Files);
}
