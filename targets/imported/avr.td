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
        [Deferring], up_to = true, calls = true>,
    Defer<[and, or, xor, zext, sext, trunc, reduce_and, reduce_or, reduce_xor],
        [i64, v16i64, v4i32, v16i1], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[add, sub, icmp, switch, inttoptr, ptrmask, abs, smin, smax, umin,
        umax, scmp, ucmp, sadd_sat, ssub_sat, uadd_sat, usub_sat,
        sadd_with_overflow, ssub_with_overflow, uadd_with_overflow,
        usub_with_overflow, reduce_add, reduce_smin, reduce_smax, reduce_umin,
        reduce_umax], [i64, v16i64, v4i32, Ptr<0>, Vec<16, Ptr<0>>], when =
        [Deferring], up_to = true, calls = true>,
    Defer<[ptrtoint, ptrtoaddr], [i64, Ptr<0>], when = [Deferring], up_to =
        true, calls = true>,
    Defer<[reduce_mul, reduce_fmul], [v16i64, v16f32], when = [Deferring], up_to
        = true, calls = true>,
    Defer<[vector_insert, vector_extract, vector_reverse, vector_splice_left,
        vector_splice_right, vector_interleave2, vector_deinterleave2,
        vector_interleave4, vector_deinterleave4, vector_interleave8,
        vector_deinterleave8, stepvector], [v16i64, v16f32], when = [Deferring],
        up_to = true, calls = true>,
    Defer<[get_active_lane_mask, vector_splice_left, vector_splice_right,
        vector_reverse], [v16i1], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[masked_load, masked_store, masked_gather, masked_scatter,
        masked_expandload, masked_compressstore], [v16i64, Vec<16, Ptr<0>>,
        v16f32], when = [Deferring], up_to = true, calls = true>,
    Defer<[bswap, bitreverse, ctpop, ctlz, cttz, mul, umul_with_overflow,
        getelementptr, alloca], [i32, v16i64, v4i32, Ptr<0>, Vec<16, Ptr<0>>],
        when = [Deferring], up_to = true, calls = true>,
    Defer<[udiv, sdiv, urem, srem], [i16, v16i16], when = [Deferring], up_to =
        true, calls = true>,
    Defer<[fneg, fabs, copysign, is_fpclass, arithmetic_fence], [f32, f64,
        v16f32], when = [Deferring], up_to = true, calls = true>,
    Defer<[fadd, fsub, fmul, fdiv, fmuladd, reduce_fadd], [f32, v16f32], when =
        [Deferring], up_to = true, calls = true>,
    Defer<[fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext, fptrunc],
        [i64, v16i64, f32, v16f32], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat, fpext,
        fptrunc], [i64, f32], when = [Deferring], up_to = true, calls = true>,
    LibCall<[shl, lshr, ashr, mul, udiv, sdiv, urem, srem], [i64]>,
    Defer<[shl, lshr, ashr], [i64], when = [Deferring], up_to = true, calls =
        true>,
    Defer<[udiv, sdiv, urem, srem], [i32], when = [Deferring], calls = true>,
    Defer<[fcmp], [f32], when = [Deferring], calls = true>,
  ];
}
