// Runs a program on simavr's ATmega1284P. The serial port is standard output,
// and a write to GPIOR0 is the exit status. The simavr command has no status,
// rewrites what is printed, and waits for a debugger after a crash.
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>

enum { GPIOR0 = 0x3e, CRASHED = 139 };

static void log_errors(avr_t *avr, int level, const char *format,
                       va_list list) {
  if (level == LOG_ERROR)
    vfprintf(stderr, format, list);
}

static void print(avr_irq_t *irq, uint32_t byte, void *unused) {
  putchar(byte);
}

static void stop(avr_t *avr, avr_io_addr_t at, uint8_t status, void *unused) {
  exit(status);
}

int main(int argc, char **argv) {
  static elf_firmware_t firmware;
  avr_global_logger_set(log_errors);
  avr_t *avr = avr_make_mcu_by_name("atmega1284p");
  if (argc != 2 || !avr || elf_read_firmware(argv[1], &firmware))
    return 1;
  avr_init(avr);
  avr_load_firmware(avr, &firmware);

  // Neither echo lines nor sleep while the program polls.
  uint32_t flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(
      avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), print,
      NULL);
  avr_register_io_write(avr, GPIOR0, stop, NULL);

  while (avr_run(avr) == cpu_Running)
    continue;
  return CRASHED;
}
