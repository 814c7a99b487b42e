// Small machines, one feature each. Choose one with --features.
include "mvtkit/Target.td"

def Carry : Feature<"carry">;
def ByOne : Feature<"by-one">;
def Nibbles : Feature<"nibbles">;
def NoShift : Feature<"no-shift">;
def Pair : Feature<"pair">;
def High : Feature<"high">;
def SignedHigh : Feature<"signed-high">;
def Mixed : Feature<"mixed">;
def Wide : Feature<"wide">;
def Fixed : Feature<"fixed">;
def Divide : Feature<"divide">;

defvar Shifts = [shl, lshr, ashr];

def Cores : Target<"cores"> {
  let Registers = [
    RegisterFile<"A", [i8]>,
    RegisterFile<"HL", [i16], only = [add], when = [Pair]>,
    RegisterFile<"P", [i16], only = [select], when = [Wide], unless = [Pair]>
  ];
  let Rules = [
    Expand<[mul, udiv, sdiv, urem, srem], [i8]>,
    Legal<[uadd_carry, usub_carry], [i8], when = [Carry]>,
    Expand<Shifts, [i8], when = [ByOne]>,
    Legal<Shifts, [i8], constant = [1], when = [ByOne]>,
    Legal<[rotl], [i8], constant = [4], when = [Nibbles]>,
    Expand<Shifts, [i8], when = [NoShift]>,
    Legal<[mul, umul_high], [i8], when = [High]>,
    Legal<[mul, smul_high], [i8], when = [SignedHigh]>,
    Legal<[mul, sumul_high], [i8], when = [Mixed]>,
    Legal<[umul_wide], [i16], from = [i8], when = [Wide]>,
    Legal<[mul], [i8], when = [Fixed]>,
    Legal<[smul_fix], [i8], constant = [7], when = [Fixed]>,
    Legal<[udivrem, sdivrem], [i8], when = [Divide]>
  ];
  let HasRuntimeLibrary = false;
}
