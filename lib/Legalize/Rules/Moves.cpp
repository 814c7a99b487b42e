//===- Moves.cpp - Casts and selects, on any type -------------------------===//

#include "Legalize/Core/Memory.h"
#include "Legalize/Rules/Rules.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Val selectSlot(const Request &R) {
  Val Chosen = select(freeze(R[0]), slotOf(R[1]), slotOf(R[2]));
  return copySlot(R.builder().leaf(R.Result, Chosen.value()));
}

static Val selectMembers(const Request &R) {
  Val C = R.Result.Members.size() == 1 ? R[0] : pin(R[0]);
  SmallVector<Val, 8> Members;
  for (auto [IfTrue, IfFalse] : zip(R[1].members(), R[2].members()))
    Members.push_back(select(C, IfTrue, IfFalse));
  return R.builder().compose(R.Result, Members);
}

static bool canMask(const Request &R) {
  const Shape &S = R.Result;
  if (!S.Bits || !S.isLeaf() || R[0].shape() != S.condition())
    return false;
  const Shape &Bits = S.withBits(S.Bits);
  return Bits.isLeaf() &&
         (S.isCondition() || S.B.isNative(Op::sext, R[0], Bits) ||
          S.B.isNative(Op::zext, R[0], Bits));
}

static Val selectByMask(const Request &R) {
  const Shape &Bits = R.Result.withBits(R.Result.Bits);
  // The arm that is not chosen may be poison.
  Val X = bitcast(freeze(R[1]), Bits), Y = bitcast(freeze(R[2]), Bits);
  Val Differing = X ^ Y;
  return bitcast(Y ^ (Differing & sext(R[0], Bits)), R.Result);
}

static Val selectByBranch(const Request &R) {
  Val Chosen = R[2];
  R.builder().when(R[0], &Chosen, [&] { Chosen = R[1]; });
  return Chosen;
}

/// Whether one select serves a whole member.
static bool selectsWhole(const Request &R) {
  return !R[0].shape().isVector() || !needsSlicing(R.Args, R.Result);
}

void lowering::addMoveExpansions(Catalogue &C) {
  auto Always = [&](StringRef Name, const OpList &Ops) -> Expansion & {
    return C.add(Name, Ops).on(AnyForm).first();
  };
  Always("freeze each part", Op::freeze).is([](auto &R) {
    return freeze(R[0]);
  });
  Always("repack", Op::bitcast).is([](auto &R) {
    return bitcast(R[0], R.Result);
  });
  Always("resize", {Op::zext, Op::sext, Op::trunc}).is([](auto &R) {
    return resize(R[0], R.Result, getInfo(R.O).Extension);
  });
  Always("through the pointer's own width",
         {Op::ptrtoint, Op::ptrtoaddr, Op::inttoptr})
      .when([](auto &R) { return !needsSlicing(R.Args, R.Result); })
      .is([](auto &R) { return castPointer(R.O, R[0], R.Result); });

  Always("compare the addresses", OpList(getVariants(Op::icmp)))
      .when([](auto &R) {
        return R.type().Type.isPointer() && !needsSlicing(R.Args, R.Result);
      })
      .is([](auto &R) {
        const Shape &S = R.type();
        const Shape &Address = S.withBits(S.B.DL.getAddressSizeInBits(S.IR));
        Val A = S.B.op(Op::ptrtoaddr, R[0], Address);
        return compare(R.O, A, S.B.op(Op::ptrtoaddr, R[1], Address));
      });

  Always("known condition", Op::select)
      .when([](auto &R) { return R[0].constant().has_value(); })
      .is([](auto &R) { return R[0].isZero() ? R[2] : R[1]; });
  Always("select the slot", Op::select)
      .when([](auto &R) {
        return R.Result.K == Shape::Memory && selectsWhole(R);
      })
      .is(selectSlot);
  Always("part by part", Op::select)
      .when([](auto &R) {
        return !R.Result.isLeaf() && R.Result.K != Shape::Memory &&
               selectsWhole(R);
      })
      .is(selectMembers);
  C.add("mask", Op::select).on(~Cut).when(canMask).pins(0).is(selectByMask);
  // A branch would take a time that depends on the data.
  C.add("branch", Op::select)
      .on(~Cut)
      .last()
      .when([](auto &R) { return !R[0].shape().isVector(); })
      .is(selectByBranch);
}
