//===- JSONEmitter.cpp - A table as JSON ----------------------------------===//

#include "Driver.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;

static void emitJSON(const RecordKeeper &Records, raw_ostream &OS) {
  writeJSON(getTarget(Records).getTable(), OS);
}

static TableGen::Emitter::Opt
    Option("gen-json", emitJSON,
           "The table as JSON, which the plugin and the library load");
