// Prints a checksum of 64-bit operations on each pair of some telling values.

#include <stdio.h>
#include <string.h>

typedef unsigned long long U64;
typedef long long S64;
typedef signed _BitInt(75) S75;

static unsigned Sum;
__attribute__((noinline)) static void mix(U64 X) {
  Sum = (Sum * 31 + (unsigned)X) * 31 + (unsigned)(X >> 32);
}

static void mix_double(double X) {
  U64 Bits;
  memcpy(&Bits, &X, sizeof Bits);
  mix(Bits);
}

// The call keeps the branch, and the product asks for the value.
#define BRANCH(Test)                                                           \
  if (Test)                                                                    \
  mix(__COUNTER__)
#define CLAMP(X, Least, Most)                                                  \
  ((X) > (Most) ? (Most) : (X) < (Least) ? (Least) : (X))
#define VALUE(Test) Sum = Sum * 3 + (Test)
#define ORDERS(Use, A, B)                                                      \
  Use(A < B);                                                                  \
  Use(A + 1 <= B);                                                             \
  Use(A > (B ^ 1));                                                            \
  Use((A ^ 2) >= B);                                                           \
  Use(A < 1000);                                                               \
  Use(B > 0x100000005)

__attribute__((noinline)) static void branch(U64 A, U64 B) {
  ORDERS(BRANCH, A, B);
  ORDERS(BRANCH, (S64)(A << 1 >> 1 ^ B << 63), (S64)B);
  ORDERS(BRANCH, (S75)(S64)A * 4, (S75)(S64)B * 4);
  for (U64 Left = A; Left > B; Left >>= 13)
    Sum += Left;
}

__attribute__((noinline)) static void compute(U64 A, U64 B) {
  ORDERS(VALUE, A, B);
  ORDERS(VALUE, (S64)(A << 1 >> 1 ^ B << 63), (S64)B);
  mix(A - B), mix(-A), mix(A - 5), mix(A * 435);
  mix(CLAMP((S64)A, -0x80000000ll, 0x7fffffff)), mix(CLAMP((S64)B, -5, 300));
  mix(CLAMP((S75)(S64)A * 4, 0, 0x7fffffff)), mix(B < 1000 ? B : 1000);
  mix(A << 1);
  S64 Signed;
  U64 Unsigned;
  VALUE(__builtin_mul_overflow((S64)A, 10, &Signed)), mix(Signed);
  VALUE(__builtin_mul_overflow((S64)A, (S64)(int)B, &Signed)), mix(Signed);
  VALUE(__builtin_mul_overflow(A, (U64)(unsigned)B, &Unsigned)), mix(Unsigned);
  mix(__builtin_ctzg(A, 64) * __builtin_clzg(B, 64));
  if (B)
    mix(A / B), mix(A % B);
  if ((unsigned)B)
    mix((unsigned)A / (unsigned)B), mix((S64)(A >> 1) % (int)B);
  mix_double(A ^ B), mix_double((S64)(A + B)), mix_double((int)A);
  mix_double((float)(unsigned)A), mix_double((float)(short)B);
}

static U64 Values[75];

int main(void) {
  static const unsigned Limbs[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffffff};
  U64 Seed = 1;
  for (unsigned I = 0; I != 75; ++I) {
    Seed = Seed * 6364136223846793005ull + 1442695040888963407ull;
    Values[I] =
        I < 25 ? (U64)Limbs[I / 5] << 32 | Limbs[I % 5] : Seed >> (I - 25);
  }
  unsigned Count = 0;
  for (unsigned I = 0; I != 75; ++I) {
    mix(__builtin_bswap64(Values[(I + Sum) % 75]));
    for (unsigned J = 0; J != 75; ++J, ++Count)
      branch(Values[I], Values[J]), compute(Values[I], Values[J]);
  }
  printf("%u pairs: %08x\n", Count, Sum);
  return 0;
}
