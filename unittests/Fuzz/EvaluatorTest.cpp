//===- EvaluatorTest.cpp - What refines what ------------------------------===//
//
// Values are checked against LLVM's own code by `mvt fuzz --check-evaluator`.
// These tests cover what native code cannot show.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Evaluator.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

using namespace llvm;
using namespace mvtkit::fuzz;
using testing::HasSubstr;

namespace {

struct EvaluatorTest : testing::Test {
  /// Runs \p Body with `%p` at the bytes 1, 2 ... 16.
  Outcome run(StringRef Body, bool Reference, uint64_t Seed = 0) {
    LLVMContext Context;
    SMDiagnostic Problem;
    std::unique_ptr<Module> M = parseAssemblyString(
        (Twine(Head) + "\ndefine void @f(ptr %p) {\n" + Body + "\nret void }")
            .str(),
        Problem, Context);
    if (!M) {
      ADD_FAILURE() << Problem.getMessage().str();
      return {};
    }
    Options.Reference = Reference;
    Options.Seed = Seed;
    Input In;
    for (uint8_t I = 1; I <= 16; ++I)
      In.Memory.push_back(I);
    return Evaluator(*M, Options).run(*M->getFunction("f"), In);
  }

  /// The first difference that any of several random choices shows.
  std::string compare(StringRef Source, StringRef Target) {
    Outcome Reference = run(Source, true);
    EXPECT_EQ(Reference.Reason, "");
    for (uint64_t Seed = 0; Seed != 20; ++Seed) {
      std::string Difference = findDifference(
          Reference, run(Target, false, Seed), Options.WordBytes);
      if (!Difference.empty())
        return Difference;
    }
    return "";
  }

  /// Compares two ways to compute `%v`.
  std::string compare(StringRef Type, StringRef Source, StringRef Target) {
    std::string Store = ("\nstore " + Type + " %v, ptr %p").str();
    return compare(Source.str() + Store, Target.str() + Store);
  }

  std::string Head;
  EvaluatorOptions Options;
};

TEST_F(EvaluatorTest, PoisonMayGoButNotCome) {
  for (StringRef Poison :
       {"%v = add nsw i8 127, 1", "%v = sub nuw i8 0, 1", "%v = shl i8 1, 8",
        "%v = lshr exact i8 3, 1", "%v = or disjoint i8 3, 1",
        "%v = trunc nuw i16 256 to i8", "%v = zext nneg i4 -1 to i8",
        "%v = call i8 @llvm.ctlz(i8 0, i1 true)",
        "%v = fptoui float 256.0 to i8",
        "%v = extractelement <2 x i8> zeroinitializer, i32 2",
        "%v = call range(i8 0, 2) i8 @llvm.ctpop(i8 3)",
        "%v = and i8 poison, 0"}) {
    EXPECT_EQ(compare("i8", Poison, "%v = add i8 0, 5"), "") << Poison.str();
    EXPECT_THAT(compare("i8", "%v = freeze i8 poison", Poison),
                HasSubstr("is poison"))
        << Poison.str();
  }
}

TEST_F(EvaluatorTest, PoisonKeepsToItsLaneUntilABitcast) {
  StringRef Lanes = "%v = add <2 x i8> <i8 poison, i8 7>, zeroinitializer";
  EXPECT_EQ(compare("<2 x i8>", Lanes, "%v = bitcast i16 1799 to <2 x i8>"),
            "");
  EXPECT_THAT(compare("<2 x i8>", Lanes,
                      "%w = bitcast <2 x i8> <i8 poison, i8 7> to i16\n"
                      "%v = bitcast i16 %w to <2 x i8>"),
              HasSubstr("byte 1 is poison"));
  EXPECT_EQ(
      compare("i8", "%v = add i8 0, 1", "%v = select i1 true, i8 1, i8 poison"),
      "");
}

TEST_F(EvaluatorTest, FreezeLeavesOnlyItsOwnBitsOpen) {
  StringRef Source = "%f = freeze i5 poison\n%v = zext i5 %f to i8";
  EXPECT_EQ(compare("i8", Source, "%f = freeze i8 poison\n%v = and i8 %f, 31"),
            "");
  EXPECT_NE(compare("i8", Source, "%v = freeze i8 poison"), "");
}

TEST_F(EvaluatorTest, AllowsTheNaNsOfTheLangRef) {
  auto Gives = [&](StringRef Source, StringRef Bits) {
    return compare("half", Source,
                   ("%v = bitcast i16 u0x" + Bits + " to half").str())
        .empty();
  };
  StringRef Fresh = "%v = fdiv half 0.0, 0.0";
  EXPECT_TRUE(Gives(Fresh, "7E00") && Gives(Fresh, "FE00"));
  EXPECT_FALSE(Gives(Fresh, "7E01") || Gives(Fresh, "7C00"));
  StringRef Signalling = "%v = fadd half 0xH7C01, 1.0";
  EXPECT_TRUE(Gives(Signalling, "7C01") && Gives(Signalling, "7E01"));
  EXPECT_FALSE(Gives(Signalling, "7C00") || Gives(Signalling, "FC00"));
  StringRef Negated = "%v = fneg half 0xH7C01";
  EXPECT_TRUE(Gives(Negated, "FC01"));
  EXPECT_FALSE(Gives(Negated, "FE01"));
}

TEST_F(EvaluatorTest, FindsUndefinedBehaviour) {
  for (StringRef Body :
       {"udiv i8 1, 0", "sdiv i8 -128, -1", "urem i8 1, poison",
        "br i1 poison, label %a, label %a\na:", "load i8, ptr poison",
        "load [17 x i8], ptr %p",
        "%q = getelementptr i8, ptr %p, i32 2\nload i32, ptr %q, align 4",
        ("%q = getelementptr inbounds i8, ptr %p, i32 17\n"
         "%r = getelementptr i8, ptr %q, i32 -17\nload i8, ptr %r"),
        "%s = alloca i32, align 4\nstore i32 0, ptr %s, align 8",
        "call noundef i8 @llvm.ctpop(i8 poison)", "unreachable\na:"})
    EXPECT_EQ(run(Body, false).Status, Outcome::Undefined) << Body.str();
  Options.MaxSteps = 1000;
  EXPECT_EQ(run("br label %a\na: br label %a\nb:", false).Status,
            Outcome::TooLong);
}

TEST_F(EvaluatorTest, PacksLanesInEitherByteOrder) {
  StringRef Lanes = "store <4 x i4> <i4 1, i4 2, i4 3, i4 4>, ptr %p";
  EXPECT_EQ(compare(Lanes, R"(store [2 x i8] c"\21\43", ptr %p)"), "");
  Head = R"(target datalayout = "E")";
  EXPECT_EQ(compare(Lanes, R"(store [2 x i8] c"\12\34", ptr %p)"), "");
  EXPECT_EQ(compare("store i20 u0xABCDE, ptr %p",
                    R"(store [3 x i8] c"\FA\BC\DE", ptr %p)"),
            "");
}

TEST_F(EvaluatorTest, TracksTouchedBytes) {
  StringRef Rewrite = "%w = load i32, ptr %p\nstore i32 %w, ptr %p";
  StringRef Narrow = "store i8 1, ptr %p";
  EXPECT_THAT(compare(Narrow, "load i16, ptr %p"),
              HasSubstr("byte 1 must not be read"));
  EXPECT_THAT(compare(Narrow, "store i16 513, ptr %p"),
              HasSubstr("byte 1 must not be written"));
  EXPECT_THAT(compare("load volatile i8, ptr %p", "load i8, ptr %p"),
              HasSubstr("volatile"));
  EXPECT_THAT(compare("load atomic i16, ptr %p seq_cst, align 2",
                      "load atomic i8, ptr %p seq_cst, align 2\n"
                      "%q = getelementptr i8, ptr %p, i32 1\n"
                      "load atomic i8, ptr %q seq_cst, align 1"),
              HasSubstr("split"));
  Options.WordBytes = 4;
  EXPECT_EQ(compare(Narrow, Rewrite), "");
}

TEST_F(EvaluatorTest, RunsRoutinesOnWholeAndSplitOperands) {
  StringRef Source = "%v = sdiv i64 -30064771072, 7";
  Head = "declare i64 @__divdi3(i64, i64)";
  EXPECT_EQ(compare("i64", Source,
                    "%v = call i64 @__divdi3(i64 -30064771072, i64 7)"),
            "");
  Head = "declare [2 x i32] @__divdi3(i32, i32, i32, i32)";
  EXPECT_EQ(
      compare("store i64 -4294967296, ptr %p",
              "%v = call [2 x i32] @__divdi3(i32 0, i32 -7, i32 7, i32 0)\n"
              "store [2 x i32] %v, ptr %p"),
      "");
  Head = "declare i64 @__divdi3(i64)";
  EXPECT_THAT(compare("i64", Source, "%v = call i64 @__divdi3(i64 1)"),
              HasSubstr("more arguments"));
}

TEST_F(EvaluatorTest, ScalesByVScale) {
  Options.VScale = 2;
  EXPECT_EQ(compare("%v = call <vscale x 3 x i8> @llvm.stepvector.nxv3i8()\n"
                    "store <vscale x 3 x i8> %v, ptr %p",
                    R"(store [6 x i8] c"\00\01\02\03\04\05", ptr %p)"),
            "");
}

} // namespace
