//===- Check.cpp - The checker --------------------------------------------===//
//
// It shares the table with the legalizer, and no rewriting code.
//
//===----------------------------------------------------------------------===//

#include "Legality/Check.h"
#include "Legality/Forms.h"
#include "Legality/Intrinsics.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Patterns.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/ScopedPrinter.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace mvtkit;

bool Checker::hasIllegalSignature(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return Call && !Signatures.allowsSignature(getCalled(*Call).second) &&
         !Policy.keeps(*Call);
}

bool Checker::isBoundary(const Instruction &I) {
  if (isa<ReturnInst, ResumeInst, LandingPadInst, VAArgInst, FuncletPadInst>(I))
    return true;
  if (Rules.keepsWhole(I))
    return true;
  // No register holds an opaque type, so only its backend can make one.
  if (isa<BitCastInst>(I))
    return typeOf(&I).isOpaque() || typeOf(I.getOperand(0)).isOpaque();
  if (Rules.allowsWideAtomic(I))
    return true;
  if (isa<AtomicCmpXchgInst>(I))
    return isLegal(I.getOperand(1))
               ? Rules.judgeOperation(I, Op::cmpxchg) == Fault::None
               : isNarrowAccess(I);
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  Op O = getOp(I);
  if (!isa<IntrinsicInst>(I) || O == Op::none)
    return getTreatment(Call->getIntrinsicID()) == Treatment::Boundary;
  auto IsLegalResult = [&](Type *Ty) {
    return Rules.allows(Ty) || isFixedType(O, TypeMap::getVT(Ty), true);
  };
  auto IsLegalArgument = [&](const Use &U) {
    return isLegal(U) || isImmediate(I, U.getOperandNo()) ||
           (isFixedType(O, typeOf(U), false) &&
            !(isa<AnyMemSetInst>(I) && U.getOperandNo() != 1));
  };
  return (I.getType()->isStructTy()
              ? all_of(I.getType()->subtypes(), IsLegalResult)
              : IsLegalResult(I.getType())) &&
         all_of(Call->args(), IsLegalArgument) &&
         Rules.judgeOperation(I, O) == Fault::None;
}

/// Whether \p I reads a narrow value that is only extended, or writes one that
/// was just truncated, in memory or in a lane.
bool Checker::isNarrowAccess(const Instruction &I) {
  Op O = getOp(I);
  bool IsLane = O == Op::extractelement || O == Op::insertelement;
  bool IsMasked = O == Op::masked_load || O == Op::masked_store ||
                  O == Op::masked_gather || O == Op::masked_scatter;
  if (!IsLane && !IsMasked &&
      !isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return false;
  Type *Narrow =
      IsLane ? I.getOperand(0)->getType()->getScalarType() : getKeyType(I, O);
  if (!Narrow->isIntOrIntVectorTy() || (I.isAtomic() && Rules.allows(Narrow)))
    return false;

  auto Carries = [&](const Value *Wide) {
    if (!isLegal(Wide))
      return false;
    if (IsLane)
      return Rules.judgeOperation(I, O) == Fault::None ||
             isInPattern(I, Rules.T);
    VT InMemory = TypeMap::getVT(Narrow);
    Place A = getPlace(I);
    return I.isAtomic() ? Rules.allowsAtomic(O, InMemory, typeOf(Wide), A)
                        : Rules.allowsAccess(O, InMemory, typeOf(Wide), A);
  };
  const Layout &L = Rules.T.getLayout(TypeMap::getVT(Narrow));
  const Value *Register = L.NumParts == 1 && !Narrow->isVectorTy()
                              ? PoisonValue::get(Narrow->getWithNewBitWidth(
                                    L.Runs[0].Part.getScalarSizeInBits()))
                              : nullptr;
  auto IsTruncated = [&](const Use &U) {
    if (isLegal(U) || isImmediate(I, U.getOperandNo()))
      return true;
    if (U->getType() != Narrow)
      return false;
    if (auto *Trunc = dyn_cast<TruncInst>(U))
      return Carries(Trunc->getOperand(0));
    if (IsMasked && !I.getType()->isVoidTy())
      return isa<PoisonValue>(U);
    return isa<ConstantData>(U) && Register && Carries(Register);
  };
  auto IsExtension = [&](const User *U) {
    return isa<ZExtInst, SExtInst>(U) && Carries(U);
  };
  if (!all_of(I.operands(), IsTruncated))
    return false;
  if (I.getType() != Narrow)
    return true;
  return I.use_empty() ? Register && Carries(Register)
                       : all_of(I.users(), IsExtension);
}

/// Whether \p V came from a boundary, or is a piece of something that did.
bool Checker::isForeign(const Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Argument>(V);
  return isBoundary(*I) || isUnpacking(*I);
}

static bool isRun(ArrayRef<int> Mask) {
  std::optional<int> Shift;
  for (auto [To, From] : enumerate(Mask)) {
    if (From < 0)
      continue;
    if (Shift && *Shift != From - int(To))
      return false;
    Shift = From - int(To);
  }
  return true;
}

/// Whether a value of this type crosses a boundary through a stack slot.
static bool gluesInMemory(const Legality &Rules, Type *Ty, const Value *Slot) {
  return (Ty->isScalableTy() || Rules.livesInMemory(Ty)) &&
         isa<AllocaInst>(Slot);
}

/// Whether \p Part has the type of a limb of \p Whole.
bool Checker::isLimbOf(const Value *Part, const Value &Whole) {
  return Rules.getLimb(typeOf(&Whole)) == typeOf(Part);
}

/// Whether \p I only takes apart a value that came from a boundary.
bool Checker::isUnpacking(const Instruction &I) {
  if (!I.getNumOperands())
    return false;
  const Value *Source = I.getOperand(0);
  bool Shaped = match(&I, m_Intrinsic<Intrinsic::vector_insert>(
                              m_Poison(), m_Value(Source), m_Zero())) &&
                Rules.getStorable(Source->getType()) == I.getType();
  if (isLegal(Source) || Source == &I)
    return false;
  switch (I.getOpcode()) {
  case Instruction::Freeze:
  case Instruction::ExtractValue:
    Shaped = true;
    break;
  case Instruction::ExtractElement:
    Shaped = isa<ConstantInt>(I.getOperand(1));
    break;
  case Instruction::ShuffleVector:
    Shaped = isa<PoisonValue>(I.getOperand(1)) &&
             cast<ShuffleVectorInst>(I).changesLength() &&
             isRun(cast<ShuffleVectorInst>(I).getShuffleMask());
    break;
  case Instruction::BitCast:
    Shaped = I.getOperand(0)->getType()->isFPOrFPVectorTy() &&
             typeOf(&I) == typeOf(I.getOperand(0)).changeTypeToInteger();
    break;
  case Instruction::LShr:
    Shaped = Rules.movesLimbs(I);
    break;
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    Shaped = isLegal(&I);
    break;
  case Instruction::Store:
    Shaped = gluesInMemory(Rules, I.getOperand(0)->getType(), I.getOperand(1));
    break;
  }
  if (!Shaped)
    return false;
  // Unreachable code may form a cycle.
  if (!Visiting.insert(&I).second)
    return false;
  bool Foreign = isForeign(Source);
  Visiting.erase(&I);
  return Foreign;
}

/// Whether \p I has the form of a step that puts a value together.
bool Checker::isPacking(const Instruction &I) {
  if (isLegal(&I))
    return false;
  auto IsLimb = [&](const Value *V) {
    const Value *Limb;
    if (match(V, m_Shl(m_ZExt(m_Value(Limb)), m_Value())))
      return isLimbOf(Limb, *V) && Rules.shiftsByLimbs(*cast<Instruction>(V));
    return isa<ZExtInst, Constant>(V);
  };
  switch (I.getOpcode()) {
  case Instruction::InsertValue:
    return true;
  case Instruction::InsertElement:
    return isa<ConstantInt>(I.getOperand(2)) && !isa<Argument>(I.getOperand(0));
  case Instruction::ShuffleVector: {
    auto &Shuffle = cast<ShuffleVectorInst>(I);
    if (Shuffle.changesLength())
      return isa<PoisonValue>(I.getOperand(1)) &&
             isRun(Shuffle.getShuffleMask());
    return Shuffle.isSelect() && none_of(I.operands(), IsaPred<Argument>);
  }
  case Instruction::BitCast:
    return I.getType()->isFPOrFPVectorTy() &&
           typeOf(I.getOperand(0)) == typeOf(&I).changeTypeToInteger();
  case Instruction::Trunc:
  case Instruction::ZExt:
    return isLegal(I.getOperand(0));
  case Instruction::Shl:
    return IsLimb(&I);
  case Instruction::Or:
    return cast<PossiblyDisjointInst>(I).isDisjoint() &&
           IsLimb(I.getOperand(1)) &&
           (IsLimb(I.getOperand(0)) ||
            isa<PossiblyDisjointInst>(I.getOperand(0)));
  case Instruction::Load:
    return gluesInMemory(Rules, I.getType(), I.getOperand(0));
  default:
    return match(&I,
                 m_Intrinsic<Intrinsic::vector_extract>(m_Value(), m_Zero())) &&
           isa<LoadInst>(I.getOperand(0)) &&
           Rules.getStorable(I.getType()) == I.getOperand(0)->getType();
  }
}

/// Whether \p I is a packing step whose value goes only to boundaries.
bool Checker::feedsBoundary(const Instruction &I) {
  if (!isPacking(I))
    return false;
  // Each user that is a packing step is judged in its turn.
  return all_of(I.users(), [&](const User *U) {
    auto &Next = *cast<Instruction>(U);
    return isBoundary(Next) || isPacking(Next) ||
           (isa<TruncInst>(I) && isNarrowAccess(Next));
  });
}

bool Checker::excuses(const Instruction &I, Fault F) {
  if (any_of(I.operands(), [&](const Value *V) {
        return isa<Constant>(V) && !Rules.allows(*cast<Constant>(V));
      }))
    return false;
  if (F != Fault::Type)
    return Rules.defers(I) || isInPattern(I, Rules.T) ||
           ((Rules.isPartialInteger(typeOf(&I)) ||
             (isa<CastInst>(I) &&
              Rules.isPartialInteger(typeOf(I.getOperand(0))))) &&
            Rules.movesLimbs(I));
  if (isBoundary(I) || isNarrowAccess(I) || isUnpacking(I) || feedsBoundary(I))
    return true;
  auto *Source = isa<ZExtInst, SExtInst>(I) && isLegal(&I)
                     ? dyn_cast<Instruction>(I.getOperand(0))
                     : nullptr;
  if (Source && isNarrowAccess(*Source))
    return true;
  // The lane of a splat may have an illegal type only as any other lane may.
  return !isa<InsertElementInst>(I) && isInPattern(I, Rules.T);
}

void Finding::print(raw_ostream &OS) const {
  OS << Location << ": error: ";
  if (!Function.empty())
    OS << "in function '" << Function << "': ";
  OS << Message;
  if (!Instruction.empty())
    OS << "\n  " << Instruction;
}

static Finding locate(const Function &F, const Instruction *I,
                      const Twine &Message, Finding::Kind Code) {
  Finding Result{F.getParent()->getModuleIdentifier(), F.getName().str(), "",
                 Message.str(), Code};
  if (const DILocation *Loc = I ? I->getDebugLoc().get() : nullptr)
    Result.Location = (Loc->getFilename() + ":" + Twine(Loc->getLine()) + ":" +
                       Twine(Loc->getColumn()))
                          .str();
  else if (const DISubprogram *Scope = F.getSubprogram())
    Result.Location =
        (Scope->getFilename() + ":" + Twine(Scope->getLine())).str();
  return Result;
}

static std::string firstLine(StringRef Text) {
  return Text.ltrim().split('\n').first.str();
}

Finding mvtkit::makeFinding(const Function &F, const Instruction *I,
                            const Twine &Message) {
  Finding Result = locate(F, I, Message, Finding::Refused);
  if (I)
    Result.Instruction = firstLine(to_string(*I));
  return Result;
}

/// Gives findings the text of their instructions. Printing one instruction
/// walks all globals, so for many the module is printed once instead.
static void quote(const Module &M,
                  const MapVector<const Value *, size_t> &Culprits,
                  MutableArrayRef<Finding> Findings) {
  struct Listener : AssemblyAnnotationWriter {
    void emitInstructionAnnot(const Instruction *,
                              formatted_raw_ostream &OS) override {
      OS.flush();
      Text.clear();
    }
    void printInfoComment(const Value &V, formatted_raw_ostream &OS) override {
      OS.flush();
      Heard(V);
    }
    std::string Text;
    function_ref<void(const Value &)> Heard;
  } L;
  auto Keep = [&](const Value &V) {
    if (auto It = Culprits.find(&V); It != Culprits.end())
      Findings[It->second].Instruction = firstLine(L.Text);
  };
  L.Heard = Keep;
  raw_string_ostream OS(L.Text);
  if (Culprits.size() > 64)
    return M.print(OS, &L);
  ModuleSlotTracker Slots(&M);
  for (const Value *I : make_first_range(Culprits)) {
    L.Text.clear();
    I->print(OS, Slots);
    Keep(*I);
  }
}

Expected<DataLayout> mvtkit::getEffectiveDataLayout(const Module &M,
                                                    const Target &T) {
  if (!M.getDataLayoutStr().empty())
    return M.getDataLayout();
  return DataLayout::parse(T.getDataLayout());
}

std::string mvtkit::getFeatures(const Function &F,
                                const LegalizeOptions &Options) {
  if (!Options.FunctionFeatures)
    return "";
  return Options.GetFeatures
             ? Options.GetFeatures(F)
             : F.getFnAttribute("target-features").getValueAsString().str();
}

static std::string describe(const Instruction &I, Fault F, Legality &Rules) {
  std::string Text;
  raw_string_ostream OS(Text);
  Op O = getOp(I);
  switch (F) {
  case Fault::None:
    return "the call's signature is not legal";
  case Fault::Type: {
    Type *Illegal = I.getType();
    for (const Use &U : I.operands())
      if (Rules.allows(Illegal) && !isImmediate(I, U.getOperandNo()))
        Illegal = U->getType();
    OS << "type '" << *Illegal << "' is not legal";
    return Text;
  }
  case Fault::Operation:
    OS << "'" << getInfo(O).Name << "' is not legal on '" << *getKeyType(I, O)
       << "'";
    if (!Rules.T.getConstants(O, getUse(I, O).Type).empty())
      OS << " with this last operand";
    else if (Rules.T.findRuleWithFlags(O, getUse(I, O).Type))
      OS << " with these flags";
    return Text;
  case Fault::Access:
    OS << "'" << getInfo(O).Name << "' of '" << *getKeyType(I, O)
       << "' is not legal at this width and alignment";
    if (!isa<CallBase>(I) && Rules.T.findAddressSpace(getPlace(I).Space))
      OS << " in address space " << getPlace(I).Space;
    return Text;
  case Fault::Stride:
    return "the element size needs a multiply, which is not legal";
  case Fault::Scalable:
    return "it depends on vscale, and there are no scalable registers";
  case Fault::Declaration:
    return "the backend cannot declare its type in memory";
  case Fault::Constant:
    return "a constant expression is not legal";
  }
  llvm_unreachable("covered switch");
}

std::vector<Finding> mvtkit::check(const Module &M, const Target &T,
                                   const LegalizeOptions &Options) {
  Expected<DataLayout> DL = getEffectiveDataLayout(M, T);
  if (!DL)
    return {{M.getModuleIdentifier(), "", "", toString(DL.takeError())}};
  Legality Base(T, *DL);
  SignaturePolicy Policy(T, M, Platform(T, M), Options);
  struct Variant {
    Target T;
    Legality Rules;
    Variant(Target Features, const DataLayout &DL)
        : T(std::move(Features)), Rules(T, DL) {}
  };
  StringMap<std::unique_ptr<Variant>> Variants;
  std::map<const Target *, Legality> Others;
  MapVector<const Value *, size_t> Culprits;
  std::vector<Finding> Findings;
  bool ChecksForms = lacksSomeForm(T.getTable());

  for (const GlobalVariable &Global : M.globals())
    if (!Base.canDeclare(Global.getValueType()))
      Findings.push_back(
          {M.getModuleIdentifier(), "", "",
           ("the backend cannot declare the type of '" + Global.getName() + "'")
               .str(),
           Finding::IllegalType});
  for (const Function &F : M) {
    if (const char *Form = ChecksForms ? findMissingForm(Base, F) : nullptr)
      Findings.push_back(locate(F, nullptr, Form, Finding::IllegalSignature));
    if (!Base.allowsSignature(F.getFunctionType()) && !Policy.keeps(F))
      Findings.push_back(locate(F, nullptr, "its signature is not legal",
                                Finding::IllegalSignature));
    Legality *Rules = &Base;
    if (const Target *Own =
            Options.GetTarget ? Options.GetTarget(F) : nullptr) {
      Rules = &Others.try_emplace(Own, *Own, *DL).first->second;
    } else if (std::string Features = getFeatures(F, Options);
               !Features.empty()) {
      std::unique_ptr<Variant> &V = Variants[Features];
      if (!V)
        V = std::make_unique<Variant>(T.withFeatures(Features), *DL);
      Rules = &V->Rules;
    }
    Checker C(*Rules, Base, Policy);
    for (const BasicBlock &BB : F)
      for (const Instruction &I : BB) {
        Fault Own = Rules->judge(I);
        if (Own != Fault::None && C.excuses(I, Own))
          Own = Fault::None;
        const char *Form = ChecksForms ? findMissingForm(Base, I) : nullptr;
        if (Own != Fault::None || Form || C.hasIllegalSignature(I)) {
          Culprits[&I] = Findings.size();
          Findings.push_back(locate(F, &I,
                                    Form ? Form : describe(I, Own, *Rules),
                                    Own == Fault::Type ? Finding::IllegalType
                                    : Own != Fault::None || !isa<CallBase>(I)
                                        ? Finding::IllegalOperation
                                        : Finding::IllegalSignature));
        }
      }
    for (auto [Phi, Next] : Rules->findExposedSteps(F))
      if (Culprits.insert({Phi, Findings.size()}).second)
        Findings.push_back(locate(F, Phi,
                                  "for this induction variable a backend would "
                                  "multiply or divide, which is not legal",
                                  Finding::IllegalOperation));
  }
  quote(M, Culprits, Findings);
  return Findings;
}
