// One 3-bit register, with little more than a table must have.
include "mvtkit/Target.td"

def Bare3 : Target<"bare3"> {
  let Registers = [RegisterFile<"GPR", [i3]>];
  let Rules = [Expand<[mul, udiv, sdiv, urem, srem, sub, or, ashr, select, icmp], [i3]>,
               Legal<[icmp_ult], [i3]>];
  let HasRuntimeLibrary = false;
}
