//===- GeneratorTest.cpp - Instances, programs, tables and reduction ------===//

#include "mvtkit/Fuzz/Generator.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static bool contains(const Module &M, Op O) {
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F),
                  [&](const Instruction &I) { return getOp(I) == O; });
  });
}

TEST(Instance, IsValidAndExistsForEachOperation) {
  LLVMContext Context;
  for (Op O : allOps()) {
    Module M("", Context);
    for (const char *Name :
         {"i1", "i16", "i64", "i200", "f16", "f32", "f128", "p0", "v1i1",
          "v3i24", "v840i8", "v2f32", "v4p0", "nxv6i32", "nxv2f64"})
      for (unsigned Variant = 0; Variant != 4; ++Variant)
        createInstance(M, "f", O, cantFail(VT::parse(Name)), {}, Variant);
    const OpInfo &Info = getInfo(O);
    EXPECT_FALSE(verifyModule(M, &errs())) << Info.Name.str();
    if (Info.FuzzWeight && !Info.Structural && O != Op::switch_) {
      EXPECT_TRUE(Info.isPattern() ? !M.empty() : contains(M, O))
          << Info.Name.str();
    }
  }
}

TEST(Instance, CountsThroughItsLiterals) {
  LLVMContext Context;
  Module M("", Context);
  unsigned Scales = 0;
  while (createInstance(M, "f", Op::umul_fix, VT::i5, {}, Scales))
    ++Scales;
  EXPECT_EQ(Scales, 6u);
  EXPECT_EQ(createInstance(M, "f", Op::fadd, VT::i32), nullptr);
}

TEST(Generator, MakesValidProgramsThatTheSeedFixes) {
  Generator Programs({});
  for (uint64_t Seed = 0; Seed != 2000; ++Seed) {
    LLVMContext Context;
    auto Make = [&] {
      Target T = cantFail(Target::create(generateTable(Seed, {})));
      Case C = Programs.generate(Context, T, Seed);
      EXPECT_FALSE(verifyModule(*C.Program, &errs())) << Seed;
      std::string Text;
      raw_string_ostream OS(Text);
      writeTest(OS, C, &T, "");
      return Text;
    };
    std::string Text = Make();
    if (Seed % 20 == 0) {
      EXPECT_EQ(Text, Make());
    }
  }
}

TEST(Reducer, KeepsOnlyWhatFailsAndWritesItBack) {
  LLVMContext Context;
  Target T = cantFail(Target::load("tiny32"));
  Generator Programs({1 << Integers, {}});
  Case C;
  for (uint64_t Seed = 0; !C.Program || C.Program->getInstructionCount() < 40 ||
                          !contains(*C.Program, Op::ctpop);
       ++Seed)
    C = Programs.generate(Context, T, Seed);
  reduce(C, [](Case Copy) { return contains(*Copy.Program, Op::ctpop); });
  EXPECT_LE(C.Program->getInstructionCount(), 6u) << to_string(*C.Program);
  ASSERT_EQ(C.Inputs.size(), 1u);

  std::string Text;
  raw_string_ostream OS(Text);
  writeTest(OS, C, nullptr, "XFAIL: *");
  EXPECT_EQ(Text.find("XFAIL:"), std::string::npos);
  SMDiagnostic Problem;
  Case Read =
      cantFail(Case::fromModule(parseAssemblyString(Text, Problem, Context)));
  EXPECT_TRUE(contains(*Read.Program, Op::ctpop));
  EXPECT_EQ(Read.Inputs[0].Memory, C.Inputs[0].Memory);
}
