//===- Routine.h - Write helper functions as structured code --------------===//
//
// Helper functions are ordinary integer IR of any width, which is legalized
// like the rest of the module. This notation keeps their algorithms readable:
//
//   Routine R(F);
//   Var Rest = R.arg(0), Count = R.constant(32, 0);
//   R.loopWhile([&] { return Rest != 0; },
//               [&] {
//                 Count += 1;
//                 Rest &= Rest - 1;
//               });
//   R.ret(Count);
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_ROUTINE_H
#define MVTKIT_LIB_LEGALIZE_ROUTINE_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"

namespace mvtkit {

class Expr;
class Routine;

/// An expression, or a number that takes the width of the expression beside it.
class Term {
public:
  Term(const Expr &E);
  Term(int64_t N) : Number(64, N), IsSigned(true) {}
  Term(llvm::APInt N) : Number(std::move(N)) {}

  /// Returns the term as a \p Ty. A number that is an APInt counts as unsigned;
  /// an expression is zero-extended or truncated.
  llvm::Value *get(llvm::IRBuilderBase &B, llvm::Type *Ty) const;
  /// Null for a number.
  llvm::Type *getType() const { return V ? V->getType() : nullptr; }

private:
  llvm::Value *V = nullptr;
  llvm::APInt Number;
  bool IsSigned = false;
};

/// An integer in a routine. Operators are unsigned and wrap, and their right
/// operand is brought to the width of the left. A shift by the width or more is
/// poison, as in IR.
class Expr {
public:
  Expr(Routine &R, llvm::Value *V) : R(&R), V(V) {}

  llvm::Value *value() const { return V; }
  Routine &routine() const { return *R; }
  unsigned width() const { return V->getType()->getScalarSizeInBits(); }

  /// Zero-extends or truncates.
  Expr resize(unsigned Bits) const;
  /// Sign-extends or truncates.
  Expr resizeSigned(unsigned Bits) const;
  /// The \p Count bits that start at bit \p Low, as an integer of that width.
  Expr bits(unsigned Low, unsigned Count) const {
    return (*this >> Low).resize(Count);
  }
  /// Whether bit \p Index is set.
  Expr test(unsigned Index) const {
    return (*this & llvm::APInt::getOneBitSet(width(), Index)) != 0;
  }
  /// The number \p N in this expression's width.
  Expr like(const Term &N) const;

  Expr operator+(const Term &T) const { return binary(I::Add, T); }
  Expr operator-(const Term &T) const { return binary(I::Sub, T); }
  Expr operator*(const Term &T) const { return binary(I::Mul, T); }
  Expr operator/(const Term &T) const { return binary(I::UDiv, T); }
  Expr operator%(const Term &T) const { return binary(I::URem, T); }
  Expr operator&(const Term &T) const { return binary(I::And, T); }
  Expr operator|(const Term &T) const { return binary(I::Or, T); }
  Expr operator^(const Term &T) const { return binary(I::Xor, T); }
  Expr operator<<(const Term &T) const { return binary(I::Shl, T); }
  Expr operator>>(const Term &T) const { return binary(I::LShr, T); }
  Expr ashr(const Term &T) const { return binary(I::AShr, T); }
  Expr operator-() const { return like(0) - *this; }
  Expr operator~() const { return *this ^ -1; }
  Expr operator!() const { return width() == 1 ? negated() : *this == 0; }

  Expr operator==(const Term &T) const { return compare(C::ICMP_EQ, T); }
  Expr operator!=(const Term &T) const { return compare(C::ICMP_NE, T); }
  Expr operator<(const Term &T) const { return compare(C::ICMP_ULT, T); }
  Expr operator<=(const Term &T) const { return compare(C::ICMP_ULE, T); }
  Expr operator>(const Term &T) const { return compare(C::ICMP_UGT, T); }
  Expr operator>=(const Term &T) const { return compare(C::ICMP_UGE, T); }
  Expr slt(const Term &T) const { return compare(C::ICMP_SLT, T); }
  Expr sle(const Term &T) const { return compare(C::ICMP_SLE, T); }
  Expr sgt(const Term &T) const { return compare(C::ICMP_SGT, T); }
  Expr sge(const Term &T) const { return compare(C::ICMP_SGE, T); }
  Expr isNegative() const { return slt(0); }

  /// The leading zeros; the width for zero.
  Expr ctlz() const;
  /// The trailing zeros; the width for zero.
  Expr cttz() const;
  /// Calls an intrinsic whose operands all have one type: umin, fshl, ...
  Expr intrinsic(llvm::Intrinsic::ID ID, llvm::ArrayRef<Term> Others) const;
  /// Chooses by this condition. One of the arms may be a number.
  Expr select(const Term &IfTrue, const Term &IfFalse) const;

private:
  friend Routine;
  using I = llvm::Instruction;
  using C = llvm::CmpInst;
  Expr binary(I::BinaryOps Opcode, const Term &T) const;
  Expr compare(C::Predicate Predicate, const Term &T) const;
  Expr negated() const;

protected:
  Routine *R;
  llvm::Value *V;
};

/// An expression that can be assigned to in branches and loops. It keeps the
/// width that it starts with. Copying it to an Expr takes its present value.
class Var : public Expr {
public:
  Var(const Expr &Initial);
  Var(const Var &Initial) : Var(static_cast<const Expr &>(Initial)) {}
  ~Var();

  Var &operator=(const Term &T) {
    V = like(T).value();
    return *this;
  }
  Var &operator=(const Expr &E) { return *this = Term(E); }
  Var &operator=(const Var &Other) { return *this = Term(Other); }
  Var &operator+=(const Term &T) { return *this = *this + T; }
  Var &operator-=(const Term &T) { return *this = *this - T; }
  Var &operator&=(const Term &T) { return *this = *this & T; }
  Var &operator|=(const Term &T) { return *this = *this | T; }
  Var &operator^=(const Term &T) { return *this = *this ^ T; }
  Var &operator<<=(const Term &T) { return *this = *this << T; }
  Var &operator>>=(const Term &T) { return *this = *this >> T; }
};

/// A place further on in a routine. Variables that are declared before the
/// label keep their values across jumps to it.
class Label {
public:
  explicit Label(Routine &R);

private:
  friend Routine;
  struct Edge {
    llvm::BasicBlock *From;
    llvm::SmallVector<llvm::Value *, 8> Values;
  };
  llvm::BasicBlock *Block;
  unsigned NumVars;
  llvm::SmallVector<Edge, 2> Edges;
};

/// Fills in the body of a function. The destructor removes whatever turned out
/// to be unused or unreachable, so generators need not avoid it.
class Routine {
public:
  using Body = llvm::function_ref<void()>;
  /// How often a condition holds, for the layout of the machine code.
  enum Odds { Even, Rare };

  /// \p F has no body yet.
  explicit Routine(llvm::Function &F);
  Routine(const Routine &) = delete;
  ~Routine();

  /// For whatever the notation lacks, such as memory accesses.
  llvm::IRBuilder<> &builder() { return B; }
  Expr wrap(llvm::Value *V) { return {*this, V}; }
  Expr arg(unsigned Index) { return wrap(F.getArg(Index)); }
  Expr constant(unsigned Bits, const Term &N) {
    return wrap(N.get(B, B.getIntNTy(Bits)));
  }
  Expr call(llvm::Function &Callee, llvm::ArrayRef<Term> Args);
  /// A member of the structure that a call returned.
  Expr member(const Expr &Structure, unsigned Index) {
    return wrap(B.CreateExtractValue(Structure.value(), Index));
  }

  /// Returns \p Result, brought to the width of the return type.
  void ret(const Term &Result);
  /// Returns a structure, or nothing if \p Members is empty.
  void retAll(llvm::ArrayRef<Term> Members);
  void retIf(const Expr &Condition, const Term &Result, Odds Chance = Even) {
    when(Condition, [&] { ret(Result); }, Chance);
  }

  void when(const Expr &Condition, Body Then, Odds Chance = Even);
  void ifElse(const Expr &Condition, Body Then, Body Else, Odds Chance = Even);

  void jump(Label &To);
  void jumpIf(const Expr &Condition, Label &To, Odds Chance = Even);
  /// Continues at \p L, after all jumps to it.
  void place(Label &L);

  /// Runs \p Step, and again for as long as the condition that it returns
  /// holds. It may also leave by a jump or a return.
  void repeat(llvm::function_ref<Expr()> Step);
  void loopWhile(llvm::function_ref<Expr()> Condition, Body Step);

private:
  friend Var;
  friend Label;
  llvm::BasicBlock *newBlock();
  bool isReachable() const;
  void noteEdge(Label &To);
  void removeUnused();

  llvm::Function &F;
  llvm::IRBuilder<> B;
  llvm::SmallVector<Var *, 16> Vars;
};

inline Term::Term(const Expr &E) : V(E.value()) {}

} // namespace mvtkit

#endif // MVTKIT_LIB_LEGALIZE_ROUTINE_H
