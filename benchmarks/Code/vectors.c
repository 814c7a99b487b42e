// Works on vectors of LANES lanes of ELEMENT.
#include "common.h"

typedef ELEMENT Vector __attribute__((ext_vector_type(LANES)));

enum { Count = 16, Rounds = 40 };
static Vector A[Count], B[Count];
static ELEMENT Sums[Count];

static void work(int I) {
  Vector X = A[I], Y = B[I];
  X += Y * 3;
  Y ^= X >> 3 | X << 2;
  Y += (Vector)(X < Y) & X;
  X -= __builtin_elementwise_min(X, Y) / 8;
  Y.s01 = X.s20;
  A[I] = X * (Y & 15) + __builtin_elementwise_add_sat(X, Y);
  B[I] = Y;
  Sums[I] += __builtin_reduce_add(X) ^ __builtin_reduce_max(Y) ^ Y[I & 1];
}

int main(void) {
  fill(A, sizeof A);
  fill(B, sizeof B);
  void (*volatile Work)(int) = work;
  for (int Round = 0; Round != Rounds; ++Round)
    for (int I = 0; I != Count; ++I)
      Work(I);
  digest(Sums, sizeof Sums);
}
