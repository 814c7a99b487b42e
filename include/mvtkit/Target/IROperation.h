//===- IROperation.h - From an instruction to its operation ---------------===//

#ifndef MVTKIT_TARGET_IROPERATION_H
#define MVTKIT_TARGET_IROPERATION_H

#include "mvtkit/Target/Operation.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include <array>

namespace mvtkit {

namespace detail {
/// The rows by LLVM's numbers. The intrinsics of targets come after all others.
struct IROpTables {
  std::array<Op, llvm::Instruction::OtherOpsEnd> ByOpcode;
  std::array<Op, llvm::CmpInst::LAST_ICMP_PREDICATE + 1> ByPredicate;
  std::array<Op, llvm::AtomicRMWInst::LAST_BINOP + 1> ByUpdate;
  std::array<Op, 1024> ByIntrinsic;
};
extern const IROpTables IROps;
} // namespace detail

inline Op getOpForOpcode(unsigned Opcode) {
  const auto &Rows = detail::IROps.ByOpcode;
  return Opcode < Rows.size() ? Rows[Opcode] : Op::none;
}

inline Op getOpForIntrinsic(llvm::Intrinsic::ID ID) {
  const auto &Rows = detail::IROps.ByIntrinsic;
  return ID < Rows.size() ? Rows[ID] : Op::none;
}

inline Op getOp(llvm::CmpInst::Predicate P) {
  const auto &Rows = detail::IROps.ByPredicate;
  return P < Rows.size() ? Rows[P] : Op::none;
}

inline Op getOp(llvm::AtomicRMWInst::BinOp Kind) {
  const auto &Rows = detail::IROps.ByUpdate;
  return Kind < Rows.size() ? Rows[Kind] : Op::none;
}

/// The most specific row for \p I: `icmp_ult`, and not `icmp`. Op::call is a
/// plain call, and Op::none an intrinsic that has no row.
inline Op getOp(const llvm::Instruction &I) {
  if (const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I)) {
    const llvm::Function *Callee = Call->getCalledFunction();
    return Callee && Callee->isIntrinsic()
               ? getOpForIntrinsic(Callee->getIntrinsicID())
               : Op::call;
  }
  if (const auto *Compare = llvm::dyn_cast<llvm::CmpInst>(&I))
    return getOp(Compare->getPredicate());
  if (const auto *Update = llvm::dyn_cast<llvm::AtomicRMWInst>(&I))
    return getOp(Update->getOperation());
  return detail::IROps.ByOpcode[I.getOpcode()];
}

} // namespace mvtkit

#endif // MVTKIT_TARGET_IROPERATION_H
