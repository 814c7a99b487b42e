//===- libc.c - Start-up code and a small C library for bare test programs ===//
//
// Nothing here multiplies or divides, so it needs no runtime library and is
// never legalized: a test's failure is not the harness's.
//
//===----------------------------------------------------------------------===//

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// How Linux is called: the numbers, the instruction, the registers for the
// number and three arguments, and those that the kernel may change.
#if defined(__riscv)
enum { SysWrite = 64, SysExit = 93 };
#define CONVENTION(Use) Use("ecall", "a7", "a0", "a1", "a2", "memory")
#elif defined(__aarch64__)
enum { SysWrite = 64, SysExit = 93 };
#define CONVENTION(Use) Use("svc 0", "x8", "x0", "x1", "x2", "memory")
#elif defined(__arm__)
enum { SysWrite = 4, SysExit = 1 };
#define CONVENTION(Use) Use("svc 0", "r7", "r0", "r1", "r2", "memory")
#elif defined(__mips__)
enum { SysWrite = 4004, SysExit = 4001 };
#define CONVENTION(Use)                                                        \
  Use("syscall", "$2", "$4", "$5", "$6", "memory", "$1", "$3", "$7", "$8",     \
      "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25", "hi",      \
      "lo")
#elif defined(__powerpc__)
enum { SysWrite = 4, SysExit = 1 };
#define CONVENTION(Use)                                                        \
  Use("sc", "r0", "r3", "r4", "r5", "memory", "r6", "r7", "r8", "r9", "r10",   \
      "r11", "r12", "cr0", "ctr", "xer")
#endif

static void systemCall(long Number, long A, const void *B, long C) {
#define CALL(Instruction, ForNumber, ForA, ForB, ForC, ...)                    \
  register long RN __asm__(ForNumber) = Number, RA __asm__(ForA) = A,          \
                   RB __asm__(ForB) = (long)B, RC __asm__(ForC) = C;           \
  __asm__ volatile(Instruction                                                 \
                   : "+r"(RN), "+r"(RA), "+r"(RB), "+r"(RC)::__VA_ARGS__)
  CONVENTION(CALL);
}

static char Line[256];
static int LineSize;

static void flush(void) {
  systemCall(SysWrite, 1, Line, LineSize);
  LineSize = 0;
}

void exit(int Status) {
  flush();
  for (;;)
    systemCall(SysExit, Status, 0, 0);
}

void abort(void) { exit(134); }

#ifdef __arm__
// libgcc's division refers to these, for a zero divisor and for unwinding.
int raise(int Signal) { exit(128 + Signal); }
void __aeabi_unwind_cpp_pr0(void) { abort(); }
#endif

int main(int, char **);

void _start(void) {
  static char *Arguments[] = {"test", 0};
  exit(main(1, Arguments));
}

int putchar(int C) {
  Line[LineSize++] = C;
  if (C == '\n' || LineSize == sizeof Line)
    flush();
  return C;
}

int puts(const char *S) { return printf("%s\n", S); }

/// Writes the digits of Value so that they end at End, and returns their start.
static char *toDigits(char *End, uint64_t Value, char Conversion) {
  const char *Digits =
      Conversion == 'x' ? "0123456789abcdef" : "0123456789ABCDEF";
  do {
    unsigned Digit = 0;
    if (Conversion == 'x' || Conversion == 'X') {
      Digit = Value & 15;
      Value >>= 4;
    } else {
      // Long division by ten; the quotient's bits shift in from the right.
      for (int I = 0; I < 64; ++I) {
        Digit = Digit << 1 | Value >> 63;
        Value <<= 1;
        if (Digit >= 10)
          Digit -= 10, ++Value;
      }
    }
    *--End = Digits[Digit];
  } while (Value);
  return End;
}

int printf(const char *Format, ...) {
  va_list Args;
  va_start(Args, Format);
  int Count = 0;
  for (const char *F = Format; *F; ++F) {
    if (*F != '%' || *++F == '%') {
      putchar(*F), ++Count;
      continue;
    }
    char Pad = *F == '0' ? '0' : ' ';
    int Width = 0, Longs = 0;
    for (; *F >= '0' && *F <= '9'; ++F)
      Width = Width * 10 + *F - '0';
    for (; *F == 'l' || *F == 'z'; ++F)
      ++Longs;

    char Buffer[24] = {0}, *Text = Buffer;
    if (*F == 's') {
      Text = va_arg(Args, char *);
    } else if (*F == 'c') {
      Buffer[0] = va_arg(Args, int);
    } else if (*F == 'd' || *F == 'u' || *F == 'x' || *F == 'X') {
      int IsWide = Longs > 1 || (Longs && sizeof(long) == 8);
      int64_t Value = IsWide      ? va_arg(Args, int64_t)
                      : *F == 'd' ? va_arg(Args, int)
                                  : (int64_t)va_arg(Args, unsigned);
      int IsNegative = *F == 'd' && Value < 0;
      Text = toDigits(Buffer + 23, IsNegative ? -(uint64_t)Value : Value, *F);
      if (IsNegative && Pad == '0')
        putchar('-'), ++Count, --Width;
      else if (IsNegative)
        *--Text = '-';
    } else {
      abort();
    }
    for (Width -= strlen(Text); Width > 0; --Width)
      putchar(Pad), ++Count;
    while (*Text)
      putchar(*Text++), ++Count;
  }
  va_end(Args);
  return Count;
}

// Memory is never reused, so it is still zero when it is handed out.
static _Alignas(16) char Heap[64 << 20];
static size_t HeapUsed;

void *malloc(size_t Size) {
  if (Size > sizeof Heap || HeapUsed + Size + 32 > sizeof Heap)
    return 0;
  size_t *Block = (size_t *)(Heap + HeapUsed + 16);
  Block[-1] = Size;
  HeapUsed += (Size + 31) & -16;
  return Block;
}

void *calloc(size_t Count, size_t Size) {
  size_t Total = 0;
  for (; Count; Count >>= 1, Size <<= 1)
    Total += Count & 1 ? Size : 0;
  return malloc(Total);
}

void *realloc(void *Old, size_t Size) {
  size_t OldSize = Old ? ((size_t *)Old)[-1] : 0;
  void *New = malloc(Size);
  return New ? memcpy(New, Old, OldSize < Size ? OldSize : Size) : 0;
}

void free(void *Block) { (void)Block; }

int abs(int X) { return X < 0 ? -X : X; }

void qsort(void *Base, size_t Count, size_t Size,
           int (*Compare)(const void *, const void *)) {
  for (char *Next = Base; Count--; Next += Size)
    for (char *P = Next; P != Base && Compare(P - Size, P) > 0; P -= Size)
      for (char *B = P; B != P + Size; ++B) {
        char Byte = *B;
        *B = *(B - Size);
        *(B - Size) = Byte;
      }
}

void *memcpy(void *To, const void *From, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    ((char *)To)[I] = ((const char *)From)[I];
  return To;
}

void *memmove(void *To, const void *From, size_t Size) {
  if ((uintptr_t)To < (uintptr_t)From)
    return memcpy(To, From, Size);
  while (Size--)
    ((char *)To)[Size] = ((const char *)From)[Size];
  return To;
}

void *memset(void *To, int Byte, size_t Size) {
  while (Size--)
    ((char *)To)[Size] = Byte;
  return To;
}

int memcmp(const void *A, const void *B, size_t Size) {
  for (const unsigned char *X = A, *Y = B; Size--; ++X, ++Y)
    if (*X != *Y)
      return *X - *Y;
  return 0;
}

int bcmp(const void *A, const void *B, size_t Size)
    __attribute__((alias("memcmp")));

size_t strlen(const char *S) {
  size_t Size = 0;
  while (S[Size])
    ++Size;
  return Size;
}

int strncmp(const char *A, const char *B, size_t Size) {
  for (; Size && *A && *A == *B; --Size)
    ++A, ++B;
  return Size ? (unsigned char)*A - (unsigned char)*B : 0;
}

int strcmp(const char *A, const char *B) { return strncmp(A, B, SIZE_MAX); }

// Debian has no runtime library for big-endian AArch64, and the tables of the
// 64-bit machines count on these. The 32-bit machines get none.
#if __SIZEOF_POINTER__ == 8
typedef unsigned __int128 UInt128;

static UInt128 divide(UInt128 N, UInt128 D, int WantRemainder) {
  UInt128 R = 0;
  for (int I = 0; I < 128; ++I) {
    int Carry = R >> 127;
    R = R << 1 | N >> 127;
    N <<= 1;
    if (Carry || R >= D)
      R -= D, ++N;
  }
  return WantRemainder ? R : N;
}

static UInt128 negateIf(int Negate, UInt128 X) { return Negate ? -X : X; }

#define WEAK __attribute__((weak))
WEAK UInt128 __udivti3(UInt128 N, UInt128 D) { return divide(N, D, 0); }
WEAK UInt128 __umodti3(UInt128 N, UInt128 D) { return divide(N, D, 1); }
WEAK __int128 __divti3(__int128 N, __int128 D) {
  return negateIf((N ^ D) < 0,
                  divide(negateIf(N < 0, N), negateIf(D < 0, D), 0));
}
WEAK __int128 __modti3(__int128 N, __int128 D) {
  return negateIf(N < 0, divide(negateIf(N < 0, N), negateIf(D < 0, D), 1));
}
#endif
