// Conversions that a table lacks as constrained operations still round and
// raise as the environment says.

// DEFINE: %{allow} = -Xclang -fexperimental-strict-floating-point
// RUN: for platform in armhf mips powerpc i386 riscv64-v; do \
// RUN:   %{root}/scripts/platforms $platform --file %s \
// RUN:     --cflags='-ffp-model=strict %{allow}' || exit; \
// RUN: done

#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static const int Modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                            FE_TOWARDZERO};
static int Mode, Status;

static void check(int Holds, const char *What, uint64_t N) {
  if (Holds)
    return;
  printf("%s of %llx is wrong in mode %d\n", What, (unsigned long long)N, Mode);
  Status = 1;
}

// The bits of a float of this width and precision, by integers alone.
static uint64_t encode(int Negative, uint64_t Size, int Width, int Precision,
                       int *Inexact) {
  *Inexact = 0;
  if (!Size)
    return 0;
  int Zeros = __builtin_clzll(Size);
  uint64_t Kept = Size << Zeros >> (64 - Precision);
  uint64_t Lost = Size << Zeros << Precision;
  *Inexact = Lost != 0;
  if (Mode == FE_TONEAREST)
    Kept += (Lost | (Kept & 1)) > 1ull << 63;
  else if (Mode == (Negative ? FE_DOWNWARD : FE_UPWARD))
    Kept += Lost != 0;
  uint64_t Field = (1 << (Width - Precision - 1)) - 2 + 63 - Zeros;
  return ((uint64_t)Negative << (Width - 1)) + (Field << (Precision - 1)) +
         Kept;
}

#define FROM(Integer, Float, Bits, Precision)                                  \
  do {                                                                         \
    volatile Integer In = (Integer)N;                                          \
    int Negative = In < 0, Inexact;                                            \
    Bits Wanted = encode(Negative, Negative ? -(uint64_t)In : (uint64_t)In,    \
                         8 * sizeof(Bits), Precision, &Inexact),               \
         Got;                                                                  \
    feclearexcept(FE_ALL_EXCEPT);                                              \
    volatile Float Out = In;                                                   \
    int Raised = fetestexcept(FE_ALL_EXCEPT);                                  \
    Float Copy = Out;                                                          \
    memcpy(&Got, &Copy, sizeof Got);                                           \
    check(Got == Wanted, #Float " from " #Integer, N);                         \
    check(Raised == (Inexact ? FE_INEXACT : 0),                                \
          "flags of " #Float " from " #Integer, N);                            \
  } while (0)

static void fromInteger(uint64_t N) {
  FROM(int32_t, float, uint32_t, 24);
  FROM(uint32_t, float, uint32_t, 24);
  FROM(int64_t, float, uint32_t, 24);
  FROM(uint64_t, float, uint32_t, 24);
  FROM(int32_t, double, uint64_t, 53);
  FROM(uint32_t, double, uint64_t, 53);
  FROM(int64_t, double, uint64_t, 53);
  FROM(uint64_t, double, uint64_t, 53);
}

#define TO(Integer, X, Fits)                                                   \
  do {                                                                         \
    volatile double In = X;                                                    \
    feclearexcept(FE_ALL_EXCEPT);                                              \
    volatile Integer Out = In;                                                 \
    int Invalid = fetestexcept(FE_INVALID);                                    \
    check(Fits ? !Invalid && Out == (Integer)(int64_t)X : Invalid,             \
          #Integer " from " #X, 0);                                            \
  } while (0)

int main(void) {
  for (int I = 0; I != 4; ++I) {
    fesetround(Mode = Modes[I]);
    for (int High = 0; High != 64; ++High)
      for (int Low = 0; Low <= High; ++Low)
        for (int Step = -1; Step != 2; ++Step) {
          uint64_t N = (1ull << High | 1ull << Low) + Step;
          fromInteger(N);
          fromInteger(-N);
        }
    TO(int8_t, -128.5, 1);
    TO(int8_t, 128.0, 0);
    TO(uint8_t, 255.5, 1);
    TO(uint8_t, -1.0, 0);
    TO(uint32_t, 2147483647.5, 1);
    TO(int64_t, -5000000000.5, 1);
    TO(uint64_t, 5000000000.5, 1);
  }
  return Status;
}
