//===- Legality.h - What a table allows -----------------------------------===//
//
// The questions that the checker and the legalizer both put to a table. Nothing
// here changes IR.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_LEGALITY_H
#define MVTKIT_LIB_LEGALIZE_LEGALITY_H

#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Value.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class CallBase;
class Constant;
class DataLayout;
class Function;
class FunctionType;
class GEPOperator;
class PHINode;
class Type;
class User;
} // namespace llvm

namespace mvtkit {

/// The widest single value that the legalizer takes.
constexpr uint64_t MaxValueBits = uint64_t(1) << 20;

/// Why an instruction is not legal by itself.
enum class Fault : uint8_t {
  None,
  /// An operand or the result has an illegal type.
  Type,
  /// The table lacks the operation on its types.
  Operation,
  /// The table lacks the access width, or its alignment is too low.
  Access,
  /// An address needs a multiply that the table lacks.
  Stride,
  /// A size depends on vscale, and the table has no scalable registers.
  Scalable,
  /// An operand is a constant expression that is not legal.
  Constant,
  /// It describes memory by a type that the backend cannot declare.
  Declaration,
};

/// What a table asks of an address.
struct Place {
  llvm::Align Alignment;
  unsigned Space;
};

class Legality {
public:
  Legality(const Target &T, const llvm::DataLayout &DL);

  /// Whether values of the type may appear anywhere.
  bool allows(llvm::Type *Type) const { return classify(Type).Legal; }
  /// Whether \p O may be used on a legal type with this register index, where
  /// its last operand is no constant.
  bool allows(Op O, VT Type, int Register) const {
    if (Register < 0)
      return allowsOutsideRegisters(O, Type);
    auto Has = [&](Op Row) {
      return T.getAction(Row, unsigned(Register)) <= Action::Custom;
    };
    return Has(O) || (getInfo(O).PartOf != Op::none && Has(getInfo(O).PartOf));
  }
  bool allows(Op O, VT Type) const {
    return allows(O, Type, T.getRegisterIndex(Type));
  }
  /// Whether \p U, on legal types, may be an instruction.
  bool allows(const OpUse &U) const;
  /// Whether a rule keeps \p U as one instruction, though no register holds one
  /// of its types.
  bool keepsWhole(const OpUse &U) const;
  /// Likewise for an instruction, also where an address space has the width of
  /// its access, or it casts a pointer that lies in several registers.
  bool keepsWhole(const llvm::Instruction &I) const;
  /// Whether \p U, which does \p O, is left to the backend's own legalizer.
  bool defers(const llvm::User &U, Op O) const {
    return T.mayDefer(O) && isDeferred(U, O);
  }
  bool defers(const llvm::Instruction &I) const;
  /// Whether the table has its own expansion of \p I, which is preferred to any
  /// that we know for a context.
  bool isRewritten(const llvm::Instruction &I) const;
  /// Whether \p O may convert between two legal types.
  bool allowsConversion(Op O, VT To, VT From) const;
  /// Whether \p O, a load, a store or a masked form, may move \p InMemory from
  /// or to the legal type \p InRegister, which may have wider lanes.
  bool allowsAccess(Op O, VT InMemory, VT InRegister, Place At) const;
  /// Whether \p O moves at once an integer that takes several registers.
  bool allowsWideAccess(Op O, VT Type, Place At) const;
  /// Whether the atomic \p O may work on \p InMemory, held in \p InRegister.
  bool allowsAtomic(Op O, VT InMemory, VT InRegister, Place At) const;
  /// Whether every atomic of this size is a call. A routine may take a lock,
  /// which an instruction would not respect.
  bool callsForAtomics(uint64_t Bits, unsigned Space) const;
  /// Whether \p I is an atomic on an integer of several registers, of a width
  /// that the table has.
  bool allowsWideAtomic(const llvm::Instruction &I) const;
  /// Whether \p O, ptrtoint or inttoptr, may have an integer of several
  /// registers. That is as wide as the \p Pointer.
  bool allowsWideCast(Op O, VT Pointer) const;
  /// The type of several registers in which an alloca may have its count, if a
  /// stack may have more bytes than one register can count.
  VT getWideCount(unsigned Space) const;

  /// Whether a bitcast between a float register and an integer that no register
  /// holds stays whole, since memory offers no way between them.
  bool allowsWideBitcast(VT To, VT From) const;

  /// Whether \p Type is a register type that is worked on in other registers.
  bool isPartialInteger(VT Type) const {
    return T.isPartial(Type) && Type.isScalarInteger() && Type != VT::i1;
  }
  /// The register in which the scalar or first slice of \p Type is worked on.
  VT getLimb(VT Type) const;
  /// Whether the shift \p I moves whole limbs, which takes no instruction.
  bool shiftsByLimbs(const llvm::Instruction &I) const;
  /// Whether \p I is a step in taking an integer apart into its limbs, or in
  /// putting it together.
  bool movesLimbs(const llvm::Instruction &I) const;

  /// Whether the address space has widths of its own, which a C library's
  /// memcpy would not heed.
  bool isBeyondLibrary(const llvm::Value *Pointer) const;
  /// Whether the backend copies \p Bytes at this alignment without a call.
  bool copiesInline(uint64_t Bytes, llvm::Align A) const;
  /// Whether a multiply that the backend makes by itself can be linked.
  bool backendMultiplies() const;

  /// Whether the backend can scale an index of the legal type by \p Stride.
  bool allowsStride(VT Index, uint64_t Stride) const;
  /// Whether the constant holds no illegal constant expression. Its own type
  /// does not matter.
  bool allows(const llvm::Constant &C);
  /// The type in which glue moves a \p Type through memory. No backend can load
  /// or store a scalable vector whose lanes are no power of two.
  llvm::Type *getStorable(llvm::Type *Type) const;
  /// Whether a variable or an address may be described by \p Type.
  bool canDeclare(llvm::Type *Type) const;
  /// Whether a rewritten signature may be this one.
  bool allowsSignature(llvm::FunctionType *Type);

  /// The induction variables, each with its next value, for which a backend
  /// would make a multiply or a division that nothing can do.
  llvm::SmallVector<std::pair<const llvm::PHINode *, const llvm::Instruction *>,
                    0>
  findExposedSteps(const llvm::Function &Fn) const;

  Fault judge(const llvm::Instruction &I);
  /// Judges \p I as if all its types were legal.
  Fault judgeOperation(const llvm::User &U, Op O) const;

  /// The bits in the narrowest word that stack slots can be accessed by.
  unsigned getStackWord() const { return StackWord; }
  bool hasScalableRegisters() const { return HasScalable; }
  /// Whether values of the type are too large for registers, or fit none.
  bool livesInMemory(VT Type) const;
  bool livesInMemory(llvm::Type *Type) const;

  const Target &T;
  const llvm::DataLayout &DL;

private:
  struct Class {
    llvm::Type *Key = nullptr;
    VT Type;
    int Register = -1;
    bool Legal = false;
  };
  Class classify(llvm::Type *Type) const {
    Class &C = Recent[(uintptr_t(Type) / 8) % std::size(Recent)];
    if (C.Key != Type)
      C = computeClass(Type);
    return C;
  }
  Class computeClass(llvm::Type *Type) const;
  bool isDeferred(const llvm::User &U, Op O) const;
  bool allowsOutsideRegisters(Op O, VT Type) const;
  uint64_t findCalledAtomics(llvm::ArrayRef<unsigned> Widths) const;
  Fault judgeAlloca(const llvm::AllocaInst &Alloca) const;
  Fault judgeAddress(const llvm::GEPOperator &GEP) const;
  Fault judgeMemory(const llvm::Instruction &I, Op O) const;

  mutable Class Recent[127];
  mutable llvm::DenseMap<llvm::Type *, bool> Declarable;
  llvm::DenseMap<const llvm::Constant *, bool> Constants;
  VT Word;
  unsigned StackWord;
  /// The sum of the sizes for which callsForAtomics() holds, with the table's
  /// own widths.
  uint64_t CalledAtomics = 0;
  bool HasScalable = false;
};

inline VT typeOf(const llvm::Value *V) { return TypeMap::getVT(V->getType()); }

/// Whether operand \p I of \p U must be a literal, or may be one of any type
/// and is.
bool isImmediate(const llvm::User &U, unsigned I);

/// Whether an operand or the result of the intrinsic \p O is glue, because IR
/// or C fixes that it has this type.
bool isFixedType(Op O, VT Type, bool IsResult);

/// Whether \p T defers `call` on all that is illegal in \p Type.
bool defersSignature(const Target &T, llvm::FunctionType *Type);

/// The type that rules name for \p U.
llvm::Type *getKeyType(const llvm::User &U, Op O);

/// The question that \p U, which does \p O, puts to a table.
OpUse getUse(const llvm::User &U, Op O);

/// The address of a load, a store, an atomic or a masked form.
Place getPlace(const llvm::Instruction &I);

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALIZE_LEGALITY_H
