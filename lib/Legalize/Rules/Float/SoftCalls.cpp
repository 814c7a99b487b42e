//===- SoftCalls.cpp - Give a module the soft float that it uses ----------===//

#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Float/SoftFloat.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static IntegerUnit describeIntegerUnit(const Builder &B) {
  IntegerUnit Unit;
  for (VT Type : B.T.getRegisterTypes()) {
    if (!Type.isScalarInteger() || Type == VT::i1)
      continue;
    int Width = Type.getScalarSizeInBits();
    Unit.Widths.push_back(Width);
    auto Note = [&](int &Widest, Op O) {
      if (B.Rules.allows(O, Type))
        Widest = std::max(Widest, Width);
    };
    Note(Unit.Multiply, Op::mul);
    Note(Unit.MultiplyHigh, Op::umul_lohi);
    Note(Unit.Divide, Op::udiv);
    Note(Unit.CountZeros, Op::ctlz);
  }
  sort(Unit.Widths);
  return Unit;
}

/// Writes the routine for \p O, which works on \p Float and whose first operand
/// is a \p Source.
static void define(Function &Fn, Op O, VT Float, VT Source,
                   const IntegerUnit &Unit) {
  Routine R(Fn);
  SoftFloat Soft(R, Format(Float.getFltSemantics()), Unit);
  Expr X = R.arg(0);
  int ResultBits = Fn.getReturnType()->getScalarSizeInBits();
  if (getInfo(O).Kind == OpKind::Compare)
    return R.ret(Soft.compare(getInfo(O).Predicate, X, R.arg(1)));
  switch (O) {
  case Op::fadd:
    return R.ret(Soft.add(X, R.arg(1)));
  case Op::fmul:
    return R.ret(Soft.multiply(X, R.arg(1)));
  case Op::fdiv:
    return R.ret(Soft.divide(X, R.arg(1)));
  case Op::frem:
    return R.ret(Soft.remainder(X, R.arg(1)));
  case Op::fma:
    return R.ret(Soft.fusedMultiplyAdd(X, R.arg(1), R.arg(2)));
  case Op::sqrt:
    return R.ret(Soft.squareRoot(X));
  case Op::fpext:
  case Op::fptrunc:
    return R.ret(Soft.fromFloat(Format(Source.getFltSemantics()), X));
  case Op::sitofp:
  case Op::uitofp:
    return R.ret(Soft.fromInteger(X, O == Op::sitofp));
  case Op::fptosi:
    return R.ret(Soft.toInteger(X, ResultBits));
  case Op::fptosi_sat:
  case Op::fptoui_sat:
    return R.ret(Soft.toIntegerSaturating(X, ResultBits, O == Op::fptosi_sat));
  case Op::ldexp:
    return R.ret(Soft.ldexp(X, R.arg(1)));
  default:
    assert(O == Op::frexp && "every other operation has a formula");
    auto [Fraction, Power] = Soft.frexp(X);
    int PowerBits =
        Fn.getReturnType()->getStructElementType(1)->getIntegerBitWidth();
    return R.retAll({Fraction, Power.resizeSigned(PowerBits)});
  }
}

Val lowering::callSoftFloat(const FloatRequest &R) {
  Builder &B = R.builder();
  IntegerUnit Unit = describeIntegerUnit(B);
  Op O = R.O;
  SmallVector<Val, 3> Args;
  for (Val V : R.Args)
    Args.push_back(bitsOf(V));
  const Shape &First =
      R.Result.K == Shape::Aggregate ? R.Result.member(0) : R.Result;
  const Shape *Returned = &First.withBits(First.Bits);
  VT Source = R.Args[0].shape().Type;
  VT Float = First.Type.isFloatingPoint() ? First.Type : Source;
  auto Whole = [&](unsigned Bits) { return &B.integer(Unit.fit(Bits)); };

  // Few routines serve many operations and widths.
  if (O == Op::fsub) {
    O = Op::fadd;
    Args[1] = Args[1] ^ APInt::getSignMask(First.Bits);
  } else if (O == Op::fptosi || O == Op::fptoui) {
    O = Op::fptosi;
    Returned = Whole(First.Bits);
  } else if (O == Op::sitofp || O == Op::uitofp) {
    Args[0] = resize(Args[0], *Whole(Args[0].bits()), getInfo(O).Extension);
    Source = Args[0].shape().Type;
  }

  std::string Name = (getInfo(O).Name + ".").str();
  if (O == Op::frexp) {
    Name += R.Result.member(1).Type.getName() + ".";
    Returned = &B.structOf({Returned, &R.Result.member(1)});
  } else if (getInfo(O).Kind == OpKind::Conversion) {
    Name += (Float == Source ? Returned->Type : Float).getName() + ".";
  }
  Name += Source.getName();
  if (O == Op::ldexp)
    Name += "." + Args[1].shape().Type.getName();

  // The routine branches on its operands.
  for (Val &V : Args)
    V = freeze(V);
  Val Bits = B.callIRHelper(Name, Args, *Returned, [&](Function &Fn) {
    define(Fn, O, Float, Source, Unit);
  });
  if (O == Op::frexp)
    return B.compose(R.Result, {bitcast(Bits[0], First), Bits[1]});
  return bitcast(resize(Bits, First.withBits(First.Bits)), First);
}
