//===- Main.cpp - Compare legalized floating point with APFloat -----------===//
//
// Legalizes each operation on each format for the given tables, compiles it for
// this machine, and runs it on the same cases as APFloat.
//
//===----------------------------------------------------------------------===//

#include "FloatCheck.h"
#include "Tool.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Target.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::floatcheck;

static cl::OptionCategory Options("Options");
static cl::list<std::string>
    Specs(cl::Positional, cl::OneOrMore, cl::cat(Options),
          cl::desc("TABLE[:FEATURES][@LANES]... (built-in or JSON)"));
static cl::opt<uint64_t> Count("count", cl::init(2000), cl::cat(Options),
                               cl::desc("Cases for each format and operation"));
static cl::opt<uint64_t> Seed("seed", cl::init(1), cl::cat(Options),
                              cl::desc("Chooses the cases"));
static cl::opt<bool> Small("optsize", cl::cat(Options),
                           cl::desc("Check the code that is chosen for size"));
static cl::opt<std::string>
    Only("only", cl::init("."), cl::cat(Options),
         cl::desc("A regular expression for names like fptosi.f32.i64"));

namespace {

/// What the compiled code reads for one case, and what it writes.
struct Inputs {
  Slot Floats[3], Integer, Exponent;
};
struct Outputs {
  Slot First, Second;
};

/// The code for one table. Each kernel does as many cases as it has lanes.
struct Program {
  std::string Spec;
  unsigned Lanes = 1;
  std::unique_ptr<orc::LLJIT> JIT;
  std::vector<void (*)(const Inputs *, Outputs *)> Kernels;
};

} // namespace

/// Cases are run in batches of a size that many lane counts divide.
constexpr unsigned BatchSize = 1680;

static void defineKernel(Module &M, const Subject &S, unsigned Lanes) {
  LLVMContext &Context = M.getContext();
  TypeMap Types(Context);
  IRBuilder<> B(Context);
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy()}, false),
      Function::ExternalLinkage, S.getName(), M);
  if (Small)
    F->addFnAttr(Attribute::OptimizeForSize);
  B.SetInsertPoint(BasicBlock::Create(Context, "", F));
  auto TypeOf = [&](VT Lane) {
    return Types.getType(Lanes == 1 ? Lane : VT::getVectorVT(Lane, Lanes));
  };
  auto At = [&](unsigned Arg, size_t Offset) {
    return B.CreateConstGEP1_32(B.getInt8Ty(), F->getArg(Arg), Offset);
  };
  auto Read = [&](VT Lane, size_t Offset) {
    Value *All = PoisonValue::get(TypeOf(Lane));
    for (unsigned I = 0; I != Lanes; ++I) {
      Value *One = B.CreateAlignedLoad(
          Types.getType(Lane), At(0, I * sizeof(Inputs) + Offset), Align(8));
      All = Lanes == 1 ? One : B.CreateInsertElement(All, One, I);
    }
    return All;
  };
  auto Write = [&](Value *All, size_t Offset) {
    for (unsigned I = 0; I != Lanes; ++I) {
      Value *One = Lanes == 1 ? All : B.CreateExtractElement(All, I);
      if (One->getType()->isIntegerTy(1))
        One = B.CreateZExt(One, B.getInt32Ty());
      B.CreateAlignedStore(One, At(1, I * sizeof(Outputs) + Offset), Align(8));
    }
  };

  SmallVector<Value *, 3> Args;
  for (unsigned I = 0; I != S.getNumFloatOperands(); ++I)
    Args.push_back(Read(S.Float, I * sizeof(Slot)));
  if (S.takesInteger())
    Args.push_back(Read(S.Other, offsetof(Inputs, Integer)));
  if (S.takesExponent())
    Args.push_back(Read(VT::i32, offsetof(Inputs, Exponent)));
  if (S.O == Op::is_fpclass)
    Args.push_back(B.getInt32(S.Literal));
  if (S.O == Op::fptrunc_round)
    Args.push_back(MetadataAsValue::get(
        Context, MDString::get(Context, *convertRoundingModeToStr(
                                            RoundingMode(S.Literal)))));

  const OpInfo &Info = getInfo(S.O);
  Type *Result = TypeOf(S.getResult());
  if (S.O == Op::frexp || S.O == Op::modf) {
    Result =
        StructType::get(Result, S.O == Op::modf ? Result : TypeOf(VT::i32));
    Value *Pair = B.CreateIntrinsic(Result, Info.IntrinsicID, Args);
    Write(B.CreateExtractValue(Pair, 0), 0);
    Write(B.CreateExtractValue(Pair, 1), offsetof(Outputs, Second));
  } else if (Info.IntrinsicID) {
    Write(B.CreateIntrinsic(Result, Info.IntrinsicID, Args), 0);
  } else if (Info.Kind == OpKind::Compare) {
    Write(B.CreateFCmp(CmpInst::Predicate(Info.Predicate), Args[0], Args[1]),
          0);
  } else if (Info.Kind == OpKind::Conversion) {
    Write(B.CreateCast(Instruction::CastOps(Info.Opcode), Args[0], Result), 0);
  } else {
    Write(B.CreateNAryOp(Info.Opcode, Args), 0);
  }
  B.CreateRetVoid();
}

/// The exponent of powi is a scalar, and llround takes no vectors.
static bool hasForm(const Subject &S, unsigned Lanes) {
  return Lanes == 1 || (S.O != Op::powi && S.O != Op::llround);
}

static bool isLeftAlone(const Function &F, const Subject &S, unsigned Lanes) {
  VT Type = Lanes == 1 ? S.Float : VT::getVectorVT(S.Float, Lanes);
  return !S.Other.isValid() && !S.takesExponent() &&
         any_of(instructions(F), [&](const Instruction &I) {
           return getOp(I) == S.O &&
                  TypeMap::getVT(I.getOperand(0)->getType()) == Type;
         });
}

static Expected<Program> compile(StringRef Spec, ArrayRef<Subject> Subjects) {
  Program P;
  P.Spec = Spec;
  auto [Table, Lanes] = Spec.rsplit('@');
  if (!Lanes.empty() &&
      (Lanes.getAsInteger(10, P.Lanes) || !P.Lanes || BatchSize % P.Lanes))
    return createStringError("the lane count must divide %u", BatchSize);
  auto [Name, Features] = Table.split(':');
  Expected<mvtkit::Target> T = mvtkit::Target::load(Name, Features);
  if (!T)
    return T.takeError();

  // In a short run, compiling takes most of the time.
  orc::JITTargetMachineBuilder Machine{Triple(sys::getProcessTriple())};
  Machine.setCodeGenOptLevel(Count < 100000 ? CodeGenOptLevel::None
                                            : CodeGenOptLevel::Default);
  if (Error E = orc::LLJITBuilder()
                    .setJITTargetMachineBuilder(Machine)
                    .create()
                    .moveInto(P.JIT))
    return E;
  auto Context = std::make_unique<LLVMContext>();
  auto M = std::make_unique<Module>(Spec, *Context);
  M->setTargetTriple(P.JIT->getTargetTriple());
  M->setDataLayout(P.JIT->getDataLayout());
  for (const Subject &S : Subjects)
    if (hasForm(S, P.Lanes))
      defineKernel(*M, S, P.Lanes);

  LegalizeOptions HostCalls;
  HostCalls.KeepSignatures = true;
  if (Error E = legalize(*M, *T, HostCalls).takeError())
    return E;
  if (verifyModule(*M, &errs()))
    return createStringError(Spec + ": the result is not valid IR");
  if (std::vector<Finding> Left = check(*M, *T, HostCalls); !Left.empty())
    return make_error<LegalizeError>(Left.front());
  // What the table has is left as it is, and would only test LLVM's backend.
  std::vector<bool> Tested;
  for (const Subject &S : Subjects) {
    Function *F = M->getFunction(S.getName());
    if (F && isLeftAlone(*F, S, P.Lanes))
      std::exchange(F, nullptr)->eraseFromParent();
    Tested.push_back(F);
  }
  if (Error E = P.JIT->addIRModule({std::move(M), std::move(Context)}))
    return E;
  for (auto [S, Exists] : zip(Subjects, Tested)) {
    orc::ExecutorAddr Kernel;
    if (Exists)
      if (Error E = P.JIT->lookup(S.getName()).moveInto(Kernel))
        return E;
    P.Kernels.push_back(Kernel.toPtr<void(const Inputs *, Outputs *)>());
  }
  return P;
}

static bool accepts(const Subject &S, const Case &C, const Answer &A,
                    const Outputs &Got) {
  auto Matches = [&](const Slot &Wanted, const Slot &Actual) {
    return Wanted == Actual || isOtherNaN(S, C, Wanted, Actual);
  };
  return (!A.First || Matches(*A.First, Got.First) ||
          (A.Alternative && Matches(*A.Alternative, Got.First))) &&
         (!A.Second || *A.Second == Got.Second ||
          (S.O == Op::modf && Matches(*A.Second, Got.Second)));
}

static void report(const Program &P, const Subject &S, const Inputs &In,
                   const Answer &A, const Outputs &Got) {
  auto Hex = [](const Slot &V) { return toString(V.get(MaxBits), 16, false); };
  outs() << P.Spec << ": " << S.getName();
  for (const Slot &X : ArrayRef(In.Floats).take_front(S.getNumFloatOperands()))
    outs() << ' ' << Hex(X);
  if (S.takesInteger() || S.takesExponent())
    outs() << ' ' << Hex(S.takesInteger() ? In.Integer : In.Exponent);
  outs() << " gives " << Hex(Got.First) << ", not " << Hex(*A.First);
  if (A.Second)
    outs() << "; and " << Hex(Got.Second) << " for " << Hex(*A.Second);
  outs() << '\n';
}

/// Returns the number of operations that differ, each on one table.
static Expected<unsigned> checkFormat(VT Float, ArrayRef<Subject> Subjects) {
  std::vector<Program> Programs;
  for (StringRef Spec : Specs)
    if (Error E = compile(Spec, Subjects).moveInto(Programs.emplace_back()))
      return E;

  CaseSource Source(Float.getFltSemantics(), Seed);
  std::vector<Case> Cases;
  std::vector<Inputs> In(BatchSize);
  std::vector<Answer> Answers(BatchSize);
  std::vector<Outputs> Out;
  unsigned Differences = 0;
  uint64_t Done = 0;
  for (; Done < Count; Done += BatchSize) {
    Cases.clear();
    for (Inputs &Operands : In) {
      const Case &C = Cases.emplace_back(Source.next());
      Operands = {{C.X, C.Y, C.Z}, C.Integer, APInt(32, C.Exponent, true)};
    }
    for (auto [N, S] : enumerate(Subjects)) {
      if (Done >= 65536 && Float.getScalarSizeInBits() == 16 &&
          S.getNumFloatOperands() == 1 && !S.takesExponent())
        continue;
      for (unsigned I = 0; I != BatchSize; ++I)
        Answers[I] = getAnswer(S, Cases[I]);
      for (Program &P : Programs) {
        auto &Kernel = P.Kernels[N];
        Out.assign(BatchSize, {});
        for (unsigned I = 0; Kernel && I != BatchSize; I += P.Lanes)
          Kernel(&In[I], &Out[I]);
        for (unsigned I = 0; Kernel && I != BatchSize; ++I)
          if (!accepts(S, Cases[I], Answers[I], Out[I])) {
            report(P, S, In[I], Answers[I], Out[I]);
            ++Differences;
            Kernel = nullptr;
          }
      }
    }
  }
  outs() << formatv("{0}: {1} operations, {2} cases each, {3} differ\n",
                    Float.getName(), Subjects.size(), Done, Differences);
  outs().flush();
  return Differences;
}

int main(int Argc, char **Argv) {
  startTool(Argc, Argv, "Compares legalized floating point with APFloat\n");
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Regex Filter(Only);
  unsigned Differences = 0, Checked = 0;
  for (VT Float : {VT::f16, VT::bf16, VT::f32, VT::f64, VT::f80, VT::f128}) {
    std::vector<Subject> Subjects = getSubjects(Float);
    erase_if(Subjects,
             [&](const Subject &S) { return !Filter.match(S.getName()); });
    if (Subjects.empty())
      continue;
    Expected<unsigned> Found = checkFormat(Float, Subjects);
    if (!Found)
      return reportError(Found.takeError());
    Differences += *Found;
    Checked += Subjects.size();
  }
  if (!Checked)
    return reportError(createStringError("no operation matches " + Only));
  return finishTool(Differences != 0);
}
