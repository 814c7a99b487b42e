// What C takes for granted beyond arithmetic.
// RUN: acorn-run %s -O0
// RUN: acorn-run %s -O2
#include <stdarg.h>

__attribute__((noinline)) static long double second(int Count, ...) {
  va_list List;
  va_start(List, Count);
  va_arg(List, int);
  return va_arg(List, long double);
}

__attribute__((noinline)) static void *caller(void) {
  return __builtin_return_address(0);
}

int main(void) {
  static void *volatile Places[] = {&&wrong, &&right};
  long long Wide = 1LL << 40, Copy;
  int Word = 7;
  asm volatile("" : "+r"(Wide), "+g"(Word));
  asm volatile("" : "=g"(Copy) : "0"(Wide));
  asm volatile("" : "+r,m"(Copy), "+m,r"(Word));
  char *Frame = __builtin_frame_address(0), *Back = caller();
  goto *Places[Copy == 1LL << 40 && Word == 7 && second(2, 1, 2.5L) == 2.5L &&
               Frame > (char *)&Word && Frame - (char *)&Word < 4096 &&
               Back > (char *)main && Back - (char *)main < 65536];
wrong:
  return 1;
right:
  return 0;
}
