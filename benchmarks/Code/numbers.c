// Everyday arithmetic that needs more than 32 bits.
#include "kernel.h"

static int32_t times(int32_t A, int32_t B) { return (int64_t)A * B >> 16; }
static int32_t over(int32_t A, int32_t B) { return (int64_t)A * 65536 / B; }

/// Rotates points and projects them onto a screen, in 16.16 fixed point.
static U64 fixed_point(U64 Sum) {
  int32_t Sine = Sum & 0x7fff, Cosine = 65536 - times(Sine, Sine) / 2;
  for (int I = 0; I < Count; ++I) {
    int32_t X = Data.Ints[2 * I] >> 10, Z = Data.Ints[2 * I + 1] >> 10;
    int32_t Across = times(X, Cosine) - times(Z, Sine);
    int32_t Depth = times(X, Sine) + times(Z, Cosine) + (100 << 16);
    Sum += over(Across, Depth);
  }
  return Sum;
}

/// An audio filter with a 64-bit accumulator, which rounds and saturates.
static U64 biquad(U64 Sum) {
  static int32_t Gain[5];
  for (int I = 0; I < 5; ++I)
    Gain[I] = Data.Ints[I] >> 2;
  int32_t X1 = 0, X2 = 0, Y1 = 0, Y2 = 0;
  for (int I = 0; I < 2 * Count; ++I) {
    int32_t X = Data.Ints[I];
    int64_t Y = (int64_t)Gain[0] * X + (int64_t)Gain[1] * X1 +
                (int64_t)Gain[2] * X2 - (int64_t)Gain[3] * Y1 -
                (int64_t)Gain[4] * Y2;
    Y = (Y + (1 << 29)) >> 30;
    X2 = X1, X1 = X, Y2 = Y1;
    Y1 = Y > INT32_MAX ? INT32_MAX : Y < INT32_MIN ? INT32_MIN : Y;
    Sum += Y1;
  }
  return Sum;
}

/// Splits signed times in nanoseconds into days, hours, minutes and seconds.
static U64 timestamps(U64 Sum) {
  for (int I = 0; I < Count / 4; ++I) {
    int64_t Time = (int64_t)Data.Longs[I] / 4;
    int64_t Seconds = Time / 1000000000;
    int Nanoseconds = Time % 1000000000;
    if (Nanoseconds < 0)
      Nanoseconds += 1000000000, --Seconds;
    int Day = Seconds / 86400, Second = Seconds % 86400;
    if (Second < 0)
      Second += 86400, --Day;
    Sum += Day + Second / 3600 + Second / 60 % 60 + Nanoseconds / 1000;
  }
  return Sum;
}

/// Turns a counter's ticks into microseconds, and finds the next deadline.
static U64 timers(U64 Now) {
  uint32_t Frequency = 1000000 + Data.Words[0] % 100000000;
  U64 Next = -1;
  for (int I = 0; I < Count / 2; ++I) {
    U64 Ticks = Data.Longs[I] >> 20;
    U64 Deadline =
        Ticks / Frequency * 1000000 + Ticks % Frequency * 1000000 / Frequency;
    if (Deadline > Now && Deadline < Next)
      Next = Deadline;
  }
  return Next;
}

/// Writes signed numbers in seven-bit groups, and reads them back.
static U64 varint(U64 Sum) {
  static unsigned char Buffer[10 * Count];
  unsigned char *End = Buffer;
  for (int I = 0; I < Count / 2; ++I) {
    int64_t Number = (int64_t)Data.Longs[I] >> (Data.Bytes[I] & 63);
    U64 Left = (U64)Number << 1 ^ Number >> 63;
    for (; Left >= 128; Left >>= 7)
      *End++ = Left | 128;
    *End++ = Left;
  }
  for (unsigned char *Next = Buffer; Next < End;) {
    U64 Number = 0;
    int Shift = 0;
    do {
      Number |= (U64)(*Next & 127) << Shift;
      Shift += 7;
    } while (*Next++ & 128);
    Sum += Number >> 1 ^ -(Number & 1);
  }
  return Sum;
}

/// Reads decimal numbers until each overflows.
static U64 parse(U64 Sum) {
  int64_t Number = 0;
  for (int I = 0; I < 2 * Count; ++I) {
    int64_t Longer;
    if (__builtin_mul_overflow(Number, 10, &Longer) ||
        __builtin_add_overflow(Longer, Data.Bytes[I] & 7, &Longer))
      Sum += Number, Longer = 0;
    Number = Longer;
  }
  return Sum;
}

static U64 square_root(U64 Sum) {
  for (int I = 0; I < Count / 8; ++I) {
    U64 Left = Data.Longs[I], Root = 0;
    for (U64 Bit = 1ULL << 62; Bit; Bit >>= 2)
      if (Left >= Root + Bit) {
        Left -= Root + Bit;
        Root = (Root >> 1) + Bit;
      } else {
        Root >>= 1;
      }
    Sum += Root;
  }
  return Sum;
}

/// Products modulo an odd number, with Montgomery's reduction.
static U64 montgomery(U64 X) {
  U64 Modulus = Data.Longs[0] | 1, Inverse = Modulus;
  for (int I = 0; I < 5; ++I)
    Inverse *= 2 - Modulus * Inverse;
  for (int I = 0; I < Count; ++I) {
    U128 Product = (U128)X * (Data.Longs[I] >> 1);
    U64 High = Product >> 64;
    U64 Excess = (U128)((U64)Product * Inverse) * Modulus >> 64;
    X = High < Excess ? High - Excess + Modulus : High - Excess;
  }
  return X;
}

/// Visits the members of a sparse set that is a bit map.
static U64 set_members(U64 Seed) {
  unsigned Sum = Seed;
  for (int I = 0; I < Count / 4; ++I)
    for (U64 Left = Data.Longs[I] & Data.Longs[I + 64]; Left; Left &= Left - 1)
      Sum += Data.Bytes[I * 8 + __builtin_ctzll(Left)];
  return Sum;
}

/// Counts the free squares that the kings on a chess board can move to.
static U64 bitboard(U64 Sum) {
  for (int I = 0; I < Count - 1; ++I) {
    U64 Kings = 1ULL << (Data.Bytes[I] & 63) | 1ULL << (Sum & 63);
    U64 Row = Kings | (Kings << 1 & 0xfefefefefefefefe) |
              (Kings >> 1 & 0x7f7f7f7f7f7f7f7f);
    Sum += __builtin_popcountll((Row | Row << 8 | Row >> 8) & ~Data.Longs[I]);
  }
  return Sum;
}

static U64 sort_keys(U64 Salt) {
  static int64_t Keys[Count / 4];
  for (int I = 0; I < Count / 4; ++I) {
    int64_t Key = Data.Longs[I] ^ Salt;
    int J = I;
    for (; J > 0 && Keys[J - 1] > Key; --J)
      Keys[J] = Keys[J - 1];
    Keys[J] = Key;
  }
  return Keys[Count / 8];
}
