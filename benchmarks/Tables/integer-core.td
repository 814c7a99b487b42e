// The integer units of the machines on which soft float is counted.
include "mvtkit/Target.td"

def Wide : Feature<"wide", "64-bit registers">;
def BitScan : Feature<"bit-scan", "Counts leading zeros">;

def IntegerCore : Target<"integer-core"> {
  let Registers = [
    RegisterFile<"W", [i32]>,
    RegisterFile<"X", [i64], when = [Wide]>
  ];
  let Rules = [
    Legal<[umul_lohi], [i32]>,
    Legal<[umul_lohi], [i64], when = [Wide]>,
    Legal<[ctlz], [i32], when = [BitScan]>,
    Legal<[ctlz], [i64], when = [Wide, BitScan]>
  ];
  let HasRuntimeLibrary = false;
}
