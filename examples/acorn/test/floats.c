// The core has no floating point, and no library is linked.
// RUN: acorn-run %s -O0
// RUN: acorn-run %s -O2

#include "Inputs/expect.h"

volatile float Three = 3;
volatile double Ten = 10;
volatile long long Count = -123456789012345;

int main(void) {
  EXPECT(1 / Three == 0x1.555556p-2f);
  EXPECT(1 / Ten + 2 / Ten == 0x1.3333333333334p-2);
  EXPECT((long long)(Count * Ten) == -1234567890123450);
  EXPECT((float)(1 / Ten) == 0.1f);
  EXPECT(__builtin_sqrt(Ten) == 0x1.94c583ada5b53p+1);
  EXPECT((_Float16)(1 / Three) == 0x1.554p-2f16);
  EXPECT((long double)Ten / Three == 10.0L / 3);
  return 0;
}
