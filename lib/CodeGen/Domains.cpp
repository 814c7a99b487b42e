//===- Domains.cpp - The types on which an operation means something ------===//

#include "CodeGen/Domains.h"
#include "llvm/CodeGen/ISDOpcodes.h"

using namespace mvtkit;

Op mvtkit::getRoot(Op O) {
  while (getInfo(O).Base != Op::none)
    O = getInfo(O).Base;
  return O;
}

Domain mvtkit::getDomain(Op O) {
  switch (O = getRoot(O)) {
  case Op::fcmp:
  case Op::uitofp:
  case Op::sitofp:
  case Op::fptrunc:
  case Op::fpext:
  case Op::fptrunc_round:
  case Op::convert_from_fp16:
    return Domain::Float;
  case Op::icmp:
  case Op::stepvector:
  case Op::vscale:
  case Op::get_active_lane_mask:
  case Op::cttz_elts:
    return Domain::Integer;
  case Op::bitcast:
    return Domain::Any;
  default:
    break;
  }
  switch (getInfo(O).Kind) {
  case OpKind::Integer:
  case OpKind::Conversion:
    return Domain::Integer;
  case OpKind::Float:
  case OpKind::Transcendental:
    return Domain::Float;
  default:
    return Domain::Any;
  }
}

Domain mvtkit::getSourceDomain(Op O) {
  switch (getRoot(O)) {
  case Op::bitcast:
    return Domain::Any;
  case Op::trunc:
  case Op::zext:
  case Op::sext:
  case Op::uitofp:
  case Op::sitofp:
  case Op::inttoptr:
  case Op::convert_from_fp16:
    return Domain::Integer;
  default:
    return Domain::Float;
  }
}

bool mvtkit::converts(Op O, VT To, VT From) {
  if (O == Op::bitcast)
    return To.bitsEq(From);
  if (!isInDomain(To, getDomain(O)) || !isInDomain(From, getSourceDomain(O)) ||
      To.getVectorElementCount() != From.getVectorElementCount())
    return false;
  switch (getRoot(O)) {
  case Op::trunc:
  case Op::fptrunc:
  case Op::fptrunc_round:
    return To.bitsLT(From);
  case Op::zext:
  case Op::sext:
  case Op::fpext:
    return To.bitsGT(From);
  default:
    return true;
  }
}

bool mvtkit::isKeyedOnSource(Op O) {
  return llvm::is_contained({Op::uitofp, Op::sitofp, Op::lround, Op::llround,
                             Op::lrint, Op::llrint, Op::convert_to_fp16},
                            getRoot(O));
}

Op mvtkit::getPredicate(unsigned CondCode, bool IsFloat) {
  using namespace llvm::ISD;
  if (IsFloat && CondCode >= SETEQ && CondCode <= SETNE)
    CondCode = CondCode == SETNE ? unsigned(SETUNE) : CondCode - SETEQ + SETOEQ;
  return getOpForCondCode(CondCode, IsFloat);
}

bool mvtkit::appliesTo(Op O, VT T) {
  const OpInfo &Info = getInfo(O);
  if (!isInDomain(T, isKeyedOnSource(O) ? getSourceDomain(O) : getDomain(O)))
    return false;
  if (getRoot(O) == Op::bswap && T.getScalarSizeInBits() % 16)
    return false;
  if (O == Op::vscale || Info.Kind == OpKind::Atomic)
    return !T.isVector();
  bool NeedsVector =
      Info.Kind == OpKind::Reduction || Info.Kind == OpKind::Vector ||
      Info.Kind == OpKind::Predicated || Info.Name.starts_with("masked_") ||
      Info.Name.starts_with("vector_");
  return T.isVector() || !NeedsVector;
}

Action mvtkit::getBestAction(const Target &T, Op O, VT Type) {
  Action Best = T.getAction(O, Type);
  // LLVM cannot expand what only moves a value.
  if (!getInfo(O).Structural && getInfo(O).Kind != OpKind::Memory &&
      T.getOutcome({O, Type}) == Action::Defer)
    return Action::Expand;
  if (const Rule *R = T.findRuleWithFlags(O, Type); R && Best != Action::Custom)
    Best = R->Act;
  for (int64_t Number : T.getConstants(O, Type)) {
    llvm::APInt Constant(64, Number, /*isSigned=*/true);
    Action A = T.getAction({O, Type, {}, &Constant});
    if (A == Action::Custom || (A == Action::Legal && Best != Action::Custom))
      Best = A;
  }
  return Best;
}
