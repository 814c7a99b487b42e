//===- Builder.h - The legalizing builder ---------------------------------===//
//
// Takes operations on handles of any type, and either emits them, where the
// table has them, or recurses downward: aggregates flatten, vectors go slice by
// slice, floats go to wider floats or to integers, and integers go to limbs. It
// never creates an illegal instruction, except glue.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_BUILDER_H
#define MVTKIT_LIB_LEGALIZE_BUILDER_H

#include "Legality/Legality.h"
#include "Legalize/Core/Val.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/FMF.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Allocator.h"
#include <functional>

namespace mvtkit::lowering {

class Host;
struct Request;

/// Builds legal IR for one feature set and, on a table without scalable
/// registers, one vscale.
class Builder {
public:
  Builder(Host &Owner, const Target &T, unsigned VScale);

  Host &Owner;
  llvm::Module &M;
  const llvm::DataLayout &DL;
  const Target &T;
  Legality Rules;
  /// What scalable types are multiplied by to become fixed ones; 0 where the
  /// table has scalable registers.
  const unsigned VScale;
  /// The same, for code that depends on it.
  unsigned assumeVScale();

  /// Given to each floating-point instruction that emit() creates.
  llvm::FastMathFlags FMF;
  /// Given to each new instruction.
  llvm::DebugLoc Location;
  /// The funclet pad that new calls belong to, if any.
  llvm::Value *Funclet = nullptr;
  /// The table's rewrites that are being built, outermost first.
  llvm::SmallVector<const Formula *, 4> Rewriting;
  /// Whether the code is for a helper, and for a Rival record.
  bool InHelper = false, InRival = false;

  /// \name Shapes
  /// @{
  const Shape &shape(VT Type);
  const Shape &shape(llvm::Type *Type) {
    auto &Recent = RecentShapes[uintptr_t(Type) / 8 % std::size(RecentShapes)];
    if (Recent.first != Type)
      Recent = {Type, &findShape(Type)};
    return *Recent.second;
  }
  const Shape &integer(unsigned Bits) { return shape(VT::getIntegerVT(Bits)); }
  const Shape &structOf(llvm::ArrayRef<const Shape *> Fields);
  /// The widest scalar integer register.
  const Shape &word() const { return *Word; }
  /// The integer that counts lanes and limbs.
  const Shape &index() const { return *IndexShape; }
  /// The pointer to a stack slot.
  const Shape &slotPointer();
  /// @}

  /// \name Handles
  /// @{
  /// Wraps a legal value, or the slot of a Memory shape.
  Val leaf(const Shape &S, llvm::Value *V);
  Val leaf(const Shape &S, llvm::Instruction *I) {
    assert((S.isLeaf() || S.K == Shape::Memory) && "it has no members");
    Val Result(new (Nodes) Val::Node(S, I));
    // A freeze may be a pin, and stops poison only once freeze() asks for that.
    // The address of a slot says nothing of the value in it.
    Result->Frozen = S.isLeaf() && llvm::isa<llvm::AllocaInst>(I);
    Result->Pinned = Result->Frozen || llvm::isa<llvm::FreezeInst>(I);
    return Result;
  }
  Val leaf(llvm::Value *V) { return leaf(shape(V->getType()), V); }
  Val compose(const Shape &S, llvm::ArrayRef<Val> Members);
  /// Another handle for the same leaf or slot.
  Val copy(Val V) { return Val(new (Nodes) Val::Node(*V.operator->())); }
  /// The integer with \p Value in each lane.
  Val constant(const Shape &S, const llvm::APInt &Value);
  /// Likewise, sign-extending or truncating \p Value.
  Val constant(const Shape &S, int64_t Value);
  /// \p C may have any type, but no constant expression of an illegal one.
  Val constant(llvm::Constant *C);
  Val poison(const Shape &S);
  /// A value that is only handed on, whatever its type, such as an operand that
  /// an intrinsic wants as a literal.
  Val immediate(llvm::Value *V);
  /// Copies handles into memory that lasts as long as they do.
  llvm::ArrayRef<Val> keep(llvm::ArrayRef<Val> Vals);
  /// Appends the legal values in \p V, with the slot for a value in Memory.
  void flatten(Val V, llvm::SmallVectorImpl<Val> &Leaves);
  /// Builds a value of \p S from what \p Next gives for each leaf or slot.
  Val unflatten(const Shape &S, llvm::function_ref<Val(const Shape &)> Next);
  /// What was derived from \p V earlier in this block.
  Val::Node::Memo &memo(Val V);
  /// @}

  /// \name Operations
  /// @{
  /// Any operation of the catalogue that only computes, on any types. Compares
  /// are named by predicate. \p Args are as in IR.
  Val op(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
  Val op(Op O, llvm::ArrayRef<Val> Args) {
    return op(O, Args, Args[0].shape());
  }
  /// Whether \p O is Legal or Custom on \p S, for operands that are no
  /// constants.
  bool has(Op O, const Shape &S) const {
    return S.isLeaf() && Rules.allows(O, S.Type, S.Register);
  }
  /// Whether it is where the last operand is \p Constant.
  bool has(Op O, const Shape &S, uint64_t Constant) const;
  /// Whether it is that, or promoted.
  bool can(Op O, const Shape &S) const {
    return has(O, S) || (S.isLeaf() && action(O, S) == Action::Promote &&
                         !Rules.isPartialInteger(T.getPromotedType(O, S.Type)));
  }
  Action action(Op O, const Shape &S) const {
    return S.Register >= 0 ? T.getAction(O, unsigned(S.Register))
                           : T.getAction(O, S.Type);
  }
  /// Whether the table has this operation as it stands: one instruction, on
  /// leaves.
  bool isNative(Op O, llvm::ArrayRef<Val> Args, const Shape &Result) const;
  /// Creates the one instruction or pattern for \p O, with glue for the
  /// operands and results that are no leaves.
  Val emit(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
  /// The constant leaf \p C, as a value that is none.
  Val hide(Val C);
  /// Calls an intrinsic on exactly these values.
  llvm::CallInst *intrinsic(llvm::Intrinsic::ID ID, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args);
  /// Inserts \p I. If it has no effects and stays unused, it is deleted.
  template <class InstT> InstT *insert(InstT *I) {
    insertInstruction(I);
    return I;
  }
  /// Inserts \p I, which only computes; or deletes it, and returns an equal
  /// instruction that was inserted shortly before. Do not alter the result.
  llvm::Instruction *share(llvm::Instruction *I);
  /// A freeze of the leaf \p V. One that \p OnlyPins need not stop poison, and
  /// so is deleted if \p V turns out not to be undef.
  Val emitFreeze(Val V, bool OnlyPins);
  /// Keeps the new instruction \p I even if it stays unused.
  void retain(llvm::Instruction *I);
  Val vscale(const Shape &S);
  /// The number of lanes in \p S, and \p N lanes of its kind.
  Index count(const Shape &S) { return count(S, S.Lanes); }
  Index count(const Shape &S, unsigned N);
  /// @}

  /// \name Calls
  /// @{
  /// Calls a function that the module defines once for each \p Name. \p Body
  /// builds it later, so it must capture by value, and no handles. It must
  /// terminate and have no effects.
  Val callHelper(const llvm::Twine &Name, llvm::ArrayRef<Val> Args,
                 const Shape &Result,
                 std::function<Val(llvm::ArrayRef<Val>)> Body);
  /// @}

  /// \name Control flow
  /// \p State lists the variables that the callbacks assign to, and that so
  /// need phis. Conditions are frozen.
  /// @{
  using State = llvm::ArrayRef<Val *>;
  void when(Val Condition, State Variables, llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr);
  /// Likewise, where the selector should not expect \p Then to run.
  void rarely(Val Condition, State Variables, llvm::function_ref<void()> Then);
  /// Runs \p Body once, and again while it returns true. \p Trips is a guess
  /// for the selector.
  void repeat(State Variables, llvm::function_ref<Val()> Body,
              double Trips = 8);
  /// Runs \p Body for 0, 1, ... \p Count - 1; a variable count is at least 1.
  void forEach(Index Count, bool Unroll, State Variables,
               llvm::function_ref<void(Index)> Body, double Trips = 16);

  /// Empty phis for a value of \p S.
  Val phi(const Shape &S, unsigned NumIncoming);
  /// Adds what flatten() gave for a value to such phis.
  void addIncoming(Val Phi, llvm::ArrayRef<Val> Leaves, llvm::BasicBlock *From);
  /// Gives \p Phis, all of one block, slots of their own.
  void detachPhis(llvm::MutableArrayRef<Val> Phis);

  llvm::Function &function() const { return *F; }
  llvm::BasicBlock *block() const { return Block; }
  /// The instructions of that block up to where the next is inserted.
  llvm::iterator_range<llvm::BasicBlock::iterator> before() const {
    return {Block->begin(), Position};
  }
  llvm::BasicBlock *newBlock();
  /// Inserts before \p Position from now on.
  void moveTo(llvm::BasicBlock::iterator Position);
  /// Appends to \p Unfinished from now on.
  void appendTo(llvm::BasicBlock *Unfinished);
  /// Cuts the block here, so that branches may follow.
  void open();
  /// Closes any control flow that is open.
  void rejoin();
  /// @}

  /// \name Attempts
  /// @{
  /// Keeps what \p Build makes, if that is of moderate length and takes vectors
  /// apart into at most \p MaxLanes lanes in all. Otherwise takes its code back
  /// and returns false. Attempts do not nest.
  bool attempt(uint64_t MaxLanes, llvm::function_ref<void()> Build);
  /// Whether the code is built only to learn its cost. That is an attempt too.
  bool isPricing() const { return Pricing; }
  bool isAttempting() const { return Allowance.has_value(); }
  /// Counts \p Lanes against the attempt, if there is one. Returns whether it
  /// has failed, so that any dummy will do for a result.
  bool overspends(unsigned Lanes = 0);
  /// @}

  /// \name Speed or size
  /// @{
  /// Whether the function wants to be small, or the code for one of its
  /// instructions has grown so long that the rest of that should be.
  bool wantsSize() const { return IsCrowded || function().hasOptSize(); }
  /// Starts the code for one instruction of the program.
  void beginStep() { StepStart = Created.size(), IsCrowded = false; }
  /// Brings wantsSize() up to date. It stays as it is during a trial.
  void measureStep();
  /// @}

  /// \name Stack slots
  /// @{
  /// A slot of \p Bytes. It is free again once no kept handle refers to it.
  Val slot(llvm::TypeSize Bytes, llvm::Align Alignment);
  /// Frees at once a slot that was taken for one step.
  void releaseSlot(Val Slot);
  /// Adds \p Delta references to each slot in \p V.
  void referToSlots(Val V, int Delta);
  /// Whether at most one kept handle refers to the slot of \p V.
  bool ownsSlot(Val V) const;
  /// Frees the slots that were taken since the last call and not referred to;
  /// or with \p Free false, keeps them for good.
  void settleSlots(bool Free = true);
  void forgetFreeSlots() { Slots.Free.clear(); }
  /// Ends a step: those of its slots that no kept handle refers to, and that
  /// are never in use together, become one.
  void overlaySlots();
  /// @}

  void beginFunction(llvm::Function &Fn);
  /// Deletes the new instructions that nothing uses, and the new freezes that
  /// change nothing. Handles die here.
  void endFunction();

  /// Reports why the instruction at hand cannot be legalized, with a remedy.
  /// Returns a dummy, so that callers need not check.
  Val fail(const Shape &Result, const llvm::Twine &Why,
           Finding::Kind Code = Finding::Refused);
  bool failed() const { return Failed; }

private:
  friend class Trial;

  Shape &makeShape(llvm::Type *IR, VT Type);
  const Shape &findShape(llvm::Type *Type);
  void layOut(Shape &S);
  Val compute(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
  Val fold(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
  Val emitPattern(Op O, llvm::ArrayRef<Val> Args, const Shape &Result);
  void insertInstruction(llvm::Instruction *I);
  llvm::Instruction *findTwin(llvm::Instruction &I) const;
  void sweep();
  /// Takes back the instructions in Created from \p First on.
  void rollBack(size_t First);
  void branch(Val Condition, llvm::BasicBlock *True, llvm::BasicBlock *False);
  /// Slots within a factor of two in size stand in for one another.
  static int sizeClass(llvm::TypeSize Bytes);
  static llvm::TypeSize sizeOf(const llvm::AllocaInst &Slot);
  /// Lets \p Slot hold a \p Type too.
  static void enlarge(llvm::AllocaInst &Slot, llvm::Type *Type,
                      llvm::Align Alignment);

  TypeMap Types;
  llvm::SpecificBumpPtrAllocator<Shape> Shapes;
  std::tuple<const Shape *, int64_t, llvm::Value *> Numbers[256];
  std::pair<llvm::Type *, const Shape *> RecentShapes[61];
  llvm::DenseMap<VT, const Shape *> ShapeOfVT;
  llvm::DenseMap<llvm::Type *, const Shape *> ShapeOfType;
  const Shape *Word = nullptr, *IndexShape = nullptr, *Immediate = nullptr;
  llvm::DenseMap<std::pair<unsigned, llvm::Type *>, llvm::Function *> Declared;

  /// The first slab outlives each function, and is all that most of them need.
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 256 << 10> Nodes;
  std::vector<llvm::Instruction *> Created;
  /// The new freezes that only pin. It may list some that were taken back.
  llvm::SmallPtrSet<llvm::Value *, 16> Pins;
  llvm::SmallPtrSet<llvm::Value *, 16> Retained;
  llvm::Function *F = nullptr;
  llvm::BasicBlock *Block = nullptr;
  llvm::BasicBlock::iterator Position;
  /// While control flow is open, the rest of the block that was cut.
  llvm::BasicBlock *Rest = nullptr;
  /// The rest of the last block that was cut.
  llvm::BasicBlock *LastRest = nullptr;
  /// Changes whenever earlier instructions may not dominate later ones.
  unsigned Epoch = 0, LastEpoch = 0;
  /// How often the code at hand is likely to run, for each run of its request.
  double Frequency = 1;
  struct Tally {
    llvm::SmallDenseMap<const llvm::BasicBlock *, double> Frequencies;
    Cost Calls;
  } *Pricing = nullptr;
  bool Failed = false;
  struct Limits {
    size_t Instructions;
    int64_t Lanes;
  };
  /// During an attempt, the most that Created may hold, and the lanes left.
  std::optional<Limits> Allowance;

  size_t StepStart = 0;
  bool IsCrowded = false;

  using SlotPool = llvm::DenseMap<int, llvm::SmallVector<llvm::AllocaInst *>>;
  struct SlotState {
    llvm::DenseMap<llvm::Value *, int> References;
    /// Slots by their class of size. Those for staging never hold a value
    /// beyond detachPhis().
    SlotPool Free, Staging;
    llvm::SmallVector<llvm::AllocaInst *> Unsettled;
    /// The size of Created when each of those was first taken.
    llvm::SmallDenseMap<llvm::Value *, size_t> Taken;
  } Slots;
};

inline const Shape &Shape::limb() const {
  return K == Limbs ? member(0) : K == Memory ? B.word() : *this;
}

/// Turns a value of an illegal type, at a boundary that keeps it, into a
/// handle.
Val unglue(const Shape &S, llvm::Value *V);
/// Likewise for the result of an instruction that a rule keeps whole, or that
/// is in a partial register.
Val unglueResult(const Shape &S, llvm::Instruction *I);
/// Another handle for the limbs of \p V, which are the low bits of \p Whole.
Val withWhole(Val V, llvm::Value *Whole);
/// Turns a handle into a value of its original type \p Type.
llvm::Value *glue(Val V, llvm::Type *Type);

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_BUILDER_H
