include "mvtkit/Target.td"

def Repeated : Target<"repeated"> {
  let Registers = [RegisterFile<"GPR", [Int<32>]>];
  let Rules = [
    Expand<[mul], [Int<32>]>,
    Legal<[mul], [i32]>,
    // Expand<[mul], [Int<32>]> comes back.
    Expand<[mul], [Int<32>]>
  ];
}
