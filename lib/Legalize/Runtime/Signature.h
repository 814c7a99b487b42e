//===- Signature.h - Signatures in legal parts ----------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_SIGNATURE_H
#define MVTKIT_LIB_LEGALIZE_SIGNATURE_H

#include "Legalize/Core/Builder.h"

namespace mvtkit::lowering {

/// How the arguments and the result of one function type are passed.
///
/// Each value becomes its parts, lowest first; a value in Memory becomes a
/// pointer to a copy. Parts beyond the table's limit lie in a block that the
/// last argument points to. A result beyond the limit is written through a new
/// first argument. Variadic arguments stay as they are.
class Signature {
public:
  /// \p Parts has the feature set of the whole module. With \p Keep, the type
  /// stays, with glue on both sides.
  Signature(Builder &Parts, llvm::FunctionType *Old, bool Keep);

  llvm::FunctionType *const Old;
  llvm::FunctionType *type() const { return New; }
  bool usesMemory() const { return UsesMemory; }
  bool returnsInMemory() const { return ReturnsInMemory; }
  /// The first of the new parameters that stand for parameter \p I.
  unsigned position(unsigned I) const { return Starts[I]; }
  /// Whether parameter \p I is passed in the block.
  bool overflows(unsigned I) const { return Starts[I] >= NumDirect; }

  /// The attributes that still hold, for a function or call with \p NumArgs.
  llvm::AttributeList lower(llvm::AttributeList Attrs, unsigned NumArgs) const;

  /// \name In the caller
  /// @{
  /// The new arguments, for the fixed ones among \p Args. With \p Tail, the
  /// caller has this signature too, and hands on the memory that it was given.
  llvm::SmallVector<llvm::Value *, 8> pass(Builder &B, llvm::ArrayRef<Val> Args,
                                           llvm::AttributeList Attrs,
                                           bool Tail = false) const;
  Val receiveResult(Builder &B, llvm::CallBase &Call,
                    llvm::AttributeList Attrs) const {
    return receiveResult(
        B, &Call, Call.arg_empty() ? nullptr : Call.getArgOperand(0), Attrs);
  }
  /// Likewise from what was \p Returned, or else written to the \p First
  /// argument.
  Val receiveResult(Builder &B, llvm::Value *Returned, llvm::Value *First,
                    llvm::AttributeList Attrs) const;
  /// All of a call that the program did not have.
  Val call(Builder &B, llvm::Value *Callee, llvm::ArrayRef<Val> Args,
           llvm::AttributeList Attrs, llvm::CallingConv::ID CC) const;
  /// @}

  /// \name In the callee
  /// @{
  llvm::SmallVector<Val, 8> receive(Builder &B,
                                    llvm::AttributeList Attrs) const;
  /// What to return for \p V, if anything.
  llvm::Value *passResult(Builder &B, Val V, llvm::AttributeList Attrs) const;
  /// @}

private:
  /// Null for a value that is passed as it is.
  const Shape *shapeOf(llvm::Type *Type) const;
  void addParts(llvm::Type *Type,
                llvm::SmallVectorImpl<llvm::Type *> &To) const;

  /// The parts that the function at hand was given, those in the block too.
  llvm::SmallVector<llvm::Value *, 8> incoming(Builder &B) const;

  Builder &Parts;
  bool Keep;
  llvm::FunctionType *New;
  /// For each parameter, and for the end, the number of parts before it.
  llvm::SmallVector<unsigned, 8> Starts;
  llvm::SmallVector<llvm::Type *, 4> ResultParts;
  /// The parts that are arguments, and the block with the others.
  unsigned NumDirect;
  llvm::StructType *Overflow = nullptr;
  llvm::SmallVector<llvm::Type *, 0> Spilled;
  bool ReturnsInMemory = false, UsesMemory = false;
};

llvm::FunctionType *getType(llvm::ArrayRef<Val> Args, const Shape &Result);

/// Gives \p I line 0 if it has no location, which the verifier wants on each
/// call that could be inlined.
void locateNowhere(llvm::Instruction &I);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_SIGNATURE_H
