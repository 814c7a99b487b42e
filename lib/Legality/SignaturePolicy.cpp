//===- SignaturePolicy.cpp - Which signatures are ours to change ----------===//

#include "Legality/SignaturePolicy.h"
#include "Legality/Legality.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/RuntimeLibcalls.h"
#include "llvm/IR/Statepoint.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace mvtkit;

SignaturePolicy::SignaturePolicy(const Target &T, const Module &M,
                                 const Platform &On,
                                 const LegalizeOptions &Options)
    : T(T), Split(T.splitsSignatures() && !Options.KeepSignatures &&
                  (On.IsOwn || Options.SplitSignatures)),
      UsesHostLibraries(M.getTargetTriple().empty() &&
                        !Options.SplitSignatures &&
                        T.getTable().Triples.empty()) {}

static bool isInLibraries(const Function &Fn) {
  static const TargetLibraryInfoImpl Names{Triple()};
  // Routines that we may call and LLVM never does.
  static const GlobPattern Unlisted =
      cantFail(GlobPattern::create("__{ctz*,bswap*,fix??[qhsdt]i,fixuns??["
                                   "qhsdt]i,float[qhsdt]i?f,floatun[qhsdt]i?f}",
                                   64));
  LibFunc Unused;
  StringRef Name = Fn.getName(), Stem = Name;
  Stem.consume_back("f128");
  return !Fn.hasLocalLinkage() &&
         (Names.getLibFunc(Stem, Unused) ||
          !RTLIB::RuntimeLibcallsInfo::lookupLibcallImplName(Name).empty() ||
          Unlisted.match(Name));
}

/// Whether something other than calls in IR relies on the parameters: a loader,
/// an interrupt, or an intrinsic that wants the argument itself.
static bool isBoundToRegisters(const Function &Fn) {
  if (!isCallableCC(Fn.getCallingConv()) || Fn.isPresplitCoroutine())
    return !Fn.isPresplitCoroutine() ||
           any_of(Fn.args(), [](const Argument &Arg) {
             return Arg.hasAttribute(Attribute::SwiftAsync);
           });
  return any_of(Fn.args(), [](const Argument &Arg) {
    return Arg.hasInRegAttr() && any_of(Arg.users(), [](const User *U) {
             auto *Call = dyn_cast<IntrinsicInst>(U);
             return Call && Call->getCalledFunction()->isTargetIntrinsic();
           });
  });
}

bool mvtkit::isOnlyCalled(const Function &Fn) {
  Fn.removeDeadConstantUsers();
  return all_of(Fn.uses(),
                [&](const Use &U) {
                  auto *Call = dyn_cast<CallBase>(U.getUser());
                  return Call && Call->isCallee(&U) &&
                         !Call->isMustTailCall() &&
                         Call->getFunctionType() == Fn.getFunctionType();
                }) &&
         none_of(Fn, [](const BasicBlock &BB) {
           return BB.getTerminatingMustTailCall();
         });
}

/// Whether a local function has a use that cannot change along with it.
static bool escapes(const Function &Fn) {
  // A front end puts variadic arguments where the fixed ones leave room. These
  // conventions have registers for only so many parts.
  return Fn.isVarArg() || Fn.hasFnAttribute(Attribute::Naked) ||
         is_contained({CallingConv::GHC, CallingConv::HiPE},
                      Fn.getCallingConv()) ||
         !isOnlyCalled(Fn);
}

bool SignaturePolicy::keeps(const Function &Fn) {
  if (Fn.isIntrinsic() || (!Split && !Fn.hasLocalLinkage()))
    return Fn.isIntrinsic() || Kept.lookup_or(&Fn, true);
  auto [It, New] = Kept.try_emplace(&Fn);
  if (New)
    It->second =
        isBoundToRegisters(Fn) ||
        (Split ? UsesHostLibraries && isInLibraries(Fn)
               : defersSignature(T, Fn.getFunctionType()) || escapes(Fn));
  return It->second;
}

std::pair<Value *, FunctionType *> mvtkit::getCalled(const CallBase &Call) {
  if (auto *Statepoint = dyn_cast<GCStatepointInst>(&Call))
    return {Statepoint->getActualCalledOperand(),
            cast<FunctionType>(
                Call.getParamElementType(GCStatepointInst::CalledFunctionPos))};
  return {Call.getCalledOperand(), Call.getFunctionType()};
}

bool SignaturePolicy::keeps(const CallBase &Call) {
  if (auto *Callee = dyn_cast<Function>(getCalled(Call).first))
    return keeps(*Callee);
  return !Split || Call.isInlineAsm() || !isCallableCC(Call.getCallingConv());
}

Error LegalizeOptions::verify() const {
  if (KeepSignatures && SplitSignatures)
    return createStringError("keep-signatures and split-signatures contradict "
                             "each other; give only one");
  return Error::success();
}
