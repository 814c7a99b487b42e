//===- Opcodes.cpp - Generic opcodes as a table's operations --------------===//

#include "CodeGen/GlobalISel/Opcodes.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "llvm/CodeGen/TargetOpcodes.h"

using namespace llvm;
using namespace llvm::TargetOpcode;
using namespace mvtkit;

static std::optional<Op> getGoverningOp(unsigned Opcode) {
  switch (Opcode) {
  case G_ZEXTLOAD:
  case G_SEXTLOAD:
    return Op::load;
  case G_UMULH:
    return Op::umul_high;
  case G_SMULH:
    return Op::smul_high;
  case G_ANYEXT:
  case G_CONSTANT:
  case G_FCONSTANT:
  case G_IMPLICIT_DEF:
  case G_CONSTANT_FOLD_BARRIER:
  case G_BRCOND:
  case G_BUILD_VECTOR:
  case G_SPLAT_VECTOR:
  case G_CONCAT_VECTORS:
  case G_ATOMIC_CMPXCHG:
    return Op::none;
  default:
    if (Op O = getOpForGISel(Opcode); O != Op::none)
      return O;
    return std::nullopt;
  }
}

std::optional<GenericOpcode> GenericOpcode::find(unsigned Opcode) {
  if (std::optional<Op> O = getGoverningOp(Opcode))
    return GenericOpcode{Opcode, *O};
  return std::nullopt;
}

unsigned GenericOpcode::getKeyIndex() const {
  OpKind Kind = getInfo(O).Kind;
  if (Kind == OpKind::Reduction)
    return Opcode == G_VECREDUCE_SEQ_FADD || Opcode == G_VECREDUCE_SEQ_FMUL ? 2
                                                                            : 1;
  return Kind == OpKind::Compare ||
         is_contained({Op::ctlz, Op::cttz, Op::ctpop, Op::scmp, Op::ucmp,
                       Op::is_fpclass, Op::extractelement, Op::ptrmask},
                      O);
}

bool GenericOpcode::isCondition(unsigned Index) const {
  if (getInfo(O).Kind == OpKind::Compare || O == Op::is_fpclass ||
      Opcode == G_BRCOND)
    return Index == 0;
  return Index == 1 &&
         (O == Op::select || O == Op::cmpxchg || getInfo(O).ReportsOverflow);
}

Domain GenericOpcode::getDomainOf(unsigned Index) const {
  if (Opcode == G_CONSTANT || Opcode == G_FCONSTANT)
    return Opcode == G_CONSTANT ? Domain::Integer : Domain::Float;
  if (getInfo(O).TwoTypes)
    return Index ? getSourceDomain(O) : getDomain(O);
  bool IsExponent =
      Index == 1 && is_contained({Op::ldexp, Op::frexp, Op::powi}, O);
  return IsExponent || isCondition(Index) ? Domain::Integer : getDomain(O);
}

VT GenericOpcode::getType(const mvtkit::Target &T, LLT Type,
                          unsigned Index) const {
  VT Int = fromLLT(Type);
  VT Float = getFloatLike(Int);
  switch (Int.isInteger() ? getDomainOf(Index) : Domain::Integer) {
  case Domain::Integer:
    return Int;
  case Domain::Float:
    return Float;
  case Domain::Any:
    return !T.isRegisterType(Int) && T.isRegisterType(Float) ? Float : Int;
  }
  llvm_unreachable("covered switch");
}

bool GenericOpcode::hasLibcall(unsigned Bits) const {
  const OpInfo &Info = getInfo(O);
  if (Info.Kind == OpKind::Atomic)
    return is_contained({Op::atomicrmw_xchg, Op::atomicrmw_add,
                         Op::atomicrmw_sub, Op::atomicrmw_and, Op::atomicrmw_or,
                         Op::atomicrmw_xor},
                        O);
  if (Info.Kind == OpKind::Integer)
    return (O == Op::mul || (Info.divides() && Info.Opcode)) &&
           is_contained({32u, 64u, 128u}, Bits);
  if (Info.TwoTypes)
    return !Info.LibCall.empty() && Info.Kind != OpKind::Constrained;
  return is_contained({32u, 64u, 80u, 128u}, Bits) &&
         (O == Op::fcmp ||
          (!Info.LibCall.empty() && Info.Kind != OpKind::Constrained &&
           !is_contained(
               {Op::fabs, Op::copysign, Op::minimum, Op::maximum, Op::frexp},
               O)));
}

bool GenericOpcode::hasLowering() const {
  switch (Opcode) {
  case G_ADD:
  case G_SUB:
  case G_MUL:
  case G_SDIV:
  case G_UDIV:
  case G_AND:
  case G_OR:
  case G_XOR:
  case G_SHL:
  case G_LSHR:
  case G_ASHR:
  case G_ICMP:
  case G_FCMP:
  case G_FCANONICALIZE:
    return false;
  default:
    const OpInfo &Info = getInfo(O);
    return Info.Kind == OpKind::Integer
               ? !is_contained(Info.operands(), OperandRole::Scale)
               : Info.LibCall.empty() ||
                     is_contained(
                         {Op::fabs, Op::copysign, Op::minimum, Op::maximum}, O);
  }
}
