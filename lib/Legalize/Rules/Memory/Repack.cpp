//===- Repack.cpp - Cut and join bits; bitcasts ---------------------------===//

#include "Legalize/Core/Lanes.h"
#include "Legalize/Core/Limbs.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

Index lowering::significance(Builder &B, Index I, Index N) {
  return B.DL.isBigEndian() ? N - 1 - I : I;
}

namespace {

/// Reads runs of bits from integers that are laid end to end, lowest first.
class BitReader {
public:
  explicit BitReader(ArrayRef<Val> Pieces) {
    for (Val V : Pieces) {
      LimbArray Limbs(V);
      unsigned Width = V.shape().limb().Bits;
      for (unsigned I = 0; I != Limbs.size(); ++I)
        Fields.push_back({Limbs[I], std::min(Width, V.bits() - I * Width)});
    }
  }

  void skip(unsigned Bits) {
    for (Used += Bits; Next != Fields.size() && Used >= Fields[Next].Bits;)
      Used -= Fields[Next++].Bits;
  }

  Val read(const Shape &To) {
    LimbArray Out(To);
    unsigned Width = To.limb().Bits;
    for (unsigned I = 0; I != Out.size(); ++I)
      Out.set(I, readLimb(To.limb(), std::min(Width, To.Bits - I * Width)));
    return Out.finish(To);
  }

private:
  /// The next \p Bits in a register, with garbage above them.
  Val readLimb(const Shape &Limb, unsigned Bits) {
    Val Result = Limb.B.constant(Limb, 0);
    for (unsigned Done = 0; Done < Bits && Next != Fields.size();) {
      auto [Register, Size] = Fields[Next];
      unsigned Taken = std::min(Size - Used, Bits - Done);
      if (Taken != Size)
        Register = pin(Register);
      if (Done + Taken < Bits)
        Register = extendInRegister(Register, Size, Extension::Zero);
      Result = Result | zext(Register >> Used, Limb) << Done;
      Done += Taken;
      skip(Taken);
    }
    return Result;
  }

  struct Field {
    Val Register;
    unsigned Bits;
  };
  SmallVector<Field, 8> Fields;
  unsigned Next = 0, Used = 0;
};

} // namespace

SmallVector<Val> lowering::repack(ArrayRef<Val> Pieces,
                                  ArrayRef<const Shape *> To) {
  if (Pieces.size() == 1 && To.size() == 1)
    return {resize(Pieces[0], *To[0])};
  BitReader Reader(Pieces);
  SmallVector<Val> Result;
  for (const Shape *S : To)
    Result.push_back(Reader.read(*S));
  return Result;
}

static Val throughMemory(Val V, const Shape &To) {
  Access Slot =
      temporary(slotAlignment(To) > slotAlignment(V.shape()) ? To : V.shape());
  const Shape &Float = To.Type.isInteger() ? V.shape() : To;
  if (Float.isLeaf() && !Float.isVector() && Float.Type.isFloatingPoint() &&
      !findCarrier(Float == To ? Op::load : Op::store, Float, Slot))
    return To.B.fail(To, "nothing moves " + Float.Type.getName() +
                             " to or from an integer; make 'bitcast' legal, or "
                             "'load' and 'store'");
  // Poison in one lane would spread over its byte, to other lanes of the
  // result.
  bool SharesBytes = To.isVector() && To.Bits % 8 && V.bits() % 8;
  store(SharesBytes ? freeze(V) : V, Slot);
  return load(To, Slot);
}

/// Casts register by register, if both types fill their registers alike.
static Val castSlices(Val V, const Shape &To) {
  auto From = slicesOf(V.shape()), Into = slicesOf(To);
  auto Matches = [&](Shape::Member A, Shape::Member B) {
    return A.S->isLeaf() && B.S->isLeaf() &&
           A.S->Type.getSizeInBits() == B.S->Type.getSizeInBits() &&
           A.Lanes * A.S->Bits == B.Lanes * B.S->Bits &&
           (A.S == B.S ||
            To.B.Rules.allowsConversion(Op::bitcast, B.S->Type, A.S->Type));
  };
  if (!std::equal(From.begin(), From.end(), Into.begin(), Into.end(), Matches))
    return {};
  SmallVector<Val, 4> Slices = slicesOf(V);
  for (auto [Slice, Member] : zip(Slices, Into))
    Slice = bitcast(Slice, *Member.S);
  return fromSlices(To, Slices);
}

/// Casts between fixed integer types by repacking their lanes.
static Val castLanes(Val V, const Shape &To) {
  const Shape &From = V.shape();
  Builder &B = From.B;
  SmallVector<Val, 16> Lanes;
  for (unsigned I = 0; I != From.Lanes; ++I)
    Lanes.push_back(From.isVector() ? getLane(V, significance(B, I, From.Lanes))
                                    : V);
  SmallVector<Val> Cut =
      repack(Lanes, SmallVector<const Shape *, 16>(To.Lanes, &To.element()));
  if (!To.isVector())
    return Cut[0];
  return buildVector(To, /*Unroll=*/true, [&](Index I) {
    return Cut[significance(B, I, To.Lanes).Offset];
  });
}

/// The vector of \p Element with the size of \p S, if it lies in vector
/// registers.
static const Shape *findVectorOf(const Shape &Element, const Shape &S) {
  uint64_t Bits = uint64_t(S.Bits) * S.Lanes;
  if (Bits % Element.Bits)
    return nullptr;
  const Shape &Vector = Element.withLanes(Bits / Element.Bits);
  return Vector.isLeaf() && Vector != S ? &Vector : nullptr;
}

/// Casts between an integer and a mask of several slices, or of one with
/// padding, where the table casts each of them. Otherwise returns null.
static Val castMaskSlices(Val V, const Shape &To) {
  const Shape &Mask = To.isVector() ? To : V.shape();
  Builder &B = To.B;
  auto Members = slicesOf(Mask);
  auto Casts = [&](Shape::Member M) {
    VT Bits = VT::getIntegerVT(M.S->Lanes);
    OpUse Use{Op::bitcast, M.S->Type, Bits};
    if (!To.isVector())
      std::swap(Use.Type, Use.From);
    return M.S->isVector() && (B.Rules.keepsWhole(Use) ||
                               (B.shape(Bits).isLeaf() && B.Rules.allows(Use)));
  };
  if (!Mask.isCondition() || Mask.isLeaf() || !all_of(Members, Casts))
    return {};
  // Lane zero is the highest bit on a big-endian machine.
  bool Big = B.DL.isBigEndian();
  auto Place = [&](Shape::Member M) {
    return Big ? Mask.Lanes - M.First - M.Lanes : M.First;
  };
  auto Padding = [&](Shape::Member M) {
    return Big ? M.S->Lanes - M.Lanes : 0;
  };
  if (To.isVector()) {
    SmallVector<Val, 4> Slices;
    V = pin(V);
    for (Shape::Member M : Members)
      Slices.push_back(bitcast(
          resize(V >> Place(M), B.integer(M.S->Lanes)) << Padding(M), *M.S));
    return fromSlices(To, Slices);
  }
  Val Sum = B.constant(To, 0);
  for (auto [M, Slice] : zip(Members, slicesOf(V))) {
    Val Bits = bitcast(M.Lanes == M.S->Lanes ? Slice : freeze(Slice),
                       B.integer(M.S->Lanes));
    Sum = Sum | zext(resize(Bits >> Padding(M), B.integer(M.Lanes)), To)
                    << Place(M);
  }
  return Sum;
}

/// Casts between a mask and an integer in vector registers, where each lane has
/// its own bit of the integer. Returns null where moving each lane is cheaper.
static Val castMask(Val V, const Shape &To) {
  const Shape &Mask = To.isVector() ? To : V.shape();
  Builder &B = To.B;
  if (Val Direct = castMaskSlices(V, To))
    return Direct;
  if (!Mask.isCondition() || Mask.Lanes < 8 || Mask.Lanes > B.word().Bits)
    return {};
  const Shape &Wide = Mask.withBits(Mask.Lanes);
  if (!unrolls(Wide) || slicesOf(Wide)[0].Lanes < 4 ||
      slicesOf(Wide)[0].S->numLimbs() > 1)
    return {};
  Val Weights = buildVector(Wide, /*Unroll=*/true, [&](Index I) {
    return B.constant(
        Wide.element(),
        APInt::getOneBitSet(Mask.Lanes, significance(B, I, Mask.Lanes).Offset));
  });
  return To.isVector() ? ne(splat(V, Wide) & Weights, 0)
                       : B.op(Op::reduce_or, select(V, Weights, 0), To);
}

Val lowering::bitcast(Val V, const Shape &To) {
  const Shape &From = V.shape();
  Builder &B = From.B;
  if (From == To)
    return V;
  // A partial register may take the bits as they are, too.
  if (B.Rules.keepsWhole({Op::bitcast, To.Type, From.Type}) ||
      B.Rules.allowsWideBitcast(To.Type, From.Type) ||
      ((B.Rules.isPartialInteger(To.Type) ||
        B.Rules.isPartialInteger(From.Type)) &&
       !To.isVector() && !From.isVector() && B.T.isRegisterType(To.Type) &&
       B.T.isRegisterType(From.Type) &&
       B.Rules.allowsConversion(Op::bitcast, To.Type, From.Type)))
    return B.emit(Op::bitcast, V, To);
  if (From.K == Shape::Softened)
    return bitcast(V[0], To);
  if (To.K == Shape::Softened)
    return B.compose(To, bitcast(V, To.member(0)));
  if (!From.Bits)
    return From.isVector() ? getLane(V, 0) : splat(V, To);

  bool SameLanes = From.Lanes == To.Lanes && From.isVector() == To.isVector();
  if (From.isLeaf() && To.isLeaf()) {
    // LLVM folds a constant wrongly where neither lane count divides the other.
    bool Even = From.Lanes % To.Lanes == 0 || To.Lanes % From.Lanes == 0;
    if (auto *Back = dyn_cast<BitCastInst>(V.value());
        Back && SameLanes && Back->getSrcTy() == To.IR)
      return B.leaf(To, Back->getOperand(0));
    if (auto *C = dyn_cast<ConstantData>(V.value()); C && SameLanes)
      if (auto *Folded = ConstantExpr::getBitCast(C, To.IR);
          !isa<ConstantExpr>(Folded))
        return B.leaf(To, Folded);
    if (B.isNative(Op::bitcast, V, To) && (Even || From.isScalable()))
      return B.emit(Op::bitcast, V, To);
  } else if (From.isVector() && To.isVector() && From.K != Shape::Memory &&
             To.K != Shape::Memory) {
    if (Val Direct = castSlices(V, To))
      return Direct;
  }

  // A float register, and an integer that cannot be moved there directly.
  if (SameLanes && !From.isVector())
    return throughMemory(V, To);
  if (!unrolls(From) || !unrolls(To))
    return throughMemory(V, To);
  if (SameLanes)
    return byLanes(V, To, [](ArrayRef<Val> Lane, const Shape &S) {
      return bitcast(Lane[0], S);
    });
  if (!From.Type.isInteger())
    return bitcast(bitcast(V, From.withBits(From.Bits)), To);
  if (!To.Type.isInteger())
    return bitcast(castLanes(V, To.withBits(To.Bits)), To);
  // Between a register and a scalar, move lanes as wide as a limb.
  if (From.isVector() != To.isVector()) {
    if (Val Direct = castMask(V, To))
      return Direct;
    const Shape &Vector = From.isVector() ? From : To;
    const Shape *Via = findVectorOf(B.word(), Vector);
    if (Via && Vector.isLeaf() && Vector.Bits < Via->Bits &&
        Vector.Register >= 0 && Vector.Lanes % Via->Lanes == 0 &&
        B.Rules.allowsConversion(Op::bitcast, Via->Type, Vector.Type) &&
        B.Rules.allowsConversion(Op::bitcast, Vector.Type, Via->Type))
      return bitcast(bitcast(V, *Via), To);
  }
  return castLanes(V, To);
}
