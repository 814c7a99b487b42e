//===- Places.cpp - Where the default convention puts each part -----------===//

#include "CodeGen/Places.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;
using namespace mvtkit;

const TargetRegisterClass *
mvtkit::findRegisterClass(const RegisterFile &File,
                          const TargetRegisterInfo &TRI) {
  for (const TargetRegisterClass *Class : TRI.regclasses())
    if (TRI.getRegClassName(Class) == File.Name)
      return Class;
  return nullptr;
}

Places::Places(ArrayRef<MCPhysReg> Registers, const MachineFunction &MF)
    : Free(Registers), STI(MF.getSubtarget()) {}

Places::Place Places::take(const TargetRegisterClass &Class) {
  const TargetRegisterInfo &TRI = *STI.getRegisterInfo();
  if (const auto *Found =
          find_if(Free, [&](MCPhysReg R) { return Class.contains(R); });
      Found != Free.end()) {
    MCPhysReg Taken = *Found;
    erase_if(Free, [&](MCPhysReg R) { return TRI.regsOverlap(R, Taken); });
    return {Taken};
  }
  Align Alignment = std::min(Align(bit_ceil(TRI.getSpillSize(Class))),
                             STI.getFrameLowering()->getStackAlign());
  uint64_t Offset = alignTo(StackSize, Alignment);
  StackSize = Offset + TRI.getSpillSize(Class);
  return {{}, Offset, Alignment};
}

void mvtkit::checkCallForm(const MachineFunction &MF, bool IsVariadicOrByVal,
                           bool IsMustTail) {
  const Function &F = MF.getFunction();
  if (IsMustTail)
    F.getContext().diagnose(DiagnosticInfoUnsupported(
        F, "the default calling convention has no 'musttail' calls"));
  else if (IsVariadicOrByVal)
    F.getContext().diagnose(DiagnosticInfoUnsupported(
        F, "the default calling convention takes only plain arguments; give "
           "TablePassConfig 'Calls::Default'"));
}
