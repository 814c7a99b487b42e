//===- Instance.h - A well-typed instance of any operation ----------------===//

#ifndef MVTKIT_FUZZ_INSTANCE_H
#define MVTKIT_FUZZ_INSTANCE_H

#include "mvtkit/Target/Operation.h"
#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class Function;
class Instruction;
class IRBuilderBase;
class Module;
class Type;
class Value;
} // namespace llvm

namespace mvtkit::fuzz {

/// Adds to \p M a function that does \p O on its arguments and returns the
/// result, or returns null if there is no such operation on \p Type.
///
/// \p Type is the type that rules name. For a conversion it is the source if it
/// can be, and else the result. \p Other, if valid, is the second type of an
/// operation that has one. \p Variant counts through the choices of literal
/// operands; past the last there is no function.
llvm::Function *createInstance(llvm::Module &M, const llvm::Twine &Name, Op O,
                               VT Type, VT Other = {}, unsigned Variant = 0);

/// Makes \p Number the last operand of \p I, or returns false if it cannot be.
bool setLastOperand(llvm::Instruction &I, int64_t Number);

/// What an operand should be for the operation to mean something.
struct Role {
  enum Kind : uint8_t {
    Any,
    Divisor,
    /// From 0 to Limit, both included.
    UpTo,
    /// From -Limit to Limit.
    Near,
    /// Few bits above the lowest Limit.
    Short,
    /// A pointer, or a vector of them, each to a value of `Pointee`.
    Address,
    /// A pointer to the middle of a value of `Pointee`.
    Middle
  };
  Kind Is = Any;
  uint64_t Limit = 0;
  /// With vscale, the limit is Limit * vscale + Slack; else Limit + Slack.
  bool Scalable = false;
  int Slack = 0;
  llvm::Type *Pointee = nullptr;
  llvm::Align Alignment = {};
};

/// Makes the choices that an operation and its type leave open.
class OperandSource {
public:
  virtual ~OperandSource() = default;
  /// A number below \p Count. Zero gives the plainest instance.
  virtual unsigned choose(unsigned Count) = 0;
  /// A scalar type that \p Fits, or null.
  virtual llvm::Type *
  chooseType(llvm::function_ref<bool(llvm::Type *)> Fits) = 0;
  virtual llvm::Value *getOperand(llvm::Type *Type, const Role &Use) = 0;
};

/// The most ordinary scalar type that \p Fits beside \p Key, or null.
llvm::Type *choosePlainType(llvm::Type *Key,
                            llvm::function_ref<bool(llvm::Type *)> Fits);

/// Inserts \p O on \p Type, as createInstance() describes it, and returns its
/// last instruction. If there is no such operation, returns null without asking
/// for any operand.
llvm::Value *buildInstance(llvm::IRBuilderBase &B, Op O, llvm::Type *Type,
                           OperandSource &Source, llvm::Type *Other = nullptr);

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_INSTANCE_H
