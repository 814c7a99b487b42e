//===- Resize.cpp - Extend and truncate integers --------------------------===//

#include "Legalize/Core/Lanes.h"
#include "Legalize/Core/Stream.h"
#include "Legalize/Rules/Integer/Integer.h"
#include <numeric>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Val lowering::extendInRegister(Val X, unsigned Bits, Extension Kind) {
  if (Kind == Extension::Any ||
      (Kind == Extension::Zero ? X->Known.Active : X->Known.Significant) <=
          Bits)
    return X;
  const Shape &S = X.shape();
  if (auto &Memo = S.B.memo(X); Memo.Bits == Bits && Memo.Kind == Kind)
    return Memo.Extended;

  Val Result;
  APInt Mask = APInt::getLowBitsSet(S.Bits, Bits);
  if (Kind == Extension::Zero) {
    Result = X & Mask;
  } else if (S.B.can(Op::shl, S) && S.B.can(Op::ashr, S)) {
    Result = ashr(X << (S.Bits - Bits), S.Bits - Bits);
  } else {
    APInt Sign = APInt::getOneBitSet(S.Bits, Bits - 1);
    Result = ((X & Mask) ^ Sign) - Sign;
  }
  auto &Memo = S.B.memo(X);
  Memo.Bits = Bits;
  Memo.Kind = Kind;
  return Memo.Extended = Result;
}

/// Sign-extends the load that \p A came from in place of \p A, or returns null.
static Val signExtendLoad(Val A) {
  auto *Extension = dyn_cast<ZExtInst>(A[0].value());
  auto *Load =
      Extension ? dyn_cast<LoadInst>(Extension->getOperand(0)) : nullptr;
  const Shape &S = A[0].shape();
  if (!Load || !Load->isSimple() || !Load->getType()->isIntegerTy(A.bits()) ||
      S.B.shape(Load->getType()).isLeaf() || !S.B.has(Op::sext, S))
    return {};
  Val Result = S.B.leaf(S, S.B.insert(new SExtInst(Load, S.IR)));
  Result->Known.Significant = A.bits();
  Result->Pinned = A[0]->Pinned;
  return Result;
}

static Val resizeByLanes(Val A, const Shape &To, Extension Kind) {
  return byLanes(A, To, [&](ArrayRef<Val> Lane, const Shape &S) {
    return resize(Lane[0], S, Kind);
  });
}

/// Converts between two legal types with the same lanes.
static Val resizeRegister(Val X, const Shape &To, Extension Kind) {
  const Shape &From = X.shape();
  Builder &B = From.B;
  if (From == To)
    return X;
  Op O = To.Bits < From.Bits       ? Op::trunc
         : Kind == Extension::Sign ? Op::sext
                                   : Op::zext;
  if (B.isNative(O, X, To))
    return B.op(O, X, To);

  if (O == Op::trunc && To.isCondition())
    return ne(X & 1, 0);
  Op Other = O == Op::sext ? Op::zext : Op::sext;
  if (O != Op::trunc && B.isNative(Other, X, To)) {
    Val Wide = B.op(Other, X, To);
    return From.isCondition() ? -Wide : extendInRegister(Wide, From.Bits, Kind);
  }
  if (From.isCondition())
    return select(X, B.constant(To, O == Op::sext ? -1 : 1), 0);
  if (From.isVector())
    return resizeByLanes(X, To, Kind);
  return B.fail(To, "no rule converts " + From.Type.getName() + " to " +
                        To.Type.getName() + "; make '" + getInfo(O).Name +
                        "' legal between them");
}

/// Converts between vectors whose one register each has another lane count.
static Val resizeUneven(Val A, const Shape &To, Extension Kind) {
  const Shape &Slice = *slicesOf(To)[0].S;
  Val From = slicesOf(A)[0];
  if (From.shape().numLimbs() == 1 && Slice.numLimbs() == 1) {
    SmallVector<int, 16> Mask(Slice.Lanes, -1);
    std::iota(Mask.begin(), Mask.begin() + To.Lanes, 0);
    if (Val Moved =
            moveLanes(From.isLeaf() ? From : From[0], Slice.limb(), Mask))
      return fromSlices(
          To, To.B.compose(Slice, extendInRegister(Moved, A.bits(), Kind)));
  }
  return resizeByLanes(A, To, Kind);
}

static Val resizeParts(Val A, const Shape &To, Extension Kind) {
  const Shape &From = A.shape();
  Builder &B = From.B;
  if (To.Bits < From.Bits)
    Kind = Extension::Any;
  if (std::optional<APInt> C = A.constant())
    return B.constant(To, Kind == Extension::Zero ? C->zext(To.Bits)
                                                  : C->sextOrTrunc(To.Bits));
  if (From.isVector() && needsSlicing(A, To))
    return bySlices(
        A, To,
        [&](ArrayRef<Val> V, const Shape &S) { return resize(V[0], S, Kind); },
        [&](ArrayRef<Val> V, const Shape &S) {
          return resizeUneven(V[0], S, Kind);
        });

  unsigned Have = From.numLimbs(), Want = To.numLimbs();
  if (To.K == Shape::Memory && Want <= Have && Kind == Extension::Any) {
    // Where a slot is known to have leading zeros, its spare bits are zero too.
    Val Same = B.leaf(To, slotOf(A).value());
    if (A.activeBits() < std::min(From.Bits, To.Bits))
      Same->Known.Active = A.activeBits();
    return Same;
  }
  if (To.K == Shape::Memory)
    return Stream::of(A)
        .extend(From, Kind == Extension::Any ? Extension::Zero : Kind)
        .finish(To);
  if (Have == 1 && Want == 1) {
    Val Register = A.isLeaf()                ? A
                   : Kind == Extension::Sign ? signExtendLoad(A)
                                             : Val();
    if (!Register)
      Register = extendInRegister(A[0], From.Bits, Kind);
    return B.compose(To, resizeRegister(Register, To.limb(), Kind));
  }

  // A partial vector register may have wider lanes than any limb.
  if (From.isVector() && (Have == 1 ? From.limb().Bits > To.limb().Bits
                                    : To.limb().Bits > From.limb().Bits))
    return resizeByLanes(A, To, Kind);
  // Only the widest register makes several limbs, so a change of register
  // concerns the lowest limb alone.
  LimbArray In(A), Out(To);
  unsigned Kept = std::min(Have, Want) - 1;
  B.forEach(Kept, /*Unroll=*/true, {}, [&](Index I) { Out.set(I, In[I]); });
  Val Top =
      extendInRegister(In[Kept], From.Bits - Kept * From.limb().Bits, Kind);
  Top = resizeRegister(Top, To.limb(), Kind);
  Val Fill = B.constant(To.limb(), 0);
  if (Kind == Extension::Sign && Want > Have) {
    Fill = B.copy(signFill(Top = pin(Top)));
    Fill->SignOf = Top.value();
    Fill->Known.Significant = 1;
  }
  Out.set(Kept, Top);
  Out.fill(Kept + 1, Want - Kept - 1, [&](Index) { return Fill; });
  return Out.finish(To);
}

Val lowering::resize(Val A, const Shape &To, Extension Kind) {
  if (A.shape() == To)
    return A;
  Val V = resizeParts(A, To, Kind);
  bool StaysWhole = A->Glued && To.Bits < A.bits() && To.K == Shape::Limbs &&
                    To.B.Rules.isPartialInteger(typeOf(A->Glued));
  return StaysWhole ? withWhole(V, A->Glued) : V;
}
