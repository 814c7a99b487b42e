//===- Actions.cpp - What a live backend does with an operation -----------===//
//
// A table's action is about an IR operation, and LLVM's is about a node. The
// two differ where a backend reaches the operation through another node.
//
//===----------------------------------------------------------------------===//

#include "Actions.h"
#include "CodeGen/Domains.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;
using namespace mvtkit;

/// The nodes that a backend may implement instead of the operation's own.
static SmallVector<unsigned, 2> getStandIns(Op O) {
  switch (O) {
  case Op::icmp:
  case Op::fcmp:
  case Op::select:
    return {ISD::SELECT_CC};
  case Op::mul:
    return {ISD::UMUL_LOHI, ISD::SMUL_LOHI};
  case Op::umul_lohi:
    return {ISD::MULHU};
  case Op::smul_lohi:
    return {ISD::MULHS};
  case Op::udiv:
  case Op::urem:
    return {ISD::UDIVREM};
  case Op::sdiv:
  case Op::srem:
    return {ISD::SDIVREM};
  default:
    return {};
  }
}

/// Whether the backend makes this node by itself, from operations that IR has
/// and that are imported for it.
static bool isReachedThroughOthers(Op O) {
  return getInfo(O).isPattern() && O != Op::umul_lohi && O != Op::smul_lohi;
}

/// SelectionDAG calls a node Legal unless it is told otherwise, and no backend
/// tells it of the nodes that its own front ends never make.
static bool isLegalOnlyByOmission(Op O, VT Type) {
  const OpInfo &Info = getInfo(O);
  if (Type.getScalarType() == VT::i1 &&
      (Info.Kind == OpKind::Integer || O == Op::icmp || O == Op::stepvector))
    return !is_contained({Op::and_, Op::or_, Op::xor_}, O);
  return Info.IntrinsicID && O != Op::stepvector &&
         (Info.Kind == OpKind::Vector || Info.Kind == OpKind::Memory ||
          is_contained(
              {Op::fptrunc_round, Op::convert_from_fp16, Op::convert_to_fp16},
              O));
}

/// Every backend can do these on its register types, whatever way it takes.
static bool isAlwaysPossible(Op O, VT Type) {
  return is_contained({Op::load, Op::store, Op::bitcast}, O) ||
         (!Type.isVector() && is_contained({Op::trunc, Op::zext, Op::sext}, O));
}

/// LLVM converts between floats and an i1 that is a register either not at all,
/// or as if true were always +1.
static bool convertsCondition(Op O, VT Type) {
  return Type == VT::i1 && getInfo(O).TwoTypes &&
         (getDomain(O) == Domain::Float || getSourceDomain(O) == Domain::Float);
}

bool mvtkit::usesVectorFloatUnit(Op O, VT Type) {
  if (!Type.isFloatingPoint())
    return false;
  Op Root = getRoot(O);
  // Such a unit lends these two to scalars as well.
  if (!Type.isVector())
    return Root == Op::minimum || Root == Op::maximum;
  return Root == Op::fcmp ||
         (getInfo(Root).Kind == OpKind::Float &&
          !is_contained(
              {Op::fneg, Op::fabs, Op::copysign, Op::arithmetic_fence}, Root));
}

static std::optional<ImportedAction> readPredicate(const TargetLowering &TLI,
                                                   Op O, VT Type) {
  std::optional<ImportedAction> Compare =
      readAction(TLI, getInfo(O).Base, Type);
  if (O == Op::fcmp_true || O == Op::fcmp_false ||
      (Compare->Act != Action::Legal && Compare->Act != Action::Custom) ||
      TLI.isCondCodeLegalOrCustom(ISD::CondCode(getInfo(O).CondCode),
                                  toMVT(Type)))
    return std::nullopt;
  return {{Action::Expand}};
}

std::optional<ImportedAction> mvtkit::readAction(const TargetLowering &TLI,
                                                 Op O, VT Type) {
  const OpInfo &Info = getInfo(O);
  // AtomicExpand reduces atomics to what the backend has, before any node.
  if (!Info.ISDOpcode || Info.Structural || Info.Kind == OpKind::Atomic ||
      isReachedThroughOthers(O))
    return std::nullopt;
  if (Info.isVariant())
    return readPredicate(TLI, O, Type);
  if (convertsCondition(O, Type))
    return {{Action::Expand}};

  MVT M = toMVT(Type);
  unsigned Node = O == Op::select && Type.isVector() ? unsigned(ISD::VSELECT)
                                                     : Info.ISDOpcode;
  switch (TLI.getOperationAction(Node, M)) {
  case TargetLowering::Legal:
    // ARM calls a strict fma Legal even on a processor that has no fma.
    if (Info.Kind == OpKind::Constrained && !Info.TwoTypes &&
        Info.Base != Op::fcmp &&
        TLI.isOperationExpand(getInfo(Info.Base).ISDOpcode, M))
      return {{Action::Expand}};
    return {{isLegalOnlyByOmission(O, Type) ? Action::Expand : Action::Legal}};
  case TargetLowering::Custom:
    return {{Action::Custom}};
  case TargetLowering::Promote: {
    // LLVM also calls it promotion to work on the same bits in another type.
    VT To = fromMVT(TLI.getTypeToPromoteTo(Node, M));
    bool Widens = To.isInteger() == Type.isInteger() && To.bitsGT(Type) &&
                  To.getVectorElementCount() == Type.getVectorElementCount() &&
                  TLI.isTypeLegal(toMVT(To));
    bool Computes =
        Info.LaneWise && !Info.TwoTypes && Info.Kind != OpKind::Other &&
        Info.Kind != OpKind::Predicated && Info.Kind != OpKind::Constrained;
    if (Widens && Computes && Type.getScalarType() != VT::i1)
      return {{Action::Promote, To}};
    return {{Info.LegalByDefault ? Action::Legal : Action::Expand}};
  }
  case TargetLowering::LibCall:
    if (!Info.LibCall.empty() && !Type.isVector() &&
        Info.Kind != OpKind::Constrained)
      return {{Action::LibCall}};
    break;
  case TargetLowering::Expand:
    break;
  }
  if (isAlwaysPossible(O, Type))
    return std::nullopt;
  for (unsigned StandIn : getStandIns(O))
    if ((StandIn != ISD::SELECT_CC || !Type.isVector()) &&
        TLI.isOperationLegalOrCustom(StandIn, M))
      return {{Action::Legal}};
  return {{Action::Expand}};
}

std::optional<ImportedAction> mvtkit::readAction(const LegalizerInfo &LI, Op O,
                                                 VT Type) {
  // Only on these are all of an opcode's types one and the same.
  const OpInfo &Info = getInfo(O);
  bool IsUniform = Info.Kind == OpKind::Integer || Info.Kind == OpKind::Float ||
                   Info.Kind == OpKind::Transcendental;
  if (!Info.GISelOpcode || !IsUniform || Info.KeyOperand >= 0 ||
      isReachedThroughOthers(O))
    return std::nullopt;
  LLT L = toLLT(Type, DataLayout());
  switch (LI.getAction({Info.GISelOpcode, {L, L}}).Action) {
  case LegalizeActions::Legal:
    return {{Action::Legal}};
  case LegalizeActions::Custom:
    return {{Action::Custom}};
  default:
    return {{Action::Expand}};
  }
}
