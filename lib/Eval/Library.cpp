//===- Library.cpp - compiler-rt's and the C library's routines -----------===//
//
// A routine's name says what it computes and on which types. A call may pass
// those whole, in limbs (least significant first) or through memory.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mvtkit::fuzz;

namespace {

/// The type of a routine's operand or result.
struct Mode {
  unsigned Width = 0;
  const fltSemantics *Format = nullptr;

  static Mode of(const fltSemantics &Format) {
    return {APFloat::getSizeInBits(Format), &Format};
  }
};

class LibraryCall {
public:
  LibraryCall(Machine &M, const CallBase &Call, const Values &V)
      : M(M), Call(Call), V(V), SizeT{M.DL.getPointerSizeInBits()},
        Int{SizeT.Width < 32 ? 16u : 32u}, Long{std::max(SizeT.Width, 32u)} {}

  bool runAtomic(StringRef Name);
  bool runRuntime(StringRef Name);
  bool runMemory(StringRef Name);
  bool runMath(StringRef Name);
  bool usedAllArguments() const {
    return Next + (BlockOffset != 0) == Call.arg_size();
  }

private:
  /// For a routine with a result: without one, the call has its address first.
  void expectResult() { Next = ReturnsInMemory = Call.getType()->isVoidTy(); }
  /// The next part of a value of \p Whole, and its type.
  std::pair<Lane, Type *> takePart(Type *Whole, bool IsLast);
  Lane take(Mode T);
  Lane takePointer(bool IsLast = false);
  void give(const Lane &Result);
  Lane apply(unsigned Code, Mode To, Mode From, ArrayRef<Lane> Args,
             bool Second = false);
  /// Takes \p Count operands of \p From, and gives the result.
  bool compute(unsigned Code, Mode To, Mode From, unsigned Count);
  bool compare(StringRef Name, Mode T);
  bool runIntegerRoutine(StringRef Name, Mode T);

  Machine &M;
  const CallBase &Call;
  const Values &V;
  Mode SizeT, Int, Long;
  unsigned Next = 0;
  uint64_t BlockOffset = 0;
  bool ReturnsInMemory = false, IsUnsigned = false;
};

} // namespace

std::pair<Lane, Type *> LibraryCall::takePart(Type *Whole, bool IsLast) {
  if (Next >= Call.arg_size() || V[Next].size() != 1) {
    M.stop(Outcome::Undefined, "the routine wants more arguments");
    return {Lane::poison(M.widthOf(Whole)), Whole};
  }
  Type *Passed = Call.getArgOperand(Next)->getType();
  if (Next + 1 != M.Options.MaxArguments || Next + 1 != Call.arg_size() ||
      !Passed->isPointerTy() || (IsLast && !BlockOffset))
    return {V[Next++][0], Passed};
  Type *Part = M.Options.GetPartType(Whole);
  BlockOffset = alignTo(BlockOffset, M.DL.getABITypeAlign(Part));
  Lane Value;
  M.Mem.load(V[Next][0], {BlockOffset, M.widthOf(Part), 1}, {}, &Value);
  BlockOffset += M.DL.getTypeAllocSize(Part);
  return {Value, Part};
}

Lane LibraryCall::takePointer(bool IsLast) {
  auto [Value, Passed] =
      takePart(PointerType::getUnqual(Call.getContext()), IsLast);
  if (!Passed->isPointerTy())
    M.stop(Outcome::Undefined, "the routine wants a pointer");
  return Value;
}

Lane LibraryCall::take(Mode T) {
  Type *Whole = T.Format
                    ? Type::getFloatingPointTy(Call.getContext(), *T.Format)
                    : Type::getIntNTy(Call.getContext(), T.Width);
  Lane Result = APInt(T.Width, 0);
  for (unsigned Done = 0; Done < T.Width;) {
    auto [Part, Passed] = takePart(Whole, false);
    if (Passed->isPointerTy()) {
      M.Mem.load(Part, {0, T.Width, 1}, {}, &Result);
      break;
    }
    if (Passed->isFloatingPointTy() && Passed != Whole)
      M.stop(Outcome::Undefined, "the routine wants another type");
    if (Part.width() == T.Width)
      return Part;
    unsigned Bits = std::min(Part.width(), T.Width - Done);
    Result.Bits.insertBits(Part.Bits.trunc(Bits), Done);
    if (!Part.isExact())
      Result.State = Lane::Poison;
    Done += Bits;
  }
  return Result;
}

void LibraryCall::give(const Lane &Result) {
  if (ReturnsInMemory)
    return M.Mem.store(V[0][0], {0, Result.width(), 1}, {}, &Result);
  SmallVector<Type *> Limbs(Call.getType()->subtypes());
  if (isa<VectorType, ArrayType>(Call.getType()))
    Limbs.assign(V.Result.size(), Limbs[0]);
  if (Limbs.empty())
    Limbs.push_back(Call.getType());
  unsigned Done = 0;
  for (auto [To, T] : zip(V.Result, Limbs)) {
    unsigned Width = M.widthOf(T);
    unsigned Bits = std::min(Width, Result.width() - Done);
    if (Width == Result.width() || !Result.isExact()) {
      To = Width == Result.width() ? Result : Lane::poison(Width);
    } else {
      // Spare bits hold anything, unless the C type says how to extend.
      To = M.Rng.bits(Width);
      if (Call.hasRetAttr(Attribute::SExt))
        To.Bits = Result.Bits.isNegative() ? APInt::getAllOnes(Width)
                                           : APInt(Width, 0);
      else if (Call.hasRetAttr(Attribute::ZExt) || IsUnsigned)
        To.Bits = 0;
      if (Bits)
        To.Bits.insertBits(Result.Bits.extractBits(Bits, Done), 0);
    }
    Done += Bits;
  }
  if (Done != Result.width())
    M.stop(Outcome::Undefined, "the routine returns another type");
}

Lane LibraryCall::apply(unsigned Code, Mode To, Mode From, ArrayRef<Lane> Args,
                        bool Second) {
  ScalarOp Op{Code,   To.Width,    0,        0, uint8_t(Args.size()),
              Second, From.Format, To.Format};
  SmallVector<const Lane *, 3> Pointers(make_pointer_range(Args));
  return M.apply(Op, Pointers.data());
}

bool LibraryCall::compute(unsigned Code, Mode To, Mode From, unsigned Count) {
  LaneList Args;
  while (Count--)
    Args.push_back(take(From));
  if (Code == INTRINSIC(ldexp) || Code == INTRINSIC(powi))
    Args.push_back(take(Int));
  give(apply(Code, To, From, Args));
  return true;
}

/// Removes a machine mode, such as "si" or "df", from the end of \p Name.
static Mode consumeMode(StringRef &Name) {
  Mode T = StringSwitch<Mode>(Name.take_back(2))
               .Case("qi", {8})
               .Case("hi", {16})
               .Case("si", {32})
               .Case("di", {64})
               .Case("ti", {128})
               .Case("hf", Mode::of(APFloat::IEEEhalf()))
               .Case("bf", Mode::of(APFloat::BFloat()))
               .Case("sf", Mode::of(APFloat::IEEEsingle()))
               .Case("df", Mode::of(APFloat::IEEEdouble()))
               .Case("xf", Mode::of(APFloat::x87DoubleExtended()))
               .Case("tf", Mode::of(APFloat::IEEEquad()))
               .Default({});
  if (T.Width)
    Name = Name.drop_back(2);
  return T;
}

bool LibraryCall::compare(StringRef Name, Mode T) {
  int IfUnordered = StringSwitch<int>(Name)
                        .Cases({"eq", "ne", "lt", "le", "cmp", "unord"}, 1)
                        .Cases({"gt", "ge"}, -1)
                        .Default(0);
  if (!IfUnordered)
    return false;
  Lane A = take(T), B = take(T);
  APFloat X(*T.Format, A.Bits), Y(*T.Format, B.Bits);
  int Order = X.isNaN() || Y.isNaN() ? IfUnordered
              : Name == "unord"      ? 0
                                     : (X > Y) - (X < Y);
  // The result is as wide as `int` on some targets, and as `long` on others.
  unsigned Width =
      Call.getType()->isIntegerTy(Long.Width) ? Long.Width : Int.Width;
  give(A.isExact() && B.isExact() ? APInt(Width, Order, /*isSigned=*/true)
                                  : Lane::poison(Width));
  return true;
}

bool LibraryCall::runIntegerRoutine(StringRef Name, Mode T) {
  unsigned Code = StringSwitch<unsigned>(Name)
                      .Case("mul", Instruction::Mul)
                      .Case("div", Instruction::SDiv)
                      .Case("udiv", Instruction::UDiv)
                      .Case("mod", Instruction::SRem)
                      .Case("umod", Instruction::URem)
                      .Case("ashl", Instruction::Shl)
                      .Case("lshr", Instruction::LShr)
                      .Case("ashr", Instruction::AShr)
                      .Case("clz", INTRINSIC(ctlz))
                      .Case("ctz", INTRINSIC(cttz))
                      .Case("popcount", INTRINSIC(ctpop))
                      .Case("bswap", INTRINSIC(bswap))
                      .Default(0);
  if (!Code)
    return false;
  if (Code == INTRINSIC(bswap))
    return compute(Code, T, T, 1);
  if (Instruction::isBinaryOp(Code) && !Instruction::isShift(Code))
    return compute(Code, T, T, 2);
  auto Resize = [&](const Lane &L, Mode To) {
    return apply(Instruction::PtrToInt, To, {}, L);
  };
  Lane A = take(T);
  if (Instruction::isShift(Code))
    give(apply(Code, T, T, {A, Resize(take(Int), T)}));
  else // Zero has no count of leading or trailing zeros.
    give(Resize(apply(Code, T, T, {A, APInt(1, 1)}), Int));
  return true;
}

bool LibraryCall::runRuntime(StringRef Name) {
  if (!Name.consume_front("__"))
    return false;
  Name = Name.rtrim("234");
  Mode T = consumeMode(Name);
  if (!T.Width)
    return false;
  expectResult();
  StringRef Stem = Name;
  if (Mode From = consumeMode(Stem); From.Width) {
    unsigned Code = StringSwitch<unsigned>(Stem)
                        .Cases({"extend", "trunc"}, Instruction::FPTrunc)
                        .Case("fix", Instruction::FPToSI)
                        .Case("fixuns", Instruction::FPToUI)
                        .Case("float", Instruction::SIToFP)
                        .Case("floatun", Instruction::UIToFP)
                        .Default(0);
    return Code && compute(Code, T, From, 1);
  }
  if (!T.Format)
    return runIntegerRoutine(Name, T);
  unsigned Code = StringSwitch<unsigned>(Name)
                      .Case("add", Instruction::FAdd)
                      .Case("sub", Instruction::FSub)
                      .Case("mul", Instruction::FMul)
                      .Case("div", Instruction::FDiv)
                      .Case("neg", Instruction::FNeg)
                      .Case("powi", INTRINSIC(powi))
                      .Default(0);
  return Code ? compute(Code, T, T, Instruction::isBinaryOp(Code) ? 2 : 1)
              : compare(Name, T);
}

/// The operation that the `double` function \p Name stands for, or 0.
static unsigned findMathFunction(StringRef Name) {
  return StringSwitch<unsigned>(Name)
      .Case("fmod", Instruction::FRem)
      .Case("fmin", INTRINSIC(minnum))
      .Case("fmax", INTRINSIC(maxnum))
      .Case("fminimum", INTRINSIC(minimum))
      .Case("fmaximum", INTRINSIC(maximum))
      .Case("fminimum_num", INTRINSIC(minimumnum))
      .Case("fmaximum_num", INTRINSIC(maximumnum))
  // clang-format off
#define SAME(Name) .Case(#Name, INTRINSIC(Name))
      SAME(fabs) SAME(copysign) SAME(sqrt) SAME(fma) SAME(ldexp) SAME(frexp)
      SAME(modf) SAME(floor) SAME(ceil) SAME(trunc) SAME(rint) SAME(nearbyint)
      SAME(round) SAME(roundeven) SAME(lround) SAME(llround) SAME(lrint)
      SAME(llrint) SAME(sin) SAME(cos) SAME(tan) SAME(asin) SAME(acos)
      SAME(atan) SAME(atan2) SAME(sinh) SAME(cosh) SAME(tanh) SAME(sincos)
      SAME(pow) SAME(exp) SAME(exp2) SAME(exp10) SAME(log) SAME(log2)
      SAME(log10)
#undef SAME
      .Default(0);
  // clang-format on
}

bool LibraryCall::runMath(StringRef Name) {
  // A module without a triple is for this machine.
  static const Triple Host(sys::getDefaultTargetTriple());
  const Triple &Given = M.M.getTargetTriple();
  const fltSemantics &LongDouble = (Given.empty() ? Host : Given).isX86()
                                       ? APFloat::x87DoubleExtended()
                                       : APFloat::IEEEquad();
  std::pair<StringRef, const fltSemantics *> Suffixes[] = {
      {"", &APFloat::IEEEdouble()},
      {"f", &APFloat::IEEEsingle()},
      {"l", &LongDouble},
      {"f128", &APFloat::IEEEquad()}};
  unsigned Code = 0;
  Mode T;
  for (auto [Suffix, Format] : Suffixes) {
    if (!Code && Name.ends_with(Suffix)) {
      Code = findMathFunction(Name.drop_back(Suffix.size()));
      T = Mode::of(*Format);
    }
  }

  if (Code && Code != INTRINSIC(sincos))
    expectResult();
  auto Store = [&](const Lane &Value, bool IsLast) {
    M.Mem.store(takePointer(IsLast), {0, Value.width(), 1}, {}, &Value);
  };
  switch (Code) {
  case 0:
    return false;
  case INTRINSIC(frexp):
  case INTRINSIC(modf):
  case INTRINSIC(sincos): {
    Lane X = take(T), First = apply(Code, T, T, X);
    Code == INTRINSIC(sincos) ? Store(First, false) : give(First);
    Store(apply(Code, Code == INTRINSIC(frexp) ? Int : T, T, X, true), true);
    return true;
  }
  case INTRINSIC(lround):
  case INTRINSIC(lrint):
    return compute(Code, Long, T, 1);
  case INTRINSIC(llround):
  case INTRINSIC(llrint):
    return compute(Code, {64}, T, 1);
  case INTRINSIC(fma):
    return compute(Code, T, T, 3);
  default:
    bool IsBinary = Name.starts_with("fm") || Code == INTRINSIC(copysign) ||
                    Code == INTRINSIC(pow) || Code == INTRINSIC(atan2);
    return compute(Code, T, T, 1 + IsBinary);
  }
}

bool LibraryCall::runMemory(StringRef Name) {
  if (!is_contained({"memcpy", "memmove", "memset", "memcmp", "bcmp"}, Name))
    return false;
  Lane To = takePointer(),
       Source = Name == "memset" ? take(Int) : takePointer();
  Lane Size = take(SizeT);
  if (Name.ends_with("cmp")) {
    int Order = 0;
    for (uint64_t I = 0; !Order && I < M.require(Size, "the length"); ++I) {
      Lane A, B;
      M.Mem.load(To, {I, 8, 1}, {}, &A);
      M.Mem.load(Source, {I, 8, 1}, {}, &B);
      Order = M.require(A, "a byte") - M.require(B, "a byte");
      Order |= !M.isRunning();
    }
    give(APInt(Int.Width, Order, /*isSigned=*/true));
    return true;
  }
  if (Name == "memset")
    M.Mem.fill(To, {}, apply(Instruction::Trunc, {8}, Int, Source), Size);
  else
    M.Mem.copy(To, {}, Source, {}, Size, Name == "memmove");
  if (!V.Result.empty())
    give(To);
  return true;
}

bool LibraryCall::runAtomic(StringRef Name) {
  if (!Name.consume_front("__atomic_"))
    return false;
  // Without a size in the name it is an argument, and values go by address.
  uint64_t Size;
  bool IsSized = !Name.rsplit('_').second.getAsInteger(10, Size);
  if (IsSized)
    Name = Name.rsplit('_').first;
  else
    Size = M.require(take(SizeT), "the size");
  if (!Size || Size > 1024)
    return false;
  IsUnsigned = Size < 4;
  Field F{0, unsigned(8 * Size), 1};
  Access How{Align(IsSized ? Size : 1), false, true};
  auto Load = [&](const Lane &Pointer, Access How = {}) {
    Lane Value;
    M.Mem.load(Pointer, F, How, &Value);
    return Value;
  };
  auto Take = [&] { return IsSized ? take({F.Width}) : Load(takePointer()); };
  auto Give = [&](const Lane &Value) {
    IsSized ? give(Value) : M.Mem.store(takePointer(), F, {}, &Value);
  };

  auto Kind = StringSwitch<AtomicRMWInst::BinOp>(Name)
                  .Cases({"exchange", "store"}, AtomicRMWInst::Xchg)
                  .Case("fetch_add", AtomicRMWInst::Add)
                  .Case("fetch_sub", AtomicRMWInst::Sub)
                  .Case("fetch_and", AtomicRMWInst::And)
                  .Case("fetch_nand", AtomicRMWInst::Nand)
                  .Case("fetch_or", AtomicRMWInst::Or)
                  .Case("fetch_xor", AtomicRMWInst::Xor)
                  .Default(AtomicRMWInst::BAD_BINOP);
  if (IsSized && Name != "store")
    expectResult();
  Lane Pointer = takePointer();
  if (Name == "load") {
    Give(Load(Pointer, How));
  } else if (Name == "compare_exchange") {
    Lane Expected = takePointer();
    auto [Old, Equal] = M.compareAndSwap(Pointer, How, Load(Expected), Take());
    if (!Equal)
      M.Mem.store(Expected, F, {}, &Old);
    give(APInt(V.Result.size() == 1 ? M.widthOf(Call.getType()) : 1, Equal));
    take(Int);
  } else if (Kind != AtomicRMWInst::BAD_BINOP) {
    Lane Old = M.updateAtomically(Kind, Pointer, How, Take());
    if (Name != "store")
      Give(Old);
  } else {
    return false;
  }
  take(Int); // The ordering.
  return true;
}

void Machine::runLibrary(const CallBase &Call, StringRef Name,
                         const Values &V) {
  LibraryCall Routine(*this, Call, V);
  // SPARC's own names for five of compiler-rt's routines.
  Name = StringSwitch<StringRef>(Name)
             .Case(".umul", "__mulsi3")
             .Case(".div", "__divsi3")
             .Case(".udiv", "__udivsi3")
             .Case(".rem", "__modsi3")
             .Case(".urem", "__umodsi3")
             .Default(Name);
  if (Name == "abort")
    stop(Outcome::Undefined, "the program aborts");
  else if (!Routine.runAtomic(Name) && !Routine.runRuntime(Name) &&
           !Routine.runMemory(Name) && !Routine.runMath(Name))
    stop(Outcome::Unsupported, "'" + Name + "' has no body");
  else if (!Routine.usedAllArguments())
    stop(Outcome::Undefined, "the routine wants fewer arguments");
}
