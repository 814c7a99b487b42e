//===- CorrectionsEmitter.cpp - What `mvt import` knows of each backend ---===//

#include "Driver.h"
#include "mvtkit/TableGen/Reader.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;

static void emitCorrections(const RecordKeeper &Records, raw_ostream &OS) {
  SmallVector<const Record *> All(
      Records.getAllDerivedDefinitions("Corrections"));
  sort(All, LessRecordByID());
  for (const Record *Def : All)
    emitTable(*exitOnError(readPartialTable(*Def)),
              ("Corrections_" + Def->getName()).str(), OS);
}

static TableGen::Emitter::Opt Option("gen-corrections", emitCorrections,
                                     "Each Corrections record as C++");
