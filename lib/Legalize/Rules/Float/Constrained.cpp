//===- Constrained.cpp - Operations that mind the environment -------------===//
//
// A constrained operation is kept, in pieces that the table has, or handed to a
// library that minds the environment too. It becomes an ordinary one only where
// it asks for the default environment. Anything else is reported.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Vector/Vector.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Action getRule(Op O, const Shape &Result, const Shape &Source) {
  const OpInfo &Info = getInfo(O);
  if (Info.TwoTypes)
    return Result.B.T.getAction(O, Result.Type, Source.Type);
  return Result.B.action(O, Info.KeyOperand < 0 ? Result : Source);
}

/// The same call on other operands, if the table has it. Otherwise null.
static Val keep(Op O, CallBase &Call, ArrayRef<Val> Args, const Shape &Result) {
  if (!Result.isLeaf() || getRule(O, Result, Args[0].shape()) > Action::Custom)
    return {};
  SmallVector<Value *, 5> Values;
  for (Val V : Args) {
    if (!V.isLeaf())
      return {};
    Values.push_back(V.value());
  }
  append_range(Values, drop_begin(Call.args(), Args.size()));
  Builder &B = Result.B;
  CallInst *Kept = B.intrinsic(Call.getIntrinsicID(), Result.IR, Values);
  if (isa<FPMathOperator>(Kept))
    Kept->setFastMathFlags(B.FMF);
  return B.leaf(Result, Kept);
}

static Val lowerAsOrdinary(Op O, ArrayRef<Val> Args, const Shape &Result) {
  Builder &B = Result.B;
  if (none_of(B.T.getRegisterTypes(),
              [](VT Type) { return Type.isFloatingPoint(); }))
    return B.op(O, Args, Result);
  // Ordinary instructions could move to where the environment is another.
  SmallVector<Val, 3> Fenced(map_range(Args, fence));
  return fence(B.op(O, Fenced, Result));
}

Val lowering::lowerConstrained(Op O, CallBase &Call, ArrayRef<Val> Args,
                               const Shape &Result) {
  if (Val Kept = keep(O, Call, Args, Result))
    return Kept;
  Builder &B = Result.B;
  auto &Constrained = cast<ConstrainedFPIntrinsic>(Call);
  Op Base = getInfo(O).Base;
  if (auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    Base = getOp(Compare->getPredicate());
  const Shape &Source = Args[0].shape();
  auto Piece = [&](ArrayRef<Val> Part, const Shape &S) {
    return lowerConstrained(O, Call, Part, S);
  };

  // Padding lanes could raise exceptions, so only full registers are used.
  if (Result.isVector()) {
    const Layout &L = B.T.getLayout(Result.Type);
    bool Full = !L.Runs.empty() && !L.isWidened() &&
                !B.T.getLayout(Source.Type).isWidened();
    if (Full && Source == Result && needsSlicing(Args, Result))
      return bySlices(Args, Result, Piece);
  }
  if (Constrained.getExceptionBehavior() == fp::ebIgnore &&
      (!Intrinsic::hasConstrainedFPRoundingModeOperand(Call.getIntrinsicID()) ||
       Constrained.getRoundingMode() == RoundingMode::NearestTiesToEven))
    return lowerAsOrdinary(Base, Args, Result);
  if (Result.isVector())
    return byLanes(Args, Result, Piece);

  // A wider integer has the same value.
  if (Base == Op::sitofp || Base == Op::uitofp)
    for (VT Type : B.T.getRegisterTypes())
      if (Type.isScalarInteger() && Type.getScalarSizeInBits() > Source.Bits)
        if (Val Kept =
                keep(O, Call,
                     resize(Args[0], B.shape(Type), getInfo(Base).Extension),
                     Result))
          return Kept;

  // The C library shares the environment of the instructions that it runs on.
  bool Asked = getRule(O, Result, Source) == Action::LibCall;
  if (Asked || (getInfo(Base).InCLibrary && Source.isLeaf()))
    if (Val Called = callLibrary({Base, Args, Result, {}}, /*Asked=*/true))
      return Called;
  return B.fail(
      Result, "the table lacks '" + getInfo(O).Name + "' on " +
                  Source.Type.getName() +
                  ", and no expansion keeps its rounding mode and exceptions; "
                  "make it Legal or LibCall, or compile for the default "
                  "floating-point environment");
}
