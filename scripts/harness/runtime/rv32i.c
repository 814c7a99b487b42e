// What picolibc needs in order to run under qemu-riscv32.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WRITE = 64, EXIT = 93, PT_TLS = 7 };

static long call(long number, long a, long b, long c) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = a;
  register long a1 __asm__("a1") = b, a2 __asm__("a2") = c;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
  return a0;
}

void _exit(int status) {
  for (;;)
    call(EXIT, status, 0, 0);
}

void abort(void) { _exit(134); }

void *sbrk(ptrdiff_t size) {
  static _Alignas(16) char heap[1 << 24];
  static size_t used;
  if (used + size > sizeof heap)
    return (void *)-1;
  used += size;
  return heap + used - size;
}

static int put(char c, FILE *stream) {
  return call(WRITE, 1, (long)&c, 1) == 1 ? (unsigned char)c : EOF;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = &console, *const stdout = &console,
            *const stderr = &console;

struct segment {
  unsigned type, offset;
  char *address, *physical;
  unsigned file_size, memory_size, flags, alignment;
};

extern struct {
  char before[28];
  unsigned segments;
  char between[12];
  unsigned short count;
} __ehdr_start;

int main(int, char **);
void __libc_init_array(void);

// `stack` holds argc, then argv.
void start(long *stack) {
  struct segment *s = (void *)((char *)&__ehdr_start + __ehdr_start.segments);
  for (int i = 0; i != __ehdr_start.count; ++i, ++s) {
    if (s->type != PT_TLS)
      continue;
    void *storage = sbrk((s->memory_size + 15) & -16);
    memcpy(storage, s->address, s->file_size);
    __asm__ volatile("mv tp, %0" : : "r"(storage) : "memory");
  }
  __libc_init_array();
  exit(main(stack[0], (char **)stack + 1));
}

__attribute__((naked)) void _start(void) { __asm__("mv a0, sp\n tail start"); }
