// Written by `mvt import`.
include "mvtkit/Target.td"

defvar Ints = [i8, i16, i32, i64];
defvar Floats = [f16, f32, f64];
defvar IntVectors = [v2i8, v3i8, v4i8, v2i16, v3i16, v4i16, v2i32, v3i32, v4i32,
    v2i64, v3i64, v4i64];
defvar FloatVectors = [v2f16, v3f16, v4f16, v2f32, v3f32, v4f32, v2f64, v3f64,
    v4f64];
defvar Masks = [v2i1, v3i1, v4i1];

def Deferring : Feature<"defer", "Leave to the backend what it does well">;

def LlvmVulkanTable : Target<"llvm-vulkan"> {
  let Description = "LLVM's spirv-unknown-vulkan1.3-compute";
  let DataLayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10";
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let DefaultFeatures = [Deferring];
  let DeclaresMemoryTypes = true;
  let MaxReturnRegisters = 1;
  let AtomicWidths = [32, 64];
  let Registers = [
    RegisterFile<"Scalar", !listconcat(Ints, Floats)>,
    RegisterFile<"Vector", !listconcat(IntVectors, FloatVectors, Masks)>,
  ];
  let Preferences = [
    Prefer<Scalarize, [Vec<2, Ptr<0>>, Vec<3, Ptr<0>>, Vec<4, Ptr<0>>, Vec<8,
        Ptr<0>>, Vec<16, Ptr<0>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<1>>, Vec<3, Ptr<1>>, Vec<4, Ptr<1>>, Vec<8,
        Ptr<1>>, Vec<16, Ptr<1>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<2>>, Vec<3, Ptr<2>>, Vec<4, Ptr<2>>, Vec<8,
        Ptr<2>>, Vec<16, Ptr<2>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<3>>, Vec<3, Ptr<3>>, Vec<4, Ptr<3>>, Vec<8,
        Ptr<3>>, Vec<16, Ptr<3>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<4>>, Vec<3, Ptr<4>>, Vec<4, Ptr<4>>, Vec<8,
        Ptr<4>>, Vec<16, Ptr<4>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<5>>, Vec<3, Ptr<5>>, Vec<4, Ptr<5>>, Vec<8,
        Ptr<5>>, Vec<16, Ptr<5>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<6>>, Vec<3, Ptr<6>>, Vec<4, Ptr<6>>, Vec<8,
        Ptr<6>>, Vec<16, Ptr<6>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<7>>, Vec<3, Ptr<7>>, Vec<4, Ptr<7>>, Vec<8,
        Ptr<7>>, Vec<16, Ptr<7>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<8>>, Vec<3, Ptr<8>>, Vec<4, Ptr<8>>, Vec<8,
        Ptr<8>>, Vec<16, Ptr<8>>]>,
    Prefer<Scalarize, [Vec<2, Ptr<9>>, Vec<3, Ptr<9>>, Vec<4, Ptr<9>>, Vec<8,
        Ptr<9>>, Vec<16, Ptr<9>>]>,
  ];
  let Rules = [
    Legal<[abs, smin, smax, umin, umax, ctpop, bitreverse, sadd_sat, ssub_sat,
        uadd_sat, usub_sat], !listconcat(Ints, IntVectors)>,
    Legal<[fma], !listconcat(Floats, FloatVectors)>,
    Legal<[fabs, copysign, sqrt, minnum, maxnum, minimum, maximum, floor, ceil,
        rint, nearbyint, ftrunc, round, roundeven, powi, sin, cos, tan, asin,
        acos, atan, atan2, sinh, cosh, tanh, pow, exp, exp2, log, log2, log10],
        !listconcat(Floats, FloatVectors)>,
    Custom<[add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, and, or,
        xor], !listconcat(Ints, IntVectors)>,
    Custom<[fadd, fsub, fmul, fdiv, frem, fneg], !listconcat(Floats,
        FloatVectors)>,
    Expand<[umul_lohi, smul_lohi], !listconcat(Ints, IntVectors)>,
    Expand<[add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, icmp, load,
        store, bitcast, fptoui, fptosi, uitofp, sitofp, ptrtoint, inttoptr],
        Masks>,
    Expand<[atomicrmw_nand, atomicrmw_uinc_wrap, atomicrmw_udec_wrap,
        atomicrmw_usub_cond, atomicrmw_usub_sat], Ints>,
    Expand<[atomicrmw], Floats>,
    Expand<[bitreverse], !listconcat(Ints, IntVectors)>,
    Expand<[powi], FloatVectors>,
    Defer<[load, store], [i32, f32, v2i32, v3i32, v4i32, v5i32, v6i32, v7i32,
        v8i32, v9i32, v10i32, v11i32, v12i32, v13i32, v14i32, v15i32, v16i32,
        v2f32, v3f32, v4f32, v5f32, v6f32, v7f32, v8f32, v9f32, v10f32, v11f32,
        v12f32, v13f32, v14f32, v15f32, v16f32], when = [Deferring]>,
  ];
}
