// Runs the one function that WORK names on integers of BITS bits.
#include "common.h"

typedef unsigned _BitInt(BITS) Unsigned;
typedef _BitInt(BITS) Signed;

enum { Count = 32, Rounds = 10 };
static Unsigned A[Count], B[Count];
static unsigned Amounts[Count];

static Unsigned drawWide(void) {
  Unsigned X = 0;
  for (unsigned I = 0; I < BITS; I += 16)
    X = X << 16 | (draw() & 0xffff);
  return X;
}

/// Sums, logic, shifts of both kinds, and compares.
static void mix(int I) {
  Unsigned X = A[I], Y = B[I];
  X += Y;
  Y ^= X << 13 | X >> (BITS - 13);
  X -= Y >> Amounts[I];
  Y += (Unsigned)((Signed)X >> 7) + 1;
  A[I] = X < Y ? X << Amounts[I] ^ Y : X;
  B[I] = (Signed)X < (Signed)Y ? Y : -Y;
}

/// Products of whole values, of a value and a word, and with a constant.
static void multiply(int I) {
  A[I] = A[I] * B[I] + 1;
  B[I] = B[I] * Amounts[I] + A[I] * 1000003;
}

/// Divisors of every length.
static void divide(int I) {
  Unsigned Divisor = B[I] >> Amounts[I] | 2;
  Unsigned Quotient = A[I] / Divisor;
  A[I] += Quotient ^ (Unsigned)((Signed)B[I] % (Signed)Divisor);
}

/// Division by constants, as in printing a number.
static void digits(int I) {
  B[I] += A[I] / 10 + A[I] % 7;
  A[I] += (Unsigned)((Signed)B[I] / 1000) + B[I] % 1000003;
}

int main(void) {
  for (int I = 0; I != Count; ++I) {
    A[I] = drawWide();
    B[I] = drawWide();
    Amounts[I] = (draw() & 0xffff) * BITS >> 16;
  }
  void (*volatile Work)(int) = WORK;
  for (int Round = 0; Round != Rounds; ++Round)
    for (int I = 0; I != Count; ++I)
      Work(I);
  Unsigned Sum = 0;
  for (int I = 0; I != Count; ++I)
    Sum += A[I] ^ B[I];
  digest(&Sum, BITS / 8);
}
