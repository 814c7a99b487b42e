// 8-bit AVR, as `mvt import` writes it.
include "imported/avr.td"

def AVR : DerivedTarget<"avr", LlvmAvrTable> {
  let Description = "8-bit AVR";
}
