//===- VT.cpp - Names and semantics of value types ------------------------===//

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

using namespace llvm;
using namespace mvtkit;

namespace {
/// What goes before the width in the name of a floating-point type.
constexpr struct {
  StringLiteral Prefix;
  VT::Kind Kind;
  unsigned Bits;
} FloatPrefixes[] = {{"bf", VT::Kind::BFloat, 16},
                     {"ppcf", VT::Kind::DoubleDouble, 128}};

/// The types whose names do not follow from their encoding.
constexpr struct {
  StringLiteral Name;
  VT Type;
} Names[] = {
#ifndef MVTKIT_BOOTSTRAP
#define MVTKIT_FIXED_FORM_TYPE(NAME, MAKE) {#NAME, VT::NAME},
#include "mvtkit/ValueTypes/ValueTypes.inc"
#endif
    {"invalid", VT()}};
} // namespace

const fltSemantics &VT::getFltSemantics() const {
  switch (getKind()) {
  case Kind::BFloat:
    return APFloat::BFloat();
  case Kind::X87:
    return APFloat::x87DoubleExtended();
  case Kind::DoubleDouble:
    return APFloat::PPCDoubleDouble();
  case Kind::IEEE:
    switch (getScalarSizeInBits()) {
    case 16:
      return APFloat::IEEEhalf();
    case 32:
      return APFloat::IEEEsingle();
    case 64:
      return APFloat::IEEEdouble();
    default:
      return APFloat::IEEEquad();
    }
  default:
    return APFloat::Bogus();
  }
}

raw_ostream &mvtkit::operator<<(raw_ostream &OS, VT T) {
  if (T.isVector())
    OS << (T.isScalableVector() ? "nxv" : "v") << T.getVectorMinNumElements();
  if (T.isInteger())
    return OS << 'i' << T.getScalarSizeInBits();
  if (T.isPointer())
    return OS << 'p' << T.getAddressSpace();
  if (T.isFloatingPoint()) {
    StringRef Prefix = "f";
    for (const auto &Float : FloatPrefixes)
      if (Float.Kind == T.getKind())
        Prefix = Float.Prefix;
    return OS << Prefix << T.getScalarSizeInBits();
  }
  for (const auto &Entry : Names)
    if (Entry.Type == T)
      return OS << Entry.Name;
  return OS << "opaque";
}

std::string VT::getName() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << *this;
  return Text;
}

/// Takes a decimal number without leading zeros off \p Text. One too large to
/// count comes back as the largest.
static std::optional<uint64_t> takeNumber(StringRef &Text) {
  StringRef Digits = Text.take_while(isDigit);
  if (Digits.empty() || (Digits.size() > 1 && Digits[0] == '0'))
    return std::nullopt;
  Text = Text.drop_front(Digits.size());
  uint64_t N;
  return Digits.getAsInteger(10, N) ? UINT64_MAX : N;
}

Expected<VT> VT::parse(StringRef Text) {
  auto Fail = [&](const Twine &Reason) {
    return createStringError("'" + Text + "' is not a value type: " + Reason);
  };
  const char *Hint = "write a name such as i24, f32, p0, v3i16 or nxv2f64";

  StringRef Rest = Text;
  bool Scalable = Rest.consume_front("nxv");
  std::optional<uint64_t> Lanes;
  if (Scalable || Rest.consume_front("v"))
    Lanes = takeNumber(Rest);
  StringRef Prefix = Rest.take_while(isAlpha);
  Rest = Rest.drop_front(Prefix.size());
  std::optional<uint64_t> Number = takeNumber(Rest);

  VT Scalar;
  if (Number && Rest.empty() && (Lanes || Prefix.data() == Text.data())) {
    unsigned N = std::min<uint64_t>(*Number, UINT32_MAX);
    if (Prefix == "i" && !(Scalar = getIntegerVT(N)).isValid())
      return Fail("an integer has 1 to " + Twine(MaxIntegerBits) + " bits");
    if (Prefix == "p" && !(Scalar = getPointerVT(N)).isValid())
      return Fail("address spaces run from 0 to " + Twine(MaxAddressSpace));
    if (Prefix == "f" && !(Scalar = getFloatingPointVT(N)).isValid())
      return Fail("the floating-point types are f16, bf16, f32, f64, f80, "
                  "f128 and ppcf128");
    for (const auto &Float : FloatPrefixes)
      if (Prefix == Float.Prefix && N == Float.Bits)
        Scalar = getScalarVT(Float.Kind, N);
  }
  if (!Scalar.isValid()) {
    for (const auto &Entry : Names)
      if (Entry.Name == Text && Entry.Type.isValid())
        return Entry.Type;
    return Fail(Hint);
  }
  if (!Lanes)
    return Scalar;
  if (VT Vector = getVectorVT(Scalar, *Lanes, Scalable); Vector.isValid())
    return Vector;
  return Fail("a vector has 1 to " + Twine(UINT32_MAX) + " lanes");
}
