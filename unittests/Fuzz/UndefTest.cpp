//===- UndefTest.cpp - Each use of undef may see another value ------------===//
//
// An operand with one undef bit is one of two values, so the result must be one
// of two. The legalized code is run on both values at once: every computation
// exists twice, and each use picks a copy at random, until a freeze settles on
// one. An expansion that uses an operand twice unfrozen then gives a third
// result.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Generator.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Fuzz/Random.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// Adds a copy of \p F that takes each of its two lists of arguments in turn.
static Function &withTwoWorlds(Function &F, Random &Rng) {
  SmallVector<Type *> Params(F.getFunctionType()->params());
  append_range(Params, F.getFunctionType()->params());
  Function &Both =
      *Function::Create(FunctionType::get(F.getReturnType(), Params, false),
                        F.getLinkage(), "both", F.getParent());
  ValueToValueMapTy Copies;
  DenseMap<Value *, Value *> Twins;
  for (Argument &A : F.args()) {
    Copies[&A] = Both.getArg(A.getArgNo());
    Twins[Copies[&A]] = Both.getArg(A.getArgNo() + F.arg_size());
  }
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(&Both, &F, Copies,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&Both))
    for (Instruction &I : make_early_inc_range(*BB)) {
      if (none_of(I.operands(), [&](Value *V) { return Twins.contains(V); }))
        continue;
      // The fields of a pair are apart in the original too, once they are used.
      Instruction *Twin = nullptr;
      if (!I.isTerminator() && !I.mayReadOrWriteMemory() &&
          !isa<FreezeInst, PHINode>(I) &&
          (!isa<CallInst>(I) ||
           (isa<IntrinsicInst>(I) && !I.getType()->isStructTy()))) {
        Twins[&I] = Twin = I.clone();
        Twin->insertBefore(I.getIterator());
      }
      for (Use &U : I.operands())
        if (Value *Other = Twins.lookup(U)) {
          if (Twin)
            Twin->setOperand(U.getOperandNo(), Rng.oneIn(2) ? Other : U);
          if (Twin ? Twin->getOperand(U.getOperandNo()) == U : Rng.oneIn(2))
            U = Other;
        }
    }
  return Both;
}

/// Returns no lanes if \p F takes anything but numbers.
static std::vector<Lane> pickArguments(const Function &F, Random &Rng) {
  std::vector<Lane> Lanes;
  for (const Argument &A : F.args()) {
    unsigned Width = A.getType()->getScalarSizeInBits();
    if (!Width)
      return {};
    auto *Vector = dyn_cast<FixedVectorType>(A.getType());
    for (unsigned I = Vector ? Vector->getNumElements() : 1; I--;) {
      APInt Bits = Rng.bits(Width);
      if (Rng.oneIn(2))
        Bits = Bits.ashr(Rng.oneIn(2) ? Rng.below(Width)
                                      : Width - std::min(Width, 4u));
      Lanes.emplace_back(Bits);
    }
  }
  return Lanes;
}

/// Says how the instance in \p Source goes wrong on \p T, if it does. Counts
/// the inputs in \p Compared.
static std::string findThirdResult(const Module &Source, const Target &T,
                                   unsigned &Compared) {
  Random Rng(Compared);
  const Function &Original = *Source.getFunction("test");
  std::unique_ptr<Module> Legal = CloneModule(Source);
  LegalizeOptions Options;
  Options.KeepSignatures = true;
  if (errorToBool(legalize(*Legal, T, Options).takeError()))
    return "";
  SmallVector<Function *> Mixes;
  for (unsigned I = 0; I != 4; ++I)
    Mixes.push_back(&withTwoWorlds(*Legal->getFunction("test"), Rng));
  EvaluatorOptions AsReference;
  AsReference.Reference = true;
  Evaluator Reference(Source, AsReference);
  Evaluator Actual(*Legal, getEvaluatorOptions(*Legal, T));
  for (unsigned Try = 0; Try != 48; ++Try) {
    Input First{{}, pickArguments(Original, Rng)}, Second = First, Both = First;
    if (First.Arguments.empty())
      return "";
    APInt &Bits = Second.Arguments[Rng.below(First.Arguments.size())].Bits;
    unsigned Width = Bits.getBitWidth();
    Bits.flipBit(Rng.pick(
        {Width - 1, Rng.below(std::min(Width, 6u)), Rng.below(Width)}));
    append_range(Both.Arguments, Second.Arguments);
    Outcome One = Reference.run(Original, First);
    const Outcome &Other = Reference.run(Original, Second);
    if (One.Status != Outcome::Returned || Other.Status != Outcome::Returned)
      continue;
    ++Compared;
    const Outcome &Run = Actual.run(*Rng.pick(Mixes), Both);
    std::string Difference = findDifference(One, Run);
    if (!Difference.empty() && !findDifference(Other, Run).empty())
      return Difference + "\n" + to_string(*Legal->getFunction("test"));
  }
  return "";
}

namespace {
class Undef : public testing::TestWithParam<unsigned> {};
} // namespace

/// Odd numbers stand for built-in tables, and even ones for random tables.
TEST_P(Undef, GivesNoResultThatNoValueCould) {
  GeneratorOptions Kinds;
  Kinds.Kinds = 1 << Integers | 1 << Vectors | 1 << Floats;
  auto Builtin = getBuiltinTables();
  Target T = cantFail(
      GetParam() % 2 ? Target::create(*Builtin[GetParam() / 2 % Builtin.size()])
                     : Target::create(generateTable(GetParam() / 2, Kinds)));
  std::vector<VT> Types;
  for (const char *Name : {"i1", "i13", "i70", "v3i24", "f16", "f64", "v3f32"})
    Types.push_back(cantFail(VT::parse(Name)));
  for (VT Register : T.getRegisterTypes())
    if (!Register.isScalableVector() && Types.size() < 11)
      Types.push_back(Register);

  LLVMContext Context;
  unsigned Compared = 0;
  for (Op O : getFuzzedOps(Kinds))
    for (VT Type : Types) {
      Module M("", Context);
      M.setDataLayout(T.getDataLayout());
      // These patterns use a value twice before they are legalized, too.
      bool UsesTwice =
          getInfo(O).isPattern() &&
          (getInfo(O).TwoResults || O == Op::splat || usesTwice(O, 0));
      if (getInfo(O).Kind == OpKind::Transcendental || UsesTwice ||
          !createInstance(M, "test", O, Type))
        continue;
      std::string Fault = findThirdResult(M, T, Compared);
      if (!Fault.empty())
        ADD_FAILURE() << getInfo(O).Name.str() << " on " << Type.getName()
                      << " for " << T.getName().str() << ": " << Fault;
    }
  EXPECT_GT(Compared, 10000u);
}

INSTANTIATE_TEST_SUITE_P(Tables, Undef, testing::Range(0u, 24u));
