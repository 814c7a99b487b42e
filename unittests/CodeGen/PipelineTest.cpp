//===- PipelineTest.cpp - The legalizer under a target machine ------------===//

#include "mvtkit/CodeGen/Pipeline.h"
#include "Backends.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

namespace {

constexpr VT Words[] = {VT::i32};
constexpr Op Multiply[] = {Op::mul};
// On RISC-V, "m" implies this.
constexpr Feature Features[] = {{"zmmul", ""}};
constexpr RegisterFile Files[] = {{"GPR", Words}};
constexpr Rule Rules[] = {{Action::Expand, Multiply, Words, {}, {}, {0, 1}}};

struct PipelineTest : testing::Test {
  std::unique_ptr<LiveBackend> Live = getBackend("riscv32");
  std::unique_ptr<Module> M;
  Table T;

  PipelineTest() {
    T.Name = "test";
    T.Features = Features;
    T.Registers = Files;
    T.Rules = Rules;
    SMDiagnostic Error;
    M = parseAssemblyString(R"(
      define i32 @plain(i32 %a) {
        %r = mul i32 %a, %a
        ret i32 %r
      }
      define i32 @implied(i32 %a) "target-features"="+m" {
        %r = mul i32 %a, %a
        ret i32 %r
      }
      define i32 @processor(i32 %a) "target-cpu"="sifive-e31" {
        %r = mul i32 %a, %a
        ret i32 %r
      })",
                            Error, Live->getContext());
  }

  bool multiplies(StringRef Name) const {
    return any_of(instructions(M->getFunction(Name)), [](Instruction &I) {
      return I.getOpcode() == Instruction::Mul;
    });
  }

  void expectEachFollowsItsSubtarget() const {
    EXPECT_FALSE(verifyModule(*M, &errs()));
    EXPECT_FALSE(multiplies("plain"));
    EXPECT_TRUE(multiplies("implied"));
    EXPECT_TRUE(multiplies("processor"));
  }
};

TEST_F(PipelineTest, LegacyPassManager) {
  legacy::PassManager Passes;
  Passes.add(createLegalizePass(T, Live->getMachine()));
  Passes.run(*M);
  expectEachFollowsItsSubtarget();
}

TEST_F(PipelineTest, NewPassManager) {
  ModuleAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  ModulePassManager Passes;
  Passes.addPass(makeLegalizePass(T, Live->getMachine()));
  Passes.run(*M, Analyses);
  expectEachFollowsItsSubtarget();
}

} // namespace
