//===- Recipes.cpp - What the legalizer makes of one operation ------------===//

#include "CodeGen/Recipes.h"
#include "CodeGen/OperationCalls.h"
#include "Legality/Legality.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/Subtarget.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mvtkit;
using mvtkit::detail::Recipes;

static constexpr StringLiteral RecipeName = "recipe";
/// A guess at what a routine of a library takes.
static constexpr Cost LibraryCall{20, 3};

/// \p Given without deferrals, since those are what the selector would get.
static mvtkit::Target adapt(const mvtkit::Target &Given, bool InCarriers) {
  const Table &Old = Given.getTable();
  auto New = std::make_shared<OwnedTable>();
  static_cast<Table &>(*New) = Old;
  auto Carry = [&](VT Type) {
    VT Carrier = InCarriers && Given.isRegisterType(Type)
                     ? fromMVT(getRegisterMVT(Old, Type))
                     : VT();
    return Carrier.isValid() ? Carrier : Type;
  };
  auto CarryAll = [&](ArrayRef<VT> &Types) {
    Types = New->saveAll(map_to_vector(Types, Carry));
  };
  std::vector<RegisterFile> Files = Old.Registers;
  for (RegisterFile &File : Files)
    CarryAll(File.Types);
  std::vector<Rule> Rules = Old.Rules;
  erase_if(Rules, [](const Rule &R) { return R.Act == Action::Defer; });
  for (Rule &R : Rules) {
    CarryAll(R.Types);
    CarryAll(R.From);
    R.PromoteTo = Carry(R.PromoteTo);
  }
  // A rewrite is right only at its own width.
  std::vector<RewriteRule> Rewrites = Old.Rewrites;
  erase_if(Rewrites, [&](const RewriteRule &R) {
    return any_of(R.Types, [&](VT Type) { return Carry(Type) != Type; });
  });
  New->Registers = New->saveAll(Files);
  New->Rules = New->saveAll(Rules);
  New->Rewrites = New->saveAll(Rewrites);
  return cantFail(mvtkit::Target::create(New))
      .withFeatureSet(Given.getFeatures());
}

Recipes::Recipes(const Target &T, bool InCarriers) : T(adapt(T, InCarriers)) {}

Recipes::Key Recipes::getKey(const OpUse &U) {
  return {U.Operation, U.Type, U.From,
          U.Constant ? U.Constant->trySExtValue() : std::nullopt};
}

std::unique_ptr<Module> Recipes::build(const OpUse &U, const DataLayout &DL,
                                       LegalizeOptions Options) {
  auto M = std::make_unique<Module>("", Context);
  M->setDataLayout(DL);
  Function *F =
      U.From.isValid()
          ? fuzz::createInstance(*M, RecipeName, U.Operation, U.From, U.Type)
          : fuzz::createInstance(*M, RecipeName, U.Operation, U.Type);
  if (!F)
    return nullptr;
  if (std::optional<int64_t> Constant = std::get<3>(getKey(U));
      Constant && !getInfo(U.Operation).isPattern())
    fuzz::setLastOperand(F->front().front(), *Constant);
  // A selector's values have one meaning wherever they are used.
  for (Argument &Arg : F->args())
    Arg.addAttr(Attribute::NoUndef);
  Options.KeepSignatures = true;
  return errorToBool(legalize(*M, T, Options).takeError()) ? nullptr
                                                           : std::move(M);
}

const Function *Recipes::getCode(const OpUse &U, const DataLayout &DL) {
  std::lock_guard Guard(Lock);
  auto [It, IsNew] = Code.try_emplace(getKey(U));
  std::unique_ptr<Module> &M = It->second;
  if (IsNew) {
    LegalizeOptions Options;
    Options.StraightLine = true;
    M = build(U, DL, Options);
    if (M && (!M->global_empty() || any_of(*M, [](const Function &F) {
          return F.size() > (F.getName() == RecipeName);
        })))
      M.reset();
    if (M)
      replacePatterns(*M->getFunction(RecipeName), T, /*OnlyMVTs=*/false);
  }
  return M ? M->getFunction(RecipeName) : nullptr;
}

/// The cost of \p F if each instruction that is not glue runs once.
static Cost addUp(const Function &F, const mvtkit::Target &T) {
  Legality Rules(T, F.getDataLayout());
  PatternCounter Patterns(T);
  Cost Sum;
  for (const BasicBlock &BB : reverse(F))
    for (const Instruction &I : reverse(BB)) {
      std::optional<OpUse> Pattern;
      Op O = getOp(I);
      if (!Patterns.counts(I, Pattern))
        continue;
      if (O == Op::call)
        Sum.add(LibraryCall, 1);
      else if (Pattern)
        Sum.add({double(T.getCost(*Pattern)), 1}, 1);
      else if (O != Op::none && !getInfo(O).Structural &&
               (Rules.judge(I) != Fault::Type ||
                isa<LoadInst, StoreInst, IntrinsicInst>(I) ||
                Rules.keepsWhole(I)))
        Sum.add({double(T.getCost(getUse(I, O))), 1}, 1);
    }
  return Sum;
}

std::optional<Cost> Recipes::getCost(const OpUse &U, const DataLayout &DL) {
  if (T.isInRegisters(U) && T.getAction(U) <= Action::Custom)
    return Cost{double(T.getCost(U)), 1};
  std::lock_guard Guard(Lock);
  auto [It, IsNew] = Costs.try_emplace(getKey(U));
  if (!IsNew)
    return It->second;
  // The selector's prices know of loops, and of what helpers do.
  double Priced = 0;
  LegalizeOptions Options;
  Options.OnChoice = [&](const Choice &C) {
    if (!C.Depth && C.Function->getName() == RecipeName && C.Offers[0].Price)
      Priced += C.Offers[0].Price->Time;
  };
  if (std::unique_ptr<Module> M = build(U, DL, Options)) {
    It->second = addUp(*M->getFunction(RecipeName), T);
    It->second->Time = std::max(It->second->Time, Priced);
  }
  return It->second;
}
