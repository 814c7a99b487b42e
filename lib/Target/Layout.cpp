//===- Layout.cpp - Choose the registers for a value type -----------------===//
//
// A vector is covered with whole slices. The legalizer relies on one invariant:
// the vector with just the lanes of a slice's register has that slice as its
// own layout.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Target/Layout.h"
#include "mvtkit/Target/Target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mvtkit;

namespace {

using Run = Layout::Run;
using RunList = SmallVector<Run, 2>;

unsigned lanesOf(VT Type) {
  return Type.isVector() ? Type.getVectorMinNumElements() : 1;
}

/// Among the integer registers with \p Count lanes: the narrowest that holds
/// \p Bits in a lane, or else several of the widest.
std::optional<Run> fitInteger(const Target &T, unsigned Bits,
                              std::optional<ElementCount> Count) {
  VT Narrowest, Widest;
  for (VT R : T.getWorkingTypes()) {
    unsigned Width = R.getScalarSizeInBits();
    if (!R.isInteger() || Width == 1 || R.isVector() != Count.has_value() ||
        (Count && R.getVectorElementCount() != *Count))
      continue;
    if (!Widest.isValid() || Width > Widest.getScalarSizeInBits())
      Widest = R;
    if (Width >= Bits &&
        (!Narrowest.isValid() || Width < Narrowest.getScalarSizeInBits()))
      Narrowest = R;
  }
  if (!Widest.isValid())
    return std::nullopt;
  VT Part = Narrowest.isValid() ? Narrowest : Widest;
  return Run{Part, lanesOf(Part), divideCeil(Bits, Part.getScalarSizeInBits()),
             1};
}

Run layOutScalar(const Target &T, VT Type) {
  if (Type.isPointer() || Type == VT::i1 ||
      (T.isRegisterType(Type) && !(Type.isInteger() && T.isPartial(Type))))
    return {Type, 1, 1, 1};
  // Validation guarantees a scalar integer register.
  return *fitInteger(T, Type.getScalarSizeInBits(), std::nullopt);
}

/// Roughly the instructions that one operation takes: limbs need carries.
uint64_t cost(ArrayRef<Run> Runs) {
  uint64_t Sum = 0;
  for (const Run &R : Runs)
    Sum += uint64_t(R.Count) * (R.Limbs == 1 ? 1 : 2 * R.Limbs);
  return Sum;
}

/// Lays out the vectors of one element.
class VectorPlanner {
public:
  VectorPlanner(const Target &T, VT Element, bool Scalable)
      : T(T), Element(Element), Scalable(Scalable),
        Scalar(layOutScalar(T, Element)) {
    SmallVector<Run> Candidates;
    for (VT R : T.getWorkingTypes())
      if (R.isVector() && R.isScalableVector() == Scalable)
        if (std::optional<Run> Slice = fit(R.getVectorElementCount()))
          if (!is_contained(Candidates, *Slice))
            Candidates.push_back(*Slice);
    for (const Run &Slice : Candidates)
      if (isWanted(Slice, Candidates))
        Slices.push_back(Slice);
    llvm::sort(Slices, [](Run A, Run B) { return A.Lanes < B.Lanes; });
  }

  bool hasSlices() const { return !Slices.empty(); }

  RunList cover(unsigned Lanes, VectorPreference Preference) const {
    if (!Lanes)
      return {};
    const Run *Above =
        find_if(Slices, [&](const Run &R) { return R.Lanes >= Lanes; });
    if (Above != Slices.end() && Above->Lanes == Lanes)
      return {*Above};

    RunList Scalars, Split, Padded;
    if (!Scalable)
      Scalars = {{Scalar.Part, 1, Scalar.Limbs, Lanes}};
    if (!Scalable && Preference == VectorPreference::Scalarize)
      return Scalars;
    if (Above != Slices.end())
      Padded = {{Above->Part, Lanes, Above->Limbs, 1}};
    if (Above != Slices.begin()) {
      const Run &Below = Above[-1];
      Split = {{Below.Part, Below.Lanes, Below.Limbs, Lanes / Below.Lanes}};
      append_range(Split, cover(Lanes % Below.Lanes, Preference));
    }
    if (Preference == VectorPreference::Widen && !Padded.empty()) {
      // Widening adds lanes, and makes them no wider if that can be helped.
      for (const Run &R : make_range(Above, Slices.end()))
        if (R.Part.getScalarType() == Element)
          return {{R.Part, Lanes, 1, 1}};
      return Padded;
    }
    if (Preference == VectorPreference::Split && !Scalable)
      return Split.empty() ? Scalars : Split;

    // A tie goes to the layout that needs no padding.
    RunList Best;
    for (RunList *Option : {&Split, &Scalars, &Padded})
      if (!Option->empty() && (Best.empty() || cost(*Option) < cost(Best)))
        Best = *Option;
    return Best;
  }

private:
  std::optional<Run> fit(ElementCount Count) const {
    VT Type = VT::getVectorVT(Element, Count);
    if (T.isRegisterType(Type) || Element.isPointer() || Element == VT::i1)
      return Run{Type, Count.getKnownMinValue(), 1, 1};
    if (Element.isInteger())
      return fitInteger(T, Element.getScalarSizeInBits(), Count);
    return std::nullopt;
  }

  /// Whether the vector with the lanes of \p Slice should lie in it.
  bool isWanted(const Run &Slice, ArrayRef<Run> Candidates) const {
    VT Type = Slice.Part.changeElementType(Element);
    VectorPreference Preference = T.getVectorPreference(Type);
    if (Slice.Part == Type)
      return !Element.isPointer() || Scalable || T.isRegisterType(Type) ||
             Preference != VectorPreference::Scalarize;
    auto IsTighter = [&](const Run &R) {
      return R.Limbs == 1 &&
             R.Part.getScalarSizeInBits() < Slice.Part.getScalarSizeInBits();
    };
    if (Slice.Limbs > 1) {
      if (any_of(Candidates, [](const Run &R) { return R.Limbs == 1; }))
        return false;
      // Lanes with spare bits are worked on as those that fill the same limbs.
      VT Full = Type.changeElementType(
          VT::getIntegerVT(Slice.Limbs * Slice.Part.getScalarSizeInBits()));
      if (Preference == VectorPreference::Cheapest && Full.isValid())
        Preference = T.getVectorPreference(Full);
      if (none_of(Candidates, [&](Run R) { return R.Limbs < Slice.Limbs; }))
        return Scalable || (Preference == VectorPreference::Cheapest &&
                            cost(Slice) < cost(Scalar) * Slice.Lanes);
      return false;
    }
    // Padding a scalable register takes a predicate, so promote where we can.
    if (Scalable || Preference == VectorPreference::PromoteLanes)
      return true;
    if (Preference == VectorPreference::Split ||
        Preference == VectorPreference::Scalarize)
      return false;
    // A register with tighter lanes has the operations of that width, and
    // needs no extensions.
    return none_of(Candidates, [&](const Run &R) {
      return R.Lanes > Slice.Lanes && IsTighter(R) && isWanted(R, Candidates);
    });
  }

  const Target &T;
  VT Element;
  bool Scalable;
  Run Scalar;
  /// The whole slices on offer, fewest lanes first.
  SmallVector<Run> Slices;
};

RunList layOut(const Target &T, VT Type) {
  if (T.isRegisterType(Type))
    return {{Type, lanesOf(Type), 1, 1}};
  if (!Type.isInteger() && !Type.isFloatingPoint() && !Type.isPointer())
    return {};
  if (!Type.isVector())
    return {layOutScalar(T, Type)};

  VT Element = Type.getVectorElementType();
  bool Scalable = Type.isScalableVector();
  if (Scalable && none_of(T.getRegisterTypes(),
                          [](VT R) { return R.isScalableVector(); })) {
    uint64_t Lanes = uint64_t(lanesOf(Type)) * T.getAssumedVScale();
    return isUInt<32>(Lanes) ? layOut(T, VT::getVectorVT(Element, Lanes))
                             : RunList();
  }
  VectorPlanner Planner(T, Element, Scalable);
  if (Element.isFloatingPoint() && !Planner.hasSlices() &&
      (Scalable || !T.isRegisterType(Element)))
    return layOut(T, Type.changeTypeToInteger());
  return Planner.cover(lanesOf(Type), T.getVectorPreference(Type));
}

} // namespace

Layout Layout::compute(const Target &T, VT Type) {
  Layout L{Type, layOut(T, Type)};
  for (const Run &R : L.Runs)
    L.NumParts += uint64_t(R.Count) * R.Limbs;
  return L;
}

Run Layout::getLimbs(const Target &T, unsigned Bits) {
  return layOutScalar(T, VT::getIntegerVT(Bits));
}

bool Layout::isPromoted() const {
  return any_of(Runs, [&](const Run &R) {
    return uint64_t(R.Part.getScalarSizeInBits()) * R.Limbs >
           Type.getScalarSizeInBits();
  });
}

bool Layout::isExpanded() const {
  return any_of(Runs, [](const Run &R) { return R.Limbs > 1; });
}

bool Layout::isSoftened() const {
  return Type.isFloatingPoint() &&
         any_of(Runs, [](const Run &R) { return R.Part.isInteger(); });
}

bool Layout::isSplit() const {
  return !Runs.empty() && Runs[0].Part.isVector() &&
         (Runs.size() > 1 || Runs[0].Count > 1);
}

bool Layout::isWidened() const {
  return any_of(Runs, [](const Run &R) { return R.Lanes < lanesOf(R.Part); });
}

bool Layout::isScalarized() const {
  return Type.isVector() &&
         any_of(Runs, [](const Run &R) { return !R.Part.isVector(); });
}
