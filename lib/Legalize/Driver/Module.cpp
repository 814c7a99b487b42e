//===- Module.cpp - Legalize a module: signatures first, then each body ---===//

#include "Legalize/Driver/Module.h"
#include "Legality/Check.h"
#include "Legalize/Rules/Memory/Memory.h"
#include "Legalize/Rules/Rules.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

char LegalizeError::ID;

/// How often what a callback builds may have Custom operations of its own.
constexpr unsigned MaxCustomRounds = 12;

ModuleLegalizer::ModuleLegalizer(Module &M, const Target &T,
                                 const LegalizeOptions &Options,
                                 const BitcodeLibraries &Bitcode)
    : Runtime(M, T, Options, allExpansions(), Bitcode) {
  chooseVScale();
}

Builder &ModuleLegalizer::builderFor(const Function &Fn) {
  const Target *Own = Options.GetTarget ? Options.GetTarget(Fn) : nullptr;
  return Own ? builder(*Own) : builder(getFeatures(Fn, Options));
}

/// The size of \p Ty, or anything over the limit, without overflow.
static uint64_t boundedBits(Type *Ty, const Builder &B,
                            DenseMap<Type *, uint64_t> &Known) {
  // A struct may hold another twice, and that one a third twice, and so on.
  if (auto It = Known.find(Ty); It != Known.end())
    return It->second;
  uint64_t Bits = 0;
  if (Ty->isArrayTy())
    Bits = SaturatingMultiply(Ty->getArrayNumElements(),
                              boundedBits(Ty->getArrayElementType(), B, Known));
  else if (Ty->isStructTy())
    for (Type *Field : Ty->subtypes())
      Bits += boundedBits(Field, B, Known);
  else if (Ty->isSized())
    Bits = SaturatingMultiply<uint64_t>(
        B.DL.getTypeSizeInBits(Ty).getKnownMinValue(),
        Ty->isScalableTy() && B.VScale ? B.VScale : 1);
  return Known[Ty] = std::min(Bits, MaxValueBits + 1);
}

bool ModuleLegalizer::admits(Builder &B, Type *Ty) {
  if (Ty->isIntegerTy()
          ? Ty->getIntegerBitWidth() <= MaxValueBits
          : Ty->isPointerTy() || boundedBits(Ty, B, Sizes) <= MaxValueBits)
    return true;
  std::string Name;
  raw_string_ostream(Name) << *Ty;
  fail("a value of type '" + Name + "' is over the limit of " +
       Twine(MaxValueBits) +
       " bits; keep it in memory and work on it in pieces");
  return false;
}

bool ModuleLegalizer::admits(const Signature &Sig, AttributeList Attrs) {
  for (Attribute::AttrKind Kind :
       {Attribute::SwiftError, Attribute::InAlloca, Attribute::Preallocated})
    if (unsigned Index; Attrs.hasAttrSomewhere(Kind, &Index) &&
                        Index <= Sig.Old->getNumParams() &&
                        Sig.overflows(Index - 1)) {
      fail("a '" + Attribute::getNameFromAttrKind(Kind) +
           "' argument lies beyond the table's MaxArgumentRegisters; pass "
           "fewer before it");
      return false;
    }
  return true;
}

/// A call takes some attributes from its callee, but only while their types
/// agree.
static void copyABIToCalls(Function &Fn) {
  constexpr Attribute::AttrKind Kinds[] = {Attribute::ZExt, Attribute::SExt,
                                           Attribute::InReg, Attribute::ByVal,
                                           Attribute::StructRet};
  AttributeList Attrs = Fn.getAttributes();
  SmallVector<std::pair<unsigned, Attribute>> ABI;
  for (unsigned Index : Attrs.indexes())
    for (Attribute::AttrKind Kind : Kinds)
      if (Attribute A = Attrs.getAttributeAtIndex(Index, Kind); A.isValid())
        ABI.push_back({Index, A});
  for (User *U : Fn.users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledFunction() == &Fn)
      for (auto [Index, A] : ABI)
        if (!Call->getAttributes().hasAttributeAtIndex(Index,
                                                       A.getKindAsEnum()))
          Call->addAttributeAtIndex(Index, A);
}

Function *ModuleLegalizer::enqueue(Job J) {
  Function &Old = *J.Fn;
  FunctionType *OldType = Old.getFunctionType();
  bool IsLegal = signatureBuilder().Rules.allowsSignature(OldType);
  if (!IsLegal && Policy.splitsAll() && Policy.keeps(Old) &&
      isCallableCC(Old.getCallingConv()) &&
      Old.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true, false,
                          /*IgnoreCastedDirectCall=*/true))
    fail("it keeps the platform's ABI, so a call through its address would go "
         "wrong; give the module a triple, or keep or split all signatures");
  if (!IsLegal && !Policy.keeps(Old) &&
      (J.Body || all_of(OldType->subtypes(),
                        [&](Type *Ty) { return admits(*J.B, Ty); }))) {
    const Signature &Sig = signature(OldType, /*Keep=*/false);
    if (!admits(Sig, Old.getAttributes()))
      return &Old;
    J.Fn =
        Function::Create(Sig.type(), Old.getLinkage(), Old.getAddressSpace());
    M.getFunctionList().insert(Old.getIterator(), J.Fn);
    J.Fn->copyAttributesFrom(&Old);
    J.Fn->setComdat(Old.getComdat());
    J.Fn->setAttributes(Sig.lower(Old.getAttributes(), Old.arg_size()));
    J.Fn->copyMetadata(&Old, 0);
    // It names arguments by their positions.
    J.Fn->setMetadata(LLVMContext::MD_callback, nullptr);
    J.Fn->takeName(&Old);
    J.Fn->splice(J.Fn->end(), &Old);
    copyABIToCalls(Old);
    Old.replaceAllUsesWith(J.Fn);
    Old.removeFromParent();
    Policy.setRewritten(*J.Fn);
    J.Former = &Old;
    if (J.Fn->getSubprogram())
      Rewritten.emplace_back(J.Fn, &Sig);
  }
  Jobs.push_back(std::move(J));
  return Jobs.back().Fn;
}

void ModuleLegalizer::fail(const Twine &Why, Finding::Kind Code) {
  if (Error)
    return;
  Error = makeFinding(*CurrentFunction, Current, Why);
  Error->Code = Code;
}

void ModuleLegalizer::removeUnused() {
  // One helper may be the only user of another.
  for (bool Again = true; std::exchange(Again, false);)
    for (auto &[Key, Helper] : Helpers)
      if (Helper && Helper->use_empty()) {
        if (Comdat *Own = Helper->getComdat()) {
          Helper->setComdat(nullptr);
          M.getComdatSymbolTable().erase(Own->getName());
        }
        std::exchange(Helper, nullptr)->eraseFromParent();
        Again = true;
      }
  for (auto [Value, Global] : Data)
    if (Global->removeDeadConstantUsers(); Global->use_empty())
      Global->eraseFromParent();
  for (Function &Fn : make_early_inc_range(M))
    if (Fn.isIntrinsic() && Fn.use_empty())
      Fn.eraseFromParent();
}

static bool hideInductionSteps(Function &Fn, const Legality &Rules) {
  auto Exposed = Rules.findExposedSteps(Fn);
  for (auto [Phi, Next] : Exposed) {
    auto *Sum = const_cast<Instruction *>(Next);
    // Several edges may bring one value.
    if (!is_contained(Phi->incoming_values(), Sum))
      continue;
    auto *Hidden = new FreezeInst(Sum, "", std::next(Sum->getIterator()));
    Hidden->setDebugLoc(Sum->getDebugLoc());
    const_cast<PHINode *>(Phi)->replaceUsesOfWith(Sum, Hidden);
  }
  return !Exposed.empty();
}

Expected<bool> ModuleLegalizer::run() {
  bool Changed = lowerCallForms();
  for (Function &Fn : make_early_inc_range(M))
    if (!Fn.isIntrinsic()) {
      CurrentFunction = &Fn;
      enqueue({&Fn, &builderFor(Fn), nullptr, nullptr});
    }
  // Helpers join the queue as it is worked off.
  for (size_t I = 0; I != Jobs.size() && !Error; ++I) {
    const Job &J = Jobs[I];
    CurrentFunction = J.Fn;
    Current = nullptr;
    Changed |= J.Former != nullptr;
    if (J.Fn->empty() && !J.Body)
      continue;
    Changed |= runJob(*this, J);
  }
  for (Job &J : Jobs)
    if (J.Former) {
      for (Argument &Arg : J.Former->args())
        Arg.replaceAllUsesWith(PoisonValue::get(Arg.getType()));
      delete J.Former;
    }
  if (Error)
    return make_error<LegalizeError>(std::move(*Error));
  if (ReadsWhatItWrites || WritesWhatItReads)
    relaxMemoryAttributes(M, WritesWhatItReads);
  if (Widest > 1)
    padVariables(M, Widest);
  for (const Job &J : Jobs)
    Changed |= hideInductionSteps(*J.Fn, J.B->Rules);
  if (Changed)
    recordVScale();
  Expected<bool> Redeclared = redeclareVariables(M, signatureBuilder().Rules);
  if (!Redeclared || !Changed)
    return Redeclared;
  describeSignatures(Rewritten, On);
  removeUnused();
  for (auto &[Key, Helper] : Helpers)
    if (Helper)
      describeHelper(*Helper);
  return true;
}

/// Whether a function has lost the last use that made it keep its signature.
static bool hasFreedSignature(Module &M, const Target &T,
                              const LegalizeOptions &Options) {
  Legality Rules(T, M.getDataLayout());
  SignaturePolicy Policy(T, M, Platform(T, M), Options);
  return any_of(M, [&](Function &Fn) {
    return Fn.hasLocalLinkage() &&
           !Rules.allowsSignature(Fn.getFunctionType()) && !Policy.keeps(Fn);
  });
}

static Expected<bool> legalizeOnce(Module &M, const Target &T,
                                   const LegalizeOptions &Options,
                                   BitcodeLibraries &Bitcode) {
  for (bool Any = false;; Any = true) {
    Expected<bool> Changed = ModuleLegalizer(M, T, Options, Bitcode).run();
    if (!Changed)
      return Changed;
    Expected<bool> Linked = Bitcode.link();
    if (!Linked)
      return Linked;
    if (!*Linked && !(*Changed && hasFreedSignature(M, T, Options)))
      return Any || *Changed;
  }
}

Expected<bool> mvtkit::legalize(Module &M, const Target &T,
                                const LegalizeOptions &Options) {
  Expected<DataLayout> DL = getEffectiveDataLayout(M, T);
  if (!DL)
    return DL.takeError();
  DataLayout Before = M.getDataLayout();
  M.setDataLayout(*DL);
  BitcodeLibraries Bitcode(M);
  if (Error E = Bitcode.open(Options.Libraries, T))
    return E;
  Expected<bool> Changed = legalizeOnce(M, T, Options, Bitcode);
  OfferedSet Offered;
  for (unsigned Round = 0;
       Changed && (Options.LowerCustom || Options.LowerCustomParts); ++Round) {
    Expected<bool> Built = ModuleLegalizer(M, T, Options, Bitcode)
                               .offerCustom(Offered, Round == MaxCustomRounds);
    if (!Built)
      return Built;
    if (!*Built)
      break;
    if (Error E = legalizeOnce(M, T, Options, Bitcode).takeError())
      return E;
    *Changed = true;
  }
  // What is internal now need not keep its signature.
  Expected<bool> Linked = Changed ? Bitcode.finish() : false;
  if (!Linked)
    return Linked;
  if (*Linked)
    if (Error E = legalizeOnce(M, T, Options, Bitcode).takeError())
      return E;
  if (Changed && !*Changed)
    M.setDataLayout(Before);
  return Changed;
}
