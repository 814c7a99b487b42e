// One 4-bit register, with the intrinsics that multi-limb algorithms look for.
include "mvtkit/Target.td"

def Rich4 : Target<"rich4"> {
  let Registers = [RegisterFile<"GPR", [i4]>];
  let Rules = [Legal<[umul_lohi, smul_lohi, uadd_with_overflow, usub_with_overflow,
                      fshl, fshr, ctlz, cttz, ctpop, bitreverse], [i4]>];
  let HasRuntimeLibrary = false;
}
