//===- Handles.cpp - Making handles, and what is known of them ------------===//

#include "Legalize/Core/Memory.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static const APInt *getSplat(Value *V) {
  auto *C = dyn_cast<Constant>(V);
  if (C && C->getType()->isVectorTy())
    C = C->getSplatValue();
  auto *Int = dyn_cast_or_null<ConstantInt>(C);
  return Int ? &Int->getValue() : nullptr;
}

Val Builder::leaf(const Shape &S, Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    return leaf(S, I);
  assert((S.isLeaf() || S.K == Shape::Memory) && "it has no members");
  Val Result(new (Nodes) Val::Node(S, V));
  if (auto *C = dyn_cast<Constant>(V)) {
    if ((Result->Splat = getSplat(V))) {
      Result->Known = {Result->Splat->getActiveBits(),
                       Result->Splat->getSignificantBits()};
      Result->Pinned = Result->Frozen = true;
    } else {
      Result->Frozen =
          isa<ConstantFP, ConstantDataVector, ConstantAggregateZero,
              ConstantPointerNull, GlobalValue>(C);
      Result->Pinned = Result->Frozen || isa<PoisonValue>(C);
    }
  } else if (auto *Arg = dyn_cast<Argument>(V)) {
    Result->Pinned = Result->Frozen = Arg->hasAttribute(Attribute::NoUndef);
  }
  return Result;
}

ArrayRef<Val> Builder::keep(ArrayRef<Val> Vals) { return Vals.copy(Nodes); }

Val Builder::compose(const Shape &S, ArrayRef<Val> Members) {
  if (S.isLeaf())
    return Members[0];
  assert(Members.size() == S.Members.size() && "one handle for each member");
  assert(all_of(enumerate(Members),
                [&](auto M) {
                  return M.value().shape() == S.member(M.index());
                }) &&
         "members have their shapes");
  Val Result(new (Nodes) Val::Node(S));
  Result->Members = keep(Members).data();
  return Result;
}

/// Builds a value from what \p Member gives for each member of \p S.
template <class Fn> static Val mapMembers(const Shape &S, Fn Member) {
  SmallVector<Val, 8> Members;
  for (unsigned I = 0, N = S.Members.size(); I != N; ++I)
    Members.push_back(Member(S.member(I), I));
  return S.B.compose(S, Members);
}

Val Builder::constant(const Shape &S, const APInt &Value) {
  if (S.isLeaf() || S.K == Shape::Memory)
    return leaf(S, ConstantInt::get(S.IR, Value));
  if (S.K != Shape::Limbs)
    return mapMembers(S, [&](const Shape &Slice, unsigned) {
      return constant(Slice, Value);
    });
  unsigned Width = S.limb().Bits;
  APInt Whole = Value.sext(Width * S.numLimbs());
  return mapMembers(S, [&](const Shape &Limb, unsigned I) {
    return constant(Limb, Whole.extractBits(Width, I * Width));
  });
}

Val Builder::constant(const Shape &S, int64_t Value) {
  // Rules use a few small numbers over and over, and LLVM hashes each anew.
  auto &[Key, Number, Known] =
      Numbers[(uintptr_t(&S) / 8 + Value) % std::size(Numbers)];
  if (Key == &S && Number == Value)
    return leaf(S, Known);
  Val V = constant(
      S, APInt(S.Bits, Value, /*isSigned=*/true, /*implicitTrunc=*/true));
  if (V.isLeaf())
    std::tie(Key, Number, Known) = std::tuple(&S, Value, V.value());
  return V;
}

/// The lanes of \p C from \p First on, as a \p To. Padding repeats a lane, so
/// that it spoils neither a splat nor a divisor.
static Constant *sliceConstant(Constant *C, const Shape::Member &To) {
  Constant *Splat = C->getSplatValue();
  if (!To.S->isVector())
    return Splat ? Splat : C->getAggregateElement(To.First);
  if (Splat)
    return ConstantVector::getSplat(To.S->Type.getVectorElementCount(), Splat);
  SmallVector<Constant *, 16> Lanes;
  for (unsigned I = 0; I != To.S->Lanes; ++I)
    Lanes.push_back(
        C->getAggregateElement(To.First + std::min(I, To.Lanes - 1)));
  return ConstantVector::get(Lanes);
}

/// Applies \p Map to each lane of \p C, giving a constant of shape \p To.
static Constant *mapLanes(Constant *C, const Shape &To,
                          function_ref<Constant *(Constant *)> Map) {
  if (!C->getType()->isVectorTy())
    return Map(C);
  if (Constant *Splat = C->getSplatValue())
    return ConstantVector::getSplat(To.Type.getVectorElementCount(),
                                    Map(Splat));
  SmallVector<Constant *, 16> Lanes;
  for (unsigned I = 0; I != To.Lanes; ++I)
    Lanes.push_back(Map(C->getAggregateElement(I)));
  return ConstantVector::get(Lanes);
}

/// The floating-point scalar \p C as an \p Integer.
static Constant *getBits(Constant *C, Type *Integer, const DataLayout &DL) {
  auto *Number = dyn_cast<ConstantFP>(C);
  if (!Number || !C->getType()->isPPC_FP128Ty())
    return ConstantExpr::getBitCast(C, Integer);
  // The high double comes first in memory, whatever the byte order.
  APInt Bits = Number->getValue().bitcastToAPInt();
  return ConstantInt::get(Integer, DL.isBigEndian() ? Bits.rotl(64) : Bits);
}

Val Builder::constant(Constant *C) {
  const Shape &S = shape(C->getType());
  if (isa<PoisonValue>(C))
    return poison(S);
  // Zero is one of the values of undef, and the same at each use.
  if (isa<UndefValue>(C) && (S.Type.isValid() || !S.isLeaf()))
    C = Constant::getNullValue(C->getType());
  if (S.isVector() && (C->getType() != S.IR || isa<ConstantVector>(C)))
    C = mapLanes(C, S, [](Constant *Lane) {
      return isa<UndefValue>(Lane) ? Constant::getNullValue(Lane->getType())
                                   : Lane;
    });

  switch (S.K) {
  case Shape::Leaf:
  case Shape::Memory:
    return leaf(S, C);
  case Shape::Aggregate:
    return mapMembers(S, [&](const Shape &, unsigned I) {
      return constant(C->getAggregateElement(I));
    });
  case Shape::Sliced:
    return mapMembers(S, [&](const Shape &, unsigned I) {
      return constant(sliceConstant(C, S.Members[I]));
    });
  case Shape::Softened:
    return compose(S, constant(mapLanes(C, S, [&](Constant *Lane) {
                     return getBits(Lane, S.member(0).IR->getScalarType(), DL);
                   })));
  case Shape::Limbs:
    break;
  }
  if (const APInt *Splat = getSplat(C))
    return constant(S, *Splat);
  unsigned Width = S.limb().Bits;
  return mapMembers(S, [&](const Shape &Limb, unsigned I) {
    return leaf(Limb, mapLanes(C, Limb, [&](Constant *Lane) {
                  APInt Whole = getSplat(Lane)->sext(Width * S.numLimbs());
                  return ConstantInt::get(Lane->getContext(),
                                          Whole.extractBits(Width, I * Width));
                }));
  });
}

Val Builder::poison(const Shape &S) {
  return unflatten(S, [&](const Shape &Part) {
    return leaf(Part, PoisonValue::get(Part.IR));
  });
}

Val Builder::immediate(Value *V) { return leaf(*Immediate, V); }

void Builder::flatten(Val V, SmallVectorImpl<Val> &Leaves) {
  if (V.isLeaf())
    Leaves.push_back(V);
  else if (V.shape().K == Shape::Memory)
    Leaves.push_back(slotOf(V));
  for (Val Member : V.members())
    flatten(Member, Leaves);
}

Val Builder::unflatten(const Shape &S, function_ref<Val(const Shape &)> Next) {
  if (S.isLeaf() || S.K == Shape::Memory)
    return Next(S);
  return mapMembers(S, [&](const Shape &Member, unsigned) {
    return unflatten(Member, Next);
  });
}

Val::Node::Memo &Builder::memo(Val V) {
  if (V->Earlier.Epoch != Epoch) {
    V->Earlier = {};
    V->Earlier.Epoch = Epoch;
  }
  return V->Earlier;
}

std::optional<APInt> Val::constantOfMembers() const {
  const Shape &S = shape();
  if (S.K == Shape::Sliced) {
    std::optional<APInt> First = members()[0].constant();
    if (First &&
        all_of(members(), [&](Val V) { return V.constant() == First; }))
      return First;
  }
  if (S.K != Shape::Limbs || !all_of(members(), [](Val V) { return V->Splat; }))
    return std::nullopt;
  unsigned Width = S.limb().Bits;
  APInt Whole(Width * S.numLimbs(), 0);
  for (auto [I, Limb] : enumerate(members()))
    Whole.insertBits(*Limb->Splat, I * Width);
  return Whole.trunc(S.Bits);
}

unsigned Val::activeBitsOfMembers() const {
  const Shape &S = shape();
  if (S.K == Shape::Sliced) {
    unsigned Most = 0;
    for (Val Slice : members())
      Most = std::max(Most, Slice.activeBits());
    return Most;
  }
  if (S.K != Shape::Limbs)
    return S.Bits;
  unsigned Top = S.numLimbs() - 1;
  while (Top && !N->Members[Top]->Known.Active)
    --Top;
  return std::min(S.Bits, Top * S.limb().Bits + N->Members[Top]->Known.Active);
}

/// Whether the limb \p High only repeats the sign of the limb \p Low.
static bool repeatsSign(Val High, Val Low) {
  if (High->Splat)
    return High->Splat->isZero() ? Low->Known.Active < Low.bits()
                                 : High->Splat->isAllOnes() && Low->Splat &&
                                       Low->Splat->isNegative();
  if (High->Known.Significant != 1)
    return false;
  if (High->SignOf)
    return High->SignOf == Low.value() || High->SignOf == Low->SignOf;
  // High is all sign bits, and an arithmetic shift keeps the sign.
  auto Origin = [](Val V) {
    Value *X = V.value();
    auto *Shift = dyn_cast<AShrOperator>(X);
    return Shift && getSplat(Shift->getOperand(1)) ? Shift->getOperand(0) : X;
  };
  return Origin(High) == Low.value() || Origin(High) == Origin(Low);
}

unsigned Val::significantBits() const {
  const Shape &S = shape();
  if (S.K != Shape::Limbs)
    return N->V ? N->Known.Significant : S.Bits;
  unsigned Top = S.numLimbs() - 1;
  while (Top && repeatsSign(N->Members[Top], N->Members[Top - 1]))
    --Top;
  return std::min(S.Bits,
                  Top * S.limb().Bits + N->Members[Top]->Known.Significant);
}

Val Operand::as(const Shape &S) const {
  if (V)
    return V;
  return Wide ? S.B.constant(S, *Wide) : S.B.constant(S, Number);
}

/// Applies \p Leaf to each leaf and slot of \p V.
static Val mapLeaves(Val V, Val (*Leaf)(Val)) {
  return mapMembers(V.shape(),
                    [&](const Shape &, unsigned I) { return Leaf(V[I]); });
}

Val lowering::freeze(Val V) {
  if (V->Frozen)
    return V;
  const Shape &S = V.shape();
  if (S.K == Shape::Memory)
    return copySlot(V, /*Freeze=*/true);
  if (!S.isLeaf())
    return mapLeaves(V, freeze);
  if (isa<UndefValue>(V.value()) && S.Type.isValid())
    return S.B.leaf(S, Constant::getNullValue(S.IR));
  return withUsedLanes(S.B.emitFreeze(V, /*OnlyPins=*/false), V->UsedLanes);
}

Val lowering::pin(Val V) {
  if (V->Pinned || V.shape().K == Shape::Memory)
    return V;
  if (!V.isLeaf()) {
    if (all_of(V.members(), [](Val Member) { return Member->Pinned; }))
      return V;
    return mapLeaves(V, pin);
  }
  Val &Pin = V.builder().memo(V).Pin;
  if (!Pin) {
    Pin = isa<UndefValue>(V.value())
              ? freeze(V)
              : V.builder().emitFreeze(V, /*OnlyPins=*/true);
    if (!Pin->Frozen)
      Pin->Known = V->Known;
  }
  return withUsedLanes(Pin, V->UsedLanes);
}

Val lowering::assume(Val V, Facts Known) {
  const Shape &S = V.shape();
  if (!S.Type.isScalarInteger() || S.K > Shape::Limbs || V->Splat)
    return V;
  if (!Known.Active)
    return S.B.constant(S, 0);
  Known.Significant = std::min(Known.Significant, Known.Active + 1);
  if (Known.Active >= V.activeBits() &&
      Known.Significant >= V.significantBits())
    return V;
  if (S.isLeaf()) {
    // It is not Frozen: the facts may be false where the program has poison.
    Val Copy = S.B.leaf(S, V.value());
    Copy->Pinned = V->Pinned;
    Copy->Frozen = false;
    Copy->Known = {std::min(Known.Active, V->Known.Active),
                   std::min(Known.Significant, V->Known.Significant)};
    return Copy;
  }
  unsigned Width = S.limb().Bits;
  return mapMembers(S, [&](const Shape &, unsigned I) {
    unsigned First = I * Width, Used = std::min(Width, S.Bits - First);
    Facts Limb = V[I]->Known;
    unsigned Active = Known.Active - std::min(Known.Active, First);
    // The facts say nothing of spare bits. In an i8 of 3 active bits, the limb
    // has 3 only if it was extended already, with zeros or with the sign.
    if (!Active || (Active < Used && Limb.Significant <= Used) ||
        Limb.Active <= Used)
      Limb.Active = Active;
    if (Limb.Significant <= Used && Known.Significant > First)
      Limb.Significant = Known.Significant - First;
    return assume(V[I], Limb);
  });
}

unsigned lowering::usedLanes(ArrayRef<Val> Args) {
  for (Val V : Args)
    if (V.shape().isVector()) {
      while (V.shape().K == Shape::Limbs || V.shape().K == Shape::Softened)
        V = V[0];
      if (V->UsedLanes)
        return V->UsedLanes;
    }
  return 0;
}

Val lowering::withUsedLanes(Val V, unsigned Used) {
  const Shape &S = V.shape();
  if (S.K != Shape::Aggregate) {
    Used = Used < S.Lanes ? Used : 0;
    if (!S.isVector() || usedLanes(V) == Used)
      return V;
  }
  if (S.K == Shape::Aggregate || S.K == Shape::Limbs || S.K == Shape::Softened)
    return mapMembers(S, [&](const Shape &, unsigned I) {
      return withUsedLanes(V[I], Used);
    });
  V = S.B.copy(V);
  V->UsedLanes = Used;
  return V;
}

void Val::print(raw_ostream &OS) const {
  if (N->V) {
    N->V->printAsOperand(OS);
    if (bits())
      OS << " (" << activeBits() << " active, " << significantBits()
         << " significant" << (N->Pinned ? ", pinned)" : ")");
    return;
  }
  OS << *shape().IR << " {";
  interleaveComma(members(), OS, [&](Val Member) { Member.print(OS); });
  OS << '}';
}

void Val::dump() const {
  print(errs());
  errs() << '\n';
}

Index::Index(Val V) {
  if (std::optional<APInt> C = V.constant())
    Offset = C->getSExtValue();
  else
    Base = V;
}

Val Index::value(Builder &B) const {
  return Base ? Base + Offset : B.constant(B.index(), Offset);
}

Index Index::operator+(Index I) const {
  I.Base = Base && I.Base ? Base + I.Base : Base ? Base : I.Base;
  I.Offset += Offset;
  return I;
}

Index Index::operator-(Index I) const {
  if (I.Base && !Base)
    return I.Base.builder().constant(I.Base.shape(), Offset - I.Offset) -
           I.Base;
  I.Base = I.Base ? Base - I.Base : Base;
  I.Offset = Offset - I.Offset;
  return I;
}
