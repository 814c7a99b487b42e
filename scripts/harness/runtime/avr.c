// Standard output and exit on an ATmega1284P, as simavr.c expects them.
#include <avr/io.h>
#include <stdio.h>

static int put(char c, FILE *stream) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
  return 0;
}

static FILE serial = FDEV_SETUP_STREAM(put, NULL, _FDEV_SETUP_WRITE);

__attribute__((constructor)) static void open_serial(void) {
  UCSR0B = _BV(TXEN0);
  stdout = stderr = &serial;
}

// The simulator stops at a write to this register.
void exit(int status) {
  for (;;)
    GPIOR0 = status;
}

void abort(void) { exit(134); }

// With --wrap=main, for IR whose main returns i32: an int has only 16 bits.
__attribute__((weak)) long __real_main(void);
int __wrap_main(void) { return __real_main(); }
