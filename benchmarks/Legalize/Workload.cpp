//===- Workload.cpp - Modules to be timed ---------------------------------===//

#include "Workload.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"
#include <random>

using namespace llvm;
using namespace mvtkit;

constexpr unsigned NumFunctions = 24, NumInputs = 4, NumSteps = 32;
constexpr unsigned MaxInstructions = 40000;

static Value *combine(IRBuilder<> &B, Value *X, Value *Y,
                      std::mt19937 &Random) {
  Type *T = X->getType();
  if (T->isFPOrFPVectorTy()) {
    const Instruction::BinaryOps Opcodes[] = {
        Instruction::FAdd, Instruction::FSub, Instruction::FMul};
    unsigned Choice = Random() % 4;
    return Choice < 3
               ? B.CreateBinOp(Opcodes[Choice], X, Y)
               : B.CreateSelect(B.CreateFCmpOLT(X, Y), X, B.CreateFNeg(Y));
  }
  uint64_t Amount = 1 + Random() % (T->getScalarSizeInBits() - 1);
  switch (Random() % 9) {
  case 0:
    return B.CreateAdd(X, Y);
  case 1:
    return B.CreateSub(X, Y);
  case 2:
    return B.CreateMul(X, Y);
  case 3:
    return B.CreateAnd(X, Y);
  case 4:
    return B.CreateXor(X, Y);
  case 5:
    return B.CreateOr(B.CreateShl(X, Amount), Y);
  case 6:
    return B.CreateAdd(B.CreateLShr(X, Amount), Y);
  case 7:
    return B.CreateXor(B.CreateAShr(X, Amount), Y);
  default:
    Value *Less = B.CreateICmpULT(X, Y);
    return B.CreateSelect(Less, X, B.CreateNot(Y));
  }
}

std::unique_ptr<Module> benchmarks::generateModule(VT Kind, LLVMContext &C) {
  auto M = std::make_unique<Module>(Kind.getName(), C);
  Type *T = TypeMap(C).getType(Kind);
  IRBuilder<> B(C);
  std::mt19937 Random(1);
  for (unsigned I = 0; I != NumFunctions; ++I) {
    Function *F =
        Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                         Function::ExternalLinkage, "f" + Twine(I), *M);
    B.SetInsertPoint(BasicBlock::Create(C, "", F));
    Value *Cells[NumInputs], *Values[NumInputs];
    for (unsigned J = 0; J != NumInputs; ++J) {
      Cells[J] = B.CreateConstGEP1_32(B.getInt8Ty(), F->getArg(0), 256 * J);
      Values[J] = B.CreateAlignedLoad(T, Cells[J], Align(16));
    }
    // Each result replaces one of its operands, so none is dead.
    for (unsigned J = 0; J != NumSteps; ++J) {
      Value *&X = Values[J % NumInputs];
      Value *Y = Values[(J + 1 + Random() % (NumInputs - 1)) % NumInputs];
      X = combine(B, X, Y, Random);
    }
    for (unsigned J = 0; J != NumInputs; ++J)
      B.CreateAlignedStore(Values[J], Cells[J], Align(16));
    B.CreateRetVoid();
  }
  return M;
}

static bool callsTargetIntrinsic(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && Callee->isTargetIntrinsic();
  });
}

/// Removes what ties \p M to the machine that it was compiled for.
static void makePortable(Module &M) {
  for (Function &F : M) {
    F.removeFnAttr("target-cpu");
    F.removeFnAttr("target-features");
    F.setCallingConv(CallingConv::C);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->setCallingConv(CallingConv::C);
    if (callsTargetIntrinsic(F) ||
        any_of(instructions(F), [](Instruction &I) { return I.isAtomic(); }))
      F.deleteBody();
  }
}

Expected<std::unique_ptr<Module>>
benchmarks::readModule(StringRef Path, const TargetMachine &Machine,
                       LLVMContext &C) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, C);
  if (!M)
    return createStringError(Path + ": " + Problem.getMessage());
  if (M->getTargetTriple().getArch() != Machine.getTargetTriple().getArch())
    makePortable(*M);
  unsigned Stride = divideCeil(M->getInstructionCount(), MaxInstructions);
  for (auto [I, F] : enumerate(*M))
    if (Stride > 1 && I % Stride)
      F.deleteBody();
  for (Function &F : make_early_inc_range(*M))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
  return M;
}
