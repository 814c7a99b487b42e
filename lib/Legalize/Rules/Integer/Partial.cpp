//===- Partial.cpp - Work in a register that can do little ----------------===//
//
// Values lie in the other registers, even those of a partial register's own
// type. For an operation that it has they move there and back, if that pays. A
// handle remembers the whole that it came from, so a chain of such operations
// moves nothing in between.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Integer/Integer.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

const Shape *lowering::findPartial(Op O, const Shape &S,
                                   const APInt *Constant) {
  const Target &T = S.B.T;
  if (!T.hasPartialRegisters() || !S.Type.isScalarInteger() || S.isCondition())
    return nullptr;
  VT Best;
  for (VT Type : T.getRegisterTypes())
    if (S.B.Rules.isPartialInteger(Type) && !Type.bitsLT(S.Type) &&
        (!Best.isValid() || Type.bitsLT(Best)) &&
        T.findInstruction({O, Type, {}, Constant}) != Op::none)
      Best = Type;
  return Best.isValid() ? &S.B.shape(Best) : nullptr;
}

Val lowering::inPartial(Val V, const Shape &Whole, Extension Kind) {
  if (Kind == Extension::Any && V.shape() != Whole && V->Glued &&
      V->Glued->getType() == Whole.IR)
    return unglue(Whole, V->Glued);
  return resize(V, Whole, Kind);
}

/// Whether the low bits of \p O on extended operands are its result.
static bool widensPlainly(Op O) {
  return Instruction::isBinaryOp(getInfo(O).Opcode) ||
         getInfo(O).Kind == OpKind::Compare ||
         is_contained({Op::select, Op::abs, Op::smin, Op::smax, Op::umin,
                       Op::umax, Op::ctpop, Op::usub_sat},
                      O);
}

/// The register for \p R, which may depend on its constant as it is extended.
static const Shape *findRegister(const Request &R) {
  const Shape &S = R.type();
  const Target &T = S.B.T;
  if (!T.hasPartialRegisters() || (R.O == Op::bswap && S.Bits % 16) ||
      ((R.O == Op::scmp || R.O == Op::ucmp) && !R.Result.isLeaf()))
    return nullptr;
  const Shape *Whole = findPartial(R.O, S, R.question().Constant);
  if (!Whole || *Whole == S)
    return Whole;
  bool KeepsConstant = !T.dependsOnConstant(R.O) || !R.Args.back().constant() ||
                       (R.constant().isNonNegative() && R.O != Op::abs);
  return widensPlainly(R.O) && KeepsConstant ? Whole : nullptr;
}

static Val computeWhole(const Request &R) {
  const Shape &S = R.type(), &Whole = *findRegister(R);
  Builder &B = S.B;
  SmallVector<Val, 3> Args(R.Args);
  if (Instruction::isShift(getInfo(R.O).Opcode))
    Args[1] = zext(Args[1], Whole);
  if (Whole == S)
    return B.emit(R.O, Args, R.Result);
  for (Val &V : Args)
    if (V.shape() == S)
      V = inPartial(V, Whole, getInfo(R.O).Extension);
  if (getInfo(R.O).Kind == OpKind::Compare)
    return B.emit(R.O, Args, R.Result);
  return resize(B.emit(R.O, Args, Whole), S);
}

void lowering::addPartialRegisters(Catalogue &C) {
  C.add("in a partial register", OpList::where([](Op O) {
          const OpInfo &Info = getInfo(O);
          return (Info.Kind == OpKind::Integer && !Info.isPattern()) ||
                 (Info.Kind == OpKind::Compare && Info.Base == Op::icmp) ||
                 O == Op::select;
        }))
      .rival()
      .when([](auto &R) { return findRegister(R) != nullptr; })
      .is(computeWhole);
}
