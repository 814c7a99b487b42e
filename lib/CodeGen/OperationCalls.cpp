//===- OperationCalls.cpp - Patterns on their way into a selector ---------===//

#include "CodeGen/OperationCalls.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace mvtkit;

static constexpr StringLiteral Prefix = "mvt.operation.";

Op mvtkit::getCalledOperation(const CallBase *Call) {
  StringRef Name = Call && Call->getCallingConv() == OperationConvention
                       ? Call->getCalledOperand()->getName()
                       : "";
  return Name.consume_front(Prefix) ? getOpForName(Name.split('.').first)
                                    : Op::none;
}

namespace {
/// The results in one block of one operation on the same operands.
struct Group {
  OpUse Use;
  SmallVector<WeakTrackingVH, 3> Operands;
  SmallVector<std::pair<Instruction *, unsigned>, 2> Results;
};
} // namespace

static CallInst *createCall(const Group &G, IRBuilder<> &B) {
  const OpInfo &Info = getInfo(G.Use.Operation);
  SmallVector<Value *, 3> Args(G.Operands.begin(), G.Operands.end());
  Type *Result = G.Results[0].first->getType();
  if (Info.TwoResults) {
    Type *Own = Args[0]->getType();
    Result =
        StructType::get(Own, Info.ReportsOverflow ? Args[2]->getType() : Own);
  }
  SmallVector<Type *, 3> Params(map_range(Args, std::mem_fn(&Value::getType)));
  std::string Name = (Prefix + Info.Name + "." + G.Use.Type.getName()).str();
  if (G.Use.From.isValid())
    Name += "." + G.Use.From.getName();
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, FunctionType::get(Result, Params, false));
  auto *Declared = cast<Function>(Callee.getCallee());
  Declared->setCallingConv(OperationConvention);
  Declared->setDoesNotAccessMemory();
  Declared->setDoesNotThrow();
  Declared->setWillReturn();
  CallInst *Call = B.CreateCall(Callee, Args);
  Call->setCallingConv(OperationConvention);
  return Call;
}

/// Whether the one result of \p G is an instruction that the table has anyway,
/// as a quotient without its remainder may be.
static bool standsAlone(const Group &G, const mvtkit::Target &T) {
  return getInfo(G.Use.Operation).divides() && G.Results.size() == 1 &&
         T.getAction(getOp(*G.Results[0].first), G.Use.Type) <= Action::Custom;
}

static SmallVector<Group, 0> findGroups(BasicBlock &BB, const mvtkit::Target &T,
                                        bool OnlyMVTs) {
  using Key = std::tuple<Op, VT, SmallVector<Value *, 3>>;
  SmallVector<std::pair<Instruction *, Occurrence>, 0> Found;
  std::map<Key, int> Positions;
  for (Instruction &I : BB)
    if (std::optional<Occurrence> One = matchPattern(I, T))
      if (!OnlyMVTs ||
          (toMVT(One->Use.Type) != MVT() &&
           (!One->Use.From.isValid() || toMVT(One->Use.From) != MVT()))) {
        Positions[{One->Use.Operation, One->Use.Type, One->Operands}] = -1;
        Found.push_back({&I, std::move(*One)});
      }
  SmallVector<Group, 0> Groups;
  for (auto &[I, One] : Found) {
    // An upper half joins the product that gives the lower one too.
    if (Op Whole = getInfo(One.Use.Operation).PartOf;
        Positions.count({Whole, One.Use.Type, One.Operands})) {
      One.Use.Operation = Whole;
      One.Result = 1;
    }
    int &Position = Positions[{One.Use.Operation, One.Use.Type, One.Operands}];
    if (Position < 0) {
      Position = Groups.size();
      Groups.push_back(
          {One.Use, {One.Operands.begin(), One.Operands.end()}, {}});
    }
    Groups[Position].Results.push_back({I, One.Result});
  }
  erase_if(Groups, [&](const Group &G) { return standsAlone(G, T); });
  return Groups;
}

bool mvtkit::replacePatterns(Function &F, const Target &T, bool OnlyMVTs) {
  SmallVector<Group, 0> Groups;
  for (BasicBlock &BB : F)
    append_range(Groups, findGroups(BB, T, OnlyMVTs));
  SmallVector<WeakTrackingVH> Replaced;
  for (const Group &G : Groups) {
    IRBuilder<> B(G.Results[0].first);
    CallInst *Call = createCall(G, B);
    for (auto [I, Number] : G.Results) {
      Value *New = Call->getType()->isStructTy()
                       ? B.CreateExtractValue(Call, Number)
                       : Call;
      New->takeName(I);
      I->replaceAllUsesWith(New);
      Replaced.emplace_back(I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return !Groups.empty();
}
