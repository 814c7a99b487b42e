//===- CInterfaceTest.cpp - The C interface -------------------------------===//

#include "mvtkit-c/MVTKit.h"
#include "llvm-c/Core.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using testing::HasSubstr;

namespace {

struct CInterface : testing::Test {
  LLVMContext Context;
  MVTTargetRef Target = nullptr;
  MVTFindingsRef Last = MVTLoadTarget("tiny32", nullptr, &Target);

  ~CInterface() override {
    MVTDisposeFindings(Last);
    MVTDisposeTarget(Target);
  }
  std::unique_ptr<Module> parse(StringRef Text) {
    SMDiagnostic Unused;
    return parseAssemblyString(Text, Unused, Context);
  }
  MVTFinding first(MVTFindingsRef Findings) {
    MVTDisposeFindings(std::exchange(Last, Findings));
    EXPECT_NE(Findings, nullptr);
    return Findings ? *MVTGetFinding(Findings, 0)
                    : MVTFinding{{}, "", "", "", "", ""};
  }
};

TEST_F(CInterface, MapsTypes) {
  MVTValueType Type = MVTParseValueType("nxv3i24");
  LLVMTypeRef IR = MVTGetIRType(wrap(&Context), Type);
  EXPECT_EQ(to_string(*unwrap(IR)), "<vscale x 3 x i24>");
  EXPECT_EQ(MVTGetValueType(IR), Type);
  char *Name = MVTGetValueTypeName(Type);
  EXPECT_STREQ(Name, "nxv3i24");
  LLVMDisposeMessage(Name);
  EXPECT_EQ(MVTParseValueType("i0"), 0u);
  EXPECT_EQ(MVTParseValueType(nullptr), 0u);
  EXPECT_EQ(MVTGetValueType(wrap(StructType::get(Context))), 0u);
}

TEST_F(CInterface, AnswersForATable) {
  MVTValueType Word = MVTParseValueType("i32"), Wide = MVTParseValueType("i80");
  MVTRun Run;
  ASSERT_EQ(MVTGetLayout(Target, Wide, &Run, 1), 1u);
  EXPECT_EQ(Run.Register, Word);
  EXPECT_EQ(Run.Limbs, 3u);
  EXPECT_EQ(MVTGetLayout(Target, Wide, nullptr, 0), 1u);
  EXPECT_EQ(MVTGetAction(Target, "add", Word, 0), MVTLegal);
  EXPECT_EQ(MVTGetAction(Target, "zext", Wide, Word), MVTExpand);
  EXPECT_EQ(MVTGetAction(Target, "zext", Wide, 0), MVTNoAction);
  EXPECT_EQ(MVTGetAction(Target, "addition", Word, 0), MVTNoAction);
}

TEST_F(CInterface, ReportsBadInput) {
  MVTTargetRef Other = Target;
  StringRef Text = "{\n  \"format\": }";
  MVTFinding F = first(MVTParseTarget(Text.data(), Text.size(), "", &Other));
  EXPECT_EQ(F.Code, MVTBadTable);
  EXPECT_THAT(F.Location, HasSubstr("<table>:2:"));
  EXPECT_EQ(Other, nullptr);
  EXPECT_EQ(first(MVTLoadTarget("tiny32", "+no", &Other)).Code, MVTBadTable);
  EXPECT_EQ(first(MVTCheck(nullptr, Target, nullptr)).Code, MVTBadArgument);
  auto M = parse("define i8 @f() {\n %a = add i8 %a, 1\n ret i8 %a\n}");
  EXPECT_EQ(first(MVTLegalize(wrap(M.get()), Target, nullptr, nullptr)).Code,
            MVTBadModule);
}

TEST_F(CInterface, CanLeaveAModuleUntouched) {
  auto M = parse(R"(
    define void @first(ptr %p) {
      store i40 1, ptr %p
      ret void
    }
    define float @second(float %x) {
      %r = call float @llvm.sin(float %x)
      ret float %r
    })");
  StringRef Bare = R"({"format": "mvtkit-table", "version": 1, "name": "bare",
      "has_c_library": false, "registers": [{"name": "R", "types": ["i32"]}]})";
  MVTDisposeTarget(Target);
  ASSERT_EQ(MVTParseTarget(Bare.data(), Bare.size(), "", &Target), nullptr);
  std::string Before = to_string(*M);
  MVTOptionsRef Options = MVTCreateOptions(MVTUntouchedOnError);
  MVTFinding F = first(MVTLegalize(wrap(M.get()), Target, Options, nullptr));
  EXPECT_EQ(F.Code, MVTMissingRoutine);
  EXPECT_STREQ(F.Function, "second");
  EXPECT_THAT(F.Remedy, HasSubstr("'sinf'"));
  EXPECT_EQ(to_string(*M), Before);

  M->getFunction("second")->eraseFromParent();
  EXPECT_EQ(first(MVTCheck(wrap(M.get()), Target, Options)).Code,
            MVTIllegalType);
  LLVMBool Changed = false;
  EXPECT_EQ(MVTLegalize(wrap(M.get()), Target, Options, &Changed), nullptr);
  EXPECT_TRUE(Changed);
  EXPECT_EQ(MVTCheck(wrap(M.get()), Target, Options), nullptr);
  MVTDisposeOptions(Options);
}

} // namespace
