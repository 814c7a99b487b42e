// Sixteen small files in one: PART says which. Each has a little arithmetic of
// the kind that a sensor's firmware is made of. The first calls the others.
#include <stdint.h>
#include <stdio.h>

float celsius(int Reading), smooth(float Old, float New, float Weight);
float clamp(float X, float Low, float High), control(float Error, float Step);
float interpolate(const float *Table, float X), average(const float *X, int N);
float root(float X), charge(unsigned Millivolts);
double altitude(double Pressure), degrees(int32_t Raw);
double drift(double Measured, double Expected);
unsigned duty(float Share, unsigned Period), divisor(unsigned, unsigned);
uint64_t microseconds(uint64_t Ticks, uint32_t Hertz);
int64_t rate(int64_t Bytes, int Milliseconds);

#if PART == 0
int main(void) {
  static const float Curve[] = {0, .1f, .35f, .7f, 1, 1};
  for (int I = 1; I < 20; ++I) {
    float Heat = smooth(20, celsius(1500 + 37 * I), .25f);
    float Drive = clamp(control(25 - Heat, .01f), 0, 4);
    printf("%u %d %d %u\n", duty(interpolate(Curve, Drive), 1000),
           (int)(root(average(Curve, 1 + I % 5)) * charge(3300 + 40 * I)),
           (int)drift(altitude(90000 + I), degrees(I << 26)),
           (unsigned)rate(microseconds(I * 99991, 32768), divisor(8000, I)));
  }
}
#elif PART == 1
float celsius(int Reading) { return (Reading * 3.3f / 4095 - .5f) * 100; }
#elif PART == 2
float smooth(float Old, float New, float Weight) {
  return Old + (New - Old) * Weight;
}
#elif PART == 3
float clamp(float X, float Low, float High) {
  return X < Low ? Low : X > High ? High : X;
}
#elif PART == 4
float control(float Error, float Step) {
  static float Integral, Last;
  float Slope = (Error - Last) / Step;
  Integral += Error * Step;
  Last = Error;
  return -.2f * Error - .05f * Integral + .001f * Slope;
}
#elif PART == 5
float interpolate(const float *Table, float X) {
  int I = X;
  return Table[I] + (Table[I + 1] - Table[I]) * (X - I);
}
#elif PART == 6
float average(const float *X, int N) {
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += X[I];
  return Sum / N;
}
#elif PART == 7
float root(float X) {
  float Guess = 1;
  for (int I = 0; I < 8; ++I)
    Guess = (Guess + X / Guess) / 2;
  return Guess;
}
#elif PART == 8
float charge(unsigned Millivolts) {
  return Millivolts <= 3300 ? 0 : (Millivolts - 3300) / 9.f;
}
#elif PART == 9
double altitude(double Pressure) {
  double Drop = 1 - Pressure / 101325;
  return Drop * (8435 + Drop * (3415 + Drop * 2060));
}
#elif PART == 10
double degrees(int32_t Raw) { return Raw * (180. / 2147483648.); }
#elif PART == 11
double drift(double Measured, double Expected) {
  return Expected == 0 ? 0 : (Measured - Expected) / Expected * 1e3;
}
#elif PART == 12
unsigned duty(float Share, unsigned Period) { return Share * Period + .5; }
#elif PART == 13
unsigned divisor(unsigned Clock, unsigned Baud) {
  return (Clock + Baud / 2) / Baud;
}
#elif PART == 14
uint64_t microseconds(uint64_t Ticks, uint32_t Hertz) {
  return Ticks * 1000000 / Hertz;
}
#elif PART == 15
int64_t rate(int64_t Bytes, int Milliseconds) {
  return Bytes * 1000 / Milliseconds;
}
#endif
