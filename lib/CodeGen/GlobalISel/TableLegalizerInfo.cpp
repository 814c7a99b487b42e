//===- TableLegalizerInfo.cpp - GlobalISel's rules from a table -----------===//
//
// One function decides every query: first it brings each type to a register
// type, then it asks the table. What takes more than types to decide, and what
// LLVM has no way to do, is Custom, and Expand.cpp sees to it.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/CodeGen/TableLegalizerInfo.h"
#include "CodeGen/GlobalISel/Opcodes.h"
#include "CodeGen/Recipes.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "llvm/CodeGen/TargetOpcodes.h"

using namespace llvm;
using namespace llvm::LegalizeActions;
using namespace llvm::TargetOpcode;
using namespace mvtkit;

namespace {

using Step = LegalizeActionStep;

/// Decides the queries about one generic opcode.
class Decider : GenericOpcode {
public:
  Decider(const mvtkit::Target &T, GenericOpcode Generic, Conditions Held)
      : GenericOpcode(Generic), T(&T), Held(Held) {}
  Step operator()(const LegalityQuery &Q) const;

private:
  VT getType(const LegalityQuery &Q, unsigned Index) const {
    return GenericOpcode::getType(*T, Q.Types[Index], Index);
  }
  bool needsResizing(const LegalityQuery &Q, unsigned Index) const;
  Step resizeScalar(VT Type, unsigned Index) const;
  Step resizeVector(VT Type, unsigned Index) const;
  Step expand(VT Type) const;
  bool canCall(VT Type) const;
  bool dependsOnOperands(VT Type) const;
  Step onPointers(LLT Pointer) const;
  bool hasAccess(const LegalityQuery &Q) const;
  bool hasWideMultiply(VT Type) const;

  const mvtkit::Target *T;
  Conditions Held;
};

} // namespace

static Step just(LegalizeAction A) { return Step(A, 0, LLT()); }

static Step change(LegalizeAction A, unsigned Index, VT To) {
  LLT Lane = LLT::scalar(To.getScalarSizeInBits());
  return Step(A, Index,
              To.isVector()
                  ? LLT::scalarOrVector(To.getVectorElementCount(), Lane)
                  : Lane);
}

static bool isExtension(unsigned Opcode) {
  return Opcode == G_ANYEXT || Opcode == G_ZEXT || Opcode == G_SEXT;
}

bool Decider::needsResizing(const LegalityQuery &Q, unsigned Index) const {
  VT Type = getType(Q, Index);
  if (Type.isPointer() || Type == VT::token || T->isRegisterType(Type))
    return false;
  if (isCondition(Index) && Type.getScalarType() == VT::i1)
    return Held == Conditions::InRegisters && Opcode != G_UMULO &&
           Opcode != G_SMULO;
  // The narrow side of these is folded into what makes or uses it.
  if (Opcode == G_TRUNC || isExtension(Opcode))
    return Index == (Opcode == G_TRUNC);
  bool IsLane = !Type.isVector() && Index < 2 &&
                (O == Op::extractelement || O == Op::insertelement ||
                 Opcode == G_BUILD_VECTOR || Opcode == G_SPLAT_VECTOR);
  return !IsLane;
}

bool Decider::canCall(VT Type) const {
  return !Type.isVector() && hasLibcall(Type.getScalarSizeInBits()) &&
         (getInfo(O).InCLibrary ? T->hasCLibrary() : T->hasRuntimeLibrary());
}

/// Whether the action is not one for all predicates, or for all constants.
bool Decider::dependsOnOperands(VT Type) const {
  return !T->getConstants(O, Type).empty() ||
         any_of(getVariants(O), [&](Op Variant) {
           return T->getAction(Variant, Type) != T->getAction(O, Type) ||
                  !T->getConstants(Variant, Type).empty();
         });
}

/// What the integer of their size lacks, pointers lack too.
Step Decider::onPointers(LLT Pointer) const {
  VT Integer = fromLLT(getIntegerLike(Pointer));
  Op Same = Opcode == G_PTR_ADD ? Op::add : O;
  return just((T->isRegisterType(Integer) || Integer.isVector()) &&
                      (T->getAction(Same, Integer) > Action::Custom ||
                       (O == Op::icmp && dependsOnOperands(Integer)))
                  ? Custom
                  : Legal);
}

bool Decider::hasWideMultiply(VT Type) const {
  return T->findInstruction({Op::umul_high, Type}) != Op::none;
}

Step Decider::resizeScalar(VT Type, unsigned Index) const {
  VT Wider, Widest;
  for (VT R : T->getWorkingTypes()) {
    if (R.isVector() || R.getKind() != Type.getKind())
      continue;
    Widest = std::max(Widest, R);
    if (Type < R && (!Wider.isValid() || R < Wider))
      Wider = R;
  }
  if (Type.isFloatingPoint())
    return Type == VT::f16 && Opcode != G_FCONSTANT && O != Op::fptrunc &&
                   O != Op::fpext
               ? change(WidenScalar, Index, VT::f32)
               : expand(Type);
  // LLVM can resize none of these.
  if (is_contained(
          {Op::fshl, Op::fshr, Op::rotl, Op::rotr, Op::udivrem, Op::sdivrem},
          O))
    return just(Lower);
  if (Wider.isValid())
    return change(WidenScalar, Index, Wider);

  // LLVM narrows shifts and bit counts by halving, so give it 2^n parts.
  unsigned Limb = Widest.getScalarSizeInBits();
  VT Round = VT::getIntegerVT(
      Limb * PowerOf2Ceil(divideCeil(Type.getScalarSizeInBits(), Limb)));
  if (Round != Type && getInfo(O).Kind != OpKind::Memory)
    return change(WidenScalar, Index, Round);
  bool Divides = getInfo(O).divides();
  bool ConvertsFloat =
      getInfo(O).TwoTypes && getDomain(O) != getSourceDomain(O);
  if (Divides || ConvertsFloat || (O == Op::mul && !hasWideMultiply(Widest)))
    return just(canCall(Type) ? Libcall : Custom);
  if (is_contained({Op::ctlz, Op::cttz, Op::ctpop}, O) && Index == 1)
    return change(NarrowScalar, Index, Type.getHalfSizedIntegerVT());
  // LLVM can narrow instructions, but must first lower most intrinsics to them.
  bool Narrows = !getInfo(O).IntrinsicID ||
                 is_contained({Op::ctlz, Op::cttz, Op::ctpop, Op::bswap}, O);
  return Narrows ? change(NarrowScalar, Index, Widest)
                 : just(hasLowering() ? Lower : Custom);
}

Step Decider::resizeVector(VT Type, unsigned Index) const {
  if (Type.getScalarType() == VT::i1 && Held == Conditions::InRegisters)
    for (VT Lanes : T->getWorkingTypes())
      if (Lanes.isInteger() && Lanes.changeElementType(VT::i1) == Type)
        return change(WidenScalar, Index, Lanes);
  const Layout &L = T->getLayout(Type);
  if (L.Runs.empty())
    return just(Unsupported);
  VT Part = L.Runs[0].Part;
  unsigned Lanes = Type.getVectorMinNumElements();
  unsigned PartLanes = Part.getVectorMinNumElements();
  if (!Part.isVector() || Part.getKind() != Type.getKind() ||
      L.Runs[0].Limbs > 1 || Part.isScalableVT() != Type.isScalableVT())
    return change(FewerElements, Index, Type.getScalarType());
  if (PartLanes != Lanes)
    return change(PartLanes < Lanes ? FewerElements : MoreElements, Index,
                  Type.changeLaneCount(PartLanes));
  return change(WidenScalar, Index, Part);
}

Step Decider::expand(VT Type) const {
  const OpInfo &Info = getInfo(O);
  // LLVM's own lowering numbers the lanes in 32 bits.
  if (Type.isFixedLengthVector() && O == Op::shufflevector)
    return just(Custom);
  if (Type.isFixedLengthVector() && Info.LaneWise)
    return change(FewerElements, getKeyIndex(), Type.getScalarType());
  // LLVM lowers a high half to a wider multiply, which is narrowed to this.
  // Some of its other lowerings take the width for a power of two.
  bool Lowers = hasLowering() && O != Op::umul_high && O != Op::smul_high &&
                (Info.Kind != OpKind::Integer ||
                 isPowerOf2_64(Type.getScalarSizeInBits()));
  return just(Lowers ? Lower : canCall(Type) ? Libcall : Custom);
}

/// Whether one instruction can make the access of a load or store.
bool Decider::hasAccess(const LegalityQuery &Q) const {
  const LegalityQuery::MemDesc &Memory = Q.MMODescrs[0];
  uint64_t Bits = Memory.MemoryTy.getSizeInBits().getKnownMinValue();
  if (!T->hasUnalignedAccess() &&
      Memory.AlignInBits < bit_floor(Memory.MemoryTy.getScalarSizeInBits()))
    return false;
  unsigned Space = Q.Types[1].getAddressSpace();
  bool Listed = is_contained(T->getWidths(O, Space), Bits);
  return Memory.MemoryTy.isScalar()
             ? Listed
             : Memory.MemoryTy == Q.Types[0] &&
                   (Listed || !T->getListedWidths(O, Space));
}

Step Decider::operator()(const LegalityQuery &Q) const {
  unsigned Key = std::min<size_t>(getKeyIndex(), Q.Types.size() - 1);
  bool Accesses = O == Op::load || O == Op::store;
  // The key first: resizing it often changes the others too.
  for (unsigned I = 0, N = Q.Types.size(); I < N; ++I) {
    unsigned Index = (Key + I) % N;
    VT Type = getType(Q, Index);
    if (!Type.isValid())
      return just(Unsupported);
    if (!needsResizing(Q, Index))
      continue;
    if (T->getAction(O, Type) == Action::Custom)
      return just(Custom);
    if (Accesses && Type.isScalarInteger() && hasAccess(Q) &&
        Q.MMODescrs[0].MemoryTy == Q.Types[0] &&
        T->getLayout(Type).isExpanded() &&
        T->accessesInParts(O, Type.getScalarSizeInBits(),
                           Q.Types[1].getAddressSpace()))
      return just(Legal);
    if (Type.isVector()) {
      Step S = resizeVector(Type, Index);
      // LLVM widens the vector of an extraction along with its lane.
      if (Opcode == G_EXTRACT_VECTOR_ELT && S.Action == WidenScalar)
        S = Step(WidenScalar, 0, S.NewType.getScalarType());
      return S;
    }
    if (T->getAction(O, Type) == Action::LibCall &&
        hasLibcall(Type.getScalarSizeInBits()))
      return just(Libcall);
    if (Accesses && !hasAccess(Q) &&
        !isPowerOf2_64(Q.MMODescrs[0].MemoryTy.getSizeInBits()))
      return just(Lower);
    return resizeScalar(Type, Index);
  }
  if (Accesses && !hasAccess(Q))
    return just(Q.Types[0].isFixedVector() &&
                        Q.MMODescrs[0].MemoryTy != Q.Types[0]
                    ? Custom
                    : Lower);

  VT Type = getType(Q, Key);
  if (Q.Types[Key].isPointerOrPointerVector() &&
      is_contained({G_ICMP, G_SELECT, G_PTR_ADD, G_EXTRACT_VECTOR_ELT,
                    G_INSERT_VECTOR_ELT, G_SHUFFLE_VECTOR},
                   Opcode))
    return onPointers(Q.Types[Key]);
  if (O == Op::none || !T->isRegisterType(Type) ||
      (getInfo(O).TwoTypes && !T->isRegisterType(getType(Q, 1))))
    return just(Legal);
  if (dependsOnOperands(Type))
    return just(Custom);
  bool TwoTypes = getInfo(O).TwoTypes;
  Action A = TwoTypes ? T->getAction(O, Type, getType(Q, 1))
                      : getBestAction(*T, O, Type);
  // The instruction for a larger operation is selected for its parts too.
  if (Op Whole = getInfo(O).PartOf; A > Action::Custom && Whole != Op::none &&
                                    T->getAction(Whole, Type) <= Action::Custom)
    A = T->getAction(Whole, Type);
  // A value moves to and from a partial register by these.
  if (A > Action::Custom && T->isPartial(Type) && Type.isScalarInteger() &&
      is_contained({Op::shl, Op::lshr, Op::or_}, O))
    A = Action::Legal;
  switch (A) {
  case Action::Legal:
    return just(Legal);
  case Action::Custom:
    return just(Custom);
  case Action::Promote: {
    if (!TwoTypes)
      return change(WidenScalar, Key, T->getPromotedType(O, Type));
    VT To = T->findRule(O, Type, getType(Q, 1))->PromoteTo;
    return change(WidenScalar,
                  To.isInteger() != Type.isInteger() || !To.bitsGT(Type), To);
  }
  case Action::LibCall:
    if (!Type.isVector())
      return just(hasLibcall(Type.getScalarSizeInBits()) ? Libcall : Custom);
    [[fallthrough]];
  case Action::Expand:
  case Action::Defer:
    return expand(Type);
  }
  llvm_unreachable("covered switch");
}

static void addRules(LegalizeRuleSet &Rules, Decider Decide) {
  auto Is = [&](LegalizeAction A) {
    return [=](const LegalityQuery &Q) { return Decide(Q).Action == A; };
  };
  auto To = [=](const LegalityQuery &Q) {
    Step S = Decide(Q);
    return std::pair(S.TypeIdx, S.NewType);
  };
  Rules.legalIf(Is(Legal))
      .widenScalarIf(Is(WidenScalar), To)
      .narrowScalarIf(Is(NarrowScalar), To)
      .fewerElementsIf(Is(FewerElements), To)
      .moreElementsIf(Is(MoreElements), To)
      .lowerIf(Is(Lower))
      .libcallIf(Is(Libcall))
      .customIf(Is(Custom))
      .unsupported();
}

TableLegalizerInfo::~TableLegalizerInfo() = default;

TableLegalizerInfo::TableLegalizerInfo(Target Table, Conditions Held)
    : T(std::move(Table)) {
  for (unsigned Opcode = PRE_ISEL_GENERIC_OPCODE_START;
       Opcode <= PRE_ISEL_GENERIC_OPCODE_END; ++Opcode) {
    LegalizeRuleSet &Rules = getActionDefinitionsBuilder(Opcode);
    switch (Opcode) {
    case G_BR:
    case G_FENCE:
    case G_FRAME_INDEX:
    case G_GLOBAL_VALUE:
    case G_BLOCK_ADDR:
    case G_CONSTANT_POOL:
    case G_JUMP_TABLE:
    case G_TRAP:
    case G_DEBUGTRAP:
    case G_UBSANTRAP:
    case G_PREFETCH:
    case G_INVOKE_REGION_START:
      Rules.alwaysLegal();
      break;
    case G_BRJT:
    case G_VASTART:
      Rules.custom();
      break;
    case G_MEMCPY:
    case G_MEMMOVE:
    case G_MEMSET:
      T.hasCLibrary() ? Rules.libcall() : Rules.unsupported();
      break;
    case G_MERGE_VALUES:
    case G_UNMERGE_VALUES:
      // Only those that the legalizer could not fold away get here.
      Rules.alwaysLegal();
      break;
    case G_DYN_STACKALLOC:
    case G_VAARG:
    case G_MEMCPY_INLINE:
    case G_ATOMIC_CMPXCHG_WITH_SUCCESS:
      Rules.lower();
      break;
    default:
      // What no table can say, such as G_SADDE, becomes what one can.
      if (std::optional<GenericOpcode> Generic = GenericOpcode::find(Opcode))
        addRules(Rules, Decider(T, *Generic, Held));
      else
        Rules.lower();
    }
  }
  getLegacyLegalizerInfo().computeTables();
}
