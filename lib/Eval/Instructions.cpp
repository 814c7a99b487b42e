//===- Instructions.cpp - Memory, aggregate and vector instructions -------===//

#include "Machine.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace mvtkit::fuzz;

template <class Visitor>
void Machine::forEachField(Type *T, uint64_t Offset, Visitor &&Visit) {
  if (T->isIntegerTy()) {
    Visit(Field{Offset, T->getIntegerBitWidth(), 1});
  } else if (auto *Struct = dyn_cast<StructType>(T)) {
    const StructLayout *Layout = DL.getStructLayout(Struct);
    for (auto [I, Element] : enumerate(Struct->elements()))
      forEachField(Element, Offset + sizeOf(Layout->getElementOffset(I)),
                   Visit);
  } else if (T->isArrayTy()) {
    Type *Element = T->getArrayElementType();
    uint64_t Stride = sizeOf(DL.getTypeAllocSize(Element));
    for (uint64_t I = 0; I != T->getArrayNumElements(); ++I)
      forEachField(Element, Offset + I * Stride, Visit);
  } else if (unsigned Count = countLanes(T)) {
    Visit(Field{Offset, widthOf(T), Count});
  }
}

void Machine::appendWidths(Type *T, SmallVectorImpl<unsigned> &Widths) {
  forEachField(T, 0, [&](const Field &F) { Widths.append(F.Count, F.Width); });
}

void Machine::load(const Lane &Pointer, Type *T, Access How, Lane *Result) {
  forEachField(T, 0, [&](const Field &F) {
    Mem.load(Pointer, F, How, Result);
    Result += F.Count;
  });
}

void Machine::store(const Lane &Pointer, Type *T, Access How,
                    const Lane *From) {
  forEachField(T, 0, [&](const Field &F) {
    Mem.store(Pointer, F, How, From);
    From += F.Count;
  });
}

void Machine::runLoad(const LoadInst &Load, const Values &V) {
  load(V[0][0], Load.getType(),
       {Load.getAlign(), Load.isVolatile(), Load.isAtomic()}, V.Result.data());
  if (!Load.hasMetadataOtherThanDebugLoc())
    return;
  const MDNode *Range = Load.getMetadata(LLVMContext::MD_range);
  for (Lane &L : V.Result) {
    if (Range &&
        !(L.isExact() && getConstantRangeFromMetadata(*Range).contains(L.Bits)))
      L = Lane::poison(L.width());
    if (Load.hasMetadata(LLVMContext::MD_noundef))
      require(L, "a noundef value");
  }
}

Lane Machine::updateAtomically(AtomicRMWInst::BinOp Kind, const Lane &Pointer,
                               Access How, const Lane &Operand,
                               const fltSemantics *Format) {
  unsigned Width = Operand.width();
  Lane Old, New;
  Mem.load(Pointer, {0, Width, 1}, How, &Old);
  auto With = [&](unsigned Code, const Lane &A, const Lane &B) {
    return apply(ScalarOp::binary(Code, Width, Format), A, B);
  };
  auto Below = [&](const Lane &A, const Lane &B) {
    ScalarOp Op = ScalarOp::binary(Instruction::ICmp, 1);
    Op.Predicate = CmpInst::ICMP_ULT;
    return apply(Op, A, B);
  };
  Lane Zero = APInt(Width, 0), One = APInt(Width, 1);
  switch (Kind) {
#define PLAIN(Kind, Code)                                                      \
  case AtomicRMWInst::Kind:                                                    \
    New = With(Code, Old, Operand);                                            \
    break;
    PLAIN(Add, Instruction::Add)
    PLAIN(Sub, Instruction::Sub)
    PLAIN(And, Instruction::And)
    PLAIN(Or, Instruction::Or)
    PLAIN(Xor, Instruction::Xor)
    PLAIN(Max, INTRINSIC(smax))
    PLAIN(Min, INTRINSIC(smin))
    PLAIN(UMax, INTRINSIC(umax))
    PLAIN(UMin, INTRINSIC(umin))
    PLAIN(USubSat, INTRINSIC(usub_sat))
    PLAIN(FAdd, Instruction::FAdd)
    PLAIN(FSub, Instruction::FSub)
    PLAIN(FMax, INTRINSIC(maxnum))
    PLAIN(FMin, INTRINSIC(minnum))
    PLAIN(FMaximum, INTRINSIC(maximum))
    PLAIN(FMinimum, INTRINSIC(minimum))
#undef PLAIN
  case AtomicRMWInst::Nand:
    New = With(Instruction::Xor, With(Instruction::And, Old, Operand),
               ~Zero.Bits);
    break;
  case AtomicRMWInst::UIncWrap:
    New = select(Below(Old, Operand), With(Instruction::Add, Old, One), Zero);
    break;
  case AtomicRMWInst::UDecWrap:
    // Zero less one is below nothing.
    New = With(Instruction::Sub, Old, One);
    New = select(Below(New, Operand), New, Operand);
    break;
  case AtomicRMWInst::USubCond:
    New =
        select(Below(Old, Operand), Old, With(Instruction::Sub, Old, Operand));
    break;
  case AtomicRMWInst::Xchg:
  case AtomicRMWInst::BAD_BINOP:
    New = Operand;
  }
  Mem.store(Pointer, {0, Width, 1}, How, &New);
  return Old;
}

std::pair<Lane, bool> Machine::compareAndSwap(const Lane &Pointer, Access How,
                                              const Lane &Expected,
                                              const Lane &New) {
  Lane Old;
  Field F{0, New.width(), 1};
  Mem.load(Pointer, F, How, &Old);
  // A loop that stands for an `atomicrmw` must get past poison, as that does.
  if (Old.isPoison() && !Reference)
    Old.State = Lane::Exact;
  require(Old, "the value in memory");
  require(Expected, "the expected value");
  bool Equal = Old.Bits == Expected.Bits;
  if (Equal)
    Mem.store(Pointer, F, How, &New);
  return {Old, Equal};
}

void Machine::runAddress(const GEPOperator &GEP, const Values &V) {
  unsigned Width = DL.getIndexTypeSizeInBits(GEP.getType());
  for (auto [L, Result] : enumerate(V.Result)) {
    auto Operand = [&V, L = L](unsigned I) -> const Lane & {
      return V[I][V[I].size() == 1 ? 0 : L];
    };
    const Lane &Base = Operand(0);
    APInt Address = Base.Bits.trunc(Width), Total(Width, 0);
    bool Poison = Base.isPoison(), Open = !Base.isExact();
    bool SignedWrap = false, UnsignedWrap = false, Outside = false;
    unsigned N = 0;
    for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
      const Lane &Index = Operand(++N);
      Poison |= Index.isPoison();
      Open |= !Index.isExact();
      APInt Count = Index.Bits.sextOrTrunc(Width), Stride(Width, 0);
      if (StructType *Struct = It.getStructTypeOrNull()) {
        Stride = sizeOf(
            DL.getStructLayout(Struct)->getElementOffset(Count.getZExtValue()));
        Count = 1;
      } else {
        Stride = sizeOf(It.getSequentialElementStride(DL));
      }
      APInt Offset = Count * Stride, Next = Address + Offset;
      if (GEP.getNoWrapFlags() != GEPNoWrapFlags::none()) {
        bool Product, Sum;
        (void)Count.smul_ov(Stride, Product);
        Total = Total.sadd_ov(Offset, Sum);
        SignedWrap |= Product || Sum || !Index.Bits.isSignedIntN(Width) ||
                      Next.ult(Address) != Offset.isNegative();
        (void)Count.umul_ov(Stride, Product);
        UnsignedWrap |=
            Product || !Index.Bits.isIntN(Width) || Next.ult(Address);
        Outside |=
            !Offset.isZero() &&
            !Mem.inOneObject(Address.getLimitedValue(), Next.getLimitedValue());
      }
      Address = Next;
    }
    if (Poison || (Open && GEP.getNoWrapFlags() != GEPNoWrapFlags::none()) ||
        (GEP.hasNoUnsignedSignedWrap() && SignedWrap) ||
        (GEP.hasNoUnsignedWrap() && UnsignedWrap) ||
        (GEP.isInBounds() && Outside)) {
      Result = Lane::poison(Base.width());
    } else if (Open) {
      Result = arbitrary(Base.width());
    } else {
      Result = Base;
      Result.Bits.insertBits(Address, 0);
    }
  }
}

void Machine::runOther(const Step &S, const Values &V) {
  const Instruction &I = *S.I;
  // Where the member at Indices begins among the lanes of an aggregate.
  auto FirstLane = [&](ArrayRef<unsigned> Indices) {
    Type *T = I.getOperand(0)->getType();
    unsigned First = 0;
    for (unsigned Index : Indices) {
      if (T->isArrayTy())
        First += Index * countLanes(T->getArrayElementType());
      else
        for (Type *Before : T->subtypes().take_front(Index))
          First += countLanes(Before);
      T = ExtractValueInst::getIndexedType(T, Index);
    }
    return First;
  };
  // An index that is loose may be out of range.
  auto IsInside = [&](const Lane &Index) {
    return Index.isExact() && Index.Bits.ult(V[0].size());
  };

  switch (I.getOpcode()) {
  case Instruction::GetElementPtr:
    return runAddress(cast<GEPOperator>(I), V);
  case Instruction::Load:
    return runLoad(cast<LoadInst>(I), V);
  case Instruction::Store: {
    auto &Store = cast<StoreInst>(I);
    return store(V[1][0], I.getOperand(0)->getType(),
                 {Store.getAlign(), Store.isVolatile(), Store.isAtomic()},
                 V[0].data());
  }
  case Instruction::Alloca: {
    auto &Alloca = cast<AllocaInst>(I);
    uint64_t Size = SaturatingMultiply(
        require(V[0][0], "the count"),
        sizeOf(DL.getTypeAllocSize(Alloca.getAllocatedType())));
    V.Result[0] = APInt(S.Op.Width, Mem.allocate(Size, Alloca.getAlign()));
    return;
  }
  case Instruction::AtomicRMW: {
    auto &Update = cast<AtomicRMWInst>(I);
    Access How{Update.getAlign(), Update.isVolatile(), true};
    if (V.Result.size() != 1)
      return stop(Outcome::Unsupported, "an atomic update of a vector");
    V.Result[0] =
        updateAtomically(Update.getOperation(), V[0][0], How, V[1][0], S.Op.To);
    return;
  }
  case Instruction::AtomicCmpXchg: {
    auto &Swap = cast<AtomicCmpXchgInst>(I);
    auto [Old, Equal] = compareAndSwap(
        V[0][0], {Swap.getAlign(), Swap.isVolatile(), true}, V[1][0], V[2][0]);
    V.Result[0] = Old;
    V.Result[1] = APInt(1, Equal);
    return;
  }
  case Instruction::Fence:
    return;
  case Instruction::BitCast:
    if (V.Result.size() != V[0].size())
      return Mem.bitcast(fieldOf(I.getOperand(0)->getType()), V[0].data(),
                         fieldOf(I.getType()), V.Result.data());
    for (auto [To, From] : zip(V.Result, V[0]))
      To = From.isSomeNaN() ? Lane(From.Bits, From.Unknown) : From;
    return;
  case Instruction::Select: {
    // Fast-math flags are allowed where all the members are one kind of float.
    Type *Member = I.getType();
    while (S.Op.Flags && Member->getNumContainedTypes())
      Member = Member->getContainedType(0);
    ScalarOp Op = S.Op;
    Op.To = Op.Flags ? &Member->getFltSemantics() : nullptr;
    for (auto [To, A, B] : zip(V.Result, V[1], V[2])) {
      const Lane *Args[] = {&V[0][0], &A, &B};
      Op.Width = A.width();
      To = apply(Op, Args);
    }
    return;
  }
  case Instruction::Freeze:
    for (auto [To, From] : zip(V.Result, V[0]))
      To = From.isPoison() ? arbitrary(From.width()) : From;
    return;
  case Instruction::ExtractValue:
    copy(V[0].slice(FirstLane(cast<ExtractValueInst>(I).getIndices()),
                    V.Result.size()),
         V.Result.begin());
    return;
  case Instruction::InsertValue:
    copy(V[0], V.Result.begin());
    copy(V[1],
         V.Result.begin() + FirstLane(cast<InsertValueInst>(I).getIndices()));
    return;
  case Instruction::ExtractElement:
    V.Result[0] = IsInside(V[1][0]) ? V[0][V[1][0].Bits.getZExtValue()]
                                    : Lane::poison(S.Op.Width);
    return;
  case Instruction::InsertElement:
    if (!IsInside(V[2][0]))
      return fill(V.Result, Lane::poison(S.Op.Width));
    copy(V[0], V.Result.begin());
    V.Result[V[2][0].Bits.getZExtValue()] = V[1][0];
    return;
  case Instruction::ShuffleVector: {
    ArrayRef<int> Mask = cast<ShuffleVectorInst>(I).getShuffleMask();
    int Count = V[0].size();
    for (auto [N, To] : enumerate(V.Result)) {
      int From = Mask[N % Mask.size()]; // A scalable mask is a splat.
      To = From < 0 ? Lane::poison(S.Op.Width) : V[From / Count][From % Count];
    }
    return;
  }
  case Instruction::Call:
    runIntrinsic(cast<IntrinsicInst>(I), S.Op, V);
    for (Lane &L : V.Result)
      if (S.Op.Flags && isRunning())
        L = applyFlags(S.Op, L);
    return;
  case Instruction::Unreachable:
    return stop(Outcome::Undefined, "unreachable code is reached");
  default:
    return stop(Outcome::Unsupported, "unknown instruction");
  }
}
