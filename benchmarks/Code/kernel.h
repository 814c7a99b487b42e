// The frame of a program that runs the one function that WORK names, several
// times over a block of random data. Each call gets the result of the last.
#pragma once
#include "common.h"
#include <stdint.h>

typedef unsigned long long U64;
typedef unsigned _BitInt(128) U128;

enum { Count = 256, Rounds = 20 };
static union {
  unsigned char Bytes[8 * Count];
  short Shorts[4 * Count];
  int Ints[2 * Count];
  unsigned Words[2 * Count];
  U64 Longs[Count];
} Data;

static U64 WORK(U64);

int main(void) {
  fill(&Data, sizeof Data);
  U64 (*volatile Work)(U64) = WORK;
  U64 State = 1;
  for (int Round = 0; Round != Rounds; ++Round)
    State = Work(State);
  digest(&State, sizeof State);
}
