//===- Legalize.cpp - mvt legalize ----------------------------------------===//

#include "IRInput.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Legalize("legalize", "Make a module legal for a table", run);
static LegalizeFlags Flags(Legalize);
static cl::opt<std::string>
    Output("o", cl::init("-"), cl::value_desc("file"), cl::sub(Legalize),
           cl::desc("Where to write (default: standard output)"));
static cl::opt<bool> WriteText("S", cl::sub(Legalize),
                               cl::desc("Write text instead of bitcode"));
static cl::list<std::string>
    Libraries("library", cl::value_desc("file"), cl::sub(Legalize),
              cl::desc("Link the routines that are needed from this IR"));
static cl::opt<bool>
    Trace("trace", cl::sub(Legalize),
          cl::desc("Print each choice of an expansion to standard error"));

static Expected<int> run() {
  if (!WriteText && Output == "-" && outs().is_displayed())
    return createStringError("bitcode is not written to a terminal; add -S "
                             "for text, or -o with a file");
  Expected<LegalizeFlags::Task> Job = Flags.load();
  if (!Job)
    return Job.takeError();

  LegalizeOptions &Options = Job->Options;
  Options.Libraries = Libraries;
  for_each(Libraries, protectInput);
  if (Trace)
    Options.OnChoice = [Last = std::string()](const Choice &C) mutable {
      if (C.Function->getName() != Last)
        errs() << "; " << (Last = C.Function->getName()) << '\n';
      C.print(errs());
    };
  bool Changed = false;
  auto Work = [&](Module &M) {
    std::vector<Finding> Findings;
    handleAllErrors(
        legalize(M, Job->T, Options).moveInto(Changed),
        [&](LegalizeError &E) { Findings.push_back(std::move(E.Cause)); },
        [&](const ErrorInfoBase &E) {
          Findings.push_back({M.getModuleIdentifier(), "", "", E.message()});
        });
    return Findings;
  };
  if (Error E = toError(Job->Input.run(Work)))
    return E;

  Module &M = Job->Input.module();
  if (Changed && verifyModule(M, &errs()))
    return createStringError("the result is not valid IR, which is a bug in "
                             "MVTKit; please report it with this input");
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        WriteText ? M.print(OS, nullptr) : WriteBitcodeToFile(M, OS);
      }))
    return E;
  return 0;
}
