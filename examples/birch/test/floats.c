// float is the hardware's, and double is soft.
// RUN: birch-run %s -O0
// RUN: birch-run %s -O2

volatile float Two = 2, Third = 1.0f / 3;
volatile double Tenth = 0.1;

int main(void) {
  if (__builtin_sqrtf(Two) != 1.41421354f || __builtin_floorf(-Third) != -1)
    return 1;
  if ((long long)(Two * 1e12f) != 1999999991808 || !(Two > Third))
    return 2;
  return Tenth * 3 == 0.30000000000000004 && (float)Tenth == 0.1f ? 0 : 3;
}
