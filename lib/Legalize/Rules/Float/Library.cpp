//===- Library.cpp - Calls to compiler-rt and the C library ---------------===//
//
// LLVM's own list of routines offers some that no library has (__addxf3, and
// __fixsfti on 32-bit machines) and none for an architecture that it does not
// know. So what a platform has is spelt out here. Where that is in doubt, the
// answer is no, and soft float steps in.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Rules/Float/Float.h"
#include "Legalize/Rules/Memory/Memory.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool isLongDouble(VT Type, const Triple &T) {
  if (Type == VT::f80)
    return T.isX86() && !T.isAndroid() && !T.isWindowsMSVCEnvironment();
  if (Type == VT::ppcf128)
    return T.isPPC() || T.getArch() == Triple::UnknownArch;
  if (T.isAArch64())
    return !T.isOSDarwin() && !T.isOSWindows();
  return T.isRISCV() || T.isWasm() || T.isSystemZ() || T.isLoongArch() ||
         T.isMIPS64() || T.isSPARC64() || T.getArch() == Triple::UnknownArch ||
         (T.getArch() == Triple::x86_64 && T.isAndroid());
}

static bool hasNarrowInt(const Builder &B) {
  return B.M.getTargetTriple().isArch16Bit() ||
         B.DL.getPointerSizeInBits() <= 16;
}

/// What C adds to a function's name for \p Type, if the platform has such.
static std::optional<StringRef> getCSuffix(VT Type, const Triple &Given) {
  if (Type == VT::f32)
    return "f";
  if (Type == VT::f64)
    return Given.getArch() == Triple::avr ? std::nullopt
                                          : std::optional<StringRef>("");
  if (Type.getScalarSizeInBits() == 16)
    return std::nullopt;
  // Like llc and lli, take a module without a triple to be for this machine.
  bool ForHost = Given.empty() && Type != VT::ppcf128;
  Triple T = ForHost ? Triple(sys::getDefaultTargetTriple()) : Given;
  if (isLongDouble(Type, T))
    return "l";
  if (Type == VT::f128 && T.isOSGlibc() && !T.isMusl() &&
      (T.getArch() == Triple::x86_64 || T.getArch() == Triple::ppc64le))
    return "f128";
  return std::nullopt;
}

/// GCC's name for a machine mode.
static StringRef getMode(VT Type, const Triple &T) {
  switch (Type.getRawBits()) {
  case VT::i32:
    return "si";
  case VT::i64:
    return "di";
  case VT::i128:
    return "ti";
  case VT::f16:
    return "hf";
  case VT::bf16:
    return "bf";
  case VT::f32:
    return "sf";
  case VT::f64:
    return "df";
  case VT::f128:
    return T.isPPC() ? "kf" : "tf";
  default:
    return "tf";
  }
}

/// Whether the platform's runtime library has the routine for \p O, from a
/// \p From to a \p To, and takes its operands as IR passes them.
static bool isInRuntime(Op O, VT To, VT From, const Builder &B) {
  const Triple &T = B.M.getTargetTriple();
  bool Unknown = T.getArch() == Triple::UnknownArch;
  auto Involves = [&](VT Type) { return To == Type || From == Type; };
  if (T.isGPU() || T.isBPF() || T.isDXIL() || T.isOSWindows())
    return false;
  // Where int is narrow, so may double be, and compares give a type of their
  // own.
  if (hasNarrowInt(B))
    return getInfo(O).Kind != OpKind::Compare && O != Op::powi &&
           T.getArch() != Triple::msp430 &&
           all_of(ArrayRef{To, From}, [](VT Type) {
             return Type == VT::f32 || Type == VT::i32 || Type == VT::i64;
           });
  bool Has128 = Unknown ? B.DL.getPointerSizeInBits() >= 64 : T.isArch64Bit();
  if (Involves(VT::bf16) || (Involves(VT::i128) && !Has128))
    return false;
  if (Involves(VT::f16))
    return (Unknown || T.isRISCV()) && (Involves(VT::f32) || From == VT::f64) &&
           To.isFloatingPoint();
  if (Involves(VT::f128))
    return Unknown ? Has128
                   : isLongDouble(VT::f128, T) ||
                         (T.isOSLinux() && (T.getArch() == Triple::x86_64 ||
                                            T.getArch() == Triple::ppc64le));
  // libgcc leaves out what every processor of the family has.
  bool AlwaysHasFloat =
      T.isX86() || T.isAArch64() || T.isPPC64() || T.isSystemZ() || T.isWasm();
  return !AlwaysHasFloat || O == Op::powi || Involves(VT::i128) ||
         Involves(VT::ppcf128);
}

/// The ARM run-time ABI's name for a routine on float and double, or nothing.
static std::string getARMName(Op O, VT To, VT From) {
  auto Letter = [&](VT Type) -> std::string {
    std::string Unsigned = O == Op::uitofp || O == Op::fptoui ? "u" : "";
    return Type == VT::f32   ? "f"
           : Type == VT::f64 ? "d"
           : Type == VT::i32 ? Unsigned + "i"
           : Type == VT::i64 ? Unsigned + "l"
                             : "";
  };
  const OpInfo &Info = getInfo(O);
  if (Letter(To).empty() || Letter(From).empty() || O == Op::powi)
    return "";
  std::string Name = "__aeabi_" + Letter(From);
  if (Info.Kind == OpKind::Conversion)
    return Name + "2" + Letter(To) + (To.isInteger() ? "z" : "");
  if (Info.Kind == OpKind::Compare)
    return Name + "cmp" + (O == Op::fcmp_uno ? "un" : Info.LibCall.str());
  return Name + Info.LibCall.str();
}

static bool usesARMNames(const Triple &T) {
  return T.isTargetAEABI() || T.isTargetGNUAEABI() || T.isTargetMuslAEABI() ||
         ((T.isARM() || T.isThumb()) && T.isAndroid());
}

static Val call(StringRef Name, ArrayRef<Val> Args, const Shape &Result,
                bool Unsigned = false, CallingConv::ID CC = CallingConv::C) {
  Builder &B = Result.B;
  LLVMContext &Context = B.M.getContext();
  const Triple &T = B.M.getTargetTriple();
  AttributeList Attrs;
  Attrs = Attrs.addFnAttribute(Context, Attribute::NoUnwind);
  SmallVector<Val, 3> Frozen;
  for (auto [I, V] : enumerate(Args)) {
    Frozen.push_back(freeze(V));
    if (V.shape().Type != VT::i32 || !T.isArch64Bit())
      continue;
    // Some ABIs keep every 32-bit number sign-extended.
    bool Zeros = Unsigned && !T.isRISCV() && !T.isLoongArch() && !T.isMIPS();
    Attrs = Attrs.addParamAttribute(Context, I,
                                    Zeros ? Attribute::ZExt : Attribute::SExt);
  }
  return B.callRoutine(Name, Frozen, Result, Attrs, CC);
}

/// Calls the runtime library's \p O on types that C has.
static Val callRuntime(Op O, ArrayRef<Val> Args, const Shape &Result,
                       bool Asked) {
  Builder &B = Result.B;
  const Triple &T = B.M.getTargetTriple();
  const OpInfo &Info = getInfo(O);
  VT From = Args[0].shape().Type, To = Result.Type;
  // The routines for x86_fp80 need an x87, and extending a bfloat is a shift.
  if (From == VT::f80 || To == VT::f80 || From == VT::bf16 ||
      (!Asked && !isInRuntime(O, To, From, B)))
    return {};

  std::string Name = ("__" + Info.LibCall + getMode(From, T)).str();
  if (Info.Kind == OpKind::Conversion)
    Name += (getMode(To, T) + (O == Op::fpext || O == Op::fptrunc ? "2" : ""))
                .str();
  else if (From == VT::ppcf128 && O != Op::powi)
    Name = ("__gcc_q" + Info.LibCall).str();
  else
    Name += Info.Kind == OpKind::Compare || O == Op::powi ? "2" : "3";
  if (B.definesRoutine(Name))
    return {};
  CallingConv::ID CC = CallingConv::C;
  if (usesARMNames(T))
    if (std::string Own = getARMName(O, To, From); !Own.empty()) {
      Name = Own;
      CC = CallingConv::ARM_AAPCS;
      if (B.definesRoutine(Name))
        return {};
    }
  return call(Name, Args, Result, O == Op::uitofp, CC);
}

static Val callCompare(Op O, ArrayRef<Val> Args, bool Asked) {
  Builder &B = Args[0].builder();
  auto P = CmpInst::Predicate(getInfo(O).Predicate);
  if (P == CmpInst::FCMP_FALSE || P == CmpInst::FCMP_TRUE)
    return {};
  if (P == CmpInst::FCMP_ONE) {
    Val Less = callCompare(Op::fcmp_olt, Args, Asked);
    Val Greater = Less ? callCompare(Op::fcmp_ogt, Args, Asked) : Val();
    return Greater ? Less | Greater : Val();
  }
  if (P == CmpInst::FCMP_ORD || P > CmpInst::FCMP_UNO) {
    Val Inverse =
        callCompare(getOp(CmpInst::getInversePredicate(P)), Args, Asked);
    return Inverse ? ~Inverse : Val();
  }
  Val Order = callRuntime(O, Args, B.integer(32), Asked);
  if (!Order)
    return {};
  // ARM's routines answer yes or no. The others order their operands.
  if (P == CmpInst::FCMP_UNO ||
      (usesARMNames(B.M.getTargetTriple()) && Args[0].bits() <= 64))
    return ne(Order, 0);
  const Op Tests[] = {Op::icmp_eq, Op::icmp_sgt, Op::icmp_sge, Op::icmp_slt,
                      Op::icmp_sle};
  return compare(Tests[P - CmpInst::FCMP_OEQ], Order, 0);
}

static Val callRuntime(const FloatRequest &R, bool Asked) {
  Builder &B = R.builder();
  const OpInfo &Info = getInfo(R.O);
  auto InC = [&](unsigned Bits) -> const Shape & {
    return B.integer(std::max(bit_ceil(Bits), 32u));
  };
  Val X = R.Args[0];
  // No library computes in a 16-bit format.
  if (R.O != Op::fpext && R.O != Op::fptrunc && R.type().Bits == 16)
    return {};
  switch (R.O) {
  case Op::sitofp:
  case Op::uitofp:
    return X.bits() > 128
               ? Val()
               : callRuntime(R.O, resize(X, InC(X.bits()), Info.Extension),
                             R.Result, Asked);
  case Op::fptosi:
  case Op::fptoui: {
    Val N = R.Result.Bits > 128
                ? Val()
                : callRuntime(R.O, X, InC(R.Result.Bits), Asked);
    return N ? resize(N, R.Result) : N;
  }
  case Op::powi:
    if (R.Args[1].bits() != 32)
      return {};
    [[fallthrough]];
  case Op::fpext:
  case Op::fptrunc:
    return callRuntime(R.O, R.Args, R.Result, Asked);
  default:
    return Info.Kind == OpKind::Compare
               ? callCompare(R.O, R.Args, Asked)
               : callRuntime(R.O, R.Args, R.Result, Asked);
  }
}

/// The C function for a request, or nothing.
static std::string getCName(const FloatRequest &R, bool Asked) {
  Builder &B = R.builder();
  const Triple &T = B.M.getTargetTriple();
  std::optional<StringRef> Suffix = getCSuffix(R.type().Type, T);
  StringRef Stem = getInfo(R.O).LibCall;
  if (!Suffix)
    return "";
  if (getInfo(R.O).Kind == OpKind::Conversion)
    Stem = R.O == Op::lround || R.O == Op::llround ? "llround" : "llrint";
  if (!Asked && R.O == Op::roundeven)
    Stem = B.function().hasFnAttribute(Attribute::StrictFP) ? "" : "nearbyint";
  bool HasExp10 = T.isGNUEnvironment() || T.isMusl();
  if (Stem.empty() || R.O == Op::sincos || R.O == Op::sincospi ||
      (!Asked && R.O == Op::exp10 && !HasExp10))
    return "";
  // Microsoft's headers define these two inline.
  if (T.isOSWindows() && !Suffix->empty() &&
      (R.O == Op::ldexp || R.O == Op::frexp))
    return "";
  return (Stem + *Suffix).str();
}

static bool isRoutine(const Function &F, StringRef Name) {
  return !F.hasLocalLinkage() && F.getName() == Name;
}

static Val callC(const FloatRequest &R, bool Asked) {
  Builder &B = R.builder();
  std::string Name = getCName(R, Asked);
  // What only the library can compute may call the module's own definition.
  bool Needed = getInfo(R.O).Kind == OpKind::Transcendental ||
                hasElement(R.type(), VT::ppcf128);
  if (Name.empty() ||
      (Needed ? isRoutine(B.function(), Name) : B.definesRoutine(Name)))
    return {};
  // Without a triple, long double is a guess, and the last resort.
  bool Guess = B.M.getTargetTriple().empty() && R.type().Bits > 64;
  if (!Needed && !Asked && (Guess || !B.T.hasRuntimeLibrary()))
    return {};

  bool TakesInt = R.O == Op::ldexp || R.O == Op::frexp;
  if (TakesInt &&
      (hasNarrowInt(B) ||
       (R.O == Op::ldexp ? R.Args[1].bits() : R.Result.member(1).Bits) != 32))
    return {};
  if (getInfo(R.O).Kind == OpKind::Conversion)
    return R.Result.Bits > 64
               ? Val()
               : resize(call(Name, R.Args, B.integer(64)), R.Result);
  if (R.Result.K != Shape::Aggregate)
    return call(Name, R.Args, R.Result);
  Access Second = temporary(R.Result.member(1));
  Val First = call(Name, {R.Args[0], Second.pointer()}, R.type());
  return B.compose(R.Result, {First, load(R.Result.member(1), Second)});
}

Val lowering::callLibrary(const FloatRequest &R, bool Asked) {
  const Target &T = R.builder().T;
  const OpInfo &Info = getInfo(R.O);
  if (Info.LibCall.empty() && Info.Kind != OpKind::Compare)
    return {};
  if (Info.InCLibrary)
    return T.hasCLibrary() ? callC(R, Asked) : Val();
  return T.hasRuntimeLibrary() ? callRuntime(R, Asked) : Val();
}

std::string lowering::explainMissingRoutine(const FloatRequest &R) {
  Builder &B = R.builder();
  const OpInfo &Info = getInfo(R.O);
  std::string What =
      ("'" + Info.IRName + "' on " + R.type().Type.getName() + " needs ").str();
  if (Info.InCLibrary && !B.T.hasCLibrary())
    return What + "an instruction or a C library; make it Legal in the table, "
                  "or set HasCLibrary";
  if (!Info.InCLibrary && !Info.LibCall.empty() && !B.T.hasRuntimeLibrary())
    return What + "a runtime library; set HasRuntimeLibrary in the table, or "
                  "use another type";
  if (Info.InCLibrary && isRoutine(B.function(), getCName(R, false)))
    return What + "the very function that it is in; make it Legal in the "
                  "table, or write the function without it";
  return What + (Info.InCLibrary ? "a C library function" : "a routine") +
         " that this module's platform lacks; make it Legal in the table, or "
         "use another type or operation";
}
