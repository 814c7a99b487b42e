//===- Predicated.cpp - The vp.* intrinsics -------------------------------===//
//
// A disabled lane of a result is poison, so most are just their base operation.
// The mask matters where a lane could trap, touch memory or enter a sum.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Vector/Vector.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Val lowerAccess(Op O, VPIntrinsic &Call, ArrayRef<Val> Args, Val Active,
                       const Shape &Result) {
  Builder &B = Result.B;
  bool Stores = Call.getType()->isVoidTy();
  const Shape &S = Stores                ? Args[0].shape()
                   : O == Op::vp_load_ff ? Result.member(0)
                                         : Result;
  Access A = maskedAccess(Call, Args, Stores);
  bool Whole = O == Op::vp_load || O == Op::vp_store || O == Op::vp_load_ff;
  if (!Call.getParamAlign(Stores))
    A.Alignment = B.DL.getABITypeAlign(
        Whole ? (Stores ? Call.getArgOperand(0)->getType() : S.IR)
              : S.element().IR);
  if (O == Op::vp_strided_load || O == Op::vp_strided_store) {
    const Shape &Offsets = S.withBits(
        B.DL.getIndexSizeInBits(A.Base.shape().Type.getAddressSpace()));
    Val Stride = splat(sext(Args[Stores + 1], Offsets.element()), Offsets);
    Val Bytes = stepVector(Offsets) * Stride;
    A.Base = advance(splat(A.Base, S.withElement(A.Base.shape())), Bytes, 1);
    // Only the base is promised to be aligned.
    std::optional<APInt> Step = Args[Stores + 1].constant();
    A.Alignment =
        commonAlignment(A.Alignment, Step ? Step->getLimitedValue() : 1);
  }
  if (Stores) {
    maskedStore(Args[0], A, Active);
    return {};
  }
  Val Loaded = maskedLoad(S, A, Active, B.poison(S));
  return O == Op::vp_load_ff ? B.compose(Result, {Loaded, Args.back()})
                             : Loaded;
}

static Val lowerSplice(ArrayRef<Val> Args, const Shape &Result) {
  Builder &B = Result.B;
  Val Lanes = B.count(Result).value(B);
  Val Length = freeze(zext(Args[4], B.index()));
  int64_t Offset = Args[2].constant()->getSExtValue();
  Val Start = Offset < 0 ? Length + Offset : B.constant(B.index(), Offset);
  return permute(Result, Args.take_front(2), [&](Val I) {
    I = I + Start;
    Val From = select(ult(I, Length), I, I - Length + Lanes);
    return binary(Op::umin, From, Lanes + Lanes - 1);
  });
}

Val lowering::lowerPredicated(Op O, CallBase &Instr, ArrayRef<Val> Operands,
                              const Shape &Result) {
  auto &Call = cast<VPIntrinsic>(Instr);
  Builder &B = Result.B;
  Op Base = getInfo(O).Base;
  const OpInfo &Info = getInfo(Base);
  SmallVector<Val, 6> Args(Operands);
  if (O == Op::vp_splice)
    return lowerSplice(Args, Result);
  // Reading only the first lane is always allowed.
  if (O == Op::vp_load_ff)
    Args.back() = pin(binary(Op::umin, Args.back(), 1));
  Val Length = Args.back();
  auto Active = [&](Val Mask) {
    return select(firstLanes(Mask.shape(), Length), Mask, 0);
  };
  if (O == Op::vp_select || O == Op::vp_merge)
    return select(O == Op::vp_merge ? Active(Args[0]) : Args[0], Args[1],
                  Args[2]);

  Val Mask = Args[Args.size() - 2];
  if (Info.Kind == OpKind::Memory)
    return lowerAccess(O, Call, Args, Active(Mask), Result);
  Args.pop_back_n(2);
  if (Info.Kind == OpKind::Reduction) {
    const Shape &S = Args[1].shape();
    bool Repeats = S.Type.isFloatingPoint() && !Info.KeyOperand;
    Val Start = pin(Args[0]);
    Val Fill = Repeats ? splat(Start, S) : neutralValue(Info.Identity, S);
    Val Lanes = select(Active(Mask), Args[1], Fill);
    if (Info.KeyOperand)
      return B.op(Base, {Start, Lanes}, Result);
    return binary(Info.Base, Start, B.op(Base, Lanes, Result));
  }
  if (O == Op::vp_reverse) {
    Val Last = (B.count(Result) - 1).value(B);
    Length = freeze(zext(Length, B.index()));
    return permute(Result, Args[0], [&](Val I) {
      return binary(Op::umin, Length - 1 - I, Last);
    });
  }
  if (O == Op::vp_cttz_elts) {
    Length = pin(Length);
    Val Lanes = select(Active(Mask), Args[0], 0);
    return countTrailingZeroLanes(Lanes, zext(Length, B.index()), Result);
  }
  if (auto *Compare = dyn_cast<VPCmpIntrinsic>(&Call))
    return compare(getOp(Compare->getPredicate()), Args[0], Args[1]);
  if (Info.divides())
    Args[1] = select(freeze(Active(Mask)), Args[1], 1);
  return B.op(Base, Args, Result);
}
