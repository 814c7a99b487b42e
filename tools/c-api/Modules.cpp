//===- Modules.cpp - Legalize and check in the C interface ----------------===//

#include "Handles.h"
#include "Legality/Check.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace mvtkit;

struct MVTOpaqueOptions {
  LegalizeOptions How;
  bool TriesCopy = false;
};

MVTOptionsRef MVTCreateOptions(unsigned Flags) {
  auto *Options = new MVTOpaqueOptions;
  Options->How.KeepSignatures = Flags & MVTKeepSignatures;
  Options->How.SplitSignatures = Flags & MVTSplitSignatures;
  Options->How.FunctionFeatures = Flags & MVTFunctionFeatures;
  Options->TriesCopy = Flags & MVTUntouchedOnError;
  return Options;
}

void MVTAddLibrary(MVTOptionsRef Options, const char *Path) {
  if (Options)
    Options->How.Libraries.emplace_back(StringRef(Path));
}

void MVTDisposeOptions(MVTOptionsRef Options) { delete Options; }

/// What the C++ interface takes for granted.
static MVTFindingsRef vet(Module *M, MVTTargetRef Target,
                          const LegalizeOptions &How) {
  if (!M || !Target)
    return capi::reportNull();
  if (Error E = How.verify())
    return capi::report(std::move(E), MVTBadArgument);
  Error Trouble = M->materializeAll();
  std::string Faults;
  if (raw_string_ostream OS(Faults); !Trouble && verifyModule(*M, &OS))
    Trouble = createStringError("the module is not valid IR: " +
                                StringRef(Faults).rtrim());
  if (!Trouble)
    Trouble = getEffectiveDataLayout(*M, Target->T).takeError();
  return capi::report(std::move(Trouble), MVTBadModule,
                      M->getModuleIdentifier());
}

MVTFindingsRef MVTLegalize(LLVMModuleRef Module, MVTTargetRef Target,
                           MVTOptionsRef Options, LLVMBool *Changed) {
  llvm::Module *M = unwrap(Module);
  MVTOpaqueOptions Given = Options ? *Options : MVTOpaqueOptions();
  if (Changed)
    *Changed = false;
  if (MVTFindingsRef Unfit = vet(M, Target, Given.How))
    return Unfit;
  Expected<bool> Result =
      Given.TriesCopy ? legalize(*CloneModule(*M), Target->T, Given.How) : true;
  if (Result && *Result)
    Result = legalize(*M, Target->T, Given.How);
  if (Result && Changed)
    *Changed = *Result;
  return capi::report(Result.takeError(), MVTBadModule,
                      M->getModuleIdentifier());
}

MVTFindingsRef MVTCheck(LLVMModuleRef Module, MVTTargetRef Target,
                        MVTOptionsRef Options) {
  LegalizeOptions How = Options ? Options->How : LegalizeOptions();
  if (MVTFindingsRef Unfit = vet(unwrap(Module), Target, How))
    return Unfit;
  return capi::report(check(*unwrap(Module), Target->T, How));
}
