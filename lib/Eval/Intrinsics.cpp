//===- Intrinsics.cpp - Intrinsics that cross lanes or touch memory -------===//

#include "Machine.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace mvtkit::fuzz;

static uint64_t immediate(const Values &V, unsigned I) {
  return V[I][0].Bits.getZExtValue();
}

LaneList Machine::findEnabled(const VPIntrinsic &I, const Values &V) {
  Intrinsic::ID ID = I.getIntrinsicID();
  std::optional<unsigned> Mask = VPIntrinsic::getMaskParamPos(ID);
  unsigned Count = V[Mask.value_or(0)].size();
  uint64_t Length =
      require(V[*VPIntrinsic::getVectorLengthParamPos(ID)][0], "the length");
  if (Length > Count)
    stop(Outcome::Undefined, "the length exceeds the number of lanes");
  LaneList Enabled;
  for (unsigned L = 0; L != Count; ++L)
    Enabled.push_back(Mask && L < Length ? V[*Mask][L] : APInt(1, L < Length));
  return Enabled;
}

/// The operation that the reduction \p Code folds with, or 0.
static unsigned findFold(unsigned Code) {
  switch (Code) {
#define FOLD(Name, With)                                                       \
  case INTRINSIC(vector_reduce_##Name):                                        \
  case INTRINSIC(vp_reduce_##Name):                                            \
    return With;
    FOLD(add, Instruction::Add)
    FOLD(mul, Instruction::Mul)
    FOLD(and, Instruction::And)
    FOLD(or, Instruction::Or)
    FOLD(xor, Instruction::Xor)
    FOLD(smin, INTRINSIC(smin))
    FOLD(smax, INTRINSIC(smax))
    FOLD(umin, INTRINSIC(umin))
    FOLD(umax, INTRINSIC(umax))
    FOLD(fadd, Instruction::FAdd)
    FOLD(fmul, Instruction::FMul)
    FOLD(fmin, INTRINSIC(minnum))
    FOLD(fmax, INTRINSIC(maxnum))
    FOLD(fminimum, INTRINSIC(minimum))
    FOLD(fmaximum, INTRINSIC(maximum))
#undef FOLD
  default:
    return 0;
  }
}

/// Whether every order of folding \p Terms is exact: they are small integers.
static bool isOrderFree(ArrayRef<Lane> Terms, const ScalarOp &Fold) {
  double Bound = 1;
  for (const Lane &L : Terms) {
    APFloat X(*Fold.To, L.Bits);
    if (!L.isExact() || !X.isInteger() || X.isZero())
      return false;
    bool LosesInfo;
    X.convert(APFloat::IEEEdouble(), RoundingMode::TowardZero, &LosesInfo);
    double Size = std::abs(X.convertToDouble());
    Bound = Fold.Code == Instruction::FAdd ? Bound + Size : Bound * Size;
  }
  return Bound <= 256;
}

void Machine::runReduction(const IntrinsicInst &I, const ScalarOp &Op,
                           const Values &V) {
  ScalarOp Fold = ScalarOp::binary(findFold(Op.Code), Op.Width, Op.To);
  Fold.Flags = Op.Flags;
  Lane &Result = V.Result[0];
  LaneList Terms(V[0].begin(), V[0].end());
  if (auto *VP = dyn_cast<VPIntrinsic>(&I)) {
    for (auto [Enabled, Term] : zip(findEnabled(*VP, V), V[1]))
      if (!Enabled.isExact() || Enabled.Bits.isOne())
        Terms.push_back(Enabled.isExact() ? Term : Lane::poison(Op.Width));
  } else if (I.arg_size() == 2) {
    append_range(Terms, V[1]);
  }

  Result = Terms[0];
  for (const Lane &Term : drop_begin(Terms))
    Result = apply(Fold, Result, Term);
  if (!Op.To || !Reference)
    return;
  // Lanes that are off count as the neutral value, and so pass through
  // arithmetic, as may a single lane.
  if (Terms.size() == 1 || isa<VPIntrinsic>(I)) {
    ScalarOp Same = ScalarOp::binary(INTRINSIC(minimum), Op.Width, Op.To);
    Same.Flags = Op.Flags;
    Result = apply(Same, Result, Result);
  }
  bool IsOpen = false;
  if (Fold.Code == Instruction::FAdd || Fold.Code == Instruction::FMul)
    IsOpen = I.hasAllowReassoc() && !isOrderFree(Terms, Fold);
  else if (Fold.Code == INTRINSIC(minnum) || Fold.Code == INTRINSIC(maxnum))
    // A signalling NaN may swallow any of the other lanes.
    IsOpen = any_of(Terms, [&](const Lane &L) {
      return L.State == Lane::AnyNaN || APFloat(*Op.To, L.Bits).isSignaling();
    });
  if (IsOpen && !Result.isPoison())
    Result = Op.Flags ? Lane::poison(Op.Width) : arbitrary(Op.Width);
}

bool Machine::runMaskedAccess(const IntrinsicInst &I, const Values &V) {
  enum { Whole, Packed, Scattered, Strided } Shape;
  switch (I.getIntrinsicID()) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_store:
  case Intrinsic::vp_load:
  case Intrinsic::vp_store:
    Shape = Whole;
    break;
  case Intrinsic::masked_expandload:
  case Intrinsic::masked_compressstore:
    Shape = Packed;
    break;
  case Intrinsic::masked_gather:
  case Intrinsic::masked_scatter:
  case Intrinsic::vp_gather:
  case Intrinsic::vp_scatter:
    Shape = Scattered;
    break;
  case Intrinsic::experimental_vp_strided_load:
  case Intrinsic::experimental_vp_strided_store:
    Shape = Strided;
    break;
  default:
    return false;
  }

  bool IsStore = I.getType()->isVoidTy();
  Type *T = IsStore ? I.getArgOperand(0)->getType() : I.getType();
  Field Vector = fieldOf(T), Element{0, Vector.Width, 1};
  Lanes Pointers = V[IsStore];
  auto *VP = dyn_cast<VPIntrinsic>(&I);
  LaneList Mask = VP ? findEnabled(*VP, V) : LaneList(V[IsStore + 1]);
  Access How{I.getParamAlign(IsStore).valueOrOne()};
  unsigned Done = 0;
  for (unsigned L = 0; L != Vector.Count; ++L) {
    if (!require(Mask[L], "the mask")) {
      if (!IsStore)
        V.Result[L] = VP ? Lane::poison(Vector.Width) : V[2][L];
      continue;
    }
    Lane Pointer = Pointers[Shape == Scattered ? L : 0];
    if (Shape == Strided) {
      require(V[IsStore + 1][0], "the stride");
      Pointer.Bits += V[IsStore + 1][0].Bits.sextOrTrunc(Pointer.width()) * L;
    }
    unsigned Place = Shape == Whole ? L : Done++;
    if (Shape >= Scattered && IsStore)
      Mem.store(Pointer, Element, How, &V[0][L]);
    else if (Shape >= Scattered)
      Mem.load(Pointer, Element, How, &V.Result[L]);
    else if (IsStore)
      Mem.storeLane(Pointer, Vector, Place, How, V[0][L]);
    else
      V.Result[L] = Mem.loadLane(Pointer, Vector, Place, How);
  }
  return true;
}

bool Machine::runPermutation(const IntrinsicInst &I, const Values &V) {
  Intrinsic::ID ID = I.getIntrinsicID();
  Lanes Result = V.Result;
  unsigned Count = Result.size();
  if (!Count || V.Operands.size() < 2 || V[0].empty())
    return false;
  Lane Poison = Lane::poison(V[0][0].width());
  auto Fill = [&](auto Source) {
    for (unsigned L = 0; L != Count; ++L)
      Result[L] = Source(L);
    return true;
  };
  // Lane L of the first FirstCount lanes of one operand followed by the other.
  auto Joined = [&](uint64_t L, uint64_t FirstCount) {
    return L < FirstCount           ? V[0][L]
           : L - FirstCount < Count ? V[1][L - FirstCount]
                                    : Poison;
  };
  auto Scaled = [&](unsigned Operand, Type *Part) {
    return immediate(V, Operand) * (Part->isScalableTy() ? Options.VScale : 1);
  };

  if (unsigned Factor = getInterleaveIntrinsicFactor(ID))
    return Fill([&](unsigned L) { return V[L % Factor][L / Factor]; });
  if (unsigned Factor = getDeinterleaveIntrinsicFactor(ID))
    return Fill([&, Each = Count / Factor](unsigned L) {
      return V[0][L % Each * Factor + L / Each];
    });

  switch (ID) {
  case Intrinsic::vector_reverse:
    return Fill([&](unsigned L) { return V[0][Count - 1 - L]; });
  case Intrinsic::vector_splice_left:
    return Fill([&](unsigned L) { return Joined(L + immediate(V, 2), Count); });
  case Intrinsic::vector_splice_right:
    return Fill(
        [&](unsigned L) { return Joined(Count + L - immediate(V, 2), Count); });
  case Intrinsic::vector_extract: {
    uint64_t First = Scaled(1, I.getType());
    return Fill([&](unsigned L) {
      return First + Count <= V[0].size() ? V[0][First + L] : Poison;
    });
  }
  case Intrinsic::vector_insert: {
    uint64_t First = Scaled(2, I.getArgOperand(1)->getType());
    return Fill([&](unsigned L) {
      if (First + V[1].size() > Count)
        return Poison;
      return L - First < V[1].size() ? V[1][L - First] : V[0][L];
    });
  }
  case Intrinsic::experimental_vector_compress: {
    LaneList Kept;
    for (auto [Value, Mask] : zip(V[0], V[1])) {
      if (!Mask.isExact())
        return Fill([&](unsigned) { return Poison; });
      if (Mask.Bits.isOne())
        Kept.push_back(Value);
    }
    return Fill(
        [&](unsigned L) { return L < Kept.size() ? Kept[L] : V[2][L]; });
  }
  case Intrinsic::experimental_vp_reverse: {
    LaneList Enabled = findEnabled(cast<VPIntrinsic>(I), V);
    return !isRunning() || Fill([&](unsigned L) {
      uint64_t Length = immediate(V, 2);
      return L < Length ? select(Enabled[L], V[0][Length - 1 - L], Poison)
                        : Poison;
    });
  }
  case Intrinsic::experimental_vp_splice: {
    LaneList Enabled = findEnabled(cast<VPIntrinsic>(I), V);
    int64_t Length = require(V[4][0], "the length");
    int64_t Start = V[2][0].Bits.getSExtValue();
    if (Length > Count || Start < -Length || Start >= Length)
      stop(Outcome::Undefined, "the splice is out of range");
    return !isRunning() || Fill([&](unsigned L) {
      uint64_t From = L + (Start < 0 ? Length + Start : Start);
      return select(Enabled[L], Joined(From, Length), Poison);
    });
  }
  default:
    return false;
  }
}

void Machine::runIntrinsic(const IntrinsicInst &I, const ScalarOp &Op,
                           const Values &V) {
  if (findFold(Op.Code))
    return runReduction(I, Op, V);
  if (runMaskedAccess(I, V) || runPermutation(I, V))
    return;
  Lanes Result = V.Result;
  Lane Poison = Lane::poison(Op.Width);
  auto Number = [&](uint64_t N) {
    return isUIntN(Op.Width, N) ? APInt(Op.Width, N) : Poison;
  };
  auto IsExact = [](const Lane &L) { return L.isExact(); };

  switch (I.getIntrinsicID()) {
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove: {
    auto &Copy = cast<MemTransferInst>(I);
    return Mem.copy(
        V[0][0], {Copy.getDestAlign().valueOrOne(), Copy.isVolatile()}, V[1][0],
        {Copy.getSourceAlign().valueOrOne(), Copy.isVolatile()}, V[2][0],
        isa<MemMoveInst>(I));
  }
  case Intrinsic::memset:
  case Intrinsic::memset_inline: {
    auto &Set = cast<MemSetInst>(I);
    return Mem.fill(V[0][0],
                    {Set.getDestAlign().valueOrOne(), Set.isVolatile()},
                    V[1][0], V[2][0]);
  }
  case Intrinsic::experimental_memset_pattern: {
    Type *T = I.getArgOperand(1)->getType();
    Lane Pointer = V[0][0];
    for (uint64_t N = require(V[2][0], "the count"); N-- && isRunning();) {
      store(Pointer, T, {Align(), immediate(V, 3) != 0}, V[1].data());
      Pointer.Bits += sizeOf(DL.getTypeAllocSize(T));
    }
    return;
  }
  case Intrinsic::vscale:
    Result[0] = Number(Options.VScale);
    return;
  case Intrinsic::get_rounding:
    Result[0] = Number(uint64_t(RoundingMode::NearestTiesToEven));
    return;
  case Intrinsic::stepvector:
    for (auto [L, To] : enumerate(Result))
      To = APInt(Op.Width, L, false, /*implicitTrunc=*/true);
    return;
  case Intrinsic::get_active_lane_mask: {
    const Lane &Base = V[0][0], &End = V[1][0];
    for (auto [L, To] : enumerate(Result))
      To = Base.isExact() && End.isExact()
               ? APInt(1, End.Bits.usub_sat(Base.Bits).ugt(L))
               : Poison;
    return;
  }
  case Intrinsic::experimental_get_vector_length: {
    uint64_t Most = immediate(V, 1) * (immediate(V, 2) ? Options.VScale : 1);
    const Lane &Left = V[0][0];
    Result[0] =
        Left.isExact() ? Number(Left.Bits.getLimitedValue(Most)) : Poison;
    // Short of twice the most, the work may be shared between two rounds.
    if (Reference && Left.Bits.ugt(Most) && !Result[0].isPoison())
      Result[0] = arbitrary(Op.Width);
    return;
  }
  case Intrinsic::experimental_cttz_elts:
  case Intrinsic::vp_cttz_elts: {
    auto *VP = dyn_cast<VPIntrinsic>(&I);
    LaneList Enabled =
        VP ? findEnabled(*VP, V) : LaneList(V[0].size(), Lane(APInt(1, 1)));
    if (!isUIntN(Op.Width, V[0].size()))
      stop(Outcome::Undefined, "the result is too narrow");
    if (!isRunning())
      return;
    Result[0] =
        immediate(V, 1) ? Poison : Number(VP ? immediate(V, 3) : V[0].size());
    bool IsOpen = !all_of(Enabled, IsExact);
    for (unsigned L = V[0].size(); L--;) {
      IsOpen |= Enabled[L].Bits.isOne() && !V[0][L].isExact();
      if (Enabled[L].Bits.isOne() && !V[0][L].Bits.isZero())
        Result[0] = Number(L);
    }
    if (IsOpen)
      Result[0] = Poison;
    return;
  }
  case Intrinsic::experimental_vector_extract_last_active:
    Result[0] = V[2][0];
    for (auto [Value, Mask] : zip(V[0], V[1]))
      Result[0] = select(Mask, Value, Result[0]);
    if (!all_of(V[1], IsExact))
      Result[0] = Poison;
    return;
  case Intrinsic::experimental_vector_match:
    for (auto [To, Value, Mask] : zip(Result, V[0], V[2])) {
      bool Found = any_of(V[1], [&Value = Value](const Lane &Needle) {
        return Needle.Bits == Value.Bits;
      });
      To = Value.isExact() && Mask.isExact() && all_of(V[1], IsExact)
               ? APInt(1, Found && Mask.Bits.isOne())
               : Poison;
    }
    return;
  case Intrinsic::stacksave:
    Result[0] = Number(Mem.countObjects());
    return;
  case Intrinsic::stackrestore:
    return Mem.release(require(V[0][0], "the stack pointer"));
  case Intrinsic::assume:
    if (!require(V[0][0], "the assumption"))
      stop(Outcome::Undefined, "the assumption is false");
    return;
  case Intrinsic::trap:
  case Intrinsic::ubsantrap:
    return stop(Outcome::Undefined, "the program traps");
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::prefetch:
  case Intrinsic::donothing:
  case Intrinsic::sideeffect:
  case Intrinsic::fake_use:
    return;
  default:
    return stop(Outcome::Unsupported, "unknown intrinsic");
  }
}
