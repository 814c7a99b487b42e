//===- Library.cpp - The one way to call a library's routine --------------===//

#include "Legalize/Runtime/Library.h"
#include "Legalize/Core/Memory.h"
#include "Legalize/Runtime/Runtime.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// A routine's likely cost for each word of its first operand.
constexpr unsigned StepsPerWord = 48;

bool lowering::asksForRoutine(const Builder &B, const OpUse &U) {
  return B.T.getAction(U) == Action::LibCall ||
         findOwnRoutine(B.T, U.Operation, U.Type, U.From);
}

std::optional<Callee> lowering::findRoutine(Builder &B, Need N, Op O, VT Type,
                                            VT From) {
  const OpInfo &Info = getInfo(O);
  Callee C;
  Runtime &Run = Runtime::of(B);
  auto IsLinked = [&](StringRef Name) {
    const Function *Own = B.M.getFunction(Name);
    return Run.Bitcode.defines(Name) ||
           (Own && !Own->isDeclaration() && !Own->hasLocalLinkage());
  };
  if (const NamedRoutine *Own = findOwnRoutine(B.T, O, Type, From, IsLinked))
    C = {Own->Name.str(), "", Own->Convention};
  else if (!Info.LibCall.empty() &&
           (Info.InCLibrary ? B.T.hasCLibrary() : B.T.hasRuntimeLibrary()))
    C = Run.routines().find(O, Type, From);
  // A library of bitcode serves only where our own code cannot.
  if ((C.Name.empty() || C.IsDoubtful) && !B.Owner.Options.Libraries.empty() &&
      !Info.LibCall.empty() &&
      (N != Need::IfCertain || Info.Kind == OpKind::Transcendental))
    if (std::string Name = Run.routines().getStandardName(O, Type, From);
        Run.Bitcode.defines(Name))
      C = {Name, Name};
  // The module's own definition could come back to this operation.
  auto MayRecurse = [&](StringRef Name) {
    const GlobalValue *Own = Name.empty() ? nullptr : B.M.getNamedValue(Name);
    if (N == Need::Indispensable)
      return Own == &B.function() && !Own->hasLocalLinkage();
    return Own && !Own->isDeclaration();
  };
  if (C.Name.empty() || (C.IsDoubtful && N == Need::IfCertain) ||
      MayRecurse(C.Name) || MayRecurse(C.StandardName))
    return std::nullopt;
  if (const Rule *R =
          From.isValid() ? B.T.findRule(O, Type, From) : B.T.findRule(O, Type);
      R && R->Act == Action::LibCall)
    C.Cost = R->Cost;
  return C;
}

static Attribute::AttrKind getExtension(const CArgument &Arg) {
  const Shape &S = Arg.V.shape();
  const Triple &TT = S.B.M.getTargetTriple();
  bool Signed = Arg.Kind == Extension::Sign;
  if (!S.Type.isScalarInteger() || Arg.Kind == Extension::Any)
    return Attribute::None;
  // Some ABIs keep every 32-bit number sign-extended.
  if (Attribute::AttrKind Kind =
          TargetLibraryInfo::getExtAttrForI32Param(TT, Signed);
      S.Bits == 32 && Kind != Attribute::None)
    return Kind;
  if (S.Bits >= std::max(S.B.DL.getPointerSizeInBits(), S.B.Owner.On.IntBits))
    return Attribute::None;
  return Signed ? Attribute::SExt : Attribute::ZExt;
}

/// Follows -mregparm, which passes the first integers in registers.
static AttributeList markRegisters(AttributeList Attrs, ArrayRef<Val> Args,
                                   const Builder &B) {
  unsigned Left = B.M.getNumberRegisterParameters();
  bool SoftFloat =
      Left && B.function().getFnAttribute("use-soft-float").getValueAsBool();
  for (auto [I, V] : enumerate(Args)) {
    Type *IR = V.shape().IR;
    unsigned Needed = divideCeil(B.DL.getTypeSizeInBits(IR).getFixedValue(),
                                 B.DL.getPointerSizeInBits());
    if ((!IR->isIntOrPtrTy() && !SoftFloat) || Needed > 2)
      continue;
    if (Needed > Left)
      break;
    Left -= Needed;
    Attrs = Attrs.addParamAttribute(B.M.getContext(), I, Attribute::InReg);
  }
  return Attrs;
}

/// The type in which the platform's routines return an \p S.
static const Shape &getReturned(const Callee &Routine, const Shape &S) {
  Builder &B = S.B;
  if (Routine.IsPaired)
    return B.structOf({&S, &S});
  if (S.Type == VT::i128 && B.Owner.On.PassesWideIntegersByAddress)
    return B.shape(VT::v2i64);
  if (S.Type == VT::f16 && B.Owner.On.PassesHalfAsInteger)
    return B.integer(16);
  return S;
}

static CArgument adapt(CArgument Arg) {
  const Shape &S = Arg.V.shape();
  Builder &B = S.B;
  if (S.Type == VT::f16 && B.Owner.On.PassesHalfAsInteger)
    return {bitcast(Arg.V, B.integer(16)), Extension::Zero};
  if (S.Type != VT::i128 || !B.Owner.On.PassesWideIntegersByAddress)
    return Arg;
  Access Copy = temporary(S);
  store(Arg.V, Copy);
  return Copy.Base;
}

Val lowering::callRoutine(const Callee &Routine, ArrayRef<CArgument> Args,
                          const Shape &Result) {
  Builder &B = Result.B;
  if (B.isPricing()) {
    SmallVector<Val, 3> Values(map_range(Args, [](auto &A) { return A.V; }));
    uint64_t Words = divideCeil(Values[0].bits(), B.word().Bits);
    return Trial::call(
        Values, Routine.IsPaired ? getReturned(Routine, Result) : Result,
        {double(Routine.Cost.value_or(StepsPerWord * Words)), 0});
  }
  Module &M = B.M;
  LLVMContext &Context = M.getContext();
  AttributeList Attrs =
      AttributeList().addFnAttribute(Context, Attribute::NoUnwind);
  SmallVector<Val, 6> Passed;
  for (auto [I, Given] : enumerate(Args)) {
    CArgument Arg = adapt(Given);
    if (Attribute::AttrKind Kind = getExtension(Arg); Kind != Attribute::None)
      Attrs = Attrs.addParamAttribute(Context, I, Kind);
    Passed.push_back(Arg.V);
  }
  if (Routine.Convention == CallingConv::C)
    Attrs = markRegisters(Attrs, Passed, B);
  const Shape &Returned = getReturned(Routine, Result);
  const Signature &Sig = Runtime::of(B).signature(
      getType(Passed, Returned), !Runtime::of(B).Policy.splitsLibraries());

  // A convention may decorate a function's name, but never a routine's.
  std::string Name = Routine.Name;
  if (Routine.Convention != CallingConv::C &&
      B.DL.hasMicrosoftFastStdCallMangling())
    Name = ("\1" + Twine(B.DL.getGlobalPrefix()) + Name).str();
  // The program's own static function of that name is not the library's.
  if (GlobalValue *Own = M.getNamedValue(Name); Own && Own->hasLocalLinkage())
    Own->setName(Name + ".local");
  GlobalValue *Target = M.getNamedValue(Name);
  if (!Target) {
    Function *Fn =
        Function::Create(Sig.type(), GlobalValue::ExternalLinkage, Name, M);
    Fn->setAttributes(Sig.lower(Attrs, Passed.size()));
    Fn->setCallingConv(Routine.Convention);
    Target = Fn;
  }
  Val V = Sig.call(B, Target, Passed, Attrs, Routine.Convention);
  if (Routine.IsPaired)
    return V;
  if (!Returned.isVector() || !Result.isLeaf())
    return bitcast(V, Result);
  // Joining lanes in a register takes a shift, which may be this very routine.
  Access Slot = temporary(Result);
  store(V, Slot);
  return load(Result, Slot);
}
