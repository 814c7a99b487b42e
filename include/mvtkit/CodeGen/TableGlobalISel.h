//===- TableGlobalISel.h - Calls, banks and selection from a table --------===//

#ifndef MVTKIT_CODEGEN_TABLEGLOBALISEL_H
#define MVTKIT_CODEGEN_TABLEGLOBALISEL_H

#include "mvtkit/CodeGen/CallingConvention.h"
#include "mvtkit/CodeGen/TableLegalizerInfo.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelector.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include <deque>

namespace mvtkit {

/// TablePassConfig hands over each operation that IR lacks as a call. Builds
/// \p Call, and returns true, if it is one. A CallLowering of your own must ask
/// this first.
bool lowerOperationCall(const TableLegalizerInfo &Rules,
                        llvm::MachineIRBuilder &B,
                        const llvm::CallLowering::CallLoweringInfo &Call);

/// Lowers calls, arguments and returns by a CallingConvention.
class TableCallLowering : public llvm::CallLowering {
public:
  TableCallLowering(const llvm::TargetLowering &TLI,
                    const TableLegalizerInfo &Rules,
                    const CallingConvention &Calls)
      : CallLowering(&TLI), Rules(Rules), Calls(Calls) {}

  using CallLowering::lowerCall;
  using CallLowering::lowerReturn;
  bool canLowerReturn(llvm::MachineFunction &MF, llvm::CallingConv::ID ID,
                      llvm::SmallVectorImpl<BaseArgInfo> &Outs,
                      bool) const override;
  bool lowerFormalArguments(llvm::MachineIRBuilder &B, const llvm::Function &F,
                            llvm::ArrayRef<llvm::ArrayRef<llvm::Register>> Args,
                            llvm::FunctionLoweringInfo &FLI) const override;
  bool lowerCall(llvm::MachineIRBuilder &B,
                 CallLoweringInfo &Call) const override;
  bool lowerReturn(llvm::MachineIRBuilder &B, const llvm::Value *Result,
                   llvm::ArrayRef<llvm::Register> Fields,
                   llvm::FunctionLoweringInfo &FLI) const override;
  bool enableBigEndian() const override { return true; }

private:
  const TableLegalizerInfo &Rules;
  CallingConvention Calls;
};

namespace detail {
/// What RegisterBankInfo's constructor is given.
struct Banks {
  Banks(const Table &T, const llvm::TargetRegisterInfo &TRI);
  std::deque<llvm::RegisterBank> Storage;
  llvm::SmallVector<const llvm::RegisterBank *> Pointers;
  llvm::SmallVector<const llvm::TargetRegisterClass *> Classes;
  llvm::SmallVector<unsigned> Widths;
};
} // namespace detail

/// A bank for each register file, with its name. Where an integer and a float
/// have one size, the operation chooses, or else the value's other uses.
class TableRegisterBankInfo : private detail::Banks,
                              public llvm::RegisterBankInfo {
public:
  /// Each file needs a register class of its name. \p T must outlive this.
  TableRegisterBankInfo(const Target &T, const llvm::TargetRegisterInfo &TRI);

  const llvm::TargetRegisterClass &
  getClass(const llvm::RegisterBank &Bank) const {
    return *Classes[Bank.getID()];
  }
  const llvm::RegisterBank &
  getRegBankFromRegClass(const llvm::TargetRegisterClass &Class,
                         llvm::LLT) const override;
  const InstructionMapping &
  getInstrMapping(const llvm::MachineInstr &MI) const override;

private:
  const llvm::RegisterBank &getBank(VT Type) const;
  const llvm::RegisterBank *findDemand(const llvm::MachineOperand &Operand,
                                       unsigned Depth) const;

  const Target &T;
  const llvm::TargetRegisterInfo &TRI;
};

/// A selector for the patterns that `-gen-global-isel` imports. Those know only
/// MVTs, and no pointers. So before selection each value takes its carrier's
/// type, a pointer that of an integer, and each bank keeps apart the types that
/// then look alike: `i32` in the file for `i24` is that type.
class TableInstructionSelector : public llvm::InstructionSelector {
public:
  explicit TableInstructionSelector(const TableRegisterBankInfo &Banks)
      : Banks(Banks) {}

  void setupMF(llvm::MachineFunction &MF, llvm::GISelValueTracking *Tracking,
               llvm::CodeGenCoverage *Coverage, llvm::ProfileSummaryInfo *PSI,
               llvm::BlockFrequencyInfo *BFI) override;
  /// Tries the patterns, and then what needs no instruction: copies, phis,
  /// freezes and the like. An override should pass on what it leaves alone.
  bool select(llvm::MachineInstr &MI) override;

protected:
  /// `-gen-global-isel` defines this.
  virtual bool selectImpl(llvm::MachineInstr &MI,
                          llvm::CodeGenCoverage &Coverage) const = 0;

  /// The integer that a memory instruction's \p Address is made of, less a
  /// constant that \p Fits.
  std::pair<llvm::Register, int64_t>
  splitAddress(llvm::Register Address,
               llvm::function_ref<bool(int64_t)> Fits) const;

private:
  const TableRegisterBankInfo &Banks;
};

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_TABLEGLOBALISEL_H
