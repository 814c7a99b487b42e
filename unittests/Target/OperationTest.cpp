//===- OperationTest.cpp - The catalogue against the linked LLVM ----------===//

#include "mvtkit/Target/IROperation.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"
#include <set>

using namespace llvm;
using namespace mvtkit;

namespace {

TEST(Catalogue, HasEveryInstruction) {
  for (unsigned Opcode = 1; Opcode != Instruction::OtherOpsEnd; ++Opcode)
    if (Opcode != Instruction::UserOp1 && Opcode != Instruction::UserOp2) {
      EXPECT_EQ(getInfo(getOpForOpcode(Opcode)).IRName,
                Instruction::getOpcodeName(Opcode));
    }
}

TEST(Catalogue, HasEveryPredicateAndUpdate) {
  for (CmpInst::Predicate P : CmpInst::ICmpPredicates())
    EXPECT_EQ(getInfo(getOp(P)).Name,
              ("icmp_" + CmpInst::getPredicateName(P)).str());
  for (CmpInst::Predicate P : CmpInst::FCmpPredicates())
    EXPECT_EQ(getInfo(getOp(P)).Name,
              ("fcmp_" + CmpInst::getPredicateName(P)).str());
  for (unsigned K = 0; K <= AtomicRMWInst::LAST_BINOP; ++K) {
    auto Kind = AtomicRMWInst::BinOp(K);
    EXPECT_EQ(getInfo(getOp(Kind)).IRName,
              ("atomicrmw " + AtomicRMWInst::getOperationName(Kind)).str());
  }
  EXPECT_EQ(getVariants(Op::icmp).size(), 10U);
  EXPECT_EQ(getVariants(Op::fcmp).size(), 16U);
  EXPECT_EQ(getVariants(Op::atomicrmw).size(), AtomicRMWInst::LAST_BINOP + 1U);
  for (Op Base : {Op::icmp, Op::fcmp, Op::atomicrmw})
    for (Op O : getVariants(Base))
      EXPECT_EQ(getInfo(O).Base, Base);
}

// An intrinsic that a later LLVM adds fails here until it is classed.
TEST(Catalogue, HasEveryComputingIntrinsic) {
  Regex ComputesNothing(
      "^llvm\\.(experimental\\.)?("
      // Hints, annotations and queries that the optimizer answers.
      "(var\\.|ptr\\.|codeview\\.)?annotation|assume|dbg\\.|donothing|expect|"
      "fake\\.use|(launder\\.|strip\\.)?invariant|is\\.constant|lifetime|"
      "noalias|objectsize|prefetch|preserve|pseudoprobe|sideeffect|ssa\\.copy|"
      "widenable|convergence|reloc\\.none|pcmarker|"
      // Control flow, frames and the machine's state.
      "(addressof)?returnaddress|frameaddress|sponentry|stack|local|eh\\.|seh|"
      "(adjust|init)\\.trampoline|call\\.preallocated|callbr|va_|coro|swift|"
      "(debug|ubsan)?trap|deoptimize|guard|patchpoint|clear_cache|thread|"
      "(get|set|reset)\\.(fpenv|fpmode|rounding)|get\\.dynamic|read|write_|"
      "loop\\.decrement|(test\\.)?(set|start)\\.loop|load\\.relative|"
      // Language runtimes and instrumentation.
      "objc|gc|alloc\\.token|allow\\.|(hw)?asan|instrprof|xray|icall|ptrauth|"
      "protected|(public\\.)?type\\.)");
  for (Intrinsic::ID ID = 1; ID != Intrinsic::num_intrinsics; ++ID) {
    StringRef Name = Intrinsic::getBaseName(ID);
    Op O = getOpForIntrinsic(ID);
    if (Intrinsic::isTargetIntrinsic(ID) || ComputesNothing.match(Name))
      EXPECT_EQ(O, Op::none) << Name.str();
    else
      EXPECT_EQ(getInfo(O).IRName.str(), Name.str());
  }
}

TEST(Catalogue, FormsAgreeWithLLVM) {
  for (Op O : allOps()) {
    const OpInfo &Row = getInfo(O);
    SCOPED_TRACE(Row.Name.str());
    Intrinsic::ID ID = Row.IntrinsicID;
    EXPECT_EQ(Row.Kind == OpKind::Predicated, VPIntrinsic::isVPIntrinsic(ID));
    EXPECT_EQ(Row.Kind == OpKind::Constrained,
              Intrinsic::isConstrainedFPIntrinsic(ID));
    if (auto Opcode = VPIntrinsic::getFunctionalOpcodeForVP(ID)) {
      EXPECT_EQ(getInfo(Row.Base).Opcode, *Opcode);
    } else if (auto Base = VPIntrinsic::getFunctionalIntrinsicIDForVP(ID)) {
      EXPECT_EQ(getInfo(Row.Base).IntrinsicID, *Base);
    } else if (Row.Kind == OpKind::Predicated) {
      EXPECT_NE(Row.Base, Op::none);
    }
    // These have two nodes each.
    if (is_contained({Op::select, Op::fmuladd}, Row.Base))
      continue;
    if (auto Node = ISD::getBaseOpcodeForVP(Row.ISDOpcode, false);
        Node && Row.LaneWise) {
      EXPECT_EQ(getInfo(Row.Base).ISDOpcode, *Node);
    }
  }
#define INSTRUCTION(Name, Arguments, Rounds, ID)
#define DAG_INSTRUCTION(Name, Arguments, Rounds, ID, Node)                     \
  EXPECT_EQ(getInfo(getOpForIntrinsic(Intrinsic::ID)).ISDOpcode,               \
            ISD::STRICT_##Node);
#include "llvm/IR/ConstrainedOps.def"
}

TEST(Catalogue, SpellingsLeadBack) {
  for (Op O : allOps()) {
    const OpInfo &Row = getInfo(O);
    SCOPED_TRACE(Row.Name.str());
    EXPECT_EQ(cantFail(parseOp(Row.Name)), O);
    EXPECT_EQ(Row.IRName.empty() ? O : cantFail(parseOp(Row.IRName)), O);
    EXPECT_EQ(getInfo(getOpForISD(Row.ISDOpcode)).ISDName, Row.ISDName);
    EXPECT_EQ(getInfo(getOpForGISel(Row.GISelOpcode)).GISelName, Row.GISelName);
    if (Row.CondCode >= 0) {
      EXPECT_EQ(getOpForCondCode(Row.CondCode, Row.Base == Op::fcmp), O);
    }
  }
  EXPECT_EQ(getOpForISD(ISD::ADD), Op::add);
  EXPECT_EQ(getOpForISD(ISD::SETCC), Op::icmp);
  EXPECT_EQ(getOpForISD(ISD::TokenFactor), Op::none);
  EXPECT_EQ(cantFail(parseOp("ISD::SRA")), Op::ashr);
}

/// A module with every instruction, predicate and kind of atomicrmw.
std::string getEveryInstruction() {
  std::string Text = R"(
declare i32 @personality(...)
define void @itanium(ptr %p) personality ptr @personality {
  invoke void %p() to label %next unwind label %pad
next:
  callbr void asm "", "!i"() to label %more [label %more]
more:
  indirectbr ptr %p, [label %dead]
dead:
  unreachable
pad:
  %caught = landingpad i32 cleanup
  resume i32 %caught
}
define void @funclets() personality ptr @personality {
  br label %end
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch []
  catchret from %catch to label %end
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
end:
  ret void
}
define void @plain(i32 %i, i64 %l, float %f, double %d, ptr %p, i1 %c,
                   <2 x i32> %v, {i32} %s) {
entry:
  switch i32 %i, label %body []
body:
  phi i32 [%i, %entry]
  alloca i32
  load i32, ptr %p
  store i32 %i, ptr %p
  load atomic i32, ptr %p seq_cst, align 4
  store atomic i32 %i, ptr %p seq_cst, align 4
  getelementptr i8, ptr %p, i32 %i
  fence seq_cst
  cmpxchg ptr %p, i32 %i, i32 %i seq_cst seq_cst
  call void %p()
  select i1 %c, i32 %i, i32 %i
  va_arg ptr %p, i32
  extractelement <2 x i32> %v, i32 %i
  insertelement <2 x i32> %v, i32 %i, i32 %i
  shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> zeroinitializer
  extractvalue {i32} %s, 0
  insertvalue {i32} %s, i32 %i, 0
  freeze i32 %i
  fneg float %f
  trunc i64 %l to i32
  zext i32 %i to i64
  sext i32 %i to i64
  fptoui float %f to i32
  fptosi float %f to i32
  uitofp i32 %i to float
  sitofp i32 %i to float
  fptrunc double %d to float
  fpext float %f to double
  ptrtoint ptr %p to i64
  ptrtoaddr ptr %p to i64
  inttoptr i64 %l to ptr
  bitcast i32 %i to float
  addrspacecast ptr %p to ptr addrspace(1)
)";
  for (Op O : allOps()) {
    const OpInfo &Row = getInfo(O);
    bool IsFloat = Row.Name[0] == 'f' || Row.IRName.starts_with("atomicrmw f");
    if (Row.Base == Op::atomicrmw)
      Text += (Row.IRName + " ptr %p, " + (IsFloat ? "float %f" : "i32 %i") +
               " seq_cst\n")
                  .str();
    else if (Row.isVariant() || Instruction::isBinaryOp(Row.Opcode))
      Text +=
          (Row.IRName + (IsFloat ? " float %f, %f\n" : " i32 %i, %i\n")).str();
  }
  return Text + "ret void\n}";
}

using BitcodeRecord = std::pair<unsigned, SmallVector<uint64_t>>;

/// The records of the instructions in \p M, as LLVM's writer emits them.
std::vector<BitcodeRecord> getInstructionRecords(const Module &M) {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  WriteBitcodeToFile(M, OS);
  BitstreamCursor Stream((StringRef(Bytes)));
  cantFail(Stream.Read(32));

  std::vector<BitcodeRecord> Records;
  BitstreamBlockInfo BlockInfo;
  for (unsigned Depth = 0; !Stream.AtEndOfStream();) {
    BitstreamEntry Entry = cantFail(Stream.advance());
    if (Entry.Kind == BitstreamEntry::EndBlock) {
      --Depth;
    } else if (Entry.Kind == BitstreamEntry::Record) {
      BitcodeRecord R;
      R.first = cantFail(Stream.readRecord(Entry.ID, R.second));
      if (Depth == 2 && R.first != bitc::FUNC_CODE_DECLAREBLOCKS)
        Records.push_back(R);
    } else if (Entry.ID == bitc::BLOCKINFO_BLOCK_ID) {
      BlockInfo = *cantFail(Stream.ReadBlockInfoBlock());
      Stream.setBlockInfo(&BlockInfo);
    } else if (Entry.ID == bitc::MODULE_BLOCK_ID ||
               Entry.ID == bitc::FUNCTION_BLOCK_ID) {
      cantFail(Stream.EnterSubBlock(Entry.ID));
      ++Depth;
    } else {
      cantFail(Stream.SkipBlock());
    }
  }
  return Records;
}

TEST(Catalogue, BitcodeIsWhatTheWriterEmits) {
  LLVMContext Context;
  SMDiagnostic Problem;
  auto M = parseAssemblyString(getEveryInstruction(), Problem, Context);
  ASSERT_TRUE(M) << Problem.getMessage().str();
  std::vector<BitcodeRecord> Records = getInstructionRecords(*M);
  ASSERT_EQ(Records.size(), M->getInstructionCount());

  std::set<Op> Seen = {Op::icmp, Op::fcmp, Op::atomicrmw};
  auto Next = Records.begin();
  for (Function &F : *M)
    for (Instruction &I : instructions(F)) {
      auto &[Record, Fields] = *Next++;
      // The code follows the one operand of fneg, or two other fields.
      int Code = -1;
      if (isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, AtomicRMWInst>(
              I))
        Code = Fields[isa<UnaryOperator>(I) ? 1 : 2];
      Op O = getOp(I);
      SCOPED_TRACE(getInfo(O).Name.str());
      Seen.insert(O);
      EXPECT_EQ(getInfo(O).Bitcode, Code);
      EXPECT_EQ(getOpForBitcode(Record, Code, I.getType()->isFloatTy()), O);
      if (!isa<LoadInst, StoreInst>(I) || !I.isAtomic()) {
        EXPECT_EQ(getInfo(O).BitcodeRecord, Record);
      }
    }
  for (Op O : allOps())
    EXPECT_EQ(Seen.count(O), getInfo(O).Opcode != 0) << getInfo(O).Name.str();
}

} // namespace
