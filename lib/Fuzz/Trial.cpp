//===- Trial.cpp - Put one case through every check -----------------------===//

#include "Native.h"
#include "mvtkit/Fuzz/Case.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

/// The most instructions that are worth the time that LLVM takes over them.
static constexpr unsigned MostToCompile = 1500;
/// After a run of more steps than these, time is better spent on other cases.
static constexpr unsigned MostToRepeat = 50000;

namespace {

class Trial {
public:
  explicit Trial(Case &C) : C(C), M(*C.Program) {}

  /// Each of these returns whether the trial goes on.
  bool runReference();
  bool legalizeFor(const Target &T, unsigned MaxGrowth);
  bool evaluate(Verdict::Kind IfWrong);
  bool runNative();
  bool runOptimized();

  Verdict Result;

private:
  bool end(Verdict::Kind Is, const Twine &Message) {
    Result.Is = Is;
    Result.Message = StringRef(Message.str()).rtrim();
    return false;
  }
  bool verify(Verdict::Kind IfInvalid);

  Case &C;
  Module &M;
  /// The inputs on which the program is defined, and what it does on them.
  SmallVector<const Input *> Inputs;
  std::vector<Outcome> Expected;
  EvaluatorOptions How;
  bool HasTranscendentals = false, HostCanRun = true, PlainLoads = false;
};

} // namespace

static bool hasAtomics(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), std::mem_fn(&Instruction::isAtomic));
  });
}

EvaluatorOptions mvtkit::fuzz::getEvaluatorOptions(const Module &M,
                                                   const Target &T) {
  const DataLayout &DL = M.getDataLayout();
  SmallSetVector<unsigned, 4> Spaces;
  Spaces.insert_range(ArrayRef{0u, DL.getAllocaAddrSpace()});
  if (!T.getTable().AddressSpaces.empty())
    for (const Function &F : M)
      for (const Instruction &I : instructions(F))
        for (const Value *V : I.operands())
          if (V->getType()->isPtrOrPtrVectorTy())
            Spaces.insert(V->getType()->getPointerAddressSpace());
  EvaluatorOptions Options;
  bool HasAtomics = hasAtomics(M);
  for (unsigned Space : Spaces) {
    // Without a byte access, a table has to use the word around the byte.
    for (Op O : {Op::load, Op::store})
      Options.WordBytes =
          std::max(Options.WordBytes, T.getNarrowestWord(O, Space) / 8);
    // The same goes for an atomic of a width that it lacks.
    for (unsigned Bits : T.getWidths(Op::cmpxchg, Space))
      if (HasAtomics && Layout::getLimbs(T, Bits).Limbs == 1)
        Options.WordBytes = std::max(Options.WordBytes, Bits / 8);
  }
  Options.VScale = T.getAssumedVScale();
  Options.MaxArguments = T.splitsSignatures() ? T.getMaxArgumentRegisters() : 0;
  Options.GetPartType = [&T](Type *Whole) {
    const Layout &Parts = T.getLayout(TypeMap::getVT(Whole));
    return Parts.Runs.empty()
               ? Whole
               : TypeMap(Whole->getContext()).getType(Parts.Runs[0].Part);
  };
  return Options;
}

bool Trial::verify(Verdict::Kind IfInvalid) {
  if (!verifyModule(M))
    return true;
  std::string Text;
  raw_string_ostream OS(Text);
  verifyModule(M, &OS);
  return end(IfInvalid, "the IR is not valid: " + Text);
}

bool Trial::runReference() {
  EvaluatorOptions Options;
  Options.Reference = true;
  Options.MaxSteps /= 10;
  Options.VScale = C.VScale;
  Evaluator Reference(M, Options);
  for (const Input &In : C.Inputs) {
    const Outcome &Run = Reference.run(*C.getEntry(), In);
    if (Run.Status == Outcome::Unsupported)
      return end(Verdict::BadProgram, Run.Reason);
    if (Run.Status == Outcome::Returned) {
      Inputs.push_back(&In);
      Expected.push_back(Run);
    } else {
      Result.Message = Run.Reason;
    }
  }
  if (Inputs.empty())
    return end(Verdict::Undefined, Result.Message);
  Result.Runs = Inputs.size();

  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      HasTranscendentals |= getInfo(getOp(I)).Kind == OpKind::Transcendental;
    }
  }
  // The evaluator only approximates the C library.
  HostCanRun = !HasTranscendentals && !Inputs[0]->Memory.empty() &&
               Inputs[0]->Arguments.empty();
  return true;
}

bool Trial::legalizeFor(const Target &T, unsigned MaxGrowth) {
  uint64_t Before = M.getInstructionCount();
  How = getEvaluatorOptions(M, T);
  bool HasAtomics = hasAtomics(M);
  LegalizeOptions Options;
  const Function &Entry = *C.getEntry();
  Options.KeepSignatures =
      !Entry.getReturnType()->isVoidTy() || !Inputs[0]->Arguments.empty();
  // Half of the programs are taken to be for the table's own architecture.
  Options.SplitSignatures =
      !Options.KeepSignatures && M.getInstructionCount() % 2;
  PlainLoads = !T.hasAtomicLoadStore();
  if (Error E = legalize(M, T, Options).takeError()) {
    std::string Message = toString(std::move(E));
    StringRef Text = Message;
    bool IsDue =
        (HasAtomics && !T.hasRuntimeLibrary() && Text.contains("atomic")) ||
        (HasTranscendentals && Text.contains("C library")) ||
        (!T.getTable().HasDynamicAlloca && Text.contains("this alloca"));
    return end(IsDue ? Verdict::Refused : Verdict::Error, Message);
  }
  if (M.getInstructionCount() > Before * MaxGrowth)
    return end(Verdict::TooLarge, "the result is out of proportion: " +
                                      Twine(M.getInstructionCount()) +
                                      " instructions for " + Twine(Before));
  if (!verify(Verdict::Invalid))
    return false;
  if (std::vector<Finding> Findings = check(M, T, Options); !Findings.empty())
    return end(Verdict::Illegal,
               "the result is not legal: " + Findings[0].Message + ": " +
                   Findings[0].Instruction);
  unsigned Size = M.getInstructionCount();
  if (expectedToOptional(legalize(M, T, Options)).value_or(true) ||
      M.getInstructionCount() != Size)
    return end(Verdict::NoFixedPoint, "legalizing again changes the result");

  // The host's routines do not take split signatures.
  if (T.splitsSignatures() && Options.SplitSignatures &&
      any_of(M,
             [](Function &F) { return F.isDeclaration() && !F.isIntrinsic(); }))
    HostCanRun = false;
  return true;
}

bool Trial::evaluate(Verdict::Kind IfWrong) {
  How.VScale = C.VScale;
  Evaluator Actual(M, How);
  for (auto [In, Reference] : zip(Inputs, Expected)) {
    const Outcome *Run = &Actual.run(*C.getEntry(), *In);
    Outcome Values;
    if (IfWrong == Verdict::WrongOptimized) {
      // The optimizer may bring in what the evaluator lacks, and may touch
      // other bytes.
      if (Run->Status == Outcome::Unsupported)
        continue;
      Values = *Run;
      for (auto [Is, Was] : zip(Values.Memory, Reference.Memory))
        Is.Use = Was.Use;
      Run = &Values;
    }
    std::string Difference =
        findDifference(Reference, *Run, How.WordBytes, PlainLoads);
    if (!Difference.empty())
      return end(IfWrong, (Result.Optimized ? "after -O2, " : "") + Difference);
    if (Run->Steps > MostToRepeat) {
      Result.Runs = &In - Inputs.data() + 1;
      Inputs.truncate(Result.Runs);
      Expected.resize(Result.Runs);
      break;
    }
  }
  return true;
}

bool Trial::runNative() {
  if (!HostCanRun || M.getInstructionCount() > MostToCompile)
    return true;
  auto Memories = runNatively(M, Inputs);
  if (!Memories)
    return true;
  Result.Native = true;
  if (Memories->empty())
    return end(Verdict::WrongNative, "the native code crashed");
  for (auto [Memory, Reference] : zip(*Memories, Expected)) {
    Outcome Run = Reference;
    for (auto [Is, Bits] : zip(Run.Memory, Memory))
      Is = {Bits, 0, 0, Is.Use};
    std::string Difference = findDifference(Reference, Run);
    if (!Difference.empty())
      return end(Verdict::WrongNative,
                 Twine("in native code") +
                     (Result.Optimized ? " after -O2, " : ", ") + Difference);
  }
  return true;
}

/// SROA turns such a store into a bitcast to bytes, which InstCombine gets
/// wrong where neither lane count divides the other.
static bool storesUnevenLanes(const Instruction &I) {
  if (!isa<StoreInst>(I))
    return false;
  Type *Ty = I.getOperand(0)->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  return Ty->isVectorTy() && Bits % 8 && 8 % Bits;
}

/// The LangRef lets such a store fill the padding, and the optimizer does. The
/// evaluator holds the legalizer to more than that.
static bool storesAggregate(const Instruction &I) {
  return isa<StoreInst>(I) && I.getOperand(0)->getType()->isAggregateType() &&
         isa<Constant>(I.getOperand(0));
}

/// InstCombine makes this a plain shift, and so poison in a lane that has an
/// amount of zero.
static bool funnelsUnevenly(const Instruction &I) {
  if (!is_contained({Op::fshl, Op::fshr}, getOp(I)))
    return false;
  auto *Amounts = dyn_cast<ConstantDataVector>(I.getOperand(2));
  return Amounts && !Amounts->isSplat() &&
         any_of(seq(Amounts->getNumElements()), [&](uint64_t Lane) {
           return !Amounts->getElementAsAPInt(Lane).urem(
               I.getType()->getScalarSizeInBits());
         });
}

bool Trial::runOptimized() {
  if (M.getInstructionCount() > MostToCompile || any_of(M, [](Function &F) {
        return any_of(instructions(F), storesUnevenLanes) ||
               any_of(instructions(F), storesAggregate) ||
               any_of(instructions(F), funnelsUnevenly);
      }))
    return true;
  optimize(M);
  Result.Optimized = true;
  return evaluate(Verdict::WrongOptimized) && runNative();
}

static Verdict guard(Case &C, function_ref<void(Trial &)> Checks) {
  Trial T(C);
  if (CrashRecoveryContext().RunSafely([&] { Checks(T); }))
    return T.Result;
  // The module may no longer be fit to be destroyed.
  (void)C.Program.release();
  return {Verdict::Crash, "the legalizer or the optimizer crashed"};
}

Verdict mvtkit::fuzz::tryCase(Case C, const Target &T, bool Thorough,
                              unsigned MaxGrowth) {
  return guard(C, [&](Trial &Steps) {
    if (Steps.runReference() && Steps.legalizeFor(T, MaxGrowth) &&
        Steps.evaluate(Verdict::Wrong) && Thorough && Steps.runNative())
      Steps.runOptimized();
  });
}

Verdict mvtkit::fuzz::tryEvaluator(Case C) {
  if (verifyModule(*C.Program, &errs()))
    return {Verdict::BadProgram, "the program is not valid"};
  return guard(C, [&](Trial &Steps) {
    if (Steps.runReference() && Steps.evaluate(Verdict::Wrong))
      Steps.runNative();
  });
}
