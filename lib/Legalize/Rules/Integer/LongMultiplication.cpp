//===- LongMultiplication.cpp - Multiply limb by limb ---------------------===//

#include "Legalize/Rules/Integer/Integer.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

/// The rows that one loop multiplies together, sharing its loads and stores.
constexpr unsigned RowsAtOnce = 4;

Halves lowering::multiplyAdd(Val A, Val B, Val C, Val D) {
  Halves Product = multiplyWide(A, B);
  Halves Addend = addWithCarry(C, D);
  Halves Sum = addWithCarry(Product.Low, Addend.Low);
  return {Sum.Low, addCarry(addCarry(Product.High, Addend.High), Sum.High)};
}

Val lowering::multiplyLimbs(Val X, Val Y, bool Unroll, Val *Lost) {
  if (activeLimbs(X) < activeLimbs(Y))
    std::swap(X, Y);
  const Shape &S = X.shape();
  Builder &Build = S.B;
  int64_t N = S.numLimbs(), Columns = activeLimbs(X), Rows = activeLimbs(Y);
  int64_t Height =
      Unroll || (hasFullProduct(S) && !Build.wantsSize()) ? RowsAtOnce : 1;
  LimbArray A(pin(X), !Unroll), B(pin(Y), !Unroll);
  LimbArray Sum(S.limb(), N + Height, !Unroll);
  Val Zero = Build.constant(S.limb(), 0);
  Sum.fill(0, N, [&](Index) { return Zero; });

  auto AddRows = [&](Index First, int64_t Count) {
    // Pending holds the limbs from the column at hand upwards.
    SmallVector<Val, RowsAtOnce> Factors, Pending(Count, Zero);
    for (int64_t I = 0; I != Count; ++I)
      Factors.push_back(B[First + I]);
    Index Length = Index(N) - First;
    if (Length.isConstant())
      Length = std::min(Length.Offset, Columns);
    else if (Columns != N)
      Length = binary(Op::umin, Length.value(Build), Columns);
    SmallVector<Val *, RowsAtOnce> State(make_pointer_range(Pending));
    auto AddColumn = [&](Index J) {
      Index Column = First + J;
      Val Limb = A[J];
      Halves Step{Zero, Sum[Column]};
      for (int64_t I = 0; I != Count; ++I) {
        Val Before = std::exchange(Pending[I], Zero);
        int64_t Above = Unroll ? N - 1 - Column.Offset - I : N;
        if (Above < 0 && Lost)
          *Lost = *Lost | Step.High | Before;
        if (Above < 0)
          Step = {Zero, Zero};
        else if (!Above && !Lost)
          Step = {Limb * Factors[I] + Before + Step.High, Zero};
        else
          Step = multiplyAdd(Limb, Factors[I], Before, Step.High);
        if (I)
          Pending[I - 1] = Step.Low;
        else
          Sum.set(Column, Step.Low);
      }
      Pending.back() = Step.High;
    };
    Build.forEach(Length, Unroll, State, AddColumn,
                  std::min<double>(Columns, N - Rows / 2.0));
    for (int64_t I = 0; I != Count; ++I)
      if (Index At = First + Length + I; Lost && At.Offset >= N)
        *Lost = *Lost | Pending[I];
      else if (Columns != N)
        Sum.set(At, Pending[I]);
  };
  Build.forEach(Rows / Height, Unroll, {},
                [&](Index I) { AddRows(I.value(Build) * Height, Height); });
  if (int64_t Rest = Rows % Height)
    AddRows(Rows - Rest, Rest);
  return Sum.finish(S);
}
