//===- Walk.h - The walk over one function --------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_WALK_H
#define MVTKIT_LIB_LEGALIZE_WALK_H

#include "Legalize/Driver/Fusion.h"
#include "Legalize/Driver/Module.h"
#include "llvm/ADT/MapVector.h"

namespace llvm {
class GCResultInst;
class GCStatepointInst;
} // namespace llvm

namespace mvtkit::lowering {

/// Visits a function's illegal instructions in reverse post-order, so that each
/// operand has its handle before it is used. Legal instructions stay as they
/// are.
class Walk {
public:
  Walk(ModuleLegalizer &Owner, const Job &J);

  /// Returns whether anything changed.
  bool legalize();
  /// Gives a helper its body.
  void build();

private:
  bool needsWork();
  void collect();
  /// Asks LLVM for known bits, while the function is still as it was written.
  void analyze();
  /// \p V with what analyze() found out about \p Old.
  Val withAnalysis(llvm::Value &Old, Val V) const;
  void receiveArguments();
  void visit(llvm::Instruction &I);
  void visitPhis(llvm::ArrayRef<llvm::Instruction *> Block);
  /// By a predecessor's terminator and a constant, the constant's leaves.
  using EdgeConstants =
      llvm::DenseMap<std::pair<llvm::Instruction *, llvm::Value *>,
                     llvm::ArrayRef<Val>>;
  EdgeConstants writeEdgeConstants();
  /// The leaves of a phi's input, with any code for them before \p Position.
  llvm::ArrayRef<Val> flattenAt(llvm::Instruction &Position, llvm::Value *In);
  /// The partial register in which \p Phi is best kept, or null.
  const Shape *findAccumulator(llvm::PHINode &Phi);
  void fillWhole(llvm::PHINode &Old, llvm::PHINode &New);
  void fillPhis();
  void finish();

  /// The handle for an operand.
  Val get(llvm::Value *V);
  /// Likewise, in a block that may not come after the last such call's.
  Val getAnew(llvm::Value *V);
  Val getConstant(llvm::Constant *C);
  /// The limbs of a legal value in a partial register.
  Val getPartial(llvm::Value *V, const Shape &S);
  /// Records that \p V stands for \p Old from now on.
  void define(llvm::Value &Old, Val V);
  void definePartial(llvm::Value &Old, Val V);
  /// Takes a terminator out of its block; it is erased with the others.
  void detach(llvm::Instruction &Terminator);

  /// Returns the handle for the result, if there is one. Sets Stays if \p I was
  /// changed in place.
  Val lower(llvm::Instruction &I);
  Val lowerComputation(llvm::Instruction &I, Op O);
  /// Lowers a minimum of a maximum as one, or returns null.
  Val lowerClamp(llvm::Instruction &I, const Shape &S);
  /// Computes a quotient and its remainder together, or returns null.
  Val lowerDivisionPair(llvm::Instruction &I, Op O, Val Dividend, Val Divisor);
  Val lowerAddress(llvm::GetElementPtrInst &GEP);
  Val lowerAlloca(llvm::AllocaInst &Alloca);
  Val lowerShuffle(llvm::ShuffleVectorInst &Shuffle);
  /// Whether the user of \p Insert takes its lane from it, and not its result.
  bool isBuiltLater(llvm::InsertElementInst &Insert);
  /// Lowers the last of a chain of such instructions, or returns null.
  Val lowerInsertions(llvm::InsertElementInst &Last);
  Val lowerInsertValue(llvm::InsertValueInst &Insert);
  void lowerSwitch(llvm::SwitchInst &Switch);
  /// Returns whether it replaced the branch that uses \p Compare.
  bool lowerBranchOn(llvm::ICmpInst &Compare);
  Val lowerCall(llvm::CallBase &Call);
  /// The intrinsic returns for its caller, and so must have its result type.
  void lowerDeoptimize(llvm::CallInst &Call);
  Val lowerStatepoint(llvm::GCStatepointInst &Statepoint);
  Val lowerStatepointResult(llvm::GCResultInst &Result);
  void checkPatchpoint(llvm::IntrinsicInst &Call);
  /// Inserts a call or an invoke like \p Old, with its operand bundles.
  llvm::CallBase *insertLike(llvm::CallBase &Old, llvm::FunctionCallee Callee,
                             llvm::ArrayRef<llvm::Value *> Args);
  void lowerReturn(llvm::ReturnInst &Return);
  /// Leaves \p I in place, with glue for its operands and result.
  Val keep(llvm::Instruction &I);
  Val lowerOtherIntrinsic(llvm::IntrinsicInst &I);
  /// Likewise where a rule keeps it whole.
  Val keepComputation(llvm::Instruction &I);
  /// Whether \p V is still there as the program has it, and may stay so.
  bool isWhole(llvm::Value *V);
  /// Whether some user of the deferred \p I will ask for its parts.
  bool isWantedInParts(llvm::Instruction &I) const;
  /// Moves the builder to where the result of \p I first exists.
  void moveAfter(llvm::Instruction &I);
  /// Returns a new block that leads to \p To, for the caller to send all edges
  /// from \p Terminator through. The phis learn of it in followDetours(), so
  /// that one with many inputs is searched only once.
  llvm::BasicBlock *addDetour(llvm::Instruction &Terminator,
                              llvm::BasicBlock *To);
  void followDetours();
  /// The block for new branches to take in place of the edges from
  /// \p Terminator to \p To.
  llvm::BasicBlock *routeTo(llvm::Instruction &Terminator,
                            llvm::BasicBlock *To);
  /// Adds such a block and sends the edges through it.
  llvm::BasicBlock *isolateEdges(llvm::Instruction &Terminator,
                                 llvm::BasicBlock *To);

  ModuleLegalizer &Owner;
  const Job &J;
  llvm::Function &F;
  Builder &B;
  /// The function's signature and attributes as the program had them.
  const Signature *Sig = nullptr;
  llvm::AttributeList Attrs;

  std::vector<llvm::Instruction *> Illegal, Replaced;
  llvm::DenseMap<llvm::Value *, Val> Values;
  llvm::DenseMap<llvm::Value *, Facts> Analyzed;
  /// The results that an earlier instruction has computed along with its own.
  llvm::SmallDenseMap<llvm::Instruction *, Val> Byproducts;
  /// The instructions for which isBuiltLater() held.
  llvm::SmallPtrSet<llvm::Value *, 4> Unbuilt;
  /// The constant expressions of the instruction at hand.
  llvm::SmallDenseMap<llvm::Constant *, Val> Expressions;
  struct PendingPhi {
    llvm::PHINode *Phi;
    Val Parts;
    /// What each incoming value must have in its spare bits.
    Extension Kind;
  };
  llvm::SmallVector<PendingPhi, 0> Phis;
  /// Phis that are deferred or in partial registers, each with the one that it
  /// stands for or is.
  llvm::SmallVector<std::pair<llvm::PHINode *, llvm::PHINode *>, 0> WholePhis;
  llvm::DenseMap<llvm::Instruction *, llvm::Value *> Funclets;
  Lifetimes Live;
  Buffers Pool;
  Fusion Fused;
  /// By destination and former source, the branch that ends each detour.
  llvm::MapVector<
      llvm::BasicBlock *,
      llvm::SmallDenseMap<llvm::BasicBlock *, llvm::Instruction *, 2>>
      Detours;
  /// Of each rewritten statepoint: its signature, and its first argument.
  llvm::SmallDenseMap<llvm::Value *,
                      std::pair<const Signature *, llvm::Value *>, 1>
      Statepoints;
  /// The blocks that loops go back to, once they are needed.
  std::optional<llvm::SmallPtrSet<const llvm::BasicBlock *, 8>> Headers;
  /// The call that the next return must follow.
  llvm::CallBase *TailCall = nullptr;
  bool Stays = false;
};

/// Points the debug records that use \p Old at the parts of \p New.
void describeParts(llvm::Value &Old, Val New);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_WALK_H
