//===- Custom.cpp - Offer Custom operations to the user's callbacks -------===//
//
// The callbacks see a module that is legal, and may build any IR in it, control
// flow too. The module is then legalized again, which also takes away the glue
// between what they built and what is around it.
//
//===----------------------------------------------------------------------===//

#include "Legality/Check.h"
#include "Legalize/Driver/Module.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Patterns.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool isCustom(const Instruction &I, Builder &B) {
  Op O = getOp(I);
  if (O == Op::none || !B.T.mayHave(O))
    return false;
  OpUse Use = getUse(I, O);
  return B.T.getOutcome(Use) == Action::Custom &&
         (B.T.isInRegisters(Use) ||
          (B.Rules.keepsWhole(I) && !isInPattern(I, B.T)));
}

/// The shape in whose leaves a callback gets or gives a \p Type, or null if
/// that is its own one part.
static const Shape *findParts(Builder &B, Type *Ty) {
  return B.Rules.allows(Ty) || B.shape(Ty).hasSlots() ? nullptr : &B.shape(Ty);
}

static CustomParts takeApart(Instruction &I, Builder &B) {
  CustomParts Parts{I, {}, {}};
  auto *Call = dyn_cast<CallBase>(&I);
  B.moveTo(I.getIterator());
  B.Location = I.getDebugLoc();
  for (Use &U : Call ? Call->args() : I.operands()) {
    const Shape *S =
        isImmediate(I, U.getOperandNo()) ? nullptr : findParts(B, U->getType());
    SmallVector<Val, 4> Leaves;
    if (S)
      B.flatten(isa<ConstantData>(U) ? B.constant(cast<Constant>(U))
                                     : unglue(*S, U),
                Leaves);
    else
      Leaves.push_back(B.immediate(U));
    append_range(Parts.Operands.emplace_back(),
                 map_range(Leaves, [](Val V) { return V.value(); }));
  }
  B.rejoin();
  if (const Shape *S = findParts(B, I.getType()))
    B.unflatten(*S, [&](const Shape &Part) {
      Parts.Results.push_back(Part.IR);
      return B.poison(Part);
    });
  else if (!I.getType()->isVoidTy())
    Parts.Results.push_back(I.getType());
  return Parts;
}

Value *ModuleLegalizer::askForParts(Instruction &I, Builder &B) {
  CustomParts Parts = takeApart(I, B);
  std::optional<SmallVector<Value *>> Built = Options.LowerCustomParts(Parts);
  if (!Built)
    return nullptr;
  if (!equal(*Built, Parts.Results,
             [](Value *V, Type *Ty) { return V && V->getType() == Ty; })) {
    std::string Wanted;
    for (Type *Ty : Parts.Results)
      Wanted += (Wanted.empty() ? "" : ", ") + to_string(*Ty);
    fail("LowerCustomParts must return the parts [" + Wanted + "]");
    return nullptr;
  }
  const Shape *S = findParts(B, I.getType());
  if (!S)
    return Built->empty() ? PoisonValue::get(B.word().IR) : Built->front();
  ArrayRef<Value *> Rest = *Built;
  B.moveTo(I.getIterator());
  Value *Whole = glue(B.unflatten(*S,
                                  [&](const Shape &Part) {
                                    return B.leaf(Part, Rest.consume_front());
                                  }),
                      I.getType());
  B.rejoin();
  return Whole;
}

/// Adds to \p Known what a callback built for \p Old. Where that is the same
/// operation again, it is meant for the backend.
static void noteBuilt(Instruction &Old, Value *New,
                      SmallPtrSetImpl<Instruction *> &Known,
                      OfferedSet &Offered) {
  SmallVector<Value *> Work{New};
  for (Instruction *I = Old.getPrevNode(); I && !Known.contains(I);
       I = I->getPrevNode())
    Work.push_back(I);
  Op O = getOp(Old);
  while (!Work.empty()) {
    auto *I = dyn_cast<Instruction>(Work.pop_back_val());
    if (!I || !Known.insert(I).second)
      continue;
    append_range(Work, I->operand_values());
    if (getOp(*I) == O && getKeyType(*I, O) == getKeyType(Old, O))
      Offered[I] = true;
  }
}

bool ModuleLegalizer::offerCustom(Function &Fn, OfferedSet &Offered,
                                  bool IsLast) {
  Builder &B = builderFor(Fn);
  SmallVector<Instruction *> Custom;
  for (Instruction &I : instructions(Fn))
    if (isCustom(I, B) && !std::exchange(Offered[&I], true))
      Custom.push_back(&I);
  if (Custom.empty())
    return false;
  SmallPtrSet<Instruction *, 32> Known(from_range,
                                       make_pointer_range(instructions(Fn)));
  bool Changed = false;
  B.beginFunction(Fn);
  for (Instruction *I : Custom) {
    Current = I;
    Value *New = Options.LowerCustomParts ? askForParts(*I, B) : nullptr;
    if (!New && Options.LowerCustom && !Error)
      New = Options.LowerCustom(*I);
    if (!New || New == I)
      continue;
    if (IsLast)
      fail("the callbacks for Custom operations keep building ones that lead "
           "back to each other; leave one of them alone");
    else if (!I->getType()->isVoidTy() && New->getType() != I->getType())
      fail("LowerCustom must return a value of the instruction's type");
    if (Error)
      break;
    noteBuilt(*I, New, Known, Offered);
    if (!I->getType()->isVoidTy())
      I->replaceAllUsesWith(New);
    Known.erase(I);
    I->eraseFromParent();
    Changed = true;
  }
  Current = nullptr;
  B.endFunction();
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (Changed && verifyFunction(Fn, &OS))
    fail("a callback for a Custom operation built IR that is not valid: " +
         StringRef(Complaint).rtrim());
  return Changed;
}

Expected<bool> ModuleLegalizer::offerCustom(OfferedSet &Offered, bool IsLast) {
  bool Changed = false;
  // A callback may add functions, which are legalized before they are offered.
  for (Function *Fn : to_vector(make_pointer_range(M))) {
    CurrentFunction = Fn;
    Changed |= offerCustom(*Fn, Offered, IsLast);
    if (Error)
      return make_error<LegalizeError>(std::move(*Error));
  }
  return Changed;
}
