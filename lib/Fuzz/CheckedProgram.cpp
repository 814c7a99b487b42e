//===- CheckedProgram.cpp - A program that checks its own results ---------===//
//
// The buffers of a case's runs lie end to end in one variable, beside what they
// must become and a mask of the bits that the LangRef decides.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/CheckedProgram.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// Compares bytes, but only the bits that are set in the mask.
static constexpr StringLiteral Comparison = R"(
define internal i1 @differs(ptr %actual, ptr %expected, ptr %mask, i16 %size) noinline {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %seen = phi i8 [ 0, %entry ], [ %all, %loop ]
  %a.at = getelementptr i8, ptr %actual, i16 %i
  %e.at = getelementptr i8, ptr %expected, i16 %i
  %m.at = getelementptr i8, ptr %mask, i16 %i
  %a = load volatile i8, ptr %a.at
  %e = load i8, ptr %e.at
  %m = load i8, ptr %m.at
  %fixed = freeze i8 %a
  %changed = xor i8 %fixed, %e
  %wrong = and i8 %changed, %m
  %all = or i8 %seen, %wrong
  %next = add i16 %i, 1
  %more = icmp ult i16 %next, %size
  br i1 %more, label %loop, label %done
done:
  %differs = icmp ne i8 %all, 0
  ret i1 %differs
})";
/// The most bytes that it can index.
static constexpr size_t MaxBytes = INT16_MAX;

std::optional<CheckedCase> mvtkit::fuzz::evaluate(Case C) {
  EvaluatorOptions How;
  How.Reference = true;
  How.VScale = C.VScale;
  std::vector<Expectation> Runs;
  Evaluator Reference(*C.Program, How);
  for (const Input &In : C.Inputs) {
    if (In.Memory.empty() || (Runs.size() + 1) * In.Memory.size() > MaxBytes)
      break;
    const Outcome &Run = Reference.run(*C.getEntry(), In);
    if (Run.Status != Outcome::Returned)
      continue;
    Expectation &E = Runs.emplace_back();
    E.Before = In.Memory;
    for (const Byte &Each : Run.Memory) {
      // One poison bit spoils the load of its byte.
      bool IsPoison = Each.Poison & ~Each.Unknown;
      E.PoisonBytes += IsPoison;
      E.Mask.push_back(IsPoison ? 0 : ~Each.Unknown);
      E.After.push_back(Each.Bits & E.Mask.back());
    }
  }
  if (Runs.empty())
    return std::nullopt;
  return CheckedCase{std::move(C.Program), std::move(Runs)};
}

void FunctionComments::emitFunctionAnnot(const Function *F,
                                         formatted_raw_ostream &OS) {
  OS << Text.lookup(F);
}

static std::unique_ptr<Module> createComparison(LLVMContext &Context,
                                                StringRef Layout) {
  // The layout decides the function's address space, and so must come first.
  SMDiagnostic Unused;
  std::unique_ptr<Module> M = parseAssemblyString(
      ("target datalayout = \"" + Layout + "\"" + Comparison).str(), Unused,
      Context);
  assert(M && "the caller has checked the layout");
  M->setModuleIdentifier("");
  M->setSourceFileName("");
  return M;
}

CheckedProgram::CheckedProgram(LLVMContext &Context, StringRef Layout,
                               const Triple &Triple)
    : M(createComparison(Context, Layout)), Into(*M) {
  M->setTargetTriple(Triple);
  IRBuilder<> B(Context);
  Type *Int = B.getIntNTy(TargetLibraryInfoImpl(Triple).getIntSize());
  Function *Main = Function::Create(FunctionType::get(Int, false),
                                    Function::ExternalLinkage, "main", *M);
  B.SetInsertPoint(BasicBlock::Create(Context, "", Main));
  End = B.CreateRet(ConstantInt::get(Int, 0));
}

void CheckedProgram::add(CheckedCase C, StringRef Name) {
  assert(!M->getFunction(Name) && !C.Runs.empty());
  C.Program->setTargetTriple(M->getTargetTriple());
  C.Program->setDataLayout(M->getDataLayout());
  for (Function &F : *C.Program)
    if (!F.isDeclaration())
      F.setName(F.getName() == "test" ? Name.str()
                                      : (Name + "." + F.getName()).str());
  Into.linkInModule(std::move(C.Program));
  Function *F = M->getFunction(Name);
  F->addFnAttr(Attribute::NoInline);
  unsigned Status = Comments.Text.size() % 255 + 1;
  Comments.Text[F] =
      formatv("; If this goes wrong, main returns {0}.\n", Status);

  IRBuilder<> B(End);
  auto Define = [&](StringRef Suffix, std::vector<uint8_t> Expectation::*Part) {
    std::vector<uint8_t> Bytes;
    for (const Expectation &Run : C.Runs)
      append_range(Bytes, Run.*Part);
    Constant *Value = ConstantDataArray::get(B.getContext(), Bytes);
    auto *G =
        new GlobalVariable(*M, Value->getType(),
                           /*isConstant=*/Part != &Expectation::Before,
                           Function::InternalLinkage, Value, Name + Suffix);
    G->setAlignment(Align(16));
    return G;
  };
  Value *Data = Define(".data", &Expectation::Before);
  unsigned Size = 0;
  for (const Expectation &Run : C.Runs) {
    B.CreateCall(F, B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Data, Size));
    Size += Run.Before.size();
  }
  Value *Wrong =
      B.CreateCall(M->getFunction("differs"),
                   {Data, Define(".expected", &Expectation::After),
                    Define(".mask", &Expectation::Mask), B.getInt16(Size)});

  Function *Main = End->getFunction();
  BasicBlock *Fail = BasicBlock::Create(B.getContext(), "", Main);
  BasicBlock *Next = BasicBlock::Create(B.getContext(), "", Main);
  B.CreateCondBr(Wrong, Fail, Next);
  End->moveBefore(*Next, Next->end());
  B.SetInsertPoint(Fail);
  B.CreateRet(ConstantInt::get(Main->getReturnType(), Status));
}

std::vector<Case> CheckedProgram::split(const Module &Program,
                                        unsigned VScale) {
  std::vector<Case> Cases;
  for (const Function &F : Program) {
    const GlobalVariable *Data =
        Program.getNamedGlobal((F.getName() + ".data").str());
    if (!Data || !Data->hasInitializer() || F.use_empty())
      continue;
    Case &C = Cases.emplace_back();
    C.VScale = VScale;
    C.Program = CloneModule(Program);
    for (Function &Other : make_early_inc_range(*C.Program))
      if (StringRef Name = Other.getName();
          !Other.isDeclaration() && !(Name.consume_front(F.getName()) &&
                                      (Name.empty() || Name[0] == '.')))
        Other.deleteBody();
    C.Program->getFunction(F.getName())->setName("test");
    for (GlobalValue &G : make_early_inc_range(C.Program->global_values()))
      if (G.removeDeadConstantUsers(); G.use_empty() && G.getName() != "test")
        G.eraseFromParent();
    const Constant *Bytes = Data->getInitializer();
    uint64_t Size = Bytes->getType()->getArrayNumElements() / F.getNumUses();
    C.Inputs.resize(F.getNumUses());
    for (auto [Run, In] : enumerate(C.Inputs))
      for (uint64_t I = 0; I != Size; ++I)
        In.Memory.push_back(Bytes->getAggregateElement(Run * Size + I)
                                ->getUniqueInteger()
                                .getZExtValue());
  }
  return Cases;
}

void CheckedProgram::print(raw_ostream &OS) { M->print(OS, &Comments); }
