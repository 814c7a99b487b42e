// A table that uses every part of the language, with no field at its default.
include "mvtkit/Target.td"

def Mul : Feature<"mul", "A \"fast\" multiplier??/ \\ */">;
def Single : Feature<"single">;
def Double : Feature<"double", "", [Single]>;
def Wide : Feature<"wide">;
def Unused : Feature<"unused">;

def Plain : Target<"plain"> {
  let Registers = [
    RegisterFile<"GPR", [i16, i32]>,
    RegisterFile<"ACC", [Int<200>], when = [Wide]>,
    RegisterFile<"PAIR", [i48], only = [add, icmp_eq]>,
    RegisterFile<"FPR", [f32], when = [Single]>,
    RegisterFile<"FPR", [f64], when = [Double]>,
    RegisterFile<"VR", [Vec<3, i24>, v4i16, v4i32, ScalableVec<5, i40>]>
  ];
  let Rules = [
    Expand<[mul, udiv], [i16, i32], unless = [Mul]>,
    Legal<[ctpop, ctlz], [i32]>,
    Promote<[ctpop, add], [i16], i32>,
    Expand<[icmp], [i16]>,
    Legal<[icmp_ult], [i16]>,
    Expand<[atomicrmw], [i16]>,
    Expand<[sitofp], [i16]>,
    Custom<[sitofp], [f64]>,
    Expand<[uitofp], [f32], from = [i32]>,
    LibCall<[fptosi], [i64], from = [f32]>,
    LibCall<[sdiv, srem], [i64]>,
    Promote<[mul], [v4i16], v4i32>,
    Legal<[rotl], [i32], cost = 2, constant = [8, 16]>,
    Custom<[urem], [i128]>, Defer<[fdiv], [v4f64], up_to = true, calls = true>
  ];
  let Rewrites = [
    Rewrite<(abs $x), (select (icmp_slt $x, 0), (sub 0, $x), $x), [i32, i64], unless = [Wide]>,
    Rewrite<(fptoui $x), (trunc (i64 (fptosi $x))), [i32], from = [f64]>
  ];
  let AddressSpaces = [
    AddressSpace<1, loads = [8, 64], stores = []>,
    AddressSpace<7, atomics = [32], when = [Mul]>
  ];
  let Features = [Unused];
  let DefaultFeatures = [Mul];
  let Preferences = [Prefer<Split, [v6i16, v7i16]>];
  let DataLayout = "E-p:32:32";
  let AccessWidths = [32, 16];
  let AtomicWidths = [];
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let SplitSignatures = true;
  let HasUnalignedAccess = false;
  let MaxArgumentRegisters = 5;
  let MaxReturnRegisters = 2;
  let MaxInlineLanes = 9;
  let HasAtomicLoadStore = false;
  let AssumedVScale = 4;
  let Routines = [
    Routine<mul, i24, "$mul.24", unless = [Mul]>,
    Routine<fptosi, i16, "chop", from = [f32], convention = 8>
  ];
  let Triples = ["every*", "*-thing"];
  let IntBits = 16;
  let CompareBits = 8;
  let StackAlignment = 2;
  let ExcessPrecision = [f32];
  let MaxInlineStores = 7;
  let HasFence = false;
  let HasUnalignedAtomics = true;
  let HasByVal = false;
  let HasStructRet = false;
  let HasVarArgs = false;
  let HasDynamicAlloca = false;
  let DeclaresMemoryTypes = true;
  let DefaultPreference = Widen;
}

def Everything : DerivedTarget<"every-thing", Plain> {
  let Description = "Corrects the table above";
  let Rules = [Custom<[ctlz], [i32]>];
  let Preferences = [Prefer<Scalarize, [v7i16], when = [Wide]>];
}
