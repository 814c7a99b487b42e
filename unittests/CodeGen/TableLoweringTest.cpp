//===- TableLoweringTest.cpp - Reading a table back from TargetLowering ---===//
//
// The tables borrow the register classes of LLVM's own backends.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/CodeGen/TableLowering.h"
#include "Backends.h"
#include "llvm/CodeGen/LibcallLoweringInfo.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

namespace {

struct Lowering : TableLowering<> {
  explicit Lowering(const LiveBackend &Live)
      : TableLowering(Live.getMachine(), Live.getSubtarget()) {}
  using TableLowering::applyTable;
};

struct TableLoweringTest : testing::Test {
  std::unique_ptr<LiveBackend> Live = getBackend("aarch64", "+sve2");
  std::unique_ptr<Lowering> TLI;
  OwnedTable T;
  std::vector<RegisterFile> Files;
  std::vector<Rule> Rules;

  TableLoweringTest() { T.Name = "test"; }
  void addFile(StringRef Name, std::vector<VT> Types) {
    Files.push_back({Name, T.saveAll(Types)});
  }
  Rule &addRule(Action A, std::vector<Op> Ops, std::vector<VT> Types) {
    return Rules.emplace_back(Rule{A, T.saveAll(Ops), T.saveAll(Types)});
  }
  std::string apply() {
    T.Registers = Files;
    T.Rules = Rules;
    TLI = std::make_unique<Lowering>(*Live);
    return toString(TLI->applyTable(T, Live->getSubtarget()));
  }
};

/// A type on which the operation exists, and by which SelectionDAG looks it up.
MVT getSampleType(Op O) {
  const OpInfo *Info = &getInfo(O);
  bool Vector = Info->Name.contains("vector") ||
                is_contained({OpKind::Vector, OpKind::Reduction,
                              OpKind::Predicated, OpKind::Memory},
                             Info->Kind);
  while (Info->Base != Op::none)
    Info = &getInfo(Info->Base);
  bool Float = Info->Kind == OpKind::Float ||
               Info->Kind == OpKind::Transcendental ||
               is_contained({"fcmp", "fptrunc", "fpext", "fptrunc_round",
                             "lround", "llround", "lrint", "llrint",
                             "convert_from_fp16", "convert_to_fp16"},
                            Info->Name);
  if (Vector && O != Op::vscale)
    return Float ? MVT::v4f32 : MVT::v4i32;
  return Float ? MVT::f32 : MVT::i32;
}

TEST_F(TableLoweringTest, EveryOperationGetsEveryAction) {
  addFile("GPR32", {VT::i32});
  addFile("GPR64", {VT::i64});
  addFile("FPR32", {VT::f32});
  addFile("FPR128", {VT::v4i32, VT::v4f32});
  std::vector<Op> Ops;
  copy_if(allOps(), std::back_inserter(Ops),
          [](Op O) { return getInfo(O).ISDOpcode && !getInfo(O).Structural; });
  for (auto [Ours, Theirs] : {std::pair(Action::Legal, Lowering::Legal),
                              std::pair(Action::Custom, Lowering::Custom),
                              std::pair(Action::LibCall, Lowering::LibCall),
                              std::pair(Action::Expand, Lowering::Expand)}) {
    addRule(Ours, Ops, {VT::i32, VT::f32, VT::v4i32, VT::v4f32});
    ASSERT_EQ(apply(), "");
    for (Op O : Ops) {
      MVT Type = getSampleType(O);
      unsigned Node = getInfo(O).ISDOpcode;
      if (O == Op::cmpxchg && Ours == Action::Legal)
        Node = ISD::ATOMIC_CMP_SWAP;
      // finishDAG() expands these.
      bool IsLate = Ours == Action::Expand &&
                    is_contained({Op::sub, Op::shl, Op::lshr, Op::ashr}, O);
      EXPECT_EQ(TLI->getOperationAction(Node, Type),
                IsLate                                       ? Lowering::Legal
                : Type.isVector() && Ours == Action::LibCall ? Lowering::Expand
                                                             : Theirs)
          << getInfo(O).Name.str() << ' ' << getName(Ours).str();
    }
  }
}

TEST_F(TableLoweringTest, ConstantsPartialRegistersAndWholeTypes) {
  addFile("GPR32", {VT::i32});
  addFile("GPR64", {VT::i64});
  Files.back().Only = T.saveAll(std::vector<Op>{Op::add});
  addRule(Action::Legal, {Op::rotl}, {VT::i32}).Constants =
      T.saveAll(std::vector<int64_t>{8});
  addRule(Action::Custom, {Op::mul}, {VT::i128});
  SpaceWidths Words{3};
  Words.Stores = T.saveAll(std::vector<unsigned>{32});
  T.AddressSpaces = Words;
  ASSERT_EQ(apply(), "");

  EXPECT_TRUE(TLI->isOperationLegal(ISD::ROTL, MVT::i32));
  EXPECT_FALSE(TLI->isOperationLegal(ISD::ROTR, MVT::i32));
  EXPECT_TRUE(TLI->isOperationLegal(ISD::ADD, MVT::i64));
  EXPECT_EQ(TLI->getOperationAction(ISD::XOR, MVT::i64), Lowering::Expand);
  EXPECT_EQ(TLI->getOperationAction(ISD::MUL, MVT::i128), Lowering::Custom);
  EXPECT_TRUE(
      mvtkit::detail::hasAccess(TLI->getTable(), Op::store, MVT::i16, 0));
  EXPECT_FALSE(
      mvtkit::detail::hasAccess(TLI->getTable(), Op::store, MVT::i16, 3));
}

TEST_F(TableLoweringTest, DefaultsPromotionsConditionsAndMemory) {
  addFile("GPR32", {VT::i32});
  addFile("GPR64", {VT::i64});
  addFile("FPR64", {VT::f64});
  addRule(Action::Promote, {Op::ctpop}, {VT::i32}).PromoteTo = VT::i64;
  addRule(Action::Expand, {Op::icmp_sge, Op::fcmp_ogt}, {VT::i64, VT::f64});
  addRule(Action::Expand, {Op::uitofp}, {VT::f64}).From =
      T.saveAll(std::vector<VT>{VT::i64});
  T.AccessWidths = T.saveAll(std::vector<unsigned>{8, 32, 64});
  T.HasUnalignedAccess = false;
  ASSERT_EQ(apply(), "");

  EXPECT_TRUE(TLI->isOperationLegal(ISD::MUL, MVT::i32));
  for (unsigned Node : {ISD::BSWAP, ISD::ROTL, ISD::MULHU, ISD::SELECT_CC})
    EXPECT_EQ(TLI->getOperationAction(Node, MVT::i32), Lowering::Expand);
  EXPECT_EQ(TLI->getOperationAction(ISD::CTPOP, MVT::i32), Lowering::Promote);
  EXPECT_EQ(TLI->getTypeToPromoteTo(ISD::CTPOP, MVT::i32), MVT::i64);
  EXPECT_TRUE(TLI->isOperationLegal(ISD::UINT_TO_FP, MVT::i32));
  EXPECT_FALSE(TLI->isOperationLegal(ISD::UINT_TO_FP, MVT::i64));

  EXPECT_TRUE(TLI->isOperationLegal(ISD::SETCC, MVT::i64));
  EXPECT_TRUE(TLI->isCondCodeLegal(ISD::SETGE, MVT::i32));
  EXPECT_FALSE(TLI->isCondCodeLegal(ISD::SETGE, MVT::i64));
  EXPECT_TRUE(TLI->isCondCodeLegal(ISD::SETUGT, MVT::f64));
  EXPECT_FALSE(TLI->isCondCodeLegal(ISD::SETOGT, MVT::f64));
  EXPECT_FALSE(TLI->isCondCodeLegal(ISD::SETGT, MVT::f64));

  EXPECT_TRUE(TLI->isLoadExtLegal(ISD::SEXTLOAD, MVT::i64, MVT::i8));
  EXPECT_FALSE(TLI->isLoadExtLegal(ISD::SEXTLOAD, MVT::i64, MVT::i16));
  EXPECT_FALSE(TLI->isLoadExtLegal(ISD::EXTLOAD, MVT::f64, MVT::f32));
  EXPECT_EQ(TLI->getLoadExtAction(ISD::ZEXTLOAD, MVT::i32, MVT::i1),
            Lowering::Promote);
  EXPECT_TRUE(TLI->isTruncStoreLegal(MVT::i64, MVT::i32));
  EXPECT_FALSE(TLI->isTruncStoreLegal(MVT::i32, MVT::i16));
  EXPECT_FALSE(
      static_cast<TargetLowering &>(*TLI).allowsMisalignedMemoryAccesses(
          EVT(MVT::i32)));
}

TEST_F(TableLoweringTest, PartialReductionsHaveTheirOwnTable) {
  addFile("GPR64", {VT::i64});
  addFile("FPR128", {VT::v16i8, VT::v4i32});
  addRule(Action::Legal, {Op::partial_reduce_add}, {VT::v16i8});
  ASSERT_EQ(apply(), "");
  auto ActionOn = [&](MVT Terms) {
    return TLI->getPartialReduceMLAAction(ISD::PARTIAL_REDUCE_UMLA, MVT::v4i32,
                                          Terms);
  };
  EXPECT_EQ(ActionOn(MVT::v16i8), Lowering::Legal);
  EXPECT_EQ(ActionOn(MVT::v4i32), Lowering::Expand);
}

TEST_F(TableLoweringTest, CarriesPointersThatHaveNoMVT) {
  addFile("GPR32", {VT::i24});
  ASSERT_EQ(apply(), "");
  DataLayout DL("e-p:24:32");
  EXPECT_EQ(TLI->getPointerTy(DL), MVT::i32);
  EXPECT_EQ(TLI->getVectorIdxTy(DL), MVT::i32);
  EXPECT_EQ(TLI->getShiftAmountTy(MVT::i32, DL), MVT::i32);
}

TEST_F(TableLoweringTest, VectorPreferences) {
  addFile("GPR64", {VT::i64});
  addFile("FPR128", {VT::v16i8, VT::v4i32, VT::v2i64});
  const VT Promoted[] = {VT::v4i8};
  const Preference Prefer = {VectorPreference::PromoteLanes, Promoted};
  T.Preferences = Prefer;
  ASSERT_EQ(apply(), "");
  EXPECT_EQ(TLI->getRegisterType(MVT::v4i8), MVT::v4i32);
  EXPECT_EQ(TLI->getRegisterType(MVT::v8i8), MVT::v16i8);
  EXPECT_EQ(TLI->getNumRegisters(Live->getContext(), MVT::v8i32), 2U);
}

TEST_F(TableLoweringTest, SelectionDAGFindsTheCarriers) {
  VT V3I24 = VT::getVectorVT(VT::i24, 3);
  addFile("GPR32", {VT::i20, VT::i24});
  addFile("GPR64", {VT::i56});
  addFile("FPR128", {V3I24});
  addRule(Action::Custom, {Op::ctlz}, {VT::i24});
  ASSERT_EQ(apply(), "");
  LLVMContext &C = Live->getContext();
  for (VT Type : std::vector<VT>{VT::i24, VT::i56, V3I24}) {
    EVT Held = toEVT(Type, C);
    while (!TLI->isTypeLegal(Held))
      Held = TLI->getTypeToTransformTo(C, Held);
    EXPECT_TRUE(Held == getRegisterMVT(T, Type)) << Type.getName();
  }
  EXPECT_EQ(getRegisterMVT(T, VT::i20), MVT());
  EXPECT_EQ(TLI->getOperationAction(ISD::CTLZ, MVT::i32), Lowering::Custom);
}

TEST_F(TableLoweringTest, FollowsImpliedSubtargetFeatures) {
  const Feature Features[] = {{"sve", ""}, {"mte", ""}, {"ours", ""}};
  T.Features = Features;
  T.DefaultFeatures = 0b110;
  addFile("GPR64", {VT::i64});
  ASSERT_EQ(apply(), "");
  EXPECT_EQ(TLI->getTable().getFeatures(), 0b101U);
}

TEST_F(TableLoweringTest, MissingRegisterClassIsAnError) {
  addFile("GPR32", {VT::i64});
  Files[0].Location = {"t.td", 3, 5};
  EXPECT_EQ(apply(), "t.td:3:5: error: the backend has no register class "
                     "'GPR32' that holds i64; define one with the types from "
                     "-gen-register-types");
}

TEST_F(TableLoweringTest, LibcallsFollowTheLibraries) {
  RTLIB::RuntimeLibcallsInfo None(Triple("acorn-unknown-elf"));
  auto NameOf = [&](RTLIB::Libcall Call) -> StringRef {
    LibcallLoweringInfo Info(None, Live->getSubtarget());
    addLibcalls(T, Info);
    return Info.getLibcallName(Call);
  };
  EXPECT_EQ(NameOf(RTLIB::MEMCPY), "memcpy");
  EXPECT_EQ(NameOf(RTLIB::SIN_F32), "sinf");
  EXPECT_EQ(NameOf(RTLIB::SIN_F64), "sin");
  EXPECT_EQ(NameOf(RTLIB::UREM_I64), "__umoddi3");
  EXPECT_EQ(NameOf(RTLIB::FPEXT_F32_F64), "__extendsfdf2");
  EXPECT_EQ(NameOf(RTLIB::UINTTOFP_I64_F32), "__floatundisf");
  T.HasRuntimeLibrary = false;
  EXPECT_EQ(NameOf(RTLIB::MUL_I32), "");
  EXPECT_EQ(NameOf(RTLIB::MEMSET), "memset");
  T.HasCLibrary = false;
  EXPECT_EQ(NameOf(RTLIB::MEMSET), "");
}

} // namespace
