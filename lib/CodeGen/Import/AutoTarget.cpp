//===- AutoTarget.cpp - The tables for a module and its functions ---------===//

#include "mvtkit/CodeGen/AutoTarget.h"
#include "mvtkit/CodeGen/Import.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

/// What makes the subtarget of \p F its own.
static AttributeSet getSubtargetAttributes(const Function &F) {
  AttrBuilder Kept(F.getContext());
  for (StringRef Name : {"target-cpu", "target-features", "use-soft-float",
                         "min-legal-vector-width", "prefer-vector-width",
                         "aarch64_pstate_sm_enabled", "aarch64_pstate_sm_body",
                         "aarch64_pstate_sm_compatible"})
    if (F.hasFnAttribute(Name))
      Kept.addAttribute(F.getFnAttribute(Name));
  if (F.hasFnAttribute(Attribute::VScaleRange))
    Kept.addAttribute(F.getFnAttribute(Attribute::VScaleRange));
  return AttributeSet::get(F.getContext(), Kept);
}

namespace {
/// One table for each subtarget in a module.
class Subtargets {
public:
  Subtargets(const Module &M, StringRef Features, bool Defers)
      : TripleName(M.getTargetTriple().str()), Features(Features),
        Defers(Defers) {}

  Expected<const mvtkit::Target &> import(AttributeSet Attrs);
  const mvtkit::Target *find(const Function &F) const {
    auto It = Tables.find(getSubtargetAttributes(F).getAsString());
    return It == Tables.end() ? nullptr : &It->second;
  }

private:
  std::string TripleName, Features;
  bool Defers;
  /// By text, since the options may serve a copy in another context.
  std::map<std::string, mvtkit::Target> Tables;
};
} // namespace

Expected<const mvtkit::Target &> Subtargets::import(AttributeSet Attrs) {
  std::string Key = Attrs.getAsString();
  if (auto It = Tables.find(Key); It != Tables.end())
    return It->second;
  auto Backend = LiveBackend::createFor(TripleName, Features, Attrs);
  if (!Backend)
    return Backend.takeError();
  auto Imported = importTable(**Backend, AutoTargetName);
  if (!Imported)
    return Imported.takeError();
  mvtkit::Target T = cantFail(mvtkit::Target::create(std::move(*Imported)));
  return Tables.try_emplace(Key, Defers ? std::move(T) : T.withFeatureSet(0))
      .first->second;
}

/// Imports the tables of the functions that \p Wanted picks. Returns the
/// attributes of those, each once.
static Expected<SmallVector<AttributeSet>>
follow(const Module &M, const std::shared_ptr<Subtargets> &All,
       LegalizeOptions &Options, function_ref<bool(const Function &)> Wanted) {
  SmallVector<AttributeSet> Distinct;
  for (const Function &F : M) {
    if (F.isDeclaration() || !Wanted(F))
      continue;
    AttributeSet Attrs = getSubtargetAttributes(F);
    if (is_contained(Distinct, Attrs))
      continue;
    Distinct.push_back(Attrs);
    if (Error E = All->import(Attrs).takeError())
      return E;
  }
  if (!Distinct.empty())
    Options.GetTarget = [All](const Function &F) { return All->find(F); };
  return Distinct;
}

Expected<mvtkit::Target> mvtkit::importForModule(const Module &M,
                                                 StringRef Features,
                                                 LegalizeOptions &Options) {
  if (M.getTargetTriple().empty())
    return createStringError(M.getModuleIdentifier() +
                             ": error: the module has no triple for 'auto' to "
                             "go by; add one, or name a table");
  SmallVector<StringRef> Items;
  Features.split(Items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  bool Defers = !is_contained(Items, "-defer");
  erase_if(Items, [](StringRef Item) { return Item.ltrim("+-") == "defer"; });
  // These are the user's, so a name that the backend lacks is an error.
  std::string Own = join(Items, ",");
  if (!Own.empty())
    if (Error E =
            LiveBackend::create(M.getTargetTriple().str(), "", Own).takeError())
      return E;

  auto All = std::make_shared<Subtargets>(M, Own, Defers);
  auto Distinct =
      follow(M, All, Options, [](const Function &) { return true; });
  if (!Distinct)
    return Distinct.takeError();
  auto Whole =
      All->import(Distinct->size() == 1 ? Distinct->front() : AttributeSet());
  if (!Whole)
    return Whole.takeError();
  return Whole->withFeatures("");
}

namespace {
struct Origin {
  StringLiteral Name, TripleName, Features;
};
} // namespace

static const Origin *findOrigin(const mvtkit::Target &T) {
  static constexpr Origin Imported[] = {
#define IMPORTED(Name, TripleName, Features) {Name, TripleName, Features},
#include "Imported.def"
  };
  const Origin *Found =
      find_if(Imported, [&](const Origin &O) { return O.Name == T.getName(); });
  return Found != std::end(Imported) && T.isBuiltin() ? Found : nullptr;
}

bool mvtkit::isImported(const Target &T) { return findOrigin(T); }

Error mvtkit::followProcessors(const Module &M, const Target &T,
                               LegalizeOptions &Options) {
  const Origin *From = findOrigin(T);
  if (!From)
    return Error::success();
  const Triple &Own = M.getTargetTriple();
  Triple Its(From->TripleName);
  std::string Ignored;
  if ((Own.getArch() != Its.getArch() && !(Own.isBPF() && Its.isBPF())) ||
      !TargetRegistry::lookupTarget(Own, Ignored))
    return Error::success();
  auto All =
      std::make_shared<Subtargets>(M, From->Features, T.getFeatures() != 0);
  return follow(M, All, Options,
                [](const Function &F) {
                  return F.hasFnAttribute("target-cpu") ||
                         F.hasFnAttribute("target-features");
                })
      .takeError();
}
