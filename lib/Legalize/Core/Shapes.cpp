//===- Shapes.cpp - From types to the shapes of handles -------------------===//

#include "Legalize/Core/Builder.h"
#include "Legalize/Core/Host.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

const Shape &Shape::withBits(unsigned N) const {
  return B.shape(Type.changeElementType(VT::getIntegerVT(N)));
}

const Shape &Shape::withElement(const Shape &Element) const {
  return isVector() ? B.shape(Type.changeElementType(Element.Type)) : Element;
}

const Shape &Shape::withLanes(unsigned N) const {
  return B.shape(VT::getVectorVT(Type.getScalarType(),
                                 ElementCount::get(N, isScalable())));
}

const Shape &Shape::element() const {
  return isVector() ? B.shape(Type.getScalarType()) : *this;
}

const Shape &Shape::twice() const {
  return *(Twice ? Twice : Twice = &B.structOf({this, this}));
}

unsigned Shape::numLimbs() const {
  return K == Memory ? divideCeil(Bits, B.word().Bits)
                     : std::max<size_t>(Members.size(), 1);
}

bool Shape::hasSlots() const {
  return K == Memory ||
         ((K == Aggregate || K == Softened) &&
          any_of(Members, [](Member M) { return M.S->hasSlots(); }));
}

Builder::Builder(Host &Owner, const Target &T, unsigned VScale)
    : Owner(Owner), M(Owner.M), DL(M.getDataLayout()), T(T), Rules(T, DL),
      VScale(Rules.hasScalableRegisters() ? 0 : VScale), Types(M.getContext()) {
  Immediate = &makeShape(nullptr, VT());
  Word = &shape(Layout::getLimbs(T, IntegerType::MAX_INT_BITS).Part);
  // An index counts up to MaxValueBits, twice over and with a sign, unless
  // pointers cannot tell that many places apart.
  unsigned PointerBits = DL.getIndexSizeInBits(DL.getAllocaAddrSpace());
  const Shape &Wanted =
      integer(std::min(PointerBits, std::max(Word->Bits, 24u)));
  IndexShape = Wanted.numLimbs() == 1 ? &Wanted.limb() : &Wanted;
}

unsigned Builder::assumeVScale() {
  Owner.noteAssumedVScale();
  return VScale;
}

Shape &Builder::makeShape(Type *IR, VT Type) {
  return *new (Shapes.Allocate()) Shape(*this, IR, Type);
}

void Builder::layOut(Shape &S) {
  VT Type = S.Type;
  if (!Type.isInteger() && !Type.isFloatingPoint() && !Type.isPointer())
    return;
  S.Bits = Type.getScalarSizeInBits();
  S.Lanes = Type.isVector() ? Type.getVectorMinNumElements() : 1;
  if (Rules.isPartialInteger(Type)) {
    Layout::Run Limbs = Layout::getLimbs(T, S.Bits);
    S.K = Shape::Limbs;
    S.Members.assign(Limbs.Limbs, {&shape(Limbs.Part)});
    return;
  }
  S.Register = T.getRegisterIndex(Type);
  const Layout &L = T.getLayout(Type);
  if (L.isLegal())
    return;

  if (Type.isFloatingPoint() &&
      (L.Runs.empty() || L.Runs[0].Part.isInteger())) {
    S.K = Shape::Softened;
    S.Members.push_back({&S.withBits(S.Bits), 0, S.Lanes});
    return;
  }
  if (Rules.livesInMemory(Type)) {
    S.K = Shape::Memory;
    return;
  }
  const Layout::Run &First = L.Runs[0];
  if (Type == First.Part.changeElementType(Type.getScalarType())) {
    S.K = Shape::Limbs;
    S.Members.assign(First.Limbs, {&shape(First.Part)});
    return;
  }
  S.K = Shape::Sliced;
  unsigned Lane = 0;
  for (const Layout::Run &R : L.Runs) {
    const Shape &Slice = shape(R.Part.changeElementType(Type.getScalarType()));
    for (unsigned I = 0; I != R.Count; ++I, Lane += R.Lanes)
      S.Members.push_back({&Slice, Lane, R.Lanes});
  }
}

const Shape &Builder::shape(VT Type) {
  if (const Shape *Known = ShapeOfVT.lookup(Type))
    return *Known;
  if (VScale && Type.isScalableVector()) {
    const Shape &Fixed = shape(VT::getVectorVT(
        Type.getScalarType(), Type.getVectorMinNumElements() * assumeVScale()));
    return *(ShapeOfVT[Type] = &Fixed);
  }
  Shape &S = makeShape(Types.getType(Type), Type);
  ShapeOfVT[Type] = &S;
  layOut(S);
  return S;
}

const Shape &Builder::findShape(Type *Ty) {
  if (Ty->isIntOrPtrTy() || Ty->isVectorTy() || Ty->isFloatingPointTy())
    if (VT Type = TypeMap::getVT(Ty); Type.isValid())
      return shape(Type);
  if (const Shape *Known = ShapeOfType.lookup(Ty))
    return *Known;

  Shape &S = makeShape(Ty, VT());
  if (Rules.livesInMemory(Ty)) {
    S.K = Shape::Memory;
  } else if (Ty->isAggregateType()) {
    S.K = Shape::Aggregate;
    if (Ty->isArrayTy())
      S.Members.assign(Ty->getArrayNumElements(),
                       {&shape(Ty->getArrayElementType())});
    else
      for (Type *Field : Ty->subtypes())
        S.Members.push_back({&shape(Field)});
  }
  return *(ShapeOfType[Ty] = &S);
}

const Shape &Builder::structOf(ArrayRef<const Shape *> Fields) {
  SmallVector<Type *, 4> IR;
  for (const Shape *Field : Fields)
    IR.push_back(Field->IR);
  return shape(StructType::get(M.getContext(), IR));
}

const Shape &Builder::slotPointer() {
  return shape(VT::getPointerVT(DL.getAllocaAddrSpace()));
}
