//===- Findings.cpp - Errors in the C interface ---------------------------===//

#include "Handles.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace mvtkit;

static_assert(MVTIllegalType == int(Finding::IllegalType) &&
              MVTBadLibrary == int(Finding::BadLibrary));

/// For a message that names no remedy of its own.
static StringRef getUsualRemedy(MVTFindingCode Code) {
  switch (Code) {
  case MVTIllegalType:
  case MVTIllegalOperation:
  case MVTIllegalSignature:
    return "legalize the module for this table, after all other passes";
  case MVTRefused:
  case MVTMissingRoutine:
    return "change the program, or the table";
  case MVTBadLibrary:
    return "name a file of IR that was compiled for this machine";
  case MVTBadTable:
    return "name a built-in table, or mend the file";
  case MVTBadModule:
    return "mend the code that builds the module";
  case MVTBadArgument:
    return "mend the call";
  }
  llvm_unreachable("every code has a remedy");
}

struct MVTOpaqueFindings {
  std::vector<MVTFinding> All;
  BumpPtrAllocator Text;

  void add(const Finding &F, MVTFindingCode Code) {
    auto Save = [&](StringRef S) { return StringSaver(Text).save(S).data(); };
    auto [Message, Remedy] = StringRef(F.Message).split("; ");
    All.push_back({Code, Save(F.Location), Save(F.Function),
                   Save(F.Instruction), Save(Message),
                   Save(Remedy.empty() ? getUsualRemedy(Code) : Remedy)});
  }
};

MVTFindingsRef capi::report(ArrayRef<Finding> Findings) {
  MVTFindingsRef List = Findings.empty() ? nullptr : new MVTOpaqueFindings;
  for (const Finding &F : Findings)
    List->add(F, MVTFindingCode(F.Code));
  return List;
}

MVTFindingsRef capi::report(Error Cause, MVTFindingCode Code,
                            StringRef Location) {
  MVTFindingsRef List = Cause ? new MVTOpaqueFindings : nullptr;
  handleAllErrors(
      std::move(Cause),
      [&](const LegalizeError &E) {
        List->add(E.Cause, MVTFindingCode(E.Cause.Code));
      },
      [&](const TableError &E) {
        List->add({E.Location, "", "", E.Message}, Code);
      },
      [&](const ErrorInfoBase &E) {
        List->add({Location.str(), "", "", E.message()}, Code);
      });
  return List;
}

MVTFindingsRef capi::reportNull() {
  return report(createStringError("an argument is null"), MVTBadArgument);
}

size_t MVTCountFindings(MVTFindingsRef Findings) {
  return Findings ? Findings->All.size() : 0;
}

const MVTFinding *MVTGetFinding(MVTFindingsRef Findings, size_t Index) {
  return Findings && Index < Findings->All.size() ? &Findings->All[Index]
                                                  : nullptr;
}

void MVTDisposeFindings(MVTFindingsRef Findings) { delete Findings; }
