// Vector registers that can do next to nothing.
include "mvtkit/Target.td"

def Scalable : Feature<"scalable">;

def Sealed : Target<"sealed"> {
  let Registers = [
    RegisterFile<"R", [i16]>,
    RegisterFile<"V", [v4i16], unless = [Scalable]>,
    RegisterFile<"Z", [ScalableVec<1, Int<6>>], when = [Scalable]>
  ];
  let Rules = [
    Expand<[select, mul, udiv, sdiv, urem, srem, shl, and, xor], [i16]>,
    Expand<[select, add, sub, udiv, sdiv, urem, srem, shl, lshr, ashr, and, or,
            xor, icmp], [v4i16], unless = [Scalable]>,
    Expand<[select, extractelement, insertelement, shufflevector, add, sub,
            udiv, sdiv, urem, srem, shl, lshr, ashr, and, or, xor, trunc, zext,
            sext, bitcast, icmp], [ScalableVec<1, Int<6>>],
           when = [Scalable]>
  ];
  let HasRuntimeLibrary = false;
}
