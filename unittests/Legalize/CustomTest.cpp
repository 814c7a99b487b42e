//===- CustomTest.cpp - Callbacks for Custom operations -------------------===//

#include "mvtkit/Fuzz/Case.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;
using testing::HasSubstr;

namespace {

using Parts = std::optional<SmallVector<Value *>>;

/// A 32-bit machine on which xor and sub of i48, and ctpop of i32, are Custom.
struct CustomTest : testing::Test {
  LLVMContext Context;
  SMDiagnostic Unused;
  std::unique_ptr<Module> M = parseAssemblyString(R"(
    define i48 @test(i48 %a, i48 %b) {
      %sum = add i48 %a, 1
      %r = xor i48 %sum, %b
      ret i48 %r
    })",
                                                  Unused, Context);
  std::shared_ptr<const Table> Source = cantFail(readJSON(R"(
    {"format": "mvtkit-table", "version": 1, "name": "own",
     "registers": [{"name": "R", "types": ["i32"]}],
     "rules": [{"action": "Custom", "ops": ["xor", "sub"], "types": ["i48"]},
               {"action": "Custom", "ops": ["ctpop"], "types": ["i32"]}]})",
                                                          "own.json"));
  Target T = cantFail(Target::create(*Source));
  LegalizeOptions Options;

  std::string run() { return toString(legalize(*M, T, Options).takeError()); }

  void expectRight() {
    ASSERT_EQ(run(), "");
    EXPECT_TRUE(check(*M, T, Options).empty());
    fuzz::Evaluator Machine(*M, fuzz::getEvaluatorOptions(*M, T));
    fuzz::Input In{{},
                   {fuzz::Lane(APInt(48, 0x1234FFFFFFFF)),
                    fuzz::Lane(APInt(48, 0xF00F00000001))}};
    const fuzz::Outcome &Out = Machine.run(*M->getFunction("test"), In);
    ASSERT_EQ(Out.Status, fuzz::Outcome::Returned);
    EXPECT_EQ(Out.Result[0].Bits, 0xE23A00000001);
  }
};

TEST_F(CustomTest, StaysWholeWithoutACallback) {
  expectRight();
  EXPECT_THAT(to_string(*M), HasSubstr("xor i48"));
  EXPECT_THAT(to_string(*M), Not(HasSubstr("add i48")));
}

TEST_F(CustomTest, TheCallbackGetsTheParts) {
  Options.LowerCustomParts = [](const CustomParts &C) -> Parts {
    IRBuilder<> B(&C.Inst);
    EXPECT_THAT(C.Results,
                testing::ElementsAre(B.getInt32Ty(), B.getInt32Ty()));
    SmallVector<Value *> Out;
    for (auto [X, Y] : zip_equal(C.Operands[0], C.Operands[1]))
      Out.push_back(B.CreateXor(X, Y, "mine"));
    return Out;
  };
  expectRight();
  EXPECT_THAT(to_string(*M), HasSubstr("%mine = xor i32"));
  EXPECT_THAT(to_string(*M), Not(HasSubstr("xor i48")));
}

TEST_F(CustomTest, WhatItBuildsIsLegalizedAndOfferedInTurn) {
  SmallVector<unsigned> Seen;
  Options.LowerCustom = [&](Instruction &I) -> Value * {
    Seen.push_back(I.getOpcode());
    if (I.getOpcode() != Instruction::Xor)
      return nullptr;
    IRBuilder<> B(&I);
    Value *Either = B.CreateOr(I.getOperand(0), I.getOperand(1));
    return B.CreateSub(Either, B.CreateAnd(I.getOperand(0), I.getOperand(1)));
  };
  expectRight();
  EXPECT_THAT(Seen, testing::ElementsAre(Instruction::Xor, Instruction::Sub));
  EXPECT_THAT(to_string(*M), HasSubstr("and i32"));
}

TEST_F(CustomTest, WrongPartsAreAnError) {
  Options.LowerCustomParts = [](const CustomParts &C) -> Parts {
    return {{C.Operands[0][0]}};
  };
  EXPECT_THAT(run(), HasSubstr("must return the parts [i32, i32]"));
}

TEST_F(CustomTest, InvalidIRIsAnError) {
  Options.LowerCustom = [](Instruction &I) -> Value * {
    auto *New = BinaryOperator::CreateOr(I.getOperand(0), I.getOperand(1));
    New->insertInto(I.getParent(), I.getParent()->begin());
    return New;
  };
  EXPECT_THAT(run(), HasSubstr("built IR that is not valid"));
}

TEST_F(CustomTest, CallbacksThatNeverEndAreAnError) {
  Options.LowerCustom = [](Instruction &I) -> Value * {
    return IRBuilder<>(&I).CreateBinOp(
        I.getOpcode() == Instruction::Xor ? Instruction::Sub : Instruction::Xor,
        I.getOperand(0), I.getOperand(1));
  };
  EXPECT_THAT(run(), HasSubstr("lead back to each other"));
}

} // namespace
