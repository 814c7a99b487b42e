//===- Deferral.cpp - What is left to the backend's own legalizer ---------===//
//
// A deferred instruction stays as the program has it, so the backend must be
// able to take each of its types. We never emit one as a step of our own.
//
//===----------------------------------------------------------------------===//

#include "Legality/Legality.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace mvtkit;

static bool isNumber(VT Type) {
  return Type.isInteger() || Type.isFloatingPoint() || Type.isPointer();
}

bool Legality::defers(const Instruction &I) const {
  return defers(I, getOp(I));
}

/// Whether there is room for glue after \p Phi, and on each of its edges.
static bool hasRoomForGlue(const PHINode &Phi) {
  auto IsBare = [](const BasicBlock *BB) {
    return isa_and_nonnull<CatchSwitchInst>(BB->getTerminator());
  };
  return !IsBare(Phi.getParent()) && none_of(Phi.blocks(), IsBare);
}

bool Legality::isDeferred(const User &U, Op O) const {
  const auto *I = dyn_cast<Instruction>(&U);
  // A call follows its signature.
  if (O == Op::call ||
      (I && (I->isAtomic() || (I->isTerminator() && O != Op::switch_))) ||
      (O == Op::phi && !hasRoomForGlue(cast<PHINode>(U))))
    return false;
  OpUse Use = getUse(U, O);
  // Our own load takes lanes that share a byte together, so none may be poison.
  if (O == Op::store && Use.Type.isVector() && Use.Type.isInteger() &&
      Use.Type.getScalarSizeInBits() % 8 &&
      !T.findDeferral({Op::load, Use.Type}))
    return false;
  bool Named = T.findDeferral(Use), NamesAny = Named;
  auto Takes = [&](auto &Self, Type *Ty) -> bool {
    if (Ty->isAggregateType())
      return !livesInMemory(Ty) && all_of(Ty->subtypes(), [&](Type *Field) {
        return Self(Self, Field);
      });
    VT Type = classify(Ty).Type;
    if (!isNumber(Type))
      return true;
    if (!allows(Ty) &&
        (livesInMemory(Type) || (Type.isScalableVector() && !HasScalable)))
      return false;
    if (Named && (Type == Use.Type || Type == Use.From))
      return true;
    if (T.findDeferral({O, Type}))
      return NamesAny = true;
    // The masks and addresses of a vector's lanes go with it.
    return allows(Ty) || isFixedType(O, Type, /*IsResult=*/false) ||
           (Named && Use.Type.isVector() &&
            (Type.isPointer() || Type.getScalarType() == VT::i1));
  };
  if (!Takes(Takes, U.getType()) ||
      !all_of(U.operands(), [&](const llvm::Use &In) {
        return isImmediate(U, In.getOperandNo()) || Takes(Takes, In->getType());
      }))
    return false;
  if (!HasScalable &&
      (O == Op::getelementptr || O == Op::alloca || O == Op::vscale) &&
      judgeOperation(U, O) == Fault::Scalable)
    return false;
  if (Named || !NamesAny || Use.From.isValid())
    return Named;
  // Only another of its types is named, such as an index or a field.
  Type *Key = getKeyType(U, O);
  return Key->isAggregateType() || O == Op::extractvalue ||
         (allows(Key) && judgeOperation(U, O) == Fault::None);
}

static bool defersInCall(const Target &T, Type *Ty) {
  if (Ty->isAggregateType())
    return all_of(Ty->subtypes(),
                  [&](Type *Field) { return defersInCall(T, Field); });
  VT Type = TypeMap::getVT(Ty);
  return !isNumber(Type) || T.getLayout(Type).isLegal() ||
         T.findDeferral({Op::call, Type});
}

bool mvtkit::defersSignature(const Target &T, FunctionType *Ty) {
  return T.mayDefer(Op::call) && !T.getMaxArgumentRegisters() &&
         !T.getMaxReturnRegisters() && all_of(Ty->subtypes(), [&](Type *Part) {
           return defersInCall(T, Part);
         });
}
