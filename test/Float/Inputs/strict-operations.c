// Each constrained operation that has one right answer, on each format.
#include "strict-operations.h"

#define DEFINE(T, Name, R, A, Flags, Formula)                                  \
  static void T##_##Name(void *Out, const void *In) {                          \
    A X = ((const A *)In)[0], Y = ((const A *)In)[1], Z = ((const A *)In)[2];  \
    int N = *(const short *)((const A *)In + 3);                               \
    *(R *)Out = Formula;                                                       \
  }
#define LIST(T, Name, R, A, Flags, Formula)                                    \
  {#T " " #Name, T##_##Name, R##Format, A##Format, Flags},

#define ARITHMETIC(DO, T)                                                      \
  DO(T, add, T, T, 0, X + Y)                                                   \
  DO(T, sub, T, T, 0, X - Y)                                                   \
  DO(T, mul, T, T, 0, (X * Y))                                                 \
  DO(T, div, T, T, 0, X / Y)                                                   \
  DO(T, less, I32, T, 0, X < Y)                                                \
  DO(T, equal, I32, T, 0, X == Y)                                              \
  DO(T, quiet, I32, T, 0, !__builtin_islessgreater(X, Y))                      \
  DO(T, signed, I32, T, MayNotFit, (I32)X)                                     \
  DO(T, wide, I64, T, MayNotFit, (I64)X)                                       \
  DO(T, unsigned, U64, T, MayNotFit | MayBeExact,                              \
     (U64)__builtin_elementwise_abs(X))                                        \
  DO(T, fromSigned, T, I32, 0, (T)X)                                           \
  DO(T, fromUnsigned, T, U64, 0, (T)X)                                         \
  DO(T, fromF128, T, F128, 0, (T)X)                                            \
  DO(T, fromF64, T, F64, 0, (T)X)                                              \
  DO(T, fromF32, T, F32, 0, (T)X)
#define LIBRARY(DO, T, S)                                                      \
  ARITHMETIC(DO, T)                                                            \
  DO(T, sqrt, T, T, 0, __builtin_sqrt##S(X))                                   \
  DO(T, fma, T, T, 0, __builtin_fma##S(X, Y, Z))                               \
  DO(T, fmod, T, T, 0, __builtin_fmod##S(X, Y))                                \
  DO(T, ldexp, T, T, 0, __builtin_ldexp##S(X, N))                              \
  DO(T, min, T, T, EitherZero, __builtin_fmin##S(X, Y))                        \
  DO(T, max, T, T, EitherZero, __builtin_fmax##S(X, Y))                        \
  DO(T, rint, T, T, 0, __builtin_rint##S(X))                                   \
  DO(T, nearbyint, T, T, 0, __builtin_nearbyint##S(X))                         \
  DO(T, floor, T, T, 0, __builtin_floor##S(X))                                 \
  DO(T, ceil, T, T, 0, __builtin_ceil##S(X))                                   \
  DO(T, trunc, T, T, 0, __builtin_trunc##S(X))                                 \
  DO(T, round, T, T, 0, __builtin_round##S(X))                                 \
  DO(T, roundeven, T, T, 0, __builtin_roundeven##S(X))                         \
  DO(T, llrint, I64, T, MayNotFit, __builtin_llrint##S(X))                     \
  DO(T, llround, I64, T, MayNotFit | MayBeExact, __builtin_llround##S(X))
#define ALL(DO)                                                                \
  ARITHMETIC(DO, F16)                                                          \
  LIBRARY(DO, F32, f)                                                          \
  LIBRARY(DO, F64, ) LIBRARY(DO, F80, l) LIBRARY(DO, F128, f128)

ALL(DEFINE)
const struct Operation OPERATIONS[] = {ALL(LIST){0}};
