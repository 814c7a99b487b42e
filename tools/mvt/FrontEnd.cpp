//===- FrontEnd.cpp - clang, for an architecture that it does not know ----===//

#include "FrontEnd.h"
#include "Tool.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace mvtkit;

namespace {
struct StandIn {
  StringLiteral Triple, Flags;
};
} // namespace

/// Each has a `va_list` that is a pointer to the next argument, and passes
/// structures alike whatever hardware it has.
static constexpr StandIn StandIns[] = {
    {"riscv32-unknown-elf", "-march=rv32ia -mabi=ilp32 -U__riscv"},
    {"riscv64-unknown-elf", "-march=rv64ia -mabi=lp64 -U__riscv"},
    {"i386-unknown-elf", "-mlong-double-64 -msse2 -U__i386__ -U__i386 -Ui386"},
    {"mips-unknown-elf", "-msoft-float -U__mips__ -U__mips -Umips"},
    {"msp430-unknown-elf", "-U__MSP430__ -UMSP430"},
    {"avr-unknown-elf",
     "-Wno-avr-rtlib-linking-quirks -U__AVR__ -U__AVR -UAVR"},
};

/// Says how the layouts differ on \p Ty, or returns an empty string.
static std::string compare(Type *Ty, const DataLayout &Theirs,
                           const DataLayout &Ours) {
  if (!Ty->isSized() || Ty->isScalableTy())
    return "";
  // Vectors are aligned by attributes in IR, and not by their type.
  if (Theirs.getTypeAllocSize(Ty) == Ours.getTypeAllocSize(Ty) &&
      (Theirs.getABITypeAlign(Ty) == Ours.getABITypeAlign(Ty) ||
       Ty->isVectorTy() || Ty->isAggregateType())) {
    auto *Struct = dyn_cast<StructType>(Ty);
    if (!Struct || Theirs.getStructLayout(Struct)->getMemberOffsets() ==
                       Ours.getStructLayout(Struct)->getMemberOffsets())
      return "";
    return "the fields of '" + to_string(*Ty) + "' lie elsewhere there";
  }
  return formatv("'{0}' has size {1} and alignment {2} there, and {3} and {4} "
                 "in the table",
                 to_string(*Ty), Theirs.getTypeAllocSize(Ty).getFixedValue(),
                 Theirs.getABITypeAlign(Ty).value(),
                 Ours.getTypeAllocSize(Ty).getFixedValue(),
                 Ours.getABITypeAlign(Ty).value());
}

/// Likewise for what every program has.
static std::string compare(const Triple &Front, const DataLayout &Theirs,
                           const Target &T, LLVMContext &Context) {
  DataLayout Ours(T.getDataLayout());
  if (Theirs.isBigEndian() != Ours.isBigEndian())
    return "the byte order differs";
  if (Theirs.getProgramAddressSpace() != Ours.getProgramAddressSpace() ||
      Theirs.getAllocaAddrSpace() != Ours.getAllocaAddrSpace())
    return "functions or the stack lie in another address space";
  if (unsigned Int = TargetLibraryInfoImpl(Front).getIntSize();
      T.getTable().IntBits && T.getTable().IntBits != Int)
    return formatv("'int' has {0} bits there, and {1} in the table", Int,
                   T.getTable().IntBits);
  IRBuilder<> B(Context);
  Type *Common[] = {B.getPtrTy(), B.getInt16Ty(), B.getInt32Ty(),
                    B.getInt64Ty(), B.getFloatTy()};
  for (Type *Ty : Common)
    if (std::string Why = compare(Ty, Theirs, Ours); !Why.empty())
      return Why;
  return "";
}

/// Likewise for the types by which \p M describes memory.
static std::string compare(const Module &M, const DataLayout &Ours) {
  SetVector<Type *> Types;
  for (const GlobalVariable &G : M.globals())
    Types.insert(G.getValueType());
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Slot = dyn_cast<AllocaInst>(&I))
        Types.insert(Slot->getAllocatedType());
      else if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
        Types.insert(Address->getSourceElementType());
  for (size_t I = 0; I != Types.size(); ++I)
    if (Types[I]->isAggregateType())
      Types.insert_range(Types[I]->subtypes());
  // A lone scalar has its alignment written beside it.
  for (Type *Ty : reverse(Types))
    if (Ty->isAggregateType() ||
        M.getDataLayout().getTypeAllocSize(Ty) != Ours.getTypeAllocSize(Ty))
      if (std::string Why = compare(Ty, M.getDataLayout(), Ours); !Why.empty())
        return Why;
  return "";
}

/// The `va_arg` of RISC-V finds the address of what takes more than two words,
/// and clang leaves it to the backend to pass one.
static void passLargeArgumentsByAddress(CallBase &Call) {
  const DataLayout &DL = Call.getDataLayout();
  for (Use &U : drop_begin(Call.args(), Call.getFunctionType()->getNumParams()))
    if (DL.getTypeAllocSize(U->getType()) > 2 * uint64_t(DL.getPointerSize())) {
      Value *Copy = IRBuilder<>(&Call.getFunction()->front().front())
                        .CreateAlloca(U->getType());
      IRBuilder<>(&Call).CreateStore(U, Copy);
      Call.removeParamAttr(U.getOperandNo(), Attribute::NoFPClass);
      U = Copy;
    }
}

static void adopt(Module &M, const DataLayout &Layout) {
  if (M.getTargetTriple().isRISCV())
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I))
          passLargeArgumentsByAddress(*Call);
  M.setDataLayout(Layout);
  M.setTargetTriple({});
  for (Function &F : M) {
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu",
                           "use-soft-float", "min-legal-vector-width"})
      F.removeFnAttr(Name);
    // A mask has the width of an index, which may be narrower now.
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Mask = dyn_cast<IntrinsicInst>(&I);
          Mask && Mask->getIntrinsicID() == Intrinsic::ptrmask) {
        IRBuilder<> B(Mask);
        Mask->replaceAllUsesWith(B.CreateIntrinsic(
            Mask->getType(), Intrinsic::ptrmask,
            {Mask->getArgOperand(0),
             B.CreateSExtOrTrunc(Mask->getArgOperand(1),
                                 Layout.getIndexType(Mask->getType()))}));
        Mask->eraseFromParent();
      }
  }
  // The flags of the stand-in's ABI.
  if (NamedMDNode *Flags = M.getModuleFlagsMetadata()) {
    auto All = to_vector(Flags->operands());
    Flags->clearOperands();
    for (MDNode *Flag : All)
      if (!is_contained({"target-abi", "riscv-isa", "SmallDataLimit"},
                        cast<MDString>(Flag->getOperand(1))->getString()))
        Flags->addOperand(Flag);
  }
}

static Expected<Triple> choose(const Target &T, LLVMContext &Context) {
  std::string Reasons;
  for (const StandIn &Each : StandIns) {
    Triple Front(Triple::normalize(Each.Triple));
    std::string Why =
        compare(Front, DataLayout(Front.computeDataLayout()), T, Context);
    if (Why.empty())
      return Front;
    Reasons += formatv("\n  {0}: {1}", Front.getArchName(), Why);
  }
  return createStringError(
      "no front end has the table's type sizes; change its "
      "DataLayout, or name one with --front-end" +
      Reasons);
}

Expected<std::unique_ptr<Module>> FrontEnd::run(const Target &T,
                                                LLVMContext &Context) const {
  if (T.getDataLayout().empty())
    return createStringError("C needs the table to have a DataLayout");
  Triple Front(Triple::normalize(StandIn));
  if (StandIn.empty())
    if (Error E = choose(T, Context).moveInto(Front))
      return E;
  SmallString<128> Bitcode;
  if (std::error_code EC = sys::fs::createTemporaryFile("mvt", "bc", Bitcode))
    return createStringError("cannot make a temporary file: " + EC.message());
  FileRemover Remove(Bitcode);

  std::string Machine = "--target=" + Front.str();
  std::string Macro = ("-D__" + T.getName() + "__").str();
  std::replace_if(Macro.begin() + 2, Macro.end(), std::not_fn(isAlnum), '_');
  SmallVector<StringRef> Words{Program, Machine, Macro};
  for (const auto &Each : StandIns)
    if (Triple(Each.Triple).getArch() == Front.getArch())
      append_range(Words, split(Each.Flags, ' '));
  append_range(Words, Arguments);
  Words.append(
      {"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", Bitcode});
  std::string Trouble;
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  int Status =
      Path ? sys::ExecuteAndWait(*Path, Words, {}, {}, 0, 0, &Trouble) : -1;
  if (Status < 0)
    return createStringError(
        "cannot run '" + Program + "'" +
        (Path ? ": " + Trouble : "; name it with --clang"));
  if (Status)
    return alreadyReported();

  SMDiagnostic Complaint;
  std::unique_ptr<Module> M = parseIRFile(Bitcode, Complaint, Context);
  if (!M || M->getTargetTriple().empty())
    return createStringError("clang wrote no IR; give it one source file, and "
                             "no option that stops it sooner");
  M->setModuleIdentifier(M->getSourceFileName());
  DataLayout Ours(T.getDataLayout());
  std::string Why =
      compare(M->getTargetTriple(), M->getDataLayout(), T, Context);
  if (Why.empty())
    Why = compare(*M, Ours);
  if (!Why.empty())
    return createStringError(formatv(
        "{0}: error: the front end for {1} disagrees with the table: {2}",
        M->getSourceFileName(), M->getTargetTriple().getArchName(), Why));
  adopt(*M, Ours);
  return M;
}
