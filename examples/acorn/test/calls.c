// RUN: acorn-run %s -O0
// RUN: acorn-run %s -O2

#include "Inputs/expect.h"
#include <stdarg.h>

#define OPAQUE __attribute__((noinline, weak))

OPAQUE int weigh(int A, int B, int C, int D, int E, int F, int G, long long H,
                 char I) {
  return A + B + C + D + E + F + G + (int)(H >> 32) + I;
}

OPAQUE long long addPairs(int Count, ...) {
  va_list List;
  va_start(List, Count);
  long long Sum = 0;
  while (Count--) {
    Sum += va_arg(List, long long);
    Sum -= va_arg(List, int);
  }
  va_end(List);
  return Sum;
}

OPAQUE int isAligned(void *P, int To) { return !((unsigned)P & (To - 1)); }

OPAQUE int useLargeFrame(int Size) {
  _Alignas(64) char Fixed[5000];
  char Grown[Size];
  Fixed[4999] = Grown[Size - 1] = 1;
  return isAligned(Fixed, 64) + isAligned(Grown, 4) +
         weigh(0, 0, 0, 0, 0, 0, 0, 0, Fixed[4999] + Grown[Size - 1]);
}

OPAQUE int choose(int N) {
  switch (N) {
  case 0: return isAligned(0, 4);
  case 1: return useLargeFrame(9);
  case 2: return addPairs(0);
  case 3: return choose(1) + 1;
  case 4: return choose(0) + 9;
  default: return -1;
  }
}

int main(void) {
  EXPECT(weigh(1, 2, 3, 4, 5, 6, 7, 8LL << 32, 9) == 45);
  EXPECT(addPairs(3, 1LL << 40, 1, 2LL, 2, 30LL, 3) == (1LL << 40) + 26);
  int (*volatile Indirect)(int) = choose;
  EXPECT(Indirect(3) == 5 && Indirect(4) == 10 && Indirect(5) == -1);
  return 0;
}
