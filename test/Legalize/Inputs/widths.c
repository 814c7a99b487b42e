// Prints a checksum of each integer operation at many widths.

#include <stdio.h>

static unsigned long long Seed = 1;
static unsigned next(void) {
  Seed = Seed * 6364136223846793005ull + 1442695040888963407ull;
  return Seed >> 32;
}

// Operands are made of runs of zeros, ones and noise, so that carries travel.
#define WIDTH(N)                                                               \
  typedef unsigned _BitInt(N) U##N;                                            \
  typedef signed _BitInt(N) S##N;                                              \
  __attribute__((noinline)) static U##N make##N(void) {                        \
    U##N X = 0;                                                                \
    for (unsigned I = next() % N; I < N + 3; I += 4) {                         \
      unsigned Kind = next() % 4;                                              \
      X = X << 4 | (U##N)(Kind == 0 ? next() % 16 : Kind == 1 ? 0 : 15);       \
    }                                                                          \
    return X;                                                                  \
  }                                                                            \
  __attribute__((noinline)) static void mix##N(unsigned *Sum, U##N X) {        \
    for (; X; X >>= 4)                                                         \
      *Sum = *Sum * 31 + (unsigned)(X & 15);                                   \
  }                                                                            \
  static void test##N(void) {                                                  \
    unsigned Sum = 0;                                                          \
    for (int I = 0; I < 40; ++I) {                                             \
      U##N A = make##N(), B = make##N() | 2, R;                                \
      unsigned Shift = next() % N;                                             \
      mix##N(&Sum, A + B);                                                     \
      mix##N(&Sum, A - B);                                                     \
      mix##N(&Sum, A *B);                                                      \
      mix##N(&Sum, A / B);                                                     \
      mix##N(&Sum, A % B);                                                     \
      mix##N(&Sum, (S##N)A / (S##N)(B & ~(U##N)1));                            \
      mix##N(&Sum, (S##N)A % (S##N)(B & ~(U##N)1));                            \
      mix##N(&Sum, A / (U##N)10);                                              \
      mix##N(&Sum, (S##N)A % (S##N) - 7);                                      \
      mix##N(&Sum, A << Shift);                                                \
      mix##N(&Sum, A >> Shift);                                                \
      mix##N(&Sum, (S##N)A >> Shift);                                          \
      mix##N(&Sum, (A < B) + 2 * ((S##N)A < (S##N)B));                         \
      mix##N(&Sum, __builtin_popcountg(A) + __builtin_clzg(B));                \
      mix##N(&Sum, __builtin_ctzg(B) + __builtin_add_overflow(A, B, &R));      \
    }                                                                          \
    printf("%d %x\n", N, Sum);                                                 \
  }

WIDTH(5)
WIDTH(24)
WIDTH(33)
WIDTH(64)
WIDTH(100)
WIDTH(128)
WIDTH(333)
WIDTH(2100)

int main(void) {
  test5();
  test24();
  test33();
  test64();
  test100();
  test128();
  test333();
  test2100();
}
