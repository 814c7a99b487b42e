//===- TargetTest.cpp - What a table answers ------------------------------===//

#include "mvtkit/Target/Target.h"
#include "Everything.inc"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include <thread>

using namespace llvm;
using namespace mvtkit;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

Target everything(StringRef Features = "") {
  return cantFail(Target::create(tables::Everything, Features));
}

TEST(Target, DefaultsWithoutARule) {
  Target T = cantFail(Target::load("simd128"));
  EXPECT_EQ(T.getAction(Op::add, VT::i32), Action::Legal);
  EXPECT_EQ(T.getAction(Op::fcmp_true, VT::f32), Action::Legal);
  EXPECT_EQ(T.getAction(Op::frem, VT::v4f32), Action::Expand);
  EXPECT_EQ(T.getAction(Op::umul_lohi, VT::i32), Action::Expand);
  for (Op O : allOps())
    if (getInfo(O).IntrinsicID) {
      EXPECT_EQ(T.getAction(O, VT::v8i16), Action::Expand);
    }
  EXPECT_EQ(T.findRule(Op::add, VT::i32), nullptr);
}

TEST(Target, LaterRulesOverride) {
  Target T = everything();
  EXPECT_EQ(T.getAction(Op::icmp_ult, VT::i16), Action::Legal);
  EXPECT_EQ(T.getAction(Op::icmp_eq, VT::i16), Action::Expand);
  EXPECT_EQ(T.getAction(Op::atomicrmw_nand, VT::i16), Action::Expand);
  EXPECT_EQ(T.getAction(Op::ctpop, VT::i32), Action::Legal);
  // The derived table's rule comes after its base's.
  EXPECT_EQ(T.getAction(Op::ctlz, VT::i32), Action::Custom);
  EXPECT_EQ(T.findRule(Op::ctlz, VT::i32)->Location.str(),
            "Everything.td:80:16");
}

TEST(Target, Promotion) {
  Target T = everything();
  EXPECT_EQ(T.getPromotedType(Op::ctpop, VT::i16), VT::i32);
  EXPECT_EQ(T.getPromotedType(Op::mul, VT::v4i16), VT::v4i32);
  EXPECT_FALSE(T.getPromotedType(Op::sub, VT::i16).isValid());
}

TEST(Target, OutsideRegistersOnlyLibCallCounts) {
  Target T = everything();
  EXPECT_EQ(T.getAction(Op::sdiv, VT::i64), Action::LibCall);
  EXPECT_EQ(T.getAction(Op::sdiv, VT::i65), Action::Expand);
  EXPECT_EQ(T.getAction(Op::add, VT::i64), Action::Expand);
  EXPECT_EQ(T.getAction(Op::sitofp, VT::f64), Action::Expand);
}

TEST(Target, Conversions) {
  Target T = everything("+double");
  EXPECT_EQ(T.getAction(Op::sitofp, VT::f32, VT::i32), Action::Legal);
  EXPECT_EQ(T.getAction(Op::sitofp, VT::f32, VT::i16), Action::Expand);
  EXPECT_EQ(T.getAction(Op::sitofp, VT::f64, VT::i16), Action::Custom);
  EXPECT_EQ(T.getAction(Op::uitofp, VT::f32, VT::i32), Action::Expand);
  EXPECT_EQ(T.getAction(Op::uitofp, VT::f32, VT::i16), Action::Legal);
  EXPECT_EQ(T.getAction(Op::uitofp, VT::f64, VT::i32), Action::Legal);
  EXPECT_EQ(T.getAction(Op::fptosi, VT::i64, VT::f32), Action::LibCall);
  EXPECT_EQ(T.getAction(Op::fptosi, VT::i64, VT::f64), Action::Expand);
}

TEST(Target, Features) {
  EXPECT_EQ(everything().getAction(Op::mul, VT::i32), Action::Legal);
  EXPECT_EQ(everything("-mul").getAction(Op::mul, VT::i32), Action::Expand);
  EXPECT_FALSE(everything().isRegisterType(VT::f32));
  EXPECT_TRUE(everything("+double").isRegisterType(VT::f32));
  EXPECT_FALSE(everything("+double,-single").isRegisterType(VT::f64));
  EXPECT_TRUE(everything(" +double, -double,").isRegisterType(VT::f32));

  Target T = everything("+single").withFeatures("+sse2,-mul");
  EXPECT_THAT(T.getTable().getFeatureNames(T.getFeatures()),
              ElementsAre("single"));
  EXPECT_THAT(
      toString(Target::create(tables::Everything, "+duoble").takeError()),
      HasSubstr("did you mean 'double'?"));
}

TEST(Target, Preferences) {
  EXPECT_EQ(everything().getVectorPreference(VT::v5i16),
            VectorPreference::Widen);
  EXPECT_EQ(everything().getVectorPreference(VT::v7i16),
            VectorPreference::Split);
  EXPECT_EQ(everything("+wide").getVectorPreference(VT::v7i16),
            VectorPreference::Scalarize);
}

TEST(Target, Widths) {
  Target Dsp = cantFail(Target::load("dsp24"));
  EXPECT_THAT(Dsp.getAccessWidths(), ElementsAre(8, 16, 24, 32, 56));
  EXPECT_THAT(Dsp.getAtomicWidths(), ElementsAre(8, 16, 32));
  Target T = everything();
  EXPECT_THAT(T.getAccessWidths(), ElementsAre(16, 32));
  EXPECT_TRUE(T.getAtomicWidths().empty());
}

TEST(Target, FindsEachOfManyRegisters) {
  std::vector<VT> Types = {VT::i32};
  for (unsigned Lanes = 1; Lanes <= 1000; ++Lanes)
    Types.push_back(VT::getVectorVT(VT::i8, Lanes));
  RegisterFile Files[] = {{"A", Types}, {"B", Types}};
  Table Many;
  Many.Name = "many";
  Many.Registers = Files;
  cantFail(Many.verify());
  Target T = cantFail(Target::create(Many));
  EXPECT_EQ(T.getRegisterTypes(), ArrayRef(Types));
  for (auto [I, Type] : enumerate(Types)) {
    EXPECT_EQ(T.getRegisterIndex(Type), int(I));
    EXPECT_EQ(T.getRegisterIndex(Type.changeElementType(VT::i9)), -1);
  }
  EXPECT_EQ(T.getRegisterIndex(VT()), -1);
}

TEST(Target, ThreadsShareLayouts) {
  Target T = cantFail(Target::load("simd128"));
  const Layout &First = T.getLayout(VT::v9i32);
  auto Ask = [&] {
    for (unsigned Bits = 65; Bits != 5000; ++Bits)
      EXPECT_EQ(T.getLayout(VT::getIntegerVT(Bits)).NumParts, (Bits + 63) / 64);
  };
  std::thread Other(Ask);
  Ask();
  Other.join();
  EXPECT_EQ(&T.getLayout(VT::v9i32), &First);
}

// With this many features, verify() tries only some of their sets.
TEST(Target, ChecksTheFeatureSetThatIsUsed) {
  OwnedTable Many;
  std::vector<Feature> Features;
  for (unsigned I = 0; I != 12; ++I)
    Features.push_back({Many.save("f" + std::to_string(I)), ""});
  VT Types[] = {VT::i32};
  Op Logic[] = {Op::and_, Op::or_};
  RegisterFile File = {"GPR", Types};
  Rule R = {Action::Expand, Logic, Types, {}, {}, {0x003, 0xffc}};
  Many.Name = "many";
  Many.Features = Features;
  Many.Registers = File;
  Many.Rules = R;
  cantFail(Many.verify());
  EXPECT_THAT(toString(Target::create(Many, "+f0,+f1").takeError()),
              HasSubstr("neither 'and' nor 'or' with features +f0,+f1"));
}

} // namespace
