// Hashes, checksums and random number generators with 64 bits of state.
#include "kernel.h"

static U64 rotate(U64 X, int N) { return X << N | X >> (64 - N); }

static U64 splitmix(U64 Seed) {
  U64 Sum = 0;
  for (int I = 0; I < Count; ++I) {
    U64 Z = Seed += 0x9e3779b97f4a7c15;
    Z = (Z ^ Z >> 30) * 0xbf58476d1ce4e5b9;
    Z = (Z ^ Z >> 27) * 0x94d049bb133111eb;
    Sum += Z ^ Z >> 31;
  }
  return Sum;
}

static U64 xoshiro(U64 Seed) {
  U64 S[4] = {Seed, Data.Longs[0], Data.Longs[1], Data.Longs[2]};
  for (int I = 0; I < Count; ++I) {
    Data.Longs[I] = rotate(S[1] * 5, 7) * 9;
    U64 Shifted = S[1] << 17;
    S[2] ^= S[0];
    S[3] ^= S[1];
    S[1] ^= S[2];
    S[0] ^= S[3];
    S[2] ^= Shifted;
    S[3] = rotate(S[3], 45);
  }
  return Data.Longs[Count - 1];
}

/// Shuffles an array with a permuted congruential generator.
static U64 shuffle(U64 State) {
  for (unsigned I = 2 * Count - 1; I > 0; --I) {
    State = State * 6364136223846793005 + 1442695040888963407;
    uint32_t Random =
        __builtin_rotateright32((State >> 18 ^ State) >> 27, State >> 59);
    unsigned J = (U64)Random * (I + 1) >> 32, Saved = Data.Words[I];
    Data.Words[I] = Data.Words[J];
    Data.Words[J] = Saved;
  }
  return State ^ Data.Words[0];
}

/// A hash that folds the halves of 128-bit products.
static U64 folded_product(U64 Hash) {
  for (int I = 0; I < Count; I += 2) {
    U128 Product =
        (U128)(Data.Longs[I] ^ 0x8bb84b93962eacc9) * (Data.Longs[I + 1] ^ Hash);
    Hash = (U64)Product ^ (U64)(Product >> 64);
  }
  return Hash;
}

/// The compression rounds of SipHash-1-3.
static U64 siphash(U64 Key) {
  U64 A = Key, B = ~Key, C = Key + 1, D = Key * 3;
  for (int I = 0; I < Count; ++I) {
    D ^= Data.Longs[I];
    A += B, B = rotate(B, 13) ^ A, A = rotate(A, 32);
    C += D, D = rotate(D, 16) ^ C;
    A += D, D = rotate(D, 21) ^ A;
    C += B, B = rotate(B, 17) ^ C, C = rotate(C, 32);
    A ^= Data.Longs[I];
  }
  return A ^ B ^ C ^ D;
}

static U64 crc64(U64 Crc) {
  static U64 Table[256];
  if (!Table[1])
    for (int I = 0; I < 256; ++I) {
      U64 Entry = I;
      for (int Bit = 0; Bit < 8; ++Bit)
        Entry = Entry & 1 ? Entry >> 1 ^ 0xc96c5795d7870f42 : Entry >> 1;
      Table[I] = Entry;
    }
  for (int I = 0; I < 4 * Count; ++I)
    Crc = Table[(Crc ^ Data.Bytes[I]) & 255] ^ Crc >> 8;
  return Crc;
}

static U64 fletcher(U64 Previous) {
  U64 Low = (uint32_t)Previous, High = Previous >> 32;
  for (int Block = 0; Block < 2 * Count; Block += 32) {
    for (int I = Block; I < Block + 32; ++I) {
      Low += Data.Words[I];
      High += Low;
    }
    Low %= 0xffffffff;
    High %= 0xffffffff;
  }
  return High << 32 | Low;
}
