// Written by `mvt import`.
include "mvtkit/Target.td"

defvar Ints = [i1, i16, i32, i64];
defvar Floats = [f16, f32, f64, bf16];

def Deferring : Feature<"defer", "Leave to the backend what it does well">;

def LlvmNvptxTable : Target<"llvm-nvptx"> {
  let Description = "LLVM's nvptx64";
  let DataLayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let HasUnalignedAccess = false;
  let HasAtomicLoadStore = false;
  let DefaultFeatures = [Deferring];
  let StackAlignment = 8;
  let MaxInlineStores = 128;
  let AtomicWidths = [8, 16, 32, 64];
  let Registers = [
    RegisterFile<"B1", [i1]>,
    RegisterFile<"B16", [i16, bf16, f16]>,
    RegisterFile<"B32", [i32, f32, v4i8, v2i16, v2f16, v2bf16]>,
    RegisterFile<"B64", [i64, f64]>,
  ];
  let Preferences = [
    Prefer<PromoteLanes, [v2i8]>,
    Prefer<Scalarize, [v8i1, v16i1, v32i1, v64i1, Vec<128, i1>, Vec<256, i1>,
        Vec<512, i1>, Vec<1024, i1>, Vec<2048, i1>, Vec<4096, i1>, Vec<128, i2>,
        Vec<256, i2>, Vec<64, i4>, Vec<128, i4>]>,
  ];
  let Rules = [
    Legal<[abs, smin, smax, umin, umax], [i16, i32, i64]>,
    Legal<[umul_lohi, smul_lohi], [i16, i32, i64, v2i16]>,
    Legal<[ctpop, ctlz], [i32]>,
    Legal<[bitreverse], [i32, i64]>,
    Legal<[floor, ceil, rint, nearbyint, ftrunc, roundeven], [f16, f32, f64]>,
    Legal<[arithmetic_fence, pow], !listconcat(Floats, [v2f16, v2bf16])>,
    Legal<[lround, llround, lrint, llrint], [f16, bf16]>,
    Legal<[tanh, exp2], [f32]>,
    Legal<[fabs, sqrt, fma, minnum, maxnum, minimumnum, maximumnum, sin, cos],
        [f32, f64]>,
    Legal<[canonicalize], [bf16, v2f16, v2bf16]>,
    Legal<[stepvector], [v4i8, v2i16]>,
    Custom<[select, load, store], [i1]>,
    Custom<[fptoui, fptosi, uitofp, sitofp], [i16, i32, i64]>,
    Custom<[bswap], [i16, i32, i64, v2i16]>,
    Custom<[ctpop, ctlz], [i64]>,
    Custom<[frem, copysign, round], [f32, f64]>,
    Custom<[fpext], [f32, f64], from = Floats>,
    Custom<[fptrunc], [f32, bf16], from = Floats>,
    Custom<[add, sub, mul, urem, srem, shl, abs, smin, smax, umin, umax],
        [v2i16]>,
    Custom<[insertelement, shufflevector], [v4i8]>,
    Custom<[extractelement], [v4i8, v2i16, v2f16, v2bf16]>,
    Promote<[ctpop, ctlz], [i16], i32>,
    Promote<[tan, asin, acos, atan, atan2, sinh, cosh], [f16], f32>,
    Promote<[fadd, fsub, fmul, fdiv, frem, fcmp, fabs, sqrt, minnum, maxnum,
        minimumnum, maximumnum, round, sin, cos, tanh, exp2], [f16, bf16], f32>,
    Promote<[fma, floor, ceil, rint, nearbyint, ftrunc, roundeven], [bf16],
        f32>,
    Promote<[fma], [f16], f64>,
    Expand<[add, sub, mul, udiv, sdiv, urem, srem, shl], [i1, v4i8]>,
    Expand<[lshr, ashr, fptoui, fptosi, uitofp, sitofp, icmp], [i1, v4i8,
        v2i16]>,
    Expand<[fneg], [f16, bf16, v2f16, v2bf16]>,
    Expand<[insertelement, shufflevector], [v2i16, v2f16, v2bf16]>,
    Expand<[fadd, fsub, fmul, fdiv, fcmp], [v2f16, v2bf16]>,
    Expand<[select], [v4i8]>,
    LibCall<[lround, llround, lrint, llrint], [f32, f64]>,
    Expand<[lround, lrint], [i1, i16, v4i8, v2i16]>,
    Expand<[llround, llrint], [i1, i16, i32, v4i8, v2i16]>,
    Defer<[load, store, phi, freeze, select, call, bitcast, extractvalue,
        insertvalue, extractelement, insertelement, shufflevector],
        !listconcat(Floats, [i128, Vec<1024, i64>, Vec<4, i128>, Vec<1024, i1>,
        Vec<1024, Ptr<0>>, Vec<1024, f32>, Vec<1024, f64>, Vec<1024, f16>,
        Vec<1024, bf16>]), when = [Deferring], up_to = true>,
    Defer<[and, or, xor, zext, sext, trunc, reduce_and, reduce_or, reduce_xor],
        [i128, Vec<1024, i64>, Vec<4, i128>, Vec<1024, i1>], when = [Deferring],
        up_to = true>,
    Defer<[add, sub, icmp, switch, inttoptr, ptrmask, abs, smin, smax, umin,
        umax, scmp, ucmp, sadd_sat, ssub_sat, uadd_sat, usub_sat,
        sadd_with_overflow, ssub_with_overflow, uadd_with_overflow,
        usub_with_overflow, reduce_add, reduce_smin, reduce_smax, reduce_umin,
        reduce_umax], [i128, Vec<1024, i64>, Vec<4, i128>, Ptr<0>, Vec<1024,
        Ptr<0>>], when = [Deferring], up_to = true>,
    Defer<[ptrtoint, ptrtoaddr], [i128, Ptr<0>], when = [Deferring], up_to =
        true>,
    Defer<[reduce_mul, reduce_fmul], [Vec<1024, i64>, Vec<1024, f32>, Vec<1024,
        f64>], when = [Deferring], up_to = true>,
    Defer<[vector_insert, vector_extract, vector_reverse, vector_splice_left,
        vector_splice_right, vector_interleave2, vector_deinterleave2,
        vector_interleave4, vector_deinterleave4, vector_interleave8,
        vector_deinterleave8, stepvector], [Vec<1024, i64>, Vec<1024, f32>,
        Vec<1024, f64>, Vec<1024, f16>, Vec<1024, bf16>], when = [Deferring],
        up_to = true>,
    Defer<[get_active_lane_mask, vector_splice_left, vector_splice_right,
        vector_reverse], [Vec<1024, i1>], when = [Deferring], up_to = true>,
    Defer<[masked_load, masked_store, masked_gather, masked_scatter,
        masked_expandload, masked_compressstore], [Vec<1024, i64>, Vec<1024,
        Ptr<0>>, Vec<1024, f32>, Vec<1024, f64>, Vec<1024, f16>], when =
        [Deferring], up_to = true>,
    Defer<[shl, lshr, ashr, fshl, fshr, bswap, bitreverse, ctpop, ctlz, cttz,
        sshl_sat, ushl_sat, mul, umul_with_overflow, smul_with_overflow,
        getelementptr, alloca], [i128, Vec<1024, i64>, Vec<4, i128>, Ptr<0>,
        Vec<1024, Ptr<0>>], when = [Deferring], up_to = true>,
    Defer<[udiv, sdiv, urem, srem], [i64, Vec<1024, i64>], when = [Deferring],
        up_to = true>,
    Defer<[fneg, fabs, copysign, is_fpclass, arithmetic_fence],
        !listconcat(Floats, [Vec<1024, f32>, Vec<1024, f64>, Vec<1024, f16>,
        Vec<1024, bf16>]), when = [Deferring], up_to = true>,
    Defer<[fadd, fsub, fmul, fdiv, fmuladd, fcmp, reduce_fadd],
        !listconcat(Floats, [Vec<1024, f32>, Vec<1024, f64>, Vec<1024, f16>,
        Vec<1024, bf16>]), when = [Deferring], up_to = true>,
    Defer<[minimum, maximum, reduce_fminimum, reduce_fmaximum, sqrt, floor,
        ceil, rint, nearbyint, ftrunc, round], !listconcat(Floats, [Vec<1024,
        f32>, Vec<1024, f64>, Vec<1024, f16>, Vec<1024, bf16>]), when =
        [Deferring], up_to = true>,
    Defer<[fma], [f32, f64, Vec<1024, f32>, Vec<1024, f64>], when = [Deferring],
        up_to = true>,
    Defer<[fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext, fptrunc],
        [i64, Vec<1024, i64>, f32, f64, Vec<1024, f32>, Vec<1024, f64>, f16,
        Vec<1024, f16>], when = [Deferring], up_to = true>,
    Defer<[fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext,
        fptrunc], [i64, f32, f64], when = [Deferring], up_to = true>,
    Defer<[memcpy, memmove, memset, memcpy_inline, memset_inline], [i64], when =
        [Deferring], up_to = true>,
    Expand<[sin, cos, tanh], Floats>,
    Expand<[pow, lround, llround, lrint, llrint], !listconcat(Floats, [v2f16,
        v2bf16])>,
    Expand<[canonicalize], [bf16, v2f16, v2bf16]>,
  ];
}
