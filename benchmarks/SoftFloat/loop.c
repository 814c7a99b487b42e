// Applies one operation to COUNT pairs of numbers, and prints a hash of the
// results. TYPE is float or double, and BITS the integer of its size. With
// OPERATOR it is done in C, with ROUTINE by a call, and with neither not at all.

#include <stdio.h>

typedef union {
  TYPE Number;
  BITS Bits;
} Cell;

#ifdef ROUTINE
TYPE ROUTINE(TYPE, TYPE);
#endif

static Cell A[COUNT], B[COUNT];
static volatile Cell Result;

/// Either sign, a random fraction, and an exponent from -8 to 7.
static BITS draw(void) {
  static unsigned long long State = 1;
  State ^= State << 13;
  State ^= State >> 7;
  State ^= State << 17;
  int Fraction = sizeof(BITS) == 4 ? 23 : 52, Bias = Fraction == 23 ? 127 : 1023;
  BITS Sign = (BITS)(State >> 63) << (8 * sizeof(BITS) - 1);
  BITS Field = Bias - 8 + (State >> 56 & 15);
  return Sign | Field << Fraction | (State & ((1ULL << Fraction) - 1));
}

__attribute__((noinline)) static void apply(const Cell *X, const Cell *Y) {
#if defined(OPERATOR)
  Result.Number = X->Number OPERATOR Y->Number;
#elif defined(ROUTINE)
  Result.Number = ROUTINE(X->Number, Y->Number);
#else
  Result.Bits = X->Bits;
#endif
}

int main(void) {
  unsigned Hash = 0;
  for (int I = 0; I != COUNT; ++I) {
    A[I].Bits = draw();
    B[I].Bits = draw();
    apply(&A[I], &B[I]);
    Hash = (Hash << 5 | Hash >> 27) ^ Result.Bits ^ Result.Bits >> 31;
  }
  printf("%08x\n", Hash);
}
