// Applies the operation that WORK names to COUNT sets of operands, and prints a
// hash of the results. BITS is 32 for float and 64 for double. With ROUTINE,
// `call` calls that in place of an operator.

#include <stdio.h>

#if BITS == 32
typedef float Number;
typedef double Other;
typedef unsigned Bits;
enum { Fraction = 23, Bias = 127 };
#else
typedef double Number;
typedef float Other;
typedef unsigned long long Bits;
enum { Fraction = 52, Bias = 1023 };
#endif

typedef union {
  Number Value;
  Other Converted;
  int Integer;
  Bits Bits;
  unsigned Words[2];
} Cell;

static Cell X, Y, N;
static volatile Cell Result;

static unsigned long long draw(void) {
  static unsigned long long State = 1;
  State ^= State << 13;
  State ^= State >> 7;
  return State ^= State << 17;
}

/// Either sign, a random fraction, and an exponent from -8 to 7.
static Bits drawNumber(void) {
  unsigned long long Random = draw();
  Bits Sign = (Bits)(Random >> 63) << (BITS - 1);
  Bits Field = Bias - 8 + (Random >> 56 & 15);
  return Sign | Field << Fraction | (Random & ((1ULL << Fraction) - 1));
}

/// Either sign, and up to 32 bits.
static int drawInteger(void) {
  unsigned long long Random = draw();
  return (int)Random >> (Random >> 59);
}

Number ROUTINE(Number, Number);

#define OPERATION(Name, Field, Expression)                                     \
  static void Name(const Cell *A, const Cell *B, const Cell *N) {              \
    Result.Field = Expression;                                                 \
  }
OPERATION(copy, Bits, A->Bits)
OPERATION(call, Value, ROUTINE(A->Value, B->Value))
OPERATION(add, Value, A->Value + B->Value)
OPERATION(subtract, Value, A->Value - B->Value)
OPERATION(multiply, Value, A->Value * B->Value)
OPERATION(divide, Value, A->Value / B->Value)
OPERATION(less, Integer, A->Value < B->Value)
OPERATION(equal, Integer, A->Value == B->Value)
OPERATION(to_int, Integer, A->Value)
OPERATION(from_int, Value, N->Integer)
OPERATION(to_other, Converted, A->Value)

int main(void) {
  void (*volatile Work)(const Cell *, const Cell *, const Cell *) = WORK;
  unsigned Hash = 0;
  for (int I = 0; I != COUNT; ++I) {
    X.Bits = drawNumber();
    Y.Bits = drawNumber();
    N.Integer = drawInteger();
    Work(&X, &Y, &N);
    Hash = (Hash << 5 | Hash >> 27) + Result.Words[0] - Result.Words[1];
  }
  printf("%08x\n", Hash);
}
