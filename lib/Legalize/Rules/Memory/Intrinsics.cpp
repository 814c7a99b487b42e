//===- Intrinsics.cpp - memcpy, memmove, memset and their variants --------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// Runs \p Body for each of \p Count elements, upwards or downwards.
static void forEachElement(Val Count, bool Down, function_ref<void(Val)> Body) {
  Builder &B = Count.builder();
  B.when(ne(Count, 0), {}, [&] {
    Val I = Down ? Count : B.constant(Count.shape(), 0);
    B.repeat(&I, [&] {
      Val Next = I + (Down ? -1 : 1);
      Body(Down ? Next : I);
      I = Next;
      return Down ? ne(I, 0) : ne(I, Count);
    });
  });
}

static void emitLoop(CallBase &Call, Op O, ArrayRef<Val> Args, Val Length) {
  Builder &B = Length.builder();
  bool Copies = Args[1].shape().Type.isPointer() && O != Op::memset_pattern;
  const Shape &Element = Copies ? B.integer(8) : Args[1].shape();
  uint64_t Stride = O == Op::memset_pattern
                        ? B.DL.getTypeAllocSize(Element.IR).getFixedValue()
                        : 1;
  auto At = [&](unsigned Operand, Val I) {
    Access A(advance(Args[Operand], I, Stride),
             commonAlignment(Call.getParamAlign(Operand).valueOrOne(), Stride));
    A.Volatile = !Args[3].constant()->isZero();
    return A;
  };
  Val Value = Copies ? Val() : pin(Args[1]);
  auto Step = [&](Val I) {
    Val Moved = Copies ? load(Element, At(1, I)) : Value;
    store(Moved, At(0, I));
  };
  if (O != Op::memmove) {
    forEachElement(Length, /*Down=*/false, Step);
    return;
  }
  // Objects in different address spaces may still overlap.
  Val To = Args[0], From = Args[1];
  if (To.shape() != From.shape()) {
    const Shape &Flat =
        To.shape().Type.getAddressSpace() ? From.shape() : To.shape();
    To = To.shape() == Flat ? To : B.op(Op::addrspacecast, To, Flat);
    From = From.shape() == Flat ? From : B.op(Op::addrspacecast, From, Flat);
  }
  B.when(
      ult(From, To), {}, [&] { forEachElement(Length, true, Step); },
      [&] { forEachElement(Length, false, Step); });
}

void lowering::lowerMemoryIntrinsic(CallBase &Call, ArrayRef<Val> Args) {
  Builder &B = Args[0].builder();
  Op O = getOp(Call);
  unsigned IndexBits =
      B.DL.getIndexSizeInBits(Args[0].shape().Type.getAddressSpace());
  // No object is longer than an index can count.
  Val Length = pin(zext(Args[2], B.integer(IndexBits)));
  const Shape &Register = Length.shape().limb();
  bool Atomic =
      isa<AnyMemIntrinsic>(Call) && cast<AnyMemIntrinsic>(Call).isAtomic();
  bool Stays =
      O != Op::memset_pattern && (B.T.hasCLibrary() || B.has(O, Register));

  auto Loop = [&] {
    if (Atomic)
      B.fail(Register,
             "an element-wise atomic '" + getInfo(O).Name +
                 "' needs a C library and a length that fits a register");
    else
      emitLoop(Call, O, Args, Length);
  };
  auto Keep = [&] {
    SmallVector<Value *, 4> Values{
        Args[0].value(), glue(Args[1], Call.getArgOperand(1)->getType()),
        zext(Length, Register).value(), Call.getArgOperand(3)};
    CallInst *New = B.intrinsic(Call.getIntrinsicID(), Call.getType(), Values);
    New->setAttributes(
        Call.getAttributes().removeParamAttributes(Call.getContext(), 2));
    New->copyMetadata(Call);
  };
  if (!Stays)
    Loop();
  else if (Length.activeBits() <= Register.Bits || Atomic)
    Keep();
  else
    B.when(eq(Length >> Register.Bits, 0), {}, Keep, Loop);
}
