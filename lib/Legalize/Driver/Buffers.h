//===- Buffers.h - Phis of huge integers without copies -------------------===//
//
// Such a phi, and a result that goes to one, lies in a *buffer*: a stack slot
// that is reached through a pointer variable. The variables always point to
// distinct slots. An edge moves a value that dies there by trading pointers:
//
//   %a = phi [ ..., %b ]       in A         on the back edge,
//   %b = phi [ ..., %sum ]     in B         A, B, C = B, C, A
//   %sum = add %a, %b          in C
//
// It copies only a value that lives on, or that is in no buffer. In the end the
// variables become phis of pointers.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_BUFFERS_H
#define MVTKIT_LIB_LEGALIZE_BUFFERS_H

#include "Legalize/Driver/Lifetimes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mvtkit::lowering {

/// Whether \p Ty is a scalar integer that lives in memory.
bool isHuge(Builder &B, llvm::Type *Ty);

class Buffers {
public:
  Buffers(Builder &B, const Lifetimes &Live) : B(B), Live(Live) {}

  /// Chooses the phis of \p F that get buffers. \p Isolate gives an edge to one
  /// a block of its own.
  void prepare(llvm::Function &F,
               llvm::function_ref<void(llvm::Instruction &Terminator,
                                       llvm::BasicBlock *To)>
                   Isolate);
  bool holds(const llvm::PHINode &Phi) const { return Phis.contains(&Phi); }
  /// Buffers of one class stand in for one another.
  unsigned sizeClass(llvm::Type *Ty) const;

  /// A buffer that is \p I's for as long as it lives.
  Val take(llvm::Instruction &I);
  /// \p V with a copy for each buffer in it, since a buffer has one owner.
  Val withoutBuffers(Val V);
  /// Moves the inputs of all phis, for which \p Get gives the handles.
  void connect(llvm::function_ref<Val(llvm::Value *)> Get);
  /// Replaces the variables, once the function is whole again.
  void finish();

private:
  struct Buffer {
    llvm::AllocaInst *Variable, *Slot;
    llvm::Instruction *Owner;
  };
  struct Tenant {
    llvm::AllocaInst *Variable;
    llvm::Instruction *Owner;
  };
  /// A phi, and its input on one edge.
  using Input = std::pair<llvm::PHINode *, llvm::Value *>;

  Val pointerIn(llvm::AllocaInst *Variable);
  /// Moves the inputs of the phis of one class on one edge.
  void moveInputs(llvm::ArrayRef<Input> Inputs,
                  llvm::function_ref<Val(llvm::Value *)> Get);

  Builder &B;
  const Lifetimes &Live;
  llvm::DenseSet<const llvm::PHINode *> Phis;
  llvm::MapVector<unsigned, llvm::SmallVector<Buffer>> Classes;
  /// By the pointer that take() gave.
  llvm::DenseMap<llvm::Value *, Tenant> Tenants;
  /// The phis that have taken a buffer, with its variable.
  llvm::MapVector<llvm::PHINode *, llvm::AllocaInst *> Homes;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_BUFFERS_H
