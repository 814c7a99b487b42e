// Written by `mvt import`.
include "mvtkit/Target.td"

def Deferring : Feature<"defer", "Leave to the backend what it does well">;

def LlvmAvrTable : Target<"llvm-avr"> {
  let Description = "LLVM's avr avr2";
  let DataLayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8";
  let DefaultFeatures = [Deferring];
  let HasUnalignedAtomics = true;
  let StackAlignment = 1;
  let MaxInlineStores = 8;
  let AtomicWidths = [8, 16];
  let Registers = [
    RegisterFile<"GPR8", [i8]>,
    RegisterFile<"DREGS", [i16]>,
  ];
  let Rules = [
    Custom<[shl, lshr, ashr, icmp], [i8, i16]>,
    Expand<[mul], [i8, i16]>,
    Defer<[load, store, phi, freeze, select, call, bitcast, extractvalue,
        insertvalue, extractelement, insertelement, shufflevector], [i64,
        v16i64, v4i32, v16i1, Ptr<0>, Vec<16, Ptr<0>>, f32, f64, v16f32], when =
        [Deferring], up_to = true>,
    Defer<[and, or, xor, zext, sext, trunc, reduce_and, reduce_or, reduce_xor],
        [i64, v16i64, v4i32, v16i1], when = [Deferring], up_to = true>,
    Defer<[add, sub, icmp, switch, ptrtoint, inttoptr, ptrtoaddr, ptrmask, abs,
        smin, smax, umin, umax, scmp, ucmp, sadd_sat, ssub_sat, uadd_sat,
        usub_sat, sadd_with_overflow, ssub_with_overflow, uadd_with_overflow,
        usub_with_overflow, reduce_add, reduce_smin, reduce_smax, reduce_umin,
        reduce_umax], [i64, v16i64, v4i32, Ptr<0>, Vec<16, Ptr<0>>], when =
        [Deferring], up_to = true>,
    Defer<[vector_insert, vector_extract, vector_reverse, vector_splice_left,
        vector_splice_right, vector_interleave2, vector_deinterleave2,
        vector_interleave4, vector_deinterleave4, vector_interleave8,
        vector_deinterleave8, stepvector], [v16i64, v16f32], when = [Deferring],
        up_to = true>,
    Defer<[get_active_lane_mask, vector_splice_left, vector_splice_right,
        vector_reverse], [v16i1], when = [Deferring], up_to = true>,
    Defer<[masked_load, masked_store, masked_gather, masked_scatter,
        masked_expandload, masked_compressstore, partial_reduce_add], [v16i64,
        Vec<16, Ptr<0>>, v16f32], when = [Deferring], up_to = true>,
    Defer<[fshl, fshr, bswap, bitreverse, ctpop, ctlz, cttz, sshl_sat, ushl_sat,
        mul, reduce_mul, umul_with_overflow, smul_with_overflow, getelementptr,
        alloca], [i32, v16i64, v4i32, Ptr<0>, Vec<16, Ptr<0>>], when =
        [Deferring], up_to = true, calls = true>,
    Defer<[udiv, sdiv, urem, srem], [i16, v16i16], when = [Deferring], up_to =
        true, calls = true>,
    Defer<[fneg, fabs, copysign, is_fpclass, arithmetic_fence], [f32, f64,
        v16f32], when = [Deferring], up_to = true, calls = true>,
    Defer<[fadd, fsub, fmul, fdiv, fmuladd, fcmp, reduce_fadd, reduce_fmul,
        constrained_fadd, constrained_fsub, constrained_fmul, constrained_fdiv,
        constrained_fmuladd, constrained_fcmp, constrained_fcmps], [f32,
        v16f32], when = [Deferring], up_to = true, calls = true>,
    Defer<[sqrt, floor, ceil, rint, nearbyint, ftrunc, round, minimum, maximum,
        reduce_fminimum, reduce_fmaximum, constrained_sqrt, constrained_floor,
        constrained_ceil, constrained_rint, constrained_nearbyint,
        constrained_trunc, constrained_round, frem, powi, sin, cos, tan, asin,
        acos, atan, atan2, sinh, cosh, tanh, pow, exp, exp2, log, log2, log10,
        sincos, modf], [f32, v16f32], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[fma, constrained_fma], [f32, v16f32], when = [Deferring], up_to =
        true, calls = true>,
    Defer<[fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext,
        fptrunc, constrained_fptoui, constrained_fptosi, constrained_uitofp,
        constrained_sitofp, constrained_fpext, constrained_fptrunc], [i64,
        v16i64, f32, v16f32], when = [Deferring], up_to = true, calls = true>,
    Defer<[fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext,
        fptrunc, constrained_fptoui, constrained_fptosi, constrained_uitofp,
        constrained_sitofp, constrained_fpext, constrained_fptrunc], [i64, f32],
        when = [Deferring], up_to = true, calls = true>,
    Defer<[lround, lrint], [i32], from = [f32], when = [Deferring], calls =
        true>,
    Defer<[llround, llrint], [i64], from = [f32], when = [Deferring], calls =
        true>,
    LibCall<[shl, lshr, ashr, mul, udiv, sdiv, urem, srem], [i64]>,
    Defer<[shl, lshr, ashr], [i64], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[udiv, sdiv, urem, srem], [i32], when = [Deferring], calls = true>,
  ];
}
