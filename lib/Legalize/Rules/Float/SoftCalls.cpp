//===- SoftCalls.cpp - Give a module the soft float that it uses ----------===//

#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Float/SoftFloat.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The body of the helper for \p O, which works on \p Float and whose first
/// operand is a \p Source. Floats come and go as their bits.
static Val define(Op O, VT Float, VT Source, ArrayRef<Val> Args,
                  const Shape &Returned) {
  Builder &B = Returned.B;
  SoftFormat Own(B, Float);
  bool Compares = getInfo(O).Kind == OpKind::Compare;
  bool GivesInteger =
      Compares || is_contained({Op::fptosi, Op::fptosi_sat, Op::fptoui_sat}, O);
  SoftFloat Soft(Float, GivesInteger ? Returned
                        : O == Op::frexp
                            ? B.structOf({&Own.Word, &Returned.member(1)})
                            : Own.Word);
  auto Arg = [&](unsigned I) { return Own.decode(Args[I]); };
  auto Compute = [&] {
    if (Source.isInteger())
      return Soft.fromInteger(Args[0], O == Op::sitofp);
    if (Source != Float) {
      SoftFormat From(B, Source);
      return Soft.fromFloat(From, From.decode(Args[0]));
    }
    Val X = Arg(0);
    if (Compares)
      return Soft.compare(O, X, Arg(1));
    switch (O) {
    case Op::fadd:
      return Soft.add(X, Arg(1));
    case Op::fmul:
      return Soft.multiply(X, Arg(1));
    case Op::fdiv:
      return Soft.divide(X, Arg(1));
    case Op::frem:
      return Soft.remainder(X, Arg(1));
    case Op::fma: {
      Val Y = Arg(1);
      return Soft.fusedMultiplyAdd(X, Y, Arg(2));
    }
    case Op::sqrt:
      return Soft.squareRoot(X);
    case Op::fptosi:
      return Soft.toInteger(X);
    case Op::fptosi_sat:
    case Op::fptoui_sat:
      return Soft.toIntegerSaturating(X, O == Op::fptosi_sat);
    case Op::ldexp:
      return Soft.ldexp(X, Args[1]);
    case Op::frexp:
      return Soft.frexp(X);
    default:
      llvm_unreachable("every other operation has a formula");
    }
  };
  Val Result = Soft.finish(Compute());
  if (O == Op::frexp)
    return B.compose(Returned, {Own.encode(Result[0]), Result[1]});
  return GivesInteger ? Result : Own.encode(Result);
}

Val lowering::callSoftFloat(const Request &R) {
  Builder &B = R.builder();
  Op O = R.O;
  SmallVector<Val, 3> Args;
  for (Val V : R.Args)
    Args.push_back(bitsOf(V));
  const Shape &First =
      R.Result.K == Shape::Aggregate ? R.Result.member(0) : R.Result;
  const Shape *Returned = &First.withBits(First.Bits);
  VT Source = R.Args[0].shape().Type;
  VT Float = First.Type.isFloatingPoint() ? First.Type : Source;

  // Few routines serve many operations and widths.
  if (O == Op::fsub) {
    O = Op::fadd;
    Args[1] = Args[1] ^ APInt::getSignMask(First.Bits);
  } else if (O == Op::fptosi || O == Op::fptoui) {
    O = Op::fptosi;
    Returned = &wholeRegisters(B, First.Bits);
  } else if (O == Op::sitofp || O == Op::uitofp) {
    Args[0] = resize(Args[0], wholeRegisters(B, Args[0].bits()),
                     getInfo(O).Extension);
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

  Val Bits = B.callHelper(Name, Args, *Returned, [=](ArrayRef<Val> Received) {
    return define(O, Float, Source, Received, *Returned);
  });
  if (O == Op::frexp)
    return B.compose(R.Result, {bitcast(Bits[0], First), Bits[1]});
  return bitcast(resize(Bits, First.withBits(First.Bits)), First);
}
