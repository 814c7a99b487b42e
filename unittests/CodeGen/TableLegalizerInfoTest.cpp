//===- TableLegalizerInfoTest.cpp - Tables under GlobalISel's legalizer ---===//

#include "mvtkit/CodeGen/TableLegalizerInfo.h"
#include "Backends.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/LostDebugLocObserver.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"
#include <set>

using namespace llvm;
using namespace llvm::TargetOpcode;
using namespace mvtkit;

namespace {

/// Legalizes one operation whose operands and result are in memory.
struct GlobalISelTest : testing::Test {
  std::unique_ptr<LiveBackend> Live = getBackend("aarch64");
  Module M{"", Live->getContext()};
  std::unique_ptr<TableLegalizerInfo> Rules;
  /// Each instruction of the result, as "G_ADD s24".
  std::set<std::string> Left;

  void use(StringRef Table) {
    Rules = std::make_unique<TableLegalizerInfo>(
        cantFail(mvtkit::Target::load(Table)));
  }

  /// The table \p Name with one more rule.
  void use(StringRef Name, Action Act, ArrayRef<Op> Ops, VT Type) {
    auto Own = std::make_shared<OwnedTable>();
    static_cast<Table &>(*Own) =
        cantFail(mvtkit::Target::load(Name)).getTable();
    std::vector<Rule> All(Own->Rules);
    All.push_back({Act, Own->saveAll(Ops), Own->saveAll(ArrayRef(Type))});
    Own->Rules = Own->saveAll(All);
    Rules = std::make_unique<TableLegalizerInfo>(
        cantFail(mvtkit::Target::create(Own)));
  }

  bool legalize(unsigned Opcode, VT Type, unsigned NumOperands = 2) {
    LLVMContext &C = M.getContext();
    auto *F = Function::Create(FunctionType::get(Type::getVoidTy(C), false),
                               Function::ExternalLinkage, "f", M);
    MachineModuleInfo MMI(&Live->getMachine());
    MachineFunction &MF = MMI.getOrCreateMachineFunction(*F);
    MF.push_back(MF.CreateMachineBasicBlock());
    MachineIRBuilder B(MF.front(), MF.front().end());
    LLT L = toLLT(Type, M.getDataLayout());
    auto Address = B.buildFrameIndex(
        LLT::pointer(0, 64),
        MF.getFrameInfo().CreateStackObject(512, Align(16), false));
    SmallVector<SrcOp> Operands;
    while (Operands.size() < NumOperands)
      Operands.push_back(
          B.buildLoad(L, Address, MachinePointerInfo(), Align(16)));
    SmallVector<DstOp> Results{L};
    if (Opcode == G_FFREXP)
      Results.push_back(LLT::scalar(32));
    if (Opcode == G_ICMP) {
      Operands.insert(Operands.begin(), CmpInst::ICMP_SGE);
      Results = {LLT::scalar(1)};
    }
    B.buildStore(B.buildInstr(Opcode, Results, Operands), Address,
                 MachinePointerInfo(), Align(16));

    LostDebugLocObserver Locations("test");
    bool Done = !Legalizer::legalizeMachineFunction(MF, *Rules, {&Locations},
                                                    Locations, B, nullptr)
                     .FailedOn;
    Left.clear();
    for (MachineBasicBlock &Block : MF)
      for (MachineInstr &MI : Block)
        if (MI.isCall())
          Left.insert(std::string("call ") + MI.getOperand(0).getSymbolName());
        else if (MI.getOpcode() == G_ICMP)
          Left.insert(CmpInst::getPredicateName(
                          CmpInst::Predicate(MI.getOperand(1).getPredicate()))
                          .str() +
                      " s1");
        else if (isPreISelGenericOpcode(MI.getOpcode()))
          Left.insert(
              B.getTII().getName(MI.getOpcode()).str() + " " +
              to_string(MF.getRegInfo().getType(MI.getOperand(0).getReg())));
    return Done;
  }

  testing::AssertionResult becomes(unsigned Opcode, VT Type, std::string Wanted,
                                   unsigned NumOperands = 2) {
    bool Done = legalize(Opcode, Type, NumOperands);
    return testing::AssertionResult(Done && Left.count(Wanted))
           << Done << ": " << join(Left, ", ");
  }
};

TEST_F(GlobalISelTest, UsesWhatARealMachineHas) {
  use("carry8");
  EXPECT_TRUE(becomes(G_ADD, VT::i32, "G_UADDE s8"));
  use("shader32");
  EXPECT_TRUE(becomes(G_SMULH, VT::i32, "G_SMULH s32"));
  use("mac24");
  EXPECT_TRUE(Rules->isLegal({G_ADD, {LLT::scalar(56)}}));
  EXPECT_FALSE(Rules->isLegal({G_XOR, {LLT::scalar(56)}}));
  EXPECT_EQ(Rules->getAction({G_ADD, {LLT::scalar(48)}}).NewType,
            LLT::scalar(24));
}

TEST_F(GlobalISelTest, HoldsTypesThatHaveNoMVT) {
  use("dsp24");
  EXPECT_TRUE(becomes(G_ADD, VT::i24, "G_ADD s24"));
  EXPECT_TRUE(becomes(G_ADD, VT::i16, "G_ADD s24"));
  EXPECT_TRUE(becomes(G_MUL, VT::i32, "G_MUL s56"));
  EXPECT_TRUE(becomes(G_SADDSAT, VT::i24, "G_SADDSAT s24"));
  EXPECT_TRUE(becomes(G_SMAX, VT::i24, "G_SELECT s24"));
  EXPECT_TRUE(becomes(G_XOR, VT::getVectorVT(VT::i24, 3), "G_XOR <3 x s24>"));
  // It has no divider and no library.
  EXPECT_FALSE(legalize(G_UDIV, VT::i24));
}

TEST_F(GlobalISelTest, FollowsEachAction) {
  use("simd128");
  EXPECT_TRUE(becomes(G_CTPOP, VT::i32, "G_CTPOP s64", 1));
  EXPECT_TRUE(becomes(G_MUL, VT::v2i64, "G_MUL s64"));
  EXPECT_TRUE(becomes(G_ADD, VT::v8i32, "G_ADD <4 x s32>"));
  EXPECT_TRUE(becomes(G_FADD, VT::f16, "G_FADD s32"));
  EXPECT_TRUE(becomes(G_FSQRT, VT::v4f32, "G_FSQRT <4 x s32>", 1));
  EXPECT_TRUE(becomes(G_FREM, VT::f32, "call fmodf"));
  EXPECT_TRUE(becomes(G_FMUL, VT::f128, "call __multf3"));
  EXPECT_TRUE(becomes(G_SDIV, VT::i128, "call __divti3"));
  use("x86-64");
  EXPECT_EQ(Rules->getAction({G_ABS, {LLT::scalar(32)}}).Action,
            LegalizeActions::Custom);
  EXPECT_TRUE(becomes(G_ABS, VT::i32, "G_ABS s32", 1));
}

TEST_F(GlobalISelTest, MakesTheCallsThatLLVMCannot) {
  use("simd128", Action::LibCall, {Op::shl, Op::ctpop}, VT::i32);
  EXPECT_TRUE(becomes(G_SHL, VT::i32, "call __ashlsi3"));
  EXPECT_TRUE(becomes(G_CTPOP, VT::i32, "call __popcountsi2", 1));
  use("simd128", Action::LibCall, {Op::minimum, Op::frexp}, VT::f32);
  EXPECT_TRUE(becomes(G_FMINIMUM, VT::f32, "call fminimumf"));
  EXPECT_TRUE(becomes(G_FFREXP, VT::f32, "call frexpf", 1));
}

TEST_F(GlobalISelTest, ExpandsWhatLLVMCannot) {
  use("tiny32", Action::Expand, {Op::ashr, Op::icmp_sge}, VT::i32);
  EXPECT_TRUE(becomes(G_ASHR, VT::i32, "G_LSHR s32"));
  EXPECT_FALSE(Left.count("G_ASHR s32"));
  EXPECT_TRUE(legalize(G_ICMP, VT::i32));
  EXPECT_FALSE(Left.count("sge s1"));
  use("carry8");
  EXPECT_TRUE(becomes(G_SHL, VT::i8, "G_SELECT s8"));
}

TEST_F(GlobalISelTest, LeavesOnlyRegisterTypes) {
  use("simd128");
  for (auto [Opcode, NumOperands] : {std::pair(G_ADD, 2),
                                     {G_SUB, 2},
                                     {G_MUL, 2},
                                     {G_AND, 2},
                                     {G_SHL, 2},
                                     {G_ASHR, 2},
                                     {G_UDIV, 2},
                                     {G_SREM, 2},
                                     {G_SMIN, 2},
                                     {G_UADDSAT, 2},
                                     {G_SSUBSAT, 2},
                                     {G_ABS, 1},
                                     {G_CTPOP, 1},
                                     {G_CTLZ, 1},
                                     {G_CTTZ, 1},
                                     {G_FSHL, 3},
                                     {G_ROTL, 2}})
    for (VT Type : {VT::i8, VT::i24, VT::i32, VT::i48, VT::i96, VT::i128}) {
      SCOPED_TRACE(Type.getName() + " " +
                   Live->getSubtarget().getInstrInfo()->getName(Opcode).str());
      EXPECT_TRUE(legalize(Opcode, Type, NumOperands)) << join(Left, ", ");
      for (StringRef Text : Left)
        // The libcalls take their operands whole.
        if (!Text.starts_with("call") && !Text.contains("MERGE")) {
          EXPECT_TRUE(
              is_contained({"s1", "s32", "s64", "p0"}, Text.split(' ').second))
              << Text.str();
        }
    }
}

} // namespace
