//===- Platform.h - A table on one triple and data layout -----------------===//
//
// What the table says comes first. The rest follows from the data layout, and
// from what targets/Platforms.def knows of the triple.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALITY_PLATFORM_H
#define MVTKIT_LIB_LEGALITY_PLATFORM_H

#include "mvtkit/Target/Target.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mvtkit {

struct Platform {
  Platform(const Target &T, const llvm::Module &M);

  /// Whether the module is for the table's own architecture, so that no code
  /// with another ABI can be linked with it.
  bool IsOwn = false;
  /// The most that a stack slot can be aligned without the backend's help.
  llvm::Align StackAlignment;

  /// The sizes of int and long, and of the result of a routine that compares.
  unsigned IntBits = 32, LongBits = 32, CompareBits = 0;
  VT Double = VT::f64, LongDouble = VT::f64;
  /// For a table that does not say: float and double may be rounded late.
  bool HasExcessPrecision = false;
  /// A program can set a rounding mode, or test for exceptions.
  bool HasFloatEnvironment = false;
  /// The backend reads the rounding mode for `llvm.get.rounding`.
  bool TellsRoundingMode = false;

  /// The linker keeps one of several equal definitions.
  bool MergesDefinitions = true;
  /// The loader compares each function with its debug type.
  bool ChecksDebugTypes = false;
  /// The ABI covers only signatures that are legal as they are.
  bool LeavesABIOpen = false;

  /// Routines have their standard names, whatever LLVM lists.
  bool HasStandardNames = false;
  /// A routine takes the address of an i128, and returns one as <2 x i64>.
  bool PassesWideIntegersByAddress = false;
  bool PassesHalfAsInteger = false;
};

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALITY_PLATFORM_H
