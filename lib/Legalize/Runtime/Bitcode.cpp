//===- Bitcode.cpp - Routines from libraries of IR ------------------------===//

#include "Legalize/Runtime/Bitcode.h"
#include "mvtkit/Legalize/Legalize.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Error complain(StringRef Path, const Twine &Why) {
  return make_error<LegalizeError>(
      Finding{Path.str(), "", "", Why.str(), Finding::BadLibrary});
}

Expected<std::unique_ptr<Module>> BitcodeLibraries::read(StringRef Path) {
  SMDiagnostic Trouble;
  std::unique_ptr<Module> Library =
      getLazyIRFileModule(Path, Trouble, M.getContext());
  if (!Library)
    return complain(Trouble.getLineNo() > 0
                        ? formatv("{0}:{1}:{2}", Path, Trouble.getLineNo(),
                                  Trouble.getColumnNo() + 1)
                              .str()
                        : Path.str(),
                    "cannot read the library: " + Trouble.getMessage());
  const DataLayout &Ours = M.getDataLayout(),
                   &Theirs = Library->getDataLayout();
  if (!Theirs.isDefault() &&
      (Theirs.isBigEndian() != Ours.isBigEndian() ||
       Theirs.getPointerABIAlignment(0) != Ours.getPointerABIAlignment(0) ||
       Theirs.getPointerSize() != Ours.getPointerSize() ||
       Theirs.getAllocaAddrSpace() != Ours.getAllocaAddrSpace()))
    return complain(Path, "the library's byte order or pointers are not the "
                          "module's; compile both for one machine");
  return Library;
}

Error BitcodeLibraries::open(ArrayRef<std::string> Given, const Target &T) {
  Paths = Given;
  for (auto [Number, Path] : enumerate(Paths)) {
    Expected<std::unique_ptr<Module>> Library = read(Path);
    if (!Library)
      return Library.takeError();
    for (const GlobalValue &G : (*Library)->global_values())
      if (!G.isDeclaration() && !G.hasLocalLinkage() &&
          !G.hasAppendingLinkage())
        Defined.try_emplace(G.getName(), Number);
  }
  if (Paths.empty())
    return Error::success();
  TargetLibraryInfoImpl Standard(M.getTargetTriple());
  LibFunc Which;
  for (const GlobalValue &G : M.global_values())
    if (G.isDeclaration() && !Standard.getLibFunc(G.getName(), Which))
      Foreign.insert(G.getName());
  for (const NamedRoutine &R : T.getTable().Routines)
    Foreign.erase(R.Name);
  return Error::success();
}

Expected<bool> BitcodeLibraries::link() {
  if (Defined.empty())
    return false;
  std::map<unsigned, std::vector<std::string>> Wanted;
  for (const GlobalValue &G : M.global_values())
    if (auto It = Defined.find(G.getName());
        It != Defined.end() && G.isDeclaration() && !G.use_empty() &&
        !Foreign.contains(G.getName()))
      Wanted[It->second].push_back(G.getName().str());
  for (auto &[Number, Names] : Wanted) {
    StringRef Path = Paths[Number];
    std::unique_ptr<Module> Library;
    if (Error E = read(Path).moveInto(Library))
      return E;
    if (Error E = Library->materializeMetadata())
      return complain(Path, toString(std::move(E)));
    StripDebugInfo(*Library);
    for (NamedMDNode &Node : make_early_inc_range(Library->named_metadata()))
      Node.eraseFromParent();
    Library->setModuleInlineAsm("");
    // The library may be for a layout in which structures differ.
    DataLayout Theirs = Library->getDataLayout();
    for (StructType *Struct : Library->getIdentifiedStructTypes())
      if (!Theirs.isDefault() && Struct->isSized() && !Struct->isScalableTy() &&
          Theirs.getStructLayout(Struct)->getMemberOffsets() !=
              M.getDataLayout().getStructLayout(Struct)->getMemberOffsets())
        return complain(Path, "the fields of '" + Struct->getName() +
                                  "' lie elsewhere in the module's data "
                                  "layout; compile both for one machine");
    Library->setDataLayout(M.getDataLayout());
    Library->setTargetTriple(M.getTargetTriple());

    // An earlier library may have brought some along.
    std::vector<GlobalValue *> Roots;
    for (StringRef Name : Names)
      if (M.getNamedValue(Name)->isDeclaration()) {
        Roots.push_back(Library->getNamedValue(Name));
        Linked.insert(Name);
      }
    auto BringAlong = [&](GlobalValue &G, const IRMover::ValueAdder &Add) {
      Linked.insert(G.getName());
      Add(G);
    };
    if (Error E = IRMover(M).move(std::move(Library), Roots, BringAlong,
                                  /*IsPerformImport=*/false))
      return complain(Path, toString(std::move(E)));
    std::string Faults;
    if (raw_string_ostream OS(Faults); verifyModule(M, &OS))
      return complain(Path, "the library is not valid IR: " +
                                StringRef(Faults).split('\n').first);
  }
  return !Wanted.empty();
}

Expected<bool> BitcodeLibraries::finish() {
  if (Linked.empty())
    return false;
  for (GlobalValue &G : M.global_values()) {
    if (!Linked.contains(G.getName()))
      continue;
    G.setLinkage(GlobalValue::InternalLinkage);
    G.setDLLStorageClass(GlobalValue::DefaultStorageClass);
    if (auto *Object = dyn_cast<GlobalObject>(&G))
      Object->setComdat(nullptr);
    auto *Routine = dyn_cast<Function>(&G);
    for (User *U : G.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Routine && Call && Call->getCalledOperand() == Routine) {
        if (Call->getFunctionType() != Routine->getFunctionType())
          return complain(Paths[Defined.lookup(G.getName())],
                          "'" + G.getName() + "' has the type '" +
                              to_string(*Routine->getFunctionType()) +
                              "', but is called as '" +
                              to_string(*Call->getFunctionType()) + "'");
        Call->setCallingConv(Routine->getCallingConv());
      }
  }
  return true;
}
