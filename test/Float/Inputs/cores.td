// A family of cores, each of which leads floating point down other routes.
include "mvtkit/Target.td"

// The integer unit.
def W8 : Feature<"w8">;
def W13 : Feature<"w13">;
def W16 : Feature<"w16">;
def W36 : Feature<"w36">;
def W64 : Feature<"w64">;
def Mul : Feature<"mul">;
def MulHigh : Feature<"mulh", "", [Mul]>;
def Div : Feature<"div">;
def Clz : Feature<"clz">;
// The floating-point unit.
def Half : Feature<"half", "Registers, conversions, and the rest by promotion">;
def Single : Feature<"single">;
def Double : Feature<"double">;
def Sparse : Feature<"sparse", "No divider, and few predicates and conversions">;
def Fused : Feature<"fused", "fma in place of add and multiply">;

defvar Integers = [i8, i13, i16, i32, i36, i64];
defvar Floats = [f32, f64];

def Cores : Target<"cores"> {
  let Registers = [
    RegisterFile<"B", [i8], when = [W8]>,
    RegisterFile<"O", [i13], when = [W13]>,
    RegisterFile<"H", [i16], when = [W16]>,
    RegisterFile<"W", [i32], unless = [W8, W13, W16, W36, W64]>,
    RegisterFile<"P", [i36], when = [W36]>,
    RegisterFile<"X", [i64], when = [W64]>,
    RegisterFile<"FH", [f16], when = [Half, Single]>,
    RegisterFile<"FS", [f32], when = [Single]>,
    RegisterFile<"FD", [f64], when = [Double]>
  ];
  let Rules = [
    Expand<[mul], Integers, unless = [Mul]>,
    Legal<[umul_lohi], Integers, when = [MulHigh]>,
    Expand<[udiv, sdiv, urem, srem], Integers, unless = [Div]>,
    Legal<[ctlz], Integers, when = [Clz]>,

    Promote<[fadd, fsub, fmul, fdiv, fma, sqrt, fcmp, fneg, floor, minimum,
             minnum], [f16], f32, when = [Half, Single]>,

    Expand<[fdiv, fsub, fneg, fcmp, uitofp, fptoui], Floats, when = [Sparse]>,
    Legal<[fcmp_olt, fcmp_oeq], [f32], when = [Sparse]>,
    Legal<[fcmp_ule], [f64], when = [Sparse]>,
    Expand<[fpext, fptrunc], Floats, when = [Sparse]>,

    Expand<[fadd, fsub, fmul], Floats, when = [Fused]>,
    Legal<[fma], Floats, when = [Fused]>
  ];
  let HasRuntimeLibrary = false;
}
