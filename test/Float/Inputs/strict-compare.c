// Compares two builds of strict-operations.c, in each rounding mode.
#include "strict-operations.h"
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Bits;
extern const struct Operation Stock[], Ours[];

static Bits ones(int Count) { return Count ? ~(Bits)0 >> (128 - Count) : 0; }
static int fractionBits(struct Format F) { return F.Bits - F.ExponentBits - 1; }

/// Long runs of equal bits make ties and carries likely.
static Bits pickBits(int Count) {
  Bits Value = 0;
  for (int Runs = rand() % 2 ? rand() % 4 : 99; Runs; --Runs)
    Value ^= ones(rand() % (Count + 1));
  return Value;
}

static Bits pick(struct Format F) {
  if (!F.ExponentBits)
    return pickBits(F.Bits);
  int Most = ones(F.ExponentBits), Bias = Most / 2, Low = fractionBits(F);
  // Around the ends of this format and of narrower ones, and of integers.
  int Near[] = {0,          Most,       Bias,        Bias,       Bias + 31,
                Bias + 63,  Bias + Low, Bias / 2,    Bias - 14,  Bias + 15,
                Bias - 126, Bias + 127, Bias - 1022, Bias + 1023};
  int Field = Near[rand() % 14] + rand() % 5 - 2;
  if (rand() % 4 == 0)
    Field += rand() % (2 * Low) - Low;
  Field = Field < 0 ? 0 : Field > Most ? Most : Field;
  Bits Fraction = pickBits(Low);
  if (F.Bits == 80)
    Fraction = (Fraction & ones(63)) | (Bits)(Field != 0) << 63;
  return (Bits)(rand() % 2 * (Most + 1) + Field) << Low | Fraction;
}

/// One value for all that are equally right.
static Bits normalize(Bits X, const struct Operation *O, int Flags) {
  struct Format F = O->Result;
  Bits Size = X & ones(F.Bits - 1);
  Bits Infinity = ones(F.ExponentBits) << fractionBits(F);
  if (!F.ExponentBits)
    return Flags & FE_INVALID && O->Leeway & MayNotFit ? 0 : X;
  if (Size > (Infinity | (Bits)(F.Bits == 80) << 63))
    return ones(F.Bits);
  return !Size && O->Leeway & EitherZero ? 0 : X & ones(F.Bits);
}

static Bits run(const struct Operation *O, const void *In, int *Flags) {
  Bits Out = 0;
  feclearexcept(FE_ALL_EXCEPT);
  O->Run(&Out, In);
  *Flags = fetestexcept(FE_ALL_EXCEPT);
  if (O->Leeway & MayBeExact || (*Flags & FE_INVALID && O->Leeway & MayNotFit))
    *Flags &= ~FE_INEXACT;
  return normalize(Out, O, *Flags);
}

static void show(const char *Name, Bits X) {
  printf(" %s %llx:%llx", Name, (U64)(X >> 64), (U64)X);
}

int main(int Count, char **Words) {
  const int Modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  int Compared = 0, Wrong = 0, Raised = 0, Cases = atoi(Words[Count - 1]);
  for (int I = 0; Stock[I].Name; ++I)
    for (int Case = 0; Case != Cases; ++Case, ++Compared) {
      struct Format F = Stock[I].Operand;
      Bits In[4] = {0}, X[] = {pick(F), pick(F), pick(F)};
      if (rand() % 8 == 0)
        X[1] = X[0] ^ (Bits)(rand() % 2) << (F.Bits - 1) ^ rand() % 2;
      for (int K = 0; K != 3; ++K)
        memcpy((char *)In + K * F.Bytes, &X[K], F.Bytes);
      short N = (short)rand() >> rand() % 16;
      memcpy((char *)In + 3 * F.Bytes, &N, sizeof N);
      fesetround(Modes[Case % 4]);
      int Due, Found;
      Bits Right = run(&Stock[I], In, &Due), Got = run(&Ours[I], In, &Found);
      Raised |= Due;
      if (Right == Got && Due == Found)
        continue;
      printf("%s, mode %d:", Stock[I].Name, Case % 4);
      show("of", X[0]), show("and", X[1]), show("and", X[2]);
      show("is", Right), show("not", Got);
      printf(", with flags %x, not %x\n", Due, Found);
      ++Wrong;
      break;
    }
  printf("%d compared, %d wrong\n", Compared, Wrong);
  return Wrong || Raised != FE_ALL_EXCEPT;
}
