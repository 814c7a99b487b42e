// Random inputs and a digest of results, both cheap and free of wide types, so
// that they hide little of what is measured.
#pragma once
#include <stdio.h>

static inline unsigned draw(void) {
  static unsigned State = 1;
  State ^= State << 13;
  State ^= State >> 17;
  return State ^= State << 5;
}

static inline void fill(void *Data, unsigned Size) {
  for (unsigned I = 0; I != Size; ++I)
    ((unsigned char *)Data)[I] = draw();
}

static inline void digest(const void *Data, unsigned Size) {
  unsigned Hash = 0;
  for (unsigned I = 0; I != Size; ++I)
    Hash = (Hash << 5 | Hash >> 27) ^ ((const unsigned char *)Data)[I];
  printf("%08x\n", Hash);
}
