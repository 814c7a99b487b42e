//===- Reducer.cpp - Make a failing case small ----------------------------===//

#include "mvtkit/Fuzz/Case.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// The ways to simplify an instruction: to delete it, to drop its flags, to put
/// a constant in its place, or to put one of its first operands there.
enum Edit : unsigned {
  Delete,
  DropFlags,
  Zero,
  Operand,
  NumEdits = Operand + 3
};

static bool applyEdit(Instruction &I, unsigned How) {
  if (isa<BranchInst, SwitchInst>(I)) {
    if (I.getNumSuccessors() == 1 || How >= I.getNumSuccessors())
      return false;
    BasicBlock *Kept = I.getSuccessor(How);
    for (unsigned N = 0; N != I.getNumSuccessors(); ++N)
      if (N != How)
        I.getSuccessor(N)->removePredecessor(I.getParent(), true);
    ReplaceInstWithInst(&I, BranchInst::Create(Kept));
    return true;
  }
  // Addresses in the buffer stay, since they keep inputs and results apart.
  if (I.isTerminator() || (How != Delete && isa<GetElementPtrInst>(I) &&
                           isa<Argument>(I.getOperand(0))))
    return false;
  if (How == DropFlags) {
    bool HasFlags = I.hasPoisonGeneratingAnnotations();
    I.dropPoisonGeneratingAnnotations();
    return HasFlags;
  }
  if (I.use_empty() != (How == Delete))
    return false;
  if (How == Zero) {
    I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
  } else if (How >= Operand) {
    unsigned N = How - Operand;
    if (N >= I.getNumOperands() || I.getOperand(N)->getType() != I.getType() ||
        I.getOperand(N) == &I)
      return false;
    I.replaceAllUsesWith(I.getOperand(N));
  }
  I.eraseFromParent();
  return true;
}

static void removeDeadCode(Case &C) {
  for (Function &F : *C.Program) {
    if (!F.isDeclaration()) {
      EliminateUnreachableBlocks(F);
      for (BasicBlock &Block : make_early_inc_range(F))
        MergeBlockIntoPredecessor(&Block);
      for (BasicBlock &Block : reverse(F))
        for (Instruction &I : make_early_inc_range(reverse(Block)))
          if (isInstructionTriviallyDead(&I))
            I.eraseFromParent();
    }
  }
  for (Function &F : make_early_inc_range(*C.Program))
    if (F.use_empty() && &F != C.getEntry())
      F.eraseFromParent();
}

static Instruction *findInstruction(Module &M, unsigned Index) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (!Index--)
        return &I;
  return nullptr;
}

void mvtkit::fuzz::reduce(Case &C, function_ref<bool(Case)> Fails) {
  auto Accept = [&](Case Smaller) {
    if (verifyModule(*Smaller.Program) || !Fails(Smaller.clone()))
      return false;
    C = std::move(Smaller);
    return true;
  };
  for (size_t I = 0; C.Inputs.size() > 1 && I != C.Inputs.size(); ++I) {
    Case Smaller = C.clone();
    Smaller.Inputs = {C.Inputs[I]};
    Accept(std::move(Smaller));
  }
  for (bool Progress = true; std::exchange(Progress, false);) {
    // Where the fault is in dead code, that has to go one step at a time.
    Case Live = C.clone();
    removeDeadCode(Live);
    bool IsLive = Accept(std::move(Live));
    for (unsigned Index = C.Program->getInstructionCount(); Index--;) {
      for (unsigned How = 0; How != NumEdits; ++How) {
        Case Smaller = C.clone();
        Instruction *I = findInstruction(*Smaller.Program, Index);
        if (!I || !applyEdit(*I, How))
          continue;
        if (IsLive)
          removeDeadCode(Smaller);
        Progress |= Accept(std::move(Smaller));
      }
    }
  }
}

/// Removes from \p List each item without which \p StillFails holds.
template <class T>
static void thin(ArrayRef<T> &List, OwnedTable &Memory,
                 function_ref<bool()> StillFails) {
  // Long runs first, since few items matter.
  for (size_t Run = PowerOf2Ceil(List.size()); Run; Run /= 2) {
    for (size_t First = 0; First < List.size();) {
      ArrayRef<T> Before = List;
      SmallVector<T> Rest(List.take_front(First));
      append_range(Rest, List.drop_front(std::min(First + Run, List.size())));
      List = Memory.saveAll(Rest);
      if (!StillFails()) {
        List = Before;
        First += Run;
      }
    }
  }
}

Target mvtkit::fuzz::reduce(const Target &T,
                            function_ref<bool(const Target &)> Fails) {
  auto Small = std::make_shared<OwnedTable>();
  static_cast<Table &>(*Small) = T.getTable();
  Small->DefaultFeatures = T.getFeatures();
  // Without its scalable registers, a table would change the case's vscale.
  auto IsScalable = [](const Target &Of) {
    return any_of(Of.getRegisterTypes(), std::mem_fn(&VT::isScalableVector));
  };
  auto StillFails = [&] {
    if (errorToBool(Small->verify()))
      return false;
    Target Less = cantFail(Target::create(Small));
    return IsScalable(Less) == IsScalable(T) && Fails(Less);
  };
  thin(Small->Preferences, *Small, StillFails);
  thin(Small->Rewrites, *Small, StillFails);
  thin(Small->AddressSpaces, *Small, StillFails);
  thin(Small->Rules, *Small, StillFails);
  thin(Small->Registers, *Small, StillFails);
  std::vector<Rule> Rules = Small->Rules;
  std::vector<RegisterFile> Files = Small->Registers;
  Small->Rules = Rules;
  Small->Registers = Files;
  for (Rule &R : Rules)
    thin(R.Ops, *Small, StillFails);
  for (RegisterFile &File : Files) {
    thin(File.Types, *Small, StillFails);
    thin(File.Only, *Small, StillFails);
  }
  Small->Rules = Small->saveAll(Rules);
  Small->Registers = Small->saveAll(Files);

  auto Reset = [&](auto Field) {
    auto Before = std::exchange(*Small.*Field, Table().*Field);
    if (!StillFails())
      *Small.*Field = Before;
  };
  Reset(&Table::AccessWidths);
  Reset(&Table::AtomicWidths);
  Reset(&Table::HasUnalignedAccess);
  Reset(&Table::DefaultPreference);
  Reset(&Table::HasAtomicLoadStore);
  Reset(&Table::HasFence);
  Reset(&Table::StackAlignment);
  Reset(&Table::MaxInlineStores);
  Reset(&Table::MaxInlineLanes);
  Reset(&Table::SplitSignatures);
  Reset(&Table::MaxArgumentRegisters);
  Reset(&Table::MaxReturnRegisters);
  return cantFail(Target::create(Small));
}
