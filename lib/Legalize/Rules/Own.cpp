//===- Own.cpp - What a table does in its own way -------------------------===//
//
// The table's rewrites come before all other records. What it keeps whole for
// the backend stays so in the program, and competes where it is a step.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Rules.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Val buildLiteral(Builder &B, const Formula::Step &S, bool IsImmediate) {
  if (IsImmediate)
    return B.immediate(
        ConstantInt::get(Type::getInt32Ty(B.M.getContext()), S.Number));
  const Shape &Type = B.shape(S.Type);
  if (S.Type.isInteger())
    return B.constant(Type, S.Number);
  APFloat Value(S.Type.getFltSemantics());
  Value.convertFromAPInt(APInt(64, S.Number, /*isSigned=*/true),
                         /*IsSigned=*/true, APFloat::rmNearestTiesToEven);
  return B.constant(ConstantFP::get(Type.IR, Value));
}

static Val buildRewrite(const Request &R) {
  Builder &B = R.builder();
  const Formula &F = *R.findRewrite();
  B.Rewriting.push_back(&F);
  scope_exit Leave([&] { B.Rewriting.pop_back(); });
  SmallVector<unsigned> Uses(F.Steps.size());
  for (const Formula::Step &S : F.Steps)
    for (unsigned Input : S.Inputs)
      ++Uses[Input];

  SmallVector<Val> Values;
  for (auto [S, Count] : zip(F.Steps, Uses)) {
    Val V;
    if (S.Is == Formula::Step::Literal) {
      V = buildLiteral(B, S, /*IsImmediate=*/false);
    } else if (S.Is == Formula::Step::Operand) {
      // The amount of a shift may have been cut to its lowest limb.
      V = S.Type.isInteger() ? zext(R[S.Number], B.shape(S.Type)) : R[S.Number];
    } else {
      SmallVector<Val, 3> Args(
          map_range(S.Inputs, [&](unsigned I) { return Values[I]; }));
      ArrayRef<OperandRole> Roles = getInfo(S.O).operands();
      if (is_contained(Roles, OperandRole::Flag))
        Args.push_back(B.constant(B.integer(1), 0));
      else if (is_contained(Roles, OperandRole::Scale) ||
               is_contained(Roles, OperandRole::Classes))
        Args.back() = buildLiteral(B, F.Steps[S.Inputs.back()], true);
      V = B.op(S.O, Args, B.shape(S.Type));
    }
    Values.push_back(Count > 1 ? pin(V) : V);
  }
  // Only a three-way compare leaves the width of its result open.
  return Values.back().shape() == R.Result ? Values.back()
                                           : sext(Values.back(), R.Result);
}

static Val keepWhole(const Request &R) {
  SmallVector<Val, 3> Args(R.Args);
  if (Instruction::isShift(getInfo(R.O).Opcode))
    Args[1] = zext(Args[1], R.Result);
  return R.builder().emit(R.O, Args, R.Result);
}

void lowering::addOwnExpansions(Catalogue &C) {
  OpList Computing = OpList::where([](Op O) {
    const OpInfo &Info = getInfo(O);
    return (Info.LaneWise || Info.Kind == OpKind::Reduction) &&
           Info.Kind != OpKind::Predicated && Info.Kind != OpKind::Constrained;
  });
  C.add("the table's rewrite", Computing)
      .on(AnyForm)
      .first()
      .when([](auto &R) { return R.findRewrite() != nullptr; })
      .is(buildRewrite);
  C.add("left to the backend", Computing)
      .on(AnyForm)
      .rival()
      .when([](auto &R) {
        return R.builder().T.goesBeyondRegisters(R.O) &&
               R.builder().Rules.keepsWhole(R.question()) &&
               (R.O != Op::bswap || R.Result.Bits % 16 == 0);
      })
      .is(keepWhole);
}
