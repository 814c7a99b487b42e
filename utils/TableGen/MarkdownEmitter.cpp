//===- MarkdownEmitter.cpp - A table for people, as Markdown --------------===//

#include "Describe.h"
#include "Driver.h"
#include "Lowering.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/TableGenBackend.h"
#include <map>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::report;

/// Keeps a user's text from being read as Markdown or HTML.
static std::string escape(StringRef Text) {
  std::string Plain;
  for (auto [I, C] : enumerate(Text)) {
    if (StringRef("<>&").contains(C))
      Plain += C == '<' ? "&lt;" : C == '>' ? "&gt;" : "&amp;";
    else if (StringRef("\\`*_[]|#~$").contains(C) || (I == 0 && isPunct(C)))
      Plain += {'\\', C};
    else
      Plain += isSpace(C) ? ' ' : C;
  }
  return Plain;
}

static void emitRow(raw_ostream &OS, ArrayRef<std::string> Cells) {
  OS << "| " << join(Cells, " | ") << " |\n";
}

static void startTable(raw_ostream &OS, StringRef Title, StringRef Note,
                       ArrayRef<std::string> Columns) {
  OS << "\n## " << Title << "\n\n" << Note << (Note.empty() ? "" : "\n\n");
  emitRow(OS, Columns);
  emitRow(OS, std::vector<std::string>(Columns.size(), "---"));
}

/// One row for each action, and each set of register types that has it.
static void emitOperations(const Target &T, raw_ostream &OS) {
  startTable(OS, "Operations",
             "On a register type, what is not listed has its default: an IR "
             "instruction is Legal; `frem`, intrinsics and what IR lacks are "
             "Expand.",
             {"Action", "Operations", "Types"});
  Lowerer Examples(T);
  using Key = std::pair<std::string, std::string>;
  MapVector<Key, SmallVector<std::string>, std::map<Key, unsigned>> Rows;
  for (Op O : allOps()) {
    const OpInfo &Info = getInfo(O);
    if (!getVariants(O).empty())
      continue;
    std::map<std::string, SmallVector<VT>> TypesByAction;
    for (VT Type : T.getRegisterTypes())
      if (std::string Outcome = describeAction(T, {O, Type});
          T.getOutcome({O, Type}) != Action::Defer &&
          Outcome !=
              getName(Info.LegalByDefault ? Action::Legal : Action::Expand) &&
          Examples.applies({O, Type}))
        TypesByAction[Outcome].push_back(Type);
    for (const auto &[Act, Types] : TypesByAction)
      Rows[{Act, describe(Types)}].push_back(("`" + Info.Name + "`").str());
  }
  for (const auto &[K, Ops] : Rows)
    emitRow(OS, {K.first, join(Ops, ", "), K.second});

  // What the rows above cannot say: pairs of types, and types with no register.
  for (const Rule &R : T.getTable().Rules) {
    if (!R.If.holds(T.getFeatures()))
      continue;
    if (R.Act == Action::Defer) {
      auto Quoted = [](Op O) { return ("`" + getInfo(O).Name + "`").str(); };
      if (!R.Calls || (T.hasRuntimeLibrary() && T.hasCLibrary()))
        emitRow(OS, {"Defer", join(map_range(R.Ops, Quoted), ", "),
                     (R.UpTo ? "up to " : "") + describe(R.From) +
                         (R.From.empty() ? "" : " to ") + describe(R.Types)});
      continue;
    }
    for (Op O : R.Ops) {
      SmallVector<std::string> Types;
      for (VT Type : R.Types) {
        if (!T.isRegisterType(Type) && T.findRule(O, Type) == &R &&
            T.getAction(O, Type) != Action::Expand)
          Types.push_back(Type.getName());
        for (VT From : R.From)
          if (T.findRule(O, Type, From) == &R &&
              T.getAction(O, Type, From) == R.Act &&
              Examples.applies({O, Type, From}))
            Types.push_back(From.getName() + " to " + Type.getName());
      }
      if (!Types.empty())
        emitRow(OS,
                {getName(R.Act).str() + (R.Act == Action::Promote
                                             ? " to " + R.PromoteTo.getName()
                                             : ""),
                 ("`" + getInfo(O).Name + "`").str(), join(Types, ", ")});
    }
  }
}

static void emitMarkdown(const RecordKeeper &Records, raw_ostream &OS) {
  Target T = getTarget(Records);
  const Table &Source = T.getTable();
  OS << "# " << escape(T.getName()) << '\n';
  if (!Source.Description.empty())
    OS << '\n' << escape(Source.Description.trim()) << '\n';

  startTable(OS, "Registers", "", {"File", "Types"});
  for (const RegisterFile &File : Source.Registers)
    if (File.If.holds(T.getFeatures()))
      emitRow(OS, {escape(File.Name), describe(File)});

  if (!Source.Features.empty())
    startTable(OS, "Features", "",
               {"Feature", "In this report", "Description"});
  for (auto [I, F] : enumerate(Source.Features))
    emitRow(OS, {escape(F.Name), T.getFeatures() >> I & 1 ? "on" : "off",
                 escape(F.Description)});

  startTable(OS, "Types", "`mvt explain` shows any other type.",
             {"Type", "Registers", "How"});
  for (VT Type : getSampleTypes(T)) {
    const Layout &L = T.getLayout(Type);
    emitRow(OS, {Type.getName(), describe(L), describe(getSteps(T, L))});
  }

  emitOperations(T, OS);

  startTable(OS, "Settings", "", {"Field", "Value"});
  for (const auto &[Name, Value] : getSettings(T))
    emitRow(OS, {Name.str(), escape(Value)});
}

static TableGen::Emitter::Opt Option("gen-markdown", emitMarkdown,
                                     "A report on the table, as Markdown");
