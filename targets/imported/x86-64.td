// Written by `mvt import`.
include "mvtkit/Target.td"

defvar Ints = [i8, i16, i32, i64];
defvar Floats = [f16, f32, f64, f128, f80];
defvar IntVectors = [v16i8, v8i16, v4i32, v2i64];
defvar FloatVectors = [v8f16, v4f32, v2f64];

def Deferring : Feature<"defer", "Leave to the backend what it does well">;

def LlvmX8664Table : Target<"llvm-x86-64"> {
  let Description = "LLVM's x86_64";
  let DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
  let DefaultFeatures = [Deferring];
  let MaxInlineStores = 8;
  let ExcessPrecision = [];
  let AtomicWidths = [8, 16, 32, 64];
  let Registers = [
    RegisterFile<"GR8", [i8]>,
    RegisterFile<"GR16", [i16]>,
    RegisterFile<"GR32", [i32]>,
    RegisterFile<"GR64", [i64]>,
    RegisterFile<"FR16", [f16]>,
    RegisterFile<"FR32", [f32]>,
    RegisterFile<"FR64", [f64]>,
    RegisterFile<"RFP80", [f80]>,
    RegisterFile<"VR128", !listconcat(IntVectors, FloatVectors, [f128])>,
  ];
  let Preferences = [
    Prefer<Scalarize, [Vec<128, i2>, Vec<256, i2>, Vec<64, i4>, Vec<128, i4>,
        v2f16, v4f16]>,
  ];
  let Rules = [
    Legal<[umul_lohi, smul_lohi], !listconcat(Ints, [v16i8, v8i16, v4i32])>,
    Legal<[bswap, fshl, fshr], [i32, i64]>,
    Legal<[arithmetic_fence], !listconcat(Floats, FloatVectors)>,
    Legal<[sqrt, constrained_fadd, constrained_fsub, constrained_fmul,
        constrained_fdiv, constrained_sqrt], [f32, f64, f80, v4f32, v2f64]>,
    Legal<[fabs], [f80]>,
    Legal<[smin, smax], [v8i16]>,
    Legal<[canonicalize], [v8f16]>,
    Legal<[umin, umax], [v16i8]>,
    Legal<[sadd_sat, ssub_sat, uadd_sat, usub_sat], [v16i8, v8i16]>,
    Legal<[stepvector], IntVectors>,
    Custom<[ctlz, ssub_sat, sadd_with_overflow, ssub_with_overflow,
        uadd_with_overflow, usub_with_overflow, fptosi_sat, fptoui_sat], Ints>,
    Custom<[select], !listconcat(Ints, Floats, IntVectors, FloatVectors)>,
    Custom<[smul_with_overflow, umul_with_overflow], !listconcat(Ints,
        [v16i8])>,
    Custom<[icmp, ctpop], !listconcat(Ints, IntVectors)>,
    Custom<[fshl, fshr], [i8, i16, v16i8, v8i16, v4i32]>,
    Custom<[fptosi, sitofp, constrained_fptosi, constrained_sitofp], [i16, i32,
        i64, v4i32]>,
    Custom<[abs], !listconcat(IntVectors, [i16, i32, i64])>,
    Custom<[cttz, constrained_fptoui], [i32, i64]>,
    Custom<[fptoui, uitofp, constrained_uitofp], [i32, i64, v4i32]>,
    Custom<[fneg, fabs, copysign], !listconcat(FloatVectors, [f16, f32, f64,
        f128])>,
    Custom<[fptrunc, constrained_fptrunc], [f16, f32, f64, f80], from = Floats>,
    Custom<[canonicalize], [f16, f32, f64, f80, v4f32, v2f64]>,
    Custom<[fadd, fsub], [f32, f64]>,
    Custom<[fpext, constrained_fpext], [f32, f64, f128, f80], from = Floats>,
    Custom<[fcmp, constrained_fcmp, constrained_fcmps], [f32, f64, f128, f80,
        v4f32, v2f64]>,
    Custom<[llrint], [f32, f64, f80]>,
    Custom<[lrint], [f32, f64, f80, v4f32]>,
    Custom<[minimum, maximum, minimumnum, maximumnum], [f32, f64, v4f32,
        v2f64]>,
    Custom<[usub_sat], [v4i32, v2i64]>,
    Custom<[umin, umax], [v8i16, v4i32, v2i64]>,
    Custom<[mul, smin, smax], [v16i8, v4i32, v2i64]>,
    Custom<[shl, lshr, ashr], IntVectors>,
    Custom<[extractelement, insertelement, shufflevector],
        !listconcat(IntVectors, FloatVectors)>,
    Promote<[cttz], [i8, i16], i32>,
    Promote<[fadd, fsub, fmul, fdiv, frem, fcmp, sqrt, minnum, maxnum, minimum,
        maximum, minimumnum, maximumnum, floor, ceil, rint, nearbyint, ftrunc,
        round, roundeven, ldexp, powi, sin, cos, tan, asin, acos, atan, atan2,
        sinh, cosh, tanh, pow, exp, exp2, exp10, log, log2, log10, sincos,
        sincospi], [f16], f32>,
    Promote<[fma], [f16], f64>,
    Expand<[fadd, fsub, fmul, fdiv, fcmp], [v8f16]>,
    Expand<[fptoui, fptosi, uitofp, sitofp], [v16i8, v8i16, v2i64]>,
    Expand<[udiv, sdiv, urem, srem], IntVectors>,
    LibCall<[frem, lround, llround], [f32, f64, f128, f80]>,
    LibCall<[fadd, fsub, fmul, fdiv, sqrt, fma, sin, cos, tan, sincos, lrint,
        llrint], [f128]>,
    Expand<[fcmp_oeq, fcmp_une], [f32, f64, f80]>,
    Expand<[lrint], [i8, i16, v16i8, v8i16]>,
    Expand<[llrint], [i8, i16, i32, v16i8, v8i16, v4i32]>,
    Defer<[load, store, phi, freeze, select, call, bitcast, extractvalue,
        insertvalue, extractelement, insertelement, shufflevector],
        !listconcat(Floats, [i128, Vec<256, i64>, Vec<256, i1>, Vec<256,
        Ptr<0>>, Vec<256, f32>, Vec<256, f64>, Vec<256, f16>]), when =
        [Deferring], up_to = true>,
    Defer<[and, or, xor, zext, sext, trunc, reduce_and, reduce_or, reduce_xor],
        [i128, Vec<256, i64>, Vec<256, i1>], when = [Deferring], up_to = true>,
    Defer<[add, sub, icmp, switch, ptrtoint, inttoptr, ptrtoaddr, ptrmask, abs,
        smin, smax, umin, umax, scmp, ucmp, sadd_sat, ssub_sat, uadd_sat,
        usub_sat, sadd_with_overflow, ssub_with_overflow, uadd_with_overflow,
        usub_with_overflow, reduce_add, reduce_smin, reduce_smax, reduce_umin,
        reduce_umax], [i128, Vec<256, i64>, Ptr<0>, Vec<256, Ptr<0>>], when =
        [Deferring], up_to = true>,
    Defer<[vector_insert, vector_extract, vector_reverse, vector_splice_left,
        vector_splice_right, vector_interleave2, vector_deinterleave2,
        stepvector, masked_load, masked_store, masked_gather, masked_scatter,
        masked_expandload, masked_compressstore, partial_reduce_add], [Vec<256,
        i64>, Vec<256, f32>, Vec<256, f64>, Vec<256, f16>], when = [Deferring],
        up_to = true>,
    Defer<[shl, lshr, ashr, fshl, fshr, bswap, bitreverse, ctpop, ctlz, cttz,
        sshl_sat, ushl_sat, mul, reduce_mul, getelementptr, alloca], [i128,
        Vec<256, i64>, Ptr<0>, Vec<256, Ptr<0>>], when = [Deferring], up_to =
        true, calls = true>,
    Defer<[udiv, sdiv, urem, srem, umul_with_overflow, smul_with_overflow],
        [i64, Vec<256, i64>], when = [Deferring], up_to = true, calls = true>,
    Defer<[fneg, fabs, copysign, is_fpclass, arithmetic_fence],
        !listconcat(Floats, [Vec<256, f32>, Vec<256, f64>, Vec<256, f16>]), when
        = [Deferring], up_to = true, calls = true>,
    Defer<[fadd, fsub, fmul, fdiv, fmuladd, sqrt, fcmp, reduce_fadd,
        reduce_fmul, constrained_fadd, constrained_fsub, constrained_fmul,
        constrained_fdiv, constrained_fmuladd, constrained_sqrt,
        constrained_fcmp, constrained_fcmps], [f32, f64, Vec<256, f32>, Vec<256,
        f64>, f16, Vec<256, f16>], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[fma, floor, ceil, rint, nearbyint, ftrunc, round, minimum, maximum,
        constrained_fma, constrained_floor, constrained_ceil, constrained_rint,
        constrained_nearbyint, constrained_trunc, constrained_round, frem, powi,
        sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, pow, exp,
        exp2, log, log2, log10], [f32, f64, Vec<256, f32>, Vec<256, f64>], when
        = [Deferring], up_to = true, calls = true>,
    Defer<[fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext,
        fptrunc, constrained_fptoui, constrained_fptosi, constrained_uitofp,
        constrained_sitofp, constrained_fpext, constrained_fptrunc], [i64,
        Vec<256, i64>, f32, f64, Vec<256, f32>, Vec<256, f64>], when =
        [Deferring], up_to = true, calls = true>,
    Expand<[lrint], [v4i32], from = [v4f32]>,
    Expand<[canonicalize], [v8f16]>,
  ];
}
