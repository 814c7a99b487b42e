// What `mvt import` knows of LLVM's backends, beyond what they say themselves.
include "Common.td"

// A 32-bit backend may not be able to select the extremes of f64.
defvar Defer32 = Deferrals<i32, i64, i128, Extremes>.Rules;
defvar Defer64 = Deferrals<i64, i128, Int<256>>.Rules;
defvar Strict64 = Deferrals<i64, i128, Int<256>, strict = true>.Rules;

def Plain32 : Corrections<"32-bit", [
    "hexagon*", "i?86*", "lanai*", "loongarch32*", "m68k*", "mips-*", "mipsel-*",
    "mipsisa32*", "powerpc-*", "powerpcle-*", "powerpcspe-*", "ppc-*", "ppc32*",
    "sparc-*", "sparcel-*", "xcore*", "xtensa*"]> {
  let Rules = Defer32;
}

def Plain64 : Corrections<"64-bit", [
    "loongarch64*", "mips64*", "mipsisa64*", "mipsn32*",
    "sparc64*", "sparcv9*"]> {
  let Rules = Defer64;
}

def Strict : Corrections<"strict", ["powerpc64*", "ppc64*", "s390x*", "systemz*",
                                    "x86_64*", "amd64*"]> {
  let Rules = Strict64;
}

def PowerPC : Corrections<"powerpc", ["powerpc*", "ppc*"]> {
  let Registers = [RegisterFile<"Emulated", [ppcf128]>];
}

def MSP430 : Corrections<"msp430", ["msp430*"]> {
  let Rules = !listconcat(Deferrals<i16, i32, i64, lanes = 16>.Rules, [
    LibCall<[mul, udiv, sdiv, urem, srem], [i64]>]);
}

// Its vector units flush subnormals.
def ARM : Corrections<"arm", ["arm-*", "armv*", "armeb*", "thumb*", "xscale*"]> {
  let Rules = Deferrals<i32, i64, i128, !listconcat(Extremes, [constrained_fma, constrained_fmuladd]),
                        strict = true, float_vectors = false>.Rules;
}

def AVR : Corrections<"avr", ["avr*"]> {
  // Its libraries have no 64-bit floats and other names than LLVM calls. It
  // breaks on shifts that it has not seen in IR as scalars.
  let Rules = !listconcat(
      Deferrals<i16, i32, i64, !listconcat(
                    [shl, lshr, ashr, fshl, fshr, sshl_sat, ushl_sat, smul_with_overflow, fcmp, fma],
                    Rounding, Mathematics),
                lanes = 16, reals = [f32]>.Rules, [
    // libgcc has these in assembly, and uses the multiplier where there is one.
    // Each limb of a shift would be two loops, with more alive than the
    // allocator of -O0 can place.
    LibCall<[shl, lshr, ashr, mul, udiv, sdiv, urem, srem], [i64]>,
    Defer<[shl, lshr, ashr], [i64], up_to = true, calls = true>,
    Defer<[udiv, sdiv, urem, srem], [i32], calls = true>,
    Defer<[fcmp], [f32], calls = true>,
  ]);
}

def V4 : Feature<"v4">;
def BPF : Corrections<"bpf", ["bpf*"]> {
  // The kernel links nothing into a program.
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  // The backend refuses any signature that does not fit these.
  let SplitSignatures = true;
  let MaxArgumentRegisters = 5;
  let MaxReturnRegisters = 1;
  // The stack has 512 bytes, and LLVM interleaves the lanes of inline code.
  let MaxInlineLanes = 1;
  let AtomicWidths = [32, 64];
  let HasAtomicLoadStore = false;
  let HasFence = false;
  let HasByVal = false;
  let HasStructRet = false;
  let HasVarArgs = false;
  let HasDynamicAlloca = false;
  let Rules = [
    Defer<!listconcat(Moves, Logic, Sums, Bits, [mul, getelementptr, udiv, urem]), [i64], up_to = true>,
    // Their custom lowering is an error message.
    Expand<[sdiv, srem], [i32, i64], unless = [V4]>,
    Defer<[sdiv, srem], [i64], up_to = true, when = [V4]>,
    // Nothing selects the other kinds.
    Expand<[atomicrmw], [i32, i64]>,
    Legal<[atomicrmw_xchg, atomicrmw_add, atomicrmw_sub, atomicrmw_and,
           atomicrmw_or, atomicrmw_xor], [i32, i64]>,
    // LLVM's own expansion keeps fewer values alive.
    Legal<[usub_with_overflow], [i32]>,
  ];
}

def WebAssembly : Corrections<"wasm", ["wasm*"]> {
  let Registers = [RegisterFile<"Emulated", [f16, f128]>];
  // Without threads the backend makes any atomic a plain access, and the
  // libraries have no __atomic routines. With them, it calls those itself.
  let AtomicWidths = [8, 16, 32, 64, 128, 256, 512, 1024];
  let HasUnalignedAtomics = true;
  // A compare in front of a select of references makes a node that nothing selects.
  let Rules = !listconcat(Deferrals<i64, i128, Int<256>, [fma, arithmetic_fence]>.Rules,
                          [Expand<[select], [Ptr<10>, Ptr<20>]>]);
}

def X86 : Corrections<"x86", ["x86_64*", "amd64*", "i?86*"]> {
  let Rules = [
    // The backend folds a load into cvtps2dq even where it is not aligned.
    Expand<[lrint], [v4i32], from = [v4f32]>,
    // Nothing selects it.
    Expand<[canonicalize], [v8f16]>,
    // It can crash where these are cast to and from AMX tiles.
    Expand<[load, store], [Vec<256, i32>]>,
  ];
}

// The names that libclc gives to the functions of C, and then those of a vendor's
// library, which go first.
defvar Elementary = [sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, exp,
                      exp2, exp10, log, log2, log10, pow];
class DeviceLibrary<string prefix, string on_float, string on_double> {
  list<Routine> Routines = !listflatten(!foreach(o, Elementary,
      !listconcat(
          !foreach(t, [f32, f64], Routine<o, t,
              "_Z" # !size(o.LibCall) # o.LibCall #
              !interleave(!listsplat(!if(!eq(t, f32), "f", "d"),
                                     !if(!or(!eq(o, pow), !eq(o, atan2)), 2, 1)), ""),
              if_linked = true>),
          [Routine<o, f32, prefix # o.LibCall # on_float, if_linked = true>,
           Routine<o, f64, prefix # o.LibCall # on_double, if_linked = true>])));
}

defvar BeforeTuring = !foreach(n, [20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72],
                               Feature<"sm_" # n>);
def NVPTX : Corrections<"nvptx", ["nvptx*"]> {
  let Routines = DeviceLibrary<"__nv_", "f", "">.Routines;
  // Before sm_70, a load or a store can be no more than relaxed.
  let HasAtomicLoadStore = false;
  let Rules = !listconcat(Deferrals<i64, i128, i128, calls = false>.Rules, [
    Defer<Copies, [i64], up_to = true>,
    // These instructions are approximate, and selected only with `afn`.
    Expand<[sin, cos, tanh], [f16, f32, f64, bf16]>,
    Legal<[sin, cos], [f32], flags = [afn]>,
    Legal<[tanh], [f32], flags = [afn], unless = BeforeTuring>,
    // Nothing selects these.
    Expand<[pow, lround, llround, lrint, llrint], [f16, f32, f64, bf16, v2f16, v2bf16]>,
    Expand<[canonicalize], [bf16, v2f16, v2bf16]>,
  ]);
}

def AMDGPU : Corrections<"amdgpu", ["amdgcn*"]> {
  let Routines = DeviceLibrary<"__ocml_", "_f32", "_f64">.Routines;
  let Registers = [RegisterFile<"Emulated", [f16, bf16]>];
  let Rules = !listconcat(Deferrals<i64, i128, i128, calls = false>.Rules, [
    Defer<Copies, [i64], up_to = true>,
    Defer<[frem], [f16, f32, f64]>,
    // Nothing selects these.
    Expand<Elementary, [f64]>,
  ]);
}

def VE : Corrections<"ve", ["ve-*"]> {
  // It widens any vector to 256 lanes, on which it selects few operations.
  let DefaultPreference = Scalarize;
  let Rules = !listconcat(Deferrals<i64, i128, Int<256>, lanes = 1>.Rules, [
    // Nothing selects these; their predicated forms become a division.
    Expand<[urem, srem], [Vec<256, i32>, Vec<256, i64>]>,
    Defer<[vp_urem, vp_srem], [Vec<256, i32>, Vec<256, i64>]>,
  ]);
}

defvar ShaderInts = [i8, i16, i32, i64];
defvar ShaderLanes = [2, 3, 4, 8, 16];
defvar ShaderMasks = Vectors<ShaderLanes, [i1]>.Fixed;
defvar ShaderIntegers = !listconcat(ShaderInts, Vectors<ShaderLanes, ShaderInts>.Fixed);
def SPIRV : Corrections<"spirv", ["spirv*"]> {
  // i128 needs an extension.
  let Registers = [RegisterFile<"Vector", ShaderMasks>, RegisterFile<"Without", [i128]>];
  // SPIR-V has no vectors of pointers.
  let Preferences = !foreach(Space, !range(10),
      Prefer<Scalarize, !foreach(N, ShaderLanes, Vec<N, Ptr<Space>>)>);
  let AtomicWidths = [32, 64];
  let MaxReturnRegisters = 1;
  let DeclaresMemoryTypes = true;
  let Rules = [
    // The backend does not recognize the double-width form.
    Expand<[umul_lohi, smul_lohi], ShaderIntegers>,
    // A vector of booleans has only logic, and no bits.
    Expand<[add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, icmp, load,
            store, bitcast, fptoui, fptosi, uitofp, sitofp, ptrtoint, inttoptr],
           ShaderMasks>,
    // These need an extension, or do not exist.
    Expand<[atomicrmw_nand, atomicrmw_uinc_wrap, atomicrmw_udec_wrap,
            atomicrmw_usub_cond, atomicrmw_usub_sat], ShaderInts>,
    Expand<[atomicrmw], [f16, f32, f64]>,
    // It needs an extension.
    Expand<[bitreverse], ShaderIntegers>,
    // SPIR-V wants a vector of exponents, and IR has one for all lanes.
    Expand<[powi], Vectors<ShaderLanes, [f16, f32, f64]>.Fixed>,
  ];
}

// A shader's vectors have at most four lanes.
def Vulkan : Corrections<"vulkan", ["spirv*-vulkan*"]> {
  let Registers = [
    RegisterFile<"Without", Vectors<[8, 16], !listconcat(ShaderInts, [i1, f16, f32, f64])>.Fixed>];
  // It has no addresses of bytes, so we cannot cut an access into pieces.
  let Rules = [
    Defer<[load, store], !listconcat([i32, f32]<ValueType>, Vectors<!range(2, 17), [i32, f32]>.Fixed)>];
}

defvar Masks = Vectors<!listconcat(Powers, [256, 512, 1024]), [i1]>.Fixed;
defvar ScalableMasks = Vectors<Powers, [i1]>.Scalable;
defvar ScalableInts = Vectors<Powers, [i8, i16, i32, i64]>.Scalable;
defvar ScalableFloats = Vectors<Powers, [f16, bf16, f32, f64]>.Scalable;

def RISCV32 : Corrections<"riscv32", ["riscv32*"]> {
  let Rules = Deferrals<i32, i64, i128, !listconcat(Extremes, [masked_compressstore]),
                        strict = true, scalable = true>.Rules;
}
def RISCV64 : Corrections<"riscv64", ["riscv64*"]> {
  let Rules = Deferrals<i64, i128, i128, [masked_compressstore], strict = true, scalable = true>.Rules;
}
def Zve32x : Feature<"zve32x">;
def RISCV : Corrections<"riscv", ["riscv*"]> {
  let Rules = [
    Defer<Predicated, !listconcat(Vectors<[256], [i64, f16, f32, f64]>.Fixed, Vectors<[64], [i64, f16, bf16, f32, f64]>.Scalable),
          up_to = true, calls = true, when = [Zve32x]>,
    // It widens these, though it cannot load or store them.
    Defer<!listconcat(!listremove(Predicated, [vp_icmp, vp_fcmp]), [insertelement, shufflevector]),
          Vectors<!listremove(!range(3, 18), Powers), [i1, i8, i16, i32, i64, f32, f64]>.Scalable,
          when = [Zve32x]>,
    Defer<[get_vector_length], [i32, i64], when = [Zve32x]>,
    // The double-width form has lanes of i128, on which the backend aborts.
    Expand<[umul_lohi, smul_lohi], [nxv1i64, nxv2i64, nxv4i64, nxv8i64]>,
    // The backend never finishes these.
    Expand<[fptosi_sat, fptoui_sat], !listconcat(Masks, ScalableMasks)>,
    // Nothing selects it.
    Expand<[canonicalize], ScalableFloats>,
    // After a clamp, it becomes a saturating one that nothing selects.
    Expand<[trunc], ScalableMasks, from = ScalableInts>,
  ];
}

def AArch64 : Corrections<"aarch64", ["aarch64*", "arm64*"]> {
  // Hardly anything can be selected on it.
  let Registers = [RegisterFile<"Without", [nxv1i1]>];
  let Rules = !listconcat(Deferrals<i64, i128, Int<256>, strict = true, scalable = true>.Rules, [
    // The double-width form has lanes of i128, on which the backend aborts.
    Expand<[umul_lohi, smul_lohi], [nxv2i64]>,
    // Only a whole predicate register can be loaded or stored.
    Expand<[load, store], [nxv2i1, nxv4i1, nxv8i1]>,
    // Its own loop for these ends in a compare that nothing selects.
    Expand<[atomicrmw_fmaximum, atomicrmw_fminimum], [f128]>,
    // It has neither an instruction nor a routine for these.
    Expand<[constrained_fpext], [f64, f128], from = [bf16]>,
    Expand<[fpext], [f128], from = [bf16]>,
    // It cannot select the rounding that these end in.
    Expand<[constrained_sitofp, constrained_uitofp], [v4bf16, v8bf16]>,
    // Nothing selects these.
    Expand<[canonicalize], ScalableFloats>,
    Expand<[frem, sin, cos, pow], [nxv2bf16, nxv4bf16, nxv8bf16]>,
    // It needs SVE2.
    Expand<[fptrunc, constrained_fptrunc], [nxv2bf16], from = [nxv2f64]>,
  ]);
}
