// RUN: acorn-run %s -O0
// RUN: acorn-run %s -O2

#include "Inputs/expect.h"

typedef short Shorts __attribute__((ext_vector_type(7)));
typedef float Floats __attribute__((ext_vector_type(3)));

volatile Shorts S = {1, -2, 3, -4, 5, -6, 700};
volatile Floats F = {0.5f, -1.25f, 3};

__attribute__((noinline)) Shorts square(Shorts X) { return X * X; }

int main(void) {
  Shorts Squares = square(S);
  EXPECT(Squares[1] == 4 && Squares[6] == (short)490000);
  EXPECT(__builtin_reduce_add(Squares / S) == 41);
  EXPECT(__builtin_reduce_min(S) == -6);
  Floats Sum = F + F.zyx * 2;
  EXPECT(Sum.x == 6.5f && Sum.y == -3.75f && Sum.z == 4);
  return 0;
}
