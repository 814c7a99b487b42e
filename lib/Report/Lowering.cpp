//===- Lowering.cpp - What becomes of one operation -----------------------===//

#include "Lowering.h"
#include "Legality/Legality.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Target/Patterns.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::report;

static Table withoutGlue(Table T) {
  T.SplitSignatures = true;
  T.MaxArgumentRegisters = T.MaxReturnRegisters = 0;
  return T;
}

Lowerer::Lowerer(const Target &User)
    : Unlimited(withoutGlue(User.getTable())),
      T(cantFail(Target::create(Unlimited)).withFeatureSet(User.getFeatures())),
      Context(std::make_unique<LLVMContext>()) {}

Lowerer::~Lowerer() = default;

/// An example takes memory in proportion to its lanes.
static bool isTooLong(VT Type) {
  return Type.getVectorMinNumElements() > 1 << 20;
}

static Function *createExample(Module &M, const Target &T, Op O, VT Type,
                               VT Other) {
  M.setDataLayout(T.getDataLayout());
  return fuzz::createInstance(M, getInfo(O).Name + "." + Type.getName(), O,
                              Type, Other);
}

std::optional<report::Use> Lowerer::build(Op O, VT Type, VT Other) {
  Module M("", *Context);
  Function *F = createExample(M, T, O, Type, Other);
  if (!F)
    return std::nullopt;
  if (!getInfo(O).TwoTypes)
    return Use{O, Type};
  return Use{O, TypeMap::getVT(F->getReturnType()),
             TypeMap::getVT(F->getArg(0)->getType())};
}

bool Lowerer::hasExamples(Op O) {
  std::optional<bool> &Known = HasExamples[unsigned(O)];
  if (!Known)
    Known =
        any_of(ArrayRef<VT>{VT::i32, VT::f32, VT::v4i32, VT::v4f32, VT::v4i1,
                            VT::i64, VT::p0, VT::getVectorVT(VT::i8, 840)},
               [&](VT Type) { return build(O, Type, {}).has_value(); });
  return *Known;
}

bool Lowerer::applies(const Use &U) {
  if (!hasExamples(U.Operation) || isTooLong(U.Type) || isTooLong(U.From))
    return true;
  if (!U.From.isValid())
    return build(U.Operation, U.Type, {}).has_value();
  std::optional<Use> Built = build(U.Operation, U.From, U.Type);
  return Built && Built->Type == U.Type && Built->From == U.From;
}

std::optional<report::Use> Lowerer::findUse(Op O, VT Type) {
  if (!hasExamples(O) || isTooLong(Type))
    return Use{O, Type};
  std::optional<Use> Any = build(O, Type, {});
  if (!Any || !getInfo(O).TwoTypes)
    return Any;
  for (VT Other : T.getRegisterTypes())
    if (Other != Type &&
        (O == Op::bitcast
             ? Other.bitsEq(Type)
             : Type.changeElementType(Other.getScalarType()) == Other))
      if (std::optional<Use> U = build(O, Type, Other))
        return U;
  return Any;
}

static bool hasLoop(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  return !Edges.empty();
}

static bool doesWork(const Instruction &I, const Legality &Rules) {
  // Of a move to or from a partial register, only the cast counts.
  if (isa<BinaryOperator>(I) && Rules.isPartialInteger(typeOf(&I)))
    return !Rules.movesLimbs(I);
  return !isa<ReturnInst, FreezeInst, InsertValueInst, ExtractValueInst>(I);
}

Lowering Lowerer::lower(const Use &U, bool WantIR) {
  Lowering Result;
  if (isTooLong(U.Type) || isTooLong(U.From)) {
    Result.Problem = "the legalizer takes no value over 2^20 bits";
    return Result;
  }
  Module M("", *Context);
  Function *F = U.From.isValid()
                    ? createExample(M, T, U.Operation, U.From, U.Type)
                    : createExample(M, T, U.Operation, U.Type, {});
  if (U.Constant &&
      !fuzz::setLastOperand(F->front().front(), U.Constant->getSExtValue())) {
    Result.Problem = "its last operand cannot be that number";
    return Result;
  }
  // The legalizer may replace the function.
  std::string Name = F->getName().str();
  LegalizeOptions Options;
  // A deferred operation would be lost among the glue of a split signature.
  Options.KeepSignatures = T.getOutcome(U) == Action::Defer;
  if (WantIR)
    Options.OnChoice = [&](const Choice &New) {
      if (!New.Function->getName().starts_with("mvt.") &&
          none_of(Result.Choices, [&](const Choice &Old) {
            return Old.Operation == New.Operation && Old.Type == New.Type &&
                   Old.Offers[0].Name == New.Offers[0].Name;
          }))
        Result.Choices.push_back(New);
    };
  if (Expected<bool> Done = legalize(M, T, Options); !Done) {
    handleAllErrors(
        Done.takeError(),
        [&](const LegalizeError &E) { Result.Problem = E.Cause.Message; },
        [&](const ErrorInfoBase &E) { Result.Problem = E.message(); });
    return Result;
  }

  Legality Rules(T, M.getDataLayout());
  for (const Function &G : M) {
    if (G.isDeclaration()) {
      if (!G.isIntrinsic() && !G.use_empty())
        Result.Calls.push_back(G.getName().str());
      continue;
    }
    bool IsExample = G.getName() == Name;
    PatternCounter Patterns(T);
    std::optional<OpUse> Pattern;
    for (const BasicBlock &BB : reverse(G))
      for (const Instruction &I : reverse(BB))
        (IsExample ? Result.Instructions : Result.HelperInstructions) +=
            Patterns.counts(I, Pattern) && (Pattern || doesWork(I, Rules));
    Result.Loops |= hasLoop(G);
    if (IsExample && WantIR)
      raw_string_ostream(Result.IR) << G;
  }
  return Result;
}
