//===- Intrinsics.cpp - Intrinsics that are no operation ------------------===//

#include "Legality/Intrinsics.h"
#include "Legalize/Driver/Walk.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val Walk::lowerOtherIntrinsic(IntrinsicInst &I) {
  Treatment Is = getTreatment(I.getIntrinsicID());
  if (Is == Treatment::Reported)
    Owner.fail("this intrinsic is not known on a type that no register holds");
  if (Is != Treatment::Legalized)
    return keep(I);
  auto Operand = [&](unsigned N) { return get(I.getArgOperand(N)); };
  switch (I.getIntrinsicID()) {
  case Intrinsic::fake_use:
    return {};
  case Intrinsic::is_constant:
    return B.constant(
        B.integer(1),
        isa<Constant>(I.getOperand(0)) &&
            cast<Constant>(I.getOperand(0))->isManifestConstant());
  case Intrinsic::objectsize:
    I.setArgOperand(3, ConstantInt::getFalse(I.getContext()));
    return get(lowerObjectSizeCall(&I, B.DL, nullptr, /*MustSucceed=*/true));
  case Intrinsic::load_relative: {
    Val Base = pin(Operand(0));
    Access Entry(advance(Base, Operand(1), 1), Align(4));
    return advance(Base, load(B.integer(32), Entry), 1);
  }
  case Intrinsic::loop_decrement_reg: {
    Val Left = Operand(0);
    return Left - Operand(1);
  }
  case Intrinsic::test_start_loop_iterations: {
    Val Count = pin(Operand(0));
    return B.compose(B.shape(I.getType()), {Count, ne(Count, 0)});
  }
  default:
    return Operand(0);
  }
}
