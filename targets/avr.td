// 8-bit AVR: LLVM's own tables, with corrections.
include "imported/avr.td"

def AVR : DerivedTarget<"avr", LlvmAvrTable> {
  let Description = "8-bit AVR";
}
