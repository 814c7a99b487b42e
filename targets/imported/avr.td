// Written by `mvt import`.
include "mvtkit/Target.td"

def LlvmAvrTable : Target<"llvm-avr"> {
  let Description = "LLVM's avr avr2";
  let DataLayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8";
  let HasUnalignedAtomics = true;
  let StackAlignment = 1;
  let MaxInlineStores = 8;
  let AtomicWidths = [8, 16];
  let Registers = [
    RegisterFile<"GPR8", [i8]>,
    RegisterFile<"DREGS", [i16]>,
  ];
  let Rules = [
    Custom<[shl, lshr, ashr, icmp], [i8, i16]>,
    Expand<[mul], [i8, i16]>,
  ];
}
