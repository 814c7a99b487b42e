//===- Check.cpp - mvt check ----------------------------------------------===//

#include "IRInput.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Check("check", "List what is illegal in a module", run);
static LegalizeFlags Flags(Check);

static Expected<int> run() {
  Expected<LegalizeFlags::Task> Job = Flags.load();
  if (!Job)
    return Job.takeError();
  if (Error E = toError(Job->Input.run(
          [&](Module &M) { return check(M, Job->T, Job->Options); })))
    return E;
  return 0;
}
