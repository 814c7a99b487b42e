// 8-bit AVR: LLVM's own tables, with corrections.
include "imported/avr.td"

def AVR : DerivedTarget<"avr", LlvmAvrTable> {
  let Description = "8-bit AVR";
  let Rules = [
    // The processor shifts one bit at a time, so each limb would be two loops,
    // with more alive than the allocator of -O0 can place.
    LibCall<[shl, lshr, ashr], [i64]>,
    // libgcc has these in assembly, and uses the multiplier where there is one.
    LibCall<[mul, udiv, sdiv, urem, srem], [i64]>,
  ];
}
