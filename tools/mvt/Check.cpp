//===- Check.cpp - mvt check ----------------------------------------------===//

#include "IRInput.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Check("check", "List what is illegal in a module", run);
static LegalizeFlags Flags(Check);

static Expected<int> run() {
  Expected<Target> T = Flags.loadTable();
  if (!T)
    return T.takeError();
  Expected<IRInput &> Input = IRInput::read(Flags.Input, *T);
  if (!Input)
    return Input.takeError();
  if (Error E = toError(Input->run(
          [&](Module &M) { return check(M, *T, Flags.getOptions()); })))
    return E;
  return 0;
}
