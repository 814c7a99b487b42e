typedef _Float16 F16;
typedef float F32;
typedef double F64;
typedef long double F80;
typedef __float128 F128;
typedef int I32;
typedef long long I64;
typedef unsigned long long U64;

/// An integer has no exponent.
struct Format {
  int Bytes, Bits, ExponentBits;
};
#define F16Format {2, 16, 5}
#define F32Format {4, 32, 8}
#define F64Format {8, 64, 11}
#define F80Format {16, 80, 15}
#define F128Format {16, 128, 15}
#define I32Format {4, 32, 0}
#define I64Format {8, 64, 0}
#define U64Format I64Format

/// What C leaves open.
enum { MayBeExact = 1, EitherZero = 2, MayNotFit = 4 };

struct Operation {
  const char *Name;
  /// \p In has three operands and an exponent.
  void (*Run)(void *Out, const void *In);
  struct Format Result, Operand;
  int Leeway;
};
