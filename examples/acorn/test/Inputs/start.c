// The entry point, and the C library that the table promises. All of it is
// weak, so that a program can bring its own.

#include <stddef.h>

#define WEAK __attribute__((weak))

__asm__(".weak _start, exit, abort\n"
        "_start: call main\n"
        "exit: li a7, 93\n"
        "ecall\n"
        "abort: unimp\n");

WEAK void *memmove(void *To, const void *From, size_t Size) {
  char *T = To;
  const char *F = From;
  for (size_t I = 0; I < Size; ++I) {
    size_t At = T < F ? I : Size - 1 - I;
    T[At] = F[At];
  }
  return To;
}

WEAK void *memcpy(void *To, const void *From, size_t Size) {
  return memmove(To, From, Size);
}

WEAK void *memset(void *To, int Byte, size_t Size) {
  while (Size--)
    ((char *)To)[Size] = Byte;
  return To;
}

WEAK int memcmp(const void *A, const void *B, size_t Size) {
  const unsigned char *X = A, *Y = B;
  for (; Size; --Size, ++X, ++Y)
    if (*X != *Y)
      return *X - *Y;
  return 0;
}
