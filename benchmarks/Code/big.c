// Integers that are too wide for any machine's registers.
#include "kernel.h"

typedef unsigned _BitInt(3000) Big;
static Big A = 1, B = 1;

static U64 fibonacci(U64 Sum) {
  for (int I = 0; I < 100; ++I) {
    Big Next = A + B;
    A = B;
    B = Next;
  }
  return Sum + (U64)B + (U64)(B >> 1000);
}

static U64 factorial(U64 Sum) {
  static unsigned N;
  for (int I = 0; I < 20; ++I)
    A *= ++N;
  return Sum + (U64)(A >> 400);
}

/// A shift register with feedback, and the greatest state that it reaches.
static U64 feedback(U64 Sum) {
  for (int I = 0; I < 20; ++I) {
    A ^= A << 171;
    A ^= A >> 59;
    A += Data.Words[I];
    if (A > B)
      B = A;
  }
  return Sum + (U64)B;
}
