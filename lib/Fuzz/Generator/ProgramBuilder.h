//===- ProgramBuilder.h - Builds one random program -----------------------===//

#ifndef MVTKIT_LIB_FUZZ_GENERATOR_PROGRAMBUILDER_H
#define MVTKIT_LIB_FUZZ_GENERATOR_PROGRAMBUILDER_H

#include "Picker.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"

namespace mvtkit::fuzz {

class ProgramBuilder : OperandSource {
public:
  ProgramBuilder(llvm::LLVMContext &Context, const Target &T,
                 const GeneratorOptions &Options, llvm::ArrayRef<Op> Weighted,
                 uint64_t Seed);

  void addOperations();
  /// Adds \p O with every operand fresh from memory.
  bool addPlain(Op O, VT Type);
  Case finish();

private:
  /// An input: a place in the buffer.
  struct Slot {
    llvm::Type *Ty;
    Role Use;
    uint64_t Offset;
  };

  unsigned choose(unsigned Count) override { return Rng.below(Count); }
  llvm::Type *chooseType(llvm::function_ref<bool(llvm::Type *)> Fits) override;
  llvm::Value *getOperand(llvm::Type *Ty, const Role &Use) override;

  llvm::Function *createFunction(llvm::Type *Result,
                                 llvm::ArrayRef<llvm::Type *> Params,
                                 const llvm::Twine &Name);
  uint64_t reserve(uint64_t Size, llvm::Align Alignment);
  /// The address may be in any address space that the table lists.
  llvm::Value *addressOf(uint64_t Offset);
  /// Makes the last operand of \p I one of the constants that the table names.
  void useNamedConstant(llvm::Instruction &I, Op O, llvm::Type *Ty);
  llvm::Value *getAddress(llvm::Type *Ty, const Role &Use);
  llvm::Value *getInput(llvm::Type *Ty, const Role &Use);
  llvm::Value *findValue(llvm::Type *Ty);
  llvm::Value *poisonAtTimes(llvm::Value *V);
  llvm::Value *getCondition() {
    return getOperand(B.getInt1Ty(), {Role::UpTo, 1});
  }
  llvm::Type *pickKeyType();

  void addOperation(llvm::Type *Preferred = nullptr);
  llvm::Value *tryOperation(Op O, llvm::Type *Ty);
  void addFlags(llvm::Instruction &I);
  /// A value of \p Ty, after some operations that later code does not see.
  llvm::Value *addNested(llvm::Type *Ty,
                         llvm::ArrayRef<llvm::Value *> Visible = {});
  llvm::Value *addBranches(llvm::Type *Ty, bool AsSwitch);
  llvm::Value *addLoop(llvm::Type *Ty);
  llvm::Value *addCall(llvm::Type *Ty);
  llvm::Value *addStackSlot(llvm::Type *Ty);
  llvm::Value *addAddressArithmetic();
  llvm::Value *addMemberAccess(llvm::Type *Ty, bool Inserts);

  Case C;
  const Target &T;
  const GeneratorOptions &Options;
  llvm::ArrayRef<Op> Weighted;
  Picker Pick;
  Random &Rng;
  llvm::IRBuilder<llvm::NoFolder> B;
  bool PinsVScale = false, IsPlain = false;
  unsigned Depth = 0;
  /// The values that dominate the insertion point, oldest first.
  llvm::SmallVector<llvm::Value *, 16> Pool;
  llvm::SmallVector<Slot, 16> Slots;
  /// The places that operations were given to access.
  llvm::SmallVector<std::pair<uint64_t, uint64_t>> Places;
  uint64_t BufferSize = 0;
  /// The address spaces through which this program may see its buffer.
  llvm::SmallVector<unsigned, 2> Spaces{0};
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_GENERATOR_PROGRAMBUILDER_H
