// The harness's C library prints what the system's does, on every machine.
// RUN: %{run} host i386 rv32i rv32im armv6 mips powerpc aarch64_be sve rvv \
// RUN:   -fno-builtin %s | FileCheck %s
// CHECK: -12 -0012   -12 4294967295 -9000000000 00000000deadbeef AB x 100% 7
// CHECK-NEXT: aaabnn

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *A, const void *B) { return memcmp(A, B, 1); }

int main(void) {
  printf("%d %05d %5d %u %lld %016llx %X %c 100%% %zu\n", -12, -12, -12, -1u,
         -9000000000LL, 0xdeadbeefULL, 0xab, 'x', strlen("letters"));
  char *Word = realloc(memcpy(calloc(7, 1), "banana", 6), 100);
  qsort(Word, 6, 1, compare);
  puts(Word);
  memmove(Word + 1, Word, 5);
  return strcmp(Word, "aaaabn");
}
