// AVR counts code in words, and would add bytes to a function's address.
// RUN: %{root}/scripts/platforms avr --file %s --cflags=-O0

void function(void) {}

int main(void) {
  volatile unsigned long Address = (unsigned long)&function;
  return Address + 5 != (unsigned long)&function + 5;
}
