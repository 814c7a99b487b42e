// A virtual machine whose one type is the 256-bit word, which it loads only whole.
include "mvtkit/Target.td"

def Word256 : Target<"word256"> {
  let Registers = [RegisterFile<"Stack", [i256]>];
  let AddressSpaces = [AddressSpace<0, loads = [256], stores = [8, 256], atomics = [256]>];
  let HasRuntimeLibrary = false;
}
