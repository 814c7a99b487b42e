//===- Address.cpp - Address arithmetic and pointer casts -----------------===//

#include "Legalize/Core/Lanes.h"
#include "Legalize/Core/Limbs.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The size of an array type must not overflow when it is counted in bits.
constexpr unsigned MaxStrideLog2 = 60;

static Val emitGEP(Val Pointer, Value *Count, uint64_t Stride,
                   GEPNoWrapFlags Flags) {
  Builder &B = Pointer.builder();
  Type *Element = Type::getInt8Ty(B.M.getContext());
  if (Stride != 1)
    Element = ArrayType::get(Element, Stride);
  // A negative index in a wider register does not survive truncation as
  // unsigned.
  if (Count->getType()->getScalarSizeInBits() >
      B.DL.getIndexTypeSizeInBits(Pointer.shape().IR))
    Flags = Flags.withoutNoUnsignedWrap();
  auto *GEP = GetElementPtrInst::Create(Element, Pointer.value(), Count, Flags);
  return B.leaf(Pointer.shape(), B.share(GEP));
}

/// A constant index may have any type, but gets a register's where it fits.
static Val advanceByConstant(Val Pointer, APInt Bytes, GEPNoWrapFlags Flags) {
  Builder &B = Pointer.builder();
  unsigned Width = B.integer(Bytes.getBitWidth()).limb().Bits;
  if (Bytes.isSignedIntN(Width))
    Bytes = Bytes.sextOrTrunc(Width);
  return emitGEP(Pointer, ConstantInt::get(B.M.getContext(), Bytes), 1, Flags);
}

/// Adds the signed limb \p Count times 2 to the \p Log2.
static Val advanceByLimb(Val Pointer, Val Count, unsigned Log2) {
  if (Count.isZero())
    return Pointer;
  if (Log2 <= MaxStrideLog2)
    return emitGEP(Pointer, Count.value(), uint64_t(1) << Log2,
                   GEPNoWrapFlags::none());
  if (Log2 >= 64)
    return Count.builder().fail(Pointer.shape(),
                                "an index has more than 64 bits, and no "
                                "register holds it; narrow the index");
  return advanceByLimb(advanceByLimb(Pointer, Count, Log2 - 1), Count,
                       Log2 - 1);
}

Val lowering::advance(Val Pointer, Val Count, uint64_t Stride,
                      GEPNoWrapFlags Flags) {
  const Shape &S = Pointer.shape();
  Builder &B = S.B;
  if (!Stride || Count.isZero())
    return Pointer;
  if (S.isVector()) {
    auto Part = [&](ArrayRef<Val> V, const Shape &) {
      return advance(V[0], V[1], Stride, Flags);
    };
    if (needsSlicing({Pointer, Count}, S))
      return bySlices({Pointer, Count}, S, Part);
  }

  unsigned IndexBits = B.DL.getIndexSizeInBits(S.Type.getAddressSpace());
  APInt Scale(IndexBits, Stride, /*isSigned=*/false, /*implicitTrunc=*/true);
  if (std::optional<APInt> C = Count.constant())
    return advanceByConstant(Pointer, C->sextOrTrunc(IndexBits) * Scale, Flags);
  const Shape &Full = Count.shape().withBits(IndexBits);
  if (Count.bits() > IndexBits)
    Count = resize(Count, Full);
  const Shape &Limb = Count.shape().limb();
  if (Count.shape().K <= Shape::Limbs && Count.significantBits() <= Limb.Bits &&
      Stride >> MaxStrideLog2 == 0) {
    // A condition is no index to a backend.
    const Shape &Register = Limb.isCondition() ? Limb.withBits(2).limb() : Limb;
    if (Register.isLeaf() && B.Rules.allowsStride(Register.Type, Stride))
      return emitGEP(Pointer, sext(Count, Register).value(), Stride, Flags);
  }

  Val Bytes = sext(Count, Full) * Scale;
  if (Full.isVector() && Full.K > Shape::Limbs)
    return byLanes({Pointer, Bytes}, S, [&](ArrayRef<Val> V, const Shape &) {
      return advance(V[0], V[1], 1, Flags);
    });
  if (Bytes.significantBits() <= Full.limb().Bits)
    return emitGEP(Pointer, sext(Bytes, Full.limb()).value(), 1, Flags);
  if (B.Rules.isPartialInteger(Full.Type))
    return emitGEP(Pointer, glue(Bytes, Full.IR), 1, Flags);
  // The pointer is wider than any register, so apply the limbs one by one. A
  // GEP reads its index as signed; the next place makes up for that.
  LimbArray Limbs(pin(Bytes));
  unsigned Width = Full.limb().Bits;
  for (unsigned I = 0; I != Limbs.size(); ++I) {
    Pointer = advanceByLimb(Pointer, Limbs[I], I * Width);
    if (I + 1 != Limbs.size())
      Pointer =
          advanceByLimb(Pointer, Limbs[I] >> (Width - 1), (I + 1) * Width);
  }
  return Pointer;
}

Val lowering::castPointer(Op O, Val V, const Shape &To) {
  Builder &B = To.B;
  bool ToPointer = O == Op::inttoptr;
  const Shape &Pointer = ToPointer ? To : V.shape();
  const Shape &Integer = ToPointer ? V.shape() : To;
  unsigned PointerBits =
      B.DL.getPointerSizeInBits(Pointer.Type.getAddressSpace());
  const Shape &Needed =
      Integer.withBits(std::clamp(Integer.Bits, 2u, PointerBits));
  // Where code has an address space of its own, its addresses may count words.
  // A backend that saw a sum on a limb would add bytes to the symbol instead.
  unsigned CodeSpace = B.DL.getProgramAddressSpace();
  bool Hides = !ToPointer && CodeSpace && !To.isLeaf() && !To.isVector() &&
               Pointer.Type.getAddressSpace() == CodeSpace &&
               isa<Constant>(V.value());
  if (!Hides && Needed.K <= Shape::Limbs && Needed.numLimbs() == 1) {
    const Shape &Register = Needed.limb();
    if (ToPointer && B.Rules.allowsConversion(O, To.Type, Register.Type))
      return B.emit(O, zext(V, Register), To);
    if (!ToPointer &&
        B.Rules.allowsConversion(Op::ptrtoint, Register.Type, Pointer.Type)) {
      Val Bits = B.emit(Op::ptrtoint, V, Register);
      Bits->Known.Active = std::min(Register.Bits, PointerBits);
      return zext(Bits, To);
    }
  }
  if (To.isVector())
    return byLanes(O, V, To);

  const Shape &Whole = B.integer(PointerBits);
  if (!Hides &&
      B.Rules.allowsWideCast(ToPointer ? O : Op::ptrtoint, Pointer.Type))
    return ToPointer ? B.emit(O, zext(V, Whole), To)
                     : zext(B.emit(Op::ptrtoint, V, Whole), To);
  Access Slot = temporary(Pointer);
  Slot.Volatile = Hides;
  if (!findCarrier(ToPointer ? Op::load : Op::store, Pointer, Slot))
    return B.fail(To, "nothing moves a pointer to or from an integer; make '" +
                          getInfo(O).Name + "' legal, or its loads and stores");
  store(ToPointer ? zext(V, Whole) : V, Slot);
  return ToPointer ? load(To, Slot) : zext(load(Whole, Slot), To);
}

Access Access::at(Index I, uint64_t Stride) const {
  Access Next = *this;
  int64_t Bytes = I.Offset * int64_t(Stride);
  Next.Offset += Bytes;
  Next.Alignment = commonAlignment(Alignment, Bytes);
  if (I.Base) {
    // With an offset still to come, this address alone may be out of bounds.
    Next.Base = advance(Base, I.Base, Stride,
                        InBounds && !Next.Offset ? GEPNoWrapFlags::inBounds()
                                                 : GEPNoWrapFlags::none());
    Next.Alignment = commonAlignment(Next.Alignment, Stride);
    Next.InBounds &= !Next.Offset;
    Next.AtOrigin = false;
  }
  return Next;
}

Val Access::pointer() const {
  if (!Offset)
    return Base;
  unsigned Bits =
      Base.builder().DL.getIndexSizeInBits(Base.shape().Type.getAddressSpace());
  return advanceByConstant(
      Base, APInt(Bits, Offset, /*isSigned=*/true, /*implicitTrunc=*/true),
      InBounds ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none());
}

void Access::annotate(Instruction &Part, Type *Accessed) const {
  if (!Origin || !Origin->hasMetadataOtherThanDebugLoc())
    return;
  Part.copyMetadata(
      *Origin, {LLVMContext::MD_nontemporal, LLVMContext::MD_access_group,
                LLVMContext::MD_mem_parallel_loop_access,
                LLVMContext::MD_noalias_addrspace, LLVMContext::MD_nosanitize});
  if (isa<LoadInst>(Part))
    Part.copyMetadata(*Origin, LLVMContext::MD_invariant_load);
  AAMDNodes Alias = Origin->getAAMetadata();
  if (AtOrigin && !Accessed->isScalableTy())
    Alias = Alias.adjustForAccess(Offset, Accessed, Base.builder().DL);
  else
    Alias.TBAAStruct = nullptr;
  Part.setAAMetadata(Alias);
}
