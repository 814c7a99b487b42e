//===- Library.cpp - Floating point by compiler-rt and the C library ------===//
//
// Brings an operation to the types that C has, and reads the routine's answer.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Runtime/Library.h"
#include "Legalize/Core/Memory.h"
#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Runtime/Runtime.h"
#include "mvtkit/Target/IROperation.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Calls the routine for \p O on exactly these types, or returns null.
static Val tryRoutine(Need N, Op O, ArrayRef<Val> Args, const Shape &Result) {
  VT First = Args[0].shape().Type;
  std::optional<Callee> Routine =
      getInfo(O).TwoTypes ? findRoutine(Result.B, N, O, Result.Type, First)
                          : findRoutine(Result.B, N, O, First);
  if (!Routine)
    return {};
  SmallVector<CArgument, 3> Frozen;
  for (Val V : Args)
    Frozen.emplace_back(freeze(V),
                        O == Op::uitofp ? Extension::Zero : Extension::Sign);
  return callRoutine(*Routine, Frozen, Result);
}

static Val callCompare(Need N, Op O, ArrayRef<Val> Args) {
  Builder &B = Args[0].builder();
  auto P = CmpInst::Predicate(getInfo(O).Predicate);
  if (P == CmpInst::FCMP_FALSE || P == CmpInst::FCMP_TRUE)
    return {};
  if (P == CmpInst::FCMP_UEQ) {
    Val Unordered = callCompare(N, Op::fcmp_uno, Args);
    Val Equal = Unordered ? callCompare(N, Op::fcmp_oeq, Args) : Val();
    return Equal ? Unordered | Equal : Val();
  }
  std::optional<Callee> Routine = findRoutine(B, N, O, Args[0].shape().Type);
  if (P == CmpInst::FCMP_ONE || P == CmpInst::FCMP_ORD ||
      (P > CmpInst::FCMP_UNO && (!Routine || Routine->IsBoolean))) {
    Val Inverse = callCompare(N, getOp(CmpInst::getInversePredicate(P)), Args);
    return Inverse ? ~Inverse : Val();
  }
  if (!Routine)
    return {};
  Val X = freeze(Args[0]);
  Val Order = callRoutine(*Routine, {X, freeze(Args[1])},
                          B.integer(B.Owner.On.CompareBits));
  if (P >= CmpInst::FCMP_UNO || Routine->IsBoolean)
    return ne(Order, 0);
  const Op Tests[] = {Op::icmp_eq, Op::icmp_sgt, Op::icmp_sge, Op::icmp_slt,
                      Op::icmp_sle};
  return compare(Tests[P - CmpInst::FCMP_OEQ], Order, 0);
}

/// Converts between a float and the first integer of \p Widths that is wide
/// enough and has a routine.
static Val callConversion(Need N, Op O, Val X, const Shape &Result,
                          ArrayRef<unsigned> Widths) {
  Builder &B = Result.B;
  bool ToInteger = Result.Type.isInteger();
  unsigned Bits = ToInteger ? Result.Bits : X.bits();
  for (unsigned Width : Widths) {
    const Shape &Integer = B.integer(Width);
    if (Width < Bits)
      continue;
    if (Val V = ToInteger
                    ? tryRoutine(N, O, X, Integer)
                    : tryRoutine(N, O, resize(X, Integer, getInfo(O).Extension),
                                 Result))
      return resize(V, Result);
  }
  return {};
}

/// Calls a function that writes its second result through a pointer.
static Val callForPair(Need N, const Request &R) {
  Builder &B = R.builder();
  const Shape &Wanted = R.Result.member(1);
  const Shape &Written =
      R.O == Op::frexp ? B.integer(B.Owner.On.IntBits) : Wanted;
  if (!findRoutine(B, N, R.O, R.type().Type))
    return {};
  Access Second = temporary(Written);
  Val First = tryRoutine(N, R.O, {R.Args[0], Second.pointer()}, R.type());
  return B.compose(R.Result, {First, sext(load(Written, Second), Wanted)});
}

static Val call(Need N, const Request &R) {
  Builder &B = R.builder();
  const Platform &On = B.Owner.On;
  const Shape &Int = B.integer(On.IntBits);
  Val X = R.Args[0];
  switch (R.O) {
  case Op::sitofp:
  case Op::uitofp:
  case Op::fptosi:
  case Op::fptoui: {
    // The table's own routine may be for a width that C lacks.
    VT From = X.shape().Type;
    if (findOwnRoutine(B.T, R.O, R.Result.Type, From))
      return tryRoutine(N, R.O, X, R.Result);
    return callConversion(N, R.O, X, R.Result, {32, 64, 128});
  }
  case Op::lround:
  case Op::lrint:
    if (R.Result.Bits <= On.LongBits)
      return callConversion(N, R.O, X, R.Result, On.LongBits);
    return callConversion(N, R.O == Op::lround ? Op::llround : Op::llrint, X,
                          R.Result, 64);
  case Op::llround:
  case Op::llrint:
    return callConversion(N, R.O, X, R.Result, 64);
  case Op::powi:
    return R.Args[1].significantBits() > Int.Bits
               ? Val()
               : tryRoutine(N, R.O, {X, sext(R.Args[1], Int)}, R.Result);
  case Op::ldexp:
    // Where int cannot span the format, saturating would change the answer.
    return !isIntN(Int.Bits, 3 * formatOf(R.type()).Bias)
               ? Val()
               : tryRoutine(N, R.O, {X, saturate(R.Args[1], Int.Bits)},
                            R.Result);
  case Op::frexp:
  case Op::modf:
    return callForPair(N, R);
  case Op::sincos:
  case Op::sincospi:
    return {};
  case Op::roundeven:
    if (Val V = tryRoutine(N, R.O, X, R.Result))
      return V;
    return B.function().hasFnAttribute(Attribute::StrictFP)
               ? Val()
               : tryRoutine(N, Op::nearbyint, X, R.Result);
  default:
    return getInfo(R.O).Kind == OpKind::Compare
               ? callCompare(N, R.O, R.Args)
               : tryRoutine(N, R.O, R.Args, R.Result);
  }
}

Val lowering::callLibrary(const Request &R, bool Asked) {
  Builder &B = R.builder();
  const OpInfo &Info = getInfo(R.O);
  bool Needed = Info.Kind == OpKind::Transcendental ||
                (Info.InCLibrary && hasElement(R.type(), VT::ppcf128));
  // The C library's functions are built on the runtime library. Without a
  // triple, long double is a guess, and the last resort.
  bool Guess = B.M.getTargetTriple().empty() && R.type().Bits > 64;
  if (Info.InCLibrary && !Needed && !Asked &&
      (Guess || !B.T.hasRuntimeLibrary()))
    return {};
  Need N = Asked ? Need::Vouched : Need::IfCertain;
  if (Needed && (Asked || R.O != Op::exp10 || !B.T.hasCLibrary()))
    N = Need::Indispensable;
  if (Val V = call(N, R))
    return V;
  // Some C libraries have these only on double. A remainder is exact.
  if (R.type().Type != VT::f32 || (!Needed && R.O != Op::frem))
    return {};
  const Shape &Double = B.shape(VT::f64);
  if (!findRoutine(B, N, R.O, VT::f64) ||
      !Runtime::of(B).routines().find(R.O, VT::f32).Name.empty())
    return {};
  SmallVector<Val, 2> Wide;
  for (Val V : R.Args)
    Wide.push_back(convertFloat(V, Double));
  Val V = call(N, {R.O, Wide, Double, R.Flags});
  return V ? convertFloat(V, R.Result) : V;
}

/// The names by which a library can serve \p R.
static std::string listNames(const Request &R) {
  Builder &B = R.builder();
  std::string Text;
  findOwnRoutine(B.T, R.O, R.type().Type, {}, [&](StringRef Name) {
    Text += ("'" + Name + "' or ").str();
    return false;
  });
  std::string Standard =
      Runtime::of(B).routines().getStandardName(R.O, R.type().Type, {});
  return Text +
         (Standard.empty() ? "a Routine of the table's" : "'" + Standard + "'");
}

std::string lowering::explainMissingRoutine(const Request &R) {
  Builder &B = R.builder();
  const OpInfo &Info = getInfo(R.O);
  std::string What =
      ("'" + Info.IRName + "' on " + R.type().Type.getName() + " needs ").str();
  if (Info.InCLibrary && !B.T.hasCLibrary())
    return What +
           "an instruction or a C library; make it Legal in the table, "
           "set HasCLibrary, or give --library a file of bitcode that "
           "defines " +
           listNames(R);
  if (!Info.InCLibrary && !Info.LibCall.empty() && !B.T.hasRuntimeLibrary())
    return What + "a runtime library; set HasRuntimeLibrary in the table, or "
                  "use another type";
  if (Info.InCLibrary &&
      Runtime::of(B).routines().find(R.O, R.type().Type).Name ==
          B.function().getName())
    return What + "the very function that it is in; make it Legal in the "
                  "table, or write the function without it";
  return What + (Info.InCLibrary ? "a C library function" : "a routine") +
         " that this module's platform lacks; make it Legal in the table, name "
         "a Routine there, give --library a file of bitcode that has one, or "
         "use another type or operation";
}
