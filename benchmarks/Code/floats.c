// Everyday work on float and double.
#include "kernel.h"

/// A low-pass filter from 16-bit samples to 16-bit samples.
static U64 filter(U64 Sum) {
  static const float Taps[8] = {.02f, .07f, .17f, .24f, .24f, .17f, .07f, .02f};
  float Samples[64];
  for (int I = 0; I < 64; ++I)
    Samples[I] = Data.Shorts[I + (Sum & 255)] / 32768.f;
  for (int I = 0; I + 8 <= 64; ++I) {
    float Level = 0;
    for (int J = 0; J < 8; ++J)
      Level += Taps[J] * Samples[I + J];
    Level = Level > .5f ? .5f : Level < -.5f ? -.5f : Level;
    Sum += (short)(Level * 32767);
  }
  return Sum;
}

/// Gaussian elimination with partial pivoting, for a determinant.
static U64 determinant(U64 Sum) {
  enum { N = 10 };
  float A[N][N], Result = 1;
  for (int I = 0; I < N * N; ++I)
    A[I / N][I % N] = Data.Bytes[I + (Sum & 255)] * .01f - 1;
  for (int K = 0; K < N; ++K) {
    int Pivot = K;
    for (int I = K + 1; I < N; ++I)
      if (__builtin_fabsf(A[I][K]) > __builtin_fabsf(A[Pivot][K]))
        Pivot = I;
    for (int J = K; J < N; ++J) {
      float Saved = A[K][J];
      A[K][J] = A[Pivot][J];
      A[Pivot][J] = Saved;
    }
    Result *= Pivot == K ? A[K][K] : -A[K][K];
    for (int I = K + 1; I < N; ++I) {
      float Factor = A[I][K] / A[K][K];
      for (int J = K + 1; J < N; ++J)
        A[I][J] -= Factor * A[K][J];
    }
  }
  return Sum + (int)(Result * 1000);
}

static U64 mandelbrot(U64 Sum) {
  double Imaginary = (unsigned)(Sum & 255) / 250.;
  for (int Column = 0; Column < 12; ++Column) {
    double Real = Column * .21 - 2, X = 0, Y = 0;
    for (int Step = 0; Step < 20 && X * X + Y * Y <= 4; ++Step, ++Sum) {
      double Next = X * X - Y * Y + Real;
      Y = 2 * X * Y + Imaginary;
      X = Next;
    }
  }
  return Sum;
}

/// The running mean and variance of 64-bit counters.
static U64 variance(U64 Sum) {
  double Mean = 0, Squares = 0;
  for (int I = 0; I < 100; ++I) {
    double Sample = (int64_t)(Data.Longs[I] + Sum) >> 24, Step = Sample - Mean;
    Mean += Step / (I + 1);
    Squares += Step * (Sample - Mean);
  }
  return (int64_t)Mean + (U64)(Squares / 99e9);
}

/// The logistic function of floats, by a series in double.
static U64 logistic(U64 Sum) {
  for (int I = 0; I < 50; ++I) {
    float Input = Data.Shorts[I + (Sum & 255)] * 1e-4f;
    double X = Input / -4., Power = 1. / 720;
    Power = ((Power * X + 1. / 120) * X + 1. / 24) * X + 1. / 6;
    Power = ((Power * X + .5) * X + 1) * X + 1;
    Power *= Power;
    float Output = 1 / (1 + Power * Power);
    Sum += (unsigned)(Output * 65535);
  }
  return Sum;
}
