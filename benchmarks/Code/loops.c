// Short loops on 64-bit integers, in which a single instruction more or less
// shows.
#include "kernel.h"

static U64 fnv(U64 Hash) {
  for (int I = 0; I != sizeof Data; ++I)
    Hash = (Hash ^ Data.Bytes[I]) * 0x100000001b3;
  return Hash;
}

/// Signed words times unsigned ones.
static U64 mixed_product(U64 Sum) {
  for (int I = 0; I != Count; ++I)
    Sum += (long long)(int)Data.Words[I] * Data.Words[Count + I];
  return Sum;
}

static U64 bit_scan(U64 Sum) {
  for (int I = 0; I != Count / 16; ++I)
    for (U64 Left = Data.Longs[I]; Left; Left &= Left - 1)
      Sum += __builtin_ctzll(Left) * __builtin_clzll(Left);
  return Sum;
}

static U64 decimal(U64 Sum) {
  for (int I = 0; I != Count / 16; ++I)
    for (U64 Left = Data.Longs[I] ^ Sum; Left; Left /= 10)
      Sum += Left % 10;
  return Sum;
}

/// Square and multiply, with a modulus that is not a constant.
static U64 power(U64 Base) {
  U64 Result = 1, Modulus = Data.Words[0] | 1;
  for (int I = 0; I != Count; ++I) {
    Base = (Base * Base + 1) % Modulus;
    if (Data.Bytes[I] & 1)
      Result = Result * Base % Modulus;
  }
  return Result;
}

static U64 rotations(U64 X, int A, int B, int C) {
  return __builtin_rotateright64(X, A) ^ __builtin_rotateright64(X, B) ^
         __builtin_rotateright64(X, C);
}

/// The rounds of SHA-512, without its constants and message schedule.
static U64 sha512(U64 A) {
  U64 B = 1, C = 2, D = 3, E = 4, F = 5, G = 6, H = 7;
  for (int I = 0; I != Count; ++I) {
    U64 T = H + rotations(E, 14, 18, 41) + ((E & F) ^ (~E & G)) + Data.Longs[I];
    U64 U = rotations(A, 28, 34, 39) + ((A & B) ^ (A & C) ^ (B & C));
    H = G, G = F, F = E, E = D + T, D = C, C = B, B = A, A = T + U;
  }
  return A ^ E;
}
