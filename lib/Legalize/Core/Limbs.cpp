//===- Limbs.cpp - Take integers apart and put them together --------------===//

#include "Legalize/Core/Limbs.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

LimbArray::LimbArray(const Shape &Limb, unsigned Count, bool InMemory)
    : B(Limb.B), Count(Count) {
  if (InMemory)
    Slot = Cells::allocate(Limb, Count);
  else
    Handles.resize(Count);
}

LimbArray::LimbArray(Val V, bool InMemory)
    : B(V.builder()), Count(V.shape().numLimbs()) {
  if (V.shape().K == Shape::Memory) {
    Slot.emplace(B.word(), slotOf(V));
    return;
  }
  Handles.assign(V.isLeaf() ? ArrayRef(V) : V.members());
  if (InMemory) {
    Slot = Cells::allocate(V.shape().limb(), Count);
    for (unsigned I = 0; I != Count; ++I)
      Slot->set(I, Handles[I]);
  }
}

Val LimbArray::generate(const Shape &S, function_ref<Val(Index)> Limb,
                        Builder::State Variables) {
  LimbArray Out(S);
  Out.fill(0, Out.size(), Limb, Variables);
  return Out.finish(S);
}

Val LimbArray::operator[](Index I) const {
  return Slot ? Slot->get(I) : Handles[I.Offset];
}

void LimbArray::set(Index I, Val Limb) {
  if (Slot)
    Slot->set(I, Limb);
  else
    Handles[I.Offset] = Limb;
}

void LimbArray::fill(Index First, unsigned N, function_ref<Val(Index)> Limb,
                     Builder::State Variables) {
  B.forEach(N, unrolls(), Variables, [&](Index I) { set(First + I, Limb(I)); });
}

Val LimbArray::finish(const Shape &S) const {
  if (S.K == Shape::Memory)
    return B.leaf(S, Slot->slot().value());
  SmallVector<Val, 8> Limbs;
  for (unsigned I = 0, N = S.numLimbs(); I != N; ++I)
    Limbs.push_back((*this)[I]);
  return B.compose(S, Limbs);
}
