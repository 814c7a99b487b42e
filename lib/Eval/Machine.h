//===- Machine.h - The evaluator's decoded form, and what runs it ---------===//
//
// A function is decoded once, on its first call, into steps over a frame of
// lanes in which each value and constant has a fixed place.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_FUZZ_EVALUATOR_MACHINE_H
#define MVTKIT_LIB_FUZZ_EVALUATOR_MACHINE_H

#include "Memory.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace mvtkit::fuzz {

/// Where a value's lanes are in a frame.
struct Slot {
  unsigned Offset = 0, Count = 0;
};

/// A decoded instruction.
struct Step {
  enum Kind : uint8_t {
    /// A Scalar step with no flags, whose lanes fit in a machine word.
    Word,
    Scalar,
    LaneWise,
    /// A `getelementptr` with one index, both words.
    Offset,
    Jump,
    Return,
    Call,
    Other
  };
  Kind Does = Other;
  /// Attributes or metadata restrict the operands or the result.
  bool Restricted = false;
  Slot Result;
  /// Its range of Code::Operands.
  unsigned FirstOperand = 0, NumOperands = 0;
  /// The edge of its first successor.
  unsigned FirstEdge = 0;
  /// For Offset.
  uint32_t Stride = 0;
  ScalarOp Op;
  const llvm::Instruction *I = nullptr;
};

/// A way from one block to another, with the copies that stand for the phis.
struct Edge {
  unsigned Target, FirstCopy, NumCopies;
};

/// A decoded function.
struct Code {
  std::vector<Step> Steps;
  std::vector<Slot> Operands;
  std::vector<Edge> Edges;
  /// Pairs of lanes: to and from.
  std::vector<std::pair<unsigned, unsigned>> Copies;
  /// Begins with the arguments.
  std::vector<Lane> Frame;
  bool IsRunning = false;
};

using Lanes = llvm::MutableArrayRef<Lane>;
using LaneList = llvm::SmallVector<Lane, 8>;

/// The operands and the result of the instruction that is running.
struct Values {
  Lane *Frame;
  llvm::ArrayRef<Slot> Operands;
  Lanes Result;

  Lanes operator[](unsigned I) const {
    return {Frame + Operands[I].Offset, Operands[I].Count};
  }
};

/// The operation that \p I does on each lane, or that a reduction folds with.
ScalarOp decodeScalarOp(const llvm::Instruction &I, const llvm::DataLayout &DL);

class Machine : public ScalarUnit {
public:
  Machine(const llvm::Module &M, const EvaluatorOptions &Options);
  const Outcome &run(const llvm::Function &F, const Input &In);

  bool isRunning() const { return Status == Outcome::Returned; }
  unsigned countLanes(llvm::Type *T) const;
  unsigned widthOf(llvm::Type *T) const {
    return DL.getTypeSizeInBits(T->getScalarType());
  }
  uint64_t sizeOf(llvm::TypeSize Size) const {
    return Size.getKnownMinValue() * (Size.isScalable() ? Options.VScale : 1);
  }
  Field fieldOf(llvm::Type *T) const { return {0, widthOf(T), countLanes(T)}; }
  /// The number in \p L. Stops the run if it has none.
  uint64_t require(const Lane &L, const char *What);

  /// Reads and writes a value of any type.
  void load(const Lane &Pointer, llvm::Type *T, Access How, Lane *Result);
  void store(const Lane &Pointer, llvm::Type *T, Access How, const Lane *From);
  /// Returns the old value.
  Lane updateAtomically(llvm::AtomicRMWInst::BinOp Kind, const Lane &Pointer,
                        Access How, const Lane &Operand,
                        const llvm::fltSemantics *Format = nullptr);
  /// Returns the old value, and whether it was \p Expected.
  std::pair<Lane, bool> compareAndSwap(const Lane &Pointer, Access How,
                                       const Lane &Expected, const Lane &New);

  const llvm::Module &M;
  const llvm::DataLayout &DL;
  const EvaluatorOptions Options;
  Memory Mem;

private:
  // Decode.cpp
  Code &decode(const llvm::Function &F);
  void appendConstant(const llvm::Constant *C, std::vector<Lane> &To);
  void decodeStep(const llvm::Instruction &I, Step &S);
  void createGlobals();

  // Machine.cpp
  void call(const llvm::Function &F, llvm::ArrayRef<Lane> Args, Lanes Result);
  void execute(const Code &C, Lane *Frame, Lanes Result);
  unsigned chooseSuccessor(const Step &S, const Values &V);
  bool runOffset(const Step &S, const Values &V);
  void runLaneWise(const Step &S, const Values &V);
  void runCall(const Step &S, const Values &V);
  void restrict(Lanes Value, llvm::Type *T, llvm::AttributeSet Attributes);

  // Instructions.cpp
  void appendWidths(llvm::Type *T, llvm::SmallVectorImpl<unsigned> &Widths);
  void runOther(const Step &S, const Values &V);
  void runAddress(const llvm::GEPOperator &GEP, const Values &V);
  void runLoad(const llvm::LoadInst &Load, const Values &V);
  template <class Visitor>
  void forEachField(llvm::Type *T, uint64_t Offset, Visitor &&Visit);

  // Intrinsics.cpp
  void runIntrinsic(const llvm::IntrinsicInst &I, const ScalarOp &Op,
                    const Values &V);
  bool runPermutation(const llvm::IntrinsicInst &I, const Values &V);
  bool runMaskedAccess(const llvm::IntrinsicInst &I, const Values &V);
  void runReduction(const llvm::IntrinsicInst &I, const ScalarOp &Op,
                    const Values &V);
  /// The lanes that a `vp.*` intrinsic works on.
  LaneList findEnabled(const llvm::VPIntrinsic &I, const Values &V);

  // Library.cpp
  void runLibrary(const llvm::CallBase &Call, llvm::StringRef Name,
                  const Values &V);

  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Code>> Decoded;
  llvm::DenseMap<const llvm::GlobalValue *, uint64_t> Addresses;
  std::vector<const llvm::Function *> Functions;
  const llvm::Instruction *StoppedAt = nullptr;
  uint64_t StepsLeft = 0;
  unsigned Depth = 0;
  std::vector<Lane> Scratch;
  Outcome Last;
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_EVALUATOR_MACHINE_H
