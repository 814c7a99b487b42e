// Words have 24 bits, and so do pointers. C's int takes two words.
// RUN: birch-run %s -O0
// RUN: birch-run %s -O2

typedef unsigned _BitInt(24) Word;

volatile Word Most = 0xFFFFFF, Three = 3;
volatile long long Large = 0x7FFFFF00FFFFFF;
int Table[] = {1, 2, 3};
int *volatile Middle = Table + 1;

static int sum(int Count, ...) {
  __builtin_va_list List;
  __builtin_va_start(List, Count);
  int Sum = 0;
  while (Count--)
    Sum += __builtin_va_arg(List, int) + (int)__builtin_va_arg(List, double);
  __builtin_va_end(List);
  return Sum;
}

int main(void) {
  if (Most + Three != 2 || Most * Most != 1 || Most / Three != 0x555555)
    return 1;
  if (Large + 1 != 0x7FFFFF01000000 || Large % 1000003 != 0x7FFFFF00FFFFFF % 1000003)
    return 2;
  if (Middle[-1] + Middle[1] != 4 || sizeof Middle != 4)
    return 3;
  return sum(2, 1 << 28, 2.5, Table[2], -7.0) == (1 << 28) - 2 ? 0 : 4;
}
