// RUN: acorn-run %s -O0
// RUN: acorn-run %s -O2

#include "Inputs/expect.h"

typedef unsigned _BitInt(24) u24;
typedef _BitInt(100) s100;

volatile int Seven = 7;
volatile unsigned long long Big = 0xfedcba9876543210;

struct Twelve {
  int A, B, C;
} Rows[9];

int main(void) {
  EXPECT(-100 / Seven == -14 && -100 % Seven == -2);
  EXPECT(Big * Big == 0xdeec6cd7a44a4100);
  EXPECT(Big / (Seven + 0x100000000) == 0xfedcba91);
  EXPECT(Big >> (Seven * 5) == 0x1fdb9753);
  EXPECT((u24)((u24)Big * (u24)Seven) == 0x4d5e70);
  EXPECT(((s100)Big << 30) / -(s100)Big == -(1 << 30));
  EXPECT(__builtin_popcountll(Big) == 32 && __builtin_ctzll(Big) == 4);
  // SelectionDAG itself multiplies the index by twelve.
  Rows[Seven].B = 5;
  EXPECT(((int *)Rows)[22] == 5);
  return 0;
}
