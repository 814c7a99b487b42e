//===- Routines.cpp - The routines of compiler-rt and the C library -------===//

#include "Legalize/Runtime/Routines.h"
#include "llvm/CodeGen/RuntimeLibcallUtil.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

const NamedRoutine *
lowering::findOwnRoutine(const Target &T, Op O, VT Type, VT From,
                         function_ref<bool(StringRef)> IsLinked) {
  for (const NamedRoutine &R : reverse(T.getTable().Routines))
    if (R.Operation == O && R.Type == Type && R.From == From &&
        R.If.holds(T.getFeatures()) &&
        (!R.IfLinked || (IsLinked && IsLinked(R.Name))))
      return &R;
  return nullptr;
}

Routines::Routines(const Triple &TT, unsigned PointerBits, const Platform &P)
    : TT(TT), PointerBits(PointerBits), P(P),
      Soft(TT, ExceptionHandling::None, FloatABI::Soft),
      Hard(TT, ExceptionHandling::None, FloatABI::Hard) {}

bool Routines::has(Trait Kind, StringRef Name) const {
#define ROUTINES(Condition, Trait, Glob)                                       \
  if (Kind == (Trait) && (Condition)) {                                        \
    static const GlobPattern Names = cantFail(GlobPattern::create(Glob, 64));  \
    if (Names.match(Name))                                                     \
      return true;                                                             \
  }
#include "Platforms.def"
  return false;
}

/// GCC's name for a machine mode, or nothing.
static StringRef getMode(VT Type, const Platform &P) {
  constexpr std::pair<VT, StringLiteral> Modes[] = {
      {VT::i8, "qi"},   {VT::i16, "hi"}, {VT::i32, "si"},  {VT::i64, "di"},
      {VT::i128, "ti"}, {VT::f16, "hf"}, {VT::bf16, "bf"}, {VT::f32, "sf"},
      {VT::f64, "df"},  {VT::f80, "xf"}, {VT::f128, "tf"}, {VT::ppcf128, "tf"}};
  if (Type == VT::f128 && P.LongDouble == VT::ppcf128)
    return "kf";
  const auto *Found = find_if(Modes, [&](auto M) { return M.first == Type; });
  return Found == std::end(Modes) ? "" : StringRef(Found->second);
}

std::string Routines::getStandardName(Op O, VT Type, VT From) const {
  const OpInfo &Info = getInfo(O);
  if (Info.InCLibrary) {
    VT Float = From.isValid() ? From : Type;
    bool IsLong = Float == P.LongDouble ||
                  (Float == VT::ppcf128 && TT.getArch() == Triple::UnknownArch);
    if (Float == P.Double)
      return Info.LibCall.str();
    if (Float == VT::f32 || Float == VT::f128 || (IsLong && Float != VT::f64))
      return (Info.LibCall + (Float == VT::f32 ? "f"
                              : IsLong         ? "l"
                                               : "f128"))
          .str();
    return "";
  }
  StringRef Mode = getMode(Type, P);
  if (From.isValid()) {
    StringRef Source = getMode(From, P);
    bool HasInteger = Type.isInteger() || From.isInteger();
    return Mode.empty() || Source.empty()
               ? ""
               : ("__" + Info.LibCall + Source + Mode + (HasInteger ? "" : "2"))
                     .str();
  }
  // No library computes in a 16-bit format.
  if (Mode.empty() || Type == VT::f16 || Type == VT::bf16)
    return "";
  if (Type == VT::ppcf128 && O != Op::powi)
    return ("__gcc_q" + Info.LibCall).str();
  // The digit counts the operands and the result, as GCC's patterns do.
  return ("__" + Info.LibCall + Mode +
          (Instruction::isBinaryOp(Info.Opcode) ? "3" : "2"))
      .str();
}

/// LLVM's number for a routine. With \p Paired, for the one that does a
/// division and gives both results.
static RTLIB::Libcall getLibcall(Op O, VT Type, VT From, bool Paired = false) {
  struct Row {
    Op O;
    VT Type;
    RTLIB::Libcall Call;
    bool Paired;
  };
  static constexpr Row Rows[] = {
#define GET_LIBCALL_ROWS
#include "mvtkit/Target/Operations.inc"
  };
  if (!From.isValid() || getInfo(O).InCLibrary) {
    for (const Row &R : Rows)
      if (R.O == O && R.Type == (From.isValid() ? From : Type) &&
          R.Paired == Paired)
        return R.Call;
    return RTLIB::UNKNOWN_LIBCALL;
  }
  if (Paired)
    return RTLIB::UNKNOWN_LIBCALL;
  auto AsMVT = [](VT Scalar) {
    if (Scalar.isInteger())
      return MVT::getIntegerVT(Scalar.getScalarSizeInBits());
    return Scalar == VT::bf16 ? MVT::bf16
           : Scalar == VT::ppcf128
               ? MVT::ppcf128
               : MVT::getFloatingPointVT(Scalar.getScalarSizeInBits());
  };
  auto *Get = O == Op::fpext     ? RTLIB::getFPEXT
              : O == Op::fptrunc ? RTLIB::getFPROUND
              : O == Op::fptosi  ? RTLIB::getFPTOSINT
              : O == Op::fptoui  ? RTLIB::getFPTOUINT
              : O == Op::sitofp  ? RTLIB::getSINTTOFP
                                 : RTLIB::getUINTTOFP;
  return Get(AsMVT(From), AsMVT(Type));
}

/// Of several, LLVM's backends call the first.
RTLIB::LibcallImpl Routines::getImplementation(RTLIB::Libcall Call) const {
  if (Call != RTLIB::UNKNOWN_LIBCALL)
    for (RTLIB::LibcallImpl Impl : RTLIB::libcall_impls())
      if (Soft.getLibcallFromImpl(Impl) == Call && Soft.isAvailable(Impl))
        return Impl;
  return RTLIB::Unsupported;
}

Callee Routines::describe(Op O, VT Type, VT From) const {
  Callee C;
  C.StandardName = getStandardName(O, Type, From);
  if (C.StandardName.empty() || has(Absent, C.StandardName))
    return {};
  C.Name = C.StandardName;
  C.IsDoubtful = has(Doubtful, C.StandardName);

  const OpInfo &Info = getInfo(O);
  RTLIB::Libcall Call = getLibcall(O, Type, From);
  bool IsListed = Soft.isAvailable(RTLIB::impl_fmod) && !P.HasStandardNames;
  // Where double is float, LLVM knows that of only two functions.
  if (!IsListed || (Info.InCLibrary && P.Double == VT::f32 &&
                    C.StandardName == Info.LibCall))
    return C;
  if (Call == RTLIB::UNKNOWN_LIBCALL)
    return From.isValid() ? Callee() : C;
  RTLIB::LibcallImpl Impl = getImplementation(Call);
  StringRef Name = Soft.getLibcallImplName(Impl);
  if (Name.empty() || Name == C.StandardName)
    if (RTLIB::LibcallImpl Both =
            getImplementation(getLibcall(O, Type, From, /*Paired=*/true));
        has(Paired, Soft.getLibcallImplName(Both))) {
      Name = Soft.getLibcallImplName(Impl = Both);
      C.IsPaired = true;
    }
  // LLVM offers sqrtl for fp128, whatever long double is.
  if (Info.InCLibrary && Name == (Info.LibCall + "l").str() &&
      Name != C.StandardName)
    return {};
  // It lists no routine for what a backend does with its own instructions.
  if (Name.empty())
    return Type.isInteger() && !From.isValid() ? C : Callee();
  C.Name = Name;
#define RENAME(Condition, Standard, Own)                                       \
  if ((Condition) && C.StandardName == (Standard))                             \
    C.Name = Own;
#include "Platforms.def"
  C.IsBoolean = has(Boolean, C.Name);
  // One that follows the float ABI has the ordinary convention, whichever that
  // is for this module.
  if (Soft.getLibcallImplCallingConv(Impl) ==
      Hard.getLibcallImplCallingConv(Impl))
    C.Convention = Soft.getLibcallImplCallingConv(Impl);
  return C;
}

const Callee &Routines::find(Op O, VT Type, VT From) {
  auto [It, New] = Known.try_emplace({O, Type, From});
  if (New)
    It->second = describe(O, Type, From);
  return It->second;
}
