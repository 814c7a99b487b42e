//===- Helpers.cpp - Functions that the legalizer defines -----------------===//
//
// A helper belongs to its callers' attributes: code for a kernel must not use
// the red zone because another caller may. Where the linker can merge equal
// helpers, the name ends in a hash of all that the code depends on.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Runtime/Runtime.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool describesOneFunction(StringRef Kind) {
#define OWN_ATTRIBUTES(Glob)                                                   \
  if (static const GlobPattern Kinds =                                         \
          cantFail(GlobPattern::create(Glob, 64));                             \
      Kinds.match(Kind))                                                       \
    return true;
#include "Platforms.def"
  return false;
}

/// Backends keep adding string attributes, and nearly all steer their code.
static bool steersCodeGeneration(Attribute A) {
  if (A.isStringAttribute())
    return !describesOneFunction(A.getKindAsString());
  return is_contained({Attribute::DisableSanitizerInstrumentation,
                       Attribute::FnRetThunkExtern,
                       Attribute::MinSize,
                       Attribute::NoImplicitFloat,
                       Attribute::NoProfile,
                       Attribute::NoRedZone,
                       Attribute::NoSanitizeCoverage,
                       Attribute::NullPointerIsValid,
                       Attribute::OptimizeForSize,
                       Attribute::SafeStack,
                       Attribute::SanitizeAddress,
                       Attribute::SanitizeHWAddress,
                       Attribute::SanitizeMemTag,
                       Attribute::SanitizeMemory,
                       Attribute::ShadowCallStack,
                       Attribute::SkipProfile,
                       Attribute::SpeculativeLoadHardening,
                       Attribute::StackAlignment,
                       Attribute::StackProtect,
                       Attribute::StackProtectReq,
                       Attribute::StackProtectStrong,
                       Attribute::UWTable,
                       Attribute::VScaleRange},
                      A.getKindAsEnum());
}

AttributeSet Runtime::inheritedAttributes(const Function &Caller) {
  AttributeSet Own = Caller.getAttributes().getFnAttrs();
  auto [It, New] = Inherited.try_emplace(Own);
  if (New)
    It->second = AttributeSet::get(
        M.getContext(),
        to_vector(make_filter_range(Own, steersCodeGeneration)));
  return It->second;
}

/// What tells apart helpers of one name in different files.
static std::string describeOrigin(const Builder &B, AttributeSet Attrs) {
  std::string Text = MVTKIT_VERSION;
  raw_string_ostream OS(Text);
  writeJSON(B.T.getTable(), OS);
  OS << B.T.getFeatures() << ' ' << Runtime::of(B).T.getFeatures() << ' '
     << B.VScale << B.DL.getStringRepresentation()
     << B.M.getTargetTriple().str() << B.M.getNumberRegisterParameters()
     << Runtime::of(B).Policy.splitsLibraries() << Attrs.getAsString();
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, /*Width=*/16);
}

Function *Runtime::createHelper(Builder &B, const Twine &Name,
                                FunctionType *Type, AttributeSet Attrs) {
  std::string Symbol = ("mvt." + Name).str();
  bool Shared = On.MergesDefinitions;
  if (Shared) {
    std::string &Origin = Origins[{&B, Attrs}];
    if (Origin.empty())
      Origin = describeOrigin(B, Attrs);
    Symbol += "." + Origin;
    // One from an earlier run may have been optimized since, or be this caller.
    Shared = !M.getNamedValue(Symbol);
  }
  Function *Fn = Function::Create(Type,
                                  Shared ? GlobalValue::LinkOnceODRLinkage
                                         : GlobalValue::InternalLinkage,
                                  Symbol, M);
  if (Shared) {
    Fn->setVisibility(GlobalValue::HiddenVisibility);
    if (M.getTargetTriple().supportsCOMDAT())
      Fn->setComdat(M.getOrInsertComdat(Symbol));
  }
  Fn->addFnAttrs(AttrBuilder(M.getContext(), Attrs));
  Fn->setDoesNotThrow();
  Fn->setWillReturn();
  Fn->setDoesNotAccessMemory();
  Fn->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Policy.setRewritten(*Fn);
  return Fn;
}

Val Runtime::callHelper(const Twine &Name, ArrayRef<Val> Args,
                        const Shape &Result,
                        std::function<Val(ArrayRef<Val>)> Body) {
  Builder &B = Result.B;
  if (B.isPricing())
    return Choices.callHelper(Name, Args, Result, Body);
  FunctionType *Type = getType(Args, Result);
  AttributeSet Attrs = inheritedAttributes(B.function());
  Function *&Helper = Helpers[{&B, Attrs, CachedHashString(Name.str())}];
  if (!Helper)
    Helper = enqueue(
        {createHelper(B, Name, Type, Attrs), &B, nullptr, std::move(Body)});
  const Signature &Sig = signature(Type, /*Keep=*/false);
  assert(Helper->getFunctionType() == Sig.type() && "one name, one helper");
  return Sig.call(B, Helper, Args, {}, Helper->getCallingConv());
}
