//===- Places.h - Where the default convention puts each part -------------===//

#ifndef MVTKIT_LIB_CODEGEN_PLACES_H
#define MVTKIT_LIB_CODEGEN_PLACES_H

#include "mvtkit/Target/Table.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mvtkit {

/// The backend's class with the name of \p File, or null.
const llvm::TargetRegisterClass *
findRegisterClass(const RegisterFile &File,
                  const llvm::TargetRegisterInfo &TRI);

/// Hands out the places for one list of arguments or results.
class Places {
public:
  struct Place {
    /// Unset for a place on the stack.
    llvm::MCRegister Register;
    /// From the stack pointer at the call.
    uint64_t Offset = 0;
    llvm::Align Alignment = {};
  };

  Places(llvm::ArrayRef<llvm::MCPhysReg> Registers,
         const llvm::MachineFunction &MF);

  Place take(const llvm::TargetRegisterClass &Class);
  uint64_t getStackSize() const { return StackSize; }

private:
  llvm::SmallVector<llvm::MCPhysReg, 16> Free;
  const llvm::TargetSubtargetInfo &STI;
  uint64_t StackSize = 0;
};

/// Reports what the default convention cannot do, if \p MF has or makes such a
/// call.
void checkCallForm(const llvm::MachineFunction &MF, bool IsVariadicOrByVal,
                   bool IsMustTail);

} // namespace mvtkit

#endif // MVTKIT_LIB_CODEGEN_PLACES_H
