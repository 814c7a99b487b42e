// Formulas give what the operation could where the machine flushes subnormals.
// RUN: %{run} host:simd128 -fno-math-errno -fdenormal-fp-math=preserve-sign %s

#include <xmmintrin.h>

enum { FlushResults = 0x8000, FlushOperands = 0x40 };

static unsigned bitsOf(float X) {
  volatile union {
    float Number;
    unsigned Bits;
  } Both = {X};
  return Both.Bits;
}

volatile float Larger = 0x1p-130f, Smaller = 0x1p-131f, Zero = 0.0f,
               MinusZero = -0.0f;
volatile int Power = 100;

static int isOperandOrZero(float X) {
  unsigned Bits = bitsOf(X);
  return Bits == 0 || Bits == 0x80000 || Bits == 0x40000;
}

int main(void) {
  unsigned Plain = _mm_getcsr();
  _mm_setcsr(Plain | FlushResults | FlushOperands);
  if (!isOperandOrZero(__builtin_fminf(Larger, Smaller)) ||
      !isOperandOrZero(__builtin_elementwise_minimum(Smaller, Larger)) ||
      !isOperandOrZero(__builtin_elementwise_maximum(Smaller, Larger)))
    return 1;
  if (bitsOf(__builtin_elementwise_minimum(Zero, MinusZero)) != 0x80000000 ||
      bitsOf(__builtin_elementwise_minimum(MinusZero, Zero)) != 0x80000000 ||
      bitsOf(__builtin_elementwise_maximum(Zero, MinusZero)) != 0 ||
      bitsOf(__builtin_elementwise_maximum(MinusZero, Zero)) != 0)
    return 2;
  // The operand counts, and the result is normal.
  _mm_setcsr(Plain | FlushResults);
  return __builtin_ldexpf(Larger, Power) == 0x1p-30f ? 0 : 3;
}
