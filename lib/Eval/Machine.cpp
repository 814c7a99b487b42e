//===- Machine.cpp - Control flow, calls and lane-wise steps --------------===//

#include "Machine.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mvtkit::fuzz;

Evaluator::Evaluator(const Module &M, const EvaluatorOptions &Options)
    : Impl(std::make_unique<Machine>(M, Options)) {}

Evaluator::~Evaluator() = default;

const Outcome &Evaluator::run(const Function &F, const Input &In) {
  return Impl->run(F, In);
}

Machine::Machine(const Module &M, const EvaluatorOptions &Options)
    : ScalarUnit(Options), M(M), DL(M.getDataLayout()), Options(Options),
      Mem(*this, DL.isBigEndian(), Options.WordBytes) {
  for (const Function &F : M) {
    Functions.push_back(&F);
    Addresses[&F] = Functions.size();
  }
}

const Outcome &Machine::run(const Function &F, const Input &In) {
  // A constant that could not be decoded must stop the next run too.
  if (Status == Outcome::Unsupported)
    Decoded.clear();
  Status = Outcome::Returned;
  StoppedAt = nullptr;
  StepsLeft = Options.MaxSteps;
  Mem.release(0);
  Mem.NaNs.clear();
  createGlobals();

  LaneList Args;
  uint64_t Buffer = 0, Size = In.Memory.size();
  if (Size) {
    Buffer = Mem.allocate(Size, Align(InputAlignment));
    for (uint64_t I = 0; I != Size && isRunning(); ++I)
      *Mem.at(Buffer + I) = {In.Memory[I], 0, 0, 0};
    Args.emplace_back(APInt(DL.getPointerSizeInBits(), Buffer));
  }
  append_range(Args, In.Arguments);

  SmallVector<unsigned> Widths;
  for (const Argument &A : F.args())
    appendWidths(A.getType(), Widths);
  if (!equal(Widths, map_range(Args, std::mem_fn(&Lane::width))) ||
      F.isDeclaration())
    stop(Outcome::Unsupported,
         "'" + F.getName() + "' has no body, or takes other arguments");
  Last.Result.resize(countLanes(F.getReturnType()));
  if (isRunning())
    call(F, Args, Last.Result);

  Last.Status = Status;
  Last.Steps = Options.MaxSteps - StepsLeft;
  Last.BigEndian = DL.isBigEndian();
  Last.Reason.clear();
  Last.Memory.clear();
  Last.NaNs.clear();
  if (!isRunning()) {
    raw_string_ostream OS(Last.Reason);
    OS << (Status == Outcome::Undefined     ? "undefined behaviour: "
           : Status == Outcome::Unsupported ? "cannot evaluate: "
                                            : "")
       << Reason;
    // Printing is slow, and a reference run that stops is only passed over.
    if (StoppedAt && (!Reference || Status != Outcome::Undefined))
      OS << ", in function '" << StoppedAt->getFunction()->getName() << "' at"
         << *StoppedAt;
  } else if (Size) {
    Last.Memory.assign(Mem.at(Buffer), Mem.at(Buffer) + Size);
    for (const auto &[Address, NaN] : Mem.NaNs)
      if (Address - Buffer < Size)
        Last.NaNs.emplace_back(Address - Buffer, NaN);
  }
  return Last;
}

uint64_t Machine::require(const Lane &L, const char *What) {
  if (L.isExact())
    return L.Bits.getLimitedValue();
  stop(Outcome::Undefined, Twine(What) + " is poison");
  return 0;
}

void Machine::call(const Function &F, ArrayRef<Lane> Args, Lanes Result) {
  if (Depth == 2000)
    return stop(Outcome::TooLong, "the calls nest too deeply");
  Code &C = decode(F);
  // Only a recursive call needs a frame of its own.
  std::vector<Lane> Own;
  bool WasRunning = std::exchange(C.IsRunning, true);
  if (WasRunning)
    Own = C.Frame;
  Lane *Frame = WasRunning ? Own.data() : C.Frame.data();
  copy(Args, Frame);
  size_t Objects = Mem.countObjects();
  ++Depth;
  if (isRunning())
    execute(C, Frame, Result);
  --Depth;
  Mem.release(Objects);
  C.IsRunning = WasRunning;
}

unsigned Machine::chooseSuccessor(const Step &S, const Values &V) {
  if (S.NumOperands == 1)
    return 0;
  const Lane &Condition = V[0][0];
  uint64_t Number = require(Condition, "the condition");
  auto *Switch = dyn_cast<SwitchInst>(S.I);
  if (!Switch)
    return !Number;
  for (auto Case : Switch->cases())
    if (Case.getCaseValue()->getValue() == Condition.Bits)
      return Case.getSuccessorIndex();
  return 0;
}

/// Legalized code is mostly these few instructions, on exact operands. Returns
/// false to leave a step to the general rules.
static bool runWord(const ScalarOp &Op, const Lane *Frame, const Slot *Slots,
                    Lane &Result) {
  const Lane &First = Frame[Slots[0].Offset];
  const Lane &Second = Frame[Slots[Op.Arity > 1].Offset];
  if (!First.isExact() || !Second.isExact())
    return false;
  uint64_t A = *First.Bits.getRawData(), B = *Second.Bits.getRawData();
  auto Signed = [&](uint64_t X) { return SignExtend64(X, First.width()); };
  auto Give = [&](uint64_t X) {
    Result.Bits = X;
    Result.State = Lane::Exact;
    return true;
  };
  switch (Op.Code) {
  case Instruction::Add:
    return Give(A + B);
  case Instruction::Sub:
    return Give(A - B);
  case Instruction::Mul:
    return Give(A * B);
  case Instruction::And:
    return Give(A & B);
  case Instruction::Or:
    return Give(A | B);
  case Instruction::Xor:
    return Give(A ^ B);
  case Instruction::Shl:
    return B < Op.Width && Give(A << B);
  case Instruction::LShr:
    return B < Op.Width && Give(A >> B);
  case Instruction::AShr:
    return B < Op.Width && Give(Signed(A) >> B);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::Freeze:
    return Give(A);
  case Instruction::SExt:
    return Give(Signed(A));
  case Instruction::Select:
    Result = A ? Second : Frame[Slots[2].Offset];
    return true;
  case Instruction::ICmp:
    switch (Op.Predicate) {
    case CmpInst::ICMP_EQ:
      return Give(A == B);
    case CmpInst::ICMP_NE:
      return Give(A != B);
    case CmpInst::ICMP_ULT:
      return Give(A < B);
    case CmpInst::ICMP_UGT:
      return Give(A > B);
    case CmpInst::ICMP_SLT:
      return Give(Signed(A) < Signed(B));
    }
  }
  return false;
}

/// Likewise for an address that needs no flags or stays within its object.
bool Machine::runOffset(const Step &S, const Values &V) {
  const Lane &Base = V[0][0], &Index = V[1][0];
  if (!Base.isExact() || !Index.isExact())
    return false;
  int64_t Count = Index.Bits.getSExtValue();
  uint64_t From = Base.Bits.getZExtValue(),
           To = From + uint64_t(Count) * S.Stride;
  if (S.I->getRawSubclassOptionalData() &&
      !(isUInt<31>(Count) && Mem.inOneObject(From, To)))
    return false;
  V.Result[0].Bits = To;
  V.Result[0].State = Lane::Exact;
  return true;
}

void Machine::execute(const Code &C, Lane *Frame, Lanes Result) {
  for (const Step *Next = C.Steps.data();;) {
    const Step &S = *Next++;
    const Slot *Slots = C.Operands.data() + S.FirstOperand;
    if (S.Does == Step::Word &&
        runWord(S.Op, Frame, Slots, Frame[S.Result.Offset]))
      continue;
    if (S.Does <= Step::Scalar && !S.Restricted) {
      const Lane *Args[3];
      for (unsigned I = 0; I != S.Op.Arity; ++I)
        Args[I] = Frame + Slots[I].Offset;
      Frame[S.Result.Offset] = apply(S.Op, Args);
      if (isRunning())
        continue;
      StoppedAt = S.I;
      return;
    }

    Values V{Frame,
             {Slots, S.NumOperands},
             {Frame + S.Result.Offset, S.Result.Count}};
    switch (S.Does) {
    case Step::Return:
      if (S.NumOperands)
        copy(V[0], Result.begin());
      return;
    case Step::Call:
      runCall(S, V);
      break;
    case Step::Offset:
      if (runOffset(S, V))
        continue;
      [[fallthrough]];
    case Step::Other:
      runOther(S, V);
      break;
    case Step::Word:
    case Step::Scalar:
    case Step::LaneWise:
      runLaneWise(S, V);
      break;
    case Step::Jump:
      break;
    }
    if (S.Restricted && isRunning())
      restrict(V.Result, S.I->getType(),
               cast<CallBase>(S.I)->getRetAttributes());

    if (S.I->isTerminator() && isRunning()) {
      // Nothing unwinds, so an `invoke` takes its first edge.
      const Edge &E =
          C.Edges[S.FirstEdge +
                  (S.Does == Step::Jump ? chooseSuccessor(S, V) : 0)];
      ArrayRef Copies(C.Copies.data() + E.FirstCopy, E.NumCopies);
      if (Scratch.size() < Copies.size())
        Scratch.resize(Copies.size());
      for (unsigned I = 0; I != Copies.size(); ++I)
        Scratch[I] = Frame[Copies[I].second];
      for (unsigned I = 0; I != Copies.size(); ++I)
        Frame[Copies[I].first] = Scratch[I];
      // Only loops are charged for, by the length of the jump back.
      const Step *Target = C.Steps.data() + E.Target;
      uint64_t Cost = Target < Next ? Next - Target : 0;
      if (Cost > StepsLeft)
        stop(Outcome::TooLong, "the run does not end");
      StepsLeft -= Cost;
      Next = Target;
    }
    if (!isRunning()) {
      StoppedAt = StoppedAt ? StoppedAt : S.I;
      return;
    }
  }
}

void Machine::runLaneWise(const Step &S, const Values &V) {
  auto *Pair = dyn_cast<StructType>(S.I->getType());
  auto *VP = dyn_cast<VPIntrinsic>(S.I);
  unsigned Count = V.Result.size() / (Pair ? 2 : 1);
  LaneList Enabled;
  if (VP)
    Enabled = findEnabled(*VP, V);
  ScalarOp Second = S.Op;
  if (Pair) {
    Type *T = Pair->getElementType(1);
    Second.Second = true;
    Second.Width = widthOf(T);
    Second.To = T->isFPOrFPVectorTy() ? Second.To : nullptr;
  }

  for (unsigned I = 0; I != Count; ++I) {
    const Lane *Args[3];
    for (unsigned A = 0; A != S.Op.Arity; ++A)
      Args[A] = &V[A][V[A].size() == 1 ? 0 : I];
    if (VP && !(Enabled[I].isExact() && Enabled[I].Bits.isOne())) {
      if (!Enabled[I].isExact() && Instruction::isIntDivRem(S.Op.Code))
        require(Enabled[I], "the mask of a division");
      V.Result[I] = VP->getIntrinsicID() == Intrinsic::vp_merge
                        ? applyFlags(S.Op, *Args[2])
                        : Lane::poison(S.Op.Width);
      continue;
    }
    V.Result[I] = apply(S.Op, Args);
    if (Pair)
      V.Result[Count + I] = apply(Second, Args);
  }
}

void Machine::restrict(Lanes Value, Type *T, AttributeSet Attributes) {
  if (!Attributes.hasAttributes())
    return;
  Attribute Range = Attributes.getAttribute(Attribute::Range);
  FPClassTest Excluded = Attributes.getNoFPClass();
  MaybeAlign Alignment = Attributes.getAlignment();
  bool NonNull = Attributes.hasAttribute(Attribute::NonNull);
  bool IsRestricted = Range.isValid() || Excluded || Alignment || NonNull;
  for (Lane &L : Value) {
    if (IsRestricted &&
        (!L.isExact() || (NonNull && L.Bits.isZero()) ||
         (Range.isValid() && !Range.getRange().contains(L.Bits)) ||
         (Alignment && L.Bits.countr_zero() < Log2(*Alignment)) ||
         (Excluded && T->isFPOrFPVectorTy() &&
          APFloat(T->getScalarType()->getFltSemantics(), L.Bits).classify() &
              Excluded)))
      L = Lane::poison(L.width());
    if (Attributes.hasAttribute(Attribute::NoUndef))
      require(L, "a noundef value");
  }
}

void Machine::runCall(const Step &S, const Values &V) {
  auto &Call = cast<CallBase>(*S.I);
  if (Call.isInlineAsm() || isa<CallBrInst>(Call))
    return stop(Outcome::Unsupported, "inline assembly");
  uint64_t Index = require(V[S.NumOperands - 1][0], "the callee") - 1;
  if (Index >= Functions.size())
    return stop(Outcome::Undefined, "the callee is not a function");
  const Function &Callee = *Functions[Index];
  // Two routines may share a name and differ in how their types are split.
  if (Callee.isDeclaration())
    return runLibrary(Call, Callee.getName(), V);
  if (Callee.getFunctionType() != Call.getFunctionType() ||
      Callee.getCallingConv() != Call.getCallingConv())
    return stop(Outcome::Undefined, "the callee has another signature");

  size_t Objects = Mem.countObjects();
  LaneList Args;
  for (const Argument &A : Callee.args()) {
    unsigned N = A.getArgNo();
    append_range(Args, V[N]);
    if (S.Restricted)
      for (const AttributeList &List :
           {Call.getAttributes(), Callee.getAttributes()})
        restrict(Lanes(Args).take_back(V[N].size()), A.getType(),
                 List.getParamAttrs(N));
    if (Type *T =
            A.getType()->isPointerTy() ? A.getParamByValType() : nullptr) {
      uint64_t Size = DL.getTypeAllocSize(T);
      Lane Copy = APInt(Args.back().width(),
                        Mem.allocate(Size, A.getParamAlign().value_or(
                                               DL.getABITypeAlign(T))));
      Mem.copy(Copy, {}, Args.back(), {}, APInt(64, Size), false);
      Args.back() = Copy;
    }
  }
  call(Callee, Args, V.Result);
  Mem.release(Objects);
  if (S.Restricted && isRunning())
    restrict(V.Result, Call.getType(), Callee.getAttributes().getRetAttrs());
}
