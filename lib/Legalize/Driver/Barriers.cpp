//===- Barriers.cpp - Inline assembly with no text ------------------------===//
//
// Programs write `asm("" : "+r"(X))` to hide a value from the optimizer, with
// no thought of whether a register holds it. No text names the operands, so
// they may as well lie in memory.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Driver/Module.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace mvtkit;

bool lowering::lowerBarrier(CallInst &Call, const Legality &Rules) {
  auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Asm || !Asm->getAsmString().trim().empty() || Call.hasOperandBundles())
    return false;
  InlineAsm::ConstraintInfoVector Operands = Asm->ParseConstraints();
  for (InlineAsm::ConstraintInfo &Operand : Operands)
    Operand.selectAlternative(0);
  Type *Whole = Call.getType();
  ArrayRef<Type *> Results = Whole->isStructTy() ? Whole->subtypes()
                             : Whole->isVoidTy() ? ArrayRef<Type *>()
                                                 : ArrayRef(Whole);
  auto IsPlain = [&](Type *Ty) { return Rules.allows(Ty); };
  // A named register is the point of the statement.
  if (any_of(Operands,
             [](auto &Operand) {
               return any_of(Operand.Codes,
                             [](StringRef Code) {
                               return Code.starts_with("{");
                             }) &&
                      Operand.Type != InlineAsm::isClobber;
             }) ||
      (all_of(Results, IsPlain) &&
       all_of(Call.getFunctionType()->params(), IsPlain) &&
       none_of(Operands, [](auto &Operand) {
         return Operand.isIndirect || Operand.isMultipleAlternative ||
                Operand.Codes.size() > 1;
       })))
    return false;

  IRBuilder<> B(&Call), Entry(&Call.getFunction()->front().front());
  SmallVector<Value *> Places(Operands.size()), Outputs;
  std::string Clobbers = "~{memory}";
  const Use *Argument = Call.arg_begin();
  for (auto [Operand, Place] : zip(Operands, Places)) {
    if (Operand.Type == InlineAsm::isClobber) {
      Clobbers += ",~" + Operand.Codes[0];
    } else if (!Operand.hasArg()) {
      Place = Entry.CreateAlloca(Results[Outputs.size()]);
      Outputs.push_back(Place);
    } else {
      Value *V = Place = *Argument++;
      B.CreateStore(V, Entry.CreateAlloca(V->getType()), /*isVolatile=*/true);
      for (auto [Output, Tied] : zip(Operands, Places))
        if (Output.MatchingInput == &Operand - Operands.data())
          B.CreateAlignedStore(V, Tied, Align(1), /*isVolatile=*/true);
    }
  }
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "",
                              Clobbers, /*hasSideEffects=*/true));
  Value *Result = Outputs.empty() ? nullptr : PoisonValue::get(Whole);
  for (auto [I, Ty, Place] : enumerate(Results, Outputs)) {
    Value *V = B.CreateFreeze(B.CreateLoad(Ty, Place, /*isVolatile=*/true));
    Result = Whole->isStructTy() ? B.CreateInsertValue(Result, V, I) : V;
  }
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
  return true;
}
