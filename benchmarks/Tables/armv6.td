// ARMv6 with soft float and no runtime library.
include "imported/armv6.td"

def ARMv6 : DerivedTarget<"armv6", LlvmArmv6Table> {
  let HasRuntimeLibrary = false;
  // The backend claims remainders, but makes calls of them.
  let Rules = [Expand<[udiv, sdiv, urem, srem], [i32]>];
}
