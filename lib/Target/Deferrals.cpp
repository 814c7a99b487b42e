//===- Deferrals.cpp - The uses that Defer rules cover --------------------===//

#include "mvtkit/Target/Target.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace mvtkit;

/// Backends are unreliable on lanes of odd widths, and on scalable vectors that
/// they would have to widen. Those are covered only by name.
bool Target::covers(const Rule &R, ArrayRef<VT> Named, VT Type) const {
  if (is_contained(Named, Type))
    return true;
  unsigned Bits = Type.getScalarSizeInBits();
  unsigned Lanes = Type.isVector() ? Type.getVectorMinNumElements() : 0;
  if (!R.UpTo || (Type.isScalableVector() && !isRegisterType(Type) &&
                  (Lanes == 1 || !isPowerOf2_32(Lanes))))
    return false;
  return any_of(Named, [&](VT Most) {
    if (Most.isVector() != Type.isVector() ||
        Most.isScalableVector() != Type.isScalableVector() ||
        (Lanes && Lanes > Most.getVectorMinNumElements()))
      return false;
    return Most.getScalarType() == Type.getScalarType() ||
           (Most.isPointer() && Type.isPointer()) ||
           (Most.isInteger() && Type.isInteger() &&
            Bits < Most.getScalarSizeInBits() &&
            (!Lanes || (Bits >= 8 && isPowerOf2_32(Bits))));
  });
}

const Rule *Target::findDeferral(const OpUse &U) const {
  if (!mayDefer(U.Operation) || !U.Type.isValid())
    return nullptr;
  auto Applies = [&](const Rule *R) {
    bool NamesResult = covers(*R, R->Types, U.Type);
    if (!U.From.isValid() || !R->From.empty())
      return NamesResult && U.From.isValid() == !R->From.empty() &&
             (R->From.empty() || covers(*R, R->From, U.From));
    // The backend must be able to take the other side too.
    bool NamesSource = covers(*R, R->Types, U.From);
    return NamesResult ? NamesSource || getLayout(U.From).isLegal()
                       : NamesSource && getLayout(U.Type).isLegal();
  };
  ArrayRef<const Rule *> All = getDeferrals(U.Operation);
  const auto *Found = find_if(All, Applies);
  return Found != All.end() && std::less<>()(findRule(U), *Found) ? *Found
                                                                  : nullptr;
}

Action Target::getOutcome(const OpUse &U) const {
  Action Own = getAction(U);
  const Rule *R = findDeferral(U);
  // A range of types says nothing against the instructions within it.
  return R && !(R->UpTo && Own <= Action::Custom) ? Action::Defer : Own;
}
