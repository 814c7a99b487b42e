// Written by `mvt import`.
include "mvtkit/Target.td"

def Deferring : Feature<"defer", "Leave to the backend what it does well">;

def LlvmWasm32Table : Target<"llvm-wasm32"> {
  let Description = "LLVM's wasm32";
  let DataLayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";
  let DefaultFeatures = [Deferring];
  let HasUnalignedAtomics = true;
  let MaxInlineStores = 8;
  let AtomicWidths = [8, 16, 32, 64, 128, 256, 512, 1024];
  let Registers = [
    RegisterFile<"I32", [i32]>,
    RegisterFile<"I64", [i64]>,
    RegisterFile<"F32", [f32]>,
    RegisterFile<"F64", [f64]>,
  ];
  let Rules = [
    Legal<[ctpop, ctlz, cttz], [i32, i64]>,
    Legal<[fabs, copysign, sqrt, minimum, maximum, floor, ceil, rint, nearbyint,
        ftrunc, roundeven, arithmetic_fence], [f32, f64]>,
    Custom<[fptosi_sat, fptoui_sat], [i32, i64]>,
    Custom<[load, store], [i32, i64, f32, f64]>,
    LibCall<[frem, lround, llround, lrint, llrint], [f32, f64]>,
    Expand<[fcmp_one, fcmp_ord, fcmp_uno, fcmp_ueq, fcmp_ugt, fcmp_uge,
        fcmp_ult, fcmp_ule], [f32, f64]>,
    Defer<[load, store, phi, freeze, select, call, bitcast, extractvalue,
        insertvalue, extractelement, insertelement, shufflevector], [Int<256>,
        Vec<1024, i64>, Vec<4, i128>, Vec<1024, i1>, Ptr<0>, Vec<1024, Ptr<0>>,
        f16, f32, f64, f128, Vec<1024, f32>, Vec<1024, f64>, Vec<1024, f16>],
        when = [Deferring], up_to = true, calls = true>,
    Defer<[and, or, xor, zext, sext, trunc, reduce_and, reduce_or, reduce_xor],
        [Int<256>, Vec<1024, i64>, Vec<4, i128>, Vec<1024, i1>], when =
        [Deferring], up_to = true, calls = true>,
    Defer<[add, sub, icmp, switch, inttoptr, ptrmask, abs, smin, smax, umin,
        umax, scmp, ucmp, sadd_sat, ssub_sat, uadd_sat, usub_sat,
        sadd_with_overflow, ssub_with_overflow, uadd_with_overflow,
        usub_with_overflow, reduce_add, reduce_smin, reduce_smax, reduce_umin,
        reduce_umax], [Int<256>, Vec<1024, i64>, Vec<4, i128>, Ptr<0>, Vec<1024,
        Ptr<0>>], when = [Deferring], up_to = true, calls = true>,
    Defer<[ptrtoint, ptrtoaddr], [Int<256>, Ptr<0>], when = [Deferring], up_to =
        true, calls = true>,
    Defer<[reduce_mul, reduce_fmul], [Vec<1024, i64>, Vec<1024, f32>, Vec<1024,
        f64>], when = [Deferring], up_to = true, calls = true>,
    Defer<[vector_insert, vector_extract, vector_reverse, vector_splice_left,
        vector_splice_right, vector_interleave2, vector_deinterleave2,
        vector_interleave4, vector_deinterleave4, vector_interleave8,
        vector_deinterleave8, stepvector], [Vec<1024, i64>, Vec<1024, f32>,
        Vec<1024, f64>, Vec<1024, f16>], when = [Deferring], up_to = true, calls
        = true>,
    Defer<[get_active_lane_mask, vector_splice_left, vector_splice_right,
        vector_reverse], [Vec<1024, i1>], when = [Deferring], up_to = true,
        calls = true>,
    Defer<[masked_load, masked_store, masked_gather, masked_scatter,
        masked_expandload, masked_compressstore], [Vec<1024, i64>, Vec<1024,
        Ptr<0>>, Vec<1024, f32>, Vec<1024, f64>, Vec<1024, f16>], when =
        [Deferring], up_to = true, calls = true>,
    Defer<[shl, lshr, ashr, fshl, fshr, bswap, bitreverse, ctpop, ctlz, cttz,
        sshl_sat, ushl_sat, mul, umul_with_overflow, smul_with_overflow,
        getelementptr, alloca], [i128, Vec<1024, i64>, Vec<4, i128>, Ptr<0>,
        Vec<1024, Ptr<0>>], when = [Deferring], up_to = true, calls = true>,
    Defer<[udiv, sdiv, urem, srem], [i64, Vec<1024, i64>], when = [Deferring],
        up_to = true, calls = true>,
    Defer<[fneg, fabs, copysign, is_fpclass], [f16, f32, f64, f128, Vec<1024,
        f32>, Vec<1024, f64>, Vec<1024, f16>], when = [Deferring], up_to = true,
        calls = true>,
    Defer<[fadd, fsub, fmul, fdiv, fmuladd, fcmp, reduce_fadd], [f32, f64,
        Vec<1024, f32>, Vec<1024, f64>, f16, Vec<1024, f16>, f128], when =
        [Deferring], up_to = true, calls = true>,
    Defer<[minimum, maximum, reduce_fminimum, reduce_fmaximum, sqrt, floor,
        ceil, rint, nearbyint, ftrunc, round], [f32, f64, Vec<1024, f32>,
        Vec<1024, f64>, f16, Vec<1024, f16>], when = [Deferring], up_to = true,
        calls = true>,
    Defer<[frem, powi, sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh,
        pow, exp, exp2, log, log2, log10, sincos], [f32, f64, f16, Vec<1024,
        f32>, Vec<1024, f64>], when = [Deferring], up_to = true, calls = true>,
    Defer<[fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext, fptrunc],
        [i64, Vec<1024, i64>, f32, f64, Vec<1024, f32>, Vec<1024, f64>, f16,
        Vec<1024, f16>], when = [Deferring], up_to = true, calls = true>,
    Defer<[fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext,
        fptrunc], [i64, f32, f64, f128], when = [Deferring], up_to = true, calls
        = true>,
    Expand<[select], [Ptr<10>, Ptr<20>]>,
  ];
}
